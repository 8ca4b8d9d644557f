"""Result folders open: those of earlier releases, and those that a spreadsheet saved again."""

import csv
import io
import json
import re
import shutil
from dataclasses import replace

import pytest
from support import DATA, KNOWN, ROOT, read_csv

import guessbench as gb
from experiments.benchmark.analyse.findings import cautions, findings
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.store.rows import Calls, Cost, Counterexample
from experiments.measure.rows import Sample, WorkCount
from solvers.inputs import InputError

FORMAT_1 = DATA / "format1"  # written by a real run; never edit or renew it


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "saved")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert re.search(old, text)
    path.write_text(re.sub(old, new, text), encoding="utf-8")


def test_format_1_opens_whole(folder, cli):
    results = load_results(folder)
    for kind in (Sample, WorkCount, Cost, Calls, Counterexample):
        assert len(results.rows(kind)) == len(read_csv(FORMAT_1 / kind.FILE)) > 0
    assert not results.warnings
    assert cli("report", folder)[0] == 1  # it holds a solution that crashes
    before, after = (read_csv(each / "summary.csv") for each in (FORMAT_1, folder))
    assert [{column: row[column] for column in before[0]} for row in after] == before
    assert {(row["estimate_low"], row["estimate_high"]) for row in after} == {("", "")}
    assert {(row["low"], row["high"]) for row in read_csv(folder / "ratios.csv")} == {("", "")}
    assert str(KNOWN[10**18]) in (folder / "summary.csv").read_text()
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/png') == len(list((folder / "plots").iterdir())) > 5
    assert not re.search(r'<script|src="(?!data:|#)', page)
    assert all((folder / link).exists() for link in re.findall('href="(?!data:|#)(.*?)"', page))
    assert page.index("<img") < page.index("<h2")
    assert (folder / "explore.html").exists()
    for words in (
        "3.00<sup>n</sup>",
        "naive is exponential",
        "9..20",
        "IndexError",
    ):
        assert words in page


def decimal_commas(rows):
    return [[re.sub(r"^(\d+)\.(\d[\de-]*)$", r"\1,\2", cell) for cell in row] for row in rows]


RESAVED = {
    "byte-order mark and CRLF": {"encoding": "utf-8-sig", "lineterminator": "\r\n"},
    "Unicode text": {"encoding": "utf-16", "delimiter": "\t"},
    "semicolons": {"delimiter": ";", "change": decimal_commas},
    "quoted decimal commas": {"quoting": csv.QUOTE_ALL, "change": decimal_commas},
    "header": {"change": lambda r: [[f" {c.replace('_', ' ').title()} " for c in r[0]], *r[1:]]},
    "columns": {"change": lambda rows: [["mine", *reversed(row), ""] for row in rows]},
    "rows": {"change": lambda r: [["solver timings"], [], r[0], [""] * 9, *r[:0:-1], []]},
}


@pytest.mark.parametrize("how", RESAVED)
def test_saving_again_changes_nothing(folder, how):
    options = dict(RESAVED[how])
    change, encoding = options.pop("change", list), options.pop("encoding", "utf-8")
    for path in folder.glob("*.csv"):
        text = io.StringIO()
        csv.writer(text, **options).writerows(
            change(list(csv.reader(io.StringIO(path.read_text()))))
        )
        path.write_bytes(text.getvalue().encode(encoding))
    again, clean = load_results(folder), load_results(FORMAT_1)
    assert {k: set(rows) for k, rows in again.tables.items()} == {
        k: set(rows) for k, rows in clean.tables.items()
    }
    assert (again.summary, findings(again)) == (clean.summary, findings(clean))


@pytest.mark.parametrize("rounded", ["5.39608E+19", "53960757718747700000", "5.39607577187477e19"])
def test_a_rounded_cost_is_never_taken_as_exact(folder, rounded):
    edit(folder / "timings.csv", str(KNOWN[10**18]), rounded)
    edit(folder / "timings.csv", f",{10**18},", ",1E+18,")
    results = load_results(folder)
    assert results.summary == load_results(FORMAT_1).summary
    assert re.match(r"timings.csv, line \d+: cost .* looks rounded", results.warnings[0])


