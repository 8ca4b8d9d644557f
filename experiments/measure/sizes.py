"""Choose the sizes at which one solver is timed, from its counts and the settings."""

from dataclasses import dataclass

from experiments.measure.history import History
from experiments.measure.ladder import FAR_SIZES, RUNGS
from experiments.measure.rows import Family
from experiments.measure.settings import Settings
from experiments.measure.work import Work
from experiments.text.display import round_up
from experiments.workers.protocol import SolverCommand, Task
from solvers.formatting import format_count

# The cost of 10^18 would not fit the 64-bit integers of pandas.
GRID = (*range(1, 17), 20, *(25 << shift for shift in range(8)), *FAR_SIZES[:-1])
BATCHES = 6
SHORTEST_SAMPLE = 0.002  # seconds; shorter calls are looped
LONGEST_SHARE = 0.1  # of the budget, for one call
LEAST_BUDGET = 0.25  # seconds
SHORT_LIST = 32  # up to this many named sizes are all timed, whatever the budget
HOPELESS = 10  # a call that is expected to take this many timeouts is not tried


@dataclass(frozen=True)
class Sizes:
    timed: dict[int, float]  # the expected seconds of one call, by n
    skipped: dict[int, str]  # why a size is not timed


def sample_seconds(call: float) -> float:
    """Return the expected seconds for taking one timing, given the seconds of one `call`.

    A short call is repeated for SHORTEST_SAMPLE seconds, after a warm-up of the same length.
    """
    return max(call, 2 * SHORTEST_SAMPLE)


def choose_sizes(solver: SolverCommand, history: History, settings: Settings) -> Sizes:
    """Choose the sizes at which to time a solver: all that fit its limit, budget and timeout.

    Times are predicted from the counts at the fixed sizes in RUNGS alone, so counts that are added
    later cannot change the choice.
    """
    work = Work(solver, History.of(solver.name, filter(None, map(history.rungs.get, RUNGS))))
    named = settings.sizes or ()
    wanted = named or (range(1, 65) if work.family is Family.EXPONENTIAL else GRID)
    calls = {n: work.at(n) for n in wanted if n <= solver.limit}
    has_budget = not named or (len(named) > SHORT_LIST and not settings.repeats)
    budget, needed, total = max(settings.budget, LEAST_BUDGET), 0.0, 0.0
    timed, past_budget, hopeless = {}, list[int](), list[int]()
    for n, call in calls.items():
        if hopeless or call > HOPELESS * settings.timeout:
            hopeless.append(n)
            continue
        total += BATCHES * sample_seconds(call)
        needed = max(needed, total, call / LONGEST_SHARE)
        if has_budget and needed > budget:
            past_budget.append(n)
        else:
            timed[n] = call
    if timed and Task.OUTPUT in solver.tasks:  # a whole program, whose start-up time shows at n = 1
        timed = {1: work.at(1)} | timed
    cure = f"; --budget {round_up(needed):g} would reach that far" * bool(named)
    skipped = {
        **dict.fromkeys(past_budget, f"past the budget{cure}"),
        **dict.fromkeys(hopeless, "its counts put a call far past the --timeout"),
        **dict.fromkeys(wanted[len(calls) :], f"past its limit of {format_count(solver.limit)}"),
    }
    # If nobody has asked for these sizes, the first is enough to show why the solver stops.
    return Sizes(timed, skipped if named else dict([*skipped.items()][:1]))
