"""The harness's end of a worker: a new interpreter that holds one solver and can be killed."""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any, Self

import psutil

import experiments
from experiments.measure import warden
from experiments.measure.protocol import CAN_FORK, Reply, Subject, Task, death
from experiments.store.rows import Status

MEMORY_CAP = 2 * 2**30  # bytes, for a worker and its children together
_START_SECONDS = 60.0  # for our own code to start, on however busy a machine
_LOAD_SECONDS = 5.0  # at least, for a solver's imports
_WATCH_SECONDS = 0.05


class Workers:
    """One worker for each subject, started when first needed and replaced after a failure."""

    def __init__(self, memory_cap: int = MEMORY_CAP) -> None:
        self._memory_cap = memory_cap
        self._running: dict[Subject, _Worker] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            for subject in self._running:
                stack.callback(self.dismiss, subject)

    def ask(self, subject: Subject, task: Task, lo: int, hi: int, timeout: float) -> Reply:
        """Whatever the solver does, this returns a reply, and in time."""
        reply, start = Reply(), time.monotonic()
        if subject not in self._running:
            worker = self._running[subject] = _Worker(subject, self._memory_cap)
            reply = worker.wait(_START_SECONDS)
            if reply.status is Status.OK:
                reply = worker.ask(Task.LOAD, lo, hi, max(timeout, _LOAD_SECONDS))
        if reply.status is Status.OK:
            reply = self._running[subject].ask(task, lo, hi, timeout)
        if not (subject.is_built_in or CAN_FORK):  # only a new process is sure to be cold
            self.dismiss(subject)
            return replace(reply, spent=round(time.monotonic() - start, 6))
        if reply.status is not Status.OK:
            self.dismiss(subject)
        return reply

    def dismiss(self, subject: Subject) -> None:
        if worker := self._running.pop(subject, None):
            worker.stop()


class _Worker:
    def __init__(self, subject: Subject, memory_cap: int) -> None:
        self._memory_cap = memory_cap
        self._watched = time.monotonic()
        scratch = tempfile.mkdtemp(prefix="guessbench-")
        self._warden = _spawn("warden", scratch, stdout=subprocess.DEVNULL)
        own = {warden.MARK: scratch, "TMPDIR": scratch, "PYTHONHASHSEED": "0"}
        own |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        self._process = _spawn(
            "serve",
            json.dumps(asdict(subject)),
            stdout=subprocess.PIPE,
            cwd=scratch,
            env=os.environ | own,
        )
        _send(self._warden, str(self._process.pid))
        # Only a thread can wait for a pipe with a time limit on every system.
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[self._process.stdout], daemon=True).start()

    def ask(self, task: Task, lo: int, hi: int, timeout: float) -> Reply:
        start = time.monotonic()
        _send(self._process, json.dumps([task, lo, hi]))
        reply = self.wait(timeout)
        if reply.seconds and reply.seconds > timeout:  # it came in between two looks at the clock
            reply = _late(timeout)
        return replace(reply, spent=round(time.monotonic() - start, 6))

    def wait(self, timeout: float) -> Reply:
        deadline = time.monotonic() + timeout
        while not self._over_cap():
            # A line that is no reply was written by the solver, to a pipe that is not its own.
            with suppress(queue.Empty, ValueError, TypeError, KeyError):
                return Reply.decode(self._lines.get(timeout=_WATCH_SECONDS))
            if (exit_code := self._process.poll()) is not None:
                return death(exit_code)
            if time.monotonic() > deadline:
                return _late(timeout)
        return Reply(Status.MEMORY, f"used more than {self._memory_cap // 2**20:,} MiB")

    def stop(self) -> None:
        self._warden.communicate()
        self._process.kill()  # in case someone ended the warden first
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                self._lines.put(line)

    def _over_cap(self) -> bool:
        if time.monotonic() < self._watched + _WATCH_SECONDS:
            return False
        self._watched, used = time.monotonic(), 0
        with suppress(psutil.Error):
            worker = psutil.Process(self._process.pid)
            for process in (worker, *worker.children(recursive=True)):
                used += process.memory_info().rss
        return used > self._memory_cap


def _late(timeout: float) -> Reply:
    return Reply(Status.TIMEOUT, f"no answer within {timeout:g} s")


def _spawn(module: str, argument: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module of this package, out of reach of Ctrl-C and of files that share its names."""
    root = str(Path(experiments.__file__).parent.parent)
    program = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); "
        f"sys.path.insert(0, {root!r}); import experiments, solvers; del sys.path[0]; "
        f"from experiments.measure.{module} import main; main()"
    )
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, argument],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        **options,
    )


def _send(process: subprocess.Popen[bytes], line: str) -> None:
    assert process.stdin
    with suppress(OSError):  # if it is dead, waiting for the reply will tell
        process.stdin.write(line.encode() + b"\n")
        process.stdin.flush()
