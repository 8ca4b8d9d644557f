"""Plans as text, JSON, DOT, tables and pictures."""

import json
import re
from fractions import Fraction
from operator import mul

import pytest
from support import KNOWN, ROOT


def test_the_saving_against_bisection(cli):
    lines = cli("strategy", 64, "--price", "k^2", "--pass-fail")[1].splitlines()
    assert [line.split()[-2] for line in lines[-3:-1]] == ["14549", "17877"]
    assert "3328 (19%)" in lines[-1]


def test_a_long_chain_is_cut(cli):
    _, output, message = cli("strategy", 500, "--price", "0", "--format", "json")
    assert (json.loads(output)["hi"], "cut at depth 200" in message) == (500, True)


def test_the_tree_as_text(cli):
    assert cli("strategy", 4)[1].splitlines()[2:-2] == [
        "guess 1 in 1..4 *",
        "`-- higher: guess 3 in 2..4 *",
        "    |-- lower: guess 2",
        "    `-- higher: guess 4 *",
    ]


def test_the_tree_as_json_is_whole_up_to_10_000(cli):
    def guesses(node):
        if node is None:
            return []
        assert list(node) == ["lo", "hi", "guess", "lower", "higher"]
        return [*guesses(node["lower"]), node["guess"], *guesses(node["higher"])]

    tree = json.loads(cli("strategy", 10_000, "--format", "json")[1])
    assert guesses(tree) == list(range(1, 10_001))


@pytest.mark.parametrize("form", ["text", "json", "dot"])
def test_a_cut_tree_says_so(cli, form):
    _, output, messages = cli("strategy", 10_001, "--format", form)
    assert "cut at depth 5" in output + messages


def test_dot_has_an_edge_for_each_side(cli):
    dot = cli("strategy", 10, "--format", "dot")[1]
    assert dot.count("->") == 9
    assert '7 -> 9 [label="higher", color=' in dot


def test_one_game(cli):
    assert cli("strategy", 10, "--secret", 8)[1].endswith("This game cost 16.\n")
    game = json.loads(cli("strategy", 10, "--secret", 8, "--format", "json")[1])
    assert game == {"secret": 8, "guesses": [7, 9, 8], "cost": 16}


def test_the_table_works_out_the_candidates(cli):
    lines = [line.split() for line in cli("table", 10)[1].splitlines()]
    assert ["1", *(str(KNOWN[n]) for n in range(1, 11))] in lines
    assert [line for line in lines if "<-" in line] == [["7", "8", "9", "16", "<-", "best"]]


@pytest.mark.parametrize("rules", [[], ["--pay-last"], ["--pass-fail"]], ids=str)
def test_an_average_can_be_worked_out_from_its_line(cli, rules):
    output = cli("table", ROOT / "docs" / "clusters.csv", "--objective", "expected", *rules)[1]
    lines = [line.partition("nodes)")[2] for line in output.splitlines() if "nodes)" in line]
    assert len(lines) >= 6
    for line in lines:
        *terms, total = map(Fraction, re.findall(r"[\d./]+", line))
        assert sum(map(mul, terms[:3], terms[3:])) == total


@pytest.mark.parametrize("command", ["strategy", "table"])
@pytest.mark.parametrize("span", ["1", "999999999999999990..10^18"])
def test_plots_at_the_extremes(cli, tmp_path, command, span):
    assert cli(command, span, "--plot", tmp_path / "x.svg")[0] == 0
    assert "<svg" in (tmp_path / "x.svg").read_text()
