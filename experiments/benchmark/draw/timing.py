"""Figures of time: the headline, the faster solvers, the speed-up, and what one second buys."""

from collections.abc import Container
from dataclasses import replace
from functools import partial
from operator import mul

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

import solvers
from experiments.benchmark.analyse.findings import FAR_SIZES
from experiments.benchmark.analyse.one_second import Evidence, sizes_in_one_second
from experiments.benchmark.analyse.ranking import ranking
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.speeds import overtakings
from experiments.benchmark.draw.curves import (
    growth_label,
    key_to_marks,
    line_with_band,
    log_log,
    name_of,
    time_curve,
    up_to,
    with_bands,
)
from experiments.drawing.labels import End, label_lines
from experiments.drawing.style import (
    BLACK,
    WIDEST,
    line_styles,
    log_axis,
    new_axes,
    new_figure,
    pretty_count,
    shorten,
    superscript,
)
from experiments.measure.estimates import Estimate, Speed, speed_of
from experiments.measure.history import History
from experiments.measure.order import Order
from experiments.measure.rows import Family
from experiments.measure.settings import CORE
from experiments.text.display import duration, factor, two_digits

_SEMI_LOG_SIZES = 50
_FAR_ABOVE = 20  # times its last value; that part of a normalised curve is all fixed costs


def growth(results: Results, paper: bool) -> Figure | None:
    """On log-log axes a straight line is polynomial, and its slope is the exponent. Any panel with
    semi-log axes shows the small sizes; there a straight line is exponential.
    """
    # The finding is about the core solvers, so our faster ones are left to `faster`.
    timed = _timed(results, results.histories)
    wanted = {*CORE, *results.users_solvers, results.manifest.baseline}
    story = [each for each in timed if each.name in wanted]
    timed = timed if results.is_selection or not story else story
    if not timed:
        return None
    is_exponential = (results.growth[each.name].family is Family.EXPONENTIAL for each in timed)
    has_semi_log = (not results.manifest.settings.sizes or any(is_exponential)) and any(
        len(up_to(_SEMI_LOG_SIZES, each)) > 1 for each in timed
    )
    size, paper_height = ((13.33, 7.2), 4.4) if has_semi_log else ((10, 6.5), 2.6)
    figure = new_figure(paper, _headline(results, timed), size, paper_height)
    if not has_semi_log:
        log = figure.add_subplot(ylabel="time for one call")
    elif paper:
        semi_log, log = figure.subplots(2, 1, sharey=True)
        log.set_ylabel("time for one call")
    else:
        semi_log, log = figure.subplots(1, 2, sharey=True, width_ratios=(4, 5))
        semi_log.set_title("Semi-log: an exponential is straight")
        log.set_title("Log-log: a polynomial is straight")
    ends = _log_log_times(log, results, timed)
    if has_semi_log:
        ends += _semi_log_times(semi_log, results, timed)
    for name, history in results.histories.items():
        if not history.times and results.failure_of(name):
            log.set_xlabel(f"{log.get_xlabel()}\nnot drawn: {name_of(results, name)}")
    label_lines(figure, ends, key_to_marks(log))
    return figure


def _semi_log_times(axes: Axes, results: Results, timed: list[History]) -> list[End]:
    axes.set(xlabel="n", ylabel="time for one call", xlim=(0, 1.02 * _SEMI_LOG_SIZES))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    style, ends = line_styles(list(results.histories)), []
    for history in timed:
        if points := up_to(_SEMI_LOG_SIZES, history):
            far = _extrapolated(results, history).items()
            lines = (f"n = {n} would take {duration(seconds, 2)}" for n, seconds in far)
            text = "\n".join([name_of(results, history.name), *lines])
            end = time_curve(axes, history, points, style[history.name], text)
            ends.append(replace(end, is_optional=True))  # the other panel names it too
    if any(_extrapolated(results, history) for history in timed):  # room for that long label
        axes.set_ylim(top=4 * axes.get_ylim()[1])
    return ends


