"""A whole class in one command: folders, zips, and the marks as files."""

import io
import json
import os
import random
import shutil
import signal
import struct
import zipfile
import zlib
from collections import Counter
from functools import partial
from pathlib import Path

import openpyxl
import pytest
from support import DATA, need, read_csv, start, wait_until

from experiments.marking.students import find_students
from experiments.solutions.archives import Unpacker

RIGHT = "def getMoneyAmount(n): return n - 1"
WRONG = "def getMoneyAmount(n): return str(n)"  # a wrong number would earn 20 calls for a hint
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
    ("only_tests", "unclear"),
    ("starter", "right"),
    ("starter", "error"),  # a stub of the assigned name counts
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
    assert "tables.py: nothing in it is judged" in messages
    assert "taken for a class" in messages
    assert messages.endswith(
        "1 wrong, 3 unreadable\n3 unclear: a person should look\n5 of 12 students right\n"
    )
    assert list(tmp_path.iterdir()) == [archive]


EXPORTS = {
    "same_prefix": {
        "hw_1_four": "unreadable",
        "hw_1_one": "right",
        "hw_1_three": "unreadable",
        "hw_1_two": "unclear",
    },
    "clutter": {"one": "right", "three": "right", "two": "wrong"},
    "blackboard": {"Student one": "right", "Student three": "unreadable", "Student two": "wrong"},
    "canvas": dict.fromkeys(["five", "four", "one", "three", "two"], "right"),
    "canvas_anonymous": {"Qw7Er": "right", "Zz9Yy": "wrong", "aB3xZ": "right"},
    "name_in_comment": {"Ann": "right", "Cy": "right", "Max": "unreadable"},
    "canvas_two_files": {"oneann": "unclear", "threecy": "unclear", "twobo": "right"},
    "blackboard_dutch": {"Student Een": "right", "Student Twee": "wrong"},
    "moodle": {"Student One": "right", "Student Two": "right"},
}


@pytest.mark.parametrize("name", EXPORTS)
def test_exports(check, name):
    need(*(["c++", "javac"] if name in ("canvas", "name_in_comment") else []))
    results = check(DATA / "exports" / name, "--max-n", 6, "--no-growth")
    assert {(each["student"], each["student_verdict"]) for each in results} == EXPORTS[name].items()


@pytest.mark.parametrize("name", EXPORTS)
def test_a_zip_gives_each_student_the_files_that_its_folder_does(tmp_path, name):
    def handed_in(given):
        return {
            (each.name, each.id, each.is_late): {
                (file.path.name, file.path.read_bytes()) for file in each.files if not file.skip
            }
            for each in find_students([given], tmp_path).students
        }

    folder = DATA / "exports" / name
    assert handed_in(shutil.make_archive(tmp_path / "class", "zip", folder)) == handed_in(folder)


def test_a_row_has_the_exports_id_and_lateness(check, tmp_path):
    files = {
        "ann_LATE_11_501_a.py": RIGHT,
        "group-3-late_12_502_a.py": RIGHT,
        "bo_13_503_a.py": WRONG,
    }
    (tmp_path / "c.zip").write_bytes(zipped(files))
    rows = [(r["student"], r["id"], r["late"]) for r in check(tmp_path / "c.zip", *QUICK)]
    assert rows == [("ann", "11", True), ("bo", "13", False), ("group-3", "12", True)]


@pytest.mark.parametrize("seed", range(60))
def test_every_entry_belongs_to_exactly_one_student(tmp_path, seed):
    draw, layout = random.Random(seed), list(LAYOUTS.values())[seed % len(LAYOUTS)]
    names = draw.sample(
        ["max", "Max", "ann", "math", "tables", "test", "Solution"], draw.randint(2, 6)
    )
    for number, name in enumerate(names):
        other, suffix = draw.choice(names), draw.choice([".py", ".java", ".js", ".pdf", ".h"])
        suffix = suffix if number else ".py"
        path = tmp_path / "class" / layout.format(name=name, id=100 + number, suffix=suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'import {other}\n// {other} of both\n#include "{other}.h"')
    students = find_students([tmp_path / "class"], tmp_path).students
    owners = Counter(file.shown for student in students for file in student.files)
    assert owners == Counter(str(p) for p in (tmp_path / "class").rglob("*") if p.is_file())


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
    ("mains", "found", "words"),
    [
        (["main"], [("work", "right")], "one person's project"),
        (["a", "b"], [("a", "unreadable"), ("b", "unreadable"), ("tools", "unclear")], "a class"),
    ],
)
def test_entries_that_use_one_another(cli, tmp_path, mains, found, words):
    (folder := tmp_path / "work").mkdir()
    (folder / "tools.py").write_text("ONE = 1")
    for name in mains:
        (folder / f"{name}.py").write_text("from tools import ONE\ndef f(n): return n - ONE")
    _, output, messages = cli("check", folder, *QUICK, "--json")
    assert (verdicts(json.loads(output)), f"taken for {words}" in messages) == (found, True)


def test_a_module_that_was_handed_out_is_found_on_the_python_path(check, tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "tools.py").write_text("ONE = 1")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"))
    code = "from tools import ONE\ndef f(n): return n - ONE"
    (tmp_path / "c.zip").write_bytes(zipped({"a.py": code, "b.py": code}))
    assert verdicts(check(tmp_path / "c.zip", *QUICK)) == [("a", "right"), ("b", "right")]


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
    code = "import glob\ndef getMoneyAmount(n): return n - int(open({}).read())".format
    files = {"a/a.py": code("'one.dat'"), "b/b.py": code("glob.glob('cases/*.in')[0]")}
    (tmp_path / "c.zip").write_bytes(zipped(files | {"a/one.dat": "1", "b/cases/x.in": "1"}))
    assert verdicts(check(tmp_path / "c.zip", *QUICK)) == [("a", "right"), ("b", "right")]


