"""Reading a command that the user has written, for --program or in a study file."""

import os
import shutil
from pathlib import Path

from experiments.solutions.program import PLACEHOLDER, split_command
from solvers.inputs import InputError


def parse_program(text: str, folder: Path) -> tuple[str, ...]:
    """Split a command into words, and make its paths absolute, since workers run elsewhere.

    Paths are relative to `folder`. A word is a path if it names a file, or if it is a folder
    written as `.` or `./name`.
    """
    try:
        first, *rest = split_command(text)
    except ValueError:
        raise InputError(f"{text!r} is not a command; write it like 'ruby {{}}'") from None
    if operators := {"|", "<", ">", "&&", "||"}.intersection(rest):
        cure = "n is on standard input anyway, and sh -c '...' starts a shell"
        raise InputError(f"no shell reads the command, so {min(operators)} cannot work; {cure}")

    def absolute(word: str) -> str:
        is_path = os.path.isfile(folder / word) or word.partition("/")[0] in (".", "..")  # noqa: PTH113
        return str((folder / word).absolute()) if is_path else word

    return first if PLACEHOLDER in first else find_tool(first, folder), *map(absolute, rest)


def find_tool(name: str, folder: Path) -> str:
    """Return the absolute path of a program that is on the PATH, or is relative to `folder`."""
    has_folder = Path(name).name != name
    place = (folder / os.path.expanduser(name)).absolute() if has_folder else name  # noqa: PTH111
    if not (found := shutil.which(place)):
        if not has_folder and shutil.which((folder / name).absolute()):
            raise InputError(f"{name!r} is not on the PATH; write ./{name} for the one in {folder}")
        where = f"at {place}; build it" if has_folder else "on the PATH; install it"
        raise InputError(f"there is no program {name!r} {where} first")
    return str(Path(found).absolute())
