"""Which solver is faster than which, and where that changes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from experiments.benchmark.analyse.ranking import ranking
from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Speed, speed_of, speed_sentence
from experiments.measure.history import History
from experiments.measure.settings import BASELINE
from solvers.formatting import format_count


@dataclass(frozen=True)
class Overtaking:
    winner: str
    loser: str
    after: int  # the last size at which the winner was surely behind
    by: int  # the first at which it was surely ahead
    point: tuple[float, float]  # the n and the seconds at which their curves cross

    def __str__(self) -> str:
        sizes = f"between n = {format_count(self.after)} and {format_count(self.by)}"
        return f"{self.winner} overtakes {self.loser} {sizes}"


def rivals(results: Results) -> Iterator[tuple[History, History]]:
    """Yield the pairs of solvers whose speeds the report compares.

    Each built-in solver is paired with the one before it, and each of the user's with the baseline.
    A solver that is wrong, or whose times cannot be trusted, is in no pair.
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


def head_to_head(results: Results) -> Iterator[str]:
    """Yield a sentence on the speed of each of the user's solvers against the baseline solver.

    If a run has only two solvers, they are compared even if both are built in.
    """
    if not (ranked := ranking(results)):
        return
    wanted = results.histories if len(results.histories) == 2 else results.users_solvers
    baseline = results.label(ranked.baseline)
    for place in (*ranked.places, *ranked.exponentials):
        if place.solver in wanted and place.solver != ranked.baseline:
            yield speed_sentence(results.label(place.solver), baseline, place.n, place.ratio) + "."


def changes_further_on(results: Results) -> Iterator[str]:
    """Yield a sentence for each solver that overtakes another above the n where they are ranked.

    That was either seen in their times, or is predicted from their orders of growth.
    """
    if not (ranked := ranking(results)):
        return
    later = [each for each in overtakings(results) if each.by > ranked.n]
    yield from (f"{each}." for each in later)
    for own, rival in rivals(results):
        ratio = results.ratios_of(own.name, rival.name).get(ranked.n)
        speed = speed_of(ratio) if ratio else None
        if speed not in (Speed.FASTER, Speed.SLOWER):
            continue
        pair = (own, rival) if speed is Speed.FASTER else (rival, own)
        ahead, behind = (results.growth[each.name] for each in pair)
        was_seen = any((o.winner, o.loser) == (behind.solver, ahead.solver) for o in later)
        if ahead.outgrows(behind) and not was_seen:
            orders = " against ".join(str(each.order or each) for each in (behind, ahead))
            yield (
                f"{behind.solver} should overtake {ahead.solver} at a larger n than was timed, "
                f"since it grows more slowly ({orders})."
            )


def overtakings(results: Results) -> Iterator[Overtaking]:
    """Yield each case of a solver going from clearly slower than another to clearly faster."""
    for own, rival in rivals(results):
        if results.failure_of(own.name) or results.failure_of(rival.name):
            continue
        ratios = results.ratios_of(own.name, rival.name)
        speeds = {n: speed_of(ratio) for n, ratio in ratios.items()}
        sure = [n for n in speeds if speeds[n] in (Speed.FASTER, Speed.SLOWER)]
        for a, b in ((a, b) for a, b in pairwise(sure) if speeds[a] != speeds[b]):
            names = (own.name, rival.name) if speeds[b] is Speed.FASTER else (rival.name, own.name)
            gaps = {n: math.log(ratios[n].value) for n in ratios if a <= n <= b}
            yield Overtaking(*names, a, b, _crossing(gaps, own.times))


def _crossing(gaps: dict[int, float], times: dict[int, float]) -> tuple[float, float]:
    """Return the (n, seconds) at which two solvers' curves of time cross, by interpolation.

    `gaps` has the logarithm of the ratio of their times at each n, and `times` the times of one of
    them.
    """
    a, b = next((a, b) for a, b in pairwise(gaps) if gaps[a] * gaps[b] <= 0)
    way = gaps[a] / (gaps[a] - gaps[b])
    return a * (b / a) ** way, times[a] * (times[b] / times[a]) ** way


def what_pruning_explains(results: Results) -> Iterator[str]:
    shares, ranked = results.guess_shares.get("pruned-k", {}), ranking(results)
    if not ranked or (n := ranked.n) not in shares or results.is_wrong("pruned-k"):
        return
    pruned, plain = (results.histories.get(name, History(name)) for name in ("pruned-k", BASELINE))
    if not (found := plain.ratio(n, pruned, n)) or not found.ends:
        return
    expected, (low, high) = 1 / shares[n], found.ends
    verdict = "That is all of its gain."
    if high < expected:
        verdict = "It gains less, because each range also has a fixed cost."
    elif low > expected:
        verdict = (
            f"That is {(1 - shares[n]) / (1 - 1 / found.value):.0%} of the time that it saves."
        )
    yield (
        f"At n = {n}, pruned-k tries {shares[n]:.0%} of {BASELINE}'s guesses, which alone would "
        f"make it {expected:.2f} times as fast. {verdict}"
    )