def test_the_gradebook_and_an_earlier_one(cli, tmp_path):
    (tmp_path / "ann.py").write_text(f"{WRONG}\n{RIGHT}")
    (tmp_path / "bo.py").write_text(WRONG)
    (tmp_path / "marks.xlsx").write_text("the teacher's grades")
    for _ in range(2):
        _, output, _ = cli("check", tmp_path, *QUICK, "--xlsx", tmp_path / "marks.xlsx")
    assert output.endswith("1 of 2 students right\n")
    assert (tmp_path / "marks.old1.xlsx").read_text() == "the teacher's grades"
    header, ann, bo = openpyxl.load_workbook(tmp_path / "marks.xlsx")["Students"].rows
    assert [cell.value for cell in header] == [
        "student",
        "verdict",
        "growth",
        "why",
        "files",
        "id",
        "late",
        "advice",
        "decided_by",
        "work",
    ]
    cells = ["ann", "right", None, None, "ann.py", None, False, None, "guessbench"]
    assert [cell.value for cell in ann[:-1]] == cells
    assert (bo[1].value, bo[3].alignment.wrap_text, "n = 1" in bo[3].value) == ("wrong", True, True)


def test_the_gradebook_names_the_function_that_fails(cli, tmp_path):
    other = WRONG.replace("getMoneyAmount", "get_money_amount")
    (tmp_path / "ann.py").write_text(f"{RIGHT}\n{other}")
    cli("check", tmp_path, *QUICK, "--xlsx", tmp_path / "marks.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "marks.xlsx")["Students"]
    assert (sheet["B2"].value, len(sheet.conditional_formatting)) == ("unclear", 1)
    assert sheet["D2"].value.startswith("ann.py:get_money_amount: For n = 1")
    assert sheet["D2"].value.endswith("and right: ann.py:getMoneyAmount.")
    assert (sheet["H1"].value, "entry ann.py:getMoneyAmount" in sheet["H2"].value) == (
        "advice",
        True,
    )


def test_an_output_that_cannot_go_to_its_place_goes_beside_it(cli, tmp_path):
    (tmp_path / "mine.py").write_text(RIGHT)
    (tmp_path / ".~lock.marks.csv#").touch()
    flags = ("--json", "--csv", tmp_path / "marks.csv", "--xlsx", tmp_path / "marks.xlsx")
    status, output, messages = cli("check", tmp_path / "mine.py", *QUICK, *flags)
    assert (status, json.loads(output)[0]["verdict"]) == (0, "right")
    assert (read_csv(tmp_path / "marks.new1.csv")[0]["verdict"], "new1" in messages) == (
        "right",
        True,
    )


def test_the_marks_as_files(cli, tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"=José.py": f"{RIGHT} + 1", "http:x.py": RIGHT}))
    flags = ("--csv", tmp_path / "marks.csv", "--xlsx", tmp_path / "marks.xlsx")
    cli("check", tmp_path / "class.zip", *QUICK, *flags)
    header, first, _ = openpyxl.load_workbook(tmp_path / "marks.xlsx")["marks"].rows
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


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("王伟", "utf-8"),
        ("王伟", "gbk"),
        ("김민준", "cp949"),
        ("陳怡君", "big5"),
        ("Иванов", "cp866"),
    ],
)
def test_a_name_whose_encoding_is_not_marked(tmp_path, name, encoding):
    saved = name.encode(encoding)
    content = zipped({"?" * len(saved) + ".py": RIGHT}).replace(b"?" * len(saved), saved)
    (tmp_path / "c.zip").write_bytes(content)
    (student,) = find_students([tmp_path / "c.zip"], tmp_path).students
    assert student.files[0].submission == f"{name}.py"


def test_unmarked_names_are_decoded_together(check, tmp_path):
    name = "王伟".encode("gbk")
    files = {"????/a.py": "from b import ONE\ndef f(n): return n - ONE", "????/b.py": "ONE = 1"}
    files |= {"????/!!!!.txt": "", "bo.py": RIGHT}
    content = zipped(files).replace(b"????", name).replace(b"!!!!", "说明".encode("gbk"))
    (tmp_path / "c.zip").write_bytes(content)
    assert verdicts(check(tmp_path / "c.zip", *QUICK)) == [("bo", "right"), ("王伟", "right")]


def test_a_name_with_a_unicode_path_field(check, tmp_path):
    name = "王伟.py".encode("gbk")
    member, field = zipfile.ZipInfo("????.py"), struct.pack("<BL", 1, zlib.crc32(name))
    member.extra = struct.pack("<HH", 0x7075, 14) + field + "王伟.py".encode()
    (tmp_path / "c.zip").write_bytes(zipped({member: RIGHT}).replace(b"????.py", name))
    assert verdicts(check(tmp_path / "c.zip", *QUICK)) == [("王伟", "right")]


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


def test_a_notebook_is_code_whatever_the_case_of_its_suffix(tmp_path):
    (tmp_path / "class").mkdir()
    files = {"ann.IPYNB": "{}", "bo.py": "import tools", "tools.py": ""}
    for name, text in files.items():
        (tmp_path / "class" / name).write_text(text)
    students = find_students([tmp_path / "class"], tmp_path).students
    assert [each.name for each in students] == ["ann", "bo", "tools"]


def test_pasted_code(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(RIGHT.encode()), encoding="utf-8"))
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
    words = ("check", folder, *QUICK, "--jobs", 2, "--timeout", 99, "--csv", marks, "--unconfined")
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
