"""The check command, on the sample solutions and on ones that misbehave."""

import json
import os
import shutil

import psutil
import pytest
from support import DATA, FEWER_STEPS, is_gone, read_csv, start, wait_until

SAMPLES = DATA / "solutions"
RIGHT = [("right", None)]
VERDICTS = {
    "375. 猜数字 II.py": RIGHT,
    "cache_survives.py": RIGHT,
    "exits.py": [("error", 4)],
    "hangs.py": [("timeout", 4)],
    "imports_neighbour.py": [("unreadable", None)],  # in a class, tables.py is another's
    "judge_names.py": RIGHT,
    "lookup_table.py": [("error", 17)],
    "notebook.ipynb": RIGHT,
    "pasted_text.py": [("unreadable", None)],
    "pays_last_guess.py": [("wrong", 1)],
    "plain_function.py": RIGHT,
    "python2.py": RIGHT,
    "runs_on_import.py": RIGHT,
    "same_name_twice.py": RIGHT,
    "spare_method.py": [("wrong", 6), *RIGHT],
    "tables.py": [("unclear", 1)],
    "unfinished.py": [("unreadable", None)],
    "writeup.md": RIGHT,
    "wrong_late.py": RIGHT,  # as far as n = 20
}


def test_a_folder_of_every_form(cli, tmp_path):
    folder = tmp_path / "class"
    shutil.copytree(SAMPLES, folder, ignore=shutil.ignore_patterns("no_memo.py"))
    (folder / "README.md").write_text("# Week 3")
    before = set(folder.rglob("*"))
    flags = ("--max-n", 20, "--no-growth", "--timeout", 0.5, "--csv", tmp_path / "marks.csv")
    status, output, _ = cli("check", folder, *flags)
    assert (status, output.splitlines()[-1]) == (1, "11 of 19 students right")
    assert set(folder.rglob("*")) == before
    verdicts, notes = {}, {}
    for row in read_csv(tmp_path / "marks.csv"):
        name = row["file"].removeprefix(f"{folder}{os.sep}")
        verdicts.setdefault(name, []).append((row["verdict"], int(row["n"] or 0) or None))
        notes[name] = notes.get(name, "") + row["notes"] + row["why"]
    assert verdicts == VERDICTS
    for name, words in {
        "lookup_table.py": "IndexError: list index out of range (line 6)",
        "pasted_text.py": "(line 1)",
        "pays_last_guess.py": "`need(5, 5)` returned 5 at line 5, and 5..5 costs 0",
        "python2.py": "Python 2",
        "unfinished.py": "expected an indented block after function definition (line 3)",
    }.items():
        assert words in notes[name]


def test_a_late_failure(check):
    (found,) = check(SAMPLES / "wrong_late.py", "--no-growth")
    assert found["first_failure"] == {"n": 124, "got": 557, "want": 555}
    assert (found["verdict"], found["checked"], found["growth"]) == ("wrong", "1..124", None)
    assert "leave 1, 3, 7, 15" in found["why"]


def test_the_gap_below_a_failure_is_scanned(check, tmp_path):
    text = (SAMPLES / "wrong_late.py").read_text().replace("need(1, n)", "need(1, n) + (n > 76)")
    (tmp_path / "late.py").write_text(text)
    assert check(tmp_path / "late.py", "--no-growth")[0]["checked"] == "1..77"


@pytest.mark.usefixtures("plain_python")
def test_a_cache_that_survives_does_not_hide_cubic_growth(check):
    (found,) = check(SAMPLES / "cache_survives.py", "--max-n", 10)
    assert found["growth"] == {
        "family": "polynomial",
        "rate": pytest.approx(3, abs=0.1),
        "order": "n^3",
    }


def test_a_timeout_still_has_its_growth_named(cli):
    (found,) = json.loads(cli("check", SAMPLES / "no_memo.py", "--timeout", 0.3, "--json")[1])
    assert found["verdict"] == "timeout"
    assert found["growth"] == {
        "family": "exponential",
        "rate": pytest.approx(3, abs=0.05),
        "order": "3^n",
    }


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("bisects_crossover.py", "n^2 log n"),
        ("numpy_each_range.py", "n^3"),
        ("slices.py", "n^3"),
        ("numpy_in_place.py", ""),  # cubic, but nothing shows it yet; n^2 would be false
    ],
)
def test_the_order_of_real_solutions(check, count_up_to, name, order):
    count_up_to(250_000 if "log" in order else FEWER_STEPS)
    (found,) = check(DATA / "growth" / name, "--max-n", 10)
    assert (found["verdict"], found["growth"]["order"]) == ("right", order)


