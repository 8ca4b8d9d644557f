"""Name a solver's growth from its steps, or from its allocated bytes if those show hidden work.

Times never name an order such as n^3. They can only reject one that they contradict, and give a
rough rate in its place.
"""

import math
import re
from dataclasses import replace

from experiments.measure.fitting import (
    STEEPEST_POLYNOMIAL,
    Fit,
    extended,
    fit_counts,
    fit_times,
    memory_exponent,
    slope,
    value_at,
)
from experiments.measure.history import History
from experiments.measure.order import gains_of, parse_order
from experiments.measure.rows import Basis, Family, Growth
from experiments.workers.protocol import OPAQUE_LIBRARIES
from solvers.formatting import format_count

# How far a measured rate may be from the claimed one.
TOLERANCE = {Basis.STEPS: 0.25, Basis.BYTES: 0.25, Basis.TIME: 0.5}
BELOW_CUBIC = 2.5  # an exponent; the plain table is cubic, so a lower one is a strong claim
BYTES_A_STEP = 200  # compiled loops allocate about this much in the time of one line of Python
VETO = 3  # a factor in time that rejects an order; a slow spell can double a time, not triple it
SLOW_STEP = 7e-7  # seconds; a line of plain Python takes less
START_UP = 0.0005  # seconds that a cold call may take before any work
LONG_ENOUGH = 0.01  # seconds; a shorter call is mostly fixed costs


def name_growth(history: History, claimed: str = "") -> Growth:
    """Return the solver's row of growth.csv. `claimed` is the growth that it says it has."""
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
    return with_clock(growth, history)


def with_clock(growth: Growth, history: History) -> Growth:
    """Add the rate at which the time grew, over the largest pair of sizes timed together."""
    for n in reversed(history.estimates):
        smaller = size_before(n, growth.family)
        if smaller and (factor := history.ratio(n, history, smaller)):
            rate = factor if growth.family is Family.EXPONENTIAL else factor.mapped(math.log2)
            return replace(
                growth,
                time_rate=_rounded(rate.value),
                time_rate_low=_rounded(rate.low),
                time_rate_high=_rounded(rate.high),
                time_from_n=smaller,
                time_to_n=n,
            )
    return growth


def size_before(n: int, family: Family) -> int:
    """Return the smaller size with which the time at n is compared, or 0 if there is none."""
    return n - 1 if family is Family.EXPONENTIAL else 0 if n % 2 else n // 2


def _verdict(history: History) -> tuple[Fit, Basis]:
    times = dict(sorted((history.rung_seconds | history.times).items()))
    if not history.steps and times:
        start = min(times.values())  # a program's time includes its start-up
        work = {n: seconds - start for n, seconds in times.items()}
        return _by_time(work, "its steps cannot be counted"), Basis.TIME
    fit, basis = by_counts(history)
    if hides_its_steps(history) and history.library in OPAQUE_LIBRARIES:
        return _unknown(f"its steps were not visible, since {history.library} does the work"), basis
    if fit.family is Family.UNKNOWN:
        return fit, basis
    counted = f"its {basis} grow as {fit} up to n = {format_count(max(history.steps))}"
    if _clock_contradicts(times, counted_work(history), fit):
        doubt = f"{counted}, but its time at n = {format_count(max(times))} does not fit that"
        timed = _by_time(times, doubt)
        # A hidden loop adds a whole power, so a rate near the counted one does not show it yet.
        is_other = timed.family is not fit.family or abs((timed.rate or 0) - (fit.rate or 0)) > 0.75
        return timed if is_other else _unknown(doubt), Basis.TIME
    if fit.rate and hides_its_steps(history):
        return _unknown(
            f"{counted}, but it uses {history.library}, whose work is not counted"
        ), basis
    return fit, basis


