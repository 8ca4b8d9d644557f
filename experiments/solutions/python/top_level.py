"""Running a file's top-level code, but for the statements that try its solver out."""

import __future__

import ast
import builtins
import importlib
import marshal
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any

from experiments.solutions.python import python2_runtime
from experiments.solutions.python.callables import asking_for_input
from experiments.solutions.python.names import Definition, bound_anywhere, bound_outside, used
from experiments.solutions.python.parsing import COMPILER_FLAGS
from experiments.solutions.python.serving import awaited

# Annotations are not evaluated: a type that was never imported does no harm.
_FLAGS = COMPILER_FLAGS | __future__.annotations.compiler_flag
# LeetCode imports each by its own name, and also all that it exports. Later ones win.
_MODULES = """string re datetime collections heapq bisect copy math random statistics itertools
    functools operator io sys json typing"""


class LeftOut(BaseException):
    """Breaks off a statement. It is no Exception, so that the statement does not catch it."""


class TopLevel:
    def __init__(self, statements: list[ast.stmt], path: str, is_program: bool = False) -> None:
        """Of a program, nothing is left out."""
        self._path, self._is_program = path, is_program
        self.left_out = [] if is_program else asking_for_input(statements)
        self._statements = {
            each: marshal.dumps(compile(ast.Module([each], []), path, "exec", _FLAGS))
            for each in statements
            if each not in self.left_out
        }
        if python2_runtime.NAME in used(ast.Module(statements, [])):
            python2_runtime.install()
        self._supplied, self.lacking = _leetcode_names(statements)

    def run(self, namespace: dict[str, Any], avoiding: Container[str] = ()) -> None:
        """A statement is broken off where it gets into one of those functions."""
        namespace.update(self._supplied | {python2_runtime.NAME: python2_runtime})
        for statement, code in self._statements.items():
            is_plain = not isinstance(statement, Definition | ast.Import | ast.ImportFrom)
            try:
                with self._stopping_at(avoiding) if avoiding and is_plain else nullcontext():
                    awaited(eval(marshal.loads(code), namespace))
            except BaseException as error:
                is_demo = isinstance(error, LeftOut | SystemExit) or self._follows_a_demo(statement)
                if self._is_program or not is_demo:
                    raise
                self.left_out += [statement] * (statement not in self.left_out)

    def _follows_a_demo(self, statement: ast.stmt) -> bool:
        """It shares a variable with what was left out, and so may have failed for want of that."""
        names = (bound_outside(each) | used(each) for each in self.left_out)
        return bool(used(statement) & set[str]().union(*names) - vars(builtins).keys())

    @contextmanager
    def _stopping_at(self, functions: Container[str]) -> Iterator[None]:
        counter = sys.gettrace()  # if the steps of loading are being counted

        def on_call(frame: FrameType, *_: object) -> Any:
            if frame.f_code.co_filename == self._path and frame.f_code.co_name in functions:
                raise LeftOut
            return counter

        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(counter)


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
        match node:
            case ast.ImportFrom(str(name), [ast.alias("*")]) if name in modules:
                own |= vars(modules[name]).keys()
    return supplied, sorted(supplied.keys() - own)
