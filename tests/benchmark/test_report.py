"""Every figure that the report states or draws, for a made-up run whose times are exact."""

import re
import shutil
from collections import Counter
from contextlib import closing
from dataclasses import astuple, replace

import pypdfium2
import pytest
from paper import OnPaper, write_run
from playwright.sync_api import expect
from support import KNOWN, ROOT, read_csv, report_tables

import guessbench as gb
from experiments.benchmark.analyse.clock import time_growth
from experiments.benchmark.analyse.findings import findings, verdicts
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.one_second import sizes_in_one_second
from experiments.benchmark.analyse.speeds import changes_further_on, head_to_head
from experiments.benchmark.report import write_report
from experiments.measure.rows import Family, Growth, Sample
from experiments.measure.settings import Settings

REFERENCE = ROOT / "results" / "reference"
SOLVERS = {
    "naive": OnPaper(lambda n: 3**n, 1e-7, "3^n", 18),
    "bottom-up": OnPaper(lambda n: n**3, 1e-6, "n^3"),
    "pruned-k": OnPaper(lambda n: n**3 + 20 * n**2, 4e-7, "n^2"),
    "quadratic": OnPaper(lambda n: 7 * n**2, 2e-7, "n^2", 10**6),
    "lookup": OnPaper(lambda n: 4, 1e-6, "sublinear", 10**6, is_ours=False),
}


def seconds(name, n):
    return SOLVERS[name].steps(n) * SOLVERS[name].pace


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write_run(tmp_path_factory.mktemp("paper"), SOLVERS)
    for name in ("costs.csv", "calls.csv", "guesses.csv", "shortcuts.csv"):
        shutil.copy(REFERENCE / name, folder)
    write_report(folder, load_results(folder), "png")
    return folder


@pytest.fixture(scope="module")
def results(folder):
    return load_results(folder)


@pytest.fixture(scope="module")
def run(folder):
    return gb.load(folder)


def curves(axes):
    """The points of each solver, by the label that has the colour of its line."""
    legend = [
        (text, mark)
        for key in axes.figure.legends
        for text, mark in zip(key.texts, key.legend_handles, strict=True)
    ]
    names = {
        mark.get_color(): text.get_text() for text, mark in legend if hasattr(mark, "get_color")
    }
    names |= {text.get_color(): text.get_text() for text in axes.texts}
    points = {}
    for line in (line for line in axes.lines if line.get_marker() not in ("None", "")):
        name = re.split("[:, ]", names.get(line.get_color(), ""))[0]
        points.setdefault(name, {}).update(dict(line.get_xydata()))
    return points


def test_the_findings(results):
    assert verdicts(results) == [
        "naive is exponential.",
        "bottom-up and pruned-k are cubic.",
        "quadratic is quadratic, as its name says.",
        "lookup is constant.",
    ]
    said = "\n".join(findings(results))
    for words in (
        "naive by 3.00. At that rate n = 30 would take 240 days.",  # 3^30 × 0.1 µs
        "a table of all ranges, in bottom-up, pruned-k, quadratic and lookup.",
        # (64 + 20) / (24 + 20) × (64 / 24)² = (64 / 24)^2.66
        "pruned-k grows more slowly than n^3. So do its steps, as n^2.66 from n = 24 to 64",
        "pruned-k overtakes bottom-up between n = 13 and 14.",  # 0.4 (n + 20) = n at 13.3
        "timed answers agree with a different solver",
    ):
        assert words in said
    assert (said.count("grows more slowly"), "faster than" in said) == (1, False)


def test_a_lead_that_the_orders_will_reverse_is_said_to(tmp_path, results):
    solvers = {name: SOLVERS[name] for name in ("naive", "bottom-up")}
    duel = load_results(write_run(tmp_path, solvers, Settings(4, 10, (3,))))
    assert [*head_to_head(duel), *changes_further_on(duel)] == [
        "naive is faster than bottom-up at n = 3: 10.00 times as fast (9.94 to 10.07).",
        "bottom-up should overtake naive at a larger n than was timed, "
        "since it grows more slowly (n^3 against 3^n).",
    ]
    assert not list(changes_further_on(results))


def test_time_that_grows_faster_than_the_steps_is_explained(tmp_path):
    heavy = OnPaper(lambda n: n**3, hidden=lambda n: 5e-10 * n**4)
    said = " ".join(findings(load_results(write_run(tmp_path, {"heavy": heavy}))))
    assert "the time of heavy grows faster than n^3, so each step takes longer" in said


