"""Stand-ins for Python 2's built-ins and operators, which translated solutions call."""

import ast
import functools
import importlib
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterable
from typing import Any

NAME = "_python2"  # the name of this module in the solution's namespace
MODULES = {"Queue": "queue", "cPickle": "pickle", "StringIO": "io", "__builtin__": "builtins"}


def install() -> None:
    """Add Python 2's names to the standard modules, so that every way of importing them works."""
    vars(sys)["maxint"] = sys.maxsize
    vars(itertools).update(izip=zip, imap=map, ifilter=filter, izip_longest=itertools.zip_longest)
    vars(operator)["div"] = divide
    sys.modules.update({old: importlib.import_module(new) for old, new in MODULES.items()})


def is_installed() -> bool:
    """Whether `install` has added Python 2's names in this process, for a Python 2 solution."""
    return hasattr(sys, "maxint")


def divide(a: Any, b: Any) -> Any:
    return a // b if hasattr(a, "__index__") and hasattr(b, "__index__") else a / b


def ranked(value: Any) -> Any:
    """Return a key to compare a value by. As in Python 2, None is less than any number."""
    return -math.inf if value is None else value


def attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, dict | list) or not hasattr(owner, name):
        return functools.partial(METHODS[name], owner)
    return getattr(owner, name)


def _listed(function: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(function(*arguments))


def _round(number: float, digits: int = 0) -> float:
    """Round as Python 2 does: halves go away from zero, and the result is a float."""
    return math.copysign(math.floor(abs(number) * 10**digits + 0.5) / 10**digits, number)


def _sorted(items: Iterable[Any], cmp: Any = None, key: Any = None, reverse: bool = False) -> Any:
    rank = functools.cmp_to_key(cmp) if cmp else ranked
    return sorted(items, key=lambda item: rank(key(item) if key else item), reverse=reverse)


def _sort(items: list[Any], *arguments: Any, **keywords: Any) -> None:
    items[:] = _sorted(items, *arguments, **keywords)


BUILTINS: dict[str, Any] = {
    "basestring": str,
    "cmp": lambda a, b: (ranked(a) > ranked(b)) - (ranked(a) < ranked(b)),
    "filter": _listed(filter),
    "input": lambda prompt="": ast.literal_eval(input(prompt)),
    "long": int,
    "map": _listed(map),
    "max": functools.partial(max, key=ranked),
    "maxint": sys.maxsize,
    "min": functools.partial(min, key=ranked),
    "range": _listed(range),
    "raw_input": lambda prompt="": input(prompt),
    "round": _round,
    "sorted": _sorted,
    "unichr": chr,
    "unicode": str,
    "xrange": range,
    "zip": _listed(zip),
}
METHODS: dict[str, Callable[..., Any]] = {
    "has_key": lambda table, key: key in table,
    "items": lambda table: list(table.items()),
    "iteritems": lambda table: iter(table.items()),
    "iterkeys": iter,
    "itervalues": lambda table: iter(table.values()),
    "keys": list,
    "next": next,
    "sort": _sort,
    "values": lambda table: list(table.values()),
}
