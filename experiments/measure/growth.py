"""The verdict on a solver's growth: by its steps, or by its bytes if those show hidden work.

The clock is the last resort, for compiled work that allocates nothing.
"""

import math
import re
from dataclasses import replace

from experiments.measure.fitting import (
    Fit,
    fit_counts,
    fit_times,
    memory_exponent,
    slope,
    top_sizes,
)
from experiments.measure.history import History
from experiments.measure.order import gains_of, parse_order
from experiments.measure.rows import Basis, Family, Growth
from experiments.workers.protocol import OPAQUE_LIBRARIES

TOLERANCE = {Basis.STEPS: 0.25, Basis.BYTES: 0.25, Basis.TIME: 0.5}  # from a claimed rate
BELOW_CUBIC = 2.5  # an exponent; the plain table is cubic, so a lower one is a strong claim
CLEARLY_FASTER = 0.5  # by how much the exponent of time must exceed that of the counts
STEEPEST_POLYNOMIAL = 6  # a log-log slope
LONG_ENOUGH = 0.01  # seconds: work hidden in a line shows in a call this long
SLOW_STEP = 7e-7  # seconds; a line of plain Python takes less
START_UP = 0.0005  # seconds that a cold call may take before any work
_ADVICE = "larger sizes may tell"


def name_growth(history: History, claimed: str = "") -> Growth:
    fit, basis = _verdict(history)
    known = fit.family is not Family.UNKNOWN
    growth = Growth(
        solver=history.name,
        family=fit.family,
        rate=_rounded(fit.rate),
        basis=basis if known else None,
        memory_rate=_rounded(memory_exponent(history.memory)),
        claimed=claimed,
        agrees=_agrees(claimed, fit, TOLERANCE[basis]) if known else None,
        detail=fit.reason,
        order=fit.order,
    )
    return with_clock(growth, history)


def with_clock(growth: Growth, history: History) -> Growth:
    """Add the factor by which the time grew over its last repeated doubling."""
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
    """The size with which the time at n is compared, or 0 if there is none."""
    return n - 1 if family is Family.EXPONENTIAL else 0 if n % 2 else n // 2


def _verdict(history: History) -> tuple[Fit, Basis]:
    if not history.steps and history.times:
        return _by_time_alone(history.times), Basis.TIME
    fit, basis = by_counts(history)
    exponent = fit.rate or 0.0
    # Counts that show every guess of every range leave the clock nothing to find.
    if fit.family is Family.EXPONENTIAL or exponent > BELOW_CUBIC:
        return fit, basis
    if history.library in OPAQUE_LIBRARIES:
        reason = f"its steps were not visible, since the work is done inside {history.library}"
        return Fit(Family.UNKNOWN, reason=reason), basis
    if fit.family is Family.UNKNOWN:
        return fit, basis
    if _time_outgrows(history.times, fit):
        return _by_time(history.times, exponent, basis), Basis.TIME
    if exponent and (basis is Basis.STEPS or history.library) and (doubt := _doubt(history)):
        return _unknown(f"{basis} grow as n^{exponent:.1f}, but {doubt}"), basis
    return fit, basis


def hides_its_steps(history: History) -> bool:
    """It uses compiled code, and less than cubic work was counted."""
    fit, _ = by_counts(history)
    is_little = fit.family is not Family.EXPONENTIAL and (fit.rate or 0) < BELOW_CUBIC
    return bool(history.library) and is_little


def bytes_in_hidden_loops(history: History) -> dict[int, float]:
    """The bytes of a step stay level in plain Python. In a hidden loop they grow ever faster."""
    allocated, steps = history.allocated, history.steps
    gains = gains_of({n: allocated[n] / steps[n] for n in allocated.keys() & steps.keys()})
    return allocated if gains and gains.grow else {}


