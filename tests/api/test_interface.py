"""import guessbench, in scripts and in a real notebook kernel."""

import io
import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial

import matplotlib as mpl
import nbformat
import psutil
import pytest
from hatchling.builders.wheel import WheelBuilder
from nbclient import NotebookClient
from support import DATA, FEWER_STEPS, KNOWN, ROOT, read_csv

import guessbench as gb

pytestmark = pytest.mark.filterwarnings(
    "ignore:(error. lookup_table|.*You did not ask for that size|Counting )"
)


def in_a_script(tmp_path, text, *words):
    (tmp_path / "script.py").write_text(text)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, *(words or ["script.py"])]
    return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)


def test_a_released_folder_opens_as_frames_and_is_left_alone(tmp_path):
    folder = shutil.copytree(DATA / "format1", tmp_path / "saved")
    (folder / "shortcuts.csv").unlink()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    run = gb.load(folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert len(run.timings) == len(read_csv(folder / "timings.csv"))
    assert {type(cost) for cost in run.summary["cost"]} == {int, type(None)}
    assert KNOWN[10**18] in list(run.summary["cost"])
    types = run.timings.dtypes[["n", "loops", "seconds", "status"]]
    assert list(map(str, types)) == ["int64", "Int64", "float64", "string"]
    assert (len(run.shortcuts), list(run.shortcuts)) == (0, ["shortcut", "lo", "hi", "got", "want"])


def test_a_figure_is_true_of_its_solvers_and_leaves_the_settings_alone():
    run, before = gb.load(ROOT / "results" / "reference"), dict.copy(mpl.rcParams)
    assert "exponential" in run.figure("growth", solvers=["naive", "Bottom_up"]).get_suptitle()
    assert "exponential" not in run.figure("growth", solvers=["memoized"]).get_suptitle()
    assert dict.copy(mpl.rcParams) == before


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: gb.run(["greedy"]), ValueError),
        (lambda: gb.run([]), ValueError),
        (lambda: gb.run(sizes=range(10**12)), ValueError),
        (lambda: gb.run(sizes=[2.5]), TypeError),
        (lambda: gb.run(budget=0), ValueError),
        (lambda: gb.load("nowhere"), ValueError),
        (lambda: gb.load(DATA / "format1").figure("pie"), ValueError),
        (lambda: gb.load(DATA / "format1").figure("growth", ["quadratic"]), ValueError),
        (lambda: gb.check(lambda: 0), TypeError),
        (lambda: gb.check(abs, max_n=0), ValueError),
        (lambda: gb.check(lambda n, numbers=(x for x in "a"): n), ValueError),
        (lambda: gb.check(partial(print, file=io.StringIO())), ValueError),
    ],
)
def test_errors_are_exceptions_before_any_work(tmp_path, monkeypatch, call, error):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error):
        call()
    assert not list(tmp_path.iterdir())


FUNCTIONS = """
import json, guessbench as gb
from experiments.measure import ladder
ladder.MOST_STEPS = 130_000
ladder.MOST_STEPS_FOR_ALLOCATION = 3000
from functools import cache, lru_cache
def best(go, a, b):
    return min((k + max(go(a, k - 1), go(k + 1, b)) for k in range((a + b) // 2, b)), default=0)
@cache
def cached(a, b): return best(cached, a, b)
class Solution:
    @lru_cache(None)
    def go(self, a, b): return best(self.go, a, b)
    def getMoneyAmount(self, n): return self.go(1, n)
memo = {}
def go(a, b):
    if (a, b) not in memo: memo[a, b] = best(go, a, b)
    return memo[a, b]
fresh = gb.check(go, max_n=9)
cached(1, 70), go(1, 70), Solution().getMoneyAmount(70)
results = fresh + gb.check(cached, lambda n: cached(1, n), Solution, go, max_n=9)
print(json.dumps([(r.entry, r.verdict, r.growth["order"], r.notes) for r in results]))
"""


def test_every_call_of_a_scripts_function_is_cold_or_it_says_so(tmp_path):
    done = in_a_script(tmp_path, FUNCTIONS)
    results = json.loads(done.stdout or json.dumps(done.stderr))
    assert [result[:3] for result in results] == [
        ["go", "right", "n^3"],
        ["cached", "right", "n^3"],
        ["<lambda>", "right", "n^3"],
        ["Solution.getMoneyAmount", "right", "n^3"],
        ["go", "right", ""],
    ]
    assert "cannot be emptied" in results[-1][3][-1]


