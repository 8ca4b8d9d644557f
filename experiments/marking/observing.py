"""Calling one entry, and noting what it does. What that means is left to `verdicts`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from experiments.marking.growth import measure_growth
from experiments.marking.misses import Miss, first_miss, warm_miss
from experiments.marking.sizes import FIRST_SIZES, cold_sizes
from experiments.measure.rows import Basis, Family, Growth
from experiments.solutions.caller import LEETCODE_LIMIT, Caller
from experiments.solutions.found import OVERRUN, FoundFunction
from experiments.workers.protocol import CannotRun, Failure, Output, Reply, Status, Task

GROWTH_LIMIT = 10**6
FEWEST_FOR_GROWTH = 8  # right answers
SLOW_CALL = 0.3  # seconds
_SANITIZED = (1, 2, 3, 4, 7, 10)


@dataclass(frozen=True)
class Observations:
    checked: tuple[int, ...] = ()  # the n that it was asked, as far as its miss
    miss: Miss | None = None
    replies: Mapping[int, Reply] = field(default_factory=dict)  # to cold calls, also past the miss
    outputs: Mapping[int, str] = field(default_factory=dict)  # of a program, where it failed
    diagnosis: Reply | None = None  # that of its diagnoser, to the n of a wrong answer
    growth: Growth | None = None
    notes: tuple[str, ...] = ()


class Observer:
    def __init__(self, function: FoundFunction, caller: Caller) -> None:
        self._function, self._solver, self._caller = function, function.command, caller
        self._limit = min(caller.limit(self._solver), GROWTH_LIMIT)  # it is asked no further
        self._miss: Miss | None = None
        self._notes = list(function.notes)

    def observe(self, with_growth: bool) -> Observations:
        solver, caller = self._solver, self._caller
        self._miss = first_miss(solver, cold_sizes(solver, caller), caller)
        if self._miss and isinstance(self._miss.failure, CannotRun):
            return Observations(miss=self._miss)
        if solver in caller.steep and caller.stops_if_steep:
            self._limit = caller.steep[solver][0]
        is_quick = caller.is_quick(solver, LEETCODE_LIMIT, SLOW_CALL / 3)
        if is_quick and not self._miss and not caller.max_n and self._limit > LEETCODE_LIMIT:
            self._try(LEETCODE_LIMIT + 1)
        top = min(caller.top, self._limit)
        self._miss = self._miss or self._overrun(top)
        if self._miss:
            self._limit = self._miss.n - 1
        growth = self._growth() if with_growth and self._limit >= FEWEST_FOR_GROWTH else None
        self._miss = self._miss or warm_miss(solver, top, caller)  # last, as it uses up the worker
        wrong = caller.wrong[solver]
        if not self._miss and wrong and min(wrong) <= self._limit:  # it is wrong only now and then
            self._try(min(wrong), wrong[min(wrong)])
        miss = self._miss
        last = miss.n if miss and not miss.earlier else self._limit
        checked = {n for n in caller.asked[solver] if n <= last} | ({miss.n} if miss else set())
        notes = (*self._notes, *caller.workers.notes(solver))
        seen = Observations(tuple(sorted(checked)), growth=growth, notes=notes)
        return self._around(miss, seen) if miss else seen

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
            self._notes.append(f"it stops at LeetCode's limit: at n = {n}, {failure.detail}")
        else:
            self._notes.append(f"it fails at n = {n}, past what was asked: {failure.detail}")

    def _overrun(self, top: int) -> Miss | None:
        sanitizer = self._function.sanitizer
        miss = sanitizer and first_miss(
            sanitizer, (n for n in _SANITIZED if n <= top), self._caller
        )
        return miss if miss and miss.failure.detail.startswith(OVERRUN) else None

    def _growth(self) -> Growth:
        if self._function.caveat:
            return Growth(solver="", family=Family.UNKNOWN, detail=self._function.caveat)
        measured = measure_growth(self._solver, self._limit, self._caller)
        if fault := measured.fault:
            # Counting can cause an error, by the depth that it adds, but not a wrong answer.
            seen = Failure(fault.status, fault.detail) if fault.status is Status.WRONG else None
            self._try(fault.n, seen)
        n, rate = self._caller.steep.get(self._solver, (0, 0))
        if n and measured.growth.family is not Family.EXPONENTIAL:  # as when a cache gets full
            steep = Growth(solver="", family=Family.EXPONENTIAL, rate=round(rate, 3))
            return replace(steep, basis=Basis.STEPS, detail=f"near n = {n}")
        return measured.growth

    def _around(self, miss: Miss, seen: Observations) -> Observations:
        """One failure could be anything. A few more replies make a pattern."""
        solver, caller, status = self._solver, self._caller, miss.failure.status
        if status.is_fault and not (miss.earlier or miss.while_loading):
            last = max(miss.n + 3, 20) if miss.failure.cost is not None else FIRST_SIZES[4]
            largest = [LEETCODE_LIMIT] if 20 < miss.n < LEETCODE_LIMIT else []
            for n in (*range(miss.n + 1, last + 1), *largest):
                caller.cold(solver, n)
                if not caller.is_quick(solver, n, SLOW_CALL):
                    break
        replies, outputs = dict(caller.replies[solver]), {}
        faults = [
            n for n, r in sorted(replies.items()) if isinstance(r, Failure) and r.status.is_fault
        ]
        for n in faults[:4] if Task.OUTPUT in solver.tasks else ():
            reply = caller.workers.ask(solver, Task.OUTPUT, 1, n, caller.timeout).reply
            outputs[n] = reply.text if isinstance(reply, Output) else ""
        diagnoser = self._function.diagnoser if status is Status.WRONG else None
        diagnosis = caller.cold(diagnoser, miss.n) if diagnoser else None
        return replace(seen, miss=miss, replies=replies, outputs=outputs, diagnosis=diagnosis)
