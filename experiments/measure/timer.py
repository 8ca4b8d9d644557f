"""Time a solver once, and beside it the *yardstick*: a fixed loop that shows the machine's speed.

The Python solvers of a batch share one process, a `workers.host`. Every other solver has a worker
of its own. Either way, the request goes out through `workers.pool`.
"""

import math
from dataclasses import replace

from experiments.measure import yardstick
from experiments.measure.sizes import SHORTEST_SAMPLE
from experiments.workers.built_in import built_in_command
from experiments.workers.meters import TWO_ANSWERS
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import SolverCommand, Task, Timing

YARDSTICK = built_in_command(yardstick.SOLVER, yardstick.__file__)


class Timer:
    """Takes a run's timings, in new worker processes for each batch of them.

    A solver that fails or leaves a thread running could spoil the times of others. From then on it
    is timed in a process of its own.
    """

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self.batch = 0
        self._sharing: list[SolverCommand] = []  # the solvers that share this batch's process
        self._commands: dict[SolverCommand, SolverCommand] = {}  # how each is called in this batch
        self._apart: set[SolverCommand] = set()  # the solvers that may no longer share
        self._yardstick: float | None = None  # the yardstick's latest time

    def start_batch(self, batch: int, sharing: list[SolverCommand]) -> None:
        """Stop the last batch's workers. The solvers in `sharing` will share one new process."""
        self.batch, self._sharing = batch, [*sharing, YARDSTICK]
        self._start_anew()

    def sample(self, solver: SolverCommand, n: int, timeout: float) -> tuple[Outcome, float | None]:
        """Time a solver on 1..n. Return the outcome, and the seconds of a fixed reference loop.

        That loop is timed before and after the solver, and the mean shows how fast the machine was
        just then. It is None if the loop failed.
        """
        before = self._yardstick or self._time_yardstick()
        outcome = self._time(solver, n, timeout)
        if not solver.is_cold:  # the first loop is a warm-up, as is the call before it
            for _ in range(2):
                outcome = self._looped_if_short(solver, n, timeout, outcome)
        after = self._time_yardstick()
        return outcome, (before + after) / 2 if before and after else None

    def _looped_if_short(
        self, solver: SolverCommand, n: int, timeout: float, last: Outcome
    ) -> Outcome:
        """Time a loop of calls if the `last` timing was too short to trust, or else return it.

        The loop is sized to last SHORTEST_SAMPLE seconds.
        """
        if not isinstance(short := last.reply, Timing) or short.own_seconds >= SHORTEST_SAMPLE:
            return last
        loop = self._time(solver, n, timeout, math.ceil(SHORTEST_SAMPLE / short.own_seconds))
        differs = isinstance(loop.reply, Timing) and loop.reply.cost != short.cost
        return Outcome(TWO_ANSWERS if differs else loop.reply, last.spent + loop.spent)

    def _time(self, solver: SolverCommand, n: int, timeout: float, loops: int = 1) -> Outcome:
        """Time up to `loops` calls of a solver on 1..n, and return the outcome.

        A solver that fails or leaves a thread running is moved out of the shared process. If
        another user's solver there may be to blame, the timing is then taken again.
        """
        is_shared = solver in self._sharing
        if solver not in self._commands:
            self._commands[solver] = (
                self._shared_command(solver) if is_shared else solver.for_timing()
            )
        outcome = self._workers.ask(self._commands[solver], Task.TIME, 1, n, timeout, loops)
        if isinstance(outcome.reply, Timing) and not outcome.reply.disturbs:
            return outcome
        # A failure counts only if no other user's code can have caused it.
        is_its_fault = all(each.is_ours for each in self._sharing if each != solver)
        if is_shared:
            self._apart.add(solver)
            self._start_anew()
        return outcome if is_its_fault or not is_shared else self._time(solver, n, timeout, loops)

    def _time_yardstick(self) -> float | None:
        reply = self._time(YARDSTICK, yardstick.N, YARDSTICK.load_seconds).reply
        self._yardstick = reply.own_seconds if isinstance(reply, Timing) else None
        return self._yardstick

    def _shared_command(self, solver: SolverCommand) -> SolverCommand:
        """Start this batch's shared process, and return the command that calls the solver in it.

        In odd batches, the next batch's process is loaded at the same time and then waits. The
        batch's number is in the command only so that the pool tells the two apart.
        """
        shared, batch = solver.hosted(self._sharing), self.batch
        own, next_ = (replace(shared, words=(*shared.words, str(b))) for b in (batch, batch + 1))
        self._workers.load_together([own, next_] if batch % 2 else [own], 0)
        return own

    def _start_anew(self) -> None:
        """Stop the workers in use, so that the next sample starts new ones."""
        self._sharing = [each for each in self._sharing if each not in self._apart]
        self._yardstick = None
        while self._commands:
            self._workers.stop(self._commands.popitem()[1])
