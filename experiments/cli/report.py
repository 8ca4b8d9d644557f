"""guessbench report, and the closing table that it shares with guessbench run."""

from argparse import Namespace
from pathlib import Path

from experiments.analyse.findings import growth_table
from experiments.analyse.results import Results
from experiments.cli import FAILED, FINE
from experiments.report import write_report
from experiments.store.folder import newest_folder
from experiments.store.rows import describe_failure
from experiments.text import columns, printable, tell

_MOST_WARNINGS = 5


def report(args: Namespace) -> int:
    return publish(args.folder or newest_folder(), args.plot_format)


def read_results(folder: Path) -> Results:
    results = Results.read(folder)
    for warning in results.warnings[:_MOST_WARNINGS]:
        tell(f"warning: {printable(warning)}")
    if (more := len(results.warnings) - _MOST_WARNINGS) > 0:
        tell(f"warning: and {more} more like these")
    if not results.manifest.ended:
        tell(f"warning: the run in {printable(str(folder))} is not finished")
    return results


def publish(folder: Path, plot_format: str = "png") -> int:
    """Analyse and draw a saved run, and say what it found and where."""
    results = read_results(folder)
    write_report(folder, results, plot_format)
    rows = [[printable(cell) for cell in row] for row in growth_table(results)]
    print(columns(rows, "<<<>>"), end="\n\n")
    for growth in results.growth.values():
        if growth.detail:
            print(printable(f"{growth.solver}: {growth.detail}"))
    for failure in results.failures:
        print(printable(describe_failure(failure), 500))
    print(f"The files are in {printable(str(folder))}; start with report.html")
    return FAILED if any(failure.status.is_fault for failure in results.failures) else FINE
