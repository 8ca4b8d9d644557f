"""Run a solution that is a whole program in any language: it reads n and prints the cost.

Each call is a new process. --program gives the command that runs a file.
"""

import io
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from experiments.solutions.faults import kind_of_message
from experiments.solutions.found import INT_LIMIT, Contents, FoundFunction, Shape
from experiments.text.display import printable
from experiments.workers.meters import children_seconds, queue_seconds, timing_of
from experiments.workers.protocol import (
    OUTSIDE_SIGNALS,
    CannotRun,
    Failure,
    NoCost,
    Output,
    Ready,
    Reply,
    Request,
    SolverCommand,
    Status,
    StepCount,
    Task,
    death,
    module_command,
)
from experiments.workers.serve import Channel, without_paths

LANGUAGE = "program"
PLACEHOLDER, N_PLACEHOLDER = "{}", "{n}"
NOT_COUNTED = Failure(Status.SKIPPED, "its steps cannot be counted")
NO_NUMBER = NoCost(Status.WRONG, "printed no whole number")

_COUNTED = re.compile(r"\nguessbench counted (\d+) (\d+)\s*")  # steps and calls, from a driver
# AddressSanitizer is to stop only at what can change an answer. The driver prints the stack.
_SANITIZER = (
    "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:abort_on_error=1:"
    "symbolize=0:malloc_context_size=0:detect_stack_use_after_return=0:max_malloc_fill_size=9999999:"
    "malloc_fill_byte={}"
)
_SHELL_SIGNS = re.compile(r"[^\w./-]")
_KEPT_BYTES = 10_000
_WHOLE_NUMBER = re.compile(r"(?<!\w)(?<!\d\.)(-?\d{1,60})(?:\.0+)?(?!\w|\.\d)", re.ASCII)


def split_command(text: str, on_windows: bool = os.name == "nt") -> list[str]:
    """Split a command into words as a shell would, but keep the backslashes of Windows paths."""
    return shlex.split(text.replace("\\", "\\\\") if on_windows else text)


def as_program(path: Path, program: tuple[str, ...]) -> Contents:
    file = str(path.resolve())
    host = module_command(__name__, file, *program)
    tasks = frozenset([Task.ANSWER, Task.TIME, Task.OUTPUT])
    command = SolverCommand(LANGUAGE, INT_LIMIT, host, tasks)
    function = FoundFunction(LANGUAGE, 1, LANGUAGE, command, Shape.PROGRAM, is_declared=True)
    return Contents((function,), LANGUAGE)


def main() -> None:
    serve_program(Channel(), sys.argv[2:], sys.argv[1])


def serve_program(
    channel: Channel,
    words: Sequence[str],
    path: str,
    explain_death: Callable[[int, str], Failure | None] = lambda *_: None,
    ready: Ready | None = None,
    tidy_up: Callable[[], None] = lambda: None,
) -> None:
    """Answer each request on `channel` by running the command `words` in a new process.

    The measured time includes starting that process.
    """
    channel.send(ready or Ready())
    if os.name == "posix" and any(PLACEHOLDER in word and word != PLACEHOLDER for word in words):
        path = _plainly_named(Path(path))  # that word may be read by a shell, as in sh -c
    for request in channel.requests():
        n = str(request.hi)
        command = [word.replace(N_PLACEHOLDER, n).replace(PLACEHOLDER, path) for word in words]
        reply = _run(command, request, path, explain_death)
        tidy_up()
        channel.send(reply)


def _plainly_named(file: Path) -> str:
    """Return a path to the file that holds no space, quote or other sign with meaning to a shell.

    If need be, the file and those beside it are linked into a new folder in the current one.
    """
    if not _SHELL_SIGNS.search(str(file)):
        return str(file)
    (folder := Path("solution")).mkdir()
    plain = _SHELL_SIGNS.sub("_", file.name)
    neighbours = {}
    with suppress(OSError):
        neighbours = {each.name: each for each in file.parent.iterdir()}
    for name, target in (neighbours | {plain: file}).items():
        (folder / name).symlink_to(target)
    whole = str((folder / plain).absolute())
    return str(folder / plain) if _SHELL_SIGNS.search(whole) else whole


def environment_for(n: int, most_steps: int = 0) -> dict[str, str]:
    """Return the environment variables for one call of a solution at n.

    They set its step limit, and what new memory holds in a C or C++ build with checks: a large
    number for even n, and a negative one for odd n. It takes both to expose memory that was never
    set: a `min` would hide the first, and a `max` the second.
    """
    fill = "190" if n % 2 else "1"
    return os.environ | {
        "GUESSBENCH_MOST_STEPS": str(most_steps),
        "GUESSBENCH_FILL": fill,
        "ASAN_OPTIONS": _SANITIZER.format(fill),
    }


