"""Everything that a result folder holds, and what follows from it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import Any, Self

import solvers
from experiments.benchmark.store.manifest import Manifest, SolverRecord, read_manifest
from experiments.benchmark.store.reading import R, SavedRows, read_rows
from experiments.benchmark.store.rows import RECORDED, Guesses, Ratio, Row, Summary
from experiments.measure.estimates import Estimate
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.rows import Family, Growth, Sample, WorkCount
from experiments.measure.settings import BASELINE
from experiments.planning.trees import Form, Tree, build_tree
from experiments.workers.protocol import Status
from solvers.inputs import InputError

EXAMPLE_SIZE = 10  # the report shows the strategy for this many numbers


@dataclass(frozen=True)
class Results:
    manifest: Manifest
    tables: dict[type[Row], list[Any]]
    example: Tree  # an optimal strategy for a small range
    warnings: tuple[str, ...] = ()
    is_selection: bool = False  # the user has named the solvers to show

    def rows(self, kind: type[R]) -> list[R]:
        return self.tables.get(kind, [])

    def only(self, wanted: Iterable[str]) -> Self:
        """As if no other solver had taken part."""
        names = set(map(self._own_name, wanted))
        records = tuple(record for record in self.manifest.solvers if record.name in names)
        own: dict[type[Row], list[Any]] = {
            kind: [row for row in self.tables.get(kind, []) if row.solver in names]
            for kind in (Sample, WorkCount)
        }
        return replace(
            self,
            manifest=replace(self.manifest, solvers=records),
            tables=self.tables | own,
            is_selection=True,
        )

    @cached_property
    def histories(self) -> dict[str, History]:
        names = [record.name for record in self.manifest.solvers]
        names += sorted({sample.solver for sample in self.rows(Sample)} - set(names))
        return {
            name: History.of(name, [*self.rows(Sample), *self.rows(WorkCount)]) for name in names
        }

    @cached_property
    def growth(self) -> dict[str, Growth]:
        records = {record.name: record for record in self.manifest.solvers}
        growths = {}
        for name, history in self.histories.items():
            record = records.get(name, SolverRecord(name, "", 0))
            unnamed = Growth(solver=name, family=Family.UNKNOWN, detail=record.caveat)
            growths[name] = unnamed if record.caveat else name_growth(history, record.claimed)
        return growths

    @cached_property
    def summary(self) -> list[Summary]:
        return [_summary(each, n) for each in self.histories.values() for n in sorted(each.samples)]

    @cached_property
    def ratios(self) -> list[Ratio]:
        return [
            Ratio(
                solver=own.name, baseline=baseline.name, n=n, ratio=r.value, low=r.low, high=r.high
            )
            for baseline, own in combinations(self.histories.values(), 2)
            for n, r in own.ratios_to(baseline).items()
        ]

    @cached_property
    def against_baseline(self) -> tuple[int, dict[str, dict[int, Estimate]]]:
        """The largest n that the most solvers share with the baseline, and their ratios to it."""
        baseline = self.histories.get(BASELINE, History(BASELINE))
        others = (each for each in self.histories.values() if each is not baseline)
        ratios = {each.name: each.ratios_to(baseline) for each in others}
        # An exponential solver would hold all the others to its tiny sizes.
        tame = [
            own
            for name, own in ratios.items()
            if self.growth[name].family is not Family.EXPONENTIAL
        ]
        sizes = Counter(n for own in (tame if any(tame) else ratios.values()) for n in own)
        return max(sizes, key=lambda n: (sizes[n], n), default=0), ratios

    @property
    def users_solvers(self) -> set[str]:
        return {record.name for record in self.manifest.solvers if record.entry}

    @property
    def guess_shares(self) -> dict[str, dict[int, float]]:
        """The guesses that are tried, as a share of the baseline's."""
        rows = sorted(self.rows(Guesses), key=lambda row: row.n)
        whole = {row.n: row.guesses for row in rows if row.solver == BASELINE and row.guesses}
        shares: dict[str, dict[int, float]] = defaultdict(dict)
        for row in (row for row in rows if row.n in whole):
            shares[row.solver][row.n] = row.guesses / whole[row.n]
        return dict(shares)

    @property
    def share_waited(self) -> float:
        """Of all the time that was measured, for a core."""
        rows = [(row.loops or 1, row) for row in self.rows(Sample) if row.seconds]
        waited = sum(loops * row.waited for loops, row in rows)
        return waited and waited / (waited + sum(loops * row.own_seconds for loops, row in rows))

    @cached_property
    def failures(self) -> list[Sample | WorkCount]:
        """The failed samples, and the faults that only a count met."""
        samples = [s for s in self.rows(Sample) if s.status not in (Status.OK, Status.SKIPPED)]
        seen = {(sample.solver, sample.status) for sample in samples}
        faults = [p for p in self.rows(WorkCount) if p.status.is_fault]
        new = (p for p in faults if (p.solver, p.status) not in seen)
        return [*samples, *(p for p in new if p not in self.errors_further_on)]

    @property
    def errors_further_on(self) -> list[WorkCount]:
        """Counting may go past the named sizes, and so past the end of a solver's arrays."""
        last = max(self.manifest.settings.sizes or [math.inf])
        return [p for p in self.rows(WorkCount) if p.status is Status.ERROR and p.n > last]

    def extrapolate(self, solver: str, n: int) -> float:
        """The seconds that an exponential solver would take for 1..n, from its last timing on."""
        times, growth = self.histories[solver].times, self.growth[solver]
        assert growth.family is Family.EXPONENTIAL
        assert growth.rate is not None
        last = max(times)
        return float(times[last] * growth.rate ** (n - last))

    def _own_name(self, name: str) -> str:
        with suppress(InputError):
            name = name if name in self.histories else solvers.get(name).name
        if name not in self.histories:
            known = ", ".join(self.histories)
            raise InputError(f"this run has no solver {name!r}; choose from {known}")
        return name


