"""What to time: a list of jobs, worked out from the settings and the counts and nothing else.

    batches       eight, each in a new process that the Python solvers share
      rounds      three or more in a batch, each through the sizes
        turns     one for each size, in which the solvers run back to back

A dear size is in fewer rounds, and then in fewer batches.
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
Call = tuple[int, int]  # an n, and how often the sample loops it


@dataclass(frozen=True)
class Job:
    """One row of timings.csv that is to be made."""

    solver: SolverCommand
    n: int
    round: int = 1  # which of this solver's samples at n it is
    batch: int | None = None
    turn: int | None = None
    loops: int = 1
    seconds: float = 0.0  # that it is expected to take
    skip: str = ""  # why it is not to be tried


@dataclass(frozen=True)
class _Part:
    """One solver's part in the turns of one size."""

    calls: list[Call]
    repeats: Repeats
    seconds: float  # for one turn


def make_plan(histories: Histories, settings: Settings, seed: int) -> list[Job]:
    """The samples in the order in which they are taken, and then the sizes that are skipped."""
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
    """One size gets turns of small, large, small, which show by what factor the time grows.

    Both sizes get as much time, since a long call takes in slow moments that a short one misses.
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
    """If the sizes are few and cheap, they get more rounds, for a third of the budget."""
    often = ([p for p in own.values() if p.repeats.rounds >= ROUNDS] for own in parts.values())
    dearest = max((sum(part.seconds for part in own) for own in often), default=0.0) or math.inf
    affordable = min(int(settings.budget / 3 / BATCHES / dearest), MOST_ROUNDS)
    return max(ROUNDS, affordable, Repeats.for_samples(settings.repeats).rounds)


def _batch(
    parts: Mapping[SolverCommand, Mapping[int, _Part]], batch: int, rounds: int, draw: random.Random
) -> Iterator[tuple[int, SolverCommand, Call]]:
    """The samples of one batch, each with its turn."""
    sizes, turns = sorted({n for own in parts.values() for n in own}), count(1)
    solvers: Sequence[SolverCommand] = list(parts)
    for round_ in range(rounds):
        for size, turn in zip(sizes, turns, strict=False):
            for solver in draw.sample(solvers, len(solvers)):
                part = parts[solver].get(size)
                if part and part.repeats.takes_part(batch, round_):
                    yield from ((turn, solver, call) for call in part.calls)
