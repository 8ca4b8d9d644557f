"""Find what would make a solver's times or counts misleading. Each finding is a `Doubt`.

- A cache would make repeated calls too quick. `doubt_about_repeating` counts a second call's steps.
- Stored answers are not work. `doubt_about_storing` and `doubt_about_lookups` look for them.
- A program's time may be all start-up. See `doubt_about_start`.
- Steps miss the work inside a library or a built-in function. See `doubt_about_counts`.

A *cold* call is one that no cache survives into, because it has a new process. That is slow, so a
solver is timed cold only if there is a doubt about repeating its calls in one process.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from experiments.measure.caller import Caller
from experiments.measure.fitting import Fit, extended, value_at
from experiments.measure.history import History
from experiments.measure.ladder import step_limit
from experiments.measure.rows import Family
from experiments.measure.settings import EXAMPLE_SIZE
from experiments.measure.work import BYTES_A_STEP, LONG_ENOUGH, SLOW_STEP, counted_work
from experiments.workers import loaded_once
from experiments.workers.protocol import (
    OPAQUE_LIBRARIES,
    Failure,
    Loading,
    Reply,
    SolverCommand,
    Status,
    StepCount,
    Task,
)

MOST_STEPS_TO_LOAD = 400_000  # the most for top-level code that is rerun for every sample
VETO = 3  # a factor in time that rejects an order; a slow spell can double a time, not triple it
START_UP = 0.0005  # seconds that a cold call may take before any work
ABOVE_START = 1.1  # a factor; with 1, chance alone would rank a stored answer in 1 run of 40
_OUR_STEPS = 20  # steps of our code around a call, which vary with the way of calling


class Doubt(StrEnum):
    """A reason why a solver's times or step counts may mislead. Its value is shown to the user."""

    # These have each call timed cold.
    KEEPS_STATE = "a second call does not repeat the first one's work"
    NOT_TESTED = "repeated calls could not be checked for a cache"
    WHOLE_PROGRAM = "it is a whole program"
    # These keep a solver out of the ranking.
    KEEPS_ANSWERS = "keeping its answers between calls"
    LOOKS_UP = "only looking answers up"
    ONLY_STARTS = "taking no longer than its own start-up"
    TRANSLATED = "Python 2, so its time holds the work of our translation"
    # These keep its counts from naming an order.
    NOT_COUNTED = "its steps cannot be counted"
    HIDDEN_WORK = "its steps were not visible, since {library} does the work"
    CLOCK_DISAGREES = "{counted}, but its time at n = {timed_to} does not fit that"
    USES_A_LIBRARY = "{counted}, but it uses {library}, whose work is not counted"


@dataclass(frozen=True)
class TimingMethod:
    command: SolverCommand
    why_cold: Doubt | None = None
    why_not_ranked: Doubt | None = None


def choose_method(caller: Caller, largest: int) -> TimingMethod:
    """Choose how to time a solver: in a loop, or in a new process each time if it has a cache."""
    solver, history = caller.solver, caller.history
    looped = in_one_process(solver, largest)
    if not largest:
        return TimingMethod(looped)
    if solver.is_ours:  # its file is run anew for every call, so only an import can hold a cache
        cheap = [n for n, steps in history.steps.items() if n <= 32 and steps < 20_000]
        return TimingMethod(looped, why_not_ranked=doubt_about_storing(caller, cheap[-1:]))
    sizes = [n for n in history.steps if n < largest]
    sizes += [largest] * (largest in history.steps | history.broken_off)
    if looped.guest and _loads_slowly(caller, looped):
        caller.workers.stop(looped)
        looped = replace(solver, guest=(loaded_once.__name__, *solver.guest)).hosted()
    if not (doubt := doubt_about_repeating(caller, looped, sizes)):
        return TimingMethod(looped)
    caller.workers.stop(solver)
    return TimingMethod(replace(solver, guest=()), doubt, doubt_about_storing(caller, sizes))


def in_one_process(solver: SolverCommand, largest: int) -> SolverCommand:
    """Return the command that times many calls in one process, if the solver allows that."""
    if solver.guest:
        return solver.hosted()
    if not solver.can_loop:
        return solver
    warm_up = str(min(EXAMPLE_SIZE, largest))
    return replace(solver, timing_words=(*solver.timing_words, warm_up), cold_start=0.0)


def doubt_about_repeating(caller: Caller, looped: SolverCommand, sizes: list[int]) -> Doubt | None:
    """Return why a solver's calls cannot be timed in a loop in one process, or None if they can.

    The usual reason is a cache, which shows as a repeated call that takes fewer steps than the
    first.
    """
    if looped.is_cold:
        return Doubt.WHOLE_PROGRAM
    if not looped.guest:
        return _second_calls(caller, caller.solver, Task.WARM, sizes)
    doubt = _second_calls(caller, looped, Task.STEPS, sizes)
    caller.workers.stop(looped)
    return doubt


