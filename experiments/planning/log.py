"""The log of `play --guide`: a heading that identifies the search, and a line for each answer.

Earlier releases wrote "game" or "candidates" in the heading. Such a log can still be opened, and is
saved in the current form.
"""

import hashlib
from collections.abc import Iterable
from itertools import starmap
from pathlib import Path

from experiments.planning.game_file import GameFile
from experiments.planning.wording import NO, YES
from experiments.text.files import decode, save
from solvers.inputs import InputError
from solvers.puzzle import Puzzle

# The answers in logs headed "game".
_FIRST_WORDS = {"pass": YES, "fail": NO, "bad": YES, "good": NO}


class Log:
    """The answers of one guided search, loaded from `path`. With no path, nothing is saved."""

    def __init__(self, path: Path | None, puzzle: Puzzle, file: GameFile | None = None) -> None:
        self.path, self._heading = path, _heading(puzzle, file.descriptions if file else [])
        saved = decode(path.read_bytes()) if path and path.exists() else ""
        heading, *lines = [line.split() for line in saved.splitlines() if line.strip()] or [[]]
        if heading == _game_heading(puzzle):
            lines = [[*words[:-1], _FIRST_WORDS.get(words[-1], words[-1])] for words in lines]
        elif heading[:3] == _game_heading(puzzle)[:3]:
            raise InputError(
                f"{path} is an older kind of log, made with other candidates, prices or rules; "
                "open it once with those that it was made with, and then you can change the prices"
            )
        elif heading not in ([], self._heading, _candidates_heading(puzzle)) and not (
            file and _names_only_columns_of(file, puzzle, heading)
        ):
            cure = "give the game and the --pass-fail that it was made with, or name another"
            raise InputError(f"{path} is not a log of a search among these candidates; {cure}")
        self.lines = lines

    def save(self) -> None:
        if self.path:
            text = "".join(" ".join(words) + "\n" for words in (self._heading, *self.lines))
            self.path = save(self.path, text.encode())


def _heading(puzzle: Puzzle, descriptions: Iterable[list[str]]) -> list[str]:
    """Return the words of the log's first line, which identify the candidates.

    Prices, weights and the objective are left out, since an answer stays true if they change.
    """
    search = _fingerprint(puzzle.lo, puzzle.hi, puzzle.rules.pass_fail)
    return ["guessbench", "guide,", "search", search, *sorted(starmap(_fingerprint, descriptions))]


def _names_only_columns_of(file: GameFile, puzzle: Puzzle, heading: list[str]) -> bool:
    """Return whether the game's file still has every column that the log's first line names.

    That lets a log be used after a column was added, or when --price names another column.
    """
    widest = _heading(puzzle, file.columns.values())
    return heading[:4] == widest[:4] and len(heading) > 4 and set(heading) <= set(widest)


def _candidates_heading(puzzle: Puzzle) -> list[str]:
    parts = puzzle.lo, puzzle.hi, puzzle.rules.pass_fail, *(puzzle.labels or ())
    return ["guessbench", "guide,", "candidates", _fingerprint(*parts)]


def _game_heading(puzzle: Puzzle) -> list[str]:
    rules = puzzle.rules
    parts = (puzzle.lo, puzzle.hi, rules.objective, rules.pay_last, rules.pass_fail)
    lists = (*(puzzle.prices or ()), "", *(puzzle.weights or ()), "", *(puzzle.labels or ()))
    return ["guessbench", "guide,", "game", _fingerprint(*parts, *lists)]


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:16]
