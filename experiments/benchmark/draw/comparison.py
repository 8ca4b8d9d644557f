"""The figure of `guessbench compare`: a panel for each solver, since their sizes differ widely."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from experiments.benchmark.analyse.comparison import Change, deciding
from experiments.benchmark.draw.curves import line_with_band, tick_few_sizes
from experiments.drawing.style import GREY, line_styles, log_axis, new_figure
from experiments.text.display import factor, shorten


def ratios(changes: list[Change], a: str, b: str) -> Figure:
    overall = {name: change.judged.value for name, change in deciding(changes).items()}
    names = list(overall)
    across = min(len(names), 4)
    down = math.ceil(len(names) / across)
    least, most = factor(min(overall.values())), factor(max(overall.values()))
    spread = least if least == most else f"{least} to {most}"
    title = f"At the largest sizes, {shorten(b, [a])} takes {spread} the time of {shorten(a, [b])}"
    figure = new_figure(False, title, size=(13.33, 2 + 2.7 * down))
    note = "There are too few samples for an interval."
    if any(change.ratio.ends for change in changes):
        note = "Bands: 95% intervals, without any drift between the runs."
    if any(change.in_yardsticks for change in changes):
        note = (
            "Times are corrected for the machine's speed, by the yardstick. Bands: 95% intervals."
        )
    figure.supxlabel(f"Below 1×, B is faster. {note}", color=GREY, size=12)
    figure.supylabel("time in B / time in A", size=13)
    drawn = [each for c in changes for each in c.judged.ends or [c.judged.value]]
    furthest = max(2.2, 1.2 * max(drawn), 1.2 / min(drawn))
    tick = 2 ** math.floor(math.log2(furthest))
    style = line_styles(names)
    for place, name in enumerate(names, start=1):
        own = {change.n: change.judged for change in changes if change.solver == name}
        axes = figure.add_subplot(down, across, place, xlabel="n", yscale="log")
        axes.set(
            title=f"{shorten(name, names)}: {factor(overall[name])}", ylim=(1 / furthest, furthest)
        )
        log_axis(axes.xaxis, min(own) / 1.2, max(own) * 1.2, most_ticks=4)
        tick_few_sizes(axes, own)
        axes.yaxis.set_major_locator(FixedLocator([1 / tick, 1, tick]))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: factor(value)))
        axes.axhline(1, color=GREY, linewidth=1)
        line_with_band(axes, own, markersize=3, linewidth=1, **style[name])
    return figure
