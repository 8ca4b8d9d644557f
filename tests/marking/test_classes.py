"""A whole class in one command: folders, zips, and the marks as files."""

import io
import json
import os
import random
import shutil
import signal
import zipfile
from functools import partial
from pathlib import Path

import openpyxl
import pytest
from support import DATA, need, read_csv, start, wait_until

from experiments.solutions.archives import Unpacker

RIGHT, WRONG = "def getMoneyAmount(n): return n - 1", "def getMoneyAmount(n): return n"
QUICK = ("--max-n", 3, "--no-growth")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


CLASS = {
    "__MACOSX/._x.py": "\0",
    "README.md": "# Week 3",
    "José/a.py": "from tables import ONE\ndef f(n): return n - ONE",
    "José/tables.py": "ONE = 1",
    "José/test_a.py": "def brute(n): return [0, 0, 1, 2, 4][n]",
    "王伟/work.zip": zipped({"src/mine.py": WRONG, "notes.md": "Hello"}),
    "ann.py": RIGHT,
    "ann.pdf": "%PDF",
    "bo.docx": "PK",
    "broken.zip": "not a zip",
    "empty/": "",
    "only_tests/test_mine.py": "assert True",
    "starter/mine.py": RIGHT,
    "starter/task.py": "def getMoneyAmount(n):\n    raise NotImplementedError",
    "twice.py": f"{WRONG}\n{RIGHT}",
    "two/old.py": RIGHT,
    "two/README.md": "```python\ndef getMoneyAmount(n): pass\n```",
    "two/tests/test_new.py": "import new",
    "two/new.py": "def getMoneyAmount(n:",
    "../escapes.py": RIGHT,
    "=1+1.py": RIGHT,
}
MARKS = [
    ("=1+1", "right"),
    ("José", "right"),
    ("ann", "right"),
    ("bo", "unreadable"),
    ("broken", "unreadable"),
    ("empty", "unreadable"),
    ("escapes", "right"),
    ("only_tests", "unreadable"),
    ("starter", "right"),
    ("twice", "wrong"),
    ("twice", "right"),
    ("two", "unreadable"),
    ("two", "right"),
    ("王伟", "wrong"),
]


def verdicts(results):
    return [(result["student"], result["verdict"]) for result in results]


@pytest.mark.parametrize(("jobs", "wrapper"), [(1, ""), (3, "class/"), (2, "export/week 3/")])
def test_nobody_vanishes_and_no_helper_fails(cli, tmp_path, jobs, wrapper):
    archive = tmp_path / "class.zip"
    archive.write_bytes(zipped({wrapper + name: text for name, text in CLASS.items()}))
    flags = ("--jobs", jobs, "--json", "--list-skipped")
    status, output, messages = cli("check", archive, *QUICK, *flags)
    results = json.loads(output)
    assert (status, verdicts(results)) == (1, MARKS)
    assert all(r["why"] for r in results if r["verdict"] != "right")
    assert results[-1]["file"].endswith(str(Path("王伟/work.zip/src/mine.py")))
    assert "task.py: an empty stub" in messages
    assert "taken for a class" in messages
    assert messages.endswith("1 wrong, 5 unreadable\n6 of 12 students right\n")
    assert list(tmp_path.iterdir()) == [archive]


EXPORTS = {
    "same_prefix": {
        "hw_1_four": "unreadable",
        "hw_1_one": "right",
        "hw_1_three": "unreadable",
        "hw_1_two": "unreadable",
    },
    "clutter": {"one": "right", "three": "right", "two": "wrong"},
    "blackboard": {"Student one": "right", "Student three": "unreadable", "Student two": "wrong"},
    "canvas": dict.fromkeys(["five", "four", "one", "three", "two"], "right"),
    "canvas_anonymous": {"Qw7Er": "right", "Zz9Yy": "wrong", "aB3xZ": "right"},
    "moodle": {"Student One": "right", "Student Two": "right"},
}


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("name", EXPORTS)
def test_exports(check, tmp_path, name, as_zip):
    need(*(["c++", "javac"] if name == "canvas" else []))
    folder = DATA / "exports" / name
    given = shutil.make_archive(tmp_path / "class", "zip", folder) if as_zip else folder
    assert set(verdicts(check(given, "--max-n", 12, "--no-growth"))) == EXPORTS[name].items()


