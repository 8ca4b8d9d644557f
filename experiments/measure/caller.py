"""Make single calls of one solver and check their answers, for step counting and `check`."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from threading import Event

from experiments.measure.history import History
from experiments.measure.parallel import result_of, sharing_out
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import Failure, Ready, Reply, SolverCommand, Status, Task


class Caller(ExitStack):
    """Calls one solver in a worker process, and checks each answer against another solver's.

    Use it in a `with` block, which stops the solver's workers at the end.
    """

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
        self.replies: dict[int, Reply] = {}  # the reply to each cold call so far, by n
        self.has_overrun = False  # a counted call was let run to its end, and timed out
        self._ahead: dict[int, Future[Outcome]] = {}
        self.callback(workers.stop, solver)
        self.callback(workers.stop, solver.for_timing())
        self.loaded = workers.load(solver, timeout)
        self.declared = self.loaded if isinstance(self.loaded, Ready) else Ready()
        self.limit = self.declared.limit or solver.limit

    def call(
        self, task: Task, n: int, lo: int = 1, most_steps: int = 0, exit_at: int = 0
    ) -> Outcome:
        """Call the solver on the n numbers from lo up. A wrong answer comes back as a failure."""
        if isinstance(self.loaded, Failure):
            return Outcome(self.loaded)
        if task not in self.solver.tasks:
            return Outcome(Failure(Status.SKIPPED, f"it has no task {task}"))
        asked = self.solver.for_timing() if task is Task.TIME else self.solver
        hi = lo + n - 1
        outcome = self.workers.ask(asked, task, lo, hi, self.timeout, 1, most_steps, exit_at)
        return self._judged(lo, hi, outcome)

    def ask(self, task: Task, n: int) -> Reply:
        return self.call(task, n).reply

    def cold(self, n: int) -> Reply:
        """Time one call on 1..n that no cache from earlier calls can help, and return the reply.

        The reply is remembered, so the call is made only once for each n.
        """
        if n not in self.replies:
            outcome = self._made_ahead(n) if n in self._ahead else self.call(Task.TIME, n)
            self.replies[n] = outcome.reply
            self.history.record(Sample, n, spent=outcome.spent, **vars(outcome.reply))
        return self.replies[n]

    @contextmanager
    def asking_ahead(self, sizes: Iterable[int], cores: int) -> Iterator[None]:
        """Start calls of the solver at these sizes in the background, if `cores` is more than 1.

        The calls start in the order given. Inside the `with` block, `self.cold(n)` returns their
        replies.
        """

        def call(n: int, workers: Workers) -> Outcome:
            return workers.ask(self.solver, Task.TIME, 1, n, self.timeout)

        with ExitStack() as stack:
            if cores > 1:
                done = Event()
                twins = [stack.enter_context(self.workers.twin(done)) for _ in range(cores)]
                start = stack.enter_context(sharing_out(twins, call, done))
                stack.callback(self._ahead.clear)
                self._ahead.update((n, start(n)) for n in sizes)
            yield

    def _made_ahead(self, n: int) -> Outcome:
        return self._judged(1, n, result_of(self._ahead[n], self.workers.cancelled))

    def _judged(self, lo: int, hi: int, outcome: Outcome) -> Outcome:
        return Outcome(self.referee.judge(self.solver, lo, hi, outcome.reply).reply, outcome.spent)
