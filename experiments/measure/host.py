"""A built-in solver inside a worker."""

import os
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from experiments.measure import meters
from experiments.measure.protocol import Reply, Subject, Task
from experiments.store.rows import Status
from experiments.text import printable


class Host:
    """Holds a solver's file, and runs it anew for every call."""

    most_loops = 100

    def __init__(self, subject: Subject) -> None:
        self.path = subject.path

    def answer(self, task: Task, lo: int, hi: int) -> Reply:
        return self.guarded(self.load if task is Task.LOAD else lambda: self.measure(task, lo, hi))

    def load(self) -> Reply:
        self.code = compile(Path(self.path).read_bytes(), self.path, "exec")
        self.fresh()(1, 1)  # whatever it imports on first use is now off the clock
        return Reply()

    def fresh(self) -> meters.Function:
        namespace: dict[str, Any] = {"__name__": __name__}
        exec(self.code, namespace)
        function: meters.Function = namespace["SOLVER"].function
        return function

    def measure(self, task: Task, lo: int, hi: int) -> Reply:
        if task is Task.TIME:
            return meters.time_calls(self.fresh, lo, hi, self.most_loops)
        meter = meters.count_steps if task is Task.STEPS else meters.peak_memory
        return meter(self.fresh, lo, hi)

    def guarded(self, work: Callable[[], Reply]) -> Reply:
        try:
            return work()
        except MemoryError:
            return Reply(Status.MEMORY, "ran out of memory")
        except BaseException as error:
            return Reply(Status.ERROR, self.describe(error))

    def describe(self, error: BaseException) -> str:
        """The exception and its last line in the solver's file, with no path of this machine."""
        text = type(error).__name__
        with suppress(Exception):  # even its __str__ may fail
            text = f"{text}: {str(error)[:1000]}".removesuffix(": ")
        for folder in (
            Path(self.path).parent,
            Path(os.environ.get("TMPDIR", self.path)),
            Path.home(),
        ):
            if folder.name:
                text = text.replace(str(folder), "...")
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self.path]
        return printable(text, 200) + (f" ({self.where(lines[-1])})" if lines else "")

    def where(self, line: int) -> str:
        return f"line {line}"
