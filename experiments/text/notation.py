"""Parse numbers, ranges, lists of sizes and paths, as people type them."""

import math
import os
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

from solvers.inputs import InputError, valid_range, whole

MOST_DIGITS = 30
MOST_SIZES = 10_000
PLOT_FORMATS = ("png", "svg", "pdf")

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_NUMBER = re.compile(
    rf"(?P<base>[+-]?{_DIGITS})(?:\^(?P<power>{_DIGITS}))?"
    rf"|(?P<mantissa>{_DIGITS}(?:\.[0-9]+)?)[eE]\+?(?P<zeros>{_DIGITS})"
)


def parse_fields(request: object, **parsers: Callable[[Any], object]) -> None:
    """Parse fields of a frozen dataclass in place, each with the parser given under its name.

    A field may hold the text of a flag or a value from Python, and is skipped if it is None. The
    field's name is put in front of any error message.
    """
    for name, parse in parsers.items():
        try:
            if (given := getattr(request, name)) is not None:
                object.__setattr__(request, name, parse(given))
        except (InputError, TypeError) as error:
            raise type(error)(f"{name.replace('_', '-')}: {error}") from None


def parse_number(given: str | int, least: int = 1) -> int:
    """Parse a whole number of at least `least`, written as 1000000, 1_000_000, 1e6 or 10^6."""
    text = given if isinstance(given, str) else str(whole(given, "it"))
    too_large = InputError(f"{text[:40]!r} is too large; the limit is 10^{MOST_DIGITS}")
    not_whole = InputError(f"{text[:40]!r} is not a whole number; write it like 1000, 1e3 or 10^3")
    match = _NUMBER.fullmatch(text.strip())
    if not match:
        raise not_whole
    if len(text) > 100 or int(match["power"] or match["zeros"] or 0) > 100:
        raise too_large
    if match["base"]:
        value = Fraction(abs(int(match["base"])) ** int(match["power"] or 1))
        value *= -1 if match["base"].startswith("-") else 1
    else:
        value = Fraction(match["mantissa"]) * 10 ** int(match["zeros"])
    if value.denominator != 1:
        raise not_whole
    if value > 10**MOST_DIGITS:
        raise too_large
    if value < least:
        raise InputError(f"{text!r} is too small; give {least} or more")
    return int(value)


def parse_range(text: str) -> tuple[int, int]:
    """Parse a range into its two ends: "9..20" gives (9, 20), and "20" gives (1, 20)."""
    lo, dots, hi = text.partition("..")
    if dots and not (lo and hi):
        raise InputError(f"the range {text!r} lacks an end; write it like 9..20")
    return valid_range(parse_number(lo), parse_number(hi)) if dots else (1, parse_number(text))


def parse_sizes(text: str | Iterable[int]) -> tuple[int, ...]:
    """Parse a list of sizes into a sorted tuple: "1..3,10..30:10" gives (1, 2, 3, 10, 20, 30)."""
    if not isinstance(text, str):
        text = ",".join(str(whole(n, "a size")) for n in islice(text, MOST_SIZES + 1))
    sizes: set[int] = set()
    for item in text.split(","):
        ends, colon, stride = item.partition(":")
        if colon and ".." not in ends:
            raise InputError(f"{item!r} has a step but no range; write it like 10..200:10")
        lo, hi = parse_range(ends if ".." in ends else f"{ends or ' '}..{ends or ' '}")
        sizes.update(range(lo, hi + 1, parse_number(stride) if colon else 1)[: MOST_SIZES + 1])
        if len(sizes) > MOST_SIZES:
            raise InputError(
                f"{text[:40]!r} is more than {MOST_SIZES:,} sizes; add a step, as in 10..200:10"
            )
    return tuple(sorted(sizes))


def parse_seconds(text: str | float) -> float:
    if not isinstance(text, str | Real):
        raise TypeError(f"it must be a number of seconds, not {text!r}")
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise InputError(f"{text!r} is not a time; give seconds above 0, such as 2.5")
    return seconds


def parse_percent(text: str) -> float:
    if not re.fullmatch(r"\d{1,9}(\.\d+)?%?", text):
        raise InputError(f"{text[:40]!r} is not a percentage; give one such as 5 or 2.5")
    return float(text.removesuffix("%"))


def parse_path(text: str | os.PathLike[str]) -> Path:
    return Path(text).expanduser()


def parse_output_path(text: str | os.PathLike[str]) -> Path:
    path = parse_path(text)
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}; make it first")
    if (path.exists() and not path.is_file()) or not os.access(path.parent, os.W_OK):
        raise InputError(f"{str(text)!r} cannot be written as a file; choose another name")
    return path


def parse_plot_path(text: str) -> Path:
    if Path(text).suffix[1:].lower() not in PLOT_FORMATS:
        raise InputError(f"{text!r} has no known picture format; end it in .png, .svg or .pdf")
    return parse_output_path(text)
