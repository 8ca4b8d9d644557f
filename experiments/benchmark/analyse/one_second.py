"""The largest n that a solver answers in one second."""

import math
from dataclasses import dataclass
from enum import StrEnum

from experiments.benchmark.analyse.results import Results
from experiments.measure.fitting import slope
from experiments.measure.rows import Family

FURTHEST = 50  # a time is extrapolated by at most this factor; with an order, by its square


class Evidence(StrEnum):
    MEASURED = "measured"
    MEASURED_HERE = "measured; the next is predicted to take longer"
    BETWEEN = "between two measured sizes"
    EXTRAPOLATED = "extrapolated"
    LIMIT = "its limit"
    FAILED = "then it failed"
    AT_LEAST = "at least; measured no further"


@dataclass(frozen=True)
class SizeInOneSecond:
    solver: str
    timed: int  # the largest n that was seen to take a second or less
    n: int
    evidence: Evidence


def sizes_in_one_second(results: Results) -> list[SizeInOneSecond]:
    limits = {record.name: record.limit for record in results.manifest.solvers}
    marks = []
    for name, history in results.histories.items():
        quick = [n for n, seconds in history.times.items() if seconds <= 1]
        if quick and not results.why_not_compared(name):
            n, evidence = _estimate(results, name, quick[-1])
            if n >= limits.get(name, math.inf):
                n, evidence = limits[name], Evidence.LIMIT
            marks.append(SizeInOneSecond(name, quick[-1], n, evidence))
    return marks


def _estimate(results: Results, solver: str, timed: int) -> tuple[int, Evidence]:
    history, growth = results.histories[solver], results.growth[solver]
    times = history.times
    spare = 1 / times[timed]
    if slower := [n for n in times if n > timed]:
        if slower[0] == timed + 1:
            return timed, Evidence.MEASURED
        return int(timed * spare ** (1 / slope(times, timed, slower[0]))), Evidence.BETWEEN
    if history.stop:
        return timed, Evidence.FAILED
    if growth.rate is None or spare > FURTHEST ** (2 if growth.order else 1):
        return timed, Evidence.AT_LEAST
    if growth.family is Family.EXPONENTIAL:
        n = timed + int(math.log(spare, growth.rate))
    else:
        n = int(timed * spare ** (1 / growth.rate))
    return n, Evidence.EXTRAPOLATED if n > timed else Evidence.MEASURED_HERE
