"""guessbench strategy: the tree, or one game."""

import json
from argparse import Namespace
from dataclasses import asdict

from experiments import trees
from experiments.cli import FINE
from experiments.cli.outputs import save_plot
from experiments.cli.parser import rules_of
from experiments.text import tell
from solvers.game import InputError, Objective, Rules
from solvers.strategies import EXACT_UP_TO, Strategy, strategy_under, valid_secret

WHOLE_UP_TO = {"text": 200, "dot": 200, "json": EXACT_UP_TO}  # numbers; a larger tree is cut
CUT_DEPTH = 5


def strategy(args: Namespace) -> int:
    lo, hi = args.range
    if args.secret is not None:
        valid_secret(args.secret, lo, hi)
        if args.plot or args.format == "dot":
            raise InputError(
                "--secret gives one game, as text or JSON; leave it out to draw the tree"
            )
    rules = rules_of(args)
    best = strategy_under(rules, lo, hi)
    if args.plot:
        from experiments.draw.game import tree

        save_plot(args.plot, lambda: tree(best))
    if args.secret is not None:
        _print_game(best, args.secret, args.format, rules)
    elif args.format or not args.plot:
        _print_tree(best, args.format or "text", rules)
    return FINE


def _print_tree(best: Strategy, form: str, rules: Rules) -> None:
    whole = best.hi - best.lo < WHOLE_UP_TO[form]
    root = trees.unfold(best, None if whole else CUT_DEPTH)
    if form == "json":
        print(trees.as_json(root))
        if not whole:
            tell(f'The tree is cut at depth {CUT_DEPTH}, at the nodes with "cut": true.')
    elif form == "dot":
        print(trees.as_dot(root, trees.caption(best, root)))
    else:
        print(f"{_optimum(best, rules)}\n\n{trees.as_text(root)}\n\n* {trees.caption(best, root)}")


def _print_game(best: Strategy, secret: int, form: str | None, rules: Rules) -> None:
    game = best.game(secret)
    if form == "json":
        print(json.dumps({"secret": secret, **asdict(game)}))
        return
    paid = 0
    for guess in game.guesses[:-1]:
        paid += guess
        print(f"guess {guess}: {'lower' if secret < guess else 'higher'} (paid {paid} so far)")
    print(f"guess {secret}: right\n\n{_optimum(best, rules)} This game cost {game.cost}.")


def _optimum(best: Strategy, rules: Rules) -> str:
    measure = "at most" if rules.objective is Objective.WORST else "on average"
    return f"{best.lo}..{best.hi} costs {best.cost} {measure}."
