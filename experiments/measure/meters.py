"""The three measurements, as taken inside a worker.

Each gets `fresh`, which builds a copy of the solver that has never been called, so that no cache
can carry over. Building is never measured.
"""

import gc
import math
import numbers
import reprlib
import sys
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from types import FrameType
from typing import Any

from experiments.measure.protocol import Reply
from experiments.store.rows import Status
from experiments.text import printable

Function = Callable[[int, int], object]
Fresh = Callable[[], Function]

SHORTEST_SAMPLE = 0.002  # seconds; shorter calls are looped


def time_calls(fresh: Fresh, lo: int, hi: int, most_loops: int) -> Reply:
    first = _timed([fresh()], lo, hi)
    if first.seconds is None:
        return first
    loops = min(most_loops, math.ceil(SHORTEST_SAMPLE / first.seconds))
    if loops == 1:
        return first
    looped = _timed([fresh() for _ in range(loops)], lo, hi)
    return looped if looped.cost == first.cost else _changeable()


def count_steps(fresh: Fresh, lo: int, hi: int) -> Reply:
    """A step is one executed line of Python."""
    steps = 0

    def trace(frame: FrameType, event: str, arg: object) -> Any:
        nonlocal steps
        if event == "line":
            steps += 1
        return trace

    function = fresh()
    sys.settrace(trace)
    try:
        answer = function(lo, hi)
    finally:
        sys.settrace(None)
    return replace(_read(answer), steps=steps)


def peak_memory(fresh: Fresh, lo: int, hi: int) -> Reply:
    function = fresh()
    gc.collect()  # also empties the free lists, whose reuse tracemalloc would not see
    tracemalloc.start()
    try:
        answer = function(lo, hi)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    return replace(_read(answer), peak_bytes=peak)


def _timed(functions: list[Function], lo: int, hi: int) -> Reply:
    cpu_start, start = time.process_time(), time.perf_counter()
    answers = [function(lo, hi) for function in functions]
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    reply, loops = _read(answers[0]), len(answers)
    if reply.status is not Status.OK:
        return reply
    if any(answer != answers[0] for answer in answers[1:]):
        return _changeable()
    seconds = max(seconds, time.get_clock_info("perf_counter").resolution)
    return replace(reply, loops=loops, seconds=seconds / loops, cpu_seconds=cpu_seconds / loops)


def _changeable() -> Reply:
    return Reply(Status.WRONG, "gave different answers to the same question")


def _read(answer: Any) -> Reply:
    """Take any whole number of a sane size as a cost: also 16.0, or NumPy's 16."""
    is_number = isinstance(answer, numbers.Number) and not isinstance(answer, bool | complex)
    with suppress(ValueError, OverflowError):  # nan, inf, or too many digits to print
        if is_number and int(answer).bit_length() > 200:
            return Reply(Status.WRONG, f"returned a number of {int(answer).bit_length():,} bits")
        if is_number and answer == int(answer):
            return Reply(cost=int(answer), inexact=type(answer) is not int)
    shown = f"a {type(answer).__name__}"
    with suppress(Exception):
        shown = reprlib.repr(answer)
    return Reply(Status.WRONG, f"returned {printable(shown, 60)}")
