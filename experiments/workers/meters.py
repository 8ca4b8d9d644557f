"""Measure a call inside a worker: its time, its steps or its memory.

Throughout, `fresh()` loads a new copy of the solver, and returns a call that is ready to be made.
That copy has never been called, so no cache in the solver's own file can carry over. One in a
module that it imports can, and `measure.doubts` tests for that. Building the copy is not timed.
"""

import gc
import io
import math
import numbers
import os
import random
import reprlib
import sys
import threading
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from os import _exit
from pathlib import Path
from types import FrameType
from typing import Any

from experiments.text.display import printable
from experiments.workers.protocol import (
    BROKEN_OFF,
    CHILD_PROCESS,
    OPAQUE_LIBRARIES,
    Answer,
    Failure,
    Kind,
    Loading,
    NoCost,
    Output,
    PeakMemory,
    Reply,
    Request,
    Status,
    StepCount,
    Task,
    Timing,
)

if sys.platform != "win32":
    import resource

Call = Callable[[], object]
Fresh = Callable[[int, int], Call]

LONGEST_BUILDING = 0.004  # seconds to build one sample's copies; past that it loops fewer calls
TWO_ANSWERS = Failure(Status.WRONG, "gave two different answers for the same n")
# The lines that start threads and wait for them vary from call to call, so they are not counted.
_SCHEDULING = tuple(
    str(Path(threading.__file__).with_name(name))
    for name in ("threading.py", "queue.py", "_weakrefset.py", "weakref.py", "concurrent")
)
_draw = random.Random().randrange
_RESOLUTION = time.get_clock_info("perf_counter").resolution


class NotACostError(Exception):
    """The solver did not return one whole number. `failure` is the reply to send."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def measure(request: Request, fresh: Callable[[], Call]) -> Reply:
    """Call a solver and measure what `request.task` names, such as time or steps. Return the reply.

    `fresh()` loads a new copy of the solver, and returns a call that is ready to be made.
    """
    try:
        match request.task:
            case Task.ANSWER | Task.WARM:
                return Answer(as_cost(fresh()()))
            case Task.TIME:
                return time_calls(fresh, request.loops)
            case Task.STEPS:
                return count_steps(fresh(), request.most_steps, request.exit_at)
            case Task.ALLOCATION:
                return count_allocation(fresh())
            case Task.MEMORY:
                return peak_memory(fresh())
            case Task.LOADING:
                return count_loading(fresh, request.most_steps)
            case Task.OUTPUT:
                with redirect_stdout(io.StringIO()) as output, suppress(BaseException):
                    fresh()()
                return Output(output.getvalue())
            case other:
                return Failure(Status.SKIPPED, f"it has no task {other}")
    except NotACostError as error:
        return error.failure


def processor_seconds() -> float:
    """Return the processor time of this process, and of its children that have ended."""
    return time.process_time() + children_seconds()


def children_seconds() -> float:
    return 0.0 if sys.platform == "win32" else sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def queue_seconds(thread: object = "thread-self") -> float:
    """Return the total time that a thread has waited for a core. Outside Linux this is 0."""
    try:
        return int(Path(f"/proc/{thread}/schedstat").read_bytes().split()[1]) / 1e9
    except OSError:
        return 0.0


@dataclass(frozen=True)
class Clocks:
    wall: Callable[[], float] = time.perf_counter
    processor: Callable[[], float] = processor_seconds
    queue: Callable[[], float] = queue_seconds


def time_calls(fresh: Callable[[], Call], most_loops: int, clocks: Clocks = Clocks()) -> Timing:
    """Time up to `most_loops` calls of a solver in a row, and return the mean time of one.

    `fresh()` builds each call on a new copy of the solver. All are built before the clock starts.
    """
    held = _padding()  # which moves the solver's code in memory
    began, calls = clocks.wall(), [fresh()]
    while len(calls) < most_loops and clocks.wall() - began < LONGEST_BUILDING:
        calls.append(fresh())
    gc.collect()  # or this sample would pay for collecting the last one's garbage
    held += _padding()  # which moves the objects that its calls make
    queue_start, cpu_start, start = clocks.queue(), clocks.processor(), clocks.wall()
    answers = [call() for call in calls]
    end, cpu_end, queue_end = clocks.wall(), clocks.processor(), clocks.queue()
    if len(costs := set(map(as_cost, answers))) > 1:
        raise NotACostError(TWO_ANSWERS)
    seconds = max(end - start, _RESOLUTION)
    return timing_of(costs.pop(), len(calls), seconds, cpu_end - cpu_start, queue_end - queue_start)


def _padding() -> list[object]:
    """Return a random number of objects of many sizes, to shift memory addresses during a timing.

    Loading a solver leaves Python's allocator in the same state every time, which can make that
    solver 1% slower or faster in every timing. Holding these objects turns that bias into noise.
    """
    small = [bytes(size) for size in range(2, 96, 16) for _ in range(_draw(256))]
    large = [bytes(_draw(2000)) for _ in range(_draw(64))]
    return [*small, *large, *map(float, range(_draw(512)))]


def timing_of(cost: int, loops: int, seconds: float, cpu_seconds: float, queued: float) -> Timing:
    """Return the timing of one call, given the totals of a loop of calls.

    `queued` is the time spent waiting for a free core, which is later subtracted. Waiting behind
    the solver's own threads must not be, so the wait is capped at `seconds - cpu_seconds`.
    """
    waited = max(min(queued, seconds - cpu_seconds), 0.0)
    return Timing(cost, seconds / loops, cpu_seconds / loops, loops, waited / loops)


def count_steps(call: Call, most_steps: int = 0, exit_at: int = 0) -> StepCount:
    """Count the lines of Python that a call executes.

    Past `most_steps`, unless that is 0, counting stops and the call goes on to its end. But if
    `exit_at` is reached too, the whole process exits with the status BROKEN_OFF.
    """
    steps, most = 0, most_steps or sys.maxsize

    def on_call(frame: FrameType, event: str, arg: object) -> Any:
        return None if frame.f_code.co_filename.startswith(_SCHEDULING) else within_call

    def within_call(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps
        if event == "line":
            steps += 1
            if steps > most:
                if steps > exit_at > 0:
                    _exit(BROKEN_OFF)
                sys.settrace(None)
                return None
        return within_call

    children = children_seconds()
    answer = _traced(on_call, call)
    return StepCount(as_cost(answer), steps, library=_library_in_use(children))


def _library_in_use(children_before: float) -> str:
    """Name a library or child process whose work a count of lines may miss, or return ""."""
    pools = sys.modules.get("multiprocessing")
    if children_seconds() > children_before or (pools and pools.active_children()):
        return CHILD_PROCESS
    return next((name for name in (*OPAQUE_LIBRARIES, "numpy") if name in sys.modules), "")


def count_loading(fresh: Callable[[], Call], most_steps: int) -> Loading:
    """Measure the loading of a solver's file: lines executed, peak memory and seconds asleep."""

    def load() -> int:
        fresh()
        return 0

    if (steps := count_steps(load, most_steps).steps) > most_steps:
        return Loading(0, steps, 0, 0.0)
    timings = (time_calls(lambda: load, 1) for _ in range(2))
    asleep = min(each.own_seconds - each.cpu_seconds for each in timings)
    return Loading(0, steps, peak_memory(load).peak_bytes, asleep)


