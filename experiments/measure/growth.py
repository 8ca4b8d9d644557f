"""Name a solver's growth from its steps, or from its allocated bytes if those show hidden work.

Times never name an order such as n^3. They can only reject one that they contradict, and give a
rough rate in its place.
"""

import math
import re
from dataclasses import replace

from experiments.measure.doubts import Doubt, doubt_about_counts
from experiments.measure.fitting import STEEPEST_POLYNOMIAL, Fit, fit_times, memory_exponent, slope
from experiments.measure.history import History
from experiments.measure.order import parse_order
from experiments.measure.rows import Basis, Family, Growth
from experiments.measure.work import LONG_ENOUGH, by_counts
from solvers.formatting import format_count

# How far a measured rate may be from the claimed one.
TOLERANCE = {Basis.STEPS: 0.25, Basis.BYTES: 0.25, Basis.TIME: 0.5}


def name_growth(history: History, claimed: str = "") -> Growth:
    """Work out how a solver's work grows with n, and return that as its row of growth.csv.

    `claimed` is the growth that the solver says it has, such as "n^3".
    """
    fit, basis = _verdict(history)
    known = fit.family is not Family.UNKNOWN
    # On 1..n the smallest costs take no memory, since CPython shares the integers up to 256.
    is_bent = any(rung.peak_bytes for rung in history.rungs.values())
    growth = Growth(
        solver=history.name,
        family=fit.family,
        rate=_rounded(fit.rate),
        basis=basis if known else None,
        memory_rate=_rounded(None if is_bent else memory_exponent(history.memory)),
        claimed=claimed,
        agrees=_agrees(claimed, fit, TOLERANCE[basis]) if known else None,
        detail=fit.reason,
        order=fit.order,
        counted_to_n=max(history.steps, default=None),
    )
    return _with_time_rate(growth, history)


def _with_time_rate(growth: Growth, history: History) -> Growth:
    """Return `growth` with the rate at which the solver's time grew over its largest sizes.

    That is the log-log slope from an eighth of the largest n. For an exponential it is the factor
    for each extra number, from three below the largest n. If that first n was not timed, the next
    timed one below serves, or else the smallest.
    """
    is_exponential, sizes = growth.family is Family.EXPONENTIAL, list(history.estimates)
    for last in reversed(sizes[1:]):
        wanted = last - 3 if is_exponential else last / 8
        first = max((n for n in sizes if n <= wanted), default=sizes[0])
        if factor := history.ratio(last, history, first):
            break
    else:
        return growth
    span = last - first if is_exponential else math.log1p((last - first) / first)
    rate = factor.mapped(lambda grown: math.log(grown) / span)
    rate = rate.mapped(math.exp) if is_exponential else rate
    return replace(
        growth,
        time_rate=_rounded(rate.value),
        time_rate_low=_rounded(rate.low),
        time_rate_high=_rounded(rate.high),
        time_from_n=first,
        time_to_n=last,
    )


def _verdict(history: History) -> tuple[Fit, Basis]:
    """Return a solver's growth, and whether it was fitted to steps, allocated bytes or times.

    Times are used only if the counts are missing or misleading.
    """
    fit, basis = by_counts(history)
    if not (doubt := doubt_about_counts(history, fit)):
        return fit, basis
    times, counted_to = history.repeated_times, format_count(max(history.steps, default=0))
    why = doubt.format(
        counted=f"its {basis} grow as {fit} up to n = {counted_to}",
        library=history.library,
        timed_to=format_count(max(times, default=0)),
    )
    if doubt is Doubt.NOT_COUNTED:
        start = min(times.values())  # a program's time includes its start-up
        fit = _by_time({n: seconds - start for n, seconds in times.items()}, why)
        return replace(fit, reason=fit.reason + ", less its start-up" * bool(fit.rate)), Basis.TIME
    if doubt is Doubt.CLOCK_DISAGREES:
        timed = _by_time(times, why)
        # A hidden loop adds a whole power, so a rate near the counted one does not show it yet.
        if timed.family is not fit.family or abs((timed.rate or 0) - (fit.rate or 0)) > 0.75:
            return timed, Basis.TIME
    return _unknown(why), basis


def _by_time(times: dict[int, float], why: str) -> Fit:
    """Fit a rough growth to a solver's times, for when its step counts cannot be used.

    Only calls of LONG_ENOUGH seconds count. The growth is unknown unless their smaller and their
    larger sizes grow alike. `why` tells the user why the counts were not used.
    """
    sizes = [n for n, seconds in times.items() if seconds >= LONG_ENOUGH]
    sizes = [n for n in sizes if all(m in sizes for m in times if m > n)]
    if len(sizes) >= 3 and times[sizes[-1]] >= 5 * times[sizes[0]]:
        first, last = sizes[0], sizes[-1]
        middle = min(sizes[1:-1], key=lambda n: abs(math.log(n * n / (first * last))))
        early, late = slope(times, first, middle), slope(times, middle, last)
        is_exponential = min(early, late) > STEEPEST_POLYNOMIAL
        if is_exponential or abs(late - early) < 1:
            family = Family.EXPONENTIAL if is_exponential else Family.POLYNOMIAL
            return Fit(
                family,
                fit_times(times, sizes, family),
                reason=f"{why}, so this is a rough rate, from calls at n = {first:,} to {last:,}",
            )
    return _unknown(f"{why}, and its times show no steady growth")


def _unknown(reason: str) -> Fit:
    return Fit(Family.UNKNOWN, reason=reason)


def _agrees(claimed: str, fit: Fit, tolerance: float) -> bool | None:
    if claimed == Family.SUBLINEAR:
        return fit.family is Family.SUBLINEAR
    if fit.order and (order := parse_order(claimed)):
        return order == fit.order
    match = re.fullmatch(r"(\d+\.?\d*)\^n|n(?:\^(\d+\.?\d*))?", claimed)
    if not match:
        return None
    family = Family.EXPONENTIAL if match[1] else Family.POLYNOMIAL
    rate = float(match[1] or match[2] or 1)
    return fit.family is family and abs((fit.rate or 0) - rate) <= tolerance


def _rounded(rate: float | None) -> float | None:
    return None if rate is None else round(rate, 3) + 0.0  # adding 0.0 turns -0.0 into 0.0
