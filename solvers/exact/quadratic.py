"""The table again, with constant work for each range on average.

The *crossover* of a range is its first guess whose lower side costs at least as much as its higher
side. From there up the lower side decides, so the crossover itself is the best of those guesses.
Below it the higher side decides, and k + C(k+1, j) does not depend on where the range starts.

So fix the end j and move the start i down. The crossover only moves down with it, and the guesses
below the crossover form a sliding window, whose minimum a monotone queue keeps at hand.
"""

from collections import deque

from solvers.registry import Solver


def cost(lo: int, hi: int) -> int:
    n = hi - lo + 1
    # Numbers are counted from lo. starting[i][m] is the cost of the m numbers from i up.
    starting = [[0, 0] for _ in range(n)]
    for j in range(1, n):
        ending = [0] * (j + 2)  # ending[i] is the cost of i..j
        window: deque[tuple[int, int]] = deque()  # (guess, total), the cheapest on the right
        crossover = j
        for i in range(j - 1, -1, -1):
            row = starting[i]
            while crossover > i and row[crossover - 1 - i] >= ending[crossover]:
                crossover -= 1
            total = lo + i + ending[i + 1]
            while window and window[0][1] >= total:
                window.popleft()
            window.appendleft((i, total))
            while window and window[-1][0] >= crossover:
                window.pop()
            cheapest = lo + crossover + row[crossover - i]
            if window and window[-1][1] < cheapest:
                cheapest = window[-1][1]
            ending[i] = cheapest
            row.append(cheapest)
    return starting[0][n]


SOLVER = Solver("quadratic", claimed="n^2", limit=5000, function=cost)
