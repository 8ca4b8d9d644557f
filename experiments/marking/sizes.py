"""Which n a solution is asked. It depends on counted steps, and so not on the machine."""

from collections.abc import Iterator

from experiments.measure.fitting import slope
from experiments.measure.growth import STEEPEST_POLYNOMIAL
from experiments.measure.history import predict
from experiments.solutions.caller import LEETCODE_LIMIT, Caller
from experiments.solutions.found import SCRIPT
from experiments.workers.protocol import SolverCommand, StepCount, Task

FIRST_SIZES = range(1, 13)
ALWAYS_UP_TO = 64
SPARSE = (80, 100, 124, 128, LEETCODE_LIMIT)  # public solutions break at 124 and 128
CHEAP_STEPS = 25_000_000  # for all the other n together
LOOKUP_STEPS = 50  # at n = 12
_NOTICEABLE = 0.05  # seconds


def cold_sizes(solver: SolverCommand, caller: Caller) -> Iterator[int]:
    """They are worked out as they are needed, since most faulty solutions fail early."""
    top = min(caller.top, caller.limit(solver))
    yield from FIRST_SIZES[:top]
    if top in FIRST_SIZES:
        return
    is_lookup = looks_up(solver, caller)
    for n in () if is_lookup else range(FIRST_SIZES.stop, min(top, ALWAYS_UP_TO) + 1):
        yield n
        if _is_steep(solver, n, caller) and caller.stops_if_steep:
            return
    rest = range(FIRST_SIZES.stop if is_lookup else ALWAYS_UP_TO + 1, top + 1)
    if rest and not is_lookup and (caller.max_n or _is_cheap(solver, rest, caller)):
        yield from rest
    elif rest:
        yield from sorted({n for n in (32, ALWAYS_UP_TO, *SPARSE) if n in rest} | {top})


def looks_up(solver: SolverCommand, caller: Caller) -> bool:
    """It answers at once. A cold call then costs far more than the answer, so most n are left to
    the calls in one process."""
    if not solver.tasks >= {Task.STEPS, Task.WARM}:
        return False
    count = caller.count(solver, Task.STEPS, FIRST_SIZES[-1])
    return bool(count and count.steps <= LOOKUP_STEPS)


def _is_steep(solver: SolverCommand, n: int, caller: Caller) -> bool:
    """Its work multiplies with each further number. The clock suggests that, and counts decide."""
    times = caller.history(solver).times
    is_suspect = times.get(n, 0) > max(_NOTICEABLE, 2.5 * times.get(n - 3, 0))
    if is_suspect and solver not in caller.steep and Task.STEPS in solver.tasks:
        counts = {m: caller.count(solver, Task.STEPS, m) for m in (n - 4, n - 1)}
        steps = {m: count.steps for m, count in counts.items() if count and count.steps}
        if len(steps) == 2 and slope(steps, n - 4, n - 1) > STEEPEST_POLYNOMIAL:
            caller.steep[solver] = n, (steps[n - 1] / steps[n - 4]) ** (1 / 3)
    return solver in caller.steep


def _is_cheap(solver: SolverCommand, sizes: range, caller: Caller) -> bool:
    if not (counts := _counts(solver, Task.STEPS, caller)):
        return False
    steps = {n: count.steps for n, count in counts.items()}
    rate = 1 if solver.name == SCRIPT else solver.step_rate  # a program is dear to start
    if sum(predict(steps, n) for n in sizes) > CHEAP_STEPS * rate:
        return False
    # Few steps may still be much work, if they hide loops.
    allocations = _counts(solver, Task.ALLOCATION, caller).values()
    rates = [(count.allocated_bytes or 0) / max(count.steps, 100) for count in allocations]
    hides_loops = bool(rates) and rates[-1] > 1.25 * rates[0] + 16
    return not hides_loops and not any(c.library and c.steps > 1000 for c in allocations)


def _counts(solver: SolverCommand, task: Task, caller: Caller) -> dict[int, StepCount]:
    sizes = (ALWAYS_UP_TO // 2, ALWAYS_UP_TO) if task in solver.tasks else ()
    counts = {n: count for n in sizes if (count := caller.count(solver, task, n))}
    return counts if len(counts) == len(sizes) else {}
