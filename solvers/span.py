"""How many numbers a few guesses can search, when the guesses must not come too close to the top.

Number the range down from its top, j. The *discount* of a guess k is j - k. The widest strategy of
at most d wrong guesses is a perfect tree whose last level is filled from the left, as far as some
slot. The further right that slot, the more numbers, but the smaller the discounts on the way to it.
docs/algorithms.md has the proof.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

DEEPEST = 60  # a tree of 60 levels holds more than 10^18 numbers


@dataclass(slots=True)
class _Fork:
    """A node of the search tree, on the way down to a *slot*: a place in its last level.

    Its sums add up the discounts of the guesses from here down. A guess's discount is how far it
    lies below the top of the range.
    """

    best: int  # the largest sum that any slot below offers
    rightmost: int  # the sum on the way to the rightmost slot below
    numbers: int  # what all the slots below would add to the tree
    left_gain: int = 0
    right_gain: int = 0
    children: tuple[_Fork, ...] = ()  # left and right; a slot itself has none


def span(guesses: int, discount: int) -> int:
    """Return the most numbers that can be searched with at most `guesses` wrong guesses.

    A guess's discount is how far it lies below the top of the range. In every game that uses all of
    those guesses, their discounts must add up to `discount` or more.
    """
    size = (1 << guesses) - 1
    fork = _ROOTS[guesses]
    if fork.best < discount:
        return size
    while fork.rightmost < discount:
        left, right = fork.children
        if fork.right_gain + right.best >= discount:
            size += left.numbers
            discount -= fork.right_gain
            fork = right
        else:
            discount -= fork.left_gain
            fork = left
    return size + fork.numbers


def _roots() -> dict[int, _Fork]:
    """Build the trees that `span` walks down, and return their roots by number of guesses.

    A node depends only on the guesses left and the right turns made to reach it, so the trees share
    most of their nodes.
    """
    level = [_Fork(1 + 2 * turns, 1 + 2 * turns, 2) for turns in range(DEEPEST)]
    roots = {1: level[0]}
    for height in range(2, DEEPEST + 1):
        half = 2 ** (height - 1)
        below, level = level, []
        for turns, (left, right) in enumerate(pairwise(below)):
            left_gain, right_gain = height * half - 1, (turns + 1) * half - 1
            best = max(left_gain + left.best, right_gain + right.best)
            rightmost = right_gain + right.rightmost
            level.append(_Fork(best, rightmost, 2 * half, left_gain, right_gain, (left, right)))
        roots[height] = level[0]
    return roots


_ROOTS = _roots()
