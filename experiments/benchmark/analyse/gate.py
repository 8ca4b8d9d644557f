"""`compare --fail-slower`: what has got worse from one run to another."""

from collections.abc import Iterator
from dataclasses import dataclass

from experiments.benchmark.analyse.comparison import Change, Pair, deciding, pairs, time_changes
from experiments.benchmark.analyse.findings import describe_failure
from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import ratio_across_runs, time_in_yardsticks
from experiments.measure.rows import Family
from solvers.formatting import format_count


@dataclass(frozen=True)
class Remark:
    text: str
    fails: bool = True


def gate(a: Results, b: Results, percent: float) -> Iterator[Remark]:
    both, changes = pairs(a, b), deciding(time_changes(a, b))
    for name in a.histories:
        if name not in {pair.was.name for pair in both}:
            yield Remark(f"{name} is missing from B.")
    earlier = {pair.now.name: a.failure_of(pair.was.name) for pair in both}
    for name in b.histories:
        failure, known = b.failure_of(name), earlier.get(name)
        if failure and (b.is_wrong(name) or not known or failure.n < known.n):
            yield Remark(f"In B, {describe_failure(failure)}.")
    for pair in both:
        was, now = a.growth[pair.was.name], b.growth[pair.now.name]
        if now.outgrows(was):
            orders = " to ".join(each.order or str(each) for each in (was, now))
            yield Remark(f"The order of {now.solver} got worse, from {orders}.")
        elif now.family is Family.UNKNOWN is not was.family:
            yield Remark(f"the order of {now.solver} is unknown in B", fails=False)
        if not b.failure_of(pair.now.name):
            yield from _slower(pair, changes.get(pair.now.name), percent)


def _least_at_top_sizes(pair: Pair) -> float:
    """Three sizes together have a narrower interval than the largest alone."""
    both = pair.was, pair.now
    repeated = ({n for n, time in each.estimates.items() if time.ends} for each in both)
    sizes = sorted(set.intersection(*repeated), key=lambda n: (min(h.batches(n) for h in both), n))[
        -3:
    ]
    was, now = (time_in_yardsticks(*(each.samples[n] for n in sizes)) for each in both)
    return (was and now and ratio_across_runs(now, was).low) or 0.0


def _slower(pair: Pair, change: Change | None, percent: float) -> Iterator[Remark]:
    name, allowed = pair.now.name, 1 + percent / 100
    if change and (ratio := change.judged).low:
        if max(ratio.low, _least_at_top_sizes(pair)) > allowed:
            yield Remark(f"{name} is more than {percent:g}% slower in B.")
        return
    # It may have got too slow to be repeated.
    was, now = pair.was.steps, pair.now.steps
    if (n := max(was.keys() & now.keys(), default=0)) and now[n] > allowed * was[n]:
        more = f"{now[n] / was[n] - 1:.0%} more steps at n = {format_count(n)}"
        yield Remark(f"{name} has no interval to judge by, but takes {more} in B.")
    elif pair.was.estimates and not pair.now.estimates:
        yield Remark(f"{name} has no time in B.")
    else:
        yield Remark(f"--fail-slower cannot judge {name}: it has no interval", fails=False)
