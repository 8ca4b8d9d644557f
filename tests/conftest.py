import gc
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from importlib import import_module
from types import SimpleNamespace

import forked_workers
import psutil
import pytest
from hypothesis import settings
from support import BRIEF, FEWER_STEPS

from experiments.benchmark import cores
from experiments.cli import main
from experiments.marking import checking, rights, surroundings
from experiments.measure import ladder, parallel
from experiments.measure.order import SMALLEST
from experiments.workers import processes, worker

# The tests start hundreds of Pythons, and each would compile our modules again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

UNCHANGING = (  # functions that give every test the same result
    "benchmark.request._built_in_record",
    "cli.parser.build_parser",
    "marking.cache._guessbench",
    "teaching.page.calls_of",
)
EDITABLE = list(rights._editable_packages())
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
BROWSER_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # it stays offline
    # These spare it a third of its work: a simulated graphics card, and its own address bar.
    *("--disable-gpu", "--disable-software-rasterizer"),
    "--disable-features=RenderDocument,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
)


def pytest_addoption(parser):
    parser.addoption("--new-processes", action="store_true", help="mark every test new_processes")


def pytest_xdist_auto_num_workers():
    """One more than the cores, since some tests wait for a timeout."""
    return parallel.cores() + 1


@pytest.fixture(scope="session", autouse=True)
def _without_waste():
    """Leave out work that is the same for every test, or that none of them needs."""
    gc.freeze()  # or each full collection would go through matplotlib and pandas
    gc.set_threshold(50_000)
    # The other cores run tests. A command in its own process, or with --jobs, still uses several.
    cores.cores = checking.cores = parallel.cores = lambda: 1
    for name in UNCHANGING:
        module, _, function = f"experiments.{name}".rpartition(".")
        setattr(module := import_module(module), function, cache(getattr(module, function)))
    psutil._psplatform.pids = _only_newer(psutil._psplatform.pids)


def _only_newer(every_pid):
    """Hide the processes from before the tests, where a worker's children are sought in vain."""
    older = set(every_pid()) - {os.getpid()}

    def newer_pids():
        older.intersection_update(pids := every_pid())
        return [pid for pid in pids if pid not in older]

    return newer_pids


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command in this process, and return its status, output and messages."""
    monkeypatch.setattr(ladder, "MOST_STEPS", min(ladder.MOST_STEPS, FEWER_STEPS))

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def count_up_to(cli, monkeypatch):
    """Set the number of steps at which a count is broken off."""
    return lambda steps: monkeypatch.setattr(ladder, "MOST_STEPS", steps)


@pytest.fixture
def plain_python(monkeypatch):
    """For solutions that hide no loop in a slice or in NumPy: count their bytes only at small n."""
    monkeypatch.setattr(ladder, "MOST_STEPS_FOR_ALLOCATION", 3000)


@pytest.fixture
def no_second_reading(monkeypatch):
    """Do not build a broken file again, which only shows whether to advise pasting it as text."""
    monkeypatch.setattr(checking, "_loads_as_text", lambda *_: False)


@pytest.fixture
def only_figures(monkeypatch):
    """Drawing takes most of a report's time, so a test names the figures that it looks at."""
    from experiments.benchmark.draw import figures

    every = figures.FIGURES
    return lambda *names: monkeypatch.setattr(
        figures, "FIGURES", [draw for draw in every if draw.__name__ in names]
    )


@pytest.fixture
def no_pixels(monkeypatch):
    """Lay a report's figures out, but leave their PNG files empty."""
    monkeypatch.setattr("experiments.drawing.style.with_small_copy", lambda _: (b"", b""))


@pytest.fixture
def brief_runs(only_figures, monkeypatch):
    only_figures()
    for name, value in BRIEF.items():
        monkeypatch.setattr(f"experiments.{name}", value)


@pytest.fixture(autouse=True)
def _forked_workers(request, monkeypatch):
    """Spare a command the start of new Pythons, unless the test is marked `new_processes`.

    Its workers are forked, it does not try the sandbox out first, and it has no cleaner process.
    """
    is_marked = request.node.get_closest_marker("new_processes")
    if sys.platform == "linux" and not (is_marked or request.config.option.new_processes):
        forking = SimpleNamespace(**vars(subprocess) | {"Popen": forked_workers.start})
        monkeypatch.setattr(worker, "subprocess", forking)
        monkeypatch.setattr(worker, "confined", lambda start, *how: start(*how))
        monkeypatch.setattr(rights, "_editable_packages", lambda: EDITABLE)
        monkeypatch.setattr(surroundings, "why_not_confined", lambda *_: "")
        monkeypatch.setattr(processes, "module_command", lambda *_: ["/bin/sh", "-c", ""])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every toolchain, so there a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("GUESSBENCH_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture
def check(cli, monkeypatch):
    """The items that `check --json` prints. It counts no steps at the smallest sizes."""
    monkeypatch.setattr(ladder, "RUNGS", tuple(n for n in ladder.RUNGS if n >= SMALLEST))
    return lambda *words: json.loads(cli("check", *words, "--json")[1])


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=BROWSER_FLAGS)
