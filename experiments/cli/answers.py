"""The commands that print a plain answer."""

import sys
from argparse import Namespace
from itertools import islice

from experiments.cli import FINE
from experiments.text import columns
from solvers.game import spell
from solvers.registry import best, get, registered
from solvers.series import cost_series

_BATCH = 10_000  # values between two writes


def list_solvers(args: Namespace) -> int:
    rows = [(solver.name, solver.claimed, spell(solver.limit)) for solver in registered()]
    print(columns([("solver", "growth", "limit"), *rows], "<<>"))
    return FINE


def solve(args: Namespace) -> int:
    solver = best() if args.solver is None else get(args.solver)
    print(solver.cost(*args.range))
    return FINE


def series(args: Namespace) -> int:
    from tqdm import tqdm  # `solve` starts faster without it

    rows, total = enumerate(cost_series(args.n), start=1), 0
    if not args.sum:
        print("n,cost")
    # Rows that scroll past show their own progress, and a bar would get in among them.
    quiet = not args.sum and sys.stdout.isatty()
    with tqdm(
        total=args.n, unit="value", unit_scale=True, delay=1, mininterval=0.5, disable=quiet
    ) as bar:
        while batch := list(islice(rows, _BATCH)):
            if args.sum:
                total += sum(cost for _, cost in batch)
            else:
                sys.stdout.write("".join(f"{n},{cost}\n" for n, cost in batch))
            bar.update(len(batch))
    if args.sum:
        print(total)
    return FINE
