"""Finishing a class: decisions, the cache, several exports, and the recipes for points."""

import json
import random
import re
import runpy
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import openpyxl
import pytest
from support import DATA, ROOT, need, read_csv, written

import guessbench as gb
from experiments.marking import cache, checking
from experiments.marking.students import find_students

MARKS = DATA / "marks"
RIGHT = (DATA / "runs" / "same.py").read_text(encoding="utf-8")
WRONG = "def getMoneyAmount(n): return str(n)"  # a wrong number would earn 20 calls for a hint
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
        ("ann,a.py,,", "add its function, as in a.py:getMoneyAmount"),
        ("ann,,right,\n0011,,wrong,", "ann is also on line 2"),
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


def test_the_cache_keeps_only_right_results_and_only_while_nothing_changes(
    check, tmp_path, ran, monkeypatch
):
    monkeypatch.setattr("experiments.measure.ladder.RUNGS", (8,))
    files = CANVAS | {
        "di_14_904_d.py": f"from cost import *\n{RIGHT}",
        "di_14_905_cost.py": "C = 0",
    }
    folder, failing = written(tmp_path / "class", files), {"bo", "josé"}
    (kept := tmp_path / "cache").mkdir(mode=0o755)
    again = partial(check, "--max-n", 12, "--cache", kept)
    first, everyone = again(folder), {"ann", "di", *failing}
    assert (ran(), again(folder), ran()) == (everyone, first, failing)
    assert [file.stat().st_mode & 0o077 for file in kept.iterdir()] == [0, 0]

    moved = folder.rename(tmp_path / "other")
    assert json.dumps(again(moved)) == json.dumps(first).replace(str(folder), str(moved))
    assert ran() == failing

    written(moved, {"di_14_905_cost.py": "C = 1"})
    again(moved)
    assert ran() == {"di", *failing}

    for entry in kept.iterdir():
        entry.write_bytes(entry.read_bytes().replace(b'"right"', b'"wrong"'))
    assert (verdicts(again(moved))["ann"], ran()) == ("right", everyone)

    assert (verdicts(again(moved, "--require", "n"))["ann"] != "right", ran()) == (True, everyone)
    monkeypatch.setattr(cache, "_guessbench", lambda: ["a later one"])
    again(moved)
    assert ran() == everyone


def test_the_cache_knows_each_students_tools(check, tmp_path, ran, monkeypatch):
    need("cc")
    code = "int getMoneyAmount(int n) { return n - 1 + n / 4; }"
    folder = written(tmp_path, {"ann.py": RIGHT, "bo.c": code})
    for expected in ({"ann", "bo"}, set()):
        assert len(check(folder, *QUICK, "--cache", folder / "cache")) == 2
        assert ran() == expected
    monkeypatch.setenv("CC", "cc -g")
    check(folder, *QUICK, "--cache", folder / "cache")
    assert ran() == {"bo"}


@pytest.mark.parametrize(
    ("module", "text", "suffix", "code"),
    [
        (
            "lib/given.py",
            "ONE = {}",
            "py",
            "from given import ONE\ndef getMoneyAmount(n): return n - ONE",
        ),
        (
            "class/node_modules/given.js",
            "exports.ONE = {}",
            "js",
            "function getMoneyAmount(n) { return n - require('given').ONE; }",
        ),
    ],
    ids=["PYTHONPATH", "node_modules"],
)
def test_the_cache_knows_a_module_that_was_handed_out(
    check, tmp_path, monkeypatch, module, text, suffix, code
):
    need("node")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", "lib")
    written(tmp_path, {f"class/ann.{suffix}": code, f"class/bo.{suffix}": code})
    for one, verdict in ((1, "right"), (22, "wrong")):
        written(tmp_path, {module: text.format(one)})
        items = check(
            tmp_path / "class", "--no-growth", "--max-n", 3, "--cache", tmp_path / "cache"
        )
        assert set(verdicts(items).values()) == {verdict}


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
    assert list(verdicts(check(first, late, *QUICK))) == ["ann (11)", "bo", "josé", "ann (99)"]
    assert verdicts(check(late, first, *QUICK))["bo"] == "wrong"


