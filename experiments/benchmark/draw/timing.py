"""Figures of time against n: the headline, the faster solvers, and time over order."""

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
from experiments.benchmark.analyse.ranking import ranking
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.speeds import Overtaking, overtakings
from experiments.benchmark.draw.curves import (
    growth_label,
    key_to_marks,
    log_log,
    name_of,
    short_name,
    solver_curve,
    up_to,
    with_bands,
)
from experiments.drawing.labels import End, label_lines
from experiments.drawing.style import (
    BLACK,
    WIDEST,
    new_figure,
    pretty_count,
    superscript,
)
from experiments.measure.estimates import Estimate
from experiments.measure.history import History
from experiments.measure.order import Order
from experiments.measure.rows import Family
from experiments.measure.settings import CORE
from experiments.text.display import duration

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
    has_semi_log = any(
        results.growth[each.name].family is Family.EXPONENTIAL
        and _is_a_curve(each, _SEMI_LOG_SIZES)
        for each in timed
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
    last = max(n for each in timed for n in up_to(_SEMI_LOG_SIZES, each))
    axes.set(xlabel="n", ylabel="time for one call", xlim=(0, 1.02 * last))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    ends = []
    for history in timed:
        if points := up_to(_SEMI_LOG_SIZES, history):
            far = _extrapolated(results, history).items()
            lines = (f"n = {n} would take {duration(seconds, 2)}" for n, seconds in far)
            text = "\n".join([name_of(results, history.name), *lines])
            end = solver_curve(axes, results, history.name, points, text)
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
    drawn = {each.name for each in timed}
    crossings = [c for c in overtakings(results) if drawn >= {c.winner, c.loser} and c.by <= WIDEST]
    figure = new_figure(paper, _last_win(results, crossings), (10, 7.5), 3.2)
    axes = figure.add_subplot(ylabel="time for one call")
    ends, key = _log_log_times(axes, results, timed), key_to_marks(axes)
    ring = {"mfc": "none", "ms": 3.2 * rcParams["lines.markersize"]}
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
    """Each time is divided by the solver's order, such as n³. A line falls at first, while fixed
    costs still count, and may drift up later, as a step gets slower on a large table. An order that
    was one power too low would make it rise tenfold for each tenfold n. Each line starts at n = 4,
    or where it comes within 20 times its last value."""
    orders = {name: growth.order for name, growth in results.growth.items() if growth.order}
    curves = {name: _over(order, results.histories[name]) for name, order in orders.items()}
    if not (curves := {name: own for name, own in curves.items() if len(own) > 1}):
        return None
    figure = new_figure(
        paper, "Time divided by its order: what one unit of work takes", (10, 7), 3.2
    )
    axes = figure.add_subplot(xlabel="n", ylabel="time for one call / order")
    log_log(axes, with_bands(curves.values()), "s")
    ends = []
    for name, own in curves.items():
        order = superscript(str(orders[name]))
        text = f"{name_of(results, name)} / {f'({order})' if ' ' in order else order}"
        ends.append(solver_curve(axes, results, name, own, text))
    label_lines(figure, ends, key_to_marks(axes))
    return figure


def _over(order: Order, history: History) -> dict[int, Estimate]:
    times = up_to(WIDEST, history)
    points = {n: time.mapped(partial(mul, 1 / order.at(n))) for n, time in times.items()}
    highest = _FAR_ABOVE * points[max(points)].value if points else 0
    first = max((n + 1 for n, point in points.items() if point.value > highest), default=0)
    return {n: point for n, point in points.items() if n >= max(first, 4)}


def _last_win(results: Results, crossings: list[Overtaking]) -> str:
    """Return faster.png's title, on the last solver to overtake one whose work grows faster."""
    wins = [c for c in crossings if results.growth[c.loser].outgrows(results.growth[c.winner])]
    if not (last := max(wins, key=lambda crossing: crossing.by, default=None)):
        return "How the time of the faster solvers grows"
    winner, loser = (short_name(results, name) for name in (last.winner, last.loser))
    return f"The better algorithm wins: {replace(last, winner=winner, loser=loser)}"


def _headline(results: Results, timed: list[History]) -> str:
    curves = (each for each in timed if _is_a_curve(each) and not results.failure_of(each.name))
    core = {each.name: each.times for each in curves if each.name in CORE}
    cubic = next((name for name in core if results.growth[name].order == Order(3)), None)
    if not cubic or "naive" not in core or results.growth["naive"].order != Order(base=3):
        return "How the time to solve 1..n grows"
    ranked, few = ranking(results), max(core["naive"])
    many = ranked.n if ranked and ranked.n in core[cubic] else max(core[cubic])
    return (
        "Plain recursion takes exponential time; remembering the ranges makes it cubic\n"
        f"naive needs {duration(core['naive'][few], 2)} for n = {few}, "
        f"and {cubic} {duration(core[cubic][many], 2)} for n = {many:,}"
    )


def _is_a_curve(history: History, widest: int = WIDEST) -> bool:
    return len(up_to(widest, history)) > 1


def _timed(results: Results, names: Container[str]) -> list[History]:
    return [each for each in results.histories.values() if each.name in names and each.times]


def _log_log_times(axes: Axes, results: Results, timed: list[History]) -> list[End]:
    widest = max(WIDEST, *(min(each.times) for each in timed))
    log_log(axes, with_bands(up_to(widest, history) for history in timed), "s")
    is_cut = any(max(each.times) > widest for each in timed)
    axes.set_xlabel(f"n, drawn up to {pretty_count(widest)}" if is_cut else "n")
    ends = []
    for history in timed:
        text = f"{name_of(results, history.name)}: {growth_label(results.growth[history.name])}"
        ends.append(solver_curve(axes, results, history.name, up_to(widest, history), text))
    return ends


def _extrapolated(results: Results, history: History) -> dict[int, float]:
    if results.growth[history.name].family is not Family.EXPONENTIAL:
        return {}
    return {n: results.extrapolate(history.name, n) for n in FAR_SIZES if n > max(history.times)}
