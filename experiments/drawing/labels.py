"""Label curves at their ends, or in a legend if a label could be taken for another curve's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from experiments.drawing.style import PAGE_INCHES, is_for_paper

_GAP = 8  # points between a curve's end and its label
_TOUCHING = 0.008  # curves this close, as a share of the height of their axes, hide each other
_MOST_LABELS = 8  # more are easier to find in a legend


@dataclass(frozen=True)
class End:
    """A curve, and the label for its end."""

    line: Line2D
    text: str
    is_optional: bool = False  # another panel names it too, so it stays out of a legend
    # Where to put the label, if not at the line's last point.
    tip: tuple[float, float] | None = None


def label_lines(figure: Figure, ends: Sequence[End], key: Sequence[Artist] = ()) -> None:
    """Label each curve at its end, or in a legend if the labels would not be clear there.

    `key` has further entries for the legend. A figure for a paper always names its curves in the
    legend, since it may be printed without colour.
    """
    _keep_visible([end.line for end in ends])
    needed = [end for end in ends if not end.is_optional]
    if len(needed) > _MOST_LABELS or is_for_paper(figure.axes[0]):
        _add_legend(figure, needed, key)
    elif not _label(figure, ends, [], key):
        _label(figure, [end for end in ends if end.is_optional], needed, key)


def _keep_visible(lines: Sequence[Line2D]) -> None:
    """Widen each curve that later ones are drawn on top of, so that it shows around them."""
    points = [_in_axes(line) for line in lines]
    for place, (line, (x, y)) in enumerate(zip(lines, points, strict=True), start=1):
        later = (
            own
            for other, own in zip(lines[place:], points[place:], strict=True)
            if other.axes is line.axes
        )
        near = (abs(np.interp(x, xs, ys, np.inf, np.inf) - y) < _TOUCHING for xs, ys in later)
        if covering := min(sum(each.mean() > 0.6 for each in near), 2):
            line.set_linewidth(line.get_linewidth() * (1 + 1.2 * covering))
            line.set_markersize(line.get_markersize() * (1 + covering))


def _in_axes(line: Line2D) -> np.ndarray:
    """Return the x and the y of a line's points, as shares of the width and height of its axes."""
    assert isinstance(line.axes, Axes)
    return (line.axes.transData - line.axes.transAxes).transform(line.get_xydata()).T


def _label(
    figure: Figure, ends: Sequence[End], in_legend: Sequence[End], key: Sequence[Artist]
) -> bool:
    """Label each curve in `ends` at its end, and list `in_legend` and `key` in a legend.

    Return whether that worked. If a label that is not optional has no room, undo it all and return
    False.
    """
    height, legend = figure.get_figheight(), _add_legend(figure, in_legend, key)
    labels = {end: _annotate(end) for end in ends}
    if layout := figure.get_layout_engine():
        layout.execute(figure)
    figure.set_layout_engine("none")  # the labels are fitted to the axes as they are now
    unclear = [
        end
        for axes in figure.axes
        for end in _arrange(axes, {end: labels[end] for end in ends if end.line.axes is axes})
    ]
    is_clear = all(end.is_optional for end in unclear)
    for end in unclear if is_clear else ends:
        labels[end].remove()
    if not is_clear:
        figure.set_layout_engine(layout)
        figure.set_figheight(height)
        if legend:
            legend.remove()
    return is_clear


def _annotate(end: End) -> Annotation:
    assert isinstance(end.line.axes, Axes)
    return end.line.axes.annotate(
        end.text,
        _tip(end),
        (_GAP, 0),
        textcoords="offset points",
        color=end.line.get_color(),
        va="center",
        annotation_clip=False,
    )


def _arrange(axes: Axes, labels: dict[End, Annotation]) -> list[End]:
    """Move the labels of curves apart, and return the curves whose label still has no room.

    Labels of curves that end at the same x are stacked. A label that stands alone may go above its
    curve instead.
    """
    unclear = []
    for x in {_tip(end)[0] for end in labels}:
        stack = sorted((end for end in labels if _tip(end)[0] == x), key=lambda end: _tip(end)[1])
        _spread([labels[end] for end in stack], axes.figure.dpi)
        if len(stack) == 1 and not _is_clear(labels[stack[0]], stack, axes):
            labels[stack[0]].set(position=(0, _GAP), ha="center", va="bottom")
        unclear += [end for end in stack if not _is_clear(labels[end], stack, axes)]
    for a, b in combinations(labels, 2):
        if labels[a].get_window_extent().overlaps(labels[b].get_window_extent()):
            unclear += [a, b]
    return list(dict.fromkeys(unclear))


def _is_clear(label: Annotation, stack: Sequence[End], axes: Axes) -> bool:
    """Whether a label fits the figure, touches no curve, and is well away from unrelated curves.

    `stack` has the curves that end at the same x as its own. From any other, it must stay the
    height of a line of text away.
    """
    box, line_pixels = label.get_window_extent(), rcParams["font.size"] * axes.figure.dpi / 72
    own = {end.line.get_color() for end in stack}
    fits = axes.bbox.y0 <= box.y0 and box.y1 <= axes.bbox.y1 + line_pixels / 2
    return (fits and axes.bbox.x0 <= box.x0 and box.x1 <= axes.figure.bbox.x1) and not any(
        _crosses(line, box if line.get_color() in own else box.padded(line_pixels))
        for line in axes.lines
    )


def _spread(labels: Sequence[Annotation], dpi: float) -> None:
    """Move labels up or down as little as possible, so that they keep order and do not overlap."""
    boxes = [label.get_window_extent() for label in labels]
    below = np.cumsum([0, *(box.height + 3 for box in boxes)])  # pixels that the lower ones need
    wanted = [box.y0 - room for box, room in zip(boxes, below, strict=False)]
    blocks: list[list[float]] = []  # labels that touch move as one block, to their mean place
    for place in wanted:
        blocks.append([place])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    moves = (fmean(block) - place for block in blocks for place in block)
    for label, pixels in zip(labels, moves, strict=True):
        label.xyann = _GAP, pixels * 72 / dpi


def _crosses(line: Line2D, box: Bbox) -> bool:
    path = line.get_transform().transform_path(line.get_path())
    if line.get_linestyle() == "None" or len(path) < 2:
        return bool(box.count_contains(path.vertices))
    return path.intersects_bbox(box, filled=False)


def _add_legend(figure: Figure, ends: Sequence[End], key: Sequence[Artist]) -> Legend | None:
    marks = [*(end.line for end in ends), *key]
    names = [end.text.replace("\n", " ") for end in ends] + [str(each.get_label()) for each in key]
    if not marks:
        return None
    widest = (7 + max(map(len, names))) * 0.5 * rcParams["font.size"] / 72  # in inches
    across = max(1, int(figure.get_figwidth() / widest))
    row_inches = (1 + rcParams["legend.labelspacing"]) * rcParams["font.size"] / 72
    height = figure.get_figheight() + row_inches * math.ceil(len(marks) / across)
    figure.set_figheight(min(height, PAGE_INCHES) if is_for_paper(figure.axes[0]) else height)
    return figure.legend(marks, names, loc="outside lower center", ncols=across)


def _tip(end: End) -> tuple[float, float]:
    x, y = end.tip or np.asarray(end.line.get_xydata())[-1]
    return float(x), float(y)
