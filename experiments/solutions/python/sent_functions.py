"""Pickle a function or class that was passed to guessbench, for a worker process to load."""

import array
import inspect
import io
import marshal
import pickle
import sys
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from pathlib import Path
from types import CodeType
from typing import Any

from experiments.solutions.found import (
    Contents,
    FoundFunction,
    is_named_like_the_solver,
    load_description,
    save_for_worker,
)
from experiments.workers.protocol import Ready, SolverCommand, Task, module_command
from solvers.inputs import InputError
from solvers.registry import Solver, best

SUFFIX = ".guessbench-function"
_FEWEST_RESULTS = 4  # different numbers; a table that is not filled yet holds one or two
_CAVEAT = (
    "it uses a dict, list or array that already holds numbers, perhaps from earlier calls, and "
    "that cannot be emptied; create any memo inside the function or use @cache, and keep "
    "constants in a tuple"
)


@dataclass(frozen=True)
class SentFunction:
    entry: str
    call: str  # the expression that calls the function, under the name `sent`
    file: str  # the file that its code came from
    caveat: str
    modules: list[str]  # to be imported first
    search_path: list[str]
    pickled: bytes
    declared: Ready  # what a Solver says of itself


class _Parts:
    """Inspects each object as it is pickled, for modules to import, memos, open files and locks."""

    def __init__(self) -> None:
        self.has_results = False
        self.modules: set[str] = set()  # as from `import a.b`, which a pickle of `a` would lose

    def look_at(self, part: object) -> str | None:
        if isinstance(part, io.IOBase) and part not in (sys.__stdout__, sys.__stderr__):
            raise TypeError("it uses an open file")  # the worker would reopen and truncate it
        if inspect.ismodule(part):
            self.modules |= {name for name in sys.modules if name.startswith(f"{part.__name__}.")}
        self.has_results |= _holds_results(part)
        return "a new lock" if isinstance(part, type(threading.RLock())) else None


def save_function(function: Any, scratch: Path) -> tuple[Path, str]:
    """Pickle a function or class for a worker. Return the saved file and the function's name."""
    import dill  # unlike pickle, it sends what a notebook defines, with its helpers

    parts = _Parts()

    class Pickler(dill.Pickler):  # type: ignore[misc]
        persistent_id = staticmethod(parts.look_at)

        def reducer_override(self, part: object) -> Any:
            """Pickle code objects with marshal, since dill's way breaks with each new Python.

            marshal is safe here because the worker runs the same Python as this process.
            """
            if not isinstance(part, CodeType):
                return NotImplemented
            # A copy, since the bytes for the original depend on who else refers to its parts.
            return marshal.loads, (marshal.dumps(marshal.loads(marshal.dumps(part))),)

    name = getattr(function, "__name__", None) or type(function).__name__
    declared = Ready()
    if isinstance(function, Solver):
        declared = Ready(name=function.name, claimed=function.claimed, limit=function.limit)
        name, function = function.name, function.function
    method, call = ("", "sent(_lo, n)") if declared.name else _how_to_call(function, name)
    code = getattr(inspect.unwrap(getattr(function, method, function)), "__code__", None)
    content = io.BytesIO()
    pickler = Pickler(content, recurse=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            pickler.dump(function)
    except (TypeError, ValueError, AttributeError, RecursionError, pickle.PickleError) as error:
        raise InputError(
            f"{name} cannot be sent to a worker ({error}); save it in a file and give that, "
            "or let it use no generator, open file or the like from outside itself"
        ) from error
    sent = SentFunction(
        f"{name}.{method}" if method else name,
        call,
        code.co_filename if code else "",
        _CAVEAT if parts.has_results else "",
        sorted(parts.modules),
        [str(Path(folder).absolute()) for folder in sys.path],
        content.getvalue(),
        declared,
    )
    return Path(save_for_worker(sent, scratch, SUFFIX)), name


def contents_of(path: Path) -> Contents:
    sent: SentFunction = load_description(path)
    words = f"{__package__}.function_host", str(path)
    is_solver = bool(sent.declared.name)
    tasks = frozenset(Task) - {Task.OUTPUT, Task.TRACE}
    command = SolverCommand(
        sent.entry, best().limit, module_command(*words), tasks, takes_ranges=is_solver, guest=words
    )
    found = FoundFunction(sent.entry, 1, "python", command, is_declared=True, caveat=sent.caveat)
    return Contents((found,), "python")


def _how_to_call(function: Any, name: str) -> tuple[str, str]:
    """Return the name of the method to call ("" for a plain function), and the whole call."""
    method, called, given, callee = "", function, list[None](), "sent"
    if inspect.isclass(function) or not callable(function):
        public = [m for m in dir(function) if m[0] != "_" and callable(getattr(function, m, None))]
        named = [m for m in public if is_named_like_the_solver(m, exactly=True)] or public
        if len(named) != 1:
            raise TypeError(f"{name} is neither a function of n nor a class with getMoneyAmount")
        method, called = named[0], getattr(function, named[0])
        is_static = isinstance(inspect.getattr_static(function, method), staticmethod | classmethod)
        given = [None] if inspect.isclass(function) and not is_static else []
        callee = f"sent{'()' * inspect.isclass(function)}.{method}"
    for ends in (["n"], ["1", "n"]):
        try:
            inspect.signature(called).bind(*given, *ends)
        except TypeError:
            continue
        except ValueError:  # a built-in function may have no signature
            pass
        return method, f"{callee}({', '.join(ends)})"
    raise TypeError(f"{name} must take n, or the two ends of a range")


def _holds_results(part: Any) -> bool:
    """Whether an object looks like a memo that earlier calls have already filled."""
    is_namespace = isinstance(part, dict) and ("__name__" in part or "__module__" in part)
    if is_namespace or not (isinstance(part, dict | list | array.array) or _is_array(part)):
        return False
    return len(set(islice(_numbers(part, depth=3), 100_000))) >= _FEWEST_RESULTS


def _numbers(part: Any, depth: int) -> Iterator[object]:
    if isinstance(part, Real):
        yield part
    elif depth and not (callable(part) or inspect.ismodule(part)):
        inner = part.flat if _is_array(part) else getattr(part, "__dict__", None) or part
        if isinstance(inner, dict | list | tuple | array.array) or _is_array(part):
            for each in inner.values() if isinstance(inner, dict) else inner:
                yield from _numbers(each, depth - 1)


def _is_array(part: Any) -> bool:
    return type(part).__name__ == "ndarray"
