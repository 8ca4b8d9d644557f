"""Collect the rows measured for one solver, and give them back as curves of the form {n: value}."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar

from experiments.measure.estimates import Batches, Estimate, by_batch, ratio_of, time_of
from experiments.measure.rows import Sample, WorkCount
from experiments.workers.protocol import Status

Measured = TypeVar("Measured", Sample, WorkCount)


@dataclass
class History:
    """The timings and step counts of one solver so far. Its curves leave out failed calls."""

    name: str
    samples: dict[int, list[Sample]] = field(default_factory=dict)  # by n
    counts: dict[tuple[int, int], WorkCount] = field(default_factory=dict)  # by (n, lo)
    stop: Sample | WorkCount | None = None  # the failure past which no size is timed
    is_broken: bool = False  # it was wrong, crashed, or hit a limit on a tiny range

    @classmethod
    def of(cls, name: str, rows: Iterable[Sample | WorkCount]) -> Self:
        history = cls(name)
        for row in sorted(rows, key=lambda row: (row.n, getattr(row, "round", 0))):
            if row.solver == name:
                history.add(row)
        return history

    def record(self, kind: type[Measured], n: int, /, **cells: Any) -> Measured:
        """Build a Sample or WorkCount at n from `cells`, add it to this history, and return it.

        Keywords that are not fields of `kind` are ignored, so a worker's reply can be passed as
        `**vars(reply)`.
        """
        round_ = self.samples[n][-1].round + 1 if n in self.samples else 1
        cells = {"solver": self.name, "n": n, "round": round_, "status": Status.OK, **cells}
        kept: dict[str, Any] = {name: cells[name] for name in cells.keys() & kind.__annotations__}
        row = kind(**kept)
        self.add(row)
        return row

    def add(self, row: Sample | WorkCount) -> None:
        has_failed = row.status.is_failure
        if isinstance(row, WorkCount):
            self.counts[row.n, row.lo] = row
            # Only a fault on a shifted range stops the solver here. A sample meets those on 1..n.
            stops = row.status.is_fault and row.lo > 1
        else:
            self.samples.setdefault(row.n, []).append(row)
            stops = has_failed
            for cached in ("batches", "estimates"):
                vars(self).pop(cached, None)
        if stops and (self.stop is None or row.n < self.stop.n):
            self.stop = row
        self.is_broken |= row.status.is_fault or (has_failed and row.n <= 10 and row.spent >= 1)

    @cached_property
    def batches(self) -> dict[int, Batches]:
        """The logarithm of the median time, by n and then by batch (the samples of one process).

        A size at which any sample failed is left out.
        """
        return {
            n: batches
            for n, rows in sorted(self.samples.items())
            if all(row.status is Status.OK for row in rows) and (batches := by_batch(rows))
        }

    @cached_property
    def estimates(self) -> dict[int, Estimate]:
        return {n: time_of(batches) for n, batches in self.batches.items()}

    @property
    def times(self) -> dict[int, float]:
        return {n: estimate.value for n, estimate in self.estimates.items()}

    def ratio(self, n: int, other: Self, other_n: int) -> Estimate | None:
        """Estimate this solver's time at n divided by the time of `other` at `other_n`.

        `other` may be this same history. Return None unless the two were timed together.
        """
        return ratio_of(self.batches.get(n, {}), other.batches.get(other_n, {}))

    def ratios_to(self, baseline: Self) -> dict[int, Estimate]:
        return {n: ratio for n in self.estimates if (ratio := self.ratio(n, baseline, n))}

    @property
    def repeated_times(self) -> dict[int, float]:
        """The seconds of one call by n, at the sizes where more than one call was timed.

        That includes the calls that were timed while steps were counted.
        """
        timed = {n: seconds for n, seconds in self.times.items() if self.samples[n][1:]}
        return dict(sorted((self.rung_seconds | timed).items()))

    @property
    def steps(self) -> dict[int, float]:
        return {count.n: count.steps for count in self._right_counts() if count.steps}

    @property
    def allocated(self) -> dict[int, float]:
        return {c.n: c.allocated_bytes for c in self._right_counts() if c.allocated_bytes}

    @property
    def memory(self) -> dict[int, float]:
        return {count.n: count.peak_bytes for count in self._right_counts() if count.peak_bytes}

    @property
    def rungs(self) -> dict[int, WorkCount]:
        """The solver's step count on 1..n for each n that was tried, including failed counts."""
        return {n: count for (n, lo), count in sorted(self.counts.items()) if lo == 1}

    @property
    def broken_off(self) -> dict[int, float]:
        """Map each n at which counting was stopped for too many steps to that limit of steps."""
        return {n: rung.broken_off_at for n, rung in self.rungs.items() if rung.broken_off_at}

    @property
    def rung_seconds(self) -> dict[int, float]:
        return {count.n: count.seconds for count in self._right_counts() if count.seconds}

    @property
    def library(self) -> str:
        """The name of a compiled library that the solver uses, or ""."""
        return max((count.library for count in self._right_counts()), default="")

    def _right_counts(self) -> list[WorkCount]:
        return [count for _, count in sorted(self.counts.items()) if count.status is Status.OK]
