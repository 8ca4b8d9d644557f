"""Which solver is faster than which, and from which size on."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Estimate, Speed, speed_of, speed_sentence
from experiments.measure.history import History
from experiments.measure.rows import Growth
from experiments.measure.settings import BASELINE
from solvers.formatting import format_count

_CLEAR_LEAD = 1.2  # where there is no interval, a smaller one may be noise


@dataclass(frozen=True)
class Overtaking:
    winner: str
    loser: str
    after: int  # the last size at which the winner was behind
    by: int  # the first at which it was ahead
    has_intervals: bool
    point: tuple[float, float]  # the n and the seconds at which their curves cross

    def __str__(self) -> str:
        sizes = f"between n = {format_count(self.after)} and {format_count(self.by)}"
        doubt = "" if self.has_intervals else ", judging by times that have no interval"
        return f"{self.winner} overtakes {self.loser} {sizes}{doubt}."


def rivals(results: Results) -> Iterator[tuple[History, History]]:
    """The pairs that are compared: each built-in solver with the one before it, and each of the
    user's with the baseline.

    A solver that is wrong, or that only looks answers up, is in no pair.
    """
    right = [each for name, each in results.histories.items() if not results.why_not_compared(name)]
    ours = [each for each in right if each.name not in results.users_solvers]
    yield from ((own, before) for before, own in pairwise(ours))
    if baseline := results.histories.get(results.baseline):
        yield from (
            (own, baseline)
            for own in right
            if own.name in results.users_solvers and own is not baseline
        )


def speeds(results: Results) -> Iterator[str]:
    """A sentence for each pair of rivals, and for each solver that has none."""
    return _sentences(results, rivals(results))


def head_to_head(results: Results) -> Iterator[str]:
    """The terminal's closing comparisons: of the user's solvers, or of a run's only two."""
    is_duel = len(results.histories) == 2
    pairs = (pair for pair in rivals(results) if is_duel or pair[0].name in results.users_solvers)
    return _sentences(results, pairs)


def _sentences(results: Results, pairs: Iterable[tuple[History, History]]) -> Iterator[str]:
    for own, rival in pairs:
        if n := _surest_size(results, own, rival):
            ratio = own.ratios_to(rival)[n]
            said = speed_sentence(results.label(own.name), results.label(rival.name), n, ratio)
            yield f"{said}{_reversal(results.growth[own.name], results.growth[rival.name], ratio)}."
        elif own.name in results.users_solvers:
            why = results.failure_words(own.name) or _why_not_compared(results, own, rival)
            yield f"{own.name} and {rival.name} were not compared: {why}."
    for name in filter(results.why_not_compared, results.histories):
        yield f"{name} is not compared with any other: it is {results.why_not_compared(name)}."


def _surest_size(results: Results, own: History, rival: History) -> int:
    """The size at which to compare two solvers: the largest that they share.

    It is 0 if no size has an interval.
    """
    ratios = own.ratios_to(rival)
    sizes = (n for n in ratios if ratios[n].ends and not results.looks_up(own.name, n))
    return max(sizes, default=0)


def _reversal(own: Growth, rival: Growth, ratio: Estimate) -> str:
    ahead, behind = (own, rival) if speed_of(ratio) is Speed.FASTER else (rival, own)
    if speed_of(ratio) is Speed.NOT_TOLD_APART or not ahead.outgrows(behind):
        return ""
    orders = " against ".join(str(each.order or each) for each in (ahead, behind))
    return f"; that will reverse at larger n, since {ahead.solver} has the higher order ({orders})"


def _why_not_compared(results: Results, own: History, rival: History) -> str:
    if not results.manifest.ended:
        return "the run is unfinished. `run --resume` goes on with it"
    if not own.times.keys() & rival.times.keys():
        return "they were not timed at the same size"
    return "no size has enough samples of both. --repeats 8 takes enough"


def overtakings(results: Results) -> Iterator[Overtaking]:
    for own, rival in rivals(results):
        if results.failure_of(own.name) or results.failure_of(rival.name):
            continue
        sure = {n: speed_of(ratio) for n, ratio in own.ratios_to(rival).items() if ratio.ends}
        ours, theirs = own.times, rival.times
        # One call of a user's solver may have been cold, or have met a compiler.
        sizes = sure if own.name in results.users_solvers else ours
        gaps = {n: math.log(ours[n] / theirs[n]) for n in sizes if n in theirs}
        leads = {n: sure.get(n) or _lead(gap) for n, gap in gaps.items()}
        decided = [n for n, lead in leads.items() if lead is not Speed.NOT_TOLD_APART]
        for a, b in ((a, b) for a, b in pairwise(decided) if leads[a] != leads[b]):
            names = (own.name, rival.name) if leads[b] is Speed.FASTER else (rival.name, own.name)
            way = abs(gaps[a]) / (abs(gaps[a]) + abs(gaps[b]) or 1)
            point = a * (b / a) ** way, ours[a] * (ours[b] / ours[a]) ** way
            yield Overtaking(*names, a, b, a in sure and b in sure, point)


def _lead(log_ratio: float) -> Speed:
    if abs(log_ratio) <= math.log(_CLEAR_LEAD):
        return Speed.NOT_TOLD_APART
    return Speed.FASTER if log_ratio < 0 else Speed.SLOWER


def what_pruning_explains(results: Results) -> Iterator[str]:
    shares = results.guess_shares.get("pruned-k", {})
    pruned, plain = (results.histories.get(name, History(name)) for name in ("pruned-k", BASELINE))
    ratios = {} if results.is_wrong(pruned.name) else pruned.ratios_to(plain)
    sizes = (n for n in shares if n >= 8 and n in ratios and ratios[n].ends)
    if n := max(sizes, default=0):
        expected, found = 1 / shares[n], ratios[n].mapped(lambda share: 1 / share)
        if (found.high or 0) < expected:
            verdict = "explain all of it. It is less because each range also has a fixed cost"
        elif (found.low or 0) > expected:
            verdict = f"explain {(1 - shares[n]) / (1 - ratios[n].value):.0%} of the time saved"
        else:
            verdict = "explain all of it"
        yield (
            f"At n = {n}, pruned-k tries {shares[n]:.0%} of {BASELINE}'s guesses. That alone would "
            f"be a speed-up of {expected:.2f}. The clock gives {found}, so the guesses {verdict}."
        )
