"""At which sizes steps, bytes and memory are counted. The counts so far decide, not the budget."""

from collections.abc import Iterator

from experiments.measure.growth import by_counts, bytes_in_hidden_loops
from experiments.measure.history import History, predict
from experiments.measure.rows import Basis, WorkCount
from experiments.measure.runner import Job
from experiments.workers.protocol import OPAQUE_LIBRARIES, SolverCommand, Status, Task

FAR_SIZES = tuple(10**power for power in (4, 5, 6, 9, 12, 15, 18))
COUNTED_SIZES = (*range(1, 13), *(2**power for power in range(4, 13)), *FAR_SIZES)
ALLOCATION_SIZES = tuple(2**power for power in range(3, 13))
SMALLEST_FOR_ORDER = 64  # the fourth of 8, 16, 32, …

MEMORY_LO = 1000  # CPython shares the integers up to 256, which would hide part of a table
MOST_STEPS = 3_000_000
MOST_STEPS_FOR_ORDER = 15_000_000  # at SMALLEST_FOR_ORDER, without which n^4 has no order
MOST_STEPS_FOR_MEMORY = 500_000  # tracing allocations is slower than counting lines
MOST_STEPS_FOR_ALLOCATION = 150_000  # doing both at once is slower still
MOST_ALLOCATED = 10**9  # allocated in one call, which is how much compiled work it may do


def counting_jobs(solver: SolverCommand, history: History, timeout: float) -> Iterator[Job]:
    if Task.STEPS not in solver.tasks:
        return
    steps: dict[int, float] = {}
    for n in COUNTED_SIZES:
        steps[n] = predict(steps, n)
        most = MOST_STEPS_FOR_ORDER if n == SMALLEST_FOR_ORDER else MOST_STEPS
        if n > solver.limit or steps[n] > most * solver.step_rate:
            return
        if (n, 1) not in history.counts and _is_enough(history, n):
            return
        for lo, tasks in _tasks_by_start(solver, n, steps[n]).items():
            if (n, lo) not in history.counts:
                yield Job(solver, history, tasks, n, timeout, lo)
            count = history.counts[n, lo]
            if count.status is not Status.OK or _has_unseen_work(solver, count):
                return
            steps[n] = count.steps or steps[n] or 1


def _is_enough(history: History, n: int) -> bool:
    fit, basis = by_counts(history)
    # These two are the usual cases, and dear to go on with.
    is_usual = basis is Basis.STEPS and fit.order in ("n^3", "3^n") and n > 10
    is_opaque = history.library in OPAQUE_LIBRARIES and n > SMALLEST_FOR_ORDER
    return is_usual or is_opaque or predict(bytes_in_hidden_loops(history), n) > MOST_ALLOCATED


def _has_unseen_work(solver: SolverCommand, count: WorkCount) -> bool:
    """A user's solver took far longer than its steps explain, even with the tracing."""
    if solver.is_ours or not count.steps or count.n < SMALLEST_FOR_ORDER:
        return False
    seconds_a_step = 20e-6 if count.allocated_bytes else 5e-6
    return count.spent > 0.3 + seconds_a_step * count.steps / solver.step_rate


def _tasks_by_start(solver: SolverCommand, n: int, steps: float) -> dict[int, tuple[Task, ...]]:
    """The counts worth taking at a size where about this many steps are expected, by their lo."""
    # Work is hidden in lines where they are few: no more than a dozen for each pair of numbers.
    may_hide_work = n in ALLOCATION_SIZES and steps <= min(12 * n * n, MOST_STEPS_FOR_ALLOCATION)
    work = Task.ALLOCATION if may_hide_work and Task.ALLOCATION in solver.tasks else Task.STEPS
    if Task.MEMORY not in solver.tasks or steps > MOST_STEPS_FOR_MEMORY:
        return {1: (work,)}
    if solver.takes_ranges:
        return {1: (work,), MEMORY_LO: (Task.MEMORY,)}
    return {1: (work, Task.MEMORY)}
