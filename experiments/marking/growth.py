"""The growth of a solution that has been found right, as far as it is."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from experiments.measure.caller import Caller
from experiments.measure.counting import counting_jobs
from experiments.measure.fitting import slope
from experiments.measure.growth import BELOW_CUBIC, STEEPEST_POLYNOMIAL, name_growth
from experiments.measure.order import Order, parse_order
from experiments.measure.plan import GRID, first_calls
from experiments.measure.rows import Basis, Family, Growth
from experiments.measure.runner import Job, run_jobs
from experiments.measure.settings import Settings
from experiments.workers.protocol import SolverCommand, StepCount, Task

TIMING_BUDGET = 1.0  # seconds
# These sizes are called only once, so a slope needs more of them: four to each doubling.
FINE_GRID = sorted({*GRID, *(m << shift for shift in range(3, 10) for m in (5, 7))})
_NOTICEABLE = 0.05  # seconds


def count_up_to(limit: int, caller: Caller) -> None:
    """It ends at n^3, which is the usual case, and the dearest to count further."""
    jobs = counting_jobs(_up_to(limit, caller.solver), caller.history, caller.timeout)
    _do(takewhile(lambda _: name_growth(caller.history).order != "n^3", jobs), caller)


def growth_up_to(limit: int, caller: Caller) -> Growth:
    """Counts first. Only if they leave room for hidden work is the solver timed any further."""
    count_up_to(limit, caller)
    growth = name_growth(history := caller.history)
    if growth.family is not Family.EXPONENTIAL and (growth.rate or 0) < BELOW_CUBIC:
        allowance = TIMING_BUDGET * (1 if history.steps else 3)
        solver, settings = _up_to(limit, caller.solver), Settings(TIMING_BUDGET, caller.timeout)
        _do(first_calls(solver, history, settings, allowance, FINE_GRID), caller)
    return name_growth(history)


def steep_growth(n: int, caller: Caller) -> Growth | None:
    """If its steps multiply with each number near n, as once a cache is full.

    The clock only says where it is worth counting them.
    """
    times, a, b = caller.history.times, n - 4, n - 1
    is_suspect = a > 0 and times[n] > max(_NOTICEABLE, 2.5 * times[n - 3])
    counts = {m: caller.ask(Task.STEPS, m) for m in (a, b) if is_suspect}
    steps = {m: c.steps for m, c in counts.items() if isinstance(c, StepCount) and c.steps}
    if len(steps) == 2 and slope(steps, a, b) > STEEPEST_POLYNOMIAL:
        rate = round((steps[b] / steps[a]) ** (1 / 3), 3)
        steep = Growth(solver="", family=Family.EXPONENTIAL, rate=rate, basis=Basis.STEPS)
        return replace(steep, detail=f"near n = {n}")
    return None


def exceeds(growth: Growth | None, allowed: Order | Family) -> bool | None:
    """Whether it grows faster than is allowed. None if the counts cannot tell."""
    if not growth or growth.family is Family.UNKNOWN:
        return None
    if growth.family is Family.EXPONENTIAL or isinstance(allowed, Family):
        return growth.family is Family.EXPONENTIAL
    if order := parse_order(growth.order):
        return order > allowed
    gap = (growth.rate or 0) - allowed.power
    return None if growth.basis is Basis.TIME or abs(gap) < 0.45 else gap > 0


def _up_to(limit: int, solver: SolverCommand) -> SolverCommand:
    """The checks stay on, so that a failure past the limit of its arrays is the same every time."""
    return replace(solver, limit=limit, tasks=solver.tasks - {Task.MEMORY}, timing_words=())


def _do(jobs: Iterable[Job], caller: Caller) -> None:
    deque(run_jobs(jobs, caller.workers, caller.referee), maxlen=0)  # the history keeps the rows
