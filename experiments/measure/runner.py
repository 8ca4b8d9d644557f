"""Turning the plan's jobs into checked rows."""

from collections.abc import Iterator, Sequence

from experiments.measure.ledger import Ledger
from experiments.measure.plan import Job, schedule
from experiments.measure.protocol import Reply, Task
from experiments.measure.referee import Referee
from experiments.measure.worker import Workers
from experiments.store.manifest import Settings
from experiments.store.rows import Probe, Sample, Status


def measure(
    ledgers: Sequence[Ledger], settings: Settings, seed: int, workers: Workers
) -> Iterator[Sample | Probe]:
    """Take what the ledgers still lack, one call at a time, and yield each row as it is taken."""
    referee = Referee(
        workers, settings.timeout, [each.subject for each in ledgers if each.is_broken]
    )
    for job in schedule(ledgers, settings, seed):
        subject, hi = job.ledger.subject, job.lo + job.n - 1
        if job.skip:
            reply = Reply(Status.SKIPPED, job.skip)
        else:
            reply = workers.ask(subject, job.task, job.lo, hi, job.timeout)
        row = _row(job, *referee.judge(subject, job.lo, hi, reply))
        job.ledger.add(row)
        yield row


def _row(job: Job, reply: Reply, checked_against: str) -> Sample | Probe:
    if job.task is Task.TIME:
        return Sample(
            solver=job.ledger.subject.name,
            n=job.n,
            round=job.round,
            loops=reply.loops,
            seconds=reply.seconds,
            cpu_seconds=reply.cpu_seconds,
            cost=reply.cost,
            status=reply.status,
            detail=reply.detail,
            checked_against=checked_against,
            spent=reply.spent,
        )
    return Probe(
        solver=job.ledger.subject.name,
        n=job.n,
        lo=job.lo,
        steps=reply.steps,
        peak_bytes=reply.peak_bytes,
        status=reply.status,
        detail=reply.detail,
        spent=reply.spent,
    )
