"""Python solvers that share a process leave one another alone."""

from dataclasses import replace

import pytest

from experiments.solutions.contents import contents_of
from experiments.workers.built_in import built_in_command
from experiments.workers.pool import Workers
from experiments.workers.protocol import Task
from solvers.registry import get

# Its answer is a checksum of all that it can see of the interpreter.
WITNESS = """
import builtins, gc, os, sys, tracemalloc, zlib
def getMoneyAmount(n):
    seen = (
        gc.isenabled(), gc.get_threshold(), gc.callbacks, sys.getrecursionlimit(), sys.gettrace(),
        sys.getprofile(), sys.getswitchinterval(), tracemalloc.is_tracing(), os.getcwd(), sys.path,
        sys.stdout, max, hasattr(builtins, "memo"),
    )
    return zlib.crc32(repr(seen).encode())
"""
MEDDLER = """
import builtins, gc, io, os, sys, tracemalloc
def getMoneyAmount(n):
    was_on = gc.isenabled()
    if n == 2:
        gc.disable(); gc.set_threshold(5); gc.callbacks.append(print); sys.setrecursionlimit(99)
        sys.setswitchinterval(1); tracemalloc.start(); os.chdir(".."); sys.path.append("x")
        sys.settrace(lambda *_: None); sys.setprofile(lambda *_: None); sys.stdout = io.StringIO()
        builtins.max, builtins.memo = min, {}
    return int(was_on)
"""


@pytest.fixture
def together(tmp_path):
    """For each of these folders of files, a function that times its sol.py in one shared host."""

    def start(*folders):
        company = [built_in_command(get("vectorized"))]
        for index, files in enumerate(folders):
            (folder := tmp_path / str(index)).mkdir()
            for name, code in files.items():
                (folder / name).write_text(code)
            found = contents_of(folder / "sol.py", tmp_path, tuple(folder.iterdir())).functions[0]
            company.append(replace(found.command, name=str(index)))
        return [
            lambda n, own=own: workers.ask(own.hosted(company), Task.TIME, 1, n, 20).reply
            for own in company
        ]

    with Workers(tmp_path) as workers:
        yield start


def test_settings_stay_with_the_solver_that_changed_them(together):
    ours, witness, meddler = together({"sol.py": WITNESS}, {"sol.py": MEDDLER})
    before = witness(1).cost
    assert meddler(2).cost == 1
    assert (witness(1).cost, ours(10).cost, meddler(3).cost) == (before, 16, 0)


def test_each_has_its_own_helper_of_one_name_and_all_have_one_process(together):
    code = "import os\ndef getMoneyAmount(n):\n import {0}\n return {0}.K if n < 5 else os.getpid()"
    folders = [
        {"sol.py": code.format(name), f"{name}.py": f"K = {k}"}
        for k, name in enumerate(("helper", "helper", "solvers"))
    ]
    ours, *users = together(*folders)
    assert [each(3).cost for each in (*users, ours, *users)] == [0, 1, 2, 2, 0, 1, 2]
    assert len({each(5).cost for each in users}) == 1


@pytest.mark.parametrize(
    "start",
    ["threading.Timer(99, print).start()", "signal.setitimer(signal.ITIMER_REAL, 99)"],
)
def test_one_that_leaves_work_running_says_so(together, start):
    code = f"import signal, threading\ndef getMoneyAmount(n):\n if n == 3: {start}\n return 0"
    ours, own = together({"sol.py": code})
    assert [each.disturbs for each in (own(2), own(3), ours(3))] == [False, True, False]
