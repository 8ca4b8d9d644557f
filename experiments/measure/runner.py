"""Turning jobs into checked rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from experiments.measure.history import History
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample, WorkCount
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import Failure, SolverCommand, Status, Task, Timing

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
    company: tuple[SolverCommand, ...] = ()  # those that are to share a process, itself too
    skip: str = ""  # why it is not to be tried


def run_jobs(
    jobs: Iterable[Job], workers: Workers, referee: Referee
) -> Iterator[Sample | WorkCount]:
    """One call at a time. Each row is in its history before the next job is asked for."""
    timer = _Timer(workers)
    for job in jobs:
        hi = job.lo + job.n - 1
        cells: dict[str, Any] = {"lo": job.lo, "batch": job.batch, "turn": job.turn, "spent": 0.0}
        for task in job.tasks:
            if job.skip:
                outcome = Outcome(Failure(Status.SKIPPED, job.skip))
            elif task is Task.TIME:
                outcome = timer.time(job)
            else:
                outcome = workers.ask(job.solver, task, job.lo, hi, job.timeout)
            ruling = referee.judge(job.solver, job.lo, hi, outcome.reply)
            cells |= vars(ruling.reply) | {"checked_against": ruling.against}
            cells["spent"] += outcome.spent
            if isinstance(ruling.reply, Failure):
                break
        yield job.history.record(Sample if job.tasks == TIMING else WorkCount, job.n, **cells)


class _Timer:
    """It gives each batch new workers, and keeps a solver that could spoil others apart."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._batch: int | None = None
        self._commands: dict[SolverCommand, SolverCommand] = {}  # those of this batch
        self._apart: set[SolverCommand] = set()

    def time(self, job: Job) -> Outcome:
        solver = job.solver
        if job.batch != self._batch:
            self._start_anew()
            self._batch = job.batch
        company = [each for each in job.company if each not in self._apart]
        is_shared = solver in company and len(company) > 1
        if solver not in self._commands:
            self._commands[solver] = self._seat(job, company) if is_shared else solver.for_timing()
        command = self._commands[solver]
        outcome = self._workers.ask(command, Task.TIME, 1, job.n, job.timeout, job.loops)
        if isinstance(outcome.reply, Timing) and not outcome.reply.disturbs:
            return outcome
        self._apart.add(solver)
        if not is_shared:
            return outcome
        self._start_anew()
        # A failure counts only if no other user's code can have caused it.
        is_own = all(each.is_ours for each in company if each != solver)
        return outcome if is_own else self.time(job)

    def _seat(self, job: Job, company: list[SolverCommand]) -> SolverCommand:
        """The processes of two batches start together, which on two cores takes half as long."""
        shared, batch = job.solver.hosted(company), job.batch or 0
        own, next_ = (replace(shared, words=(*shared.words, str(b))) for b in (batch, batch + 1))
        self._workers.load_together([own] if batch % 2 else [own, next_], job.timeout)
        return own

    def _start_anew(self) -> None:
        while self._commands:
            self._workers.stop(self._commands.popitem()[1])
