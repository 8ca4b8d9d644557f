"""Why a memo works: plain recursion meets the same few ranges over and over."""

import sys
from collections import Counter
from collections.abc import Iterator
from types import FrameType

from experiments.store.rows import Calls
from solvers.exact import naive


def rows(quick: bool) -> Iterator[Calls]:
    for n in range(1, 11 if quick else 13):
        visits = _visits(n)
        yield Calls(n=n, calls=visits.total(), ranges=len(visits))


def _visits(n: int) -> Counter[tuple[int, int]]:
    """Watch the real solver, so that it needs no counting code of its own."""
    visits: Counter[tuple[int, int]] = Counter()

    def watch(frame: FrameType, event: str, arg: object) -> None:
        if event == "call" and frame.f_code is naive.cost.__code__:
            visits[frame.f_locals["lo"], frame.f_locals["hi"]] += 1

    sys.setprofile(watch)
    try:
        naive.cost(1, n)
    finally:
        sys.setprofile(None)
    return visits
