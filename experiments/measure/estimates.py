"""Times and ratios with their 95% confidence intervals, and the wording of a ratio.

A *batch* is the samples taken in one process. One process is a little faster or slower than the
next for its whole life, so its samples do not count as separate evidence. Each batch is reduced to
one number, the logarithm of its median time. Student's t interval is then taken across the batches.
Logarithms serve because noise multiplies a time, and because they make a ratio exactly the quotient
of its two times.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean, median

from experiments.measure.rows import Sample
from solvers.formatting import format_count

Batches = Mapping[int, float]  # the logarithm of the median time in each batch

# Student's t for 95%, by the number of batches. Fewer than four give no interval.
STUDENT = {4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365}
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
        """Return this estimate with a monotonic function applied to its value and interval."""
        return Estimate(function(self.value), *sorted(map(function, self.ends or ())))

    def digits(self, decimals: int | None = None) -> list[str]:
        """Return [value, low, high] as text, or [value] alone if there is no interval.

        By default a narrower interval gets more decimals. The ends are rounded outwards, so that no
        interval shrinks.
        """
        low, high = self.ends or (0, self.value / 10)
        width = max(high - low, abs(self.value) / 1000) or 0.1
        if decimals is None:
            decimals = -math.floor(math.log10(min(width / 3, abs(self.value) / 10 or 1)))
        scale = 10.0**decimals
        ends = math.floor(round(low * scale, 6)) / scale, math.ceil(round(high * scale, 6)) / scale
        numbers = round(self.value, decimals), *(ends if self.ends else ())
        return [f"{number:,.{max(decimals, 0)}f}" for number in numbers]

    def __str__(self) -> str:
        value, *ends = self.digits()
        return f"{value} (95% interval {' to '.join(ends)})" if ends else f"{value} (no interval)"


class Speed(StrEnum):
    FASTER = "faster"
    SLOWER = "slower"
    NOT_TOLD_APART = "not told apart"
    NOT_COMPARED = "not compared"  # there is no interval to judge by


def mean_of(values: Sequence[float], shared_error: float = 0.0) -> Estimate:
    """Return the mean of independent values, with a 95% interval if there are at least four.

    `shared_error` widens the interval by an error that all values share, which their spread cannot
    show.
    """
    mean, count = fmean(values), len(values)
    if count < min(STUDENT):
        return Estimate(mean)
    standard_error = math.dist(values, [mean] * count) / math.sqrt(count * (count - 1))
    margin = math.hypot(STUDENT[min(count, max(STUDENT))] * standard_error, shared_error)
    return Estimate(mean, mean - margin, mean + margin)


def by_batch(samples: Iterable[Sample], in_yardsticks: bool = False) -> Batches:
    """Return the logarithm of the median time in each batch (the samples from one process).

    With `in_yardsticks`, each time is first divided by that of a fixed reference loop, timed beside
    it.
    """
    times = defaultdict(list)
    for sample in samples:
        if sample.batch is not None and (unit := sample.yardstick if in_yardsticks else 1.0):
            times[sample.batch].append(sample.own_seconds / unit)
    return {batch: math.log(median(own)) for batch, own in times.items()}


def time_of(batches: Batches) -> Estimate:
    """Estimate the time of one call, as the geometric mean of each process's median time."""
    return mean_of(list(batches.values())).mapped(math.exp)


def ratio_of(own: Batches, other: Batches) -> Estimate | None:
    """Estimate the time `own` divided by the time `other`, or return None if they share no batch.

    A batch is one round of timing, in a new process. Dividing batch by batch cancels out a slow
    process or a slow spell of the machine.
    """
    logs = [own[batch] - other[batch] for batch in own if batch in other]
    return mean_of(logs, LAYOUT_MARGIN).mapped(math.exp) if logs else None


def time_in_yardsticks(*sizes: Sequence[Sample]) -> Estimate | None:
    """Estimate a solver's time as a multiple of a fixed reference loop's, timed beside it.

    That cancels most of the machine's speed. Given the samples of several sizes, return the
    geometric mean over those sizes. Return None if the loop was not timed.
    """
    each = [by_batch(samples, in_yardsticks=True) for samples in sizes]
    shared = [batch for own in each[:1] for batch in own if all(batch in other for other in each)]
    return time_of({b: fmean(own[b] for own in each) for b in shared}) if shared else None


def ratio_across_runs(own: Estimate, baseline: Estimate) -> Estimate:
    """Divide a time from one run by a time from another, with a 95% interval if both have one.

    The two runs' samples were not taken side by side, so their errors are combined as independent.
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


def speed_words(ratio: Estimate) -> str:
    """Put a ratio of times into words: 0.0067 gives "150 times as fast (145 to 152)"."""
    if speed_of(ratio) is Speed.NOT_TOLD_APART:
        return f"{Speed.NOT_TOLD_APART} ({' to '.join(ratio.digits()[1:])} times the time)"
    is_faster = ratio.value < 1
    value, *ends = ratio.mapped(lambda share: 1 / share if is_faster else share).digits()
    return (
        f"{value} times as {'fast' if is_faster else 'slow'} ({' to '.join(ends) or 'no interval'})"
    )


def speed_sentence(name: str, baseline: str, n: int, ratio: Estimate) -> str:
    where, speed = f"at n = {format_count(n)}", speed_of(ratio)
    if speed in (Speed.FASTER, Speed.SLOWER):
        return f"{name} is {speed} than {baseline} {where}: {speed_words(ratio)}"
    return f"{name} and {baseline} are {speed} {where}: their ratio of times is {ratio}"
