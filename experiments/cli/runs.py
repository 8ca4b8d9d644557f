"""guessbench run and guessbench report."""

import os
import shlex
import shutil
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.report import write_report
from experiments.benchmark.request import RunRequest, open_run
from experiments.benchmark.store.folder import newest_folder
from experiments.benchmark.summary import summary_text
from experiments.cli import FAILED, FINE, INTERRUPTED
from experiments.cli.dispatch import request_of
from experiments.text.display import print_error, printable

_MOST_WARNINGS = 5


def run(args: Namespace) -> int:
    with open_run(request_of(RunRequest, args)) as opened:
        try:
            opened.execute()
            return report_run(opened.folder)
        except KeyboardInterrupt:
            _print_how_to_resume("Interrupted", opened.folder)
            return INTERRUPTED
        except OSError as error:
            _print_how_to_resume(f"Stopped: {error.strerror}", opened.folder)
            return FAILED


def _print_how_to_resume(cause: str, folder: Path) -> None:
    as_script = sys.argv[0].endswith("run_all.py")
    program = [sys.executable, sys.argv[0]] if as_script else [sys.argv[0], "run"]
    if sys.argv[0].endswith("guessbench.py"):
        program = [sys.executable, "-m", "guessbench", "run"]
    # By its bare name if that finds the same program; a virtual environment may not be active.
    if shutil.which(Path(program[0]).name) == program[0]:
        program[0] = Path(program[0]).name
    out = f"./{folder}" if str(folder).startswith("-") else str(folder)
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = printable(quote([*program, "--resume", "--out", out]), 5000)
    print_error(f"\n{cause}. Every sample taken is saved. To finish the run:\n  {command}")


def report(args: Namespace) -> int:
    folder = args.folder or newest_folder()
    return report_run(folder, args.plot_format, args.solvers, args.paper, args.baseline, args.at)


def read_results(folder: Path) -> Results:
    results = load_results(folder)
    for warning in results.warnings[:_MOST_WARNINGS]:
        print_error(f"warning: {printable(warning)}")
    if (more := len(results.warnings) - _MOST_WARNINGS) > 0:
        print_error(f"warning: and {more} more like these")
    if not results.manifest.ended:
        print_error(f"warning: the run in {printable(str(folder))} is not finished")
    return results


def report_run(
    folder: Path,
    plot_format: str = "png",
    solvers: list[str] | None = None,
    paper: bool = False,
    baseline: str | None = None,
    at: int | None = None,
) -> int:
    """Write a saved run's report and figures, print its summary, and return the exit status."""
    results = read_results(folder).against(baseline)
    shown = (results if solvers is None else results.only(solvers)).compared_at(at)
    write_report(folder, results, plot_format, shown, paper)
    print(summary_text(shown, _files_to_open(folder, plot_format)))
    return FAILED if any(failure.status.is_fault for failure in shown.failures) else FINE


def _files_to_open(folder: Path, plot_format: str) -> str:
    figures = (f"plots/{name}.{plot_format}" for name in ("growth", "ranking"))
    figure = next(
        (f"{name} is the main figure, " for name in figures if (folder / name).exists()), ""
    )
    return f"In {folder}, report.html has it all, {figure}and summary.csv has each time and cost."
