from dataclasses import astuple

from support import KNOWN

from experiments.benchmark.game_facts import EXPERIMENTS, guess_rows, shortcut_rows
from solvers.shortcuts import fill_table, midpoint, midpoint_cost


def test_the_search_finds_the_known_counterexamples():
    assert [astuple(row) for row in shortcut_rows(brief=False)] == [
        ("midpoint", 1, 4, 5, 4),
        ("crossover", 1, 6, 9, 8),
        ("knuth-window", 1, 6, 9, 8),
        ("perfect-above", 1, 124, 557, 555),
        ("upper-half", 9, 20, 50, 49),
    ]


def test_binary_search_with_and_without_a_table():
    table = fill_table(midpoint, 200)
    assert all(midpoint_cost(n) == table.cost(1, n) for n in range(1, 201))


def test_costs():
    rows = {row.n: row for part in EXPERIMENTS[0].parts for row in part(False)}
    assert astuple(rows[10]) == (10, 16, 7, 22, 9.8)
    assert all(rows[n].cost == KNOWN[n] for n in KNOWN if n <= 10**12)


def test_guesses():
    tried = {(row.solver, row.n): row.guesses for row in guess_rows(brief=False)}
    names = ("memoized", "bottom-up", "lower-third-only", "early-stop-only", "pruned-k")
    assert [tried[name, 10] for name in names] == [210, 210, 171, 158, 119]
    assert [tried[name, 64] for name in names] == [45_696, 45_696, 31_815, 34_889, 21_008]
    assert tried["naive", 3] == 3 + 2 * 2  # its own, and those of 1..2 and 2..3
