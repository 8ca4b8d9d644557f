"""Closed pipes, stopped processes, odd settings and broken files around a command."""

import errno
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support import BRIEFLY, DATA, GUESSBENCH, ROOT, TINY, clone, read_csv, start, wait_until

from experiments.cli import main
from experiments.cli.streams import lasting_streams

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def with_closed_pipes(*words):
    reading, writing = os.pipe()
    os.close(reading)
    process = start(*words, stdout=writing, stderr=writing)
    os.close(writing)
    return process.wait()


def test_check_still_writes_its_file_and_fails(tmp_path):
    marks, wrong = tmp_path / "marks.csv", DATA / "solutions" / "pays_last_guess.py"
    assert with_closed_pipes("check", wrong, "--csv", marks) == 1
    assert read_csv(marks)[0]["verdict"] == "wrong"


@pytest.mark.parametrize(("words", "status"), [("--help", 0), ("solve 10", 0), ("solve x", 2)])
def test_the_status_stays_true(words, status):
    assert with_closed_pipes(*words.split()) == status


@pytest.mark.parametrize(
    ("number", "status"), [(errno.EPIPE, 0), (errno.EINVAL, 0), (errno.ENOSPC, 1)]
)
def test_a_series_stops_quietly_only_if_its_reader_has_gone(monkeypatch, capsys, number, status):
    class Failing(io.StringIO):
        writes = 0

        def write(self, text):
            self.writes += 1
            raise OSError(number, "no use")

    monkeypatch.setattr(sys, "stdout", output := Failing())
    assert main(["series", "1e7"]) == status
    assert (bool(capsys.readouterr().err), output.writes < 5) == (bool(status), True)


def test_a_terminal_that_lacks_our_signs_gets_their_likes(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(shown := io.BytesIO(), "ascii"))
    with lasting_streams():
        print("×2.99 in 5 µs ± 1% 王", end="", flush=True)
    assert shown.getvalue() == rb"x2.99 in 5 us +/- 1% \u738b"


@pytest.fixture
def waiting_run(tmp_path):
    """A run, caught in its first timed call, which goes on once the file `go` exists."""
    (tmp_path / "mine.py").write_text(
        "import pathlib\n"
        f"HERE = pathlib.Path({str(tmp_path)!r})\n"
        "def getMoneyAmount(n):\n"
        "    work = HERE / 'run' / 'work.csv'\n"
        "    is_timed = n == 3 and work.exists() and 'mine.py' in work.read_text()\n"
        "    while is_timed and not (HERE / 'go').exists():\n"
        "        (HERE / 'called').touch()\n"
        "    return [0, 0, 1, 2][n]\n"
    )
    flags = ("--quick", "--solvers", "naive", "--n", 3, "--budget", 1e-6, "--timeout", 1)
    process = start("run", *flags, "--with", tmp_path / "mine.py", "--out", tmp_path / "run")
    wait_until((tmp_path / "called").exists)
    return process


def first_sample(process, tmp_path):
    (tmp_path / "go").touch()
    timings = tmp_path / "run" / "timings.csv"
    wait_until(lambda: b"mine.py" in timings.read_bytes())
    process.kill()
    process.communicate()
    return next(row for row in read_csv(timings) if row["solver"] == "mine.py")


@posix_only
def test_being_stopped_is_no_timeout(waiting_run, tmp_path):
    """First as by Ctrl-Z, and then as by a closed laptop."""
    for stopped in ([waiting_run], [waiting_run, *waiting_run.children(recursive=True)]):
        for process in stopped:
            process.suspend()
        time.sleep(1.5)
        for process in stopped:
            process.resume()
        time.sleep(0.15)
    sample = first_sample(waiting_run, tmp_path)
    assert sample["status"] == "ok"
    assert float(sample["seconds"]) * int(sample["loops"]) < 1.5  # the pause is not in it


@posix_only
def test_a_worker_that_is_killed_is_replaced(waiting_run, tmp_path):
    for process in waiting_run.children():
        if any("python.solution" in word for word in process.cmdline()):
            process.kill()
    assert first_sample(waiting_run, tmp_path)["status"] == "ok"


