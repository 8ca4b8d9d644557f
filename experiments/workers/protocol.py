"""What the harness and a worker say to each other, one line at a time.

    worker:   {"type": "Ready"}
    harness:  time 1 10 4 0 0 0
    worker:   {"type": "Timing", "cost": 16, "seconds": 0.0001, "cpu_seconds": 0.0001}

A request is the fields of a `Request`. A reply is one of the types below, as JSON.
"""

import json
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self, get_args

ROOT = Path(__file__).parents[2]  # holds our two packages
CHILD_PROCESS = "a child process"
# These run loops that show neither as steps nor as allocated bytes.
OPAQUE_LIBRARIES = ("numba", "cffi", "pyximport", "jax", "taichi", "torch", CHILD_PROCESS)
BROKEN_OFF = 113  # the exit status at the step limit; an exception could be caught by the solver
ENVIRONMENT = {  # every worker gets these variables, over the user's own
    "PYTHONHASHSEED": "0",  # the same steps on every run
    "NUMBA_THREADING_LAYER": "forksafe",  # a cold call is made in a fork
    "MPLBACKEND": "agg",  # a solution that plots opens no window
}


class Status(StrEnum):
    OK = "ok"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    SKIPPED = "skipped"

    @property
    def is_failure(self) -> bool:
        """Whether the call was made and failed in any way, also by running into a limit."""
        return self not in (Status.OK, Status.SKIPPED)

    @property
    def is_fault(self) -> bool:
        """Whether the solver is to blame: it was wrong or crashed, and did not just hit a limit."""
        return self in (Status.WRONG, Status.ERROR)


class Kind(StrEnum):
    """The kinds of failure for which `guessbench check` can give a solution's author a hint."""

    REFUSED = "refused"  # by the sandbox
    ENDLESS_RECURSION = "endless recursion"
    BAD_INDEX = "bad index"
    MISSING_KEY = "missing key"
    DIVISION = "division"  # a float from `/`, where a whole number is needed
    END_OF_INPUT = "end of input"
    # What was returned in place of a cost.
    NOTHING = "nothing"
    SEVERAL_VALUES = "several values"
    INFINITY = "infinity"


class Task(StrEnum):
    """What a worker can be asked to do.

    All but WARM start from a new copy of the solver's code, without what earlier calls left in it.
    """

    ANSWER = "answer"  # replies with an Answer
    WARM = "warm"  # an Answer or a StepCount, from the same process as the warm calls before it
    TIME = "time"  # a Timing
    STEPS = "steps"  # a StepCount
    ALLOCATION = "allocation"  # a StepCount with its bytes
    MEMORY = "memory"  # a PeakMemory
    LOADING = "loading"  # a Loading
    OUTPUT = "output"  # an Output
    TRACE = "trace"  # a Pointer, if one is found in a call that gives a wrong answer


@dataclass(frozen=True)
class Request:
    """One request to a worker: do this task on the range lo..hi."""

    task: Task
    lo: int
    hi: int
    loops: int = 1  # the most calls to average in one timing
    seat: int = 0  # the index of the solver, among those that share the worker
    most_steps: int = 0  # counting may stop past this many; 0 is no limit
    exit_at: int = 0  # past this many steps the process exits with BROKEN_OFF; 0 lets the call end

    def __str__(self) -> str:
        return " ".join(map(str, vars(self).values()))


@dataclass(frozen=True)
class SolverCommand:
    """A solver as the main process sees it: how to start its worker process, and what it can do."""

    name: str
    limit: int  # the most numbers that a range may hold
    words: tuple[str, ...]  # the command line that starts its worker, as in sys.argv
    tasks: frozenset[Task]
    # The command for a build without checks and counters, if there is one.
    timing_words: tuple[str, ...] = ()
    step_rate: int = 1  # about how many of its steps take as long as one line of Python
    load_seconds: float = 10.0  # its worker gets at least this long to start
    cold_start: float = 0.003  # about the seconds that it takes to make a call cold, or else 0
    takes_ranges: bool = False  # it accepts ranges other than 1..n, used only for MEMORY
    guest: tuple[str, ...] = ()  # for Python, the module and arguments by which a `host` loads it
    # Given a warm-up size as a last argument, its timing worker loops calls in one process.
    can_loop: bool = False
    seat: int = 0  # its index among the solvers that share its worker
    is_ours: bool = False  # it is a built-in solver
    # The interpreter that runs its `host`.
    python: str = field(default_factory=lambda: sys.executable)

    @property
    def is_cold(self) -> bool:
        """Whether each call needs a new process, so that calls cannot be warmed up or looped."""
        return self.cold_start > 0

    def hosted(self, sharing: Sequence[Self] = ()) -> Self:
        """Return a copy of this command that runs the solver in a process which others can share.

        `sharing` lists all the Python solvers in that process, this one included. By default the
        solver is alone there.
        """
        guests = sharing or [self]
        listed = json.dumps([each.guest for each in guests])
        words = module_command("experiments.workers.host", listed, python=self.python)
        seconds = sum(each.load_seconds for each in guests)
        return replace(
            self, words=words, seat=guests.index(self), load_seconds=seconds, cold_start=0.0
        )

    def for_timing(self) -> Self:
        """Return the command for timing this solver: its build without step counters, if any."""
        return replace(self, words=self.timing_words or self.words)


