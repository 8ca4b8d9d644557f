"""Choose a way to time a solver in which no cache helps it.

A *cold* call is one that no cache survives into. Only a new process for each call makes sure of
that, which is slow. So we prefer many calls in one process, with a Python file loaded anew for
each. To see if that is fair, we make one call that way and count the steps of a
second. If it takes fewer steps than a cold call did, an answer has survived.
"""

from dataclasses import dataclass, replace
from itertools import islice

from experiments.measure.caller import Caller
from experiments.measure.growth import BYTES_A_STEP
from experiments.measure.ladder import step_limit
from experiments.workers.protocol import (
    BROKEN_OFF,
    Failure,
    Reply,
    SolverCommand,
    Status,
    StepCount,
    Task,
    Timing,
)

WARM_UP_N = 10
MOST_STEPS_TO_LOAD = 750_000  # the most for top-level code that is rerun for every sample
_OUR_STEPS = 20  # steps of our code around a call, which vary with the way of calling
_CHEAP_STEPS = 20_000
_NOISE_SECONDS = 0.005
_KEEPS_STATE = "a second call does not repeat the first one's work"


@dataclass(frozen=True)
class TimingMethod:
    command: SolverCommand
    remark: str = ""  # why each call is timed cold
    keeps_answers: bool = False  # answers survive even cold calls, for example on disk


def in_one_process(solver: SolverCommand, largest: int) -> SolverCommand:
    """Return the command that times many calls in one process, if the solver allows that."""
    if solver.guest:
        return solver.hosted()
    if not solver.can_loop:
        return solver
    warm_up = str(min(WARM_UP_N, largest))
    return replace(solver, timing_words=(*solver.timing_words, warm_up), cold_start=2e-7)


def choose_method(caller: Caller, best: SolverCommand, largest: int) -> TimingMethod:
    """Return `best` as the way to time the solver, unless a cache would help it there.

    `best` comes from `in_one_process`, and is tested at each counted size up to `largest`. If it
    fails, each call is timed cold, and the result's `remark` tells the user why.
    """
    solver, history = caller.solver, caller.history
    if not largest:
        return TimingMethod(best)
    if solver.is_ours:  # its file is run anew for every call, so only an import can hold a cache
        cheap = [n for n, steps in history.steps.items() if n <= 32 and steps < _CHEAP_STEPS]
        return TimingMethod(best, keeps_answers=_keeps_answers(caller, cheap[-1:]))
    sizes = [n for n in history.steps if n < largest]
    sizes += [largest] * (largest in history.steps | history.broken_off)
    if solver.guest:
        why = _why_not_repeated(caller, best, Task.STEPS, sizes) or _why_not_reloaded(caller, best)
        caller.workers.stop(best)
        remark = why and (
            f"{why}, so each call is timed in a process of its own, "
            "which adds about 0.1 ms and up to 10%"
        )
    elif solver.can_loop:
        why = _why_not_repeated(caller, solver, Task.WARM, sizes)
        remark = (
            why
            and f"{why}, so each call is timed from scratch, including start-up and any compiling"
        )
    else:
        remark = "each call is timed as a run of the whole program, including its start-up"
    if not remark:
        return TimingMethod(best)
    caller.workers.stop(solver)
    keeps_answers = _keeps_answers(caller, sizes) if sizes else _is_quicker_again(caller, largest)
    return TimingMethod(replace(solver, guest=()), remark, keeps_answers)


def _why_not_repeated(caller: Caller, way: SolverCommand, task: Task, sizes: list[int]) -> str:
    """Return the reason why calls cannot be repeated in one process, or "" if they can."""
    if not sizes:
        return "its steps could not be counted to rule out a cache"
    # Going back to a smaller size reveals a table that is never emptied.
    for n in (*sizes, sizes[len(sizes) // 2]):
        cold = caller.history.steps.get(n, step_limit(way))
        again = _count_again(caller, way, task, n)
        if isinstance(again, StepCount) and again.steps + _OUR_STEPS < cold:
            return _KEEPS_STATE
        if (
            isinstance(again, Failure)
            and again.status is Status.TIMEOUT
            and n == sizes[-1] != sizes[0]
        ):
            continue  # its samples will time out too, and that says nothing of the smaller sizes
        if isinstance(again, Failure) and again.exit_status != BROKEN_OFF:
            return f"repeated calls at n = {n:,} could not be checked for a cache ({again.status})"
    return ""


def _keeps_answers(caller: Caller, sizes: list[int]) -> bool:
    """Return whether even a cold call skips half of its steps when it is repeated.

    A smaller saving may be chance, such as a lucky random pivot.
    """
    for n in sizes[-2:]:
        cold = caller.history.steps.get(n, step_limit(caller.solver))
        again = _count_again(caller, caller.solver, Task.STEPS, n)
        if isinstance(again, StepCount) and again.steps + _OUR_STEPS < cold / 2:
            return True
    return False


def _is_quicker_again(caller: Caller, largest: int) -> bool:
    """Return whether repeating a call halves its processor time, at two sizes not tried before.

    This is the only sign of a cache on disk in a solver whose steps cannot be counted.
    """
    new = (n for n in range(largest, largest // 2, -1) if n not in caller.history.rungs)
    sizes = list(islice(new, 2))

    def is_quicker(n: int) -> bool:
        first, again = caller.ask(Task.TIME, n), caller.ask(Task.TIME, n)
        if not (isinstance(first, Timing) and isinstance(again, Timing)):
            return False
        return 2 * again.cpu_seconds + _NOISE_SECONDS < first.cpu_seconds

    return len(sizes) == 2 and all(map(is_quicker, sizes))


def _count_again(caller: Caller, way: SolverCommand, task: Task, n: int) -> Reply:
    """Let one call run to its end, and count the next."""

    def call(task: Task, most_steps: int = 0) -> Reply:
        reply = caller.workers.ask(way, task, 1, n, caller.timeout, most_steps=most_steps).reply
        return caller.referee.judge(caller.solver, 1, n, reply).reply

    first = call(task if task is Task.WARM else Task.TIME)
    return first if isinstance(first, Failure) else call(task, step_limit(way))


def _why_not_reloaded(caller: Caller, hosted: SolverCommand) -> str:
    """Return the reason why the solver's file cannot be rerun for every call, or "" if it can."""
    ask, most = caller.workers.ask, MOST_STEPS_TO_LOAD
    count = ask(hosted, Task.LOADING, 1, 1, caller.timeout, most_steps=most).reply
    is_quick = (
        isinstance(count, StepCount)
        and count.steps + (count.allocated_bytes or 0) / BYTES_A_STEP <= most
    )
    return "" if is_quick else "its file does much work as it loads"
