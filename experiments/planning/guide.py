"""Guide a real search in the terminal: the program names each guess, and you type the answer."""

from dataclasses import replace

from experiments.planning import wording
from experiments.planning.log import Log
from experiments.planning.play import QUIT, RIGHT, Position
from experiments.planning.wording import NO, YES
from experiments.text.display import printable
from solvers.formatting import format_amount
from solvers.inputs import InputError
from solvers.puzzle import MOST_CANDIDATES
from solvers.strategies import Strategy, strategy_for
from solvers.table import Progress

SKIP, UNDO = "skip", "undo"
_GIT_WORDS = {"bad": YES, "good": NO}  # the secret is the first bad commit


class Search:
    """A guided search in progress: the candidates left and the money spent after each answer.

    It starts by replaying the log, whose guesses need not be those that the plan would make now.
    """

    def __init__(self, best: Strategy, log: Log, progress: Progress) -> None:
        self.positions, self.log, self._progress = [Position(best)], log, progress
        lines, self.log.lines = self.log.lines, []
        for words in lines:
            match words:
                case ["undo"] if self.positions[1:]:
                    self.undo()
                case [ends, "skip"] if ".." in ends and (guesses := self.skippable(ends)):
                    self.skip(guesses)
                case [k, answer] if k.isdecimal() and answer in self.answers(int(k[:40])):
                    self.take(answer, int(k))
                case _:
                    line = " ".join(words)[:40]
                    raise InputError(f"{log.path} has {line!r}, which does not fit this search")

    def answers(self, guess: int | None = None) -> list[str]:
        """Return the possible answers to a guess, by default the plan's next one.

        The list is empty if that guess cannot be made, or if the search is over.
        """
        position = self.positions[-1]
        best, puzzle = position.best, position.best.puzzle
        k = best.guess if guess is None else guess
        if best.is_last or k in puzzle.skipped or k not in puzzle.guesses(best.lo, best.hi):
            return []
        can_plan_anew = best.hi - best.lo < MOST_CANDIDATES
        return [*position.outcomes(k), *([SKIP] if can_plan_anew else [])]

    def take(self, answer: str, guess: int | None = None) -> None:
        """Record the answer to a guess, by default the plan's next one."""
        position = self.positions[-1]
        best, k = position.best, guess or position.best.guess
        if answer == SKIP:
            return self.skip(range(k, k + 1))
        after = position.outcomes(k)[answer]
        planned = dict(zip(wording.answers(best.puzzle), (best.lower, best.higher), strict=True))
        if k == best.guess and (side := planned.get(answer)):
            after = replace(after, best=side)
        self.positions.append(after)
        return self.log.lines.append([str(k), answer])

    def skippable(self, text: str) -> range:
        """Return the candidates in "A..B", or in "A" alone, that are not yet ruled out.

        Each end is a number or a label.
        """
        whole, best = self.positions[0].best.puzzle, self.positions[-1].best
        first, _, last = (end.strip() for end in text.partition(".."))
        lo, hi = sorted(wording.parse_candidate(end, whole) for end in (first, last or first))
        if lo < whole.lo or hi > whole.hi:
            raise InputError(f"the candidates are {whole.lo}..{whole.hi}")
        guesses = range(max(lo, best.lo), min(hi, best.hi) + 1)
        return guesses if SKIP in self.answers() else range(0)

    def skip(self, guesses: range) -> None:
        position = self.positions[-1]
        best = position.best
        rest = strategy_for(best.puzzle.skipping(guesses, best.lo, best.hi), self._progress)
        self.positions.append(Position(rest, position.spent))
        is_one_probe = len(guesses) == 1 and guesses[0] == best.guess
        self.log.lines.append([f"{guesses[0]}" + f"..{guesses[-1]}" * (not is_one_probe), SKIP])

    def undo(self) -> None:
        del self.positions[-1]
        self.log.lines.append([UNDO])


