"""Choose the sizes at which one solver is timed, and how often, from its counts and settings."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from experiments.measure.caller import Caller
from experiments.measure.history import History
from experiments.measure.ladder import FAR_SIZES, count_rung, next_rung
from experiments.measure.rows import Family, WorkCount
from experiments.measure.settings import LEETCODE_LIMIT, Settings
from experiments.measure.work import Work
from experiments.text.display import duration, round_up
from experiments.workers.protocol import SolverCommand, Task
from solvers.formatting import format_count

# Every n while an exponential can follow, then two sizes to each doubling, then far apart.
GRID = (*range(1, 17), 20, *(m << shift for shift in range(8) for m in (25, 32)), *FAR_SIZES)
# For a quick run, and for solvers whose samples are slow however small n is.
SPARSE_GRID = tuple(n for n in GRID if n > 20 or n in (1, 2, 4, 8, 10, 16))
BATCHES = 8
ROUNDS = 3  # rounds in a batch, enough for its median to leave out an accident
LEAST_BUDGET = 0.25  # seconds
SHORT_LIST = 32  # up to this many named sizes are all tried, whatever the budget
OVERHEAD = 0.0005  # seconds to ask for a sample and save it
_DAY = 86_400


@dataclass(frozen=True, order=True)
class Repeats:
    """How often a size is timed: in how many batches, and in how many rounds of each."""

    batches: int
    rounds: int = 1

    def takes_part(self, batch: int, round_: int) -> bool:
        """Return whether the size is timed in this batch (from 1) and round (from 0).

        A size that has at least ROUNDS rounds is in any extra rounds too.
        """
        is_in_batch = (batch - 1) % (BATCHES // self.batches) == 0
        return is_in_batch and (round_ < self.rounds or self.rounds >= ROUNDS)

    @classmethod
    def for_samples(cls, samples: int) -> "Repeats":
        """Return the fewest repeats that give this many samples, in as many batches as possible."""
        batches = next((each for each in (1, 2, 4) if each >= samples), BATCHES)
        return cls(batches, max(math.ceil(samples / batches), 1))


ONCE, FOR_AN_INTERVAL = Repeats(1), Repeats(4)
# From the smallest size up, each gets the first of these that keeps within its share of the budget.
_SHARES = {Repeats(BATCHES, ROUNDS): 0.65, Repeats(BATCHES): 0.85, FOR_AN_INTERVAL: 1.0}
# The share of the budget for default sizes. The rest is for slow ones up to LEETCODE_LIMIT.
_FOR_DEFAULT_SIZES = 0.6


@dataclass(frozen=True)
class Sizes:
    timed: dict[int, Repeats]
    skipped: dict[int, str]  # the reason for each size that is not timed


def count_for_plan(caller: Caller, timed: SolverCommand, settings: Settings) -> Iterator[WorkCount]:
    """Yield the counts that the plan needs: the ladder's, and the largest named or timed size.

    `timed` is the caller's solver, as the command with which it will be timed.
    """
    solver, history = caller.solver, caller.history
    while n := next_rung(solver, history, solver.limit) or _size_to_count(timed, history, settings):
        yield from count_rung(caller, n)


def largest_size(solver: SolverCommand, history: History, settings: Settings) -> int:
    return max(choose_sizes(solver, history, settings).timed, default=0)


def _size_to_count(solver: SolverCommand, history: History, settings: Settings) -> int | None:
    """Return the next size outside the ladder that needs a count, or None.

    A user's solver may have stored the answer for any size. So every size at which it is timed is
    counted, unless the list of sizes is long.
    """
    named = [n for n in settings.sizes or () if n <= solver.limit]
    timed = list(choose_sizes(solver, history, settings).timed)
    needed = timed[-1:] if solver.is_ours or len(named) > SHORT_LIST else timed
    failed_at = min(_failed_rungs(history), default=math.inf)
    return next(
        (n for n in (*named[-1:], *needed) if n < failed_at and n not in history.rungs), None
    )


def choose_sizes(solver: SolverCommand, history: History, settings: Settings) -> Sizes:
    """Decide which sizes fit the solver's limit, the timeout and the budget, and their repeats."""
    work, budget = Work(solver, history), max(settings.budget, LEAST_BUDGET)
    wanted = settings.sizes or _default_sizes(solver, history, work, settings.quick)
    seconds = {n: work.at(n) for n in wanted if n <= solver.limit}
    skipped = {n: f"past its limit of {format_count(solver.limit)}" for n in wanted[len(seconds) :]}
    # Under --repeats the timeout itself decides, for all but a hopeless call.
    longest = max(2 * settings.timeout, _DAY if settings.repeats else 0)
    if late := {n: each for n, each in seconds.items() if each > longest}:
        skipped |= dict.fromkeys(late, _past_the_timeout(max(late.values())))
    costs = {
        n: max(s, work.shortest_sample) + OVERHEAD for n, s in seconds.items() if n not in late
    }
    least = _least_repeats(costs, history, work.family, settings)
    if len(settings.sizes or ()) > SHORT_LIST:  # half of the budget has gone on reaching far
        timed = least | _within({n: costs[n] for n in least}, budget / 2)
    else:
        timed = least | _within(costs, budget * (1 if settings.sizes else _FOR_DEFAULT_SIZES))
    if settings.repeats:
        asked = Repeats.for_samples(settings.repeats)
        timed = {n: max(timed.get(n, ONCE), asked) for n in (costs if settings.sizes else timed)}
    if timed and Task.OUTPUT in solver.tasks:  # a whole program, whose start-up time shows at n = 1
        timed.setdefault(1, Repeats(BATCHES))
    cure = f"; --budget {round_up(2 * sum(costs.values())):g} would reach that far"
    skipped |= {n: f"past the budget{cure * bool(settings.sizes)}" for n in costs if n not in timed}
    if not settings.sizes:  # nobody asked for them, so the next one is enough to show why
        further = sorted(n for n in skipped if n > max(timed, default=0))[:1]
        skipped = {n: skipped[n].partition(";")[0] for n in further}
    return Sizes(dict(sorted(timed.items())), dict(sorted(skipped.items())))


