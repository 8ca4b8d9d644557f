"""The seconds that a call is taken to need. They come from its counts, at one fixed rate, and so
are the same on every machine and under any load."""

import math
from collections.abc import Mapping

from experiments.measure.growth import by_counts, hides_its_steps
from experiments.measure.history import History, predict
from experiments.measure.rows import Basis, Family
from experiments.workers.protocol import OPAQUE_LIBRARIES, SolverCommand

STEPS_A_SECOND = 15e6  # lines of Python
BYTES_A_SECOND = 3e9  # allocated by loops in compiled code
UNSEEN = 15  # a call that takes this many times what was counted does work that counts miss
_NOTICEABLE = 0.01  # seconds
SHORTEST_SAMPLE = 0.0002  # seconds; shorter calls are looped
SHORTEST_IF_COMPILED = 0.002  # such code feels cold processor caches for longer


class Work:
    def __init__(self, solver: SolverCommand, history: History) -> None:
        fit, basis = by_counts(history)
        self.family, self._rate = fit.family, fit.rate
        self._steps = {n: s / solver.step_rate / STEPS_A_SECOND for n, s in history.steps.items()}
        self._bytes = {n: count / BYTES_A_SECOND for n, count in history.allocated.items()}
        self._has_hidden_loops, self._cold_start = basis is Basis.BYTES, solver.cold_start
        self._is_ours, self._clock = solver.is_ours, dict[int, float]()
        is_unknown = self.family is Family.UNKNOWN or hides_its_steps(history)
        self._is_unseen = not self._steps or (is_unknown and not self._is_ours)
        self.is_compiled = solver.step_rate > 1 or history.library in OPAQUE_LIBRARIES
        self.shortest_sample = SHORTEST_IF_COMPILED if self.is_compiled else SHORTEST_SAMPLE
        self.is_warm = solver.can_loop and solver.cold_start < SHORTEST_SAMPLE
        for n, seconds in history.first_calls.items():
            self.add_first_call(n, seconds)

    def add_first_call(self, n: int, seconds: float) -> None:
        """The clock has a say only for a user's solver whose work the counts cannot see."""
        self._clock[n] = seconds
        self._is_unseen |= not self._is_ours and seconds > UNSEEN * self._counted(n) + _NOTICEABLE

    def at(self, n: int) -> float:
        by_clock = _within(self._clock, n) if self._is_unseen else 0.0
        return self._cold_start + max(self._counted(n), by_clock)

    def _counted(self, n: int) -> float:
        if self._has_hidden_loops:
            return _within(self._steps, n) + self._along(self._bytes, n)
        return self._along(self._steps, n)

    def _along(self, counts: Mapping[int, float], n: int) -> float:
        last = max(counts, default=n)
        if n <= last or not self._rate:
            return _within(counts, n)
        if self.family is Family.EXPONENTIAL:
            return counts[last] * math.exp(min((n - last) * math.log(self._rate), 200))
        return float(counts[last] * (n / last) ** self._rate)


def _within(series: Mapping[int, float], n: int) -> float:
    return series[n] if n in series else predict({m: y for m, y in series.items() if m < n}, n)
