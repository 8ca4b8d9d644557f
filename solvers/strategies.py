"""An optimal strategy, as a tree whose nodes are worked out only when they are visited."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from solvers.exact import reach
from solvers.inputs import InputError, whole
from solvers.puzzle import Amount, Amounts, Objective, Puzzle, Rules, simplest

if TYPE_CHECKING:
    from solvers.table import Progress, Table

EXACT_UP_TO = 10_000  # in ranges of this many numbers, every guess is the best for its own range


@dataclass(frozen=True)
class Game:
    """The guesses that a strategy makes for one secret, and their total cost."""

    guesses: tuple[int, ...]  # the last one is the secret, except under pass/fail
    cost: Amount


@dataclass(frozen=True, repr=False)
class Strategy(ABC):
    """What to do when the secret is known to lie in lo..hi."""

    lo: int
    hi: int
    puzzle: Puzzle = field(compare=False)

    @property
    @abstractmethod
    def cost(self) -> Amount:
        """The least cost of this range, at worst or on average as the puzzle's rules say."""

    @property
    @abstractmethod
    def guess(self) -> int:
        """The next guess. If one number is left, that number."""

    @property
    @abstractmethod
    def worst_secret(self) -> int:
        """The secret for which this strategy pays the most. In a tie, the largest one."""

    @abstractmethod
    def within(self, lo: int, hi: int) -> Strategy:
        """Return the strategy for a part of the range, whatever guesses led to it."""

    @property
    def is_last(self) -> bool:
        return self.lo == self.hi

    @cached_property
    def lower(self) -> Strategy | None:
        """The strategy for the numbers below the guess (up to it, under pass/fail), or None."""
        return self._side(0)

    @cached_property
    def higher(self) -> Strategy | None:
        """The strategy for the numbers above the guess, or None if there are none."""
        return self._side(1)

    def game(self, secret: int) -> Game:
        """Return the guesses that find this secret, and what they cost."""
        secret = valid_secret(secret, self.lo, self.hi)
        paid, node = [], self
        while side := next(
            (s for s in (node.lower, node.higher) if s and s.lo <= secret <= s.hi), None
        ):
            paid.append(node.guess)
            node = side
        cost = sum(map(self.puzzle.price, paid)) + self.puzzle.last_price(secret)
        return Game(tuple(paid if self.puzzle.rules.pass_fail else [*paid, secret]), simplest(cost))

    def plan(self) -> dict[tuple[int, int], int]:
        """Return the guess for each range (lo, hi) that this strategy can reach."""
        nodes = [self]
        for node in nodes:
            nodes += filter(None, (node.lower, node.higher))
        return {(node.lo, node.hi): node.guess for node in nodes}

    def __repr__(self) -> str:
        return f"Strategy(lo={self.lo}, hi={self.hi})"

    def _side(self, which: int) -> Strategy | None:
        lo, hi = self.puzzle.sides(self.lo, self.guess, self.hi)[which]
        return self._after_guess(lo, hi) if lo <= hi and not self.is_last else None

    def _after_guess(self, lo: int, hi: int) -> Strategy:
        return self.within(lo, hi)


@dataclass(frozen=True, repr=False)
class _ByTable(Strategy):
    """A strategy that reads its guesses from a full table. It serves any puzzle."""

    table: Table
    bisects: bool | None = False  # whether to guess the middle; None means only if that is better

    @cached_property
    def cost(self) -> Amount:
        return self.table.cost(self.lo, self.hi)

    @cached_property
    def guess(self) -> int:
        return self._guess_in(self.lo, self.hi)

    @cached_property
    def worst_secret(self) -> int:
        paid = bills(self.puzzle, self.lo, self.hi, self._guess_in)
        return max(paid, key=lambda secret: (paid[secret], secret))

    def within(self, lo: int, hi: int) -> Strategy:
        return _ByTable(lo, hi, self.puzzle, self.table)

    def _after_guess(self, lo: int, hi: int) -> Strategy:
        return _ByTable(lo, hi, self.puzzle, self.table, self._guess_in is middle)

    @cached_property
    def _guess_in(self) -> Callable[[int, int], int]:
        """The function that picks each guess: the table's, or bisection if that is better.

        The table's guess is the best in each range. But a range that does not decide the worst case
        needs no best guess, so bisection can be as good at worst and better on average.
        """
        if self.bisects is not None:
            return middle if self.bisects else self.table.guess
        step = 1 if self.puzzle.rules.is_worst else -1
        return min((self.table.guess, middle), key=lambda way: figures(self.puzzle, way)[::step])


