"""Decide what to time: a list of jobs, worked out from the settings and the counts alone.

Each job takes one *sample*, which is one timing of one solver at one size. Samples are nested so:

    batch       starts a new process, which the Python solvers share; a run has eight
      round     goes once through the sizes; a batch has three or more
        turn    times the solvers at one size, back to back and in random order

A slow size is in fewer rounds, and a still slower one in fewer batches. One turn also times the
next smaller size before and after its own, to show how the time grows. `runner` does the jobs.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

from experiments.measure.growth import size_before
from experiments.measure.history import History
from experiments.measure.ladder import PAST_BRUTE_FORCE
from experiments.measure.settings import Settings
from experiments.measure.sizes import BATCHES, OVERHEAD, ROUNDS, Repeats, Sizes, choose_sizes
from experiments.measure.work import Work
from experiments.workers.protocol import SolverCommand

MOST_ROUNDS = 64

Histories = Mapping[SolverCommand, History]
Call = tuple[int, int]  # a size n, and the number of calls that one sample loops over


@dataclass(frozen=True)
class Job:
    """One sample to take, or one size to record as skipped. It becomes a row of timings.csv."""

    solver: SolverCommand
    n: int
    round: int = 1  # the CSV column: it numbers this solver's samples at n, over all batches
    batch: int | None = None
    turn: int | None = None
    loops: int = 1
    seconds: float = 0.0  # how long the job is expected to take
    skip: str = ""  # the reason to skip this size, if there is one


@dataclass(frozen=True)
class _Part:
    """The samples that one solver takes in each turn of one size, and how often it takes part."""

    calls: list[Call]
    repeats: Repeats
    seconds: float  # the expected time of these calls in one turn


def make_plan(histories: Histories, settings: Settings, seed: int) -> list[Job]:
    """List the samples in the order in which they are to be taken, and then the skipped sizes."""
    works = {solver: Work(solver, history) for solver, history in histories.items()}
    sizes = {solver: choose_sizes(solver, own, settings) for solver, own in histories.items()}
    parts = {solver: _parts(sizes[solver], works[solver]) for solver in histories}
    rounds, taken, jobs = _rounds(parts, settings), Counter[tuple[str, int]](), []
    seconds = cache(lambda solver, n: works[solver].at(n))
    for batch in range(1, BATCHES + 1):
        draw = random.Random(f"{seed}/{batch}")
        for turn, solver, (n, loops) in _batch(parts, batch, rounds, draw):
            taken[solver.name, n] += 1
            expected = loops * seconds(solver, n) + OVERHEAD
            jobs.append(Job(solver, n, taken[solver.name, n], batch, turn, loops, expected))
    skips = (Job(s, n, skip=why) for s, own in sizes.items() for n, why in own.skipped.items())
    return [*jobs, *skips]


def _parts(sizes: Sizes, work: Work) -> dict[int, _Part]:
    """Return one solver's part in the turns of each size.

    Usually that is one sample. But one large size is timed between two samples of a smaller size,
    to show by what factor the time grows. Both sizes get the same time in all, since a long call
    takes in slow moments that a short one misses.
    """
    timed, seconds = sizes.timed, {n: work.at(n) for n in sizes.timed}

    def call(n: int, lasting: float = 0.0) -> Call:
        return n, max(round(max(work.shortest_sample, lasting) / seconds[n]), 1)

    calls = {n: [call(n)] for n in timed}
    pairs = [n for n in timed if size_before(n, work.family) in timed and timed[n].batches > 1]
    if large := max(pairs, key=lambda n: (n >= PAST_BRUTE_FORCE, timed[n], n), default=0):
        small = call(size_before(large, work.family), call(large)[1] * seconds[large] / 2)
        calls[large] = [small, call(large), small]
    return {
        size: _Part(own, timed[size], sum(loops * seconds[n] + OVERHEAD for n, loops in own))
        for size, own in calls.items()
    }


def _rounds(parts: Mapping[SolverCommand, Mapping[int, _Part]], settings: Settings) -> int:
    """Return the number of rounds in a batch.

    If the sizes are few and cheap, they get as many extra rounds as a third of the budget pays for.
    """
    often = ([p for p in own.values() if p.repeats.rounds >= ROUNDS] for own in parts.values())
    slowest = max((sum(part.seconds for part in own) for own in often), default=0.0) or math.inf
    affordable = min(int(settings.budget / 3 / BATCHES / slowest), MOST_ROUNDS)
    return max(ROUNDS, affordable, Repeats.for_samples(settings.repeats).rounds)


def _batch(
    parts: Mapping[SolverCommand, Mapping[int, _Part]], batch: int, rounds: int, draw: random.Random
) -> Iterator[tuple[int, SolverCommand, Call]]:
    """Yield the turn, the solver and the call of each sample in one batch."""
    sizes, turns = sorted({n for own in parts.values() for n in own}), count(1)
    solvers: Sequence[SolverCommand] = list(parts)
    for round_ in range(rounds):
        for size, turn in zip(sizes, turns, strict=False):
            for solver in draw.sample(solvers, len(solvers)):
                part = parts[solver].get(size)
                if part and part.repeats.takes_part(batch, round_):
                    yield from ((turn, solver, call) for call in part.calls)
