"""The *yardstick*: fixed work, timed beside the solvers to show how fast the machine is just then.

Runs of different releases are compared by it, so `textbook` and `N` must never change.
"""

from solvers.registry import Solver

N = 20


def textbook(n: int) -> int:
    table = [[0] * (n + 2) for _ in range(n + 2)]
    for i in range(n - 1, 0, -1):
        for j in range(i + 1, n + 1):
            best = n * n
            for k in range(i, j + 1):
                cost = k + max(table[i][k - 1], table[k + 1][j])
                if cost < best:
                    best = cost
            table[i][j] = best
    return table[1][n]


SOLVER = Solver("yardstick", claimed="n^3", limit=N, function=lambda _, n: textbook(n))
