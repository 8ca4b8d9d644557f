"""Writing a file that the user has named."""

import tempfile

import pytest
from support import DATA

from experiments.text import files
from experiments.text.files import save


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_an_earlier_file_is_kept_unless_the_new_one_holds_it(tmp_path):
    for content in (b"a", b"a", b"ab", b"edited", b"new"):
        assert save(tmp_path / "m.csv", content) == tmp_path / "m.csv"
    assert contents(tmp_path) == {"m.csv": b"new", "m.old1.csv": b"ab", "m.old2.csv": b"edited"}


@pytest.mark.parametrize("lock", ["~$m.xlsx", ".~lock.m.xlsx#"])
def test_a_file_that_is_open_in_a_spreadsheet_is_left_alone(tmp_path, capsys, lock):
    for name in ("m.xlsx", lock):
        (tmp_path / name).write_bytes(b"open")
    save(tmp_path / "m.xlsx", b"new")
    assert contents(tmp_path) == {"m.xlsx": b"open", lock: b"open", "m.new1.xlsx": b"new"}
    assert "m.new1.xlsx" in capsys.readouterr().err


def test_the_gate_does_not_fail_in_a_folder_that_cannot_be_written(cli, tmp_path, monkeypatch):
    def refusing(path, content, like=None, write=files.replace_file):
        if not path.is_absolute():
            raise PermissionError(13, "Permission denied")
        write(path, content, like=like)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(files, "replace_file", refusing)
    run = DATA / "format1_with_batches"
    status, _, message = cli("compare", run, run, "--fail-slower", 10)
    (plot,) = tmp_path.glob("guessbench-saved-*/*.png")
    assert (status, f"saved as {plot}" in message) == (0, True)


def test_explore_keeps_a_page_that_is_not_its_own(cli, tmp_path):
    (tmp_path / "explore.html").write_bytes(b"mine")
    assert cli("explore", "--out", tmp_path / "explore.html")[0] == 0
    assert (tmp_path / "explore.old1.html").read_bytes() == b"mine"


@pytest.mark.parametrize("content", [b"old and more", b"other"])
def test_a_private_file_stays_private_and_no_file_beside_it_is_touched(tmp_path, content):
    (path := tmp_path / "marks.xlsx").write_bytes(b"old")
    (draft := tmp_path / "marks.xlsx.draft").write_bytes(b"mine")
    path.chmod(0o600)
    save(path, content)
    (tmp_path / "~$marks.xlsx").touch()
    save(path, b"beside it")
    assert {each.stat().st_mode & 0o777 for each in tmp_path.glob("marks*.xlsx")} == {0o600}
    assert (path.read_bytes(), draft.read_bytes()) == (content, b"mine")