def by_counts(history: History) -> tuple[Fit, Basis]:
    steps, allocated = history.steps, bytes_in_hidden_loops(history)
    by_steps = fit_counts(steps)
    if by_steps.family is Family.EXPONENTIAL or not allocated:
        return by_steps, Basis.STEPS
    reason = "its lines hide loops in compiled code, whose work was counted in bytes allocated"
    in_a_step = fit_counts({n: allocated[n] / steps[n] for n in allocated.keys() & steps.keys()})
    seen, hidden = parse_order(by_steps.order), parse_order(in_a_step.order)
    if seen and hidden and not hidden.has_log:
        rate = (by_steps.rate or 0) + (in_a_step.rate or 0)
        order = replace(seen, power=seen.power + hidden.power)
        return Fit(Family.POLYNOMIAL, rate, str(order), reason), Basis.BYTES
    by_bytes = fit_counts(allocated)
    if (by_bytes.rate or 0) > (by_steps.rate or 0) + 0.75:
        return replace(by_bytes, reason=reason), Basis.BYTES
    return _unknown(f"{reason}, and those do not settle"), Basis.BYTES


def _doubt(history: History) -> str:
    """Why steps that grow slowly may not be all of the work, although nothing shows more yet."""
    if history.library:
        return f"it uses {history.library}, whose work may show only at larger sizes"
    n = max(history.times.keys() & history.steps.keys(), default=0)
    if n and history.times[n] > START_UP + SLOW_STEP * history.steps[n]:
        return "most of the time goes to compiled code, which may grow faster"
    return ""


def _time_outgrows(times: dict[int, float], fit: Fit) -> bool:
    exponent = fit.rate or 0.0
    time_rate = fit_times(times, top_sizes(times, fit.family), fit.family)
    if time_rate is None or time_rate < max(exponent, 0.25) + CLEARLY_FASTER:
        return False
    # A slow spell of the machine can tilt a slope, but it cannot triple the time.
    return max(times.values()) >= LONG_ENOUGH and bool(_unexplained(times, exponent, 3))


def _unexplained(times: dict[int, float], exponent: float, factor: float) -> list[int]:
    """The run of largest sizes whose calls take `factor` times as long as the counts explain."""
    pace = {n: seconds / n**exponent for n, seconds in times.items()}
    usual = min(pace.values())
    last_explained = max(n for n in pace if pace[n] < factor * usual)
    return [n for n in times if n > last_explained]


def _by_time(times: dict[int, float], exponent: float, counted: Basis) -> Fit:
    """The slope of time, once compiled code has taken most of it over a doubling of n."""
    reason = (
        f"time grows faster than {counted} (n^{exponent:.1f}), which miss work in compiled code"
    )
    # The further the counts lag behind, the more their share of the time flattens the slope.
    factor = 3 if exponent < 1.5 else 2
    sizes = [n for n in _unexplained(times, exponent, factor) if n >= max(times) / 2.5]
    rate = fit_times(times, sizes, Family.POLYNOMIAL)
    # A hidden loop adds a whole power. Much less means that the counted work still flattens it.
    if (
        (rate or 0) < exponent + 0.75
        or sizes[-1] < 2 * sizes[0]
        or times[sizes[-1]] < 5 * LONG_ENOUGH
    ):
        return _unknown(f"{reason}; the sizes are too small")
    return Fit(Family.POLYNOMIAL, rate, reason=reason)


def _by_time_alone(times: dict[int, float]) -> Fit:
    """For a program whose steps cannot be counted. Both halves of its long calls must agree."""
    sizes = [n for n, seconds in times.items() if seconds >= LONG_ENOUGH]
    sizes = [n for n in sizes if all(m in sizes for m in times if m > n)]
    if len(sizes) >= 3 and times[sizes[-1]] >= 5 * times[sizes[0]]:
        first, last = sizes[0], sizes[-1]
        middle = min(sizes[1:-1], key=lambda n: abs(math.log(n * n / (first * last))))
        early, late = slope(times, first, middle), slope(times, middle, last)
        is_exponential = min(early, late) > STEEPEST_POLYNOMIAL
        if is_exponential or abs(late - early) < 1:
            family = Family.EXPONENTIAL if is_exponential else Family.POLYNOMIAL
            return Fit(family, fit_times(times, sizes, family), reason="it was timed, not counted")
    return _unknown("its steps cannot be counted, and its times do not settle")


def _unknown(reason: str) -> Fit:
    return Fit(Family.UNKNOWN, reason=f"{reason}; {_ADVICE}")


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
