"""Everything in a result folder that is worked out from its saved rows."""

from pathlib import Path

from tqdm import tqdm

from experiments.analyse.results import Results
from experiments.draw.gallery import PLATES
from experiments.draw.style import house_style, render
from experiments.store.rows import Growth, Summary
from experiments.store.writing import replace_file, write_rows


def write_report(folder: Path, results: Results, plot_format: str = "png") -> None:
    write_rows(folder, Summary, results.summary)
    write_rows(folder, Growth, results.growth.values())
    plots = folder / "plots"
    plots.mkdir(exist_ok=True)
    plates = [p for p in PLATES if p.in_quick_run or not results.manifest.settings.quick]
    with house_style():
        for plate in tqdm(plates, desc="drawing", unit="figure", leave=False, disable=None):
            if figure := plate.draw(results):
                replace_file(plots / f"{plate.name}.{plot_format}", render(figure, plot_format))
