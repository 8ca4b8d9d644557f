"""Save and restore a worker's folder, so that no call of a solver finds an earlier call's files."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


class Snapshot:
    """The folders and files under one folder, with their contents."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._stamps = self._stamps_now()
        self._contents = {path: path.read_bytes() for path in self._stamps if path.is_file()}

    def restore(self) -> None:
        """Put the folder back as it was: remove new files, and rewrite changed or removed ones."""
        if (now := self._stamps_now()) == self._stamps:
            return
        for path in (path for path in now if now[path] != self._stamps.get(path)):
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()
        for path in (path for path in self._stamps if not os.path.lexists(path)):
            with suppress(OSError):
                if path in self._contents:
                    path.write_bytes(self._contents[path])
                    os.utime(path, (0, 0))  # so that a write within the clock's tick shows too
                else:
                    path.mkdir()
        self._stamps = self._stamps_now()

    def _stamps_now(self) -> dict[Path, tuple[int, ...]]:
        """Map each path in the folder, parents first, to a stamp that a write would change."""
        stamps: dict[Path, tuple[int, ...]] = {}
        for parent, folders, files in os.walk(self._top):
            stamps |= {Path(parent, name): () for name in folders}
            for path in (Path(parent, name) for name in files):
                with suppress(OSError):
                    about = path.lstat()
                    stamps[path] = about.st_mtime_ns, about.st_size, about.st_ino
        return stamps
