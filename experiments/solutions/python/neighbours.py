"""A module for the solution, in a copy of its folder, from which it can import its neighbours."""

import ast
import os
import shutil
import sys
from collections import namedtuple
from collections.abc import Sequence
from contextlib import suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from experiments.solutions.blocks import MOST_BYTES, data_named, read_code
from experiments.solutions.python.source import parse_source
from experiments.solutions.python.top_level import TopLevel
from experiments.workers.protocol import ROOT

_PACKAGE = "guessbench_solution"  # no file name can clash with it
_MIRRORED_FOLDERS = 4
_OURS = ("solvers", "experiments", "guessbench")
IN_A_CLASS = "GUESSBENCH_CLASS"  # in the environment: our solvers are not to be imported


def isolated_module(path: Path, tree: ast.Module, scratch: Path) -> tuple[ModuleType, "Neighbours"]:
    """It lives in a scratch copy of its folder, so what it saves beside itself goes there."""
    for name in [name for name in sys.modules if name.split(".")[0] in _OURS]:
        del sys.modules[name]  # a neighbour may have one of our packages' names
    sys.path.append(str(ROOT))
    package = sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
    package.__path__ = [str(path.parent)]  # for relative imports
    module = sys.modules[f"{_PACKAGE}.__solution__"] = ModuleType(f"{_PACKAGE}.__solution__")
    mirror = scratch / "mirror"
    stand_in = mirror / path.relative_to(_mirrored(path))
    stand_in.parent.mkdir(parents=True)
    os.chdir(stand_in.parent)
    _copy_data_files(tree, path.parent, stand_in.parent)
    module.__package__, module.__file__ = _PACKAGE, str(stand_in)
    neighbours = Neighbours(path, mirror)
    sys.meta_path[:0] = [neighbours, *([_WithoutOurSolvers()] if IN_A_CLASS in os.environ else [])]
    return module, neighbours


def _mirrored(path: Path) -> Path:
    """Only the nearest folders, since Windows refuses a long path."""
    return path.parents[:_MIRRORED_FOLDERS][-1]


def _copy_data_files(tree: ast.Module, folder: Path, copy: Path) -> None:
    """Those in the solution's folder, or one below, that its code names."""
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    is_named = data_named("".join(f"'{text}'" for text in texts if isinstance(text, str)))
    for file in filter(is_named, (*folder.glob("*"), *folder.glob("*/*"))):
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= MOST_BYTES:
                (target := copy / file.relative_to(folder)).parent.mkdir(exist_ok=True)
                shutil.copyfile(file, target)


class _WithoutOurSolvers(MetaPathFinder, Loader):
    """All that is left of our packages is the means to declare a `Solver`."""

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
        raise ImportError("guessbench's own solvers cannot be imported in a class")


class Neighbours(MetaPathFinder, Loader):
    """Imports from the solution's folder, read as tolerantly as the solution itself.

    The standard library comes first, so that one student's math.py cannot break another's import.
    """

    def __init__(self, path: Path, mirror: Path) -> None:
        self.own = path
        self.mirror = mirror  # stands in for a folder above it, in the solution's __file__
        self.imported: list[str] = []

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        # The solution may stand in a package, and import from that by its full name.
        above = [each.parent for each in self.own.parents if each.name == name.partition(".")[0]]
        folders = [self.own.parent, *self._added_to_the_path(), *above[:1]]
        if path and not any(Path(part).is_relative_to(near) for part in path for near in folders):
            return None
        spec = PathFinder.find_spec(name, path or list(map(str, folders)))
        if spec and spec.origin and spec.origin.endswith(".py") and spec.origin != str(self.own):
            spec.loader = self
            return spec
        # A plain folder is a package too, unless something installed has its name.
        return spec if spec and not spec.origin and not PathFinder.find_spec(name) else None

    def _added_to_the_path(self) -> list[Path]:
        """The real folders that the solution meant, when it built paths from its __file__."""
        meant = (Path(entry).resolve() for entry in sys.path)
        inside = (folder for folder in meant if folder.is_relative_to(self.mirror))
        return [_mirrored(self.own) / folder.relative_to(self.mirror) for folder in inside]

    def exec_module(self, module: ModuleType) -> None:
        path = Path(module.__file__ or "")
        source = parse_source(read_code(path))
        if source.flaw:
            raise ImportError(
                f"{path.name} has a syntax error, {source.flaw}, and is imported here"
            )
        self.imported.append(path.name)
        TopLevel(source.statements, str(path)).run(vars(module))
