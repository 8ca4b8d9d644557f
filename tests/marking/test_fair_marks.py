"""No student gets a verdict that is due to their name, their file's form, or this machine."""

import shutil

import pytest
from support import DATA, written

from experiments.marking.rights import installed
from experiments.solutions.files import UserFile
from experiments.solutions.needs import used_by

MARKS = DATA / "marks"
RIGHT = (DATA / "runs" / "same.py").read_text(encoding="utf-8")
QUICK = ("--no-growth", "--max-n", 4)


@pytest.mark.parametrize(
    ("name", "flags", "verdict", "words"),
    [
        ("table_to_100.py", ("--max-n", 16), "right", "It fails at n = 128, which is past --max-n"),
        ("filled_at_load.md", ("--max-n", 16), "right", ""),
        ("sum_of_costs.py", QUICK, "unclear", "give --entry cost"),
        ("self_test/sol.py", QUICK, "right", ""),
        ("python2_wrong.py", QUICK, "wrong", ""),
        ("endless_program.py", ("--timeout", 0.3), "timeout", ""),
        ("no_function.ipynb", QUICK, "unclear", "no other function"),
        ("prints_table.py", ("--require", "n^2", "--max-n", 16), "right", ""),
        ("numpy_prints.py", ("--require", "polynomial", "--max-n", 16), "right", ""),
    ],
)
def test_the_verdict_and_its_advice(check, request, name, flags, verdict, words):
    if "numpy" not in name:
        request.getfixturevalue("plain_python")
    (found,) = check(MARKS / name, *flags)
    assert (found["student_verdict"], words in found["advice"]) == (verdict, True)


def test_every_n_is_asked(check, tmp_path):
    code = f"{RIGHT}\nright = getMoneyAmount\ndef getMoneyAmount(n): return right(n) + (n == {{}})"
    folder = written(tmp_path, {f"{n}.py": code.replace("{}", str(n)) for n in (12, 13, 14)})
    found = check(folder, "--no-growth", "--max-n", 15)
    assert [each["first_failure"]["n"] for each in found] == [12, 13, 14]


@pytest.mark.parametrize("command", ["sh {}", "sh -c 'sh {} | cat'", """sh -c 'sh "{}"'"""])
def test_no_name_reaches_a_shell_as_code(check, tmp_path, command):
    names = ["Ann Lee/my work.sh", "O'Hara.sh", "a;exit 3;$(false).sh", "plain.sh"]
    folder = written(tmp_path / "class", dict.fromkeys(names, "read n; echo $((n - 1 + n / 4))"))
    given = shutil.make_archive(folder, "zip", folder) if "|" in command else folder
    assert [each["verdict"] for each in check(given, "--program", command, *QUICK)] == ["right"] * 4


def test_a_kill_from_outside_is_not_the_students_error(check, tmp_path):
    code = "import os\ndef getMoneyAmount(n): return n - 1 if n < 3 else os.kill(os.getpid(), 9)"
    (found,) = check(written(tmp_path, {"a.py": code}) / "a.py", *QUICK)
    assert (found["verdict"], "says nothing about" in found["why"]) == ("unreadable", True)


def test_an_installed_copy_of_our_solvers_is_hidden_too(tmp_path, monkeypatch):
    library = written(tmp_path / "site", {"solvers/__init__.py": "", "numpy/__init__.py": ""})
    monkeypatch.setattr("experiments.marking.rights._python_libraries", lambda: [library])
    (scratch := tmp_path / "scratch").mkdir()
    rights, _ = installed([], (), False, scratch)
    readable = [path.name for path in rights.readable if path.is_relative_to(library)]
    assert readable == ["numpy"]


@pytest.mark.parametrize("piece", ["a", "1", "a-", "\n"])
def test_a_long_string_is_searched_in_one_pass(tmp_path, piece):
    """In quadratic time this would take hours, so no clock is needed to tell."""
    path = (
        written(tmp_path, {"a.py": f'print("""{piece * 10**6} """)\nimport b', "b.py": ""}) / "a.py"
    )
    assert UserFile(path, "a.py", "a.py").uses == {"b"}
    assert [file.name for file in used_by(path, set())] == ["a.py", "b.py"]
