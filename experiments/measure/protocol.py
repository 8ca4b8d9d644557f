"""What the harness and a worker say to each other, one line of JSON at a time."""

import json
import os
import signal
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Self

from experiments.store.rows import Status
from solvers.registry import Solver, registered

CAN_FORK = hasattr(os, "fork")


@dataclass(frozen=True)
class Subject:
    """A solver to be measured, and the file that a worker loads it from."""

    name: str
    limit: int
    path: str
    line: int | None = None  # of its function, in someone's solution; 0 until that has been found
    wanted: str = ""  # the function to look for

    @property
    def is_built_in(self) -> bool:
        """If not, it answers only 1..n."""
        return self.line is None

    @classmethod
    def of(cls, solver: Solver) -> Self:
        return cls(solver.name, solver.limit, registered()[solver])


class Task(StrEnum):
    LOAD = "load"
    DESCRIBE = "describe"
    TIME = "time"
    STEPS = "steps"
    MEMORY = "memory"


@dataclass(frozen=True)
class Reply:
    status: Status = Status.OK
    detail: str = ""
    cost: int | None = None
    loops: int | None = None
    seconds: float | None = None
    cpu_seconds: float | None = None
    steps: int | None = None
    peak_bytes: int | None = None
    spent: float = 0.0  # wall time, as the harness saw it
    inexact: bool = False  # the cost came as a whole float, a NumPy number or the like
    entries: list[tuple[str, int]] = field(default_factory=list)  # a file's solvers: name, line
    notes: list[str] = field(default_factory=list)

    def held_against(self, want: int) -> "Reply":
        """A wrong answer loses its timing, so that it can never become a point on a curve."""
        if self.status is not Status.OK or self.cost == want:
            return self
        return Reply(Status.WRONG, f"got {self.cost}, want {want}", self.cost, spent=self.spent)

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    @classmethod
    def decode(cls, line: bytes) -> Self:
        content = json.loads(line)
        return cls(**content | {"status": Status(content["status"])})


def death(exit_code: int) -> Reply:
    if exit_code >= 0:
        return Reply(Status.ERROR, f"its process exited with status {exit_code}")
    cause = signal.strsignal(-exit_code)
    hint = "; endless recursion can do that" * (-exit_code == signal.SIGSEGV)
    return Reply(Status.ERROR, f"its process was ended by signal {-exit_code} ({cause}){hint}")
