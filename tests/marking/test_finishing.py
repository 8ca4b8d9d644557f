"""Finishing a class: decisions, the cache, several exports, and the recipes for points."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from functools import partial

import openpyxl
import pytest
from support import DATA, ROOT, need, read_csv, written

import guessbench as gb
from experiments.marking import cache, checking

RIGHT = (DATA / "runs" / "same.py").read_text(encoding="utf-8")
WRONG = "def getMoneyAmount(n): return n"
UNCLEAR = "def plan(n): return [0, 0, 1, 2, 4][n], 'a plan'"
QUICK = ("--no-growth", "--max-n", 4)
CANVAS = {"ann_11_901_a.py": RIGHT, "bo_12_902_b.py": WRONG, "josé_13_903_c.py": UNCLEAR}


def verdicts(items):
    return {item["student"]: item["student_verdict"] for item in items}


@pytest.fixture
def ran(monkeypatch):
    """The files of the students whose code was looked at, since this was last asked."""
    names, check_student = [], checking._check_student

    def spy(place, grade, judge):
        names.append(grade.student)
        check_student(place, grade, judge)

    monkeypatch.setattr(checking, "_check_student", spy)
    return lambda: {names.pop() for _ in list(names)}


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8"), (";", "utf-16")])
def test_decisions_give_an_entry_or_a_verdict(check, tmp_path, delimiter, encoding):
    folder = written(tmp_path / "class", CANVAS)
    text = "Student,Entry,Verdict,Reason\r\nJOSÉ,plan(n)[0],,\r\n12,,Right,We spoke.\r\n,,,\r\n"
    (decisions := folder / "mine.csv").write_text(text.replace(",", delimiter), encoding=encoding)
    items = check(folder, *QUICK, "--decisions", decisions, "--xlsx", tmp_path / "marks.xlsx")
    assert verdicts(items) == dict.fromkeys(["ann", "bo", "josé"], "right")
    assert [items[1][key] for key in ("verdict", "student_why")] == ["wrong", "We spoke."]
    sheet = openpyxl.load_workbook(tmp_path / "marks.xlsx").active
    assert (sheet.title, sheet["D3"].value) == ("Students", "We spoke.")
    assert [cell.value for cell in sheet["I"][1:]] == ["guessbench", "teacher", "guessbench"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("anne,,right,", "line 2: no student has the name or id 'anne'; did you mean ann?"),
        ("ann,,fine,", "'fine' is not a verdict"),
        ("ann,,right,\n11,,wrong,", "ann is also on line 2"),
        ("ann,,,Good.", "a reason, but no verdict"),
        ("ann,f(,,", "is not an entry"),
        (",,right,", "the student column is empty"),
    ],
)
def test_a_bad_decision_is_refused_before_any_work(cli, tmp_path, ran, rows, cause):
    written(tmp_path, {"d.csv": f"student,entry,verdict,reason\n{rows}"})
    folder = written(tmp_path / "class", CANVAS)
    status, _, message = cli("check", folder, "--decisions", tmp_path / "d.csv")
    assert (status, cause in message, ran()) == (2, True, set())


def test_the_decisions_are_never_written(cli, tmp_path):
    path = written(tmp_path, {"d.csv": "student,verdict\nann,right"}) / "d.csv"
    folder = written(tmp_path / "class", CANVAS)
    status, _, message = cli("check", folder, "--decisions", path, "--csv", path)
    assert (status, "would replace your decisions" in message) == (2, True)


def test_the_cache_runs_only_what_has_changed(check, tmp_path, ran, monkeypatch):
    files = CANVAS | {"di_14_904_d.py": "from cost import *\ndef getMoneyAmount(n): return C * n"}
    folder = written(tmp_path / "class", files | {"di_14_905_cost.py": "C = 0"})
    again = partial(check, "--max-n", 12, "--cache", kept := tmp_path / "cache")
    first, everyone = again(folder), {"ann", "bo", "josé", "di"}
    assert (ran(), again(folder), ran()) == (everyone, first, set())

    moved = folder.rename(tmp_path / "other")
    assert json.dumps(again(moved)) == json.dumps(first).replace(str(folder), str(moved))
    assert ran() == set()

    written(moved, {"di_14_905_cost.py": "C = 1", "d.csv": "student,entry\n13,plan(n)[0]"})
    again(moved, "--decisions", moved / "d.csv")
    assert ran() == {"di", "josé"}

    (moved / "d.csv").unlink()
    for entry in kept.iterdir():
        entry.write_bytes(entry.read_bytes().replace(b'"right"', b'"wrong"'))
    assert (verdicts(again(moved))["ann"], ran()) == ("right", {"ann"})

    again(moved, *QUICK)
    assert ran() == everyone
    monkeypatch.setattr(cache, "_guessbench", lambda: ["a later one"])
    again(moved, *QUICK)
    assert ran() == everyone


def test_the_cache_knows_each_students_tools(check, tmp_path, ran, monkeypatch):
    need("cc")
    files = {"ann.py": RIGHT, "bo.c": "int getMoneyAmount(int n) { return n; }"}
    folder = written(tmp_path, files | {"cy.py": f"import not_installed\n{RIGHT}"})
    for expected in ({"ann", "bo", "cy"}, {"cy"}):
        assert len(check(folder, *QUICK, "--cache", folder / "cache")) == 3
        assert ran() == expected
    monkeypatch.setenv("CC", "cc -g")
    check(folder, *QUICK, "--cache", folder / "cache")
    assert ran() == {"bo", "cy"}


def test_the_cache_carries_on_after_ctrl_c(cli, tmp_path, ran, monkeypatch):
    def interrupt(_):
        monkeypatch.setattr("experiments.marking.terminal.describe", lambda _: "")
        raise KeyboardInterrupt

    monkeypatch.setattr("experiments.marking.terminal.describe", interrupt)
    words = ("check", written(tmp_path / "class", CANVAS), *QUICK, "--cache", tmp_path / "cache")
    assert (cli(*words, "--jobs", 1)[0], "ann" in ran()) == (130, True)
    assert "1 of 3 students right" in cli(*words)[1]
    assert "josé" in (second := ran())
    assert "ann" not in second


def test_the_export_named_last_replaces_the_earlier(check, tmp_path):
    first = written(tmp_path / "first", CANVAS)
    late = written(tmp_path / "late", {"bo_LATE_12_950_b.py": RIGHT, "ann_99_951_a.py": WRONG})
    assert verdicts(check(first, late, *QUICK)) == {
        "ann (11)": "right",
        "josé": "unclear",
        "ann (99)": "wrong",
        "bo": "right",
    }
    assert verdicts(check(late, first, *QUICK))["bo"] == "wrong"


def test_a_decision_from_before_a_resubmission_is_refused(cli, check, tmp_path):
    first = written(tmp_path / "first", CANVAS)
    late = written(tmp_path / "late", {"ann_LATE_11_950_a.py": WRONG, "ann_99_951_a.py": WRONG})
    path = written(tmp_path, {"d.csv": "student,verdict\n11,right"}) / "d.csv"
    words = (first, late, *QUICK, "--decisions", path)
    (ann,) = (item for item in check(*words) if item["id"] == "11")
    assert ("new work" in ann["advice"], ann["student_why"].endswith("right.")) == (True, True)
    os.utime(path, (1, 1))
    assert "is newer than your decisions" in cli("check", *words)[2]
    path.write_text("student,verdict\nann,right", encoding="utf-8")
    assert "'ann' fits ann (" in cli("check", *words)[2]


def test_canvas_keeps_each_file_and_each_groups_number(check, tmp_path):
    files = {"team_1_11_901_part-1.py": RIGHT, "team_1_11_902_part-2.py": "x = 1"}
    files |= {"team_2_12_903_a.py": WRONG, "ann_13_904_375_sol.py": RIGHT}
    files |= {"bo_14_905_t-1.json": "[0, 0, 1, 2, 4]"}
    files |= {"bo_14_906_b.py": "getMoneyAmount = lambda n: eval(open('t-1.json').read())[n]"}
    items = check(written(tmp_path, files), *QUICK)
    assert {(item["student"], item["id"], item["verdict"]) for item in items} == {
        *[("team_1", "11", "right"), ("team_2", "12", "wrong")],
        *[("ann", "13", "right"), ("bo", "14", "right")],
    }


@pytest.fixture
def recipe(tmp_path, monkeypatch):
    """Save the recipe under a heading of the docs. Its check is a quick one."""
    monkeypatch.chdir(tmp_path)
    check = partial(gb.check, max_n=4, growth=False)
    monkeypatch.setattr(gb, "check", lambda target, require=None: check(target))
    page = (ROOT / "docs" / "gradebooks.md").read_text(encoding="utf-8")

    def saved(heading, name="recipe.py"):
        code = re.search(rf"(?s)## {heading}.*?```python\n(.*?)```", page)[1]
        return str(written(tmp_path, {name: code}) / name)

    return saved


def test_the_recipe_for_canvas(recipe, tmp_path):
    shutil.make_archive("submissions", "zip", written(tmp_path / "class", CANVAS))
    runpy.run_path(recipe("Canvas"))
    assert (tmp_path / "grades.csv").read_text(encoding="utf-8").splitlines() == [
        *("Student,ID,Section,Guessing game (1234)", "ann,11,,10", "bo,12,,0")
    ]


def test_the_recipe_for_moodle(recipe, tmp_path):
    texts = enumerate((RIGHT, WRONG, UNCLEAR), start=1)
    files = {f"Student {k}_{k}_assignsubmission_file/a.py": text for k, text in texts}
    shutil.make_archive("submissions", "zip", written(tmp_path / "class", files))
    rows = "".join(f"Participant {k},Student {k},,\n" for k in range(1, 5))
    written(tmp_path, {"worksheet.csv": f"\ufeffIdentifier,Name,Grade,Feedback comments\n{rows}"})
    runpy.run_path(recipe("Moodle"))
    grades = read_csv(tmp_path / "grades.csv")
    assert [row["Grade"] for row in grades] == ["10", "0", "", ""]
    assert grades[1]["Feedback comments"].startswith("For n = 1")


@pytest.mark.parametrize(
    ("code", "score", "said"), [(RIGHT, 10, "right"), (UNCLEAR, 0, "Not marked yet")], ids="ru"
)
def test_the_recipe_for_gradescope(recipe, tmp_path, code, score, said):
    written(tmp_path, {"submission/z.py": code, "submission/a.txt": "My notes.", "results/x": ""})
    runpy.run_path(recipe("Gradescope"))
    results = json.loads((tmp_path / "results" / "results.json").read_bytes())
    assert (results["score"], results["output"].startswith(said)) == (score, True)


def test_the_recipe_for_pytest(recipe, tmp_path):
    path = recipe("A student's own pytest", "test_mine.py")
    written(tmp_path, {"mine.py": WRONG})
    done = subprocess.run([sys.executable, "-m", "pytest", path], capture_output=True, text=True)
    assert (done.returncode, "For n = 1 it" in done.stdout) == (1, True)
    written(tmp_path, {"mine.py": RIGHT})
    runpy.run_path(path)["test_my_solution"]()
