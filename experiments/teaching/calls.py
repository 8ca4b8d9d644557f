"""Trace the calls and guesses that the basic solvers make, for explore.html and guesses.csv."""

import sys
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import FrameType

from solvers.puzzle import Amount
from solvers.registry import Solver

Range = tuple[int, int]


def calls_of(solver: Solver, n: int) -> list[tuple[Range, Range]]:
    """Return (range, caller's range) for each call of a recursive solver on 1..n, in order.

    The real solver is watched, so it needs no counting code of its own. Its recursion is the
    function of two arguments that it calls most.
    """
    calls: dict[object, list[tuple[Range, Range]]] = defaultdict(list)
    callers = [(1, n)]

    def watch(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        is_of_a_range = code.co_argcount == 2 and frame.f_globals is solver.function.__globals__
        if is_of_a_range and event == "call":
            lo, hi = (frame.f_locals[parameter] for parameter in code.co_varnames[:2])
            calls[code].append(((lo, hi), callers[-1]))
            callers.append((lo, hi))
        elif is_of_a_range and event == "return":
            callers.pop()

    # A thread has a profiler of its own, so one that watches this program is left alone.
    with ThreadPoolExecutor(1, initializer=sys.setprofile, initargs=(watch,)) as thread:
        thread.submit(solver.function, 1, n).result()
    return max(calls.values(), key=len)


def naive_calls(n: int) -> int:
    """Return how many calls plain recursion makes for 1..n, by formula and not by running it."""
    return 1 if n == 1 else int(5 * 3 ** (n - 2))


def pruned_guesses(
    cost: Callable[[int, int], Amount],
    i: int,
    j: int,
    lower_third: bool = True,
    early_stop: bool = True,
) -> range:
    """Return the guesses that the solver pruned-k tries in i..j.

    It skips the lower third of the range, and stops once the lower side is the costlier one.
    `lower_third` and `early_stop` turn those two rules on or off.
    """
    first = i + (j - i) // 3 if lower_third else i
    if not early_stop:
        return range(first, j + 1)
    crossovers = (k for k in range(first, j) if cost(i, k - 1) >= cost(k + 1, j))
    return range(first, next(crossovers, j - 1) + 1)