def guide(best: Strategy, log: Log, progress: Progress) -> None:
    search = Search(best, log, progress)
    search.log.save()  # a log that cannot be written should show before a probe is paid for
    print(f"{wording.optimum(best)} Type each outcome, or undo or quit.")
    if count := len(search.positions) - 1:
        print(f"Going on after the {count} answer(s) in {printable(str(log.path))}.")
    try:
        while _step(search):
            search.log.save()
    except (EOFError, KeyboardInterrupt) as leaving:
        if search.answers():
            left = search.positions[-1]
            spent = format_amount(left.spent)
            print(f"\nYou left with {left.best.lo}..{left.best.hi} open, and {spent} spent.")
        if isinstance(leaving, KeyboardInterrupt):
            raise


def _step(search: Search) -> bool:
    """Show the current position, and act on one typed line. Return False once the user is done."""
    answers = search.answers()
    print(_question(search.positions[-1], answers) if answers else _ending(search))
    prompt = " or ".join(each for each in answers if each != SKIP) or "Enter to finish, or undo"
    try:
        line = input(f"{prompt}> ").strip().lower()
    except UnicodeDecodeError:
        line = "?"
    if line in QUIT:
        raise EOFError
    words = {answer: answer for answer in answers} | (_GIT_WORDS if YES in answers else {})
    if line in (UNDO, UNDO[0]):
        print("Undone." if search.positions[1:] else "There is nothing to undo.")
        if search.positions[1:]:
            search.undo()
    elif word := next((word for word in words if line in (word, word[0])), None):
        search.take(words[word])
    elif line.startswith(f"{SKIP} ") and SKIP in answers:
        print(_skip(search, line.removeprefix(SKIP)))
    elif not answers and not line:
        return False
    else:
        is_two_sided = YES in answers and line.startswith(("pass", "fail"))
        why = "A test that passes means yes in one search, and no in another. " * is_two_sided
        print(f"{why}Type {', '.join([*answers, UNDO])} or quit.")
    return True


def _skip(search: Search, text: str) -> str:
    """Mark the candidates in a text such as "3..5" as impossible to test, and return a message."""
    try:
        guesses = search.skippable(text)
    except InputError as error:
        return printable(f"Nothing is skipped: {error}.")
    if not guesses:
        return "Those are ruled out already."
    search.skip(guesses)
    puzzle = search.positions[0].best.puzzle
    ends = dict.fromkeys(wording.candidate(puzzle, k) for k in (guesses[0], guesses[-1]))
    return f"Skipped {' to '.join(ends)}."


def _question(position: Position, answers: list[str]) -> str:
    best, puzzle, k = position.best, position.best.puzzle, position.best.guess
    name = printable(puzzle.label(k), 60) or k
    meanings = {
        YES: f"yes, or git's bad: the first that has it is {name} or earlier",
        NO: f"no, or git's good: the first that has it is later than {name}",
        "lower": f"lower: the secret is below {k}",
        "higher": f"higher: the secret is above {k}",
        RIGHT: f"right: it is {k}",
        SKIP: f"skip: this {wording.verb(puzzle)} cannot be made (or skip A..B for several)",
    }
    spent, most, price = map(
        format_amount, (position.spent, best.game(best.worst_secret).cost, puzzle.price(k))
    )
    lines = [
        f"\nSpent: {spent}. Still to pay: at most {most}.",
        f"Next, {wording.verb(puzzle)} {wording.candidate(puzzle, k)}, which costs {price}.",
        *([wording.question(str(name))] if YES in answers else []),
        *(f"  {meanings[answer]}" for answer in answers),
    ]
    return "\n".join(lines)


def _ending(search: Search) -> str:
    position, whole = search.positions[-1], search.positions[0].best
    best = position.best
    left = ", ".join(wording.candidate(best.puzzle, k) for k in range(best.lo, best.hi + 1))
    found = left if best.is_last else f"one of {left}; only what you skipped can tell which"
    said = f"\nIt is {found}. Spent: {format_amount(position.bill)}."
    if best.puzzle.rules.pass_fail and best.hi == whole.hi:
        last = wording.candidate(best.puzzle, best.hi)
        said += f" The last candidate, {last}, was assumed to have it, and was never probed."
    return said
