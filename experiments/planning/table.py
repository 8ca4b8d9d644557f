"""The table of all ranges as text, laid out to be checked by hand."""

from collections.abc import Callable

from experiments.planning import wording
from experiments.text.display import columns
from solvers.formatting import format_exact
from solvers.puzzle import Amount
from solvers.table import Table


def table_text(filled: Table) -> str:
    costs, guesses = _grid(filled, filled.cost), _grid(filled, filled.guess)
    tie = "the better by the other objective" if filled.puzzle.breaks_ties else "the smallest"
    return (
        f"Cost of i..j, {wording.objective(filled.puzzle)}\n{costs}\n\n"
        f"Best first {wording.verb(filled.puzzle)} in i..j ({tie}, in a tie)\n{guesses}\n\n"
        f"{_first_guesses(filled)}"
    )


def _grid(filled: Table, entry: Callable[[int, int], Amount]) -> str:
    numbers = range(filled.lo, filled.hi + 1)
    rows = [[i, *(format_exact(entry(i, j)) if i <= j else "" for j in numbers)] for i in numbers]
    return columns([["i\\j", *numbers], *rows], ">" * (len(numbers) + 1))


def _first_guesses(filled: Table) -> str:
    """Return a text table of what the whole range costs after each possible first guess."""
    puzzle, lo, hi = filled.puzzle, filled.lo, filled.hi
    if lo == hi:
        return f"{lo}..{hi} costs {format_exact(filled.cost(lo, hi))}: there is only one candidate."
    verb, has_prices = wording.verb(puzzle), puzzle.prices is not None
    on_average = not puzzle.rules.is_worst
    rows = [
        (verb, *["price"] * has_prices, "left", "right", *["chances"] * on_average, "total", "")
    ]
    for k, total in zip(puzzle.guesses(lo, hi), filled.costs_by_guess(lo, hi), strict=True):
        amounts = [puzzle.price(k)] * has_prices
        cells = map(format_exact, [*amounts, *(filled.cost(*s) for s in puzzle.sides(lo, k, hi))])
        chances = [", ".join(map(format_exact, puzzle.chances(lo, k, hi)))] * on_average
        mark = "<- best" if total == filled.cost(lo, hi) else ""
        rows.append((wording.candidate(puzzle, k), *cells, *chances, format_exact(total), mark))
    price = "price" if has_prices else verb
    rule = f"{price} + max(left, right)"
    if on_average:
        rule = f"{price}, left and right, each times its chance"
    working = columns(rows, ">" * (len(rows[0]) - 1))
    return f"Each first {verb} in {lo}..{hi}: total = {rule}\n{working}"
