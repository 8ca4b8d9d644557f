"""Recognizing Python 2 code that also parses as Python 3, and making it behave as Python 2."""

import ast
import copy

from experiments.solutions.python import python2_runtime
from experiments.solutions.python.names import bound_anywhere, used

_NAMES = {"xrange", "raw_input", "unicode", "basestring", "long", "unichr", "cmp", "maxint"}
_ATTRIBUTES = {"iteritems", "iterkeys", "itervalues", "has_key", "maxint", "izip", "imap"}
_IMPORTS = {"maxint", "izip", "imap", "ifilter", *python2_runtime.MODULES}
_NEW_SYNTAX = (ast.JoinedStr, ast.Nonlocal, ast.NamedExpr, ast.Match, ast.AnnAssign, ast.Await)


def has_signs(tree: ast.Module) -> bool:
    """Whether the code uses a name that only Python 2 has.

    A name does not count if the file defines it, or uses it in a `try` that catches its absence.
    """
    own, nodes = bound_anywhere(tree), list(ast.walk(tree))
    tries = (node for node in nodes if isinstance(node, ast.Try) and _catches_a_lack(node))
    caught = {node for each in tries for node in ast.walk(each)}
    return any(_is_sign(node, own) for node in nodes if node not in caught)


def _catches_a_lack(statement: ast.Try) -> bool:
    kinds = set[str]().union(*(used(each.type) for each in statement.handlers if each.type))
    return not kinds.isdisjoint(("NameError", "ImportError", "AttributeError"))


def has_new_syntax(tree: ast.Module) -> bool:
    return any(
        isinstance(node, _NEW_SYNTAX) or (isinstance(node, ast.arg) and node.annotation)
        for node in ast.walk(tree)
    )


def as_python2(tree: ast.Module) -> ast.Module:
    return ast.fix_missing_locations(_Python2(tree).visit(tree))  # type: ignore[no-any-return]


def _is_sign(node: ast.AST, own: set[str]) -> bool:
    match node:
        case ast.Name(name, ast.Load()):
            return name in _NAMES - own
        case ast.Attribute(attr=name, ctx=ast.Load()):
            return name in _ATTRIBUTES - own
        case ast.alias(name=name) | ast.ImportFrom(module=name):
            return name in _IMPORTS
        case ast.Call(ast.Attribute(attr="next"), []):
            return "next" not in own
        case ast.Call(ast.Name("sorted") | ast.Attribute(attr="sort"), keywords=keywords):
            return any(keyword.arg == "cmp" for keyword in keywords)
    return False


class _Python2(ast.NodeTransformer):
    """Rewrites each operation that differs between Python 2 and 3 to use `python2_runtime`."""

    def __init__(self, tree: ast.Module) -> None:
        nodes = list(ast.walk(tree))
        self._own = bound_anywhere(tree)
        self._rounds_down = not any(
            isinstance(n, ast.alias) and n.name == "division" for n in nodes
        )
        # Allowing for None slows every comparison, so it is done only where one may turn up.
        self._meets_none = any(
            getattr(node, "attr", "") == "get" or getattr(node, "value", 0) is None
            for node in nodes
            if isinstance(node, ast.Attribute | ast.Constant)
        )

    def visit_Name(self, node: ast.Name) -> ast.AST:
        differs = node.id in python2_runtime.BUILTINS and node.id not in self._own
        if not differs or (node.id in ("min", "max") and not self._meets_none):
            return node
        return ast.copy_location(
            ast.Subscript(_runtime("BUILTINS"), ast.Constant(node.id), node.ctx), node
        )

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr in python2_runtime.METHODS and isinstance(node.ctx, ast.Load):
            return _call("attribute", node, node.value, ast.Constant(node.attr))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        orders = all(isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for op in node.ops)
        if orders and self._meets_none:
            sides = [_call("ranked", side, side) for side in (node.left, *node.comparators)]
            node.left, node.comparators = sides[0], sides[1:]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div) and self._rounds_down:
            return _call("divide", node, node.left, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if not isinstance(node.op, ast.Div):
            return self.generic_visit(node)
        current = copy.deepcopy(node.target)
        current.ctx = ast.Load()
        assign = ast.Assign([node.target], ast.BinOp(current, ast.Div(), node.value))
        ast.copy_location(assign.value, node)
        return self.generic_visit(ast.copy_location(assign, node))


def _runtime(name: str) -> ast.expr:
    return ast.Attribute(ast.Name(python2_runtime.NAME, ast.Load()), name, ast.Load())


def _call(name: str, place: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_runtime(name), list(arguments), []), place)
