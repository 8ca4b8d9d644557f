"""Turn what was observed of a solution into its verdict. No student's code is run here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import solvers
from experiments.marking.growth import exceeds
from experiments.marking.known_mistakes import Mistake, recognize
from experiments.marking.listed_answers import may_list_answers
from experiments.marking.misses import Miss
from experiments.marking.observing import Observations
from experiments.marking.reasons import NEVER_SET, earlier_calls, explain, explain_slow
from experiments.marking.result import FirstFailure, Mark, Verdict, unreadable
from experiments.measure.order import CONSTANT, Order
from experiments.measure.rows import Family, Growth
from experiments.measure.settings import LEETCODE_LIMIT
from experiments.solutions.entries import Entry
from experiments.solutions.found import TRAPS, FoundFunction, Shape
from experiments.solutions.program import whole_numbers
from experiments.text.display import printable
from experiments.workers.protocol import (
    OUTSIDE_SIGNALS,
    Answer,
    CannotRun,
    Failure,
    Kind,
    NoCost,
    Status,
)

_VERDICTS = {Status.WRONG: Verdict.WRONG, Status.TIMEOUT: Verdict.TIMEOUT}
_AHEAD = "a call does no more work for a larger n, as when a table is filled beforehand"


def verdict_of(
    entry: Entry, seen: Observations, allowed: Order | Family | None, files: Sequence[Path]
) -> Mark:
    """Return the verdict on one function or program, given what was `seen` when it was called.

    Growth faster than `allowed` is `slow`. `files` are all the files that the solution can read.
    """
    function, miss, growth = entry.function, seen.miss, seen.growth
    if miss and isinstance(cannot := miss.failure, CannotRun):
        return unreadable(cannot.detail, function.entry, blames_machine=cannot.blames_machine)
    if miss and miss.failure.signal in OUTSIDE_SIGNALS:
        cause = f"something outside killed its process at n = {miss.n}, as when memory runs short"
        return unreadable(cause, function.entry, blames_machine=True)
    mark = Mark(
        function.entry, Verdict.RIGHT, checked=seen.checked, growth=growth, notes=seen.notes
    )
    mark = replace(mark, advice=seen.past_max_n * (not miss))
    is_late = miss and miss.failure.status is Status.TIMEOUT and not miss.while_loading
    if is_late and exceeds(growth, allowed or Family.POLYNOMIAL):
        mark = replace(mark, is_only_slow=True)
        if allowed is not None:
            mark, miss = replace(mark, checked=seen.checked[:-1]), None
    if miss:
        mark = _failed(mark, function, miss, seen)
        is_settled = mark.is_only_slow or (function.reads_one_value and _diagnosed(miss, seen))
        if not is_settled and (doubt := _doubt(entry, miss, seen)):
            why, advice = doubt
            mark = replace(mark, verdict=Verdict.UNCLEAR, why=why, advice=advice, mistake="")
        # A line that was wrongly taken for prose would leave a name undefined.
        omitted = function.left_out if miss.failure.status is Status.ERROR else ()
        return replace(mark, why=mark.why + "".join(f" We {note}." for note in omitted))
    if growth and growth.order == CONSTANT:
        if may_list_answers(entry.file.path, files, seen.checked):
            why = "Its answers are right, but it seems to look them up in a list that it was given."
            advice = "See where its answers come from. With --no-growth its verdict is right."
            return replace(mark, verdict=Verdict.UNCLEAR, why=why, advice=advice)
        mark = replace(mark, growth=Growth(solver="", family=Family.UNKNOWN, detail=_AHEAD))
    return _against(allowed, mark) if allowed else mark


def _against(allowed: Order | Family, right: Mark) -> Mark:
    """Apply --require to a solution with right answers: return it as right, slow or unclear."""
    is_slow = exceeds(right.growth, allowed)
    if is_slow and right.growth:
        why, mistake = explain_slow(right.growth, allowed)
        slow = replace(right, verdict=Verdict.SLOW, cause=f"{allowed} is required", why=why)
        return replace(slow, mistake=mistake.name if mistake else "", is_only_slow=True)
    # No exponential solution reaches LeetCode's limit, so one that does is polynomial.
    if is_slow is False or (allowed is Family.POLYNOMIAL and LEETCODE_LIMIT in right.checked):
        return right
    why = f"Its answers are right, but its counted work does not settle whether it is {allowed}."
    cause = f" ({right.growth.detail})" if right.growth and right.growth.detail else ""
    advice = f"Judge its growth by reading the code{cause}. Without --require its verdict is right."
    return replace(right, verdict=Verdict.UNCLEAR, why=why, advice=advice)


def _failed(mark: Mark, function: FoundFunction, miss: Miss, seen: Observations) -> Mark:
    want, cause = solvers.min_cost(miss.n), miss.failure.detail
    answers = {n: reply.cost for n, reply in seen.replies.items() if reply.cost is not None}
    pattern = recognize(answers, function.mentions)
    why, mistake = explain(miss, want, pattern, seen.growth, _diagnosed(miss, seen), seen.pointer)
    if miss.earlier or miss.while_loading:
        cause = (
            f"{cause}, after {earlier_calls(miss)}" if miss.earlier else f"while loading, {cause}"
        )
    return replace(
        mark,
        verdict=_VERDICTS.get(miss.failure.status, Verdict.ERROR),
        first_failure=FirstFailure(miss.n, miss.failure.cost, want),
        cause=cause,
        why=why,
        mistake=mistake.name if mistake else "",
        growth=seen.growth if seen.growth and seen.growth.family is not Family.UNKNOWN else None,
    )


def _diagnosed(miss: Miss, seen: Observations) -> Mistake | None:
    """Return the overflow or use of unset memory that a C or C++ debug build showed, or None."""
    checked, usual = seen.diagnosis, seen.replies.get(miss.n)
    if isinstance(checked, Failure) and checked.signal in TRAPS:
        return Mistake("overflows", f"In that call {checked.detail}.")
    return NEVER_SET if checked and usual and checked.cost not in (None, usual.cost) else None


def how_to_settle(names: Sequence[str], language: str | None) -> str:
    """Return advice on how to choose one of the functions in `names` with --entry."""
    if not (listed := printable(", ".join(n for n in dict.fromkeys(names) if n != "main"), 200)):
        return "It has no other function for --entry to name."
    call = ", or a call such as 'f(n)[0]' or 'f(1, n, {})'" * (language == "python")
    return f"--entry can name one of its functions ({listed}){call}."


def may_lack_its_set_up(function: FoundFunction, miss: Miss) -> bool:
    """Whether a solution may have failed only because we left out its file's top-level code."""
    failed_loading = miss.while_loading and function.as_written is not None
    is_a_fault = miss.failure.status.is_fault and not isinstance(miss.failure, CannotRun)
    return is_a_fault and (bool(function.needs) or failed_loading)