def _clock_contradicts(times: dict[int, float], work: dict[int, float], fit: Fit) -> bool:
    """Return whether the time for each counted step is out of line at the largest timed size."""
    pace = {n: seconds / extended(work, fit, n) for n, seconds in times.items()}
    top, counted = max(pace, default=0), max((n for n in pace if n <= max(work)), default=0)
    if not counted:
        return False
    is_long = times[top] >= LONG_ENOUGH
    is_higher = is_long and pace[top] > VETO * pace[counted]
    is_lower = times[counted] >= LONG_ENOUGH and pace[top] < pace[counted] / VETO
    # A loop inside a line raises the pace at counted sizes too. A cubic has no room for one.
    is_rising = pace[top] > max(2 * value_at(pace, max(top // 4, 1)), VETO * min(pace.values()))
    is_slow = fit.rate is not None and pace[top] * (1 - START_UP / times[top]) > SLOW_STEP
    return is_higher or is_lower or (_is_below_cubic(fit) and (is_slow or (is_long and is_rising)))


def _is_below_cubic(fit: Fit) -> bool:
    return fit.family is not Family.EXPONENTIAL and (fit.rate or 0) < BELOW_CUBIC


def counted_work(history: History) -> dict[int, float]:
    """Return the steps at each counted size, plus the bytes of hidden loops converted to steps."""
    hidden = bytes_in_hidden_loops(history)
    return {n: steps + value_at(hidden, n) / BYTES_A_STEP for n, steps in history.steps.items()}


def hides_its_steps(history: History) -> bool:
    """Return whether the solver uses compiled code, and less than cubic work was counted."""
    return bool(history.library) and _is_below_cubic(by_counts(history)[0])


def bytes_in_hidden_loops(history: History) -> dict[int, float]:
    """Return the bytes allocated at each size if they reveal hidden loops, and otherwise {}.

    A hidden loop runs inside one line, as in a call of NumPy. In plain Python the bytes for each
    step stay level as n grows. With a hidden loop they grow ever faster.
    """
    allocated, steps = history.allocated, history.steps
    gains = gains_of({n: allocated[n] / steps[n] for n in allocated.keys() & steps.keys()})
    return allocated if gains and gains.grow else {}


def by_counts(history: History) -> tuple[Fit, Basis]:
    """Fit the growth to the counts alone. Also return whether it rests on steps or on bytes."""
    steps, allocated = history.steps, bytes_in_hidden_loops(history)
    by_steps = fit_counts(steps, history.broken_off)
    if by_steps.family is Family.EXPONENTIAL or not allocated:
        return by_steps, Basis.STEPS
    reason = "compiled code runs its inner loops, so their work was counted in bytes allocated"
    in_a_step = fit_counts({n: allocated[n] / steps[n] for n in allocated.keys() & steps.keys()})
    seen, hidden = parse_order(by_steps.order), parse_order(in_a_step.order)
    if seen and hidden and not hidden.has_log:
        rate = (by_steps.rate or 0) + (in_a_step.rate or 0)
        order = replace(seen, power=seen.power + hidden.power)
        return Fit(Family.POLYNOMIAL, rate, str(order), reason), Basis.BYTES
    by_bytes = fit_counts(allocated)
    if (by_bytes.rate or 0) > (by_steps.rate or 0) + 0.75:
        return replace(by_bytes, reason=reason), Basis.BYTES
    return _unknown(f"{reason}, but those show no steady growth"), Basis.BYTES


def _by_time(times: dict[int, float], why: str) -> Fit:
    """Fit a rate to the times of the long calls, if their smaller and their larger half agree.

    `why` tells the user why the counts were not used.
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
                reason=f"{why}, so this rate comes from its times",
            )
    return _unknown(f"{why}, and its times show no steady growth")


def _unknown(reason: str) -> Fit:
    return Fit(Family.UNKNOWN, reason=reason)


def _agrees(claimed: str, fit: Fit, tolerance: float) -> bool | None:
    if claimed == Family.SUBLINEAR:
        return fit.family is Family.SUBLINEAR
    if fit.order and (order := parse_order(claimed)):
        return str(order) == fit.order
    match = re.fullmatch(r"(\d+\.?\d*)\^n|n(?:\^(\d+\.?\d*))?", claimed)
    if not match:
        return None
    family = Family.EXPONENTIAL if match[1] else Family.POLYNOMIAL
    rate = float(match[1] or match[2] or 1)
    return fit.family is family and abs((fit.rate or 0) - rate) <= tolerance


def _rounded(rate: float | None) -> float | None:
    return None if rate is None else round(rate, 3) + 0.0  # adding 0.0 turns -0.0 into 0.0
