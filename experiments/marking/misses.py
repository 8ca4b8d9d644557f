"""Looking for the smallest n that fails: in cold calls, and in calls that share a process."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from experiments.measure.caller import Caller
from experiments.workers.protocol import Answer, Failure, Status, Task

# Rising, falling, the same n twice, and rising again.
WARM = (1, 2, 3, 5, 8, 10, 16, 25, 40, 64, 200, 50, 30, 12, 10, 10, 7, 4, 2, 1, 20)


@dataclass(frozen=True)
class Miss:
    n: int
    failure: Failure
    earlier: tuple[int, ...] = ()  # the calls before it in one process, if it takes those to fail
    while_loading: bool = False


def first_miss(caller: Caller, sizes: Iterable[int]) -> Miss | None:
    """The smallest n that fails, if one of these sizes does."""
    for n in sizes:
        if isinstance(failure := caller.cold(n), Failure):
            # Looking for a smaller timeout would take nearly as long at every size.
            smaller = range(1, n) if failure.status is not Status.TIMEOUT else ()
            return first_miss(caller, smaller) or Miss(n, failure)
    return None


def warm_miss(caller: Caller) -> Miss | None:
    """Make calls in one process, as LeetCode does. If one fails, find the fewest that show it."""
    if Task.WARM not in caller.solver.tasks:
        return None
    right = [n for n in WARM if isinstance(caller.replies.get(n), Answer)]
    miss = _miss_in_one_process(caller, right)
    if not miss or miss.failure.status is Status.TIMEOUT:
        return miss
    pairs = ((earlier, miss.n) for earlier in dict.fromkeys(reversed(miss.earlier)))
    return next(filter(None, (_miss_in_one_process(caller, pair) for pair in pairs)), miss)


def _miss_in_one_process(caller: Caller, sizes: Sequence[int]) -> Miss | None:
    try:
        for index, n in enumerate(sizes):
            if isinstance(failure := caller.ask(Task.WARM, n), Failure):
                return Miss(n, failure, tuple(sizes[:index]))
        return None
    finally:
        caller.workers.stop(caller.solver)  # it is no longer cold
