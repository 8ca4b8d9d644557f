"""No false verdict: each kind of file gets the one that plain Python gives it, and a reason."""

import json
import sys

import pytest
from support import DATA, KNOWN, need

import experiments.marking.checking
from experiments.marking.known_mistakes import recognize, takes_the_cheaper_side

pytestmark = pytest.mark.usefixtures("plain_python")

LOOKUP = f"COSTS = {[0, *(KNOWN[n] for n in range(1, 301))]}\n"
MEMO = """
M = {}
def go(a, b):
    if a < b and (a, b) not in M:
        M[a, b] = min(k + max(go(a, k - 1), go(k + 1, b)) for k in range((a + b) // 2, b))
    return M.get((a, b), 0)
def getMoneyAmount(n): return go(1, n)
"""


@pytest.fixture
def check_text(check, tmp_path):
    def save_and_check(text, *flags):
        (tmp_path / "mine.py").write_text(text)
        return check(tmp_path / "mine.py", *flags)

    return save_and_check


def outcomes(results):
    """The entry if it is right, or else the verdict and its n."""
    found = {}
    for r in results:
        failure = r["first_failure"]
        said = r["entry"] if r["verdict"] == "right" else (r["verdict"], failure and failure["n"])
        found.setdefault(r["submission"], []).append(said)
    return found


def test_ways_to_save_python(check):
    method = ["Solution.getMoneyAmount"]
    assert outcomes(check(DATA / "python", "--max-n", 12, "--no-growth")) == {
        "answers_at_import.py": ["getMoneyAmount", *method],
        "assigned_magic.ipynb": method,
        "both_pythons.py": ["solve"],
        "filled_by_a_call.py": method,
        "format3.ipynb": method,
        "lookup_typo.py": method,  # as far as n = 12
        "only_helpers.py": [("unclear", 1)],
        "py2_except_comma.py": method,
        "py2_from_maxint.py": method,
        "py2_none_in_max.py": method,
        "range_function.py": [("unclear", 1), "cheapest"],
        "reads_n_first.py": ["script"],
        "script.py": ["script"],
        "solver_file.py": ["SOLVER"],
        "stale_memo.py": [("wrong", 3)],
        "stale_table.py": [("error", 3)],
        "table_to_200.py": method,
        "timing_wrapper.py": [("unclear", 1)],
        "wrong_between_sizes.py": ["solve"],  # as far as n = 12
    }


def test_styles(check):
    assert outcomes(check(DATA / "styles", "--max-n", 20, "--no-growth")) == {
        "argv.py": ["script"],
        "coroutine.py": ["get_money_amount"],
        "data_class.py": ["Puzzle.budget"],
        "costs.json": [("unreadable", None)],
        "data_file.py": [("error", 1)],  # in a class, costs.json is another's
        "div.py": [("error", 2)],
        "fails_at_one.py": [("error", 1)],
        "first_size.py": [("wrong", 2)],
        "fraction.py": ["least"],
        "game_class.py": ["Game.cost"],
        "grows.py": ["worst"],
        "loop_input.py": ["script"],
        "main_setup.py": ["lookup"],
        "partial.py": ["getMoneyAmount"],
        "patched.py": ["Solution.getMoneyAmount"],
        "prompt.py": ["script"],
        "python2.py": ["Solution.getMoneyAmount"],
        "rebound.py": ["money"],
        "running.py": [("wrong", 12)],
        "script_mid.py": [("wrong", 4)],
        "seed.py": ["getMoneyAmount"],  # as far as n = 20
        "thread.py": ["script"],
        "with_unittest.py": ["Solution.getMoneyAmount"],
    }


