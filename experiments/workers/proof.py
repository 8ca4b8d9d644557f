"""A process that tries to write each file that it is given, to show which writes are refused."""

import sys
from contextlib import suppress
from pathlib import Path


def main() -> None:
    for name in reversed(sys.argv[1:]):
        with suppress(PermissionError):
            Path(name).touch()
