"""Figures of what was counted: steps, memory, calls and guesses."""

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from experiments.benchmark.analyse.findings import memory_growth
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.draw.curves import growth_label, log_log, name_of
from experiments.benchmark.store.rows import Calls
from experiments.drawing.labels import End, label_lines
from experiments.drawing.style import (
    BLACK,
    GREY,
    ORANGE,
    RED,
    WIDEST,
    line_styles,
    log_axis,
    new_axes,
    superscript,
)
from experiments.measure.rows import Basis
from experiments.measure.settings import BASELINE


def steps(results: Results, paper: bool) -> Figure | None:
    """The slope is the exponent, with no noise. A solver that loops in compiled code executes few
    lines, so it is judged by the bytes that it allocates, or else by time."""
    labels = {
        name: {Basis.STEPS: f": {growth_label(growth)}", None: ""}.get(
            growth.basis, ": its inner loops have no steps"
        )
        for name, growth in results.growth.items()
    }
    series = {name: history.steps for name, history in results.histories.items()}
    title = "Counting steps shows the growth with no noise"
    if all(growth.basis is not Basis.STEPS for growth in results.growth.values()):
        title = "Steps, which here do not tell the growth"
    return _log_log(results, paper, title, "steps (in Python, lines executed)", series, labels)


def memory(results: Results, paper: bool) -> Figure | None:
    """The most memory that one call holds, for a range of n numbers. A slope of 2 is a table of all
    ranges. The call stack is not counted. A solver that takes only n gets no slope: it is counted
    on 1..n, where Python's small integers cost nothing, and that bends its curve."""
    orders = {name: memory_growth(results, name) for name in results.histories}
    labels = {name: order and superscript(f": {order}") for name, order in orders.items()}
    series = {name: history.memory for name, history in results.histories.items()}
    is_table = "n^2" in orders.values()
    title = "A memo or a table takes quadratic memory" if is_table else "How peak memory grows"
    return _log_log(results, paper, title, "peak memory (bytes)", series, labels)


def memo(results: Results, paper: bool) -> Figure | None:
    """The gap between the lines is repeated work: a memo solves each range once."""
    rows = sorted(results.rows(Calls), key=lambda row: row.n)
    if not rows:
        return None
    last, sizes = rows[-1], [row.n for row in rows]
    title = f"Why a memo works: {last.calls:,} calls ask about just {last.ranges:,} ranges"
    figure, axes = new_axes(paper, title, "n", "count")
    (calls,) = axes.plot(sizes, [row.calls for row in rows], "o-", color=RED)
    (ranges,) = axes.plot(sizes, [row.ranges for row in rows], "s-", color=ORANGE)
    axes.set(xticks=sizes, xlim=(0.5, last.n + 0.2))
    log_axis(axes.yaxis, 0.7, 5 * last.calls)
    label_lines(figure, [End(calls, "calls made\nby naive"), End(ranges, "distinct\nranges")])
    return figure


def guesses(results: Results, paper: bool) -> Figure | None:
    """pruned-k has two rules: it starts a third of the way up a range, and it stops early, once the
    lower side is the costlier one. The lines level off, so each saves a constant share."""
    if not (shares := results.guess_shares).get("pruned-k"):
        return None
    last = max(shares["pruned-k"])
    title = f"At n = {last}, pruning tries {shares['pruned-k'][last]:.0%} of the guesses"
    figure, axes = new_axes(paper, title, "n", f"share of {BASELINE}'s guesses")
    log_axis(axes.xaxis, 1.8, last**1.02)
    axes.set_ylim(0, 1.1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    style, ends = line_styles([]), []
    for name, text, look in (
        (BASELINE, BASELINE, style[BASELINE]),
        ("early-stop-only", "early stop alone", {"color": GREY, "marker": "x", "linestyle": "--"}),
        (
            "lower-third-only",
            "lower third alone",
            {"color": BLACK, "marker": "+", "linestyle": "-."},
        ),
        ("pruned-k", "pruned-k, both", style["pruned-k"]),
    ):
        if last in (own := shares.get(name, {})):
            (line,) = axes.plot(list(own), list(own.values()), **look)
            ends.append(End(line, f"{text}: {own[last]:.0%}"))
    label_lines(figure, ends)
    return figure


def _log_log(
    results: Results,
    paper: bool,
    title: str,
    ylabel: str,
    series: dict[str, dict[int, float]],
    labels: dict[str, str],
) -> Figure | None:
    style = line_styles(list(series))
    near = {name: {n: y for n, y in each.items() if n <= WIDEST} for name, each in series.items()}
    if not (near := {name: points for name, points in near.items() if points}):
        return None
    figure, axes = new_axes(paper, title, "n", ylabel)
    log_log(axes, near.values())
    ends = []
    for place, (name, points) in enumerate(near.items(), start=1):
        look = style[name]
        if any(_covers(later, points) for later in list(near.values())[place:]):
            look = look | {
                "lw": 2.6 * rcParams["lines.linewidth"],
                "ms": 2 * rcParams["lines.markersize"],
            }
        (line,) = axes.plot(list(points), list(points.values()), **look)
        ends.append(End(line, name_of(results, name) + labels[name]))
    label_lines(figure, ends)
    return figure


def _covers(upper: dict[int, float], lower: dict[int, float]) -> bool:
    """Whether one curve would hide the other. If so, the lower one is drawn wider."""
    near = [n for n in lower if n in upper and 0.85 < upper[n] / lower[n] < 1.15]
    return len(near) > 0.6 * len(lower)
