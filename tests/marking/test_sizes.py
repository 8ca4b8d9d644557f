"""Which n a solution is asked, by the work that was counted."""

from dataclasses import replace

import pytest

from experiments.marking.sizes import larger_sizes
from experiments.measure.history import History
from experiments.measure.rows import WorkCount
from experiments.text.display import format_sizes
from experiments.workers.protocol import SolverCommand, Task

SOLVER = SolverCommand("mine", 1000, (), frozenset(Task))
SPARSE, ALL = "80,100,124,128,200", "65..200"


@pytest.mark.parametrize(
    ("steps", "allocated", "facts", "asked"),
    [
        (lambda n: n**3, None, {}, SPARSE),
        (lambda n: n**3, None, {"step_rate": 60}, ALL),
        (lambda n: n**2, None, {}, ALL),
        (lambda n: n**2, lambda n: 30 * n**3, {}, SPARSE),
        (lambda n: n**2, None, {"cold_start": 0.05}, SPARSE),
        (lambda n: 3, None, {}, ALL),
        (lambda n: None, None, {}, SPARSE),
    ],
    ids=["cubic", "compiled", "quadratic", "hidden loops", "dear to start", "lookup", "uncounted"],
)
def test_the_larger_sizes(steps, allocated, facts, asked):
    rows = (
        WorkCount(
            solver="mine", n=n, lo=1, steps=steps(n), allocated_bytes=allocated and allocated(n)
        )
        for n in (*range(1, 13), 16, 32, 64)
    )
    sizes = larger_sizes(replace(SOLVER, **facts), History.of("mine", rows), 200)
    assert format_sizes(sizes) == asked
