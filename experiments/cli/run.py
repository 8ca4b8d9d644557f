"""guessbench run: from the flags to a new run, or back into an unfinished one."""

import os
import shlex
import shutil
import subprocess
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from experiments.analyse.results import Results
from experiments.cli import FAILED, INTERRUPTED
from experiments.cli.parser import BUDGET, QUICK_BUDGET, TIMEOUT
from experiments.cli.report import publish
from experiments.measure.protocol import Subject
from experiments.report import write_report
from experiments.run import fill
from experiments.solutions.guests import invite, recall
from experiments.store.folder import claim, new_folder, newest_folder, writing_to
from experiments.store.manifest import (
    Entrant,
    Manifest,
    Settings,
    new_manifest,
    read_manifest,
    this_machine,
    write_manifest,
)
from experiments.text import printable, tell
from solvers.game import InputError
from solvers.registry import Solver, best, get, registered

CORE = "naive,memoized,bottom-up,pruned-k"


def run(args: Namespace) -> int:
    if args.resume:
        folder = args.out or newest_folder()
        manifest = read_manifest(folder)
        _refuse_changes(args, manifest)
        subjects = [
            recall(e, folder) if e.file else Subject.of(get(e.name)) for e in manifest.solvers
        ]
    else:
        chosen = _chosen(args)
        settings, guests = _settings(args, chosen), invite(args.guests)
        folder = args.out or new_folder()
        subjects = [*map(Subject.of, chosen), *(guest.subject for guest in guests)]
        entrants = [Entrant(solver.name, solver.claimed, solver.limit) for solver in chosen]
        entrants += [guest.entrant(folder) for guest in guests]
        manifest = new_manifest(settings, args.seed or 0, tuple(entrants))
    with claim(folder, resume=args.resume):
        if not args.resume:
            with writing_to(folder):
                write_manifest(folder, manifest)
        try:
            fill(folder, manifest, subjects)
            return publish(folder)
        except KeyboardInterrupt:
            _tell_how_to_resume("Interrupted", folder)
            if not manifest.ended:  # or it would take the figures out of a finished report
                with suppress(OSError):
                    write_report(folder, Results.read(folder), plot_format=None)
            return INTERRUPTED
        except BrokenPipeError:
            raise
        except OSError as error:
            _tell_how_to_resume(f"Stopped: {error.strerror}", folder)
            return FAILED


def _chosen(args: Namespace) -> list[Solver]:
    names = CORE if args.solvers is None and args.quick else args.solvers
    wanted = list(registered()) if names is None else [get(name) for name in names.split(",")]
    return [solver for solver in registered() if solver in wanted]


def _settings(args: Namespace, chosen: list[Solver]) -> Settings:
    if args.n:
        # A size past one solver's limit becomes a skipped row. Past every limit, it is a mistake.
        (best() if args.guests else chosen[-1]).admit(args.n[-1])
    budget = args.budget or (QUICK_BUDGET if args.quick else BUDGET)
    return Settings(budget, args.timeout or TIMEOUT, args.n, args.quick)


def _refuse_changes(args: Namespace, manifest: Manifest) -> None:
    if manifest.machine != this_machine():
        raise InputError(
            f"the run began on another machine or Python ({manifest.machine}; this is "
            f"{this_machine()}), so the timings would not compare; start a new run"
        )
    saved = manifest.settings
    named = None if args.solvers is None else [solver.name for solver in _chosen(args)]
    guests = [guest.sha256 for guest in invite(args.guests)] if args.guests else None
    for flag, given, kept in (
        ("--quick", args.quick or None, saved.quick),
        ("--solvers", named, [entrant.name for entrant in manifest.solvers if not entrant.file]),
        ("--with", guests, [entrant.sha256 for entrant in manifest.solvers if entrant.file]),
        ("--n", args.n, saved.sizes),
        ("--budget", args.budget, saved.budget),
        ("--timeout", args.timeout, saved.timeout),
        ("--seed", args.seed, manifest.seed),
    ):
        if given is not None and given != kept:
            raise InputError(f"--resume keeps the saved settings, and {flag} differs; leave it out")


def _tell_how_to_resume(cause: str, folder: Path) -> None:
    as_script = sys.argv[0].endswith("run_all.py")
    program = [sys.executable, sys.argv[0]] if as_script else [sys.argv[0], "run"]
    # By its bare name if that finds the same program; a virtual environment may not be active.
    if shutil.which(Path(program[0]).name) == program[0]:
        program[0] = Path(program[0]).name
    out = f"./{folder}" if str(folder).startswith("-") else str(folder)
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = printable(quote([*program, "--resume", "--out", out]), 5000)
    tell(f"\n{cause}. Every sample taken is saved. To finish the run:\n  {command}")
