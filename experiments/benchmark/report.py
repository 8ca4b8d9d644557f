"""Write the parts of a result folder that follow from its measurements: tables, figures, pages."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from experiments.benchmark.analyse.findings import (
    busy_machine,
    findings,
    program_starts,
    verdicts,
)
from experiments.benchmark.analyse.ranking import cost_sentence, ranking_table
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.stops import why_stopped
from experiments.benchmark.analyse.tables import (
    failure_table,
    growth_table,
    ratio_tables,
    times_tables,
)
from experiments.benchmark.cores import on_all_cores
from experiments.benchmark.latex import TABLES
from experiments.benchmark.store.rows import Counterexample, Ratio, Summary
from experiments.benchmark.store.writing import write_rows
from experiments.measure.rows import Basis, Growth, Sample
from experiments.measure.settings import EXAMPLE_SIZE
from experiments.teaching.page import explore_page
from experiments.text.display import printable
from experiments.text.files import replace_file
from experiments.text.pages import render_page
from experiments.text.progress import tqdm
from experiments.workers.protocol import Status
from solvers.puzzle import Puzzle
from solvers.shortcuts import SHORTCUTS

PAGE, EXPLORE = "report.html", "explore.html"
FILES = {
    "summary.csv": "each solver's answer and time at each n, with its 95% interval",
    "growth.csv": "each solver's order and rates",
    "ratios.csv": "the ratio of times for each pair of solvers at each n, with its interval",
    "timings.csv": "every sample, as it was taken",
    "work.csv": "the steps, bytes and memory that were counted",
    "guesses.csv": "the guesses that the core solvers try, and that each rule of pruning leaves",
    "calls.csv": "the calls of plain recursion, and the different ranges among them",
    "costs.csv": "what the game costs for each n, and the best first guess",
    "shortcuts.csv": "the first range that each shortcut was found to get wrong",
    "run.json": "the settings, the machine and the versions",
    "paper/ranking.tex": "the ranking for LaTeX, beside a PDF of each figure",
    "paper/growth.tex": "the orders and the growth of the times for LaTeX",
    "paper/times.tex": "the times and their intervals for LaTeX",
}


@dataclass(frozen=True)
class Picture:
    file: str  # in the folder
    title: str
    caption: str
    uri: str  # the picture itself


def write_report(
    folder: Path,
    results: Results,
    plot_format: str | None,
    shown: Results | None = None,
    paper: bool = False,
) -> None:
    """Write the tables, figures and HTML pages that follow from a run's saved measurements.

    With no `plot_format`, the figures in plots/ are not drawn. If `shown` is given, such as a
    selection of solvers, the figures and pages use it, but the CSV files still hold all `results`.
    """
    shown = shown or results
    write_rows(folder, Summary, results.summary)
    write_rows(folder, Ratio, results.ratios)
    write_rows(folder, Growth, results.growth.values())
    pictures = _draw(folder / "plots", shown, plot_format) if plot_format else None
    if paper:
        _draw(folder / "paper", shown, "pdf", paper)
        for name, table in TABLES.items():
            replace_file(folder / "paper" / name, table(shown).encode())
    has_explore_page = plot_format is not None and not results.is_brief
    if has_explore_page:
        replace_file(folder / EXPLORE, explore_page(Puzzle(1, EXAMPLE_SIZE), report=PAGE))
    _write_page(folder, shown, pictures, EXPLORE if has_explore_page else "")


def _draw(folder: Path, results: Results, format_: str, paper: bool = False) -> list[Picture]:
    from experiments.benchmark.draw.figures import Draw, figures_of  # matplotlib is slow to load
    from experiments.drawing.style import figure_style, render, with_small_copy

    def picture(draw: Draw) -> Picture | None:
        path = folder / f"{draw.__name__}.{format_}"
        if not (figure := draw(results, paper)):
            path.unlink(missing_ok=True)  # it would be of other solvers
            return None
        png, small = (b"", b"") if paper else with_small_copy(figure)
        replace_file(path, png if format_ == "png" else render(figure, format_))
        uri = "data:image/png;base64," + base64.b64encode(small).decode()
        return Picture(f"plots/{path.name}", figure.get_suptitle(), str(draw.__doc__), uri)

    folder.mkdir(exist_ok=True)
    tasks = [partial(picture, draw) for draw in figures_of(results)]
    with figure_style(paper):
        bar = tqdm(on_all_cores(tasks), total=len(tasks), desc="drawing", leave=False, disable=None)
        return list(filter(None, bar))


def _write_page(
    folder: Path, results: Results, pictures: Sequence[Picture] | None, explore_file: str
) -> None:
    """Write report.html. If `pictures` is None, it says that they are still to be drawn."""
    page = render_page(
        "experiments.benchmark",
        "report.html.jinja",
        run=results.manifest,
        findings=[printable(finding, 1000) for finding in findings(results)],
        verdicts=[printable(verdict, 1000) for verdict in verdicts(results)],
        busy=list(busy_machine(results)),
        is_selection=results.is_selection,
        table=growth_table(results, in_full=True),
        cost=cost_sentence(results),
        baseline=results.baseline,
        ratios=ratio_tables(results),
        has_intervals=any(row.estimate_low for row in results.summary),
        files={name: about for name, about in FILES.items() if (folder / name).exists()},
        growth=results.growth,
        pictures=pictures,
        explore_file=explore_file,
        shortcuts=results.rows(Counterexample),
        ideas={name: shortcut.__doc__ for name, shortcut in SHORTCUTS.items()},
        failures=failure_table(results),
        ranking=ranking_table(results),
        starts=list(program_starts(results)),
        times=times_tables(results),
        by_bytes=[name for name, own in results.growth.items() if own.basis is Basis.BYTES],
        stops=[printable(why_stopped(results, name), 1000) for name in results.histories],
        samples=sum(sample.status is Status.OK for sample in results.rows(Sample)),
        warnings=results.warnings,
    )
    replace_file(folder / PAGE, page)
