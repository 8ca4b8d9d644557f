"""How a solver's time grew, and why that may differ from how its steps grow."""

from collections.abc import Iterator

from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Estimate
from experiments.measure.fitting import slope
from experiments.measure.history import History
from experiments.measure.rows import Basis, Family, Growth
from solvers.formatting import format_count

NOTABLE = 0.1  # a rate of time that is surely this far from the steps' gets an explanation


def time_rate(growth: Growth) -> Estimate | None:
    if growth.time_rate is None:
        return None
    return Estimate(growth.time_rate, growth.time_rate_low, growth.time_rate_high)


def time_growth(growth: Growth) -> str:
    """Format how a solver's time grows, as in "n^2.94 (2.91 to 2.97)", or return "" if unknown."""
    if not (rate := time_rate(growth)):
        return ""
    value, *ends = rate.digits(decimals=2)
    grown = f"{value}^n" if growth.family is Family.EXPONENTIAL else f"n^{value}"
    return f"{grown} ({' to '.join(ends) or 'no interval'})"


def time_span(growth: Growth) -> str:
    """Return the sizes over which a solver's time was fitted, such as "25 to 200", or ""."""
    return " to ".join(format_count(n) for n in (growth.time_from_n, growth.time_to_n) if n)


def time_against_steps(results: Results) -> Iterator[str]:
    """Yield an explanation for each solver whose time and counted work grow at different rates."""
    for name, growth in results.growth.items():
        rate = time_rate(growth)
        if not (growth.order and growth.rate and rate and rate.ends):
            continue
        low, high = rate.ends
        said = f"From n = {time_span(growth)}, the time of {name} grows"
        if low > growth.rate + NOTABLE:
            yield (
                f"{said} faster than {growth.order}, so each step takes longer at large n. Usual "
                "causes are a table that outgrows the processor's caches, and a deep recursion "
                "whose stack Python maps and frees again and again."
            )
        elif high < growth.rate - NOTABLE:
            why = _why_slower(growth, results.histories[name])
            yield f"{said} more slowly than {growth.order}. {why}"


def _why_slower(growth: Growth, history: History) -> str:
    if growth.basis is Basis.BYTES:
        return (
            "Its lines of Python grow more slowly than its compiled loops, and at these sizes "
            "they still take part of the time."
        )
    steps, first, last = history.steps, growth.time_from_n or 0, growth.time_to_n or 0
    a, b = (max((n for n in steps if n <= end), default=0) for end in (first, last))
    is_comparable = 0 < a < b and growth.family is Family.POLYNOMIAL
    if is_comparable and (power := slope(steps, a, b)) < (growth.rate or 0) - NOTABLE / 2:
        return (
            f"So do its steps, as n^{power:.2f} from n = {a:,} to {b:,}: lower terms still count."
        )
    return "A step takes less time at large n, as when each call or each range has a fixed cost."
