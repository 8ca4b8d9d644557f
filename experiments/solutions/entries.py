"""Choosing the entries in one person's files.

An *entry* is a function or program that is judged. Entries are chosen from the text alone, by the
first of these rules that finds any:

1. what the user has named;
2. each function named like getMoneyAmount, and each SOLVER. If any has exactly that name, the
   others have no say in the student's verdict;
3. each program that reads a value;
4. each function of n, or of the two ends of a range, that returns a value and that no other such
   function calls.
"""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from experiments.solutions.contents import contents_of
from experiments.solutions.files import UserFile
from experiments.solutions.found import (
    Contents,
    FoundFunction,
    Shape,
    UnreadableError,
    is_expression,
    is_named_like_the_solver,
)
from experiments.solutions.program import as_program
from experiments.solutions.python import other_python
from experiments.solutions.python.names import used
from solvers.inputs import InputError


@dataclass(frozen=True)
class Entry:
    file: UserFile
    function: FoundFunction
    is_sure: bool  # it is named as the solver, so it cannot be just a helper
    others: tuple[str, ...] = ()  # the other functions of its file
    decides: bool = True  # False if another entry has exactly the assigned name, and counts instead
    builds_on: str = ""  # if it is not sure, another function of n that it calls


def validate_entry(text: str) -> None:
    with suppress(SyntaxError, ValueError):
        if text and (not is_expression(text) or "n" in used(ast.parse(text, mode="eval"))):
            return
    raise InputError(
        f"{text!r} is not an entry; give a function's name, or a call with n such as 'plan(n)[0]'"
    )


def read_files(
    files: Sequence[UserFile], needed: Sequence[Path], scratch: Path
) -> dict[UserFile, Contents]:
    """Return the functions and programs in each of one person's files, or why it is unreadable.

    Tests, READMEs and web pages are read only if no other file holds a solution, even a broken one.
    """

    def read(file: UserFile) -> Contents:
        try:
            if file.problem:
                return Contents(flaw=file.problem)
            if file.program:
                return as_program(file.path, file.program)
            tests = (f.path.resolve() for f in files if f.is_test and f.path.stem not in file.uses)
            apart = {file.path.resolve(), *tests}
            beside = tuple(path for path in needed if path not in apart)
            if file.python:
                return other_python.contents_of(
                    file.python, file.path, beside, scratch, file.wanted
                )
            return contents_of(file.path, scratch, beside, file.wanted, file.flags)
        except UnreadableError as error:
            return Contents(flaw=str(error))

    files = [file for file in files if not file.skip]
    main = {file: read(file) for file in files if not file.is_side_file}
    if any(each.functions or each.names or each.flaw for each in main.values()):
        return main
    return main | {file: read(file) for file in files if file.is_side_file}


def entries_of(read: Mapping[UserFile, Contents], programs_last: bool = False) -> list[Entry]:
    found = [
        Entry(file, each, True, tuple(name for name in own.names if name != each.name))
        for file, own in read.items()
        for each in own.functions
    ]
    if any(file.wanted for file in read):
        if wanted := [e for e in found if e.file.wanted in (e.function.entry, e.function.name)]:
            return wanted
        found = [each for each in found if each.function.entry.startswith(f"{each.file.wanted}.")]
    named = [each for each in found if each.function.is_named]
    if exact := [each for each in named if each.function.has_the_assigned_name]:
        kept = _outermost([each for each in named if each in exact or not each.function.is_stub])
        return [replace(each, decides=each in exact) for each in kept]
    if named or any(own.names_the_solver for own in read.values()):
        return _outermost([each for each in named if not each.function.is_stub] or named)
    of_n = {each.function.name for each in found if each.function.shape is Shape.FUNCTION_OF_N}
    unnamed = [
        replace(
            each,
            is_sure=False,
            builds_on=min(of_n & each.function.mentions - {each.function.name}, default=""),
        )
        for each in found
    ]
    programs = [each for each in unnamed if each.function.shape is Shape.PROGRAM]
    functions = _outermost([e for e in unnamed if e not in programs and e.function.returns_a_value])
    return (functions or programs) if programs_last else (programs or functions)


def flaws_of(read: Mapping[UserFile, Contents], entries: Sequence[Entry]) -> list[UserFile]:
    """Return the files whose unreadable code must be reported, as it may hold the solution.

    If one of `entries` is surely the solution, a broken file counts only if it too defines a name
    like getMoneyAmount.
    """
    are_sure = any(each.is_sure for each in entries)
    files = [file for file in read if file.wanted] or read
    return [f for f in files if read[f].flaw and (read[f].names_the_solver or not are_sure)]


def _outermost(entries: list[Entry]) -> list[Entry]:
    """Return the functions that no other one calls, since a helper is judged through its caller.

    A function named exactly getMoneyAmount is always kept.
    """
    functions = [each.function for each in entries]

    def is_helper(own: FoundFunction) -> bool:
        callers = (each for each in functions if own.name in each.mentions)
        is_called = any(each.name not in own.mentions for each in callers)
        return is_called and not is_named_like_the_solver(own.name, exactly=True)

    return [each for each in entries if not is_helper(each.function)]
