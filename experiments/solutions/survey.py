"""From what the user named to the solvers in it. Even the parsing is left to a worker."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from experiments.measure.protocol import Subject, Task
from experiments.measure.worker import Workers
from experiments.solutions.blocks import MARKDOWN, NOTEBOOK, UnreadableError
from experiments.solutions.source import refuse_if_large
from experiments.store.rows import Status
from solvers.game import InputError
from solvers.registry import best

SUFFIXES = (".py", *MARKDOWN, NOTEBOOK)
_READING_SECONDS = 10.0


@dataclass(frozen=True)
class Target:
    path: Path
    wanted: str = ""  # the NAME of FILE:NAME
    optional: bool = False  # a folder's README need not hold a solver


@dataclass(frozen=True)
class Survey:
    subjects: list[Subject]  # named after their functions
    notes: list[str]
    sha256: str


def targets(words: Sequence[str]) -> list[Target]:
    found: list[Target] = []
    for word in words:
        file, _, name = word.rpartition(":")
        if word and os.path.isdir(word):  # noqa: PTH112 - unlike Path's, it never raises
            inside = [Target(path, optional=_is_readme(path)) for path in _files(Path(word))]
            if all(target.optional for target in inside):
                raise InputError(f"{word} holds no {', '.join(SUFFIXES)} file; name one that does")
            found += inside
        elif os.path.isfile(word):  # noqa: PTH113
            found.append(Target(Path(word)))
        elif name and os.path.isfile(file):  # noqa: PTH113
            found.append(Target(Path(file), name))
        else:
            raise InputError(f"there is no file or folder {word!r}; check the path")
    return list(dict.fromkeys(found))


def survey(target: Target, workers: Workers) -> Survey:
    refuse_if_large(target.path)
    file = solution(target.path, target.wanted, line=0)
    reply = workers.ask(file, Task.DESCRIBE, 1, 1, _READING_SECONDS)
    workers.dismiss(file)
    if reply.status is not Status.OK:
        raise UnreadableError(reply.detail)
    subjects = [solution(target.path, title, line) for title, line in reply.entries]
    return Survey(subjects, reply.notes, reply.detail)


def solution(path: Path, entry: str, line: int) -> Subject:
    """It may go as far as its answers can be checked."""
    return Subject(entry, best().limit, str(path.resolve()), line, entry)


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("__pycache__", "__MACOSX", "__init__.py"):
            continue
        if path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from _files(path)
        elif path.is_file() and path.suffix.lower() in SUFFIXES:
            yield path


def _is_readme(path: Path) -> bool:
    return path.name.lower() == "readme.md"
