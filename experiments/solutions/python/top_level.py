"""Running a file's top-level code one statement at a time, and going on after any that fails."""

import __future__

import ast
import builtins
import importlib
import marshal
import signal
import sys
from collections.abc import Container, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import CoroutineType, FrameType
from typing import Any

from experiments.solutions.python import python2_runtime
from experiments.solutions.python.names import Definition, bound_anywhere, used
from experiments.solutions.python.parsing import COMPILER_FLAGS

LONGEST_STATEMENT = 2.0  # seconds, when slow code is left out
# Annotations are not evaluated: a type that was never imported does no harm.
_FLAGS = COMPILER_FLAGS | __future__.annotations.compiler_flag
# LeetCode imports each by its own name, and also all that it exports. Later ones win.
_MODULES = """string re datetime collections heapq bisect copy math random statistics itertools
    functools operator io sys json typing"""


class LeftOut(BaseException):
    """Breaks off a statement. It is no Exception, so that the statement does not catch it."""


class TopLevel:
    def __init__(
        self, statements: list[ast.stmt], path: str, stops: bool = False, hurries: bool = False
    ) -> None:
        """With `stops` it ends at a failure instead, as a script does. With `hurries`, leaving
        out demo code also breaks off any statement that takes long."""
        self._path, self._stops, self._hurries = path, stops, hurries
        self._statements = {
            part: marshal.dumps(compile(ast.Module([part], []), path, "exec", _FLAGS))
            for statement in statements
            for part in _split_import(statement)
        }
        if python2_runtime.NAME in used(ast.Module(statements, [])):
            python2_runtime.install()
        self._supplied, self.lacking = _leetcode_names(statements)
        self.failures: dict[ast.stmt, BaseException] = {}

    def run(self, namespace: dict[str, Any], avoiding: Container[str] | None = None) -> None:
        """To leave out demo code, name the functions that no statement is to get into."""
        namespace.update(self._supplied | {python2_runtime.NAME: python2_runtime})
        for statement, code in self._statements.items():
            guard: AbstractContextManager[None] = nullcontext()
            if avoiding and not isinstance(statement, Definition | ast.Import | ast.ImportFrom):
                guard = self._leaving_out(avoiding)
            try:
                with guard:
                    awaited(eval(marshal.loads(code), namespace))
            except MemoryError:
                raise
            except BaseException as error:
                self.failures[statement] = error
                if self._stops and not isinstance(error, ImportError):
                    return

    @contextmanager
    def _leaving_out(self, functions: Container[str]) -> Iterator[None]:
        """Break off a statement that would warm the solver's caches, or that takes long."""

        def on_call(frame: FrameType, *_: object) -> None:
            if frame.f_code.co_filename == self._path and frame.f_code.co_name in functions:
                raise LeftOut

        def on_alarm(*_: object) -> None:
            raise LeftOut

        if has_alarm := self._hurries and hasattr(signal, "setitimer"):
            is_first = not any(isinstance(error, LeftOut) for error in self.failures.values())
            signal.signal(signal.SIGALRM, on_alarm)
            signal.setitimer(signal.ITIMER_REAL, LONGEST_STATEMENT / (1 if is_first else 4), 0.05)
        sys.settrace(on_call)
        try:
            yield
        finally:
            if has_alarm:
                signal.setitimer(signal.ITIMER_REAL, 0)
            sys.settrace(None)


def awaited(result: Any) -> Any:
    if not isinstance(result, CoroutineType):
        return result
    import asyncio  # slow to import, and seldom needed

    return asyncio.run(result)


def _split_import(statement: ast.stmt) -> list[ast.stmt]:
    """`import missing, numpy` should still give NumPy."""
    if not isinstance(statement, ast.Import):
        return [statement]
    return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]


def _leetcode_names(statements: list[ast.stmt]) -> tuple[dict[str, object], list[str]]:
    """The names of LeetCode's imports that the code mentions, and which of them it lacks."""
    tree = ast.Module(statements, [])
    offered: dict[str, object] = {}
    modules = {name: importlib.import_module(name) for name in _MODULES.split()}
    for module in modules.values():
        public = getattr(module, "__all__", [name for name in vars(module) if name[0] != "_"])
        offered |= {name: vars(module)[name] for name in public if name in vars(module)}
    offered |= modules
    supplied = {name: offered[name] for name in used(tree) & offered.keys() - vars(builtins).keys()}
    own = bound_anywhere(tree)
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.ImportFrom)
            and node.names[0].name == "*"
            and node.module in modules
        ):
            own |= vars(modules[node.module]).keys()
    return supplied, sorted(supplied.keys() - own)
