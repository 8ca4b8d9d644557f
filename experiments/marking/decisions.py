"""The CSV file for --decisions, in which a teacher names a student's entry or sets a verdict."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from experiments.marking.result import Decision, Verdict
from experiments.marking.students import Student
from experiments.solutions.entries import validate_entry
from experiments.text.sheets import read_sheet, unescape_formulas
from solvers.inputs import InputError

_COLUMNS = {name: name for name in ("student", "entry", "verdict", "reason")}
_MOST_BYTES = 5_000_000


def read_decisions(path: Path, students: Sequence[Student]) -> dict[str, Decision]:
    """Return the decisions by student name. Each row must match exactly one of the students."""
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise InputError(f"--decisions {path} is not a file, or is over 5 MB; check the path")
    sheet = read_sheet(path, _COLUMNS)
    if "student" not in sheet.header or {"entry", "verdict"}.isdisjoint(sheet.header):
        cause = "the header needs the column student, and entry or verdict; save it as CSV"
        raise sheet.error(sheet.header_line, cause)
    decisions, lines = {}, dict[str, int]()
    for line, record in sheet.records():
        cells = dict(zip(sheet.header, record, strict=False))
        who, entry, verdict, reason = (unescape_formulas(cells.get(c, "")) for c in _COLUMNS)
        if not (who or entry or verdict or reason):
            continue
        try:
            name = (student := _student(who, students)).name
            _refuse_if_outdated(path, student)
            decisions[name] = _decision(entry, verdict, reason)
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


def _refuse_if_outdated(decisions: Path, student: Student) -> None:
    """Refuse a decision that was saved before a resubmission, as it is about the earlier work."""
    export = student.resubmitted_in
    if export and decisions.stat().st_mtime < Path(export).stat().st_mtime:
        raise InputError(
            f"{student.name} has new work in {export}, which is newer than your decisions; "
            "remove this row, or save the file again if it still holds"
        )


def _decision(entry: str, verdict: str, reason: str) -> Decision:
    if entry:
        validate_entry(entry)
    if verdict and verdict.lower() not in list(Verdict):
        raise InputError(f"{verdict[:40]!r} is not a verdict; give one of {', '.join(Verdict)}")
    if reason and not (entry or verdict):
        raise InputError("there is a reason, but no verdict; add one")
    return Decision(entry, Verdict(verdict.lower()) if verdict else None, reason)


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
