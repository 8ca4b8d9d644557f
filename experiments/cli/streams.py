"""Keep a command running when its output is closed early, as by `guessbench ... | head`.

The command must still write its files and return its true exit status.
"""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

_READER_GONE = (errno.EPIPE, errno.EINVAL)  # Windows gives the second
_LIKE = str.maketrans({"×": "x", "µ": "u", "±": "+/-"})


def _in_ascii(error: Any) -> tuple[str, int]:
    """Handle an encoding error by spelling in ASCII what a terminal cannot show, as "x" for "×".

    The usual backslash escape would turn "×2.99" into something that reads as 72.99.
    """
    lacking = error.object[error.start : error.end].translate(_LIKE)
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


codecs.register_error(__name__, _in_ascii)


class _Stream:
    """A text stream that remembers its first write error instead of raising it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None  # after an error, all output is discarded
        if hasattr(stream, "reconfigure"):  # a terminal that lacks a character is no reason to stop
            stream.reconfigure(errors=__name__)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._keeping_errors():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._keeping_errors():
            self._stream.flush()

    @contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError):  # or Python would meet the same error again as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            self.error = self.error or error


@contextmanager
def lasting_streams() -> Iterator[None]:
    """Wrap standard output and error so that a failed write does not raise.

    A stream that was never open, which Python gives as None, is replaced by a dummy.
    """
    output, messages = (_Stream(each or io.StringIO()) for each in (sys.stdout, sys.stderr))
    with redirect_stdout(output), redirect_stderr(messages):
        yield


def output_is_unread() -> bool:
    """Return whether writing to standard output has failed, so that a command may stop printing."""
    return getattr(sys.stdout, "error", None) is not None


def finish_output() -> None:
    """Raise any error that writing to standard output has met, except for a closed pipe."""
    sys.stdout.flush()
    if (error := getattr(sys.stdout, "error", None)) and error.errno not in _READER_GONE:
        raise error
