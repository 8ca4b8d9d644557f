"""Solvers that exist only on paper: their counts and times are formulas, so no clock is read."""

from dataclasses import dataclass, field, replace

from experiments.benchmark.running import prepare_to_time
from experiments.benchmark.store.manifest import SolverRecord, new_manifest, write_manifest
from experiments.benchmark.store.writing import write_rows
from experiments.measure.caller import Caller
from experiments.measure.history import History
from experiments.measure.plan import make_plan
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample, WorkCount
from experiments.measure.runner import run_plan
from experiments.measure.settings import BUDGET, Settings
from experiments.workers.pool import Outcome
from experiments.workers.protocol import (
    BROKEN_OFF,
    Answer,
    Failure,
    Loading,
    PeakMemory,
    Ready,
    SolverCommand,
    Status,
    StepCount,
    Task,
    Timing,
    death,
)


@dataclass
class OnPaper:
    """The cost of 1..n is 7n."""

    steps: object  # a function of n
    pace: float = 1e-7  # seconds a step
    claimed: str = ""
    limit: int = 1000
    is_ours: bool = True
    hidden: object = lambda n: 0  # seconds that no count sees
    faults: dict = field(default_factory=dict)  # from which n on, and the reply


DEFAULT = Settings(BUDGET, 10)


def command(name, limit=1000, is_ours=True):
    tasks = frozenset(Task) - {Task.OUTPUT}
    return SolverCommand(
        name, limit, (name,), tasks, takes_ranges=True, guest=(name,), is_ours=is_ours, cold_start=0
    )


PANEL = [command("weak", 2000), command("second", 5000), command("best", 10**18)]


class PaperWorkers:
    are_confined = False

    def __init__(self, solvers=(), slowdown=lambda: 1, **referees):
        """`slowdown` is asked for each call. A referee may be given one reply for everything."""
        self.solvers, self.slowdown, self.referees = dict(solvers), slowdown, referees
        self.running, self.timed = {}, []  # for each timing, its solver and its process

    def stop(self, solver):
        self.running.pop(solver.words, None)

    def load(self, solver, timeout):
        return Ready()

    def load_together(self, solvers, timeout):
        pass

    def ask(self, solver, task, lo, hi, timeout, loops=1, most_steps=0, exit_at=0):
        n = hi - lo + 1
        if solver.name == "yardstick":
            return Outcome(Timing(0, *[0.0004 * self.slowdown()] * 2))
        if not (own := self.solvers.get(solver.name)):
            return Outcome(self.referees.get(solver.name, Answer(7 * n)))
        if fault := next((reply for first, reply in own.faults.items() if n >= first), None):
            return Outcome(fault)
        if 0 < exit_at < own.steps(n):
            return Outcome(death(BROKEN_OFF))
        seconds = (own.steps(n) * own.pace + own.hidden(n)) * self.slowdown()
        if most_steps and not exit_at and seconds > timeout:
            return Outcome(Failure(Status.TIMEOUT, ""), timeout)
        if task is Task.LOADING:
            return Outcome(Loading(0, 1, 1, 0.0))
        if task is Task.TIME:
            self.timed.append((solver.name, self.running.setdefault(solver.words, object())))
            return Outcome(Timing(7 * n, seconds, seconds, loops), seconds * loops)
        is_memory = task is Task.MEMORY
        reply = PeakMemory(7 * n, 8 * n * n) if is_memory else StepCount(7 * n, own.steps(n))
        return Outcome(reply, 5 * seconds)


def measure(workers, settings=DEFAULT, before=(), seed=0):
    """The rows of a whole run, or those that it adds to the rows before."""
    histories = {
        command(name, own.limit, own.is_ours): History.of(name, before)
        for name, own in workers.solvers.items()
    }
    referee, rows = Referee(workers, settings.timeout, PANEL), []
    sizes = {}
    for solver, history in histories.items():
        with Caller(solver, workers, referee, settings.timeout, history) as caller:
            prepared = prepare_to_time(caller, settings)
        rows += prepared.new_counts
        sizes[solver] = prepared.sizes
    workers.timed.clear()
    plan = make_plan(sizes, settings, seed)
    return rows + list(run_plan(plan, histories, workers, referee, settings.timeout))


def write_run(folder, solvers, settings=DEFAULT, **options):
    records = tuple(
        SolverRecord(name, own.claimed, own.limit, entry=None if own.is_ours else "f")
        for name, own in solvers.items()
    )
    rows = measure(PaperWorkers(solvers, **options), settings)
    folder.mkdir(exist_ok=True)
    for kind in (Sample, WorkCount):
        write_rows(folder, kind, [row for row in rows if isinstance(row, kind)])
    manifest = new_manifest(settings, 0, records)
    write_manifest(folder, replace(manifest, ended=manifest.started))
    return folder
