"""Which files one person's code needs. It is built and run with those, and can find no others."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from experiments.solutions.archives import is_clutter
from experiments.solutions.blocks import data_named, rough_text
from experiments.solutions.contents import is_source
from experiments.solutions.files import NOT_CODE, UserFile
from experiments.workers.protocol import ROOT

_FOLDERS_UP = 4
_OURS = {ROOT / name for name in ("solvers", "experiments", "guessbench.py")}  # never copied
_WORD = re.compile(r"[\w-]+")
_WILDCARD = re.compile(r"\b(\w+\.\*)\s*;")  # a whole package of Java
_IMPORTING = re.compile(r"(?im)^.*?(?:import|include|require|path).*")


def needed_by(files: Sequence[UserFile], classmates: Sequence[Path] = ()) -> list[Path]:
    """List the files that one person's code needs: the code itself, and the data that it names.

    For a file that the user has named on its own, this includes the nearby files that it uses.
    """
    code = [file.path.resolve() for file in files if not (file.skip or file.problem)]
    is_named = data_named("\n".join(map(rough_text, code)))
    data = [file.path.resolve() for file in files if file.skip == NOT_CODE and is_named(file.path)]
    named = (
        file.path.resolve() for file in files if file.is_named and file.path == Path(file.shown)
    )
    used = (each for path in named for each in used_by(path, set(classmates) - {path}))
    return list(dict.fromkeys([*code, *data, *used]))


def used_by(path: Path, classmates: set[Path]) -> list[Path]:
    """Return a file and the nearby files that it uses, directly or through one another.

    Those are the files that it names in its own folder, and those that it imports from the folders
    above. Nothing is taken from a folder that holds one of the `classmates`' files.
    """
    found, reach = [path], path.parents[:_FOLDERS_UP][-1]
    for file in found:
        text = rough_text(file) if file is path or is_source(file) else ""
        words = {*_WORD.findall(text), "__init__", "index"}
        imports = {*_WORD.findall(" ".join(_IMPORTING.findall(text))), "__init__"}
        words, imports = ({*each, *_WILDCARD.findall(text)} for each in (words, imports))
        for level, folder in enumerate(file.parents if text else ()):
            is_shared = any(other.is_relative_to(folder) for other in classmates)
            if folder.is_relative_to(reach) and not is_shared:
                near = _named_in(folder, imports, "") if level else _named_in(folder, words, text)
                found += [each for each in near if each not in found]
    return found


def _named_in(folder: Path, words: set[str], text: str) -> Iterator[Path]:
    """Yield the files in a folder that the code names.

    A source file is named by its stem, and a data file by its whole name or a pattern such as *.in.
    """
    with suppress(OSError):
        entries = sorted(set(folder.iterdir()) - _OURS)
        for entry in (each for each in entries if not is_clutter(each)):
            if entry.name in words and entry.is_dir() and not entry.is_symlink():
                yield from _named_in(entry, words, text)
            elif is_source(entry):
                is_named = entry.stem in words or f"{folder.name}.*" in words
                yield from [entry] * (is_named and entry.is_file())
            elif entry.suffix and (entry.name in text or f"*{entry.suffix}" in text):
                yield entry
