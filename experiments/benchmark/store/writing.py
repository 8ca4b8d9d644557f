"""Write a run's CSV files so that a crash or a full disk loses no row that was already saved."""

import csv
import errno
import io
import os
from collections.abc import Container, Iterable
from pathlib import Path

from experiments.benchmark.store.reading import R, SavedRows, read_rows
from experiments.benchmark.store.rows import column_names
from experiments.measure.rows import Row
from experiments.text.files import replace_file
from experiments.text.sheets import csv_lines, escape_formulas
from solvers.inputs import InputError


def write_rows(folder: Path, kind: type[Row], rows: Iterable[Row]) -> None:
    replace_file(
        folder / kind.FILE, csv_lines([column_names(kind), *(vars(row).values() for row in rows)])
    )


def append_row(folder: Path, row: Row) -> None:
    """Append a row to its CSV file. If the disk is full, leave no part of it and raise OSError."""
    line = csv_lines([vars(row).values()])
    with (folder / row.FILE).open("ab", buffering=0) as file:
        size = file.tell()
        if file.write(line) < len(line):
            file.truncate(size)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def read_to_resume(folder: Path, kind: type[R], solvers: Iterable[str]) -> SavedRows[R]:
    """Read the rows that a run has saved so far, creating the CSV file if there is none.

    Raise InputError if rows cannot be added to the file, as when its columns were rearranged.
    """
    path = folder / kind.FILE
    if not path.exists() or not path.read_bytes():
        write_rows(folder, kind, [])
    saved = read_rows(folder, kind)
    sheet = saved.sheet
    if (sheet.header_line, sheet.delimiter, sheet.header) != (1, ",", column_names(kind)):
        raise InputError(
            f"{path} was rearranged by another program, so rows cannot be added to it; "
            "use `guessbench report` on it, or start a new run"
        )
    for _, (first, *_) in saved.lines[len(saved.rows) :]:  # it was taken for a row cut short
        if not any(escape_formulas(name).startswith(first) for name in solvers):
            raise InputError(f"{path} ends in a line that is no row; remove it to resume")
    return saved


def prepare_to_append(
    folder: Path, kind: type[R], saved: SavedRows[R], without: Container[object]
) -> None:
    """Rewrite a run's CSV file so that rows can be appended, dropping the rows in `without`.

    The file becomes UTF-8 and ends in a line break. Cells are copied as text, so a number that a
    spreadsheet has rounded can still be recognized.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(column_names(kind))
    # The only line without a row is a last one that a crash has cut short.
    for row, (_, cells) in zip(saved.rows, saved.lines, strict=False):
        if row not in without:
            writer.writerow(cells)
    replace_file(folder / kind.FILE, text.getvalue().encode())
