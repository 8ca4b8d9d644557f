"""Figures of one game: a strategy's tree, and the table as a heat map."""

from collections.abc import Mapping
from itertools import combinations_with_replacement

import experiments.drawing  # noqa: F401 - it must load matplotlib

# isort: split
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from wcwidth import wcswidth

from experiments.drawing.style import GREY, RED, new_figure
from experiments.planning import wording
from experiments.planning.trees import Form, Tree
from experiments.text.display import printable, shorten
from solvers.formatting import format_amount
from solvers.puzzle import Amount
from solvers.strategies import Strategy
from solvers.table import Table

Cell = tuple[int, int]
_COLOURS = "viridis"
_PANEL_POINTS = 380  # the width of a heat map
_LEGIBLE_POINTS = 9


def tree(root: Strategy, paper: bool = False) -> Figure:
    shown, puzzle = Tree(root, Form.PICTURE), root.puzzle
    nodes = shown.depths
    place = {node: (x, 1 - nodes[node]) for x, node in enumerate(nodes)}
    texts = {node: _box_lines(shown, node) for node in nodes}
    widest = max(wcswidth(line) for lines in texts.values() for line in lines)
    deepest = max(nodes.values()) - 1
    size = max(10, len(nodes) * max(0.4, 0.075 * widest)), max(4.5, 2.2 + 0.9 * deepest)
    on_average = "" if puzzle.rules.is_worst else " on average"
    title = f"How to win {root.lo}..{root.hi} with {format_amount(root.cost)}{on_average}"
    figure = new_figure(paper, title, size, paper_height=1.7)
    legend = "Left: {}. Right: {}. Orange: the costliest game.".format(*wording.answers(puzzle))
    if not (puzzle.rules.pay_last or puzzle.rules.pass_fail):
        legend += " A right guess is free."
    if puzzle.prices is None:
        legend = f"A {wording.verb(puzzle)} costs its own number. {legend}"
    if shown.cut_depth:
        legend += " Dashed: goes on."
    if not paper:
        figure.supxlabel(f"{legend}\n{shown.caption}", color=GREY, size=12, wrap=True)
    axes = figure.add_subplot(xlim=(-1, len(nodes)), ylim=(-deepest - 0.4, 0.4))
    axes.set_axis_off()
    points = 8 if paper else 14 if len(nodes) * widest <= 90 else 11
    for node, (x, y) in place.items():
        for _, side in shown.sides(node):
            colour, width = (RED, 3) if shown.is_costliest(side) else (GREY, 1)
            axes.plot(*zip((x, y), place[side], strict=True), color=colour, linewidth=width)
        fill, edge = ("#FBE3D1", RED) if shown.is_costliest(node) else ("white", GREY)
        box = {"boxstyle": "round,pad=0.35", "fc": fill, "ec": edge}
        box["linestyle"] = "--" if shown.is_cut(node) else "-"
        axes.text(x, y, "\n".join(texts[node]), ha="center", va="center", size=points, bbox=box)
    return figure


def _box_lines(shown: Tree, node: Strategy) -> list[str]:
    label = shorten(printable(shown.puzzle.label(node.guess)))
    name = f"{node.guess}: {label}" if label else str(node.guess)
    return [name] if shown.puzzle.prices is None else [name, shown.price(node)]


def heat_map(table: Table) -> Figure:
    lo, hi, n = table.lo, table.hi, table.hi - table.lo + 1
    cells = list(combinations_with_replacement(range(lo, hi + 1), 2))
    costs, guesses = ({cell: entry(*cell) for cell in cells} for entry in (table.cost, table.guess))
    verb, cost = wording.verb(table.puzzle), format_amount(costs[lo, hi])
    figure = new_figure(
        False, f"{lo}..{hi} costs {cost}: {verb} {guesses[lo, hi]} first", size=(13.33, 6.8)
    )
    left, right = figure.subplots(1, 2)
    highest = max(costs.values()) or 1
    shares = {cell: float(each / highest) for cell, each in costs.items()}
    if not _panel(left, "Cost of i..j", table, costs, shares):
        figure.colorbar(
            ScalarMappable(Normalize(0, float(highest)), _COLOURS), ax=left, label="money"
        )
    places = {cell: float(guess - lo) / max(n - 1, 1) for cell, guess in guesses.items()}
    if not _panel(right, f"Best first {verb} in i..j", table, guesses, places):
        bar = figure.colorbar(ScalarMappable(Normalize(0, n - 1), _COLOURS), ax=right, label=verb)
        _number_ticks(bar.ax.yaxis, lo, hi)
    return figure


def _panel(
    axes: Axes,
    title: str,
    table: Table,
    entries: Mapping[Cell, Amount],
    shades: Mapping[Cell, float],
) -> bool:
    """Draw one heat map of all ranges, coloured by `shades` from 0 to 1.

    Return whether the cells were large enough to have their `entries` written in them too.
    """
    lo, n = table.lo, table.hi - table.lo + 1
    image = np.full((n, n), np.nan)
    for (i, j), shade in shades.items():
        image[i - lo, j - lo] = shade
    axes.imshow(image, cmap=_COLOURS, vmin=0, vmax=1, interpolation="nearest")
    axes.set(title=title, xlabel="end j", ylabel="start i")
    axes.grid(visible=False)
    for axis in (axes.xaxis, axes.yaxis):
        _number_ticks(axis, lo, table.hi)
    texts = {cell: _short(each) for cell, each in entries.items()}
    points = min(24, _PANEL_POINTS / n / (0.64 * max(map(len, texts.values())) + 0.4))
    for (i, j), text in texts.items() if points >= _LEGIBLE_POINTS else ():
        ink = "white" if shades[i, j] < 0.6 else "black"
        axes.text(j - lo, i - lo, text, ha="center", va="center", size=points, color=ink)
    return points >= _LEGIBLE_POINTS


def _short(amount: Amount) -> str:
    return str(amount) if amount.denominator == 1 else f"{float(amount):.4g}"


def _number_ticks(axis: Axis, lo: int, hi: int) -> None:
    axis.set_major_locator(
        MaxNLocator(max(1, min(20, 32 // len(str(hi)))), integer=True, min_n_ticks=1)
    )
    axis.set_major_formatter(FuncFormatter(lambda offset, _: str(lo + round(offset))))
