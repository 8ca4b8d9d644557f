"""Looking for the smallest n that fails: in cold calls, and in calls that share a process."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from experiments.marking.sizes import FIRST_SIZES, looks_up
from experiments.solutions.caller import Caller
from experiments.workers.protocol import Failure, SolverCommand, Status, Task

# Rising, falling, the same n twice, and rising again.
WARM_SIZES = (1, 2, 3, 5, 8, 10, 16, 25, 40, 64, 200, 100, 50, 30, 12, 10, 10, 7, 4, 2, 1, 20)
_MOST_PAIRS = 20
_QUICK_CALL = 0.06  # seconds; a slower call is not made a second time


@dataclass(frozen=True)
class Miss:
    n: int
    failure: Failure
    earlier: tuple[int, ...] = ()  # the calls before it in one process, if it takes those to fail
    while_loading: bool = False


def first_miss(solver: SolverCommand, sizes: Iterable[int], caller: Caller) -> Miss | None:
    """The smallest n that fails, if one of these sizes does."""
    if isinstance(loaded := caller.load(solver), Failure):
        return Miss(1, loaded, while_loading=True)
    for n in sizes:
        if isinstance(failure := caller.cold(solver, n), Failure):
            # Looking for a smaller timeout would take nearly as long at every size.
            smaller = range(1, n) if failure.status is not Status.TIMEOUT else ()
            return first_miss(solver, smaller, caller) or Miss(n, failure)
    return None


def warm_miss(solver: SolverCommand, top: int, caller: Caller) -> Miss | None:
    """Make calls in one process, as LeetCode does. If one fails, find the fewest that show it."""
    if Task.WARM not in solver.tasks:
        return None
    sizes = [n for n in WARM_SIZES if caller.is_quick(solver, n, _QUICK_CALL)]
    sizes = [n for n in sizes if not isinstance(caller.cold(solver, n), Failure)]
    if top not in FIRST_SIZES and looks_up(solver, caller):
        sizes[:0] = range(1, top + 1)
    if not (miss := _miss_in_one_process(solver, sizes, caller)):
        return None
    if cold_miss := first_miss(solver, [miss.n], caller):
        return cold_miss
    pairs = (
        (earlier, miss.n) for earlier in list(dict.fromkeys(reversed(miss.earlier)))[:_MOST_PAIRS]
    )
    is_slow = miss.failure.status is Status.TIMEOUT
    shorter = (_miss_in_one_process(solver, pair, caller) for pair in (() if is_slow else pairs))
    return next(filter(None, shorter), miss)


def _miss_in_one_process(
    solver: SolverCommand, sizes: Sequence[int], caller: Caller
) -> Miss | None:
    try:
        for index, n in enumerate(sizes):
            if isinstance(failure := caller.ask(solver, Task.WARM, n).reply, Failure):
                return Miss(n, failure, tuple(sizes[:index]))
        return None
    finally:
        caller.workers.stop(solver)  # it is no longer cold
