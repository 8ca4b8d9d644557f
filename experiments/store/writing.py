"""Writing files so that a crash or a full disk loses nothing that was there."""

import csv
import io
from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path

from experiments.store.rows import Row
from solvers.game import InputError

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
FORMULA_STARTS = ("=", "+", "-", "@", "'", " ")
DRAFT_SUFFIX = ".draft"


def replace_file(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one."""
    draft = path.with_name(path.name + DRAFT_SUFFIX)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue().encode()


def write_rows(folder: Path, kind: type[Row], rows: Iterable[Row]) -> None:
    replace_file(folder / kind.FILE, _header(kind) + csv_lines(map(astuple, rows)))


def append_row(folder: Path, row: Row) -> None:
    with (folder / row.FILE).open("ab") as file:
        file.write(csv_lines([astuple(row)]))


def prepare_to_append(folder: Path, kind: type[Row]) -> None:
    """Make sure that the file has its header and ends at the end of a line."""
    path = folder / kind.FILE
    content = path.read_bytes() if path.exists() else b""
    whole_lines = content[: content.rfind(b"\n") + 1] or _header(kind)
    if whole_lines.removeprefix(b"\xef\xbb\xbf").splitlines()[0] != _header(kind).rstrip():
        raise InputError(
            f"{path} was rearranged by another program, so rows cannot be added to it; "
            "use `guessbench report` on it, or start a new run"
        )
    if whole_lines != content:
        replace_file(path, whole_lines)


def _header(kind: type[Row]) -> bytes:
    return csv_lines([[field.name for field in fields(kind)]])


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):  # no clock is good for more than six digits below a second
        return f"{value:.6g}" if value < 1 else f"{value:.15g}"
    if isinstance(value, str) and value.startswith(FORMULA_STARTS):
        return "'" + value
    return value
