"""A user's own solvers in a run: how each is started, and how run.json records it."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from experiments.benchmark.store.manifest import SolverRecord, common_ending
from experiments.measure.caller import Caller
from experiments.measure.referee import Referee
from experiments.measure.settings import Settings
from experiments.solutions.archives import ZIP, Unpacker
from experiments.solutions.contents import is_source, toolchain_versions
from experiments.solutions.entries import Entry, entries_of, flaws_of, read_files
from experiments.solutions.files import UserFile, files_of, named_file
from experiments.solutions.found import FoundFunction, load_description
from experiments.solutions.needs import needed_by, used_by
from experiments.solutions.python import sent_functions
from experiments.text.display import numbered, print_error, printable
from experiments.workers.pool import Workers
from experiments.workers.protocol import Answer, CannotRun, Ready, SolverCommand
from solvers.inputs import InputError
from solvers.registry import names


@dataclass(frozen=True)
class OwnSolver:
    path: Path
    function: FoundFunction
    command: SolverCommand
    claimed: str
    built: Ready  # what the worker of the timed build says of that

    def named(self, file: UserFile, among: int) -> "OwnSolver":
        """After its file, unless it has declared a name."""
        suffix = f":{self.function.entry}" if among > 1 or file.wanted else ""
        name = printable(self.command.name or Path(file.shown).name + suffix).strip()
        return replace(self, command=replace(self.command, name=name))

    def record(self, folder: Path) -> SolverRecord:
        function = self.function
        record = SolverRecord(
            self.command.name,
            self.claimed,
            self.command.limit,
            entry=function.entry,
            caveat=function.caveat,
            build=self.built.build or None,
            command=self.built.command or None,
        )
        if self.path.suffix == sent_functions.SUFFIX:  # it has no file to go back to
            sha256 = hashlib.sha256(load_description(self.path).pickled).hexdigest()
            return replace(record, sha256=sha256)
        file = _relative(self.path, folder.resolve())
        return replace(record, file=file, line=function.line, sha256=_fingerprint(self.path))

    def versions(self) -> dict[str, str]:
        return toolchain_versions(self.function.language)


def load_own_solvers(words: Sequence[object], settings: Settings, scratch: Path) -> list[OwnSolver]:
    """The solvers in these files, each under a name that no other has."""
    for word in (os.fspath(each) for each in words if isinstance(each, str | os.PathLike)):
        if word == "-" or word.lower().endswith(ZIP):
            raise InputError(f"a run may have to read {word} again; save its code as a file first")
    own_solvers = list[OwnSolver]()
    with Workers(scratch) as workers:
        referee = Referee(workers, settings.timeout)
        for file, needed in _files(words, scratch):
            own_solvers += _solvers_in(file, needed, workers, referee, settings)
    if not own_solvers:
        raise InputError("there is no solver in that folder; name a file that holds one")
    return list(_told_apart(own_solvers))


def _files(words: Sequence[object], scratch: Path) -> Iterator[tuple[UserFile, list[Path]]]:
    """Each, with those that it may need."""
    once = {word if isinstance(word, str | Path) else id(word): word for word in words}
    for word in once.values():
        if not isinstance(word, str | os.PathLike):
            path, name = sent_functions.save_function(word, scratch)
            yield UserFile(path, name, name, is_named=True), []
        elif os.path.isdir(word):  # noqa: PTH112 - this never raises
            folder = UserFile(Path(word), str(Path(word)), str(Path(word)))
            files = list(files_of(folder, Unpacker(scratch), 0))
            needed = needed_by([file for file in files if not file.is_test])
            yield from ((file, needed) for file in files if not (file.skip or file.is_side_file))
        else:
            yield (file := named_file(os.fspath(word), scratch)), needed_by([file])


def _solvers_in(
    file: UserFile, needed: list[Path], workers: Workers, referee: Referee, settings: Settings
) -> list[OwnSolver]:
    """A function is timed rather than its program."""
    read = read_files([file], needed, workers.scratch)
    entries = entries_of(read, programs_last=True)
    if flaws_of(read, entries):
        raise InputError(f"cannot use {file.shown}: {read[file].flaw}")
    kept = []
    for entry in entries:
        entry = _with_its_set_up(entry, workers, referee, settings.timeout)
        with Caller(entry.function.command, workers, referee, settings.timeout) as caller:
            if _solves(entry, caller):
                kept.append(_own_solver(entry, caller))
    if file.is_named and not kept:
        names = printable(", ".join(each.entry for each in read[file].functions)) or "nothing"
        raise InputError(
            f"cannot use {file.shown}: no solver was found; FILE:NAME can name {names}"
        )
    return [each.named(file, len(kept)) for each in kept]


def _with_its_set_up(entry: Entry, workers: Workers, referee: Referee, timeout: float) -> Entry:
    """The entry in its file as written, if it fails without the top-level code that we left out."""
    function = entry.function
    if not (function.needs and function.as_written):
        return entry
    with Caller(function.command, workers, referee, timeout) as caller:
        is_right = all(isinstance(caller.cold(n), Answer) for n in range(1, 6))
    return entry if is_right else replace(entry, function=function.as_written)


def _solves(entry: Entry, caller: Caller) -> bool:
    """One that is not named as a solver, and that never matches, has another job."""
    if isinstance(caller.loaded, CannotRun):
        raise InputError(f"cannot use {entry.file.shown}: {caller.loaded.detail}")
    if entry.is_sure or any(isinstance(caller.cold(n), Answer) for n in range(2, 6)):
        return True
    name = printable(f"{entry.file.shown}:{entry.function.entry}")
    print_error(f"{name} is left out; it never matches")
    return False


def _own_solver(entry: Entry, caller: Caller) -> OwnSolver:
    solver = caller.solver
    built = caller.workers.load(solver.for_timing(), 0) if solver.timing_words else Ready()
    if isinstance(built, CannotRun):
        raise InputError(f"cannot build {entry.file.shown} for timing: {built.detail}")
    return OwnSolver(
        entry.file.path.resolve(),
        entry.function,
        replace(solver, name=caller.declared.name, limit=caller.limit),
        printable(caller.declared.claimed),
        built if isinstance(built, Ready) else Ready(),
    )


def _told_apart(solvers: list[OwnSolver]) -> Iterator[OwnSolver]:
    """Files of one name get their folders in front, and any other namesakes a number behind.

    Case does not count, since it does not in a spreadsheet.
    """
    taken = {name.casefold() for name in names()}
    for own in solvers:
        name, parts = own.command.name, own.path.parts
        namesakes = {each.path for each in solvers if each.command.name == name} - {own.path}
        if namesakes and name.startswith(own.path.name):
            shared = max(common_ending(own.path, other) for other in namesakes)
            name = printable("/".join([*parts[-1 - shared : -1], name]))
        name = next(each for each in numbered(name) if each.casefold() not in taken)
        taken.add(name.casefold())
        yield replace(own, command=replace(own.command, name=name))


def reload(record: SolverRecord, folder: Path, timeout: float, scratch: Path) -> SolverCommand:
    """The solver that a saved run was measuring, if its code is still the same."""
    if not record.file:
        raise InputError(f"{record.name} was given from Python; resume there, and give it again")
    if not (path := _absolute(Path(record.file), folder.resolve())).is_file():
        raise InputError(f"{record.name} is no longer at {path}; put it back to resume")
    record.refuse_if_changed(replace(record, sha256=_fingerprint(path)))
    # The same file holds the same solvers, so it is enough to look for them again.
    found = load_own_solvers([f"{path}:{record.entry}"], Settings(0, timeout), scratch)
    same = next((each for each in found if each.function.line == record.line), found[0])
    record.refuse_if_changed(same.record(folder))
    return replace(same.command, name=record.name)


def _fingerprint(path: Path) -> str:
    """Of a user's file, and of the code beside it that it names."""
    files = (file for file in used_by(path, set()) if file is path or is_source(file))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _absolute(file: Path, folder: Path) -> Path:
    start, parts = (Path.home(), file.parts[1:]) if file.parts[0] == "~" else (folder, file.parts)
    return start.joinpath(*parts).resolve()


def _relative(path: Path, folder: Path) -> str:
    """The way to a file that is not absolute, and that does not pass by the user's name."""
    home = Path.home().resolve()
    if path.is_relative_to(home) and not folder.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    if path.drive != folder.drive:
        return path.name
    return Path(os.path.relpath(path, folder)).as_posix()