def test_an_answer_that_another_timed_solver_shares_is_confirmed(results):
    samples = [replace(s, checked_against="") for s in results.rows(Sample) if s.n in (50, 10**6)]
    assert findings(replace(results, tables={Sample: samples}))[-1] == (
        "4 of the 5 timed answers agree with a different solver. "
        "No second solver's answer is on record for lookup at 1 size from n = 10^6."
    )


def test_the_reference_run_names_the_overtakings_and_what_pruning_explains():
    said = " ".join(findings(load_results(REFERENCE)))
    assert re.search(r"vectorized overtakes pruned-k between n = \d+ and \d+\.", said)
    assert "a table of all ranges, in memoized, bottom-up" in said
    assert re.search(r"At n = 200, pruned-k tries 4\d% of bottom-up's guesses", said)
    assert "vectorized grows more slowly than n^3. Its lines of Python grow" in said
    assert re.search(r"quadratic overtakes vectorized between n = [\d,]+ and (800|1,600)\.", said)


def test_the_table_of_the_page(folder):
    header, *rows = report_tables(folder)[0]
    assert [dict(zip(header, row, strict=True)) for row in rows][2] == {
        "solver": "pruned-k",
        "order": "n^3",
        "steps grow as": "n^3.00 (it claims n^2)",
        "counted to n": "64",
        "time grows as (95% interval)": "n^2.76 (2.76 to 2.77)",  # 3 - log₈(45 / 25 / 1.1)
        "from n": "25 to 200",
        "largest n": "200",
        "time there": "3.5 s",
    }
    assert rows[0][4:6] == ["3.00^n (2.99 to 3.01)", "12 to 15"]


def test_the_page_has_each_cost_and_time_and_no_empty_cell(folder):
    header, *rows = report_tables(folder)[-1]
    by_n = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    assert (by_n["200"]["cost"], by_n["200"]["naive"]) == ("1400", "-")
    assert [by_n["10"][name] for name in ("naive", "bottom-up")] == ["5.9 ms ± 1%", "1 ms ± 1%"]
    assert all(all(row) and set(row[1:-1]) != {"-"} for row in rows)


@pytest.mark.usefixtures("no_pixels")
@pytest.mark.parametrize(("flags", "n", "times"), [((), 200, "143"), (("--at", 50), 50, "35.7")])
def test_the_terminal_the_page_and_the_paper_say_the_same(
    folder, tmp_path, cli, only_figures, flags, n, times
):
    only_figures("speedup")
    copy = shutil.copytree(folder, tmp_path / "run")
    output = cli("report", copy, "--paper", "--solvers", "bottom-up,quadratic", *flags)[1]
    page = (copy / "report.html").read_text(encoding="utf-8")
    growth, ranking, *_ = report_tables(copy)
    assert growth[2][4] == "n^2.00 (1.99 to 2.01)"
    assert growth[2][4] in output
    assert "$n^{2.00}$ (1.99 to 2.01)" in (copy / "paper" / "growth.tex").read_text()
    assert f"At n = {n} the game costs {KNOWN[n]}" in output
    assert f"at n = {n}: {ranking[1][3]}." in output
    assert round(float(ranking[1][3].split()[0]), 0 if n == 200 else 1) == float(times)
    assert f"At n = {n}, quadratic is {times}× as fast as bottom-up" in page
    assert rf"{times}$\times$ as fast" in (copy / "paper" / "ranking.tex").read_text()
    assert (copy / "paper" / "speedup.pdf").exists()


def test_the_files(folder):
    for row in read_csv(folder / "ratios.csv"):
        own, baseline = (seconds(row[name], int(row["n"])) for name in ("solver", "baseline"))
        assert float(row["ratio"]) == pytest.approx(own / baseline, rel=1e-4)
        assert [*SOLVERS].index(row["baseline"]) < [*SOLVERS].index(row["solver"])
    for row in (row for row in read_csv(folder / "summary.csv") if row["status"] == "ok"):
        assert float(row["estimate"]) == pytest.approx(seconds(row["solver"], int(row["n"])), 1e-4)
    growth = read_csv(folder / "growth.csv")
    assert [float(row["time_rate"]) for row in growth] == [3, 3, 2.763, 2, 0]
    assert list(growth[1].items())[-3:] == [
        ("time_from_n", "25"),
        ("time_to_n", "200"),
        ("counted_to_n", "64"),
    ]


