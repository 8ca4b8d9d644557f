"""Times and ratios with their 95% confidence intervals, and the wording of a ratio.

One process is a little faster or slower than the next for its whole life, so its samples do not
count as separate evidence. Each batch is first reduced to one number:

    samples     .... .... .... .... .... .... .... ....     several from each new process
    batches      b    b    b    b    b    b    b    b       their median time, or median ratio
    groups      |---------|---------|---------|---------|   four to ten, of neighbouring batches

A slow spell of the machine outlasts a batch, but seldom a group of batches. So Student's t interval
is taken across the groups. It is taken of logarithms, since noise multiplies a time.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from statistics import fmean, median

from experiments.measure.rows import Sample
from solvers.formatting import format_count

Turns = Mapping[tuple[int, int], float]  # a number for each (batch, turn)

# Student's t for 95%, by the number of groups of batches. Fewer than four give no interval.
STUDENT = {4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306, 10: 2.262}
LAYOUT_MARGIN = 0.006  # the layout of memory can favour one solver by this share in every batch


@dataclass(frozen=True)
class Estimate:
    """A measured value, with the ends of its 95% confidence interval if it has one."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def ends(self) -> tuple[float, float] | None:
        return None if self.low is None or self.high is None else (self.low, self.high)

    def mapped(self, function: Callable[[float], float]) -> "Estimate":
        """Apply a monotonic function to the value and to the ends of the interval."""
        return Estimate(function(self.value), *sorted(map(function, self.ends or ())))

    def digits(self) -> list[str]:
        """Format the value and the interval's ends, with as many decimals as its width calls for.

        The ends are rounded outwards, so that no interval shrinks.
        """
        low, high = self.ends or (0, self.value / 10)
        width = max(high - low, abs(self.value) / 1000) or 0.1
        decimals = max(0, -math.floor(math.log10(min(width / 3, abs(self.value) / 10 or 1))))
        scale = 10**decimals
        ends = math.floor(round(low * scale, 6)) / scale, math.ceil(round(high * scale, 6)) / scale
        return [f"{number:.{decimals}f}" for number in (self.value, *(ends if self.ends else ()))]

    def __str__(self) -> str:
        value, *ends = self.digits()
        return f"{value} (95% interval {' to '.join(ends)})" if ends else f"{value} (no interval)"


class Speed(StrEnum):
    FASTER = "faster"
    SLOWER = "slower"
    NOT_TOLD_APART = "not told apart"
    NOT_COMPARED = "not compared"  # there is no interval to judge by