def test_matplotlibs_settings_do_not_break_a_figure(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nsavefig.bbox: tight")
    settings = {"MPLBACKEND": "module://no_inline.backend", "MATPLOTLIBRC": str(tmp_path)}
    for backend in ("inline", settings["MPLBACKEND"]):
        environment = os.environ | settings | {"MPLBACKEND": backend}
        process = start("strategy", 10, "--plot", tmp_path / "tree.png", env=environment)
        assert process.communicate()[1].startswith("Drew")


@pytest.fixture
def checkout(tmp_path):
    return clone(tmp_path)


# It hides the installed guessbench, and has the main job list its modules as it ends.
SITE = f"""import atexit, pathlib, sys
sys.path[:] = [each for each in sys.path if each != {str(ROOT)!r}]
if "scripts/run_all.py" in sys.orig_argv:
    atexit.register(lambda: pathlib.Path("modules").write_text(" ".join(sys.modules)))
"""


@pytest.fixture(scope="module")
def odd_run(tmp_path_factory):
    """A clone that is not installed, whose solvers have other names inside, and its status after a
    run that nobody reads."""
    folder = clone(tmp_path_factory.mktemp("clone"))
    for path in (folder / "solvers" / "exact").glob("*.py"):
        if path.stem in ("naive", "memoized", "pruned_k"):
            names = r"(?<![-\w])(i|j|k|lo|hi|solve|cost)\b"
            path.write_text(re.sub(names, r"\1_renamed", path.read_text()))
    for name, sooner in {
        "measure/ladder.py": "MOST_STEPS = MOST_STEPS_FOR_MEMORY = 3000",
        "benchmark/draw/figures.py": "FIGURES = FIGURES[:1]",
    }.items():
        with (folder / "experiments" / name).open("a") as file:
            file.write(sooner)
    (folder / "site").mkdir()
    (folder / "site" / "sitecustomize.py").write_text(SITE)
    reading, writing = os.pipe()
    os.close(reading)
    words = [sys.executable, "scripts/run_all.py", *TINY, "--solvers", "naive", "--out", "out"]
    environment = os.environ | {"PYTHONPATH": str(folder / "site")}
    status = subprocess.call(words, cwd=folder, env=environment, stdout=writing, stderr=writing)
    os.close(writing)
    return folder, status, (folder / "modules").read_text().split()


def run_all(checkout, *words):
    script = [sys.executable, "scripts/run_all.py", *words]
    heed = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    options = heed if os.name == "posix" else {}
    return subprocess.run(script, cwd=checkout, capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("mine.py", "\ndef cost(:", "mine.py, line 2"),
        ("mine.py", "import sys; sys.exit()", "solvers/exact/mine.py cannot be loaded"),
        ("mine.py", "x\0", "solvers/exact/mine.py cannot be loaded"),
        ("mine.py", "import missing", "solvers/exact/mine.py, line 1: ModuleNotFoundError"),
        ("mine.py", "", "solvers/exact/mine.py must set SOLVER"),
        ("zcopy.py", "from solvers.exact.naive import SOLVER", "both name a solver naive"),
        ("reach.py", "1 / 0", "solvers/exact/reach.py, line 1: ZeroDivisionError"),
    ],
)
def test_a_broken_solver_file_gets_one_line(checkout, name, text, words):
    (checkout / "solvers" / "exact" / name).write_text(text)
    done = run_all(checkout, *TINY)
    assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (2, 1, True)


def test_an_added_solver_with_a_cache_in_an_import_is_not_ranked(checkout):
    helper = "import functools, solvers.exact.bottom_up as b\ncost = functools.cache(b.cost)"
    (checkout / "solvers" / "helper.py").write_text(helper)
    imports = "from solvers.helper import cost\nfrom solvers.registry import Solver\n"
    (checkout / "solvers" / "exact" / "mine.py").write_text(
        f"{imports}SOLVER = Solver('mine', 'n^3', 40, cost)"
    )
    words = [*BRIEFLY, "run", "--solvers", "mine,naive", "--n", "6", "--budget", "0.01"]
    output = subprocess.run(words, cwd=checkout, capture_output=True, text=True).stdout
    assert ("mine is not ranked" in output, "naive is not ranked" in output) == (True, False)


@posix_only
@pytest.mark.parametrize("module", ["experiments/__init__.py", "solvers/inputs.py"])
def test_ctrl_c_during_the_imports(checkout, module):
    with (checkout / module).open("a") as file:
        file.write("import signal; signal.raise_signal(signal.SIGINT)")
    done = run_all(checkout, *TINY)
    assert (done.returncode, done.stderr) == (130, "")


def test_the_main_job_finishes_unread_in_a_clone_that_is_not_installed(odd_run):
    folder, status, _ = odd_run
    assert (status, (folder / "out" / "plots" / "growth.png").exists()) == (0, True)


def test_a_run_does_not_resume_after_its_solver_was_edited(odd_run, tmp_path):
    checkout = shutil.copytree(odd_run[0], tmp_path / "clone")
    for path in (checkout / "solvers" / name for name in ("exact/naive.py", "inputs.py")):
        path.write_bytes((before := path.read_bytes()) + b"FASTER = True")
        done = run_all(checkout, "--resume", "--out", "out")
        assert done.returncode == 2
        assert "naive has changed since the run began" in done.stderr
        path.write_bytes(before)


def test_a_run_of_built_in_solvers_loads_nothing_that_reads_users_files(odd_run):
    *_, loaded = odd_run
    parts = ("experiments.solutions", "experiments.marking")
    packages = ("tree_sitter", "markdown_it", "dill", "xlsxwriter")
    assert "experiments.benchmark.report" in loaded
    assert [name for name in loaded if name.startswith((*parts, *packages))] == []


def test_no_code_depends_on_the_names_inside_a_solver(odd_run, tmp_path, cli):
    folder, *_ = odd_run
    cli("explore", "--out", tmp_path / "ours.html")
    subprocess.run([*GUESSBENCH, "explore", "--out", tmp_path / "its.html"], cwd=folder, check=True)
    assert (tmp_path / "ours.html").read_bytes() == (tmp_path / "its.html").read_bytes()
    assert read_csv(folder / "out" / "calls.csv")[3] == {"n": "4", "calls": "45", "ranges": "15"}
