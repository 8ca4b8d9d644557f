"""The worker of a user's Python file. It loads the file once, and makes cold calls in forks."""

import ast
import builtins
import importlib
import io
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial
from numbers import Number
from pathlib import Path
from typing import Any

from experiments.solutions.found import Shape, load_description
from experiments.solutions.program import Tail, last_number
from experiments.solutions.python.callables import DECLARED, Callee, names_reached
from experiments.solutions.python.forks import CAN_FORK, RECURSION_LIMIT, serve_in_forks
from experiments.solutions.python.names import imported
from experiments.solutions.python.neighbours import isolated_module
from experiments.solutions.python.source import Source
from experiments.solutions.python.top_level import TopLevel, awaited
from experiments.text.display import printable
from experiments.workers import jit
from experiments.workers.meters import Call, NotACostError, no_cost
from experiments.workers.protocol import CannotRun, Failure, NoCost, Note, Ready, Status
from experiments.workers.serve import Channel, Guest, describe_error, guarded, our_fault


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


def _prepared(note: Callable[[str], None], description: str, index: str) -> "Solution":
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(RECURSION_LIMIT)
    path, source, callees = load_description(description)
    return Solution(path, source, callees[int(index)], note)


class Solution:
    def __init__(
        self, path: Path, source: Source, callee: Callee, note: Callable[[str], None]
    ) -> None:
        """None of the user's code runs yet."""
        self._path, self._source, self._entry, self._note = path, source, callee, note
        self._is_program = callee.shape is Shape.PROGRAM
        self._top_level = TopLevel(source.statements, str(path), self._is_program)
        module, self._neighbours = isolated_module(path, source.tree, Path.cwd())
        if self._is_program:
            module.__name__, sys.modules["__main__"] = "__main__", module
        self._namespace = vars(module)
        self._blank = dict(self._namespace)
        self._avoided = names_reached(callee, source.statements) - {"__init__"}
        sys.argv = [path.name]

    def load(self) -> Ready | Failure:
        if "numba" in {name.partition(".")[0] for name in imported(self._source.tree)}:
            jit.keep_compiled_functions()
        if not self._is_program:
            self._top_level.run(self._namespace, self._avoided)
        self._import_ahead()
        if not self._is_program:  # or each fork would compile for itself
            jit.compile_ahead(lambda lo, hi: self.fresh(lo, hi)())
        for note in self._notes():
            self._note(printable(note))
        single_use = not CAN_FORK
        if self._entry.name != DECLARED:
            return Ready(single_use)
        own = self._namespace[DECLARED]
        return Ready(single_use, str(own.name), str(own.claimed), int(own.limit))

    def call(self, lo: int, hi: int) -> object:
        if self._is_program:
            return self._run_as_a_program(hi)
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
        if isinstance(error, ModuleNotFoundError):
            lacking = printable(
                f"it needs the module {error.name}, which is neither among its files nor installed"
            )
            return CannotRun(Status.ERROR, lacking)
        described = describe_error(error, str(self._path), self._source.where)
        # Python 2 can compare anything, and its modules had more names.
        if hasattr(sys, "maxint") and re.search(
            "not supported between|module .* has no", described
        ):
            return CannotRun(Status.ERROR, f"our translation of Python 2 falls short: {described}")
        return Failure(Status.ERROR, described)

    def _bound(self, namespace: dict[str, Any], lo: int, hi: int) -> Call:
        """The call, with as little of our own code in it as can be."""
        entry = self._entry
        if entry.is_expression:
            return partial(eval(f"lambda n: ({entry.name})", namespace), hi)
        found = namespace[entry.owner or entry.name]
        keywords = {entry.keyword: hi} if entry.keyword else {}
        ends = () if keywords else ((), (hi,), (lo, hi))[entry.arguments]
        if entry.owner and not entry.lacks_self:  # making the object may be part of the work
            given = (hi,) if entry.owner_takes_n else ()
            return lambda: getattr(found(*given), entry.name)(*ends, **keywords)
        if entry.name == DECLARED:
            return partial(found.function, *ends)
        return partial(getattr(found, entry.name) if entry.owner else found, *ends, **keywords)

    def _run_as_a_program(self, n: int) -> int:
        """Run the whole file with n as its input, and return the last number that it prints."""
        reading, writing = os.pipe()
        os.write(writing, f"{n}\n".encode())
        os.close(writing)
        os.dup2(reading, 0)
        sys.argv.append(str(n))
        ask = builtins.input
        builtins.input = lambda prompt="": ask()  # a prompt is no answer
        try:
            with _captured_output() as output:
                self._run_to_its_end()
        finally:
            print(output.text(), end="")  # for whoever has asked what it prints
        if (answer := last_number(output.text())) is None:
            raise NotACostError(NoCost(Status.WRONG, "printed no whole number"))
        return answer

    def _run_to_its_end(self) -> None:
        try:
            self._top_level.run(self._namespace)
        except SystemExit as leaving:
            if leaving.code:
                raise
        for thread in set(threading.enumerate()) - {threading.current_thread()}:
            thread.join()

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
        if lines := sorted(statement.lineno for statement in top_level.left_out)[:5]:
            yield f"left out the top-level code that tries it out: {', '.join(map(where, lines))}"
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
    try:
        with redirect_stdout(stream):
            yield tail
    finally:
        with suppress(ValueError):  # the program has closed it
            stream.flush()
