"""Figures of what the game costs."""

from matplotlib.figure import Figure

from experiments.analyse.results import Results
from experiments.draw.style import BLUE, new_axes
from experiments.store.rows import Cost


def cost(results: Results) -> Figure | None:
    costs = {row.n: row.cost for row in results.rows(Cost) if row.cost is not None}
    if not costs:
        return None
    last = max(costs)
    title = f"Winning for sure in 1..{last:,} takes {costs[last]:,}"
    figure, axes = new_axes(title, "n", "money")
    axes.plot(list(costs), list(costs.values()), color=BLUE)
    return figure
