"""The solvers sorted by their time at one size."""

import math
from dataclasses import dataclass

from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Estimate, speed_of
from experiments.measure.rows import Family
from experiments.text.display import duration
from solvers.formatting import format_count


@dataclass(frozen=True)
class Place:
    solver: str
    time: Estimate
    ratio: Estimate  # to the baseline's time


@dataclass(frozen=True)
class Ranking:
    n: int
    baseline: str
    places: list[Place]  # the fastest first
    left_out: dict[str, str]  # why


def ranking(results: Results) -> Ranking | None:
    """Rank the solvers at one size, or return None if the baseline has no time.

    The size is the largest that the most solvers share with the baseline.
    """
    if not (baseline := results.histories.get(results.baseline)) or not baseline.estimates:
        return None
    ratios = {
        name: {
            n: own.ratio(n, baseline, n) or Estimate(time.value / baseline.estimates[n].value)
            for n, time in own.estimates.items()
            if n in baseline.estimates and not results.looks_up(name, n)
        }
        for name, own in results.histories.items()
        if not results.why_not_compared(name)
    }
    # One that is exponential, or that failed, would hold all the others to its tiny sizes.
    others = [name for name, own in ratios.items() if own and name != baseline.name]
    tame = [
        name
        for name in others
        if results.growth[name].family is not Family.EXPONENTIAL and not results.failure_of(name)
    ]

    def shared(n: int) -> tuple[int, ...]:
        there = [name for name in tame or others or ratios if n in ratios[name]]
        return sum(bool(ratios[name][n].ends) for name in there), len(there), n

    n = max(baseline.estimates, key=shared)
    places = [
        Place(name, results.histories[name].estimates[n], own[n])
        for name, own in ratios.items()
        if n in own
    ]
    left_out = {
        name: results.why_not_compared(name)
        or results.failure_words(name)
        or "only looking answers up" * results.looks_up(name, n)
        or f"not timed at n = {format_count(n)}"
        for name in results.histories
        if n not in ratios.get(name, ())
    }
    return Ranking(n, baseline.name, sorted(places, key=lambda p: p.ratio.value), left_out)


def ranking_table(results: Results) -> list[tuple[str, ...]]:
    """The ranking as a table with a header. It is empty if there is only one solver."""
    if len(results.histories) < 2 or not (ranked := ranking(results)):
        return []
    at = f"time at n = {format_count(ranked.n)} (95%)"
    rows = [("", "solver", at, f"over {ranked.baseline} (95%)", "")]
    for number, place in enumerate(ranked.places, start=1):
        value, *ends = place.ratio.digits()
        ratio = f"{value} ({' to '.join(ends) or 'no interval'})", str(speed_of(place.ratio))
        against = ("1", "the baseline") if place.solver == ranked.baseline else ratio
        rows.append((str(number), results.label(place.solver), time_words(place.time), *against))
    return [*rows, *(("-", name, why, "", "not ranked") for name, why in ranked.left_out.items())]


def time_words(time: Estimate) -> str:
    """A time with its margin, such as "1.5 ms ± 2%"; or with a star, if it has no interval."""
    if not time.high:
        return f"{duration(time.value, 2)} *"
    percent = math.ceil(round(100 * (time.high / time.value - 1), 6))
    return f"{duration(time.value)} ± {max(percent, 1)}%"
