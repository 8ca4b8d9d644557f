"""What is measured of a solver, as rows. Field names are column names, and so are public.

A field with a default is a cell that may be empty.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, dataclass_transform

from experiments.measure.order import parse_order
from experiments.workers.protocol import Status


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Row:
    """A line of a CSV file. Each kind is a frozen dataclass, and no two rows share their `key`."""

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
    STEPS = "steps"
    BYTES = "bytes"
    TIME = "time"


class Sample(Row, file="timings.csv", key="solver n round"):
    """One timing of a solver on 1..n."""

    solver: str
    n: int
    round: int
    loops: int | None = None
    seconds: float | None = None
    cpu_seconds: float | None = None
    cost: int | None = None
    status: Status
    detail: str = ""
    checked_against: str = ""
    spent: float = 0.0  # seconds that the row took
    batch: int | None = None  # those of one solver and one batch came from one worker
    waited: float = 0.0  # of the seconds, for a core
    turn: int | None = None  # those of one batch and one turn were taken back to back
    yardstick: float | None = None  # the seconds of a fixed piece of work, just then
    signal: int | None = None  # that ended its process

    def __post_init__(self) -> None:
        if self.status is Status.OK and not self.seconds:
            raise ValueError(
                "a sample with the status ok needs seconds above 0; were they rounded?"
            )

    @property
    def own_seconds(self) -> float:
        return max((self.seconds or 0.0) - self.waited, 1e-9)

    @property
    def lo(self) -> int:
        return 1


class WorkCount(Row, file="work.csv", key="solver n lo"):
    """What was counted on n numbers from lo up."""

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
    seconds: float | None = None  # of one plain call; rough, since other counts ran beside it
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
    order: str = ""  # such as n^2 log n; empty unless the counts support one
    time_rate_low: float | None = None
    time_rate_high: float | None = None
    time_from_n: int | None = None
    time_to_n: int | None = None
    counted_to_n: int | None = None  # the largest n whose count finished

    def outgrows(self, other: "Growth") -> bool:
        """Whether the counts show that it must be the slower one in the end."""
        families = [Family.SUBLINEAR, Family.POLYNOMIAL, Family.EXPONENTIAL]
        if Family.UNKNOWN in (self.family, other.family):
            return False
        if self.family is not other.family:
            return families.index(self.family) > families.index(other.family)
        if (own := parse_order(self.order)) and (theirs := parse_order(other.order)):
            return own > theirs
        return (self.rate or 0) > (other.rate or 0) + 0.5

    def __str__(self) -> str:
        if "log" in self.order or self.order == "1":  # no rate would say that
            return "constant" if self.order == "1" else self.order
        if self.family is Family.EXPONENTIAL:
            return f"{self.rate:.2f}^n"
        return f"n^{self.rate:.2f}" if self.family is Family.POLYNOMIAL else str(self.family)
