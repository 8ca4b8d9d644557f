"""The guide through a real search."""

import random
import re
import shutil
from fractions import Fraction
from functools import cache

import pytest
from support import DATA, ROOT

from experiments.planning.guide import SKIP, Search
from experiments.planning.log import Log
from solvers.puzzle import Objective, Puzzle, Rules
from solvers.strategies import strategy_for

CLUSTERS = ROOT / "docs" / "clusters.csv"
GUIDE = ("--pass-fail", "--guide")


def test_the_guide_and_its_undo(play):
    output = play(
        ["undo", "y", "undo", "oops", "no", "n", "u", "yes", ""],
        "--pass-fail",
        "--guide",
        game=CLUSTERS,
    )
    assert "Spent: 72. Still to pay: at most 144.\nNext, probe 6 (64 nodes)" in output
    assert "It is 6 (64 nodes). Spent: 216." in output.splitlines()[-2]


@pytest.mark.parametrize(("flags", "spent"), [([], 7), (["--pay-last"], 16)])
def test_the_guide_with_three_answers(play, flags, spent):
    assert f"It is 9. Spent: {spent}." in play(["h", "right"], "--guide", *flags)


def test_good_and_bad_mean_what_they_do_in_git(play):
    output = play(["good", "bad", ""], *GUIDE, game=CLUSTERS)
    probed = [int(k) for k in re.findall(r"Next, probe (\d)", output)]
    assert f"It is {probed[1]} " in output
    assert probed[1] == probed[0] + 1  # the first bad one follows the last good one


def test_what_only_skipped_probes_could_tell(play):
    output = play(["skip", "no", ""], *GUIDE, game=3)
    assert "It is 3. Spent: 2. The last candidate, 3, was assumed to have it" in output
    output = play(["skip", "yes", ""], *GUIDE, game=3)
    assert "It is one of 1, 2; only what you skipped can tell which. Spent: 2." in output


def least_without(puzzle, skipped):
    """The definition: a range is settled once none of its guesses can be made."""

    @cache
    def total(i, j):
        options = []
        for k in (k for k in puzzle.guesses(i, j) if k not in skipped and i < j):
            sides = [total(*side) for side in puzzle.sides(i, k, j)]
            paying = (s for s in range(i, j + 1) if s != k or puzzle.rules.pass_fail)
            mean = puzzle.price(k) * sum(map(puzzle.weight, paying)) + sum(sides)
            options.append(puzzle.price(k) + max(sides) if puzzle.rules.is_worst else mean)
        return min(options, default=0)

    weight = 1 if puzzle.rules.is_worst else sum(puzzle.weights)
    return Fraction(total(puzzle.lo, puzzle.hi), weight)


@pytest.mark.parametrize("pass_fail", [False, True])
@pytest.mark.parametrize("objective", Objective)
def test_the_plan_stays_exact_after_each_skip(objective, pass_fail):
    draw = random.Random(0)
    for _ in range(40):
        n, most = draw.randint(2, 8), draw.choice([9, 10**20])
        prices, weights = ([draw.randint(low, most) for _ in range(n)] for low in (0, 1))
        puzzle = Puzzle.of(1, n, Rules(objective, pass_fail=pass_fail), prices, weights)
        search, skipped = Search(strategy_for(puzzle), Log(None, puzzle), iter), set()
        while search.answers():
            assert search.positions[-1].best.guess not in skipped
            skipped.add(search.positions[-1].best.guess)
            search.take(SKIP)
            assert search.positions[-1].best.cost == least_without(puzzle, skipped)
        assert skipped == set(puzzle.guesses(1, n))


def test_a_search_goes_on_from_its_log(play, tmp_path):
    answers, log = (
        ["skip", "no", "yes", "undo", "no", "yes", "no", "yes"],
        tmp_path / "log",
    )
    for answer in answers:
        output = play([answer], *GUIDE, "--log", log, game=40)
    in_one_sitting = play(answers, *GUIDE, game=40)
    assert "It is" in output
    assert output.splitlines()[-2] == in_one_sitting.splitlines()[-2]


