"""Turning jobs into checked rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from experiments.measure.history import History
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample, WorkCount
from experiments.measure.timer import Timer
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import Failure, SolverCommand, Status, Task

TIMING = (Task.TIME,)


@dataclass(frozen=True)
class Job:
    """What is to be done for one row."""

    solver: SolverCommand
    history: History
    tasks: tuple[Task, ...]
    n: int
    timeout: float
    lo: int = 1
    batch: int | None = None  # each gets new workers
    turn: int | None = None
    loops: int = 1
    company: tuple[SolverCommand, ...] = ()  # those that are to share a process in this batch
    skip: str = ""  # why it is not to be tried


def run_jobs(
    jobs: Iterable[Job], workers: Workers, referee: Referee
) -> Iterator[Sample | WorkCount]:
    """One call at a time. Each row is in its history before the next job is asked for."""
    timer = Timer(workers)
    for job in jobs:
        hi = job.lo + job.n - 1
        cells: dict[str, Any] = {"lo": job.lo, "batch": job.batch, "turn": job.turn, "spent": 0.0}
        for task in job.tasks:
            if job.skip:
                outcome = Outcome(Failure(Status.SKIPPED, job.skip))
            elif task is Task.TIME and job.turn:
                timer.join(job.batch or 0, job.company)
                outcome, cells["yardstick"] = timer.with_yardstick(
                    job.solver, hi, job.timeout, job.loops
                )
            else:
                asked = job.solver.for_timing() if task is Task.TIME else job.solver
                outcome = workers.ask(asked, task, job.lo, hi, job.timeout, job.loops)
                timer.heed(job.solver, outcome)
            ruling = referee.judge(job.solver, job.lo, hi, outcome.reply)
            cells |= vars(ruling.reply) | {"checked_against": ruling.against}
            cells["spent"] += outcome.spent
            if isinstance(ruling.reply, Failure):
                break
        yield job.history.record(Sample if job.tasks == TIMING else WorkCount, job.n, **cells)
