"""Common mistakes, recognized by their answers alone.

Each mistake is a function that returns the answers for n that a solution with that mistake may
give. Its name is shown to the teacher.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from operator import add

import solvers
from solvers import shortcuts

FEWEST_ANSWERS = 5
LARGEST = 200  # answers for a larger n are not compared, as that would take cubic time

Answers = Callable[[int], set[int]]


@dataclass(frozen=True)
class Mistake:
    name: str
    diagnosis: str  # one or two sentences for the student


_MISTAKES: dict[Answers, Mistake] = {}


def _mistake(what_it_does: str) -> Callable[[Answers], Answers]:
    """Register a known mistake. Its words complete "a program gives these answers if it …"."""

    def register(answers: Answers) -> Answers:
        hint = "A hint, which may not fit your code: a program gives these answers if it"
        _MISTAKES[answers] = Mistake(answers.__name__.replace("_", " "), f"{hint} {what_it_does}")
        return answers

    return register


@_mistake("charges for the right guess too, which is free.")
def charges_for_the_right_guess(n: int) -> set[int]:
    return _recurrence(n, charges_single=True)


@_mistake("takes the cheaper side of a guess. A sure win must cover the more expensive one.")
def takes_the_cheaper_side(n: int) -> set[int]:
    return _recurrence(n, join=min)


@_mistake("takes the most expensive guess, although the player may choose the cheapest.")
def takes_the_dearest_guess(n: int) -> set[int]:
    return _recurrence(n, choose=max)


@_mistake(
    "has min and max the wrong way round: the player picks the cheapest guess (min), and must "
    "cover its more expensive side (max)."
)
def swaps_min_and_max(n: int) -> set[int]:
    return _recurrence(n, choose=max, join=min)


@_mistake("pays for both sides, although the secret is on only one of them.")
def pays_for_both_sides(n: int) -> set[int]:
    return _recurrence(n, join=add)


@_mistake("reads 0 for the higher side, as from a range that is not filled yet, or a wrong index.")
def fills_in_the_wrong_order(n: int) -> set[int]:
    return _recurrence(n, join=lambda lower, higher: lower)


@_mistake("looks only at the higher side, although the lower one can cost more.")
def forgets_the_lower_side(n: int) -> set[int]:
    return _recurrence(n, join=lambda lower, higher: higher)


@_mistake("counts guesses instead of money. A wrong guess k costs k, not 1.")
def counts_guesses(n: int) -> set[int]:
    return {n.bit_length() - 1, n.bit_length()}


@_mistake("is always one too high. Only the wrong guesses are paid for.")
def is_one_too_high(n: int) -> set[int]:
    return {solvers.min_cost(n) + 1}


@_mistake("solves 0..n-1, or 1..n-1, which costs the same. The range is 1..n, with n included.")
def counts_from_zero(n: int) -> set[int]:
    return {solvers.min_cost(max(n - 1, 1))}


@_mistake("solves 1..n+1. The range ends at n.")
def goes_one_too_far(n: int) -> set[int]:
    return {solvers.min_cost(n + 1)}


@_mistake("always guesses the middle. High guesses cost more, so the best one is often elsewhere.")
def always_guesses_the_middle(n: int) -> set[int]:
    return {_shortcut(rule, n) for rule in (shortcuts.midpoint, _upper_midpoint)}


@_mistake(
    "tries only the guesses where the lower side becomes the more expensive one. An earlier guess"
    " can be cheaper."
)
def tries_only_the_crossover(n: int) -> set[int]:
    return {_shortcut(shortcuts.crossover, n)}


@_mistake(
    "tries only guesses between the best ones of the two shorter ranges. That speed-up (Knuth's) "
    "does not hold for this game."
)
def trusts_knuths_window(n: int) -> set[int]:
    return {_shortcut(shortcuts.knuth_window, n)}


@_mistake(
    "tries only guesses that leave 1, 3, 7, 15, ... numbers above. That pattern holds for small n"
    " and then breaks."
)
def leaves_a_perfect_tree_above(n: int) -> set[int]:
    return {_shortcut(shortcuts.perfect_above, n)}


# A solution is not suspected of these mistakes if its code uses one of these names.
_LACKS = {
    takes_the_cheaper_side: ("max", "maximum", "fmax", "MAX"),
    forgets_the_lower_side: ("max", "maximum", "fmax", "MAX"),
    takes_the_dearest_guess: ("min", "minimum", "fmin", "MIN"),
}


def recognize(answers: Mapping[int, int], mentions: Container[str] = ()) -> Mistake | None:
    """Return the one mistake that gives exactly these answers, or None if none or several do.

    It is also None if the answers are too few, or all right. Different mistakes can give the same
    answers, so the names that the code `mentions` are used to rule some out.
    """
    answers = {n: answer for n, answer in answers.items() if n <= LARGEST}
    if len(answers) < FEWEST_ANSWERS or all(answers[n] == solvers.min_cost(n) for n in answers):
        return None
    ruled_out = [m for m, names in _LACKS.items() if any(name in mentions for name in names)]
    possible = (each for each in _MISTAKES if each not in ruled_out)
    fitting = [m for m in possible if all(answers[n] in m(n) for n in sorted(answers))]
    return _MISTAKES[fitting[0]] if len(fitting) == 1 else None


def _recurrence(
    n: int,
    choose: Callable[[Iterable[int]], int] = min,
    join: Callable[[int, int], int] = max,
    charges_single: bool = False,
) -> set[int]:
    """Solve 1..n by the usual recurrence, with one of its parts replaced by a mistake.

    In a range i..j, people try the guesses up to j or only up to j - 1. In mistaken code the
    two can give different answers, so both are returned.
    """

    @cache
    def cost(i: int, j: int, left_out: int) -> int:
        if i >= j:
            return i if charges_single and i == j else 0
        return choose(
            k + join(cost(i, k - 1, left_out), cost(k + 1, j, left_out))
            for k in range(i, j + 1 - left_out)
        )

    return {cost(1, n, 0), cost(1, n, 1)}


def _shortcut(rule: shortcuts.Shortcut, n: int) -> int:
    return _filled(rule, 32 if n <= 32 else LARGEST).cost(1, n)


_filled = cache(shortcuts.fill_table)


def _upper_midpoint(table: shortcuts.ShortcutTable, i: int, j: int) -> list[int]:
    return [(i + j + 1) // 2]
