"""How a user's Python file is loaded, and that each call of it is cold."""

import os
import subprocess

import pytest
from support import DATA, GUESSBENCH, ROOT


def without_fork(folder):
    """An environment in which Python has no fork, as on Windows."""
    (folder / "sitecustomize.py").write_text("import os, random\nvars(os).pop('fork', None)")
    return os.environ | {"PYTHONPATH": str(folder)}


@pytest.mark.new_processes
def test_growth_is_named_without_fork(check, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", without_fork(tmp_path)["PYTHONPATH"])
    monkeypatch.setattr("experiments.measure.ladder.RUNGS", (6, 12, 24, 48))
    (found,) = check(DATA / "solutions" / "cache_survives.py", "--max-n", 3)
    assert found["growth"]["order"] == "n^3"


HIDES_A_CACHE = """
import collections, os, pathlib
def getMoneyAmount(n):
    file = pathlib.Path(__file__).with_name("cache")
    assert not (hasattr(collections.Counter, "seen") or "SEEN" in os.environ or file.exists())
    collections.Counter.seen = os.environ["SEEN"] = "yes"
    file.write_text("yes")
    return n - 1
"""


@pytest.mark.parametrize("can_fork", [True, False])
def test_every_call_is_cold_wherever_the_cache_is(tmp_path, can_fork):
    (tmp_path / "mine.py").write_text(HIDES_A_CACHE)
    command = [*GUESSBENCH, "check", tmp_path / "mine.py", "--max-n", "3", "--no-growth"]
    environment = os.environ if can_fork else without_fork(tmp_path)
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (
        "error at n = 2: AssertionError (line 5), after n = 1\n  right for n = 1,3" in done.stdout
    )
    assert not (tmp_path / "cache").exists()


def test_names_that_clash_with_ours_or_the_standard_librarys(check, tmp_path):
    (tmp_path / "solvers.py").write_text("ONE = 1\nONE = int(input())")
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers" / "more.py").write_text("from solvers import ONE")
    (tmp_path / "math.py").write_text(
        "import math\nfrom helpers.more import ONE\nfrom . import solvers\n"
        "def solve(n): return math.floor(n - ONE * solvers.ONE)"
    )
    assert check(tmp_path / "math.py", "--max-n", 3, "--no-growth")[0]["verdict"] == "right"


def test_a_path_built_from_its_own_file_leads_to_the_real_folder(check, tmp_path):
    (tmp_path / "p375").mkdir()
    (tmp_path / "common.py").write_text("ONE = 1")
    (tmp_path / "p375" / "mine.py").write_text(
        "import os\nROOT = os.path.dirname(os.path.dirname(__file__))\nsys.path.append(ROOT)\n"
        "from common import ONE\ndef solve(n): return n - ONE"
    )
    assert (
        check(tmp_path / "p375" / "mine.py", "--max-n", 3, "--no-growth")[0]["verdict"] == "right"
    )
