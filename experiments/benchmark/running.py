"""Carry out a run: count the solvers' steps, plan and take their timings, and study the game.

Each result is saved at once as a row of a CSV file, and work whose rows are already saved is
skipped. So the same code resumes a run.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from experiments.benchmark.analyse.findings import describe_failure
from experiments.benchmark.cores import on_all_cores
from experiments.benchmark.game_facts import EXPERIMENTS, Part
from experiments.benchmark.store.manifest import Manifest, SolverRecord, now, write_manifest
from experiments.benchmark.store.writing import (
    append_row,
    prepare_to_append,
    read_to_resume,
    write_rows,
)
from experiments.measure.caller import Caller
from experiments.measure.doubts import Doubt, TimingMethod, choose_method
from experiments.measure.history import History
from experiments.measure.ladder import climb, count_at
from experiments.measure.parallel import in_parallel
from experiments.measure.plan import Job, make_plan
from experiments.measure.referee import Referee
from experiments.measure.rows import Row, Sample, WorkCount
from experiments.measure.runner import Histories, is_done, run_plan
from experiments.measure.settings import Settings
from experiments.measure.sizes import SHORT_LIST, Sizes, choose_sizes
from experiments.text.display import print_error
from experiments.text.progress import IN_NOTEBOOK, tqdm
from experiments.workers.built_in import built_in_command
from experiments.workers.pool import Workers
from experiments.workers.protocol import OUTSIDE_SIGNALS, SolverCommand, Status
from solvers.formatting import format_count
from solvers.puzzle import Puzzle
from solvers.registry import best, get

LARGEST_TABLE = 1250  # it takes about a second
_BAR = "measuring {percentage:3.0f}%|{bar:30}| {elapsed}, {remaining} left{postfix}"


@dataclass(frozen=True)
class Prepared:
    """A solver that is ready to be timed: its step counts, its sizes, and how to call it."""

    new_counts: list[WorkCount]
    sizes: Sizes
    method: TimingMethod


def execute_run(
    folder: Path, manifest: Manifest, solvers: Sequence[SolverCommand], scratch: Path
) -> None:
    histories, has_lost_rows = _histories(folder, solvers)
    if not manifest.ended or has_lost_rows:
        manifest = _measure(folder, manifest, histories, scratch)
    broken = {history.name for history in histories.values() if history.is_broken}
    _compute(folder, broken, manifest.settings.is_brief)
    samples = sum(len(rows) for history in histories.values() for rows in history.samples.values())
    write_manifest(folder, replace(manifest, ended=manifest.ended or now(), samples=samples))


def _compute(folder: Path, broken: set[str], brief: bool) -> None:
    missing = [
        experiment for experiment in EXPERIMENTS if not (folder / experiment.kind.FILE).exists()
    ]
    for experiment in missing:
        if culprits := broken.intersection(experiment.relies_on):
            print_error(f"{experiment.kind.FILE} is left out, because {', '.join(culprits)} failed")
    parts = [(s.kind, part) for s in missing if broken.isdisjoint(s.relies_on) for part in s.parts]
    computed = on_all_cores([partial(_listed, part, brief) for _, part in parts])
    bar = tqdm(computed, total=len(parts), desc="computing", leave=False, disable=None)
    tables: dict[type[Row], list[Row]] = defaultdict(list)
    for (kind, _), rows in zip(parts, bar, strict=True):
        tables[kind] += rows
    for kind in filter(tables.get, tables):
        write_rows(folder, kind, tables[kind])


def _listed(part: Part, brief: bool) -> list[Row]:
    return list(part(brief))


def _histories(folder: Path, solvers: Sequence[SolverCommand]) -> tuple[Histories, bool]:
    """Load each solver's saved measurements to resume a run. Also return whether any were dropped.

    Those of a worker process that was killed from outside are dropped, also from the files, so that
    they are taken again.
    """
    names = [solver.name for solver in solvers]
    counts = read_to_resume(folder, WorkCount, names)
    samples = read_to_resume(folder, Sample, names)
    for warning in (*counts.warnings, *samples.warnings):
        print_error(f"warning: {warning}")
    rows: list[Sample | WorkCount] = [*counts.rows, *samples.rows]
    # A worker that was killed from outside says nothing of its solver, nor of the sizes skipped.
    killed = {row.solver for row in rows if row.signal in OUTSIDE_SIGNALS}
    void = {
        row
        for row in rows
        if row.solver in killed and (row.signal in OUTSIDE_SIGNALS or row.status is Status.SKIPPED)
    }
    prepare_to_append(folder, WorkCount, counts, without=void)
    prepare_to_append(folder, Sample, samples, without=void)
    kept = [row for row in rows if row not in void]
    return {solver: History.of(solver.name, kept) for solver in solvers}, bool(void)


def _measure(folder: Path, manifest: Manifest, histories: Histories, scratch: Path) -> Manifest:
    """Count each solver's steps, plan the samples, and take them. Return the updated run.json."""
    settings = manifest.settings

    def prepare(solver: SolverCommand, workers: Workers, referee: Referee) -> Prepared:
        with Caller(solver, workers, referee, settings.timeout, histories[solver]) as caller:
            return prepare_to_time(caller, settings)

    prepared = []
    with closing(in_parallel(prepare, [*histories], scratch, settings.timeout)) as counted:
        for each in tqdm(counted, "counting", len(histories), leave=False, disable=None):
            prepared.append(each)
            for row in each.new_counts:
                append_row(folder, row)
    records = map(_with_method, manifest.solvers, (each.method for each in prepared))
    write_manifest(folder, manifest := replace(manifest, solvers=tuple(records)))
    sizes = {each.method.command: each.sizes for each in prepared}
    plan = make_plan(sizes, settings, manifest.seed)
    _time(folder, plan, dict(zip(sizes, histories.values(), strict=True)), settings, scratch)
    return manifest


