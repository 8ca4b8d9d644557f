"""A small process that ends a worker, and all that the worker started.

It waits for its standard input to close. That happens when the harness is done with the worker,
and also when the harness is killed, which no handler inside the harness could answer.
"""

import os
import shutil
import sys
from contextlib import suppress

import psutil

MARK = "GUESSBENCH_SCRATCH"  # in the environment of a worker, and so of whatever it starts


def main() -> None:
    scratch = sys.argv[1]
    worker = int(sys.stdin.read() or -1)
    killed: set[psutil.Process] = set()
    while fresh := _family(worker, scratch) - killed:
        for process in fresh:
            with suppress(psutil.Error):
                process.kill()
        killed |= fresh
    shutil.rmtree(scratch, ignore_errors=True)


def _family(worker: int, scratch: str) -> set[psutil.Process]:
    """Whatever is in the worker's session or bears its mark, and their descendants."""
    family = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            in_session = hasattr(os, "getsid") and os.getsid(process.pid) == worker
            if in_session or process.environ().get(MARK) == scratch:
                family |= {process, *process.children(recursive=True)}
    return family
