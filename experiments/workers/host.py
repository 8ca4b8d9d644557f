"""The worker process that Python solvers share, the built-in ones and users' ones alike.

This process is the *host*, and each solver loaded in it is a *guest*.

One process is 1 to 4% faster or slower than the next for its whole life. That affects all solvers
in one process alike, so it drops out of the ratios of their times. Where compiled code lies in
memory affects its speed too, so every call gets a new copy of the solver's code.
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
from experiments.workers.serve import Channel, Guest, guarded, our_fault

_draw = random.Random().randrange


def main() -> None:
    """Load the solvers, and then answer requests until the main process closes the pipe.

    The first argument is a JSON list with one item for each solver: the name of a module, and then
    the arguments for that module's `guest` function, which loads the solver.
    """
    channel = Channel()
    loaders = [
        partial(importlib.import_module(module).guest, *arguments)
        for module, *arguments in json.loads(sys.argv[1])
    ]
    blank = InterpreterState()
    order = random.Random().sample(range(len(loaders)), len(loaders))  # so that none is favoured
    guests = {index: _LoadedGuest(loaders[index], blank, Path(str(index))) for index in order}
    gc.freeze()  # so that the collector's work does not depend on what has been imported
    channel.send(Ready())
    for request in channel.requests():
        if request.task is Task.TIME:
            _move_to_first_core()
        channel.send(_deeper(_draw(32), partial(guests[request.seat].serve, request)))


def _move_to_first_core() -> None:
    """Move this process to its first core before a timing, since cores differ in speed.

    The process is not pinned there, so a solver can still use every core. This needs Linux.
    """
    if sys.platform == "linux":
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})
        os.sched_setaffinity(0, cores)


def _deeper(frames: int, work: Callable[[], Reply]) -> Reply:
    """Return `work()`, called `frames` levels deeper to vary where its stack lies in memory."""
    return partial(_deeper, frames - 1, work)() if frames else work()


class _LoadedGuest:
    """A solver with its own folder and interpreter state, which keep it from affecting others."""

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
        """Restore this solver's interpreter state, and measure the requested call."""
        if isinstance(guest := self._guest, Failure):
            return guest
        before = background_work()
        self._state.restore()
        fresh = partial(guest.fresh, request.lo, request.hi)
        work = partial(meters.measure, request, fresh)
        reply = guarded(partial(jit.without_compiling, work), guest.failure)
        self._leave(before)
        return replace(reply, disturbs=self._disturbs) if isinstance(reply, Timing) else reply

    def _leave(self, background_before: int) -> None:
        """Save this solver's interpreter state, and restore the state from before any was loaded.

        Also note whether the solver left a thread or a timer running. If so, it is later timed in a
        process of its own.
        """
        self._state = InterpreterState()
        self._blank.restore()
        self._disturbs |= background_work() > background_before
