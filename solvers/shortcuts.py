"""Shortcuts that look right and are not. None of them is a solver: each tries too few guesses.

A shortcut names the guesses to try in i..j. The report shows its docstring to users.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field


@dataclass
class ShortcutTable:
    """A table filled by a shortcut: the cost that it finds for each range, and its best guess."""

    costs: dict[tuple[int, int], int] = field(default_factory=dict)
    guesses: dict[tuple[int, int], int] = field(default_factory=dict)

    def cost(self, i: int, j: int) -> int:
        return self.costs[i, j] if i < j else 0

    def guess(self, i: int, j: int) -> int:
        return self.guesses[i, j] if i < j else i


Shortcut = Callable[[ShortcutTable, int, int], Iterable[int]]


def fill_table(shortcut: Shortcut, n: int) -> ShortcutTable:
    """Fill the table of all ranges within 1..n, trying only the guesses that `shortcut` names."""
    table = ShortcutTable()
    for j in range(2, n + 1):
        for i in range(j - 1, 0, -1):
            table.costs[i, j], table.guesses[i, j] = min(
                (k + max(table.cost(i, k - 1), table.cost(k + 1, j)), k)
                for k in shortcut(table, i, j)
            )
    return table


def midpoint(table: ShortcutTable, i: int, j: int) -> Iterable[int]:
    """Always guess the middle, as binary search does."""
    return [(i + j) // 2]


def crossover(table: ShortcutTable, i: int, j: int) -> Iterable[int]:
    """Try only the two guesses where the lower side becomes the more expensive one."""
    k = next(k for k in range(i, j + 1) if table.cost(i, k - 1) >= table.cost(k + 1, j))
    return range(max(i, k - 1), k + 1)


def knuth_window(table: ShortcutTable, i: int, j: int) -> Iterable[int]:
    """Try only between the best guesses of the two ranges that are one number shorter."""
    first, last = sorted((table.guess(i, j - 1), table.guess(i + 1, j)))
    return range(first, last + 1)


def perfect_above(table: ShortcutTable, i: int, j: int) -> Iterable[int]:
    """Try only the guesses that leave 2^t - 1 numbers above."""
    return [j - (2**t - 1) for t in range((j - i + 1).bit_length())]


def upper_half(table: ShortcutTable, i: int, j: int) -> Iterable[int]:
    """Try only the upper half of the range."""
    return range((i + j) // 2, j)


SHORTCUTS: dict[str, Shortcut] = {
    "midpoint": midpoint,
    "crossover": crossover,
    "knuth-window": knuth_window,
    "perfect-above": perfect_above,
    "upper-half": upper_half,
}


def midpoint_cost(n: int) -> int:
    """Return what binary search pays at worst in 1..n. This needs no table.

    The higher side is never the smaller one, and its numbers cost more, so the worst secret is n.
    """
    lo, paid = 1, 0
    while lo < n:
        guess = (lo + n) // 2
        lo, paid = guess + 1, paid + guess
    return paid
