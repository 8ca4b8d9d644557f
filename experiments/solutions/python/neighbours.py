"""Loading a solution in a copy of its folder, where it can import its author's other files."""

import os
import sys
from collections import namedtuple
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from experiments.solutions.blocks import MOST_BYTES, read_code
from experiments.solutions.python.demos import demos_of
from experiments.solutions.python.source import parse_source
from experiments.solutions.python.top_level import TopLevel
from experiments.text.files import copy_into
from experiments.workers.protocol import ROOT

_PACKAGE = "guessbench_solution"  # no file name can clash with it
_OURS = ("solvers", "experiments", "guessbench")
IN_A_CLASS = "GUESSBENCH_CLASS"  # set in the environment when students may not import our solvers


def isolated_module(path: Path, beside: Sequence[Path]) -> tuple[ModuleType, "Neighbours"]:
    """Make an empty module for the solution, and the importer for its author's other files.

    The module lives in a scratch copy of those files, so whatever it saves beside itself goes
    there.
    """
    copies = Path.cwd() / "copies"
    own = copy_into(copies, [path, *beside], MOST_BYTES)[path]
    os.chdir(own.parent)
    for name in [name for name in sys.modules if name.split(".")[0] in _OURS]:
        del sys.modules[name]  # a neighbour may have one of our packages' names
    sys.path.append(str(ROOT))
    package = sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
    package.__path__ = [str(own.parent)]  # for relative imports
    module = sys.modules[f"{_PACKAGE}.__solution__"] = ModuleType(f"{_PACKAGE}.__solution__")
    module.__package__, module.__file__ = _PACKAGE, str(own)
    neighbours = Neighbours(own, copies)
    sys.meta_path[:0] = [neighbours, *([_WithoutOurSolvers()] if IN_A_CLASS in os.environ else [])]
    return module, neighbours


class _WithoutOurSolvers(MetaPathFinder, Loader):
    """Refuses imports of guessbench's packages, apart from a stand-in for declaring a `Solver`."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name in ("solvers", "solvers.registry"):
            return ModuleSpec(name, self, is_package=True)
        return self._refuse(name) if name.partition(".")[0] in _OURS else None

    def exec_module(self, module: ModuleType) -> None:
        solver = namedtuple("solver", "name claimed limit function")
        vars(module).update(Solver=solver, __getattr__=self._refuse)

    def _refuse(self, name: str) -> NoReturn:
        if name.startswith("__") or name == "registry":
            raise AttributeError(name)
        raise ImportError("guessbench's own solvers cannot be imported in a student's solution")


class Neighbours(MetaPathFinder, Loader):
    """Imports modules from a solution's folder, with the same leniency as for the solution.

    So Python 2 is translated, and top-level code that reads input is skipped. The standard library
    comes first, so that a student's math.py cannot hide the real one.
    """

    def __init__(self, own: Path, copies: Path) -> None:
        self.own, self._copies = own, copies
        # The solution may stand in a package, and import from that by its full name.
        self._folders = [str(up) for up in own.parents if up.is_relative_to(copies)]
        self.imported: list[str] = []

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        spec = PathFinder.find_spec(name, path or [*self._folders, *sys.path])
        if not spec or not spec.origin:  # a plain folder is a package too
            return spec
        if not Path(spec.origin).resolve().is_relative_to(self._copies):
            return None
        spec.loader = self if spec.origin.endswith(".py") else spec.loader
        return spec

    def exec_module(self, module: ModuleType) -> None:
        path = Path(module.__file__ or "")
        source = parse_source(read_code(path))
        if source.flaw:
            raise ImportError(f"{path.name}, which it imports, has a syntax error: {source.flaw}")
        self.imported.append(path.name)
        demos = demos_of(source.statements).statements
        TopLevel(source.statements, str(path), demos).run(vars(module))
