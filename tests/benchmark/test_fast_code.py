"""Compiled solvers in a run: what is looped, what is kept cold, and what counts as a change."""

import gc
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import pytest
from support import DATA, need

import guessbench as gb
from experiments.benchmark.analyse.findings import cautions
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.own_solvers import load_own_solvers
from experiments.measure.doubts import in_one_process
from experiments.measure.rows import Sample
from experiments.workers.meters import count_steps
from experiments.workers.pool import Workers
from experiments.workers.protocol import Task

pytestmark = [
    pytest.mark.usefixtures("brief_runs"),
    pytest.mark.filterwarnings(
        "ignore:(.*You did not ask for that size|WRONG ANSWER. mine.* n = 4)"
    ),
]

RUNS, TIMING = DATA / "runs", DATA / "timing"
MEMO_JS = """const known = {};
function getMoneyAmount(n) { return n <= 10 ? solve(n) : (known[n] ??= solve(n)); }
"""


def loaded(tmp_path, *files):
    return load_own_solvers(files, 10, tmp_path)


def run_with(tmp_path, file, n=20):
    """The results of a run of that file alone, its record and its samples."""
    gb.run([file], sizes=[n], budget=0.25, out=tmp_path / "run")
    results = load_results(tmp_path / "run")
    return results, results.records[0], results.rows(Sample)


@pytest.mark.parametrize(
    ("name", "tool"), [("quick.cpp", "c++"), ("Quick.java", "javac"), ("quick.js", "node")]
)
def test_a_call_that_repeats_its_work_is_looped(tmp_path, name, tool):
    need(tool)
    _, record, samples = run_with(tmp_path, RUNS / name)
    assert (record.timing, samples[0].cost, samples[-1].loops > 1) == ("", 49, True)


@pytest.mark.parametrize(
    ("name", "tool"), [("static_memo.cpp", "c++"), ("memo.js", "node"), ("helper/mine.py", "sh")]
)
def test_a_cache_that_small_sizes_do_not_show_is_timed_cold(tmp_path, name, tool):
    need(tool)
    script = (RUNS / "quick.js").read_text().replace("getMoneyAmount", "solve") + MEMO_JS
    (tmp_path / "memo.js").write_text(script)
    file = f"{tmp_path / name}:getMoneyAmount" if tool == "node" else TIMING / name
    results, record, samples = run_with(tmp_path, file, 40)
    assert record.timing.startswith("a second call does not repeat the first one's work")
    assert ({sample.loops for sample in samples}, results.baseline) == ({1}, record.name)


def test_a_solver_whose_answers_outlive_its_process_is_not_ranked(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("experiments.measure.ladder.MOST_STEPS", 30_000)
    results, *_ = run_with(tmp_path, TIMING / "on_disk.py", 40)
    assert results.why_not_compared("on_disk.py") == "keeping its answers between calls"
    assert "keeping its answers between" in " ".join(cautions(results))


def test_work_in_a_child_process_is_no_lookup(tmp_path, monkeypatch):
    monkeypatch.setattr("experiments.measure.ladder.MOST_STEPS", 100_000)
    results, record, _ = run_with(tmp_path, TIMING / "in_a_process.py")
    assert results.baseline == record.name
    assert "not visible, since a child process" in results.growth[record.name].detail


@pytest.mark.parametrize(
    ("top_level", "is_slow"),
    [
        ("for _ in range(10**6): pass", True),
        ("bytes(200 * 10**6)", True),
        ("import time; time.sleep(0.06)", True),
        ("import time; time.sleep(0.001)", False),
    ],
)
def test_a_file_that_loads_slowly_is_looped_without_loading_it_anew(tmp_path, top_level, is_slow):
    (file := tmp_path / "mine.py").write_text(f"{top_level}\ndef getMoneyAmount(n): return n - 1")
    _, record, samples = run_with(tmp_path, file, 2)
    assert (record.timing, max(sample.loops for sample in samples) > 10) == ("", is_slow)


def test_a_slow_loading_file_with_a_cache_is_still_timed_cold(tmp_path):
    code = (
        TIMING / "split" / "helper.py"
    ).read_text() + "def getMoneyAmount(n): return solve(1, n)"
    (file := tmp_path / "mine.py").write_text(f"import time; time.sleep(0.02)\n{code}")
    assert run_with(tmp_path, file, 8)[1].timing.startswith("a second call does not repeat")


def test_the_steps_of_a_pool_of_threads_never_vary():
    def call():
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(lambda k: len([i for i in range(k)]), range(40)))  # noqa: C416

    call()  # which imports what it needs
    gc.disable()  # Hypothesis has a callback on each collection, whose lines would be counted
    try:
        assert len({count_steps(call).steps for _ in range(30)}) == 1
    finally:
        gc.enable()