def test_a_decision_holds_only_for_the_work_that_it_is_about(check, tmp_path):
    def bo(row, *exports):
        path = written(tmp_path, {"d.csv": f"student,verdict,reason,work\nbo,{row}"}) / "d.csv"
        (item,) = (
            each for each in check(*exports, *QUICK, "--decisions", path) if each["id"] == "12"
        )
        return item

    first = written(tmp_path / "first", CANVAS)
    late = written(tmp_path / "late", {"bo_LATE_12_950_b.py": RIGHT})
    old = bo("wrong,Private,", first)
    assert (old["student_verdict"], old["decided_by"]) == ("wrong", "teacher")
    for row in ("wrong,Private,", f"wrong,Private,{old['work']}", f"right,Private,{old['work']}"):
        new = bo(row, first, late)
        assert (new["student_verdict"], new["decided_by"]) == ("unclear", "guessbench")
        assert (f"put {new['work']} in" in new["advice"], "Private" in str(new)) == (True, False)
    assert bo(f"wrong,Copied,{new['work']}", first, late)["student_why"] == "Copied"
    zipped = shutil.make_archive(tmp_path / "late", "zip", late)
    assert bo("right,,", zipped)["work"] == new["work"]


def test_an_entry_may_name_its_file(check, cli, tmp_path):
    words = (MARKS / "two_files", *QUICK, "--decisions", tmp_path / "d.csv")
    for file, verdict in (("final.py", "right"), ("old.py", "wrong")):
        written(tmp_path, {"d.csv": f"student,entry\none,{file}:getMoneyAmount"})
        assert verdicts(check(*words))["one"] == verdict
    written(tmp_path, {"d.csv": "student,entry\none,last.py:getMoneyAmount"})
    assert "one has no file 'last.py': there are final.py, old.py" in cli("check", *words)[2]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("open_quote", "line 2: a quote is not closed"), ("other_header", "the column new_verdict")],
)
def test_a_decisions_file_that_would_be_misread_is_refused(cli, name, cause):
    folder = MARKS / "decisions"
    status, _, message = cli("check", folder / "class", "--decisions", folder / f"{name}.csv")
    assert (status, cause in message) == (2, True)


def test_a_reason_may_take_several_lines_and_a_guessed_encoding_is_named(cli, tmp_path):
    text = 'student,verdict,reason\r\nbo,right,"Très bien,\r\nmais déjà en retard, à côté."\r\n'
    (path := tmp_path / "d.csv").write_bytes(text.encode("cp1252"))
    words = (written(tmp_path / "class", CANVAS), *QUICK, "--decisions", path, "--json")
    _, output, messages = cli("check", *words)
    assert json.loads(output)[1]["student_why"].startswith("Très bien,\nmais")
    assert "does not say its encoding, and was read as" in messages


def test_every_row_that_needs_a_decision_is_yellow(cli, tmp_path):
    cli("check", written(tmp_path / "class", CANVAS), *QUICK, "--xlsx", tmp_path / "m.xlsx")
    for sheet in openpyxl.load_workbook(tmp_path / "m.xlsx"):
        ((rule,),) = (each.rules for each in sheet.conditional_formatting)
        letters = dict(re.findall(r'\$([A-Z])2(?:=|<>)"(\w+)"', rule.formula[0]))
        verdict = "student_verdict" if sheet.title == "marks" else "verdict"
        assert [sheet[f"{letter}1"].value for letter in letters] == [verdict, "decided_by"]
        assert '"unclear"' in rule.formula[0]
        assert '"unreadable"' in rule.formula[0]


def test_groups_and_teams_are_neither_merged_nor_lost(tmp_path):
    def students(folder, *exports):
        found = find_students([MARKS / folder / each for each in exports], tmp_path).students
        return {each.name: (each.id, Path(each.files[0].shown).parent.name) for each in found}

    groups = students("canvas_groups", "first", "second", "late")
    assert list(groups) == ["owls", "red_1", "team_1", "team_2", "blue_1", "foxes"]
    assert (groups["red_1"], groups["team_1"]) == (("501", "first"), ("503", "late"))
    assert len(students("gradescope_teams", "first", "late")) == 3


