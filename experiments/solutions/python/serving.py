"""Call a user's Python code in a worker process, in a fork whenever no cache may outlive a call."""

import gc
import io
import os
import signal
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from numbers import Number
from pathlib import Path
from types import CoroutineType
from typing import Any

from experiments.solutions.program import Tail, last_number
from experiments.text.display import printable
from experiments.workers import jit, meters
from experiments.workers.protocol import (
    Failure,
    Kind,
    Note,
    Ready,
    Reply,
    Request,
    Task,
    death,
    decode,
    encode,
)
from experiments.workers.serve import Channel, Guest, guarded, our_fault
from experiments.workers.snapshot import Snapshot

CAN_FORK = hasattr(os, "fork")
RECURSION_LIMIT = 10_000  # LeetCode raises it too, and solutions count on that


class Solution(ABC):
    """A user's code, and the expression that calls it on the range from `_lo` to `n`."""

    def __init__(self, expression: str, namespace: dict[str, Any]) -> None:
        sys.dont_write_bytecode = True
        sys.setrecursionlimit(RECURSION_LIMIT)
        # Compiled once: compiling just before a sample would slow that sample by about 20 µs.
        self._code = compile(f"lambda _lo, n: ({expression})", "<string>", "eval")
        self._function = eval(self._code, namespace)
        self.namespace, self._blank = namespace, dict(namespace)
        self.note: Callable[[str], None] = lambda _: None

    @abstractmethod
    def fill(self, namespace: dict[str, Any]) -> None:
        """Load a fresh copy of the code, which has never been called, into `namespace`."""

    @abstractmethod
    def failure(self, error: BaseException) -> Failure:
        """Describe an exception from the user's code as a Failure."""

    def load(self) -> Ready | Failure:
        self.fill(self.namespace)
        jit.compile_ahead(lambda lo, hi: self.fresh(lo, hi)())  # or each fork would compile
        return Ready()

    def fresh(self, lo: int, hi: int) -> meters.Call:
        self.fill(namespace := dict(self._blank))
        return partial(eval(self._code, namespace), lo, hi)

    def call(self, lo: int, hi: int) -> object:
        if (answer := awaited(self._function(lo, hi))) is None:
            with captured_output() as output:
                awaited(self._function(lo, hi))
            raise meters.no_cost("None", Kind.NOTHING, last_number(output.text()))
        if type(answer) is not int and isinstance(answer, Number) and answer % 1 == 0:  # type: ignore[operator]
            self.note(f"a whole number of type {type(answer).__name__} was accepted as an int")
        return answer

    def measure(self, request: Request, call: Callable[[], meters.Call]) -> Reply:
        return meters.measure(request, call)

    def as_guest(self) -> Guest | Failure:
        loaded = guarded(self.load, self.failure)
        return loaded if isinstance(loaded, Failure) else Guest(self.fresh, self.failure)


def serve(make: Callable[..., Solution]) -> None:
    """Load the solution that `make(*sys.argv[1:])` builds, and answer requests to call it."""
    channel, scratch = Channel(), Path.cwd()
    if isinstance(solution := guarded(partial(make, *sys.argv[1:]), our_fault), Failure):
        return channel.send(solution)
    solution.note = lambda text: channel.send(Note(printable(text)))
    loaded = guarded(solution.load, solution.failure)
    channel.send(replace(loaded, single_use=not CAN_FORK) if isinstance(loaded, Ready) else loaded)
    snapshot = Snapshot(scratch)
    gc.freeze()  # or a fork's first collection would copy all of our own objects
    for request in channel.requests():
        same_call = partial(partial, solution.call, request.lo, request.hi)  # the fork isolates it
        measure = partial(solution.measure, request, same_call)
        work = partial(guarded, measure, solution.failure)
        is_cold = CAN_FORK and request.task is not Task.WARM
        channel.send(_in_a_fork(work, snapshot) if is_cold else work())
    return None


def awaited(result: Any) -> Any:
    if not isinstance(result, CoroutineType):
        return result
    import asyncio  # slow to import, and seldom needed

    return asyncio.run(result)


@contextmanager
def captured_output() -> Iterator[Tail]:
    stream = io.TextIOWrapper(io.BufferedWriter(tail := Tail()), "utf-8", "replace")
    try:
        with redirect_stdout(stream):
            yield tail
    finally:
        with suppress(ValueError):  # the program has closed it
            stream.flush()


def _end_group(group: int) -> None:
    """End the processes that a call has left running.

    Python's resource tracker ignores SIGTERM. It gets a second to free their shared memory before
    SIGKILL follows.
    """
    with suppress(OSError):  # raised as soon as the group is empty
        os.killpg(group, signal.SIGTERM)
        for _ in range(200):
            time.sleep(0.005)
            os.killpg(group, 0)
        os.killpg(group, signal.SIGKILL)


def _in_a_fork(call: Callable[[], Reply], snapshot: Snapshot) -> Reply:
    """Make a call in a forked process, and return its reply.

    A cache may be a file too, so afterwards the worker's folder is put back as in the `snapshot`.
    """
    receiving, sending = os.pipe()
    if not (child := os.fork()):
        try:
            os.setpgid(0, 0)
            os.write(sending, encode(call()))
        finally:
            os._exit(0)
    os.close(sending)
    _, status = os.waitpid(child, 0)
    _end_group(child)
    snapshot.restore()
    os.set_blocking(receiving, False)
    with os.fdopen(receiving, "rb") as pipe:
        reply = decode(pipe.readline())
    return reply if isinstance(reply, Reply) else death(os.waitstatus_to_exitcode(status))
