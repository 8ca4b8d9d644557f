"""The look that all figures share."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

from matplotlib import font_manager, rc_context, style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator, NullLocator
from PIL import Image

import solvers
from experiments.text.display import duration, print_error, printable
from experiments.text.files import save
from solvers.formatting import format_count

# After Okabe and Ito's colour-blind-safe palette, with orange and sky darkened to serve as text.
RED, ORANGE, BLUE, GREEN = "#D55E00", "#C98A00", "#0072B2", "#009E73"
PINK, SKY, INDIGO, BLACK, GREY = "#CC79A7", "#3A9FD8", "#332288", "#000000", "#666666"
_COLOURS = (RED, ORANGE, BLUE, GREEN, PINK, INDIGO, BLACK, "#882255", SKY, "#7A7A1F", GREY)
_MARKERS = "os^DvP*Xpd<>"
_WIDE_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS")
_TITLE_CHARACTERS_AN_INCH = 7.5

WIDEST = 5000  # sizes past this would squash a log-log figure

_RC: dict[Any, Any] = {
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "font.size": 13,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
    "lines.markersize": 5,
    "text.parse_math": False,  # a $ in someone's file name stays a $
    "svg.hashsalt": "guessbench",
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": "small",
}
COLUMN_INCHES, PAGE_INCHES = 3.15, 7.0  # they fit a two-column LaTeX article, with a caption
_PAPER_RC: dict[Any, Any] = {
    "figure.constrained_layout.h_pad": 0.03,
    "figure.constrained_layout.w_pad": 0.03,
    "font.size": 7.5,
    "legend.fontsize": 7,
    "legend.labelspacing": 0.15,
    "lines.linewidth": 1,
    "lines.markersize": 2.6,
    "lines.markeredgewidth": 0.6,
    "axes.linewidth": 0.6,
    "grid.linewidth": 0.5,
}


@contextmanager
def figure_style(paper: bool = False) -> Iterator[None]:
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed)]
    own = _RC | (_PAPER_RC if paper else {}) | {"font.family": fonts}
    # Over the defaults, so that no one's matplotlibrc can change or break a figure.
    with style.context(["default", own]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


class _Figure(Figure):
    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context({"pdf.fonttype": 42}):  # TrueType: publishers refuse the usual Type 3
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """Render the figure for a notebook, which otherwise shows one only if pyplot is in use."""
        with figure_style():
            return render(self, "png")


def new_figure(
    paper: bool, title: str, size: tuple[float, float] = (10, 5.8), paper_height: float = 2.5
) -> Figure:
    """Make an empty figure with a title. For a paper it is one column wide, and has no title."""
    if paper:
        return _Figure(
            figsize=(COLUMN_INCHES, min(paper_height, PAGE_INCHES)), dpi=200, layout="constrained"
        )
    figure = _Figure(figsize=size, dpi=120, layout="constrained")
    # Matplotlib's own wrapping would take a $ in someone's file name for mathematics.
    width = round(_TITLE_CHARACTERS_AN_INCH * size[0])
    lines = "\n".join(textwrap.fill(line, width) for line in title.splitlines())
    figure.suptitle(lines, x=0.01, ha="left", fontsize=16, fontweight="bold")
    return figure


def is_for_paper(axes: Axes) -> bool:
    return math.isclose(axes.figure.bbox.width / axes.figure.dpi, COLUMN_INCHES)


def new_axes(paper: bool, title: str, xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    figure = new_figure(paper, title)
    return figure, figure.add_subplot(xlabel=xlabel, ylabel=ylabel)


def render(figure: Figure, format_: str) -> bytes:
    """Return the figure as a file's bytes. They hold no date, so equal data gives equal bytes."""
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format_)
    content = io.BytesIO()
    figure.savefig(content, format=format_, dpi="figure", metadata=undated)
    return content.getvalue()


def with_small_copy(figure: Figure) -> tuple[bytes, bytes]:
    """Return the figure as two PNG files' bytes: one in full colour, and one with a palette.

    The second is a third of the size, which keeps a report that embeds it small enough to mail.
    """
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGB", size, pixels, "raw", "RGBX")
    full, small = io.BytesIO(), io.BytesIO()
    image.save(full, "png", dpi=[figure.dpi] * 2)
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(small, "png")
    return full.getvalue(), small.getvalue()


def line_styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Give each solver a colour and a marker. A built-in solver has the same in every run."""
    ours = dict(zip(solvers.names(), zip(cycle(_COLOURS), cycle(_MARKERS)), strict=False))
    taken = {ours[name][0] for name in names if name in ours}
    rotated = (*_COLOURS[len(ours) :], *_COLOURS[: len(ours)])
    free = zip(cycle([c for c in rotated if c not in taken] or rotated), cycle(_MARKERS[::-1]))
    pairs = ours | dict(zip((name for name in names if name not in ours), free, strict=False))
    return {name: {"color": colour, "marker": marker} for name, (colour, marker) in pairs.items()}


def superscript(text: str) -> str:
    """Raise the exponents in a text: 10^18 becomes 10¹⁸, and n^2.5 becomes n²·⁵."""
    raised = str.maketrans("0123456789.n", "⁰¹²³⁴⁵⁶⁷⁸⁹·ⁿ")
    return re.sub(r"\^([\d.]+|n)", lambda exponent: exponent[1].translate(raised), text)


def pretty_count(number: int) -> str:
    return superscript(format_count(number))


def log_axis(axis: Axis, low: float, high: float, unit: str = "", most_ticks: int = 9) -> None:
    """Make an axis logarithmic, with ticks at powers of ten. The unit "s" is written as a time."""
    scale, limits = ("xscale", "xlim") if axis is axis.axes.xaxis else ("yscale", "ylim")
    axis.axes.set(**{scale: "log", limits: (low, high)})
    most_ticks = min(most_ticks, 6) if is_for_paper(axis.axes) else most_ticks
    axis.set_major_locator(_LogTicks(most_ticks, is_time=unit == "s"))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda at, _: duration(at) if unit else _count_tick(at)))


class _LogTicks(Locator):
    """Round ticks for a logarithmic axis. They follow its limits, also if those are set later."""

    def __init__(self, most: int, is_time: bool) -> None:
        self._most, self._is_time = most, is_time

    def __call__(self) -> list[float]:
        assert self.axis
        low, high = sorted(self.axis.get_view_interval())
        first, last = math.ceil(math.log10(low)), math.floor(math.log10(high))
        stride = max(math.ceil((last - first + 1) / self._most), 1)
        ticks = [10.0**power for power in range(first, last + 1) if power % stride == 0]
        if self._is_time and high > 60:
            ticks = [1e-9, 1e-6, 1e-3, 1, 60, 3600, 86_400, 365.25 * 86_400]
        elif last - first < 1:
            ticks = [m * 10.0**power for power in range(first - 1, last + 1) for m in (1, 2, 5)]
        if high < 3 * low or sum(low <= tick <= high for tick in ticks) < 2:
            ticks = list(MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high))
        return [tick for tick in ticks if low <= tick <= high]


def _count_tick(value: float) -> str:
    if value < 1e5 or not math.isclose(value, 10 ** round(math.log10(value))):
        return f"{value:,.12g}"
    return superscript(f"10^{round(math.log10(value))}")


def save_plot(path: Path, draw: Callable[[], Figure]) -> None:
    with figure_style():
        saved = save(path, render(draw(), path.suffix[1:].lower()))
    print_error(f"Drew {printable(str(saved))}")
