"""Define the commands and flags of the guessbench command line."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import experiments
from experiments.measure.settings import BUDGET, TIMEOUT
from experiments.text import notation
from solvers.inputs import InputError
from solvers.puzzle import Objective

T = TypeVar("T")

_TIMEOUT_HELP = f"the most seconds for one call (default: {TIMEOUT:g})"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today could become ambiguous with the next flag.
        super().__init__(allow_abbrev=False, **options)
        # No flag starts with a digit, so -3..5 is a value, and gets the message that fits it.
        self._negative_number_matcher = re.compile(r"-\.?\d.*")

    def error(self, message: str) -> NoReturn:
        raise InputError(message if ";" in message else f"{message}; see {self.prog} --help")


def _typed(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Wrap a parsing function so that argparse shows its error message, and not a generic one."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(error) from None

    return convert


_NUMBER = _typed(notation.parse_number)
_NAMES = partial(str.split, sep=",")
_OUTPUT = _typed(notation.parse_output_path)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="guessbench",
        description="Find a secret in 1..n, paying k for each wrong guess k: solve it, and "
        "measure the solvers. Numbers may be written 1000000, 1_000_000, 1e6 or 10^6.",
    )
    parser.add_argument("--version", action="version", version=experiments.__version__)
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(name: str, handler: str, purpose: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        subparser.set_defaults(handler=handler)
        return subparser

    _run_flags(command("run", "runs:run", "measure the solvers; write CSV files and figures"))

    report = command("report", "runs:report", "redo the analysis and figures of a saved run")
    report.add_argument("folder", metavar="DIR", nargs="?", type=Path, help="default: newest run")
    report.add_argument(
        "--plot-format", choices=notation.PLOT_FORMATS, default="png", type=str.lower
    )
    report.add_argument("--solvers", metavar="A,B", type=_NAMES, help="show only these")
    _baseline(report)
    purpose = "the size to compare at (default: the largest that the most solvers reach)"
    report.add_argument("--at", metavar="N", type=_NUMBER, help=purpose)
    report.add_argument(
        "--paper",
        action="store_true",
        help="also write paper/, with LaTeX tables and PDF figures that are one column wide",
    )

    compare = command(
        "compare", "compare:compare", "compare two runs: times, steps, growth, answers"
    )
    compare.add_argument("a", metavar="A", type=Path, help="a result folder")
    compare.add_argument("b", metavar="B", type=Path, help="another; the ratios are B / A")
    compare.add_argument(
        "--fail-slower",
        metavar="PERCENT",
        type=_typed(notation.parse_percent),
        help="exit with status 1 if a solver in B is this much slower, fails, is missing "
        "or grows faster",
    )
    _plot(compare, "the ratios here instead of in results/")

    command("solvers", "answers:list_solvers", "list the solvers, their growth and limits")

    solve = command("solve", "answers:solve", "print the least money that guarantees a win")
    _game(solve)
    solve.add_argument("--solver", metavar="NAME", help="default: the one with the largest limit")

    series = command("series", "answers:series", "print the costs of 1..1 to 1..N as CSV")
    series.add_argument("n", metavar="N", type=_NUMBER)
    series.add_argument("--sum", action="store_true", help="print only their sum")
    _rules(series)

    strategy = command("strategy", "plans:strategy", "show an optimal strategy, or one game")
    _game(strategy)
    strategy.add_argument("--format", choices=("text", "json", "dot"), type=str.lower)
    _plot(strategy, "the tree")
    strategy.add_argument("--secret", metavar="S", help="show only the game with this secret")

    table = command("table", "plans:table", "show the table of costs and best guesses")
    _game(table)
    _plot(table, "a heat map")

    play = command("play", "plans:play_or_guide", "play the game in the terminal")
    _game(play)
    chooser = play.add_mutually_exclusive_group()
    chooser.add_argument("--secret", metavar="S", help="the number to find (default: a random one)")
    chooser.add_argument(
        "--adversary",
        action="store_true",
        help="fix no secret, and give the answers that cost you most",
    )
    chooser.add_argument("--guide", action="store_true", help="be told each guess of a real search")
    play.add_argument(
        "--log",
        metavar="FILE",
        type=_OUTPUT,
        help="with --guide: save your answers here, and resume from them",
    )

    explore = command("explore", "plans:explore", "write a page that teaches the algorithm")
    _game(explore, nargs="?", default="10")
    explore.add_argument(
        "--out", metavar="FILE", type=_OUTPUT, default="explore.html", help="default: explore.html"
    )

    _check_flags(
        command("check", "check:check", "try your own solution: is it right, how does it grow")
    )
    return parser


def _game(parser: argparse.ArgumentParser, **options: Any) -> None:
    flag = parser.add_argument
    flag(
        "game",
        metavar="GAME",
        help="N for 1..N, LO..HI, or a CSV file of label, price and weight",
        **options,
    )
    flag(
        "--price",
        metavar="FORMULA",
        help="the price of guess k, such as k^2 or 5+k/2 (default: k), or a column of the file",
    )
    flag(
        "--pass-fail",
        action="store_true",
        help="a guess tells only whether the secret is above it, and is always paid for",
    )
    _rules(parser)


def _rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--objective",
        choices=[objective.value for objective in Objective],
        default=Objective.WORST,
        type=str.lower,
        help="minimize the cost of the worst game (the default), or the average cost",
    )
    parser.add_argument("--pay-last", action="store_true", help="charge the right guess too")


def _plot(parser: argparse.ArgumentParser, what: str) -> None:
    purpose = f"draw {what}, as .png, .svg or .pdf"
    parser.add_argument(
        "--plot", metavar="FILE", type=_typed(notation.parse_plot_path), help=purpose
    )


def _baseline(parser: argparse.ArgumentParser) -> None:
    purpose = "the solver to rank against (default: bottom-up, or else the first)"
    parser.add_argument("--baseline", metavar="NAME", help=purpose)


def _run_flags(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument
    flag("--out", metavar="DIR", type=Path, help="a new folder (default: results/<UTC time>)")
    flag("--quick", action="store_true", help="four solvers, a small budget, growth figures only")
    flag(
        "--solvers",
        metavar="A,B",
        type=_NAMES,
        help="built-in solvers to measure (default: all, or none with a study file)",
    )
    flag(
        "--n",
        metavar="SIZES",
        dest="sizes",
        help="sizes to time, such as 1..20 or 10..200:10,500 (default: as far as the budget goes)",
    )
    flag("--budget", metavar="S", help=f"seconds to spend timing each solver (default: {BUDGET:g})")
    flag(
        "--repeats",
        metavar="N",
        help="at least N samples of each size, whatever the budget",
    )
    flag("--timeout", metavar="S", help=_TIMEOUT_HELP)
    flag("--seed", metavar="N", help="the seed for the random order of the samples (default: 0)")
    _baseline(parser)
    flag("--resume", action="store_true", help="finish the run in --out, or else the newest one")
    flag(
        "--with",
        metavar="FILE",
        dest="solutions",
        nargs="+",
        action="extend",
        default=[],
        help="your own solutions, or a .toml study file of variants; they run without a sandbox",
    )


def _check_flags(parser: argparse.ArgumentParser) -> None:
    flag = parser.add_argument
    flag(
        "targets",
        metavar="PATH[:NAME]",
        nargs="+",
        help="a file, one function of it, a folder, a zip, or - for pasted code",
    )
    flag("--entry", metavar="TEXT", help="what to judge: a name, or a call such as 'plan(n)[0]'")
    flag("--max-n", metavar="N", help="try all of 1..N (default: 200)")
    flag("--timeout", metavar="S", default=TIMEOUT, help=_TIMEOUT_HELP)
    flag("--no-growth", dest="growth", action="store_false", help="do not measure the growth")
    flag(
        "--require",
        metavar="ORDER",
        help="the most growth allowed: polynomial, or an order such as n^3; more is judged `slow`",
    )
    flag("--jobs", metavar="N", help="cores to use (default: all)")
    flag(
        "--program",
        metavar="COMMAND",
        help="the command that runs a solution, such as 'ruby {}'; {} is the file and {n} is n",
    )
    flag(
        "--decisions",
        metavar="FILE",
        help="a CSV file of the teacher's own decisions: student, entry, verdict, reason",
    )
    flag("--cache", metavar="DIR", help="keep the results there, and run only what has changed")
    flag("--json", action="store_true", help="print JSON")
    flag("--csv", metavar="FILE", help="also write CSV")
    flag("--xlsx", metavar="FILE", help="also write a spreadsheet")
    flag(
        "--unconfined",
        action="store_true",
        help="no sandbox: let the code use your files, your environment and the network",
    )
    flag("--list-skipped", action="store_true", help="list each file that was skipped")
