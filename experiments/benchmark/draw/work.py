"""Figures of what was counted: steps, memory, calls and guesses."""

from collections import defaultdict

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from experiments.benchmark.analyse.findings import memory_growth
from experiments.benchmark.analyse.ranking import ranking
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.draw.curves import (
    growth_label,
    key_to_marks,
    log_log,
    name_of,
    solver_curve,
)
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
    new_figure,
    superscript,
)
from experiments.measure.estimates import Estimate
from experiments.measure.rows import Basis
from experiments.measure.settings import BASELINE

Curves = dict[str, dict[int, float]]  # by solver, and then by n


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
    return _log_log(
        results, paper, title, "steps (in Python, lines executed)", {"": series}, labels
    )


def memory(results: Results, paper: bool) -> Figure | None:
    """The most memory that one call holds, without its call stack. A slope of 2 is a table of all
    ranges. Python's integers up to 256 take no memory, so solvers are counted on a range from 1000
    up. One that takes only n has to be counted on 1..n. It is drawn apart, and gets no slope."""
    orders = {name: memory_growth(results, name) for name in results.histories}
    labels = {name: order and superscript(f": {order}") for name, order in orders.items()}
    panels: dict[str, Curves] = defaultdict(dict)
    for name, history in results.histories.items():
        if first := max((c.lo for c in history.counts.values() if c.peak_bytes), default=0):
            panels[f"On n numbers from {first} up"][name] = history.memory
    is_table = "n^2" in orders.values()
    title = "A memo or a table takes quadratic memory" if is_table else "How peak memory grows"
    return _log_log(results, paper, title, "peak memory (bytes)", panels, labels)


def memo(results: Results, paper: bool) -> Figure | None:
    """The gap between the lines is repeated work: a memo solves each range once."""
    rows = sorted(results.rows(Calls), key=lambda row: row.n)
    if not rows or "naive" not in results.histories:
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
    shares, ranked = results.guess_shares, ranking(results)
    if not shares.get("pruned-k") or "pruned-k" not in results.histories:
        return None
    last = max(shares["pruned-k"])
    n = ranked.n if ranked and ranked.n in shares["pruned-k"] else last
    title = f"At n = {n}, pruning tries {shares['pruned-k'][n]:.0%} of the guesses"
    xlabel = f"n (the labels are for n = {n})"
    figure, axes = new_axes(paper, title, xlabel, f"share of {BASELINE}'s guesses")
    log_axis(axes.xaxis, 1.8, last**1.02)
    axes.set_ylim(0, 1.1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    style, ends = line_styles([]), []
    for name, text, look in (
        (BASELINE, BASELINE, style[BASELINE]),
        (
            "early-stop-only",
            "only stopping early",
            {"color": GREY, "marker": "x", "linestyle": "--"},
        ),
        (
            "lower-third-only",
            "only skipping the lower third",
            {"color": BLACK, "marker": "+", "linestyle": "-."},
        ),
        ("pruned-k", "pruned-k, both", style["pruned-k"]),
    ):
        if last in (own := shares.get(name, {})):
            (line,) = axes.plot(list(own), list(own.values()), **look)
            ends.append(End(line, f"{text}: {own[n]:.0%}"))
    label_lines(figure, ends)
    return figure


def _log_log(
    results: Results,
    paper: bool,
    title: str,
    ylabel: str,
    panels: dict[str, Curves],
    labels: dict[str, str],
) -> Figure | None:
    """Draw each solver's counts against n on log-log axes, in one panel for each key of `panels`.

    Return None if there are no counts.
    """
    if not (panels := {heading: own for heading, own in panels.items() if any(own.values())}):
        return None
    figure = new_figure(paper, title, (10, 1.6 + 4.2 * len(panels)), 0.5 + 2 * len(panels))
    ends = []
    for place, (heading, curves) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(len(panels), 1, place, xlabel="n", ylabel=ylabel, title=heading)
        near = {name: {n: y for n, y in own.items() if n <= WIDEST} for name, own in curves.items()}
        log_log(axes, near.values())
        for name in filter(near.get, near):
            points = {n: Estimate(y) for n, y in near[name].items()}
            text = name_of(results, name) + labels[name]
            ends.append(solver_curve(axes, results, name, points, text))
    label_lines(figure, ends, key_to_marks(axes))
    return figure