@dataclass(frozen=True)
class Ready:
    """The worker has loaded its solver."""

    single_use: bool = False  # it can make only one cold call, so it must then be replaced
    # What the solver says of itself, if anything.
    name: str = ""
    claimed: str = ""
    limit: int | None = None
    build: str = ""  # a hash of what was compiled
    command: str = ""  # the command that compiled it
    is_translated: bool = False  # it is Python 2, and calls our stand-ins for what Python 3 lacks


@dataclass(frozen=True)
class Note:
    """A remark for the user, which a worker may send before any reply."""

    text: str


@dataclass(frozen=True)
class Answer:
    cost: int


@dataclass(frozen=True)
class Timing(Answer):
    seconds: float  # for one call
    cpu_seconds: float
    loops: int = 1
    waited: float = 0.0  # the part of `seconds` spent waiting for a core
    disturbs: bool = False  # the solver has left a thread or a timer running

    @property
    def own_seconds(self) -> float:
        """The time of one call, without the wait for a core."""
        return max(self.seconds - self.waited, 1e-9)


@dataclass(frozen=True)
class StepCount(Answer):
    steps: int
    allocated_bytes: int | None = None  # the total, including bytes that were freed again
    library: str = ""  # a compiled library in use, where one step may do any amount of work


@dataclass(frozen=True)
class Loading(Answer):
    """A worker's reply that gives the work and memory needed to load the solver's file once."""

    steps: int
    peak_bytes: int
    asleep: float  # seconds in which it neither computed nor waited for a core


@dataclass(frozen=True)
class PeakMemory(Answer):
    peak_bytes: int


@dataclass(frozen=True)
class Output:
    text: str  # the end of what a program has printed
    cost: None = None


@dataclass(frozen=True)
class Pointer:
    """A sentence for a solution's author on where its code first goes wrong in a traced call."""

    text: str
    is_the_cause: bool  # it shows the mistake itself, so that no hint is needed
    cost: None = None


@dataclass(frozen=True)
class Failure:
    status: Status
    detail: str
    cost: int | None = None  # the wrong answer, if it was a whole number
    signal: int | None = field(default=None, kw_only=True)  # the signal that ended the process
    kind: Kind | None = field(default=None, kw_only=True)
    exit_status: int | None = field(default=None, kw_only=True)  # set if the process ended


@dataclass(frozen=True)
class NoCost(Failure):
    """The solver returned something that is not a whole number."""

    offered: int | None = None  # the last number that it printed, or the first of several values


@dataclass(frozen=True)
class CannotRun(Failure):
    """The solver could not be started, so nothing is known of its answers."""

    blames_machine: bool = True  # False if the file is to blame, because it does not compile


Reply = Answer | Output | Pointer | Failure
Message = Ready | Note | Reply | Timing | StepCount | Loading | PeakMemory | NoCost | CannotRun

_TYPES = {each.__name__: each for each in get_args(Message)}
OUTSIDE_SIGNALS = (1, 9, 15)  # SIGHUP, SIGKILL and SIGTERM, which no accident in a solver sends


def encode(message: Message) -> bytes:
    return json.dumps({"type": type(message).__name__, **vars(message)}).encode() + b"\n"


def decode(line: bytes) -> Message | None:
    """Parse a line from a worker. Return None if it is not a message, such as a solver's output."""
    try:
        content = json.loads(line)
        if "status" in content:
            content["status"] = Status(content["status"])
        if content.get("kind"):
            content["kind"] = Kind(content["kind"])
        message: Message = _TYPES[content.pop("type")](**content)
    except (ValueError, TypeError, KeyError, AttributeError):
        return None
    return message


_WINDOWS_CRASHES = {
    0xC000_0005: "an access violation",
    0xC000_001D: "an illegal instruction",
    0xC000_0094: "a division by zero",
    0xC000_00FD: "a stack overflow",
}


def death(exit_code: int, cause: str = "", kind: Kind | None = None) -> Failure:
    """Return the Failure for a process that ended without a reply. Give `cause` if it is known."""
    number = -exit_code if exit_code < 0 else None
    return Failure(
        Status.ERROR,
        cause or _how_it_ended(exit_code),
        signal=number,
        exit_status=exit_code,
        kind=kind,
    )


def _how_it_ended(exit_code: int) -> str:
    if exit_code >= 0xC000_0000:  # how Windows tells of a crash
        return f"its process crashed ({_WINDOWS_CRASHES.get(exit_code, f'status {exit_code:#x}')})"
    if exit_code >= 0:
        return f"its process exited with status {exit_code}"
    hint = "; endless recursion can do that" if -exit_code == signal.SIGSEGV else ""
    return f"its process was ended by signal {-exit_code} ({signal.strsignal(-exit_code)}){hint}"


def module_command(module: str, *arguments: str, python: str = sys.executable) -> tuple[str, ...]:
    """Return a command that runs the `main` of one of our modules.

    The process ignores Ctrl-C, and a user's file cannot shadow a module that it imports. The
    imports leave no garbage, so the collector is off while they run.
    """
    program = (
        "import gc, signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); gc.disable(); "
        f"sys.path.insert(0, {str(ROOT)!r}); from {module} import main; "
        "del sys.path[0]; gc.freeze(); gc.enable(); main()"
    )
    return python, "-P", "-c", program, *arguments