def _second_calls(caller: Caller, way: SolverCommand, task: Task, sizes: list[int]) -> Doubt | None:
    if not sizes:
        return Doubt.NOT_TESTED
    # Going back to a smaller size reveals a table that is never emptied.
    for n in (*sizes, sizes[len(sizes) // 2]):
        cold = caller.history.steps.get(n, step_limit(way))
        again = _count_again(caller, way, task, n)
        if isinstance(again, StepCount) and again.steps + _OUR_STEPS < cold:
            return Doubt.KEEPS_STATE
        if isinstance(again, Failure):
            # If only the largest size times out, its samples will too. The others can be looped.
            is_too_large = again.status is Status.TIMEOUT and n == sizes[-1] != sizes[0]
            if not is_too_large:
                return Doubt.NOT_TESTED
    return None


def _loads_slowly(caller: Caller, hosted: SolverCommand) -> bool:
    """Whether the solver's file works or sleeps too long to be loaded anew for every call."""
    ask, most = caller.workers.ask, MOST_STEPS_TO_LOAD
    count = ask(hosted, Task.LOADING, 1, 1, caller.timeout, most_steps=most).reply
    is_quick = (
        isinstance(count, Loading)
        and count.steps + count.peak_bytes / BYTES_A_STEP <= most
        and count.asleep < LONG_ENOUGH
    )
    return not is_quick


def doubt_about_storing(caller: Caller, sizes: Sequence[int]) -> Doubt | None:
    """Return KEEPS_ANSWERS if a solver seems to store its answers, as on disk, or else None.

    The sign is that a later call, on a new copy of the solver, takes under half the steps. A
    smaller saving may be chance, such as a lucky random pivot.
    """
    for n in sizes[-2:]:
        cold = caller.history.steps.get(n, step_limit(caller.solver))
        again = _count_again(caller, caller.solver, Task.STEPS, n)
        if isinstance(again, StepCount) and again.steps + _OUR_STEPS < cold / 2:
            return Doubt.KEEPS_ANSWERS
    return None


def _count_again(caller: Caller, way: SolverCommand, task: Task, n: int) -> Reply:
    """Call the solver once to fill any cache, and return the step count of a second call."""

    def call(task: Task, most_steps: int = 0) -> Reply:
        reply = caller.workers.ask(way, task, 1, n, caller.timeout, most_steps=most_steps).reply
        return caller.referee.judge(caller.solver, 1, n, reply).reply

    first = call(task if task is Task.WARM else Task.TIME)
    return first if isinstance(first, Failure) else call(task, step_limit(way))


def doubt_about_lookups(history: History, n: int) -> Doubt | None:
    """Return LOOKS_UP if a solver seems to look up its answer for n, or None if it computes it.

    The sign is that the first counted size from n up takes no more steps than n = 4, or exactly as
    many as the two sizes before it. That is ignored if the call is long or uses a library such as
    numba, since the steps may then miss its work.
    """
    steps, rungs = history.steps, history.rungs
    rung = min((m for m in rungs if m >= max(n, 8)), default=0)
    if rung not in steps:
        return None
    last_three = [steps.get(m) for m in rungs if m <= rung][-3:]
    is_level = steps[rung] <= steps.get(4, 0) or last_three == [steps[rung]] * 3
    is_seen = history.library not in OPAQUE_LIBRARIES and (rungs[rung].seconds or 0) < LONG_ENOUGH
    return Doubt.LOOKS_UP if is_level and is_seen else None


def doubt_about_start(history: History, n: int, at_one: History) -> Doubt | None:
    """Return ONLY_STARTS if a program's time at n may be all start-up, or else None.

    That is so unless it is clearly above its time at n = 1, which `at_one` holds. The program may
    be very quick, or have the answer in a file.
    """
    ratio = history.ratio(n, at_one, 1)
    return Doubt.ONLY_STARTS if ratio and (ratio.low or ratio.value) < ABOVE_START else None


def doubt_about_counts(history: History, fit: Fit) -> Doubt | None:
    """Return why a solver's step counts may miss some of its work, or None if they seem complete.

    `fit` is the growth that was fitted to those counts.
    """
    if not history.steps and history.repeated_times:
        return Doubt.NOT_COUNTED
    if history.library in OPAQUE_LIBRARIES and fit.is_below_cubic:
        return Doubt.HIDDEN_WORK
    if fit.family is not Family.UNKNOWN and _clock_disagrees(history, fit):
        return Doubt.CLOCK_DISAGREES
    return Doubt.USES_A_LIBRARY if history.library and fit.rate and fit.is_below_cubic else None


def _clock_disagrees(history: History, fit: Fit) -> bool:
    """Whether a solver's times contradict `fit`, the growth of its counted steps.

    They do if a step takes far more or less time at the largest timed size than at smaller ones,
    or, for a growth below cubic, longer than a line of Python should.
    """
    times, work = history.repeated_times, counted_work(history)
    pace = {n: seconds / extended(work, fit, n) for n, seconds in times.items()}
    top, counted = max(pace, default=0), max((n for n in pace if n <= max(work)), default=0)
    if not counted:
        return False
    is_long = times[top] >= LONG_ENOUGH
    is_higher = is_long and pace[top] > VETO * pace[counted]
    is_lower = times[counted] >= LONG_ENOUGH and pace[top] < pace[counted] / VETO
    # A loop inside a line raises the pace at counted sizes too. A cubic has no room for one.
    is_rising = pace[top] > max(2 * value_at(pace, max(top // 4, 1)), VETO * min(pace.values()))
    is_slow = fit.rate is not None and pace[top] * (1 - START_UP / times[top]) > SLOW_STEP
    return is_higher or is_lower or (fit.is_below_cubic and (is_slow or (is_long and is_rising)))
