"""Run tasks on all cores, for the computing and drawing that follow a run's timings."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from experiments.measure.parallel import cores

T = TypeVar("T")

_tasks: list[Callable[[], Any]] = []  # in a fork


def on_all_cores(tasks: Sequence[Callable[[], T]]) -> Iterator[T]:
    """Run the tasks on all cores, and yield their results in order.

    Only a fork starts quickly enough to be worth it. That is safe only on Linux and with no other
    thread, such as a notebook's, so otherwise the tasks run one by one.
    """
    count = min(cores(), len(tasks))
    if count < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield from (task() for task in tasks)
        return
    with multiprocessing.get_context("fork").Pool(count, _take, [tasks]) as pool:
        yield from pool.imap(_do, range(len(tasks)))


def _take(tasks: Sequence[Callable[[], Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _tasks[:] = tasks


def _do(index: int) -> Any:
    return _tasks[index]()
