"""Whether a user's solver may be called again and again in one process, to be timed.

It may if that is a fact: a second call takes all the steps of the first, so no cache has helped it.
"""

from dataclasses import replace

from experiments.measure.caller import Caller
from experiments.workers.protocol import Failure, SolverCommand, StepCount, Task

_LARGEST_TRIED = 10
_LONGEST_RERUN = 0.05  # seconds for top-level code that is to be run before every sample
_KEEPS_STATE = "a second call does not repeat the first one's work"


def for_timing(caller: Caller, largest: int | None) -> tuple[SolverCommand, str]:
    """The best way to time it; and if each call must start cold, a remark that says so."""
    solver, n = caller.solver, min(_LARGEST_TRIED, largest or caller.limit, caller.limit)
    cold = replace(solver, guest=())
    if isinstance(caller.cold(n), Failure):
        return cold, ""
    if solver.guest:
        if why := _why_not_hosted(solver.hosted(), n, caller):
            return cold, f"{why}, so it is timed in forks, which adds about 0.1 ms and up to 10%"
        return solver.hosted(), ""
    if not solver.can_loop:
        return cold, "each call is timed as a run of the whole program"
    if why := _why_not_looped(n, caller):
        return cold, f"{why}, so each call is timed cold, with its start and any compiling"
    return replace(solver, timing_words=(*solver.timing_words, str(n)), cold_start=2e-7), ""


def _why_not_hosted(hosted: SolverCommand, n: int, caller: Caller) -> str:
    first, second, least = (
        caller.workers.ask(hosted, task, 1, size, caller.timeout)
        for task, size in ((Task.STEPS, n), (Task.STEPS, n), (Task.ANSWER, 1))
    )
    caller.workers.stop(hosted)
    if not isinstance(first.reply, StepCount) or first.reply != second.reply:
        return _KEEPS_STATE
    return "its file is slow to run anew" if least.spent > _LONGEST_RERUN else ""


def _why_not_looped(n: int, caller: Caller) -> str:
    """A smaller n comes last, where a table that was never emptied would show."""
    sizes = n, n, (n + 1) // 2
    cold = [caller.ask(Task.STEPS, size) for size in sizes]
    if not all(isinstance(count, StepCount) and count.steps for count in cold):
        return "without counts a cache cannot be ruled out"
    return "" if [caller.ask(Task.WARM, size) for size in sizes] == cold else _KEEPS_STATE
