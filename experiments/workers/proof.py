"""A process that tries to change each file that it is given, to show which changes are stopped."""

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
