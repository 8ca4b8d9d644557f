"""How long solvers are measured, and at which sizes."""

from dataclasses import dataclass

BUDGET, QUICK_BUDGET = 10.0, 0.8  # seconds of timing for each solver
TIMEOUT = 10.0  # seconds for one call
LEETCODE_LIMIT = 200  # the largest n that LeetCode asks, and so the one that every reader knows
EXAMPLE_SIZE = 10  # a report shows the game on this many numbers
CORE = ("naive", "memoized", "bottom-up", "pruned-k")
BASELINE = "bottom-up"  # the solver that others are compared with


@dataclass(frozen=True)
class Settings:
    budget: float  # seconds of timing for each solver
    timeout: float  # seconds for one call
    sizes: tuple[int, ...] | None = None  # None means as far as the budget goes
    quick: bool = False
    repeats: int = 0  # the fewest samples of each size, whatever the budget

    @property
    def is_brief(self) -> bool:
        """Whether the run only measures solvers, without the experiments on the game itself."""
        return self.quick or len(self.sizes or ()) == 1
