"""The worker of a user's Python file. It loads the file once, and makes cold calls in forks."""

import ast
import builtins
import importlib
import io
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from numbers import Number
from pathlib import Path
from typing import Any

from experiments.solutions.found import RUN_AS_A_PROGRAM, Shape, load_description
from experiments.solutions.program import Tail, last_number
from experiments.solutions.python.entries import (
    DECLARED,
    Entry,
    names_reached,
    without_later_attempts,
)
from experiments.solutions.python.forks import CAN_FORK, RECURSION_LIMIT, serve_in_forks
from experiments.solutions.python.names import bound_outside, imported
from experiments.solutions.python.neighbours import isolated_module
from experiments.solutions.python.source import Source
from experiments.solutions.python.top_level import LeftOut, TopLevel, awaited
from experiments.text.display import printable
from experiments.workers import jit
from experiments.workers.meters import Call, no_cost
from experiments.workers.protocol import CannotRun, Failure, Note, Ready, Status
from experiments.workers.serve import (
    Channel,
    Guest,
    describe_error,
    guarded,
    our_fault,
)

_MOST_PLACES = 5  # in the notes, of each kind


@dataclass(frozen=True)
class Variant:
    """A way to load a file. With nothing set it is imported, as LeetCode does."""

    main: bool = False  # as a program, so that `if __name__ == "__main__"` holds
    input: bool = False  # anew for each call, with n as its input
    without_demo_code: bool = False
    without_slow_code: bool = False
    trailing: int = 0  # the whole numbers that a script prints after its answer


def main() -> None:
    channel, scratch = Channel(), Path.cwd()
    prepare = partial(_prepared, lambda text: channel.send(Note(text)), *sys.argv[1:])
    if isinstance(solution := guarded(prepare, our_fault), Failure):
        channel.send(solution)
        return
    channel.send(guarded(solution.load, solution.failure))
    serve_in_forks(channel, solution.call, solution.failure, scratch)


def guest(*words: str) -> Guest | Failure:
    solution = _prepared(lambda _: None, *words)
    loaded = guarded(solution.load, solution.failure)
    return loaded if isinstance(loaded, Failure) else Guest(solution.fresh, solution.failure)


def _prepared(note: Callable[[str], None], description: str, index: str, how: str) -> "Solution":
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(RECURSION_LIMIT)
    path, source, entries = load_description(description)
    return Solution(path, source, entries[int(index)], Variant(**json.loads(how)), note)


