"""Reading a CSV file into rows, also after a spreadsheet has saved it again."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import MISSING, fields
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Any, TypeVar, get_args

import solvers
from experiments.store.cells import RoundedError, parse_cell
from experiments.store.rows import Row
from solvers.game import InputError

R = TypeVar("R", bound=Row)
Warn = Callable[[str], None]

_LINES_ABOVE_HEADER = 20
_DISPENSABLE = {"detail", "checked_against", "spent"}  # columns that a file may lack


def read_rows(folder: Path, kind: type[R], warn: Warn) -> list[R]:
    """The rows of a file, or an error that names the file, the line and the cause."""
    path = folder / kind.FILE
    text = decode(path.read_bytes())
    rows: dict[tuple[object, ...], R] = {}
    for line, cells in _records(text, path, kind, warn):
        try:
            row = _row(kind, cells, f"{kind.FILE}, line {line}", warn)
            key = tuple(getattr(row, name) for name in kind.KEY)
            if rows.setdefault(key, row) is not row:
                raise ValueError(f"an earlier row has the same {', '.join(kind.KEY)}")
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    return list(rows.values())


def decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        # Not final: a crash may have cut the last character in two.
        return codecs.getincrementaldecoder("utf-8-sig")().decode(content, final=False)
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def _records(
    text: str, path: Path, kind: type[Row], warn: Warn
) -> Iterator[tuple[int, dict[str, str]]]:
    """The line number and the cells, by column, of each line under the header."""
    lines = io.StringIO(text, newline=None).readlines()
    above, delimiter, header = _find_header(lines, path, kind)
    width = max(i for i, name in enumerate(header) if name) + 1
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True)
    try:
        for record in reader:
            line, cells = above + reader.line_num, [cell.strip() for cell in record]
            if not any(cells):
                continue
            if len(cells) < width and line == len(lines) and not lines[-1].endswith("\n"):
                warn(f"{kind.FILE}, line {line}: the last line is cut short, and was left out")
            elif len(cells) < width or any(cells[len(header) :]):
                raise InputError(f"{path}, line {line}: {len(cells)} cells under {width} columns")
            else:
                yield line, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}, line {above + reader.line_num}: {error}") from None


def _find_header(lines: list[str], path: Path, kind: type[Row]) -> tuple[int, str, list[str]]:
    """The header's line number, delimiter and column names: the line most like our header."""
    known = {field.name for field in fields(kind)}
    readings = [
        (number, delimiter, [_column_name(cell) for cell in line.split(delimiter)])
        for number, line in enumerate(lines[:_LINES_ABOVE_HEADER] or [""], start=1)
        for delimiter in ",;\t|"
    ]
    number, delimiter, _ = max(readings, key=lambda reading: len(known & set(reading[2])))
    cells = next(
        csv.reader(
            [line[:10_000] for line in lines[number - 1 : number]],
            delimiter=delimiter,
            skipinitialspace=True,
        ),
        [],
    )
    header = [_column_name(cell) for cell in cells]
    for field in fields(kind):
        if header.count(field.name) > 1:
            raise InputError(f"{path}, line {number}: two columns are called {field.name}")
        if field.name not in header and field.name not in _DISPENSABLE:
            raise InputError(f"{path}, line {number}: the header has no column {field.name}")
    return number, delimiter, header


def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().strip('"').strip().lower())


def _row(kind: type[R], cells: dict[str, str], where: str, warn: Warn) -> R:
    values: dict[str, Any] = {}
    for field in fields(kind):
        text = cells.get(field.name, "")
        if not text:
            if field.default is MISSING:
                raise ValueError(f"{field.name} is empty")
            continue
        plain_type = next(t for t in get_args(field.type) or [field.type] if t is not NoneType)
        try:
            values[field.name] = parse_cell(text, plain_type)
        except RoundedError as rounded:
            values[field.name] = _unround(field.name, rounded, values, where, warn)
            if values[field.name] is None and field.default is MISSING:
                raise ValueError(f"{field.name}: {rounded}; format the column as text") from None
        except ValueError as error:
            raise ValueError(f"{field.name}: {error}") from None
        if field.name in ("n", "lo", "hi") and values[field.name] < 1:
            raise ValueError(f"{field.name}: {text!r} is below 1")
    return kind(**values)


def _unround(
    column: str, rounded: RoundedError, row: dict[str, Any], where: str, warn: Warn
) -> int | None:
    """The exact number behind a rounded one, where there is a way to know it."""
    if column == "n":
        # A size with all its digits, or a round one such as 1E+18, is meant. 1.23457E+11 is not.
        digits = str(rounded.value)
        is_meant = rounded.text == digits or len(digits.rstrip("0")) <= 3
        return rounded.value if is_meant else None
    exact = _true_cost(row["n"]) if column == "cost" else None
    if exact is None or abs(exact - rounded.value) >= rounded.unit:
        warn(f"{where}: {column} {rounded}, and was left out")
        return None
    if exact != rounded.value:
        warn(f"{where}: {column} {rounded}, and was computed again")
    return exact


@cache
def _true_cost(n: int) -> int | None:
    try:
        return solvers.min_cost(n)
    except InputError:
        return None
