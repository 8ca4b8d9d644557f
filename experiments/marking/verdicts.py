"""From what was observed of an entry to its verdict. No code is run here."""

import re
from dataclasses import replace

import solvers
from experiments.marking.growth import exceeds
from experiments.marking.known_mistakes import Mistake, recognize
from experiments.marking.misses import Miss
from experiments.marking.observing import Observations
from experiments.marking.reasons import NEVER_SET, earlier_calls, explain, explain_slow
from experiments.marking.result import FirstFailure, Mark, Verdict, unreadable
from experiments.measure.order import Order
from experiments.measure.rows import Family
from experiments.solutions.found import OVERFLOW, FoundFunction
from experiments.solutions.program import whole_numbers
from experiments.text.display import printable
from experiments.workers.protocol import Answer, CannotRun, Failure, NoCost, Status

NAME_IT = "Name the solver with --entry NAME, or in Python a call such as --entry 'pay(1, n, {})'."
_RUN_IT = "Name a function with --entry NAME, or say how to run it with --program 'COMMAND {} {n}'."
_VERDICTS = {Status.WRONG: Verdict.WRONG, Status.TIMEOUT: Verdict.TIMEOUT}
_END_OF_INPUT = re.compile("EOFError|NoSuchElementException")


def verdict_of(
    function: FoundFunction, is_sure: bool, seen: Observations, allowed: Order | Family | None
) -> Mark:
    """An entry `is_sure` if it is named as the solver. At most `allowed` is not `slow`."""
    miss, growth = seen.miss, seen.growth
    if miss and isinstance(cannot := miss.failure, CannotRun):
        return unreadable(cannot.detail, function.entry, blames_machine=cannot.blames_machine)
    mark = Mark(
        function.entry, Verdict.RIGHT, checked=seen.checked, growth=growth, notes=seen.notes
    )
    is_late = miss and miss.failure.status is Status.TIMEOUT and not miss.while_loading
    if is_late and growth and growth.family is Family.EXPONENTIAL:
        mark = replace(mark, is_only_slow=True)
        if allowed is not None:
            mark, miss = replace(mark, checked=seen.checked[:-1]), None
    if miss:
        mark = _failed(mark, function, miss, seen)
        doubt = "" if mark.is_only_slow else _doubt(function, is_sure, miss, seen)
        return replace(mark, verdict=Verdict.UNCLEAR, why=doubt, mistake="") if doubt else mark
    if growth and growth.order == "1":
        why = (
            "Its answers are right, but a call does no more work for a larger n, as if it looked "
            "them up. See where they come from; --no-growth accepts them."
        )
        return replace(mark, verdict=Verdict.UNCLEAR, why=why)
    if allowed is not None and growth and exceeds(growth, allowed):
        why, mistake = explain_slow(growth, allowed)
        slow = replace(mark, verdict=Verdict.SLOW, cause=f"{allowed} is required", why=why)
        return replace(slow, mistake=mistake.name if mistake else "", is_only_slow=True)
    return replace(mark, growth_unknown=allowed is not None and exceeds(growth, allowed) is None)


def _failed(mark: Mark, function: FoundFunction, miss: Miss, seen: Observations) -> Mark:
    want, cause = solvers.min_cost(miss.n), miss.failure.detail
    answers = {n: reply.cost for n, reply in seen.replies.items() if reply.cost is not None}
    pattern = recognize(answers, function.mentions)
    why, mistake = explain(miss, want, pattern, seen.growth, _diagnosed(miss, seen))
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
    """What the compiler's own checks show of a wrong answer."""
    checked, usual = seen.diagnosis, seen.replies.get(miss.n)
    if isinstance(checked, Failure) and checked.detail.startswith(OVERFLOW):
        return Mistake("overflows", f"In that call {checked.detail}.")
    return NEVER_SET if checked and usual and checked.cost not in (None, usual.cost) else None


def _doubt(function: FoundFunction, is_sure: bool, miss: Miss, seen: Observations) -> str:
    """Why this failure may be none of the author's, with the flag that would settle it."""
    failure, output = miss.failure, seen.outputs.get(miss.n, "").strip()
    printed = f' It printed "{printable(output[-150:])}".' * bool(output)
    what = f"For n = {miss.n} it stopped: {failure.detail}."
    if failure.status is Status.WRONG:
        what = (
            f"For n = {miss.n} it "
            + failure.detail.replace("got", "gave").replace("want", "not")
            + "."
        )
    if function.doubt:
        return f"{what} But {function.doubt}. {NAME_IT}"
    if miss.while_loading or miss.earlier:
        return ""
    if seen.outputs and _END_OF_INPUT.search(failure.detail):
        return f"It asks for a second value after n = {miss.n}.{printed} {_RUN_IT}"
    is_elsewhere = (solvers.min_cost(n) in whole_numbers(text) for n, text in seen.outputs.items())
    if seen.outputs and all(is_elsewhere):
        but = "not as the last number" if failure.status is Status.WRONG else failure.detail
        said = f"For n = {miss.n} the right answer is in its output, but {but}."
        return f"{said}{printed} {_RUN_IT}"
    matches = {n for n, reply in seen.replies.items() if n > 1 and isinstance(reply, Answer)}
    has_matched = 2 in matches or len(matches) > 1  # a formula such as 2n meets it once by chance
    has_crashed = failure.status is Status.ERROR and function.reads_one_value
    if is_sure or has_crashed or (has_matched and not isinstance(failure, NoCost)):
        return ""
    if isinstance(failure, NoCost) and failure.returned.startswith(("(", "[")):
        return f"{what} Say which part is the cost, as in --entry '{function.entry}(n)[0]'."
    said = f"{what}{printed} It may have another job than this game."
    return f"{said} {_RUN_IT if seen.outputs else NAME_IT}"
