"""Common mistakes, recognized by their answers alone.

Each mistake is a function that returns the answers for n that a solution with that mistake may
give. Its name and its docstring are shown to the student. The docstring must start with "It", which
stands for the student's solution, because `reasons` joins the rest to a sentence of its own.
"""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from operator import add

import solvers
from solvers import shortcuts

FEWEST_ANSWERS = 5
LARGEST = 200  # answers for a larger n are not compared, as that would take cubic time


def charges_for_the_right_guess(n: int) -> set[int]:
    """It charges for the right guess too, which is free."""
    return _recurrence(n, charges_single=True)


def takes_the_cheaper_side(n: int) -> set[int]:
    """It takes the cheaper side of a guess. A sure win must cover the more expensive one."""
    return _recurrence(n, join=min)


def takes_the_dearest_guess(n: int) -> set[int]:
    """It takes the most expensive guess, although the player may choose the cheapest."""
    return _recurrence(n, choose=max)


def swaps_min_and_max(n: int) -> set[int]:
    """It has min and max the wrong way round: the player picks the cheapest guess (min), and must
    cover its more expensive side (max)."""
    return _recurrence(n, choose=max, join=min)


def pays_for_both_sides(n: int) -> set[int]:
    """It pays for both sides, although the secret is on only one of them."""
    return _recurrence(n, join=add)


def fills_in_the_wrong_order(n: int) -> set[int]:
    """It reads 0 for the higher side, as from a range that is not filled yet, or a wrong index."""
    return _recurrence(n, join=lambda lower, higher: lower)


def forgets_the_lower_side(n: int) -> set[int]:
    """It looks only at the higher side, although the lower one can cost more."""
    return _recurrence(n, join=lambda lower, higher: higher)


def counts_guesses(n: int) -> set[int]:
    """It counts guesses instead of money. A wrong guess k costs k, not 1."""
    return {n.bit_length() - 1, n.bit_length()}


def is_one_too_high(n: int) -> set[int]:
    """It is always one too high. Only the wrong guesses are paid for."""
    return {solvers.min_cost(n) + 1}


def counts_from_zero(n: int) -> set[int]:
    """It solves 0..n-1, or 1..n-1, which costs the same. The range is 1..n, with n included."""
    return {solvers.min_cost(max(n - 1, 1))}


def goes_one_too_far(n: int) -> set[int]:
    """It solves 1..n+1. The range ends at n."""
    return {solvers.min_cost(n + 1)}


def always_guesses_the_middle(n: int) -> set[int]:
    """It always guesses the middle. High guesses cost more, so the best one is often elsewhere."""
    return {_shortcut(rule, n) for rule in (shortcuts.midpoint, _upper_midpoint)}


def tries_only_the_crossover(n: int) -> set[int]:
    """It tries only the guesses where the lower side becomes the more expensive one. An earlier
    guess can be cheaper."""
    return {_shortcut(shortcuts.crossover, n)}


def trusts_knuths_window(n: int) -> set[int]:
    """It tries only guesses between the best ones of the two shorter ranges. That speed-up
    (Knuth's) does not hold for this game."""
    return {_shortcut(shortcuts.knuth_window, n)}


def leaves_a_perfect_tree_above(n: int) -> set[int]:
    """It tries only guesses that leave 1, 3, 7, 15, ... numbers above. That pattern holds for small
    n and then breaks."""
    return {_shortcut(shortcuts.perfect_above, n)}


# A solution is not suspected of these mistakes if its code uses one of these names.
_LACKS = {
    takes_the_cheaper_side: ("max", "maximum", "fmax", "MAX"),
    takes_the_dearest_guess: ("min", "minimum", "fmin", "MIN"),
}
_MISTAKES = (
    charges_for_the_right_guess,
    takes_the_cheaper_side,
    takes_the_dearest_guess,
    swaps_min_and_max,
    pays_for_both_sides,
    fills_in_the_wrong_order,
    forgets_the_lower_side,
    counts_guesses,
    is_one_too_high,
    counts_from_zero,
    goes_one_too_far,
    always_guesses_the_middle,
    tries_only_the_crossover,
    trusts_knuths_window,
    leaves_a_perfect_tree_above,
)


@dataclass(frozen=True)
class Mistake:
    name: str
    diagnosis: str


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
    if len(fitting) != 1:
        return None
    return Mistake(fitting[0].__name__.replace("_", " "), " ".join(str(fitting[0].__doc__).split()))


def _recurrence(
    n: int,
    choose: Callable[[Iterable[int]], int] = min,
    join: Callable[[int, int], int] = max,
    charges_single: bool = False,
) -> set[int]:
    """Solve 1..n by the usual recurrence, with one of its parts replaced by a mistake.

    In a range i..j, people try the guesses up to j or only up to j - 1. With a mistake that can
    change the answer, so both answers are returned.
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