SLEEPERS = {
    "s.py": "import time\ndef getMoneyAmount(n): time.sleep(0.004); return n - 1",
    "s.c": "#include <unistd.h>\nint getMoneyAmount(int n) { usleep(4000); return n - 1; }",
    "S.java": "class S { int getMoneyAmount(int n) throws Exception {\n"
    "Thread.sleep(4); return n - 1; } }",
    "s.js": "function getMoneyAmount(n) {\n"
    "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4); return n - 1; }",
}


@pytest.mark.parametrize("name", SLEEPERS)
def test_sleep_is_part_of_a_time_and_a_time_is_that_of_one_call(tmp_path, name):
    need("cc", "javac", "node")
    (tmp_path / name).write_text(SLEEPERS[name])
    (own,) = loaded(tmp_path, tmp_path / name)
    with Workers(tmp_path) as workers:
        solver = in_one_process(own.command, 2).for_timing()
        workers.load(solver, 60)
        began = time.perf_counter()
        replies = [workers.ask(solver, Task.TIME, 1, 2, 60, 5).reply for _ in range(5)]
        elapsed = time.perf_counter() - began
    assert median(reply.seconds - reply.waited for reply in replies) > 0.0039
    assert sum(reply.seconds * reply.loops for reply in replies) < elapsed
    assert max(reply.loops for reply in replies) == 5


def test_the_timed_build_is_o2_and_then_the_users_flags(tmp_path, monkeypatch):
    need("c++")
    monkeypatch.setenv("CXXFLAGS", f"-O3 -DONE=1 -I{tmp_path}")
    (file := tmp_path / "mine.cpp").write_text("int getMoneyAmount(int n) { return n - ONE; }")
    _, record, samples = run_with(tmp_path, file, 3)
    assert (" -O2 -O3 -DONE=1 -I... " in record.command, samples[0].cost) == (True, 2)
    assert ("-fwrapv" in record.command, "/" in record.command) == (False, False)


def test_no_header_of_ours_comes_before_a_files_own_pragmas(tmp_path):
    need("c++")
    (tmp_path / "mine.cpp").write_text(
        "#ifdef INT_MAX\n#define ONE 0\n#else\n#define ONE 1\n#endif\n#include <climits>\n"
        "int getMoneyAmount(int n) { return n - ONE; }"
    )
    (own,) = loaded(tmp_path, tmp_path / "mine.cpp")
    with Workers(tmp_path) as workers:
        assert workers.ask(own.command.for_timing(), Task.TIME, 1, 3, 60).reply.cost == 2


def test_numba_compiles_once_in_a_process_and_gets_no_order(tmp_path, cli, monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setenv("NUMBA_OPT", "0")  # which compiles sooner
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
    assert (growth.order, growth.rate) == (None, None)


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
    assert (status, "sol.cpp has changed" in message) == (2, True)


def test_namesakes_are_named_by_their_folders_in_any_order(tmp_path):
    files = [tmp_path / folder / "sol.py" for folder in ("old", "new")]
    for file in files:
        file.parent.mkdir()
        shutil.copy(RUNS / "same.py", file)
    names = [own.command.name for own in loaded(tmp_path, *reversed(files), files[0])]
    assert names == ["new/sol.py", "old/sol.py"]
