"""The one interface of all solvers, and how they are found.

To add a solver, put a file in solvers/exact/ that defines a function `cost(lo, hi)` and sets
`SOLVER = Solver(name, claimed, limit, function=cost)`. The commands, the run and the tests then
find it. docs/extending.md has an example.

Keep no answers between calls, also not in a module that the file imports. Choose the limit with
care: the solver with the largest one is the default, and is the first to check the others.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from solvers import exact
from solvers.formatting import format_count
from solvers.inputs import InputError, valid_range


@dataclass(frozen=True)
class Solver:
    """A solver of the standard game. Each module of `solvers.exact` declares one as SOLVER."""

    name: str
    claimed: str  # the growth that it claims, such as "3^n", "n^3" or "sublinear"
    limit: int  # the most numbers that a range may hold
    function: Callable[[int, int], int]  # the cost of lo..hi, for a range that is already validated

    def cost(self, lo: int, hi: int) -> int:
        """Return the least money that guarantees a win when the secret lies in lo..hi."""
        lo, hi = valid_range(lo, hi)
        self.check_size(hi - lo + 1)
        return self.function(lo, hi)

    def check_size(self, size: int) -> None:
        if size > self.limit:
            cure = f"use {best().name}" if size <= best().limit else "no solver goes that far"
            raise InputError(
                f"{self.name} takes at most {format_count(self.limit)} numbers, "
                f"not {format_count(size)}; {cure}"
            )


@cache
def registered() -> dict[Solver, str]:
    """Return every solver with the path of its file, from the smallest limit to the largest."""
    found = pkgutil.iter_modules(exact.__path__, f"{exact.__name__}.")
    files: dict[Solver, str] = {}
    for name in (each.name for each in found):
        file = name.replace(".", "/") + ".py"
        try:
            module = importlib.import_module(name)
        except (SystemExit, SyntaxError, ValueError) as error:  # these may not say where they arose
            raise InputError(f"{file} cannot be loaded: {type(error).__name__}: {error}") from error
        solver = getattr(module, "SOLVER", None)
        if not (isinstance(solver, Solver) and isinstance(solver.limit, int)):
            raise InputError(f"{file} must set SOLVER = Solver(name, claimed, limit, function)")
        if any(_plain(solver.name) == _plain(other.name) for other in files):
            raise InputError(f"{file} and another file both name a solver {solver.name}")
        files[solver] = str(module.__file__)
    return dict(sorted(files.items(), key=lambda item: item[0].limit))


def best() -> Solver:
    """Return the solver with the largest limit, which is the default."""
    return next(reversed(registered()))


def names() -> list[str]:
    """Return the names of all solvers, from the smallest limit to the largest."""
    return [solver.name for solver in registered()]


def get(name: str) -> Solver:
    """Return the solver of that name. Case, hyphens and underscores are ignored."""
    for solver in registered():
        if _plain(solver.name) == _plain(name):
            return solver
    raise InputError(f"there is no solver {name!r}; choose from {', '.join(names())}")


def min_cost(hi: int, *, lo: int = 1) -> int:
    """Return the least money that guarantees a win in lo..hi, using the best solver."""
    return best().cost(lo, hi)


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "").replace("_", "")
