"""Give each student their own worker processes, in a sandbox with a copy of their own files."""

import math
import os
import platform
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from experiments.marking.request import CheckRequest
from experiments.marking.rights import installed, users_environment, why_not_confined
from experiments.marking.students import Student
from experiments.solutions.blocks import MOST_BYTES, rough_text
from experiments.solutions.compiled.building import BUILDS
from experiments.solutions.compiled.c import FLAGS
from experiments.solutions.files import UserFile
from experiments.solutions.needs import needed_by
from experiments.solutions.python.neighbours import IN_A_CLASS
from experiments.text.display import print_error, printable
from experiments.text.files import copy_into
from experiments.workers.confinement import Rights
from experiments.workers.pool import Workers
from experiments.workers.worker import Setting
from solvers.inputs import InputError

MOST_WRITTEN = 100 * 10**6  # bytes, so that no student fills the disk
# A check uses every core already, and reports no times.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_LOCKS_IN_SHARED_MEMORY = re.compile(r"multiprocessing|concurrent|joblib")


@dataclass(frozen=True)
class Place:
    """One student's files, and the worker processes that run their code."""

    files: list[UserFile]
    needed: list[Path]
    workers: Workers


class Surroundings:
    def __init__(self, students: Sequence[Student], request: CheckRequest, scratch: Path) -> None:
        """Set up the sandbox in which the students' code runs.

        If it does not work here, raise InputError for a class, but only warn for a single file.
        """
        handed_in = [each for each in students if not each.is_a_function]
        files = [file for each in handed_in for file in each.files]
        self._named = [each.files[0].path.resolve() for each in handed_in if each.files[0].is_named]
        self.is_class = len(set(self._named)) > 1 or not all(file.is_named for file in files)
        self._scratch = scratch
        self._environment = {
            name: text for name, text in users_environment().items() if name not in FLAGS
        }
        self._rights: Rights | None = None
        if files and not request.unconfined:
            self._confine(request, next((file.program for file in files if file.program), ()))
        self._environment |= _ONE_THREAD
        if self.is_class:
            self._environment[IN_A_CLASS] = "1"

    def _confine(self, request: CheckRequest, program: Sequence[str]) -> None:
        words = (each for each in request.targets if isinstance(each, str | os.PathLike))
        targets = [*map(Path, words), *(self._named if self.is_class else ())]
        why = "guessbench has no sandbox for Windows"
        if sys.platform != "win32":
            rights, environment = installed(targets, program, not self.is_class, self._scratch)
            why = printable(why_not_confined(rights, environment, self._scratch))
        if not why:
            self._rights, self._environment = rights, environment
        elif self.is_class:
            raise InputError(
                f"no sandbox can keep the students' code from your files here ({why}); "
                f"{_where_it_works()}, or give --unconfined to run it with your rights"
            )
        else:
            print_error(f"warning: the code runs with your own rights, without a sandbox ({why})")

    def needed_by(self, student: Student) -> list[Path]:
        return needed_by(student.files, self._named if self.is_class else ())

    @contextmanager
    def of(self, student: Student, cancelled: Event) -> Iterator[Place]:
        """Copy a student's files and set up their workers, for the length of a `with` block."""
        with TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as name:
            own, setting, files = (
                Path(name),
                Setting(self._environment, most_written=MOST_WRITTEN),
                student.files,
            )
            needed = self.needed_by(student)
            if student.is_a_function:  # the user's own code
                setting = Setting()
            elif self._rights or self.is_class:
                setting = self._setting(student, own)
                most_bytes = math.inf if files[0].program else MOST_BYTES
                copies = copy_into(own / "files", needed, most_bytes)
                files = [replace(f, path=copies.get(f.path.resolve(), f.path)) for f in files]
                needed = list(copies.values())
            with Workers(own, cancelled=cancelled, setting=setting) as workers:
                yield Place(files, needed, workers)

    def _setting(self, student: Student, own: Path) -> Setting:
        (builds := own / BUILDS).mkdir()
        environment = self._environment | {"XDG_CACHE_HOME": str(builds)}
        if packages := node_packages(student):
            search = filter(None, (str(packages), environment.get("NODE_PATH")))
            environment["NODE_PATH"] = os.pathsep.join(search)
        if not (shared := self._rights):
            return Setting(environment, most_written=MOST_WRITTEN)
        code = (rough_text(file.path) for file in student.files if not file.skip)
        locks = [Path("/dev/shm")] if any(map(_LOCKS_IN_SHARED_MEMORY.search, code)) else []
        readable = *shared.readable, own, *filter(None, [packages])
        writable = *shared.writable, builds, *locks
        rights = replace(shared, readable=readable, writable=writable)
        return Setting(environment, rights, MOST_WRITTEN)


def _where_it_works() -> str:
    if "microsoft" in platform.release().lower():  # Landlock's rights fail on Windows's own drives
        return "in WSL, keep guessbench, its Python and TMPDIR in Linux's folders, not under /mnt"
    return "check the class on Linux, or on Windows in WSL"


def node_packages(student: Student) -> Path | None:
    """Return the node_modules folder nearest above the student's JavaScript, if there is one."""
    scripts = (file.path.resolve() for file in student.files if file.path.suffix.endswith("js"))
    folders = (up / "node_modules" for path in scripts for up in path.parents)
    return next((each for each in folders if each.is_dir() and not each.is_symlink()), None)
