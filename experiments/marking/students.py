"""Work out which student handed in which files, for a whole folder, before any file is judged."""

import hashlib
import mimetypes
import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from experiments.marking import exports
from experiments.marking.exports import GRADESCOPE_NAMES, Owner
from experiments.marking.result import Decision
from experiments.solutions.archives import ZIP, Unpacker, is_clutter
from experiments.solutions.blocks import MOST_BYTES, NOTEBOOK
from experiments.solutions.contents import BUILT_IN, FOREIGN, SCRIPTS, SUFFIXES, is_source
from experiments.solutions.files import CLUTTER, EARLIER, NOT_CODE, UserFile, files_of, named_file
from experiments.solutions.found import UnreadableError
from experiments.solutions.python.sent_functions import SUFFIX, save_function
from experiments.text.display import numbered, printable
from experiments.text.files import content_hash
from solvers.inputs import InputError

_BUILD_FILES = re.compile(
    r"pom\.xml|build\.gradle|Makefile|CMakeLists\.txt|package\.json|pyproject\.toml"
)


@dataclass
class Student:
    name: str
    files: list[UserFile]  # never empty
    key: str = ""  # tells namesakes apart
    id: str = ""  # the person's id, as the export writes it
    is_late: bool = False
    person: tuple[str, ...] = ()  # the same in every export; empty if there is no id to go by
    decision: Decision = field(default_factory=Decision)

    @property
    def work(self) -> str:
        """A short hash of a student's files. It starts with a letter, so Excel keeps it as text."""
        handed_in = (file for file in self.files if file.skip not in (CLUTTER, EARLIER))
        # Of a zip only the code is unpacked, so any other file goes by its name.
        parts = sorted(
            f.path.name if f.skip or f.problem else content_hash(f.path) for f in handed_in
        )
        return "w" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:7]

    @property
    def is_a_function(self) -> bool:
        """Whether this is the user's own function, passed in from Python, rather than a file."""
        return self.files[0].path.suffix == SUFFIX

    @property
    def uses(self) -> set[str]:
        return set[str]().union(*(file.uses for file in self.files))

    @property
    def has_code(self) -> bool:
        return any(
            is_source(file.path) or file.path.suffix.lower() == NOTEBOOK for file in self.files
        )


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)  # sentences on how each folder was read
    passed_over: dict[str, str] = field(default_factory=dict)  # why each ownerless file was skipped


def find_students(
    targets: Sequence[object], scratch: Path, is_ours: Callable[[Path], bool] = lambda _: False
) -> Roster:
    """Work out who the students are, and which files each has handed in.

    Each target is a path or a function. Functions, unpacked zips and standard input are saved in
    `scratch`. Paths for which `is_ours` is true are skipped.
    """
    roster, paths = Roster(), set[str]()
    for target in targets:
        if not isinstance(target, str | os.PathLike):
            path, name = save_function(target, scratch)
            roster.students.append(Student(name, [UserFile(path, name, name, is_named=True)]))
        elif (word := os.fspath(target)) not in paths:
            paths.add(word)
            is_zip = os.path.isfile(word) and word.lower().endswith(ZIP)  # noqa: PTH113 - never raises
            if is_zip or (word and os.path.isdir(word)):  # noqa: PTH112
                earlier = len(roster.students)
                _add_folder(roster, Path(word), Unpacker(scratch), is_ours, Path(word))
                _replace_earlier(roster, earlier, word)
            else:
                roster.students.append(Student(word, [named_file(word, scratch)]))
    named = [each for each in roster.students if each.files[0].is_named]
    if _is_one_project(named) and not any(each.files[0].wanted for each in named):
        roster.students = [each for each in roster.students if each not in named[1:]]
        named[0].files += (each.files[0] for each in named[1:])
    _tell_namesakes_apart(roster.students)
    return roster


def _replace_earlier(roster: Roster, count: int, export: str) -> None:
    """Let a newer download from the course system replace each student's earlier submission.

    The first `count` students are the earlier ones. If it is unsure who is who, both are kept.
    """
    earlier, later = roster.students[:count], roster.students[count:]
    before, now = (Counter(each.person for each in own) for own in (earlier, later))
    again = {s.person: s for s in later if s.person and before[s.person] == now[s.person] == 1}
    replaced = [each for each in earlier if each.person in again]
    roster.students = [again.get(each.person, each) for each in earlier]
    roster.students += (each for each in later if each.person not in again)
    for student in replaced:
        roster.passed_over |= {file.shown: f"replaced by {export}" for file in student.files}
    names = {each.name for each in earlier}
    if twice := [each.name for each in later if each.person not in again and each.name in names]:
        said = printable(", ".join(twice), 200)
        roster.assumptions.append(
            f"{export} repeats a name, but not an id, so both rows stay: {said}."
        )
    if replaced:
        said = printable(", ".join(each.name for each in replaced), 200)
        roster.assumptions.append(f"{export} replaces the earlier work of: {said}.")


