"""Variants: solvers that the user has labelled, in a study file or in a dict from Python."""

import os
import reprlib
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from experiments.text.display import printable
from solvers.inputs import InputError
from solvers.registry import get

KEYS = ("file", "entry", "flags", "python", "program")
MOST_BYTES = 100_000
LONGEST_LABEL = 100
_QUOTE_THE_LABEL = 'a label with a space, a dot or a + needs quotes, as in ["Python 3.14"]'
_HOW_TO_WRITE = (
    'each label stands once, and labels and values need quotes, as in ["Python 3.14"] and '
    'file = "mine.py". They must be straight quotes, and single ones round a backslash'
)


@dataclass(frozen=True)
class Variant:
    """A solver that the user has labelled, in a study file or a dict, with its settings."""

    label: str
    source: object  # a file's path, or a function
    entry: str = ""
    flags: str = ""
    python: str = ""
    program: str = ""
    study: Path | None = None  # the file that describes it

    @property
    def folder(self) -> Path:
        """The folder in which this solver's file and program are sought: its study file's."""
        return self.study.parent if self.study else Path()


@contextmanager
def errors_about(label: object) -> Iterator[None]:
    """Put a variant's label in front of the message of any InputError in the `with` block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"[{printable(str(label), LONGEST_LABEL)}]: {error}") from None


def with_studies_read(solutions: Iterable[object]) -> list[object]:
    """Return the solutions, with each .toml study file replaced by the solvers that it lists."""
    read: list[object] = []
    for each in solutions:
        is_study = isinstance(each, str | os.PathLike) and Path(each).suffix.lower() == ".toml"
        read += read_study(Path(str(each))) if is_study else [each]
    labels = [each.label.casefold() for each in read if isinstance(each, Variant)]
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise InputError(f"two solvers have the label {twice[0]!r}, apart from case; rename one")
    return read


def read_study(path: Path) -> list[Variant]:
    if not path.is_file():
        raise InputError(f"there is no study file {str(path)!r}; check the path")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over 100 kB, which is the limit for a study file")
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in UTF-8, as TOML must be; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}; {_HOW_TO_WRITE}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply; a study has only labels and keys") from None
    if not tables:
        raise InputError(f'{path} names no solver; write a [label], and under it file = "mine.py"')
    for key, table in tables.items():
        if not isinstance(table, dict):
            raise InputError(
                f"{path}: {key!r} is no solver; each solver starts with one [label], and "
                "settings of the run, such as --repeats, go on the command line"
            )
    return [variant_of(label, table, path) for label, table in tables.items()]


def variant_of(label: object, given: object, study: Path | None = None) -> Variant:
    """Validate one labelled solver from a study file or a dict, and return it as a Variant.

    `given` is a file, a function, or a dict of settings such as {"file": "a.c", "flags": "-O3"}.
    """
    with errors_about(label):
        if not (isinstance(label, str) and label.strip() and label.isprintable()):
            raise InputError("a label must be one line of text")
        if len(label) > LONGEST_LABEL:
            raise InputError(f"a label may have {LONGEST_LABEL} characters; shorten it")
        if _names_a_built_in(label.strip()):
            raise InputError("that is the name of a built-in solver; choose another label")
        if not isinstance(given, Mapping):
            return Variant(label.strip(), given)
        settings = {key: _text_of(key, value) for key, value in given.items()}
        if not settings.get("file"):
            raise InputError('it has no file; add a line such as file = "mine.py"')
        if "{n}" in settings.get("entry", ""):
            raise InputError('an entry takes n without braces, as in "window(n, 16)"')
        if settings.get("program") and (others := set(settings) - {"file", "program"}):
            raise InputError(f"`program` is the whole command, so {min(others)} has no effect")
        return Variant(label.strip(), settings.pop("file"), study=study, **settings)


def _names_a_built_in(label: str) -> bool:
    with suppress(InputError):
        return bool(get(label))
    return False


def _text_of(key: object, value: object) -> str:
    if key not in KEYS:
        cure = _QUOTE_THE_LABEL if isinstance(value, Mapping) else f"the keys are {', '.join(KEYS)}"
        raise InputError(f"{key!r} is no key of a solver; {cure}")
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{key} must be one text in quotes, not {reprlib.repr(value)}")
    return str(os.fspath(value))
