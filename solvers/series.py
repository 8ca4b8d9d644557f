"""The series of costs C(1, 1), C(1, 2), …, where C(i, j) is the cost of the range i..j.

It is found in long stretches of consecutive n, each for the price of a few calls of `reach`.

Solve one n exactly. Then slide its strategy up by t: the first guess becomes k + t, the higher side
keeps its shape, and the lower side is an earlier value of the series. That is an upper bound for
n + t. It is also a lower bound, until the money would stretch to a lower first guess.
docs/algorithms.md proves both.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from solvers.exact.reach import first_affordable
from solvers.formatting import format_count
from solvers.inputs import InputError, valid_range
from solvers.span import span

LIMIT = 10**7


def cost_series(n: int) -> Iterator[int]:
    """Yield the costs of 1..1, 1..2, … 1..n, as they are found."""
    _, n = valid_range(1, n)
    if n > LIMIT:
        raise InputError(
            f"a series has at most {format_count(LIMIT)} values, not {format_count(n)}; "
            "the solver reach gives single values further out"
        )
    return _series(n)


def _series(last: int) -> Iterator[int]:
    costs = array("q", [0, 0, 1])  # costs[n] is C(1, n)
    yield from costs[1 : last + 1]
    while len(costs) <= last:
        # The proof needs a stretch shorter than a third of n. A long one also slows its searches.
        for cost in _stretch(costs, min(len(costs) // 8, last - len(costs))):
            costs.append(cost)
            yield cost


def _stretch(costs: Sequence[int], longest: int) -> Iterator[int]:
    """Yield the cost of 1..n for n = len(costs), then for up to `longest` further values of n.

    `costs[m]` is the cost of 1..m. The caller must append each yielded cost to `costs` before it
    asks for the next.
    """
    n = len(costs)
    floor = max(1, n // 3 - longest)  # no best guess in the stretch, slid down to n, need be lower
    budget = costs[-1] + _depth(costs[-1], n - 1)
    while (k := first_affordable(floor, n, budget)) + costs[k - 1] > budget:
        budget += 1
    yield budget

    depth = _depth(budget, n)
    # Can k+1..n be searched in depth - 1 guesses, with what is left after k?
    if depth == 1 or n - k > span(depth - 1, (depth - 1) * n - (budget - k)):
        return  # the higher side may need longer games, whose price would rise faster
    # The least budget that affords a guess below k. Looking only so far just shortens the stretch.
    budgets = range(budget, budget + longest + 1)
    floor = first_affordable(floor, n, budgets[-1])
    rival = budget + bisect_left(budgets, True, key=lambda b: first_affordable(floor, n, b) < k)

    for t in range(1, longest + 1):
        going_lower = k + t + costs[k + t - 1]
        if going_lower > rival + depth * t:
            return
        yield max(going_lower, budget + depth * t)


def _depth(cost: int, n: int) -> int:
    """Return the fewest guesses in 1..n that can add up to `cost`.

    If that is the cost of 1..n, then 1..n+1 costs at least this much more.
    """
    return -(-cost // n)
