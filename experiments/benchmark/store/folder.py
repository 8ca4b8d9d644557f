"""Choose a run's result folder, and lock it so that only one run writes there."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from experiments.benchmark.store import manifest
from experiments.text.files import DRAFT_PREFIX
from solvers.inputs import InputError

RESULTS = Path("results")
_LOCK = ".guessbench.lock"


def new_folder() -> Path:
    """Make a folder results/<UTC time>. Two runs that start in the same second get one each."""
    stamp = manifest.now().replace(":", "")
    for attempt in count(1):
        folder = RESULTS / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        with writing_to(folder):
            RESULTS.mkdir(exist_ok=True)
            with suppress(FileExistsError):
                folder.mkdir()
                break
    return folder


def newest_folder() -> Path:
    started = {}
    for path in RESULTS.glob(f"*/{manifest.FILE}"):
        with suppress(InputError):
            started[path.parent] = manifest.read_manifest(path.parent).started
    if not started:
        raise InputError(f"there is no run in {RESULTS}/; name a folder, or start `guessbench run`")
    return max(started, key=lambda folder: (started[folder], folder))


@contextmanager
def lock_folder(folder: Path, *, resume: bool) -> Iterator[None]:
    """Lock a result folder during a `with` block, or raise InputError if another run has it.

    Unless `resume` is set, the folder must be new or empty. The system releases the lock however
    the process ends.
    """
    lock = FileLock(folder / _LOCK, timeout=0)
    with writing_to(folder):
        if not resume:
            _refuse_if_taken(folder)
            folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"another run is writing to {folder}; let it finish") from None
    try:
        if not resume:
            _refuse_if_taken(folder)  # another run may have come and gone since the first look
        yield
    finally:
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()


def _refuse_if_taken(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; give --out a new folder")
    if (folder / manifest.FILE).exists():
        raise InputError(f"{folder} holds a run; add --resume, or give --out a new folder")
    leftovers = (_LOCK, DRAFT_PREFIX)  # of a run killed before it began
    if folder.exists() and not all(path.name.startswith(leftovers) for path in folder.iterdir()):
        raise InputError(f"{folder} is not empty; give --out a new folder")


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write to {folder} ({error.strerror}); give --out another folder"
        ) from None
