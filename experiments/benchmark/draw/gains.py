"""Figures of what a better solver gains: its speed-up, and the n that one second buys."""

from matplotlib.figure import Figure

from experiments.benchmark.analyse.one_second import sizes_in_one_second
from experiments.benchmark.analyse.ranking import ranking, ratios_to_baseline
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.draw.curves import (
    key_to_marks,
    log_log,
    name_of,
    short_name,
    solver_curve,
    with_bands,
)
from experiments.drawing.labels import label_lines
from experiments.drawing.style import (
    GREY,
    line_styles,
    log_axis,
    new_axes,
    new_figure,
    pretty_count,
)
from experiments.measure.estimates import Estimate, Speed, speed_of
from experiments.text.display import factor, listed, two_digits


def speedup(results: Results, paper: bool) -> Figure | None:
    """Higher is faster. A better constant levels off, and a better algorithm rises for ever.
    Compiled loops rise too, until their start-up cost stops mattering."""
    ranked = ranking(results)
    if not ranked or not (others := [p for p in ranked.places if p.solver != ranked.baseline]):
        return None
    n, best, base = ranked.n, others[0], short_name(results, ranked.baseline)
    title = f"At n = {pretty_count(n)}, no solver is shown to be faster than {base}"
    if speed_of(best.ratio) is Speed.FASTER:
        lead = f"{factor(1 / best.ratio.value, 3)} as fast as {base}"
        title = f"At n = {pretty_count(n)}, {short_name(results, best.solver)} is {lead}"
    xlabel = f"n (the labels are for n = {pretty_count(n)})"
    figure, axes = new_axes(paper, title, xlabel, "speed-up" if paper else f"speed-up over {base}")
    curves = {
        name: {size: ratio.mapped(lambda share: 1 / share) for size, ratio in own.items()}
        for name, own in ratios_to_baseline(results).items()
    }
    curves[ranked.baseline] = dict.fromkeys(curves[ranked.baseline], Estimate(1))
    log_log(axes, with_bands(curves.values()))
    if n < max(curves[ranked.baseline]):
        axes.axvline(n, color=GREY, linewidth=1, linestyle="--")
    ends = []
    for name, own in curves.items():
        text = name_of(results, name) + (f": {factor(own[n].value, 3)}" if n in own else "")
        ends.append(solver_curve(axes, results, name, own, text))
    label_lines(figure, ends, key_to_marks(axes))
    return figure


def one_second(results: Results, paper: bool) -> Figure | None:
    """The solid bar ends at the largest n that was timed at a second or less. Any hatched part is
    an estimate. Only solvers that were timed to at least a tenth of a second are drawn."""
    if len(marks := sizes_in_one_second(results)) < 2:
        return None
    least, *_, most = sorted(marks, key=lambda mark: mark.n)
    bought = (f"n = {_about(m.n)} with {short_name(results, m.solver)}" for m in (most, least))
    size, paper_height = (10, 2.5 + 0.55 * len(marks)), 0.9 + 0.25 * len(marks)
    figure = new_figure(paper, f"One second buys {', and '.join(bought)}", size, paper_height)
    xlabel = "largest n in one second\n(hatched: estimated)"
    absent = [name for name in results.histories if name not in {mark.solver for mark in marks}]
    if absent:
        names = listed([short_name(results, name) for name in absent[:3]]) + ", …" * bool(
            absent[3:]
        )
        xlabel += f"\nnot drawn: {f'{len(absent)} more' if paper else names}"
    axes = figure.add_subplot(xlabel=xlabel)
    log_axis(axes.xaxis, 1, max(most.n, 10) ** (1.35 if paper else 1.5), most_ticks=4)
    style = line_styles(list(results.histories))
    for row, mark in enumerate(marks):
        colour = style[mark.solver]["color"]
        axes.barh(row, mark.n, 0.6, color="white", edgecolor=colour, hatch="////")
        axes.barh(row, mark.timed, 0.6, color=colour)
        text = pretty_count(mark.n) if mark.n == mark.timed else _about(mark.n)
        if mark.n > mark.timed and not paper:  # a column has room for the number alone
            text = f"about {text}; timed at {pretty_count(mark.timed)}"
        axes.annotate(text, (mark.n, row), (6, 0), textcoords="offset points", va="center")
    axes.set_yticks(
        range(len(marks)), [name_of(results, m.solver).replace(" (", "\n(") for m in marks]
    )
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    return figure


def _about(n: int) -> str:
    return pretty_count(two_digits(n))
