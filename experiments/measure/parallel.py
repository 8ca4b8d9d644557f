"""Spread work over several cores. This is only for work whose result does not depend on timing."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from threading import Event
from typing import TypeVar

from experiments.measure.referee import Referee
from experiments.workers.pool import Workers
from experiments.workers.worker import CancelledError

Item = TypeVar("Item")
Result = TypeVar("Result")
Tool = TypeVar("Tool")  # what only one thread may use at a time, such as a pool of workers


def cores() -> int:
    """Count the cores that we may use, which in a container can be fewer than there are."""
    from loky import cpu_count  # slow to import

    return int(cpu_count())


@contextmanager
def sharing_out(
    tools: Sequence[Tool], work: Callable[[Item, Tool], Result], cancelled: Event
) -> Iterator[Callable[[Item], Future[Result]]]:
    """Provide a function that starts `work(item, tool)` in a thread, and returns its Future.

    A tool is something that only one thread may use at a time, such as a pool of workers. At the
    end of the `with` block `cancelled` is set, which must stop any work that is under way.
    """
    idle = SimpleQueue[Tool]()
    for tool in tools:
        idle.put(tool)

    def with_a_tool(item: Item) -> Result:
        tool = idle.get()
        try:
            return work(item, tool)
        finally:
            idle.put(tool)

    with ExitStack() as stack:
        threads = ThreadPoolExecutor(len(tools))
        stack.callback(threads.shutdown, cancel_futures=True)
        stack.callback(cancelled.set)
        yield lambda item: threads.submit(with_a_tool, item)


def result_of(future: Future[Result], cancelled: Event) -> Result:
    """Wait for a future and return its result. Raise CancelledError if `cancelled` is set first.

    It polls, since on Windows Ctrl-C cannot interrupt a wait that has no timeout.
    """
    while not wait([future], timeout=0.05).done:
        if cancelled.is_set():
            raise CancelledError
    return future.result()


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
    jobs, cancelled = max(min(jobs or cores(), len(items)), 1), Event()

    def with_tools(item: Item, tools: tuple[Workers, Referee]) -> Result:
        return work(item, *tools)

    with ExitStack() as stack:
        pools = [stack.enter_context(Workers(scratch, cancelled=cancelled)) for _ in range(jobs)]
        tools = [(workers, Referee(workers, timeout)) for workers in pools]
        start = stack.enter_context(sharing_out(tools, with_tools, cancelled))
        for future in list(map(start, items)):
            yield result_of(future, cancelled)
