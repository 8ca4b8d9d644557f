"""`compare --fail-slower`: what has got worse from one run to another."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from experiments.benchmark.analyse.comparison import Change, Pair, deciding, pairs, time_changes
from experiments.benchmark.analyse.findings import describe_failure
from experiments.benchmark.analyse.results import Results
from experiments.measure.estimates import Estimate, ratio_across_runs, time_in_yardsticks
from experiments.measure.rows import Family
from experiments.measure.settings import EXAMPLE_SIZE
from experiments.text.display import format_sizes, printable
from solvers.formatting import format_count


@dataclass(frozen=True)
class Remark:
    text: str
    fails: bool = True


def gate(a: Results, b: Results, percent: float) -> Iterator[Remark]:
    both, changes = pairs(a, b), time_changes(a, b)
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
            orders = " to ".join(str(each.order or each) for each in (was, now))
            yield Remark(f"The order of {now.solver} got worse, from {orders}.")
        elif now.family is Family.UNKNOWN is not was.family:
            yield Remark(f"the order of {now.solver} is unknown in B", fails=False)
        own = [change for change in changes if change.solver == pair.now.name]
        if problem := _why_not_comparable(a, b, pair, own) or _slower(a, b, pair, own, percent):
            yield Remark(problem)
    if alone := sorted({*(a.manifest.settings.sizes or ())} ^ {*(b.manifest.settings.sizes or ())}):
        sizes = printable(format_sizes(alone), 100)
        yield Remark(f"n = {sizes} was named in only one run, and was not judged", fails=False)


def _why_not_comparable(a: Results, b: Results, pair: Pair, changes: list[Change]) -> str:
    name = pair.now.name
    if b.failure_of(name) and not a.failure_of(pair.was.name):
        return ""  # the failure has its own remark
    for side, results, own in (("A", a, pair.was.name), ("B", b, name)):
        if why := results.why_not_compared(own):
            return f"Cannot judge {name}: in {side} it is {why}."
    named = (set(each.manifest.settings.sizes or ()) for each in (a, b))
    lost = set.intersection(*named) & pair.was.estimates.keys() - pair.now.estimates.keys()
    top, b_named = max(pair.was.estimates, default=0), b.manifest.settings.sizes
    if top > max(pair.now.estimates, default=0) and not (b_named or _is_unchanged(a, b, pair)):
        return (
            f"{name} has changed, and stops short of n = {format_count(top)}, which A timed. It "
            f"may be slower there; run both again with --n {top}."
        )
    if changes and changes[-1].ratio.ends and not lost:
        return ""
    n = max(lost or [change.n for change in changes] or pair.was.estimates or [EXAMPLE_SIZE])
    return (
        f"Cannot judge {name}: the runs do not both have an interval at n = {format_count(n)}. "
        f"Run both again with --n {n}, and no other size."
    )


def _slower(a: Results, b: Results, pair: Pair, changes: list[Change], percent: float) -> str:
    """Return a sentence if a solver is, or may be, over `percent` slower in run B than in run A.

    Return "" if a confidence interval rules that out, or if the timings are inconclusive and the
    solver's code is unchanged.
    """
    name, allowed = pair.now.name, 1 + percent / 100
    if not changes or (b.failure_of(name) and not a.failure_of(pair.was.name)):
        return ""
    largest = deciding(changes)[name]
    sure = [largest.judged, *_at_largest_sizes(pair, changes)]
    # Among many sizes, noise could make one look slower. That must not fail unchanged code.
    is_unchanged = _is_unchanged(a, b, pair)
    slower = [
        c.n for c in ([largest] if is_unchanged else changes) if (c.judged.low or 0) > allowed
    ]
    if slower or any((ratio.low or 0) > allowed for ratio in sure):
        where = f", at n = {printable(format_sizes(slower), 100)}" * bool(slower)
        return f"{name} is more than {percent:g}% slower in B{where}."
    if is_unchanged or any((ratio.high or math.inf) <= allowed for ratio in sure):
        return ""
    budget = 4 * max(each.manifest.settings.budget for each in (a, b))
    return (
        f"Cannot tell whether {name} is {percent:g}% slower in B: at n = {format_count(largest.n)} "
        f"its ratio is {largest.judged}. Run both again with --budget {budget:g} while "
        "nothing else runs, or time both versions in one run with --with."
    )


def _at_largest_sizes(pair: Pair, changes: list[Change]) -> list[Estimate]:
    """Return a list with a solver's ratio of times B / A, pooled over its three largest sizes.

    Pooling narrows the interval. The list is empty if no size has an interval and times of the
    reference loop in both runs.
    """
    paired = (change for change in changes if change.in_yardsticks and change.ratio.ends)
    sizes = [change.n for change in paired][-3:]
    was, now = (time_in_yardsticks(*(h.samples[n] for n in sizes)) for h in (pair.was, pair.now))
    return [ratio_across_runs(now, was)] if was and now else []


def _is_unchanged(a: Results, b: Results, pair: Pair) -> bool:
    was, now = a.record_of(pair.was.name), b.record_of(pair.now.name)
    has_same_tools = a.manifest.versions == b.manifest.versions
    return bool(was.sha256) and has_same_tools and not was.changes_in(now)
