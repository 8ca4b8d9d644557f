"""What is known so far about one solver, and what that suggests about the next size."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from experiments.measure.protocol import Subject
from experiments.store.rows import Probe, Sample, Status


@dataclass
class Ledger:
    subject: Subject
    samples: dict[int, list[Sample]] = field(default_factory=dict)  # by n
    probes: dict[tuple[int, int], Probe] = field(default_factory=dict)  # by (lo, n)
    spent: float = 0.0
    stop: Sample | None = None  # the row at the smallest n that is not ok

    def add(self, row: Sample | Probe) -> None:
        if row.status is Status.OK:  # or a hang in one probe would leave nothing for the samples
            self.spent += row.spent
        if isinstance(row, Probe):
            self.probes[row.lo, row.n] = row
            return
        self.samples.setdefault(row.n, []).append(row)
        if row.status is not Status.OK and (self.stop is None or row.n < self.stop.n):
            self.stop = row

    def first_samples(self) -> list[Sample]:
        return [rows[0] for rows in self.samples.values() if rows[0].status is Status.OK]


def predict(known: Mapping[int, float], n: int) -> float:
    """Continue a series to n by the power law through its last point and an earlier one.

    The earlier one is as far back as n is ahead, if it can be, so that noise is not magnified.
    """
    if not known:
        return 0.0
    last = max(known)
    back = max(n / last, 1.15)
    earlier = max((m for m in known if m * back <= last), default=min(known))
    if last < 1.15 * earlier or not 0 < known[earlier] < known[last]:
        return known[last]
    exponent = math.log(known[last] / known[earlier]) / math.log(last / earlier)
    return known[last] * math.exp(min(exponent * math.log(n / last), 200))
