"""The ranking, and how failures are shown, for made-up runs whose times are exact."""

import re
from dataclasses import replace

import pytest
from paper import OnPaper, write_run
from support import read_csv, report_tables

import guessbench as gb
from experiments.benchmark.analyse.findings import findings
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.one_second import sizes_in_one_second
from experiments.benchmark.analyse.ranking import ranking, time_words
from experiments.benchmark.analyse.speeds import head_to_head
from experiments.benchmark.analyse.stops import why_stopped
from experiments.benchmark.analyse.tables import ratio_tables
from experiments.benchmark.draw.work import memory
from experiments.benchmark.report import write_report
from experiments.measure.estimates import Estimate
from experiments.measure.rows import WorkCount
from experiments.measure.settings import Settings
from experiments.workers.protocol import Answer, Failure, Status

pytestmark = pytest.mark.filterwarnings("ignore:(WRONG ANSWER|error|timeout)")

CUBIC = OnPaper(lambda n: n**3, 1e-7, is_ours=False)
SOLVERS = {
    "naive": OnPaper(lambda n: 3**n, 1e-7, "3^n", 18),
    "bottom-up": replace(CUBIC, is_ours=True),
    "slow.py": replace(CUBIC, pace=3e-7),
    "fast.cpp": replace(CUBIC, pace=1e-10),
}
FAILING = {
    "wrong.py": replace(CUBIC, pace=1e-9, faults={20: Answer(50)}),
    "hangs.py": replace(CUBIC, faults={20: Failure(Status.TIMEOUT, "no answer within 10 s")}),
    "dies.py": replace(CUBIC, faults={1: Failure(Status.ERROR, "KeyError: 1 (line 3)")}),
}


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    return write_run(tmp_path_factory.mktemp("failing"), SOLVERS | FAILING)


def places(results):
    return [(place.solver, round(place.ratio.value, 6)) for place in ranking(results).places]


def test_the_fastest_comes_first_however_fast_it_is(tmp_path):
    results = load_results(write_run(tmp_path, SOLVERS))
    assert places(results) == [("fast.cpp", 0.001), ("bottom-up", 1), ("slow.py", 3)]
    (naive,) = ranking(results).exponentials
    assert (ranking(results).n, naive.n, naive.ratio.value) == (
        200,
        15,
        pytest.approx(3**15 / 15**3),
    )
    assert places(results.against("folder/slow.py"))[1:] == [
        ("bottom-up", 0.333333),
        ("slow.py", 1),
    ]


def test_without_bottom_up_the_first_solver_is_the_baseline(tmp_path):
    results = load_results(write_run(tmp_path, SOLVERS)).only(["slow.py", "fast.cpp"])
    assert places(results) == [("fast.cpp", 0.000333), ("slow.py", 1)]


def test_a_run_of_one_size_draws_the_ranking_in_place_of_growth(tmp_path, cli):
    write_run(tmp_path, SOLVERS, Settings(4, 10, (10,)))
    assert cli("report", tmp_path, "--baseline", "nobody")[0] == 2
    status, output, _ = cli("report", tmp_path, "--baseline", "naive")
    assert (status, "against naive (95% interval)" in output) == (0, True)
    assert {path.stem for path in (tmp_path / "plots").iterdir()} == {"ranking", "steps", "memory"}
    axes = gb.load(tmp_path).figure("ranking").axes[0]
    drawn = {
        label.get_text(): bars.lines[0].get_xdata()[0]
        for label, bars in zip(axes.get_yticklabels(), axes.containers, strict=True)
    }
    assert drawn == pytest.approx(
        {"fast.cpp": 0.001, "bottom-up": 1, "slow.py": 3, "naive": 59.049}
    )


def test_the_terminal_tells_the_story(tmp_path, cli, only_figures):
    only_figures()
    ours = {name: replace(SOLVERS["bottom-up"], limit=99) for name in ("bottom-up", "pruned-k")}
    write_run(tmp_path, {"naive": SOLVERS["naive"]} | ours, Settings(4, 10, (8, 30, 200)))
    first, *lines, last = cli("report", tmp_path)[1].splitlines()
    assert first == "naive is exponential. bottom-up and pruned-k are cubic."
    assert re.fullmatch(r"In .*report.html .* summary.csv .*", last)
    assert [line for line in lines if line.endswith(".")][1:] == [
        "At n = 30 the game costs 79: that much money guarantees a win. "
        "Every solver that is ranked agrees.",
        "naive was not timed at n = 30 and 200: past its limit of 18.",
        *(f"{name} was not timed at n = 200: past its limit of 99." for name in ours),
    ]
    duel = cli("report", tmp_path, "--solvers", "bottom-up,pruned-k")[1].splitlines()[-3]
    assert duel.startswith("pruned-k and bottom-up are not told apart at n = 30")


