"""Turn the question round: how far down from j does a budget reach? No table is needed.

Call a guess k *affordable* if the money left after it covers k+1..j. The smallest affordable guess
is the best one, since it leaves the most money and the least to search below it. Once the budget
pays for about as many guesses wherever they fall, `span` gives the rest in closed form.

The answers are proved exact in docs/algorithms.md. The running time is only measured.
"""

from collections.abc import Iterable

from solvers.registry import Solver
from solvers.span import span


def cost(lo: int, hi: int) -> int:
    """Bisect for the least budget that reaches from hi down to lo."""
    too_little, enough = -1, hi * (hi - lo + 1).bit_length()
    floors: list[int] = []
    while enough - too_little > 1:
        budget = (too_little + enough) // 2
        guesses: list[int] = []
        if reach(lo, hi, budget, floors, guesses) == lo:
            # Every budget still to try is smaller, so none of its guesses can be lower than these.
            enough, floors = budget, guesses
        else:
            too_little = budget
    return enough


def reach(
    lo: int, j: int, budget: int, floors: Iterable[int] = (), guesses: list[int] | None = None
) -> int:
    """Return the smallest i ≥ lo for which the budget guarantees a win in i..j.

    The guesses made on the way down are added to `guesses`. `floors` are lower bounds for them.
    """
    floors = iter(floors)
    while j > lo:
        if budget < j - 1:
            return j
        depth = -(-budget // j)  # any depth - 1 guesses are affordable
        if depth > (j - lo + 1).bit_length():
            return lo
        left_out = j - span(depth, depth * j - budget)
        if left_out < lo:
            return lo
        if (depth + 1) * left_out > budget:  # one more guess is too costly, so the span is the most
            return left_out + 1
        k = first_affordable(max(lower_third(lo, j), next(floors, lo)), j, budget)
        if guesses is not None:
            guesses.append(k)
        j, budget = k - 1, budget - k
    return lo


def first_affordable(k: int, j: int, budget: int) -> int:
    """The smallest affordable guess from k up. The budget must be at least j - 1.

    Affordable guesses have gaps between them, so bisection would miss some. Jump instead to just
    below where the money left gets to: the guesses in between leave less, and reach no further.
    """
    while (further := reach(k + 1, j, budget - k) - 1) != k:
        k = further
    return k


def lower_third(lo: int, hi: int) -> int:
    """Return the guess a third of the way up a range. Some best first guess is at least that."""
    return lo + (hi - lo) // 3


SOLVER = Solver("reach", claimed="sublinear", limit=10**18, function=cost)
