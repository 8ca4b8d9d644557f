import pytest
from support import ROOT

CLUSTERS = ROOT / "docs" / "clusters.csv"


def test_the_famous_21(play):
    output = play([5, 7, 9, 8], "--secret", 8)
    assert "You paid 21. The best strategy never pays more than 16." in output


def test_typos_impossible_guesses_and_hints_are_free(play):
    output = play(["hint", "five", "", 11, 0, 5, 5, 3, "2.5", 8], "--secret", 8)
    assert "Guess 7. With that guess, you pay at most 16 more." in output
    assert output.count("No charge") == 7
    assert "You paid 5." in output


@pytest.mark.parametrize(
    ("guesses", "bill"), [([7, 9, 10], 16), ([5, 8, 9, 10], 22), ([10, 6, 8, 9], 24)]
)
def test_the_adversary_takes_the_dearer_side(play, guesses, bill):
    assert f"You paid {bill}." in play(guesses, "--adversary")


def test_a_random_secret_is_found_by_counting_up(play):
    assert "Right!" in play(range(1, 11))


@pytest.mark.parametrize("lines", [[5], [5, "quit", 8]])
def test_leaving(play, lines):
    assert play(lines, "--secret", 8).endswith("You left the game with a bill of 5.\n")


def test_ctrl_c(cli, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    status, output, messages = cli("play", 10)
    assert (status, "You left" in output, messages) == (130, True, "")


def test_playing_under_other_rules(play):
    output = play([7, "8 NODES", 5, 4], "--pass-fail", "--secret", "16 nodes", game=CLUSTERS)
    assert "sure to be a yes" in output
    assert "So it is 4 (16 nodes).\nYou paid 126." in output
    assert "You paid 5." in play([2, 3], "--pay-last", "--adversary", game=3)
