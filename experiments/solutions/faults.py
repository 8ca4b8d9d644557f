"""Classifying a crash, from a Python exception or from another language's error message."""

import math
import traceback

from experiments.workers.protocol import Kind

_BY_TYPE: dict[type[BaseException], Kind] = {
    PermissionError: Kind.REFUSED,
    RecursionError: Kind.ENDLESS_RECURSION,
    IndexError: Kind.BAD_INDEX,
    KeyError: Kind.MISSING_KEY,
    EOFError: Kind.END_OF_INPUT,
}
_BY_WORDS = {
    Kind.REFUSED: ("Permission denied", "not permitted", "AccessDenied", "EACCES", "EPERM"),
    Kind.ENDLESS_RECURSION: ("RecursionError", "StackOverflow", "call stack"),
    Kind.BAD_INDEX: ("out of range", "OutOfBounds", "Cannot read properties of undefined"),
    Kind.END_OF_INPUT: ("EOFError", "NoSuchElementException"),
}


def kind_of_exception(error: BaseException, divides: bool) -> Kind | None:
    """Classify an exception. `divides` says whether the code uses `/`, which gives a float."""
    if divides and _has_met_a_float(error):
        return Kind.DIVISION
    return next((kind for type_, kind in _BY_TYPE.items() if isinstance(error, type_)), None)


def kind_of_message(text: str) -> Kind | None:
    return next((kind for kind, words in _BY_WORDS.items() if any(w in text for w in words)), None)


def _has_met_a_float(error: BaseException) -> bool:
    if isinstance(error, TypeError):
        return "float" in str(error)  # Python's own text is all that names the type
    values = (v for f, _ in traceback.walk_tb(error.__traceback__) for v in f.f_locals.values())
    is_of_a_range = isinstance(error, RecursionError | KeyError)
    return is_of_a_range and any(type(v) is float and math.isfinite(v) and v % 1 for v in values)
