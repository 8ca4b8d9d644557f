"""Games with their own prices, weights and feedback."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import solvers
from solvers.formatting import format_amount, format_exact
from solvers.puzzle import Objective, Puzzle, Rules
from solvers.table import Table


def by_recursion(prices, weights, objective, pay_last, pass_fail):
    """The definition, on candidates counted from 0. For the average it sums over the secrets."""

    @cache
    def total(i, j):
        if i > j or (i == j and (pass_fail or not pay_last)):
            return 0
        options = []
        for k in range(i, j if pass_fail else j + 1):
            sides = total(i, k if pass_fail else k - 1), total(k + 1, j)
            paying = sum(weights[s] for s in range(i, j + 1) if s != k or pay_last or pass_fail)
            is_worst = objective == "worst"
            options.append(prices[k] + max(sides) if is_worst else prices[k] * paying + sum(sides))
        return min(options)

    return Fraction(total(0, len(prices) - 1)) / (1 if objective == "worst" else sum(weights))


AMOUNTS = st.integers(0, 3) | st.fractions(0, 9, max_denominator=100) | st.integers(0, 10**30)


@pytest.mark.parametrize("pass_fail", [False, True])
@pytest.mark.parametrize("pay_last", [False, True])
@pytest.mark.parametrize("objective", ["worst", "expected"])
@given(rows=st.lists(st.tuples(AMOUNTS, AMOUNTS), min_size=1, max_size=9), lo=st.integers(1, 9))
def test_every_combination_against_plain_recursion(objective, pay_last, pass_fail, rows, lo):
    prices, weights = map(list, zip(*rows, strict=True))
    weights[0] += not any(weights)
    rules = {"objective": objective, "pay_last": pay_last, "pass_fail": pass_fail}
    best = solvers.strategy(lo + len(rows) - 1, lo=lo, prices=prices, weights=weights, **rules)
    assert best.cost == by_recursion(prices, weights, **rules)
    bills = []
    for secret in range(lo, lo + len(rows)):
        game, low, high = best.game(secret), best.lo, best.hi
        for guess in game.guesses:
            assert low <= guess <= high
            low = guess + 1 if secret > guess else low if pass_fail or secret < guess else guess
            high = high if secret > guess else guess if pass_fail or secret == guess else guess - 1
        assert low == high == secret
        paid = game.guesses if pass_fail or pay_last else game.guesses[:-1]
        assert game.cost == sum(prices[guess - lo] for guess in paid)
        bills.append(game.cost)
    mean = Fraction(sum(w * bill for w, bill in zip(weights, bills, strict=True))) / sum(weights)
    assert best.cost == (max(bills) if objective == "worst" else mean)
    assert bills[best.worst_secret - lo] == max(bills)


@pytest.mark.parametrize("objective", ["worst", "expected"])
@given(rows=st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=12))
def test_ties_too_near_for_floats_are_settled_exactly(objective, rows):
    prices, weights = ([2**60 + each for each in column] for column in zip(*rows, strict=True))
    best = solvers.strategy(len(rows), prices=prices, weights=weights, objective=objective)
    assert best.cost == by_recursion(prices, weights, objective, False, False)


def test_python_takes_floats_as_written_and_functions_of_k():
    assert solvers.strategy(4, prices=[0.1, 0.2, np.float32(0.1), 9]).cost == Fraction(1, 5)
    assert solvers.strategy(8, prices=lambda k: k * k, pass_fail=True).cost == 85


@pytest.mark.parametrize(
    "options",
    [
        {"prices": [1]},
        {"prices": [1, -1]},
        {"weights": [0, 0]},
        {"prices": [1, np.nan]},
        {"objective": "x"},
    ],
)
def test_python_refuses_what_is_no_game(options):
    with pytest.raises(ValueError, match=r"must|no objective"):
        solvers.strategy(2, **options)


def test_cents_and_percentages_stay_in_machine_integers():
    prices = [Fraction(10**8 - k, 100) for k in range(50)]
    weights = [Fraction(200_000 + k, 10**7) for k in range(50)]
    table = Table(Puzzle.of(1, 50, Rules(Objective.EXPECTED), prices, weights))
    assert table._exact.by_start.dtype.kind == "i"


@pytest.mark.parametrize(
    ("amount", "exact", "plain"),
    [
        (120, "120", "120"),
        ("25/2", "12.5", "12.5"),
        ("38/3", "38/3", "about 12.667"),
        ("1/300", "1/300", "about 0.003333"),
    ],
)
def test_amounts(amount, exact, plain):
    assert (format_exact(Fraction(amount)), format_amount(Fraction(amount))) == (exact, plain)
