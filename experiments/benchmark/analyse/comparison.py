"""Two runs side by side, on the solvers and sizes that they share."""

from collections.abc import Iterator
from dataclasses import dataclass

from experiments.benchmark.analyse.matching import matched
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.store.rows import Summary
from experiments.measure.estimates import (
    Estimate,
    ratio_across_runs,
    speed_sentence,
    time_in_yardsticks,
)
from experiments.measure.growth import TOLERANCE
from experiments.measure.history import History
from experiments.measure.rows import Basis, Family
from experiments.workers.protocol import Status
from solvers.formatting import format_count


@dataclass(frozen=True)
class Pair:
    """One solver, as it appears in each of the two runs that are compared."""

    was: History
    now: History


@dataclass(frozen=True)
class Change:
    """How one solver's time at one size differs between the two runs that are compared."""

    solver: str  # its name in B
    n: int
    seconds_a: float
    seconds_b: float
    ratio: Estimate  # B over A
    in_yardsticks: Estimate | None  # the same, if both runs have timed one on the same Python

    @property
    def judged(self) -> Estimate:
        return self.in_yardsticks or self.ratio

    def __str__(self) -> str:
        return f"{self.solver}: {speed_sentence('B', 'A', self.n, self.judged)}."


def pairs(a: Results, b: Results) -> list[Pair]:
    names = matched(a.records, b.records)
    return [Pair(a.histories[was], b.histories[now]) for was, now in names.items()]


def same_python(a: Results, b: Results) -> bool:
    """Whether two runs used the same Python, so that a fixed loop can compare their machines."""
    return a.manifest.machine.python == b.manifest.machine.python


def time_changes(a: Results, b: Results) -> list[Change]:
    changes = []
    for was, now in ((pair.was, pair.now) for pair in pairs(a, b)):
        for n in sorted(was.estimates.keys() & now.estimates.keys()):
            is_single = 1 in (len(was.samples[n]), len(now.samples[n]))
            if is_single and a.manifest.settings.sizes is None:  # those only show its reach
                continue
            if any(r.doubt_at(h.name, n) or r.is_wrong(h.name) for r, h in ((a, was), (b, now))):
                continue
            before, after = was.estimates[n], now.estimates[n]
            old, new = (time_in_yardsticks(each.samples[n]) for each in (was, now))
            relative = ratio_across_runs(new, old) if old and new and same_python(a, b) else None
            ratio = ratio_across_runs(after, before)
            changes.append(Change(now.name, n, before.value, after.value, ratio, relative))
    return changes


def deciding(changes: list[Change]) -> dict[str, Change]:
    """Return, for each solver, the change in time that sums it up: the one at its largest size.

    Sizes that have a confidence interval are preferred.
    """
    ranked = sorted(changes, key=lambda change: (bool(change.ratio.ends), change.n))
    best = {change.solver: change for change in ranked}
    return {change.solver: best[change.solver] for change in changes}


def changed_answers(a: Results, b: Results) -> Iterator[str]:
    for old, row in _rows_in_both(a, b):
        if old.cost is not None and row.cost is not None and old.cost != row.cost:
            n = format_count(row.n)
            yield f"{row.solver}: the answer at n = {n} went from {old.cost} to {row.cost}"


def _rows_in_both(a: Results, b: Results) -> Iterator[tuple[Summary, Summary]]:
    names = {pair.was.name: pair.now.name for pair in pairs(a, b)}
    before = {(names.get(row.solver), row.n): row for row in a.summary}
    yield from ((before[r.solver, r.n], r) for r in b.summary if (r.solver, r.n) in before)


def wrong_answers(a: Results, b: Results) -> Iterator[str]:
    """Yield a sentence for each solver that gave a wrong answer in either run, at any size."""
    for side, results in (("A", a), ("B", b)):
        for name in filter(results.is_wrong, results.histories):
            yield f"{name} is {results.failure_words(name)} in {side}, so its times are left out"


def _changed_settings(a: Results, b: Results, names: dict[str, str]) -> Iterator[str]:
    later = {record.name: record for record in b.records}
    for was in (record for record in a.records if record.name in names):
        now = later[names[was.name]]
        for key in ("entry", "flags", "version", *["command"] * was.is_program):
            old, new = getattr(was, key), getattr(now, key)
            if old != new and None not in (old, new):
                yield f"{now.name}: its {key} went from {old or 'none'} to {new or 'none'}"


def other_changes(a: Results, b: Results) -> Iterator[str]:
    names = {pair.was.name: pair.now.name for pair in pairs(a, b)}
    yield from (f"{now} in B is taken for {was} in A" for was, now in names.items() if was != now)
    yield from (f"{name} is only in A" for name in a.histories if name not in names)
    yield from (f"{name} is only in B" for name in b.histories if name not in names.values())
    yield from _changed_settings(a, b, names)
    for old, row in _rows_in_both(a, b):
        if old.status != row.status and Status.SKIPPED not in (old.status, row.status):
            n = format_count(row.n)
            yield f"{row.solver}: the status at n = {n} went from {old.status} to {row.status}"
    for pair in pairs(a, b):
        name, was, now = pair.now.name, pair.was.steps, pair.now.steps
        if changed := [n for n in was if n in now and was[n] != now[n]]:
            last = changed[-1]
            yield (
                f"{name}: steps changed at {len(changed)} size(s); at n = {format_count(last)} "
                f"they went from {was[last]:,.0f} to {now[last]:,.0f}"
            )
        first, second = a.growth[pair.was.name], b.growth[name]
        # Steps have no noise, so a smaller drift means something there.
        by_time = Basis.TIME in (first.basis, second.basis)
        allowed = TOLERANCE[Basis.TIME] if by_time else TOLERANCE[Basis.STEPS] / 2
        drift = abs((first.rate or 0) - (second.rate or 0))
        has_new_order = first.order and second.order and first.order != second.order
        if first.family != second.family or drift > allowed or has_new_order:
            why = f" ({second.detail})" if second.family is Family.UNKNOWN else ""
            yield f"{name}: growth went from {first} to {second}{why}"
