"""Start a process in a sandbox: Landlock on Linux, or Seatbelt on macOS.

The process may use only the files in its `Rights`. It cannot open a connection or signal another
process, as far as the system can enforce that.
"""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from experiments.workers.system_calls import system_call_filter

T = TypeVar("T")

# Rights that py-landlock has no names for yet, as (first version of Landlock, bits).
_NAMED_SOCKETS, _UDP = (9, 1 << 16), (10, 1 << 2 | 1 << 3)
_DROP_CAPABILITY = 24  # PR_CAPBSET_DROP; capabilities would let root read our environment in /proc
_OWN_PROGRAM = 0o700  # the mode that a linker gives its output under our umask
_SEATBELT = """(version 1) (allow default)
(deny network* file-write* file-read-data appleevent-send lsopen)
(deny signal process-info*) (allow signal process-info* (target self) (target same-sandbox))
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow file-read-data (literal "/") (subpath "/dev/fd"))
(allow file-write-data (subpath "/dev/fd"))
"""


@dataclass(frozen=True)
class Rights:
    """The paths that a sandboxed process may use. A folder includes all that is in it."""

    readable: tuple[Path, ...]
    writable: tuple[Path, ...]
    listable: tuple[Path, ...] = ()
    builds_programs: bool = False  # it compiles code, so it must be able to make a file executable


def confined(start: Callable[..., T], words: Sequence[str], rights: Rights) -> T:
    """Start the command `words` in a sandbox with these rights, and return what `start` returns.

    `start` is a function such as `subprocess.Popen`. Raise OSError if this system has no sandbox.
    """
    if sys.platform == "darwin":
        return start([*seatbelt_words(rights), *words])
    # Landlock binds the thread that asks for it, and whatever that thread then starts.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_bind_this_thread, rights).result()
        return thread.submit(start, words, umask=0o777 - _OWN_PROGRAM).result()


def seatbelt_words(rights: Rights) -> list[str]:
    """Return the start of a command that runs a program in macOS's sandbox.

    The paths are passed as parameters, so that no file name can be read as a rule.
    """
    rules = [
        *(("file-read-data", "subpath", path) for path in rights.readable),
        *(("file-read-data", "literal", path) for path in rights.listable),
        *(("file-read-data file-write*", "subpath", path) for path in rights.writable),
    ]
    words, profile = ["/usr/bin/sandbox-exec"], _SEATBELT
    for index, (operations, extent, path) in enumerate(rules):
        profile += f'(allow {operations} ({extent} (param "P{index}")))\n'
        words += ["-D", f"P{index}={path.resolve()}"]
    return [*words, "-p", profile]


def _bind_this_thread(rights: Rights) -> None:
    if sys.platform != "linux":
        raise OSError("this system has neither Landlock nor Seatbelt")
    import py_landlock as landlock
    from py_landlock import AccessFs, abi, libc, prctl

    try:
        version = landlock.get_abi_version()
    except landlock.LandlockError as error:
        raise OSError(str(error)) from None
    calls = system_call_filter(version, _OWN_PROGRAM if rights.builds_programs else None)
    handled = landlock.RulesetAttr(
        int(abi.get_supported_fs(version)) | _NAMED_SOCKETS[1] * (version >= _NAMED_SOCKETS[0]),
        int(abi.get_supported_net(version)) | _UDP[1] * (version >= _UDP[0]),
        abi.get_supported_scope(version),
    )
    reading = AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.READ_DIR
    writing = handled.handled_access_fs & ~int(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK)
    of_a_file = AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    ruleset = landlock.create_ruleset(handled)
    for paths, access in (
        (rights.readable, reading),
        (rights.writable, writing),
        (rights.listable, AccessFs.READ_DIR),
    ):
        for path in paths:
            with suppress(FileNotFoundError, PermissionError):
                handle = os.open(path, os.O_PATH)
                rule = landlock.PathBeneathAttr(access if path.is_dir() else access & of_a_file)
                rule.parent_fd = handle
                landlock.add_rule(ruleset, rule)
                os.close(handle)
    for capability in range(3, 64):  # root keeps only its access to files, which is bound above
        libc.get_prctl()(_DROP_CAPABILITY, capability, 0, 0, 0)
    prctl.set_no_new_privs()
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)
    calls.load()