def run_by(program: tuple[str, ...], students: list[Student]) -> None:
    """Set `program`, the command given with --program, on each student's file that it is to run.

    It runs each file that the user has named. In folders it runs the source files whose language is
    not built in. If there are none, it runs the other source files or the shell scripts, whichever
    more students have handed in.
    """

    def students_with(suffixes: tuple[str, ...]) -> int:
        found = ((f for f in student.files if not f.is_named) for student in students)
        return sum(any(file.path.suffix.lower() in suffixes for file in own) for own in found)

    def with_program(file: UserFile) -> UserFile:
        if not (file.is_named or file.path.suffix.lower() in suffixes):
            return file
        return replace(file, program=program, skip="" if file.skip == NOT_CODE else file.skip)

    suffixes = FOREIGN if students_with(FOREIGN) else max(BUILT_IN, SCRIPTS, key=students_with)
    for student in students:
        student.files = list(map(with_program, student.files))


def _add_folder(
    roster: Roster,
    path: Path,
    unpacker: Unpacker,
    is_ours: Callable[[Path], bool],
    shown: Path,
    depth: int = 0,
) -> None:
    depth += path.is_file()
    try:
        folder = unpacker.unpack(path, depth) if path.is_file() else path
    except UnreadableError as error:
        raise InputError(f"cannot open {shown}: {error}") from None
    while wrapper := _wrapper(folder):
        folder, shown = wrapper, shown / wrapper.name
    entries = []
    for entry in sorted(folder.iterdir()):
        if is_clutter(entry) or is_ours(entry) or entry.name in (GRADESCOPE_NAMES, "pyvenv.cfg"):
            roster.passed_over[str(shown / entry.name)] = CLUTTER
        elif entry.stem.lower() == "readme" and entry.is_file() and len(_entries(folder)) > 1:
            roster.passed_over[str(shown / entry.name)] = "the README of the whole folder"
        else:
            entries.append(entry)
    system, owners = exports.recognize(entries)
    sections = [entry for entry in entries if not system and _holds_an_export(entry)]
    for section in sections:
        _add_folder(roster, section, unpacker, is_ours, shown / section.name, depth)
    if not (entries := [entry for entry in entries if entry not in sections]) and sections:
        return
    owned: dict[str, dict[Path, Owner]] = defaultdict(dict)
    for entry in entries:
        owner = owners.get(entry) or Owner(f"{shown}/{_stem(entry)}", _stem(entry))
        owned[owner.key][entry] = owner
    students = [_student(own, system, shown, unpacker, depth) for own in owned.values()]
    if not (system or sections) and all(
        f.skip and f.path.suffix.lower() not in SCRIPTS and Path(f.shown).parent == shown
        for s in students
        for f in s.files
    ):
        raise InputError(f"{path} holds no file of code; name a folder that does")
    if not system and _is_one_project(students):
        files = [replace(file, top=str(shown)) for student in students for file in student.files]
        students = [Student(_name_of(shown), files, str(shown))]
        reading = "one person's project, since its files belong together"
    else:
        reading = (
            f"an export from {system}" if system else "a class, with one file or folder per student"
        )
    roster.students += students
    roster.assumptions.append(f"{shown} was taken for {reading}.")
    if not system and (doubtful := [each.name for each in students if _may_be_several(each)]):
        roster.assumptions.append(
            f"Each of these was taken for one person: {printable(', '.join(doubtful), 200)}. "
            "If one is a group of students, name its folder in the command."
        )


def _holds_an_export(entry: Path) -> bool:
    """Whether a folder or zip is a download of several students' work, as from Canvas.

    Only the names of its files are looked at.
    """
    names = set()
    with suppress(OSError, zipfile.BadZipFile):
        if entry.is_dir():
            names = {each.name for each in entry.iterdir()}
        elif entry.suffix.lower() == ZIP and entry.is_file():
            with zipfile.ZipFile(entry) as archive:
                names = {name.partition("/")[0] for name in archive.namelist()}
    _, owners = exports.recognize([entry / name for name in sorted(names)])
    return len({owner.key for owner in owners.values()}) > 1


