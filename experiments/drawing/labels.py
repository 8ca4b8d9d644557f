"""Labelling lines at their ends, so that no label touches another label or a curve."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from experiments.drawing.style import is_for_paper

Points = Any  # a NumPy array, in pixels
Place = tuple[Bbox, Points]  # of a label, and of the leader from its line's end

_DISTANCES = (0.8, 1.3, 1.9, 2.6, 3.5, 4.6, 6)  # in heights of a letter
_MOST_LABELS = 14  # more never fit, and the search for places would take long
_DEGREES = (0, 25, -25, 90, 55, 125, 155, 180, -55, -90, -125, -155)


@dataclass(frozen=True)
class End:
    line: Line2D
    text: str
    is_optional: bool = False  # it is left out if there is no room
    tip: tuple[float, float] | None = None  # if that is not the line's last point


def label_lines(figure: Figure, ends: Sequence[End], key: Sequence[Artist] = ()) -> None:
    """If one label finds no room, all go into a legend below, with the `key` to the marks."""
    legend = _add_legend(figure, key, [str(each.get_label()) for each in key])
    if layout := figure.get_layout_engine():
        layout.execute(figure)  # which settles the size of the axes
    needed = [end for end in ends if not end.is_optional]
    if len(needed) > _MOST_LABELS:
        return _list_below(figure, needed, key, legend)
    texts = {end: _text(end) for end in ends}
    optional = [end for end in ends if end.is_optional]
    # The first labels take the best places, so another order may leave room for all.
    orders = (
        sorted(needed, key=lambda e: sign * _tip(e)[axis]) for axis in (0, 1) for sign in (-1, 1)
    )
    tries = (_arrange([*order, *optional], texts) for order in orders)
    places = next((each for each in tries if each.keys() >= set(needed)), {})
    for end, text in texts.items():
        if end in places:
            _put(end, text, *places[end])
        else:
            text.remove()
    if places or not needed:
        figure.set_layout_engine("none")  # the labels fit the axes as they are now
        return None
    return _list_below(figure, needed, key, legend)


def _list_below(
    figure: Figure, needed: list[End], key: Sequence[Artist], legend: Legend | None
) -> None:
    if legend:
        legend.remove()
    for axes in set(map(_axes, needed)):  # the room for labels is no longer needed
        last = max(_tip(end)[0] for end in needed if _axes(end) is axes) + 0.03 * axes.bbox.width
        axes.set_xlim(right=axes.transData.inverted().transform((last, 0))[0])
    looks: dict[object, End] = {}
    for end in needed:  # a curve that is in two panels is listed once
        looks.setdefault((end.line.get_color(), end.line.get_marker()), end)
    names = [end.text.replace("\n", " ") for end in looks.values()]
    marks = [*(end.line for end in looks.values()), *key]
    _add_legend(figure, marks, [*names, *(str(each.get_label()) for each in key)])


def _add_legend(figure: Figure, marks: Sequence[Artist], names: list[str]) -> Legend | None:
    if not marks:
        return None
    widest = (7 + max(map(len, names))) * 0.55 * rcParams["font.size"] / 72  # in inches
    across = max(1, int(figure.get_figwidth() / widest))
    row_inches = 1.5 * rcParams["font.size"] / 72
    figure.set_figheight(figure.get_figheight() + row_inches * math.ceil(len(marks) / across))
    return figure.legend(marks, names, loc="outside lower center", ncols=across, markerscale=1.3)


def _axes(end: End) -> Axes:
    assert isinstance(end.line.axes, Axes)
    return end.line.axes


def _tip(end: End) -> Points:
    return _axes(end).transData.transform(end.tip or np.asarray(end.line.get_xydata())[-1])


def _text(end: End) -> Text:
    look: dict[str, Any] = {"va": "bottom"}
    if not is_for_paper(_axes(end)):  # in greyscale a colour would only make it paler
        look |= {"color": end.line.get_color(), "weight": "normal" if end.is_optional else "bold"}
    x, y = _axes(end).viewLim.p0
    return _axes(end).text(x, y, end.text, in_layout=False, **look)


def _put(end: End, text: Text, box: Bbox, leader: Points) -> None:
    to_data = _axes(end).transData.inverted().transform
    text.set_position(tuple(to_data(box.p0)))
    look = {"color": end.line.get_color(), "linewidth": rcParams["lines.linewidth"] / 3}
    _axes(end).add_line(Line2D(*to_data(leader[[0, -1]]).T, label="_leader", **look))


def _arrange(ends: Sequence[End], texts: dict[End, Text]) -> dict[End, Place]:
    """Each takes the nearest free place, if there is one."""
    ink = {axes: _ink(axes) for axes in set(map(_axes, ends))}
    places: dict[End, Place] = {}
    for end in ends:
        axes, tip = _axes(end), _tip(end)
        letter = rcParams["font.size"] * axes.figure.dpi / 72
        boxes = [box for box, _ in places.values()]
        around = _places(tip, texts[end].get_window_extent().size, letter)
        if is_for_paper(axes):  # with no colour to go by, a label belongs to the nearest end
            tips = [_tip(other) for other in ends if _axes(other) is axes]
            around = (each for each in around if _is_nearest(each[0], tip, tips))
        free = (each for each in around if _is_free(*each, ink[axes], boxes, axes.bbox, letter))
        if place := next(free, None):
            places[end] = place
            ink[axes] = np.concatenate([ink[axes], place[1]])
    return places


def _places(tip: Points, size: Points, letter: float) -> Iterator[Place]:
    """Boxes around a line's end, nearest first, each with the leader to its nearest point."""
    for distance, angle in product(_DISTANCES, np.radians(_DEGREES)):
        way = np.array([math.cos(angle), math.sin(angle)])
        near = tip + distance * letter * way
        corner = near + size * (np.sign(way.round(2)) - 1) / 2
        yield Bbox.from_bounds(*corner, *size), _along(tip, near - 0.2 * letter * way)


def _is_nearest(box: Bbox, tip: Points, tips: list[Points]) -> bool:
    own, *others = (math.dist(each, np.clip(each, box.p0, box.p1)) for each in (tip, *tips))
    return own <= min(others)


def _is_free(
    box: Bbox, leader: Points, ink: Points, boxes: list[Bbox], frame: Bbox, letter: float
) -> bool:
    room = box.padded(0.35 * letter)
    if frame.count_contains(box.corners()) < 4 or room.count_contains(ink):
        return False
    if box.padded(0.6 * letter, 0.1 * letter).count_overlaps(boxes):
        return False
    # Near its own end a leader is bound to touch ink. Further out it must not.
    far = leader[np.hypot(*(leader - leader[0]).T) > 0.55 * letter]
    nearby = ink[np.hypot(*(ink - leader[0]).T) < max(_DISTANCES) * letter]
    crosses = (np.hypot(*(far[:, None] - nearby).T) < 0.2 * letter).any()
    return not crosses and not any(each.padded(2).count_contains(leader) for each in boxes)


def _ink(axes: Axes) -> Points:
    """Points along every curve, and round every band."""
    points = []
    for line in axes.lines:
        points.append(dots := line.get_transform().transform(line.get_xydata()))
        if line.get_linestyle() != "None":
            points += [_along(start, stop) for start, stop in pairwise(dots)]
    for path in (path for band in axes.collections for path in band.get_paths()):
        points += [_along(a, b) for a, b in pairwise(axes.transData.transform(path.vertices))]
    return np.concatenate(points)


def _along(start: Points, stop: Points) -> Points:
    return np.linspace(start, stop, 2 + min(1000, int(math.dist(start, stop) / 2)))
