"""Test the sandbox from inside: try to change each given file, to show which changes it stops."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path


def main() -> None:
    for path in map(Path, reversed(sys.argv[1:])):
        emptying = partial(os.truncate, path, 0)
        for change in (emptying, partial(path.write_bytes, b"changed"), partial(path.chmod, 0o400)):
            with suppress(OSError):
                change()
