"""The words for a game's guesses, answers and costs, wherever it is shown."""

from experiments.text.display import printable
from experiments.text.notation import parse_number
from solvers.formatting import format_amount
from solvers.inputs import InputError
from solvers.puzzle import Amount, Puzzle
from solvers.strategies import Strategy, figures, middle

YES, NO = "yes", "no"


def verb(puzzle: Puzzle) -> str:
    return "probe" if puzzle.rules.pass_fail else "guess"


def answers(puzzle: Puzzle) -> tuple[str, str]:
    """Return the words for a guess's two outcomes, such as "lower" and "higher"."""
    return (YES, NO) if puzzle.rules.pass_fail else ("lower", "higher")


def question(probed: str) -> str:
    """Return the yes-or-no question to show for a guess at `probed` in a pass/fail game."""
    return f"Does {probed} already have what you are looking for?"


def candidate(puzzle: Puzzle, k: int) -> str:
    return f"{k} ({printable(label, 60)})" if (label := puzzle.label(k)) else str(k)


def objective(puzzle: Puzzle) -> str:
    return "at most" if puzzle.rules.is_worst else "on average"


def optimum(best: Strategy) -> str:
    return f"{best.lo}..{best.hi} costs {format_amount(best.cost)} {objective(best.puzzle)}."


def against_bisection(best: Strategy) -> list[tuple[str, ...]]:
    """Return a table that compares the plan's worst and average cost with those of bisection."""
    plan = best.plan()
    own, halving = figures(best.puzzle, lambda *ends: plan[ends]), figures(best.puzzle, middle)
    savings = (_saving(mine, other) for mine, other in zip(own, halving, strict=True))
    return [
        ("", "at worst", "on average"),
        ("this plan", *map(format_amount, own)),
        ("bisection", *map(format_amount, halving)),
        ("the plan saves", *savings),
    ]


def _saving(own: Amount, other: Amount) -> str:
    if own > other:  # the plan is the best only by the objective that was asked for
        return f"no: {format_amount(own - other)} more"
    return f"{format_amount(other - own)} ({float((other - own) / other):.0%})" if other else "0"


def parse_candidate(text: str, puzzle: Puzzle) -> int:
    """Return the number of the candidate that the user typed, as a number or as its label."""
    labels = [label.lower() for label in puzzle.labels or ()]
    is_number = text.isdecimal() and len(text) < 9 and puzzle.lo <= int(text) <= puzzle.hi
    if text.lower() in labels and not is_number:
        return puzzle.lo + labels.index(text.lower())
    if labels and not text.isdecimal():
        raise InputError(
            f"there is no candidate {text[:40]!r}; give its number, or its whole label"
        )
    return parse_number(text)


def game_text(best: Strategy, secret: int) -> str:
    puzzle, game = best.puzzle, best.game(secret)
    lines = []
    paid: Amount = 0
    for guess in game.guesses if puzzle.rules.pass_fail else game.guesses[:-1]:
        paid += puzzle.price(guess)
        made, answer = candidate(puzzle, guess), answers(puzzle)[secret > guess]
        lines.append(f"{verb(puzzle)} {made}: {answer} (paid {format_amount(paid)} so far)")
    found = candidate(puzzle, secret)
    lines.append(f"it is {found}" if puzzle.rules.pass_fail else f"guess {found}: right")
    return "\n".join([*lines, "", f"{optimum(best)} This game cost {format_amount(game.cost)}."])