def test_a_lock_and_a_memo_of_records():
    lock, memo = threading.RLock(), {f"n{n}": {"cost": KNOWN[n]} for n in range(1, 20)}

    def locked(n):
        with lock:
            return memo[f"n{n}"]["cost"]

    [result] = gb.check(locked, max_n=9)
    assert (result.verdict, result.growth["family"]) == ("right", "unknown")
    assert "cannot be emptied" in result.notes[-1]


@pytest.mark.new_processes
@pytest.mark.usefixtures("brief_runs")
def test_an_interrupted_run_keeps_its_samples_and_resumes(tmp_path, monkeypatch):
    import experiments.benchmark.running

    def interrupt(folder, row):
        append_row(folder, row)
        if row.FILE == "timings.csv" and row.n == 3:
            raise KeyboardInterrupt

    append_row, costs = experiments.benchmark.running.append_row, [0, 0, 1, 2, 4]
    asked = {"solvers": [lambda n: costs[n]], "sizes": range(1, 5), "quick": True, "out": tmp_path}
    with monkeypatch.context() as patch:
        patch.setattr(experiments.benchmark.running, "append_row", interrupt)
        with pytest.raises(KeyboardInterrupt):
            gb.run(**asked, budget=0.1)
    assert not psutil.Process().children()
    assert list(gb.load(tmp_path).summary["n"]) == [1, 2, 3]
    with pytest.raises(ValueError, match="give it again"):
        gb.run(out=tmp_path, resume=True)
    run = gb.run(**asked, resume=True)
    assert list(run.summary["cost"]) == costs[1:]
    assert "cannot be emptied" in run.growth["detail"][0]
    assert "&lt;lambda&gt;" in run._repr_html_()


def test_a_check_result_shows_text_as_text(tmp_path):
    (tmp_path / "mine.py").write_text("def getMoneyAmount(n): raise KeyError('<script>')")
    results = gb.check(tmp_path / "mine.py")
    assert results._repr_html_() == results[0]._repr_html_()
    assert "&lt;script&gt;" in results._repr_html_()


def test_importing_is_light_and_the_module_is_a_command(tmp_path):
    heavy = "{'numpy', 'pandas', 'psutil', 'tqdm', 'experiments.workers'} & set(sys.modules)"
    assert in_a_script(tmp_path, f"import guessbench, sys; print({heavy})").stdout == "set()\n"
    assert in_a_script(tmp_path, "", "-m", "guessbench", "solve", "10").stdout == "16\n"


@pytest.mark.parametrize("own", ["solvers.py", "experiments/__init__.py"])
def test_a_file_that_hides_ours_is_named(tmp_path, own):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).touch()
    last = in_a_script(tmp_path, "import guessbench").stderr.splitlines()[-1]
    assert last.startswith(f"ImportError: {tmp_path / own} hides")


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "results" / "reference", tmp_path / "results" / "reference")
    (tmp_path / "docs").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    briefly = (
        "from experiments.benchmark import report; report._draw = lambda *_: []\n"
        "from experiments.measure import ladder, plan; plan.BATCHES = plan.MOST_TURNS = 2\n"
        f"ladder.MOST_STEPS = {FEWER_STEPS}\n"
        "ladder.MOST_STEPS_FOR_MEMORY = ladder.MOST_STEPS_FOR_ALLOCATION = 3000\n"
        "import functools, guessbench\n"
        "guessbench.check = functools.partial(guessbench.check, max_n=9)\n"
        "guessbench.run = functools.partial(guessbench.run, sizes=[4, 8], budget=0.01)"
    )
    notebook.cells.insert(0, nbformat.v4.new_code_cell(briefly))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path / "docs"}}).execute()
    _, loaded, figure, latex, checked, run = (c.outputs for c in notebook.cells if "outputs" in c)
    assert "<table>" in loaded[-1].data["text/html"]
    assert "image/png" in figure[-1].data
    assert "\\begin{tabular}" in latex[-1].text
    assert all(f">{cell}" in checked[-1].data["text/html"] for cell in ("right<", "n^3 up to n = "))
    assert "measuring 100%" in run[1].data["text/plain"]
    assert ">mine<" in run[-1].data["text/html"]
    assert not [out for out in (*checked, *run) if out.get("name") == "stderr"]


def test_the_wheel_holds_the_module_its_stub_and_the_drivers(tmp_path):
    wheel = zipfile.ZipFile(
        next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    )
    assert {"guessbench.py", "experiments/solutions/compiled/drivers/driver.c"} <= set(
        wheel.namelist()
    )
    stub = {}
    exec(wheel.read("guessbench-stubs/__init__.pyi"), stub)
    assert stub["__all__"] == gb.__all__
