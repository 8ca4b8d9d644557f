"""Resuming keeps every row that it should, and tries again what was spoiled from outside."""

import filecmp
import shutil

import pytest
from support import DATA, read_csv, start

pytestmark = pytest.mark.usefixtures("brief_runs")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished") / "run"
    flags = ("--quick", "--solvers", "naive,pruned-k", "--n", "6,10,20", "--budget", 0.01)
    assert start("run", *flags, "--out", folder).wait() == 0
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "saved")


@pytest.mark.parametrize("name", ["format1", "format1_with_turns", "format1_with_pairs"])
def test_only_the_version_that_began_a_run_resumes_it(tmp_path, cli, name):
    folder = shutil.copytree(DATA / name, tmp_path / "saved")
    status, _, message = cli("run", "--resume", "--out", folder)
    assert (status, ".0.0 began this run, and only that version" in message) == (2, True)
    assert not filecmp.dircmp(DATA / name, folder).diff_files


@pytest.mark.parametrize(
    "resave",
    [
        pytest.param(lambda content: content, id="as written"),
        pytest.param(lambda content: content.replace(b"\n", b"\r"), id="CR"),
        pytest.param(lambda content: content.rstrip(), id="no last newline"),
        pytest.param(lambda content: content.decode().encode("utf-16"), id="UTF-16"),
    ],
)
def test_no_row_is_lost(finished, folder, cli, resave):
    for name in ("timings.csv", "work.csv"):
        (folder / name).write_bytes(resave((folder / name).read_bytes()))
    assert cli("run", "--resume", "--out", folder)[0] == 0
    for name in ("timings.csv", "work.csv"):
        assert read_csv(folder / name) == read_csv(finished / name)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace(",", ";"),
        lambda text: "my timings\n" + text,
        lambda text: text.replace("\nnaive,6,1,", '\n"naive,6,1,').rstrip(),
        lambda text: text.replace("\nnaive,6,1,", "\nnaive,six,1,"),
        lambda text: "solver,n,rou",
        lambda text: text + "my note: the machine was busy",
    ],
)
def test_a_file_that_is_not_understood_is_left_as_it_is(folder, cli, damage):
    timings = folder / "timings.csv"
    timings.write_text(damage(timings.read_text()))
    before = {path: path.read_bytes() for path in folder.glob("*.csv")}
    status, _, message = cli("run", "--resume", "--out", folder)
    assert (status, "timings.csv" in message) == (2, True)
    assert {path: path.read_bytes() for path in before} == before


def test_a_call_whose_worker_was_killed_is_tried_again(folder, cli):
    timings = folder / "timings.csv"
    lines = timings.read_text().splitlines()
    lines = [line for line in lines if not line.startswith(("pruned-k,10,", "pruned-k,20,"))]
    lines.append("pruned-k,10,1,,,,,error,its process was ended by signal 9 (Killed),,0.1,,,,,9")
    lines.append("pruned-k,20,1,,,,,skipped,stopped at n = 10 (error),,0,,,,,")
    timings.write_text("\n".join(lines))
    cli("run", "--resume", "--out", folder)
    costs = {
        r["n"]: r["cost"] for r in read_csv(folder / "summary.csv") if r["solver"] == "pruned-k"
    }
    assert (costs["10"], costs["20"]) == ("16", "49")
    assert "signal 9" not in timings.read_text()
