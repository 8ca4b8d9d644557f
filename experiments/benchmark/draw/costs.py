"""Figures of what the game costs."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from experiments.benchmark.analyse.results import Results
from experiments.benchmark.store.rows import Cost
from experiments.drawing.labels import End, label_lines
from experiments.drawing.style import (
    BLUE,
    GREEN,
    GREY,
    RED,
    log_axis,
    new_axes,
    pretty_count,
)
from experiments.measure.settings import EXAMPLE_SIZE
from experiments.planning import figures as game
from solvers import strategy


def cost(results: Results, paper: bool) -> Figure | None:
    """Binary search makes the fewest guesses, but expensive ones. The lowest line is the average
    loss of the strategy that is best on average.
    """
    near = [row for row in _rows(results) if row.cost and row.midpoint_cost and row.expected_cost]
    if not near:
        return None
    optimum, midpoint, expected = (
        _column(near, name) for name in ("cost", "midpoint_cost", "expected_cost")
    )
    last = near[-1].n
    excess = midpoint[last] / optimum[last] - 1
    title = f"At n = {last:,}, binary search needs {excess:.0%} more money than the optimum"
    figure, axes = new_axes(paper, title, "n", "money")
    axes.set(xlim=(0, 1.01 * last), ylim=(0, 1.15 * midpoint[last]))
    ends = []
    for name, values, colour, dashes in (
        ("binary search,\nat worst", midpoint, RED, "--"),
        ("optimum,\nat worst", optimum, BLUE, "-"),
        ("least loss\non average", expected, GREEN, ":"),
    ):
        (line,) = axes.plot(list(values), list(values.values()), dashes, color=colour)
        ends.append(End(line, f"{name}: {values[last]:,.0f}"))
    label_lines(figure, ends)
    return figure


def cost_ratio(results: Results, paper: bool) -> Figure | None:
    """A game has about log₂ n guesses of about n each. The lines show what share of that is paid at
    worst. They are a sawtooth: each time n doubles, the longest game needs one more guess."""
    optimum, midpoint = (
        {
            n: value / (n * math.log2(n))
            for n, value in _column(_rows(results), name).items()
            if n > 1
        }
        for name in ("cost", "midpoint_cost")
    )
    if not optimum or not midpoint:
        return None
    last = max(optimum)
    title = f"The optimum creeps toward n log₂ n: {optimum[last]:.0%} of it at {pretty_count(last)}"
    figure, axes = new_axes(paper, title, "n", "cost / (n log₂ n)")
    log_axis(axes.xaxis, 1.5, last**1.01)
    axes.set_ylim(0.3, 1.05)
    ends = []
    for name, ratios, colour in (("binary\nsearch", midpoint, RED), ("optimum", optimum, BLUE)):
        dashes = "-" if ratios is optimum else "--"
        (line,) = axes.plot(list(ratios), list(ratios.values()), dashes, color=colour)
        ends.append(End(line, name))
    label_lines(figure, ends)
    return figure


def first_guess(results: Results, paper: bool) -> Figure | None:
    """High numbers are expensive, so the best strategy leaves few of them above its first guess."""
    shares = {n: guess / n for n, guess in _column(_rows(results), "first_guess").items() if n > 1}
    if not shares:
        return None
    last = max(shares)
    title = f"The best first guess is high: {shares[last]:.0%} of n at {pretty_count(last)}"
    figure, axes = new_axes(paper, title, "n", "best first guess, as a share of n")
    log_axis(axes.xaxis, 1.5, last**1.01)
    axes.set_ylim(0, 1.05)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    (best,) = axes.plot(list(shares), list(shares.values()), ".", color=BLUE)
    (middle,) = axes.plot([2, last], [0.5, 0.5], "--", color=GREY)
    label_lines(figure, [End(best, "optimum"), End(middle, "binary\nsearch")])
    return figure


def tree(results: Results, paper: bool) -> Figure | None:
    """Start at the top, and add up the wrong guesses on the way to any secret. No path costs more
    than the marked one."""
    return game.tree(strategy(EXAMPLE_SIZE), paper) if results.rows(Cost) else None


def _rows(results: Results) -> list[Cost]:
    return sorted(results.rows(Cost), key=lambda row: row.n)


def _column(rows: list[Cost], name: str) -> dict[int, float]:
    return {row.n: float(value) for row in rows if (value := getattr(row, name)) is not None}
