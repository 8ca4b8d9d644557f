"""The solvers in order of time at one size."""

from functools import partial

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from experiments.benchmark.analyse.ranking import Ranking
from experiments.benchmark.analyse.ranking import ranking as rank
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.draw.curves import short_name
from experiments.drawing.style import (
    GREY,
    RED,
    line_styles,
    log_axis,
    new_figure,
    pretty_count,
)
from experiments.measure.estimates import Speed, speed_of
from experiments.text.display import duration, factor

_BLANK = {"color": "white", "pad": 0}


def ranking(results: Results, paper: bool) -> Figure | None:
    """The solvers at one size, with the faster ones further left. Each was timed back to back with
    the baseline, so its ratio to the baseline is surer than its time, which stands at the right.
    Another size may give another order."""
    if not (ranked := rank(results)):
        return None
    shorten = partial(short_name, results)
    left_out = {p.solver: f"timed only to n = {p.n}" for p in ranked.exponentials} | ranked.left_out
    rows = len(ranked.places) + len(left_out)
    figure = new_figure(paper, _title(ranked, results), (10, 2 + 0.55 * rows), 0.7 + 0.25 * rows)
    gap = "\n" if paper else " "
    label = f"time at n = {pretty_count(ranked.n)}, over that of{gap}{shorten(ranked.baseline)}"
    has_bars = any(p.ratio.ends for p in ranked.places if p.solver != ranked.baseline)
    axes = figure.add_subplot(xlabel=label + "\n(bars: 95% intervals)" * has_bars)
    ends = [end for place in ranked.places for end in place.ratio.ends or [place.ratio.value]]
    room = max(max(ends) / min(ends), 1.05) ** 0.15
    log_axis(axes.xaxis, min(ends) / room, max(ends) * room, most_ticks=6)
    if paper and len(ticks := axes.get_xticks()) > 3:
        axes.set_xticks(ticks[::2])
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.6g}×"))
    axes.axvline(1, color=GREY, linewidth=1)
    style, names, remarks = line_styles(list(results.histories)), [], []
    for row, place in enumerate(ranked.places):
        ratio = place.ratio
        low, high = ratio.ends or (ratio.value, ratio.value)
        bars = [[max(ratio.value - low, 0)], [max(high - ratio.value, 0)]]
        axes.errorbar(ratio.value, row, xerr=bars, capsize=5, **style[place.solver])
        names.append(results.label(place.solver, shorten).replace(" (", f"{gap}("))
        remarks.append(duration(place.time.value, 2))
    for row, (name, why) in enumerate(left_out.items(), start=len(names)):
        text = axes.text(0.02, row, why, transform=axes.get_yaxis_transform(), va="center")
        text.set(color=RED if results.has_failed(name) else GREY, bbox=_BLANK)
        names.append(shorten(name))
    axes.set_yticks(range(rows), names)
    axes.set_ylim(rows - 0.5, -0.5)
    times = axes.secondary_yaxis("right")
    times.set_ticks(range(len(remarks)), remarks)
    times.tick_params(length=0)
    times.spines["right"].set_visible(False)
    return figure


def _title(ranked: Ranking, results: Results) -> str:
    """Return the ranking figure's title, which names a winner only if it is measurably fastest."""
    shorten = partial(short_name, results)
    where = f"At n = {pretty_count(ranked.n)}"
    first, *rest = ranked.places
    if not rest:
        return f"{where}, only {shorten(first.solver)} has a time to rank"
    own, second = results.histories[first.solver], results.histories[rest[0].solver]
    lead = own.ratio(ranked.n, second, ranked.n)
    pair = f"{shorten(own.name)} and {shorten(second.name)}"
    if not lead or not lead.ends:
        return f"{where}, {pair} lead, judging by times that have no interval"
    if speed_of(lead) is not Speed.FASTER:
        return f"{where}, {pair} are not told apart"
    speed_up = factor(1 / lead.value, 3)
    return f"{where}, {shorten(own.name)} leads: {speed_up} as fast as {shorten(second.name)}"