def test_gradescope_with_namesakes_and_a_pair(check, tmp_path):
    names = "".join(
        f"submission_{number}:\n  :submitters:\n"
        + "".join(f"  - :name: {name}\n    :sid: '1'\n" for name in people)
        + "  :created_at: !ruby/object:Time 2026-04-21 06:34:13.000000000 Z\n"
        for number, people in ((7, ["Ann"]), (8, ["Ann"]), (9, ["Bo", "Cy"]))
    )
    files = {"submission_7/a.py": RIGHT, "submission_8/a.py": WRONG, "submission_9/a.py": RIGHT}
    files["submission_metadata.yml"] = names
    (tmp_path / "c.zip").write_bytes(zipped({f"export/{k}": v for k, v in files.items()}))
    found = verdicts(check(tmp_path / "c.zip", *QUICK))
    assert found == [("Ann (7)", "right"), ("Ann (8)", "wrong"), ("Bo and Cy", "right")]


def test_blackboard_takes_the_last_attempt_and_its_typed_text(check, tmp_path):
    typed = "<p>def getMoneyAmount(n):</p><p>&nbsp; &nbsp; return n - 1 if n &gt; 0 else 0</p>"
    (tmp_path / "Lab_ann_attempt_2026-04-20-06-34-13_a.py").write_text(WRONG)
    (tmp_path / "Lab_ann_attempt_2026-04-21-06-34-13.txt").write_text(
        f"Name: Ann Lee (ann)\nSubmission Field:\n{typed}\n\nComments:\nNone, really."
    )
    assert verdicts(check(tmp_path, *QUICK)) == [("Ann Lee", "right")]


LAYOUTS = {
    "files": "hw_1_{name}{suffix}",
    "numbered": "lab_3_{id}_{name}{suffix}",
    "folders": "{name}/work{suffix}",
    "canvas": "{name}_LATE_{id}_9{id}_work-1{suffix}",
    "moodle": "Same Name_{id}_assignsubmission_file/work{suffix}",
    "blackboard": "Lab_3_{name}_attempt_2026-04-21-06-34-13_work{suffix}",
    "gradescope": "submission_{id}/test{suffix}",
}
HANDED_IN = [(".py", RIGHT)] * 4 + [(".py", WRONG), (".py", "def f(:"), (".py", ""), (".zip", "no")]
HANDED_IN += [(suffix, "<p>hello</p>") for suffix in (".png", ".tgz", ".html", ".txt", ".h", "")]


@pytest.mark.parametrize("seed", range(3 * len(LAYOUTS)))
def test_each_person_has_a_row_and_status_0_means_that_all_are_right(cli, tmp_path, seed):
    draw, layout = random.Random(seed), list(LAYOUTS.values())[seed % len(LAYOUTS)]
    work = [(".py", RIGHT), *draw.choices(HANDED_IN, k=draw.randint(1, 3))]
    wrapper, files = draw.choice(["", "a/", "a/b/"]), {}
    for number, (suffix, text) in enumerate(work):
        name = wrapper + layout.format(name="pqrs"[number] * 2, id=100 + number, suffix=suffix)
        files[name] = text
        if "/" in layout and (clutter := draw.choice(["", "pyvenv.cfg", "node_modules/x/i.js"])):
            files[f"{name.rpartition('/')[0]}/{clutter}"] = "("
    (given := tmp_path / "class.zip").write_bytes(zipped(files))
    if draw.random() < 0.5:
        shutil.unpack_archive(given, given := tmp_path / "class")
    status, output, _ = cli("check", given, *QUICK, "--json")
    results, right = json.loads(output), sum(text == RIGHT for _, text in work)
    assert len({result["student"] for result in results}) == len(results) == len(work)
    assert sum(result["verdict"] == "right" for result in results) == right
    assert (status == 0) == (right == len(work))


@pytest.mark.parametrize(
    ("mains", "students", "words"),
    [(["main"], ["work"], "one person's project"), (["ann", "bo"], ["ann", "bo"], "a class")],
)
def test_entries_that_use_one_another(cli, tmp_path, mains, students, words):
    (folder := tmp_path / "work").mkdir()
    (folder / "tools.py").write_text("ONE = 1")
    for name in mains:
        (folder / f"{name}.py").write_text("from tools import ONE\ndef f(n): return n - ONE")
    status, output, messages = cli("check", folder, *QUICK, "--json")
    assert (status, verdicts(json.loads(output))) == (0, [(name, "right") for name in students])
    assert f"taken for {words}" in messages


