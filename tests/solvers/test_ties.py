"""Where guesses tie, the other objective decides."""

import random
from fractions import Fraction
from functools import cache

import pytest
from support import DATA, ROOT

import solvers
from solvers import table
from solvers.strategies import figures, middle


def figures_of(best):
    plan = best.plan()
    return figures(best.puzzle, lambda *ends: plan[ends])


def best_in_each_range(puzzle):
    """The definition: the worst case and the total, the one that is asked for first."""

    @cache
    def both(i, j):
        if i >= j:
            last = puzzle.last_price(i) if i == j else 0
            return last, last * puzzle.weight(i) if last else 0
        options = []
        for k in puzzle.guesses(i, j):
            worsts, totals = zip(*(both(*side) for side in puzzle.sides(i, k, j)), strict=True)
            is_free = not (puzzle.rules.pass_fail or puzzle.rules.pay_last)
            paying = sum(map(puzzle.weight, range(i, j + 1))) - is_free * puzzle.weight(k)
            options.append((puzzle.price(k) + max(worsts), puzzle.price(k) * paying + sum(totals)))
        return min(options, key=lambda pair: pair[:: 1 if puzzle.rules.is_worst else -1])

    worst, total = both(puzzle.lo, puzzle.hi)
    return worst, Fraction(total, sum(puzzle.weights))


@pytest.mark.parametrize("rules", [{}, {"pass_fail": True}, {"pay_last": True}], ids=str)
@pytest.mark.parametrize(("objective", "step"), [("worst", 1), ("expected", -1)])
def test_no_plan_is_beaten_by_the_definition_or_by_bisection(monkeypatch, objective, step, rules):
    monkeypatch.setattr(table, "_BLOCK", 64)
    draw = random.Random(0)
    for _ in range(80):
        n, most, unit = draw.randint(2, 24), draw.choice([1, 3, 50]), draw.choice([1, 1, 10**20])
        unit = unit if rules else 1  # or the price of a free guess would swamp the floats
        prices = [draw.randint(1, most) for _ in range(n)]
        weights = [unit, *(draw.choice([0, 1, 1, 20]) for _ in range(n - 1))]
        if objective == "worst":
            prices, weights = [prices[0] * unit, *prices[1:]], [1, *weights[1:]]
        best = solvers.strategy(n, prices=prices, weights=weights, objective=objective, **rules)
        rivals = best_in_each_range(best.puzzle), figures(best.puzzle, middle)
        assert figures_of(best)[::step] == min(each[::step] for each in rivals)
        assert figures_of(best)[::step][0] == best.cost


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ([DATA / "games" / "likely_last.csv"], "this plan 2 1.2"),
        ([ROOT / "docs" / "clusters.csv"], "this plan 216 128.025"),
        ([600, "--price", 1], "this plan 10 about 9.293"),
    ],
)
def test_known_games(cli, game, words):
    assert words in " ".join(cli("strategy", *game, "--pass-fail")[1].split())


def test_bisection_is_the_plan_where_it_is_level_at_worst_and_better_on_average():
    prices, weights = [2, 1, 1, 1, 2, 9, 2, 9, 1], [1, 1, 50, 1, 50, 1, 1, 1, 50]
    best = solvers.strategy(9, prices=prices, weights=weights, pass_fail=True)
    assert best_in_each_range(best.puzzle) == (13, Fraction(577, 78))
    assert figures_of(best) == (13, Fraction(85, 12))
