"""Known values, made-up measurements, and real processes."""

import csv
import re
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
TINY = ("--quick", "--solvers", "pruned-k", "--n", "3..6", "--budget", "0.05")
GUESSBENCH = [sys.executable, "-c", "import sys, experiments.cli as c; sys.exit(c.main())"]
FEWER_STEPS = 130_000  # enough to count for the order of a cubic
# For a run whose test looks at no study, interval or order. `only_figures` sees to the figures.
BRIEF = {
    "benchmark.running.EXPERIMENTS": (),
    "measure.plan.BATCHES": 2,
    "measure.plan.MOST_TURNS": 2,
    "measure.ladder.RUNGS": (1, 2, 3, 4, 5, 8, 16, 32, 64),
    "measure.ladder.LONGEST_CALL": 0.01,
    **{f"measure.ladder.MOST_STEPS{of}": 3000 for of in ("", "_FOR_MEMORY", "_FOR_ALLOCATION")},
}
BRIEFLY = [  # the same in a process of its own
    *GUESSBENCH[:-1],
    "import experiments.cli.runs, experiments as e; e.benchmark.report._draw = lambda *_: []; "
    + "".join(f"e.{name} = {value}; " for name, value in BRIEF.items())
    + GUESSBENCH[-1],
]


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def report_tables(folder):
    page = (folder / "report.html").read_text(encoding="utf-8").replace("<sup>", "^")
    return [
        [
            [
                re.sub("<.*?>", "", cell)
                for cell in re.findall(r"(?s)<t[hd]\b.*?>(.*?)</t[hd]>", row)
            ]
            for row in table.split("<tr")[1:]
        ]
        for table in re.findall(r"(?s)<table.*?</table>", page)
    ]


KNOWN = {int(row["n"]): int(row["cost"]) for row in read_csv(DATA / "worst_case.csv")}


@cache
def recurrence(lo, hi):
    """The definition, sharing no code with any solver."""
    if lo >= hi:
        return 0
    return min(k + max(recurrence(lo, k - 1), recurrence(k + 1, hi)) for k in range(lo, hi + 1))


def clone(folder):
    for name in ("solvers", "experiments", "scripts"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder


def start(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = BRIEFLY if words[0] == "run" else GUESSBENCH
    return psutil.Popen([*command, *map(str, words)], cwd=ROOT, **pipes | options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"needs {tool} on the PATH")
