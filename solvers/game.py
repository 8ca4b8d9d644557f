"""The rules, and what counts as a game. Every argument from outside is validated here."""

import operator
from dataclasses import dataclass
from enum import StrEnum
from typing import SupportsIndex


class InputError(ValueError):
    """A request that cannot be met. The message names the cause and the cure, in one line."""


def whole(value: SupportsIndex, name: str) -> int:
    """Accept any kind of integer, NumPy's too, as a Python int, which cannot overflow."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    return operator.index(value)


def valid_range(lo: SupportsIndex, hi: SupportsIndex) -> tuple[int, int]:
    lo, hi = whole(lo, "lo"), whole(hi, "hi")
    if min(lo, hi) < 1:
        raise InputError(f"numbers start at 1, so {min(lo, hi)} cannot be part of a range")
    if lo > hi:
        raise InputError(f"the range {lo}..{hi} runs backwards; write {hi}..{lo}")
    return lo, hi


def spell(number: int) -> str:
    """Write 5,000 or 10^18, whichever is easier to read."""
    zeros = len(str(number)) - 1
    return f"10^{zeros}" if zeros >= 6 and number == 10**zeros else f"{number:,}"


class Objective(StrEnum):
    WORST = "worst"  # least money in the dearest game
    EXPECTED = "expected"  # least money on average, with every secret equally likely


@dataclass(frozen=True)
class Rules:
    objective: Objective = Objective.WORST
    pay_last: bool = False  # whether the right guess is charged too


STANDARD = Rules()
