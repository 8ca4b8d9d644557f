"""The data of explore.html. The page has no solver, so every cost and count is worked out here.

Candidates are counted from 0 in the page, and a range is written "first,last".
"""

import math
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

from experiments.planning import wording
from experiments.teaching.calls import calls_of, naive_calls, pruned_guesses
from experiments.text.display import printable
from experiments.text.pages import render_page
from solvers.exact import memoized
from solvers.formatting import format_amount, format_count
from solvers.inputs import InputError
from solvers.puzzle import Puzzle
from solvers.strategies import strategy_for
from solvers.table import Table

MOST_SHOWN = 20


def explore_page(puzzle: Puzzle, formula: str = "", currency: str = "", report: str = "") -> bytes:
    game = _page_data(puzzle) | {"formula": printable(formula), "currency": currency}
    return render_page("experiments.teaching", "explore.html.jinja", game=game, report=report)


def _page_data(puzzle: Puzzle) -> dict[str, Any]:
    size = puzzle.hi - puzzle.lo + 1
    if size > MOST_SHOWN:
        raise InputError(
            f"the page shows at most {MOST_SHOWN} candidates, not {format_count(size)}"
        )
    if puzzle.is_standard:  # the reader may choose another n
        puzzle = Puzzle(puzzle.lo, puzzle.lo + MOST_SHOWN - 1)
    table, candidates = Table(puzzle), range(puzzle.lo, puzzle.hi + 1)
    scale = math.lcm(*(puzzle.price(k).denominator for k in candidates))
    return {
        "size": size,
        "isStandard": puzzle.is_standard,
        "hasPrices": puzzle.prices is not None,
        "hasWeights": len(set(map(puzzle.weight, candidates))) > 1,
        "pricesDiffer": len(set(map(puzzle.price, candidates))) > 1,
        "hasLabels": puzzle.labels is not None,
        "isWorst": puzzle.rules.is_worst,
        "passFail": puzzle.rules.pass_fail,
        "payLast": puzzle.rules.pay_last and not puzzle.rules.pass_fail,
        "verb": wording.verb(puzzle),
        "answers": wording.answers(puzzle),
        "scale": str(scale),  # a bill is added up in these fractions of 1, so that it stays exact
        "candidates": [
            {
                "number": str(k),
                "label": printable(puzzle.label(k), 1000),
                "chance": _percent(Fraction(puzzle.weight(k), sum(map(puzzle.weight, candidates)))),
                "price": format_amount(puzzle.price(k)),
                "units": str(puzzle.price(k) * scale),
                "weight": float(puzzle.weight(k)),
            }
            for k in candidates
        ],
        "cells": {
            f"{i - puzzle.lo},{j - puzzle.lo}": _cell(table, i, j)
            for i, j in combinations_with_replacement(candidates, 2)
        },
        # The best strategy's guess in each range. The standard game just follows the table.
        "plan": {
            f"{i - puzzle.lo},{j - puzzle.lo}": k - puzzle.lo
            for (i, j), k in ({} if puzzle.is_standard else strategy_for(puzzle).plan()).items()
        },
        "question": wording.question("it"),
        "recursion": _recursion() if puzzle.is_standard else None,
    }


def _cell(table: Table, i: int, j: int) -> dict[str, Any]:
    puzzle, cost, options = table.puzzle, table.cost(i, j), []
    tried = pruned_guesses(table.cost, i, j) if puzzle.is_standard else ()
    for k, total in (
        zip(puzzle.guesses(i, j), table.costs_by_guess(i, j), strict=True) if i < j else ()
    ):
        sides = puzzle.sides(i, k, j)
        lower, higher = (table.cost(a, b) if a <= b else -1 for a, b in sides)
        options.append(
            {
                "guess": k - puzzle.lo,
                "sides": [[a - puzzle.lo, b - puzzle.lo] if a <= b else None for a, b in sides],
                "costlierSide": int(higher >= lower),
                "chances": list(map(_chance, puzzle.chances(i, k, j))),
                "total": format_amount(total),
                "isBest": total == cost,
                "isTried": k in tried,
            }
        )
    return {"cost": format_amount(cost), "guess": table.guess(i, j) - puzzle.lo, "options": options}


def _chance(share: Fraction) -> str:
    """Format a probability exactly where that is short: 45%, 2/7, or else about 31.4159%."""
    if (share * 1000).denominator == 1:
        return f"{format_amount(share * 100)}%"
    return str(share) if share.denominator < 1000 else f"about {float(share) * 100:.6g}%"


def _percent(share: Fraction) -> str:
    rounded = f"{float(share):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < share < 1 else rounded


def _recursion() -> list[dict[str, Any]]:
    """Return explore.html's data on recursion for each n: the calls with and without a memo.

    It also maps each range to the range that first calls it.
    """
    sizes = []
    for n in range(1, MOST_SHOWN + 1):
        calls = calls_of(memoized.SOLVER, n)
        first_callers: dict[str, str] = {}
        for (i, j), caller in calls[1:]:
            first_callers.setdefault(f"{i - 1},{j - 1}", f"{caller[0] - 1},{caller[1] - 1}")
        sizes.append(
            {
                "plain": naive_calls(n),
                "memoized": len(calls),
                "ranges": len({called for called, _ in calls}),
                "firstCallers": first_callers,
            }
        )
    return sizes
