"""Labelling lines at their ends, so that no label touches another, a curve or a band."""

import io
import math
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import chain

import numpy as np
import textalloc
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

from experiments.drawing.style import is_for_paper

_MOST_LABELS = 14  # more never fit, and the search for places would take long
_CELL_PIXELS = 6


@dataclass(frozen=True)
class End:
    line: Line2D
    text: str
    is_optional: bool = False  # it is left out if there is no room
    tip: tuple[float, float] | None = None  # if that is not the line's last point


def label_lines(figure: Figure, ends: Sequence[End], key: Sequence[Artist] = ()) -> None:
    """If one label finds no room, all go into a legend below, with the `key` to the marks. So they
    do for a paper, where no colour would say whose a label is."""
    is_crowded = sum(not end.is_optional for end in ends) > _MOST_LABELS
    if is_crowded or is_for_paper(figure.axes[0]) or not _label_ends(figure, ends, key):
        _list_below(figure, ends, key)


def _label_ends(figure: Figure, ends: Sequence[End], key: Sequence[Artist]) -> bool:
    """Whether there was room. If not, it leaves nothing behind."""
    legend = _add_legend(figure, [], key)
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    figure.set_layout_engine("none")  # the labels fit the axes as they are now
    placed: dict[End, list[Artist]] = {}
    for axes in figure.axes:
        placed |= _place(axes, [end for end in ends if end.line.axes is axes])
    if all(end in placed or end.is_optional for end in ends):
        return True
    figure.set_layout_engine(layout)
    for part in filter(None, chain([legend], *placed.values())):
        part.remove()
    return False


def _place(axes: Axes, ends: list[End]) -> dict[End, list[Artist]]:
    """The text and the leader of each label that finds room."""
    if not ends:
        return {}
    bands = [path.vertices for each in axes.collections for path in each.get_paths()]
    curves = [_thinned(axes, each) for each in (*(c.get_xydata() for c in axes.lines), *bands)]
    dots, curves = np.concatenate(curves), [curve for curve in curves if len(curve) > 1]
    colours = [end.line.get_color() for end in ends]
    with redirect_stdout(io.StringIO()):  # it prints a complaint if there is no room
        *_, texts, leaders = textalloc.allocate(
            axes,
            *zip(*map(_tip, ends), strict=True),
            [end.text for end in ends],
            x_scatter=dots[:, 0],
            y_scatter=dots[:, 1],
            x_lines=[curve[:, 0] for curve in curves] or None,
            y_lines=[curve[:, 1] for curve in curves] or None,
            textsize=rcParams["font.size"],
            textcolor=colours,
            linecolor=colours,
            linewidth=rcParams["lines.linewidth"] / 3,
            margin=0.005,
            max_distance=0.3,
            nbr_candidates=600,
            draw_all=False,
            avoid_label_lines_overlap=True,
            avoid_crossing_label_lines=True,
            plot_kwargs={"label": "_leader", "scalex": False, "scaley": False},
            va="bottom",
        )
    parts = zip(ends, texts, leaders, strict=True)
    return {end: [text, *filter(None, [leader])] for end, text, leader in parts if text}


def _thinned(axes: Axes, curve: ArrayLike) -> NDArray[np.float64]:
    """Without the points that nearly lie on the one before. The search is slow for many."""
    points = np.asarray(curve, float)
    cells = np.floor(axes.transData.transform(points) / _CELL_PIXELS)
    return points.compress(np.diff(cells, axis=0, prepend=np.inf).any(axis=1), axis=0)


def _list_below(figure: Figure, ends: Sequence[End], key: Sequence[Artist]) -> None:
    for axes in figure.axes:  # the room for labels is no longer needed
        if tips := [_tip(end) for end in ends if end.line.axes is axes]:
            last = axes.transData.transform(max(tips))[0] + 0.03 * axes.bbox.width
            axes.set_xlim(right=axes.transData.inverted().transform((last, 0))[0])
    _add_legend(figure, [end for end in ends if not end.is_optional], key)


def _add_legend(figure: Figure, ends: Sequence[End], key: Sequence[Artist]) -> Legend | None:
    marks = [*(end.line for end in ends), *key]
    names = [end.text.replace("\n", " ") for end in ends] + [str(each.get_label()) for each in key]
    if not marks:
        return None
    widest = (7 + max(map(len, names))) * 0.55 * rcParams["font.size"] / 72  # in inches
    across = max(1, int(figure.get_figwidth() / widest))
    row_inches = 1.5 * rcParams["font.size"] / 72
    figure.set_figheight(figure.get_figheight() + row_inches * math.ceil(len(marks) / across))
    return figure.legend(marks, names, loc="outside lower center", ncols=across, markerscale=1.3)


def _tip(end: End) -> tuple[float, float]:
    x, y = end.tip or np.asarray(end.line.get_xydata())[-1]
    return float(x), float(y)
