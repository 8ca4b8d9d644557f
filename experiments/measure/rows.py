"""The rows in which measurements are saved. Field names are CSV columns, and so are public.

A field with a default is a cell that may be empty.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, dataclass_transform

from experiments.measure.order import CONSTANT, Order
from experiments.workers.protocol import Status


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Row:
    """A line of a CSV file. Each subclass names its `file`, and becomes a frozen dataclass.

    The columns in `key` identify a row: no two rows agree in all of them.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    FILE: ClassVar[str]
    KEY: ClassVar[list[str]]

    def __init_subclass__(cls, file: str, key: str) -> None:
        cls.FILE, cls.KEY = file, key.split()
        dataclass(cls, frozen=True, kw_only=True)


class Family(StrEnum):
    EXPONENTIAL = "exponential"
    POLYNOMIAL = "polynomial"
    SUBLINEAR = "sublinear"
    UNKNOWN = "unknown"


class Basis(StrEnum):
    """What a solver's growth was fitted to: its steps, its allocated bytes or its time."""

    STEPS = "steps"
    BYTES = "bytes"
    TIME = "time"


class Sample(Row, file="timings.csv", key="solver n round"):
    """One timing of a solver on 1..n."""

    solver: str
    n: int
    round: int  # numbers this solver's samples at n, from 1 and over all batches
    loops: int | None = None
    seconds: float | None = None
    cpu_seconds: float | None = None
    cost: int | None = None
    status: Status
    detail: str = ""
    checked_against: str = ""
    spent: float = 0.0  # seconds that it took to get this row
    batch: int | None = None  # a solver's samples in one batch came from one worker
    waited: float = 0.0  # the part of `seconds` spent waiting for a core
    turn: int | None = None  # samples of the same batch and turn were taken back to back
    yardstick: float | None = None  # the yardstick's seconds at the time of this sample
    signal: int | None = None  # the signal that ended the solver's process, if any

    def __post_init__(self) -> None:
        if self.status is Status.OK and not self.seconds:
            raise ValueError(
                "a sample with the status ok needs seconds above 0; were they rounded?"
            )

    @property
    def own_seconds(self) -> float:
        """The time of one call, without the wait for a core."""
        return max((self.seconds or 0.0) - self.waited, 1e-9)

    @property
    def lo(self) -> int:
        return 1


class WorkCount(Row, file="work.csv", key="solver n lo"):
    """The steps and bytes counted for one solver on the n numbers from lo up."""

    solver: str
    n: int
    lo: int
    steps: int | None = None
    peak_bytes: int | None = None
    status: Status = Status.OK
    detail: str = ""
    spent: float = 0.0
    allocated_bytes: int | None = None
    library: str = ""
    signal: int | None = None
    broken_off_at: int | None = None  # the limit of steps, if the call went past it
    seconds: float | None = None  # the quicker of two plain calls, made beside other counts
    got: int | None = None  # the answer, if it was a wrong whole number


class Growth(Row, file="growth.csv", key="solver"):
    """How one solver's work grows with n."""

    solver: str
    family: Family
    rate: float | None = None
    basis: Basis | None = None
    time_rate: float | None = None
    memory_rate: float | None = None
    claimed: str = ""
    agrees: bool | None = None
    detail: str = ""
    order: Order | None = None  # such as n^2 log n; None unless the counts support one
    time_rate_low: float | None = None
    time_rate_high: float | None = None
    time_from_n: int | None = None
    time_to_n: int | None = None
    counted_to_n: int | None = None  # the largest n whose count finished

    def outgrows(self, other: "Growth") -> bool:
        """Return whether this solver's growth makes it slower than the other for large enough n."""
        families = [Family.SUBLINEAR, Family.POLYNOMIAL, Family.EXPONENTIAL]
        if Family.UNKNOWN in (self.family, other.family):
            return False
        if self.family is not other.family:
            return families.index(self.family) > families.index(other.family)
        if self.order and other.order:
            return self.order > other.order
        return (self.rate or 0) > (other.rate or 0) + 0.5

    def __str__(self) -> str:
        if self.order == CONSTANT:
            return "constant"
        if self.order and self.order.has_log:  # no rate would say that
            return str(self.order)
        if self.family is Family.EXPONENTIAL:
            return f"{self.rate:.2f}^n"
        return f"n^{self.rate:.2f}" if self.family is Family.POLYNOMIAL else str(self.family)