def test_the_summary_leaves_waits_out_of_every_time(results):
    first = replace(results.rows(Sample)[0], seconds=6.0, waited=5.0)
    samples = [first, replace(first, round=2, seconds=2.0, waited=0.0)]
    (row,) = replace(results, tables={Sample: samples}).summary
    assert astuple(row)[5:] == pytest.approx((2, 1, 1.5, 0.5, 1.5, None, None, ""))


def test_a_second_buys_no_more_than_the_limit(tmp_path):
    limited = {"limited": replace(SOLVERS["quadratic"], limit=450)}
    (mark,) = sizes_in_one_second(load_results(write_run(tmp_path, limited)))
    assert (mark.timed, mark.n) == (400, 450)


def test_what_one_second_buys(results):
    assert [(size.timed, size.n) for size in sizes_in_one_second(results)] == [
        (14, 14),  # 3^14 < 10^7 < 3^15
        (pytest.approx(75, abs=25), pytest.approx(100, abs=1)),  # 100³ = 10^6
        (100, pytest.approx(129, abs=1)),
        (800, 845),  # the square root of 10^7 / 14
    ]


def test_figures_follow_a_short_list_of_sizes(tmp_path):
    solvers = {name: SOLVERS[name] for name in ("naive", "bottom-up")}
    run = gb.load(write_run(tmp_path / "a", solvers, Settings(4, 10, tuple(range(1, 17)))))
    assert run.figure("growth").axes[0].get_xlim()[1] < 17
    with pytest.raises(ValueError, match="needs more data"):
        run.figure("one_second")  # bottom-up never took more than 4 ms
    run = gb.load(write_run(tmp_path / "b", solvers, Settings(4, 10, (10, 100, 200))))
    assert run.figure("growth").get_suptitle() == "How the time to solve 1..n grows"


def test_figures_about_absent_solvers_are_left_out(run):
    for name in ("memo", "guesses"):
        assert run.figure(name)
        with pytest.raises(ValueError, match="needs more data"):
            run.figure(name, ["bottom-up", "quadratic"])


def test_new_limits_get_new_ticks(run):
    axes = run.figure("growth").axes[1]
    for limits in ((1e-12, 1e-8), (0.002, 0.004)):
        axes.set_ylim(*limits)
        assert len([tick for tick in axes.get_yticks() if limits[0] <= tick <= limits[1]]) >= 3


@pytest.mark.parametrize(
    ("figure", "panel", "value", "names"),
    [
        ("growth", 1, seconds, "naive bottom-up pruned-k lookup"),
        ("faster", 0, seconds, "pruned-k quadratic"),
        ("steps", 0, lambda name, n: SOLVERS[name].steps(n), " ".join(SOLVERS)),
        (
            "speedup",
            0,
            lambda name, n: seconds("bottom-up", n) / seconds(name, n),
            "naive pruned-k quadratic",
        ),
        (
            "normalised",
            0,
            lambda name, n: {
                "naive": 1e-7,
                "bottom-up": 1e-6,
                "pruned-k": 4e-7 * (1 + 20 / n),
                "quadratic": 14e-7,
                "lookup": 4e-6,
            }[name],
            " ".join(SOLVERS),
        ),
    ],
)
def test_each_curve_has_its_own_solvers_numbers(run, figure, panel, value, names):
    drawn = curves(run.figure(figure).axes[panel])
    for name in names.split():
        assert len(drawn[name]) > 5
        assert drawn[name] == pytest.approx({n: value(name, n) for n in drawn[name]}, rel=1e-4)


def test_the_titles(folder, run):
    page = (folder / "report.html").read_text(encoding="utf-8")
    titles = dict(re.findall(r"(?s)>plots/(\w+).png</a>: (.*?)\.</li>", page))
    assert {name: title.replace("\n", " ") for name, title in titles.items()} == {
        "growth": "Plain recursion takes exponential time; remembering the ranges makes it cubic "
        "naive needs 1.4 s for n = 15, and bottom-up 8 s for n = 200",
        "normalised": "Time divided by its order: what one unit of work takes",
        "ranking": "At n = 200, quadratic leads: 62.9× as fast as pruned-k",
        "faster": "How the time of the faster solvers grows",
        "guesses": "At n = 200, pruning tries 44% of the guesses",
        "steps": "Counting steps shows the growth with no noise",
        "memory": "A memo or a table takes quadratic memory",
        "memo": "Why a memo works: 295,245 calls ask about just 91 ranges",
        "speedup": "At n = 200, quadratic is 143× as fast as bottom-up",
        "one_second": "One second buys n = 840 with quadratic, and n = 14 with naive",
        "cost": "At n = 1,000, binary search needs 19% more money than the optimum",
        "cost_ratio": "The optimum creeps toward n log₂ n: 87% of it at 10¹²",
        "first_guess": "The best first guess is high: 97% of n at 10¹²",
        "tree": "How to win 1..10 with 16",
    }
    # 3^50 × 0.1 µs is 2.27 billion years.
    extrapolation = "naive\nn = 30 would take 240 days\nn = 50 would take 2.3 billion years"
    semi_log = run.figure("growth", ["naive", "quadratic"]).axes[0]
    assert extrapolation in [text.get_text() for text in semi_log.texts]


