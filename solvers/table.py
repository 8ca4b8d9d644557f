"""The table of all ranges of a game, whatever its prices, weights and rules, filled by NumPy.

Ranges of one length don't depend on each other, so they are done together. The table is kept twice,
by start and by end. Then the lower sides of all their guesses are one slice, and the higher sides
another.

Totals past 64 bits are Python's integers, which are slow. So a copy of the table in floats first
rules out each guess that costs more than the best by more than rounding can explain.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np

from solvers.inputs import InputError
from solvers.puzzle import Amount, Puzzle, Rules, check_table_size, simplest

Progress = Callable[[range], Iterable[int]]
Array = Any  # a NumPy array
_ROUNDING = 1 + 2.0**-48  # a total has no negative term, and is rounded only a few times by 2^-53
_BLOCK = 2**18  # guesses that are tried at once; more would not fit the processor's cache
_MOST_BITS = 2000  # of a price or weight, once all of them are whole


class _Totals:
    """A table of one total for each range, kept both by start and by end.

    The total is the cost of the range's most expensive game. Given weights, it is instead the
    weighted sum of the costs of all its games.
    """

    def __init__(
        self, prices: list[int], weights: list[int] | None, rules: Rules, kind: Any
    ) -> None:
        n = self._n = len(prices)
        self._pass_fail, self._prices = rules.pass_fail, _from_each_start(np.array(prices, kind))
        self._below = None  # the weight below each candidate; exact, for its differences' sake
        if weights:
            self._below = np.array([0, *accumulate(weights)], _kind_for(sum(weights)))
        self.by_start = np.zeros((n, n + 1), kind)  # [start, length]
        self._by_end = np.zeros((n, n + 1), kind)  # [end, n - length]
        # On average the right guess adds the same to every plan for a range. So it is counted in,
        # which is quicker, and taken off again if it is free.
        if not rules.pass_fail and (rules.pay_last or weights):
            self.store(slice(0, n), 1, np.array(prices, kind) * np.array(weights or 1, kind))

    def store(self, starts: slice, length: int, totals: Array) -> None:
        self.by_start[starts, length] = totals
        self._by_end[length - 1 :, self._n - length][starts] = totals

    def by_guess(self, starts: slice, length: int, among: Any = np.s_[:, :]) -> Array:
        """Return the total cost of ranges of one length, for each possible first guess.

        The result has a row for each range in `starts`, and a column for each guess. `among` is an
        index that picks out part of it.
        """
        guesses, rest = length - self._pass_fail, self._n - length + 1
        ends = slice(starts.start + length - 1, starts.stop + length - 1)
        prices = self._prices[starts, :guesses]
        lower = self.by_start[starts, length - guesses : length]  # a yes keeps the guess itself
        higher = self._by_end[ends, rest : rest + guesses]
        if self._below is None:
            totals = np.maximum(lower[among], higher[among])
            totals += prices[among]
            return totals
        weights = (self._below[1:][ends] - self._below[starts]).astype(prices.dtype)[:, None]
        own = weights[among[0], 0] if isinstance(among[0], np.ndarray) else weights
        totals = prices[among] * own  # each secret pays for the guess
        totals += lower[among]
        totals += higher[among]
        return totals

    def least_among(self, starts: slice, length: int, is_open: Array) -> Array:
        """Return each range's lowest total cost, trying only the guesses that `is_open` marks.

        If many are marked, computing a whole slice is quicker than picking them out.
        """
        if 16 * np.count_nonzero(is_open) < is_open.size or self.by_start.dtype == object:
            rows, columns = np.divmod(np.flatnonzero(is_open), is_open.shape[1])
            totals = self.by_guess(starts, length, (rows, columns))
            return np.minimum.reduceat(totals, np.searchsorted(rows, np.arange(len(is_open))))
        columns = np.flatnonzero(is_open.any(axis=0))
        window = np.s_[:, columns[0] : columns[-1] + 1]
        totals = self.by_guess(starts, length, window)
        totals[~is_open[window]] = np.inf
        return totals.min(axis=1)


class Table:
    """The cost and the best first guess of every range of a puzzle.

    Prices and weights are counted in units that make them all whole, so costs stay exact.
    """

    def __init__(self, puzzle: Puzzle, progress: Progress = iter, for_plan: bool = True) -> None:
        """Fill the table. If only costs are needed, `for_plan=False` skips breaking ties."""
        self.puzzle, self.lo, self.hi = puzzle, puzzle.lo, puzzle.hi
        n, rules = self.hi - self.lo + 1, puzzle.rules
        check_table_size(n)
        candidates = range(self.lo, self.hi + 1)
        prices, self._unit = _in_whole_units([puzzle.price(k) for k in candidates])
        chances = list(map(puzzle.weight, candidates))
        weights = None if rules.is_worst else _in_whole_units(chances)[0]
        # No total passes that of bisection, and a guess adds up two totals and a price.
        self._bound = 3 * (max(prices) + 1) * (n.bit_length() + 1) * (sum(weights or ()) or 1)
        self._prices, self._weights = prices, weights or [1] * n
        self._is_skipped = _from_each_start(np.array([k in puzzle.skipped for k in candidates]))
        breaks_ties = for_plan and puzzle.breaks_ties
        is_narrow = breaks_ties and self._bound < 2**31  # which wins back the time for the ties
        kind = np.int32 if is_narrow else _kind_for(self._bound)
        self._exact = _Totals(prices, weights, rules, kind)
        floats = _Totals(prices, weights, rules, float) if 2**63 <= self._bound < 2**1000 else None
        self._other = None  # totals by the objective that was not asked for, which break ties
        if breaks_ties:
            self._other = _Totals(
                _for_floats(prices), None if weights else _for_floats(chances), rules, float
            )
        for length in progress(range(2, n + 1)):
            count, step = n - length + 1, max(_BLOCK // length, 1)
            for first in range(0, count, step):
                self._fill(slice(first, min(first + step, count)), length, floats)

    def cost(self, i: int, j: int) -> Amount:
        """Return the cost of i..j, at worst or on average as the rules say; 0 if it is empty."""
        return self._money(self._exact.by_start[i - self.lo, j - i + 1], i, j) if i <= j else 0

    def costs_by_guess(self, i: int, j: int) -> list[Amount]:
        """Return the cost of i..j for each possible first guess, in order. Needs i < j."""
        totals = self._totals(self._exact, slice(i - self.lo, i - self.lo + 1), j - i + 1)
        return [self._money(total, i, j) for total in totals[0]]

    def guess(self, i: int, j: int) -> int:
        """Return the best first guess in i..j.

        If the table breaks ties, equally good guesses are compared by the other objective (the
        average cost if the worst was asked for, and the reverse). Any remaining tie goes to the
        smallest.
        """
        if i == j:
            return i
        start, length = slice(i - self.lo, i - self.lo + 1), j - i + 1
        (totals,) = self._totals(self._exact, start, length)
        best = np.flatnonzero(totals == totals.min())
        tied = self._other.by_guess(start, length)[0, best].argmin() if self._other else 0
        return i + int(best[tied])

    def _fill(self, starts: slice, length: int, floats: _Totals | None) -> None:
        totals = self._totals(floats or self._exact, starts, length)
        least = totals.min(axis=1)
        if floats:
            is_near = totals <= _ROUNDING * least[:, None]
            least = self._exact.least_among(starts, length, is_near)
            floats.store(starts, length, least)
        self._exact.store(starts, length, least)
        if self._other:
            is_best = totals == least[:, None] if not floats else is_near
            if floats and np.count_nonzero(is_near) > len(least):
                rows, _ = near = np.nonzero(is_near)
                is_best[near] = self._exact.by_guess(starts, length, near) == least[rows]
            self._other.store(starts, length, self._other.least_among(starts, length, is_best))

    def _totals(self, table: _Totals, starts: slice, length: int) -> Array:
        totals = table.by_guess(starts, length)
        if self.puzzle.skipped:
            is_skipped = self._is_skipped[starts, : totals.shape[1]]
            totals[is_skipped & ~is_skipped.all(axis=1, keepdims=True)] = self._bound
        return totals

    def _money(self, total: Any, i: int, j: int) -> Amount:
        rules, own = self.puzzle.rules, slice(i - self.lo, j - self.lo + 1)
        if rules.is_worst:
            return simplest(int(total) * self._unit)
        prices, weights = self._prices[own], self._weights[own]
        is_refunded = not (rules.pass_fail or rules.pay_last)
        refund = sum(map(mul, prices, weights)) if is_refunded else 0
        return Fraction(int(total) - refund, sum(weights) or 1) * self._unit


def _in_whole_units(amounts: Sequence[Amount]) -> tuple[list[int], Amount]:
    """Return the amounts as the smallest whole multiples of one unit, and that unit.

    For example, 1/2 and 3/2 give ([1, 3], 1/2).
    """
    scale = math.lcm(*(amount.denominator for amount in amounts))
    if scale.bit_length() > _MOST_BITS:
        raise InputError("the common denominator of these fractions is too large; round them first")
    whole = [int(amount * scale) for amount in amounts]
    common = math.gcd(*whole) or 1
    return [each // common for each in whole], simplest(Fraction(common, scale))


def _for_floats(amounts: Sequence[Amount]) -> list[int]:
    """Scale the amounts to whole numbers that floats can hold.

    The proportions stay exact, unless that would take numbers of more than 400 bits.
    """
    with suppress(InputError):
        if max(whole := _in_whole_units(amounts)[0]) < 2**400:
            return whole
    scale = Fraction(2**400) / max(amounts)
    return [int(amount * scale) for amount in amounts]


def _kind_for(bound: int) -> Any:
    return np.int64 if bound < 2**63 else object  # Python's integers cannot overflow


def _from_each_start(values: Array) -> Array:
    """Return a view whose row i holds the values from i on."""
    padded = np.concatenate([values, values[1:]])
    return np.lib.stride_tricks.sliding_window_view(padded, len(values))
