"""Which files a solution is given. They are all that it can read."""

from support import DATA

from experiments.solutions.files import UserFile
from experiments.solutions.needs import needed_by


def needs(folder, files, name):
    for each, text in files.items():
        (folder / each).parent.mkdir(parents=True, exist_ok=True)
        (folder / each).write_text(text)
    file = UserFile(folder / name, str(folder / name), str(folder / name), is_named=True)
    return {path.relative_to(folder).as_posix() for path in needed_by([file])}


def test_what_it_imports_and_names_and_no_more(tmp_path):
    used = {
        "p/sol.py": "import common, near\nglob('cases/*.in'); other = 1",
        "p/near.py": "'t.csv'",
    }
    used |= dict.fromkeys(["common.py", "p/t.csv", "p/cases/1.in"], "")
    others = dict.fromkeys(["other.py", "p/marks.csv", "p/cases/1.out"], "")
    assert needs(tmp_path, used | others, "p/sol.py") == used.keys()


def test_a_helper_does_not_lead_further_up(tmp_path):
    used = {"a/b/c/d/sol.py": "import common", "a/common.py": "import secret"}
    assert needs(tmp_path, used | {"secret.py": ""}, "a/b/c/d/sol.py") == used.keys()


def test_pasted_code_has_no_neighbours(tmp_path):
    (pasted := tmp_path / "pasted.txt").write_text("import near")
    (tmp_path / "near.py").touch()
    assert needed_by([UserFile(pasted, "-", "-", is_named=True)]) == [pasted]


def test_our_own_packages_are_not_copied_in_part():
    path = DATA / "python" / "solver_file.py"
    assert needed_by([UserFile(path, str(path), str(path), is_named=True)]) == [path]
