"""The same table, trying only the guesses that can be best: fewer than half of them.

- Some best guess lies outside the lower third of the range, so the scan starts there.
- As the guess rises, the lower side never gets cheaper and the higher side never costlier. Once the
  lower side is the costlier one, every later guess costs more, so the scan stops there.

Both are proved in docs/algorithms.md. The popular rule of trying the upper half only is wrong: it
gives 50 for 9..20, where 49 is enough. Pruning buys a constant factor; the time is still cubic.
"""

from solvers.registry import Solver


def cost(lo: int, hi: int) -> int:
    n, base = hi - lo + 1, lo - 1
    # table[i][j] is the cost of base+i..base+j. Single and empty ranges stay 0.
    table = [[0] * (n + 2) for _ in range(n + 2)]
    for length in range(2, n + 1):
        for i in range(1, n - length + 2):
            j = i + length - 1
            cheapest = hi * length  # more than guessing every number
            for k in range(i + (j - i) // 3, j):
                lower, higher = table[i][k - 1], table[k + 1][j]
                total = base + k + max(lower, higher)
                if total < cheapest:
                    cheapest = total
                if lower >= higher:
                    break
            table[i][j] = cheapest
    return table[1][n]


SOLVER = Solver("pruned-k", claimed="n^3", limit=1500, function=cost)
