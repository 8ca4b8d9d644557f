"""Spread work over several cores. This is only for work whose result does not depend on timing."""

import queue
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from experiments.measure.referee import Referee
from experiments.workers.pool import Workers

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """Count the cores that we may use, which in a container can be fewer than there are."""
    from loky import cpu_count  # slow to import

    return int(cpu_count())


def in_parallel(
    work: Callable[[Item, Workers, Referee], Result],
    items: Sequence[Item],
    scratch: Path,
    timeout: float,
    jobs: int | None = None,
) -> Generator[Result]:
    """Yield the result of `work` for each item, in the items' order, doing `jobs` at a time.

    Closing the generator stops whatever is under way.
    """
    jobs = max(min(jobs or cores(), len(items)), 1)
    cancelled, idle = threading.Event(), queue.SimpleQueue[tuple[Workers, Referee]]()

    def with_workers(item: Item) -> Result:
        workers, referee = idle.get()
        try:
            return work(item, workers, referee)
        finally:
            idle.put((workers, referee))

    with ExitStack() as stack:
        for _ in range(jobs):
            workers = stack.enter_context(Workers(scratch, cancelled=cancelled))
            idle.put((workers, Referee(workers, timeout)))
        threads = ThreadPoolExecutor(jobs)
        stack.callback(threads.shutdown, cancel_futures=True)
        stack.callback(cancelled.set)
        for future in [threads.submit(with_workers, item) for item in items]:
            # On Windows, Ctrl-C cannot break off a wait that has no end.
            while not wait([future], timeout=0.2).done:
                pass
            yield future.result()
