"""Building a solution, and telling a fault of the file from one of this machine's toolchain."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from experiments.solutions.compiled.language import Build, Language, Words
from experiments.solutions.found import MachineError, UnreadableError
from experiments.solutions.syntax import parse
from experiments.text.files import replace_file

T = TypeVar("T")

BUILDS = "builds"  # the one folder beside its description in which a worker may write
_NO_CHECKS = "it could not be built with our step counters and bounds checks, so none were used"


@dataclass(frozen=True)
class Built:
    command: Words
    counts: bool
    notes: list[str]
    digest: str  # of all that the build made, and so of every header or class that went into it
    compiled_by: str


def build_once(language: Language, job: Build) -> Built:
    """The build outlasts this worker."""
    job.folder.mkdir(parents=True, exist_ok=True)
    return Built(**_saved(job.folder / "built", lambda: asdict(_build(language, job))))


def _build(language: Language, job: Build) -> Built:
    try:
        return _attempt(language, job)
    except UnreadableError:
        scratch = job.folder.parent
        can_count = _saved(scratch / language.name, partial(_try_toolchain, language, scratch))
        # Where counting takes edits of ours, only a build without them can blame the file.
        if not job.counted or job.diagnoses or (can_count and language.has_checks):
            raise
    return _attempt(language, replace(job, counted=False, notes=[_NO_CHECKS]))


def _attempt(language: Language, job: Build) -> Built:
    command = language.build(job)
    made = b"".join(path.read_bytes() for path in sorted(job.folder.rglob("*")) if path.is_file())
    return Built(command, job.counted, job.notes, hashlib.sha256(made).hexdigest(), job.compiled_by)


def _try_toolchain(language: Language, scratch: Path) -> bool:
    """Build a solution of our own. True if that works with counters too."""
    root, folder = parse(language.sample, language.grammar), Path(tempfile.mkdtemp(dir=scratch))
    job = partial(Build, language.sample, root, next(language.functions(root)), folder, folder)
    for counted in (True, False):
        try:
            language.build(job(counted=counted, with_setup=False))
        except UnreadableError as error:
            fault = error
        else:
            return counted
    if isinstance(fault, MachineError):
        raise fault
    raise MachineError(f"this machine cannot build even our own {language.name} sample: {fault}")


def _saved(path: Path, work: Callable[[], T]) -> T:
    if not path.exists():
        replace_file(path, json.dumps(work()).encode())
    result: T = json.loads(path.read_bytes())
    return result