class Solution:
    def __init__(
        self,
        path: Path,
        source: Source,
        entry: Entry,
        variant: Variant,
        note: Callable[[str], None],
    ) -> None:
        """None of the user's code runs yet."""
        self._path, self._source, self._entry = path, source, entry
        self._variant, self._note = variant, note
        self._is_script = self._entry.shape is Shape.SCRIPT
        if not self._is_script:
            source.statements = without_later_attempts(source.statements, self._entry)
        self._top_level = TopLevel(
            source.statements, str(path), self._is_script, variant.without_slow_code
        )
        module, self._neighbours = isolated_module(path, source.tree, Path.cwd())
        if variant.main:
            module.__name__, sys.modules["__main__"] = "__main__", module
        self._namespace = vars(module)
        self._blank = dict(self._namespace)
        self._avoided = None  # the functions that top-level code is not to get into
        if variant.without_demo_code:
            self._avoided = names_reached(entry, source.statements) - {"__init__"}
        sys.argv = [path.name]

    def load(self) -> Ready | Failure:
        if "numba" in {name.partition(".")[0] for name in imported(self._source.tree)}:
            jit.keep_compiled_functions()
        if not self._variant.input:
            self._top_level.run(self._namespace, self._avoided)
            if (self._entry.owner or self._entry.name) not in self._namespace:
                cause = self._top_level.failures.get(self._entry.statement)
                return self.failure(cause or NameError("it is never defined"))
        self._import_ahead()
        if not self._variant.input:  # or each fork would compile for itself
            jit.compile_ahead(lambda lo, hi: self.fresh(lo, hi)())
        for note in self._notes():
            self._note(printable(note))
        single_use = not CAN_FORK
        if self._entry.name != DECLARED or self._variant.input:
            return Ready(single_use)
        own = self._namespace[DECLARED]
        return Ready(single_use, str(own.name), str(own.claimed), int(own.limit))

    def call(self, lo: int, hi: int) -> object:
        if self._variant.input:
            printed = self._run_as_a_program(hi)
            if self._is_script:
                return printed
        answer = awaited(self._bound(self._namespace, lo, hi)())
        if answer is None:
            with _captured_output() as output:
                awaited(self._bound(self._namespace, lo, hi)())
            raise no_cost("None", last_number(output.text()))
        if type(answer) is not int and isinstance(answer, Number) and answer % 1 == 0:  # type: ignore[operator]
            self._note("took whole numbers of another type than int as answers")
        return answer

    def fresh(self, lo: int, hi: int) -> Call:
        self._top_level.run(namespace := dict(self._blank), self._avoided)
        return self._bound(namespace, lo, hi)

    def failure(self, error: BaseException) -> Failure:
        if isinstance(error, NameError):  # the cause may be a statement that failed earlier
            failed = self._top_level.failures.items()
            causes = (
                cause for statement, cause in failed if error.name in bound_outside(statement)
            )
            error = next((cause for cause in causes if not isinstance(cause, LeftOut)), error)
        if isinstance(error, ModuleNotFoundError):
            lacking = printable(
                f"it needs the module {error.name}, which is neither among its files nor installed"
            )
            return CannotRun(Status.ERROR, lacking)
        described = self._describe(error)
        # Python 2 can compare anything, and its modules had more names.
        if hasattr(sys, "maxint") and re.search(
            "not supported between|module .* has no", described
        ):
            return CannotRun(Status.ERROR, f"our translation of Python 2 falls short: {described}")
        return Failure(Status.ERROR, described)

    def _describe(self, error: BaseException) -> str:
        return describe_error(error, str(self._path), self._source.where)

    def _bound(self, namespace: dict[str, Any], lo: int, hi: int) -> Call:
        """The call, with as little of our own code in it as can be."""
        entry = self._entry
        found = namespace[entry.owner or entry.name]
        keywords = {entry.keyword: hi} if entry.keyword else {}
        ends = () if keywords else ((), (hi,), (lo, hi))[entry.arguments]
        if entry.owner and not entry.lacks_self:  # making the object may be part of the work
            given = (hi,) if entry.owner_takes_n else ()
            return lambda: getattr(found(*given), entry.name)(*ends, **keywords)
        if entry.name == DECLARED:
            return partial(found.function, *ends)
        return partial(getattr(found, entry.name) if entry.owner else found, *ends, **keywords)

    def _run_as_a_program(self, n: int) -> int | None:
        """Run the whole file with n as its input, and return the last number that it prints."""
        reading, writing = os.pipe()
        os.write(writing, f"{n}\n".encode())
        os.close(writing)
        os.dup2(reading, 0)
        sys.argv.append(str(n))
        ask = builtins.input
        builtins.input = lambda prompt="": ask()  # a prompt is no answer
        with _captured_output() as output:
            self._top_level.run(self._namespace)
            for thread in set(threading.enumerate()) - {threading.current_thread()}:
                thread.join()
        for error in self._top_level.failures.values() if self._is_script else ():
            # A program may well end by running out of input, and may not need all its imports.
            if not isinstance(error, EOFError | SystemExit | ImportError):
                raise error
        return last_number(output.text(), self._variant.trailing)

    def _import_ahead(self) -> None:
        """What a call would import is imported now, where it is neither timed nor counted."""
        for node in ast.walk(self._source.tree):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names = [node.module]
            for name in names:
                with suppress(Exception):
                    importlib.import_module(name)

    def _notes(self) -> Iterator[str]:
        where, entry, top_level = self._source.where, self._entry, self._top_level
        yield from self._source.notes
        if entry.lacks_self:
            yield "it lacks the parameter self, so it was called on its class"
        if self._variant.input:
            yield RUN_AS_A_PROGRAM
        elif self._variant.main:
            yield "the file was run as a program, for the set-up under `if __name__ == ...`"
        for statement, error in list(top_level.failures.items())[:_MOST_PLACES]:
            if isinstance(error, LeftOut):
                yield f"left out the top-level code at {where(statement.lineno)}"
            else:
                yield f"went on after {self._describe(error)}"
        if top_level.lacking:
            yield f"supplied names that LeetCode imports: {', '.join(top_level.lacking)}"
        if self._neighbours.imported:
            yield f"imported from its folder: {', '.join(self._neighbours.imported)}"
        names = imported(self._source.tree) - {"solvers.registry", "Solver"}
        uses_ours = any(name.partition(".")[0] in ("solvers", "guessbench") for name in names)
        if "solvers.registry" in sys.modules and (uses_ours or names & {"min_cost", "get", "best"}):
            yield "it imports guessbench's own solvers, so its answers may not be its own work"


@contextmanager
def _captured_output() -> Iterator[Tail]:
    tail = Tail()
    stream = io.TextIOWrapper(io.BufferedWriter(tail), "utf-8", "replace")
    with redirect_stdout(stream):
        yield tail
    with suppress(ValueError):  # the program has closed it
        stream.flush()