def export_of(system, people, attempt):
    """The files of one export, each holding the number of its owner."""
    files, records = {}, ""
    for number, name, has_id in people:
        own, serial = 500 + number, 9000 + 100 * attempt + number
        if system == "canvas":
            files[f"{name}_{own}_{serial}_375.py"] = str(number)
        elif system == "moodle":
            files[f"{name}_{own}_assignsubmission_file/a.py"] = str(number)
        elif system == "blackboard":
            stem = f"Lab_1_{name}_{own}_attempt_2026-04-2{attempt}-06-34-13"
            files |= {f"{stem}_a.py": str(number)}
            files |= {f"{stem}.txt": f"Name: {name} ({name}_{own})\n"} if has_id else {}
        else:
            files[f"submission_{serial}/a.py"] = str(number)
            person = f"  - :name: {name}\n    :sid: {own if has_id else ''}\n"
            records += f"submission_{serial}:\n  :submitters:\n" + person * (1 + number % 2)
    return files | ({"submission_metadata.yml": records} if records else {})


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "gradescope"])
def test_everyone_who_handed_in_has_exactly_one_row(tmp_path, system, seed):
    draw, names = random.Random(seed), ["ann", "bo", "red_1", "blue_1", "team_1", "team_12", "lee"]
    people = [(k, draw.choice(names), draw.random() < 0.7) for k in range(draw.randint(3, 9))]
    cut = draw.randrange(1, len(people))
    again = [each for each in people[:cut] if each[2] and draw.random() < 0.5]
    exports = [
        written(tmp_path / str(attempt), export_of(system, own, attempt))
        for attempt, own in enumerate((people[:cut], people[cut:] + again))
    ]
    rows = [
        (int(file.path.read_text()), Path(file.shown).relative_to(tmp_path).parts[0])
        for student in find_students(exports, tmp_path).students
        for (file,) in [[file for file in student.files if file.path.suffix == ".py"]]
    ]
    assert sorted(rows) == [(p[0], "1" if p[0] >= cut or p in again else "0") for p in people]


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
    """Save the recipe under a heading of the docs. Any check that it makes is a quick one."""
    monkeypatch.chdir(tmp_path)
    check = partial(gb.check, max_n=4, growth=False)
    monkeypatch.setattr(gb, "check", lambda target, require=None, **more: check(target, **more))
    page = (ROOT / "docs" / "gradebooks.md").read_text(encoding="utf-8")

    def saved(heading, name="recipe.py"):
        code = re.search(rf"(?s)## {heading}.*?```python\n(.*?)```", page)[1]
        return str(written(tmp_path, {name: code}) / name)

    return saved


def test_the_recipe_for_canvas(recipe, tmp_path):
    gb.check(written(tmp_path / "class", CANVAS), csv="marks.csv")
    top = "Student,ID,Section,Guessing game (1234)\n    Points Possible,,,10\n"
    written(tmp_path, {"gradebook.csv": f"{top}Ann,11,A,\nBo,12,A,\nJo,13,A,\nCy,14,A,7\n"})
    runpy.run_path(recipe("Canvas"))
    assert (tmp_path / "grades.csv").read_text(encoding="utf-8").splitlines() == [
        *("Student,ID,Section,Guessing game (1234)", "Ann,11,A,10", "Bo,12,A,0")
    ]
    written(tmp_path, {"gradebook.csv": f"{top}Ann,11,A,\nJo,13,A,\n"})
    with pytest.raises(SystemExit, match="bo"):
        runpy.run_path(recipe("Canvas"))


def test_the_recipe_for_moodle(recipe, tmp_path):
    texts = enumerate((RIGHT, WRONG, UNCLEAR), start=1)
    files = {f"Student {k % 2}_{k}_assignsubmission_file/a.py": text for k, text in texts}
    gb.check(written(tmp_path / "class", files), csv="marks.csv")
    rows = "".join(f"Participant {k},Stu'dent_{k % 2},,\n" for k in range(1, 5))
    written(tmp_path, {"worksheet.csv": f"\ufeffIdentifier,Name,Grade,Feedback comments\n{rows}"})
    runpy.run_path(recipe("Moodle"))
    grades = read_csv(tmp_path / "grades.csv")
    assert [row["Grade"] for row in grades] == ["10", "0", "", ""]
    assert "For n = 1" in grades[1]["Feedback comments"]


def test_the_recipe_for_moodle_gives_a_teams_mark_to_its_members(recipe, tmp_path):
    gb.check(MARKS / "moodle_teams" / "submissions", csv="marks.csv")
    worksheet = (MARKS / "moodle_teams" / "worksheet.csv").read_text()
    written(tmp_path, {"worksheet.csv": worksheet})
    runpy.run_path(recipe("Moodle"))
    assert [row["Grade"] for row in read_csv(tmp_path / "grades.csv")] == ["0", "10", "10", "0"]
    written(tmp_path, {"worksheet.csv": worksheet.replace(",Group,", ",Gruppe,")})
    with pytest.raises(SystemExit, match="Team A"):
        runpy.run_path(recipe("Moodle"))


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
