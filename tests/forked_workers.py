"""Start a worker by forking a process that has already imported the worker's modules.

A new Python spends 90 ms on those imports, and the tests start over a thousand workers. A fork
takes 5 ms, and runs the same `main` under the same limits. But it takes the compiler to be sound
without trying it out, it does not see a test's patches to the sandbox, and under root it keeps
root's capabilities. A test for which that matters is marked `new_processes`.
"""

import gc
import importlib
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from experiments.workers import confinement
from experiments.workers.protocol import ENVIRONMENT, module_command


def start(words, rights=None, **options):
    """Stand in for `subprocess.Popen`. A command that is not one of our workers starts as usual."""
    module = re.search(r"from (\S+) import main", " ".join(words))
    if module and tuple(words[:4]) == module_command(module[1]):
        return Fork(_template(module[1]), words[4:], options["cwd"], options["env"], rights)
    if rights:
        return confinement.confined(lambda *a, **k: start(*a, **k, **options), words, rights)
    return subprocess.Popen(words, **options)


class Fork:
    """The parts of `subprocess.Popen` that a `Worker` uses."""

    def __init__(self, ask, *settings):
        (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
        self._ask, self._status = ask, None
        self.stdin, self.stdout = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")
        self.pid = ask(settings, its_input, its_output)
        os.close(its_input)
        os.close(its_output)

    def poll(self):
        if self._status is None:
            self._status = self._ask(self.pid)
        return self._status

    def wait(self, timeout=60):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired("a worker", timeout)
            time.sleep(0.001)

    def kill(self):
        if self.poll() is None:
            os.kill(self.pid, signal.SIGKILL)


@cache
def _template(module):
    """Start the process that forks a module's workers. Return a function that asks it."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        words = sys.executable, "-P", __file__, module
        nowhere = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        subprocess.run(words, stdin=theirs, env=_ENVIRONMENT, check=True, **nowhere)
    lock = threading.Lock()

    def ask(request, *pipes):
        with lock:
            socket.send_fds(ours, [pickle.dumps(request)], pipes)
            return pickle.loads(ours.recv(99))

    return ask


_ENVIRONMENT = os.environ | ENVIRONMENT  # before any test changes it


def _fork_on_request():
    """In the template, answer settings with a new worker's pid, and a pid with its exit status.

    This returns only in a new worker, with its pipes and its settings.
    """
    tests = socket.socket(fileno=os.dup(0))
    while (received := socket.recv_fds(tests, 10**6, 2))[0]:
        request, pipes = pickle.loads(received[0]), received[1]
        if not pipes:
            pid, status = os.waitpid(request, os.WNOHANG)
            tests.send(pickle.dumps(os.waitstatus_to_exitcode(status) if pid else None))
        elif not os.fork():
            os.setsid()
            with tests:
                tests.send(pickle.dumps(os.getpid()))
            return pipes, *request
        for pipe in pipes:
            os.close(pipe)
    sys.exit()


def _become_a_worker(pipes, arguments, folder, environment, rights):
    for number, pipe in enumerate(pipes):
        os.dup2(pipe, number)
        os.close(pipe)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None  # so that it follows the new TMPDIR
    sys.argv = ["-c", *arguments]
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    if rights:
        os.umask(0o077)
        confinement._bind_this_thread(rights)


def _prepare(module):
    """Do once what each worker of this module would do again."""
    names = ["py_landlock", "pyseccomp"]
    if module.endswith("workers.host"):
        names += ["experiments.workers.built_in", "experiments.solutions.python.solution"]
    if module.endswith("driver_host"):
        from experiments.solutions.compiled import building, c

        _build_javas_driver_once()
        c._can_sanitize = building._try_toolchain = lambda *_: True
    else:
        names += ["statistics", "datetime", "string", "copy", "heapq"]
    for name in names:
        importlib.import_module(name)


def _build_javas_driver_once():
    """Give each Java build our driver's classes in place of its source, which halves its time."""
    from experiments.solutions.compiled.language import DRIVERS, Build

    driver, compile_ = str(DRIVERS / "GuessbenchDriver.java"), Build.compile
    with tempfile.TemporaryDirectory() as folder, suppress(FileNotFoundError):
        subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", folder, driver], check=True)
        classes = {path.name: path.read_bytes() for path in Path(folder).rglob("*.class")}

    def compile_without_it(job, words, source):
        if driver in words:
            (package := job.folder / "classes" / "guessbench").mkdir(exist_ok=True)
            for name, content in classes.items():
                (package / name).write_bytes(content)
        compile_(job, [word for word in words if word != driver], source)

    Build.compile = compile_without_it


if __name__ == "__main__":
    if os.fork():  # so that the tests have no child process; it ends when they close its socket
        sys.exit()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    main = importlib.import_module(sys.argv[1]).main
    _prepare(sys.argv[1])
    gc.freeze()
    _become_a_worker(*_fork_on_request())
    main()