def _doubt(entry: Entry, miss: Miss, seen: Observations) -> tuple[str, str] | None:
    """Return why a solution's failure may not be its author's fault, and advice for the teacher.

    For example, the function that was called may be only a helper. Return None if there is no such
    doubt.
    """
    function, failure, n = entry.function, miss.failure, miss.n
    output = seen.outputs.get(n, "").strip()
    printed = f' It printed "{printable(output[-150:])}".' * bool(output)
    settle = how_to_settle(entry.others, function.language)
    what = f"For n = {n} it stopped: {failure.detail}."
    if failure.status is Status.WRONG:
        gave = failure.detail if failure.cost is None else f"gave {failure.cost}"
        what = f"For n = {n} it {gave}, and the answer is {solvers.min_cost(n)}."
    if function.doubt:
        return f"{what} But {function.doubt}.", settle
    if may_lack_its_set_up(function, miss):
        needs = function.needs or "something"
        where = function.demos and f": {function.demos}"
        return (
            f"{what} But it may need {needs} from top-level code that was not run{where}.",
            settle,
        )
    if miss.while_loading or miss.earlier:
        return None
    if seen.outputs and failure.kind is Kind.END_OF_INPUT:
        return f"It asks for a second value after n = {n}.{printed}", settle
    is_elsewhere = [solvers.min_cost(m) in whole_numbers(text) for m, text in seen.outputs.items()]
    if is_elsewhere and all(is_elsewhere):
        but = "not as the last number" if failure.status is Status.WRONG else failure.detail
        return f"For n = {n} the right answer is in its output, but {but}.{printed}", settle
    if failure.kind is Kind.SEVERAL_VALUES and not function.is_named:
        ends = "1, n" if function.shape is Shape.FUNCTION_OF_RANGE else "n"
        call = f"{function.entry.replace('.', '().')}({ends})[0]"
        return what, f"Say which part is the cost, as in --entry '{call}'."
    matches = {m for m, reply in seen.replies.items() if m > 1 and isinstance(reply, Answer)}
    has_matched = 2 in matches or len(matches) > 1  # a formula such as 2n is right once by chance
    if entry.builds_on and failure.status is Status.WRONG:
        instead = f"If {entry.builds_on} is the solution, give --entry {entry.builds_on}. {settle}"
        return f"{what} But it calls {entry.builds_on}, which may be the solution.", instead
    has_crashed = failure.status is not Status.WRONG and function.reads_one_value
    if entry.is_sure or has_crashed or (has_matched and not isinstance(failure, NoCost)):
        return None
    if function.shape is Shape.PROGRAM:
        other_way = "If it takes n in another way, give --program, as in 'COMMAND {} --n {n}'."
        return f"{what}{printed}", f"{other_way} {settle}"
    name = function.name
    return (
        f"{what} {name} may be only a helper.",
        f"If it is the solution, give --entry {name}. {settle}",
    )
