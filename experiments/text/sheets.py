"""Read CSV files however they were saved, and write ones that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from experiments.text.files import decode, encoding_of
from solvers.inputs import InputError

_LINES_ABOVE_HEADER = 20
_DELIMITERS = ",;\t|"
_CELL_START = r"(?<=[;\t\r\n])"
_FORMULA = r"""(?=['"\s]*[-=+@])"""
_FIRST = r"""(?=[-=+@'\s]|"['"\s]*[-=+@])"""  # here an apostrophe or a space would be lost too
_GAP = r"(?=(?:#?N/?A|n/a|NaN|nan|NULL|null|None|<NA>)\Z)"  # pandas and R read these as missing
_ESCAPE = re.compile(f"^'{_FIRST}|^'{_GAP}|{_CELL_START}'{_FORMULA}")


@dataclass(frozen=True)
class Sheet:
    """A CSV file whose encoding, delimiter and header have been found."""

    path: Path
    lines: list[str]
    header_line: int  # counted from 1
    delimiter: str
    header: list[str]
    encoding: str

    @property
    def width(self) -> int:
        return max((i + 1 for i, name in enumerate(self.header) if name), default=0)

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each record under the header: the line on which it starts, and its cells."""
        above = end = self.header_line
        reader = csv.reader(self.lines[above:], delimiter=self.delimiter, skipinitialspace=True)
        try:
            for record in reader:
                line, end = end + 1, above + reader.line_num
                self._refuse_open_quote(line, end)
                if any(cell.strip() for cell in record[len(self.header) :]):
                    raise self.error(line, f"{len(record)} cells under {self.width} columns")
                yield line, [cell.strip() for cell in record]
        except csv.Error as error:
            raise self.error(above + reader.line_num, str(error)) from None

    def _refuse_open_quote(self, first: int, last: int) -> None:
        """Raise InputError if an unclosed quote makes a record span lines `first` to `last`."""
        lines = self.lines[first - 1 : last] * (first < last)
        try:
            list(csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise self.error(
                first, "a quote is not closed, so it takes in the rows below"
            ) from None

    def encoding_warnings(self, texts: Iterable[str]) -> list[str]:
        """Return a warning if the file's encoding was guessed and `texts` are not ASCII, or []."""
        if self.encoding.startswith("utf") or "".join(texts).isascii():
            return []
        guess = f"{self.path} does not say its encoding, and was read as {self.encoding}"
        return [f"{guess}; if a letter looks wrong, save the file as UTF-8"]

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")


def read_sheet(path: Path, columns: Mapping[str, str]) -> Sheet:
    """Read a CSV file, and find its header and its delimiter.

    `columns` maps each accepted name of a column to its standard name. The header is the line near
    the top that has the most of these columns.
    """
    encoding = encoding_of(content := path.read_bytes())
    lines = io.StringIO(decode(content, encoding)).readlines()

    def header(line: str, delimiter: str) -> list[str]:
        cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        return [columns.get(name, name) for name in map(column_name, cells)]

    readings = [
        (number, delimiter, header(line, delimiter))
        for number, line in enumerate(lines[:_LINES_ABOVE_HEADER] or [""], start=1)
        for delimiter in _DELIMITERS
    ]
    number, delimiter, names = max(readings, key=lambda r: len({*columns.values()} & {*r[2]}))
    # Under a single column, a comma can only be a decimal one.
    sheet = Sheet(path, lines, number, delimiter if len(names) > 1 else ";", names, encoding)
    for name in set(columns.values()):
        if names.count(name) > 1:
            raise sheet.error(number, f"two columns are called {name}")
    return sheet


def column_name(cell: str) -> str:
    """Normalize a header cell, dropping any unit: "Unit Price ($)" becomes "unit_price"."""
    plain = re.sub(r"[(\[].*?[)\]]|[^\w\s-]", "", cell.lower())
    return re.sub(r"[\s_-]+", "_", plain.strip())


def escape_formulas(text: str) -> str:
    """Add apostrophes that keep text from being read as a formula or as a missing value.

    A spreadsheet may split a line at semicolons or tabs instead of commas, and then ignores our
    quotes. So a new cell can also begin after any of those.
    """
    return re.sub(f"^{_FIRST}|^{_GAP}|{_CELL_START}{_FORMULA}", "'", text)


def unescape_formulas(text: str) -> str:
    return _ESCAPE.sub("", text)


def csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):  # no clock is good for more than six digits below a second
        return f"{value:.6g}" if value < 1 else f"{value:.15g}"
    return escape_formulas(value) if isinstance(value, str) else value
