"""Calling one solver at sizes of the caller's choice, and having each answer judged."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack

from experiments.measure.history import History
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample
from experiments.measure.work import Work
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import Failure, Ready, Reply, SolverCommand, Status, Task
from experiments.workers.worker import CancelledError


class Caller(ExitStack):
    """Calls one solver. Leaving it as a context ends the solver's workers."""

    def __init__(
        self,
        solver: SolverCommand,
        workers: Workers,
        referee: Referee,
        timeout: float,
        history: History | None = None,
    ) -> None:
        super().__init__()
        self.solver, self.workers, self.referee, self.timeout = solver, workers, referee, timeout
        self.history = history or History(solver.name)
        self.replies: dict[int, Reply] = {}  # to cold calls
        self._ahead: dict[int, Future[Outcome]] = {}
        self.callback(workers.stop, solver)
        self.callback(workers.stop, solver.for_timing())
        self.loaded = workers.load(solver, timeout)
        self.declared = self.loaded if isinstance(self.loaded, Ready) else Ready()
        self.limit = self.declared.limit or solver.limit

    def call(self, task: Task, n: int, lo: int = 1, most_steps: int = 0) -> Outcome:
        """One call on n numbers from lo up. A wrong answer comes back as a failure."""
        if isinstance(self.loaded, Failure):
            return Outcome(self.loaded)
        if task not in self.solver.tasks:
            return Outcome(Failure(Status.SKIPPED, f"it has no task {task}"))
        asked = self.solver.for_timing() if task is Task.TIME else self.solver
        hi = lo + n - 1
        outcome = self.workers.ask(asked, task, lo, hi, self.timeout, most_steps=most_steps)
        return self._judged(lo, hi, outcome)

    def ask(self, task: Task, n: int) -> Reply:
        return self.call(task, n).reply

    def cold(self, n: int) -> Reply:
        """The reply to a cold call, which is made only once for each n."""
        if n not in self.replies:
            outcome = self._made_ahead(n) if n in self._ahead else self.call(Task.TIME, n)
            self.replies[n] = outcome.reply
            self.history.record(Sample, n, spent=outcome.spent, **vars(outcome.reply))
        return self.replies[n]

    def ask_ahead(self, sizes: Iterable[int]) -> None:
        """Have these cold calls made meanwhile, by a second worker."""
        spare = self.enter_context(self.workers.twin())
        thread = self.enter_context(ThreadPoolExecutor(1))
        self.callback(spare.cancelled.set)
        for n in sizes:
            self._ahead[n] = thread.submit(spare.ask, self.solver, Task.TIME, 1, n, self.timeout)

    def work(self) -> Work:
        """What its calls are taken to need, by the counts so far."""
        return Work(self.solver, self.history)

    def _made_ahead(self, n: int) -> Outcome:
        while not wait([self._ahead[n]], timeout=0.05).done:
            if self.workers.cancelled.is_set():
                raise CancelledError
        return self._judged(1, n, self._ahead[n].result())

    def _judged(self, lo: int, hi: int, outcome: Outcome) -> Outcome:
        return Outcome(self.referee.judge(self.solver, lo, hi, outcome.reply).reply, outcome.spent)
