"""Keep one worker for each command, started when first needed and replaced after a failure."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Self

from experiments.workers.protocol import (
    OUTSIDE_SIGNALS,
    Failure,
    Ready,
    Reply,
    Request,
    SolverCommand,
    Task,
)
from experiments.workers.worker import Setting, Worker

MEMORY_CAP = 2 * 2**30  # bytes, for a worker and its children together


@dataclass(frozen=True)
class Outcome:
    """A worker process's reply to one request, and the seconds spent waiting for it."""

    reply: Reply
    spent: float = 0.0  # seconds from request to reply, with any loading of the solver


class Workers:
    """A pool of the processes that run solvers. Solvers with the same command line share one.

    Only one thread may use a pool. Another thread can stop its work by setting `cancelled`.
    """

    def __init__(
        self,
        scratch: Path,
        memory_cap: int = MEMORY_CAP,
        cancelled: Event | None = None,
        setting: Setting | None = None,
    ) -> None:
        self.scratch, self._memory_cap, self._setting = scratch, memory_cap, setting or Setting()
        self.cancelled = cancelled or Event()
        self._running: dict[tuple[str, ...], Worker] = {}
        self._loaded: dict[tuple[str, ...], Ready] = {}
        self._notes: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            while self._running:
                stack.callback(self._running.popitem()[1].stop)

    @property
    def are_confined(self) -> bool:
        """Whether the workers are in a sandbox, and so can write only to their own folders."""
        return bool(self._setting.rights)

    def twin(self, cancelled: Event) -> "Workers":
        """Return a new, empty pool with the same limits, for another thread to use."""
        return Workers(self.scratch, self._memory_cap, cancelled, self._setting)

    def load(self, solver: SolverCommand, timeout: float) -> Ready | Failure:
        """Start the solver's worker if need be, and wait until it is ready or has failed."""
        self._start(solver)
        if (words := solver.words) not in self._loaded:
            seconds = max(timeout, solver.load_seconds)
            ready = self._running[words].exchange("", seconds, self.cancelled).message
            if isinstance(ready, Failure):
                self.stop(solver)
                return ready
            assert isinstance(ready, Ready)
            self._loaded[words] = ready
        return self._loaded[words]

    def load_together(self, solvers: Sequence[SolverCommand], timeout: float) -> None:
        """Start the worker processes of several solvers at once, and wait until all have loaded.

        A failure to load is not reported here. It happens again at that solver's first request.
        """
        for solver in solvers:
            self._start(solver)
        for solver in solvers:
            self.load(solver, timeout)

    def ask(
        self,
        solver: SolverCommand,
        task: Task,
        lo: int,
        hi: int,
        timeout: float,
        loops: int = 1,
        most_steps: int = 0,
        exit_at: int = 0,
    ) -> Outcome:
        """Have the solver's worker process do a task on lo..hi, and return its reply.

        The call is made once more if something outside killed the worker, or if guessbench was
        suspended during a timing, as by Ctrl-Z.
        """
        request = Request(task, lo, hi, loops, solver.seat, most_steps, exit_at)
        outcome, was_paused = self._call(solver, request, timeout)
        is_killed = isinstance(outcome.reply, Failure) and outcome.reply.signal in OUTSIDE_SIGNALS
        if is_killed:
            self.stop(solver)
        if is_killed or (was_paused and task is Task.TIME):
            outcome, _ = self._call(solver, request, timeout)
        return outcome

    def notes(self, solver: SolverCommand) -> list[str]:
        """Return the remarks for the user that the solver's workers have sent so far."""
        return list(self._notes[solver.words])

    def stop(self, solver: SolverCommand) -> None:
        self._loaded.pop(solver.words, None)
        if worker := self._running.pop(solver.words, None):
            worker.stop()

    def _start(self, solver: SolverCommand) -> None:
        if (words := solver.words) not in self._running:
            on_note = self._notes[words].setdefault
            self._running[words] = Worker(
                words, self.scratch, self._memory_cap, on_note, self._setting
            )

    def _call(
        self, solver: SolverCommand, request: Request, timeout: float
    ) -> tuple[Outcome, bool]:
        """Send one request. Return its outcome, and whether guessbench was suspended meanwhile."""
        if isinstance(ready := self.load(solver, timeout), Failure):
            return Outcome(ready), False
        worker = self._running[solver.words]
        response = worker.exchange(f"{request}\n", timeout, self.cancelled)
        assert not isinstance(response.message, Ready)
        is_used_up = ready.single_use and request.task is not Task.WARM
        if is_used_up or not response.is_usable:
            self.stop(solver)
        return Outcome(response.message, response.spent), response.was_paused