def count_allocation(call: Call) -> StepCount:
    """Count the lines of Python that a call executes, and add up the bytes that each allocates.

    A line that loops inside a slice or NumPy counts only once, but its bytes grow with the loop.
    """
    steps = allocated = level = 0

    def trace(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps, allocated, level
        now, peak = tracemalloc.get_traced_memory()
        allocated, level = allocated + peak - level, now
        if event == "line":
            steps += 1
        tracemalloc.reset_peak()
        return trace

    with _small_numpy_buffers(), _tracing_memory():
        answer = _traced(trace, call)
    return StepCount(as_cost(answer), steps, allocated)


def peak_memory(call: Call) -> PeakMemory:
    with _tracing_memory():
        answer = call()
        _, peak = tracemalloc.get_traced_memory()
    return PeakMemory(as_cost(answer), peak)


def as_cost(answer: Any, shown: str = "") -> int:
    """Convert a solver's answer to an int, or raise NotACostError.

    Any whole number of a sane size will do, also 16.0 or NumPy's 16.
    """
    is_number = isinstance(answer, numbers.Number) and not isinstance(answer, bool | complex)
    with suppress(ValueError, OverflowError):  # nan, inf, or too many digits to print
        if is_number and int(answer).bit_length() > 200:
            raise no_cost(f"a number of {int(answer).bit_length():,} bits")
        if is_number and answer == int(answer):
            return int(answer)
    with suppress(Exception):
        shown = shown or reprlib.repr(answer)
    kind, first = None, None
    if answer is None:
        kind = Kind.NOTHING
    elif isinstance(answer, tuple):
        kind, first = Kind.SEVERAL_VALUES, next(iter(answer), None)
    elif is_number and answer in (math.inf, -math.inf):
        kind = Kind.INFINITY
    is_offered = type(first) is int and first.bit_length() < 200
    raise no_cost(shown or f"a {type(answer).__name__}", kind, first if is_offered else None)


def no_cost(returned: str, kind: Kind | None = None, offered: int | None = None) -> NotACostError:
    detail = f"returned {printable(returned, 60)}"
    return NotACostError(NoCost(Status.WRONG, detail, None, offered, kind=kind))


def _traced(trace: Callable[[FrameType, str, Any], Any], call: Call) -> object:
    threading.settrace(trace)  # a deep recursion is often given a thread of its own
    sys.settrace(trace)
    try:
        return call()
    finally:
        sys.settrace(None)
        threading.settrace(None)


def _stop_measuring() -> None:
    """Turn tracing off in a solver's child process, where counts would be lost and only slow it."""
    sys.settrace(None)
    threading.settrace(None)
    tracemalloc.stop()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_stop_measuring)


@contextmanager
def _tracing_memory() -> Iterator[None]:
    gc.collect()  # also empties the free lists, whose reuse tracemalloc would not see
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()


@contextmanager
def _small_numpy_buffers() -> Iterator[None]:
    """Shrink NumPy's internal buffers while bytes are counted.

    They grow with an array only up to a fixed size, which would distort the growth of the count.
    """
    numpy = sys.modules.get("numpy")
    usual = numpy.setbufsize(16) if numpy else None
    try:
        yield
    finally:
        if numpy:
            numpy.setbufsize(usual)
