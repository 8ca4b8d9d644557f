"""Listing someone's files, in a folder or a zip, and the other files that each of them uses."""

import os
import re
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from experiments.solutions.archives import ZIP, Unpacker, is_clutter
from experiments.solutions.blocks import HTML, MOST_BYTES, NOTEBOOK, rough_text
from experiments.solutions.contents import BUILT_IN, SUFFIXES
from experiments.solutions.found import UnreadableError
from solvers.inputs import InputError

ONLINE_TEXT = "onlinetext"  # the stem of a file that holds what was typed into the site
EARLIER = "from an earlier attempt"
NOT_CODE = "not a file of code"
CLUTTER = "hidden, or made by a program"
_TEST = re.compile(
    r"(?i:tests?(_.*)?|.*_tests?|conftest|.*\.(test|spec))|Test[A-Z].*|.*[a-z]Tests?"
)
_USES = re.compile(
    r"^[ \t]*(?:from|import)\s+\.*(\w+)"  # Python, and Java's packages
    r"|#\s*include\s*\"(?:\./)?([\w-]+)"
    r"|(?:require\(|from\s*)['\"]\./([\w-]+)"
    r"|(?<![\w-])([\w-]+)\.(?:json|csv|pkl|npy)['\"]",  # data
    re.MULTILINE,
)


@dataclass(frozen=True)
class UserFile:
    path: Path
    shown: str  # the path as the user knows it, such as class.zip/ann/mine.py
    top: str  # the shown path of the whole submission, such as class.zip/ann
    wanted: str = ""  # the entry that the user has named
    is_named: bool = False  # the user named this file itself, rather than a folder that holds it
    skip: str = ""  # why it is not to be read
    problem: str = ""  # why it cannot be read
    program: tuple[str, ...] = ()  # the command that runs it, if the user gave one
    flags: tuple[str, ...] = ()  # the user's own compiler flags
    python: str = ""  # another Python that is to run it

    @property
    def submission(self) -> str:
        return unicodedata.normalize("NFC", Path(self.top).name)

    @property
    def is_test(self) -> bool:
        folders = Path(self.shown).relative_to(self.top).parts[:-1]
        return bool(_TEST.fullmatch(self.path.stem)) or not {"test", "tests"}.isdisjoint(folders)

    @property
    def is_readme(self) -> bool:
        return self.path.stem.lower() == "readme"

    @property
    def is_side_file(self) -> bool:
        is_page = self.path.suffix.lower() in HTML and self.path.stem != ONLINE_TEXT
        return not self.is_named and (self.is_test or self.is_readme or is_page)

    @cached_property
    def uses(self) -> set[str]:
        """The stems of the files and folders that this file imports, includes or reads as data.

        In Java, each class that the file mentions and does not define counts too.
        """
        suffix = self.path.suffix.lower()
        if self.skip or self.problem or suffix not in BUILT_IN:
            return set()
        text = rough_text(self.path)
        names = {"".join(match) for match in _USES.findall(text)}
        if suffix == ".java":
            text = re.sub(r'(?s)//[^\n]*|/\*.*?\*/|"[^"\n]*"', "", text)
            defined = re.findall(r"\b(?:class|record|interface|enum)\s+(\w+)", text)
            names |= set(re.findall(r"\b[A-Z]\w*", text)) - set(defined)
        return names - (sys.stdlib_module_names if suffix == ".py" else set())


def named_file(word: str, scratch: Path) -> UserFile:
    if word == "-":
        content = sys.stdin.buffer.read(MOST_BYTES + 1)
        suffix = NOTEBOOK if b'"cell_type"' in content else ".md" if b"```" in content else ".txt"
        pasted = Path(tempfile.mkdtemp(dir=scratch), f"pasted{suffix}")
        pasted.write_bytes(content)
        return UserFile(pasted, word, word, is_named=True)
    for file, wanted in ((word, ""), word.rpartition(":")[::2]):
        if os.path.isfile(file):  # noqa: PTH113
            return UserFile(Path(file), str(Path(file)), str(Path(file)), wanted, is_named=True)
    raise InputError(f"there is no file or folder {word!r}; check the path")


def files_of(entry: UserFile, unpacker: Unpacker, depth: int) -> Iterator[UserFile]:
    """Yield a file, or every file inside it if it is a folder or a zip.

    A file that is not to be read comes with the reason. `depth` counts the zips around `entry`.
    """
    path, suffix = entry.path, entry.path.suffix.lower()
    try:
        if is_clutter(path):
            yield replace(entry, skip=CLUTTER)
        elif path.is_dir() and path.is_symlink():
            yield replace(entry, skip="a link to a folder")
        elif path.is_symlink() and not path.resolve().is_relative_to(Path(entry.top).resolve()):
            yield replace(entry, skip="a link to a file outside the submission")
        elif not path.is_dir() and not (path.is_file() and suffix in (*SUFFIXES, ZIP)):
            yield replace(entry, skip=NOT_CODE)
        elif path in unpacker.problems:
            yield replace(entry, problem=unpacker.problems[path])
        elif path.is_dir() or suffix == ZIP:
            depth += not path.is_dir()
            folder = path if path.is_dir() else unpacker.unpack(path, depth)
            for inner in sorted(folder.iterdir()):
                shown = str(Path(entry.shown) / inner.name)
                yield from files_of(replace(entry, path=inner, shown=shown), unpacker, depth)
        else:
            yield entry
    except UnreadableError as error:
        yield replace(entry, problem=str(error))
    except OSError as error:
        yield replace(entry, problem=f"it cannot be opened: {error.strerror}")
