"""Reading a CSV file into rows, also after a spreadsheet has saved it again."""

import math
import re
from dataclasses import MISSING, dataclass, field, fields
from decimal import Decimal
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args

from experiments.benchmark.store.rows import column_names
from experiments.measure.rows import Row
from experiments.text.numbers import read_number
from experiments.text.sheets import Sheet, read_sheet, unescape_formulas

SPREADSHEET_DIGITS = 15  # a spreadsheet keeps this many digits of a number, and zeroes the rest

R = TypeVar("R", bound=Row)
Column = tuple[str, Any, bool]  # its name, the type of its values, and whether it needs one
# The columns that a file may lack, as those of earlier releases do.
_DISPENSABLE = {
    "timings.csv": "detail checked_against spent batch waited turn yardstick signal",
    "work.csv": "detail spent allocated_bytes library signal broken_off_at seconds got",
}


class RoundedError(ValueError):
    """Raised for a whole number in a CSV file that a spreadsheet may have rounded, like 1E+17."""

    def __init__(self, text: str, value: int, unit: int) -> None:
        super().__init__(f"{text!r} looks rounded by a spreadsheet")
        self.text = text
        self.value = value
        self.unit = unit  # the true number is less than this far away


def parse_cell(text: str, kind: Any) -> object:
    """Parse a non-empty CSV cell as type `kind`, or raise a ValueError that says what is wrong."""
    if kind is str:
        return unescape_formulas(text)
    if kind is int:
        return _whole(text)
    if kind is float:
        value = float(_number(text, marks=".,"))
        if not 0 <= value < math.inf:
            raise ValueError(f"{text!r} is not a measurement")
        return value
    try:
        return kind(text.lower())
    except ValueError:
        raise ValueError(f"{text!r} is not one of {', '.join(kind)}") from None


def _number(text: str, marks: str) -> Decimal:
    try:
        number = read_number(text.removeprefix("-"), marks)
    except ValueError as error:
        raise ValueError(f"{text[:40]!r} {error}") from None
    return number.copy_negate() if text.startswith("-") else number


def _whole(text: str) -> int:
    if text.isdecimal() and len(text) <= SPREADSHEET_DIGITS:
        return int(text)
    if text[1:] in (".000", ",000"):
        raise ValueError(f"{text!r} could be {text[0]} or {text[0]}000; save it with no separator")
    number = _number(text, marks="")
    if number != number.to_integral_value():
        raise ValueError(f"{text!r} is not a whole number")
    value = int(number)
    shown_to = int(number.as_tuple().exponent)
    kept_to = len(str(abs(value))) - SPREADSHEET_DIGITS
    unit = 10 ** max(shown_to, kept_to, 0)
    if unit > 1 and (value % unit == 0 or "e" in text.lower()):
        raise RoundedError(text, value, unit)
    return value


@dataclass(frozen=True)
class RoundedCell:
    """A CSV cell whose number a spreadsheet may have rounded. The parsed row has None instead."""

    row: int  # an index into the file's rows
    line: int
    column: str
    number: RoundedError


@dataclass
class SavedRows(Generic[R]):
    sheet: Sheet
    lines: list[tuple[int, list[str]]]  # the number and the cells of each that is not empty
    rows: list[R] = field(default_factory=list)
    rounded: list[RoundedCell] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_rows(folder: Path, kind: type[R]) -> SavedRows[R]:
    """Read a run's CSV file for this kind of row. If it is bad, raise InputError with the line."""
    sheet = read_sheet(folder / kind.FILE, {name: name for name in column_names(kind)})
    for name in column_names(kind):
        if name not in sheet.header and name not in _DISPENSABLE.get(kind.FILE, "").split():
            raise sheet.error(sheet.header_line, f"the header has no column {name}")
    saved = SavedRows[R](sheet, [(line, cells) for line, cells in sheet.records() if any(cells)])
    if unknown := [name for name in sheet.header if name and name not in column_names(kind)]:
        saved.warnings.append(f"{kind.FILE}: did not use the column {', '.join(unknown)}")
    keys, columns = set(), _columns(kind)
    for line, cells in saved.lines:
        if len(cells) < sheet.width:
            if line < len(sheet.lines) or sheet.lines[-1].endswith("\n"):
                raise sheet.error(line, f"{len(cells)} cells under {sheet.width} columns")
            cause = "the last line is cut short, and was left out"
            saved.warnings.append(f"{kind.FILE}, line {line}: {cause}")
            break
        try:
            row, rounded = _row(kind, columns, dict(zip(sheet.header, cells, strict=False)))
        except ValueError as error:
            raise sheet.error(line, str(error)) from None
        if (key := tuple(getattr(row, name) for name in kind.KEY)) in keys:
            raise sheet.error(line, f"an earlier row has the same {', '.join(kind.KEY)}")
        keys.add(key)
        saved.rounded += [RoundedCell(len(saved.rows), line, *cell) for cell in rounded.items()]
        saved.rows.append(row)
    return saved


def _row(
    kind: type[R], columns: list[Column], cells: dict[str, str]
) -> tuple[R, dict[str, RoundedError]]:
    """Parse one row. Also return, by column, the numbers left out because they look rounded."""
    values: dict[str, Any] = {}
    rounded = {}
    for name, plain_type, is_required in columns:
        if not (text := cells.get(name, "")):
            if is_required:
                raise ValueError(f"{name} is empty")
            continue
        try:
            values[name] = parse_cell(text, plain_type)
        except RoundedError as number:
            if name == "n" and _is_round_size(number):
                values[name] = number.value
            elif is_required:
                raise ValueError(f"{name}: {number}; format the column as text") from None
            else:
                rounded[name] = number
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if name in ("n", "lo", "hi") and values[name] < 1:
            raise ValueError(f"{name}: {text!r} is below 1")
    return kind(**values), rounded


def _columns(kind: type[Row]) -> list[Column]:
    return [
        (each.name, (get_args(each.type) or [each.type])[0], each.default is MISSING)
        for each in fields(kind)
    ]


def _is_round_size(number: RoundedError) -> bool:
    """Whether an n that looks rounded can be taken as exact: 1E+18 can, and 1.23457E+11 cannot."""
    digits = str(number.value)
    return re.sub(r"[,.'\s]", "", number.text) == digits or len(digits.rstrip("0")) <= 3
