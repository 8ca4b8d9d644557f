"""The worker of a user's Python file. It calls a function of it, or runs it as a program."""

import ast
import builtins
import importlib
import json
import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from experiments.solutions.faults import kind_of_exception
from experiments.solutions.found import Shape, load_description
from experiments.solutions.program import NO_NUMBER, last_number
from experiments.solutions.python import python2_runtime
from experiments.solutions.python.callables import DECLARED, Callee
from experiments.solutions.python.demos import WHOLE, demos_of
from experiments.solutions.python.names import modules_imported
from experiments.solutions.python.neighbours import isolated_module
from experiments.solutions.python.serving import Solution, captured_output, serve
from experiments.solutions.python.source import Source
from experiments.solutions.python.top_level import TopLevel
from experiments.solutions.python.wrong_range import first_wrong_range
from experiments.text.display import printable
from experiments.workers import jit
from experiments.workers.meters import Call, NotACostError
from experiments.workers.protocol import CannotRun, Failure, Ready, Reply, Request, Status, Task
from experiments.workers.serve import Guest, describe_error

_DESCRIPTION = "GUESSBENCH_SOLUTION"  # in the environment, for `spawned`


def main() -> None:
    serve(_described)


def guest(*words: str) -> Guest | Failure:
    return _described(*words).as_guest()


def _described(description: str, index: str, how: str = "") -> "_Function":
    path, beside, source, callees = load_description(description)
    callee = callees[int(index)]
    is_program = callee.shape is Shape.PROGRAM
    kind = _Program if is_program else _Function
    solution = kind(path, beside, source, callee, is_whole=is_program or how == WHOLE)
    os.environ[_DESCRIPTION] = json.dumps([description, index, how])
    sys.modules["__main__"].__spec__ = ModuleSpec(f"{__package__}.spawned", None)
    return solution


def load_again() -> dict[str, Any]:
    """Load the solution in a process that `multiprocessing` has spawned, and return its globals."""
    home = Path.cwd()
    os.chdir(tempfile.mkdtemp())  # for its own copy of the files
    solution = _described(*json.loads(os.environ[_DESCRIPTION]))
    os.chdir(home)
    if solution.namespace["__name__"] == "__main__":
        solution.namespace["__name__"] = "__mp_main__"
    _Function.fill(solution, solution.namespace)
    return solution.namespace


class _Function(Solution):
    def __init__(
        self, path: Path, beside: list[Path], source: Source, callee: Callee, is_whole: bool
    ) -> None:
        """Prepare a user's Python file for calls, without running any of it.

        Top-level code that only tries the solver out will be skipped, unless `is_whole` is set.
        """
        self._module, self._neighbours = isolated_module(path, beside)
        for name, text in source.written_files.items():
            Path(name).write_text(text, encoding="utf-8")
        if source.is_notebook:
            vars(self._module)["display"] = print
        if is_whole:
            self._module.__name__, sys.modules["__main__"] = "__main__", self._module
        super().__init__(callee.call, vars(self._module))
        self._source, self._callee, self._path = source, callee, str(self._neighbours.own)
        demos = [] if is_whole else demos_of(source.statements, callee).statements
        self._top_level = TopLevel(source.statements, self._path, demos)
        sys.argv = [path.name]
        if any(name.partition(".")[0] == "numba" for name in modules_imported(source.tree)):
            jit.keep_compiled_functions()

    def fill(self, namespace: dict[str, Any]) -> None:
        self._top_level.run(namespace)

    def load(self) -> Ready | Failure:
        super().load()
        for name in modules_imported(self._source.tree):  # now, so that no call counts an import
            with suppress(Exception):
                importlib.import_module(name)
        for note in self._notes():
            self.note(note)
        ready = Ready(is_translated=python2_runtime.is_installed())
        if self._callee.name != DECLARED:
            return ready
        own = self.namespace[DECLARED]
        return replace(ready, name=str(own.name), claimed=str(own.claimed), limit=int(own.limit))

    def measure(self, request: Request, call: Callable[[], Call]) -> Reply:
        if request.task is not Task.TRACE:
            return super().measure(request, call)
        pointer = first_wrong_range(call(), request.hi, self._source, self._path)
        return pointer or Failure(Status.SKIPPED, "no numbering of its ranges fits")

    def failure(self, error: BaseException) -> Failure:
        if isinstance(error, ModuleNotFoundError):
            lacking = f"it needs the module {error.name}, which is neither among its files nor"
            return CannotRun(Status.ERROR, printable(f"{lacking} installed"))
        said = describe_error(error, self._path, self._source.where)
        # Python 2 can compare anything, and its modules had more names.
        if python2_runtime.is_installed() and re.search(
            "not supported between|module .* has no", said
        ):
            return CannotRun(Status.ERROR, f"our Python 2 translation cannot run it: {said}")
        divides = any(isinstance(node, ast.Div) for node in ast.walk(self._source.tree))
        return Failure(Status.ERROR, said, kind=kind_of_exception(error, divides))

    def _notes(self) -> Iterator[str]:
        top_level = self._top_level
        yield from self._source.notes
        if not self._callee.making:
            yield "it lacks the parameter self, so it was called on its class"
        if top_level.lacking:
            yield f"supplied names that LeetCode imports: {', '.join(top_level.lacking)}"
        if self._neighbours.imported:
            yield f"imported from its folder: {', '.join(self._neighbours.imported)}"
        modules = set(modules_imported(self._source.tree)) - {"solvers.registry"}
        uses_ours = any(name.partition(".")[0] in ("solvers", "guessbench") for name in modules)
        taken = {each.name for each in ast.walk(self._source.tree) if isinstance(each, ast.alias)}
        if "solvers.registry" in sys.modules and (uses_ours or taken & {"min_cost", "get", "best"}):
            yield "it imports guessbench's own solvers, so its answers may not be its own work"


class _Program(_Function):
    def fill(self, namespace: dict[str, Any]) -> None:
        """Do nothing: a program must not run before it has its input."""

    def call(self, lo: int, hi: int) -> int:
        """Run the whole file with n as its input, and return the last number that it prints."""
        reading, writing = os.pipe()
        os.write(writing, f"{hi}\n".encode())
        os.close(writing)
        os.dup2(reading, 0)
        sys.argv.append(str(hi))
        ask = builtins.input
        builtins.input = lambda prompt="": ask()  # keep prompts out of the output
        try:
            with captured_output() as output:
                self._run_to_its_end()
        finally:
            print(output.text(), end="")  # for Task.OUTPUT, which captures this
        if (answer := last_number(output.text())) is None:
            raise NotACostError(NO_NUMBER)
        return answer

    def _run_to_its_end(self) -> None:
        try:
            self._top_level.run(self.namespace, may_exit=True)
        except SystemExit as leaving:
            if leaving.code:
                raise
        for thread in set(threading.enumerate()) - {threading.current_thread()}:
            thread.join()
