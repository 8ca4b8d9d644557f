"""Turn the flags of `guessbench run` into a run that is ready to execute, new or resumed."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from modulefinder import ModuleFinder
from pathlib import Path
from typing import TYPE_CHECKING

from experiments import __version__
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.results import solver_named
from experiments.benchmark.report import write_report
from experiments.benchmark.running import execute_run
from experiments.benchmark.store.folder import lock_folder, new_folder, newest_folder, writing_to
from experiments.benchmark.store.manifest import (
    Manifest,
    SolverRecord,
    new_manifest,
    read_manifest,
    this_machine,
    write_manifest,
)
from experiments.benchmark.variants import Variant, with_studies_read
from experiments.measure.settings import BUDGET, CORE, QUICK_BUDGET, TIMEOUT, Settings
from experiments.text import notation
from experiments.workers.built_in import built_in_command
from experiments.workers.processes import scratch_folder
from experiments.workers.protocol import ROOT, SolverCommand
from solvers.inputs import InputError
from solvers.registry import Solver, best, get, registered

if TYPE_CHECKING:
    from experiments.benchmark.own_solvers import OwnSolver

MOST_REPEATS, MOST_SAMPLES = 1000, 100_000


@dataclass(frozen=True)
class RunRequest:
    """The flags of `guessbench run`. None means the default, or when resuming the saved value."""

    solvers: Sequence[str] | None
    solutions: Sequence[object]  # paths, functions and variants
    sizes: tuple[int, ...] | None
    budget: float | None
    timeout: float | None
    seed: int | None
    quick: bool
    out: Path | None
    resume: bool
    baseline: str | None = None
    repeats: int | None = None

    def __post_init__(self) -> None:
        notation.parse_fields(
            self,
            sizes=notation.parse_sizes,
            budget=notation.parse_seconds,
            timeout=notation.parse_seconds,
            seed=partial(notation.parse_number, least=0),
            out=notation.parse_path,
            baseline=os.fspath,
            repeats=notation.parse_number,
        )
        repeats = self.repeats or 0
        if repeats > MOST_REPEATS or repeats * len(self.sizes or ()) > MOST_SAMPLES:
            raise InputError(
                f"--repeats goes up to {MOST_REPEATS:,}, and to {MOST_SAMPLES:,} samples of a "
                "solver in all; give a smaller number"
            )
        object.__setattr__(self, "solutions", with_studies_read(self.solutions))


@dataclass(frozen=True)
class OpenRun:
    folder: Path
    manifest: Manifest
    commands: list[SolverCommand]
    scratch: Path

    def execute(self) -> None:
        try:
            execute_run(self.folder, self.manifest, self.commands, self.scratch)
        except KeyboardInterrupt:
            if not self.manifest.ended:  # or it would take the figures out of a finished report
                with suppress(OSError):
                    write_report(self.folder, load_results(self.folder), plot_format=None)
            raise


@contextmanager
def open_run(request: RunRequest) -> Iterator[OpenRun]:
    """Prepare a new or an unfinished run, and keep its folder locked during the `with` block."""
    with scratch_folder() as scratch:
        run = _resumed(request, scratch) if request.resume else _new(request, scratch)
        with lock_folder(run.folder, resume=request.resume):
            if not request.resume:
                with writing_to(run.folder):
                    write_manifest(run.folder, run.manifest)
            yield run


def _new(request: RunRequest, scratch: Path) -> OpenRun:
    chosen = _chosen(request)
    if request.sizes:
        # A size past one solver's limit becomes a skipped row. Past every limit, it is a mistake.
        (best() if request.solutions else chosen[-1]).check_size(request.sizes[-1])
    budget = request.budget or (QUICK_BUDGET if request.quick else BUDGET)
    settings = Settings(
        budget, request.timeout or TIMEOUT, request.sizes, request.quick, request.repeats or 0
    )
    own = _own_solvers(request, settings, scratch)
    commands = [*map(built_in_command, chosen), *(each.command for each in own)]
    baseline = request.baseline and solver_named(request.baseline, [each.name for each in commands])
    folder = request.out or new_folder()
    records = (*map(_built_in_record, chosen), *(each.record(folder) for each in own))
    manifest = replace(new_manifest(settings, request.seed or 0, records), baseline=baseline)
    for each in own:
        manifest.versions.update(each.tools | manifest.versions)
    return OpenRun(folder, manifest, commands, scratch)


def _resumed(request: RunRequest, scratch: Path) -> OpenRun:
    folder = request.out or newest_folder()
    manifest = read_manifest(folder)
    if (began := manifest.versions.get("guessbench")) != __version__:
        raise InputError(
            f"guessbench {began} began this run, and only that version can resume it; this is "
            f"{__version__}. `guessbench report` opens it as it is"
        )
    own = _own_solvers(request, manifest.settings, scratch)
    _refuse_changes(request, manifest, [each.record(folder).sha256 for each in own])
    given = {each.command.name: each for each in own}

    def command(record: SolverRecord) -> SolverCommand:
        if not record.entry:
            record.refuse_if_changed(_built_in_record(get(record.name)))
            return built_in_command(get(record.name))

        from experiments.benchmark.own_solvers import reload

        if record.name not in given:
            return reload(record, folder, manifest.settings.timeout, scratch)
        record.refuse_if_changed(given[record.name].record(folder))
        return given[record.name].command

    if request.baseline:  # it changes no sample
        names = [record.name for record in manifest.solvers]
        manifest = replace(manifest, baseline=solver_named(request.baseline, names))
    return OpenRun(folder, manifest, list(map(command, manifest.solvers)), scratch)


def _own_solvers(request: RunRequest, settings: Settings, scratch: Path) -> list["OwnSolver"]:
    if not request.solutions:  # then the run needs none of the code that reads users' files
        return []
    from experiments.benchmark.own_solvers import load_own_solvers

    return load_own_solvers(request.solutions, settings.timeout, scratch)


def _built_in_record(solver: Solver) -> SolverRecord:
    """Describe a built-in solver for run.json, with a hash of its file and of what that imports."""
    finder = ModuleFinder([str(ROOT)], excludes=["numpy"])
    finder.run_script(registered()[solver])
    files = sorted(filter(None, (vars(module)["__file__"] for module in finder.modules.values())))
    sha256 = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
    return SolverRecord(solver.name, solver.claimed, solver.limit, sha256=sha256)


def _chosen(request: RunRequest) -> list[Solver]:
    """Return the built-in solvers to measure: by default all, or four with --quick.

    If the user gives labelled solvers, as in a study file, the default is none.
    """
    names = request.solvers
    if names is None and any(isinstance(each, Variant) for each in request.solutions):
        return []
    if names is None and request.quick:
        names = CORE
    wanted = list(registered()) if names is None else [get(name) for name in names]
    return [solver for solver in registered() if solver in wanted]


def _refuse_changes(request: RunRequest, manifest: Manifest, hashes: list[str | None]) -> None:
    if manifest.machine != this_machine():
        raise InputError(
            f"the run began on another machine or Python ({manifest.machine}; this is "
            f"{this_machine()}), so the timings would not compare; start a new run"
        )
    if hashes and hashes != [record.sha256 for record in manifest.solvers if record.entry]:
        raise InputError("these solutions are not those of the run, or have changed; start anew")
    saved = manifest.settings
    named = None if request.solvers is None else [solver.name for solver in _chosen(request)]
    for flag, given, kept in (
        ("--quick", request.quick or None, saved.quick),
        ("--solvers", named, [record.name for record in manifest.solvers if not record.entry]),
        ("--n", request.sizes, saved.sizes),
        ("--budget", request.budget, saved.budget),
        ("--repeats", request.repeats, saved.repeats),
        ("--timeout", request.timeout, saved.timeout),
        ("--seed", request.seed, manifest.seed),
    ):
        if given is not None and given != kept:
            raise InputError(f"--resume keeps the saved settings, and {flag} differs; leave it out")
