"""The main loop of a worker process: read a request, do it, reply."""

import json
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from experiments.measure import meters
from experiments.measure.protocol import Reply, Subject, Task
from experiments.store.rows import Status
from experiments.text import printable


def main() -> None:
    requests, replies = _private_pipes()
    subject = Subject(**json.loads(sys.argv[1]))
    host = Host(subject)
    replies.write(Reply().encode())
    replies.flush()
    for line in requests:
        task, lo, hi = json.loads(line)
        replies.write(host.answer(Task(task), lo, hi).encode())
        replies.flush()


class Host:
    """Holds a solver's file, and runs it anew for every call."""

    def __init__(self, subject: Subject) -> None:
        self.path = subject.path

    def answer(self, task: Task, lo: int, hi: int) -> Reply:
        try:
            return self.load() if task is Task.LOAD else self.meter(task)(self.fresh, lo, hi)
        except MemoryError:
            return Reply(Status.MEMORY, "ran out of memory")
        except BaseException as error:
            return Reply(Status.ERROR, self.describe(error))

    def load(self) -> Reply:
        self.code = compile(Path(self.path).read_bytes(), self.path, "exec")
        self.fresh()(1, 1)  # whatever it imports on first use is now off the clock
        return Reply()

    def fresh(self) -> meters.Function:
        namespace: dict[str, Any] = {"__name__": __name__}
        exec(self.code, namespace)
        function: meters.Function = namespace["SOLVER"].function
        return function

    def meter(self, task: Task) -> Callable[[meters.Fresh, int, int], Reply]:
        if task is Task.TIME:
            return meters.time_calls
        return meters.count_steps if task is Task.STEPS else meters.peak_memory

    def describe(self, error: BaseException) -> str:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.path]
        where = f" (line {lines[-1]})" if lines else ""
        return printable(f"{type(error).__name__}: {error}".removesuffix(": "), 200) + where


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes to ourselves. The solver reads nothing, and what it prints goes nowhere."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes
