"""The commands that print a plain answer."""

from argparse import Namespace

from experiments.cli import FINE
from experiments.text import columns
from solvers.game import spell
from solvers.registry import best, get, registered


def list_solvers(args: Namespace) -> int:
    rows = [(solver.name, solver.claimed, spell(solver.limit)) for solver in registered()]
    print(columns([("solver", "growth", "limit"), *rows], "<<>"))
    return FINE


def solve(args: Namespace) -> int:
    solver = best() if args.solver is None else get(args.solver)
    print(solver.cost(*args.range))
    return FINE
