"""What checking says: about one solver, about a class, and to programs."""

import re
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from experiments.measure.rows import Growth
from experiments.text.display import format_sizes, html_table

_FOR_THE_TEACHER = re.compile("(;|, or|, and) (give FILE:NAME|if it reads n and prints).*")


class Verdict(StrEnum):
    """From the best to the worst."""

    RIGHT = "right"
    SLOW = "slow"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class FirstFailure:
    n: int
    got: int | None
    want: int


@dataclass
class Mark:
    """All that checking has found out about one solver."""

    entry: str | None
    verdict: Verdict
    file: str = ""
    submission: str = ""
    student: str = ""
    language: str | None = None
    cause: str = ""  # what happened, in a few words
    why: str = ""  # for the file's author
    mistake: str = ""  # its short name, if it is a known one
    first_failure: FirstFailure | None = None
    checked: list[int] = field(default_factory=list)
    growth: Growth | None = None
    notes: list[str] = field(default_factory=list)
    blames_machine: bool = False  # it could not be checked here, which is no fault of the file
    growth_unknown: bool = False  # a growth was required, and its own could not be named
    is_replaced: bool = False  # by a later function of its name

    @property
    def growth_text(self) -> str:
        growth = self.growth
        return growth.order if growth and growth.order not in ("", "1") else str(growth or "")

    def as_result(self) -> "CheckResult":
        growth, failure = self.growth, self.first_failure
        about_growth = growth and growth.detail and f"growth: {growth.detail}"
        return CheckResult(
            self.file,
            self.entry,
            str(self.verdict),
            asdict(failure) if failure else None,
            format_sizes(self.checked),
            {"family": str(growth.family), "rate": growth.rate, "order": growth.order}
            if growth
            else None,
            [note for note in (self.cause, *self.notes, about_growth) if note],
            self.submission,
            self.language,
            self.why,
            self.student,
        )


def unreadable(cause: str, entry: str | None = None, *, blames_machine: bool = False) -> Mark:
    why = f"Nothing could be checked: {_FOR_THE_TEACHER.sub('', cause)}."
    if blames_machine:
        why += " This says nothing about whether your solution is right."
    return Mark(entry, Verdict.UNREADABLE, cause=cause, why=why, blames_machine=blames_machine)


@dataclass
class Grade:
    """One student's marks."""

    student: str
    marks: list[Mark] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # why, by file
    is_finished: bool = False

    @property
    def worst(self) -> Mark:
        counting = [mark for mark in self.marks if not mark.is_replaced] or self.marks
        return max(counting, key=lambda mark: list(Verdict).index(mark.verdict))

    @property
    def verdict(self) -> str:
        return self.worst.verdict if self.is_finished else "unfinished"


@dataclass
class Gradebook:
    grades: list[Grade] = field(default_factory=list)  # each has a mark
    passed_over: dict[str, str] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)

    @property
    def marks(self) -> list[Mark]:
        return [mark for grade in self.grades for mark in grade.marks]


@dataclass(frozen=True)
class CheckResult:
    """One item of `guessbench check --json`, with its keys as attributes."""

    file: str
    entry: str | None
    verdict: str
    first_failure: dict[str, int | None] | None
    checked: str
    growth: dict[str, Any] | None
    notes: list[str]
    submission: str
    language: str | None
    why: str
    student: str

    def _repr_html_(self) -> str:
        return CheckResults([self])._repr_html_()


class CheckResults(list[CheckResult]):
    def _repr_html_(self) -> str:
        rows = [("file", "solver", "verdict", "checked", "growth", "why", "notes")]
        for r in self:
            growth = (r.growth["order"] or r.growth["family"]) if r.growth else ""
            notes = "; ".join(r.notes)
            rows.append((r.file, r.entry or "", r.verdict, r.checked, growth, r.why, notes))
        return html_table(rows)
