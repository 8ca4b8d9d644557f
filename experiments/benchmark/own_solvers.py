"""A user's own solvers in a run: how each is started, and how run.json records it."""

import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from experiments.benchmark.own_files import (
    as_recorded,
    code_hash,
    file_of,
    files_in,
    function_hash,
    path_of_record,
    program_hash,
    recorded_path,
)
from experiments.benchmark.store.manifest import SolverRecord, common_ending
from experiments.benchmark.variants import Variant, errors_about, read_study
from experiments.measure.caller import Caller
from experiments.measure.referee import Referee
from experiments.solutions.compiled.c import CPP, C
from experiments.solutions.contents import toolchain_versions
from experiments.solutions.entries import Entry, entries_of, flaws_of, read_files
from experiments.solutions.files import UserFile
from experiments.solutions.found import FoundFunction, Shape, load_description
from experiments.solutions.python import other_python, sent_functions
from experiments.text.display import numbered, print_error, printable
from experiments.workers.pool import Workers
from experiments.workers.protocol import Answer, CannotRun, Failure, Ready, SolverCommand
from solvers.inputs import InputError
from solvers.registry import names

_USE_A_STUDY = (
    "if it reads n and prints the cost, name it in a study file, with a line such as "
    'program = "go run {}" or program = "./mine {n}"'
)


@dataclass(frozen=True)
class OwnSolver:
    file: UserFile
    function: FoundFunction
    command: SolverCommand
    claimed: str
    built: Ready  # what the worker of the timed build says of that
    tools: dict[str, str] = field(default_factory=dict)  # versions, by the compiler or runtime
    variant: Variant | None = None

    @property
    def path(self) -> Path:
        return self.file.path.resolve()

    def named(self, name: str) -> "OwnSolver":
        return replace(self, command=replace(self.command, name=name))

    def record(self, folder: Path) -> SolverRecord:
        function, file, study = self.function, self.file, self.variant and self.variant.study
        record = SolverRecord(
            self.command.name,
            self.claimed,
            self.command.limit,
            entry=function.entry,
            caveat=function.caveat,
            build=program_hash(file.program) if file.program else self.built.build or None,
            command=as_recorded(file.program) or self.built.command or None,
            flags=as_recorded(file.flags),
            version="; ".join(self.tools.values()),
            is_program=function.shape is Shape.PROGRAM,
            is_translated=self.built.is_translated,
            is_labelled=bool(self.variant),
            study=recorded_path(study, folder) if study else None,
        )
        if self.path.suffix == sent_functions.SUFFIX:  # it has no file to go back to
            return replace(record, sha256=function_hash(load_description(self.path).pickled))
        path = recorded_path(self.path, folder)
        return replace(record, file=path, line=function.line, sha256=code_hash(self.path))


def load_own_solvers(sources: Sequence[object], timeout: float, scratch: Path) -> list[OwnSolver]:
    """Find the user's solvers in these files, folders, functions and labelled variants.

    Each gets a name that no other solver has.
    """
    once = {each if isinstance(each, str | Path) else id(each): each for each in sources}
    own_solvers = list[OwnSolver]()
    with Workers(scratch) as workers:
        referee = Referee(workers, timeout)
        for source in once.values():
            if isinstance(source, Variant):
                own_solvers.append(_variant(source, workers, referee, timeout))
                continue
            for file, needed in files_in(source, scratch):
                found = _solvers_in(file, needed, workers, referee, timeout)
                own_solvers += (each.named(_name_by_file(each, len(found))) for each in found)
    if not own_solvers:
        raise InputError("there is no solver in that folder; name a file that holds one")
    versions = cache(toolchain_versions)  # each asks a compiler, so once for a language is enough
    return [
        replace(own, tools=versions(own.function.language) | own.tools)
        for own in _told_apart(own_solvers)
    ]


def _variant(variant: Variant, workers: Workers, referee: Referee, timeout: float) -> OwnSolver:
    with errors_about(variant.label):
        file, needed = file_of(variant, workers.scratch)
        python = {"python": other_python.version_of(file.python)} if file.python else {}
        own, *others = found = _solvers_in(file, needed, workers, referee, timeout)
        if others:
            entries = ", ".join(each.function.entry for each in found)
            raise InputError(f"{file.shown} holds several solvers ({entries}); name one as entry")
        if file.flags and own.function.language not in (C.name, CPP.name):
            raise InputError("`flags` is for C and C++; give any other command as `program`")
    return replace(own.named(variant.label), variant=variant, tools=python)


def _name_by_file(own: OwnSolver, solvers_in_file: int) -> str:
    """Return a name for a user's solver: the one that it declares, or else that of its file.

    The function is added, as in "mine.py:solve", if the user named it or the file has several
    solvers.
    """
    suffix = f":{own.function.entry}" if solvers_in_file > 1 or own.file.wanted else ""
    return printable(own.command.name or Path(own.file.shown).name + suffix).strip()


