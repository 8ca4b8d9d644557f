"""What a check is asked to do."""

import ast
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from experiments.measure.order import Order, parse_order
from experiments.measure.rows import Family
from experiments.measure.settings import TIMEOUT
from experiments.solutions.found import is_expression
from experiments.solutions.program import PLACEHOLDER, split_command
from experiments.solutions.python.names import used
from experiments.text.notation import (
    MOST_SIZES,
    parse_fields,
    parse_number,
    parse_output_path,
    parse_path,
    parse_seconds,
)
from solvers.inputs import InputError

MOST_JOBS = 64


@dataclass(frozen=True)
class CheckRequest:
    """The flags of `guessbench check`, which are the arguments of `guessbench.check` too."""

    targets: Sequence[object]  # paths and functions
    max_n: int | None = None
    timeout: float = TIMEOUT
    growth: bool = True
    require: str | None = None
    jobs: int | None = None
    program: str | None = None
    csv: Path | None = None
    xlsx: Path | None = None
    unconfined: bool = False
    entry: str | None = None
    decisions: Path | None = None
    cache: Path | None = None

    def __post_init__(self) -> None:
        parse_fields(self, max_n=parse_number, timeout=parse_seconds, jobs=parse_number)
        parse_fields(self, csv=parse_output_path, xlsx=parse_output_path)
        parse_fields(self, decisions=parse_path, cache=parse_path)
        if self.max_n and self.max_n > MOST_SIZES:
            raise InputError(f"--max-n goes up to {MOST_SIZES:,}; give a smaller number")
        if self.jobs and self.jobs > MOST_JOBS:
            raise InputError(f"--jobs goes up to {MOST_JOBS}; give a smaller number")
        if self.entry is not None:
            validate_entry(self.entry)
        if self.entry and self.program:
            raise InputError("--entry names a function, and --program runs a whole file; give one")
        if self.require is not None and not self.growth:
            raise InputError("--require needs the growth; leave out --no-growth")
        if self.require is not None and not self.allowed:
            cure = "require polynomial, or one like n^3 or 'n^2 log n'"
            raise InputError(f"{self.require!r} is no order; {cure}")

    @property
    def allowed(self) -> Order | Family | None:
        """The fastest growth that is not `slow`."""
        text = (self.require or "").lower()
        return Family.POLYNOMIAL if text == Family.POLYNOMIAL else parse_order(text)


def validate_entry(text: str) -> None:
    with suppress(SyntaxError, ValueError):
        if text and (not is_expression(text) or "n" in used(ast.parse(text, mode="eval"))):
            return
    raise InputError(f"{text!r} is no entry; give a name, or a call with n such as 'plan(n)[0]'")


def parse_program(text: str) -> tuple[str, ...]:
    """The words of the command. Workers run elsewhere, so paths in it are made absolute."""
    try:
        first, *rest = split_command(text)
    except ValueError:
        raise InputError(f"{text!r} is no command; write it like 'ruby {{}}'") from None
    if PLACEHOLDER not in text:
        raise InputError(f"{text!r} has no {{}} for the file; write it like 'ruby {{}}'")
    if PLACEHOLDER not in first:
        if not (found := shutil.which(first)):
            raise InputError(f"there is no program {first!r} on the PATH; install it first")
        first = str(Path(found).absolute())
    return first, *(str(Path(w).absolute()) if os.path.isfile(w) else w for w in rest)  # noqa: PTH113
