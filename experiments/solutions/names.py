"""Which names a piece of code uses, and which it binds."""

import ast

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def used(node: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


def called(node: ast.AST) -> set[str]:
    return {callee(call) for call in ast.walk(node) if isinstance(call, ast.Call)}


def callee(call: ast.Call) -> str:
    """The last name of what is called: f for both f(x) and a.f(x)."""
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


def bound_anywhere(node: ast.AST) -> set[str]:
    return {name for inner in ast.walk(node) for name in _bound_by(inner)}


def bound_outside(node: ast.AST) -> set[str]:
    """The names that a statement binds in its own scope, and not inside its functions."""
    own_scope = Function | ast.ClassDef | ast.comprehension
    inner = () if isinstance(node, own_scope) else ast.iter_child_nodes(node)
    return _bound_by(node).union(*map(bound_outside, inner))


def globals_used(node: ast.AST) -> set[str]:
    """The names that code reads from the module, leaving out its functions' own variables."""
    if isinstance(node, ast.Name):
        return used(node)
    if isinstance(node, ast.Global):
        return set(node.names)
    names = set[str]().union(*map(globals_used, ast.iter_child_nodes(node)))
    if isinstance(node, Function):
        body = node.body if isinstance(node.body, list) else [node.body]
        own = bound_anywhere(node.args).union(*map(bound_outside, body))
        declared = {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}
        return names - (own - declared - used(node.args))
    return names - set[str]().union(
        *(bound_anywhere(g.target) for g in getattr(node, "generators", ()))
    )


def _bound_by(node: ast.AST) -> set[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return {name}
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.alias():
            return {node.asname or node.name.partition(".")[0]}
    return set()
