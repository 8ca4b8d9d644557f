import json
import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from experiments.benchmark.draw import figures
from experiments.cli import main

# The tests start about a thousand processes, and each would compile our modules again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return its status, output and messages."""

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def only_figures(monkeypatch):
    """Drawing takes most of a report's time, so a test names the figures that it looks at."""

    def keep(*names):
        monkeypatch.setattr(figures, "FIGURES", [s for s in figures.FIGURES if s.name in names])

    return keep


@pytest.fixture
def brief_runs(only_figures, monkeypatch):
    """With no figure, no study, and the fewest batches that give an interval."""
    only_figures()
    monkeypatch.setattr("experiments.benchmark.running.STUDIES", ())
    monkeypatch.setattr("experiments.measure.plan.BATCHES", 4)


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
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)
