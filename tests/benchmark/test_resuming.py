"""Resuming keeps every row that it should, and tries again what was spoiled from outside."""

import json
import shutil
from dataclasses import asdict

import pytest
from support import DATA, read_csv

from experiments.benchmark.store.manifest import this_machine

pytestmark = pytest.mark.usefixtures("brief_runs")


@pytest.fixture
def folder(tmp_path):
    """The format 1 fixture, as if it had been run here, beside the solution that it measured."""
    folder = shutil.copytree(DATA / "format1", tmp_path / "saved")
    shutil.copy(DATA / "solutions" / "lookup_table.py", tmp_path)
    saved = json.loads((folder / "run.json").read_text())
    saved["machine"] = asdict(this_machine())
    saved["settings"] |= {"quick": True, "budget": 0.01}
    (folder / "run.json").write_text(json.dumps(saved))
    return folder


@pytest.mark.parametrize(
    "resave",
    [
        pytest.param(lambda content: content, id="as released"),
        pytest.param(lambda content: content.replace(b"\n", b"\r"), id="CR"),
        pytest.param(lambda content: content.rstrip(), id="no last newline"),
        pytest.param(lambda content: content.decode().encode("utf-16"), id="UTF-16"),
    ],
)
def test_no_row_is_lost(folder, cli, resave):
    for name in ("timings.csv", "work.csv"):
        (folder / name).write_bytes(resave((folder / name).read_bytes()))
    assert cli("run", "--resume", "--out", folder)[0] == 1  # it holds a solution that crashes
    for name in ("timings.csv", "work.csv"):
        before, after = read_csv(DATA / "format1" / name), read_csv(folder / name)
        assert [{column: row[column] for column in before[0]} for row in after] == before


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
    cli("run", "--resume", "--out", folder)  # which gives it today's columns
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
