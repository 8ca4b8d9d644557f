"""Two runs side by side, on the solvers and sizes that they share."""

from collections.abc import Iterator
from dataclasses import dataclass

from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Estimate, ratio_across_runs, speed_sentence
from experiments.measure.growth import TOLERANCE
from experiments.measure.rows import Basis, Family
from experiments.workers.protocol import Status
from solvers.formatting import format_count

CAVEAT = (
    "The intervals hold the noise within each run. Two separate runs cannot show whether the "
    "machine itself changed speed between them, which often makes several percent. To tell that "
    "from a change in the code, time both versions in one run, with `run --with`."
)


@dataclass(frozen=True)
class Change:
    """One solver at one size, in both runs."""

    solver: str
    n: int
    seconds_a: float
    seconds_b: float
    ratio: Estimate  # B over A

    def __str__(self) -> str:
        return f"{self.solver}: {speed_sentence('B', 'A', self.n, self.ratio)}."


def time_changes(a: Results, b: Results) -> list[Change]:
    changes = []
    for name in (name for name in a.histories if name in b.histories):
        was, now = a.histories[name], b.histories[name]
        for n in sorted(was.times.keys() & now.times.keys()):
            before, after = was.estimates[n], now.estimates[n]
            ratio = ratio_across_runs(after, before)
            is_single = 1 in (len(was.samples[n]), len(now.samples[n]))
            if not (is_single and a.manifest.settings.sizes is None):  # those only show its reach
                changes.append(Change(name, n, before.value, after.value, ratio))
    return changes


def deciding(changes: list[Change]) -> dict[str, Change]:
    """For each solver, its largest size with an interval. Judging many would find one by chance."""
    ranked = sorted(changes, key=lambda change: (bool(change.ratio.ends), change.n))
    best = {change.solver: change for change in ranked}
    return {change.solver: best[change.solver] for change in changes}


def changed_answers(a: Results, b: Results) -> Iterator[str]:
    before = {(row.solver, row.n): row.cost for row in a.summary}
    for row in b.summary:
        old = before.get((row.solver, row.n))
        if old is not None and row.cost is not None and old != row.cost:
            n = format_count(row.n)
            yield f"{row.solver}: the answer at n = {n} went from {old} to {row.cost}"


def other_changes(a: Results, b: Results) -> Iterator[str]:
    before = {(row.solver, row.n): row.status for row in a.summary}
    for row in b.summary:
        old = before.get((row.solver, row.n), row.status)
        if old != row.status and Status.SKIPPED not in (old, row.status):
            n = format_count(row.n)
            yield f"{row.solver}: the status at n = {n} went from {old} to {row.status}"
    for name in (name for name in a.histories if name in b.histories):
        was, now = a.histories[name].steps, b.histories[name].steps
        if changed := [n for n in was if n in now and was[n] != now[n]]:
            last = changed[-1]
            yield (
                f"{name}: steps changed at {len(changed)} size(s); at n = {format_count(last)} "
                f"they went from {was[last]:,.0f} to {now[last]:,.0f}"
            )
        first, second = a.growth[name], b.growth[name]
        # Steps have no noise, so a smaller drift means something there.
        by_time = Basis.TIME in (first.basis, second.basis)
        allowed = TOLERANCE[Basis.TIME] if by_time else TOLERANCE[Basis.STEPS] / 2
        drift = abs((first.rate or 0) - (second.rate or 0))
        has_new_order = first.order and second.order and first.order != second.order
        if first.family != second.family or drift > allowed or has_new_order:
            why = f" ({second.detail})" if second.family is Family.UNKNOWN else ""
            yield f"{name}: growth went from {first} to {second}{why}"
