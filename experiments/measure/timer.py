"""In which process a sample is taken, and the yardstick's time beside it."""

from dataclasses import replace

from experiments.measure import yardstick
from experiments.workers.built_in import built_in_command
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import SolverCommand, Task, Timing

YARDSTICK = built_in_command(yardstick.SOLVER, yardstick.__file__)
YARDSTICK_EVERY = 0.005  # seconds of samples


class Timer:
    """Takes samples, with new workers for each batch. A solver that may spoil others is alone."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self.batch = 0
        self._company: list[SolverCommand] = []  # those that share the batch's process
        self._commands: dict[SolverCommand, SolverCommand] = {}  # each solver's, in this batch
        self._apart: set[SolverCommand] = set()
        self._yardstick: float | None = None  # its last time
        self._since = 0.0

    def start_batch(self, batch: int, company: list[SolverCommand]) -> None:
        """The solvers of `company` are to share one new process."""
        self.batch, self._company = batch, [*company, YARDSTICK]
        self._start_anew()

    def time(self, solver: SolverCommand, n: int, timeout: float, loops: int = 1) -> Outcome:
        is_shared = solver in self._company
        if solver not in self._commands:
            self._commands[solver] = self._seat(solver) if is_shared else solver.for_timing()
        outcome = self._workers.ask(self._commands[solver], Task.TIME, 1, n, timeout, loops)
        if isinstance(outcome.reply, Timing) and not outcome.reply.disturbs:
            return outcome
        # A failure counts only if no other user's code can have caused it.
        is_own = all(each.is_ours for each in self._company if each != solver)
        if is_shared:
            self._apart.add(solver)
            self._start_anew()
        return outcome if is_own or not is_shared else self.time(solver, n, timeout, loops)

    def with_yardstick(
        self, solver: SolverCommand, n: int, timeout: float, loops: int
    ) -> tuple[Outcome, float | None]:
        """Also the mean of the yardstick's times before and after, unless the sample is short."""
        before = self._yardstick or self._time_yardstick()
        outcome = self.time(solver, n, timeout, loops)
        self._since += outcome.spent
        after = self._time_yardstick() if self._since > YARDSTICK_EVERY else before
        return outcome, before and after and (before + after) / 2

    def _time_yardstick(self) -> float | None:
        reply = self.time(YARDSTICK, yardstick.N, YARDSTICK.load_seconds).reply
        self._yardstick = reply.seconds - reply.waited if isinstance(reply, Timing) else None
        self._since = 0.0
        return self._yardstick

    def _seat(self, solver: SolverCommand) -> SolverCommand:
        """The processes of two batches start together, which on two cores takes half as long."""
        shared, batch = solver.hosted(self._company), self.batch
        own, next_ = (replace(shared, words=(*shared.words, str(b))) for b in (batch, batch + 1))
        self._workers.load_together([own, next_] if batch % 2 else [own], 0)
        return own

    def _start_anew(self) -> None:
        self._company = [each for each in self._company if each not in self._apart]
        self._yardstick = None
        while self._commands:
            self._workers.stop(self._commands.popitem()[1])
