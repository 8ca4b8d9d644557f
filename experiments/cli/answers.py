"""The commands `solvers`, `solve` and `series`, which only print their answer."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from experiments.cli import FINE
from experiments.cli.games import puzzle_of, rules_of, with_progress
from experiments.cli.streams import output_is_unread
from experiments.text.display import columns
from solvers.exact import vectorized
from solvers.formatting import format_count, format_exact
from solvers.inputs import InputError
from solvers.puzzle import STANDARD, Puzzle, Rules
from solvers.registry import best, get, registered
from solvers.series import cost_series
from solvers.strategies import strategy_for

_BATCH = 10_000  # values between two writes


def list_solvers(args: Namespace) -> int:
    rows = [(solver.name, solver.claimed, format_count(solver.limit)) for solver in registered()]
    print(columns([("solver", "growth", "limit"), *rows], "<<>"))
    return FINE


def solve(args: Namespace) -> int:
    puzzle = puzzle_of(args)
    solver = None if args.solver is None else get(args.solver)
    if puzzle.is_standard:
        print((solver or best()).cost(puzzle.lo, puzzle.hi))
    elif solver in (None, vectorized.SOLVER):
        from solvers.table import Table  # with it comes NumPy, which is slow to import

        print(format_exact(Table(puzzle, with_progress, for_plan=False).cost(puzzle.lo, puzzle.hi)))
    else:
        raise InputError(f"{args.solver} knows only the standard game; use vectorized")
    return FINE


def series(args: Namespace) -> int:
    from experiments.text.progress import tqdm  # `solve` starts faster without it

    rows = enumerate(_costs(rules_of(args), args.n), start=1)
    total: int | Fraction = 0
    if not args.sum:
        print("n,cost")
    # Rows that scroll past show their own progress, and a bar would get in among them.
    quiet = not args.sum and sys.stdout.isatty()
    with tqdm(
        total=args.n, unit="value", unit_scale=True, delay=1, mininterval=0.5, disable=quiet
    ) as bar:
        while not output_is_unread() and (batch := list(islice(rows, _BATCH))):
            if args.sum:
                total += sum(cost for _, cost in batch)
            else:
                sys.stdout.write("".join(f"{n},{format_exact(cost)}\n" for n, cost in batch))
            bar.update(len(batch))
    if args.sum:
        print(format_exact(total))
    return FINE


def _costs(rules: Rules, last: int) -> Iterator[int | Fraction]:
    if rules == STANDARD:
        return cost_series(last)
    whole = strategy_for(Puzzle.of(1, last, rules), with_progress)
    return (whole.within(1, n).cost for n in range(1, last + 1))
