"""Why a solution fails, in a few plain sentences for its author."""

import solvers
from experiments.marking.known_mistakes import Mistake
from experiments.marking.misses import Miss
from experiments.measure.order import Order
from experiments.measure.rows import Family, Growth
from experiments.text.display import format_sizes, printable
from experiments.workers.protocol import Failure, Kind, NoCost, Pointer, Status

MOST_GUESSES_LISTED = 5

_PRINTS = Mistake(
    "prints instead of returning",
    "It prints the right answer, but returns nothing. Return the answer instead.",
)
_RETURNS_NOTHING = Mistake(
    "returns nothing", "It returns nothing. Make sure that every path ends in a return."
)
_RETURNS_MORE = Mistake(
    "returns more than the cost", "The first of those values is right. Return the cost alone."
)
_NEVER_SOLVED = Mistake(
    "never solves some range",
    "No game costs that. It may be the starting value of a minimum, such as infinity, which is "
    "returned if some range was never solved.",
)
_STALE_STATE = Mistake(
    "keeps state between calls",
    "So something that one call leaves behind spoils the next. LeetCode makes all its calls in one "
    "process.",
)
NEVER_SET = Mistake(
    "reads memory that was never set",
    "It reads memory that was never set, or that it has freed: its answer changes with what that "
    "memory happens to hold.",
)
_REPEATS = Mistake(
    "solves the same ranges again",
    "Its work multiplies with each further number, although 1..n has only about n*n/2 ranges. So "
    "it solves the same ranges over and over. Solving each just once is cubic.",
)
_HINTS = {
    Kind.REFUSED: (
        "Code that is checked may use only its own files, and no network or other process."
    ),
    Kind.ENDLESS_RECURSION: (
        "That often means that a range never gets smaller, or that a base case is missing."
    ),
    Kind.BAD_INDEX: (
        "If the index is into your table, allow for indices from 0 to n + 1, with n up to 200."
    ),
    Kind.DIVISION: "In Python 3, / gives a float; // is needed to divide whole numbers.",
    Kind.MISSING_KEY: (
        "If the missing key is a range, remember that an empty range and a single number cost 0."
    ),
}


def explain(
    miss: Miss,
    want: int,
    pattern: Mistake | None,
    growth: Growth | None,
    seen: Mistake | None,
    pointer: Pointer | None = None,
) -> tuple[str, Mistake | None]:
    """Return an explanation of a solution's failure, and the known mistake behind it or None.

    `want` is the right answer. `pattern` is the mistake that the answers match, and `seen` one that
    the compiler's runtime checks have shown. `pointer` says where the code first goes wrong: it
    comes first, and replaces any hint if it shows the cause itself.
    """
    mistake = seen or _mistake(miss, want, pattern, growth)
    diagnosis = [mistake.diagnosis] if mistake and not (pointer and pointer.is_the_cause) else []
    n, failure = miss.n, miss.failure
    if miss.while_loading:
        sentences = [f"The file does not finish loading: {failure.detail}.", *_hint(failure)]
    elif miss.earlier:
        calls = earlier_calls(miss)
        said = f"On its own it gets n = {n} right, but after {calls} it does not: {failure.detail}."
        sentences = [said, *diagnosis]
    elif failure.status is not Status.WRONG:
        sentences = [_what_happened(n, failure), *diagnosis]
    elif failure.cost is None or mistake is not pattern:
        returned = f"returned {failure.cost}" if failure.cost is not None else failure.detail
        sentences = [f"For n = {n} it {returned}, and the answer is {want}.", *diagnosis]
    else:
        evidence = _too_high if failure.cost > want else _too_low
        sentences = [evidence(n, failure.cost, want), *diagnosis]
    return " ".join([printable(pointer.text), *sentences] if pointer else sentences), mistake


def earlier_calls(miss: Miss) -> str:
    is_rising = list(miss.earlier) == sorted(set(miss.earlier))
    return f"n = {format_sizes(miss.earlier) if is_rising else ', '.join(map(str, miss.earlier))}"


def explain_slow(growth: Growth, allowed: Order | Family) -> tuple[str, Mistake | None]:
    is_exponential = growth.family is Family.EXPONENTIAL  # its base can depend on the compiler
    found = "exponentially" if is_exponential else f"as {growth.order or growth}"
    found += f" as far as n = {growth.counted_to_n}" * bool(growth.counted_to_n)
    why = f"Its answers are right, but its work grows {found}, and {allowed} is required."
    if is_exponential:
        return f"{why} {_REPEATS.diagnosis}", _REPEATS
    return f"{why} Count the ranges that it solves, and the work that it does for each.", None


def _mistake(
    miss: Miss, want: int, pattern: Mistake | None, growth: Growth | None
) -> Mistake | None:
    failure = miss.failure
    if miss.earlier:
        return _STALE_STATE
    if isinstance(failure, NoCost):
        if failure.kind is Kind.NOTHING:
            return _PRINTS if failure.offered == want else _RETURNS_NOTHING
        if failure.kind is Kind.SEVERAL_VALUES and failure.offered == want:
            return _RETURNS_MORE
        return _NEVER_SOLVED if failure.kind is Kind.INFINITY else None
    if failure.cost is not None:
        # Guessing every number costs less than n², so no real game comes near this.
        return _NEVER_SOLVED if abs(failure.cost) > 900 + 2 * miss.n**2 else pattern
    is_exponential = growth and growth.family is Family.EXPONENTIAL
    return _REPEATS if failure.status is Status.TIMEOUT and is_exponential else None


def _what_happened(n: int, failure: Failure) -> str:
    if failure.status is Status.TIMEOUT:
        return f"For n = {n} there was {failure.detail}."
    return " ".join([f"For n = {n} it stopped: {failure.detail}.", *_hint(failure)])


def _hint(failure: Failure) -> list[str]:
    return [_HINTS[failure.kind]] if failure.kind in _HINTS else []


def _too_high(n: int, got: int, want: int) -> str:
    said = f"For n = {n} it asks for {got}, but {want} is enough"
    if n == 1:
        return f"{said}: the only guess is right, and the right guess is free."
    best = solvers.strategy(n)
    sides = (side for side in (best.lower, best.higher) if side)
    left = " or ".join(f"{side.lo}..{side.hi} (which needs {side.cost})" for side in sides)
    return (
        f"{said}. Guess {best.guess}. If that is wrong it leaves {left}, so {best.guess} + "
        f"{want - best.guess} covers every secret."
    )


def _too_low(n: int, got: int, want: int) -> str:
    said = f"For n = {n} it says that {got} is enough, but it takes {want}"
    if n == 1:
        return f"{said}: a cost cannot be negative."
    if n <= MOST_GUESSES_LISTED:
        costs = ", ".join(f"guess {k} can cost {_worst(k, n)}" for k in range(1, n + 1))
        shown = f"Every first guess can cost more: {costs}."
    else:
        best = solvers.strategy(n)
        paid = " + ".join(map(str, best.game(best.worst_secret).guesses[:-1]))
        shown = (
            f"Every first guess can cost more. Even after the best one, {best.guess}, the secret "
            f"{best.worst_secret} costs {paid} = {want}."
        )
    return f"{said}. {shown}"


def _worst(guess: int, n: int) -> int:
    sides = ((1, guess - 1), (guess + 1, n))
    return guess + max(solvers.min_cost(hi, lo=lo) for lo, hi in sides if lo <= hi)
