"""Which n a solution is asked. Counted work decides; the clock only where counts cannot see."""

from collections.abc import Sequence

from experiments.measure.history import History
from experiments.measure.settings import LEETCODE_LIMIT
from experiments.measure.work import Work
from experiments.workers.protocol import SolverCommand

ALWAYS_UP_TO = 64
SPARSE = (80, 100, 124, 128, LEETCODE_LIMIT)  # public solutions break at 124 and 128
CHEAP_SECONDS = 2.0  # for all the other n together
# Rising, falling, the same n twice, and rising again.
WARM = (1, 2, 3, 5, 8, 10, 16, 25, 40, 64, 200, 50, 30, 12, 10, 10, 7, 4, 2, 1, 20)
QUICK_SECONDS = 0.06  # a longer call is made only where it must be


def larger_sizes(solver: SolverCommand, counted: History, top: int) -> Sequence[int]:
    """Those past ALWAYS_UP_TO."""
    sizes, work = range(ALWAYS_UP_TO + 1, top + 1), Work(solver, counted)
    is_cheap = counted.steps and sum(map(work.at, sizes)) <= CHEAP_SECONDS
    return sizes if is_cheap else [n for n in sizes if n in (*SPARSE, top)]
