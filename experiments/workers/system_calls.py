"""A seccomp filter that keeps sandboxed code from changing files in ways that Landlock allows.

The filter cannot see which file is meant. So every change of a mode, an owner or a date is skipped
but reported as a success, since code that only copies its own files makes those calls too.
"""

import errno
import os
from typing import Any

_TRUNCATION_ABI = 3  # from this version on, Landlock itself guards against truncation
_SKIPPED = "fchmod chown fchown lchown fchownat utime utimes futimesat"
_ATTRIBUTES = "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
# Newer than most copies of libseccomp. Their numbers are the same on all common processors.
_FCHMODAT2, _SETXATTRAT, _REMOVEXATTRAT = 452, 463, 466


def system_call_filter(landlock_abi: int, allowed_mode: int | None) -> Any:
    """Build the seccomp filter. Calling its `load` applies it to the calling thread.

    Under the filter a file may be given `allowed_mode`, and no other mode.
    """
    try:
        import pyseccomp as seccomp
    except RuntimeError:
        raise OSError("the library libseccomp is not installed") from None
    rules = seccomp.SyscallFilter(seccomp.ALLOW)

    def answer(number: int, calls: list[str] | list[int], *when: Any) -> None:
        for call in calls:
            rules.add_rule(seccomp.ERRNO(number), call, *when)

    answer(0, _SKIPPED.split())
    answer(0, [_FCHMODAT2])
    for call, place in (("chmod", 1), ("fchmodat", 2)):
        answer(0, [call], *([seccomp.Arg(place, seccomp.NE, allowed_mode)] if allowed_mode else []))
    # Path.touch first sets the date to now, and makes the file only if that fails.
    answer(errno.EPERM, ["utimensat"], seccomp.Arg(1, seccomp.NE, 0), seccomp.Arg(2, seccomp.EQ, 0))
    answer(0, ["utimensat"], seccomp.Arg(1, seccomp.NE, 0), seccomp.Arg(2, seccomp.NE, 0))
    answer(0, ["utimensat"], seccomp.Arg(1, seccomp.EQ, 0))
    answer(errno.ENOTSUP, _ATTRIBUTES.split())  # one of them holds the file's access list
    answer(errno.ENOSYS, [_SETXATTRAT, _REMOVEXATTRAT])
    answer(errno.ENOSYS, ["io_uring_setup"])  # it would make such calls unseen
    if landlock_abi < _TRUNCATION_ABI:
        answer(errno.EACCES, ["truncate"])
        answer(errno.ENOSYS, ["openat2"])
        mask = os.O_ACCMODE | os.O_TRUNC
        for call, place in (("open", 1), ("openat", 2)):
            for access in (os.O_RDONLY, os.O_ACCMODE):  # the two that do not ask to write
                flags = seccomp.Arg(place, seccomp.MASKED_EQ, mask, access | os.O_TRUNC)
                answer(errno.EACCES, [call], flags)
    return rules
