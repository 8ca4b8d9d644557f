"""Call one solution and record what it does. `verdicts` decides what that means."""

import math
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace

from experiments.marking.growth import growth_up_to
from experiments.marking.misses import Miss, first_miss, warm_miss
from experiments.marking.request import CheckRequest
from experiments.measure.caller import Caller
from experiments.measure.rows import Family, Growth
from experiments.measure.settings import LEETCODE_LIMIT
from experiments.solutions.found import FoundFunction
from experiments.text.display import duration
from experiments.workers.protocol import Failure, Output, Pointer, Reply, Status, Task

GROWTH_LIMIT = 10**6
FEWEST_FOR_GROWTH = 8  # growth is measured only if it is right up to this n
FIRST_SIZES = 12  # these are asked before all else, since most faulty solutions fail early
COUNTED_AT = 64  # once this n is answered, steps are counted while other cores ask the rest
OnProgress = Callable[[float, str], None]
_OUTPUTS_READ = 3
_FEWEST_TO_WATCH = 5  # a smaller n has too few ranges to show how the code numbers them
_QUICK_SECONDS = 0.3  # after a slower call than this, no more calls are made just for a hint


@dataclass(frozen=True)
class Observations:
    checked: tuple[int, ...] = ()  # the n that the entry was asked, up to its miss
    miss: Miss | None = None
    replies: Mapping[int, Reply] = field(
        default_factory=dict
    )  # cold calls by n, even past the miss
    outputs: Mapping[int, str] = field(default_factory=dict)  # printed by a program that failed
    diagnosis: Reply | None = None  # the diagnoser's reply at the n of a wrong answer
    growth: Growth | None = None
    notes: tuple[str, ...] = ()
    past_max_n: str = ""  # advice about a failure at an n that --max-n has left out
    pointer: Pointer | None = None  # where its own code first goes wrong


