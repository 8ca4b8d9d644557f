import gc
import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import forked_workers
import pytest
from hypothesis import settings
from support import BRIEF, FEWER_STEPS

from experiments.benchmark import cores
from experiments.cli import main
from experiments.measure import ladder
from experiments.workers import worker

# The tests start about a thousand processes, and each would compile our modules again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

USUAL_STEPS = ladder.MOST_STEPS
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


@pytest.fixture(scope="session", autouse=True)
def _without_waste():
    gc.freeze()  # or each full collection would go through matplotlib and pandas
    cores.cores = lambda: 1  # the other cores run tests; a run in its own process still forks


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process, and return its status, output and messages.

    It counts an eighth of the usual steps, which is enough for the order of a cubic.
    """
    if ladder.MOST_STEPS > FEWER_STEPS:  # a brief run counts fewer still
        monkeypatch.setattr(ladder, "MOST_STEPS", FEWER_STEPS)

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def every_step(cli, monkeypatch):
    """Count as many steps as a user's command does."""
    monkeypatch.setattr(ladder, "MOST_STEPS", USUAL_STEPS)


@pytest.fixture
def only_figures(monkeypatch):
    """Drawing takes most of a report's time, so a test names the figures that it looks at."""
    from experiments.benchmark.draw import figures

    every = figures.FIGURES
    return lambda *names: monkeypatch.setattr(
        figures, "FIGURES", [draw for draw in every if draw.__name__ in names]
    )


@pytest.fixture
def brief_runs(only_figures, monkeypatch):
    only_figures()
    for name, value in BRIEF.items():
        monkeypatch.setattr(f"experiments.{name}", value)


@pytest.fixture(autouse=True)
def _forked_workers(request, monkeypatch):
    """Fork the workers to save their imports, unless the test is marked `new_processes`."""
    if sys.platform == "linux" and not request.node.get_closest_marker("new_processes"):
        forking = SimpleNamespace(**vars(subprocess) | {"Popen": forked_workers.start})
        monkeypatch.setattr(worker, "subprocess", forking)
        monkeypatch.setattr(worker, "confined", lambda start, *how: start(*how))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every toolchain, so there a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("GUESSBENCH_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture
def check(cli):
    """The items that `check --json` prints."""
    return lambda *words: json.loads(cli("check", *words, "--json")[1])


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)
