"""Making a call in a fork, so that whatever it leaves behind, in any cache, ends with the fork."""

import gc
import os
import shutil
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from experiments.workers import meters
from experiments.workers.protocol import Failure, Reply, Task, death, decode, encode
from experiments.workers.serve import Channel, guarded

CAN_FORK = hasattr(os, "fork")
RECURSION_LIMIT = 10_000  # LeetCode raises it too, and solutions count on that


def serve_in_forks(
    channel: Channel,
    call: Callable[[int, int], object],
    failure: Callable[[BaseException], Failure],
    scratch: Path,
) -> None:
    kept = _files_in(scratch)
    gc.freeze()  # or a fork's first collection would copy all of our own objects
    for request in channel.requests():
        same_call = partial(partial, call, request.lo, request.hi)  # the fork is the fresh copy
        work = partial(guarded, partial(meters.measure, request.task, same_call), failure)
        is_cold = CAN_FORK and request.task is not Task.WARM
        channel.send(_in_a_fork(work, scratch, kept) if is_cold else work())


def _files_in(folder: Path) -> set[str]:
    walked = os.walk(folder)
    return {f"{parent}/{name}" for parent, folders, files in walked for name in folders + files}


def _in_a_fork(call: Callable[[], Reply], scratch: Path, kept: set[str]) -> Reply:
    """A cache may be a file too, so all that is in `scratch` and not `kept` is removed after."""
    receiving, sending = os.pipe()
    if not (child := os.fork()):
        try:
            os.setpgid(0, 0)
            os.write(sending, encode(call()))
        finally:
            os._exit(0)
    os.close(sending)
    _, status = os.waitpid(child, 0)
    with suppress(OSError):
        os.killpg(child, signal.SIGKILL)  # whatever it started
    for path in _files_in(scratch) - kept:
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            Path(path).unlink()
    os.set_blocking(receiving, False)
    with os.fdopen(receiving, "rb") as pipe:
        reply = decode(pipe.readline())
    if isinstance(reply, Reply):
        return reply
    return death(os.waitstatus_to_exitcode(status))
