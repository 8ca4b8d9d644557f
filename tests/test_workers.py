"""Real worker processes, with solvers that misbehave."""

import textwrap

import psutil
import pytest
from support import is_gone, wait_until

from experiments.measure.ledger import Ledger
from experiments.measure.protocol import Subject, Task
from experiments.measure.runner import measure
from experiments.measure.worker import Workers
from experiments.store.manifest import Settings
from experiments.store.rows import Sample


@pytest.fixture
def fake(tmp_path):
    """A solver that is right up to n = 3, and then does as it is told."""

    def write(misdeed):
        path = tmp_path / "fake.py"
        path.write_text(
            "import os, subprocess, sys\n"
            "from solvers.registry import Solver\n"
            "seen = {}\n"
            "def cost(lo, hi):\n"
            "    if hi - lo < 3:\n"
            "        return [0, lo, lo + 1][hi - lo]\n"
            f"{textwrap.indent(misdeed, '    ')}\n"
            "SOLVER = Solver('fake', 'n^3', 100, cost)\n"
        )
        return Subject("fake", 100, str(path))

    return write


@pytest.mark.parametrize(
    ("misdeed", "status", "detail"),
    [
        ("return 5", "wrong", "got 5, want 4"),
        ("return None", "wrong", "returned None"),
        ("return 4.5", "wrong", "returned 4.5"),
        ("return float('nan')", "wrong", "returned nan"),
        ("return 10**9999", "wrong", "bits"),
        ("return [10**9999]", "wrong", "returned"),
        ("while True: print('x' * 1000)", "timeout", "within 1 s"),
        ("return 1 // 0", "error", "by zero (line 7)"),
        ("return cost(lo, hi)", "error", "RecursionError"),
        ("sys.exit(0)", "error", "SystemExit"),
        ("os._exit(0)", "error", "exited with status 0"),
        ("while True: seen[len(seen)] = b'x' * 10**6", "memory", "more than 100 MiB"),
    ],
)
def test_a_failure_becomes_a_row(fake, misdeed, status, detail):
    settings = Settings(budget=0.01, timeout=1 if status == "timeout" else 20, sizes=(3, 4, 5))
    with Workers(memory_cap=100 * 2**20) as workers:
        rows = list(measure([Ledger(fake(misdeed))], settings, 0, workers))
    first = [row for row in rows if isinstance(row, Sample) and row.round == 1]
    assert [row.status for row in first] == ["ok", status, "skipped"]
    assert detail in first[1].detail
    assert first[1].seconds is None
    assert not psutil.Process().children()


def test_no_cache_survives_from_call_to_call(fake):
    subject = fake("assert not seen\nseen[hi] = 1\nreturn 4")
    with Workers() as workers:
        replies = [workers.ask(subject, task, 1, 4, 20) for task in [Task.TIME] * 5 + [Task.STEPS]]
    assert {(reply.status, reply.cost) for reply in replies} == {("ok", 4)}
    assert max(reply.loops or 0 for reply in replies) > 1


def test_steps_and_memory_are_counted(fake):
    subject = fake("table = b'x' * (1000 * hi)\nreturn 4")
    with Workers() as workers:
        assert workers.ask(subject, Task.STEPS, 1, 50, 20).steps == 3
        peak = workers.ask(subject, Task.MEMORY, 1, 50, 20).peak_bytes
    assert peak == pytest.approx(50_000, abs=2000)


def test_what_a_solver_starts_ends_with_it(fake):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(60)']"
    subject = fake(f"return subprocess.Popen({sleeper}, start_new_session=True).pid")
    with Workers() as workers:
        child = psutil.Process(workers.ask(subject, Task.STEPS, 1, 4, 20).cost)
        assert not is_gone(child)
    assert wait_until(lambda: is_gone(child), 10)
