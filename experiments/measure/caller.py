"""Calling one solver at sizes of the caller's choice, and having each answer judged."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack

from experiments.measure.history import History
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample, WorkCount
from experiments.measure.work import Work
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import Failure, Ready, Reply, SolverCommand, Status, Task
from experiments.workers.worker import CancelledError


class Caller(ExitStack):
    """The solver's workers end with it."""

    def __init__(
        self, solver: SolverCommand, workers: Workers, referee: Referee, timeout: float
    ) -> None:
        super().__init__()
        self.solver, self.workers, self.referee, self.timeout = solver, workers, referee, timeout
        self.history = History(solver.name)
        self.replies: dict[int, Reply] = {}  # to cold calls
        self._ahead: dict[int, Future[Outcome]] = {}
        self.callback(workers.stop, solver)
        self.loaded = workers.load(solver, timeout)
        self.declared = self.loaded if isinstance(self.loaded, Ready) else Ready()
        self.limit = self.declared.limit or solver.limit

    def ask(self, task: Task, n: int) -> Reply:
        """A wrong answer to a count is kept in the history, as one to a cold call is."""
        reply = self._judged(n, self._outcome(task, n))
        if task is Task.STEPS and isinstance(reply, Failure) and reply.status is Status.WRONG:
            self.history.record(WorkCount, n, lo=1, **vars(reply))
        return reply

    def cold(self, n: int) -> Reply:
        """It is made only once."""
        if n not in self.replies:
            outcome = self._outcome(Task.TIME, n)
            self.replies[n] = self._judged(n, outcome)
            self.history.record(Sample, n, spent=outcome.spent, **vars(self.replies[n]))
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

    def _outcome(self, task: Task, n: int) -> Outcome:
        if isinstance(self.loaded, Failure):
            return Outcome(self.loaded)
        if task not in self.solver.tasks:
            return Outcome(Failure(Status.SKIPPED, f"it has no task {task}"))
        if task is not Task.TIME or n not in self._ahead:
            return self.workers.ask(self.solver, task, 1, n, self.timeout)
        while not wait([self._ahead[n]], timeout=0.05).done:
            if self.workers.cancelled.is_set():
                raise CancelledError
        return self._ahead[n].result()

    def _judged(self, n: int, outcome: Outcome) -> Reply:
        return self.referee.judge(self.solver, 1, n, outcome.reply).reply
