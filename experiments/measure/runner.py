"""Take the timings that a plan lists. Those already saved are skipped, so this also resumes a run.

For each job, `timer` has a worker time the call, `referee` checks the answer, and the solver's
`History` records the `Sample`.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping

from experiments.measure.history import History
from experiments.measure.plan import Job
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample
from experiments.measure.timer import Timer
from experiments.workers.pool import Workers
from experiments.workers.protocol import SolverCommand, Status
from solvers.formatting import format_count

Histories = Mapping[SolverCommand, History]


def run_plan(
    plan: Iterable[Job], histories: Histories, workers: Workers, referee: Referee, timeout: float
) -> Iterator[Sample]:
    """Take the plan's samples one at a time, and yield each new row.

    After a solver fails, that size and its larger ones are skipped.
    """
    timer = Timer(workers)
    for job in plan:
        history = histories[job.solver]
        if is_done(job, history):
            continue
        if skip := _why_struck_off(history, job.n) or job.skip:
            if job.n not in history.samples:
                yield history.record(Sample, job.n, status=Status.SKIPPED, detail=skip)
            continue
        if job.batch != timer.batch:
            timer.start_batch(job.batch or 0, _sharing_a_process(histories))
        outcome, yardstick = timer.sample(job.solver, job.n, timeout)
        ruling = referee.judge(job.solver, 1, job.n, outcome.reply)
        yield history.record(
            Sample,
            job.n,
            **vars(ruling.reply),
            checked_against=ruling.against,
            spent=outcome.spent,
            batch=job.batch,
            turn=job.turn,
            yardstick=yardstick,
        )


def is_done(job: Job, history: History) -> bool:
    """Whether a planned timing can be left out: it was taken, or its size failed or was skipped."""
    rows = history.samples.get(job.n, [])
    return len(rows) >= job.round or any(row.status is not Status.OK for row in rows[-1:])


def _why_struck_off(history: History, n: int) -> str:
    """Return the reason to skip n if the solver has failed at that size or below, or else ""."""
    if not (stop := history.stop) or n < stop.n:
        return ""
    cure = "; a larger --timeout may get further" * (stop.status is Status.TIMEOUT)
    return f"stopped at n = {format_count(stop.n)} ({stop.status}){cure}"


def _sharing_a_process(histories: Histories) -> list[SolverCommand]:
    """Return the solvers that may share a process: they run in our Python, and have not failed."""
    return [
        solver
        for solver, history in histories.items()
        if solver.guest and solver.python == sys.executable and not history.stop
        if not any(count.status.is_failure for count in history.counts.values())
    ]
