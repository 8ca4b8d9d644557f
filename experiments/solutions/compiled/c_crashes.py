"""Why a program in C or C++ has died, and on which line."""

import re
import shutil
import signal
import subprocess

from experiments.solutions.compiled.language import Words
from experiments.solutions.faults import kind_of_message
from experiments.solutions.found import TRAPS
from experiments.text.display import printable
from experiments.workers.protocol import Failure, Kind, death

SOURCE = "solution.src"
DIAGNOSER = "diagnoser.exe"  # the build that also stops at an overflow
_BAD_MEMORY = {  # keyed by AddressSanitizer's name for the error
    "heap-buffer-overflow": "it goes past the end of memory from malloc or new",
    "heap-use-after-free": "it uses memory that it has freed",
}
_THROWN = re.compile(
    r"instance of '(.*)'(?:\s+what\(\): +(.*))?|exception of type (.*?)(?:: (.*))?$", re.M
)


def explain_death(command: Words, exit_code: int, messages: str) -> Failure | None:
    kind = kind_of_message(messages)
    if bad := re.search(r"SUMMARY: AddressSanitizer: (\S+)", messages):
        cause = _BAD_MEMORY.get(bad[1], f"it uses memory that is not its own ({bad[1]})")
    elif thrown := _THROWN.search(messages):
        cause = "it threw " + ": ".join(filter(None, thrown.groups()))
    elif -exit_code in TRAPS and command[0].endswith(DIAGNOSER):
        cause = "a signed integer overflows"
    elif re.search(r"(?i)assert\w* '?.*__.*size\(\).* failed", messages) or -exit_code in TRAPS:
        cause, kind = "an index is out of range", Kind.BAD_INDEX
    elif failed := re.search(r"Assertion .* failed", messages):
        cause = failed[0]
    elif -exit_code == signal.SIGSEGV:
        cause = "a segmentation fault, as from a bad index or pointer, or an endless recursion"
    elif -exit_code == signal.SIGABRT:
        cause = "an abort, as from abort(), a bad free or a missing return"
    else:
        return None
    line = _line_of_crash(command[0], messages, -exit_code in TRAPS)
    return death(exit_code, printable(cause + line), kind)


def _line_of_crash(program: str, messages: str, is_a_trap: bool) -> str:
    """Return " (line N)" for a crash of a C or C++ program, from the stack trace in `messages`.

    Return "" if addr2line is not installed, or finds no line.
    """
    offsets = re.findall(rf"{re.escape(program)}(?:\(\+|(?:\(\) ?)?\[)(0x[0-9a-f]+)", messages)
    if not (offsets and (tool := shutil.which("addr2line"))):
        return ""
    # A return address points just after its call, so 1 is subtracted. A trap's address is exact.
    exact = offsets[1:2] if is_a_trap else []
    addresses = [hex(int(offset, 16) - (offset not in exact)) for offset in offsets]
    words = [tool, "-i", "-e", program, *addresses]
    places = subprocess.run(words, capture_output=True, errors="replace")
    line = re.search(rf"{SOURCE}:(\d+)", places.stdout)
    return f" (line {line[1]})" if line else ""