@dataclass(frozen=True, repr=False)
class _ByReach(Strategy):
    """A strategy for the standard game, found by the solver `reach` with no table."""

    money_left: int | None = None  # after the guesses that led here

    @cached_property
    def cost(self) -> int:
        return reach.cost(self.lo, self.hi)

    @cached_property
    def guess(self) -> int:
        """The smallest guess after which a win is still certain within the budget.

        The budget is this range's cost. Past EXACT_UP_TO numbers that is slow to find, so the
        budget is the whole game's cost less what has been spent. Guesses in the lower third of such
        a range are then not tried, since some best guess always lies above that third.
        """
        if self.is_last:
            return self.lo
        floor = self.lo if self._is_small else reach.lower_third(self.lo, self.hi)
        return reach.first_affordable(floor, self.hi, self._budget)

    @cached_property
    def worst_secret(self) -> int:
        """The secret for which this strategy pays the most. In a tie, the largest one.

        Below the root of a tree of more than EXACT_UP_TO numbers, it is only sure to be a secret
        that costs at least `cost`.
        """
        node: Strategy = self
        owed = self.cost
        while True:
            owed -= node.guess
            goes_higher = reach.reach(node.guess + 1, node.hi, owed - 1) > node.guess + 1
            side = node.higher if goes_higher or owed <= 0 else node.lower
            if not side:
                return node.guess
            node = side

    def within(self, lo: int, hi: int) -> Strategy:
        return _ByReach(lo, hi, self.puzzle)

    def _after_guess(self, lo: int, hi: int) -> Strategy:
        return _ByReach(lo, hi, self.puzzle, self._budget - self.guess)

    @property
    def _is_small(self) -> bool:
        return self.hi - self.lo < EXACT_UP_TO

    @property
    def _budget(self) -> int:
        return self.cost if self.money_left is None or self._is_small else self.money_left


def strategy(
    hi: int,
    *,
    lo: int = 1,
    prices: Amounts | None = None,
    weights: Amounts | None = None,
    objective: str = "worst",
    pay_last: bool = False,
    pass_fail: bool = False,
) -> Strategy:
    """Return an optimal strategy for lo..hi, whose nodes are worked out as they are visited.

    `prices` and `weights` are each a sequence or a function of k. By default k costs k, and all
    secrets are equally likely.
    """
    if objective not in list(Objective):
        raise InputError(f"there is no objective {objective!r}; choose {' or '.join(Objective)}")
    rules = Rules(Objective(objective), bool(pay_last), bool(pass_fail))
    return strategy_for(Puzzle.of(lo, hi, rules, prices, weights))


def strategy_for(puzzle: Puzzle, progress: Progress = iter) -> Strategy:
    if puzzle.is_standard:
        reach.SOLVER.check_size(puzzle.hi - puzzle.lo + 1)
        return _ByReach(puzzle.lo, puzzle.hi, puzzle)
    from solvers.table import Table  # with it comes NumPy, which is slow to import

    bisects = None if puzzle.breaks_ties and not puzzle.skipped else False
    return _ByTable(puzzle.lo, puzzle.hi, puzzle, Table(puzzle, progress), bisects)


def expected_cost(hi: int, *, lo: int = 1) -> Fraction:
    """Return the least average cost of lo..hi, with every secret equally likely."""
    return Fraction(strategy(hi, lo=lo, objective=Objective.EXPECTED).cost)


def middle(lo: int, hi: int) -> int:
    return (lo + hi) // 2


def figures(puzzle: Puzzle, guess_in: Callable[[int, int], int]) -> tuple[Amount, Amount]:
    """Return the puzzle's worst and average cost, if `guess_in(i, j)` chooses each guess."""
    paid = bills(puzzle, puzzle.lo, puzzle.hi, guess_in)
    total = sum(puzzle.weight(secret) * bill for secret, bill in paid.items())
    return max(paid.values()), Fraction(total) / sum(map(puzzle.weight, paid))


def bills(
    puzzle: Puzzle, lo: int, hi: int, guess_in: Callable[[int, int], int]
) -> dict[int, Amount]:
    """Return the total paid to find each secret of lo..hi, if `guess_in(i, j)` picks each guess."""
    paid: dict[int, Amount] = {}
    waiting: list[tuple[int, int, Amount]] = [(lo, hi, 0)]
    while waiting:
        i, j, so_far = waiting.pop()
        guess = guess_in(i, j)
        if i == j or not puzzle.rules.pass_fail:
            paid[guess] = so_far + puzzle.last_price(guess)
        sides = puzzle.sides(i, guess, j) if i < j else ()
        waiting += [(a, b, so_far + puzzle.price(guess)) for a, b in sides if a <= b]
    return paid


def valid_secret(secret: int, lo: int, hi: int) -> int:
    secret = whole(secret, "secret")
    if not lo <= secret <= hi:
        raise InputError(f"the secret {secret} is not in the range; choose one in {lo}..{hi}")
    return secret
