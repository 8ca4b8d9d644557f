"""Workers that call our own harmless Python samples in this process, which is much quicker.

They are for tests of what is asked, and of what the answers mean. Loading, timeouts, warm calls and
confinement need real workers.
"""

from functools import cache

import pytest

from experiments.solutions.found import load_description
from experiments.solutions.python.demos import demos_of
from experiments.solutions.python.top_level import TopLevel
from experiments.workers import meters
from experiments.workers.pool import Outcome, Workers
from experiments.workers.protocol import Failure, Ready, Request, Status, Task, Timing, death
from experiments.workers.serve import describe_error, guarded

in_this_process = pytest.mark.usefixtures("no_workers")


class InThisProcess(Workers):
    """The file is run anew for each call. A program gets a real worker."""

    def load(self, solver, timeout):
        return Ready() if solver.guest else super().load(solver, timeout)

    def ask(self, solver, task, lo, hi, timeout, loops=1, most_steps=0, exit_at=0):
        if not solver.guest or solver.is_ours:
            return super().ask(solver, task, lo, hi, timeout, loops, most_steps, exit_at)
        top_level, call = _loaded(*solver.guest[1:])

        def fresh():
            top_level.run(names := {"__name__": "mine"})
            return lambda: eval(call, names, {"n": hi})

        asked = Task.ANSWER if task is Task.TIME else task
        reply = guarded(
            lambda: meters.measure(
                Request(asked, lo, hi, most_steps=most_steps, exit_at=exit_at), fresh
            ),
            _failure,
        )
        is_timing = task is Task.TIME and not isinstance(reply, Failure)
        return Outcome(Timing(reply.cost, 1e-6, 1e-6) if is_timing else reply)

    def twin(self, cancelled):
        return InThisProcess(self.scratch, cancelled=cancelled)


@cache
def _loaded(description, index, whole=""):
    _, _, source, callees = load_description(description)
    callee = callees[int(index)]
    demos = [] if whole else demos_of(source.statements, callee).statements
    return TopLevel(source.statements, "mine.py", demos), callee.call


class Exit(BaseException):
    """Stands in for the exit of a worker."""

    def __call__(self, status):
        raise Exit(status)


def _failure(error):
    if isinstance(error, Exit):
        return death(*error.args)
    return Failure(Status.ERROR, describe_error(error, "mine.py"))
