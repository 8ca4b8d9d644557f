"""The results of a check, also as JSON: a `Mark` for each solution, a `Grade` for each student."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from experiments.measure.order import CONSTANT
from experiments.measure.rows import Growth
from experiments.text.display import format_sizes, html_table, printable


class Verdict(StrEnum):
    """The verdicts that `guessbench check` can give, from best to worst.

    A student gets the worst verdict of their solutions. Unclear is last, as a person must look.
    """

    RIGHT = "right"
    SLOW = "slow"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    UNREADABLE = "unreadable"
    UNCLEAR = "unclear"  # a person should look


@dataclass(frozen=True)
class Decision:
    """A teacher's row of --decisions for one student: which function to judge, or a verdict."""

    entry: str = ""
    verdict: Verdict | None = None
    reason: str = ""  # shown to the student with that verdict
    work: str = ""  # the fingerprint of the work that it is about, if the teacher has given it
    file: str = ""  # the file that holds the entry, if the teacher has named it


@dataclass(frozen=True)
class FirstFailure:
    n: int
    got: int | None
    want: int


@dataclass(frozen=True)
class Mark:
    """The verdict on one function or program, with all that the check has found out about it."""

    entry: str | None
    verdict: Verdict
    file: str = ""
    submission: str = ""
    language: str | None = None
    cause: str = ""  # what happened, in a few words
    why: str = ""  # the explanation for the file's author
    advice: str = ""  # what the person who runs the check can do about it
    mistake: str = ""  # the short name of its mistake, if that is a known one
    first_failure: FirstFailure | None = None
    checked: tuple[int, ...] = ()
    growth: Growth | None = None
    notes: tuple[str, ...] = ()
    blames_machine: bool = False  # it could not be checked here, which is no fault of the file
    is_only_slow: bool = False  # it is slow or timed out, but every answer that it gave is right
    decides: bool = True  # False if another entry has exactly the assigned name, and counts instead

    @property
    def title(self) -> str:
        return printable(":".join(filter(None, (Path(self.file).name, self.entry))))

    @property
    def growth_text(self) -> str:
        growth = self.growth
        return str(
            growth.order if growth and growth.order not in (None, CONSTANT) else growth or ""
        )

    def as_result(self, grade: "Grade") -> "CheckResult":
        growth, failure = self.growth, self.first_failure
        about_growth = f"growth: {growth.detail}" if growth and growth.detail else ""
        return CheckResult(
            self.file,
            self.entry,
            str(self.verdict),
            asdict(failure) if failure else None,
            format_sizes(self.checked),
            {"family": str(growth.family), "rate": growth.rate, "order": str(growth.order or "")}
            if growth
            else None,
            [note for note in dict.fromkeys((self.cause, *self.notes, about_growth)) if note],
            self.submission,
            self.language,
            self.why,
            grade.student,
            grade.verdict,
            grade.id,
            grade.is_late,
            growth.counted_to_n if growth else None,
            grade.advice if self is grade.deciding or grade.decision != Decision() else self.advice,
            grade.why,
            grade.decided_by,
            grade.work,
        )


def unreadable(cause: str, entry: str | None = None, *, blames_machine: bool = False) -> Mark:
    why = f"Nothing could be checked: {cause}."
    if blames_machine:
        why += " This says nothing about whether your solution is right."
    return Mark(entry, Verdict.UNREADABLE, cause=cause, why=why, blames_machine=blames_machine)