def mean_of(batches: Sequence[float], feels_spells: bool = False) -> Estimate:
    """Estimate the mean of one number from each batch, given in the order of the batches.

    Slow spells of the machine cancel out of a ratio, so an outlying batch there is an accident, and
    is trimmed. In a time they are part of the truth, so pass `feels_spells`: then every batch
    counts, and the groups of batches are as long as possible.
    """
    count = min(len(batches), min(STUDENT) if feels_spells else max(STUDENT))
    if count not in STUDENT:
        return Estimate(fmean(batches))
    cuts = [len(batches) * index // count for index in range(count + 1)]
    average = fmean if feels_spells else _middle_mean
    groups = [average(batches[start:end]) for start, end in pairwise(cuts)]
    mean = fmean(groups)
    margin = STUDENT[count] * math.dist(groups, [mean] * count) / math.sqrt(count * (count - 1))
    return Estimate(mean, mean - margin, mean + margin)


def by_turn(samples: Iterable[Sample], in_yardsticks: bool = False) -> Turns:
    """Return the mean time of the samples in each turn, in seconds or in yardsticks.

    Older result folders begin each size with a call that belongs to no turn. It is left out.
    """
    turns, places = defaultdict(list), Counter[int]()
    for sample in samples:
        unit = sample.yardstick if in_yardsticks else 1.0
        if sample.batch and (sample.turn or sample.round > 1) and unit:
            places[sample.batch] -= 1  # a folder with no turns uses the place in the batch instead
            turns[sample.batch, sample.turn or places[sample.batch]].append(
                sample.own_seconds / unit
            )
    return {turn: fmean(seconds) for turn, seconds in turns.items()}


def time_of(samples: Sequence[Sample]) -> Estimate:
    """Estimate the typical time of one call.

    The minimum would show only the machine's rare best moments, and is unsteady. It is used only
    for samples that belong to no turn.
    """
    if turns := by_turn(samples):
        logs = [math.log(median(batch)) for batch in _by_batch(turns)]
        return mean_of(logs, feels_spells=True).mapped(math.exp)
    return Estimate(min(sample.own_seconds for sample in samples))


def ratio_of(own: Turns, other: Turns) -> Estimate | None:
    """Estimate the ratio of two times from the turns that they share, or return None if none.

    The samples of one turn were taken back to back, so a slow spell falls on both.
    """
    ratios = {turn: seconds / other[turn] for turn, seconds in own.items() if turn in other}
    logs = [median(map(math.log, batch)) for batch in _by_batch(ratios)]
    return _widened(mean_of(logs), LAYOUT_MARGIN).mapped(math.exp) if logs else None


def _widened(mean: Estimate, margin: float) -> Estimate:
    """Widen the interval by a further, independent error of size `margin`."""
    if mean.high is None:
        return mean
    both = math.hypot(mean.high - mean.value, margin)
    return Estimate(mean.value, mean.value - both, mean.value + both)


def time_in_yardsticks(*sizes: Sequence[Sample]) -> Estimate | None:
    """Estimate a time as a multiple of the yardstick's, which removes most of the machine's speed.

    Given the samples of several sizes, return the geometric mean over those sizes.
    """
    batches = zip(*(_by_batch(by_turn(each, in_yardsticks=True)) for each in sizes), strict=False)
    logs = [fmean(median(map(math.log, turns)) for turns in batch) for batch in batches]
    return mean_of(logs).mapped(math.exp) if logs else None


def _by_batch(turns: Turns) -> list[list[float]]:
    batches = defaultdict(list)
    for (batch, _), value in turns.items():
        batches[batch].append(value)
    return [batches[batch] for batch in sorted(batches)]


def ratio_across_runs(own: Estimate, baseline: Estimate) -> Estimate:
    """Divide one run's estimate by another's.

    Nothing pairs the samples of two runs, so the two margins add up as independent errors do.
    """
    ratio = own.value / baseline.value
    if not (own.high and baseline.high):
        return Estimate(ratio)
    margin = math.hypot(math.log(own.high / own.value), math.log(baseline.high / baseline.value))
    return Estimate(ratio, ratio / math.exp(margin), ratio * math.exp(margin))


def speed_of(ratio: Estimate) -> Speed:
    """Say whether a solver is faster or slower, given its time divided by the baseline's."""
    if not ratio.ends:
        return Speed.NOT_COMPARED
    low, high = ratio.ends
    if low > 1:
        return Speed.SLOWER
    if high < 1:
        return Speed.FASTER
    return Speed.NOT_TOLD_APART


def speed_sentence(name: str, baseline: str, n: int, ratio: Estimate) -> str:
    where = f"at n = {format_count(n)}"
    match speed_of(ratio):
        case Speed.FASTER:
            speed_up = ratio.mapped(lambda share: 1 / share)
            return f"{name} is faster than {baseline} {where}, by a factor of {speed_up}"
        case Speed.SLOWER:
            return f"{name} is slower than {baseline} {where}, by a factor of {ratio}"
        case neither:
            return f"{name} and {baseline} are {neither} {where}: their ratio of times is {ratio}"


def _middle_mean(values: Sequence[float]) -> float:
    """Return the mean of the values without their highest and lowest quarter."""
    cut = len(values) // 4
    return fmean(sorted(values)[cut : len(values) - cut])
