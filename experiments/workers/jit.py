"""Keep the time that numba spends compiling out of a solver's measured time.

A solver's file is loaded anew for each call, but its compiled functions are reused. That carries no
answers over, since numba freezes a function's globals when it compiles it.
"""

import importlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

T = TypeVar("T")

FIRST_CALL = 10  # an n that is past the special cases, and quick even for plain recursion


@cache
def keep_compiled_functions() -> None:
    """Make numba reuse its compiled code when a solver's file is loaded again."""
    with suppress(ImportError):
        numba = importlib.import_module("numba")
        for name in ("jit", "njit", "vectorize", "guvectorize"):
            setattr(numba, name, _remembering(getattr(numba, name)))


def compile_ahead(call: Callable[[int, int], object]) -> None:
    """Make one small call if numba is in use, so that it compiles before anything is measured."""
    if "numba" in sys.modules:
        with suppress(Exception):  # a measured call will raise the same error
            call(1, FIRST_CALL)


def without_compiling(work: Callable[[], T]) -> T:
    """Return the result of `work`, running it a second time if numba compiled during the first."""
    if not (events := sys.modules.get("numba.core.event")):
        return work()
    with events.install_recorder("numba:compile") as recorder:
        result = work()
    return work() if recorder.buffer else result


def _remembering(decorator: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a decorator of numba's, so that it compiles the same function only once."""
    compiled: dict[object, Any] = {}

    def decorate(*arguments: Any, **options: Any) -> Any:
        first = arguments[0] if arguments else None
        if isinstance(first, FunctionType):
            return once(first, repr(options), lambda function: decorator(function, **options))
        how = repr((arguments, options))
        return lambda function: once(function, how, decorator(*arguments, **options))

    def once(function: FunctionType, how: str, make: Callable[[FunctionType], Any]) -> Any:
        code = function.__code__
        key = code, code.co_filename, how, function.__defaults__
        if function.__closure__:  # it is compiled for the values around it, which may differ
            return make(function)
        if key not in compiled:
            compiled[key] = make(function)
        return compiled[key]

    return decorate
