"""What the game costs as n grows."""

from collections.abc import Iterator

import solvers
from experiments.store.rows import Cost


def rows(quick: bool) -> Iterator[Cost]:
    for n in range(1, 51 if quick else 101):
        yield Cost(n=n, cost=solvers.min_cost(n))
