"""`right` means right for every n, in the code as it was written and wherever it was kept."""

import json

import pytest
from support import DATA, KNOWN, need

JUDGING = DATA / "judging"
QUICK = ("--max-n", 12, "--no-growth")
COSTS = [KNOWN.get(n, 0) for n in range(202)]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("slip", [13, 152, 199])
def test_every_n_is_asked(check, tmp_path, slip, jobs):
    (file := tmp_path / "mine.py").write_text(
        f"getMoneyAmount = lambda n: {COSTS}[n] + (n == {slip})"
    )
    (found,) = check(file, "--no-growth", "--jobs", jobs)
    assert (found["first_failure"]["n"], found["checked"]) == (slip, f"1..{slip}")


@pytest.mark.parametrize(
    ("name", "verdicts", "student", "words"),
    [
        ("stub_beside_reference.py", ["right", "error"], "error", "NotImplementedError"),
        ("old_draft.py", ["right", "wrong"], "right", ""),
        ("float_in_range.py", ["error"], "error", "// is needed"),
        ("table_from_helper.py", ["right"], "right", ""),
        ("sized_after_input.py", ["right"], "right", "run as a program"),
        ("display_call.ipynb", ["right"], "right", ""),
        ("writefile_cell.ipynb", ["right"], "right", ""),
        ("walkthrough.md", ["right"], "right", ""),
        ("page_with_script.html", ["right"], "right", ""),
        ("wildcard/src/course/week3/Game.java", ["right"], "right", ""),
        ("title_line.java", ["unreadable"], "unreadable", "guessbench check - < FILE"),
    ],
)
def test_files_as_people_keep_them(check, name, verdicts, student, words):
    need("c++", "javac")
    results = check(JUDGING / name, *QUICK)
    assert ([r["verdict"] for r in results], results[0]["student_verdict"]) == (verdicts, student)
    assert words in json.dumps(results)


def test_a_demo_in_a_loop_leaves_the_steps_counted(check):
    need("node")
    assert check(JUDGING / "demo_loop.js", "--max-n", 12)[0]["growth"]["order"] == "n^3"


def test_c_names_the_line_of_an_overrun(check):
    need("cc", "addr2line")
    assert "out of range (line 7)" in check(JUDGING / "overrun.c", *QUICK)[0]["why"]


FILLED = """T = {}
def fill(top):
    for n in range(top + 1): T[n] = COSTS[n]
def getMoneyAmount(n):
    if n > 200: fill(n)
    return T[n] SLIP
"""
SIZED = """T = None
def getMoneyAmount(n): return T[n] SLIP
n = int(input())
T = COSTS[: n + 1]
"""
SIZED_JS = """let T = null;
function getMoneyAmount(n) { return T[n] SLIP; }
const size = +require("fs").readFileSync(process.stdin.fd ?? 0);
T = COSTS.slice(0, size + 1);
"""
FROM_A_HELPER_JS = """function copy() { return COSTS; }
const T = copy();
function getMoneyAmount(n) { return (n > 200 ? copy() : T)[n] SLIP; }
"""


@pytest.mark.parametrize(
    ("suffix", "text", "sound", "with_a_slip"),
    [
        (".py", FILLED + "fill(200)", "right", "wrong"),
        (".py", FILLED + "if __name__ == '__main__': fill(200)", "right", "wrong"),
        (".py", SIZED + "print(getMoneyAmount(n))", "right", "wrong"),
        (".py", SIZED + "print(getMoneyAmount(n), 'of', 99)", "unclear", "unclear"),
        (
            ".py",
            "getMoneyAmount = lambda n: COSTS[n] SLIP\nprint(COSTS[int(input())])",
            "right",
            "wrong",
        ),
        (".js", SIZED_JS + "console.log(getMoneyAmount(size));", "right", "wrong"),
        (".js", FROM_A_HELPER_JS, "right", "wrong"),
    ],
    ids=["filled", "in main", "sized", "says more", "unused", "sized js", "helper js"],
)
def test_leaving_code_out_makes_no_fault_and_hides_none(
    check, tmp_path, suffix, text, sound, with_a_slip
):
    need("node")
    for slip, verdict in (("", sound), ("+ (n == 7)", with_a_slip)):
        file = tmp_path / f"mine{suffix}"
        file.write_text(text.replace("COSTS", str(COSTS)).replace("SLIP", slip))
        (found,) = check(file, *QUICK)
        assert (found["verdict"], "--" in found["why"]) == (verdict, False)


@pytest.mark.parametrize(("answer", "may_be_the_cause"), [("n", False), ("lost", True)])
def test_a_reason_names_lines_left_out_only_if_they_may_be_the_cause(
    check, tmp_path, answer, may_be_the_cause
):
    (file := tmp_path / "mine.txt").write_text(
        f"Here it is.\n\ndef getMoneyAmount(n): return {answer}\nprint(getMoneyAmount(3))"
    )
    (found,) = check(file, *QUICK)
    assert found["why"].endswith("We left out lines that are not its code: 1.") == may_be_the_cause
    assert ("line 4" in found["why"], "tries it out: line 4" in str(found["notes"])) == (
        False,
        True,
    )


@pytest.mark.usefixtures("plain_python")
def test_a_table_that_is_filled_while_loading_is_right_and_a_list_is_not(check, tmp_path):
    answers = {"filled": "[pay(1, n) for n in range(65)]", "listed": [0, *KNOWN.values()][:65]}
    for name, table in answers.items():
        (tmp_path / f"{name}.py").write_text(
            "@cache\ndef pay(a, b):\n"
            " return min((k + max(pay(a, k - 1), pay(k + 1, b)) for k in range(a, b)), default=0)\n"
            f"TABLE = {table}\ndef getMoneyAmount(n): return TABLE[n]",
            encoding="utf-8",
        )
    assert [item["verdict"] for item in check(tmp_path, "--max-n", 64)] == ["right", "unclear"]
