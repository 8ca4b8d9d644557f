"""Compiled solvers in a run: what is looped, what is kept cold, and what counts as a change."""

import json
import shutil

import pytest
from support import DATA, need

from experiments.benchmark.analyse.results import load_results
from experiments.benchmark.own_solvers import load_own_solvers
from experiments.measure.settings import Settings
from experiments.workers.pool import Workers
from experiments.workers.protocol import Task

pytestmark = pytest.mark.usefixtures("brief_runs")

RUNS = DATA / "runs"
MEMO_CPP = """int memo[99][99];
int pay(int a, int b) {
    if (a >= b || memo[a][b]) return a >= b ? 0 : memo[a][b];
    int best = 1 << 30;
    for (int k = a; k <= b; k++) best = min(best, k + max(pay(a, k - 1), pay(k + 1, b)));
    return memo[a][b] = best;
}
int getMoneyAmount(int n) { return pay(1, n); }
"""
MEMO_JS = """const known = {};
function getMoneyAmount(n) { return known[n] ??= solve(n); }
"""


def loaded(tmp_path, *files):
    return load_own_solvers(files, Settings(1, 10), tmp_path)


def timing(tmp_path, own, loops):
    with Workers(tmp_path) as workers:
        return workers.ask(own.command.for_timing(), Task.TIME, 1, 20, 10, loops).reply


@pytest.mark.parametrize(
    ("name", "tool"), [("quick.cpp", "c++"), ("Quick.java", "javac"), ("quick.js", "node")]
)
def test_a_call_that_repeats_its_work_is_looped(tmp_path, name, tool):
    need(tool)
    (own,) = loaded(tmp_path, RUNS / name)
    reply = timing(tmp_path, own, 50)
    assert (own.timing, reply.cost, reply.loops) == ("", 49, 50)


@pytest.mark.parametrize(("name", "tool"), [("memo.cpp", "c++"), ("memo.js", "node")])
def test_a_call_that_a_cache_helps_is_timed_cold_and_says_so(tmp_path, name, tool):
    need(tool)
    script = (RUNS / "quick.js").read_text().replace("getMoneyAmount", "solve") + MEMO_JS
    (tmp_path / name).write_text(script if tool == "node" else MEMO_CPP)
    (own,) = loaded(tmp_path, f"{tmp_path / name}:getMoneyAmount")
    assert own.timing.startswith("a second call does not repeat the first one's work")
    assert timing(tmp_path, own, 50).loops == 1


def test_numba_compiles_once_in_a_process_and_gets_no_order(tmp_path, cli):
    log = tmp_path / "compiled.txt"
    spy = f"""
def getMoneyAmount(n):
    with open({str(log)!r}, "a") as log:
        print(n, len(fill.signatures), file=log)
    return solve(n)
"""
    (tmp_path / "jit.py").write_text(
        (RUNS / "jit.py").read_text().replace("getMoneyAmount", "solve") + spy
    )
    flags = ("--solvers", "reach", "--n", 24, "--budget", 0.25, "--out", tmp_path / "run")
    status, output, _ = cli("run", *flags, "--with", tmp_path / "jit.py")
    assert (status, "its steps were not visible" in output) == (0, True)
    assert {line for line in log.read_text().splitlines() if line.startswith("24 ")} == {"24 1"}
    growth = load_results(tmp_path / "run").growth["jit.py"]
    assert (growth.order, growth.rate) == ("", None)


def test_a_run_does_not_resume_after_a_header_was_edited(tmp_path, cli):
    need("c++")
    (tmp_path / "big.h").write_text("#define BIG (1 << 30)\n")
    code = (RUNS / "quick.cpp").read_text().replace("1 << 30", "BIG")
    (tmp_path / "sol.cpp").write_text(f'#include "big.h"\n{code}')
    out = ("--out", tmp_path / "run")
    flags = ("--solvers", "reach", "--n", 8, "--budget", 0.25, "--baseline", "sol.cpp")
    assert cli("run", *flags, *out, "--with", tmp_path / "sol.cpp")[0] == 0
    assert json.loads((tmp_path / "run" / "run.json").read_text())["baseline"] == "sol.cpp"
    (tmp_path / "big.h").write_text("#define BIG (1 << 29)\n")
    status, _, message = cli("run", "--resume", *out)
    assert (status, "sol.cpp, or a file that it uses, has changed" in message) == (2, True)


def test_namesakes_are_named_by_their_folders_in_any_order(tmp_path):
    files = [tmp_path / folder / "sol.py" for folder in ("old", "new")]
    for file in files:
        file.parent.mkdir()
        shutil.copy(RUNS / "same.py", file)
    names = [own.command.name for own in loaded(tmp_path, *reversed(files), files[0])]
    assert names == ["new/sol.py", "old/sol.py"]
