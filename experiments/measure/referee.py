"""Checking every answer against a different solver."""

from experiments.measure.protocol import Reply, Subject, Task
from experiments.measure.worker import Workers
from experiments.store.rows import Status
from solvers.registry import registered

_EASE = 4  # a solver referees up to this fraction of its limit, where it is still quick
_PATIENCE = 30.0  # seconds


class Referee:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._panel = [Subject.of(solver) for solver in reversed(registered())]
        self._answers: dict[tuple[Subject, int, int], int | None] = {}

    def judge(self, subject: Subject, lo: int, hi: int, reply: Reply) -> tuple[Reply, str]:
        """The reply, marked if it is wrong, and the solver that it was checked against, if any.

        A disagreement gets a second opinion, so that one faulty solver cannot condemn the rest.
        """
        if reply.status is not Status.OK:
            return reply, ""
        dissent: list[tuple[str, int]] = []
        for other in self._panel:
            if other == subject or hi - lo + 1 > other.limit // _EASE:
                continue
            want = self._answer(other, lo, hi)
            if want == reply.cost:
                return reply, other.name
            if want is not None:
                dissent.append((other.name, want))
            if len(dissent) == 2:
                break
        if not dissent:
            return reply, ""
        name, want = dissent[0]
        return reply.held_against(want), name

    def _answer(self, other: Subject, lo: int, hi: int) -> int | None:
        if (other, lo, hi) not in self._answers:
            reply = self._workers.ask(other, Task.TIME, lo, hi, _PATIENCE)
            self._answers[other, lo, hi] = reply.cost
            if reply.status is not Status.OK:
                self._panel = [member for member in self._panel if member != other]
        return self._answers[other, lo, hi]
