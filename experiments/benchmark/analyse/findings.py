"""Put a run's results into plain sentences. Every number in them comes from its saved data."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from experiments.benchmark.analyse.clock import time_against_steps
from experiments.benchmark.analyse.ranking import time_words
from experiments.benchmark.analyse.results import FAILED, Results
from experiments.benchmark.analyse.speeds import (
    changes_further_on,
    overtakings,
    what_pruning_explains,
)
from experiments.benchmark.store.rows import Summary
from experiments.measure.history import History
from experiments.measure.order import Order, order_of
from experiments.measure.rows import Family, Growth, Sample, WorkCount
from experiments.text.display import duration, listed
from experiments.workers.protocol import Status
from solvers.formatting import format_count

FAR_SIZES = (30, 50)  # where an exponential's time is extrapolated to
_POWERS = {"n": "linear", "n^2": "quadratic", "n^3": "cubic", "n^4": "quartic"}
BUSY_SHARE = 0.05
OFF_A_CORE = 0.15  # a larger share of a solver's time gets a remark


def verdicts(results: Results) -> list[str]:
    """Return sentences on how the solvers grow, such as "memoized and bottom-up are cubic"."""
    groups: dict[str, list[str]] = defaultdict(list)
    for growth in results.growth.values():
        if not results.has_failed(growth.solver):  # those have sentences of their own
            groups[_kind(growth)].append(growth.solver)
    return [
        f"{listed(names)} {'are' if names[1:] else 'is'} {kind}"
        + (", as its name says." if names == [kind] else ".")
        for kind, names in groups.items()
    ]


def findings(results: Results) -> list[str]:
    """Write the report's remarks on a run, which say what its tables do not show."""
    said = [
        *_extrapolations(results),
        *(f"{each}." for each in overtakings(results)),
        *changes_further_on(results),
        *time_against_steps(results),
        *what_pruning_explains(results),
        *_memory(results),
        *_errors_further_on(results),
        *_how_timed(results),
        _checking(results),
    ]
    return list(dict.fromkeys(said))


def cautions(results: Results) -> Iterator[str]:
    yield from program_starts(results)
    yield from (f"{g.solver}: {g.detail}." for g in results.growth.values() if g.detail)
    yield from _errors_further_on(results)
    yield from _how_timed(results)
    yield from busy_machine(results)


def program_starts(results: Results) -> Iterator[str]:
    for name in (each.name for each in results.records if each.is_program):
        start = results.start_time(name)
        alone = f": at n = 1 it takes {time_words(start)}" if start else ""
        yield f"{name} is timed as a whole program, so its time includes its start{alone}."


def busy_machine(results: Results) -> Iterator[str]:
    if (share := results.share_waited) > BUSY_SHARE:
        yield (
            f"The machine was busy: {share:.0%} of the time went on waiting for a core. "
            "The times leave those waits out, but may still be higher than on a quiet machine."
        )


def describe_failure(row: Sample | WorkCount) -> str:
    where = f"n = {format_count(row.n)}" if row.lo == 1 else f"{row.lo}..{row.lo + row.n - 1}"
    what = "WRONG ANSWER" if row.status is Status.WRONG else row.status
    return f"{what}: {row.solver} at {where}: {row.detail}"


def _how_timed(results: Results) -> Iterator[str]:
    functions = (each for each in results.manifest.solvers if not each.is_program)
    yield from (f"{each.name}: {each.timing}." for each in functions if each.timing)
    for record in results.records:
        if (why := results.why_not_compared(record.name)) and not results.is_wrong(record.name):
            yield f"{record.name} is not ranked: it is {why}."
        share = _share_off_a_core(results.histories[record.name])
        # Windows counts processor time in ticks of 16 ms, and not at all for a program.
        if share > OFF_A_CORE and not results.manifest.machine.system.startswith("Windows"):
            yield (
                f"{record.name}: {share:.0%} of its time was not spent computing. That may be "
                "sleep, or waits for a core that could not be told from it; both are in its times."
            )
    named = results.manifest.baseline
    if named in results.histories and results.baseline not in (named, ""):
        yield f"{named} has no right times to compare with, so the baseline is {results.baseline}."


def _share_off_a_core(history: History) -> float:
    """The share of a solver's time in which it neither computed nor waited for a core."""
    samples = [s for n in history.estimates for s in history.samples[n]]
    samples = [sample for sample in samples if sample.cpu_seconds is not None]
    wall = sum((s.loops or 1) * s.own_seconds for s in samples)
    return wall and 1 - sum((s.loops or 1) * (s.cpu_seconds or 0) for s in samples) / wall


def failure_warnings(results: Results) -> list[str]:
    return [*map(describe_failure, results.failures), *_errors_further_on(results)]


def _errors_further_on(results: Results) -> Iterator[str]:
    for row in results.errors_further_on:
        yield (
            f"{row.solver} {FAILED[row.status]} at n = {format_count(row.n)}: {row.detail}. You "
            "did not ask for that size, so this only ends its sizes."
        )


def _kind(growth: Growth) -> str:
    if growth.family is Family.UNKNOWN:
        return "of unknown growth"
    if growth.family is Family.POLYNOMIAL:
        return _POWERS.get(str(growth.order)) or f"polynomial ({growth.order or growth})"
    return {"1": "constant", "log n": "logarithmic"}.get(str(growth.order), growth.family)


def _extrapolations(results: Results) -> Iterator[str]:
    for name, growth in results.growth.items():
        last, far = max(results.histories[name].times, default=0), FAR_SIZES[0]
        if growth.family is Family.EXPONENTIAL and 0 < last < far and not results.is_wrong(name):
            yield (
                f"Each extra number multiplies the work of {name} by {growth.rate:.2f}. At that "
                f"rate n = {far} would take {duration(results.extrapolate(name, far), 2)}."
            )


def _memory(results: Results) -> Iterator[str]:
    if tables := [name for name in results.histories if memory_growth(results, name) == "n^2"]:
        yield f"Memory is quadratic, as for a table of all ranges, in {listed(tables)}."


def memory_growth(results: Results, solver: str) -> str:
    """Return how a solver's peak memory grows, such as "n^2" or "n^1.5", or "" if unknown."""
    rate, order = results.growth[solver].memory_rate, order_of(results.histories[solver].memory)
    if rate is None:
        return ""
    is_whole = abs(rate - round(rate)) < 0.1  # a dict grows in jumps, which hide its order
    return str(order or (Order(round(rate)) if is_whole else f"n^{rate:.1f}"))


def _checking(results: Results) -> str:
    wrong = list(filter(results.is_wrong, results.histories))
    timed = [row for row in results.summary if row.status is Status.OK and row.solver not in wrong]
    said = _agreement(timed)
    return f"{listed(wrong)} gave a wrong answer. Of the others: {said}" if wrong else said


def _agreement(timed: list[Summary]) -> str:
    if not timed:
        return "No answer has been timed."
    agreeing = Counter((row.n, row.cost) for row in timed)
    alone: dict[str, list[int]] = defaultdict(list)
    for row in (row for row in timed if not row.checked_against and agreeing[row.n, row.cost] == 1):
        alone[row.solver].append(row.n)
    if not alone:
        return f"All {len(timed):,} timed answers agree with a different solver."
    whose = [
        f"{name} at {len(sizes)} size{'s' * (len(sizes) > 1)} from n = {format_count(sizes[0])}"
        for name, sizes in alone.items()
    ]
    return (
        f"{len(timed) - sum(map(len, alone.values())):,} of the {len(timed):,} timed answers agree "
        "with a different solver. "
        f"No second solver's answer is on record for {listed(whose)}."
    )
