"""The worker process that builds a C, C++, Java or JavaScript solution, and talks to its driver.

A driver is a few lines in the solution's own language. It reads `cold N 1 MOST_STEPS` or
`warm N LOOPS MOST_STEPS`, makes that many calls, and writes one of these lines:

    returned SECONDS CPU_SECONDS QUEUED STEPS CALLS VALUE
                        QUEUED: seconds of waiting for a core; CALLS: those that may hide a loop
    differs             the calls gave different answers
    error TEXT          the solution failed
    memory              it ran out of memory
    missing TEXT        this machine lacks something
    cannot TEXT         the function cannot be called

A program that reads n needs no driver. If it counts, it ends by writing `guessbench counted STEPS
CALLS` to standard error, and takes its limit from $GUESSBENCH_MOST_STEPS. At one step past a limit
other than 0, a driver or a program exits with the status BROKEN_OFF.
"""

import subprocess
import sys
import time
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import partial
from pathlib import Path

from experiments.solutions.compiled.building import BUILDS, build_once
from experiments.solutions.compiled.language import Build, Language, Words
from experiments.solutions.compiled.registry import LANGUAGES
from experiments.solutions.compiled.snippets import Snippet, callable_functions
from experiments.solutions.faults import kind_of_message
from experiments.solutions.found import SCRIPT, MachineError, UnreadableError, load_description
from experiments.solutions.program import (
    N_PLACEHOLDER,
    NOT_COUNTED,
    Tail,
    environment_for,
    last_number,
    serve_program,
    step_count,
)
from experiments.text.display import printable
from experiments.workers.meters import (
    TWO_ANSWERS,
    NotACostError,
    as_cost,
    no_cost,
    timing_of,
)
from experiments.workers.protocol import (
    Answer,
    CannotRun,
    Failure,
    Kind,
    Note,
    Ready,
    Reply,
    Status,
    Task,
    Timing,
    death,
)
from experiments.workers.serve import Channel, guarded, our_fault, without_paths
from experiments.workers.snapshot import Snapshot

JIT_SECONDS = 0.3  # this much warm-up gives a JIT time to compile the solution


def main() -> None:
    """Build a solution in C, C++, Java or JavaScript, and answer the main process's requests.

    An optional last argument is an n to warm up with. If it is given, the solution's state is kept
    from call to call, and not reset.
    """
    channel = Channel()
    description, index, build, *last = sys.argv[1:]
    path, beside, language, text, notes, flags = load_description(description)
    snippet, features = Snippet(LANGUAGES[language], text, notes), build.split("+")
    job = Build(
        snippet.text,
        snippet.root,
        None if index == SCRIPT else callable_functions(snippet)[int(index)],
        path.parent,
        Path(description).with_name(BUILDS) / f"{Path(description).name}-{index}-{build}",
        counted="counted" in features,
        with_setup="setup" in features,
        beside=beside,
        flags=flags,
        diagnoses="diagnoses" in features,
        is_timed="timed" in features,
    )
    built = guarded(partial(build_once, snippet.language, job), partial(_failure, path))
    if isinstance(built, Failure):
        channel.send(built)
        return
    for note in (*notes, *built.notes):
        channel.send(Note(printable(note)))
    explain = partial(snippet.language.explain_death, built.command)
    ready = Ready(build=built.digest, command=built.compiled_by)
    snapshot = Snapshot(Path.cwd())  # a cold call must not meet an earlier one's files
    if index == SCRIPT:
        words = *built.command, N_PLACEHOLDER
        serve_program(channel, words, str(path), explain, ready, snapshot.restore)
        return
    driver = _Driver(built.command, snippet.language, str(path))
    if last:
        driver.warm_up(int(*last))
    channel.send(ready)
    for request in channel.requests():
        task, n = request.task, request.hi
        if task is Task.STEPS and not built.counts:
            channel.send(NOT_COUNTED)
        else:
            is_warm = bool(last) or task is Task.WARM
            reply = driver.call(task, n, is_warm, request.loops, request.exit_at)
            if not is_warm:
                snapshot.restore()
            channel.send(reply)


def _failure(path: Path, error: BaseException) -> Failure:
    if isinstance(error, UnreadableError):
        detail = printable(without_paths(str(error), str(path)), 400)
        return CannotRun(Status.ERROR, detail, blames_machine=isinstance(error, MachineError))
    return our_fault(error)


class _Driver:
    """The process that calls a solution from its own language. It is started whenever needed."""

    def __init__(self, command: Words, language: Language, path: str) -> None:
        self._command, self._language, self._path = command, language, path
        self._process: subprocess.Popen[bytes] | None = None

    def warm_up(self, n: int) -> None:
        end, loops = time.perf_counter() + JIT_SECONDS * (not self._language.restarts), 1
        self.call(Task.TIME, n, is_warm=True)
        while time.perf_counter() < end and isinstance(
            last := self.call(Task.TIME, n, True, loops), Timing
        ):
            loops = 1 + int(0.002 / last.seconds)

    def call(self, task: Task, n: int, is_warm: bool, loops: int = 1, most_steps: int = 0) -> Reply:
        if not (process := self._process):
            pipe, environment = subprocess.PIPE, environment_for(n)
            process = self._process = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment
            )
            self._messages = Tail(process.stderr)
        assert process.stdin
        assert process.stdout
        kind = "warm" if is_warm else "cold"
        with suppress(OSError):
            process.stdin.write(f"{kind} {n} {loops} {most_steps}\n".encode())
            process.stdin.flush()
        while line := process.stdout.readline(10_000).decode(errors="replace"):
            if reply := self._reply(task, n, loops, *line.strip().partition(" ")[::2]):
                if self._language.restarts and not is_warm:
                    self._stop()
                return reply
        exit_code = process.wait()
        self._stop()
        messages = self._messages.text()
        if "bad_alloc" in messages or "out of memory" in messages:
            return Failure(Status.MEMORY, "ran out of memory")
        return self._language.explain_death(self._command, exit_code, messages) or death(exit_code)

    def _stop(self) -> None:
        assert self._process
        self._process.kill()
        self._messages.text()
        with suppress(OSError), self._process:
            self._process = None

    def _reply(self, task: Task, n: int, loops: int, kind: str, rest: str) -> Reply | None:
        """Turn one line from the process that calls the solution into a reply.

        `kind` is the line's first word. Return None for a line that the solution itself has
        printed.
        """
        text = printable(without_paths(rest, self._path), 250)
        match kind, rest.split(" ", 5):
            case "returned", [seconds, cpu_seconds, queued, steps, calls, value]:
                if isinstance(cost := _cost(value), Failure):
                    return cost
                if task is Task.TIME:
                    wall = max(float(seconds), 1e-9)
                    return timing_of(cost, loops, wall, float(cpu_seconds), float(queued))
                return Answer(cost) if task is Task.ANSWER else step_count(cost, n, steps, calls)
            case "differs", [""]:
                return TWO_ANSWERS
            case "error", _:
                return Failure(Status.ERROR, text, kind=kind_of_message(text))
            case "memory", [""]:
                return Failure(Status.MEMORY, "ran out of memory")
            case "missing" | "cannot", _:
                return CannotRun(Status.ERROR, text, blames_machine=kind == "missing")
        return None


def _cost(value: str) -> int | Failure:
    shown, _, printed = value.partition(" ") if value.startswith("undefined") else (value, "", "")
    try:
        return as_cost(Decimal(value), shown)
    except InvalidOperation:
        kind = Kind.NOTHING if shown == "undefined" else None
        return no_cost(shown, kind, last_number(printed)).failure
    except NotACostError as error:
        return error.failure