def prepare_to_time(caller: Caller, settings: Settings) -> Prepared:
    """Count a solver's steps, choose the sizes to time, and test it for caches and stored answers.

    A user's solver may have stored the answer for any size. So it is counted at each size that will
    be timed, or in a long list at the largest.
    """
    solver = caller.solver
    counts = list(climb(caller, solver.limit))
    sizes = choose_sizes(solver, caller.history, settings)
    timed = list(sizes.timed)
    if not solver.is_ours:
        counts += count_at(caller, timed[-1:] if len(timed) > SHORT_LIST else timed)
    return Prepared(counts, sizes, choose_method(caller, max(timed, default=0)))


def _time(
    folder: Path, plan: list[Job], histories: Histories, settings: Settings, scratch: Path
) -> None:
    """Take and save the samples that are still missing, under a bar that shows the time left."""
    jobs = [job for job in plan if not is_done(job, histories[job.solver])]
    # In a log file every redraw stays, so there the bar moves seldom.
    pace = 0.2 if IN_NOTEBOOK or sys.stderr.isatty() else 5
    total = sum(job.seconds for job in jobs) or 1
    bar = tqdm(total=total, bar_format=_BAR, mininterval=pace, miniters=0, smoothing=0)

    def with_progress() -> Iterator[Job]:
        for job in jobs:
            bar.set_postfix_str(f"{job.solver.name}, n = {format_count(job.n)}", refresh=False)
            yield job
            bar.update(min(job.seconds, total - bar.n))
        bar.set_postfix_str("", refresh=False)
        bar.n = total

    with bar, Workers(scratch) as workers:
        referee = _referee(workers, histories, settings)
        for sample in run_plan(with_progress(), histories, workers, referee, settings.timeout):
            append_row(folder, sample)
            if sample.status is Status.WRONG:
                bar.write(describe_failure(sample), file=sys.stderr)


def _with_method(record: SolverRecord, method: TimingMethod) -> SolverRecord:
    cold = (
        method.why_cold
        and f"{method.why_cold}, so each call is timed cold, which adds about 0.1 ms"
    )
    # On resuming, a cache may be full already, and so no longer show.
    keeps_answers = record.keeps_answers or method.why_not_ranked is Doubt.KEEPS_ANSWERS
    return replace(record, timing=cold or "", keeps_answers=keeps_answers)


def _referee(workers: Workers, histories: Histories, settings: Settings) -> Referee:
    """Return the checker that compares each timed answer with a different solver's.

    The solver with the largest limit checks the others quickly. But checking that one in turn, n by
    n, would take minutes for a long list of sizes, so one table supplies all those answers.
    """
    referee = Referee(workers, settings.timeout)
    referee.dismiss(*(solver for solver, history in histories.items() if history.is_broken))
    sizes = [n for n in settings.sizes or () if n <= LARGEST_TABLE]
    if len(sizes) > SHORT_LIST and built_in_command(best()) in histories:
        from solvers.table import Table  # NumPy is slow to import

        table = Table(Puzzle(1, sizes[-1]))
        costs = {n: int(table.cost(1, n)) for n in sizes}
        referee.learn(built_in_command(get("vectorized")), costs.get)
    return referee
