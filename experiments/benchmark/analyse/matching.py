"""Pair up the solvers of two runs, even if their names or their order differ."""

import re
from itertools import product
from pathlib import Path

from experiments.benchmark.store.manifest import SolverRecord, common_ending


def matched(a: list[SolverRecord], b: list[SolverRecord]) -> dict[str, str]:
    """Map each solver's name in run A to its name in run B.

    A solver is left out if the records cannot settle which it is.
    """
    likeness = {(x.name, y.name): _likeness(x, y) for x, y in product(a, b) if _may_be_same(x, y)}
    pairs: dict[str, str] = {}
    for x, y in sorted(likeness, key=likeness.__getitem__, reverse=True):
        free = [(p, q) for p, q in likeness if p not in pairs and q not in pairs.values()]
        rivals = [pair for pair in free if (pair[0] == x) != (pair[1] == y)]
        if (x, y) in free and all(likeness[pair] < likeness[x, y] for pair in rivals):
            pairs[x] = y
    return {x.name: pairs[x.name] for x in a if x.name in pairs}


def _may_be_same(x: SolverRecord, y: SolverRecord) -> bool:
    if x.is_labelled or y.is_labelled:
        return x.name == y.name
    return bool(x.entry) == bool(y.entry) and (_stem(x) == _stem(y) or bool(_same_ending(x, y)))


def _likeness(x: SolverRecord, y: SolverRecord) -> tuple[int, ...]:
    return (
        _same_ending(x, y),
        x.entry == y.entry,
        _stem(x) == _stem(y),
        x.sha256 == y.sha256,
        x.line == y.line,
    )


def _stem(record: SolverRecord) -> str:
    """Return a solver's name without the " (2)" that is added when two solvers have one name."""
    return re.sub(r" \(\d+\)$", "", record.name)


def _same_ending(x: SolverRecord, y: SolverRecord) -> int:
    if not (x.file and y.file):
        return 0
    first, second = (Path(record.file.replace("../", "")) for record in (x, y) if record.file)
    return common_ending(first, second)
