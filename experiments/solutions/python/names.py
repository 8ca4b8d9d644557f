"""Which names a piece of code uses, and which it binds. Python's own compiler knows the scopes."""

import ast
import symtable
from collections.abc import Iterator

AnyFunction = ast.FunctionDef | ast.AsyncFunctionDef
Definition = AnyFunction | ast.ClassDef


def used(node: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def mentioned(node: ast.AST) -> set[str]:
    """Return the names that code reads, and the attribute names that it uses after a dot."""
    return used(node) | {n.attr for n in ast.walk(node) if isinstance(n, ast.Attribute)}


def modules_imported(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Import):
            yield from (alias.name for alias in each.names)
        elif isinstance(each, ast.ImportFrom) and each.module and not each.level:
            yield each.module


def bound_anywhere(node: ast.AST) -> set[str]:
    return {name for scope in _scopes(_table(node)) for name in _bound(scope)}


def bound_outside(node: ast.AST) -> set[str]:
    """The names that a statement binds in its own scope, and not inside its functions."""
    return _bound(_table(node))


def globals_used(node: ast.AST) -> set[str]:
    """The names that code reads from the module, leaving out its functions' own variables."""
    symbols = (symbol for scope in _scopes(_table(node)) for symbol in scope.get_symbols())
    return {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}


def _table(node: ast.AST) -> symtable.SymbolTable:
    try:
        return symtable.symtable(ast.unparse(node), "<solution>", "exec")
    except (SyntaxError, ValueError):  # a notebook's `await`, or a number too long to write out
        return symtable.symtable("", "<solution>", "exec")


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _scopes(child)


def _bound(table: symtable.SymbolTable) -> set[str]:
    symbols = table.get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported() or s.is_parameter()}
