"""Predict the seconds that a call will take, from the solver's counts.

Counts become seconds at one fixed rate, so they are the same on every machine and under any load.
Measured times are used only for a user's solver whose work the counts miss.
"""

from experiments.measure.fitting import extended, value_at
from experiments.measure.growth import by_counts, counted_work, hides_its_steps
from experiments.measure.history import History
from experiments.measure.rows import Family
from experiments.workers.protocol import OPAQUE_LIBRARIES, SolverCommand

STEPS_A_SECOND = 15e6  # lines of Python
UNSEEN = 10  # a call that takes this many times what was counted does work that counts miss
_NOTICEABLE = 0.01  # seconds
SHORTEST_SAMPLE = 0.0002  # seconds; shorter calls are looped
SHORTEST_IF_COMPILED = 0.002  # compiled code needs longer to warm the processor's caches


def outlasts_its_steps(solver: SolverCommand, steps: float, seconds: float) -> bool:
    """Return whether a call of a user's solver took far longer than its steps explain."""
    counted = steps / solver.step_rate / STEPS_A_SECOND
    return not solver.is_ours and seconds > UNSEEN * counted + 2 * solver.cold_start + _NOTICEABLE


class Work:
    """Predicts how long one solver's calls take, at any size."""

    def __init__(self, solver: SolverCommand, history: History) -> None:
        self._fit, _ = by_counts(history)
        self._cold_start = solver.cold_start
        self.is_compiled = solver.step_rate > 1 or history.library in OPAQUE_LIBRARIES
        self.shortest_sample = SHORTEST_IF_COMPILED if self.is_compiled else SHORTEST_SAMPLE
        steps, clock = counted_work(history), history.rung_seconds
        rate = solver.step_rate * STEPS_A_SECOND
        self._counted = {n: count / rate for n, count in steps.items()}
        self._at_least = {n: count / rate for n, count in history.broken_off.items()}
        # One slow call among the small ones may be an accident.
        slow = [n for n in clock if outlasts_its_steps(solver, steps.get(n, 0), clock[n])]
        is_unseen = not steps or len(slow) > 1 or max(clock, default=0) in slow
        self._clock = (
            clock if is_unseen or (hides_its_steps(history) and not solver.is_ours) else {}
        )
        self.family = Family.UNKNOWN if self._clock else self._fit.family

    def at(self, n: int) -> float:
        """Return the expected seconds of one call on 1..n."""
        counted = self._counted
        below = max((m for m in counted if m <= n), default=0)
        if any(below < m < min((m for m in counted if m >= n), default=0) for m in self._at_least):
            counted = {m: seconds for m, seconds in counted.items() if m <= n}
            # Past the rungs that were broken off, the solver uses another method.
            by_counts = value_at(counted, n)
        else:
            by_counts = extended(counted, self._fit, n)
        least = max((each for m, each in self._at_least.items() if below < m <= n), default=0.0)
        return self._cold_start + max(by_counts, least, value_at(self._clock, n), 1e-9)
