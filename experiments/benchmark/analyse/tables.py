"""The plain tables of the report: what failed, and every time. Each has a header."""

from experiments.benchmark.analyse.loading import exact_cost
from experiments.benchmark.analyse.ranking import time_words
from experiments.benchmark.analyse.results import FAILED, Results
from experiments.benchmark.store.rows import Cost
from experiments.measure.history import History
from experiments.measure.rows import Sample
from experiments.workers.protocol import Status
from solvers.formatting import format_count

_SOLVERS_ACROSS = 8
_ROUND_SIZES = (10, 100, 1000)  # readers look for these, whether or not they were timed


def failure_table(results: Results) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for row in sorted(results.failures, key=lambda row: not row.status.is_fault):
        hi = row.lo + row.n - 1
        where = format_count(row.n) if row.lo == 1 else f"{row.n} ({row.lo}..{hi})"
        answer, want = row.cost if isinstance(row, Sample) else row.got, exact_cost(hi, row.lo)
        got = row.detail if answer is None else str(answer)
        rows.append(
            (row.solver, FAILED[row.status], where, got, "-" if want is None else str(want))
        )
    return [("solver", "failure", "n", "got", "want"), *rows] if rows else []


def times_tables(results: Results) -> list[list[tuple[str, ...]]]:
    """Each n with its cost and its times, split into tables that fit a printed page."""
    costs = {row.n: row.cost for row in results.rows(Cost) if row.n in _ROUND_SIZES}
    tried = [row for row in results.summary if row.status is not Status.SKIPPED]
    costs |= {row.n: row.cost for row in tried if row.status is Status.OK}
    costs |= {row.n: exact_cost(row.n) for row in tried if row.n not in costs}
    rows = [
        (
            format_count(n),
            str(costs[n]),
            *(time_cell(each, n) for each in results.histories.values()),
        )
        for n in sorted(costs)
    ]
    table = [("n", "cost", *map(results.label, results.histories)), *rows]
    starts = range(2, len(table[0]), _SOLVERS_ACROSS)
    return [[(*row[:2], *row[at : at + _SOLVERS_ACROSS]) for row in table] for at in starts]


def time_cell(history: History, n: int) -> str:
    """A solver's time at n with its margin, or how it failed there, or nothing."""
    if time := history.estimates.get(n):
        return time_words(time)
    return next((FAILED[s.status] for s in history.samples.get(n, ()) if s.status in FAILED), "")
