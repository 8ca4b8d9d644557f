"""A copy of one student's own files. Their code runs from there, and can find no others."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from experiments.marking.students import Student
from experiments.solutions.archives import is_clutter
from experiments.solutions.blocks import MOST_BYTES, data_named
from experiments.solutions.contents import BUILT_IN, FOREIGN
from experiments.solutions.files import NOT_CODE, UserFile

_FOLDERS_UP = 4
_WORD = re.compile(r"[\w-]+")
_IMPORTING = re.compile(r"(?im)^.*?(?:import|include|require|path).*")
_SHARED_MEMORY = re.compile(r"multiprocessing|concurrent|joblib")


def copied(student: Student, others: Sequence[Path], folder: Path) -> Student:
    """Its code, and the data that the code names. `others` are the named files of the class."""
    own = {file: file.path.resolve() for file in student.files}
    code = {path for file, path in own.items() if not (file.skip or file.problem)}
    is_named = data_named("\n".join(map(_text, code)))
    paths = code | {p for file, p in own.items() if file.skip == NOT_CODE and is_named(p)}
    for file in (each for each in student.files if each.is_named):
        paths |= set(_used_by(own[file], [path for path in others if path != own[file]]))
    if not paths:
        return student
    top, copies = Path(os.path.commonpath([path.parent for path in paths])).parent, {}
    for path in paths:
        with suppress(OSError):
            if path.is_file() and (path.stat().st_size <= MOST_BYTES or student.files[0].program):
                (copy := folder / path.relative_to(top)).parent.mkdir(parents=True, exist_ok=True)
                copies[path] = Path(shutil.copy(path, copy))
    files = [replace(file, path=copies.get(path, file.path)) for file, path in own.items()]
    return replace(student, files=files)


def node_packages(files: Sequence[UserFile]) -> Path | None:
    """Those that are installed nearest to its JavaScript."""
    scripts = (file.path.resolve() for file in files if file.path.suffix.endswith("js"))
    folders = (up / "node_modules" for path in scripts for up in path.parents)
    return next((each for each in folders if each.is_dir() and not each.is_symlink()), None)


def starts_processes(files: Sequence[UserFile]) -> bool:
    """By Python's means, whose locks are files in /dev/shm."""
    return any(_SHARED_MEMORY.search(_text(file.path)) for file in files if not file.skip)


def _used_by(path: Path, others: Sequence[Path]) -> list[Path]:
    """A file on its own comes with what it names in its folder, and what it imports from above."""
    found, words, imports = [path], set[str](), set[str]()
    for file in found:
        text = _text(file) if file is path or _is_code(file) else ""
        words |= {*_WORD.findall(text), "__init__", "index"}
        imports |= {*_WORD.findall(" ".join(_IMPORTING.findall(text))), "__init__"}
        for level, folder in enumerate(file.parents[:_FOLDERS_UP] if text else ()):
            if not any(other.is_relative_to(folder) for other in others):
                near = _named_in(folder, imports, "") if level else _named_in(folder, words, text)
                found += [each for each in near if each not in found]
    return found


def _named_in(folder: Path, words: set[str], text: str) -> Iterator[Path]:
    """Code is named by its stem, and data by its whole name."""
    with suppress(OSError):
        for entry in (each for each in folder.iterdir() if not is_clutter(each)):
            if entry.name in words and entry.is_dir() and not entry.is_symlink():
                yield from _named_in(entry, words, text)
            elif entry.stem in words if _is_code(entry) else entry.suffix and entry.name in text:
                yield entry


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in (*BUILT_IN, *FOREIGN)


def _text(path: Path) -> str:
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        return file.read(MOST_BYTES).replace("\0", "")
    return ""
