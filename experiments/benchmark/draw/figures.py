"""Every figure of a run, in reading order. A function's name is that of its file in plots/, and
its docstring is its caption."""

from collections.abc import Callable

from matplotlib.figure import Figure

from experiments.benchmark.analyse.results import Results
from experiments.benchmark.draw.costs import cost, cost_ratio, first_guess, tree
from experiments.benchmark.draw.gains import one_second, speedup
from experiments.benchmark.draw.ranking import ranking
from experiments.benchmark.draw.timing import faster, growth, normalised
from experiments.benchmark.draw.work import guesses, memo, memory, steps

Draw = Callable[[Results, bool], Figure | None]  # true for a paper
FIGURES: tuple[Draw, ...] = (
    *(growth, ranking, normalised, faster, steps, memory, memo, guesses, speedup, one_second),
    *(cost, cost_ratio, first_guess, tree),
)
_OF_A_BRIEF_RUN = (growth, ranking, normalised, steps, memory)
_AGAINST_N = (growth, normalised, faster, speedup)  # one size would give them a single point


def figures_of(results: Results) -> list[Draw]:
    has_one_size = len(results.manifest.settings.sizes or ()) == 1
    wanted = (each for each in FIGURES if each in _OF_A_BRIEF_RUN or not results.is_brief)
    return [each for each in wanted if not (has_one_size and each in _AGAINST_N)]
