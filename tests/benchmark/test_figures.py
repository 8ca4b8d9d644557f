"""Figures as they are drawn, for a screen and for a paper."""

import re
import shutil
import subprocess
from functools import cache
from itertools import combinations

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from paper import OnPaper, write_run
from support import ROOT, need, read_csv

import guessbench as gb
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.draw.curves import line_with_band
from experiments.benchmark.draw.figures import FIGURES
from experiments.benchmark.draw.timing import growth
from experiments.drawing.labels import End, label_lines
from experiments.drawing.style import figure_style, new_axes
from experiments.measure.estimates import Estimate
from experiments.measure.settings import CORE, Settings
from experiments.text.display import shorten

REFERENCE = ROOT / "results" / "reference"
CHOICES = [
    (*gb.names(),),
    ("memoized", "bottom-up", "reach"),
    ("bottom-up", "vectorized", "quadratic"),
]


@pytest.fixture(scope="module")
def run():
    run = gb.load(REFERENCE)
    run.figure = cache(run.figure)
    return run


def assert_nothing_touches(figure):
    for axes in (axes for axes in figure.axes if axes.axison):
        boxes = [text.get_window_extent() for text in axes.texts]
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
        for band in (path for each in axes.collections for path in each.get_paths()):
            outline = axes.transData.transform_path(band)
            assert not any(outline.intersects_bbox(box) for box in boxes)
        for line in axes.lines:
            path = line.get_transform().transform_path(line.get_path())
            if line.get_linestyle() == "None":
                assert not any(box.count_contains(path.vertices) for box in boxes)
            elif len(path):
                assert not any(path.intersects_bbox(box, filled=False) for box in boxes)


def labels(figure):
    legends = (text for legend in figure.legends for text in legend.texts)
    return [text.get_text() for text in (*figure.axes[-1].texts, *legends)]


@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize("name", [draw.__name__ for draw in FIGURES])
def test_no_label_touches_a_label_or_a_curve(run, name, paper):
    assert_nothing_touches(figure := run.figure(name, paper=paper))
    texts = [text for text in figure.findobj(Text) if text.get_text() and text.get_visible()]
    assert not [text for text in texts if "^" in text.get_text()]
    if paper:
        assert (figure.get_figwidth(), figure.get_suptitle()) == (3.15, "")
        assert min(text.get_fontsize() for text in texts) >= 7


@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize("solvers", CHOICES, ids=len)
@pytest.mark.parametrize("name", ["growth", "speedup"])
def test_any_choice_of_solvers_is_drawn_and_named(run, name, solvers, paper):
    assert_nothing_touches(figure := run.figure(name, solvers, paper))
    assert {label.partition(":")[0] for label in labels(figure)} >= set(solvers)


def test_the_papers_growth_names_each_solver_once_and_its_axis_ends_with_the_data(run):
    figure = run.figure("growth", paper=True)
    assert sorted(label.partition(":")[0] for label in labels(figure) if ":" in label) == sorted(
        CORE
    )
    last = max(max(line.get_xdata()) for line in figure.axes[1].lines)
    assert max(figure.axes[1].get_xticks()) < 2 * last


def drawn(*curves):
    """The labels that stand at these curves' ends, from the top down, and those in a legend."""
    with figure_style():
        figure, axes = new_axes(False, "", "", "")
        ends = [
            End(axes.plot(*zip(*c, strict=True))[0], f"curve {i}") for i, c in enumerate(curves)
        ]
        label_lines(figure, ends)
        assert_nothing_touches(figure)
        texts = sorted(axes.texts, key=lambda text: -text.get_window_extent().y0)
    return [t.get_text()[-1] for t in texts], [
        t.get_text()[-1] for k in figure.legends for t in k.texts
    ]


def test_curves_that_end_side_by_side_are_labelled_in_their_order():
    assert drawn(*([(0, 0), (9, y)] for y in (5, 5.02, 4.99, 9))) == (list("3102"), [])


def test_a_curve_that_ends_beside_another_puts_all_in_a_legend():
    assert drawn([(0, 0), (9, 9)], [(0, 0), (5, 4.6)], [(0, 0), (9, 6)]) == ([], list("012"))
    assert drawn([(0, 0), (9, 9)], [(0, 0), (2, 8)]) == (list("01"), [])


def test_a_chosen_baseline_is_in_the_headline():
    figure = growth(load_results(REFERENCE).against("quadratic"), False)
    assert "quadratic" in {label.partition(":")[0] for label in labels(figure)}


