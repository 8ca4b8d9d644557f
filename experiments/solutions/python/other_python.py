"""Reading a file with another Python interpreter, which then also loads it and calls it.

That Python needs nothing installed: it imports our modules from where they are, and those that it
runs need only the standard library.
"""

import pickle
import subprocess
import sys
from pathlib import Path

from experiments.solutions.blocks import read_code
from experiments.solutions.found import Contents, UnreadableError
from experiments.solutions.python import reading
from experiments.workers.protocol import module_command
from solvers.inputs import InputError

OLDEST = (3, 11)
_SECONDS = 60
_SAY_VERSION = "import platform as p; print(p.python_implementation() + ' ' + p.python_version())"


def version_of(python: str) -> str:
    """Return a Python's version, such as "CPython 3.14.0", or raise InputError if unusable."""
    try:
        said = _run([python, "-c", _SAY_VERSION]).decode(errors="replace").strip()
        major, minor = map(int, said.split()[-1].split(".")[:2])
    except (UnreadableError, ValueError, IndexError) as error:
        raise InputError(f"{python} does not run as a Python ({error})") from None
    if (major, minor) < OLDEST or not said.startswith("CPython"):
        raise InputError(
            f"{python} is {said}, and counting needs CPython 3.11 or newer; "
            'time any other as a program, as in program = "pypy3 {} {n}"'
        )
    return said


def contents_of(
    python: str, path: Path, beside: tuple[Path, ...], scratch: Path, wanted: str
) -> Contents:
    arguments = map(str, (wanted, scratch, path, *beside))
    contents: Contents = pickle.loads(_run(module_command(__name__, *arguments, python=python)))
    return contents


def main() -> None:
    """Print a file's pickled Contents, or exit with a reason. This runs in the other Python."""
    wanted, (scratch, path, *beside) = sys.argv[1], map(Path, sys.argv[2:])
    try:
        file = read_code(path)
        compile(file.text, path.name, "exec")
        contents = reading.contents_of(file, tuple(beside), scratch, wanted)
    except SyntaxError as error:
        sys.exit(f"that Python finds a syntax error in it: {error.msg} (line {error.lineno})")
    except ImportError:  # of a library that guesses encodings, or that translates Python 2
        sys.exit("to run in another Python, the file must be Python 3 code that is saved as UTF-8")
    except UnreadableError as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(pickle.dumps(contents, protocol=5))


def _run(words: list[str] | tuple[str, ...]) -> bytes:
    try:
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except OSError as error:
        raise UnreadableError(error.strerror) from None
    except subprocess.TimeoutExpired:
        raise UnreadableError(f"it gave no reply in {_SECONDS} s") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UnreadableError(said or f"it exited with status {done.returncode}")
    return done.stdout
