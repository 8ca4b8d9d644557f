"""Format times, ratios, sizes and tables for people to read."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, count, groupby, starmap
from os.path import commonprefix

_YEAR = 365.25 * 86_400
_UNITS = (
    (1e9 * _YEAR, "billion years"),
    (1e6 * _YEAR, "million years"),
    (_YEAR, "years"),
    (86_400, "days"),
    (3_600, "hours"),
    (60, "min"),
    (1, "s"),
    (1e-3, "ms"),
    (1e-6, "µs"),
    (1e-9, "ns"),
)
_PLURALS = ("years", "days", "hours")


def duration(seconds: float, digits: int = 3) -> str:
    size, unit = next((pair for pair in _UNITS if seconds >= 0.9995 * pair[0]), _UNITS[-1])
    amount = float(f"{seconds / size:.{digits}g}")
    return f"1 {unit[:-1]}" if amount == 1 and unit in _PLURALS else f"{amount:,g} {unit}"


def factor(ratio: float, digits: int = 2) -> str:
    """Format a ratio to a few digits: 0.32×, 5.7× or 1,900×."""
    return f"{float(f'{ratio:.{digits}g}'):,.12f}".rstrip("0").rstrip(".") + "×"


def two_digits(number: int) -> int:
    return round(number, 2 - len(str(number)))


def round_up(amount: float) -> float:
    """Round up to one significant digit, as in 0.3, 20 or 700."""
    unit = 10.0 ** math.floor(math.log10(amount)) if amount > 0 else 1
    return float(f"{math.ceil(amount / unit) * unit:.1g}")


def format_sizes(sizes: Iterable[int]) -> str:
    """Write sizes as a list with ranges, such as 1..64,100."""
    runs = groupby(enumerate(sorted(sizes)), key=lambda pair: pair[1] - pair[0])
    blocks = ([n for _, n in run] for _, run in runs)
    return ",".join(f"{b[0]}..{b[-1]}" if len(b) > 1 else str(b[0]) for b in blocks)


def listed(words: Sequence[str]) -> str:
    """Join words as in a sentence: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def shorten(name: str, among: Iterable[str] = (), longest: int = 28) -> str:
    """Shorten a name to `longest` characters by cutting out its middle.

    The result still differs from the shortened forms of the other names in `among`.
    """

    def ends(text: str) -> str:
        half = longest // 2
        return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"

    alike = sorted({name, *(other for other in among if ends(other) == ends(name))})
    if len(alike) == 1:
        return ends(name)
    shared, part = len(commonprefix(alike)), longest // 5  # noqa: RUF071 - no paths
    start = max(shared - part, part)

    def with_middle(text: str) -> str:
        return f"{text[:part]}…{text[start : start + longest - 2 * part - 2]}…{text[-part:]}"

    if len(set(map(with_middle, alike))) == len(alike):
        return with_middle(name)
    return f"{shorten(name, longest=longest - 4)} #{alike.index(name) + 1}"


def numbered(name: str) -> Iterator[str]:
    """Yield "name", "name (2)", "name (3)" and so on, for a caller who needs an unused name."""
    return chain([name], (f"{name} ({number})" for number in count(2)))


def printable(text: str, longest: int = 300) -> str:
    """Make untrusted text safe to print: one short line, with control characters spelled out."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:longest])
    return f"{shown}..." if len(text) > longest else shown


def columns(rows: Sequence[Sequence[object]], align: str = "") -> str:
    """Lay out a table for the terminal. `align` has a < or > for each column; the default is <."""
    from wcwidth import wcswidth  # a Chinese character takes two places, and an accent none

    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]

    def padded(index: int, cell: str) -> str:
        gap = " " * (widths[index] - wcswidth(cell))
        return gap + cell if align[index : index + 1] == ">" else cell + gap

    return "\n".join("  ".join(starmap(padded, enumerate(row))).rstrip() for row in cells)


def print_error(message: str) -> None:
    """Print a message to standard error, so that standard output holds results alone."""
    print(message, file=sys.stderr)


def html_table(rows: Sequence[Sequence[object]], remarks: Iterable[str] = ()) -> str:
    """Return an HTML table whose first row is the header, with the remarks below it.

    Its CSS classes keep a notebook from reading $ as mathematics.
    """

    def text(cell: object) -> str:
        return escape(printable(str(cell), 1000))

    def line(row: Sequence[object], tag: str) -> str:
        cells = (f'<{tag} style="text-align: left">{text(cell)}</{tag}>' for cell in row)
        return f"<tr>{''.join(cells)}</tr>"

    table = "".join(f"<thead>{line(row, 'th')}</thead>" for row in rows[:1])
    table += "".join(line(row, "td") for row in rows[1:])
    below = "".join(f"<p>{text(remark)}</p>" for remark in remarks)
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{table}</table>{below}</div>'