def test_a_single_size_shows_its_interval():
    axes = Figure().add_subplot()
    line_with_band(axes, {64: Estimate(2, 1.5, 2.5)}, color="red")
    assert axes.collections[-1].get_segments()[0].tolist() == [[64, 1.5], [64, 2.5]]


@pytest.mark.filterwarnings("ignore:timings.csv had")
@pytest.mark.parametrize("name", ["growth", "speedup"])
def test_a_run_at_one_size_has_its_figures(tmp_path, name):
    folder = shutil.copytree(REFERENCE, tmp_path / "run")
    header, *lines = (folder / "timings.csv").read_text().splitlines(keepends=True)
    kept = [line for line in lines if line.split(",")[1] == "50"]
    (folder / "timings.csv").write_text("".join([header, *kept]))
    assert_nothing_touches(gb.load(folder).figure(name, ["bottom-up", "pruned-k"]))


def test_the_headline_shows_the_core_solvers_alone(run):
    named = {label.partition(":")[0] for label in labels(run.figure("growth", paper=False))}
    assert named & set(gb.names()) == set(CORE)


def test_a_choice_of_solvers_leaves_the_tables_whole(cli, tmp_path, only_figures):
    only_figures("faster")
    folder = shutil.copytree(REFERENCE, tmp_path / "run")
    assert cli("report", folder, "--solvers", "naive,greedy")[0] == 2
    assert cli("report", folder, "--solvers", "naive,Bottom_up")[0] == 0
    assert read_csv(folder / "summary.csv") == read_csv(REFERENCE / "summary.csv")
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "naive is exponential. bottom-up is cubic.<" in page
    assert not (folder / "plots" / "faster.png").exists()


@pytest.mark.usefixtures("no_pixels")
def test_the_paper_compiles_whatever_a_solver_is_named(cli, tmp_path, only_figures):
    only_figures("growth")
    need("pdflatex")
    folder = shutil.copytree(REFERENCE, tmp_path / "run")
    for path in (folder / name for name in ("run.json", "timings.csv", "work.csv")):
        path.write_text(
            path.read_text().replace("memoized", "[a_b] & 5% #$^~{é王"), encoding="utf-8"
        )
    assert cli("report", folder, "--paper")[0] == 0
    pdf = (folder / "paper" / "growth.pdf").read_bytes()
    assert (b"/FontFile2" in pdf, b"/Type3" in pdf) == (True, False)
    (folder / "paper" / "page.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        r"\input{growth.tex}\includegraphics{growth.pdf}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "page.tex"]
    assert subprocess.run(command, cwd=folder / "paper", capture_output=True).returncode == 0


@pytest.mark.parametrize("longest", [18, 28])
@pytest.mark.parametrize(
    "middles", [("O2 x", "O3 x"), ("a" + "-" * 30 + "a", "a" + "-" * 30 + "b", "b")]
)
def test_labels_that_differ_only_in_the_middle_stay_different(middles, longest):
    names = [f"the same long start, {middle}, and the same long end" for middle in middles]
    short = {shorten(name, names, longest) for name in names}
    assert (len(short), max(map(len, short)) <= longest) == (len(names), True)


@pytest.mark.usefixtures("no_pixels")
@pytest.mark.parametrize("variants", [0, 12, 40])
def test_everything_for_a_paper_fits_a_column_and_a_page(cli, tmp_path, only_figures, variants):
    need("pdflatex")
    only_figures("growth", "ranking")
    if variants:
        solvers = {
            f"a long label, with window {k} in its middle": OnPaper(lambda n: n**3, 1e-9 * k**3)
            for k in range(1, variants + 1)
        }
        folder = write_run(tmp_path, solvers, Settings(0.1, 10, (10, 20, 40)))
    else:
        folder = shutil.copytree(REFERENCE, tmp_path / "run")
    assert cli("report", folder, "--paper")[0] == 0
    parts = [rf"\input{{{path.name}}}" for path in (folder / "paper").glob("*.tex")]
    parts += [rf"\noindent\includegraphics{{{name}.pdf}}" for name in ("growth", "ranking")]
    floats = "".join(rf"\begin{{table}}{part}\caption{{A}}\end{{table}}" for part in parts)
    (folder / "paper" / "page.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}"
        rf"\begin{{document}}{floats}\end{{document}}"
    )
    latex = ["pdflatex", "-halt-on-error", "page.tex"]
    log = subprocess.check_output(latex, cwd=folder / "paper", text=True, errors="replace")
    assert (len(parts), re.findall("Overfull.*|.*too large.*", log)) == (5, [])
    ranking = (folder / "paper" / "ranking.tex").read_text()
    assert len(re.findall(r"(?m)^\\texttt.* & .* & .*$", ranking)) == (variants or 6)
