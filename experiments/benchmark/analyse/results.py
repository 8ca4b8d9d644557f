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
from experiments.measure.doubts import Doubt, doubt_about_lookups, doubt_about_start
from experiments.measure.estimates import Estimate
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.rows import Family, Growth, Row, Sample, WorkCount
from experiments.measure.settings import BASELINE, LEETCODE_LIMIT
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
        """Return these results with only the wanted solvers, as if no other had taken part."""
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
        """Return these results with n as the size at which to rank the solvers, if n is given."""
        if not n:
            return self
        named = self.manifest.baseline if self.manifest.baseline == self.baseline else None
        names = [named] if named else self.histories
        if n not in (sizes := {size for name in names for size in self.ratios_of(name, name)}):
            who = f"the baseline {named} has no" if named else "no solver has a"
            raise InputError(
                f"{who} time at n = {format_count(n)}; "
                f"give --at one of {printable(format_sizes(sizes), 200)}"
            )
        return replace(self, at=n)

    @cached_property
    def baseline(self) -> str:
        """The name of the solver that others are compared with, or "" if none has usable times."""
        wanted = (self.manifest.baseline, BASELINE, *self.histories)
        sizes = {name: self.ratios_of(name, name) for name in self.histories}
        usable = [name for name, own in sizes.items() if own and self.at in (None, *own)]
        return next((name for name in wanted if name and name in usable), "")

    @property
    def is_brief(self) -> bool:
        """Whether the run only measured solvers, without the experiments on the game itself."""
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
        """Whether a row is a timing at n = 1, added only to show a program's start-up time."""
        is_unnamed = row.n == 1 and 1 not in (self.manifest.settings.sizes or [1])
        return is_unnamed and isinstance(row, Sample) and row.status is Status.OK

    @cached_property
    def _at_one(self) -> dict[str, History]:
        rows = [row for row in self.rows(Sample) if row.n == 1]
        return {name: History.of(name, rows) for name in self.histories}

    def start_time(self, solver: str) -> Estimate | None:
        """A solver's time at n = 1. For a program, that is the time it takes to start."""
        return self._at_one[solver].estimates.get(1)

    def record_of(self, solver: str) -> SolverRecord:
        return next(record for record in self.records if record.name == solver)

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
        """The rows of ratios.csv: one solver's time divided by another's, for each pair and size.

        Solvers that were wrong, and times that cannot be trusted, are left out.
        """
        return [
            Ratio(
                solver=own,
                baseline=baseline,
                n=n,
                ratio=r.value,
                low=r.low,
                high=r.high,
                failure=failure,
            )
            for baseline, own in combinations(self.histories, 2)
            for failure in [self._failures_among(own, baseline)]
            for n, r in self.ratios_of(own, baseline).items()
        ]

    def _failures_among(self, *solvers: str) -> str:
        return "; ".join(map(self.label, filter(self.failure_of, solvers)))

    @property
    def users_solvers(self) -> set[str]:
        return {record.name for record in self.manifest.solvers if record.entry}

    @property
    def guess_shares(self) -> dict[str, dict[int, float]]:
        """The number of guesses that each solver tries at each n, as a fraction of bottom-up's."""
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
        samples = [s for s in self.rows(Sample) if s.status.is_failure and not self._is_unasked(s)]
        seen = {(sample.solver, sample.status) for sample in samples}
        faults = (c for c in self.rows(WorkCount) if c.status.is_fault and not self._is_unasked(c))
        return [*samples, *(c for c in faults if (c.solver, c.status) not in seen)]

    @cached_property
    def errors_further_on(self) -> list[Sample | WorkCount]:
        """Each solver's first crash or timeout at a large size that the user did not ask for.

        Running out of memory counts too.
        """
        rows: list[Sample | WorkCount] = [*self.rows(Sample), *self.rows(WorkCount)]
        errors = (row for row in rows if row.status.is_failure and self._is_unasked(row))
        return list({row.solver: row for row in sorted(errors, key=lambda row: -row.n)}.values())

    def stop_of(self, solver: str) -> Sample | WorkCount | None:
        """Return the failed call that kept a solver from being timed at larger sizes, or None."""
        history = self.histories[solver]
        top = max(history.estimates, default=0)
        later = (row for row in self.errors_further_on if row.solver == solver and row.n > top)
        return history.stop or next(later, None)

    def _is_unasked(self, row: Sample | WorkCount) -> bool:
        """Whether a call failed at a large size that guessbench chose, so that it is excused.

        A wrong answer is never excused.
        """
        named = self.manifest.settings.sizes or ()
        if row.status is Status.WRONG or row.n in named or row.solver not in self.histories:
            return False
        own = self.histories[row.solver].samples
        tried = (n for n, (first, *_) in own.items() if first.status is not Status.SKIPPED)
        is_past_the_game = row.n > LEETCODE_LIMIT and row.solver in self.users_solvers
        return is_past_the_game or (bool(named) and row.n > max(tried, default=0))

    def failure_of(self, solver: str) -> Sample | WorkCount | None:
        """Return the row of a solver's first wrong answer, or else its first failure, or None."""
        own = (row for row in self.failures if row.solver == solver)
        return min(own, key=lambda row: (row.status is not Status.WRONG, row.n), default=None)

    def has_failed(self, solver: str) -> bool:
        """Whether a solver was wrong, crashed, ran out of memory, or timed out at a tiny n."""
        statuses = {row.status for row in self.failures if row.solver == solver}
        return bool(statuses - {Status.TIMEOUT} or (statuses and self.histories[solver].is_broken))

    def is_wrong(self, solver: str) -> bool:
        return bool((failure := self.failure_of(solver)) and failure.status is Status.WRONG)

    def why_not_compared(self, solver: str) -> str:
        """Return why a solver is not ranked by time, such as "wrong at n = 24", or "" if it is."""
        if self.is_wrong(solver):
            return self.failure_words(solver)
        return self.doubt_at(solver, max(self.histories[solver].estimates, default=1)) or ""

    def doubt_at(self, solver: str, n: int) -> Doubt | None:
        """The reason to distrust a solver's time at n, such as a looked-up answer, if any."""
        record, history = self.record_of(solver), self.histories[solver]
        if record.keeps_answers or record.is_translated:
            return Doubt.KEEPS_ANSWERS if record.keeps_answers else Doubt.TRANSLATED
        if record.is_program and (doubt := doubt_about_start(history, n, self._at_one[solver])):
            return doubt
        is_counted = record.entry and not (record.caveat and record.file)  # not through ctypes
        return doubt_about_lookups(history, n) if is_counted else None

    def ratios_of(self, solver: str, baseline: str) -> dict[int, Estimate]:
        """Return `solver`'s time divided by `baseline`'s, by n, where both times can be trusted."""
        if self.why_not_compared(solver) or self.why_not_compared(baseline):
            return {}
        return {
            n: ratio
            for n, ratio in self.histories[solver].ratios_to(self.histories[baseline]).items()
            if not (self.doubt_at(solver, n) or self.doubt_at(baseline, n))
        }

    def failure_words(self, solver: str) -> str:
        if not (failure := self.failure_of(solver)):
            return ""
        return f"{FAILED[failure.status]} at n = {format_count(failure.n)}"

    def label(self, solver: str, shorten: Callable[[str], str] = str) -> str:
        """Return a solver's name for display, with any problem: "mine.py (wrong at n = 24)"."""
        words = self.failure_words(solver) or "not ranked" * bool(self.why_not_compared(solver))
        return shorten(solver) + (words and f" ({words})")

    def extrapolate(self, solver: str, n: int) -> float:
        """Predict an exponential solver's seconds for 1..n, from its time at its largest size."""
        times, growth = self.histories[solver].times, self.growth[solver]
        assert growth.family is Family.EXPONENTIAL
        assert growth.rate is not None
        last = max(times)
        return float(times[last] * growth.rate ** (n - last))


def solver_named(name: str, known: Collection[str]) -> str:
    """Return the name in `known` that the user means by `name`, or raise InputError.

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
    """Return one solver's row of summary.csv at n. The row has no time if any sample failed."""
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