def test_one_students_trouble_is_theirs_alone(check, tmp_path, monkeypatch):
    monkeypatch.setattr("experiments.marking.students.Unpacker", partial(Unpacker, entries=5))
    modules = {f"node_modules/{number}.js": "" for number in range(9)}
    files = {"a.zip": zipped(modules | {"a.py": RIGHT}), "b/b.py": RIGHT, "b/shot.png": "PICTURE"}
    files |= {"c/c.py": RIGHT + " # CODE", **{f"b/{name}": "" for name in modules}}
    content = (
        zipped(files, zipfile.ZIP_STORED).replace(b"PICTURE", b"picture").replace(b"CODE", b"code")
    )
    (tmp_path / "c.zip").write_bytes(content)
    results = check(tmp_path / "c.zip", *QUICK)
    assert verdicts(results) == [("a", "right"), ("b", "right"), ("c", "unreadable")]
    assert "damaged" in results[-1]["why"]


def test_a_data_file_in_a_zip_is_unpacked_if_the_code_names_it(check, tmp_path):
    code = "def getMoneyAmount(n): return n - int(open('one.dat').read())"
    (tmp_path / "c.zip").write_bytes(zipped({"a/a.py": code, "a/one.dat": "1", "b.py": RIGHT}))
    assert verdicts(check(tmp_path / "c.zip", *QUICK)) == [("a", "right"), ("b", "right")]


def test_the_gradebook_and_an_earlier_one(cli, tmp_path):
    (tmp_path / "ann.py").write_text(f"{WRONG}\n{RIGHT}")
    (tmp_path / "bo.py").write_text(WRONG)
    (tmp_path / "marks.xlsx").write_text("the teacher's grades")
    for _ in range(2):
        _, output, messages = cli("check", tmp_path, *QUICK, "--xlsx", tmp_path / "marks.xlsx")
    assert (output.endswith("1 of 2 students right\n"), "marks.old2.xlsx" in messages) == (
        True,
        True,
    )
    assert (tmp_path / "marks.old1.xlsx").read_text() == "the teacher's grades"
    header, ann, bo = openpyxl.load_workbook(tmp_path / "marks.xlsx")["Students"].rows
    assert [cell.value for cell in header] == ["student", "verdict", "growth", "why", "files"]
    assert [cell.value for cell in ann] == ["ann", "right", None, None, "ann.py"]
    assert (bo[1].value, bo[3].alignment.wrap_text, "n = 1" in bo[3].value) == ("wrong", True, True)


def test_the_gradebook_names_the_function_that_fails(cli, tmp_path):
    other = WRONG.replace("getMoneyAmount", "get_money_amount")
    (tmp_path / "ann.py").write_text(f"{RIGHT}\n{other}")
    cli("check", tmp_path, *QUICK, "--xlsx", tmp_path / "marks.xlsx")
    why = openpyxl.load_workbook(tmp_path / "marks.xlsx")["Students"]["D2"].value
    assert why.startswith("get_money_amount: For n = 1")
    assert why.endswith("and right: getMoneyAmount.")


def test_an_output_that_cannot_be_written_costs_no_other(cli, tmp_path):
    (tmp_path / "mine.py").write_text(RIGHT)
    (tmp_path / "marks.csv.draft").mkdir()
    flags = ("--json", "--csv", tmp_path / "marks.csv", "--xlsx", tmp_path / "marks.xlsx")
    status, output, messages = cli("check", tmp_path / "mine.py", *QUICK, *flags)
    assert (status, json.loads(output)[0]["verdict"]) == (1, "right")
    assert ("marks.csv could not be written" in messages, (tmp_path / "marks.xlsx").exists()) == (
        True,
        True,
    )


