"""Fit a growth rate to a series of positive values, given as {n: value}."""

import math
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import median

from experiments.measure.order import CONSTANT, Order, doublings, measured_power, order_of
from experiments.measure.rows import Family

Series = Mapping[int, float]

SUBLINEAR_BELOW = 0.75  # a lower log-log slope across three powers of ten is sublinear
SETTLED_WITHIN = 0.35  # the most that the slope may change from one doubling to the next
WHOLE_BASE_WITHIN = 0.02
STEEPEST_POLYNOMIAL = 6  # a log-log slope
MISFIT = 2  # a count that is off by this factor, up or down, refutes a growth
_FEW_BYTES = 10_000  # a smaller peak is mostly the interpreter's own odds and ends
_MOST_POINTS = 60  # `fit_times` compares all pairs of points, so it thins out a longer list


@dataclass(frozen=True)
class Fit:
    family: Family
    rate: float | None = None  # the base of an exponential, the exponent of a polynomial
    order: Order | None = None
    reason: str = ""

    @property
    def is_below_cubic(self) -> bool:
        """Whether this growth is clearly below the n^3 of the usual table."""
        return self.family is not Family.EXPONENTIAL and (self.rate or 0) < 2.5

    def __str__(self) -> str:
        if self.order or not self.rate:
            return "a constant" if self.order == CONSTANT else str(self.order or self.family)
        return f"{self.rate:.2f}^n" if self.family is Family.EXPONENTIAL else f"n^{self.rate:.1f}"


def fit_counts(counts: Series, broken_off: Series | None = None) -> Fit:
    """Fit a growth, such as n^3 or 3^n, to exact counts by n, going by the largest sizes.

    `broken_off` maps each size whose count was stopped early to the step limit that stopped it. The
    growth is unknown if any size above those that it was fitted to contradicts it.
    """
    fit = _fit_top_rungs(counts)
    if fit.family is Family.EXPONENTIAL or not counts:
        named_by = counts
    elif base := _steep_base(counts, broken_off or {}):
        reason = f"near n = {max(counts):,} its steps rise too steeply for a polynomial"
        return Fit(Family.EXPONENTIAL, base, reason=reason)
    else:
        named_by = {n: count for n, count in counts.items() if n <= doublings(counts)[-1]}
    if not (fit.rate or fit.order):
        return fit
    for n, count in sorted({**(broken_off or {}), **counts}.items()):
        share = count / extended(named_by, fit, n) if n > max(named_by) else 1
        if share > MISFIT or (share < 1 / MISFIT and n in counts):
            grows = f"steps grow as {fit} up to n = {max(named_by):,}"
            return Fit(Family.UNKNOWN, reason=f"{grows}, but not at n = {n:,}")
    return fit


def value_at(series: Series, n: int) -> float:
    """Estimate the series at n, by the power law through the sizes on either side of n.

    Past the end, the top of the series is extrapolated, but never downwards.
    """
    if n in series or len(series) < 2:
        return series.get(n) or max(series.values(), default=0.0)
    sizes = sorted(series)
    place = min(max(bisect(sizes, n), 1), len(sizes) - 1)
    a, b = sizes[place - 1], sizes[place]
    if n < b:
        return series[a] * math.exp(slope(series, a, b) * math.log(max(n / a, 1)))
    a = max((m for m in sizes if m <= b / 1.15), default=a)  # two close sizes would magnify noise
    return series[b] * math.exp(min(max(slope(series, a, b), 0) * math.log(n / b), 200))


def extended(series: Series, fit: Fit, n: int) -> float:
    """Estimate the series at n, assuming that it goes on past its end with the growth `fit`."""
    top = max(series, default=n)
    if n > top and fit.family is Family.EXPONENTIAL and fit.rate:
        return series[top] * math.exp(min((n - top) * math.log(fit.rate), 200))
    if n > top and fit.order:
        return series[top] * fit.order.at(n) / fit.order.at(top)
    if n > top and fit.rate:
        return float(series[top] * (n / top) ** fit.rate)
    return value_at(series, n)