def _solvers_in(
    file: UserFile, needed: list[Path], workers: Workers, referee: Referee, timeout: float
) -> list[OwnSolver]:
    """The solvers in one file. If it has both a function and a program, the function is taken."""
    read = read_files([file], needed, workers.scratch)
    entries = entries_of(read, programs_last=True)
    if flaws_of(read, entries):
        flaw = read[file].flaw + f"; {_USE_A_STUDY}" * read[file].needs_a_command
        if read[file].language == "python":
            flaw += f". It was read by Python {platform.python_version()}; a study can name another"
        raise InputError(f"cannot use {file.shown}: {flaw}")
    kept = []
    for entry in entries:
        entry = _with_its_set_up(entry, workers, referee, timeout)
        with Caller(entry.function.command, workers, referee, timeout) as caller:
            if _solves(entry, caller):
                kept.append(_own_solver(entry, caller))
    if file.is_named and not kept:
        functions = [each.entry for each in read[file].functions] or read[file].names
        cure = f"FILE:NAME or an entry can name {printable(', '.join(functions))}"
        raise InputError(
            f"cannot use {file.shown}: no solver was found{file.wanted and f' for {file.wanted}'}; "
            + (cure if functions else "it defines no function")
        )
    return kept


def _with_its_set_up(entry: Entry, workers: Workers, referee: Referee, timeout: float) -> Entry:
    """Return `entry`, or a version that runs its whole file if the solver fails otherwise.

    Top-level code that seems only to try the solver out is normally skipped, but it may set up
    something that the solver needs.
    """
    function = entry.function
    if not function.as_written:
        return entry
    with Caller(function.command, workers, referee, timeout) as caller:
        sizes = range(1, 6) if function.needs else ()
        is_right = isinstance(caller.loaded, Ready) and all(
            isinstance(caller.cold(n), Answer) for n in sizes
        )
    return entry if is_right else replace(entry, function=function.as_written)


def _solves(entry: Entry, caller: Caller) -> bool:
    """Whether a user's function is a solver: it is named as one, or gets one of n = 2..5 right."""
    if isinstance(caller.loaded, CannotRun):
        raise InputError(f"cannot use {entry.file.shown}: {caller.loaded.detail}")
    if entry.is_sure or any(isinstance(caller.cold(n), Answer) for n in range(2, 6)):
        return True
    name, last = printable(f"{entry.file.shown}:{entry.function.entry}"), caller.cold(5)
    seen = f" (at n = 5, {last.detail})" if isinstance(last, Failure) else ""
    print_error(f"{name} is left out; it never matches the right costs{seen}")
    return False


def _own_solver(entry: Entry, caller: Caller) -> OwnSolver:
    solver = caller.solver
    built = caller.workers.load(solver.for_timing(), 0) if solver.timing_words else caller.loaded
    if isinstance(built, CannotRun):
        raise InputError(f"cannot build {entry.file.shown} for timing: {built.detail}")
    return OwnSolver(
        entry.file,
        entry.function,
        replace(solver, name=caller.declared.name, limit=caller.limit),
        printable(caller.declared.claimed),
        built if isinstance(built, Ready) else Ready(),
    )


def _told_apart(solvers: list[OwnSolver]) -> Iterator[OwnSolver]:
    """Give each solver a name that no other has, even apart from case, which spreadsheets ignore.

    Files of one name get their folders in front. Any other namesakes get a number behind.
    """
    labels = [each.command.name for each in solvers if each.variant]
    taken = {name.casefold() for name in (*names(), *labels)}
    for own in solvers:
        if own.variant:
            yield own
            continue
        name, parts = own.command.name, own.path.parts
        namesakes = {each.path for each in solvers if each.command.name == name} - {own.path}
        if namesakes and name.startswith(own.path.name):
            shared = max(common_ending(own.path, other) for other in namesakes)
            name = printable("/".join([*parts[-1 - shared : -1], name]))
        name = next(each for each in numbered(name) if each.casefold() not in taken)
        taken.add(name.casefold())
        yield own.named(name)


def reload(record: SolverRecord, folder: Path, timeout: float, scratch: Path) -> SolverCommand:
    """Load a user's solver again to resume a run. Raise InputError if it is gone or has changed."""
    if not (record.study or (record.file and not record.is_labelled)):
        raise InputError(f"{record.name} was given from Python; resume there, and give it again")
    if not (path := path_of_record(record.study or str(record.file), folder)).is_file():
        raise InputError(f"{record.name} is no longer at {path}; put it back to resume")
    sources: Sequence[object] = [f"{path}:{record.entry}"]
    if not record.study:
        record.refuse_if_changed(replace(record, sha256=code_hash(path)))
    elif not (sources := [each for each in read_study(path) if each.label == record.name]):
        raise InputError(f"{record.name} is no longer in {path}; put it back to resume")
    found = load_own_solvers(sources, timeout, scratch)
    same = next((each for each in found if each.function.line == record.line), found[0])
    record.refuse_if_changed(same.record(folder))
    return replace(same.command, name=record.name)