class Observer:
    def __init__(self, function: FoundFunction, caller: Caller, request: CheckRequest) -> None:
        self._function, self._caller, self._request = function, caller, request
        self._top = request.max_n or LEETCODE_LIMIT  # the largest n that the entry must get right
        self._limit = min(caller.limit, GROWTH_LIMIT)  # the largest n that it may still be asked
        self._miss: Miss | None = None
        self._notes, self._past_max_n = list(function.notes), ""

    def observe(self, cores: int, on_progress: OnProgress) -> Observations:
        """Check a solution's answers, measure its growth, and return all that was seen.

        `on_progress` gets the fraction of the sizes that have been answered, and the same in words.
        """
        caller = self._caller
        if isinstance(caller.loaded, Failure):
            return Observations((1,), Miss(1, caller.loaded, while_loading=True))
        with closing(self._cold_sizes(cores, on_progress)) as sizes:
            self._miss = first_miss(caller, sizes)
        if self._miss:
            self._limit = self._miss.n - 1
        elif not self._request.max_n and self._limit > LEETCODE_LIMIT:
            self._try(LEETCODE_LIMIT + 1)
        growth = self._growth()
        self._try_what_failed_in_counting()
        is_unsettled = growth and growth.family is Family.UNKNOWN and self._limit >= LEETCODE_LIMIT
        if is_unsettled and self._request.allowed is Family.POLYNOMIAL:
            self._try(LEETCODE_LIMIT)  # no exponential solution gets that far
        miss = self._miss or warm_miss(caller)  # last, because it stops the worker
        last = miss.n if miss and not miss.earlier else self._limit
        checked = tuple(sorted(n for n in caller.replies if n <= last))
        notes = (*self._notes, *caller.workers.notes(caller.solver))
        seen = Observations(
            checked,
            miss,
            dict(caller.replies),
            growth=growth,
            notes=notes,
            past_max_n=self._past_max_n,
        )
        return self._around(miss, seen) if miss and not miss.earlier else seen

    def _cold_sizes(self, cores: int, on_progress: OnProgress) -> Generator[int]:
        """Yield every n that the solution must get right, from 1 up.

        If its growth is exponential and --require is given, stop at the last n whose steps were
        counted.
        """
        top = min(self._top, self._limit)
        yield from range(1, min(top, FIRST_SIZES) + 1)
        growth = self._growth() if self._request.allowed else None
        if growth and growth.family is Family.EXPONENTIAL and growth.counted_to_n:
            top = self._limit = min(top, growth.counted_to_n)
        with self._caller.asking_ahead(sizes := range(FIRST_SIZES + 1, top + 1), cores):
            for n in sizes:
                yield n
                on_progress(n / top, self._progress(n, top, cores))
                if n == COUNTED_AT and cores > 1:
                    self._growth()

    def _progress(self, n: int, top: int, cores: int) -> str:
        """Return a progress message, such as "right up to n = 64 of 200, about 5 s left"."""
        said = f"right up to n = {n} of {top}"
        if n < COUNTED_AT // 2:  # earlier calls are mostly start-up
            return said
        samples = self._caller.history.samples
        half, last = (min(samples[m - k][0].spent for k in range(3)) for m in (n // 2, n))
        power = min(max(math.log2(last / half), 0), 4) if half and last else 0
        seconds = last * n / (power + 1) * ((top / n) ** (power + 1) - 1) / cores
        return f"{said}, about {duration(max(round(seconds), 1), 2)} left"

    def _growth(self) -> Growth | None:
        if not self._request.growth or self._limit < FEWEST_FOR_GROWTH:
            return None
        if self._function.caveat:
            return Growth(solver="", family=Family.UNKNOWN, detail=self._function.caveat)
        return growth_up_to(self._limit, min(self._top, self._limit), self._caller)

    def _try_what_failed_in_counting(self) -> None:
        rungs = self._caller.history.rungs.values()
        if first := next((r for r in rungs if r.status.is_fault and r.n <= self._limit), None):
            # Counting can cause an error, by the depth that it adds, but not a wrong answer.
            is_wrong = first.status is Status.WRONG
            self._try(first.n, Failure(first.status, first.detail) if is_wrong else None)

    def _try(self, n: int, seen: Failure | None = None) -> None:
        """Call a solution at n, and record any failure. Past the required sizes it is only a note.

        `seen` is a wrong answer that the solution gave while its steps were counted. That stands
        even if this call succeeds.
        """
        reply = self._caller.cold(n)
        if not (failure := reply if isinstance(reply, Failure) else seen):
            return
        self._limit = n - 1
        if n <= (max(self._top, LEETCODE_LIMIT) if failure.status is Status.WRONG else self._top):
            self._miss = first_miss(self._caller, range(1, n)) or Miss(n, failure)
        elif n == LEETCODE_LIMIT + 1:
            self._notes.append(f"it stops at LeetCode's limit: at n = {n}, {failure.detail}")
        else:
            self._notes.append(f"it fails at n = {n}, beyond the required sizes: {failure.detail}")
            if n <= LEETCODE_LIMIT:
                self._past_max_n = f"It fails at n = {n}, which is past --max-n: {failure.detail}."

    def _pointer(self, replies: Mapping[int, Reply]) -> Pointer | None:
        """Trace a solution's wrong call, and return where its code first goes wrong, or None."""
        wrong = [
            n for n, r in replies.items() if isinstance(r, Failure) and r.status is Status.WRONG
        ]
        if not (n := min(wrong, key=lambda n: (n < _FEWEST_TO_WATCH, n), default=0)):
            return None  # it was wrong only while it was counted
        is_quick = self._caller.history.samples[n][0].spent < _QUICK_SECONDS
        if not is_quick or not isinstance(pointer := self._caller.ask(Task.TRACE, n), Pointer):
            return None
        return pointer if n == wrong[0] else replace(pointer, text=f"With n = {n}: {pointer.text}")

    def _around(self, miss: Miss, seen: Observations) -> Observations:
        """Return `seen` with a failed solution's replies at a few more n, and other clues.

        One failure alone does not show which mistake was made.
        """
        caller, failure = self._caller, miss.failure
        if not failure.status.is_fault:
            return seen
        further = range(miss.n + 1, 1 + (5 if failure.cost is None else max(miss.n + 3, 20)))
        for n in (*further, *[LEETCODE_LIMIT] * (20 < miss.n < LEETCODE_LIMIT)):
            if isinstance(reply := caller.cold(n), Failure) and not reply.status.is_fault:
                break
            if miss.n <= 20 and caller.history.samples[n][0].spent > _QUICK_SECONDS:
                break
        replies, outputs = dict(sorted(caller.replies.items())), {}
        faults = [n for n, r in replies.items() if isinstance(r, Failure) and r.status.is_fault]
        for n in faults[:_OUTPUTS_READ] if Task.OUTPUT in caller.solver.tasks else ():
            outputs[n] = said.text if isinstance(said := caller.ask(Task.OUTPUT, n), Output) else ""
        if (diagnoser := self._function.diagnoser) and failure.status is Status.WRONG:
            outcome = caller.workers.ask(diagnoser, Task.ANSWER, 1, miss.n, caller.timeout)
            seen = replace(seen, diagnosis=outcome.reply)
        if failure.status is Status.WRONG:
            seen = replace(seen, pointer=self._pointer(replies))
        return replace(seen, replies=replies, outputs=outputs)
