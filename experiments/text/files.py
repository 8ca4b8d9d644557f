"""Read text files in any common encoding, and write files without losing earlier contents."""

import hashlib
import io
import os
import secrets
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from experiments.text.display import print_error, printable

# Left to choose among all that it knows, chardet takes a Western "4,50 €" for Hebrew.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030", "big5", "cp932", "euc_kr"),
    *("koi8-r", "cp437", "cp866", *(f"cp{page}" for page in range(1250, 1258))),
)
DRAFT_PREFIX = ".guessbench-draft-"


def encoding_of(content: bytes) -> str:
    import chardet  # slow to import, and most commands read no file

    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, compat_names=False
    )
    return found["encoding"] or "utf-8"


def decode(content: bytes, encoding: str = "") -> str:
    """Decode a file's bytes, guessing the encoding if none is given. All line ends become LF."""
    return io.TextIOWrapper(io.BytesIO(content), encoding or encoding_of(content), "replace").read()


def content_hash(path: Path) -> str:
    """Return the SHA-256 of a file in hex, or "" if the path is not a readable file."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def save(path: Path, content: bytes) -> Path:
    """Write a file that the user has named, and return the path that was really written.

    An existing file is kept as NAME.old1, unless the new content only adds to it. If the path
    cannot be written, as when Excel has it open, the content goes to NAME.new1 or else to a
    temporary folder.
    """
    try:
        _put_in_place(path.resolve() if path.is_symlink() else path, content)
    except OSError as error:
        try:
            replace_file(instead := _unused(path, "new"), content, like=path)
        except OSError:
            instead = Path(tempfile.mkdtemp(prefix="guessbench-saved-"), path.name)
            replace_file(instead, content)
        why = error.strerror or error
        print_error(printable(f"{path} cannot be written ({why}), so this is saved as {instead}."))
        return instead
    return path


def _put_in_place(path: Path, content: bytes) -> None:
    # Excel and LibreOffice mark an open file so. Their next save would overwrite ours.
    if any(path.with_name(lock).exists() for lock in (f"~${path.name}", f".~lock.{path.name}#")):
        raise OSError("it is open in another program")
    path.parent.mkdir(exist_ok=True)
    if not path.exists() or content.startswith(path.read_bytes()):
        return replace_file(path, content)
    old = path.rename(_unused(path, "old"))
    try:
        replace_file(path, content, like=old)
    except OSError:
        old.rename(path)
        raise
    return print_error(printable(f"The earlier {path} is kept as {old}."))


def copy_into(folder: Path, files: Sequence[Path], most_bytes: float) -> dict[Path, Path]:
    """Copy files into `folder`, and return the path of each copy, by its original.

    The files keep their relative places, and the name of their common folder. Any that is
    unreadable or larger than `most_bytes` is left out.
    """
    top, copies = Path(os.path.commonpath([file.parent for file in files] or [folder])).parent, {}
    for file in files:
        with suppress(OSError):
            if file.is_file() and file.stat().st_size <= most_bytes:
                (copy := folder / file.relative_to(top)).parent.mkdir(parents=True, exist_ok=True)
                copies[file] = Path(shutil.copy(file, copy))
    return copies


def _unused(path: Path, word: str) -> Path:
    names = (path.with_stem(f"{path.stem}.{word}{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def replace_file(path: Path, content: bytes, like: Path | None = None, mode: int = 0o666) -> None:
    """Write a file atomically: afterwards either the old file or the whole new one is there.

    The new file gets the permissions of `like`, or by default of the old file, or else `mode`.
    """
    draft, like = path.with_name(DRAFT_PREFIX + secrets.token_hex(8)), like or path
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            if like.is_file():  # before there is anything in it to read
                with suppress(OSError, LookupError, AttributeError):  # Windows has no groups
                    shutil.chown(draft, group=like.stat().st_gid)
                shutil.copystat(like, draft)
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
