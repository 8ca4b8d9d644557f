"""Find a Python file's demos, without running it.

A *demo* is a top-level statement that only tries the solver out, such as `print(solve(10))`. It
could wait for input, or fill a cache before the first measured call, so it is not run.
"""

import ast
import builtins
import re
from dataclasses import dataclass

from experiments.solutions.found import names_followed
from experiments.solutions.python import python2_runtime
from experiments.solutions.python.callables import Callee, mentions_of, names_reached, reads_input
from experiments.solutions.python.names import (
    AnyFunction,
    Definition,
    bound_outside,
    globals_used,
    mentioned,
    used,
)

WHOLE = "whole"  # as a worker's last argument, this tells it to run the demos too
_Declaration = Definition | ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Demos:
    statements: list[ast.stmt]
    needed: str = ""  # a variable of the solver's that one of them may have set up


def demos_of(statements: list[ast.stmt], callee: Callee | None = None) -> Demos:
    """Find the top-level statements that only try the solver out, such as `print(solve(10))`.

    Those read input, run only under `__main__`, call the functions of the solver (`callee`) without
    setting a variable that they use, or depend on an earlier such statement.
    """
    tree, mentions = ast.Module(statements, []), mentions_of(statements)
    functions = [node for node in ast.walk(tree) if isinstance(node, AnyFunction)]
    readers = {function.name for function in functions if reads_input(function.body)}
    reached = names_reached(callee, statements) if callee else set()
    solving = reached & {*mentions, callee.name if callee else ""} - {"__init__"}
    own = _own_names(callee, statements, reached) if callee else set()
    plain = [each for each in statements if not isinstance(each, _Declaration)]
    variables = set[str]().union(*map(bound_outside, plain))
    demos, lacking = list[ast.stmt](), set[str]()
    for each in plain:
        called = names_followed(mentioned(each) | _called_in_strings(each), mentions)
        loop_names = bound_outside(each) if isinstance(each, ast.For) else set()
        if (
            reads_input([each])
            or called & readers
            or _is_for_main(each)
            or (globals_used(each) - loop_names) & lacking
            or (called & solving and not (_assigned(each) - _called(each)) & own)
        ):
            demos.append(each)
            lacking |= bound_outside(each) | _changed(each) & variables
        else:
            lacking -= bound_outside(each)
    if not callee:
        return Demos(demos)
    # The callee's own calls set nothing up that its next call could not set up itself.
    others = [function for function in functions if function.name != callee.name]
    called = names_followed(set[str]().union(*map(mentioned, demos)) - {callee.name}, mentions)
    parts = [*demos, *(function for function in others if function.name in called)]
    touched = set[str]().union(*map(_assigned, demos), *map(globals_used, parts))
    touched |= set[str]().union(*map(_set_from_inside, parts))
    declared = set[str]().union(*map(bound_outside, set(statements) - set(plain))) - variables
    return Demos(
        demos,
        min(touched & own - declared - vars(builtins).keys() - {python2_runtime.NAME}, default=""),
    )


def _own_names(callee: Callee, statements: list[ast.stmt], reached: set[str]) -> set[str]:
    """Return the globals and attributes that a function uses, also through other functions."""
    members = (m for s in statements for m in (s.body if isinstance(s, ast.ClassDef) else [s]))
    functions = [m for m in members if isinstance(m, AnyFunction) and m.name in reached]
    parts = [*functions, *([] if isinstance(callee.node, AnyFunction) else [callee.node])]
    attributes = (mentioned(part) - used(part) for part in parts)
    return {callee.owner, callee.name}.union(*map(globals_used, parts), *attributes) - {""}


def _assigned(statement: ast.stmt) -> set[str]:
    """The names and attributes that a statement assigns to, also in part, as in `table[0] = 1`."""
    stores = [node for node in ast.walk(statement) if _is_store(node, ast.Subscript)]
    bases = (_base(node) for node in stores if isinstance(node, ast.expr))
    return bound_outside(statement) | _set_from_inside(statement) | set(bases)


def _set_from_inside(statement: ast.stmt) -> set[str]:
    """Return the attributes that a statement assigns to, and the names that it declares global."""
    nodes = list(ast.walk(statement))
    attributes = {n.attr for n in nodes if isinstance(n, ast.Attribute) and _is_store(n, ast.expr)}
    return attributes.union(*(node.names for node in nodes if isinstance(node, ast.Global)))


def _changed(statement: ast.stmt) -> set[str]:
    """The variables whose methods or items a statement uses, as in `times.append(t)`."""
    nodes = (
        node for node in ast.walk(statement) if isinstance(node, ast.Attribute | ast.Subscript)
    )
    return set(map(_base, nodes))


def _is_store(node: ast.AST, kind: type[ast.AST]) -> bool:
    return isinstance(node, kind) and isinstance(getattr(node, "ctx", None), ast.Store)


def _base(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Attribute):
        return _base(node.value)
    return node.id if isinstance(node, ast.Name) else ""


def _called(statement: ast.stmt) -> set[str]:
    return {ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call)}


def _called_in_strings(statement: ast.stmt) -> set[str]:
    """Return the functions that are called inside a string, as in `timeit("solve(100)")`."""
    calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
    texts = (arg.value for call in calls for arg in call.args if isinstance(arg, ast.Constant))
    return set(re.findall(r"\b(\w+)\(", " ".join(text for text in texts if isinstance(text, str))))


def _is_for_main(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(ops=[ast.Eq()]) as test, orelse=[]):
            return "__name__" in used(test)
    return False
