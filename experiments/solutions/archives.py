"""Unpacking what is to be read of a zip file, into a scratch folder and nowhere else."""

import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from experiments.solutions.blocks import MOST_BYTES, data_named
from experiments.solutions.contents import SUFFIXES
from experiments.solutions.found import UnreadableError
from experiments.text.display import numbered
from experiments.text.files import encoding_of

MOST_UNPACKED = 1_000_000_000  # bytes, for a zip and those inside it together
MOST_ENTRIES = 50_000
DEEPEST = 3  # zips, one inside another
ZIP = ".zip"
_UTF8_FLAG = 0x800
_READ = (*SUFFIXES, ZIP, ".yml")
_MADE_BY_PROGRAMS = {
    *("__pycache__", "__MACOSX", "node_modules", "site-packages", "venv", "CMakeFiles"),
    *("Thumbs.db", "desktop.ini"),
}
_IN_AN_ENVIRONMENT = {"bin", "etc", "include", "Include", "lib", "Lib", "lib64", "Scripts", "share"}


def is_clutter(path: Path) -> bool:
    """Hidden, or made by a program."""
    if path.name in _IN_AN_ENVIRONMENT:
        return os.path.exists(path.with_name("pyvenv.cfg"))  # noqa: PTH110 - this never raises
    return path.name.startswith(".") or path.name in _MADE_BY_PROGRAMS


@dataclass
class Unpacker:
    """A file that is never read becomes an empty one, so that its name is still there."""

    scratch: Path
    size: int = MOST_UNPACKED  # that may still be unpacked
    entries: int = MOST_ENTRIES
    problems: dict[Path, str] = field(default_factory=dict)  # why a file was left empty

    def unpack(self, path: Path, depth: int) -> Path:
        """Returns a new folder. `depth` is 1 for a zip that is inside no other."""
        if depth > DEEPEST:
            raise UnreadableError(f"zips are opened at most {DEEPEST} deep, one inside another")
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        with _naming_damage(), zipfile.ZipFile(path) as archive:
            members = dict(_empty_files(archive, folder))
            read = {path: m for path, m in members.items() if path.suffix.lower() in _READ}
            self._fill(archive, read)
            # A data file is found if its name stands in the code.
            code = (each for each in read if each.suffix.lower() in SUFFIXES)
            is_named = data_named("\n".join(c.read_text("utf-8", "replace") for c in code))
            data = {path: members[path] for path in members.keys() - read if is_named(path)}
            with suppress(UnreadableError):
                self._fill(archive, data)
        return folder

    def _fill(self, archive: zipfile.ZipFile, members: dict[Path, zipfile.ZipInfo]) -> None:
        for target, member in members.items():
            if member.file_size > MOST_BYTES and target.suffix.lower() not in (ZIP, ".yml"):
                self.problems[target] = f"it has {member.file_size:,} bytes, and the limit is 5 MB"
        members = {target: each for target, each in members.items() if target not in self.problems}
        size = sum(member.file_size for member in members.values())  # no more than that is read
        if size > self.size or len(members) > self.entries:
            raise UnreadableError(
                f"it holds {len(members):,} files to read, of {size:,} bytes, and the limit for "
                f"a zip and those inside it is {MOST_ENTRIES:,} files and "
                f"{MOST_UNPACKED // 10**9} GB"
            )
        self.size -= size
        self.entries -= len(members)
        for target, member in members.items():
            try:
                with _naming_damage(), archive.open(member) as content, target.open("wb") as file:
                    shutil.copyfileobj(content, file)
            except UnreadableError as error:
                self.problems[target] = str(error)


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except RuntimeError:  # also for a method of compression that Python lacks
        raise UnreadableError("it has a password or an unusual compression; zip it again") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise UnreadableError(f"it is a damaged zip ({error})") from None
    except OSError as error:
        raise UnreadableError(f"it cannot be unpacked: {error.strerror or error}") from None


def _empty_files(archive: zipfile.ZipFile, folder: Path) -> Iterator[tuple[Path, zipfile.ZipInfo]]:
    """Make the zip's folders and files, with nothing in them. Clutter is one empty folder."""
    environments_first = sorted(archive.infolist(), key=lambda m: "pyvenv.cfg" not in m.filename)
    decoded = _unmarked_names(environments_first)
    for member in environments_first:
        name, target = decoded.get(member, member.filename).replace("\\", "/"), folder
        for part in (part for part in name.split("/") if part.strip(".")):
            if is_clutter(target := target / _plain(part)):
                name = "/"
                break
        with suppress(OSError):  # a file has the name of a folder, or the path is too long
            (target if name.endswith("/") else target.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/") and target != folder:
                names = map(target.with_stem, numbered(target.stem))
                free = next(each for each in names if not each.exists())
                free.touch()
                yield free, member


def _unmarked_names(members: list[zipfile.ZipInfo]) -> dict[zipfile.ZipInfo, str]:
    """Python takes a name for code page 437, unless the zip marks it or has it in Unicode too."""
    unmarked = {
        member: member.orig_filename.encode("cp437")
        for member in members
        if not member.flag_bits & _UTF8_FLAG and Path(member.filename) == Path(member.orig_filename)
    }
    encoding = encoding_of(b"\n".join(unmarked.values()))
    return {member: name.decode(encoding, "replace") for member, name in unmarked.items()}


def _plain(part: str) -> str:
    """A name that cannot be a drive, and is not too long for the file system."""
    part = re.sub(r'[<>:"|?*]', "_", part) if os.name == "nt" else part
    return part if len(part.encode()) <= 240 else f"{part[:40]}~{part[-20:]}"
