"""Who handed in what. It is decided once for a whole folder, before any file is judged."""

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
from experiments.solutions.contents import BUILT_IN, FOREIGN, SUFFIXES, is_source
from experiments.solutions.files import CLUTTER, EARLIER, UserFile, files_of, named_file
from experiments.solutions.found import UnreadableError
from experiments.solutions.python.sent_functions import SUFFIX, save_function
from experiments.text.display import numbered, printable
from solvers.inputs import InputError

_BUILD_FILES = re.compile(
    r"pom\.xml|build\.gradle|Makefile|CMakeLists\.txt|package\.json|pyproject\.toml"
)


@dataclass
class Student:
    name: str
    files: list[UserFile]  # never empty
    key: str = ""  # tells namesakes apart
    id: str = ""  # the export's own text for this person
    is_late: bool = False
    system: str = ""  # that of the export, such as Canvas
    decision: Decision = field(default_factory=Decision)
    resubmitted_in: str = ""  # the export, if this work replaces that in an earlier one

    @property
    def is_a_function(self) -> bool:
        """It is the user's own code, sent from Python."""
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
    assumptions: list[str] = field(default_factory=list)  # how each folder was read
    passed_over: dict[str, str] = field(default_factory=dict)  # why, for files that are nobody's


def find_students(
    targets: Sequence[object], scratch: Path, is_ours: Callable[[Path], bool] = lambda _: False
) -> Roster:
    """Each target is a path, or a function. Those, zips and standard input go into `scratch`."""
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
    """Of the first `count` students, drop those whose id comes again in the export after them."""
    again = {(each.system, each.id) for each in roster.students[count:] if each.id}
    replaced = [each for each in roster.students[:count] if (each.system, each.id) in again]
    for student in roster.students[count:]:
        if any((each.system, each.id) == (student.system, student.id) for each in replaced):
            student.resubmitted_in = export
    for student in replaced:
        roster.students.remove(student)
        roster.passed_over |= {file.shown: f"replaced by {export}" for file in student.files}
    if replaced:
        names = printable(", ".join(each.name for each in replaced), 200)
        roster.assumptions.append(f"{export} replaces the earlier work of: {names}.")


def run_by(program: tuple[str, ...], students: list[Student]) -> None:
    """A program runs each named file. In a folder it runs the source files that we cannot, or if
    there are none of those, all."""
    found = (file for student in students for file in student.files if not file.is_named)
    suffixes = FOREIGN if any(file.path.suffix.lower() in FOREIGN for file in found) else BUILT_IN
    for student in students:
        student.files = [
            replace(f, program=program) if f.is_named or f.path.suffix.lower() in suffixes else f
            for f in student.files
        ]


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
        f.skip and Path(f.shown).parent == shown for s in students for f in s.files
    ):
        raise InputError(f"{path} holds no file of code; name a folder that does")
    if not system and _is_one_project(students):
        files = [replace(file, top=str(shown)) for student in students for file in student.files]
        students = [Student(_name_of(shown), files, str(shown))]
        reading = "one person's project, since its entries belong together"
    else:
        reading = f"an export from {system}" if system else "a class, with one entry a student"
    roster.students += students
    roster.assumptions.append(f"{shown} was taken for {reading}.")
    if not system and (doubtful := [each.name for each in students if _may_be_several(each)]):
        roster.assumptions.append(
            f"Each of these was taken for one person: {printable(', '.join(doubtful), 200)}. "
            "If one is a group of students, name its folder in the command."
        )


def _holds_an_export(entry: Path) -> bool:
    """As the download of one section does. It is told by the names alone."""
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
    """Its folder holds several things that are not plainly parts of one."""
    files = (f for f in student.files if not (f.skip == CLUTTER or f.is_test or f.is_readme))
    entries = {Path(*Path(file.shown).relative_to(file.top).parts[:1]) for file in files}
    is_project = any(_BUILD_FILES.fullmatch(entry.name) for entry in entries)
    return len({entry.stem for entry in entries} - student.uses) > 1 and not is_project


def _wrapper(folder: Path) -> Path | None:
    """Zipping a class's folder puts that folder inside, where it would be one student."""
    match [each for each in _entries(folder) if each.stem.lower() != "readme"]:
        case [only] if only.is_dir() and not only.is_symlink() and not exports.recognize([only])[0]:
            inside = _entries(only)
            return only if len(inside) > 1 or any(each.is_dir() for each in inside) else None
    return None


def _entries(folder: Path) -> list[Path]:
    return [each for each in folder.iterdir() if not is_clutter(each)]


def _stem(entry: Path) -> str:
    """ann.py and ann.pdf are one person's, but ann.lee and ann.roy are not."""
    known = (*SUFFIXES, ".docx", ".odt", ".rtf", ".rar", ".7z", ".class", *mimetypes.types_map)
    name = entry.stem if not entry.is_dir() and entry.suffix.lower() in known else entry.name
    name = re.sub(r" \(\d\d?\)$", "", name)  # saved twice
    return unicodedata.normalize("NFC", name)


def _name_of(shown: Path) -> str:
    return shown.resolve().name.removesuffix(ZIP)


def _student(
    own: dict[Path, Owner], system: str, shown: Path, unpacker: Unpacker, depth: int
) -> Student:
    """Files that the system has renamed get their names back, in a folder of their own."""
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
    return Student(
        unicodedata.normalize("NFC", last.name),
        files,
        last.key,
        last.id,
        any(o.is_late for o in own.values()),
        system,
    )


def _used_of_others(student: Student) -> set[str]:
    paths = (Path(file.shown).relative_to(Path(file.top).parent) for file in student.files)
    return student.uses - {Path(part).stem for path in paths for part in path.parts}


def _is_one_project(students: list[Student]) -> bool:
    """Its entries use one another or have a build file, and one at most is used by no other."""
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
