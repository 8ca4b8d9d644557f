"""The worker in which Python solvers take turns, the built-in ones and users' ones alike.

One process is 1 to 4% faster or slower than the next for its whole life. Solvers that share one
share that luck, so it drops out of their ratios. For the same reason every call gets a new copy of
the solver's compiled code: where in memory that lies is luck too.
"""

import gc
import importlib
import json
import os
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import solvers  # noqa: F401 - now, while a clone that is not installed is still on the path
from experiments.workers import jit, meters
from experiments.workers.interpreter import InterpreterState, background_work
from experiments.workers.protocol import Failure, Ready, Reply, Request, Task, Timing
from experiments.workers.serve import Channel, Guest, guarded, keep_to_one_core, our_fault

_draw = random.Random().randrange


def main() -> None:
    """The argument lists the guests: for each a module, and the arguments of its `guest`."""
    channel = Channel()
    loaders = [
        partial(importlib.import_module(module).guest, *arguments)
        for module, *arguments in json.loads(sys.argv[1])
    ]
    blank = InterpreterState()
    order = random.Random().sample(range(len(loaders)), len(loaders))  # so that none is favoured
    seats = {index: _Seat(loaders[index], blank, Path(str(index))) for index in order}
    gc.freeze()  # so that the collector's work does not depend on what has been imported
    channel.send(Ready())
    for request in channel.requests():
        keep_to_one_core([0], is_kept=request.task is Task.TIME)
        channel.send(_deeper(_draw(32), partial(seats[request.seat].serve, request)))


def _deeper(frames: int, work: Callable[[], Reply]) -> Reply:
    """Do the work under that many more calls, which moves where its own frames come to lie."""
    return partial(_deeper, frames - 1, work)() if frames else work()


def _padding() -> list[object]:
    """Held during a call, it moves where that call's small and large objects come to lie."""
    small = [float(number) for number in range(_draw(512))]
    return [*small, *(bytes(_draw(2000)) for _ in range(_draw(64)))]


class _Seat:
    """A guest, and the interpreter as that guest last left it."""

    def __init__(
        self, load: Callable[[], Guest | Failure], blank: InterpreterState, folder: Path
    ) -> None:
        self._blank, self._disturbs = blank, False
        folder.mkdir()
        os.chdir(folder)
        before = background_work()
        self._guest = guarded(load, our_fault)
        if isinstance(guest := self._guest, Guest):
            # After one call, whatever it imports on first use is off the clock.
            guarded(lambda: guest.fresh(1, 1)(), guest.failure)
        self._leave(before)

    def serve(self, request: Request) -> Reply:
        if isinstance(guest := self._guest, Failure):
            return guest
        before = background_work()
        self._state.restore()
        _held = _padding() if request.task is Task.TIME else []
        fresh = partial(guest.fresh, request.lo, request.hi)
        work = partial(meters.measure, request, fresh)
        reply = guarded(partial(jit.without_compiling, work), guest.failure)
        self._leave(before)
        return replace(reply, disturbs=self._disturbs) if isinstance(reply, Timing) else reply

    def _leave(self, background_before: int) -> None:
        self._state = InterpreterState()
        self._blank.restore()
        self._disturbs |= background_work() > background_before
