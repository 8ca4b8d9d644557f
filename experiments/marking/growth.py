"""The growth of a solution that has been found right, as far as it is."""

from dataclasses import dataclass, replace

from experiments.measure.counting import counting_jobs
from experiments.measure.growth import BELOW_CUBIC, name_growth
from experiments.measure.order import Order, parse_order
from experiments.measure.plan import GRID, first_calls
from experiments.measure.rows import Basis, Family, Growth, Sample, WorkCount
from experiments.measure.runner import run_jobs
from experiments.measure.settings import Settings
from experiments.solutions.caller import Caller
from experiments.workers.protocol import SolverCommand, Task

TIMING_BUDGET = 1.0  # seconds
# These sizes are called only once, so a slope needs more of them: four to each doubling.
FINE_GRID = sorted({*GRID, *(m << shift for shift in range(3, 10) for m in (5, 7))})


@dataclass(frozen=True)
class Measured:
    growth: Growth
    fault: Sample | WorkCount | None  # the smallest call that failed meanwhile


def measure_growth(solver: SolverCommand, limit: int, caller: Caller) -> Measured:
    """Counts first. Only if they leave room for hidden work is the solver timed any further."""
    # The checks stay on, so that a failure past the limit of its arrays is the same every time.
    measured = replace(solver, limit=limit, tasks=solver.tasks - {Task.MEMORY}, timing_words=())
    history, settings = caller.history(solver), Settings(TIMING_BUDGET, caller.timeout)
    rows: list[Sample | WorkCount] = []
    jobs = counting_jobs(measured, history, caller.timeout)
    for row in run_jobs(jobs, caller.workers, caller.referee):
        rows.append(row)
        if name_growth(history).order == "n^3":  # the usual case, and the dearest to count further
            break
    growth = name_growth(history)
    if growth.family is not Family.EXPONENTIAL and (growth.rate or 0) < BELOW_CUBIC:
        allowance = TIMING_BUDGET * (1 if history.steps else 3)
        jobs = first_calls(measured, history, settings, allowance, FINE_GRID)
        rows += run_jobs(jobs, caller.workers, caller.referee)
        growth = name_growth(history)
    faults = (row for row in rows if row.status.is_fault and row.lo == 1)
    return Measured(growth, min(faults, key=lambda row: row.n, default=None))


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