@pytest.mark.parametrize("other", [[11, "--pass-fail"], [10], [CLUSTERS, "--pass-fail"]])
def test_a_log_of_other_candidates_is_refused_and_kept(play, cli, tmp_path, other):
    play(["no"], *GUIDE, "--log", log := tmp_path / "log")
    before = log.read_bytes()
    status, _, message = cli("play", *other, "--guide", "--log", log)
    assert (status, "is not a log of a search" in message, log.read_bytes()) == (2, True, before)


def test_pass_and_fail_are_no_answers(play):
    output = play(["pass", "fail", "p", "f"], *GUIDE, game=CLUSTERS)
    assert output.count("Does 32 nodes already have what you are looking for?") == 5
    assert "You left with 1..7 open, and 0 spent." in output


def test_the_outcomes_outlast_a_corrected_price(play, tmp_path):
    game, log = shutil.copy(CLUSTERS, tmp_path / "game.csv"), tmp_path / "log"
    play(["yes", "no"], *GUIDE, "--log", log, game=game)
    probed = [int(line.split()[0]) for line in log.read_text().splitlines()[1:]]
    game.write_text(game.read_text().replace("$72.00", "$7200.00"))
    output = play([], *GUIDE, "--objective", "expected", "--log", log, game=game)
    assert f"You left with {probed[1] + 1}..{probed[0]} open, and 72" in output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.csv", "log"]


def test_a_log_of_the_first_kind_keeps_its_meaning(play, tmp_path):
    log = shutil.copy(DATA / "games" / "first_guide.log", tmp_path / "log")
    for _ in range(2):
        assert "It is 417. " in play([""], *GUIDE, "--price", 1, "--log", log, game=600)
    assert (tmp_path / "log.old1").read_bytes() == (DATA / "games" / "first_guide.log").read_bytes()


def test_a_log_headed_candidates_opens(play, tmp_path):
    log = shutil.copy(DATA / "games" / "clusters_candidates.log", tmp_path)
    for _ in range(2):  # the second time it has today's heading
        assert "6..7 open, and 72 spent" in play([], *GUIDE, "--log", log, game=CLUSTERS)


def test_candidates_without_labels_are_told_apart_by_their_other_columns(play, cli, tmp_path):
    first, other = (DATA / "games" / f"commits_{letter}.csv" for letter in "ab")
    play(["no"], *GUIDE, "--log", log := tmp_path / "log", game=first)
    status, _, message = cli("play", other, *GUIDE, "--log", log)
    assert (status, "not a log of a search among these" in message) == (2, True)
    (edited := tmp_path / "edited.csv").write_text(
        "commit,cost,by\naaa1,9,a\nbbb2,2,b\nccc3,3,c\nddd4,4,d"
    )
    assert "Going on after the 1 answer" in play([], *GUIDE, "--log", log, game=edited)


def test_another_column_may_become_the_price(play, tmp_path):
    (game := tmp_path / "game.csv").write_text("commit,minutes,dollars\na,1,7\nb,2,8\nc,3,9")
    play(["no"], *GUIDE, "--log", log := tmp_path / "log", "--price", "minutes", game=game)
    assert "Going on" in play([], *GUIDE, "--log", log, "--price", "dollars", game=game)


@pytest.mark.parametrize("ends", ["2..4", "4 .. 2", "4 nodes..16 nodes"])
def test_a_range_is_skipped_at_once_and_stays_so(play, tmp_path, ends):
    flags = (*GUIDE, "--log", tmp_path / "log")
    output = play(["skip 2..99", "skip a..b", f"skip {ends}"], *flags, game=CLUSTERS)
    assert output.count("Nothing is skipped") == 2
    assert "Skipped 2 (4 nodes) to 4 (16 nodes)." in output
    for answers in (["yes"] * 4, ["undo"] * 2 + ["no"]):
        assert not re.search(r"Next, probe [234] ", play(answers[:2], *flags, game=CLUSTERS))
