"""Which n a solution is asked, by the steps that it takes."""

from types import SimpleNamespace

import pytest

from experiments.marking.sizes import cold_sizes
from experiments.text.display import format_sizes
from experiments.workers.protocol import SolverCommand, StepCount, Task


@pytest.mark.parametrize(
    ("steps", "max_n", "asked"),
    [
        (lambda n: n**3, None, "1..64,80,100,124,128,200"),
        (lambda n: n**3, 90, "1..90"),
        (lambda n: n**2, None, "1..200"),
        (lambda n: 3, None, "1..12,32,64,80,100,124,128,200"),
    ],
    ids=["cubic", "cubic with --max-n", "quadratic", "a lookup"],
)
def test_the_sizes_of_cold_calls(steps, max_n, asked):
    caller = SimpleNamespace(
        max_n=max_n,
        top=max_n or 200,
        limit=lambda solver: solver.limit,
        history=lambda solver: SimpleNamespace(times={}),
        steep={},
        count=lambda solver, task, n: StepCount(0, steps(n)),
    )
    solver = SolverCommand("mine", 1000, (), frozenset(Task))
    assert format_sizes(cold_sizes(solver, caller)) == asked
