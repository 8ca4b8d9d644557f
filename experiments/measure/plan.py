"""What to time. It follows from the settings and the counts, so it is the same in every run.

    first calls   each solver alone, once at each size: is it right, and does it finish?
    batches       eight, each in a new process that the Python solvers share
      rounds      three or more in a batch, each through all the repeated sizes
        turns     one for each size, in which the solvers run back to back

Jobs that already have a row are passed over, so resuming a run is the same code as starting one.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from experiments.measure.counting import FAR_SIZES
from experiments.measure.growth import hides_its_steps, size_before
from experiments.measure.history import History
from experiments.measure.rows import Family
from experiments.measure.runner import TIMING, Job
from experiments.measure.settings import Settings
from experiments.measure.work import Work
from experiments.text.display import duration
from experiments.workers.protocol import SolverCommand, Status
from solvers.formatting import format_count

# Every n while an exponential can follow, then two sizes to each doubling, then far apart.
GRID = (*range(1, 17), 20, 24, 28, 32, *(m << k for k in range(4, 11) for m in (3, 4)), *FAR_SIZES)
# For a solver whose samples are dear however small n is. Many small sizes would use up its budget.
SPARSE_GRID = tuple(n for n in GRID if n > 32 or n.bit_count() == 1)
BATCHES = 8
ROUNDS = 3  # in a batch, so that its median can leave out an accident
MOST_ROUNDS = 64
LEAST_BUDGET = 0.25  # seconds
SHORT_LIST = 32  # up to this many named sizes are all tried, whatever the budget
OVERHEAD = 0.0005  # seconds to ask for a sample and save it; as much again to check a first call

Histories = Mapping[SolverCommand, History]


@dataclass(frozen=True)
class Repeats:
    """One solver's part in a batch."""

    turns: dict[int, list[tuple[int, int]]]  # for each size, the n and the loops of its samples
    rounds: int = ROUNDS
    seconds: float = 0.0  # for one round


def schedule(histories: Histories, settings: Settings, seed: int) -> Iterator[Job]:
    """The timings of solvers that have been counted."""
    settings = replace(settings, budget=max(settings.budget, LEAST_BUDGET))
    for solver, history in histories.items():
        grid = SPARSE_GRID if Work(solver, history).is_compiled or not solver.guest else GRID
        yield from first_calls(solver, history, settings, _for_first_calls(settings), grid)
    plans = {solver: _repeats(solver, history, settings) for solver, history in histories.items()}
    # If the sizes are few, they are repeated more often, for a sixth of the budget.
    dearest = max((plan.seconds for plan in plans.values()), default=0.0) or math.inf
    rounds = min(max(ROUNDS, int(settings.budget / 6 / BATCHES / dearest)), MOST_ROUNDS)
    plans = {
        solver: replace(plan, rounds=min(plan.rounds, rounds)) for solver, plan in plans.items()
    }
    yield from batches(histories, plans, BATCHES, settings.timeout, seed)