def test_any_timed_size_can_be_the_size_of_comparison(tmp_path, cli):
    further = {"window": OnPaper(lambda n: n**2), "other": OnPaper(lambda n: 2 * n**2)}
    results = load_results(write_run(tmp_path, SOLVERS | further))
    assert places(results.compared_at(800)) == [("window", 1), ("other", 2)]
    assert ranking(results.compared_at(10)).n == 10
    for flags, words in (
        (("--at", 64), "no solver has a time at n = 64; give --at one of 1..16,20,25,50,"),
        (("--at", 800, "--baseline", "naive"), "the baseline naive has no time at n = 800"),
    ):
        status, _, message = cli("report", tmp_path, *flags)
        assert (status, words in message) == (2, True)


def test_a_study_has_its_ratio_at_every_size(tmp_path):
    own = {"a": CUBIC, "b": replace(CUBIC, steps=lambda n: 20 * n**2)}
    results = load_results(write_run(tmp_path, own, Settings(1, 10, (10, 20, 100))))
    ((header, *rows),) = ratio_tables(results)
    assert [header, *((n, words.partition(" (")[0]) for n, words in rows)] == [
        ("n", "b"),
        ("10", "2.000 times as slow"),
        ("20", "not told apart"),
        ("100", "5.00 times as fast"),
    ]


@pytest.mark.parametrize("sizes", [None, tuple(range(10, 31))])
def test_each_solver_has_one_true_line_on_why_it_stopped(tmp_path, sizes):
    results = load_results(write_run(tmp_path, SOLVERS | FAILING, Settings(10, 10, sizes)))
    write_report(tmp_path, results, None)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    lines = re.findall("<li>(.*)</li>", page.partition('id="stops"')[2].partition("</ul>")[0])
    assert [line.split()[0] for line in lines] == [*SOLVERS, *FAILING]
    lost = ", so it was not timed at n = 21 to 30" * bool(sizes)
    assert lines[4:6] == [
        f"wrong.py was wrong at n = 20{lost}.",
        f"hangs.py timed out at n = 20{lost}; a larger --timeout may get further.",
    ]
    assert lines[1] == "bottom-up " + (
        "reached the last size, n = 30." if sizes else "stopped before n = 400: past the budget."
    )


def test_a_failure_is_marked_at_its_size_and_no_curve_hides_another(failing):
    axes = gb.load(failing).figure("growth").axes[1]
    assert [line.get_xdata()[0] for line in axes.lines if line.get_marker() == "x"] == [20, 20]
    twins = gb.load(failing).figure("steps", ["bottom-up", "slow.py"]).axes[0].lines
    assert twins[0].get_linewidth() > 2 * twins[1].get_linewidth()


def test_memory_on_different_ranges_is_drawn_apart(tmp_path):
    results = load_results(write_run(tmp_path, SOLVERS)).only(["bottom-up", "slow.py"])
    counts = [
        replace(row, peak_bytes=99 * row.n) if row.solver == "slow.py" else row
        for row in results.rows(WorkCount)
        if row.solver != "slow.py" or row.lo == 1
    ]
    figure = memory(replace(results, tables=results.tables | {WorkCount: counts}), False)
    assert [(len(axes.lines), axes.get_title()) for axes in figure.axes] == [
        (1, "On n numbers from 1000 up"),
        (1, "On n numbers from 1 up"),
    ]


def test_a_solver_is_not_ranked_where_it_only_looks_up(tmp_path):
    tables = {
        "table.py": replace(CUBIC, steps=lambda n: 3),
        "partly.py": replace(CUBIC, steps=lambda n: 3 if n <= 128 else n**2),
        "seeded.py": replace(CUBIC, steps=lambda n: 3 if n == 50 else n**3),
    }
    results = load_results(write_run(tmp_path, SOLVERS | tables))
    assert {25, 50, 100} & {r.n for r in results.ratios if r.solver == "seeded.py"} == {25, 100}
    ranked = ranking(results)
    assert (ranked.n, ranked.left_out["table.py"]) == (200, "only looking answers up")
    assert "table.py" not in {row.solver for row in results.ratios}
    assert "partly.py is faster than bottom-up at n = 200" in " ".join(head_to_head(results))


@pytest.mark.parametrize(
    ("high", "words"), [(1.2, "1 s ± 20%"), (1.034, "1 s ± 4%"), (None, "1 s *")]
)
def test_a_margin_is_the_intervals_own_rounded_up(high, words):
    assert time_words(Estimate(1, high and 1 / high, high)) == words


