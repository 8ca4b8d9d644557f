"""Python 2, recognized only by what Python 3 lacks, and translated by fissix."""

import ast
import copy
from typing import Any

from experiments.solutions.names import bound_anywhere, used

_NAMES = {"xrange", "raw_input", "unicode", "basestring", "long", "unichr"}
_METHODS = {"iteritems", "iterkeys", "itervalues", "has_key", "maxint"}
# Only fixers that keep every line where it is, so that line numbers stay true.
_FIXERS = """basestring dict except exec filter has_key itertools itertools_imports long map ne
    numliterals paren print raise raw_input renames repr tuple_params unicode xrange zip"""
DIVIDE = "_divide_as_python2"


def has_python2_names(tree: ast.Module) -> bool:
    """A file that defines such a name itself, as in `xrange = range`, is written for Python 3."""
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    own = bound_anywhere(tree) | {a.attr for a in attributes if isinstance(a.ctx, ast.Store)}
    imported = {node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    signs = (used(tree) & _NAMES | {a.attr for a in attributes} & _METHODS) - own
    return bool(signs) or "maxint" in imported


def translate(text: str) -> ast.Module:
    from fissix.pgen2.parse import ParseError
    from fissix.pgen2.tokenize import TokenError
    from fissix.refactor import RefactoringTool

    tool = RefactoringTool([f"fissix.fixes.fix_{name}" for name in _FIXERS.split()])
    try:
        tree = ast.parse(str(tool.refactor_string(text + "\n", "solution")))
    except ParseError as error:
        raise SyntaxError("invalid syntax", ("", error.context[1][0], 1, "")) from None
    except TokenError:
        raise SyntaxError("invalid syntax") from None
    futures = (n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__")
    if not any(alias.name == "division" for future in futures for alias in future.names):
        ast.fix_missing_locations(_OldDivision().visit(tree))
    return tree


def divide(a: Any, b: Any) -> Any:
    return a // b if hasattr(a, "__index__") and hasattr(b, "__index__") else a / b


class _OldDivision(ast.NodeTransformer):
    """In Python 2, / rounds down if both sides are integers."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        call = ast.Call(ast.Name(DIVIDE, ast.Load()), [node.left, node.right], [])
        return ast.copy_location(call, node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if not isinstance(node.op, ast.Div):
            return self.generic_visit(node)
        current = copy.deepcopy(node.target)
        current.ctx = ast.Load()
        assign = ast.Assign([node.target], ast.BinOp(current, ast.Div(), node.value))
        ast.copy_location(assign.value, node)
        return self.generic_visit(ast.copy_location(assign, node))
