"""run.json: what was asked for, and on which machine. It names no host, user or absolute path."""

import json
import os
import platform
import subprocess
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from datetime import UTC, datetime
from importlib import metadata
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Any

import experiments
from experiments.measure.settings import Settings
from experiments.text.files import decode, replace_file
from experiments.workers.protocol import ENVIRONMENT
from solvers.inputs import InputError

FILE = "run.json"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class SolverRecord:
    """What run.json records about one solver: its name, its file and how it was built."""

    name: str
    claimed: str
    limit: int
    # For a user's solution: its file as seen from the folder, its function and its line.
    file: str | None = None
    entry: str | None = None
    line: int | None = None
    sha256: str | None = None  # of its code, and of the data that it names
    caveat: str = ""  # why its growth must not be named
    timing: str = ""  # why each call is timed cold
    build: str | None = None  # a hash of what was compiled, or of a program's files
    command: str | None = None  # that compiled it, or that runs its program; without folders
    keeps_answers: bool = False  # they outlive its process, so its times are those of lookups
    flags: str | None = None  # a variant's own, for the compiler
    version: str | None = None  # of its compiler or runtime, or of a variant's own Python
    is_program: bool = False  # each call is a process, so its time holds its start
    is_labelled: bool = False  # the user chose its name
    study: str | None = None  # the study file that describes it, as seen from the folder
    is_translated: bool = False  # it is Python 2, so its time holds work of ours

    def changes_in(self, now: "SolverRecord") -> list[str]:
        """List how a later record of the same solver differs, as in its code or its flags."""
        parts = {
            "its code or a file that it uses": (self.sha256, now.sha256),
            "its entry": (self.entry, now.entry),
            "its flags": (self.flags, now.flags),
            "the version of its compiler or Python": (self.version, now.version),
            "its command": (self.command, now.command),
            "its executable": (self.build, now.build),
        }
        return [part for part, (saved, found) in parts.items() if saved != found]

    def refuse_if_changed(self, now: "SolverRecord") -> None:
        if changes := self.changes_in(now):
            raise InputError(
                f"{self.name} has changed since the run began, in {changes[0]}; start a new run"
            )


@dataclass(frozen=True)
class Machine:
    cpu: str
    cores: int | None
    system: str
    python: str

    def __str__(self) -> str:
        return f"{self.cpu}, {self.cores} cores, {self.system}, {self.python}"


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    seed: int
    solvers: tuple[SolverRecord, ...]
    machine: Machine
    versions: dict[str, str]
    commit: str | None
    started: str
    ended: str | None = None
    samples: int | None = None  # the rows of timings.csv when it ended
    baseline: str | None = None  # if one was named
    environment: dict[str, str] | None = None  # the variables that we set for every solver


def new_manifest(settings: Settings, seed: int, records: tuple[SolverRecord, ...]) -> Manifest:
    versions = {"guessbench": experiments.__version__, "python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in ("numpy", "pandas", "matplotlib")}
    about = this_machine(), versions, _commit(), now()
    return Manifest(settings, seed, records, *about, environment=ENVIRONMENT)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    content = {"format_version": FORMAT_VERSION, **asdict(manifest)}
    replace_file(folder / FILE, json.dumps(content, indent=2).encode() + b"\n")


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE
    if not path.is_file():
        raise InputError(f"{folder} has no {FILE}; name a folder that `guessbench run` wrote")
    try:
        saved = json.loads(decode(path.read_bytes()))
        if saved["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has format_version {saved['format_version']}, and this guessbench reads "
                f"up to {FORMAT_VERSION}; upgrade guessbench"
            )
        asked, machine = saved["settings"], saved["machine"]
        sizes = tuple(map(int, asked["sizes"])) if asked["sizes"] else None
        budget, timeout = float(asked["budget"]), float(asked["timeout"])
        return Manifest(
            Settings(budget, timeout, sizes, asked["quick"], int(asked.get("repeats", 0))),
            int(saved["seed"]),
            tuple(map(_solver_record, saved["solvers"])),
            Machine(machine["cpu"], machine["cores"], machine["system"], machine["python"]),
            dict(saved["versions"]),
            saved["commit"],
            str(saved["started"]),
            saved["ended"],
            saved.get("samples"),
            saved.get("baseline"),
            saved.get("environment"),
        )
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not JSON ({error.msg})") from None
    except KeyError as error:
        raise InputError(f"{path} lacks the key {error}") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"{path} holds a value of the wrong kind: {error}") from None


def _solver_record(saved: dict[str, Any]) -> SolverRecord:
    optional = {
        each.name: saved[each.name] for each in fields(SolverRecord)[3:] if each.name in saved
    }
    return SolverRecord(str(saved["name"]), str(saved["claimed"]), int(saved["limit"]), **optional)


def common_ending(a: Path, b: Path) -> int:
    """How many of their last parts two paths share."""
    return sum(takewhile(bool, map(eq, reversed(a.parts), reversed(b.parts))))


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def this_machine() -> Machine:
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return Machine(_cpu(), os.cpu_count(), f"{platform.system()} {platform.machine()}", python)


def _cpu() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _commit() -> str | None:
    """Return guessbench's own git commit, with "-dirty" if edited, or None outside a checkout."""
    root = Path(experiments.__file__).parent.parent

    def git(*words: str) -> str:
        return subprocess.check_output(
            ["git", *words], cwd=root, text=True, stderr=subprocess.DEVNULL
        ).strip()

    if (root / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            changed = git(
                "status", "--porcelain", "--", "solvers", "experiments", "scripts", "guessbench.py"
            )
            return git("rev-parse", "HEAD") + ("-dirty" if changed else "")
    return None
