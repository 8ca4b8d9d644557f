"""Read a number as a spreadsheet writes it in any locale, such as 1,250.5 or 1.250,5."""

import re
from decimal import Decimal

_NUMBER = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<group>[,.'\s])\d{3}(?:(?P=group)\d{3})*)"
    r"(?:(?P<mark>(?!(?P=group))[.,])(?P<decimals>\d*))?(?P<exponent>[eE][-+]?\d{1,3})?"
)
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # a thousand and more, or three decimals
_LONGEST = 300  # characters


def read_number(text: str, marks: str | None) -> Decimal:
    """Parse a number that has no sign, or raise a ValueError that says what is wrong with it.

    `marks` settles an ambiguous text such as 1,250: that is 1.25 if the comma is in `marks`, 1250
    if it is not, and an error if `marks` is None.
    """
    if doubtful := _AMBIGUOUS.fullmatch(text):
        whole, decimal = text.replace(doubtful[1], ""), text.replace(doubtful[1], ".")
        if marks is None:
            raise ValueError(f"could be {whole} or {float(decimal)}; write which it is")
        return Decimal(decimal if doubtful[1] in marks else whole)
    if not is_number(text) or not (match := _NUMBER.fullmatch(text)):
        raise ValueError("is not a number")
    whole = re.sub(r"\D", "", match["whole"])
    return Decimal(f"{whole}.{match['decimals'] or ''}{match['exponent'] or ''}")


def is_number(text: str) -> bool:
    match = len(text) <= _LONGEST and _NUMBER.fullmatch(text)
    return bool(match and (match["whole"] or match["decimals"]))


def decimal_mark(text: str) -> str | None:
    """Return the decimal mark that a written number implies, or None if it does not tell.

    For example, "1,5" and "1.000.000" both give ",", but "1,250" gives None.
    """
    if _AMBIGUOUS.fullmatch(text) or not (match := _NUMBER.fullmatch(text)):
        return None
    return match["mark"] or {",": ".", ".": ","}.get(match["group"])
