"""What the game costs as n grows."""

from collections.abc import Iterator

import solvers
from experiments.store.rows import Cost


def rows(quick: bool) -> Iterator[Cost]:
    for n, cost in enumerate(solvers.cost_series(200 if quick else 1000), start=1):
        yield Cost(n=n, cost=cost)
