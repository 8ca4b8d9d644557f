"""Start one worker process, exchange messages with it, and enforce its limits.

While it waits for a reply, the main process checks the worker's time, memory and files ten times a
second. The code calls one such check a *look*.
"""

import math
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from experiments.workers import protocol
from experiments.workers.confinement import Rights, confined
from experiments.workers.processes import MARK, bytes_in, kill_marked, limit_file_size, usage
from experiments.workers.protocol import Failure, Message, Note, Ready, Reply, Status, Timing

_LOOK_SECONDS = 0.1
_LONGEST_LINE = 100_000  # bytes

LONGEST_LAP = 0.5  # seconds between two looks; after a longer gap, we must have been stopped
LONGEST_QUEUE = 2.0  # seconds that even a busy machine may keep a process from every core


@dataclass(frozen=True)
class Setting:
    """A worker process's environment variables, sandbox and limit on written bytes.

    By default it inherits the main process's environment, and has no sandbox or limit.
    """

    environment: Mapping[str, str] | None = None
    rights: Rights | None = None  # the sandbox; the worker's own folder is always writable
    most_written: int | None = None  # the most bytes that the worker's folder may hold


@dataclass(frozen=True)
class Response:
    message: Ready | Reply
    spent: float  # seconds, by the stopwatch
    was_paused: bool
    is_usable: bool  # the worker itself replied, so it can take another request


class CancelledError(Exception):
    """Raised in a thread whose work was cancelled while it waited, as after Ctrl-C."""


class Stopwatch:
    """The clock for timeouts, which runs only while the worker process computes or sleeps.

    It stands still while the worker waits for a core, and while guessbench itself is suspended, as
    by Ctrl-Z or a closed laptop. The times that a run reports come from `meters` instead.
    """

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self.seconds = 0.0
        self.was_paused = False
        self._clock = clock
        self._looked = clock()
        self._cpu_seconds = -math.inf  # unknown until the first look; most calls end sooner
        self._stalled = 0.0  # seconds since the worker last got any processor time

    def look(self, cpu_seconds: float, wants_core: bool) -> None:
        """Add the time since the last check to this stopwatch, less any wait for a free core.

        `cpu_seconds` is the worker's processor time so far, and `wants_core` says whether it is
        ready to run.
        """
        lap = self._lap()
        worked, self._cpu_seconds = cpu_seconds - self._cpu_seconds, cpu_seconds
        self._stalled = 0.0 if worked > 0 else self._stalled + lap
        # Some systems say of every process that it wants a core, even if it sleeps for ever.
        is_queueing = wants_core and self._stalled < LONGEST_QUEUE
        self.seconds += min(max(worked, 0.0), lap) if is_queueing else lap

    def stop(self) -> float:
        self.seconds += self._lap()
        return self.seconds

    def _lap(self) -> float:
        before, self._looked = self._looked, self._clock()
        if self._looked - before > LONGEST_LAP:
            self.was_paused = True
            return 0.0
        return self._looked - before


class Worker:
    """One worker process, with a temporary folder of its own."""

    def __init__(
        self,
        words: Sequence[str],
        scratch: Path,
        memory_cap: int,
        on_note: Callable[[str], None],
        setting: Setting,
    ) -> None:
        self._memory_cap, self._on_note = memory_cap, on_note
        self._most_written = setting.most_written
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        places = dict.fromkeys([MARK, "TMPDIR", "JOBLIB_TEMP_FOLDER"], str(self._folder))
        if setting.rights:  # the second is the cache of Apple's compilers
            places |= {"HOME": str(self._folder), "xcrun_db": str(self._folder / "xcrun_db")}
        start = partial(
            subprocess.Popen,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder,
            env={**(setting.environment or os.environ), **protocol.ENVIRONMENT, **places},
            start_new_session=True,
        )
        if rights := setting.rights:
            rights = replace(rights, writable=(*rights.writable, self._folder))
        self._process: subprocess.Popen[Any] = (
            confined(start, words, rights) if rights else start(words)
        )
        if self._most_written:
            limit_file_size(self._process.pid, self._most_written)
        # Only a thread can wait for a pipe with a time limit on every system.
        self._messages: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    def exchange(self, request: str, timeout: float, cancelled: threading.Event) -> Response:
        """Send a request, or nothing if it is "", and wait for the worker's next reply.

        Whatever the solver does, this returns in time: a crash or an exceeded limit becomes a
        Failure.
        """
        assert self._process.stdin
        began = time.perf_counter()
        stopwatch = Stopwatch()  # first, since the worker may take our core as soon as we write
        with suppress(OSError):  # if it is dead, waiting for the reply will tell
            self._process.stdin.write(request.encode())
            self._process.stdin.flush()
        message, is_usable = None, False
        while not message:
            if cancelled.is_set():
                raise CancelledError
            reply = self._next_message()
            message, is_usable = reply or self._watch(stopwatch, timeout), reply is not None
        spent = stopwatch.stop()
        if isinstance(message, Timing):  # the stopwatch cannot see the waits in a short call
            spent = min(spent, time.perf_counter() - began - message.waited * message.loops)
        if isinstance(message, Timing) and min(message.cpu_seconds, spent) > timeout:
            message = _late(timeout)  # no look caught it
        return Response(message, round(spent, 6), stopwatch.was_paused, is_usable)

    def stop(self) -> None:
        kill_marked(self._folder, session=self._process.pid)
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _next_message(self) -> Ready | Reply | None:
        """Wait briefly for the worker's next message. Return None if none has come."""
        due = time.perf_counter() + _LOOK_SECONDS
        with suppress(queue.Empty, subprocess.TimeoutExpired):
            while (seconds := due - time.perf_counter()) > 0:
                if not (message := self._messages.get(timeout=seconds)):  # the pipe has closed
                    self._messages.put(None)
                    self._process.wait(seconds)
                    return None
                if not isinstance(message, Note):
                    return message
                self._on_note(message.text)
        return None

    def _watch(self, stopwatch: Stopwatch, timeout: float) -> Ready | Reply | None:
        """Check the worker's time and memory. Return None if it is still running within its limits.

        Otherwise return the failure, or the reply that it sent just before it ended.
        """
        if self._most_written and bytes_in(self._folder) >= self._most_written:
            return Failure(
                Status.ERROR, f"wrote {self._most_written // 10**6} MB, which is the limit"
            )
        if (exit_code := self._process.poll()) is not None:
            return self._next_message() or protocol.death(exit_code)
        used = usage(self._process.pid)
        stopwatch.look(used.cpu_seconds, used.wants_core)
        if used.memory > self._memory_cap:
            return Failure(Status.MEMORY, f"used more than {self._memory_cap // 2**20:,} MiB")
        # Before the first look it may have been waiting for a core, so that lap is forgiven.
        return _late(timeout) if stopwatch.seconds > timeout + _LOOK_SECONDS else None

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(_LONGEST_LINE):
                if message := protocol.decode(line):
                    self._messages.put(message)
        self._messages.put(None)


def _late(timeout: float) -> Failure:
    return Failure(Status.TIMEOUT, f"no answer within {timeout:g} s")
