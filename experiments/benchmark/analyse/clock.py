"""What the clock saw of a solver's growth, beside what its order would give."""

from collections.abc import Iterator

from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Estimate
from experiments.measure.growth import size_before
from experiments.measure.history import History
from experiments.measure.order import parse_order
from experiments.measure.rows import Basis, Family, Growth
from solvers.formatting import format_count

SHORT_BY = 0.95  # a factor below this share of the order's gets its reason


def clock_factor(growth: Growth) -> Estimate | None:
    """The factor by which the time grew, from `time_from_n` to `time_to_n`."""
    if growth.time_rate is None:
        return None
    rate = Estimate(growth.time_rate, growth.time_rate_low, growth.time_rate_high)
    return rate if growth.family is Family.EXPONENTIAL else rate.mapped(lambda power: 2**power)


def clock_words(growth: Growth) -> tuple[str, str] | None:
    """The factor and its sizes in words, such as "×7.8 (7.6 to 8.0)" and "from n = 48 to 96"."""
    if not (factor := clock_factor(growth)) or not (growth.time_from_n and growth.time_to_n):
        return None
    value, *ends = factor.digits()
    sizes = f"from n = {format_count(growth.time_from_n)} to {format_count(growth.time_to_n)}"
    return f"×{value} ({' to '.join(ends) or 'no interval'})", sizes


def order_at(growth: Growth, n: int) -> float:
    """The value at n of a solver's order, such as n³ or 3ⁿ. The growth must have an order."""
    if order := parse_order(growth.order):
        return order.at(n)
    return float(round(growth.rate or 0) ** n)


def order_factor(growth: Growth) -> float | None:
    """The factor by which theory says that the time grows, from `time_from_n` to `time_to_n`."""
    if not (growth.order and growth.time_from_n and growth.time_to_n):
        return None
    return order_at(growth, growth.time_to_n) / order_at(growth, growth.time_from_n)


def order_words(growth: Growth) -> str:
    return f"×{factor:.3g}" if (factor := order_factor(growth)) else "-"


def falls_short(growth: Growth) -> bool:
    """Whether the time grew by less than the order gives, by the whole of its interval."""
    seen, wanted = clock_factor(growth), order_factor(growth)
    return bool(seen and wanted and (seen.high or seen.value) < wanted)


def shortfalls(results: Results) -> Iterator[str]:
    for name, growth in results.growth.items():
        seen, wanted = clock_factor(growth), order_factor(growth)
        if seen and wanted and (seen.high or wanted) < SHORT_BY * wanted:
            why = _why_short(growth, results.histories[name], wanted, seen.value)
            yield f"The time of {name} grows by less than the ×{wanted:.3g} of its order. {why}"


def _why_short(growth: Growth, history: History, wanted: float, seen: float) -> str:
    steps, top = history.steps, growth.time_to_n or 0
    if n := max(
        (n for n in steps if n <= top and size_before(n, growth.family) in steps), default=0
    ):
        smaller = size_before(n, growth.family)
        factor = steps[n] / steps[smaller]
        counted = f"×{factor:.2g} from n = {smaller:,} to {n:,}"
        if growth.basis is Basis.BYTES:
            return (
                f"Its lines of Python grow only {counted}. At these sizes they still take a "
                "large part of the time, beside the compiled loops that grow faster."
            )
        if factor < SHORT_BY * wanted:
            rest = " The rest is a fixed cost of each call." * (seen < 0.85 * factor)
            return f"So do its steps, {counted}: at these sizes the lower terms still count.{rest}"
    return "Its steps grow as they should, so a fixed cost of each call must still count."