@pytest.mark.parametrize(
    ("name", "flags", "failure"),
    [
        ("python/lookup_typo.py", ["--no-growth"], {"n": 150, "got": 698, "want": 692}),
        ("python/wrong_between_sizes.py", ["--jobs", 1], {"n": 65, "got": 235, "want": 234}),
        ("styles/seed.py", ["--no-growth"], {"n": 62, "got": 221, "want": 222}),
        ("solutions/wrong_late.py", ["--max-n", 20], {"n": 124, "got": 557, "want": 555}),
    ],
)
def test_a_wrong_answer_counts_whenever_it_is_seen(check, name, flags, failure):
    (found,) = check(DATA / name, *flags)
    assert (found["verdict"], found["first_failure"]) == ("wrong", failure)


def test_a_failure_past_what_was_asked_is_a_note(check):
    (found,) = check(DATA / "python" / "table_to_200.py", "--no-growth")
    assert (found["verdict"], found["checked"], found["why"]) == ("right", "1..200", "")
    assert "stops at LeetCode's limit" in found["notes"][0]
    (found,) = check(DATA / "python" / "table_to_200.py", "--max-n", 201, "--no-growth")
    failure = {"n": 201, "got": 0, "want": 958}
    assert (found["verdict"], found["first_failure"]) == ("wrong", failure)
    (found,) = check(DATA / "solutions" / "lookup_table.py", "--max-n", 10)
    assert (found["verdict"], "IndexError" in " ".join(found["notes"])) == ("right", True)


def test_stale_state_comes_with_the_calls_that_show_it(check):
    (found,) = check(DATA / "python" / "stale_memo.py", "--max-n", 9, "--no-growth")
    assert found["why"].startswith("On its own it gets n = 3 right, but after n = 2 it does not")


def test_answers_that_two_mistakes_give_name_neither():
    answers = {n: min(takes_the_cheaper_side(n)) for n in range(1, 21)}
    assert recognize(answers) is None
    assert recognize(answers, mentions={"max"}).name == "fills in the wrong order"


def test_each_mistake_gets_its_reason(check):
    results = {r["submission"]: r for r in check(DATA / "mistakes")}
    for name, (n, reason) in {
        "min_for_max.py": (3, "guess 3 can cost 4."),
        "max_for_min.py": (2, "takes the most expensive guess"),
        "adds_both_sides.py": (
            6,
            "Guess 3. If that is wrong it leaves 1..2 (which needs 1) or 4..6",
        ),
        "counts_from_zero.py": (2, "solves 0..n-1"),
        "fill_order.py": (3, "a range that is not filled yet"),
        "prints_answer.py": (1, "prints the right answer, but returns nothing"),
        "aliased_rows.py": (2, "are all one list"),
        "no_base_case.py": (1, "returned inf at line"),
        "last_length_missing.py": (2, "guess 1 can cost 1, guess 2 can cost 2"),
    }.items():
        found = results.pop(name)
        assert (found["first_failure"]["n"], found["growth"]) == (n, None)
        assert reason in found["why"]
        assert json.dumps(found, ensure_ascii=False).isascii()
    assert not results


@pytest.mark.parametrize(("name", "verdict"), [("CDLL", "right"), ("c_int", "unclear")])
def test_work_in_a_loaded_library_is_not_taken_for_a_lookup(check_text, name, verdict):
    text = f"import ctypes\nctypes.{name}\n{LOOKUP}def getMoneyAmount(n): return COSTS[n]"
    (found,) = check_text(text, "--max-n", 9)
    assert (found["verdict"], "ctypes" in str(found["notes"])) == (verdict, verdict == "right")


def test_too_low_shows_the_costliest_game(check_text):
    (found,) = check_text(LOOKUP + "getMoneyAmount = lambda n: COSTS[n] - (n == 10)", "--no-growth")
    assert found["why"].endswith("after the best one, 7, the secret 10 costs 7 + 9 = 16.")


@pytest.mark.parametrize("trial", ["getMoneyAmount(128)", "for n in range(129): print(go(1, n))"])
def test_a_trial_does_not_warm_the_cache_for_the_growth(check_text, trial):
    assert check_text(MEMO + trial, "--max-n", 12)[0]["growth"]["order"] == "n^3"


