"""Count a solver's work at a fixed list of sizes, for `run` and `check` alike.

That list is the *ladder*, and each size on it is a *rung*. Counting *climbs* from the smallest rung
up. A *step* is one executed line.

A count is *broken off* at a fixed number of steps, so the counts are the same on every machine.
"""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any

from experiments.measure.caller import Caller
from experiments.measure.history import History
from experiments.measure.rows import Family, WorkCount
from experiments.measure.settings import LEETCODE_LIMIT
from experiments.measure.work import Work, by_counts, outlasts_its_steps
from experiments.workers.protocol import (
    BROKEN_OFF,
    Failure,
    SolverCommand,
    Status,
    Task,
    Timing,
)

FAR_SIZES = tuple(10**power for power in (4, 5, 6, 9, 12, 15, 18))
RUNGS = (*range(1, 13), 16, 24, 32, 48, *(2**power for power in range(6, 13)), *FAR_SIZES)
PAST_BRUTE_FORCE = 32  # a solver may use brute force for small n, so this rung is always tried

MOST_STEPS = 2_000_000  # lines of Python; another language gets as many as take that long
MOST_ALLOCATED = 10**8  # bytes; the climb ends at a rung whose compiled loops allocate more
LONGEST_CALL = 0.5  # seconds; the climb ends at a rung whose uncounted work takes longer

MOST_STEPS_FOR_MEMORY = 500_000  # tracing allocations is slower than counting lines
MOST_STEPS_FOR_ALLOCATION = 150_000  # doing both at once is slower still
MEMORY_LO = 1000  # CPython shares the integers up to 256, which would hide part of a table


def step_limit(solver: SolverCommand) -> int:
    return MOST_STEPS * solver.step_rate


def climb(caller: Caller, limit: int) -> Iterator[WorkCount]:
    """Count a solver's steps at growing sizes up to `limit`, passing over those already counted."""
    while n := _next_rung(caller.solver, caller.history, limit):
        yield from count_rung(caller, n)


def count_at(caller: Caller, sizes: Iterable[int]) -> Iterator[WorkCount]:
    """Count a solver's steps at these sizes too, and yield the new rows of work.csv.

    Sizes above a failed count are skipped, and so is a solver that has no step counts yet.
    """
    history = caller.history
    for n in sizes if history.steps else ():
        if not any(rung.status.is_failure for m, rung in history.rungs.items() if m < n):
            yield from count_rung(caller, n)


def _next_rung(solver: SolverCommand, history: History, limit: int) -> int | None:
    """Return the next size at which to count steps, or None once counting is over."""
    rungs, resume_at = history.rungs, 0
    for n in RUNGS:
        if n > limit:
            break
        if n < resume_at:
            continue
        if n not in rungs:
            return n
        if rungs[n].broken_off_at and n < PAST_BRUTE_FORCE:
            resume_at = PAST_BRUTE_FORCE
        elif _ends_the_climb(solver, rungs[n]):
            break
    return _between_rungs(history)


def _between_rungs(history: History) -> int | None:
    """Return one more size to count if a solver's growth is still unknown, or else None.

    The size is halfway from the largest finished count to the next size that took too many steps.
    The usual sizes may show no clear growth, for example once a cache is full.
    """
    below = max(history.steps, default=0)
    above = min((n for n in history.broken_off if n > below), default=0)
    middle = (below + above) // 2
    is_open = below < middle <= LEETCODE_LIMIT and middle not in history.rungs
    return middle if is_open and by_counts(history)[0].family is Family.UNKNOWN else None


