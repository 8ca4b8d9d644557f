"""Build a solution, and if that fails, work out whether its file or the compiler is to blame."""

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

BUILDS = "builds"  # the folder for builds; unlike the rest of its parent, a worker may write here
_NO_CHECKS = "it could not be built with our step counters and bounds checks, so none were used"


@dataclass(frozen=True)
class Built:
    command: Words
    counts: bool
    notes: list[str]
    digest: str  # a hash of all the build's files, so it covers every header or class used
    compiled_by: str


def build_once(language: Language, job: Build) -> Built:
    """Build a solution, or reuse the build that an earlier worker has saved."""
    job.folder.mkdir(parents=True, exist_ok=True)
    return Built(**_saved(job.folder / "built", lambda: asdict(_build(language, job))))


def _build(language: Language, job: Build) -> Built:
    try:
        return _attempt(language, job)
    except UnreadableError:
        scratch = job.folder.parent
        can_count = _saved(scratch / language.name, partial(_try_toolchain, language, scratch))
        # If counting needs our edits to the code, blame the file only if it also fails without.
        if not job.counted or job.diagnoses or (can_count and language.has_checks):
            raise
    return _attempt(language, replace(job, counted=False, notes=[_NO_CHECKS]))


def _attempt(language: Language, job: Build) -> Built:
    command = language.build(job)
    made = b"".join(path.read_bytes() for path in sorted(job.folder.rglob("*")) if path.is_file())
    return Built(command, job.counted, job.notes, hashlib.sha256(made).hexdigest(), job.compiled_by)


def _try_toolchain(language: Language, scratch: Path) -> bool:
    """Build our own sample to test the toolchain, and return whether step counters work too.

    Raise a MachineError if the sample does not build at all.
    """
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
    """Return the JSON saved at `path`, first saving the result of `work` if there is none."""
    if not path.exists():
        replace_file(path, json.dumps(work()).encode())
    result: T = json.loads(path.read_bytes())
    return result
