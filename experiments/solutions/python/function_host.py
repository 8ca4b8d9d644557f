"""The worker process for a solution that was passed to guessbench as a function, and not a file."""

import importlib
import io
import sys
import threading
from contextlib import suppress
from typing import Any

import dill

from experiments.solutions.faults import kind_of_exception
from experiments.solutions.found import load_description
from experiments.solutions.python.sent_functions import SentFunction
from experiments.solutions.python.serving import Solution, serve
from experiments.workers.protocol import CannotRun, Failure, Ready, Status
from experiments.workers.serve import Guest, describe_error


def main() -> None:
    serve(_Sent)


def guest(path: str) -> Guest | Failure:
    return _Sent(path).as_guest()


class _Sent(Solution):
    def __init__(self, path: str) -> None:
        self._about: SentFunction = load_description(path)
        super().__init__(self._about.call, {})

    def load(self) -> Ready | Failure:
        sys.path[:0] = self._about.search_path
        for name in self._about.modules:
            with suppress(Exception):
                importlib.import_module(name)
        try:
            super().load()
        except Exception as error:
            return CannotRun(Status.ERROR, f"a worker cannot load it: {self.failure(error).detail}")
        return self._about.declared

    def fill(self, namespace: dict[str, Any]) -> None:
        namespace["sent"] = _Unpickler(io.BytesIO(self._about.pickled)).load()

    def failure(self, error: BaseException) -> Failure:
        described = describe_error(error, self._about.file)
        if isinstance(error, FileNotFoundError):
            return CannotRun(
                Status.ERROR, f"it runs in another folder, so it needs absolute paths: {described}"
            )
        return Failure(Status.ERROR, described, kind=kind_of_exception(error, divides=True))


class _Unpickler(dill.Unpickler):  # type: ignore[misc]
    def persistent_load(self, _: str) -> object:
        return threading.RLock()  # a new lock, since dill's copy of one would stay locked for ever
