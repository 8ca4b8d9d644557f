"""Every figure of a run, in reading order."""

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import Figure

from experiments.analyse.results import Results
from experiments.draw import costs, timing, work


@dataclass(frozen=True)
class Plate:
    name: str  # of its file in plots/
    draw: Callable[[Results], Figure | None]
    in_quick_run: bool = False


PLATES = (
    Plate("growth", timing.growth, in_quick_run=True),
    Plate("steps", work.steps, in_quick_run=True),
    Plate("memory", work.memory, in_quick_run=True),
    Plate("memo", work.memo),
    Plate("speedup", timing.speedup),
    Plate("one_second", timing.second),
    Plate("cost", costs.cost),
    Plate("cost_ratio", costs.cost_ratio),
    Plate("first_guess", costs.first_guess),
    Plate("tree", costs.tree),
)
