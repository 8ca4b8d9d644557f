"""The verdict on a solver's growth: by its steps, unless the clock shows work that they miss."""

import re

from experiments.analyse.curves import Curves
from experiments.analyse.fitting import Fit, fit_counts, fit_times, memory_exponent, top_sizes
from experiments.store.rows import Basis, Family, Growth

CLEARLY_FASTER = 0.5  # by how much the exponent of time must exceed that of steps
DOMINANT = 3.0  # times as long as the steps explain: unseen work now rules the time
LONG_ENOUGH = 0.01  # seconds: work hidden in a line shows in a call this long
TOLERANCE = {Basis.STEPS: 0.25, Basis.TIME: 0.5}  # between a claim and the measured rate
HEAVY_STEP = 7e-7  # seconds; a line of plain Python takes less
_ADVICE = "a run with a larger --budget or --n may tell"


def name_growth(curves: Curves, claimed: str = "") -> Growth:
    times = curves.fastest
    fit, basis = fit_counts(curves.steps), Basis.STEPS
    time_rate = None
    if fit.family is not Family.UNKNOWN:
        time_rate = fit_times(times, top_sizes(times, fit.family), fit.family)
    if fit.family in (Family.POLYNOMIAL, Family.SUBLINEAR):
        exponent = fit.rate or 0.0
        if _hides_work(times, exponent, time_rate):
            fit, basis = _by_time(times, exponent), Basis.TIME
            time_rate = fit.rate or time_rate
        elif doubt := _doubt(curves, exponent, time_rate):
            reason = f"steps grow as n^{exponent:.1f}, but {doubt}; {_ADVICE}"
            fit = Fit(Family.UNKNOWN, reason=reason)
    known = fit.family is not Family.UNKNOWN
    return Growth(
        solver=curves.solver,
        family=fit.family,
        rate=_rounded(fit.rate),
        basis=basis if known else None,
        time_rate=_rounded(time_rate),
        memory_rate=_rounded(memory_exponent(curves.memory)),
        claimed=claimed,
        agrees=_agrees(claimed, fit, TOLERANCE[basis]) if known else None,
        detail=fit.reason,
    )


def _doubt(curves: Curves, exponent: float, time_rate: float | None) -> str:
    """Few lines may each hide a loop, at sizes too small to show it."""
    if 0 < exponent < 1.5 and not _is_confirmed(curves, exponent, time_rate):
        return "the timings do not confirm it"
    if 0 < exponent < 2.5 and _runs_compiled_code(curves):
        return "most of the time goes to compiled code, which may grow faster"
    return ""


def _is_confirmed(curves: Curves, exponent: float, time_rate: float | None) -> bool:
    if time_rate is None or max(curves.fastest.values()) < LONG_ENOUGH:
        return False
    # Filling memory is work too.
    return max(time_rate, memory_exponent(curves.memory) or 0) < exponent + TOLERANCE[Basis.STEPS]


def _runs_compiled_code(curves: Curves) -> bool:
    """Its lines are slow, and tracing them, which slows plain Python severalfold, hardly tells."""
    times = curves.fastest
    n = max(times.keys() & curves.traced.keys(), default=0)
    is_heavy = bool(n) and times[n] >= max(LONG_ENOUGH, HEAVY_STEP * curves.steps[n])
    return is_heavy and curves.traced[n] < 3 * times[n]


def _hides_work(times: dict[int, float], exponent: float, time_rate: float | None) -> bool:
    if time_rate is None or time_rate < max(exponent, 0.25) + CLEARLY_FASTER:
        return False
    # A slow spell of the machine can tilt a slope, but it cannot triple the time.
    return max(times.values()) >= LONG_ENOUGH and bool(_unexplained(times, exponent, DOMINANT))


def _unexplained(times: dict[int, float], exponent: float, factor: float) -> list[int]:
    """The run of largest sizes whose calls take `factor` times as long as steps explain."""
    pace = {n: seconds / n**exponent for n, seconds in times.items()}
    usual = min(pace.values())
    last_explained = max(n for n in pace if pace[n] < factor * usual)
    return [n for n in times if n > last_explained]


def _by_time(times: dict[int, float], exponent: float) -> Fit:
    reason = f"time grows faster than steps (n^{exponent:.1f}), which miss work in compiled code"
    # The further the steps lag behind, the more their share of the time flattens the slope.
    factor = DOMINANT if exponent < 1.5 else 2
    sizes = [n for n in _unexplained(times, exponent, factor) if n >= max(times) / 2.5]
    rate = fit_times(times, sizes, Family.POLYNOMIAL)
    if rate is None or sizes[-1] < 2 * sizes[0] or times[sizes[-1]] < 5 * LONG_ENOUGH:
        return Fit(Family.UNKNOWN, reason=f"{reason}; the sizes are too small; {_ADVICE}")
    return Fit(Family.POLYNOMIAL, rate, reason)


def _agrees(claimed: str, fit: Fit, tolerance: float) -> bool | None:
    if claimed == Family.SUBLINEAR:
        return fit.family is Family.SUBLINEAR
    match = re.fullmatch(r"(\d+\.?\d*)\^n|n(?:\^(\d+\.?\d*))?", claimed)
    if not match:
        return None
    family = Family.EXPONENTIAL if match[1] else Family.POLYNOMIAL
    rate = float(match[1] or match[2] or 1)
    return fit.family is family and abs((fit.rate or 0) - rate) <= tolerance


def _rounded(rate: float | None) -> float | None:
    return None if rate is None else round(rate, 3) + 0.0  # adding 0.0 turns -0.0 into 0.0