def test_a_count_that_crashes_at_a_skipped_size_is_no_failure(tmp_path):
    deep = OnPaper(lambda n: 3**n, faults={30: Failure(Status.ERROR, "RecursionError")})
    results = load_results(write_run(tmp_path, {"deep": deep}, Settings(1, 10, (9, 1000))))
    assert (results.failures, [count.n for count in results.errors_further_on]) == ([], [32])


def test_a_failure_that_only_a_count_met_shows_from_python(tmp_path):
    sly = replace(CUBIC, pace=1e-9, faults={20: Answer(50)})
    write_run(tmp_path, {"bottom-up": SOLVERS["bottom-up"], "sly.py": sly}, Settings(1, 10, (9,)))
    with pytest.warns(UserWarning, match="WRONG ANSWER: sly.py at n = 24"):
        run = gb.load(tmp_path)
    own = run.summary[run.summary["solver"] == "sly.py"]
    assert own[["n", "status"]].to_numpy().tolist() == [[9, "ok"], [24, "wrong"]]
    assert (set(own["failure"]), len(run.ratios)) == ({"wrong at n = 24"}, 0)


def test_no_winner_is_named_in_a_tie(tmp_path):
    twins = {"pruned-k": SOLVERS["bottom-up"], "vectorized": SOLVERS["bottom-up"]}
    run = gb.load(write_run(tmp_path, twins))
    assert run.figure("ranking").get_suptitle().endswith("and vectorized are not told apart")
    assert run.figure("faster").get_suptitle() == "How the time of the faster solvers grows"


def test_a_wrong_solver_is_neither_ranked_nor_the_baseline(failing):
    results = load_results(failing)
    assert places(results.against("wrong.py")) == places(results)
    assert [name for name, _ in places(results)] == ["fast.cpp", "bottom-up", "slow.py"]
    assert ranking(results).left_out["wrong.py"] == "wrong at n = 20"
    assert findings(results)[-1].startswith("wrong.py gave a wrong answer. Of the others:")


def test_failures_come_first_and_are_marked_in_each_table(failing, cli, only_figures):
    only_figures("faster", "one_second")  # the others are drawn below
    status, output, _ = cli("report", failing)
    assert status == 1
    assert "WRONG ANSWER: wrong.py at n = 20: got 50" in output.partition("\n\n")[0]
    first, *others = report_tables(failing)
    assert first == [
        ["solver", "failure", "n", "got", "want"],
        ["dies.py", "crashed", "1", "KeyError: 1 (line 3)", "0"],
        ["wrong.py", "wrong", "20", "50", "49"],
        ["hangs.py", "timed out", "20", "no answer within 10 s", "49"],
    ]
    rows = [" ".join(row) for table in others for row in table if "wrong.py" in " ".join(row)]
    assert ["wrong at n = 20" in row for row in rows] == [True] * 3


@pytest.mark.parametrize("name", ["growth", "ranking", "normalised", "steps", "memory", "speedup"])
def test_a_figure_names_a_solver_only_with_its_failure(failing, name):
    figure = gb.load(failing).figure(name)
    texts = [text for axes in figure.axes for text in (*axes.texts, axes.xaxis.label)]
    legend = [text.get_text() for key in figure.legends for text in key.texts]
    said = " ".join([*legend, *(text.get_text() for text in texts)])
    for solver, failure in {"wrong.py": "wrong at", "hangs.py": "timed out at"}.items():
        assert (failure in said) == (solver in said or name == "ranking")
    assert ("crashed at n = 1" in said) == (name in ("growth", "ranking"))
    assert ("wrong.py ✗" in said, "hangs.py ✗" in said) == ("wrong.py" in said, False)
    assert not [entry for entry in legend if "dies.py" in entry]


@pytest.mark.parametrize("names", [("NA", "null"), ("Mine", "mine"), ("None", "'NA")])
def test_any_name_survives_the_files(tmp_path, names):
    solvers = dict(zip(names, (CUBIC, SOLVERS["slow.py"]), strict=True))
    write_run(tmp_path, solvers, Settings(1, 10, (8,)))
    assert places(load_results(tmp_path)) == [(names[0], 1), (names[1], 3)]
    assert not {"NA", "null", "None"} & {
        row["solver"] for row in read_csv(tmp_path / "timings.csv")
    }


def test_one_second_buys_nothing_past_a_crash_that_a_count_met(tmp_path):
    short = OnPaper(lambda n: n**3 // 6 + 9, is_ours=False, faults={203: Failure(Status.ERROR, "")})
    results = load_results(write_run(tmp_path, {"short": short}, Settings(1.5, 10)))
    assert [mark.n for mark in sizes_in_one_second(results)] == [200]
    assert why_stopped(results, "short") == "short crashed at n = 256."
