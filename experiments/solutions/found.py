"""Describe the functions and programs found in a user's file, in any language. Nothing is run."""

import os
import pickle
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from experiments.workers.protocol import SolverCommand

SCRIPT = "script"  # the entry of a whole file that reads n
TRAPS = (4, 5)  # SIGILL and SIGTRAP, by which a check that was compiled in ends the process
INT_LIMIT = 46_340  # the largest n whose square fits a 32-bit int; more could force an overflow
_READS = re.compile(
    r"\b(?:input|raw_input|read|readline|readLine|readFileSync|next(?:Int|Long|Line)|split)\s*\("
    r"|>>\s*[a-zA-Z_]"
)


class UnreadableError(Exception):
    """A file cannot be read or built. The message says why, and where."""


class MachineError(UnreadableError):
    """This machine lacks something that a file needs. The file itself may be fine."""


class Shape(Enum):
    """How a solution is given n: as f(n), as f(1, n), or as the input of a whole program."""

    FUNCTION_OF_N = auto()
    FUNCTION_OF_RANGE = auto()  # it is called with 1 and n
    PROGRAM = auto()  # it reads n and prints the answer


@dataclass(frozen=True)
class FoundFunction:
    """A function or program in a user's file that can be given an n, and how to run it.

    In C and C++ it has a *diagnoser*: a second build that stops at a signed overflow, and fills new
    memory with another value. If that build's answer differs, the code reads memory that it never
    set.
    """

    entry: str  # such as Solution.getMoneyAmount
    line: int
    language: str
    command: SolverCommand
    shape: Shape = Shape.FUNCTION_OF_N
    is_declared: bool = False  # the user has said that it is a solver
    returns_a_value: bool = True
    is_stub: bool = False  # its body is empty, or only raises or returns a constant
    reads_one_value: bool = False  # it is a program that reads only n, so it lacks no other input
    mentions: frozenset[str] = frozenset()  # the names that it uses, also through other functions
    diagnoser: SolverCommand | None = None
    caveat: str = ""  # why its measured growth could not be trusted, and so is not given
    doubt: str = ""  # why a failure may be due to how we call it
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # the notes that list lines which were taken for prose
    demos: str = ""  # where the top-level code is that only tries it out, and so is not run
    needs: str = ""  # a variable that it uses, and that this code may have set up
    as_written: "FoundFunction | None" = None  # the same entry, with its top-level code run too

    @property
    def name(self) -> str:
        return self.entry.rpartition(".")[2]

    @property
    def has_the_assigned_name(self) -> bool:
        return self.is_declared or (self.is_named and is_named_like_the_solver(self.name, True))

    @property
    def is_named(self) -> bool:
        exactly = not self.returns_a_value  # or it is a test, such as getMoneyAmountDemo
        takes_n = self.shape is Shape.FUNCTION_OF_N
        return self.is_declared or (takes_n and is_named_like_the_solver(self.name, exactly))


@dataclass(frozen=True)
class Contents:
    """The functions and programs that were found in one file, and why any of it is unreadable."""

    functions: tuple[FoundFunction, ...] = ()  # those that can be called with an n
    language: str | None = None
    names: tuple[str, ...] = ()  # the names of all the file's functions
    flaw: str = ""  # why its code, or some of it, cannot be read
    names_the_solver: bool = False  # the unreadable code defines getMoneyAmount or the like
    needs_a_command: bool = False  # the flaw is its language, which only a user's command can run


def without_demos(
    function: FoundFunction, places: Sequence[str], needs: str, as_written: FoundFunction | None
) -> FoundFunction:
    """Return `function` with a note that top-level code which only tries it out is not run.

    `places` say where that code is, such as "line 12". `needs` is a variable that it may set up,
    and `as_written` is the version to fall back on, which runs the whole file.
    """
    demos = "; ".join(places[:5])
    notes = *function.notes, f"left out the top-level code that tries it out: {demos}"
    return replace(function, notes=notes, demos=demos, needs=needs, as_written=as_written)


def as_a_program(function: FoundFunction, program: FoundFunction) -> FoundFunction:
    """Return `program`, a whole file, as the fallback if `function` fails when run alone.

    The result keeps the function's name and line.
    """
    note = "it needs its top-level code, so the file was run as a program"
    return replace(program, entry=function.entry, line=function.line, notes=(note,))


def is_named_like_the_solver(name: str, exactly: bool = False) -> bool:
    """Whether a name is getMoneyAmount, ignoring case and underscores.

    Unless `exactly` is set, a longer name such as getMoneyAmount2 counts too.
    """
    letters = name.lower().replace("_", "")
    return letters == "getmoneyamount" if exactly else letters.startswith("getmoneyamount")


def names_the_solver(code: str) -> bool:
    return any(map(is_named_like_the_solver, re.findall(r"\w+", code)))


def is_expression(wanted: str) -> bool:
    return not re.fullmatch(r"[\w.$]*", wanted)


def names_followed(names: set[str], mentions: Mapping[str, set[str]]) -> set[str]:
    """Return these functions' names, with every name that they mention, directly or not."""
    reached = set(names)
    while new := set[str]().union(*(mentions.get(name, ()) for name in reached)) - reached:
        reached |= new
    return reached


def reads_one_value(code: str) -> bool:
    formats = "".join(re.findall(r'scanf\w*\s*\(\s*"([^"]*)', code))
    return len(_READS.findall(code)) + formats.count("%") == 1


def save_for_worker(description: object, scratch: Path, suffix: str = "") -> str:
    """Pickle what we know of a file, so that a worker need not parse it again. Return the path."""
    handle, path = tempfile.mkstemp(suffix, dir=scratch)
    with os.fdopen(handle, "wb") as file:
        pickle.dump(description, file)
    return path


def load_description(path: str | Path) -> Any:
    return pickle.loads(Path(path).read_bytes())