def _default_sizes(
    solver: SolverCommand, history: History, work: Work, is_quick: bool
) -> tuple[int, ...]:
    grid = SPARSE_GRID if is_quick or work.is_compiled or not solver.guest else GRID
    sizes = range(1, 65) if work.family is Family.EXPONENTIAL else grid
    return tuple(sorted({*sizes, *_failed_rungs(history)}))


def _least_repeats(
    costs: Mapping[int, float], history: History, family: Family, settings: Settings
) -> dict[int, Repeats]:
    """Return the sizes that are timed even if they exceed the budget, with their fewest repeats."""
    budget = max(settings.budget, LEAST_BUDGET)
    if len(settings.sizes or ()) > SHORT_LIST:
        totals = zip(costs, accumulate(costs.values()), strict=True)
        return {n: ONCE for n, total in totals if total <= budget / 2}
    if settings.sizes:
        return dict.fromkeys(costs, ONCE if settings.sizes[1:] else FOR_AN_INTERVAL)
    affordable = [n for n, cost in costs.items() if cost <= 0.75 * budget]
    usual = [n for n in affordable if n <= 100 or n == LEETCODE_LIMIT or family is Family.SUBLINEAR]
    usual = [] if settings.quick else usual
    # Counting can cause a failure, so a plain call has to show whether it is the solver's own.
    failed = [n for n in _failed_rungs(history) if n in costs]
    return dict.fromkeys(failed, ONCE) | dict.fromkeys(usual, FOR_AN_INTERVAL)


def _within(costs: Mapping[int, float], budget: float) -> dict[int, Repeats]:
    """Give each size, from the smallest up, the most repeats that the budget still pays for."""
    timed, spent = {}, 0.0
    for n, cost in costs.items():
        for repeats, share in _SHARES.items():
            if (total := spent + repeats.batches * repeats.rounds * cost) <= share * budget:
                timed[n], spent = repeats, total
                break
    return timed


def _failed_rungs(history: History) -> list[int]:
    return [n for n, rung in history.rungs.items() if rung.status.is_failure]


def _past_the_timeout(seconds: float) -> str:
    if seconds > _DAY:
        return "past the timeout; by its counts, a call could take days or more"
    return (
        f"past the timeout; by its counts, a call could take {duration(seconds, 2)}, "
        f"and --timeout {round_up(2 * seconds):g} would reach that far"
    )
