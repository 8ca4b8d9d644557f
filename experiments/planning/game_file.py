"""Read a game from a CSV file, with one candidate to a row: its label, price and weight."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from experiments.text.numbers import decimal_mark, is_number, read_number
from experiments.text.sheets import Sheet, column_name, read_sheet, unescape_formulas
from solvers.inputs import InputError
from solvers.puzzle import MOST_CANDIDATES

MOST_BYTES = 5_000_000
_COLUMNS = {
    **dict.fromkeys(["label", "name", "candidate"], "label"),
    **dict.fromkeys(["price", "cost"], "price"),
    **dict.fromkeys(["weight", "probability", "prob"], "weight"),
}
_COLUMNS |= {f"{name}s": column for name, column in _COLUMNS.items()}
_TOTAL = re.compile(
    r"((grand |sub)?totale?s?|summe|suma|gesamt|合计|总计|合計|總計|합계|итого)"
    r"( (cost|price)s?| ?\(.*\))?:?",
    re.IGNORECASE,
)
_ANY_CURRENCY = "¤"
_KNOWN = "the known ones are label, price and weight"
_LAST_ROW = re.compile(r"(sum|average|avg|mean|median)( (cost|price))?:?", re.IGNORECASE)

Record = tuple[int, dict[str, str]]  # a line's number and its cells

_CURRENCY_CODE = re.compile(r"USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|SEK|PLN|BRL|^[A-Z]{1,2}(?=\$)")


@dataclass(frozen=True)
class GameFile:
    size: int
    labels: tuple[str, ...] | None
    prices: list[Fraction] | None
    weights: list[Fraction] | None
    warnings: list[str]
    currency: str
    columns: dict[str, list[str]]  # the cells of every column, by its name

    @property
    def descriptions(self) -> list[list[str]]:
        """The cells of each column that describes the candidates: all but prices and weights."""
        amounts = {"old_price", *(name for name, kind in _COLUMNS.items() if kind != "label")}
        return [cells for name, cells in self.columns.items() if name not in amounts and any(cells)]


def read_game(path: Path, price_column: str = "") -> GameFile:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over 5 MB; a game has at most {MOST_CANDIDATES:,} candidates")
    sheet = _sheet(path, price_column)
    numeric = [name for name in ("price", "weight") if name in sheet.header]
    records = _records(sheet)
    if not sheet.encoding.startswith("utf"):
        records = _with_any_currency_sign(records)
    # Only a file with semicolons or the like is likely to mean 1.250 as more than a thousand.
    usual = "." if sheet.delimiter == "," or len(sheet.header) == 1 else None
    mark = _decimal_mark(cells.get(name, "") for _, cells in records for name in numeric)
    for line, cells in records:
        names = [cells["label"]] if "label" in cells else list(cells.values())
        is_sum = line == records[-1][0] and any(map(_LAST_ROW.fullmatch, names))
        if is_sum or any(map(_TOTAL.fullmatch, names)):
            raise sheet.error(
                line,
                "this is a total or an average, not a candidate; remove the row, or rename it",
            )
    amounts = {name: _amounts(sheet, records, name, mark, usual) for name in numeric}
    labels = _labels(sheet, records) if any(cells.get("label") for _, cells in records) else None
    others = [name for name in sheet.header if name and name not in _COLUMNS.values()]
    warnings = [f"{path}: did not use the column {name}; {_KNOWN}" for name in others]
    warnings += sheet.encoding_warnings(labels or ())
    if all(map(_ends_in_its_sum, amounts.values())):
        cause = "this row is the sum of those above; if it is a total, remove it"
        if not labels:
            raise sheet.error(records[-1][0], f"{cause}, and if not, add a column of labels")
        warnings.append(str(sheet.error(records[-1][0], cause)))
    if not any(amounts.get("weight", [1])):
        raise sheet.error(records[0][0], "the weights are all 0; at least one must be above 0")
    currency = max(_currency_of(cells.get("price", "")) for _, cells in records)
    currency = currency.replace(_ANY_CURRENCY, "")
    prices, weights = amounts.get("price"), amounts.get("weight")
    rows = [cells for _, cells in sheet.records() if any(cells)]
    columns = {
        name if sheet.header.count(name) == 1 else f"{place}": [
            " ".join("".join(cells[place : place + 1]).split()) for cells in rows
        ]
        for place, name in enumerate(sheet.header)
    }
    return GameFile(len(records), labels, prices, weights, warnings, currency, columns)


def _sheet(path: Path, price_column: str) -> Sheet:
    """Read a game's CSV file, taking the prices from `price_column` if the user has named one.

    In that case, if the file has no column of labels, the first column before the prices that has
    no repeats serves as one.
    """
    if not price_column:
        sheet = read_sheet(path, _COLUMNS)
        if {"price", "weight"}.isdisjoint(sheet.header):
            raise sheet.error(sheet.header_line, _no_prices(sheet))
        return sheet
    columns = {name: kind for name, kind in _COLUMNS.items() if kind != "price"}
    columns |= {"price": "old_price", column_name(price_column): "price"}
    sheet = read_sheet(path, columns)
    if "price" not in sheet.header:
        cause = f"--price {price_column!r} is neither a column of this header nor a formula in k"
        raise sheet.error(sheet.header_line, cause)
    rows = [cells for _, cells in sheet.records() if any(cells)]
    before = zip(
        sheet.header[: sheet.header.index("price")], zip(*rows, strict=False), strict=False
    )
    for name, cells in () if "label" in sheet.header else before:
        if name not in columns.values() and len(set(cells)) == len(cells):
            return read_sheet(path, columns | {name: "label"})
    return sheet


def _no_prices(sheet: Sheet) -> str:
    """Return the error message for a header with neither a price nor a weight."""
    first = next((cells for _, cells in sheet.records() if any(cells)), [])
    cells = zip(sheet.header, first, strict=False)
    numeric = [name for name, cell in cells if is_number(_bare(cell))]
    named = [name for name in numeric if name[:1].isalpha()]
    advice = f"name yours, as in --price {named[-1]}" if named else "save as CSV"
    return f"the header needs a column price or weight; {advice}"


def _records(sheet: Sheet) -> list[Record]:
    rows = list(sheet.records())
    filled = [
        (line, dict(zip(sheet.header, cells, strict=False))) for line, cells in rows if any(cells)
    ]
    for line, cells in rows:
        if any(cells[sheet.width :]):
            raise sheet.error(line, f"{len(cells)} cells under {sheet.width} columns")
        if any("\n" in cell and sheet.delimiter in cell for cell in cells):
            raise sheet.error(line, "a quote is not closed, so it takes in the rows below")
    if not filled:
        raise sheet.error(sheet.header_line, "no candidate follows the header")
    if len(filled) > MOST_CANDIDATES:
        limit = f"a game has at most {MOST_CANDIDATES:,} candidates, and this has {len(filled):,}"
        raise sheet.error(filled[MOST_CANDIDATES][0], limit)
    for line, cells in rows if sheet.width == 1 else ():  # there an empty row is an empty cell
        if not any(cells) and filled[0][0] < line < filled[-1][0]:
            raise sheet.error(
                line, f"the {sheet.header[0]} is empty; fill it in, or remove the row"
            )
    return filled


def _with_any_currency_sign(records: list[Record]) -> list[Record]:
    """Return the records with a garbled currency sign in the prices replaced by the generic ¤.

    A guessed encoding may have read £ as a letter. The sign is replaced only if it is the one
    character outside ASCII in every price, and is no currency sign already.
    """
    signs = {re.sub(r"[\0-\x7f\s]", "", cells.get("price", "")) for _, cells in records}
    if len(signs) > 1 or len(sign := signs.pop()) != 1 or _currency_of(sign):
        return records
    return [
        (n, cells | {"price": cells["price"].replace(sign, _ANY_CURRENCY)}) for n, cells in records
    ]


def _amounts(
    sheet: Sheet, records: list[Record], name: str, mark: str | None, usual: str | None
) -> list[Fraction]:
    amounts = []
    column = [cells.get(name, "") for _, cells in records]
    currency = next(filter(None, map(_currency_of, column)), "")
    has_percent = any("%" in cell for cell in column)
    if currency not in ("", _ANY_CURRENCY):  # money seldom has three decimals
        usual = "." if currency in "$£" else None
    for line, cells in records:
        if not (cell := cells.get(name)):
            raise sheet.error(line, f"the {name} is empty; fill it in, or remove the row")
        try:
            amounts.append(
                _parse_amount(cell, mark or (usual if currency or "," not in cell else None))
            )
        except ValueError as error:
            is_guessed = not (cell.isascii() or sheet.encoding.startswith("utf"))
            cure = f", if read as {sheet.encoding}; save the file as UTF-8" * is_guessed
            raise sheet.error(line, f"the {name} {error}{cure}") from None
        if _currency_of(cell) not in ("", currency):
            raise sheet.error(line, f"the {name} {cell!r} is not in {currency}, as others are")
        if has_percent and "%" not in cell and amounts[-1] >= 1:
            raise sheet.error(line, f"the {name} {cell!r} is ambiguous, since others have a % sign")
    return amounts


def _labels(sheet: Sheet, records: list[Record]) -> tuple[str, ...]:
    lines: dict[str, int] = {}
    for line, cells in records:
        if not (label := " ".join(unescape_formulas(cells.get("label", "")).split())):
            raise sheet.error(
                line, "the label is empty; fill it in, or remove the row if it is a total"
            )
        if lines.setdefault(label, line) != line:
            raise sheet.error(line, f"the label {label[:40]!r} is also on line {lines[label]}")
    return tuple(lines)


def _ends_in_its_sum(amounts: list[Fraction]) -> bool:
    """Return whether the last amount looks like the total of those above it.

    A series such as 1, 1, 2, 4 does not count, since the amount before the last is such a sum too.
    """
    return (
        len(amounts) > 3 and amounts[-1] == sum(amounts[:-1]) and amounts[-2] != sum(amounts[:-2])
    )


def _currency_of(cell: str) -> str:
    signs = (c for c in cell if unicodedata.category(c) == "Sc")
    return "".join([*_CURRENCY_CODE.findall(cell), *signs])


def _decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the file's decimal mark, "." or ",", or None if its cells show neither or both."""
    marks = {decimal_mark(_bare(cell)) for cell in cells} - {None}
    return marks.pop() if len(marks) == 1 else None


def _parse_amount(cell: str, mark: str | None) -> Fraction:
    """Read an amount such as $1,250.50, 1.250,5 €, 12 % or 1/3.

    `mark` is the file's decimal mark. Raise a ValueError that says what is wrong with the cell.
    """
    number = _bare(cell)
    if number == "-" and _currency_of(cell):  # how Excel's Accounting format writes 0
        return Fraction(0)
    if re.match(r"[-\u2212\u2013(] *[\d.,]", number):
        raise ValueError(f"{cell[:40]!r} is negative")
    try:
        is_fraction = re.fullmatch(r"\d{1,30}/[1-9]\d{0,29}", number)
        amount = Fraction(number) if is_fraction else Fraction(read_number(number, mark))
    except ValueError as error:
        raise ValueError(f"{cell[:40]!r} {error}") from None
    return amount / (100 if "%" in cell else 1)


def _bare(cell: str) -> str:
    """Return the cell's number without its currency, percent sign or plus sign."""
    text = _CURRENCY_CODE.sub("", unicodedata.normalize("NFKC", cell)).replace("\u2019", "'")
    kept = (c for c in text if c != "%" and unicodedata.category(c) != "Sc")
    return "".join(kept).strip().removeprefix("'").removeprefix("+")
