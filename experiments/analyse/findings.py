"""What a run found, in plain sentences. Every figure in them comes from its rows."""

from collections.abc import Iterator
from itertools import permutations

from experiments.analyse.results import Results
from experiments.store.rows import Family, Growth, Probe, Sample, Status
from experiments.text import duration, factor, two_digits
from solvers.game import spell

FAR_SIZES = (30, 50)  # where an exponential's time is extrapolated to
_POWERS = {1: "linear", 2: "quadratic", 3: "cubic", 4: "quartic"}
_BASES = {2: "doubles", 3: "triples", 4: "quadruples"}
_CLEAR_LEAD = 1.2  # a smaller one may be noise


def findings(results: Results) -> list[str]:
    growths = [_growth(results, growth) for growth in results.growth.values()]
    return [*_faults(results), *growths, *_overtaking(results), _checking(results)]


def describe_failure(row: Sample | Probe) -> str:
    where = f"n = {spell(row.n)}" if row.lo == 1 else f"{row.lo}..{row.lo + row.n - 1}"
    what = "WRONG ANSWER" if row.status is Status.WRONG else row.status
    return f"{what}: {row.solver} at {where}: {row.detail}"


def growth_table(results: Results) -> list[tuple[str, ...]]:
    """Claimed against measured growth, under a header."""
    rows: list[tuple[str, ...]] = [("solver", "claimed", "measured", "largest n", "its time")]
    for name, growth in results.growth.items():
        times = results.curves[name].fastest
        reached = (spell(max(times)), duration(times[max(times)])) if times else ("-", "-")
        measured = f"{growth}{' (disagrees)' * (growth.agrees is False)}"
        rows.append((name, growth.claimed or "-", measured, *reached))
    return rows


def _faults(results: Results) -> Iterator[str]:
    for failure in results.failures:
        if failure.status.is_fault:
            yield f"{describe_failure(failure)}."


def _growth(results: Results, growth: Growth) -> str:
    name, times, rate = growth.solver, results.curves[growth.solver].fastest, growth.rate or 0
    if growth.family is Family.UNKNOWN:
        return f"The growth of {name} is unknown: {growth.detail}."
    if growth.family is Family.SUBLINEAR:
        last = max(times, default=0)
        proof = f": it answered n = {spell(last)} in {duration(times[last], 2)}" if times else ""
        return f"{name} is sublinear{proof}."
    if growth.family is Family.EXPONENTIAL:
        verb = _word(_BASES, rate, 0.1) or f"multiplies its work by {rate:.2f}"
        sentence = f"{name} {verb} with each extra number ({growth})."
        if times and max(times) < (far := FAR_SIZES[0]):
            wait = duration(results.extrapolate(name, far), 2)
            sentence += f" At that rate n = {far} would take {wait}."
        return sentence
    sentence = f"{name} takes {_word(_POWERS, rate, 0.3) or 'polynomial'} time"
    if growth.memory_rate and (memory := _word(_POWERS, growth.memory_rate, 0.3)):
        return f"{sentence} in {memory} memory ({growth} and n^{growth.memory_rate:.2f})."
    return f"{sentence} ({growth})."


def _word(words: dict[int, str], rate: float, tolerance: float) -> str:
    return words.get(round(rate), "") if abs(rate - round(rate)) <= tolerance else ""


def _overtaking(results: Results) -> Iterator[str]:
    """Where a better algorithm passes a better constant: the pair for which that takes longest."""
    rates = {
        g.solver: g.rate or 0 for g in results.growth.values() if g.family is Family.POLYNOMIAL
    }
    rates |= {g.solver: 0 for g in results.growth.values() if g.family is Family.SUBLINEAR}
    races = []
    for hare, tortoise in permutations(rates, 2):
        quick, steady = results.curves[hare].fastest, results.curves[tortoise].fastest
        lead = {n: steady[n] / quick[n] for n in quick if n in steady and n >= 8}
        if rates[hare] > rates[tortoise] + 0.5 and sum(x > _CLEAR_LEAD for x in lead.values()) >= 3:
            races.append((max(n for n in lead if lead[n] > 1), hare, tortoise, lead))
    if races:
        last_ahead, hare, tortoise, lead = max(races, key=lambda race: race[0])
        if behind := [n for n in lead if n > last_ahead]:
            outcome = f"overtakes it between n = {last_ahead:,} and {behind[0]:,}"
        else:
            level = round(last_ahead * lead[last_ahead] ** (1 / (rates[hare] - rates[tortoise])))
            outcome = f"would overtake it near n = {two_digits(level):,} (extrapolated)"
        yield (
            f"A better constant wins for a while: {hare} is up to {factor(max(lead.values()))} as "
            f"fast as {tortoise}. But {tortoise} is the better algorithm, and {outcome}."
        )


def _checking(results: Results) -> str:
    timed = [row for row in results.summary if row.status is Status.OK]
    if not timed:
        return "No answer has been timed."
    if not (alone := [row for row in timed if not row.checked_against]):
        return f"All {len(timed):,} timed answers agree with a different solver."
    return (
        f"{len(timed) - len(alone):,} of the {len(timed):,} timed answers agree with a different "
        f"solver. The others, from n = {spell(min(row.n for row in alone))} up, are unchecked: "
        "no other solver gets that far in reasonable time."
    )
