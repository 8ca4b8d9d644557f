"""Calling solutions and having their answers judged, with every cold call made only once."""

from collections import defaultdict
from dataclasses import replace
from typing import Self

from experiments.measure.history import History
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import (
    Failure,
    Ready,
    Reply,
    SolverCommand,
    Status,
    StepCount,
    Task,
)

LEETCODE_LIMIT = 200  # the largest n that the judge asks


class Caller:
    """For the solvers of one file. Their workers end with it."""

    def __init__(
        self,
        workers: Workers,
        referee: Referee,
        timeout: float,
        max_n: int | None,
        stops_if_steep: bool = False,
    ) -> None:
        self.stops_if_steep = stops_if_steep
        self.steep: dict[SolverCommand, tuple[int, float]] = {}  # an n, and its steps over n - 1's
        self.workers, self.referee, self.timeout, self.max_n = workers, referee, timeout, max_n
        self.top = max_n or LEETCODE_LIMIT  # the largest n that a solution has to get right
        self.replies: dict[SolverCommand, dict[int, Reply]] = defaultdict(dict)  # to cold calls
        self._histories: dict[SolverCommand, History] = {}
        self.asked: dict[SolverCommand, set[int]] = defaultdict(set)  # cold or warm
        self.wrong: dict[SolverCommand, dict[int, Failure]] = defaultdict(dict)  # in any cold call
        self._loaded: dict[SolverCommand, Ready | Failure] = {}
        self._counts: dict[tuple[SolverCommand, Task, int], Reply] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_all()

    def stop_all(self) -> None:
        for solver in self._loaded:
            self.workers.stop(solver)

    def load(self, solver: SolverCommand) -> Ready | Failure:
        if solver not in self._loaded:
            self._loaded[solver] = self.workers.load(solver, self.timeout)
        return self._loaded[solver]

    def limit(self, solver: SolverCommand) -> int:
        """A solver that declares a limit is not asked past it."""
        ready = self.load(solver)
        return ready.limit if isinstance(ready, Ready) and ready.limit else solver.limit

    def history(self, solver: SolverCommand) -> History:
        return self._histories.setdefault(solver, History(solver.name))

    def cold(self, solver: SolverCommand, n: int) -> Reply:
        if n not in self.replies[solver]:
            outcome = self.ask(solver, Task.TIME, n)
            self.replies[solver][n] = outcome.reply
            self.history(solver).record(Sample, n, spent=outcome.spent, **vars(outcome.reply))
        return self.replies[solver][n]

    def is_quick(self, solver: SolverCommand, n: int, seconds: float) -> bool:
        """Whether a cold call has been made at n, and took less than that."""
        samples = self.history(solver).samples
        return n in self.replies[solver] and samples[n][0].spent < seconds

    def count(self, solver: SolverCommand, task: Task, n: int) -> StepCount | None:
        """The steps, even if they led to a wrong answer."""
        if (solver, task, n) not in self._counts:
            self._counts[solver, task, n] = self._call(solver, task, n).reply
            self._judge(solver, task, n, self._counts[solver, task, n])
        reply = self._counts[solver, task, n]
        return reply if isinstance(reply, StepCount) else None

    def ask(self, solver: SolverCommand, task: Task, n: int) -> Outcome:
        outcome = self._call(solver, task, n)
        self.asked[solver].add(n)
        return replace(outcome, reply=self._judge(solver, task, n, outcome.reply))

    def _call(self, solver: SolverCommand, task: Task, n: int) -> Outcome:
        if isinstance(failure := self.load(solver), Failure):
            return Outcome(failure)
        return self.workers.ask(solver, task, 1, n, self.timeout)

    def _judge(self, solver: SolverCommand, task: Task, n: int, reply: Reply) -> Reply:
        reply = self.referee.judge(solver, 1, n, reply).reply
        if task is not Task.WARM and isinstance(reply, Failure) and reply.status is Status.WRONG:
            self.wrong[solver].setdefault(n, reply)
        return reply
