"""What the text of a user's file says, in the terms that all languages share. Nothing is run."""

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
INT_LIMIT = 46_340  # the largest n whose square fits a 32-bit int, so overflow is not ours to cause
_READS = re.compile(
    r"\b(?:input|raw_input|read|readline|readLine|readFileSync|next(?:Int|Long|Line)|split)\s*\("
    r"|>>\s*[a-zA-Z_]"
)


class UnreadableError(Exception):
    """The message says why, and where."""


class MachineError(UnreadableError):
    """The file may be fine: it is this machine that lacks something."""


class Shape(Enum):
    """How a function gets its n."""

    FUNCTION_OF_N = auto()
    FUNCTION_OF_RANGE = auto()  # it is called with 1 and n
    PROGRAM = auto()  # it reads n and prints the answer


@dataclass(frozen=True)
class FoundFunction:
    entry: str  # such as Solution.getMoneyAmount
    line: int
    language: str
    command: SolverCommand
    shape: Shape = Shape.FUNCTION_OF_N
    is_declared: bool = False  # the user has said that it is a solver
    returns_a_value: bool = True
    is_stub: bool = False  # its body is empty, or only raises or returns a constant
    reads_one_value: bool = False  # of a program: so it cannot have failed for want of another
    mentions: frozenset[str] = frozenset()  # the names that it uses, also through other functions
    diagnoser: SolverCommand | None = None  # stops at an overflow; fills new memory the other way
    caveat: str = ""  # why its growth must not be named
    doubt: str = ""  # why a failure may be due to how we call it
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # those of its notes that name lines which were not run
    needs: str = ""  # a variable of its own that those lines may have set up
    as_written: "FoundFunction | None" = None  # the same with all of those lines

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
    functions: tuple[FoundFunction, ...] = ()  # those that can be called with an n
    language: str | None = None
    names: tuple[str, ...] = ()  # of all its functions
    flaw: str = ""  # why its code, or some of it, cannot be read
    names_the_solver: bool = False  # in the code that cannot be read


def without_demos(
    function: FoundFunction, places: Sequence[str], needs: str, as_written: FoundFunction | None
) -> FoundFunction:
    """The function, once the top-level statements at these places are left out."""
    note = f"left out the top-level code that tries it out: {'; '.join(places[:5])}"
    notes, left_out = (*function.notes, note), (*function.left_out, note)
    return replace(function, notes=notes, left_out=left_out, needs=needs, as_written=as_written)


def as_a_program(function: FoundFunction, program: FoundFunction) -> FoundFunction:
    """The file's program, standing in for a function that needs its top-level code."""
    note = "it needs its top-level code, so the file was run as a program"
    return replace(program, entry=function.entry, line=function.line, notes=(note,))


def is_named_like_the_solver(name: str, exactly: bool = False) -> bool:
    """getMoneyAmount in any style; and unless `exactly`, also getMoneyAmount2 and the like."""
    letters = name.lower().replace("_", "")
    return letters == "getmoneyamount" if exactly else letters.startswith("getmoneyamount")


def names_the_solver(code: str) -> bool:
    return any(map(is_named_like_the_solver, re.findall(r"\w+", code)))


def is_expression(wanted: str) -> bool:
    return not re.fullmatch(r"[\w.$]*", wanted)


def names_followed(names: set[str], mentions: Mapping[str, set[str]]) -> set[str]:
    """These names, those that their functions mention, and so on."""
    reached = set(names)
    while new := set[str]().union(*(mentions.get(name, ()) for name in reached)) - reached:
        reached |= new
    return reached


def reads_one_value(code: str) -> bool:
    formats = "".join(re.findall(r'scanf\w*\s*\(\s*"([^"]*)', code))
    return len(_READS.findall(code)) + formats.count("%") == 1


def save_for_worker(description: object, scratch: Path, suffix: str = "") -> str:
    """So that the worker need not read and parse the user's file again. Returns the path."""
    handle, path = tempfile.mkstemp(suffix, dir=scratch)
    with os.fdopen(handle, "wb") as file:
        pickle.dump(description, file)
    return path


def load_description(path: str | Path) -> Any:
    return pickle.loads(Path(path).read_bytes())