def test_the_verdicts_of_a_class(check):
    need("cc")
    results = check(DATA / "class", "--require", "polynomial", "--max-n", 12)
    assert {result["student"]: result["student_verdict"] for result in results} == {
        **dict.fromkeys(
            ["naive_beside_fast", "naive_in_report", "times_both", "guarded_naive"], "right"
        ),
        **dict.fromkeys(["fast_crashes", "crash_beside_reference", "always_crashes"], "error"),
        **dict.fromkeys(["imports_ours", "heap_overrun"], "error"),
        **dict.fromkeys(["debug_line", "list_of_answers"], "unclear"),
        "broken_line": "unreadable",
    }
    assert not [r for r in results if r["verdict"] == "error" and "answers are right" in r["why"]]


@pytest.mark.parametrize(
    ("name", "flag", "value"),
    [
        ("returns_pair.py", "--entry", "plan(n)[0]"),
        ("memo_argument.py", "--entry", "pay(1, n, {})"),
        ("takes_flags.py", "--program", f"{sys.executable} {{}} --n {{n}}"),
    ],
    ids=["pair", "memo", "flags"],
)
def test_what_is_unclear_names_the_flag_that_settles_it(check, name, flag, value):
    words = DATA / "entries" / name, "--max-n", 8, "--no-growth"
    assert [(r["verdict"], flag in r["advice"]) for r in check(*words)] == [("unclear", True)]
    assert [r["verdict"] for r in check(*words, flag, value)] == ["right"]


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        ("n = int(input())\nprint(getMoneyAmount(n), [0] * n)", "right"),
        ("times = []\nfor n in (1, 2): times += [getMoneyAmount(n)]\nprint(max(times))", "right"),
        ("print(1 / 0)", "error"),
        ("print(getMoneyAmount(3))\nprint(undefined)", "error"),
    ],
)
def test_only_a_demo_is_left_out_of_the_top_level(check_text, more, verdict):
    assert check_text(MEMO + more, "--max-n", 3, "--no-growth")[0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("class Solution:\n  def getMoneyAmount(n): return n - 1", "lacks the parameter self"),
        ("from solvers import min_cost\ndef f(n): return min_cost(n)", "guessbench's own solvers"),
        (
            "from solvers.registry import Solver, min_cost\n"
            "SOLVER = Solver('mine', 'n', 9, lambda lo, hi: min_cost(hi, lo=lo))",
            "guessbench's own solvers",
        ),
        (
            "def getMoneyAmount(*, n): return float(n - 1)",
            "a whole number of type float was accepted",
        ),
        ("def f(n): return floor(n - 1)", "supplied names that LeetCode imports: floor"),
    ],
)
def test_every_allowance_gets_a_note(check_text, text, note):
    (found,) = check_text(text, "--max-n", 3, "--no-growth")
    assert (found["verdict"], note in " ".join(found["notes"])) == ("right", True)


@pytest.mark.parametrize(
    ("name", "require", "verdict"),
    [
        ("cache_survives.py", "n^3", "right"),
        ("cache_survives.py", "n^2 log n", "slow"),
    ],
)
def test_a_growth_can_be_required(check, name, require, verdict):
    (found,) = check(DATA / "solutions" / name, "--max-n", 9, "--require", require)
    assert (found["verdict"], bool(found["why"])) == (verdict, verdict == "slow")


def test_a_missing_package_may_be_no_fault_of_the_file(cli, tmp_path):
    (tmp_path / "mine.py").write_text("from missing import f\ndef getMoneyAmount(n): return f(n)")
    output = cli("check", tmp_path / "mine.py")[1]
    assert "unreadable: it needs the module missing" in output
    assert output.endswith("so perhaps right: 1\n")


def test_a_fault_of_ours_is_not_blamed_on_the_file(check_text, monkeypatch):
    monkeypatch.setattr(experiments.marking.checking, "entries_of", lambda *_: 1 / 0)
    (found,) = check_text(MEMO)
    assert found["verdict"] == "unreadable"
    assert "guessbench itself failed" in found["why"]