def _fit_top_rungs(counts: Series) -> Fit:
    sizes = sorted(counts)
    if len(sizes) < 3 or sizes[-1] < 8:
        return Fit(Family.UNKNOWN, reason="too few sizes were counted")
    if base := _steady_base(counts):
        is_whole = abs(base - round(base)) < WHOLE_BASE_WITHIN
        return Fit(Family.EXPONENTIAL, base, Order(base=round(base)) if is_whole else None)
    order, slopes = order_of(counts), _doubling_slopes(counts)
    if order and order.power == 0:
        return Fit(Family.SUBLINEAR, order=order)
    far_back = [n for n in sizes if 10 <= n <= sizes[-1] / 1000]
    if far_back and slope(counts, far_back[-1], sizes[-1]) < SUBLINEAR_BELOW:
        return Fit(Family.SUBLINEAR)
    if order:
        return _of_order(order, counts)
    # What each doubling adds has the same order, and is rid of any fixed set-up.
    added = {a: counts[b] - counts[a] for a, b in pairwise(doublings(counts))}
    if min(added.values(), default=0) > 0 and (order := order_of(added)) and order.power > 0:
        return _of_order(order, added)
    if len(slopes) < 2:
        return Fit(Family.UNKNOWN, reason=f"steps were counted only up to n = {sizes[-1]}")
    exponent = _settled(slopes)
    if exponent is None:
        shown = ", ".join(f"{s:.2f}" for s in slopes[-3:])
        reason = (
            f"its steps do not settle on one power of n; the last doublings give powers {shown}"
        )
        return Fit(Family.UNKNOWN, reason=reason)
    if exponent < SUBLINEAR_BELOW:
        return Fit(Family.UNKNOWN, reason=f"steps barely grow, as far as n = {sizes[-1]}")
    return Fit(Family.POLYNOMIAL, exponent)


def _of_order(order: Order, counts: Series) -> Fit:
    rate = _doubling_slopes(counts)[-1] if order.has_log else measured_power(counts, order)
    return Fit(Family.POLYNOMIAL, rate, order)


def memory_exponent(peaks: Series) -> float | None:
    """Return p if peak memory grows as n^p over the last doubling of n, or None if it is unclear.

    Containers grow in jumps, so no trend in p is extrapolated.
    """
    slopes = _doubling_slopes(peaks)
    if len(slopes) < 2 or max(peaks.values()) < _FEW_BYTES or _settled(slopes) is None:
        return None
    return slopes[-1]


def fit_times(times: Series, sizes: list[int], family: Family) -> float | None:
    """Fit noisy times at `sizes`: return c of c^n for an exponential `family`, or else p of n^p.

    The fit is the median slope of all pairs (Theil–Sen). It is None for fewer than three sizes.
    """
    if len(sizes) < 3:
        return None
    pairs = combinations(sizes[:: math.ceil(len(sizes) / _MOST_POINTS)], 2)
    if family is Family.EXPONENTIAL:
        return math.exp(median(_log_ratio(times, a, b) for a, b in pairs))
    return median(slope(times, a, b) for a, b in pairs)


def slope(series: Series, a: int, b: int) -> float:
    """Return the slope from a to b on log-log axes, which is p for n^p."""
    return math.log(series[b] / series[a]) / math.log1p((b - a) / a)


def _log_ratio(series: Series, a: int, b: int) -> float:
    """Return the slope from a to b on semi-log axes, which is log c for c^n."""
    return math.log(series[b] / series[a]) / (b - a)


def _steady_base(counts: Series) -> float | None:
    """Return c if the counts grow as c^n, or None if they are not exponential.

    The test is that the ratio from one n to the next is the same in two successive ranges of n. For
    n^p the ratio's logarithm is p/n, which is at least a quarter less in the later range.
    """
    top = max(counts)
    middle = max((n for n in counts if n <= 0.75 * top), default=0)
    start = max((n for n in counts if n <= 0.7 * middle), default=0)
    if not start or slope(counts, start, top) < 3.5:
        return None
    early, late = _log_ratio(counts, start, middle), _log_ratio(counts, middle, top)
    # One leap, where a solver changes its method, can give both ranges the same ratio.
    each = (_log_ratio(counts, a, b) for a, b in pairwise(sorted(n for n in counts if n >= start)))
    is_steady = abs(late - early) < 0.1 * late and min(each) > 0.6 * late
    return math.exp(late) if is_steady else None


def _steep_base(counts: Series, broken_off: Series) -> float | None:
    """Return c of c^n if the counts rise too steeply for a polynomial, and then hit the step limit.

    Otherwise return None. `broken_off` has the sizes at which counting hit that limit.
    """
    if len(counts) < 3 or not any(n > max(counts) for n in broken_off):
        return None
    a, b, c = sorted(counts)[-3:]
    is_steep = min(slope(counts, a, b), slope(counts, b, c)) > STEEPEST_POLYNOMIAL
    return math.exp(_log_ratio(counts, b, c)) if is_steep else None


def _doubling_slopes(series: Series) -> list[float]:
    return [slope(series, a, b) for a, b in pairwise(doublings(series))]


def _settled(slopes: list[float]) -> float | None:
    """Return the exponent that a series' log-log slopes approach, or None if they jump about.

    Lower-order terms bend a slope by an error that halves with each doubling, so the last change is
    also the distance still to go (Richardson extrapolation).
    """
    changes = [b - a for a, b in pairwise(slopes[-3:])]
    # With no sign that the changes shrink, the last has to be small already.
    is_shrinking = len(changes) > 1 and abs(changes[0]) <= 2 * SETTLED_WITHIN
    if abs(changes[-1]) > (SETTLED_WITHIN if is_shrinking else SETTLED_WITHIN / 3):
        return None
    return slopes[-1] + changes[-1]
