"""Save and restore the interpreter's global state, so that one solver cannot affect the next."""

import builtins
import gc
import os
import signal
import site
import sys
import sysconfig
import threading
import tracemalloc
from collections.abc import Callable
from importlib.machinery import EXTENSION_SUFFIXES
from operator import is_
from pathlib import Path
from typing import Any

# The getter and the setter of each setting.
_SETTINGS: tuple[tuple[Callable[[], Any], Callable[[Any], object]], ...] = (
    (gc.isenabled, lambda is_on: gc.enable() if is_on else gc.disable()),
    (gc.get_threshold, lambda thresholds: gc.set_threshold(*thresholds)),
    (gc.get_debug, gc.set_debug),
    (sys.getrecursionlimit, sys.setrecursionlimit),
    (sys.getswitchinterval, sys.setswitchinterval),
    (sys.gettrace, sys.settrace),
    (sys.getprofile, sys.setprofile),
    (tracemalloc.is_tracing, lambda is_on: tracemalloc.start() if is_on else tracemalloc.stop()),
    (Path.cwd, os.chdir),
)
_LISTS: tuple[list[Any], ...] = (sys.path, sys.meta_path, gc.callbacks)
_NAMESPACES = (vars(builtins), vars(sys), vars(gc))
_INSTALLED = (
    *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")),
    site.getusersitepackages(),
)
_COMPILED = tuple(EXTENSION_SUFFIXES)
_OURS = ("solvers", "experiments", "__main__")  # a user's module may have one of these names

_libraries: set[str] = set()  # modules that all guests share, since few can be loaded twice


class InterpreterState:
    """A snapshot of Python's settings, import paths, built-in names and users' modules."""

    def __init__(self) -> None:
        self._settings = [read() for read, _ in _SETTINGS]
        self._lists = [each.copy() for each in _LISTS]
        self._namespaces = [each.copy() for each in _NAMESPACES]
        self._modules = {name: sys.modules[name] for name in _own_modules()}

    def restore(self) -> None:
        for namespace, saved in zip(_NAMESPACES, self._namespaces, strict=True):
            if len(namespace) != len(saved) or not all(
                map(is_, namespace.values(), saved.values())
            ):
                namespace.update(saved)
                for name in namespace.keys() - saved.keys():
                    del namespace[name]
        for (read, write), value in zip(_SETTINGS, self._settings, strict=True):
            if read() != value:
                write(value)
        for items, earlier in zip(_LISTS, self._lists, strict=True):
            items[:] = earlier
        for name in _own_modules():
            del sys.modules[name]
        sys.modules.update(self._modules)


def background_work() -> int:
    """Count this process's running threads and timers, to detect any that a solver left behind."""
    has_timers = hasattr(signal, "getitimer")
    return threading.active_count() + sum(any(signal.getitimer(k)) for k in range(3 * has_timers))


def _own_modules() -> list[str]:
    """Return the names of the loaded modules that solvers in one process must not share.

    Each solver keeps its own copy of these, since two users may each have a helper.py. A package is
    shared if it is installed, or if any part of it is compiled, as NumPy is.
    """
    new = sys.modules.keys() - _libraries
    compiled = {_package(name) for name in new if _file_of(name).endswith(_COMPILED)}
    for name in new:
        package = _package(name)
        is_installed = not (file := _file_of(package)) or file.startswith(_INSTALLED)
        if package not in _OURS and (is_installed or package in compiled or package in _libraries):
            _libraries.add(name)
    return list(new - _libraries)


def _package(name: str) -> str:
    return name.partition(".")[0]


def _file_of(name: str) -> str:
    about = getattr(sys.modules.get(name), "__dict__", {})  # a lazy module would load on getattr
    return str(about.get("__file__") or next(iter(about.get("__path__") or ()), ""))
