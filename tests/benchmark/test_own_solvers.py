"""Users' solvers in a run."""

import json
import re
import shutil

import pytest
from support import DATA, need, read_csv

import guessbench as gb
from experiments.benchmark.analyse.loading import load_results
from solvers.exact import bottom_up
from solvers.registry import Solver

pytestmark = pytest.mark.usefixtures("brief_runs")

SAMPLES = DATA / "solutions"


def test_a_run_with_a_solution_resumes_only_while_it_is_unchanged(cli, tmp_path):
    for name in ("imports_neighbour.py", "tables.py"):
        shutil.copy(SAMPLES / name, tmp_path)
    out, flags = tmp_path / "run", ("--quick", "--solvers", "reach", "--n", "4..6", "--budget", 0.3)
    assert cli("run", *flags, "--out", out, "--with", tmp_path / "imports_neighbour.py")[0] == 0
    own = [row for row in read_csv(out / "timings.csv") if row["solver"] != "reach"]
    assert {(row["status"], row["checked_against"]) for row in own} == {("ok", "reach")}
    assert {row["lo"] for row in read_csv(out / "work.csv") if row["solver"] != "reach"} == {"1"}
    assert str(tmp_path) not in (out / "run.json").read_text()
    assert cli("run", "--resume", "--out", out)[0] == 0
    (tmp_path / "tables.py").write_text("square = None")
    status, _, message = cli("run", "--resume", "--out", out)
    assert (status, "has changed" in message) == (2, True)


def test_a_declared_solver_keeps_its_name_claim_and_limit(cli, tmp_path):
    flags = ("--quick", "--solvers", "reach", "--n", "5,201", "--budget", 0.3, "--out", tmp_path)
    assert cli("run", *flags, "--with", DATA / "python" / "solver_file.py")[0] == 0
    growth = read_csv(tmp_path / "growth.csv")[1]
    assert (growth["solver"], growth["claimed"]) == ("my-solver", "n^3")
    assert [row["status"] for row in read_csv(tmp_path / "summary.csv")[2:]] == ["ok", "skipped"]


def test_a_run_gives_a_solution_its_set_up(cli, tmp_path):
    flags = ("--quick", "--solvers", "reach", "--n", "5,40", "--budget", 0.1, "--out", tmp_path)
    assert cli("run", *flags, "--with", DATA / "python" / "filled_by_a_call.py")[0] == 0


def test_compiled_solvers_join_a_run(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("experiments.measure.ladder.MOST_STEPS", 30_000)
    need("cc")
    flags = (
        "--quick",
        "--solvers",
        "reach",
        "--n",
        "5,150,50000",
        "--budget",
        0.3,
        "--out",
        tmp_path,
    )
    assert cli("run", *flags, "--with", DATA / "languages" / "table.c")[0] == 0
    own = [row for row in read_csv(tmp_path / "summary.csv") if row["solver"] == "table.c"]
    assert [row["status"] for row in own] == ["ok", "ok", "skipped"]
    assert read_csv(tmp_path / "growth.csv")[1]["order"] == "n^3"
    assert json.loads((tmp_path / "run.json").read_text())["versions"]["cc"]
    assert cli("run", "--resume", "--out", tmp_path)[0] == 0


def test_a_copy_is_counted_and_looped_as_the_built_in_solver_is(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("experiments.measure.plan.BATCHES", 4)  # the fewest for an interval
    copy = shutil.copy(bottom_up.__file__, tmp_path / "mine.py")
    flags = ("--quick", "--solvers", "bottom-up", "--n", "4,8", "--out", tmp_path / "run")
    status, output, _ = cli("run", *flags, "--budget", 1, "--with", copy)
    assert status == 0
    assert re.match(r"bottom-up \(2\) .* at n = 8.* to ", output.splitlines()[-3])
    ours, theirs = load_results(tmp_path / "run").histories.values()
    assert ours.steps[8] == pytest.approx(theirs.steps[8], abs=20)
    assert max(sample.loops for sample in theirs.samples[4]) > 1


def test_a_cache_that_outlives_the_file_is_timed_in_forks(cli, tmp_path):
    shutil.copy(SAMPLES / "cache_survives.py", tmp_path / "kept.py")
    (tmp_path / "mine.py").write_text(
        "import kept\ndef getMoneyAmount(n): return kept.Solution().getMoneyAmount(n)"
    )
    flags = (
        "--quick",
        "--solvers",
        "reach",
        "--n",
        "4,8",
        "--budget",
        0.3,
        "--out",
        tmp_path / "run",
    )
    assert "each call is timed cold" in cli("run", *flags, "--with", tmp_path / "mine.py")[1]
    history = load_results(tmp_path / "run").histories["mine.py"]
    assert {sample.loops for sample in history.samples[4]} == {1}
    assert history.memory[8] > history.memory[4]


def test_a_solver_from_python_keeps_its_claim_its_limit_and_its_memory(tmp_path):
    solver = Solver("mine", "n^3", 20, lambda lo, hi: bottom_up.cost(lo, hi))
    run = gb.run([solver], sizes=[4, 21], budget=0.5, quick=True, out=tmp_path)
    assert (run.growth["claimed"][0], list(run.summary["status"])) == ("n^3", ["ok", "skipped"])
    assert set(run.work.dropna(subset="peak_bytes")["lo"]) == {1000}
    assert run.timings["loops"].max() > 1


def test_a_named_file_with_no_solver_is_refused_beside_one_that_has_one(cli, tmp_path):
    (tmp_path / "helper.py").write_text("def square(n): return n * n")
    files = DATA / "runs" / "same.py", tmp_path / "helper.py"
    status, _, message = cli("run", "--n", 4, "--out", tmp_path / "run", "--with", *files)
    assert (status, "can name square" in message) == (2, True)