def count_rung(caller: Caller, n: int) -> Iterator[WorkCount]:
    """Count a solver's steps at n, unless already done, and yield the new rows of work.csv.

    If the steps are few, its allocated bytes and peak memory are measured too.
    """
    solver, history = caller.solver, caller.history
    if n in history.rungs:
        return
    cells = _steps_and_seconds(caller, n)
    steps = cells.get("steps", 0)
    is_quick = "status" not in cells and not _is_too_long(solver, steps, cells["seconds"])
    # Lines can hide loops only where they are few: no more than a dozen for each pair of numbers.
    if is_quick and n >= 8 and steps <= min(12 * n * n, MOST_STEPS_FOR_ALLOCATION):
        cells = _with_reply(cells, caller, Task.ALLOCATION, n)
    if is_quick and steps <= MOST_STEPS_FOR_MEMORY and Task.MEMORY in solver.tasks:
        if not solver.takes_ranges:
            cells = _with_reply(cells, caller, Task.MEMORY, n)
        elif (n, MEMORY_LO) not in history.counts:
            memory = _with_reply({}, caller, Task.MEMORY, n, MEMORY_LO)
            yield history.record(WorkCount, n, lo=MEMORY_LO, **memory)
    yield history.record(WorkCount, n, lo=1, **cells)


def _steps_and_seconds(caller: Caller, n: int) -> dict[str, Any]:
    """Count a solver's steps at n and time a plain call. Return both as fields for a `WorkCount`.

    The time shows any work that steps miss. It is the quicker of two calls, so that one slow moment
    decides nothing.
    """
    most_steps = step_limit(caller.solver)
    cells = _count_steps(caller, n, most_steps)
    if cells.get("exit_status") == BROKEN_OFF or cells.get("steps", 0) > most_steps:
        detail = f"broken off after {most_steps:,} steps"
        cells = {"spent": cells["spent"], "status": Status.SKIPPED}
        return cells | {"detail": detail, "broken_off_at": most_steps}
    if cells.get("status") is Status.SKIPPED:  # its compiler cannot count steps
        cells = {}
    return _with_reply(_with_reply(cells, caller, Task.TIME, n), caller, Task.TIME, n)


def _count_steps(caller: Caller, n: int, most_steps: int) -> dict[str, Any]:
    """Count the steps of one call at n, up to `most_steps`. Return them as `WorkCount` fields.

    Past that limit the process is normally ended. But a user's solver outside a sandbox may finish
    within the timeout, since ending it could leave one of the user's files half written.
    """
    may_end = not (caller.solver.is_ours or caller.has_overrun or caller.workers.are_confined)
    if may_end and Work(caller.solver, caller.history).at(n) < caller.timeout:
        cells = _with_reply({}, caller, Task.STEPS, n, most_steps=most_steps)
        if cells.get("status") is not Status.TIMEOUT:
            return cells
        caller.has_overrun = True
    return _with_reply({}, caller, Task.STEPS, n, most_steps=most_steps, exit_at=most_steps)


def _with_reply(
    cells: dict[str, Any], caller: Caller, task: Task, n: int, lo: int = 1, **limits: int
) -> dict[str, Any]:
    """Call the solver once more, and return `cells`, a row of work.csv, with the results added.

    No call is made if an earlier one has failed, or if the solver cannot do this task.
    """
    if "status" in cells or task not in caller.solver.tasks:
        return cells
    outcome = caller.call(task, n, lo, **limits)
    reply, spent = outcome.reply, round(cells.get("spent", 0.0) + outcome.spent, 6)
    if isinstance(reply, Timing):
        return cells | {
            "seconds": min(reply.own_seconds, cells.get("seconds", inf)),
            "spent": spent,
        }
    if isinstance(reply, Failure):
        return vars(reply) | {"spent": spent, "got": reply.cost}
    # What the first call has counted stands, since a cache on disk would help a later one.
    return vars(reply) | {name: cell for name, cell in cells.items() if cell} | {"spent": spent}


def _ends_the_climb(solver: SolverCommand, rung: WorkCount) -> bool:
    return (
        rung.status is not Status.OK
        or (rung.allocated_bytes or 0) > MOST_ALLOCATED
        or _is_too_long(solver, rung.steps or 0, rung.seconds or 0.0)
    )


def _is_too_long(solver: SolverCommand, steps: int, seconds: float) -> bool:
    return seconds > LONGEST_CALL and outlasts_its_steps(solver, steps, seconds)
