"""The worker of a function that was sent from a script or a notebook."""

import importlib
import inspect
import io
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import dill

from experiments.solutions.found import load_description
from experiments.solutions.python.forks import CAN_FORK, RECURSION_LIMIT, serve_in_forks
from experiments.solutions.python.sent_functions import SentFunction
from experiments.workers import jit
from experiments.workers.meters import Call
from experiments.workers.protocol import CannotRun, Failure, Status
from experiments.workers.serve import Channel, Guest, describe_error, guarded


def main() -> None:
    channel, path = Channel(), sys.argv[1]
    loaded = guest(path)
    if isinstance(loaded, Failure):
        channel.send(loaded)
        return
    channel.send(replace(load_description(path).declared, single_use=not CAN_FORK))
    serve_in_forks(channel, loaded.call, loaded.failure, Path.cwd())


@dataclass(frozen=True)
class _Sent(Guest):
    call: Callable[[int, int], object]  # of one and the same copy


def guest(path: str) -> _Sent | Failure:
    about: SentFunction = load_description(path)
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(RECURSION_LIMIT)
    sys.path[:0] = about.search_path

    def cannot_load(error: BaseException) -> Failure:
        return CannotRun(Status.ERROR, f"a worker cannot load it: {describe_error(error, path)}")

    for name in about.modules:
        with suppress(Exception):
            importlib.import_module(name)
    if isinstance(sent := guarded(partial(_unpickled, about.pickled), cannot_load), Failure):
        return sent
    method = about.method
    code = getattr(inspect.unwrap(getattr(sent, method) if method else sent), "__code__", None)

    def bound(copy: Any, lo: int, hi: int) -> Call:
        ends = (lo, hi)[-about.arguments :]
        if method and inspect.isclass(copy):
            return lambda: getattr(copy(), method)(*ends)
        return partial(getattr(copy, method) if method else copy, *ends)

    def failure(error: BaseException) -> Failure:
        described = describe_error(error, code.co_filename if code else path)
        if isinstance(error, FileNotFoundError):
            return CannotRun(Status.ERROR, f"a worker needs absolute paths: {described}")
        return Failure(Status.ERROR, described)

    jit.compile_ahead(lambda *ends: bound(_unpickled(about.pickled), *ends)())
    return _Sent(
        lambda *ends: bound(_unpickled(about.pickled), *ends),
        failure,
        lambda *ends: bound(sent, *ends)(),
    )


class _Unpickler(dill.Unpickler):  # type: ignore[misc]
    def persistent_load(self, _: str) -> object:
        return threading.RLock()  # dill's own copy of one would be taken for ever


def _unpickled(pickled: bytes) -> Any:
    return _Unpickler(io.BytesIO(pickled)).load()