def first_calls(
    solver: SolverCommand,
    history: History,
    settings: Settings,
    allowance: float,
    grid: Sequence[int] = GRID,
) -> Iterator[Job]:
    """One call at each size, for about that many seconds. A skipped row says why there is none."""
    work, left = Work(solver, history), allowance
    if work.family is Family.EXPONENTIAL:
        grid = range(1, GRID[-1])
    sizes = settings.sizes or grid
    if settings.sizes and hides_its_steps(history):  # then only the clock can say how it grows
        half = max(sizes[-1] // 2, 1)
        sizes = sorted({*sizes, half, 2 * half})
    for n in sizes:
        seconds = work.at(n) + 2 * OVERHEAD
        if n not in history.samples:
            skip = _obstacle(solver, history, n, seconds, settings.timeout)
            if not skip and seconds > left < allowance and not _failed_count(history, n):
                skip = f"past the budget: a call would take about {duration(seconds, 2)}"
            loops = max(round(work.shortest_sample / work.at(n)), 1) if work.is_warm else 1
            yield Job(solver, history, TIMING, n, settings.timeout, batch=1, loops=loops, skip=skip)
        if (first := history.samples[n][0]).status is Status.OK:
            work.add_first_call(n, first.own_seconds)
            left -= work.at(n) + 2 * OVERHEAD
        elif first.status is Status.SKIPPED and not settings.sizes:
            break
    if not settings.sizes:  # a count that failed further on is held against a plain call
        for n in {n for n, _ in history.counts if _failed_count(history, n)} - {*history.samples}:
            if not history.stop or history.stop.status is Status.SKIPPED:
                yield Job(solver, history, TIMING, n, settings.timeout, batch=1)


def batches(
    histories: Histories,
    plans: Mapping[SolverCommand, Repeats],
    how_many: int,
    timeout: float,
    seed: int = 0,
) -> Iterator[Job]:
    planned = Counter[tuple[SolverCommand, int]]()
    for batch in range(2, 2 + how_many):  # the first calls were batch 1
        company = tuple(
            s for s in plans if s.guest and plans[s].turns and _has_passed(histories[s])
        )
        for turn, solver, n, loops in _in_order(plans, random.Random(f"{seed}/{batch}")):
            history = histories[solver]
            planned[solver, n] += 1
            if len(history.samples[n]) <= planned[solver, n] and _is_open(history, n):
                yield Job(solver, history, TIMING, n, timeout, 1, batch, turn, loops, company)


def _in_order(
    plans: Mapping[SolverCommand, Repeats], draw: random.Random
) -> Iterator[tuple[int, SolverCommand, int, int]]:
    """The turn, solver, n and loops of each sample of a batch."""
    sizes, turns = sorted({n for plan in plans.values() for n in plan.turns}), count(1)
    for round_ in range(max((plan.rounds for plan in plans.values()), default=0)):
        for size, turn in zip(sizes, turns, strict=False):
            for solver, plan in draw.sample(list(plans.items()), len(plans)):
                if round_ < plan.rounds:
                    yield from ((turn, solver, *sample) for sample in plan.turns.get(size, ()))


def _for_first_calls(settings: Settings) -> float:
    if not settings.sizes:
        return settings.budget / 8
    return math.inf if len(settings.sizes) <= SHORT_LIST else settings.budget / 2


def _obstacle(solver: SolverCommand, history: History, n: int, work: float, timeout: float) -> str:
    if n > solver.limit:
        return f"past its limit of {format_count(solver.limit)}"
    if history.stop and not _is_open(history, n):
        return f"stopped at n = {format_count(history.stop.n)} ({history.stop.status})"
    if work > 2 * timeout:
        return f"would take about {duration(work, 2)}, past the timeout"
    return ""


def _repeats(solver: SolverCommand, history: History, settings: Settings) -> Repeats:
    """The smallest sizes, as many as fit. Named ones, and the first four, may have one round."""
    work = Work(solver, history)
    sizes = [n for n in history.first_calls if _is_open(history, n)]
    seconds = {n: work.at(n) for n in sizes}
    firsts = sum(seconds.values()) + 2 * OVERHEAD * len(sizes)
    for_a_batch = max(settings.budget - firsts, settings.budget / 3) / BATCHES
    best = Repeats({}, 0)
    for top in range(1, len(sizes) + 1):
        plan = _round(sizes[:top], seconds, work)
        rounds = int(for_a_batch / plan.seconds)
        if rounds < (1 if settings.sizes or top <= 4 else ROUNDS):
            break
        best = replace(plan, rounds=rounds)
    return best


def _round(sizes: Sequence[int], seconds: Mapping[int, float], work: Work) -> Repeats:
    """The last doubling gets a turn of small, large, small, with as much time for either size.

    A long call takes in the slow moments that a median of short ones would leave out.
    """

    def loops(n: int, lasting: float = 0.0) -> int:
        return max(round(max(work.shortest_sample, lasting) / seconds[n]), 1)

    turns = {n: [(n, loops(n))] for n in sizes}
    if large := max((n for n in sizes if size_before(n, work.family) in turns), default=0):
        small = size_before(large, work.family)
        around = small, loops(small, loops(large) * seconds[large] / 2)
        turns[large] = [around, *turns[large], around]
    samples = (sample for turn in turns.values() for sample in turn)
    return Repeats(turns, seconds=sum(calls * seconds[n] + OVERHEAD for n, calls in samples))


def _failed_count(history: History, n: int) -> bool:
    return (n, 1) in history.counts and history.counts[n, 1].status is not Status.OK


def _has_passed(history: History) -> bool:
    return not history.is_broken and (not history.stop or history.stop.status is Status.SKIPPED)


def _is_open(history: History, n: int) -> bool:
    return not history.stop or n < history.stop.n
