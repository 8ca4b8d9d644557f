"""How a solver's curve is drawn and named, in every figure."""

import math
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from experiments.benchmark.analyse.results import Results
from experiments.drawing.labels import End
from experiments.drawing.style import GREY, log_axis, pretty_count, shorten, superscript
from experiments.measure.estimates import Estimate
from experiments.measure.history import History
from experiments.measure.order import CONSTANT
from experiments.measure.rows import Basis, Family, Growth


def growth_label(growth: Growth) -> str:
    """A solver's order with the n to which it was counted, or with no order its measured rate."""
    if not (growth.order and growth.counted_to_n):
        rate = superscript(str(growth)) + " (timed)" * (growth.basis is Basis.TIME)
        return "unknown growth" if growth.family is Family.UNKNOWN else rate
    order = str(growth if growth.order == CONSTANT else growth.order)
    return f"{superscript(order)} (counted to {pretty_count(growth.counted_to_n)})"


def line_with_band(axes: Axes, points: Mapping[int, Estimate], **look: Any) -> Line2D:
    sizes = [float(n) for n in points]
    ends = [each.ends or (math.nan, math.nan) for each in points.values()]
    lows, highs = ([pair[side] for pair in ends] for side in (0, 1))
    if not all(map(math.isnan, lows)):
        axes.fill_between(sizes, lows, highs, color=look["color"], alpha=0.3, linewidth=0)
    if len(sizes) == 1 and not math.isnan(lows[0]):  # its band has no width
        axes.vlines(sizes, lows, highs, color=look["color"], alpha=0.3, linewidth=14)
    values = [each.value for each in points.values()]
    return axes.plot(sizes, values, markevery=1 + len(sizes) // 80, **look)[0]


def time_curve(
    axes: Axes, history: History, points: Mapping[int, Estimate], look: dict[str, Any], text: str
) -> End:
    """Draw a solver's times: repeated sizes solid, with a band, and single calls hollow."""
    last = max((n for n in points if len(history.samples[n]) > 1), default=0)
    if last < max(points):
        singles = {n: point for n, point in points.items() if n >= last}
        line = line_with_band(axes, singles, linestyle=":", markerfacecolor="white", **look)
    if last:
        line = line_with_band(axes, {n: point for n, point in points.items() if n <= last}, **look)
    return End(line, text, tip=(max(points), points[max(points)].value))


def up_to(widest: int, history: History) -> dict[int, Estimate]:
    return {n: estimate for n, estimate in history.estimates.items() if n <= widest}


def key_to_marks(axes: Axes) -> list[Artist]:
    """Legend entries for the bands and the hollow markers, if these axes have any."""
    band = Patch(color=GREY, alpha=0.3, linewidth=0, label="95% interval")
    single = Line2D([], [], color=GREY, ls=":", marker="o", mfc="white", label="single calls")
    has_singles = any(line.get_linestyle() == ":" for line in axes.lines)
    return [*[band] * bool(axes.collections), *[single] * has_singles]


def name_of(results: Results, solver: str) -> str:
    """A solver's name with what went wrong, if anything. A cross marks all but a timeout."""
    return results.label(solver, lambda name: shorten(name) + " ✗" * results.has_failed(solver))


def with_bands(curves: Iterable[Mapping[int, Estimate]]) -> list[dict[int, float]]:
    """The lower and the upper edge of each curve's band."""
    return [
        {n: (point.ends or (point.value,) * 2)[side] for n, point in curve.items()}
        for curve in curves
        for side in (0, 1)
    ]


def log_log(axes: Axes, curves: Collection[Mapping[int, float]], unit: str = "") -> None:
    """Make the axes logarithmic, and just wide enough for these curves."""
    sizes, values = [n for c in curves for n in c], [y for c in curves for y in c.values()]
    across, up = max(max(sizes) / min(sizes), 10), max(max(values) / min(values), 10)
    log_axis(axes.xaxis, 0.85 * min(sizes), max(sizes) * across**0.02)
    tick_few_sizes(axes, sizes)
    log_axis(axes.yaxis, min(values) / up**0.05, max(values) * up**0.06, unit)


def tick_few_sizes(axes: Axes, sizes: Collection[int]) -> None:
    """Put the ticks of a logarithmic axis at the sizes themselves, if those stand well apart."""
    ticks = sorted(map(float, set(sizes)))
    least_gap = (ticks[-1] / ticks[0]) ** (1 / 7)
    if all(b / a >= least_gap for a, b in pairwise(ticks)):
        axes.set_xticks(ticks)
