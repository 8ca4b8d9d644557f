"""A result folder, as data frames and figures."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, get_args

import pandas as pd

from experiments.benchmark.analyse.comparison import time_changes
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.store.rows import Calls, Cost, Counterexample, Guesses, Ratio, Summary
from experiments.benchmark.summary import summary_html, summary_text
from experiments.measure.estimates import Estimate, speed_of
from experiments.measure.rows import Growth, Row, Sample, WorkCount
from solvers.inputs import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Money can pass 2^64, so it stays in Python's own integers, with None for a gap.
_MONEY = {"cost", "midpoint_cost", "got", "want"}


class Run:
    """A saved run, with its tables as data frames and its figures.

    Each table has the columns of the CSV file of the same name: see docs/results.md.
    """

    def __init__(self, folder: Path, results: Results) -> None:
        self._results = results
        self.folder = folder
        self.timings = _frame(Sample, results.rows(Sample))
        self.summary = _frame(Summary, results.summary)
        self.ratios = _frame(Ratio, results.ratios)
        self.work = _frame(WorkCount, results.rows(WorkCount))
        self.growth = _frame(Growth, list(results.growth.values()))
        self.costs = _frame(Cost, results.rows(Cost))
        self.calls = _frame(Calls, results.rows(Calls))
        self.guesses = _frame(Guesses, results.rows(Guesses))
        self.shortcuts = _frame(Counterexample, results.rows(Counterexample))

    def figure(
        self, name: str, solvers: Iterable[object] | str | None = None, paper: bool = False
    ) -> Figure:
        """Draw a figure, given its file's name in plots/. `paper` sizes it for one column.

        It shows its usual solvers, unless `solvers` names others.
        """
        from experiments.benchmark.draw.figures import FIGURES
        from experiments.drawing.style import figure_style

        figures = {draw.__name__: draw for draw in FIGURES}
        if name not in figures:
            raise InputError(f"there is no figure {name!r}; choose from {', '.join(figures)}")
        results = self._results
        if solvers is not None:
            wanted = [solvers] if isinstance(solvers, str) else solvers
            results = results.only(
                str(getattr(s, "name", getattr(s, "__name__", s))) for s in wanted
            )
        with figure_style(paper):
            if not (figure := figures[name](results, paper)):
                lacking = "a second solver" if name == "speedup" else "more data"
                raise InputError(f"the figure {name} needs {lacking}")
            figure.draw_without_rendering()  # its ticks are made only now, and in our style
        return figure

    def __repr__(self) -> str:
        return summary_text(self._results, self._where())

    def _repr_html_(self) -> str:
        return summary_html(self._results, self._where())

    def _where(self) -> str:
        is_finished = self._results.manifest.ended
        state = "The files" if is_finished else "The run is not finished. Its files"
        return f"{state} are in {self.folder}"


def comparison(a: Run, b: Run) -> pd.DataFrame:
    rows = [
        (
            c.solver,
            c.n,
            c.seconds_a,
            c.seconds_b,
            *astuple(c.ratio),
            str(speed_of(c.judged)),
            *astuple(c.in_yardsticks or Estimate(math.nan)),
        )
        for c in time_changes(a._results, b._results)
    ]
    numbers = dict.fromkeys(["seconds_a", "seconds_b", "ratio", "low", "high"], "float64")
    types = {"solver": "string", "n": "int64", **numbers, "verdict": "string"}
    types |= dict.fromkeys(["yardstick_ratio", "yardstick_low", "yardstick_high"], "float64")
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def _frame(kind: type[Row], rows: Sequence[Row]) -> pd.DataFrame:
    columns = {}
    for field in fields(kind):
        cells = [getattr(row, field.name) for row in rows]
        types = get_args(field.type) or (field.type,)
        if field.name in _MONEY:
            dtype = "object"
        elif int in types:
            dtype = "Int64" if NoneType in types else "int64"
        elif float in types:
            dtype = "float64"
        elif bool in types:
            dtype = "boolean"
        else:
            dtype, cells = "string", ["" if cell is None else str(cell) for cell in cells]
        columns[field.name] = pd.Series(cells, dtype=dtype)
    return pd.DataFrame(columns)
