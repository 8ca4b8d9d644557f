"""Compute facts about the game itself, such as its costs. Each kind fills one CSV file of a run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import solvers
from experiments.benchmark.store.rows import Calls, Cost, Counterexample, Guesses
from experiments.measure.rows import Row
from experiments.measure.settings import CORE
from experiments.teaching.calls import pruned_guesses
from experiments.workers.built_in import fresh_solver
from solvers.puzzle import Objective, Puzzle, Rules
from solvers.registry import registered
from solvers.shortcuts import SHORTCUTS, fill_table, midpoint_cost
from solvers.table import Table

_LARGEST_SEARCHED = 130
_GUESS_SIZES = (*range(1, 13), 16, 25, 32, 50, 64, 100, 200)
_MOST_FOR_GUESSES = {"naive": 11, "memoized": 64}
_ROUND = {m * 10**power for power in range(3, 12) for m in (2, 3, 5, 7, 10)}
# The cost has a tooth for each doubling of n, so it takes many sizes in each to show its shape.
_FAR = sorted(_ROUND | {round(2 ** (step / 10)) for step in range(100, 399)})


def cost_rows(brief: bool) -> Iterator[Cost]:
    """Yield a row of costs.csv for every n up to 1000, or up to 200 if `brief`."""
    last = 200 if brief else 1000
    averages = Table(Puzzle(1, last, Rules(Objective.EXPECTED)))
    for n, cost in enumerate(solvers.cost_series(last), start=1):
        yield Cost(
            n=n,
            cost=cost,
            first_guess=solvers.strategy(n).guess,
            midpoint_cost=midpoint_cost(n),
            expected_cost=float(averages.cost(1, n)),
        )


def far_cost_rows(sizes: Sequence[int], brief: bool) -> Iterator[Cost]:
    for n in () if brief else sizes:
        best = solvers.strategy(n)
        yield Cost(n=n, cost=int(best.cost), first_guess=best.guess, midpoint_cost=midpoint_cost(n))


def call_rows(brief: bool) -> Iterator[Calls]:
    """Yield the rows of calls.csv: how often plain recursion is called, on how many ranges."""
    naive = fresh_solver(registered()[solvers.get("naive")]).function

    @cache
    def calls_below(lo: int, hi: int) -> Counter[tuple[int, int]]:
        """Count how often plain recursion on lo..hi is called with each range, lo..hi included.

        The real solver is run once on each range, with its recursive calls only recorded.
        """
        asked: list[tuple[int, int]] = []

        def ask(i: int, j: int) -> int:
            asked.append((i, j))
            return 0

        naive.__globals__[naive.__name__] = ask
        naive(lo, hi)
        return sum((calls_below(*ends) for ends in asked), Counter([(lo, hi)]))

    for n in range(1, 11 if brief else 13):
        calls = calls_below(1, n)
        yield Calls(n=n, calls=calls.total(), ranges=len(calls))


def shortcut_rows(brief: bool) -> Iterator[Counterexample]:
    """Find a range whose cost each tempting rule, such as binary search, gets wrong."""
    if brief:
        return
    truth = Table(Puzzle(1, _LARGEST_SEARCHED))
    # The ranges 1..n come first, since those are what people test. Then the shortest, lowest.
    ranges = [(lo, hi) for hi in range(2, _LARGEST_SEARCHED + 1) for lo in range(1, hi)]
    ranges.sort(key=lambda pair: (pair[0] > 1, pair[1] - pair[0], pair[0]))
    for name, shortcut in SHORTCUTS.items():
        table = fill_table(shortcut, _LARGEST_SEARCHED)
        for lo, hi in ranges:
            if (got := table.cost(lo, hi)) != (want := int(truth.cost(lo, hi))):
                yield Counterexample(shortcut=name, lo=lo, hi=hi, got=got, want=want)
                break


def guess_rows(brief: bool) -> Iterator[Guesses]:
    """Yield the rows of guesses.csv: how many guesses solvers try, with and without pruning."""
    sizes = [n for n in _GUESS_SIZES if n <= (32 if brief else _GUESS_SIZES[-1])]
    for name in CORE:
        for n in (n for n in sizes if n <= _MOST_FOR_GUESSES.get(name, n)):
            yield Guesses(solver=name, n=n, guesses=_guesses_tried(name, n))
    cost = cache(Table(Puzzle(1, sizes[-1])).cost)
    for name, rules in (("lower-third-only", (True, False)), ("early-stop-only", (False, True))):
        total = 0
        for j in range(1, sizes[-1] + 1):
            total += sum(len(pruned_guesses(cost, i, j, *rules)) for i in range(1, j))
            if j in sizes:
                yield Guesses(solver=name, n=j, guesses=total)


def _guesses_tried(name: str, n: int) -> int:
    """Count the guesses that a solver tries, by running it with a `max` that counts its calls."""
    tried = 0

    def counting_max(lower: int, higher: int) -> int:
        nonlocal tried
        tried += 1
        return lower if lower > higher else higher

    fresh_solver(registered()[solvers.get(name)], max=counting_max).function(1, n)
    return tried


Part = Callable[[bool], Iterable[Row]]  # told whether the run is a brief one


@dataclass(frozen=True)
class Experiment:
    kind: type[Row]
    parts: Sequence[Part]  # each may be worked out on another core
    relies_on: tuple[str, ...] = ()  # solvers; if one of them has just failed, it is left out


_FAR_PARTS = [partial(far_cost_rows, _FAR[at : at + 40]) for at in range(0, len(_FAR), 40)]
EXPERIMENTS = (
    Experiment(Cost, [cost_rows, *_FAR_PARTS], relies_on=("reach", "vectorized")),
    Experiment(Guesses, [guess_rows], relies_on=(*CORE, "vectorized")),
    Experiment(Counterexample, [shortcut_rows], relies_on=("vectorized",)),
    Experiment(Calls, [call_rows], relies_on=("naive",)),
)
