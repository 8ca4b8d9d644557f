"""How a solver's curve is drawn and named, in every figure."""

import math
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from experiments.benchmark.analyse.results import Results
from experiments.drawing.labels import End
from experiments.drawing.style import GREY, WIDEST, line_styles, log_axis, superscript
from experiments.measure.estimates import Estimate
from experiments.measure.fitting import value_at
from experiments.measure.history import History
from experiments.measure.order import CONSTANT
from experiments.measure.rows import Basis, Family, Growth
from experiments.text.display import shorten


def growth_label(growth: Growth) -> str:
    """Return a solver's growth for its curve's label, such as "n³", or a measured "n²·⁴⁰"."""
    if growth.family is Family.UNKNOWN:
        return "unknown growth"
    named = growth if growth.order in (None, CONSTANT) else growth.order
    return superscript(str(named)) + " (rough)" * (growth.basis is Basis.TIME)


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


def solver_curve(
    axes: Axes, results: Results, solver: str, points: Mapping[int, Estimate], text: str
) -> End:
    """Draw a solver's curve, its 95% band and a cross where it failed. Return its end, to label."""
    look = line_styles(list(results.histories))[solver]
    line, last = line_with_band(axes, points, **look), max(points)
    failure, is_log = results.failure_of(solver), axes.get_xscale() == "log"
    if not failure or failure.n > (WIDEST if is_log else axes.get_xlim()[1]):
        return End(line, text)
    # The cross is level with the curve's end, since a failed call has no time.
    n, y = failure.n, value_at({m: p.value for m, p in points.items()}, min(failure.n, last))
    axes.plot([min(n, last), n], [y, y], ":", color=look["color"])
    axes.plot(n, y, color=look["color"], **_cross())
    if is_log:
        axes.set_xlim(right=max(axes.get_xlim()[1], 1.1 * n))
    return End(line, text, tip=(n, y) if n > last else None)


def _cross() -> dict[str, Any]:
    size, width = rcParams["lines.markersize"], rcParams["lines.linewidth"]
    return {"marker": "x", "ls": "None", "ms": 2.2 * size, "mew": 1.4 * width, "zorder": 3}


def up_to(widest: int, history: History) -> dict[int, Estimate]:
    return {n: estimate for n, estimate in history.estimates.items() if n <= widest}


def key_to_marks(axes: Axes) -> list[Artist]:
    """Return legend entries for the 95% bands and the crosses of failure on these axes."""
    band = Patch(color=GREY, alpha=0.3, linewidth=0, label="95% interval")
    cross = Line2D([], [], color=GREY, label="failed at this n", **_cross())
    has_crosses = any(line.get_marker() == "x" for line in axes.lines)
    return [*[band] * bool(axes.collections), *[cross] * has_crosses]


def short_name(results: Results, solver: str) -> str:
    return shorten(solver, results.histories)


def name_of(results: Results, solver: str) -> str:
    """Return a solver's label for a figure, such as "mine.py ✗ (wrong at n = 24)".

    A solver that only timed out at a large size gets no ✗.
    """
    cross = " ✗" * results.has_failed(solver)
    return results.label(solver, lambda name: short_name(results, name) + cross)


def with_bands(curves: Iterable[Mapping[int, Estimate]]) -> list[dict[int, float]]:
    """Return the lower and upper edge of each curve's 95% band, to fit the axes to them."""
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
