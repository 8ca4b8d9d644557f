"""Every figure of a run, in reading order."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import Figure

from experiments.benchmark.analyse.results import Results
from experiments.benchmark.draw import costs, ranking, timing, work


@dataclass(frozen=True)
class FigureSpec:
    name: str  # of its file in plots/
    draw: Callable[[Results, bool], Figure | None]  # true for a paper
    reading: str  # how to read it
    in_brief_run: bool = False
    needs_sizes: bool = False  # a run of one size would give it a single point


FIGURES = (
    FigureSpec(
        "growth",
        timing.growth,
        "On the left are the small sizes, where a straight line is exponential. On the right, a "
        "straight line is polynomial, and its slope is the exponent. Hollow points are "
        "single calls, which only show how far a solver gets.",
        in_brief_run=True,
        needs_sizes=True,
    ),
    FigureSpec(
        "ranking",
        ranking.ranking,
        "Further left is faster. Each solver was timed back to back with the baseline, so a ratio "
        "is surer than the times at the right. Another size may give another order.",
        in_brief_run=True,
    ),
    FigureSpec(
        "normalised",
        timing.normalised,
        "Each time is divided by the solver's counted order, such as n³. With too low an order the "
        "line would keep rising, and with too high a one keep falling. It falls at first, while "
        "fixed costs and lower terms still count, so each is drawn from n = 4, and from where it "
        "is within 20 times its last value. A solver with no order is not drawn.",
        in_brief_run=True,
        needs_sizes=True,
    ),
    FigureSpec(
        "faster",
        timing.faster,
        "Lower is faster. A better constant moves a line down, and a better algorithm makes it "
        "flatter, so the better algorithm wins in the end.",
        needs_sizes=True,
    ),
    FigureSpec(
        "steps",
        work.steps,
        "The slope is the exponent, with no noise. A solver that loops in compiled code executes "
        "few lines, so it is judged by the bytes that it allocates, or else by time.",
        in_brief_run=True,
    ),
    FigureSpec(
        "memory",
        work.memory,
        "The most memory that one call holds, for a range of n numbers. A slope of 2 is a table of "
        "all ranges. The call stack is not counted. Compare slopes rather than heights: a solver "
        "that takes only n is counted on 1..n, where Python's small integers cost nothing.",
        in_brief_run=True,
    ),
    FigureSpec(
        "memo",
        work.memo,
        "The gap between the lines is repeated work: a memo solves each range once.",
    ),
    FigureSpec(
        "guesses",
        work.guesses,
        "pruned-k has two rules: it starts a third of the way up a range, and it stops early, once "
        "the lower side is the dearer one. The lines level off, so each saves a constant share.",
    ),
    FigureSpec(
        "speedup",
        timing.speedup,
        "Higher is faster. A better constant levels off, and a better algorithm rises for ever. "
        "Compiled loops rise too, until their start-up cost stops mattering.",
        needs_sizes=True,
    ),
    FigureSpec(
        "one_second",
        timing.one_second_bars,
        "The solid bar ends at the largest n that was timed at a second or less. Any hatched part "
        "is an estimate. The scale is logarithmic.",
    ),
    FigureSpec(
        "cost",
        costs.cost,
        "Binary search makes the fewest guesses, but dear ones. The lowest line is the average "
        "loss of the strategy that is best on average.",
    ),
    FigureSpec(
        "cost_ratio",
        costs.cost_ratio,
        "A game has about log₂ n guesses of about n each. The lines show what share of that is "
        "paid at worst. They are a sawtooth: each time n doubles, the longest game needs one more "
        "guess.",
    ),
    FigureSpec(
        "first_guess",
        costs.first_guess,
        "High numbers are dear, so the best strategy leaves few of them above its first guess.",
    ),
    FigureSpec(
        "tree",
        costs.tree,
        "Start at the top, and add up the wrong guesses on the way to any secret. No path costs "
        "more than the marked one.",
    ),
)
