"""The largest n that a solver answers in one second."""

import math
from dataclasses import dataclass

from experiments.benchmark.analyse.results import Results
from experiments.measure.rows import Family

NEAR_ENOUGH = 0.1  # seconds; shorter calls say too little about a call of one second


@dataclass(frozen=True)
class SizeInOneSecond:
    solver: str
    timed: int  # the largest n that was seen to take a second or less
    n: int  # the estimate, which is no smaller


def sizes_in_one_second(results: Results) -> list[SizeInOneSecond]:
    """Estimate the n that each solver reaches in one second, if it was timed near there."""
    marks = []
    for record, (name, history) in zip(results.records, results.histories.items(), strict=True):
        times = history.times
        quick = [n for n, seconds in times.items() if seconds <= 1]
        if not quick or max(times.values()) < NEAR_ENOUGH or results.why_not_compared(name):
            continue
        timed, slower = quick[-1], [n for n in times if n > quick[-1]]
        if slower:
            n = _at_one_second(results, name, timed, slower[0])
        elif results.stop_of(name) or timed == record.limit:
            n = timed
        elif (first := results.growth[name].time_from_n) and times[first] < times[timed] / 2:
            n = min(_at_one_second(results, name, first, timed), record.limit)
        else:
            continue
        marks.append(SizeInOneSecond(name, timed, max(n, timed)))
    return marks


def _at_one_second(results: Results, solver: str, a: int, b: int) -> int:
    """Estimate the n at which a call takes one second, from the times at two sizes."""
    times = results.histories[solver].times
    way = math.log(times[a]) / math.log(times[a] / times[b])
    if results.growth[solver].family is Family.EXPONENTIAL:
        return int(a + way * (b - a))
    return int(a * (b / a) ** way)
