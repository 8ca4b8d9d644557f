"""Reading a result folder into `Results`, with a warning for each sign of damage."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import solvers
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.store.manifest import read_manifest
from experiments.benchmark.store.older import with_todays_batches
from experiments.benchmark.store.reading import SavedRows, read_rows
from experiments.benchmark.store.rows import RECORDED
from experiments.measure.rows import Row, Sample, WorkCount
from solvers.inputs import InputError


def load_results(folder: Path) -> Results:
    manifest = read_manifest(folder)
    for name in (Sample.FILE, WorkCount.FILE):
        if manifest.ended and not (folder / name).exists():
            raise InputError(f"{folder / name} is missing; put it back")
    files = {kind: read_rows(folder, kind) for kind in RECORDED if (folder / kind.FILE).exists()}
    tables: dict[type[Row], list[Any]] = {kind: saved.rows for kind, saved in files.items()}
    warnings = []
    if manifest.samples is not None and manifest.samples != len(tables.get(Sample, [])):
        warnings.append(f"{Sample.FILE} had {manifest.samples} rows; rows were added or lost")
    for kind, saved in files.items():
        _restore_costs(saved, kind.FILE)
        warnings += saved.warnings
    tables[Sample] = with_todays_batches(tables.get(Sample, []))
    return Results(manifest, tables, tuple(warnings))


def _restore_costs(saved: SavedRows[Any], file: str) -> None:
    """Recompute the costs in `saved` that a spreadsheet has rounded, and add warnings.

    Any other rounded number stays out of its row.
    """
    for cell in saved.rounded:
        row, number = saved.rows[cell.row], cell.number
        warning = f"{file}, line {cell.line}: {cell.column} {number}"
        exact = exact_cost(row.n) if cell.column == "cost" else None
        if exact is None or abs(exact - number.value) >= number.unit:
            saved.warnings.append(f"{warning}, and was left out")
            continue
        saved.rows[cell.row] = replace(row, cost=exact)
        if exact != number.value:
            saved.warnings.append(f"{warning}, and was computed again")


@cache
def exact_cost(hi: int, lo: int = 1) -> int | None:
    with suppress(InputError):
        return solvers.min_cost(hi, lo=lo)
    return None