def load_results(folder: Path) -> Results:
    manifest = read_manifest(folder)
    for name in (Sample.FILE, WorkCount.FILE):
        if manifest.ended and not (folder / name).exists():
            raise InputError(f"{folder / name} is missing; put it back")
    files = {kind: read_rows(folder, kind) for kind in RECORDED if (folder / kind.FILE).exists()}
    tables = {kind: saved.rows for kind, saved in files.items()}
    warnings = []
    if manifest.samples is not None and manifest.samples != len(tables.get(Sample, [])):
        warnings.append(f"{Sample.FILE} had {manifest.samples} rows; rows were added or lost")
    for kind, saved in files.items():
        _restore_costs(saved, kind.FILE)
        warnings += saved.warnings
    example = build_tree(solvers.strategy(EXAMPLE_SIZE), Form.PICTURE)
    return Results(manifest, tables, example, tuple(warnings))


def _summary(history: History, n: int) -> Summary:
    """A failure in any round speaks for its size, which then has no time."""
    samples = history.samples[n]
    first = min(samples, key=lambda sample: sample.status is Status.OK)
    row = Summary(
        solver=history.name,
        n=n,
        cost=first.cost,
        status=first.status,
        checked_against=first.checked_against,
    )
    if not (estimate := history.estimates.get(n)):
        return row
    seconds = [sample.seconds for sample in samples if sample.seconds]
    middle = median(seconds)
    return replace(
        row,
        samples=len(seconds),
        seconds_min=min(seconds),
        seconds_median=middle,
        seconds_mad=median(abs(each - middle) for each in seconds),
        estimate=estimate.value,
        estimate_low=estimate.low,
        estimate_high=estimate.high,
    )


def _restore_costs(saved: SavedRows[Any], file: str) -> None:
    """A cost that a spreadsheet has rounded can be computed again. No other number can."""
    for cell in saved.rounded:
        row, number = saved.rows[cell.row], cell.number
        warning = f"{file}, line {cell.line}: {cell.column} {number}"
        exact = _exact_cost(row.n) if cell.column == "cost" else None
        if exact is None or abs(exact - number.value) >= number.unit:
            saved.warnings.append(f"{warning}, and was left out")
            continue
        saved.rows[cell.row] = replace(row, cost=exact)
        if exact != number.value:
            saved.warnings.append(f"{warning}, and was computed again")


@cache
def _exact_cost(n: int) -> int | None:
    with suppress(InputError):
        return solvers.min_cost(n)
    return None
