"""Read the --decisions file, in which a teacher sets verdicts or names the functions to judge."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from experiments.marking.result import Decision, Verdict
from experiments.marking.students import Student
from experiments.solutions.entries import validate_entry
from experiments.text.display import print_error, printable
from experiments.text.sheets import read_sheet, unescape_formulas
from solvers.inputs import InputError

_COLUMNS = {name: name for name in ("student", "entry", "verdict", "reason", "work")}
_FILE_AND_NAME = re.compile(r"(.+?\.\w+):([A-Za-z_$].*)")
_MOST_BYTES = 5_000_000


def read_decisions(path: Path, students: Sequence[Student]) -> dict[str, Decision]:
    """Return the decisions by student name. Each row must match exactly one of the students."""
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise InputError(f"--decisions {path} is not a file, or is over 5 MB; check the path")
    sheet = read_sheet(path, _COLUMNS)
    if "student" not in sheet.header or {"entry", "verdict"}.isdisjoint(sheet.header):
        cause = "the header needs the column student, and entry or verdict; save it as CSV"
        raise sheet.error(sheet.header_line, cause)
    if unknown := [name for name in sheet.header if name and name not in _COLUMNS]:
        cause = f"the column {unknown[0]} is none of {', '.join(_COLUMNS)}; rename it, or remove it"
        raise sheet.error(sheet.header_line, cause)
    for warning in sheet.encoding_warnings(sheet.lines):
        print_error(f"warning: {printable(warning)}")
    decisions, lines = {}, dict[str, int]()
    for line, record in sheet.records():
        cells = dict(zip(sheet.header, record, strict=False))
        if any(cell for name, cell in zip(sheet.header, record, strict=False) if not name):
            raise sheet.error(
                line, "a cell stands under no heading; put a reason with commas in quotes"
            )
        who, entry, verdict, reason, work = (unescape_formulas(cells.get(c, "")) for c in _COLUMNS)
        if not (who or entry or verdict or reason):
            continue
        try:
            name = (student := _student(who, students)).name
            decisions[name] = _decision(student, entry, verdict, reason, work.lower())
        except InputError as error:
            raise sheet.error(line, str(error)) from None
        if lines.setdefault(name, line) != line:
            raise sheet.error(line, f"{name} is also on line {lines[name]}; keep one row")
    return decisions


def _student(who: str, students: Sequence[Student]) -> Student:
    """Find the one student who has this name or id, or raise an InputError."""
    if not who:
        raise InputError("the student column is empty; give a name or an id")

    def spellings(student: Student) -> set[str]:
        without_id = student.name.removesuffix(f" ({student.id})")  # added to namesakes
        return set(map(_plain, (student.name, without_id, student.id)))

    found = [each for each in students if _plain(who) in spellings(each)]
    exact = [each for each in found if each.name == who]
    if exact and not any(who == each.id != each.name for each in students):
        return exact[0]
    if len(found) > 1:
        names = " and ".join(each.name for each in found)
        raise InputError(f"{who!r} fits {names}; give the name or id of just one")
    if not found:
        near = get_close_matches(who, [each.name for each in students])
        hint = f"did you mean {' or '.join(near)}?" if near else "give a name as the marks show it"
        raise InputError(f"no student has the name or id {who[:60]!r}; {hint}")
    return found[0]


def _decision(student: Student, entry: str, verdict: str, reason: str, work: str) -> Decision:
    if verdict and verdict.lower() not in list(Verdict):
        raise InputError(f"{verdict[:40]!r} is not a verdict; give one of {', '.join(Verdict)}")
    if reason and not (entry or verdict):
        raise InputError("there is a reason, but no verdict; add one")
    if work not in ("", student.work):  # it is about other work, so none of it is to be applied
        return Decision(work=work if entry or verdict else "")
    decision = Decision(entry, Verdict(verdict.lower()) if verdict else None, reason, work)
    if named := _FILE_AND_NAME.fullmatch(entry):
        decision = replace(decision, file=_file(named[1], student), entry=named[2])
    elif entry in (name for f in student.files for name in (f.path.name, Path(f.shown).name)):
        raise InputError(f"{entry} is a file; add its function, as in {entry}:getMoneyAmount")
    if entry:
        validate_entry(decision.entry)
    return decision


def _file(name: str, student: Student) -> str:
    """Return the displayed path of the student's one file called `name`, or raise InputError.

    `name` may be the end of that path, or the name under which the file was handed in.
    """
    parts, files = Path(name).parts, [file for file in student.files if not file.skip]
    found = [
        f.shown for f in files if parts in (Path(f.shown).parts[-len(parts) :], (f.path.name,))
    ]
    if len(found) != 1:
        shown = printable(", ".join(found or [Path(file.shown).name for file in files]))
        problem = f"several files {name!r}; add its folder" if found else f"no file {name!r}"
        raise InputError(f"{student.name} has {problem}: there are {shown}")
    return found[0]


def _plain(name: str) -> str:
    """Normalize a student's name or id for matching: ignore case, spacing and leading zeros."""
    plain = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    return str(int(plain)) if plain.isdecimal() and len(plain) < 99 else plain
