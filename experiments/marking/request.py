"""The options of `guessbench check`, parsed and validated."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from experiments.measure.order import Order, parse_order
from experiments.measure.rows import Family
from experiments.measure.settings import TIMEOUT
from experiments.solutions.entries import validate_entry
from experiments.solutions.program import PLACEHOLDER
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
        if self.program and PLACEHOLDER not in self.program:
            raise InputError(
                f"{self.program!r} has no {{}} for the file; write it like 'ruby {{}}'"
            )
        if self.entry and self.program:
            raise InputError("--entry names a function, and --program runs a whole file; give one")
        if self.require is not None and not self.growth:
            raise InputError("--require needs the growth to be measured; leave out --no-growth")
        if self.require is not None and not self.allowed:
            cure = "give polynomial, or an order like n^3 or 'n^2 log n'"
            raise InputError(f"{self.require!r} is not an order of growth; {cure}")

    @property
    def allowed(self) -> Order | Family | None:
        """The fastest growth that --require accepts, or None if nothing is required."""
        text = (self.require or "").lower()
        return Family.POLYNOMIAL if text == Family.POLYNOMIAL else parse_order(text)
