"""List the samples to take. A *sample* is one timing of one solver at one size.

The samples form a rectangle, so that every solver and every size is treated alike:

    batch       starts a new process, which the Python solvers share; a run has six
      size      every size is in every batch
        turn    times each solver that has this size, back to back and in random order
"""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from experiments.measure.settings import Settings
from experiments.measure.sizes import BATCHES, Sizes, sample_seconds
from experiments.workers.protocol import SolverCommand

MOST_TURNS = 16  # at one size in one batch
FOR_TURNS = 0.25  # the share of the budget that cheap sizes may fill with further turns


@dataclass(frozen=True)
class Job:
    """One planned timing of a solver at n, or a size to record as skipped, in timings.csv."""

    solver: SolverCommand
    n: int
    round: int = 1  # numbers this solver's samples at n, over all batches
    batch: int | None = None
    turn: int | None = None  # numbers the turns of a batch, over all sizes
    seconds: float = 0.0  # how long the job is expected to take
    skip: str = ""  # the reason to skip this size, if there is one


def make_plan(sizes: Mapping[SolverCommand, Sizes], settings: Settings, seed: int) -> list[Job]:
    """List a run's timings in the order in which to take them, and then the skipped sizes."""
    turns, draw, jobs = _turns(sizes, settings), random.Random(seed), []
    every_size = sorted({n for own in sizes.values() for n in own.timed})
    for batch in range(1, BATCHES + 1):
        for turn, (n, place) in enumerate(product(every_size, range(1, turns + 1)), start=1):
            solvers = [solver for solver in sizes if n in sizes[solver].timed]
            for solver in draw.sample(solvers, len(solvers)):
                call, round_ = sizes[solver].timed[n], (batch - 1) * turns + place
                jobs.append(Job(solver, n, round_, batch, turn, _seconds(solver, call)))
    skips = (Job(s, n, skip=why) for s, own in sizes.items() for n, why in own.skipped.items())
    return [*jobs, *skips]


def _turns(sizes: Mapping[SolverCommand, Sizes], settings: Settings) -> int:
    """Return how many times each solver is timed at each size in one batch of a run.

    That is as many as fit the slowest solver's share of the budget, or more if --repeats asks for
    it.
    """
    totals = (sum(_seconds(s, call) for call in own.timed.values()) for s, own in sizes.items())
    affordable = int(FOR_TURNS * settings.budget / BATCHES / (max(totals, default=0) or math.inf))
    return max(min(affordable, MOST_TURNS), math.ceil(settings.repeats / BATCHES), 1)


def _seconds(solver: SolverCommand, call: float) -> float:
    return solver.cold_start + sample_seconds(call)