@pytest.mark.parametrize(
    ("body", "verdict", "note"),
    [
        ("return float(n - 1)", "right", "a whole number of type"),
        ("import numpy; return numpy.int32(n - 1)", "right", "a whole number of type"),
        ("return str(n - 1)", "wrong", "returned '0'"),
        ("return n > 1", "wrong", "returned False"),
        ("return 'x' * 10**8", "wrong", "returned 'xxx"),
        ("return 7 ** 10**6", "wrong", "bits"),
        ("return getMoneyAmount(n + 1)", "error", "RecursionError"),
        ("return input() + input()", "error", "EOFError"),
        ("return bytes(10**15)", "error", "out of memory"),
        ("return exit(3)", "error", "SystemExit"),
        ("return 0 * any(print('x' * 999) for _ in count())", "timeout", "within 0.5 s"),
        ("return {}['\\x1b[2J' * 10**6]", "error", "KeyError"),
    ],
)
def test_odd_behaviour_gets_a_verdict(check, tmp_path, body, verdict, note):
    (tmp_path / "odd.py").write_text(f"def getMoneyAmount(n):\n    {body}\n")
    timeout = 0.5 if verdict == "timeout" else 20
    (found,) = check(tmp_path / "odd.py", "--max-n", 3, "--no-growth", "--timeout", timeout)
    assert found["verdict"] == verdict
    assert any(note in text for text in found["notes"])
    assert len(json.dumps(found)) < 2000


def test_no_process_is_left_even_if_we_are_killed(tmp_path):
    pid_file = tmp_path / "pid"
    (tmp_path / "spawns.py").write_text(
        "import pathlib, subprocess, sys\n"
        "def getMoneyAmount(n):\n"
        "    sleep = [sys.executable, '-c', 'import time; time.sleep(60)']\n"
        "    child = subprocess.Popen(sleep, start_new_session=True)\n"
        f"    pathlib.Path({str(pid_file)!r}).write_text(str(child.pid))\n"
        "    return 9 ** 9 ** 9\n"
    )
    process = start("check", tmp_path / "spawns.py", "--timeout", 60, "--unconfined")
    child = psutil.Process(int(wait_until(lambda: pid_file.exists() and pid_file.read_text())))
    family = [child, *process.children(recursive=True)]
    process.kill()
    process.communicate()
    assert wait_until(lambda: all(map(is_gone, family)), 10)


def test_functions_that_never_match_are_unclear_until_one_is_named(check, tmp_path):
    file = tmp_path / "two.py"
    file.write_text("def double(n): return 2 * n\ndef square(n): return n * n\n")
    assert [(r["verdict"], "--entry" in r["advice"]) for r in check(file)] == [
        ("unclear", True)
    ] * 2
    for words in ([f"{file}:double"], [file, "--entry", "double"]):
        assert [(r["entry"], r["verdict"]) for r in check(*words)] == [("double", "wrong")]
    (found,) = check(file, "--entry", "solve")
    assert (found["verdict"], "(double, square)" in found["advice"]) == ("unclear", True)


@pytest.mark.parametrize("entry", ["", "plan(", "plan(10)[0]", "import os"])
def test_what_is_no_entry_is_refused(cli, entry):
    assert cli("check", SAMPLES / "plain_function.py", "--entry", entry)[0] == 2


def test_a_large_file_is_not_read(check, tmp_path):
    (tmp_path / "big.py").write_bytes(b"#" * 5_000_001)
    assert "5 MB" in check(tmp_path / "big.py")[0]["notes"][0]


@pytest.mark.skipif(os.name != "posix", reason="Windows forbids such file names")
@pytest.mark.usefixtures("brief_runs")
def test_a_file_name_stays_text(cli, tmp_path, monkeypatch, only_figures):
    only_figures("growth", "ranking", "steps")
    monkeypatch.chdir(tmp_path)
    name = "=1+1 $\\bad{$ <b>\x1b[31m.py"
    (tmp_path / name).write_text("def solve(n): return n - 1")
    output = cli("check", name, "--max-n", 3, "--no-growth", "--csv", "marks.csv")[1]
    flags = ("--quick", "--solvers", "naive", "--n", "1..3", "--budget", 0.01, "--out", "run")
    _, summary, messages = cli("run", *flags, "--with", name)
    assert "report.html has it all" in summary
    assert "\x1b" not in output + summary + messages
    assert read_csv(tmp_path / "marks.csv")[0]["file"].startswith("'=1+1")
    assert read_csv(tmp_path / "run" / "summary.csv")[-1]["solver"].startswith("'=1+1")
