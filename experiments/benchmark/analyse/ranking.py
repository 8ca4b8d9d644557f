"""Choose one size at which to compare a run's solvers, and rank them by speed there."""

import math
from dataclasses import dataclass

from experiments.benchmark.analyse.loading import exact_cost
from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Estimate, speed_words
from experiments.measure.rows import Family
from experiments.text.display import duration, shorten
from solvers.formatting import format_count


@dataclass(frozen=True)
class Place:
    solver: str
    n: int
    time: Estimate
    ratio: Estimate  # to the baseline's time


@dataclass(frozen=True)
class Ranking:
    n: int
    baseline: str
    places: list[Place]  # the fastest first
    exponentials: list[Place]  # those that stop short of n, each at its own largest size
    left_out: dict[str, str]  # why


def ranking(results: Results) -> Ranking | None:
    """Rank a run's solvers by speed at one size, or return None if none has a usable time."""
    if not results.baseline:
        return None
    ratios = ratios_to_baseline(results)
    n = _size_of_comparison(results, ratios)
    places, exponentials, left_out = [], [], {}
    for name, history in results.histories.items():
        own = ratios.get(name, {})
        smaller = max((size for size in own if size < n), default=0)
        if n in own:
            places.append(Place(name, n, history.estimates[n], own[n]))
        elif smaller and results.growth[name].family is Family.EXPONENTIAL:
            exponentials.append(Place(name, smaller, history.estimates[smaller], own[smaller]))
        else:
            left_out[name] = _why_left_out(results, name, n)
    places.sort(key=lambda place: place.ratio.value)
    return Ranking(n, results.baseline, places, exponentials, left_out)


def ratios_to_baseline(results: Results) -> dict[str, dict[int, Estimate]]:
    """Return each solver's time divided by the baseline solver's, by name and then by n."""
    names = results.histories if results.baseline else ()
    return {name: own for name in names if (own := results.ratios_of(name, results.baseline))}


def _size_of_comparison(results: Results, ratios: dict[str, dict[int, Estimate]]) -> int:
    """Return the n at which to rank the solvers: the user's --at, or else one that most reach.

    That is the largest n at which the most solvers have a confidence interval. A solver that is
    exponential or has failed is not counted: it would hold the rest to tiny sizes.
    """
    counted = [
        own
        for name, own in ratios.items()
        if results.growth[name].family is not Family.EXPONENTIAL and not results.failure_of(name)
    ]

    def solvers_at(n: int) -> tuple[int, int, int]:
        there = [own[n] for own in counted or ratios.values() if n in own]
        return sum(bool(ratio.ends) for ratio in there), len(there), n

    return results.at or max(ratios[results.baseline], key=solvers_at)


def _why_left_out(results: Results, name: str, n: int) -> str:
    why = results.why_not_compared(name) or results.failure_words(name)
    return why or results.doubt_at(name, n) or f"not timed at n = {format_count(n)}"


def cost_sentence(results: Results) -> str:
    """Say what the game costs at the n where the solvers are ranked. With no ranking, ""."""
    if not (ranked := ranking(results)):
        return ""
    cost = f"At n = {format_count(ranked.n)} the game costs {exact_cost(ranked.n):,}"
    agree = " Every solver that is ranked agrees." * (len(ranked.places) > 1)
    return f"{cost}: that much money guarantees a win.{agree}"


def ranking_table(results: Results) -> list[tuple[str, ...]]:
    """Return the solvers' ranking by speed as rows under a header, or [] if there is none."""
    if len(results.histories) < 2 or not (ranked := ranking(results)):
        return []
    at = f"time at n = {format_count(ranked.n)}"
    rows = [("", "solver", at, f"against {shorten(ranked.baseline)} (95% interval)")]
    for number, place in enumerate(ranked.places, start=1):
        against = "the baseline" if place.solver == ranked.baseline else speed_words(place.ratio)
        rows.append((str(number), results.label(place.solver), time_words(place.time), against))
    for place in ranked.exponentials:
        against = f"at its largest n, {place.n}: {speed_words(place.ratio)}"
        rows.append(("-", results.label(place.solver), "-", against))
    return [
        *rows,
        *(("-", name, "-", f"not ranked: {why}") for name, why in ranked.left_out.items()),
    ]


def time_words(time: Estimate) -> str:
    """Format a time as "1.5 ms ± 2%", or as "1.5 ms *" if it has no confidence interval."""
    return f"{duration(time.value, 3 if time.high else 2)} {margin_words(time)}"


def margin_words(estimate: Estimate) -> str:
    """Format an estimate's 95% interval relative to its value, as "± 2%", or "*" if it has none."""
    if not estimate.high:
        return "*"
    return f"± {max(math.ceil(round(100 * (estimate.high / estimate.value - 1), 6)), 1)}%"
