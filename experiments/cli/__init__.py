"""The guessbench command. It imports the other modules only after it can handle Ctrl-C."""

import signal
import sys
from collections.abc import Sequence

FINE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    interrupt = _Interrupt()
    try:
        from experiments.cli.dispatch import dispatch

        return dispatch(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        if interrupt.has_come:  # a library that is interrupted as it loads raises its own error
            return INTERRUPTED
        raise


class _Interrupt:
    """Raises KeyboardInterrupt at the first Ctrl-C, and ignores later ones.

    Stopping takes a moment, and a second Ctrl-C would break off the clean-up.
    """

    def __init__(self) -> None:
        self.has_come = False
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._raise_once)
            sys.unraisablehook = self._listen_again

    def _raise_once(self, *_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self.has_come = True
        raise KeyboardInterrupt

    def _listen_again(self, lost: "sys.UnraisableHookArgs") -> None:
        """Accept Ctrl-C again if the first was lost: Python drops what is raised in a finalizer."""
        if lost.exc_type is KeyboardInterrupt:
            signal.signal(signal.SIGINT, self._raise_once)
        else:
            sys.__unraisablehook__(lost)
