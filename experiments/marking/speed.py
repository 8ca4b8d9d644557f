"""A Python solution's time against the baseline's. It has workers of its own, so that it can be
taken on a spare core while the solution is being tried."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import chain
from threading import Event

from experiments.measure.estimates import STUDENT, speed_sentence
from experiments.measure.history import History
from experiments.measure.plan import Repeats, batches, first_calls
from experiments.measure.referee import Referee
from experiments.measure.runner import run_jobs
from experiments.measure.settings import BASELINE, Settings
from experiments.solutions.choosing.caller import Caller
from experiments.solutions.choosing.failures import (
    best_loading,
    for_measuring,
)
from experiments.solutions.choosing.sizes import FIRST_SIZES
from experiments.solutions.found import FoundFunction
from experiments.solutions.looping import for_timing
from experiments.workers.built_in import built_in_command
from experiments.workers.pool import Workers
from experiments.workers.protocol import Failure, Status
from experiments.workers.worker import CancelledError
from solvers.registry import get

COMPARED_AT = 64
SLOW_CALL = 0.3  # seconds


class Comparison:
    def __init__(self, function: FoundFunction, caller: Caller) -> None:
        self._function, self._caller = function, caller
        self._thread, self._cancelled = ThreadPoolExecutor(1), Event()
        self._future: Future[str | Failure] | None = None

    def start(self) -> "Future[str | Failure]":
        self._future = self._future or self._thread.submit(self._work)
        return self._future

    def result(self) -> str | Failure:
        """A sentence, if there is one to say; or a wrong answer that turned up."""
        while not wait([self.start()], timeout=0.1).done:
            if self._caller.workers.cancelled.is_set():
                raise CancelledError
        return self.start().result()

    def close(self) -> None:
        self._cancelled.set()
        self._thread.shutdown()

    def _work(self) -> str | Failure:
        timeout = self._caller.timeout
        with Workers(self._caller.workers.scratch, cancelled=self._cancelled) as workers:
            caller = Caller(workers, Referee(workers, timeout), timeout, FIRST_SIZES[-1])
            return _compare(self._function, caller)


def _compare(function: FoundFunction, caller: Caller) -> str | Failure:
    solver = for_measuring(best_loading(function, caller), caller)
    for n in (14, COMPARED_AT):  # an exponential solver is slow at the first already
        if isinstance(caller.cold(solver, n), Failure) or not caller.is_quick(solver, n, SLOW_CALL):
            return ""
    solver, remark = for_timing(solver, caller)
    own, other = History(function.name), History(BASELINE)
    histories = {solver: own, built_in_command(get(BASELINE)): other}
    settings, plans = (
        Settings(0, caller.timeout, (n,)),
        dict.fromkeys(histories, Repeats({n: [(n, 1)]})),
    )
    firsts = (first_calls(*pair, settings, 0) for pair in histories.items())
    jobs = chain(*firsts, batches(histories, plans, min(STUDENT), caller.timeout))
    for row in run_jobs(jobs, caller.workers, caller.referee):
        if row.solver != BASELINE and row.status is Status.WRONG:
            return Failure(row.status, row.detail)
    if not (ratio := own.ratios_to(other).get(n)):
        return ""
    said = speed_sentence(own.name, other.name, n, ratio)
    return f"{said}; {remark}" if remark else said
