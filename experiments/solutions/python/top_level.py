"""Running a file's top-level code, with the names that LeetCode supplies."""

import __future__

import ast
import builtins
import importlib
import marshal
from collections.abc import Container
from contextlib import suppress
from typing import Any

from experiments.solutions.python import python2_runtime
from experiments.solutions.python.names import bound_anywhere, used
from experiments.solutions.python.parsing import COMPILER_FLAGS
from experiments.solutions.python.serving import awaited

# Annotations are not evaluated: a type that was never imported does no harm.
_FLAGS = COMPILER_FLAGS | __future__.annotations.compiler_flag
# LeetCode imports each by its own name, and also all that it exports. Later ones win.
_MODULES = """string re datetime collections heapq bisect copy math random statistics itertools
    functools operator io sys json typing"""


class TopLevel:
    def __init__(
        self, statements: list[ast.stmt], path: str, left_out: Container[ast.stmt] = ()
    ) -> None:
        self._statements = [
            marshal.dumps(compile(ast.Module([each], []), path, "exec", _FLAGS))
            for each in statements
            if each not in left_out
        ]
        if python2_runtime.NAME in used(ast.Module(statements, [])):
            python2_runtime.install()
        self._supplied, self.lacking = _leetcode_names(statements)

    def run(self, namespace: dict[str, Any], may_exit: bool = False) -> None:
        """Run the statements in `namespace`. Unless `may_exit` is set, carry on after `exit()`."""
        namespace.update(self._supplied | {python2_runtime.NAME: python2_runtime})
        for code in self._statements:
            with suppress(*[] if may_exit else [SystemExit]):
                awaited(eval(marshal.loads(code), namespace))


def _leetcode_names(statements: list[ast.stmt]) -> tuple[dict[str, object], list[str]]:
    """Return the names from LeetCode's imports that the code uses, and those it never defines."""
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
