"""What a solver's counts say of its work: how it grows, and how long a call will take.

Counts become seconds at one fixed rate, so they are the same on every machine and under any load.
Measured times are used only for a user's solver whose work the counts miss.
"""

from dataclasses import replace

from experiments.measure.fitting import Fit, extended, fit_counts, value_at
from experiments.measure.history import History
from experiments.measure.order import gains_of
from experiments.measure.rows import Basis, Family
from experiments.workers.protocol import SolverCommand

STEPS_A_SECOND = 40e6  # lines of Python
BYTES_A_STEP = 400  # compiled loops allocate about this much in the time of one line of Python
SLOW_STEP = 7e-7  # seconds; a line of plain Python takes less
LONG_ENOUGH = 0.01  # seconds; a shorter call is mostly fixed costs


def by_counts(history: History) -> tuple[Fit, Basis]:
    """Fit a solver's growth to its steps, or to its allocated bytes if it loops in compiled code.

    Return the fit, and which of the two it is based on.
    """
    steps, allocated = history.steps, _bytes_in_hidden_loops(history)
    by_steps = fit_counts(steps, history.broken_off)
    if by_steps.family is Family.EXPONENTIAL or not allocated:
        return by_steps, Basis.STEPS
    reason = (
        "its inner loops are compiled and have no steps, so the bytes they allocate were counted"
    )
    in_a_step = fit_counts({n: allocated[n] / steps[n] for n in allocated.keys() & steps.keys()})
    seen, hidden = by_steps.order, in_a_step.order
    if seen and hidden and not hidden.has_log and in_a_step.family is not Family.EXPONENTIAL:
        rate = (by_steps.rate or 0) + (in_a_step.rate or 0)
        order = replace(seen, power=seen.power + hidden.power)
        return Fit(Family.POLYNOMIAL, rate, order, reason), Basis.BYTES
    by_bytes = fit_counts(allocated)
    if (by_bytes.rate or 0) > (by_steps.rate or 0) + 0.75:
        return replace(by_bytes, reason=reason), Basis.BYTES
    return Fit(Family.UNKNOWN, reason=f"{reason}, but those show no steady growth"), Basis.BYTES


def counted_work(history: History) -> dict[int, float]:
    """Return a solver's steps at each size, with work inside NumPy or the like added as steps."""
    hidden = _bytes_in_hidden_loops(history)
    return {n: steps + value_at(hidden, n) / BYTES_A_STEP for n, steps in history.steps.items()}


def _bytes_in_hidden_loops(history: History) -> dict[int, float]:
    """Return the bytes allocated at each size if they show loops in compiled code, or else {}.

    A hidden loop runs inside one line, as in a call of NumPy. In plain Python the bytes for each
    step stay level as n grows. With a hidden loop they grow ever faster.
    """
    allocated, steps = history.allocated, history.steps
    gains = gains_of({n: allocated[n] / steps[n] for n in allocated.keys() & steps.keys()})
    return allocated if gains and gains.grow else {}


def outlasts_its_steps(solver: SolverCommand, steps: float, seconds: float) -> bool:
    """Return whether a call of a user's solver took far longer than its steps explain."""
    explained = SLOW_STEP * steps / solver.step_rate + 2 * solver.cold_start + LONG_ENOUGH
    return not solver.is_ours and seconds > explained


class Work:
    """Predicts how long one solver's calls take, at any size."""

    def __init__(self, solver: SolverCommand, history: History) -> None:
        self._fit, _ = by_counts(history)
        steps, clock = counted_work(history), history.rung_seconds
        rate = solver.step_rate * STEPS_A_SECOND
        self._counted = {n: count / rate for n, count in steps.items()}
        self._at_least = {n: count / rate for n, count in history.broken_off.items()}
        is_unseen = (
            not steps
            or any(outlasts_its_steps(solver, steps.get(n, 0), clock[n]) for n in clock)
            or (history.library and self._fit.is_below_cubic and not solver.is_ours)
        )
        self._clock = clock if is_unseen else {}
        self.family = Family.UNKNOWN if is_unseen else self._fit.family

    def at(self, n: int) -> float:
        """Return the expected seconds of one call on 1..n."""
        counted = self._counted
        below = max((m for m in counted if m <= n), default=0)
        if any(below < m < min((m for m in counted if m >= n), default=0) for m in self._at_least):
            # Past the rungs that were broken off, the solver uses another method.
            seconds = value_at({m: each for m, each in counted.items() if m <= n}, n)
        else:
            seconds = extended(counted, self._fit, n)
        least = max((each for m, each in self._at_least.items() if below < m <= n), default=0.0)
        return max(seconds, least, value_at(self._clock, n))
