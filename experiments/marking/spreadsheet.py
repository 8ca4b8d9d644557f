"""The results of a check as a CSV file or a workbook."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from experiments.marking.request import CheckRequest
from experiments.marking.result import CheckResult, Grade, Gradebook, Verdict
from experiments.text.display import printable
from experiments.text.files import save
from experiments.text.sheets import csv_lines

COLUMNS = (
    *("file", "entry", "verdict", "n", "got", "want", "checked", "family", "rate", "notes"),
    *("order", "submission", "language", "why", "student", "student_verdict", "id", "late"),
    *("counted_to_n", "advice", "student_why", "decided_by", "work"),
)
STUDENT_COLUMNS = (
    *("student", "verdict", "growth", "why", "files", "id", "late", "advice"),
    *("decided_by", "work"),
)
_WIDTHS = {"file": 40, "entry": 26, "checked": 22, "notes": 50, "why": 90}
_WIDTHS |= {"submission": 28, "student": 28, "files": 40, "advice": 60, "student_why": 90}
_EXACT_IN_A_SPREADSHEET = 10**15


def write_outputs(request: CheckRequest, book: Gradebook) -> None:
    for path, content in ((request.csv, _as_csv), (request.xlsx, _as_xlsx)):
        if path and book.grades:
            save(path, content(book))


def is_the_teachers(request: CheckRequest, path: Path) -> bool:
    """Whether a path is this check's output, decisions or cache, and so not a student's work.

    The teacher may keep those in the class's own folder.
    """
    name = path.with_name(re.sub(r"\.(old|new)\d+(?=\.\w+$|$)", "", path.name))
    named = filter(None, (request.csv, request.xlsx, request.decisions, request.cache))
    return any(each.resolve() == name.resolve() for each in named)


def _as_csv(book: Gradebook) -> bytes:
    return csv_lines([COLUMNS, *map(_cells, book.results)])


def _as_xlsx(book: Gradebook) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        _add_sheet(workbook, "marks", COLUMNS, list(map(_cells, book.results)))
        students = list(map(_student_cells, book.grades))
        _add_sheet(workbook, "Students", STUDENT_COLUMNS, students, wraps=True).activate()
    return content.getvalue()


def _add_sheet(
    workbook: Any, title: str, columns: Sequence[str], rows: list[list[object]], wraps: bool = False
) -> Any:
    sheet = workbook.add_worksheet(title)
    look = workbook.add_format({"text_wrap": wraps, "valign": "top"})
    sheet.write_row(0, 0, columns, workbook.add_format({"bold": True}))
    for row, cells in enumerate(rows, start=1):
        for column, cell in enumerate(cells):
            if isinstance(cell, bool):
                sheet.write_boolean(row, column, cell, look)
            elif isinstance(cell, int | float) and abs(cell) < _EXACT_IN_A_SPREADSHEET:
                sheet.write_number(row, column, cell, look)
            elif cell:
                sheet.write_string(row, column, str(cell), look)  # never a formula or a link
    for column, name in enumerate(columns):
        sheet.set_column(column, column, _WIDTHS.get(name, 11))
    verdict = "student_verdict" if "student_verdict" in columns else "verdict"
    found, by = (f"${ascii_uppercase[columns.index(name)]}2" for name in (verdict, "decided_by"))
    is_open = (
        f'=AND(OR({found}="{Verdict.UNCLEAR}",{found}="{Verdict.UNREADABLE}"),{by}<>"teacher")'
    )
    yellow = {"criteria": is_open, "format": workbook.add_format({"bg_color": "#FFE699"})}
    sheet.conditional_format(1, 0, len(rows), len(columns) - 1, {"type": "formula"} | yellow)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    return sheet


def _student_cells(grade: Grade) -> list[object]:
    files = dict.fromkeys(printable(Path(mark.file).name) for mark in grade.marks)
    growth, listed = grade.deciding.growth_text, "\n".join(files)
    cells = grade.verdict, growth, grade.why, listed, printable(grade.id), grade.is_late
    return [printable(grade.student), *cells, grade.advice, grade.decided_by, grade.work]


def _cells(result: CheckResult) -> list[object]:
    cells = vars(result) | (result.first_failure or {}) | (result.growth or {})
    cells |= {
        name: printable(getattr(result, name), 5000)
        for name in ("file", "submission", "student", "id")
    }
    cells["notes"] = "; ".join(result.notes)
    return [cells.get(name) for name in COLUMNS]
