"""Play the game in the terminal: the user guesses, and the program answers."""

import random
from dataclasses import dataclass

from experiments.planning import wording
from experiments.text.display import printable
from solvers.formatting import format_amount
from solvers.inputs import InputError
from solvers.puzzle import Amount, Puzzle
from solvers.strategies import Strategy

RIGHT = "right"
QUIT = ("q", "quit", "exit")


@dataclass(frozen=True)
class Position:
    """The state of a game: the candidates that are left, and the money spent so far."""

    best: Strategy  # the best strategy for the candidates that are left
    spent: Amount = 0

    @property
    def bill(self) -> Amount:
        """The total paid, including any price for naming the last candidate."""
        return self.spent + self.best.puzzle.last_price(self.best.lo)

    def outcomes(self, guess: int) -> dict[str, "Position"]:
        """Return the position that follows each possible answer to this guess."""
        best, puzzle = self.best, self.best.puzzle
        spent = self.spent + puzzle.price(guess)
        sides = zip(wording.answers(puzzle), puzzle.sides(best.lo, guess, best.hi), strict=True)
        wrong = {answer: Position(best.within(i, j), spent) for answer, (i, j) in sides if i <= j}
        hit = Position(best.within(guess, guess), self.spent)
        return wrong if puzzle.rules.pass_fail else wrong | {RIGHT: hit}


def play(best: Strategy, secret: int | None, has_adversary: bool, command: str) -> None:
    """Play one game in the terminal, against `secret`, a random secret or an adversary.

    `command` is the command that shows the best strategy. It is suggested to a player who overpays.
    """
    puzzle, position = best.puzzle, Position(best)
    secret = None if has_adversary else secret or _random_secret(puzzle)
    task = f"Find the secret in {puzzle.lo}..{puzzle.hi}."
    print(task, _rules(puzzle), "Type a number, hint or quit.")
    answer = ""
    try:
        while answer != RIGHT and not (puzzle.rules.pass_fail and position.best.is_last):
            if guess := _read_guess(position.best):
                outcomes = position.outcomes(guess)
                answer = _answer(puzzle, guess, secret, outcomes)
                position = outcomes[answer]
                if puzzle.labels:  # a label may be a number too, so say which candidate that was
                    print(wording.candidate(puzzle, guess), end=": ")
                bill = f"{answer.capitalize()}. Your bill is {format_amount(position.spent)}."
                print("Right!" if answer == RIGHT else bill)
    except (EOFError, KeyboardInterrupt) as leaving:
        print(f"\nYou left the game with a bill of {format_amount(position.spent)}.")
        if isinstance(leaving, KeyboardInterrupt):
            raise
    else:
        _sum_up(position, best, command)


def _answer(puzzle: Puzzle, guess: int, secret: int | None, outcomes: dict[str, Position]) -> str:
    """Return the answer to a guess.

    With no secret, answer as an adversary: choose the more expensive side, or in a tie the higher.
    """
    if secret is None:
        wrong = [answer for answer in reversed(outcomes) if answer != RIGHT]
        return max(wrong, key=lambda answer: outcomes[answer].best.cost, default=RIGHT)
    is_hit = guess == secret and RIGHT in outcomes
    return RIGHT if is_hit else wording.answers(puzzle)[secret > guess]


def _random_secret(puzzle: Puzzle) -> int:
    if not puzzle.weights:
        return random.randint(puzzle.lo, puzzle.hi)
    return random.choices(range(puzzle.lo, puzzle.hi + 1), list(map(float, puzzle.weights)))[0]


def _rules(puzzle: Puzzle) -> str:
    price = "has its price" if puzzle.prices else "costs k"
    if puzzle.rules.pass_fail:
        return f"A probe at k {price}, and says yes if the secret is k or below."
    return f"{'Each' if puzzle.rules.pay_last else 'A wrong'} guess k {price}."


def _read_guess(best: Strategy) -> int | None:
    """Ask the player for a guess. Return None after a hint, or if the line is no possible guess."""
    puzzle, lo, hi = best.puzzle, best.lo, best.hi
    try:
        line = input(f"{lo}..{hi}> ").strip()
        if line.lower() in QUIT:
            raise EOFError
        if line.lower() in ("h", "hint", "?", "help"):
            verb, cost = wording.verb(puzzle), format_amount(best.cost)
            pay = f"at most {cost} more" if puzzle.rules.is_worst else f"{cost} more on average"
            hint = wording.candidate(puzzle, best.guess)
            print(f"{verb.capitalize()} {hint}. With that {verb}, you pay {pay}.")
            return None
        if not lo <= (guess := wording.parse_candidate(line, puzzle)) <= hi:
            raise InputError(f"the secret is in {lo}..{hi}, so it cannot be {guess}")
        if guess not in puzzle.guesses(lo, hi):
            raise InputError(f"{guess} is the last candidate left, so it is sure to be a yes")
    except (InputError, UnicodeDecodeError) as error:
        print(f"No charge: {printable(str(error))}.")
        return None
    return guess


def _sum_up(position: Position, best: Strategy, command: str) -> None:
    puzzle, bill, optimum = best.puzzle, position.bill, format_amount(best.cost)
    if puzzle.rules.pass_fail:
        print(f"So it is {wording.candidate(puzzle, position.best.lo)}.")
    if not puzzle.rules.is_worst:
        print(f"You paid {format_amount(bill)}. The best strategy pays {optimum} on average.")
        return
    print(f"You paid {format_amount(bill)}. The best strategy never pays more than {optimum}.")
    if bill > best.cost:
        excess = format_amount(bill - best.cost)
        print(f"That is {excess} too much. See how: {command}")
    elif bill < best.cost:
        print("You paid less this time, but no strategy can do that for every secret.")
