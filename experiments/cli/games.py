"""Turn the GAME argument and its flags into a puzzle."""

import os
import re
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from experiments.text.display import print_error, printable
from experiments.text.notation import parse_range
from solvers.inputs import InputError
from solvers.puzzle import Objective, Puzzle, Rules

if TYPE_CHECKING:
    from experiments.planning.game_file import GameFile

_QUICK_TABLE = 300  # candidates; for fewer, a progress bar is not worth its import


@dataclass(frozen=True)
class Game:
    """A puzzle from the command line, with the formula or file that its prices came from."""

    puzzle: Puzzle
    formula: str = ""  # the formula for the prices, if there is one
    unit: str = ""  # the currency of the prices, or the name of their column
    file: "GameFile | None" = None


def rules_of(args: Namespace) -> Rules:
    return Rules(Objective(args.objective), args.pay_last, getattr(args, "pass_fail", False))


def puzzle_of(args: Namespace) -> Puzzle:
    return game_of(args).puzzle


def game_of(args: Namespace) -> Game:
    rules, formula, column = rules_of(args), None, ""
    is_numeric = re.fullmatch(r"[-+\d\s_^.eE]*", args.game)
    is_file = not is_numeric and os.path.isfile(args.game)  # noqa: PTH113 - it never raises
    if args.price is not None:
        from experiments.planning.formula import parse_formula

        try:
            formula = parse_formula(args.price)
        except InputError:
            if not (is_file and (column := args.price)):
                raise
    if not is_file:
        if not is_numeric and re.search(r"/|\.[a-zA-Z]", args.game):
            raise InputError(f"there is no file {args.game!r}; check the path")
        return Game(Puzzle.of(*parse_range(args.game), rules, formula), args.price or "")
    from experiments.planning.game_file import read_game

    file = read_game(Path(args.game), column)
    if formula and file.prices:
        raise InputError(f"{args.game} has its own prices; leave out --price")
    for warning in file.warnings:
        print_error(f"warning: {printable(warning)}")
    prices = file.prices or formula or (lambda k: Fraction(1))
    puzzle = Puzzle.of(1, file.size, rules, prices, file.weights, file.labels)
    return Game(puzzle, args.price if formula else "", file.currency or column, file)


def with_progress(lengths: range) -> Iterator[int]:
    """Yield `lengths` to the loop that fills a table of costs, with a progress bar if many."""
    if len(lengths) < _QUICK_TABLE:
        yield from lengths
        return
    from experiments.text.progress import tqdm

    work = [length * (lengths.stop - length) for length in lengths]
    form = "solving {percentage:3.0f}%|{bar:30}| {elapsed}<{remaining}"
    with tqdm(total=sum(work), bar_format=form, delay=2, mininterval=0.5, leave=False) as bar:
        for length, amount in zip(lengths, work, strict=True):
            yield length
            bar.update(amount)