def test_a_rounded_number_that_cannot_be_restored_is_left_out(folder):
    guess = load_results(folder).rows(Cost)[-1].first_guess
    edit(folder / "costs.csv", str(guess), f"{guess:.5E}")
    results = load_results(folder)
    assert results.rows(Cost)[-1].first_guess is None
    assert "left out" in results.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\nnaive,4,1,", "\nnaive,four,1,", "line 2: n: 'four' is not a number"),
        ("\nnaive,4,1,", "\nnaive,1.23457E+11,1,", "line 2: n: .* looks rounded"),
        ("\nnaive,4,1,", "\nnaive,4,1,1,", "line 2: 12 cells under 11 columns"),
        (r"\nnaive,4,1,\d+,[^,]+", "\nnaive,4,1,1,0.00", "line 2: .* needs seconds above 0"),
        ("\npruned-k,4,1,", "\nnaive,4,1,", "line 3: an earlier row has the same solver, n, round"),
        (",status,", ",state,", "line 1: the header has no column status"),
    ],
)
def test_damage_is_named_by_file_line_and_cause(folder, old, new, message):
    edit(folder / "timings.csv", old, new)
    with pytest.raises(InputError, match=f"timings.csv, {message}"):
        load_results(folder)


def test_lost_rows_are_noticed(tmp_path):
    folder = shutil.copytree(ROOT / "results" / "reference", tmp_path / "saved")
    edit(folder / "timings.csv", r"\nreach,.*", "")
    assert "rows were added or lost" in load_results(folder).warnings[0]


def test_a_newer_format_is_refused(folder, cli):
    (folder / "run.json").write_text(json.dumps({"format_version": 2}))
    for command in (["report", folder], ["compare", FORMAT_1, folder]):
        status, _, message = cli(*command)
        assert (status, "upgrade guessbench" in message) == (2, True)


