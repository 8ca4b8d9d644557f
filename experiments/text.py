"""Values as people like to read them."""

import sys
from collections.abc import Sequence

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


def duration(seconds: float, digits: int = 3) -> str:
    size, unit = next((pair for pair in _UNITS if seconds >= 0.9995 * pair[0]), _UNITS[-1])
    return f"{float(f'{seconds / size:.{digits}g}'):,g} {unit}"


def printable(text: str, longest: int = 300) -> str:
    """Someone else's text on one line of bounded length, with control characters spelled out."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:longest])
    return shown + "..." * (len(text) > longest)


def columns(rows: Sequence[Sequence[object]], align: str = "") -> str:
    """A table for the terminal. `align` has a < or > for each column; the default is <."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    specs = [f"{align[i : i + 1] or '<'}{width}" for i, width in enumerate(widths)]
    return "\n".join("  ".join(map(format, row, specs)).rstrip() for row in cells)


def tell(message: str) -> None:
    """Messages go to standard error, so that standard output holds results alone."""
    print(message, file=sys.stderr)
