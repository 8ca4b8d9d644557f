"""Check each solver's answers against those of a different solver."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from experiments.workers.built_in import built_in_command
from experiments.workers.pool import Workers
from experiments.workers.protocol import Answer, Failure, Reply, SolverCommand, Status, Task
from solvers.registry import registered

REFEREE_LIMIT_DIVISOR = 4  # a solver referees up to a quarter of its limit, where it is still quick
LEAST_TIMEOUT = 5.0  # seconds


@dataclass(frozen=True)
class Ruling:
    reply: Reply  # a wrong answer has become a failure, so that it is never a point on a curve
    against: str = ""  # the solver that the answer was compared with, if any


class Referee:
    """Checks a solver's answers against other solvers, first the one that goes furthest in n.

    A solver is no longer asked once it has failed, or has been found wrong.
    """

    def __init__(
        self, workers: Workers, timeout: float, panel: Sequence[SolverCommand] = ()
    ) -> None:
        """Make a referee that checks answers against `panel`, by default the built-in solvers."""
        self._panel = sorted(
            panel or map(built_in_command, registered()),
            key=lambda solver: solver.limit,
            reverse=True,
        )
        self._workers = workers
        self._timeout = max(timeout, LEAST_TIMEOUT)
        self._answers: dict[tuple[SolverCommand, int, int], int | None] = {}
        self._known: dict[SolverCommand, Callable[[int], int | None]] = {}

    def judge(self, solver: SolverCommand, lo: int, hi: int, reply: Reply) -> Ruling:
        """Check a solver's reply for lo..hi, and return it with a wrong answer made a Failure.

        The answer is right if either of the first two other solvers that can do this size agrees,
        so one faulty solver cannot condemn the rest. If none can, the answer passes unchecked.
        """
        if not isinstance(reply, Answer):
            return Ruling(reply)
        dissent: dict[SolverCommand, int] = {}
        for other in (each for each in self._panel if each != solver):
            want = self._answer(other, lo, hi, is_second_opinion=bool(dissent))
            if want == reply.cost:
                self.dismiss(*dissent)
                return Ruling(reply, other.name)
            if want is not None:
                dissent[other] = want
            if len(dissent) == 2:
                break
        if not dissent:
            return Ruling(reply)
        self.dismiss(solver)
        other, want = next(iter(dissent.items()))
        wrong = Failure(Status.WRONG, f"got {reply.cost}, want {want}", reply.cost)
        return Ruling(wrong, other.name)

    def learn(self, solver: SolverCommand, cost: Callable[[int], int | None]) -> None:
        """Take `cost(n)` as this solver's answer for 1..n, and check against that before others.

        Where `cost` returns None, the solver is called as usual.
        """
        self._known[solver] = cost
        self._panel.sort(key=lambda member: member not in self._known)

    def dismiss(self, *solvers: SolverCommand) -> None:
        self._panel = [member for member in self._panel if member not in solvers]

    def _answer(
        self, solver: SolverCommand, lo: int, hi: int, is_second_opinion: bool
    ) -> int | None:
        if lo == 1 and solver in self._known and (cost := self._known[solver](hi)) is not None:
            return cost
        # A second opinion is rare, so it is worth a slow call.
        if hi - lo + 1 > solver.limit // (1 if is_second_opinion else REFEREE_LIMIT_DIVISOR):
            return None
        if (solver, lo, hi) not in self._answers:
            reply = self._workers.ask(solver, Task.ANSWER, lo, hi, self._timeout).reply
            self._answers[solver, lo, hi] = reply.cost if isinstance(reply, Answer) else None
            if isinstance(reply, Failure):
                self.dismiss(solver)
        return self._answers[solver, lo, hi]
