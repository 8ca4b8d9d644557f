"""Load the built-in solvers in the worker process that Python solvers share (see `host`)."""

import marshal
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from experiments.workers.protocol import Failure, SolverCommand, Status, Task
from experiments.workers.serve import Guest, describe_error
from solvers.registry import Solver, registered


def built_in_command(solver: Solver, path: str = "") -> SolverCommand:
    """Describe how to run a built-in solver in a worker process.

    `path` is the solver's file. It is needed only for a solver that is not registered.
    """
    tasks, guest = (
        frozenset(Task) - {Task.WARM, Task.OUTPUT, Task.TRACE},
        (__name__, path or registered()[solver]),
    )
    return SolverCommand(
        solver.name, solver.limit, (), tasks, takes_ranges=True, guest=guest, is_ours=True
    ).hosted()


def guest(path: str) -> Guest:
    """Wrap a built-in solver's file for a shared worker process. Each call runs the file anew."""

    def fresh(lo: int, hi: int) -> Callable[[], int]:
        return partial(fresh_solver(path).function, lo, hi)

    return Guest(fresh, lambda error: Failure(Status.ERROR, describe_error(error, path)))


def fresh_solver(path: str, **names: object) -> Solver:
    """Run a solver's file anew, with `names` already defined, and return its SOLVER."""
    namespace: dict[str, Any] = {"__name__": __name__, **names}
    exec(marshal.loads(_compiled(path)), namespace)
    solver: Solver = namespace["SOLVER"]
    return solver


@cache
def _compiled(path: str) -> bytes:
    return marshal.dumps(compile(Path(path).read_bytes(), path, "exec"))
