"""Start a worker by forking a process that has already imported the worker's modules.

A new Python spends 90 ms on those imports, and the tests start over a thousand workers. A fork
takes 5 ms, and runs the same `main` under the same limits. It differs in four ways: it takes the
compilers to be sound without trying them out, its javac runs outside the sandbox, it does not see a
test's patches to the sandbox, and under root it keeps root's capabilities. A test for which one of
those matters is marked `new_processes`.
"""

import atexit
import gc
import importlib
import os
import pickle
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from experiments.workers import confinement, meters
from experiments.workers.protocol import ENVIRONMENT, module_command

_JAVAC = Path(__file__).with_name("Javac.java")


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
    atexit.register(ours.close)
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
    sys.argv = ["-c", *arguments]
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    if rights:
        os.umask(0o077)
        confinement._bind_this_thread(rights)


def _prepare(module):
    """Do the work that all workers of this module share, and drop what no test needs."""
    names = ["py_landlock", "pyseccomp"]
    if module.endswith("workers.host"):
        names += ["experiments.workers.built_in", "experiments.solutions.python.solution"]
    if module.endswith("driver_host"):
        from experiments.solutions.compiled import building, c, java

        if shutil.which("javac"):
            _keep_javac_running()
        java._SHORT_CALLS = ("-XX:TieredStopAtLevel=1",)  # an eager JIT pays only for many calls
        c._can_sanitize = building._try_toolchain = lambda *_: True
    else:
        meters._padding = list  # it evens out 1% of a time, and takes a third of a forked call
        names += ["statistics", "datetime", "string", "copy", "heapq"]
    for name in names:
        importlib.import_module(name)


def _keep_javac_running():
    """Send each call of javac to one JVM, which is much quicker than starting one for each."""
    from experiments.solutions.compiled import language

    server = "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.language=en", _JAVAC
    requests = subprocess.Popen(server, stdin=subprocess.PIPE, bufsize=0).stdin

    def run(words, **options):
        if Path(words[0]).name != "javac":
            return subprocess.run(words, **options)
        folder, words = options["cwd"], [w for w in words[1:] if not w.startswith("-J")]
        words = [str(folder / word) if (folder / word).exists() else word for word in words]
        requests.write("\t".join([str(reply := folder / "reply"), *words]).encode() + b"\n")
        while not reply.exists():
            time.sleep(0.005)
        status, _, messages = reply.read_bytes().partition(b"\n")
        reply.unlink()
        options["stdout"].write(messages)
        return subprocess.CompletedProcess(words, int(status))

    language.subprocess = SimpleNamespace(run=run)


if __name__ == "__main__":
    if os.fork():  # so that the tests have no child process; it ends when they close its socket
        sys.exit()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    main = importlib.import_module(sys.argv[1]).main
    _prepare(sys.argv[1])
    gc.freeze()
    _become_a_worker(*_fork_on_request())
    main()