@pytest.mark.parametrize("size", [{"width": 390, "height": 760}, {"width": 1280, "height": 720}])
def test_the_first_screen_has_the_verdicts_and_every_file_is_linked(browser, folder, size):
    page = browser.new_page(viewport=size)
    page.goto((folder / "report.html").as_uri())
    assert page.inner_text(".verdicts").startswith("naive is exponential. bottom-up and pruned-k")
    caveat = page.locator("p", has_text="not proofs").bounding_box()
    assert caveat["y"] + caveat["height"] < size["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    links = {link.get_attribute("href") for link in page.locator("a:not(nav a)").all()}
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}
    assert links == files - {"report.html"}
    page.close()


@pytest.mark.parametrize("width", [390, 800, 1920])
def test_taps_enlarge_shrink_and_follow_a_link_there_and_back(browser, folder, width):
    page = browser.new_page(viewport={"width": width, "height": 760}, has_touch=True)
    page.goto((folder / "report.html").as_uri())
    figure, widths = page.locator("img").first, []
    for _ in range(3):
        figure.tap(position={"x": 50, "y": 50})
        widths.append(figure.bounding_box()["width"])
    assert widths[0] == widths[2] > 1.3 * widths[1]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for name in ("explore.html", "report.html"):
        page.locator(f"a[href='{name}']").tap()
        page.wait_for_url(f"**/{name}")
    page.close()


@pytest.mark.parametrize("landscape", [False, True])
def test_nothing_is_lost_in_print(browser, cli, only_figures, tmp_path, landscape):
    only_figures("faster")
    cli("report", run := shutil.copytree(ROOT / "results" / "reference", tmp_path / "run"))
    page = browser.new_page()
    page.goto((run / "report.html").as_uri())
    page.locator("img").first.click()
    cells = Counter(
        word for text in page.locator("td, th").all_inner_texts() for word in text.split()
    )
    (printed := tmp_path / "report.pdf").write_bytes(page.pdf(format="A4", landscape=landscape))
    page.close()
    text, images = "", []
    with closing(pypdfium2.PdfDocument(printed)) as document:
        for sheet in document:
            text += " " + sheet.get_textpage().get_text_bounded(0, 0, *sheet.get_size())
            pictures = sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
            images += [picture.get_bounds() for picture in pictures]
    text = "".join(text.split())
    assert [word for word, count in cells.items() if text.count(word) < count] == []
    ((left, bottom, right, top),) = images
    width, height = (843, 597) if landscape else (597, 843)  # an A4 page, in points
    assert 0 <= left < right <= width
    assert 0 <= bottom < top <= height


def test_the_table_of_times_is_linked_and_keeps_its_header_and_its_n_in_view(
    browser, tmp_path, cli, only_figures
):
    only_figures()
    cli("report", run := shutil.copytree(ROOT / "results" / "reference", tmp_path / "run"))
    page = browser.new_page(viewport={"width": 390, "height": 760})
    page.goto((run / "report.html").as_uri())
    page.locator(".times").scroll_into_view_if_needed()
    expect(page.locator(".times td >> nth=1")).to_be_in_viewport(ratio=1)  # a time, not the cost
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    page.get_by_role("link", name="Times", exact=True).click()
    page.locator(":has(> .times)").evaluate("f => { f.scrollIntoView(); f.scrollTo(9999, 9999) }")
    for cell in (".times th >> nth=-1", ".times td:first-child >> nth=-1"):
        expect(page.locator(cell)).to_be_in_viewport(ratio=0.9)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert page.locator(":has(> .times)").evaluate("f => f.scrollWidth <= f.clientWidth")
    page.close()


def test_rounding_never_narrows_the_interval_of_a_rate():
    clock = {"time_rate_low": 2.939, "time_rate_high": 2.981, "time_from_n": 48, "time_to_n": 96}
    growth = Growth(solver="s", family=Family.POLYNOMIAL, time_rate=2.963, **clock)
    assert time_growth(growth) == "n^2.96 (2.93 to 2.99)"
