"""The files of a user's own solvers: how each is to be read, and how run.json points to it."""

import hashlib
import os
import pickletools
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from experiments.benchmark.variants import Variant
from experiments.solutions.archives import ZIP, Unpacker
from experiments.solutions.blocks import rough_text
from experiments.solutions.commands import find_tool, parse_program
from experiments.solutions.compiled.language import without_folders
from experiments.solutions.contents import is_source
from experiments.solutions.entries import validate_entry
from experiments.solutions.files import UserFile, files_of, named_file
from experiments.solutions.needs import needed_by, used_by
from experiments.solutions.program import split_command
from experiments.solutions.python import sent_functions
from solvers.inputs import InputError

_QUOTED = re.compile(r"""(?<=["'])[^"'\n]{2,1000}(?=["'])""")


def files_in(source: object, scratch: Path) -> Iterator[tuple[UserFile, list[Path]]]:
    """Yield each solution file in `source`, with a list of the files that it may need.

    `source` is the path of a file or folder, or a function, which is saved to a file in `scratch`.
    """
    if not isinstance(source, str | os.PathLike):
        path, name = sent_functions.save_function(source, scratch)
        yield UserFile(path, name, name, is_named=True), []
    elif (word := os.fspath(source)) == "-" or word.lower().endswith(ZIP):
        raise InputError(f"a run may have to read {word} again; save its code as a file first")
    elif os.path.isdir(word):  # noqa: PTH112 - this never raises
        folder = UserFile(Path(word), str(Path(word)), str(Path(word)))
        files = list(files_of(folder, Unpacker(scratch), 0))
        needed = needed_by([file for file in files if not file.is_test])
        yield from ((file, needed) for file in files if not (file.skip or file.is_side_file))
    else:
        yield (file := named_file(word, scratch)), needed_by([file])


def file_of(variant: Variant, scratch: Path) -> tuple[UserFile, list[Path]]:
    """Return the file of a solver that the user has labelled, and the files that it may need.

    The file carries the variant's settings: which function to call, compiler flags, and the Python
    or command that runs it.
    """
    source, folder = variant.source, variant.folder
    if isinstance(source, str | os.PathLike):
        source = folder / os.path.expanduser(source)  # noqa: PTH111 - this never raises
        if os.path.isdir(source):  # noqa: PTH112
            raise InputError(f"{source} is a folder; name one file")
    ((file, needed),) = files_in(source, scratch)
    if variant.entry:
        validate_entry(variant.entry)
    if variant.python and file.path.suffix.lower() != ".py":
        raise InputError(f"`python` is for a .py file, and {file.shown} is none")
    flags = tuple(_with_absolute_path(word, folder) for word in _words(variant.flags))
    if flags and not (flags[0].startswith("-") or Path(flags[0]).is_absolute()):
        raise InputError(f"{flags[0]!r} is no flag; a flag starts with -, as in -O3")
    file = replace(
        file,
        wanted=variant.entry or file.wanted,
        flags=flags,
        python=variant.python and find_tool(variant.python, folder),
        program=parse_program(variant.program, folder) if variant.program else (),
    )
    return file, needed


def _words(flags: str) -> list[str]:
    try:
        return split_command(flags)
    except ValueError as error:
        raise InputError(f"the flags cannot be split into words: {error}") from None


def _with_absolute_path(flag: str, folder: Path) -> str:
    """Make the path in a flag such as `-Iinclude` absolute, since the compiler runs elsewhere."""
    option, rest = re.findall(r"(?s)^(-[IL]|)(.*)", flag)[0]
    is_path = rest and os.path.exists(folder / rest)  # noqa: PTH110 - this never raises
    return f"{option}{(folder / rest).absolute()}" if is_path else flag


def as_recorded(words: tuple[str, ...]) -> str:
    """Join a command or flags into text for run.json, with any absolute paths cut short."""
    return shlex.join(map(without_folders, words))


def code_hash(path: Path) -> str:
    """Return a hash of a user's file, and of the other code and data files that it refers to."""
    near = used_by(path, set())
    quoted = (
        text for file in filter(is_source, near) for text in _QUOTED.findall(rough_text(file))
    )
    return _hash(b"", [*near, *_files_named(quoted)])


def function_hash(pickled: bytes) -> str:
    """Return a hash of a pickled function, and of the data files that it names by absolute path."""
    texts = (value for _, value, _ in pickletools.genops(pickled) if isinstance(value, str))
    return _hash(pickled, (file for file in _files_named(texts) if not is_source(file)))


def program_hash(words: tuple[str, ...]) -> str:
    """A hash of the files that a program's command names, such as its executable."""
    return _hash(b"", _files_named(words))


def _files_named(texts: Iterable[str]) -> list[Path]:
    """Pick out the texts that are the absolute path of a file."""
    paths = (os.path.expanduser(text) for text in texts if "\0" not in text)  # noqa: PTH111
    return [Path(path) for path in paths if os.path.isabs(path) and os.path.isfile(path)]  # noqa: PTH113, PTH117


def _hash(start: bytes, files: Iterable[Path]) -> str:
    digest = hashlib.sha256(start)
    for path in files:
        with suppress(OSError), path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def recorded_path(path: Path, run_folder: Path) -> str:
    """A file's path for run.json, relative to the run, so that it hides the user's name."""
    path, folder, home = path.resolve(), run_folder.resolve(), Path.home().resolve()
    if path.is_relative_to(home) and not folder.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    if path.drive != folder.drive:
        return path.name
    return Path(os.path.relpath(path, folder)).as_posix()


def path_of_record(recorded: str, run_folder: Path) -> Path:
    """Turn a path as saved in run.json, relative to the run or to ~, into an absolute one."""
    first, *rest = parts = Path(recorded).parts
    path = Path.home().joinpath(*rest) if first == "~" else run_folder.resolve().joinpath(*parts)
    return path.resolve()
