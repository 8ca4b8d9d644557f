"""Looking for a failure that counts: one that the code shows as saved, however it is loaded."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from experiments.solutions.choosing.caller import Caller
from experiments.solutions.choosing.sizes import FIRST_SIZES, cold_sizes, looks_up
from experiments.solutions.found import FoundFunction, Setup
from experiments.workers.protocol import (
    CannotRun,
    Failure,
    SolverCommand,
    Status,
    Task,
)

# Rising, falling, the same n twice, and rising again.
WARM_SIZES = (1, 2, 3, 5, 8, 10, 16, 25, 40, 64, 200, 100, 50, 30, 12, 10, 10, 7, 4, 2, 1, 20)
_SIZES_WITHOUT_DEMO = (*range(1, 11), 16, 32, 64, 128, 200)
_MOST_PAIRS = 20
_QUICK_CALL = 0.25  # seconds; a slower call is not made a second time


@dataclass(frozen=True)
class Miss:
    n: int
    failure: Failure
    earlier: tuple[int, ...] = ()  # the calls before it in one process, if it takes those to fail
    while_loading: bool = False


@dataclass(frozen=True)
class Loading:
    """How far a function gets when it is loaded in one way."""

    setup: Setup
    solver: SolverCommand
    miss: Miss | None


def best_loading(function: FoundFunction, caller: Caller) -> Loading:
    """The first way of loading it in which it is right, or else the one that gets furthest."""
    best = _loading(function.setups[0], caller)
    for setup in function.setups[1:]:
        if best.miss and isinstance(best.miss.failure, CannotRun) and function.diagnoser:
            break  # with its `main` it would not compile either
        if best.miss and caller.cold(setup.command, best.miss.n) != best.miss.failure:
            best = max(best, _loading(setup, caller), key=_rank)
    return best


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


def _loading(setup: Setup, caller: Caller) -> Loading:
    """The code as it was saved. If that blocks or crashes, try it without its demo code."""

    def loading(solver: SolverCommand) -> Loading:
        sizes = cold_sizes(solver, caller)
        return Loading(setup, solver, first_miss(solver, sizes, caller))

    saved = loading(setup.command)
    if not (setup.without_slow_code and saved.miss):
        return saved
    if not saved.miss.while_loading and saved.miss.failure.status is not Status.ERROR:
        return saved
    bare = loading(setup.without_slow_code)
    if not bare.miss:
        return bare
    if not saved.miss.while_loading or bare.miss.while_loading:
        return saved
    if bare.miss.failure.status is Status.TIMEOUT:  # a slow solver is why its demo code was slow
        return bare
    # What was left out may have been its set-up, so this failure cannot be the verdict.
    blocked = saved.miss.failure
    detail = (
        f"{blocked.detail}; without that code, at n = {bare.miss.n}: {bare.miss.failure.detail}"
    )
    return replace(saved, miss=replace(saved.miss, failure=replace(blocked, detail=detail)))


def _rank(loading: Loading) -> tuple[float, bool]:
    """Getting further counts, and then giving an answer: an error may be due to the loading."""
    miss = loading.miss
    return (miss.n, miss.failure.status is Status.WRONG) if miss else (math.inf, True)


def for_measuring(loading: Loading, caller: Caller) -> SolverCommand:
    """The solver without its demo code, which would warm its caches, if it answers the same."""
    bare, solver = loading.setup.without_demo_code, loading.solver
    if not bare or solver is not loading.setup.command:
        return solver
    for n in _SIZES_WITHOUT_DEMO:
        if n not in caller.replies[solver] or (loading.miss and n >= loading.miss.n):
            break
        if first_miss(bare, [n], caller):
            return solver
        if not caller.is_quick(bare, n, _QUICK_CALL / 5):
            break
    return bare
