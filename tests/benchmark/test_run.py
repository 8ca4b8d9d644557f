"""Whole runs, as a user starts them."""

import errno
import getpass
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support import BRIEFLY, KNOWN, ROOT, TINY, clone, is_gone, read_csv, start, wait_until

import experiments.benchmark.running


@pytest.fixture(scope="module")
def quick_run(tmp_path_factory):
    """One real run, from a folder whose files have our packages' names."""
    home = tmp_path_factory.mktemp("home")
    for name in ("solvers.py", "experiments.py", "json.py"):
        (home / name).write_text("raise SystemExit('the wrong module')")
    script = [sys.executable, ROOT / "scripts" / "run_all.py", "--quick", "--budget", "0.001"]
    done = subprocess.run(script, cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (folder,) = (home / "results").iterdir()
    assert folder.name in done.stdout
    return folder


def test_growth_is_named(quick_run):
    naive, *cubics = read_csv(quick_run / "growth.csv")
    assert (naive["family"], float(naive["rate"])) == ("exponential", pytest.approx(3, abs=0.05))
    assert len(cubics) == 3
    for row in cubics:
        assert (row["family"], row["basis"], row["agrees"]) == ("polynomial", "steps", "true")
        assert float(row["rate"]) == pytest.approx(3, abs=0.1)
        assert float(row["memory_rate"]) == pytest.approx(2, abs=0.2)


def test_every_solver_has_its_order_and_a_factor_with_an_interval(quick_run):
    rows = read_csv(quick_run / "growth.csv")
    assert [row["order"] for row in rows] == ["3^n", "n^3", "n^3", "n^3"]
    assert all(row["time_rate_low"] and row["time_from_n"] for row in rows)


def test_the_same_command_takes_the_same_samples(quick_run, tmp_path, cli, only_figures):
    only_figures()

    def plan(folder):
        columns = ("solver", "n", "round", "batch", "turn", "status")
        return [[row[name] for name in columns] for row in read_csv(folder / "timings.csv")]

    assert cli("run", "--quick", "--budget", "0.001", "--out", tmp_path)[0] == 0
    assert plan(tmp_path) == plan(quick_run)


@pytest.mark.usefixtures("brief_runs")
def test_a_dense_list_is_checked_from_one_table(tmp_path, cli):
    assert (
        cli(
            "run", *TINY, "--solvers", "reach", "--n", "801..840", "--budget", 1, "--out", tmp_path
        )[0]
        == 0
    )
    rows = read_csv(tmp_path / "summary.csv")
    assert [(row["status"], row["checked_against"]) for row in rows] == [("ok", "vectorized")] * 40


def test_every_answer_is_right_and_was_checked_by_another_solver(quick_run):
    rows = [row for row in read_csv(quick_run / "summary.csv") if row["status"] == "ok"]
    assert len(rows) > 30
    assert all(row["checked_against"] not in ("", row["solver"]) for row in rows)
    for row in rows + read_csv(quick_run / "costs.csv"):
        assert int(row["cost"]) == KNOWN[int(row["n"])]
    for row in read_csv(quick_run / "calls.csv")[1:]:
        assert int(row["calls"]) == 5 * 3 ** (int(row["n"]) - 2)


def test_the_manifest_names_no_person_or_place(quick_run):
    text = (quick_run / "run.json").read_text()
    assert json.loads(text)["format_version"] == 1
    assert not any(secret in text for secret in (getpass.getuser(), str(ROOT), str(quick_run)))


@pytest.mark.parametrize(
    ("form", "magic"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_report_needs_only_the_saved_files(quick_run, tmp_path, cli, only_figures, form, magic):
    only_figures("growth")
    for name in ("run.json", "timings.csv", "work.csv"):
        shutil.copy(quick_run / name, tmp_path)
    assert cli("report", tmp_path, "--plot-format", form)[0] == 0
    assert (tmp_path / "plots" / f"growth.{form}").read_bytes().startswith(magic)
    for name in ("summary.csv", "growth.csv"):
        assert (tmp_path / name).read_bytes() == (quick_run / name).read_bytes()


def assert_continues(folder, earlier):
    """The finished run starts with the earlier rows, and has each sample once."""
    assert (folder / "timings.csv").read_bytes().startswith(earlier)
    keys = [(row["solver"], row["n"], row["round"]) for row in read_csv(folder / "timings.csv")]
    assert len(keys) == len(set(keys)) >= earlier.count(b"\n")
    assert json.loads((folder / "run.json").read_text())["ended"]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
@pytest.mark.usefixtures("brief_runs")
def test_a_stopped_run_leaves_no_worker_and_resumes(tmp_path, cli, name):
    folder, timings = tmp_path / "my run", tmp_path / "my run" / "timings.csv"
    flags = ("--quick", "--solvers", "naive", "--n", "3,4,13", "--budget", "0.2", "--timeout", "99")
    process = start("run", *flags, "--out", folder, preexec_fn=heed_interrupts)
    wait_until(lambda: timings.exists() and b"naive,4," in timings.read_bytes())
    process.suspend()
    workers = process.children(recursive=True)
    assert workers
    assert "another run is writing" in cli("run", "--resume", "--out", folder)[2]
    process.send_signal(getattr(signal, name))
    process.resume()
    for _ in range(5):  # people press Ctrl-C more than once
        time.sleep(0.02)
        if process.poll() is None:
            process.send_signal(getattr(signal, name))
    _, messages = process.communicate()
    wait_until(lambda: all(map(is_gone, workers)), 10)
    if name == "SIGINT":
        assert process.returncode == 130
        assert "not finished" in (folder / "report.html").read_text(encoding="utf-8")
        assert shlex.split(messages.splitlines()[-1])[-3:] == ["--resume", "--out", str(folder)]
    earlier = timings.read_bytes()
    timings.write_bytes(earlier + b"naive,13,1,1,0.2")
    assert cli("run", "--resume", "--out", folder)[0] == 0
    assert_continues(folder, earlier)


def heed_interrupts():
    """A test runner in the background ignores SIGINT, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.usefixtures("brief_runs")
def test_a_full_disk_stops_the_run_and_it_resumes(tmp_path, cli, monkeypatch):
    def fill_up(folder, row):
        if row.FILE == "timings.csv" and row.n == 5:
            raise OSError(errno.ENOSPC, "No space left on device")
        append_row(folder, row)

    append_row = experiments.benchmark.running.append_row
    with monkeypatch.context() as patch:
        patch.setattr(experiments.benchmark.running, "append_row", fill_up)
        status, _, messages = cli("run", *TINY, "--out", tmp_path)
    assert status == 1
    assert "No space left" in messages
    assert "--resume" in messages
    earlier = (tmp_path / "timings.csv").read_bytes()
    assert cli("run", "--resume", "--out", tmp_path)[0] == 0
    assert_continues(tmp_path, earlier)


def test_resume_refuses_other_settings_and_other_machines(quick_run, tmp_path, cli):
    status, _, message = cli("run", "--resume", "--out", quick_run, "--budget", "9")
    assert (status, "--budget differs" in message) == (2, True)
    saved = json.loads((quick_run / "run.json").read_text())
    saved["machine"]["python"] = "CPython 3.0.0"
    (tmp_path / "run.json").write_text(json.dumps(saved))
    status, _, message = cli("run", "--resume", "--out", tmp_path)
    assert (status, "another machine or Python" in message) == (2, True)


def test_a_wrong_solver_is_found_loud_and_kept_off_the_curve(tmp_path):
    """It is added as any solver is: one file, and no other change."""
    clone(tmp_path)
    (tmp_path / "solvers" / "exact" / "hasty.py").write_text(
        "from functools import cache\nfrom solvers.registry import Solver\n"
        "from solvers.exact.reach import cost\n"
        "hasty = cache(lambda lo, hi: hi - 1 if lo == 1 else cost(lo, hi))\n"
        "SOLVER = Solver('hasty', 'n', 99, hasty)\n"
    )
    flags = [*TINY, "--solvers", "hasty,naive", "--out", "out"]
    script = [*BRIEFLY, "run", *flags]
    done = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "WRONG ANSWER: hasty at n = 4: got 3, want 4" in done.stdout
    rows = read_csv(tmp_path / "out" / "summary.csv")
    assert [row["status"] for row in rows] == ["ok"] * 5 + ["wrong", "skipped", "skipped"]
    assert not any(row["seconds_min"] for row in rows[5:])


def test_missing_dependencies_get_the_install_command():
    script = [sys.executable, "-S", ROOT / "scripts" / "run_all.py"]
    done = subprocess.run(script, capture_output=True, text=True)
    assert done.returncode == 2
    assert "-m pip install" in done.stderr