def faster(results: Results, paper: bool) -> Figure | None:
    """Lower is faster. A better constant moves a line down, and a better algorithm makes it
    flatter, so the better algorithm wins in the end."""
    # With the last of the core solvers, which they all overtake.
    names = [name for name in solvers.names() if name not in CORE[:-1]]
    timed = _timed(results, results.histories if results.is_selection else names)
    if not {each.name for each in timed} & set(names[1:]):
        return None
    figure = new_figure(paper, _furthest(results, timed), (10, 7.5), 3.2)
    axes = figure.add_subplot(ylabel="time for one call")
    ends, key = _log_log_times(axes, results, timed), key_to_marks(axes)
    drawn, ring = (
        {each.name for each in timed},
        {"mfc": "none", "ms": 3.2 * rcParams["lines.markersize"]},
    )
    crossings = [c for c in overtakings(results) if drawn >= {c.winner, c.loser} and c.by <= WIDEST]
    for crossing in crossings:
        axes.plot(*crossing.point, "o", color=BLACK, **ring)
    if crossings:
        key.append(
            Line2D(
                [], [], ls="None", marker="o", color=BLACK, label="one overtakes the next", **ring
            )
        )
    label_lines(figure, ends, key)
    return figure


def normalised(results: Results, paper: bool) -> Figure | None:
    """Each time is divided by the solver's counted order, such as n³. With too low an order the
    line would keep rising, and with too high a one keep falling. It falls at first, while fixed
    costs and lower terms still count, so each is drawn from n = 4, and from where it is within 20
    times its last value. A solver with no order is not drawn."""
    orders = {name: growth.order for name, growth in results.growth.items() if growth.order}
    curves = {name: _over(order, results.histories[name]) for name, order in orders.items()}
    if not (curves := {name: own for name, own in curves.items() if len(own) > 1}):
        return None
    figure = new_figure(paper, "Time divided by its order: a right order levels off", (10, 7), 3.2)
    axes = figure.add_subplot(xlabel="n", ylabel="time for one call / order")
    log_log(axes, with_bands(curves.values()), "s")
    style, ends = line_styles(list(results.histories)), []
    for name, own in curves.items():
        order = superscript(str(orders[name]))
        text = f"{name_of(results, name)} / {f'({order})' if ' ' in order else order}"
        ends.append(time_curve(axes, results.histories[name], own, style[name], text))
    label_lines(figure, ends, key_to_marks(axes))
    return figure


def _over(order: Order, history: History) -> dict[int, Estimate]:
    times = up_to(WIDEST, history)
    points = {n: time.mapped(partial(mul, 1 / order.at(n))) for n, time in times.items()}
    highest = _FAR_ABOVE * points[max(points)].value if points else 0
    first = max((n + 1 for n, point in points.items() if point.value > highest), default=0)
    return {n: point for n, point in points.items() if n >= max(first, 4)}


def speedup(results: Results, paper: bool) -> Figure | None:
    """Higher is faster. A better constant levels off, and a better algorithm rises for ever.
    Compiled loops rise too, until their start-up cost stops mattering."""
    # The curves end at one n, so that their labels can be compared.
    if not (ranked := ranking(results)):
        return None
    n, baseline = ranked.n, results.histories[ranked.baseline]
    others = (each for each in results.histories.values() if each is not baseline)
    ratios = {
        own.name: own.ratios_to(baseline)
        for own in others
        if not results.why_not_compared(own.name)
    }
    speed_ups = {
        name: {
            size: ratio.mapped(lambda share: 1 / share) for size, ratio in own.items() if size <= n
        }
        for name, own in ratios.items()
    }
    if not (final := {name: own[n].value for name, own in speed_ups.items() if n in own}):
        return None
    winner, base = max(final, key=lambda name: final[name]), shorten(baseline.name)
    lead = factor(final[winner], 3 if final[winner] < 2 else 2)
    title = f"At n = {n:,}, {shorten(winner)} is {lead} as fast as {base}"
    if speed_of(ratios[winner][n]) is not Speed.FASTER:
        title = f"At n = {n:,}, no solver is shown to be faster than {base}"
    figure, axes = new_axes(
        paper, title, f"n (the labels are for n = {n:,})", f"speed-up over {base}"
    )
    first = min(size for own in speed_ups.values() for size in own)
    speed_ups = {baseline.name: {first: Estimate(1), n: Estimate(1)}, **speed_ups}
    log_log(axes, with_bands(speed_ups.values()))
    style, ends = line_styles(list(results.histories)), []
    style[baseline.name] |= {"marker": ""} if first < n else {}
    for name, own in ((name, own) for name, own in speed_ups.items() if own):
        text = name_of(results, name) + (f": {factor(own[n].value)}" if n in own else "")
        ends.append(End(line_with_band(axes, own, **style[name]), text))
    label_lines(figure, ends, key_to_marks(axes))
    return figure


