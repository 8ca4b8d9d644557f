"""The rules of the game, written as a recursion.

Guess k. If it is wrong, pay k and go on in whichever side costs more, since the secret may be
there. The best guess is the one for which that comes to least. Every guess is tried, so the
answer is exact.

Nothing is remembered: n numbers take 5·3^(n-2) calls, nearly all of them repeats.
"""

from solvers.registry import Solver


def cost(lo: int, hi: int) -> int:
    if lo >= hi:
        return 0
    cheapest = hi * (hi - lo + 1)  # more than guessing every number
    for k in range(lo, hi + 1):
        lower, higher = cost(lo, k - 1), cost(k + 1, hi)
        total = k + max(lower, higher)
        if total < cheapest:
            cheapest = total
    return cheapest


SOLVER = Solver("naive", claimed="3^n", limit=18, function=cost)
