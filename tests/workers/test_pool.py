"""Real worker processes, with solvers that misbehave."""

import shutil
import textwrap

import psutil
import pytest
from support import is_gone, wait_until

from experiments.measure.history import History
from experiments.measure.plan import Job, make_plan
from experiments.measure.referee import Referee
from experiments.measure.runner import run_plan
from experiments.measure.settings import Settings
from experiments.measure.sizes import Sizes
from experiments.workers.pool import Workers
from experiments.workers.protocol import SolverCommand, Task


@pytest.fixture
def workers(tmp_path):
    with Workers(tmp_path, memory_cap=100 * 2**20) as pool:
        yield pool
    assert not psutil.Process().children()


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
        guest = "experiments.workers.built_in", str(path)
        return SolverCommand("fake", 100, (), frozenset(Task), guest=guest).hosted()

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
        ("while True: print('x' * 1000)", "timeout", "within 0.3 s"),
        ("import time; time.sleep(999)", "timeout", "within 0.3 s"),
        ("return 1 // 0", "error", "by zero (line 7)"),
        ("return cost(lo, hi)", "error", "RecursionError"),
        ("sys.exit(0)", "error", "SystemExit"),
        ("os._exit(0)", "error", "exited with status 0"),
        ("while True: seen[len(seen)] = b'x' * 10**6", "memory", "more than 100 MiB"),
    ],
)
def test_a_failure_becomes_a_row(workers, fake, misdeed, status, detail):
    solver, timeout = fake(misdeed), 0.3 if status == "timeout" else 20
    plan = [Job(solver, n, batch=1) for n in (3, 4, 5)]
    first = list(run_plan(plan, {solver: History("fake")}, workers, Referee(workers, 20), timeout))
    assert [row.status for row in first] == ["ok", status, "skipped"]
    assert detail in first[1].detail
    assert first[1].seconds is None


@pytest.mark.new_processes
def test_no_cache_survives_from_call_to_call(workers, fake):
    solver = fake("assert not seen\nseen[hi] = 1\nreturn 4")
    tasks = [Task.TIME] * 5 + [
        task for task in Task if task not in (Task.OUTPUT, Task.LOADING, Task.TRACE)
    ]
    replies = [workers.ask(solver, task, 1, 4, 20, 3).reply for task in tasks]
    assert {reply.cost for reply in replies} == {4}
    assert max(reply.loops for reply in replies[:5]) > 1


def test_steps_and_memory_are_counted(workers, fake):
    solver = fake("table = b'x' * (1000 * hi)\nreturn 4")
    assert workers.ask(solver, Task.STEPS, 1, 50, 20).reply.steps == 3
    peak = workers.ask(solver, Task.MEMORY, 1, 50, 20).reply.peak_bytes
    assert peak == pytest.approx(50_000, abs=2000)


def test_a_line_that_hides_a_loop_shows_in_its_bytes(workers, fake):
    solver = fake("for _ in range(10): b'x' * (1000 * hi)\nreturn 4")
    count = workers.ask(solver, Task.ALLOCATION, 1, 50, 20).reply
    assert (count.steps, count.allocated_bytes) == (13, pytest.approx(500_000, rel=0.02))


@pytest.mark.new_processes
@pytest.mark.parametrize("escape", ["start_new_session=True", "env={}"])
def test_what_a_solver_starts_ends_with_it(workers, fake, escape):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(60)']"
    solver = fake(f"return subprocess.Popen({sleeper}, {escape}).pid")
    child = psutil.Process(workers.ask(solver, Task.STEPS, 1, 4, 20).reply.cost)
    assert not is_gone(child)
    workers.stop(solver)
    assert wait_until(lambda: is_gone(child), 10)


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_any_command_that_speaks_the_protocol_is_a_solver(workers):
    script = """echo '{"type": "Ready"}'
    while read task lo hi rest; do
        echo 'not a reply'
        echo '{"type": "Timing", "cost": '$((hi - 1))', "seconds": 0.5, "cpu_seconds": 0.5}'
    done"""
    solver = SolverCommand("shell", 9, ("sh", "-c", script), frozenset([Task.TIME]))
    histories = {solver: History("shell")}
    plan = make_plan({solver: Sizes({3: 0.5, 4: 0.5}, {})}, Settings(1, 20), 0)
    rows = list(run_plan(plan, histories, workers, Referee(workers, 20), 20))
    assert [(row.n, row.status, row.seconds) for row in rows[:2]] == [
        (3, "ok", 0.5),
        (4, "wrong", None),
    ]