def one_second(results: Results, paper: bool) -> Figure | None:
    """The solid bar ends at the largest n that was timed at a second or less. Any hatched part is
    an estimate. The scale is logarithmic."""
    marks = sizes_in_one_second(results)
    if all(mark.evidence is Evidence.AT_LEAST for mark in marks):  # no solver came near a second
        return None
    least, most = min(mark.n for mark in marks), max(mark.n for mark in marks)
    title = f"One second buys n = {_about(most)}"
    if least < most:
        title += f" with the best solver, and n = {_about(least)} with the worst"
    if any(mark.evidence is Evidence.AT_LEAST for mark in marks):
        title = "The largest n answered in one second, as far as this run can tell"
    figure, axes = new_axes(paper, title, "largest n in one second\n(hatched: estimated)", "")
    log_axis(
        axes.xaxis,
        1,
        max(10 * most, 100) ** (1.15 if paper else 1.45),
        most_ticks=3 if paper else 10,
    )
    style = line_styles(list(results.histories))
    for row, mark in enumerate(marks):
        colour = style[mark.solver]["color"]
        axes.barh(row, mark.n, 0.6, color="white", edgecolor=colour, hatch="////")
        axes.barh(row, mark.timed, 0.6, color=colour)
        estimated = mark.evidence in (Evidence.BETWEEN, Evidence.EXTRAPOLATED)
        text = f"{_about(mark.n) if estimated else pretty_count(mark.n)}: {mark.evidence}"
        if paper:  # a column has room for the number alone
            text = ("≥ " if mark.evidence is Evidence.AT_LEAST else "") + text.partition(":")[0]
        elif mark.evidence is Evidence.LIMIT:
            text += ", measured" if mark.timed == mark.n else ", extrapolated"
        elif estimated:
            text += f"; timed at {mark.timed:,}"
        axes.annotate(text, (mark.n, row), (6, 0), textcoords="offset points", va="center")
    axes.set_yticks(
        range(len(marks)), [name_of(results, m.solver).replace(" (", "\n(") for m in marks]
    )
    axes.set_xticks([tick for tick in axes.get_xticks() if 1 <= tick <= max(10 * most, 100)])
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    return figure


def _furthest(results: Results, timed: list[History]) -> str:
    right = [each for each in timed if not results.why_not_compared(each.name)]
    last = max((max(each.times) for each in right), default=0)
    if len(furthest := [each for each in right if last in each.times]) != 1 or len(right) < 2:
        return "How the time of the faster solvers grows"
    reached = f"n = {pretty_count(last)} in {duration(furthest[0].times[last], 2)}"
    return f"{shorten(furthest[0].name)} gets furthest: {reached}"


def _about(n: int) -> str:
    return pretty_count(two_digits(n))


def _headline(results: Results, timed: list[History]) -> str:
    core = {h.name: h for h in timed if h.name in CORE and not results.failure_of(h.name)}
    cubic = next((name for name in core if results.growth[name].order == Order(3)), None)
    if not cubic or "naive" not in core or results.growth["naive"].order != Order(base=3):
        return "How the time to solve 1..n grows"
    (few, slow), (many, quick) = (max(core[name].times.items()) for name in ("naive", cubic))
    return (
        "Plain recursion takes exponential time; remembering the ranges makes it cubic\n"
        f"naive needs {duration(slow, 2)} for n = {few}, "
        f"and {cubic} {duration(quick, 2)} for n = {many:,}"
    )


def _timed(results: Results, names: Container[str]) -> list[History]:
    return [each for each in results.histories.values() if each.name in names and each.times]


def _log_log_times(axes: Axes, results: Results, timed: list[History]) -> list[End]:
    widest = max(WIDEST, *(min(each.times) for each in timed))
    log_log(axes, with_bands(up_to(widest, history) for history in timed), "s")
    is_cut = any(max(each.times) > widest for each in timed)
    axes.set_xlabel(f"n, drawn up to {pretty_count(widest)}" if is_cut else "n")
    style, ends = line_styles(list(results.histories)), []
    for history in timed:
        text = f"{name_of(results, history.name)}: {growth_label(results.growth[history.name])}"
        ends.append(time_curve(axes, history, up_to(widest, history), style[history.name], text))
    return ends


def _extrapolated(results: Results, history: History) -> dict[int, float]:
    if results.growth[history.name].family is not Family.EXPONENTIAL:
        return {}
    return {n: results.extrapolate(history.name, n) for n in FAR_SIZES if n > max(history.times)}
