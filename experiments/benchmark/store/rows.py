"""The rows of a run's summaries and experiments. Field names are CSV columns, so are public."""

from dataclasses import fields

from experiments.measure.rows import Row, Sample, WorkCount
from experiments.workers.protocol import Status


class Summary(Row, file="summary.csv", key="solver n"):
    """A row of summary.csv: one solver's answer and time at one n, from all its samples."""

    solver: str
    n: int
    cost: int | None = None
    status: Status
    checked_against: str = ""
    samples: int = 0
    seconds_min: float | None = None
    seconds_median: float | None = None
    seconds_mad: float | None = None
    estimate: float | None = None
    estimate_low: float | None = None
    estimate_high: float | None = None
    failure: str = ""  # of this solver, at any n


class Ratio(Row, file="ratios.csv", key="solver baseline n"):
    """A row of ratios.csv: one solver's time at n, divided by that of one listed before it."""

    solver: str
    baseline: str
    n: int
    ratio: float
    low: float | None = None
    high: float | None = None
    failure: str = ""  # of either solver, at any n


class Cost(Row, file="costs.csv", key="n"):
    """What the game on 1..n costs."""

    n: int
    cost: int | None = None
    first_guess: int | None = None
    midpoint_cost: int | None = None
    expected_cost: float | None = None


class Counterexample(Row, file="shortcuts.csv", key="shortcut"):
    """A range for which a tempting wrong rule, such as binary search, gives the wrong cost."""

    shortcut: str
    lo: int
    hi: int
    got: int
    want: int


class Calls(Row, file="calls.csv", key="n"):
    """How often plain recursion is called for 1..n, and on how many different ranges."""

    n: int
    calls: int
    ranges: int


class Guesses(Row, file="guesses.csv", key="solver n"):
    """How many guesses a solver tries while it solves 1..n, added up over all subranges."""

    solver: str
    n: int
    guesses: int


# The files that are read back. The others are always worked out again from these.
RECORDED: tuple[type[Row], ...] = (Sample, WorkCount, Cost, Calls, Guesses, Counterexample)


def column_names(kind: type[Row]) -> list[str]:
    return [field.name for field in fields(kind)]