def step_count(cost: int, n: int, steps: str, calls: str) -> StepCount:
    """Make a StepCount from the `steps` and library `calls` that a solution's process reported.

    It is flagged if the calls are so many that they may hide much work. A few for each row of a
    table are not flagged: they cost no more than the table itself.
    """
    return StepCount(cost, int(steps), library="library calls" if int(calls) > 8 * n + 50 else "")


def _run(
    words: Sequence[str],
    request: Request,
    path: str,
    explain_death: Callable[[int, str], Failure | None],
) -> Reply:
    task, n = request.task, request.hi
    environment = environment_for(n, request.exit_at)
    with ExitStack() as stack:
        # All is made ready before the clock starts, since a small program takes only a millisecond.
        stdin, feed = _pipe(stack)
        with feed:
            feed.write(f"{n}\n".encode())
        (read_out, stdout), (read_err, stderr) = _pipe(stack), _pipe(stack)
        tails = Tail(read_out), Tail(read_err)
        cpu_start, began = children_seconds(), time.perf_counter()
        try:
            process = subprocess.Popen(
                words, stdin=stdin, stdout=stdout, stderr=stderr, env=environment
            )
        except OSError as error:
            return CannotRun(Status.ERROR, f"the program cannot be started: {error.strerror}")
        finally:
            stdout.close()
            stderr.close()
        _wait_without_reaping(process)
        exited, queued = time.perf_counter(), queue_seconds(process.pid)
        process.wait()
        output, messages = (tail.text(patience=None) for tail in tails)
    # A process that it has left behind may have printed the answer later.
    seconds = max(exited, tails[0].last_written) - began
    if task is Task.OUTPUT:
        return Output(output)
    if process.returncode:
        if explained := explain_death(process.returncode, messages):
            return explained
        said = without_paths(_COUNTED.sub("", messages), path).strip()
        first = printable(said.split("\n")[-1 if said.startswith("Traceback") else 0], 200)
        # A shell reports a child that was killed as 128 and the signal.
        code = process.returncode
        code = 128 - code if code - 128 in OUTSIDE_SIGNALS else code
        failure = death(code, kind=kind_of_message(first))
        return replace(failure, detail=f"{failure.detail}: {first}") if first else failure
    if (cost := last_number(output)) is None:
        return NO_NUMBER
    if task is Task.STEPS:
        counted = _COUNTED.search(messages)
        return step_count(cost, n, counted[1], counted[2]) if counted else NOT_COUNTED
    return timing_of(cost, 1, seconds, children_seconds() - cpu_start, queued)


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    """Return the reading and the writing end of a new pipe, which the stack closes."""
    reading, writing = os.pipe()
    ends = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
    return stack.enter_context(ends[0]), stack.enter_context(ends[1])


def _wait_without_reaping(process: "subprocess.Popen[bytes]") -> None:
    """Wait for a process to end. On Linux leave it unreaped, so /proc keeps its statistics."""
    if sys.platform == "linux":
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    else:
        process.wait()


class Tail(io.RawIOBase):
    """A file that keeps only the end of what is written to it, or of what comes from a pipe."""

    def __init__(self, pipe: Any = None) -> None:
        self._content, self._reader = b"", None
        self.last_written = 0.0  # by time.perf_counter
        if pipe:
            self._reader = threading.Thread(target=self._take_all, args=[pipe], daemon=True)
            self._reader.start()

    def writable(self) -> bool:
        return True

    def write(self, chunk: Any) -> int:
        self._content = (self._content + bytes(chunk))[-_KEPT_BYTES:]
        self.last_written = time.perf_counter()
        return len(chunk)

    def text(self, patience: float | None = 1) -> str:
        """Return the kept text, after waiting up to `patience` seconds for the pipe's end."""
        if self._reader:
            self._reader.join(patience)
        return self._content.decode(errors="replace")

    def _take_all(self, pipe: Any) -> None:
        while chunk := pipe.read1(2**16):
            self.write(chunk)


def whole_numbers(text: str) -> list[int]:
    """Return the whole numbers in a text: "You need $16 (0.3 s)." gives [16]."""
    return list(map(int, _WHOLE_NUMBER.findall(text)))


def last_number(text: str) -> int | None:
    return next(reversed(whole_numbers(text)), None)
