"""What a student is shown: the first wrong range, the progress, and nothing that misleads."""

import io
import re
import sys

import pytest
from support import DATA, need, written

QUICK = ("--no-growth", "--max-n", 12)
TABLE = """def getMoneyAmount(n):
    t = [[0] * (n + 2) for _ in range(n + 2)]
    for size in range(2, n + 1):
        for lo in range(1, n - size + 2):
            hi = lo + size - 1
            t[lo][hi] = min(k + max(t[lo][k - 1], t[k + 1][hi]) for k in range(lo, hi))
    return t[1][n]
"""
RECURSION = """@cache
def pay(lo, hi):
    if lo >= hi:
        return 0
    return min(k + max(pay(lo, k - 1), pay(k + 1, hi)) for k in range(lo, hi + 1))
def getMoneyAmount(n):
    return pay(1, n)
"""


@pytest.fixture
def why(check, tmp_path):
    return lambda code: check(written(tmp_path, {"a.py": code}) / "a.py", *QUICK)[0]["why"]


@pytest.mark.parametrize(
    ("name", "first"),
    [
        (
            "empty_range",
            "`pay(1, 0)` returned inf at line 7, and an empty range costs 0.",
        ),
        ("memo_by_size", "`pay(5, 6)` returned 7 at line 9, and 5..6 costs 5."),
        ("from_zero", "`best[0][6]` holds 11. It stands for 1..7, which costs 10."),
        ("shared_rows", "With n = 5: The rows of `dp` are all one list"),
    ],
)
def test_the_why_starts_with_the_first_wrong_range(check, name, first):
    (found,) = check(DATA / "feedback" / f"{name}.py", *QUICK)
    assert found["why"].startswith(first)
    assert not re.search("line 12|hint|starting value", found["why"])


def test_the_shortest_wrong_cell_comes_first(why):
    slip = TABLE.replace("range(lo, hi))", "range(lo, hi)) // (1 + (size == 2) * (lo > 1))")
    assert why(slip).startswith("With n = 5: `t[2][3]` holds 1, and 2..3 costs 2.")


def test_a_half_open_range_is_read_as_its_author_means_it(why):
    code = """@cache
def pay(lo, end):
    if end - lo <= 2:
        return 0
    return min(k + max(pay(lo, k), pay(k + 1, end)) for k in range(lo, end))
def getMoneyAmount(n):
    return pay(1, n + 1)"""
    assert why(code).startswith(
        "With n = 5: `pay(4, 6)` returned 0 at line 4. It stands for 4..5, which costs 4."
    )


@pytest.mark.parametrize(
    "code",
    [
        RECURSION.replace("pay(1, n)", "pay(1, n + 1)"),  # every call is right as it is meant
        RECURSION.replace("pay(1, n)", "pay(0, n - 1)"),
        RECURSION.replace("lo >= hi", "hi - lo < 2").replace("k - 1", "k").replace("hi + 1", "hi"),
        RECURSION.replace("pay(1, n)", "pay(1, n) + (n > 4)"),
        TABLE.replace("t[1][n]", "t[1][n - 1]"),
        TABLE.replace("t[1][n]", "t[1][n] + (n > 4)"),
        "def getMoneyAmount(n): return n - 1",
    ],
    ids=range(7),
)
def test_where_no_one_numbering_fits_nothing_is_pointed_at(why, code):
    assert why(code).startswith("For n = ")


def test_the_progress_of_one_file_is_shown_in_a_terminal(cli, monkeypatch, tmp_path):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    slow = TABLE.replace("    return", "    __import__('time').sleep(0.11 * (n > 30))\n    return")
    cli(
        "check",
        written(tmp_path, {"a.py": slow}) / "a.py",
        "--no-growth",
        "--max-n",
        38,
        "--jobs",
        1,
    )
    assert re.search(r"right up to n = 3\d of 38, about \d+ s left", terminal.getvalue())


@pytest.mark.parametrize(
    ("name", "code", "is_advised"),
    [
        ("a.py", f"My solution to week 3:\n{TABLE}", True),
        ("a.cpp", "int getMoneyAmount(int n) { return n - 1 }", False),
        (
            "a.cpp",
            "class Solution { public: int getMoneyAmount(int n) { return 0; } };\n" * 2,
            False,
        ),
    ],
    ids=["prose", "semicolon", "twice"],
)
def test_pasting_as_text_is_advised_only_if_it_works(check, tmp_path, name, code, is_advised):
    need("c++")
    (found,) = check(written(tmp_path, {name: code}) / name, *QUICK)
    assert (found["verdict"], "check - <" in found["advice"]) == ("unreadable", is_advised)


@pytest.mark.parametrize("students", [1, 2])
def test_a_commonest_mistake_takes_two_students(cli, tmp_path, students):
    files = {f"s{k}.py": RECURSION.replace("pay(1, n)", "pay(1, n) + 1") for k in range(students)}
    output = cli("check", written(tmp_path, files | {"z.py": TABLE}), *QUICK)[1]
    assert ("Commonest" in output) == (students > 1)
