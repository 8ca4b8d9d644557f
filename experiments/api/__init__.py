"""What `import guessbench` offers beside the solvers. The harness is imported on first use."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

from experiments.measure.settings import TIMEOUT

if TYPE_CHECKING:
    from pathlib import Path

    from pandas import DataFrame

    from experiments.api.saved_run import Run
    from experiments.benchmark.analyse.results import Results
    from experiments.marking.result import CheckResults

PathLike = str | os.PathLike[str]


def run(
    solvers: Iterable[object] | str | None = None,
    *,
    sizes: Iterable[int] | str | None = None,
    budget: float | None = None,
    timeout: float | None = None,
    seed: int | None = None,
    quick: bool = False,
    out: PathLike | None = None,
    resume: bool = False,
    baseline: str | None = None,
    repeats: int | None = None,
) -> Run:
    """Measure solvers into a new result folder, as `guessbench run` does.

    Each of `solvers` is a built-in solver's name, a file, a function or a `Solution` class.
    A dict gives each a label, and its values may also be tables as in a study file.
    """
    given = dict(locals())  # the request's fields have the names of these arguments
    from experiments.api import arguments
    from experiments.benchmark.analyse.loading import load_results
    from experiments.benchmark.report import write_report
    from experiments.benchmark.request import RunRequest, open_run

    names, solutions = arguments.names_and_solutions(solvers)
    given.update(solvers=names, solutions=solutions)
    request = RunRequest(**given)
    with open_run(request) as opened:
        try:
            opened.execute()
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"Every sample taken is saved in {opened.folder}; see resume=True.")
            raise
        results = load_results(opened.folder)
        write_report(opened.folder, results, "png")
    return _with_warnings(opened.folder, results)


def load(folder: PathLike | None = None) -> Run:
    """Open a result folder, by default the newest in results/. Nothing is written."""
    from experiments.benchmark.analyse.loading import load_results
    from experiments.benchmark.store.folder import newest_folder
    from experiments.text.notation import parse_path

    path = newest_folder() if folder is None else parse_path(folder)
    return _with_warnings(path, load_results(path))


def _with_warnings(folder: Path, results: Results) -> Run:
    """Warn of each solver's failure and of damage to the run's files, and return the run."""
    from experiments.api.saved_run import Run
    from experiments.benchmark.analyse.findings import failure_warnings

    for warning in (*failure_warnings(results), *results.warnings[:5]):
        warnings.warn(warning, stacklevel=3)
    return Run(folder, results)


def compare(a: Run | PathLike, b: Run | PathLike) -> DataFrame:
    """Return a data frame of two runs' times by solver and size, with the ratios b / a."""
    from experiments.api.saved_run import Run, comparison

    return comparison(*(each if isinstance(each, Run) else load(each) for each in (a, b)))


def check(
    *solutions: object,
    max_n: int | None = None,
    timeout: float = TIMEOUT,
    growth: bool = True,
    require: str | None = None,
    jobs: int | None = None,
    program: str | None = None,
    csv: PathLike | None = None,
    xlsx: PathLike | None = None,
    unconfined: bool = False,
    entry: str | None = None,
    decisions: PathLike | None = None,
    cache: PathLike | None = None,
) -> CheckResults:
    """Check solutions for right answers and growth, as `guessbench check` does.

    Each is a function, a `Solution` class, a file, a folder or a zip. Return a list with one result
    for each function or program that was judged.
    """
    given = dict(locals())  # the request's fields have the names of these arguments
    from experiments.api import arguments
    from experiments.marking.checking import run_check
    from experiments.marking.request import CheckRequest
    from experiments.marking.result import Gradebook

    request = CheckRequest(arguments.flattened(given.pop("solutions")), **given)
    book = Gradebook()
    run_check(request, book, describe=None)
    return book.results
