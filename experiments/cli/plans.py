"""The commands that show or play a game: strategy, table, play and explore."""

import json
import shlex
from argparse import Namespace

from experiments.cli import FINE
from experiments.cli.games import game_of, puzzle_of, with_progress
from experiments.planning import wording
from experiments.planning.play import play
from experiments.planning.trees import Form, Tree, as_dot, as_json, as_text, json_amount
from experiments.planning.wording import parse_candidate
from experiments.text.display import columns, print_error, printable
from experiments.text.files import save
from solvers.formatting import format_count
from solvers.inputs import InputError
from solvers.puzzle import Objective, Puzzle
from solvers.strategies import Strategy, strategy_for, valid_secret

MOST_PRINTED, MOST_DRAWN = 40, 400  # numbers in a table


def strategy(args: Namespace) -> int:
    puzzle = puzzle_of(args)
    secret = _secret(args, puzzle)
    if secret is not None and (args.plot or args.format == "dot"):
        raise InputError("--secret gives one game, as text or JSON; leave it out to draw the tree")
    best = strategy_for(puzzle, with_progress)
    if args.plot:
        from experiments.drawing.style import save_plot
        from experiments.planning.figures import tree

        save_plot(args.plot, lambda: tree(best))
    if secret is not None and args.format == "json":
        game = best.game(secret)
        cost = json_amount(game.cost)
        print(json.dumps({"secret": secret, "guesses": game.guesses, "cost": cost}))
    elif secret is not None:
        print(wording.game_text(best, secret))
    elif args.format or not args.plot:
        _print_tree(best, Form(args.format or Form.TEXT))
    return FINE


def _print_tree(best: Strategy, form: Form) -> None:
    tree = Tree(best, form)
    if form is Form.JSON:
        print(as_json(tree))
        if depth := tree.cut_depth:
            print_error(f'The tree is cut at depth {depth}, at the nodes with "cut": true.')
    elif form is Form.DOT:
        print(as_dot(tree))
    else:
        print(f"{wording.optimum(best)}\n\n{as_text(tree)}")
        if not best.puzzle.is_standard:
            print("", columns(wording.against_bisection(best), "<>>"), sep="\n")


def table(args: Namespace) -> int:
    from experiments.planning.table import table_text
    from solvers.table import Table

    puzzle = puzzle_of(args)
    size = puzzle.hi - puzzle.lo + 1
    if size > (MOST_DRAWN if args.plot else MOST_PRINTED):
        raise InputError(
            f"a table shows at most {MOST_PRINTED} numbers, or {MOST_DRAWN} with --plot, "
            f"not {format_count(size)}; `guessbench solve` gives the answer alone"
        )
    filled = Table(puzzle, with_progress)
    if args.plot:
        from experiments.drawing.style import save_plot
        from experiments.planning.figures import heat_map

        save_plot(args.plot, lambda: heat_map(filled))
    if size <= MOST_PRINTED:
        print(table_text(filled))
    return FINE


def play_or_guide(args: Namespace) -> int:
    game = game_of(args)
    secret = _secret(args, game.puzzle)
    if args.log and not args.guide:
        raise InputError("--log saves the answers of a guided search; add --guide")
    best = strategy_for(game.puzzle, with_progress)
    if args.guide:
        from experiments.planning.guide import guide
        from experiments.planning.log import Log

        guide(best, Log(args.log, game.puzzle, game.file), with_progress)
    else:
        play(best, secret, args.adversary, f"guessbench strategy {_game_words(args)}")
    return FINE


def explore(args: Namespace) -> int:
    from experiments.teaching.page import explore_page

    if args.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {args.out} is not an HTML file; end it in .html")
    game = game_of(args)
    saved = save(args.out, explore_page(game.puzzle, game.formula, game.unit))
    print(f"Open {printable(str(saved))} in a browser.")
    return FINE


def _secret(args: Namespace, puzzle: Puzzle) -> int | None:
    if args.secret is None:
        return None
    return valid_secret(parse_candidate(args.secret, puzzle), puzzle.lo, puzzle.hi)


def _game_words(args: Namespace) -> str:
    """Return GAME and its flags as text, quoted for use in another command."""
    words = [args.game, *(["--price", args.price] if args.price else [])]
    words += ["--objective", args.objective] if args.objective != Objective.WORST else []
    flags = {"--pay-last": args.pay_last, "--pass-fail": args.pass_fail}
    return printable(shlex.join([*words, *(flag for flag, is_set in flags.items() if is_set)]))