SET_UPS = [
    "T = []\nfor i in range(9):\n    T.append(i - 1)\ndef f(n): return T[n]",
    "T = {}\ndef fill():\n    T['one'] = 1\nfill()\ndef f(n): return n - T['one']",
    "def fill():\n    global K\n    K = 1\nfill()\ndef f(n): return n - K",
    "def f(n): return n - K\nif __name__ == '__main__':\n    K = 1\n    print(f(int(input())))",
    "K = 1\ndef f(n): return n - K\nif __name__ == '__main__':\n    K = 7",
    "def getMoneyAmount(n): return n - 1\nn = int(input())\nassert getMoneyAmount(2) == 5\nexit()",
    "def f(n): return n - 1\ndef main():\n    print(f(int(input())))\nmain()",
    "def f(n): return n - 1\ndef show(n): print(f(n))",
    "try:\n    from math import prod\nexcept ImportError:\n    pass\nf = lambda n: prod([n - 1])",
    "def timed(g):\n    def h(n): return g(n)\n    return h\n@timed\ndef f(n: Odd): return n - 1",
    "T = [[0] * 9]\nfor row in T:\n    row[7] = 1\ndef f(n): return n - T[0][7]",
    "class Solution:\n    T = {}\n    def build(self): self.T[7] = 1\n"
    "    def getMoneyAmount(self, n): return n - self.T[7]\nSolution().build()",
    "class Base:\n    def getMoneyAmount(self, n): return self.calc(n)\n"
    "class Solution(Base):\n    def calc(self, n): return n - 1",
    "class Base:\n    def getMoneyAmount(self, n): raise NotImplementedError\n"
    "class Mine(Base):\n    def getMoneyAmount(self, n): return n - 1",
    "class Solution:\n    getMoneyAmount = lambda self, n: n - 1",
    "def less(n): return n - 1\ndef f(n, loud=False): return less(n)",
    "class Solution:\n    @staticmethod\n    def solve(n): return pow(n - 1, 1, 100)",
]


def test_each_file_has_one_solver_and_gets_its_set_up(check, tmp_path):
    for number, text in enumerate(SET_UPS):
        (tmp_path / f"{number:02}.py").write_text(text)
    results = check(tmp_path, "--max-n", 3, "--no-growth")
    assert [(r["submission"], r["why"]) for r in results] == [
        (f"{number:02}.py", "") for number in range(len(SET_UPS))
    ]


@pytest.mark.parametrize(
    ("more", "verdicts"),
    [
        ("def pairs(n): return n * (n + 1) // 2", ["right", "unclear"]),
        ("def answer(n): return least(n) + 1", ["unclear"]),
        ("def answer(n): return least(n) + (n > 5)", ["unclear"]),
        ("print(least(int(input())) + 1)", ["unclear"]),
        ("print(least(int(input())))", ["right"]),
    ],
)
def test_a_helper_is_not_convicted_and_a_wrapper_does_not_escape(check_text, more, verdicts):
    text = MEMO.replace("getMoneyAmount", "least") + more
    assert [r["verdict"] for r in check_text(text, "--max-n", 12, "--no-growth")] == verdicts


def test_a_program_that_prints_more_after_its_answer_is_unclear(check_text):
    text = LOOKUP + "n = int(input())\nprint(f'You need ${COSTS[n]} for 1..{n}.')"
    (found,) = check_text(text, "--max-n", 12, "--no-growth")
    assert (found["verdict"], "You need $0 for 1..1." in found["why"]) == ("unclear", True)


def test_a_gap_in_our_python_2_is_not_the_files_fault(check_text):
    (found,) = check_text("def getMoneyAmount(n): return min('inf', len(xrange(n - 1)))")
    assert (found["verdict"], "Python 2 translation" in found["why"]) == ("unreadable", True)
