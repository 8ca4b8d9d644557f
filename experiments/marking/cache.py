"""Keep each student's results in a folder, so that a later check need not run the same code again.

Only results with the verdict `right` are kept. They take longest, and no fault of the machine can
have caused them.

Each cache file is named by a hash of the student's files, what those can import, and the flags. Its
first line is a checksum, and the rest is JSON: the results, and the versions of the tools that made
them.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache, partial
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from experiments.marking.request import CheckRequest
from experiments.marking.result import Mark, Verdict
from experiments.marking.rights import importable_folders
from experiments.marking.spreadsheet import is_the_teachers
from experiments.marking.students import Student
from experiments.marking.surroundings import node_packages
from experiments.measure.order import Order
from experiments.measure.rows import Basis, Family, Growth
from experiments.solutions.compiled.registry import LANGUAGES
from experiments.solutions.files import UserFile
from experiments.solutions.found import MachineError
from experiments.solutions.program import split_command
from experiments.text.files import content_hash, replace_file
from experiments.workers.protocol import ROOT
from solvers.inputs import InputError

_SOURCES = (".py", ".c", ".java", ".cjs")


class Cache:
    def __init__(self, folder: Path, request: CheckRequest, is_class: bool) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"--cache {folder} cannot be a folder: {error.strerror}") from None
        flags = replace(
            request, targets=(), jobs=None, csv=None, xlsx=None, decisions=None, cache=None
        )
        self._folder, self._tools = folder, cache(_tools)
        self._stamp = cache(partial(_stamp, partial(is_the_teachers, request)))
        importable = [self._stamp(path) for path in importable_folders()]
        program = _program(request.program or "")
        self._shared = _digest(flags, is_class, _guessbench(), importable, program)

    def file_for(self, student: Student, needed: Sequence[Path]) -> Path:
        """Return the path of the cache file for a student's files.

        The path does not depend on where the class's folder is, or on what its zip is called.
        """
        about = [
            (f.submission, os.path.relpath(f.shown, f.top), f.wanted, f.skip, f.problem, f.program)
            for f in student.files
        ]
        contents = [(path.name, content_hash(path)) for path in needed]
        packages = [self._stamp(path) for path in filter(None, [node_packages(student)])]
        return self._folder / f"{_digest(self._shared, about, contents, packages)}.marks"

    def load(self, cache_file: Path, files: Sequence[UserFile]) -> list[Mark]:
        """Return a student's cached results, or [] if they are missing, damaged or out of date.

        They are out of date if a compiler or runtime that made them has changed.
        """
        with suppress(OSError):
            checksum, _, text = cache_file.read_bytes().decode(errors="replace").partition("\n")
            if checksum == _digest(cache_file.name, text):
                saved = json.loads(text)
                if all(self._tools(name) == tools for name, tools in saved["tools"]):
                    return [_mark(each, _shown(files)) for each in saved["marks"]]
        return []

    def save(self, cache_file: Path, files: Sequence[UserFile], marks: Sequence[Mark]) -> None:
        """Cache a student's results if all are `right`, in a file that only the user can read."""
        if any(mark.verdict is not Verdict.RIGHT for mark in marks):
            return
        tools = [(name, self._tools(name)) for name in {mark.language for mark in marks}]
        records = [asdict(mark) | {"file": _shown(files).index(mark.file)} for mark in marks]
        text = json.dumps({"tools": tools, "marks": records})
        with suppress(OSError):  # a cache that cannot be written must not stop the check
            replace_file(
                cache_file, f"{_digest(cache_file.name, text)}\n{text}".encode(), mode=0o600
            )


def _shown(files: Sequence[UserFile]) -> list[str]:
    """List the paths that a student's result can name. The cache stores each as its index here."""
    return [*(file.shown for file in files), *(file.top for file in files)]


def _mark(record: dict[str, Any], shown: list[str]) -> Mark:
    if growth := record["growth"]:
        basis = growth["basis"] and Basis(growth["basis"])
        order = growth["order"] and Order(**growth["order"])
        typed = {"family": Family(growth["family"]), "basis": basis, "order": order}
        growth = Growth(**growth | typed)
    return replace(
        Mark(**record),
        verdict=Verdict(record["verdict"]),
        file=shown[record["file"]],
        growth=growth,
        checked=tuple(record["checked"]),
        notes=tuple(record["notes"]),
    )


def _guessbench() -> list[object]:
    """Return a fingerprint of guessbench's code, the Python version and the installed packages."""
    ours = (path for name in ("experiments", "solvers") for path in (ROOT / name).rglob("*"))
    code = [content_hash(path) for path in sorted(ours) if path.suffix in _SOURCES]
    packages = sorted({f"{each.name} {each.version}" for each in distributions()})
    return [code, sys.version, packages]


def _stamp(is_output: Callable[[Path], bool], top: Path) -> str:
    """Hash the name, size and date of each file at or under a path, apart from our own output."""
    stamps = [content_hash(top)]
    for parent, folders, files in os.walk(top):
        folders[:] = sorted(n for n in folders if n != "__pycache__" and not n.startswith("."))
        folders[:] = [name for name in folders if not is_output(Path(parent, name))]
        for path in sorted(Path(parent, name) for name in files):
            with suppress(OSError):
                about = path.stat()
                stamps += [f"{path} {about.st_size} {about.st_mtime_ns} {about.st_ctime_ns}"] * (
                    not is_output(path)
                )
    return _digest(stamps)


def _tools(language: str | None) -> str:
    """Hash the command and version of a language's tools, or return "" if one is missing."""
    tools = (tool for each in LANGUAGES.values() if each.name == language for tool in each.tools)
    with suppress(MachineError):
        return _digest(*((tool.words(), tool.version()) for tool in tools))
    return ""


def _program(command: str) -> list[str]:
    """Hash the contents of each program or file that --program names."""
    paths: Iterable[str] = (shutil.which(word) or word for word in split_command(command))
    return [content_hash(Path(path)) for path in paths]


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