def _may_be_several(student: Student) -> bool:
    """Whether a student's folder holds several unrelated things, and so may be several people's."""
    files = (f for f in student.files if not (f.skip == CLUTTER or f.is_test or f.is_readme))
    entries = {Path(*Path(file.shown).relative_to(file.top).parts[:1]) for file in files}
    is_project = any(_BUILD_FILES.fullmatch(entry.name) for entry in entries)
    return len({entry.stem for entry in entries} - student.uses) > 1 and not is_project


def _wrapper(folder: Path) -> Path | None:
    """Return the single folder that wraps all of this folder's contents, if there is one.

    Zipping a class's folder puts that folder inside the zip, where it would look like one student.
    """
    match [each for each in _entries(folder) if each.stem.lower() != "readme"]:
        case [only] if only.is_dir() and not only.is_symlink() and not exports.recognize([only])[0]:
            inside = _entries(only)
            return only if len(inside) > 1 or any(each.is_dir() for each in inside) else None
    return None


def _entries(folder: Path) -> list[Path]:
    return [each for each in folder.iterdir() if not is_clutter(each)]


def _stem(entry: Path) -> str:
    """Return the student's name that a file or folder suggests, dropping only a known suffix.

    So ann.py and ann.pdf are one person's, but ann.lee and ann.roy are not.
    """
    known = (
        *SUFFIXES,
        *SCRIPTS,
        ".docx",
        ".odt",
        ".rtf",
        ".rar",
        ".7z",
        ".class",
        *mimetypes.types_map,
    )
    name = entry.stem if not entry.is_dir() and entry.suffix.lower() in known else entry.name
    name = re.sub(r" \(\d\d?\)$", "", name)  # a second download, such as "ann (1)"
    return unicodedata.normalize("NFC", name)


def _name_of(shown: Path) -> str:
    return shown.resolve().name.removesuffix(ZIP)


def _student(
    own: dict[Path, Owner], system: str, shown: Path, unpacker: Unpacker, depth: int
) -> Student:
    """Make a Student from one person's files.

    Files that the export has renamed are copied into a new folder under their original names.
    """
    files: list[UserFile] = []
    last = max(own.values(), key=lambda owner: owner.attempt)
    is_renamed = any(owner.original for owner in own.values())
    folder = Path(tempfile.mkdtemp(dir=unpacker.scratch)) if is_renamed else None
    for entry, owner in own.items():
        file = UserFile(entry, str(shown / entry.name), str(shown / entry.name))
        if owner.attempt < last.attempt:
            files.append(replace(file, skip=EARLIER))
            continue
        if folder and owner.original and not (copy := folder / owner.original).exists():
            with suppress(OSError):
                if entry.stat().st_size <= MOST_BYTES and entry not in unpacker.problems:
                    file = replace(file, path=Path(shutil.copyfile(entry, copy)))
        files += list(files_of(file, unpacker, depth)) or [replace(file, skip="empty")]
    name = unicodedata.normalize("NFC", last.name)  # a team may list its members in any order
    return Student(
        name,
        files,
        last.key,
        last.id,
        any(o.is_late for o in own.values()),
        (system, last.context, *sorted(name.split(" and ")), *sorted(last.id.split(" and ")))
        * bool(last.id),
    )


def _used_of_others(student: Student) -> set[str]:
    paths = (Path(file.shown).relative_to(Path(file.top).parent) for file in student.files)
    return student.uses - {Path(part).stem for path in paths for part in path.parts}


def _is_one_project(students: list[Student]) -> bool:
    """Whether these supposed students are really the parts of one person's project.

    They are if their files import one another or include a build file, and at most one of them has
    code that is neither a test nor imported by another.
    """
    with_code = [each for each in students if each.has_code]
    used = set[str]().union(*map(_used_of_others, students))
    helpers = [each for each in with_code if Path(each.name).stem in used]
    mains = [each for each in with_code if each not in helpers and not _is_test(each)]
    has_build_file = any(
        _BUILD_FILES.fullmatch(f.submission) for each in students for f in each.files
    )
    return len(mains) <= 1 and (has_build_file or bool(helpers))


def _is_test(student: Student) -> bool:
    return student.name in ("test", "tests") or all(file.is_test for file in student.files)


def _tell_namesakes_apart(students: list[Student]) -> None:
    names, taken = Counter(student.name for student in students), set[str]()
    for student in students:
        if names[student.name] > 1 and student.key:
            student.name += f" ({student.key})"
        student.name = next(each for each in numbered(student.name) if each not in taken)
        taken.add(student.name)
