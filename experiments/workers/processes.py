"""Watch what a worker and its child processes use, and end them all."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from experiments.workers.protocol import module_command

MARK = "GUESSBENCH_SCRATCH"  # an environment variable that marks a worker and all that it starts
_TIDYING_SECONDS = 3


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    memory: int  # bytes
    wants_core: bool


def usage(pid: int) -> Usage:
    """Add up the processor time and memory of a process and its descendants."""
    cpu_seconds, memory, wants_core = 0.0, 0, False
    for process in _with_descendants(pid):
        with suppress(psutil.Error):
            cpu_seconds += sum(process.cpu_times()[:4])  # its own, and its finished children's
            memory += process.memory_info().rss
            wants_core = wants_core or _wants_core(process)
    return Usage(cpu_seconds, memory, wants_core)


def bytes_in(folder: Path) -> int:
    total = 0
    for top, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += Path(top, name).lstat().st_size
    return total


def limit_file_size(pid: int, most_bytes: int) -> None:
    """Limit the size of the files that a process and its children write. This needs Linux."""
    if sys.platform == "linux":
        with suppress(psutil.Error, OSError):
            psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, (most_bytes, most_bytes))


def kill_marked(scratch: Path, session: int | None = None) -> None:
    """Kill the worker processes whose folders are in `scratch`, and all that they have started.

    Workers are recognized by the environment variable MARK. Every process in `session` is killed
    too.
    """
    killed: set[int] = set()
    while fresh := _marked(scratch, session) - killed:
        _kill({process for pid in fresh for process in _with_descendants(pid)})
        killed |= fresh


def _kill(processes: set[psutil.Process]) -> None:
    """Kill the processes, and multiprocessing's resource tracker last, so it can clean up."""
    trackers = set(filter(_is_a_tracker, processes))
    for process in [*(processes - trackers), *trackers]:
        deadline = time.monotonic() + _TIDYING_SECONDS
        while process in trackers and _is_a_tracker(process) and time.monotonic() < deadline:
            time.sleep(0.002)
        with suppress(psutil.Error):
            process.kill()


def _is_a_tracker(process: psutil.Process) -> bool:
    """Return whether the process is multiprocessing's resource tracker, and is still running."""
    with suppress(psutil.Error, OSError, SystemError):
        return any("resource_tracker import main" in word for word in process.cmdline())
    return False


def _marked(scratch: Path, session: int | None) -> set[int]:
    sessions, marked = {}, set()
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError, SystemError):  # environ() raises SystemError on macOS
            sessions[pid] = os.getsid(pid) if hasattr(os, "getsid") else pid  # the kernel's is 0
            mark = sessions[pid] and psutil.Process(pid).environ().get(MARK)
            if mark and Path(mark).is_relative_to(scratch):
                marked.add(pid)
    # A process can drop its mark, or leave its session, but seldom does both.
    return marked | {pid for pid, leader in sessions.items() if leader in (session, *marked)}


def _with_descendants(pid: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _wants_core(process: psutil.Process) -> bool:
    """Whether any thread of a process is running, ready to run or waiting for the disk.

    Outside Linux this is always False, so there a timeout also counts time spent waiting for a
    core.
    """
    threads = [psutil.Process(thread.id) for thread in process.threads()] if psutil.LINUX else []
    busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return any(each.status() in busy for each in threads)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a temporary folder. Afterwards, end every worker started in it, and remove it."""
    folder = Path(tempfile.mkdtemp(prefix="guessbench-")).resolve()
    cleaner = subprocess.Popen(
        module_command(f"{__package__}.cleaner", str(folder)),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield folder
    finally:
        with cleaner:  # if this is interrupted, the cleaner finishes the job
            remove_scratch(str(folder))
            cleaner.kill()


def remove_scratch(folder: str) -> None:
    kill_marked(Path(folder))
    shutil.rmtree(folder, ignore_errors=True)
