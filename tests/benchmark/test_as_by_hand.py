"""A user's code is timed as it runs by hand, keeps its files, and is blamed only for its faults."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from paper import OnPaper, write_run
from support import DATA, ROOT, need, written

import guessbench as gb
from experiments.benchmark.analyse.findings import cautions
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.ranking import ranking
from experiments.benchmark.own_files import code_hash, function_hash
from experiments.measure.rows import Sample
from experiments.measure.settings import Settings
from experiments.measure.work import by_counts
from experiments.solutions.contents import contents_of
from experiments.workers.pool import Workers
from experiments.workers.protocol import Answer, Failure, Status, Task
from experiments.workers.snapshot import Snapshot

pytestmark = pytest.mark.usefixtures("brief_runs")

TIMING = DATA / "timing"
CUBIC = OnPaper(lambda n: n**3, is_ours=False)


def test_counting_never_empties_a_file_that_a_call_has_open(tmp_path, cli):
    (saved := tmp_path / "answers.json").write_text('{"1000": 6753}')
    code = (
        (TIMING / "keeps_file" / "mine.py").read_text().replace("PATH = ", f"PATH = '{saved}' # ")
    )
    (tmp_path / "mine.py").write_text(code)
    flags = ("--solvers", "reach", "--n", 40, "--budget", 0.01, "--out", tmp_path / "run")
    assert cli("run", *flags, "--with", tmp_path / "mine.py")[0] == 0
    assert json.loads(saved.read_text()).items() >= {"1000": 6753, "40": 119}.items()


def test_a_check_gives_each_call_the_files_as_they_were_handed_in(check):
    (found,) = check(TIMING / "keeps_file" / "mine.py", "--max-n", 20)
    assert found["verdict"] == "right"


@pytest.mark.parametrize("main", ["", 'int main() { int n; scanf("%d", &n); printf("%d", f(n)); }'])
def test_what_a_compiled_call_leaves_in_its_folder_is_gone_for_the_next(check, tmp_path, main):
    need("cc")
    code = f'int f(int n) {{ return fopen("left", "wx") ? n - 1 : -1; }}\n{main}'
    (found,) = check(written(tmp_path, {"a.c": code}) / "a.c", "--max-n", 3, "--no-growth")
    # Only the warm calls share a folder, as they do on LeetCode.
    assert found["verdict"] == "right" if main else "On its own it gets n = 2 right" in found["why"]


def test_a_snapshot_undoes_every_kind_of_change(tmp_path):
    def contents():
        return {path: path.is_file() and path.read_text() for path in tmp_path.rglob("*")}

    written(tmp_path, {"a/emptied": "1", "a/b/removed": "2", "kept": "3"})
    snapshot, before = Snapshot(tmp_path), contents()
    for _ in range(2):
        shutil.rmtree(tmp_path / "a" / "b")
        written(tmp_path, {"a/emptied": "", "new/file": "4", "a/b": "a file now"})
        snapshot.restore()
        assert contents() == before


def test_threads_are_left_alone_and_their_steps_all_count(tmp_path, monkeypatch):
    need("g++")
    monkeypatch.setenv("CXX", "g++")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")  # the other core runs tests
    monkeypatch.setattr("experiments.measure.ladder.LONGEST_CALL", 5)
    monkeypatch.setattr("experiments.measure.ladder.MOST_STEPS", 100_000)
    gb.run([TIMING / "threads" / "study.toml"], sizes=[64], budget=0.01, out=tmp_path)
    results = load_results(tmp_path)
    assert (results.failures, results.records[0].timing) == ([], "")
    assert by_counts(results.histories["threads"])[0].rate == pytest.approx(3, abs=0.05)
    assert set(results.manifest.environment) == {
        "PYTHONHASHSEED",
        "MPLBACKEND",
        "NUMBA_THREADING_LAYER",
    }


def test_the_steps_of_javas_threads_all_count(tmp_path):
    need("javac")
    (file := tmp_path / "S.java").write_text(
        "class S { int getMoneyAmount(int n) throws Exception { Runnable r = () -> { "
        "for (int i = 0; i < 2000000; i++) { n(); } }; Thread t = new Thread(r); "
        "t.start(); r.run(); t.join(); return 0; } static void n() {} }"
    )
    (function,) = contents_of(file, tmp_path).functions
    with Workers(tmp_path) as workers:
        steps = {workers.ask(function.command, Task.STEPS, 1, 1, 60).reply.steps for _ in range(3)}
    assert (len(steps), min(steps) > 8_000_000) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the affinity mask")
def test_a_timed_call_may_use_every_core(tmp_path):
    cores = len(os.sched_getaffinity(0))

    def mine(n):
        return n - 1 + cores - len(os.sched_getaffinity(0))

    with pytest.warns(UserWarning, match="mine at n = 4"):  # only there is it wrong
        run = gb.run([mine], sizes=[3], budget=0.01, out=tmp_path)
    assert set(run.timings["status"]) == {"ok"}


def test_translated_python_2_is_not_ranked(tmp_path):
    files = [TIMING / "python2.py", TIMING / "python3.py"]
    gb.run(files, sizes=[8], budget=0.01, out=tmp_path)
    ranked = ranking(load_results(tmp_path))
    assert ([p.solver for p in ranked.places], list(ranked.left_out)) == (
        ["python3.py"],
        ["python2.py"],
    )
    assert "our translation" in ranked.left_out["python2.py"]


@pytest.mark.parametrize(("work", "is_ranked"), [(0, False), (1e-4, False), (1e-3, True)])
def test_a_program_is_ranked_only_above_its_start_up(tmp_path, work, is_ranked):
    program = replace(CUBIC, pace=0, hidden=lambda n: 0.002 + work * (n > 1))
    results = load_results(write_run(tmp_path, {"p": program}, Settings(1, 10, (1, 100))))
    records = (replace(results.records[0], is_program=True),)
    results = replace(results, manifest=replace(results.manifest, solvers=records))
    assert bool(ranking(results)) == is_ranked


@pytest.mark.parametrize(
    ("first", "fault", "sizes", "status"),
    [
        (203, Failure(Status.ERROR, "IndexError"), None, 0),
        (203, Failure(Status.ERROR, "IndexError"), (100, 400), 1),
        (203, Answer(0), None, 1),
        (150, Failure(Status.ERROR, "IndexError"), None, 1),
    ],
)
def test_a_crash_past_200_fails_only_at_a_named_size(tmp_path, cli, first, fault, sizes, status):
    table = OnPaper(lambda n: n**3 // 6 + 9, is_ours=False, faults={first: fault})
    found, output, _ = cli("report", write_run(tmp_path, {"t": table}, Settings(10, 10, sizes)))
    assert (found, "t (" in output) == (status, bool(status))  # as in "t (crashed at n = 400)"
    assert status or "IndexError. You did not ask for that size" in output


@pytest.mark.parametrize("name", ["beside.json", "{folder}/far/away.json"])
def test_the_hash_of_a_solver_covers_the_data_that_it_names(tmp_path, name):
    name = name.format(folder=tmp_path)
    written(tmp_path, {"mine.py": f"DATA = open({name!r}).read()", name: "1"})
    before = code_hash(tmp_path / "mine.py")
    written(tmp_path, {"other.json": "1"})
    assert code_hash(tmp_path / "mine.py") == before
    written(tmp_path, {name: "2"})
    assert code_hash(tmp_path / "mine.py") != before


def test_the_hash_of_a_function_covers_the_data_that_it_names(tmp_path):
    pickled = pickle.dumps(str(written(tmp_path, {"a.json": "1"}) / "a.json"))
    before = function_hash(pickled)
    written(tmp_path, {"a.json": "2"})
    assert function_hash(pickled) != before


def test_a_compiled_package_is_loaded_once_wherever_it_lies():
    check = (
        "import experiments.workers.interpreter as i; "
        "i._INSTALLED = (); "
        "import numpy; print(*{m.split('.')[0] for m in i._own_modules()})"
    )
    own = subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).split()
    assert ("numpy" in own, "experiments" in own) == (False, True)


@pytest.mark.parametrize(("system", "is_said"), [("Linux x86_64", True), ("Windows AMD64", False)])
def test_the_coarse_processor_clock_of_windows_raises_no_alarm(tmp_path, system, is_said):
    results = load_results(write_run(tmp_path, {"t": CUBIC}, Settings(1, 10, (8,))))
    machine = replace(results.manifest.machine, system=system)
    samples = [replace(sample, cpu_seconds=0.0) for sample in results.rows(Sample)]
    manifest = replace(results.manifest, machine=machine)
    said = cautions(replace(results, manifest=manifest, tables=results.tables | {Sample: samples}))
    assert ("not spent computing" in " ".join(said)) == is_said
