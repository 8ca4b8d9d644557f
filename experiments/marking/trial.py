"""Trying one solver: is it right, and how does it grow?"""

from experiments.marking.growth import exceeds, measure_growth
from experiments.marking.reasons import NEVER_SET, earlier_calls, explain, explain_slow
from experiments.marking.request import CheckRequest
from experiments.marking.result import FirstFailure, Mark, Verdict, unreadable
from experiments.measure.rows import Basis, Family, Growth
from experiments.solutions.choosing.caller import LEETCODE_LIMIT, Caller
from experiments.solutions.choosing.failures import (
    Miss,
    best_loading,
    first_miss,
    for_measuring,
    warm_miss,
)
from experiments.solutions.choosing.known_mistakes import Mistake, recognize
from experiments.solutions.found import OVERFLOW, FoundFunction
from experiments.workers.protocol import CannotRun, Failure, Status

GROWTH_LIMIT = 10**6
FEWEST_FOR_GROWTH = 8  # right answers
SLOW_CALL = 0.3  # seconds

_VERDICTS = {Status.WRONG: Verdict.WRONG, Status.TIMEOUT: Verdict.TIMEOUT}


class Trial:
    def __init__(self, function: FoundFunction, request: CheckRequest, caller: Caller) -> None:
        self._function, self._request, self._caller = function, request, caller
        self._loading = best_loading(function, caller)
        self._solver, self._miss = self._loading.solver, self._loading.miss
        self._limit = min(caller.limit(self._solver), GROWTH_LIMIT)  # it is asked no further
        self._mark = Mark(function.entry, Verdict.RIGHT)

    def run(self) -> Mark:
        if self._miss and isinstance(self._miss.failure, CannotRun):
            cannot = self._miss.failure
            return unreadable(cannot.detail, self._mark.entry, blames_machine=cannot.blames_machine)
        steep_at, rate = self._caller.steep.get(self._solver, (0, 0))
        if steep_at and self._caller.stops_if_steep:
            self._limit = steep_at
        is_quick = self._caller.is_quick(self._solver, LEETCODE_LIMIT, SLOW_CALL)
        if is_quick and not self._miss and not self._request.max_n and self._limit > LEETCODE_LIMIT:
            self._try(LEETCODE_LIMIT + 1)
        top = min(self._caller.top, self._limit)
        self._miss = self._miss or warm_miss(self._solver, top, self._caller)
        if self._miss and not self._miss.earlier:
            self._limit = self._miss.n - 1
        if self._request.growth and self._limit >= FEWEST_FOR_GROWTH:
            self._measure_growth()
            if steep_at and not _is_exponential(self._mark.growth):  # as when a cache gets full
                self._mark.growth = Growth(
                    solver="",
                    family=Family.EXPONENTIAL,
                    rate=round(rate, 3),
                    basis=Basis.STEPS,
                    detail=f"near n = {steep_at}",
                )
        wrong = self._caller.wrong[self._solver]
        if not self._miss and wrong and min(wrong) <= self._limit:  # it is wrong only now and then
            self._try(min(wrong), wrong[min(wrong)])
        self._conclude()
        return self._mark

    def _try(self, n: int, seen: Failure | None = None) -> None:
        """Take in a failure at n, if there is one now, or if a wrong answer has been `seen`."""
        reply = self._caller.cold(self._solver, n)
        if not (failure := reply if isinstance(reply, Failure) else seen):
            return
        self._limit = min(self._limit, n - 1)
        is_wrong = failure.status is Status.WRONG
        if n <= (max(self._caller.top, LEETCODE_LIMIT) if is_wrong else self._caller.top):
            self._miss = first_miss(self._solver, range(1, n), self._caller) or Miss(n, failure)
        elif n == LEETCODE_LIMIT + 1:
            self._mark.notes.append(f"it stops at LeetCode's limit: at n = {n}, {failure.detail}")
        else:
            note = f"it fails at n = {n}, which is past what was asked: {failure.detail}"
            self._mark.notes.append(note)

    def _measure_growth(self) -> None:
        if self._function.caveat:
            self._mark.growth = Growth(
                solver="", family=Family.UNKNOWN, detail=self._function.caveat
            )
            return
        solver = for_measuring(self._loading, self._caller)
        measured = measure_growth(solver, self._limit, self._caller)
        if (fault := measured.fault) and solver is not self._solver:
            self._try(fault.n)
            if self._limit >= fault.n:  # it is right with its top-level code run, so it needs that
                solver = self._solver
                measured = measure_growth(solver, self._limit, self._caller)
        if (fault := measured.fault) and solver is self._solver:
            # Counting can cause an error, by the depth that it adds, but not a wrong answer.
            seen = Failure(fault.status, fault.detail) if fault.status is Status.WRONG else None
            self._try(fault.n, seen)
        self._mark.growth = measured.growth
        if measured.growth.order == "1":
            self._mark.notes.append("what it works out beforehand is not part of its growth")

    def _conclude(self) -> None:
        result, miss, allowed = self._mark, self._miss, self._request.allowed
        asked = self._caller.asked[self._solver]
        is_late = miss and miss.failure.status is Status.TIMEOUT and not miss.while_loading
        if miss and is_late and allowed is not None and _is_exponential(result.growth):
            self._limit, miss = miss.n - 1, None
        result.notes += [*self._caller.workers.notes(self._solver), *self._loading.setup.notes]
        last = miss.n if miss and not miss.earlier else self._limit
        result.checked = sorted({n for n in asked if n <= last} | ({miss.n} if miss else set()))
        mistake = None
        if miss:
            want = self._caller.referee.cost(miss.n)
            result.verdict = _VERDICTS.get(miss.failure.status, Verdict.ERROR)
            result.first_failure = FirstFailure(miss.n, miss.failure.cost, want)
            result.cause = _cause(miss)
            pattern = recognize(self._answers_around(miss), self._function.mentions)
            result.why, mistake = explain(miss, want, pattern, result.growth, self._diagnose(miss))
            if result.growth and result.growth.family is Family.UNKNOWN:
                result.growth = None
        elif allowed is not None:
            is_slow = exceeds(result.growth, allowed)
            result.growth_unknown = is_slow is None
            if is_slow and result.growth:
                result.verdict, result.cause = Verdict.SLOW, f"{allowed} is required"
                result.why, mistake = explain_slow(result.growth, allowed)
        result.mistake = mistake.name if mistake else ""

    def _diagnose(self, miss: Miss) -> Mistake | None:
        """What the compiler's own checks show of a wrong answer."""
        if not (diagnoser := self._function.diagnoser) or miss.failure.status is not Status.WRONG:
            return None
        if self._loading.setup is not self._function.setups[0]:
            return None  # it was run after its `main`, and the diagnoser is not
        usual, checked = (self._caller.cold(each, miss.n) for each in (self._solver, diagnoser))
        if isinstance(checked, Failure) and checked.detail.startswith(OVERFLOW):
            return Mistake("overflows", f"In that call {checked.detail}.")
        return NEVER_SET if checked.cost not in (None, usual.cost) else None

    def _answers_around(self, miss: Miss) -> dict[int, int]:
        """One wrong answer could be anything. A few more make a pattern."""
        if miss.failure.cost is not None and not miss.earlier:
            far = [LEETCODE_LIMIT] if 20 < miss.n < LEETCODE_LIMIT else []
            for n in (*range(miss.n + 1, max(miss.n + 3, 20) + 1), *far):
                reply = self._caller.cold(self._solver, n)
                if reply.cost is None or not self._caller.is_quick(self._solver, n, SLOW_CALL):
                    break
        return self._caller.answers(self._solver)


def _is_exponential(growth: Growth | None) -> bool:
    return growth is not None and growth.family is Family.EXPONENTIAL


def _cause(miss: Miss) -> str:
    if miss.earlier:
        return f"{miss.failure.detail}, after {earlier_calls(miss)}"
    return f"while loading, {miss.failure.detail}" if miss.while_loading else miss.failure.detail