@dataclass
class Grade:
    """The results of one student's solutions, and the overall verdict that follows from them."""

    student: str
    id: str = ""
    is_late: bool = False
    work: str = ""  # the fingerprint of the student's files
    decision: Decision = field(default_factory=Decision)
    marks: list[Mark] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # why each unjudged file was skipped
    is_finished: bool = False
    is_from_cache: bool = False

    @property
    def deciding(self) -> Mark:
        """The result of the one solution that decides the student's verdict.

        That is a right one if all the others are merely slow, and otherwise the worst. If a
        function has exactly the assigned name, those with other names are ignored.
        """
        marks = [mark for mark in self.marks if mark.decides] or self.marks
        right = [mark for mark in marks if mark.verdict is Verdict.RIGHT]
        others = [mark for mark in marks if not (mark in right or mark.is_only_slow)]
        order = list(Verdict).index
        return max(others or right or marks, key=lambda mark: order(mark.verdict))

    @property
    def _rivals(self) -> list[Mark]:
        """A student's right solutions, if a failing one beside them makes the verdict unclear."""
        worst = self.deciding
        right = [
            m for m in self.marks if m.verdict is Verdict.RIGHT and worst.verdict is not m.verdict
        ]
        return [mark for mark in right if mark.decides or worst.is_only_slow]

    @property
    def _by_the_code(self) -> Verdict:
        return Verdict.UNCLEAR if self._rivals else self.deciding.verdict

    @property
    def needs_confirming(self) -> bool:
        """Whether the teacher's decision is held back, as it may be about an earlier submission."""
        if self.decision.work:
            return self.decision.work != self.work
        fails = self.decision.verdict not in (None, Verdict.RIGHT)
        return fails and self.is_finished and self._by_the_code is Verdict.RIGHT

    @property
    def ruling(self) -> Verdict | None:
        """The verdict that the teacher set with --decisions, or None.

        It is None too if the decision may be about an earlier submission.
        """
        return None if self.needs_confirming else self.decision.verdict

    @property
    def verdict(self) -> str:
        found = Verdict.UNCLEAR if self.needs_confirming else self._by_the_code
        return str(self.ruling or (found if self.is_finished else "unfinished"))

    @property
    def decided_by(self) -> str:
        return "teacher" if self.ruling else "guessbench"

    @property
    def why(self) -> str:
        """The reason for the verdict, for the student. With several solutions, it says which."""
        if self.ruling:
            return self.decision.reason or f"Your teacher's verdict is: {self.ruling}."
        if self.needs_confirming:
            return "Your teacher still has to look at this version of your work."
        if not (why := self.deciding.why) or len(self.marks) == 1:
            return why
        right = ", ".join(mark.title for mark in self._rivals)
        return f"{self.deciding.title}: {why}" + (right and f" Also handed in, and right: {right}.")

    @property
    def advice(self) -> str:
        if self.needs_confirming:
            about = "is about other work" if self.decision.work else "may be about earlier work"
            return (
                f"Your decision {about}, and was not applied. This work is {self._by_the_code}. "
                f"Remove the row, or if it still holds, put {self.work} in its column work."
            )
        if self.ruling:
            return ""
        which = (
            self._rivals
            and f"Say which counts, as with the entry {self._rivals[0].title} in --decisions."
        )
        return f"{self.deciding.advice} {which or ''}".strip()


@dataclass
class Gradebook:
    grades: list[Grade] = field(default_factory=list)  # only those with at least one mark
    students: int = 0  # how many there are, including any that an interrupted check did not reach
    passed_over: dict[str, str] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)

    @property
    def marks(self) -> list[Mark]:
        return [mark for grade in self.grades for mark in grade.marks]

    @property
    def results(self) -> "CheckResults":
        return CheckResults(mark.as_result(grade) for grade in self.grades for mark in grade.marks)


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
    student_verdict: str
    id: str
    late: bool
    counted_to_n: int | None
    advice: str
    student_why: str
    decided_by: str
    work: str

    def _repr_html_(self) -> str:
        return CheckResults([self])._repr_html_()


class CheckResults(list[CheckResult]):
    def _repr_html_(self) -> str:
        rows = [("file", "solver", "verdict", "checked", "growth", "why", "notes")]
        for r in self:
            growth = (r.growth["order"] or r.growth["family"]) if r.growth else ""
            growth += f" up to n = {r.counted_to_n}" * bool(growth and r.counted_to_n)
            why, notes = f"{r.why} {r.advice}".strip(), "; ".join(r.notes)
            rows.append((r.file, r.entry or "", r.verdict, r.checked, growth, why, notes))
        return html_table(rows)
