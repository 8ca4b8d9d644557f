"""The rows of one run, and what follows from them about each solver."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import Any, Self

import solvers
from experiments.benchmark.store.manifest import Manifest, SolverRecord
from experiments.benchmark.store.reading import R
from experiments.benchmark.store.rows import Counterexample, Guesses, Ratio, Summary
from experiments.measure.doubts import Doubt, doubt_at
from experiments.measure.estimates import Estimate
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.rows import Family, Growth, Row, Sample, WorkCount
from experiments.measure.settings import BASELINE
from experiments.text.display import format_sizes, printable
from experiments.workers.protocol import Status
from solvers.formatting import format_count
from solvers.inputs import InputError

FAILED = {
    Status.WRONG: "wrong",
    Status.ERROR: "crashed",
    Status.TIMEOUT: "timed out",
    Status.MEMORY: "ran out of memory",
}


@dataclass(frozen=True)
class Results:
    manifest: Manifest
    tables: dict[type[Row], list[Any]]
    warnings: tuple[str, ...] = ()
    is_selection: bool = False  # the user has named the solvers to show
    at: int | None = None  # the size of comparison, if the user has named one

    def rows(self, kind: type[R]) -> list[R]:
        return self.tables.get(kind, [])

    def only(self, wanted: Iterable[str]) -> Self:
        """The results of the wanted solvers, as if no other had taken part."""
        names = {solver_named(name, self.histories) for name in wanted}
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

    def against(self, baseline: str | None) -> Self:
        name = solver_named(baseline, self.histories) if baseline else self.manifest.baseline
        return replace(self, manifest=replace(self.manifest, baseline=name))

    def compared_at(self, n: int | None) -> Self:
        """The same results, with n as the size at which the solvers are compared."""
        if not n:
            return self
        named = self.manifest.baseline if self.manifest.baseline == self.baseline else None
        names = [named] if named else [s for s in self.histories if not self.why_not_compared(s)]
        if n not in (sizes := {size for name in names for size in self.histories[name].times}):
            who = f"the baseline {named} has no" if named else "no solver has a"
            raise InputError(
                f"{who} time at n = {format_count(n)}; "
                f"give --at one of {printable(format_sizes(sizes), 200)}"
            )
        return replace(self, at=n)

    @cached_property
    def baseline(self) -> str:
        """The solver that the others are compared with. A wrong one cannot be."""
        wanted = (self.manifest.baseline, BASELINE, *self.histories)
        times = {name: self.histories[name].times for name in wanted if name in self.histories}
        timed = (name for name, own in times.items() if own and self.at in (None, *own))
        return next((name for name in timed if name and not self.why_not_compared(name)), "")

    @property
    def is_brief(self) -> bool:
        """Whether the run left out the facts about the game. Older runs of one size did not."""
        return self.manifest.settings.is_brief and not self.rows(Counterexample)

    @cached_property
    def histories(self) -> dict[str, History]:
        names = [record.name for record in self.manifest.solvers]
        names += sorted({sample.solver for sample in self.rows(Sample)} - set(names))
        rows: dict[str, list[Sample | WorkCount]] = defaultdict(list)
        for kind in (Sample, WorkCount):
            for row in self.tables.get(kind, []):
                if not self._only_shows_a_start(row):
                    rows[row.solver].append(row)
        return {name: History.of(name, rows[name]) for name in names}

    def _only_shows_a_start(self, row: Sample | WorkCount) -> bool:
        """Whether this is a program's sample at n = 1, a size that the user did not name."""
        is_unnamed = row.n == 1 and 1 not in (self.manifest.settings.sizes or [1])
        return is_unnamed and isinstance(row, Sample) and row.status is Status.OK

    def start_time(self, solver: str) -> Estimate | None:
        """A solver's time at n = 1, which for a program is that of its start."""
        return History.of(solver, (row for row in self.rows(Sample) if row.n == 1)).estimates.get(1)

    @cached_property
    def records(self) -> list[SolverRecord]:
        saved = {record.name: record for record in self.manifest.solvers}
        return [saved.get(name, SolverRecord(name, "", 0)) for name in self.histories]

    @cached_property
    def growth(self) -> dict[str, Growth]:
        growths = {}
        for record, (name, history) in zip(self.records, self.histories.items(), strict=True):
            unnamed = Growth(solver=name, family=Family.UNKNOWN, detail=record.caveat)
            growths[name] = unnamed if record.caveat else name_growth(history, record.claimed)
        return growths

    @cached_property
    def summary(self) -> list[Summary]:
        rows: list[Summary] = []
        for name, history in self.histories.items():
            own = {n: _summary(history, n) for n in history.samples}
            for count in self.failures:
                if count.solver == name and isinstance(count, WorkCount):
                    own[count.n] = Summary(solver=name, n=count.n, status=count.status)
            rows += (replace(own[n], failure=self.failure_words(name)) for n in sorted(own))
        return rows

    @cached_property
    def ratios(self) -> list[Ratio]:
        """The ratio of each pair of solvers whose times say how fast they solve the game."""
        compared = [
            each for name, each in self.histories.items() if not self.why_not_compared(name)
        ]
        return [
            Ratio(
                solver=own.name,
                baseline=baseline.name,
                n=n,
                ratio=r.value,
                low=r.low,
                high=r.high,
                failure=failure,
            )
            for baseline, own in combinations(compared, 2)
            for failure in [self._failures_among(own.name, baseline.name)]
            for n, r in own.ratios_to(baseline).items()
            if not (self.looks_up(own.name, n) or self.looks_up(baseline.name, n))
        ]

    def _failures_among(self, *solvers: str) -> str:
        return "; ".join(map(self.label, filter(self.failure_of, solvers)))

    @property
    def users_solvers(self) -> set[str]:
        return {record.name for record in self.manifest.solvers if record.entry}

    @property
    def guess_shares(self) -> dict[str, dict[int, float]]:
        """The guesses that each solver tries at each n, as a share of bottom-up's."""
        rows = sorted(self.rows(Guesses), key=lambda row: row.n)
        whole = {row.n: row.guesses for row in rows if row.solver == BASELINE and row.guesses}
        shares: dict[str, dict[int, float]] = defaultdict(dict)
        for row in (row for row in rows if row.n in whole):
            shares[row.solver][row.n] = row.guesses / whole[row.n]
        return dict(shares)

    @property
    def share_waited(self) -> float:
        """The share of all measured time that went on waiting for a free core."""
        rows = [(row.loops or 1, row) for row in self.rows(Sample) if row.seconds]
        waited = sum(loops * row.waited for loops, row in rows)
        return waited and waited / (waited + sum(loops * row.own_seconds for loops, row in rows))

    @cached_property
    def failures(self) -> list[Sample | WorkCount]:
        """The failed samples, and any wrong answer or crash that happened only during counting."""
        samples = [s for s in self.rows(Sample) if s.status.is_failure]
        seen = {(sample.solver, sample.status) for sample in samples}
        faults = [p for p in self.rows(WorkCount) if p.status.is_fault]
        new = (p for p in faults if (p.solver, p.status) not in seen)
        return [*samples, *(p for p in new if p not in self.errors_further_on)]

    def failure_of(self, solver: str) -> Sample | WorkCount | None:
        """The row of a solver's wrong answer if it gave one, and otherwise that of its first
        failure.
        """
        own = (row for row in self.failures if row.solver == solver)
        return min(own, key=lambda row: (row.status is not Status.WRONG, row.n), default=None)

    def has_failed(self, solver: str) -> bool:
        """Whether a solver met any failure but that of running out of time at its largest size."""
        statuses = {row.status for row in self.failures if row.solver == solver}
        return bool(statuses - {Status.TIMEOUT}) or self.histories[solver].is_broken

    def is_wrong(self, solver: str) -> bool:
        return bool((failure := self.failure_of(solver)) and failure.status is Status.WRONG)

    def why_not_compared(self, solver: str) -> str:
        """Why a solver's times are not compared with others', such as "wrong at n = 24"; or ""."""
        if self.is_wrong(solver):
            return self.failure_words(solver)
        if self._keeps_answers(solver):
            return Doubt.KEEPS_ANSWERS
        is_lookup = self.looks_up(solver, max(self.histories[solver].times, default=1))
        return Doubt.LOOKS_UP if is_lookup else ""

    def is_spared_work(self, solver: str, n: int) -> bool:
        """Whether stored answers, of any kind, are in a solver's time at n."""
        return self._keeps_answers(solver) or self.looks_up(solver, n)

    def _keeps_answers(self, solver: str) -> bool:
        return any(each.name == solver and each.keeps_answers for each in self.records)

    def looks_up(self, solver: str, n: int) -> bool:
        """Whether a user's solver does no work of its own at n, so that its time says nothing."""
        own = [each for each in self.records if each.name == solver and each.entry]
        is_counted = bool(own) and not (own[0].caveat and own[0].file)  # work in ctypes is unseen
        return is_counted and bool(doubt_at(self.histories[solver], n))

    def failure_words(self, solver: str) -> str:
        if not (failure := self.failure_of(solver)):
            return ""
        return f"{FAILED[failure.status]} at n = {format_count(failure.n)}"

    def label(self, solver: str, shorten: Callable[[str], str] = str) -> str:
        """A solver's name with its failure, if any, such as "mine.py (wrong at n = 24)"."""
        words = self.failure_words(solver)
        return shorten(solver) + (words and f" ({words})")

    @cached_property
    def errors_further_on(self) -> list[WorkCount]:
        """The counts that failed at a larger n than was timed, as when an array is too short."""
        if not self.manifest.settings.sizes:
            return []
        tried = [sample for sample in self.rows(Sample) if sample.status is not Status.SKIPPED]
        return [
            count
            for count in self.rows(WorkCount)
            if count.status not in (Status.OK, Status.WRONG, Status.SKIPPED)
            and not any(sample.solver == count.solver and sample.n >= count.n for sample in tried)
        ]

    def extrapolate(self, solver: str, n: int) -> float:
        """The seconds that an exponential solver would take for 1..n, from its last timing on."""
        times, growth = self.histories[solver].times, self.growth[solver]
        assert growth.family is Family.EXPONENTIAL
        assert growth.rate is not None
        last = max(times)
        return float(times[last] * growth.rate ** (n - last))


def solver_named(name: str, known: Collection[str]) -> str:
    """Find the solver that the user means by a name.

    A file may be given by its path, and a built-in solver in upper or lower case.
    """
    parts = Path(name).parts
    spellings = [name, *("/".join(parts[start:]) for start in range(len(parts)))]
    with suppress(InputError):
        spellings.append(solvers.get(name).name)
    if not (found := [each for each in spellings if each in known]):
        raise InputError(f"this run has no solver {name!r}; choose from {', '.join(known)}")
    return found[0]


def _summary(history: History, n: int) -> Summary:
    """One solver's row of summary.csv at n. If any sample there failed, it has no time."""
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
    seconds = [sample.own_seconds for sample in samples]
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