@pytest.mark.usefixtures("no_pixels")
@pytest.mark.parametrize("lines", [1, 2, 9])
def test_a_partial_run_gets_an_honest_page_and_text_stays_text(folder, cli, only_figures, lines):
    only_figures("growth", "ranking", "normalised", "faster", "steps", "speedup", "one_second")
    edit(folder / "run.json", r'"ended": ".*"', '"ended": null')
    for name in ("run.json", "timings.csv", "work.csv"):
        edit(folder / name, "lookup_table", "<script>")
    kept = (folder / "timings.csv").read_text().splitlines(keepends=True)[:lines]
    (folder / "timings.csv").write_text("".join(kept) + "naive,8,1")
    (folder / "costs.csv").unlink()
    assert "cut short" in cli("report", folder)[2]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert f"covers the {lines - 1} samples" in page
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_compare_a_run_with_itself(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output, messages = cli("compare", FORMAT_1, FORMAT_1)
    assert (status, "warning" in messages) == (0, False)
    assert output.endswith("No change in steps, growth or answers.\n")
    assert (tmp_path / "results" / "compare-format1-format1.png").exists()


def test_compare_says_when_no_time_is_shared(folder, cli):
    edit(folder / "timings.csv", r"(\n[\w.-]+,\d+),", r"\g<1>00001,")
    assert "have repeated no solver at the same size" in cli("compare", FORMAT_1, folder)[2]


def test_compare_finds_every_kind_of_change(folder, cli, tmp_path):
    def slower(match):
        return f"{match[1]}{2 * float(match[2])}"

    edit(folder / "timings.csv", r"(\nnaive,\d+,\d+,\d+,)([^,]+)", slower)
    edit(folder / "timings.csv", r"(\npruned-k,20,.*),49,", r"\1,50,")
    edit(folder / "work.csv", r"(\npruned-k,(\d+),1,)\d+", lambda m: f"{m[1]}{int(m[2]) ** 2}")
    edit(folder / "run.json", "CPython", "PyPy")
    status, output, messages = cli("compare", FORMAT_1, folder, "--plot", tmp_path / "x.svg")
    assert status == 1
    assert re.search(
        r"\nnaive: B and A are not compared at n = 10: .* 2.00 \(no interval\)", output
    )
    for words in ("went from 49 to 50", "steps changed", "to n^2.00"):
        assert words in output
    assert "machine or Python differs" in messages


def test_the_reference_run_is_whole_clean_and_small():
    reference = ROOT / "results" / "reference"
    results = load_results(reference)
    assert results.manifest.ended
    assert re.fullmatch("[0-9a-f]{40}", results.manifest.commit)
    assert not results.failures
    assert all(growth.agrees for growth in results.growth.values())
    assert all(row.cost == KNOWN[row.n] for row in results.summary if row.cost and row.n in KNOWN)
    assert sum(path.stat().st_size for path in reference.rglob("*")) < 3_000_000


def test_a_folder_of_the_second_release_opens_whole():
    run = gb.load(DATA / "format1_with_bytes")
    for frame, name in ((run.timings, "timings"), (run.work, "work"), (run.summary, "summary")):
        assert len(frame) == len(read_csv(run.folder / f"{name}.csv"))
    assert list(run.growth["order"]) == ["3^n", "n^3", "n^3", "n^3"]
    assert (len(run.ratios) > 50, run.ratios["low"].count(), len(run.guesses)) == (True, 0, 0)


@pytest.mark.parametrize(
    ("name", "solvers"), [("with_batches", 3), ("with_turns", 2), ("with_pairs", 3)]
)
def test_an_older_folder_keeps_its_times_and_ratios(tmp_path, cli, only_figures, name, solvers):
    only_figures("growth")
    folder = shutil.copytree(DATA / f"format1_{name}", tmp_path / "saved")
    before = {name: read_csv(folder / name) for name in ("summary.csv", "ratios.csv")}
    status, output, _ = cli("report", folder)
    assert (status, len(re.findall(r"n\^\d\.\d+ \(\d\.\d+ to", output))) == (0, solvers)
    assert len(gb.load(folder).timings) == len(read_csv(folder / "timings.csv"))
    for name, rows in before.items():
        now = {
            (row["solver"], row.get("baseline"), row["n"]): row for row in read_csv(folder / name)
        }
        for old in rows:
            new = now[old["solver"], old.get("baseline"), old["n"]]
            for column in old.keys() - {
                "low",
                "high",
                "estimate_low",
                "estimate_high",
                "seconds_mad",
            }:
                if column.startswith(("estimate", "ratio", "seconds")) and old[column]:
                    # Today a ratio goes by batch, and no time holds a wait.
                    assert float(new[column]) == pytest.approx(float(old[column]), rel=0.05)
                else:
                    assert new[column] == old[column]


def test_each_ratio_of_the_reference_run_holds_the_quotient_of_its_times():
    reference = ROOT / "results" / "reference"
    times = {(r["solver"], r["n"]): r["estimate"] for r in read_csv(reference / "summary.csv")}
    ratios = read_csv(reference / "ratios.csv")
    assert len(ratios) > 400
    for row in ratios:
        own, baseline = (float(times[row[name], row["n"]]) for name in ("solver", "baseline"))
        assert float(row["low"]) < own / baseline < float(row["high"])


@pytest.mark.parametrize(("factor", "percent", "status"), [(3, 20, 1), (3, 500, 0), (1, 0, 0)])
def test_compare_fails_only_if_a_whole_interval_is_slower(cli, tmp_path, factor, percent, status):
    reference = DATA / "format1_with_batches"
    folder = shutil.copytree(reference, tmp_path / "slower")
    pattern = r"(\npruned-k,\d+,\d+,\d+,)([^,]+)"
    edit(folder / "timings.csv", pattern, lambda m: f"{m[1]}{factor * float(m[2])}")
    flags = ("--fail-slower", percent, "--plot", tmp_path / "x.png")
    found, output, _ = cli("compare", reference, folder, *flags)
    assert (found, "pruned-k: B is slower than A" in output) == (status, factor > 1)
    table = gb.compare(gb.load(reference), folder).groupby("solver").last()
    assert list(table["ratio"][["bottom-up", "pruned-k"]]) == pytest.approx([1, factor], rel=0.02)


def test_against_a_folder_with_no_yardstick_compare_goes_by_plain_times(cli, tmp_path):
    old = DATA / "format1_with_batches"
    status, output, _ = cli("compare", old, old, "--fail-slower", 5, "--plot", tmp_path / "x.png")
    assert (status, "The runs share no yardstick" in output) == (0, True)


def test_compare_reports_a_growth_that_became_unknown(folder, cli, tmp_path):
    edit(folder / "work.csv", r"\npruned-k,.*", "")
    output = cli("compare", FORMAT_1, folder, "--plot", tmp_path / "x.png")[1]
    assert re.search(r"pruned-k: growth went from n\^.* to unknown", output)


def test_a_busy_machine_is_named():
    results = load_results(ROOT / "results" / "reference")
    samples = [replace(s, waited=(s.seconds or 0) / 4) for s in results.rows(Sample)]
    busy = replace(results, tables=results.tables | {Sample: samples})
    assert "The machine was busy: 25%" in list(cautions(busy))[-1]
    assert "busy" not in "".join(cautions(results))
