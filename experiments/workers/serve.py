"""The worker's side of the protocol: read requests, send replies, and describe errors."""

import os
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from experiments.text.display import printable
from experiments.workers import meters
from experiments.workers.protocol import CannotRun, Failure, Message, Request, Status, Task, encode

T = TypeVar("T")


@dataclass(frozen=True)
class Guest:
    """A Python solver that is loaded into a process which other solvers may share."""

    fresh: meters.Fresh  # given lo and hi, builds a call of a new copy of the solver
    failure: Callable[[BaseException], Failure]  # turns the solver's exception into a reply


class Channel:
    """A worker process's pipes, for requests from the main process and replies to it.

    They are moved away from standard input and output, so the solver reads nothing, and what it
    prints goes nowhere.
    """

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)

    def requests(self) -> Iterator[Request]:
        for line in self._requests:
            task, *numbers = line.decode().split()
            yield Request(Task(task), *map(int, numbers))

    def send(self, message: Message) -> None:
        os.write(self._replies, encode(message))


def guarded(work: Callable[[], T], failure: Callable[[BaseException], Failure]) -> T | Failure:
    """Return the result of `work`, or a Failure if it raises anything."""
    try:
        return work()
    except MemoryError:
        return Failure(Status.MEMORY, "ran out of memory")
    except BaseException as error:
        return failure(error)


def our_fault(error: BaseException) -> CannotRun:
    return CannotRun(Status.ERROR, f"guessbench itself failed: {describe_error(error, __file__)}")


def without_paths(text: str, path: str) -> str:
    """Replace this machine's folders in `text` by "...". `path` is the solver's file."""
    scratch = Path(os.environ.get("TMPDIR", path))
    for folder in (Path(path).parent, Path.cwd(), scratch, scratch.parent, Path.home()):
        if folder.name:
            text = text.replace(str(folder), "...")
    return re.sub(r"\bguessbench\.(?=[A-Z])", "", text)  # the package that Java classes are put in


def describe_error(
    error: BaseException, path: str, where: Callable[[int], str] = "line {}".format
) -> str:
    """Describe an exception in one line, with its line number in the solver's file `path`.

    This machine's folders are replaced by "...".
    """
    text = type(error).__name__
    with suppress(Exception):  # even its __str__ may fail
        text = f"{text}: {str(error)[:1000]}".removesuffix(": ")
    text = without_paths(text, path)
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == path]
    return printable(text, 200) + (f" ({where(lines[-1])})" if lines else "")
