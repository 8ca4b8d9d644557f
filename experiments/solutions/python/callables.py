"""The things in a Python file that could be called with an n."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from experiments.solutions.found import SCRIPT, Shape, is_named_like_the_solver, names_followed
from experiments.solutions.python.names import (
    AnyFunction,
    bound_outside,
    mentioned,
    used,
)

DECLARED = "SOLVER"  # the name under which a file declares a `solvers.registry.Solver`
_INPUT_NAMES = {"input", "raw_input", "stdin", "fileinput", "argv", "argparse"}


@dataclass(frozen=True, eq=False)
class Callee:
    """A function, method or whole script that could be called with an n, and how to call it."""

    name: str
    node: ast.stmt  # its definition or assignment
    ending: str = "(n)"  # what follows its name in the call
    owner: str = ""  # its class
    making: str = "()"  # the arguments that construct its class; "" to call it on the class itself
    is_inherited: bool = False
    is_redefined: bool = False  # it replaces an earlier definition of the same name

    @property
    def title(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def call(self) -> str:
        return (self.owner and f"{self.owner}{self.making}.") + self.name + self.ending

    @property
    def shape(self) -> Shape:
        if self.name == SCRIPT and not self.ending:
            return Shape.PROGRAM
        return Shape.FUNCTION_OF_RANGE if "," in self.ending else Shape.FUNCTION_OF_N


def callees_of(statements: list[ast.stmt]) -> list[Callee]:
    """Return each function, method or whole script in Python code that could be called with an n.

    If a name is defined twice, the last definition counts.
    """
    found: list[Callee] = []
    seen = Counter[str]()
    for node in (inner for statement in statements for inner in _unnested(statement)):
        if isinstance(node, ast.ClassDef):
            own = _methods(node, found)
            found = [each for each in _without_abstract(found, node) if each.owner != node.name]
        else:
            own = list(filter(None, [_callee(node)]))
            found = [each for each in found if each.title != getattr(node, "name", "")]
        seen.update(each.title for each in own)
        found += own
    # An inherited method may need its subclass, so it is called only on the subclass.
    handed_down = {each.node for each in found if each.is_inherited}
    last = {each.title: each for each in found if each.is_inherited or each.node not in handed_down}
    found = [replace(each, is_redefined=seen[title] > 1) for title, each in last.items()]
    if reads_input(statements):
        found.append(Callee(SCRIPT, statements[0], ""))
    return found


def reads_input(statements: list[ast.stmt]) -> bool:
    for node in ast.walk(ast.Module(statements, [])):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name) if (
                name in _INPUT_NAMES
            ):
                return True
            case ast.Subscript(slice=ast.Constant("input" | "raw_input")):  # translated Python 2
                return True
            case ast.Call(ast.Name("open"), [ast.Constant(0), *_]):
                return True
    return False


def names_reached(callee: Callee, statements: list[ast.stmt]) -> set[str]:
    """Return a function's name and every name that it uses, directly or through other functions."""
    node = callee.node
    own = [*node.decorator_list, *node.body] if isinstance(node, AnyFunction) else [node]
    return names_followed({callee.name}.union(*map(mentioned, own)), mentions_of(statements))


def mentions_of(statements: list[ast.stmt]) -> dict[str, set[str]]:
    mentions: dict[str, set[str]] = {}
    for node in ast.walk(ast.Module(statements, [])):
        if isinstance(node, AnyFunction):
            mentions.setdefault(node.name, set()).update(*map(mentioned, node.body))
    return mentions


def returns_a_value(node: ast.stmt) -> bool:
    returns = (each for each in ast.walk(node) if isinstance(each, ast.Return))
    return not isinstance(node, AnyFunction) or any(each.value for each in returns)


def is_stub(node: ast.stmt) -> bool:
    def does_nothing(statement: ast.stmt) -> bool:
        match statement:
            case ast.Pass() | ast.Raise() | ast.Expr(ast.Constant()):
                return True
            case ast.Return(None | ast.Constant() | ast.UnaryOp(operand=ast.Constant())):
                return True
        return False

    return isinstance(node, AnyFunction) and all(map(does_nothing, node.body))


def _unnested(statement: ast.stmt) -> Iterator[ast.stmt]:
    """Yield a statement, or the statements in its body if it is an `if`, a `try` or a `with`."""
    if not isinstance(statement, ast.If | ast.Try | ast.With):
        yield statement
        return
    for inner in statement.body:
        yield from _unnested(inner)


def _bases(owner: ast.ClassDef) -> set[str]:
    return set[str]().union(*map(used, owner.bases))


def _without_abstract(earlier: list[Callee], subclass: ast.ClassDef) -> list[Callee]:
    """Return `earlier` without the abstract methods of the base classes of `subclass`.

    A method that returns nothing is taken to be abstract.
    """
    return [e for e in earlier if e.owner not in _bases(subclass) or returns_a_value(e.node)]


def _methods(owner: ast.ClassDef, earlier: list[Callee]) -> list[Callee]:
    bases = _bases(owner)
    own = set[str]().union(*map(bound_outside, owner.body))
    inherited = [
        replace(callee, owner=owner.name, is_inherited=True)
        for callee in earlier
        if callee.owner in bases and callee.name not in own
    ]
    return inherited + [e for node in owner.body if (e := _callee(node, owner))]


def _callee(node: ast.stmt, owner: ast.ClassDef | None = None) -> Callee | None:
    class_name = owner.name if owner else ""
    match node:
        case ast.FunctionDef(name, signature) | ast.AsyncFunctionDef(name, signature):
            pass
        case ast.Assign([ast.Name(name)], ast.Lambda(signature)):
            pass
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if not owner and (
            name == DECLARED and "Solver" in mentioned(node)
        ):
            return Callee(name, node, ".function(_lo, n)")
        case ast.Assign([ast.Name(name)]) if is_named_like_the_solver(name, exactly=True):
            return Callee(name, node, owner=class_name)  # such as a partial
        case _:
            return None
    parameters = [p.arg for p in (*signature.posonlyargs, *signature.args)]
    is_static = any("staticmethod" in used(d) for d in getattr(node, "decorator_list", ()))
    is_method = bool(owner) and not is_static
    lacks_self = is_method and len(parameters) == 1 and parameters[0] not in ("self", "cls")
    takes_n = owner is not None and _takes_n(owner)
    making = "" if lacks_self else "(n)" if takes_n else "()"
    endings = {1: "(n)", 2: "(1, n)"} | ({0: "()"} if takes_n else {})
    for count in () if name.startswith("__") and name != "__call__" else endings:
        if _takes(signature, count + (is_method and not lacks_self)):
            return Callee(name, node, endings[count], class_name, making)
    if len(signature.kwonlyargs) == 1 and len(parameters) == is_method:
        return Callee(name, node, f"({signature.kwonlyargs[0].arg}=n)", class_name)
    return None


def _takes_n(owner: ast.ClassDef) -> bool:
    """Whether the class is made with one argument, as in Game(n).cost()."""
    makers = (f for f in owner.body if isinstance(f, ast.FunctionDef) and f.name == "__init__")
    if maker := next(makers, None):
        return _takes(maker.args, 2) and not _takes(maker.args, 1)
    return sum(isinstance(s, ast.AnnAssign) and not s.value for s in owner.body) == 1


def _takes(signature: ast.arguments, count: int) -> bool:
    positional = len(signature.posonlyargs) + len(signature.args)
    has_room = count <= positional or signature.vararg is not None
    is_enough = count >= positional - len(signature.defaults) and None not in signature.kw_defaults
    return has_room and is_enough
