"""The tables of growth, of failures, and of every time and ratio. Each has a header."""

from collections import defaultdict
from collections.abc import Iterator

from experiments.benchmark.analyse.clock import time_growth, time_span
from experiments.benchmark.analyse.loading import exact_cost
from experiments.benchmark.analyse.ranking import ratios_to_baseline, time_words
from experiments.benchmark.analyse.results import FAILED, Results
from experiments.measure.estimates import speed_words
from experiments.measure.history import History
from experiments.measure.rows import Basis, Family, Sample
from experiments.text.display import duration
from solvers.formatting import format_count

_SOLVERS_ACROSS = 8


Table = list[tuple[str, ...]]


def growth_table(results: Results, in_full: bool = False) -> Table:
    """Return a table of how each solver's steps and time grow. `in_full` adds the sizes used."""
    columns: dict[str, list[str]] = defaultdict(list)
    for name, growth in results.growth.items():
        times = results.histories[name].times
        steps = str(growth) * (growth.basis is not Basis.TIME and bool(growth.counted_to_n))
        cells = {
            "solver": results.label(name),
            "order": str(growth.order or growth.family * (growth.family is Family.SUBLINEAR)),
            "steps grow as": steps + f" (it claims {growth.claimed})" * (growth.agrees is False),
            "counted to n": format_count(growth.counted_to_n) * in_full
            if growth.counted_to_n
            else "",
            "time grows as (95% interval)": time_growth(growth),
            "from n": time_span(growth) * in_full,
            "largest n": format_count(max(times)) if times else "",
            "time there": duration(times[max(times)], 2) if times else "",
        }
        for heading, cell in cells.items():
            columns[heading].append(cell)
    filled = ([heading, *(c or "-" for c in own)] for heading, own in columns.items() if any(own))
    return list(zip(*filled, strict=True))


def failure_table(results: Results) -> Table:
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


def times_tables(results: Results) -> list[Table]:
    """Return tables with a row for each n, giving each solver's time and the game's cost."""
    columns = {
        results.label(name): {n: cell for n in own.samples if (cell := time_cell(own, n))}
        for name, own in results.histories.items()
    }
    costs = {row.n: row.cost for row in results.summary if row.estimate}

    def with_costs(table: Table, sizes: list[int]) -> Table:
        cells = ["cost", *(str(costs.get(n) or exact_cost(n)) for n in sizes)]
        return [(*row, cell) for row, cell in zip(table, cells, strict=True)]

    return [with_costs(*each) for each in _by_size(columns)]


def ratio_tables(results: Results) -> list[Table]:
    """Return tables of each solver's speed against the baseline solver's, with a row for each n.

    There are none unless the run has a solver of the user's own.
    """
    columns = {
        results.label(name): {n: speed_words(ratio) for n, ratio in own.items()}
        for name, own in ratios_to_baseline(results).items()
        if name != results.baseline and results.users_solvers
    }
    return [table for table, sizes in _by_size(columns, _SOLVERS_ACROSS // 2) if sizes[1:]]


def _by_size(
    columns: dict[str, dict[int, str]], across: int = _SOLVERS_ACROSS
) -> Iterator[tuple[Table, list[int]]]:
    """Yield (table, its sizes), with a row for each n and at most `across` of the columns."""
    names = list(columns)
    for block in (names[at : at + across] for at in range(0, len(names), across)):
        sizes = sorted({n for name in block for n in columns[name]})
        rows = [(format_count(n), *(columns[name].get(n, "-") for name in block)) for n in sizes]
        yield [("n", *block), *rows], sizes


def time_cell(history: History, n: int) -> str:
    """Return a table's cell for a solver at n, such as "1.5 ms ± 2%", "timed out" or ""."""
    if time := history.estimates.get(n):
        return time_words(time)
    return next((FAILED[s.status] for s in history.samples.get(n, ()) if s.status in FAILED), "")
