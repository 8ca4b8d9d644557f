"""The functions in a user's Python file. Nothing of the file is run here."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from experiments.solutions.blocks import NOTEBOOK, CodeFile
from experiments.solutions.found import (
    SCRIPT,
    Contents,
    FoundFunction,
    Shape,
    UnreadableError,
    as_a_program,
    is_expression,
    reads_one_value,
    save_for_worker,
    without_demos,
)
from experiments.solutions.python.callables import (
    DECLARED,
    Callee,
    callees_of,
    is_stub,
    names_reached,
    returns_a_value,
)
from experiments.solutions.python.demos import WHOLE, demos_of
from experiments.solutions.python.names import AnyFunction, bound_outside, mentioned, used
from experiments.solutions.python.source import Source, parse_source
from experiments.workers.protocol import SolverCommand, Task, module_command
from solvers.registry import best

LANGUAGE = "python"
_LOADS_A_LIBRARY = {"CDLL", "cdll", "WinDLL", "windll", "load_library"}
_CALLS_C = "its steps may not be visible, since it loads a library with ctypes"


def contents_of(file: CodeFile, beside: tuple[Path, ...], scratch: Path, wanted: str) -> Contents:
    source = parse_source(file)
    callees = callees_of(source.statements)
    if is_expression(wanted):
        try:
            call = ast.Expr(ast.parse(wanted, mode="eval").body, lineno=1)
        except (SyntaxError, ValueError):
            raise UnreadableError(f"{wanted!r} is neither a name nor a call") from None
        defined = set[str]().union(*map(bound_outside, source.statements))
        own = {node.name for node in ast.walk(source.tree) if isinstance(node, AnyFunction)}
        callee = Callee(wanted, call, "")
        is_here = (used(call) - {"n"}) & defined and names_reached(callee, source.statements) & own
        callees = [callee] if is_here else []
    description = save_for_worker((file.path.resolve(), beside, source, callees), scratch)
    commands = {each: partial(_command, each, description, i) for i, each in enumerate(callees)}
    nodes = ast.walk(source.tree)
    return Contents(
        tuple(_found(each, source, commands, file.suffix) for each in callees),
        LANGUAGE,
        tuple(node.name for node in nodes if isinstance(node, AnyFunction)),
        source.flaw and f"Python finds a syntax error in it: {source.flaw}",
        source.has_broken_solver,
    )


def _command(callee: Callee, description: str, index: int, *how: str) -> SolverCommand:
    """Describe how to start the worker process for one function or script of a Python file.

    Its limit is the largest n whose answer a built-in solver can check.
    """
    words = f"{__package__}.solution", description, str(index), *how
    is_program = callee.shape is Shape.PROGRAM
    return SolverCommand(
        callee.title,
        best().limit,
        module_command(*words),
        frozenset(Task) - ({Task.WARM, Task.TRACE} if is_program else {Task.OUTPUT}),
        takes_ranges=callee.name == DECLARED,
        guest=() if is_program else words,
    )


def _found(
    callee: Callee,
    source: Source,
    commands: Mapping[Callee, Callable[..., SolverCommand]],
    suffix: str,
) -> FoundFunction:
    line, command, doubt = callee.node.lineno, commands[callee](), source.doubt
    if callee.shape is Shape.PROGRAM:
        is_single = reads_one_value(ast.unparse(source.tree))
        return FoundFunction(
            SCRIPT,
            line,
            LANGUAGE,
            command,
            callee.shape,
            reads_one_value=is_single,
            doubt=doubt,
            left_out=tuple(source.left_out),
        )
    is_one_piece = suffix in (".py", NOTEBOOK) or [
        block.label for block in source.blocks if block.label
    ] == ["python"]
    if callee.is_redefined and not is_one_piece:
        doubt = f"{callee.title} is defined more than once, and only the last was judged"
    function = FoundFunction(
        callee.title,
        line,
        LANGUAGE,
        command,
        callee.shape,
        is_declared=callee.name == DECLARED or not callee.ending,
        returns_a_value=returns_a_value(callee.node),
        is_stub=is_stub(callee.node),
        mentions=frozenset(names_reached(callee, source.statements) - {callee.name}),
        caveat=_CALLS_C if mentioned(source.tree) & _LOADS_A_LIBRARY else "",
        doubt=doubt,
        left_out=tuple(source.left_out),
    )
    written = replace(function, command=commands[callee](WHOLE))
    if not (demos := demos_of(source.statements, callee)).statements:
        return replace(function, as_written=written)  # it may load only as the main module
    if program := next((each for each in commands if each.shape is Shape.PROGRAM), None):
        written = as_a_program(function, _found(program, source, commands, suffix))
    places = [source.where(each.lineno) for each in demos.statements]
    return without_demos(function, places, demos.needed, written)
