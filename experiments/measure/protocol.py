"""What the harness and a worker say to each other, one line of JSON at a time."""

import json
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Self

from experiments.store.rows import Status
from solvers.registry import Solver


@dataclass(frozen=True)
class Subject:
    """A solver to be measured, and the file that a worker loads it from."""

    name: str
    limit: int
    path: str

    @classmethod
    def of(cls, solver: Solver) -> Self:
        return cls(solver.name, solver.limit, solver.function.__code__.co_filename)


class Task(StrEnum):
    LOAD = "load"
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

    def encode(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    @classmethod
    def decode(cls, line: bytes) -> Self:
        content = json.loads(line)
        return cls(**content | {"status": Status(content["status"])})


def death(exit_code: int) -> Reply:
    how = (
        f"was killed by signal {-exit_code}" if exit_code < 0 else f"exited with status {exit_code}"
    )
    return Reply(Status.ERROR, f"its process {how}")
