"""Finding the smallest n at which a solution fails.

A *cold call* is one that no cache survives: nothing is left from an earlier call. *Warm* calls
share a process, as on LeetCode, and so they show state that one call leaves behind for the next.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from experiments.measure.caller import Caller
from experiments.workers.protocol import Answer, Failure, Status, Task

# The sizes of the warm calls: rising, falling, the same n twice, and rising again.
WARM = (1, 2, 3, 5, 8, 10, 16, 25, 40, 64, 200, 50, 30, 12, 10, 10, 7, 4, 2, 1, 20)


@dataclass(frozen=True)
class Miss:
    """A solution's failure, and the n at which it happened."""

    n: int
    failure: Failure
    earlier: tuple[int, ...] = ()  # the n of earlier calls in its process, if it fails only then
    while_loading: bool = False


def first_miss(caller: Caller, sizes: Iterable[int]) -> Miss | None:
    """Call a solution at these sizes with no state kept, and return its failure at the smallest n.

    Return None if every answer is right.
    """
    for n in sizes:
        if isinstance(failure := caller.cold(n), Failure):
            # After a timeout, smaller n are not tried: each could take nearly as long again.
            smaller = range(1, n) if failure.status is not Status.TIMEOUT else ()
            return first_miss(caller, smaller) or Miss(n, failure)
    return None


def warm_miss(caller: Caller) -> Miss | None:
    """Call a solution many times in one process, as LeetCode does, and return any failure.

    This finds state that one call leaves for the next. If a single earlier call is enough to cause
    the failure, the result names only that one.
    """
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
        caller.workers.stop(caller.solver)  # its process now holds state from these calls
