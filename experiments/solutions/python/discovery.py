"""The functions in a user's Python file. Nothing of the file is run here."""

import ast
import json
import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from experiments.solutions.blocks import CodeFile
from experiments.solutions.found import (
    SCRIPT,
    Contents,
    FoundFunction,
    Setup,
    Shape,
    called_with_the_input,
    save_for_worker,
    script_setups,
)
from experiments.solutions.python.entries import (
    DECLARED,
    Entry,
    entries_of,
    is_stub,
    names_in_main,
    names_reached,
    reads_input,
    returns_a_value,
)
from experiments.solutions.python.names import Definition, used
from experiments.solutions.python.solution import Variant
from experiments.solutions.python.source import Source, parse_source
from experiments.workers.protocol import SolverCommand, Task, module_command
from solvers.registry import best

LANGUAGE = "python"
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


@dataclass(frozen=True)
class _Reading:
    """A file as one of Python 2 and 3 reads it."""

    source: Source
    entries: list[Entry]
    description: str  # the path of these, for a worker

    def command(self, entry: Entry, variant: Variant, trailing: int = 0) -> SolverCommand:
        """It may go as far as its answers can be checked."""
        index = [(each.title, each.line) for each in self.entries].index((entry.title, entry.line))
        how = json.dumps(vars(replace(variant, trailing=trailing)))
        words = f"{__package__}.solution", self.description, str(index), how
        return SolverCommand(
            entry.title,
            best().limit,
            module_command(*words),
            frozenset(Task) - ({Task.WARM} if variant.input else set()),
            self.description + how,
            takes_ranges=entry.name == DECLARED,
            guest=() if variant.input else words,
        )


def discover(file: CodeFile, scratch: Path) -> Contents:
    readings = [_read(file, scratch, other_python=False)]
    source = readings[0].source
    if source.is_ambiguous:
        readings.append(_read(file, scratch, other_python=True))
    functions = [_found(entry, readings) for entry in readings[0].entries]
    if source.has_broken_solver and not any(each.is_named for each in functions):
        functions = []  # what is left are its helpers
    flaw = source.flaw and f"Python {_VERSION} finds a syntax error in it: {source.flaw}"
    return Contents(tuple(functions), LANGUAGE, flaw)


def _read(file: CodeFile, scratch: Path, other_python: bool) -> _Reading:
    source = parse_source(file, other_python=other_python)
    entries = entries_of(source.statements)
    description = (
        save_for_worker((file.path.resolve(), source, entries), scratch) if entries else ""
    )
    return _Reading(source, entries, description)


def _found(entry: Entry, readings: list[_Reading]) -> FoundFunction:
    source = readings[0].source
    ways = [(reading, variant) for reading in readings for variant in _variants(source)]
    if entry.shape is Shape.SCRIPT:
        scripts = (partial(each.command, entry, how) for each, how in ways if how.input)
        called = called_with_the_input("\n".join(block.text for block in source.blocks))
        setups = script_setups(*scripts)
        return FoundFunction(SCRIPT, entry.line, LANGUAGE, setups, entry.shape, mentions=called)
    return FoundFunction(
        entry.title,
        entry.line,
        LANGUAGE,
        tuple(_setup(entry, reading, variant) for reading, variant in ways),
        entry.shape,
        is_declared=entry.name == DECLARED,
        returns_a_value=returns_a_value(entry.node),
        is_stub=is_stub(entry.node),
        class_line=entry.statement.lineno if entry.owner else 0,
        place=source.where(entry.line),
        mentions=frozenset(names_reached(entry, source.statements) - {entry.name}),
        in_main=frozenset(names_in_main(source.statements)),
    )


def _variants(source: Source) -> list[Variant]:
    """Those that could make a difference to this file, the likeliest first."""
    variants = [Variant()]
    if "__name__" in used(source.tree):
        variants.append(Variant(main=True))
    if reads_input(source.statements):
        variants.append(Variant(main=True, input=True))
    return variants


def _setup(entry: Entry, reading: _Reading, variant: Variant) -> Setup:
    command = partial(reading.command, entry)
    if variant.input or not any(map(_does_work, reading.source.statements)):
        return Setup(command(variant))
    bare = replace(variant, without_demo_code=True)
    return Setup(command(variant), command(bare), command(replace(bare, without_slow_code=True)))


def _does_work(statement: ast.stmt) -> bool:
    works = any(isinstance(node, ast.Call | ast.While) for node in ast.walk(statement))
    return works and not isinstance(statement, Definition)
