from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, KNOWN, read_csv, recurrence

import solvers
from solvers.formatting import format_exact
from solvers.puzzle import Objective, Puzzle
from solvers.table import Table

OTHER_RULES = [{k: int(v) for k, v in row.items()} for row in read_csv(DATA / "other_rules.csv")]


def bills(strategy):
    """Replay every secret."""
    games = {secret: strategy.game(secret) for secret in range(strategy.lo, strategy.hi + 1)}
    assert all(game.guesses[-1] == secret for secret, game in games.items())
    return {secret: game.cost for secret, game in games.items()}


@given(lo=st.integers(1, 30) | st.integers(1, 10**18), extra=st.integers(0, 40))
def test_every_secret_is_found_and_the_dearest_costs_the_optimum(lo, extra):
    strategy = solvers.strategy(lo + extra, lo=lo)
    paid = bills(strategy)
    assert max(paid.values()) == strategy.cost == recurrence(lo, lo + extra)
    assert strategy.worst_secret == max(s for s in paid if paid[s] == strategy.cost)


def test_every_guess_is_the_smallest_best_one_for_its_own_range():
    table, waiting = Table(Puzzle(1, 300)), [solvers.strategy(n) for n in (*range(1, 40), 300)]
    for node in waiting:
        assert node.guess == table.guess(node.lo, node.hi)
        waiting += filter(None, (node.lower, node.higher))


def test_carrying_the_budget_keeps_every_game_within_the_optimum():
    strategy = solvers.strategy(20_000)
    paid = bills(strategy)
    assert max(paid.values()) == paid[strategy.worst_secret] == KNOWN[20_000]


def test_games_at_the_limit():
    strategy, optimum = solvers.strategy(10**18), KNOWN[10**18]
    assert strategy.game(strategy.worst_secret).cost == optimum
    assert all(strategy.game(secret).cost <= optimum for secret in (1, 10**18 // 3, 10**18))


@pytest.mark.parametrize(
    ("flags", "column"),
    [
        (["--objective", "expected"], "expected_total"),
        (["--pay-last"], "pay_last_cost"),
        (["--pay-last", "--objective", "expected"], "pay_last_total"),
    ],
)
def test_other_rules_against_known_values(cli, flags, column):
    averaged = "expected" in flags
    want = [Fraction(row[column], row["n"] if averaged else 1) for row in OTHER_RULES]
    assert cli("series", 100, *flags)[1].split()[1:] == [
        f"{n},{format_exact(c)}" for n, c in enumerate(want, 1)
    ]
    assert cli("series", 100, "--sum", *flags)[1] == f"{format_exact(sum(want))}\n"
    assert cli("solve", 37, *flags)[1] == f"{format_exact(want[36])}\n"


@pytest.mark.parametrize("pay_last", [False, True])
@pytest.mark.parametrize("objective", Objective)
@pytest.mark.parametrize("lo", [1, 9, 10**18])
def test_strategies_under_any_rules_pay_what_they_promise(objective, pay_last, lo):
    strategy = solvers.strategy(lo + 29, lo=lo, objective=objective, pay_last=pay_last)
    paid = bills(strategy)
    worst, average = max(paid.values()), Fraction(sum(paid.values()), 30)
    assert strategy.cost == (worst if objective is Objective.WORST else average)
    assert paid[strategy.worst_secret] == worst


def test_expected_cost():
    assert solvers.expected_cost(10) == Fraction(49, 5)
    assert solvers.expected_cost(8, lo=7) == Fraction(7, 2)
