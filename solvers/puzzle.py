"""A puzzle as a value: its candidates, their prices and weights, and its rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from itertools import islice
from numbers import Rational, Real
from typing import Any

from solvers.formatting import format_count
from solvers.inputs import InputError, valid_range


class Objective(StrEnum):
    WORST = "worst"  # least money in the most expensive game
    EXPECTED = "expected"  # least money on average, with the secrets as likely as their weights


@dataclass(frozen=True)
class Rules:
    objective: Objective = Objective.WORST
    pay_last: bool = False  # whether the right guess is charged too
    pass_fail: bool = False  # a guess k says only whether the secret is above k, and is always paid

    @property
    def is_worst(self) -> bool:
        return self.objective is Objective.WORST


STANDARD = Rules()


MOST_CANDIDATES = 3000  # for any game but the standard one, since those need a full table
MOST_DIGITS = 300  # of a price or a weight

Amount = int | Fraction
Amounts = Iterable[Any] | Callable[[int], Any]  # one for each candidate, or a function of k


@dataclass(frozen=True)
class Puzzle:
    """One game to solve: the candidates lo..hi, their prices and weights, and the rules."""

    lo: int
    hi: int
    rules: Rules = STANDARD
    prices: tuple[Amount, ...] | None = None  # None: candidate k costs k
    weights: tuple[Amount, ...] | None = None  # None: all are equally likely
    labels: tuple[str, ...] | None = None
    skipped: frozenset[int] = frozenset()  # guesses that cannot be made; their price is 0

    @classmethod
    def of(
        cls,
        lo: int,
        hi: int,
        rules: Rules = STANDARD,
        prices: Amounts | None = None,
        weights: Amounts | None = None,
        labels: tuple[str, ...] | None = None,
    ) -> Puzzle:
        """Validate the arguments and build a puzzle, with exact prices and weights (no floats)."""
        lo, hi = valid_range(lo, hi)
        if rules != STANDARD or prices is not None or weights is not None:
            check_table_size(hi - lo + 1)
        candidates = range(lo, hi + 1)
        exact_weights = _amounts(weights, "weight", candidates)
        if exact_weights and not any(exact_weights):
            raise InputError("every weight is 0; at least one candidate must be possible")
        return cls(lo, hi, rules, _amounts(prices, "price", candidates), exact_weights, labels)

    @property
    def is_standard(self) -> bool:
        return self == Puzzle(self.lo, self.hi)

    @property
    def breaks_ties(self) -> bool:
        """Whether equally good guesses are told apart by the other objective.

        For example, of two guesses with the same worst cost, the one that is cheaper on average
        wins. Without prices, weights or pass/fail, the smallest best guess is taken instead.
        """
        return bool(self.prices or self.weights or self.rules.pass_fail)

    def price(self, k: int) -> Amount:
        return k if self.prices is None else self.prices[k - self.lo]

    def weight(self, k: int) -> Amount:
        return 1 if self.weights is None else self.weights[k - self.lo]

    def label(self, k: int) -> str:
        return self.labels[k - self.lo] if self.labels else ""

    def guesses(self, lo: int, hi: int) -> range:
        """Return the guesses that can be made when the secret is in lo..hi.

        Under pass/fail a guess only tells whether the secret is above it, so hi is left out.
        """
        return range(lo, hi if self.rules.pass_fail else hi + 1)

    def sides(self, lo: int, guess: int, hi: int) -> tuple[tuple[int, int], tuple[int, int]]:
        """Return the lower and the higher range that a guess can leave.

        A side that ends before it starts is empty.
        """
        return (lo, guess if self.rules.pass_fail else guess - 1), (guess + 1, hi)

    def chances(self, lo: int, guess: int, hi: int) -> list[Fraction]:
        """Return the chances that a guess in lo..hi is paid for, goes lower, and goes higher."""
        whole = sum(map(self.weight, range(lo, hi + 1)))
        ends = self.sides(lo, guess, hi)
        sides = [sum(map(self.weight, range(i, j + 1))) for i, j in ends]
        paid = whole if self.rules.pay_last else sum(sides)
        return [Fraction(weight, whole or 1) for weight in (paid, *sides)]

    def skipping(self, guesses: range, lo: int, hi: int) -> Puzzle:
        """Return a copy of this puzzle, narrowed to lo..hi, in which `guesses` cannot be made.

        A search in that puzzle ends when only such guesses are left.
        """
        check_table_size(hi - lo + 1)
        left = range(lo, hi + 1)
        prices = tuple(0 if k in guesses else self.price(k) for k in left)
        weights, labels = tuple(map(self.weight, left)), tuple(map(self.label, left))
        return Puzzle(lo, hi, self.rules, prices, weights, labels, self.skipped | {*guesses})

    def last_price(self, secret: int) -> Amount:
        """Return the price of the final, right guess: 0, unless the rules charge for it."""
        return self.price(secret) if self.rules.pay_last and not self.rules.pass_fail else 0


def check_table_size(size: int) -> None:
    if size > MOST_CANDIDATES:
        raise InputError(
            f"this game needs a full table, which takes at most {format_count(MOST_CANDIDATES)} "
            f"numbers, not {format_count(size)}; only the standard game goes further"
        )


def simplest(amount: Amount) -> Amount:
    return int(amount) if amount.denominator == 1 else amount


def _amounts(given: Amounts | None, name: str, candidates: range) -> tuple[Amount, ...] | None:
    if given is None:
        return None
    if isinstance(given, str | dict | set):
        raise TypeError(f"the {name}s must be a sequence or a function of k")
    values = list(map(given, candidates) if callable(given) else islice(given, len(candidates) + 1))
    if len(values) != len(candidates):
        raise InputError(f"there must be {len(candidates)} {name}s, one for each candidate")
    return tuple(_exact(v, f"the {name} of {k}") for k, v in zip(candidates, values, strict=True))


def _exact(value: Any, what: str) -> Amount:
    """Validate a price or weight, and make it exact. A float such as 0.1 means one tenth."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(f"{what} must be a number, not {value!r}")
    try:
        if isinstance(value, Rational):
            amount = Fraction(int(value.numerator), int(value.denominator))  # NumPy's can overflow
        else:
            amount = Fraction(str(value))
    except ValueError:
        raise InputError(f"{what} is {value}, and must be a finite number") from None
    if max(abs(amount.numerator), amount.denominator) > 10**MOST_DIGITS:
        raise InputError(f"{what} has more than {MOST_DIGITS} digits")
    if amount < 0:
        raise InputError(f"{what} is {value}, and must not be negative")
    return simplest(amount)
