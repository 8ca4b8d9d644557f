"""Labelling lines at their ends, with no two labels on top of each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes

ROW = 0.052  # the height of a label, as a share of the axes


@dataclass(frozen=True)
class End:
    x: float
    y: float
    text: str
    colour: str


def label_beside(axes: Axes, ends: Sequence[End]) -> None:
    """In the right margin, for lines that end at different heights."""
    ordered = sorted(ends, key=lambda end: end.y)
    row = min(ROW, 1 / max(len(ends), 1))
    heights: list[float] = []
    for end in ordered:
        heights.append(max(_share(axes, end)[1], heights[-1] + row if heights else 0))
    for rank, (end, height) in enumerate(zip(ordered, heights, strict=True)):
        _label(axes, end, (1.02, min(height, 1 - row * (len(ends) - rank - 1))), "center")


def label_above(axes: Axes, ends: Sequence[End]) -> None:
    """As a staircase at the top, for lines that end at about one height. It needs `headroom`."""
    row = min(ROW, 0.5 / max(len(ends), 1))
    for rank, end in enumerate(sorted(ends, key=lambda end: end.x)):
        x, _ = _share(axes, end)
        _label(axes, end, (x, 1 - row * (rank + 1)), "bottom")


def headroom(low: float, high: float, labels: int) -> float:
    """The top of a logarithmic axis that leaves room for a staircase above `high`."""
    share = min(ROW * labels, 0.5) + 0.03
    return float(high * (high / low) ** (share / (1 - share)))


def _share(axes: Axes, end: End) -> tuple[float, float]:
    x, y = (axes.transScale + axes.transLimits).transform((end.x, end.y))
    return float(x), float(y)


def _label(axes: Axes, end: End, place: tuple[float, float], align: str) -> None:
    x, y = _share(axes, end)
    leader = axes.plot(
        [x, place[0]], [y, place[1]], ":", color=end.colour, linewidth=1, transform=axes.transAxes
    )[0]
    leader.set(clip_on=False, in_layout=False)
    axes.annotate(
        end.text,
        place,
        (2 if align == "center" else -2, 0),
        xycoords="axes fraction",
        textcoords="offset points",
        color=end.colour,
        va=align,
        fontsize=12,
        fontweight="bold",
    )