def test_the_marks_as_files(cli, tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"=José.py": WRONG, "http:x.py": RIGHT}))
    flags = ("--csv", tmp_path / "marks.csv", "--xlsx", tmp_path / "marks.xlsx")
    cli("check", tmp_path / "class.zip", *QUICK, *flags)
    header, first, _ = openpyxl.load_workbook(tmp_path / "marks.xlsx").active.rows
    cells = {
        name.value: (cell.value, cell.data_type) for name, cell in zip(header, first, strict=True)
    }
    assert (cells["submission"], cells["got"], cells["want"]) == (
        ("=José.py", "s"),
        (1, "n"),
        (0, "n"),
    )
    row = read_csv(tmp_path / "marks.csv")[0]
    assert list(row) == list(cells)
    assert ",".join(row).startswith("file,entry,verdict,n,got,want,checked,family,rate,notes,")
    assert (row["submission"], row["language"]) == ("'=José.py", "python")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_name_whose_encoding_is_not_marked(cli, tmp_path, encoding):
    name = "王伟".encode(encoding)
    (tmp_path / "c.zip").write_bytes(
        zipped({"?" * len(name) + ".py": RIGHT}).replace(b"?" * len(name), name)
    )
    assert (
        json.loads(cli("check", tmp_path / "c.zip", *QUICK, "--json")[1])[0]["submission"]
        == "王伟.py"
    )


@pytest.mark.parametrize("allowance", [{"size": 50}, {"entries": 1}])
def test_a_zip_past_a_limit_is_refused(cli, tmp_path, monkeypatch, allowance):
    monkeypatch.setattr("experiments.marking.students.Unpacker", partial(Unpacker, **allowance))
    (tmp_path / "c.zip").write_bytes(zipped({"a.py": RIGHT, "b.py": RIGHT}))
    status, output, message = cli("check", tmp_path / "c.zip")
    assert (status, output, "the limit" in message) == (2, "", True)


def test_zips_are_opened_three_deep(cli, tmp_path):
    deep = zipped({"3.zip": zipped({"mine.py": RIGHT})})
    (tmp_path / "c.zip").write_bytes(zipped({"a.zip": deep, "b.zip": zipped({"b.zip": deep})}))
    results = json.loads(cli("check", tmp_path / "c.zip", *QUICK, "--json")[1])
    assert [r["verdict"] for r in results] == ["right", "unreadable"]
    assert "at most 3 deep" in results[1]["why"]


def test_pasted_code(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(RIGHT.encode())))
    assert cli("check", "-", *QUICK)[:2] == (0, "-: getMoneyAmount\n  right for n = 1..3\n\n")


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(("middle", "kept"), [(RIGHT, ["b.py"]), ("def f(:", ["b.py"]), (None, [])])
def test_ctrl_c_keeps_the_results_so_far_and_the_earlier_file(tmp_path, middle, kept):
    folder, marks = tmp_path / "class", tmp_path / "marks.csv"
    folder.mkdir()
    marks.write_text("earlier")
    hangs = "def getMoneyAmount(n):\n  open({!r}, 'w')\n  while True: pass".format
    for name, text in {
        "a": hangs(str(tmp_path / "a")),
        "b": middle,
        "c": hangs(str(tmp_path / "c")),
    }.items():
        if text:
            (folder / f"{name}.py").write_text(text)
    words = ("check", folder, *QUICK, "--jobs", 2, "--timeout", 99, "--csv", marks)
    process = start(*words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until((tmp_path / "c").exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (process.returncode, [row["submission"] for row in read_csv(marks)]) == (130, kept)
    assert (tmp_path / "marks.old1.csv" if kept else marks).read_text() == "earlier"


def test_the_exports_of_sections_are_opened(cli, tmp_path):
    (tmp_path / "one.zip").write_bytes(zipped({"ann_1_11_a.py": RIGHT, "dee_2_12_a.pdf": "%PDF"}))
    for name in ("eve.py", "eve (1).py"):
        (tmp_path / name).write_text(RIGHT)
    status, output, _ = cli("check", tmp_path, *QUICK)
    assert (status, output.splitlines()[-1]) == (1, "2 of 3 students right")


def test_a_folder_that_may_be_a_group_is_named(cli, tmp_path):
    (file := tmp_path / "a.zip").write_bytes(
        zipped({"ann.py": RIGHT, "late/cy.py": RIGHT, "late/dee.pdf": "%PDF"})
    )
    assert "taken for one person: late." in cli("check", file, *QUICK)[1]
