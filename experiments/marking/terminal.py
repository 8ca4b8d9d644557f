"""What `guessbench check` says in the terminal."""

import textwrap
from collections import Counter
from pathlib import Path

from experiments.marking.result import Gradebook, Mark, Verdict
from experiments.measure.rows import Basis
from experiments.text.display import columns, format_sizes, printable

_WIDTH = 100
_COMMONEST = 5


def describe(mark: Mark) -> str:
    failure = mark.first_failure
    right = format_sizes(n for n in mark.checked if not failure or n != failure.n)
    if mark.verdict is Verdict.UNCLEAR:
        lines = ["unclear: a person should look"]
    elif failure:
        lines = [f"{mark.verdict} at n = {failure.n}: {mark.cause}"]
        lines += [f"right for n = {right}"] if right else []
    elif mark.verdict is Verdict.UNREADABLE:
        lines = [f"{mark.verdict}: {mark.cause}"]
    else:
        lines = [f"{'slow, but right' if mark.why else 'right'} for n = {right}"]
    if mark.why and (mark.verdict is not Verdict.UNREADABLE):
        lines += _wrapped(f"why: {mark.why}")
    lines += [mark.advice] * bool(mark.advice)
    if growth := mark.growth:
        detail = f" ({growth.detail})" if growth.detail else ""
        counted_to = growth.counted_to_n if growth.basis in (Basis.STEPS, Basis.BYTES) else None
        up_to = f", counted up to n = {counted_to:,}" if counted_to else ""
        lines.append(f"growth: {mark.growth_text}{up_to}{detail}")
    lines += [f"note: {note}" for note in dict.fromkeys(mark.notes)]
    title = f"{mark.file}: {mark.entry}" if mark.entry else mark.file
    if mark.entry and mark.language not in ("python", "program"):
        title += f" ({mark.language})"
    return "\n  ".join(printable(line, 1000) for line in (title, *lines)) + "\n"


def table(book: Gradebook) -> str:
    rows = [("student", "verdict", "growth", "file")]
    for grade in book.grades:
        worst = grade.deciding
        is_its_own = grade.verdict == worst.verdict != Verdict.UNCLEAR
        at = f" at {worst.first_failure.n}" if worst.first_failure and is_its_own else ""
        at = " (by the teacher)" if grade.ruling else at
        file = printable(Path(worst.file).name)
        rows.append((printable(grade.student), grade.verdict + at, worst.growth_text or "-", file))
    return columns(rows)


def summary(book: Gradebook, is_class: bool) -> str:
    """Return the closing lines of a check, such as "18 of 20 students right".

    All counts are of students, except that of the skipped files.
    """
    worst = [grade.deciding for grade in book.grades if not grade.ruling]
    lines = list(map(printable, book.assumptions))
    lines += (
        printable(f"{grade.student}: {grade.advice}")
        for grade in book.grades
        if grade.needs_confirming
    )
    if count := sum(grade.is_from_cache for grade in book.grades):
        lines.append(f"Unchanged, and so taken from the cache: {count}")
    mistakes = Counter(mark.mistake for mark in worst if mark.mistake).most_common(_COMMONEST)
    if commonest := [f"{name} ({count})" for name, count in mistakes if count > 1]:
        lines.append(f"Commonest mistakes, going by the answers: {', '.join(commonest)}")
    if count := sum(mark.blames_machine for mark in worst):
        lines.append(f"Not checked through a fault of this machine, so perhaps right: {count}")
    if count := len(book.passed_over):
        lines.append(f"Files not judged, such as helpers: {count} (--list-skipped names them)")
    if not is_class:
        return "\n".join(lines)
    verdicts = Counter(grade.verdict for grade in book.grades)
    others = [f"{verdicts[v]} {v}" for v in (*list(Verdict)[1:-1], "unfinished") if verdicts[v]]
    lines += [", ".join(others)] if others else []
    if count := verdicts[Verdict.UNCLEAR]:
        lines.append(f"{count} unclear: a person should look")
    if (count := book.students - len(book.grades)) > 0:
        lines.append(f"{count} more students were not checked, and have no rows")
    return "\n".join([*lines, f"{verdicts[Verdict.RIGHT]} of {len(book.grades)} students right"])


def passed_over(book: Gradebook) -> str:
    return "\n".join(printable(f"passed over {f}: {why}") for f, why in book.passed_over.items())


def _wrapped(text: str) -> list[str]:
    wrapped = textwrap.wrap(text.replace("n = ", "n\0=\0"), _WIDTH - 2, subsequent_indent="  ")
    return [line.replace("\0", " ") for line in wrapped]
