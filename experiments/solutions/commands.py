"""Reading a command that the user has written, for --program or in a study file."""

import os
import shutil
from pathlib import Path

from experiments.solutions.program import PLACEHOLDER, split_command
from solvers.inputs import InputError


def parse_program(text: str, folder: Path) -> tuple[str, ...]:
    """The words of a command. Workers run elsewhere, so its paths from `folder` are made absolute.

    A path is a word that names a file, or that is a folder written as `.` or `./name`.
    """
    try:
        first, *rest = split_command(text)
    except ValueError:
        raise InputError(f"{text!r} is no command; write it like 'ruby {{}}'") from None

    def absolute(word: str) -> str:
        is_path = os.path.isfile(folder / word) or word.partition("/")[0] in (".", "..")  # noqa: PTH113
        return str((folder / word).absolute()) if is_path else word

    return first if PLACEHOLDER in first else find_tool(first, folder), *map(absolute, rest)


def find_tool(name: str, folder: Path) -> str:
    """The absolute path of a program that is on the PATH, or that has a path from `folder`."""
    has_folder = Path(name).name != name
    place = (folder / os.path.expanduser(name)).absolute() if has_folder else name  # noqa: PTH111
    if not (found := shutil.which(place)):
        where = f"at {place}; build it" if has_folder else "on the PATH; install it"
        raise InputError(f"there is no program {name!r} {where} first")
    return str(Path(found).absolute())
