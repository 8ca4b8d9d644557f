"""Study files and dicts: labels, flags, entries, other Pythons, programs, --repeats, times.tex."""

import json
import re
import shutil
import subprocess
import sys
import venv
from dataclasses import replace
from functools import partial

import pytest
from paper import OnPaper, write_run
from support import DATA, ROOT, need, read_csv

import guessbench as gb
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.matching import matched
from experiments.benchmark.draw.timing import growth
from experiments.benchmark.latex import growth_tex, times_tex
from experiments.benchmark.store.manifest import SolverRecord
from experiments.measure.settings import Settings
from experiments.workers.protocol import Failure, Status

pytestmark = pytest.mark.usefixtures("brief_runs")

STUDY = ROOT / "docs" / "study"
RIGHT = (DATA / "runs" / "same.py").read_text(encoding="utf-8")
PROGRAM = f"{RIGHT}\nimport sys\nprint(getMoneyAmount(int(sys.argv[1])))\n"
PYTHON = f"{sys.executable} -S"


@pytest.fixture
def with_intervals(brief_runs, monkeypatch):
    monkeypatch.setattr("experiments.measure.plan.BATCHES", 4)  # the fewest for an interval


@pytest.fixture
def study(cli, tmp_path):
    """Save a study and its files, and run it. Returns the status, output and messages."""

    def run(text, *flags, **files):
        for name, code in ({"mine_py": RIGHT} | files).items():
            (tmp_path / name.replace("_", ".")).write_text(code, encoding="utf-8")
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        return cli("run", "--with", tmp_path / "study.toml", "--out", tmp_path / "run", *flags)

    return run


def records(folder):
    saved = json.loads((folder / "run.json").read_bytes())["solvers"]
    return {record["name"]: record for record in saved}


@pytest.mark.usefixtures("with_intervals")
def test_the_study_of_the_manual(cli, tmp_path):
    need("c++")
    manual = (ROOT / "docs" / "studies.md").read_text(encoding="utf-8")
    assert (STUDY / "study.toml").read_text(encoding="utf-8") in manual
    flags = ("--n", "8,16", "--repeats", 8, "--budget", 0.01, "--out", tmp_path)
    status, output, progress = cli("run", "--with", STUDY / "study.toml", *flags)
    saved = records(tmp_path)
    assert (status, list(saved)) == (0, ["C++ -O0", "C++ -O3", "every guess", "skip a third"])
    assert re.search(r"\d\d:\d\d left", progress)
    assert "-O2 -O3" in saved["C++ -O3"]["command"]
    assert saved["C++ -O3"]["build"] != saved["C++ -O0"]["build"]
    assert "C++ -O3 is" in output
    rows = read_csv(tmp_path / "summary.csv")
    assert [bool(row["estimate_low"] and row["checked_against"]) for row in rows] == [True] * 8
    steps = {r["solver"]: r["steps"] for r in read_csv(tmp_path / "work.csv") if r["n"] == "16"}
    assert int(steps["skip a third"]) < int(steps["every guess"])
    assert str(tmp_path.parent) not in (tmp_path / "run.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('file = "mine.py"\nflag = "-O3"', "'flag' is no key"),
        ('file = "mine.py"\nflags = ["-O3"]', "must be one text"),
        ('file = "mine.py"\nflags = "-O3"', "is for C and C++"),
        ('file = "mine.py"\npython = "python0.1"', "no program 'python0.1'"),
        ('file = "mine.py"\npython = "true"', "does not run as a Python"),
        ('file = "mine.py"\nentry = "other"', "can name cost"),
        ('file = "mine.py"\nprogram = "./lost {n}"', "build it first"),
        ('file = "mine.py"\nprogram = "true"\nentry = "f"', "entry has no effect"),
        (
            'file = "mine.py"\nentry = "cots(1, n)"',
            "for cots(1, n); FILE:NAME or an entry can name cost",
        ),
        ('file = "mine.py"\nentry = "cost(1, {n})"', "without braces"),
        ('file = "a.c"\nflags = "O3"', "'O3' is no flag"),
        ('file = "mine.py"\nprogram = "echo {n} | cat"', "no shell"),
        ('file = "lost.py"', "there is no file"),
        ('entry = "f"', "it has no file"),
        ('file = "two.py"', "holds several solvers"),
        ('file = "a.go"', 'program = "go run {}"'),
        ('file = "a.c"\nflags = "-fno-such-flag"', "-fno-such-flag"),
        ('file = "a.c"\nflags = "-Obest"', "-O"),
        ('file = "a.c"\nflags = "-o3"', "write a capital letter"),
        ('file = "mine.py"\npython = "./pypy"', "counting needs CPython"),
    ],
)
def test_a_bad_variant_is_refused_with_its_label(study, tmp_path, lines, cause):
    need(*["cc"] * ("a.c" in lines))
    files = {"two_py": RIGHT + RIGHT.replace("getMoneyAmount", "getMoneyAmount2"), "a_go": "x"}
    files["a_c"] = "int getMoneyAmount(int n) { return n - 1; }"
    (tmp_path / "pypy").write_text("#!/bin/sh\necho PyPy 3.11.13")
    (tmp_path / "pypy").chmod(0o755)
    status, _, message = study(f'["my label"]\n{lines}', **files)
    assert (status, "[my label]: " in message, cause in message) == (2, True, True), message
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[Python 3.14]\nfile = "mine.py"', "need quotes"),
        ('[py3.14]\nfile = "mine.py"', "needs quotes"),
        ('file = "mine.py"', "starts with one [label]"),
        ("", "names no solver"),
        pytest.param("[a]\nfile = " + "[" * 5000 + "]" * 5000, "nested too deeply", id="deep"),
        ('[Bottom_Up]\nfile = "mine.py"', "built-in solver"),
        ('[a]\nfile = "mine.py"\n[A]\nfile = "mine.py"', "two solvers have the label"),
    ],
)
def test_a_bad_study_file_is_refused(study, text, cause):
    status, _, message = study(text)
    assert (status, cause in message) == (2, True)


def test_a_study_file_must_be_utf_8(cli, tmp_path):
    (path := tmp_path / "study.toml").write_bytes('["µ"]\nfile = "a.py"'.encode("cp1252"))
    status, _, message = cli("run", "--with", path)
    assert (status, "is not in UTF-8, as TOML must be" in message) == (2, True)


@pytest.mark.usefixtures("with_intervals")
def test_another_python_needs_nothing_installed(study, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    code = f"import importlib.util as u\nassert not u.find_spec('psutil')\n{RIGHT}"
    text = '[there]\nfile = "bare.py"\npython = "bare/bin/python"\n[here]\nfile = "mine.py"'
    assert study(text, "--n", 8, "--budget", 0.01, bare_py=code)[0] == 0
    saved = records(tmp_path / "run")["there"]
    assert (saved["version"].split()[1], saved["timing"]) == (sys.version.split()[0], "")
    assert read_csv(tmp_path / "run" / "ratios.csv")[0]["low"]


@pytest.mark.usefixtures("with_intervals")
def test_a_program_is_checked_and_its_start_is_shown(study, tmp_path):
    text = f"""[right]\nfile = "a.py"\nprogram = '{PYTHON} {{}} {{n}}'
               [wrong]\nfile = "a.py"\nprogram = 'echo {{n}}'"""
    status, output, _ = study(text, "--n", 6, "--solvers", "bottom-up", a_py=PROGRAM)
    assert (status, output.startswith("WRONG ANSWER: wrong")) == (1, True)
    start = r"right is timed as a whole program.*at n = 1 it takes [\d.]+ m?s ± \d+%"
    page = (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert re.search(start, page.partition("Ranking</h2>")[2].partition("<h2")[0])
    assert re.search(start, output)
    assert "time grows" not in page + output
    assert list(load_results(tmp_path / "run").histories["right"].times) == [6]


@pytest.mark.usefixtures("with_intervals")
def test_a_program_with_a_cache_on_disk_is_not_ranked(study, tmp_path):
    code = f"""{RIGHT}\nimport os, sys, time
if not os.path.exists(n := sys.argv[1]):
    while time.process_time() < 0.08: pass
    open(n, "w").write(str(getMoneyAmount(int(n))))
print(open(n).read())"""
    text = f"[kept]\nfile = 'a.py'\nprogram = '{PYTHON} a.py {{n}}'"
    output = study(
        text, "--n", 20, "--solvers", "bottom-up", "--budget", 0.01, "--timeout", 0.5, a_py=code
    )[1]
    assert "kept is not ranked: it is taking no longer than its own start-up" in output


def test_resuming_refuses_a_changed_variant(study, cli, tmp_path):
    need("cc")
    files = {"a_c": "int getMoneyAmount(int n) { return n == 4 ? 4 : n - 1; }", "b_py": PROGRAM}
    text = f"""[c]\nfile = "a.c"\nflags = "-DA"\n[f]\nfile = "mine.py"\nentry = "getMoneyAmount(n)"
               [p]\nfile = "mine.py"\nprogram = '{PYTHON} b.py {{n}}'"""
    study(text, "--n", 3, "--budget", 0.01, **files)
    resume = partial(cli, "run", "--resume", "--out", tmp_path / "run")
    for name, old, new, cause in (
        ("study.toml", "-DA", "-DB", "c has changed since the run began, in its flags"),
        ("study.toml", "(n)", "(n + 0)", "in its entry"),
        ("study.toml", "[f]", "[g]", "f is no longer in"),
        ("b.py", "print", "print ", "p has changed"),
        ("run/run.json", '"version": "', '"version": "0', "in the version"),
    ):
        before = (path := tmp_path / name).read_text(encoding="utf-8")
        path.write_text(before.replace(old, new), encoding="utf-8")
        status, _, message = resume()
        assert (status, cause in message) == (2, True), message
        path.write_text(before, encoding="utf-8")
    assert resume()[0] != 2


def test_a_dict_labels_functions_files_and_built_in_solvers(tmp_path):
    solvers = {
        "table": {"file": STUDY / "table.py", "entry": "cost(n, 0)"},
        "lambda": lambda n: [0, 0, 1, 2, 4][n],
        "textbook": "bottom-up",
        "naive": "naive",
    }
    with pytest.warns(UserWarning, match="lambda crashed at n = 5"):
        run = gb.run(solvers, sizes=[4], budget=0.01, repeats=9, out=tmp_path, baseline="table")
    assert set(run.summary["solver"]) == set(solvers)
    assert (run.summary["samples"] >= 9).all()
    with pytest.raises(ValueError, match=r"\[mine\]: 'flag' is no key"):
        gb.run({"mine": {"file": "a.py", "flag": ""}})


def test_compare_matches_by_label_alone():
    record = partial(SolverRecord, claimed="", limit=1, entry="f", is_labelled=True)
    a = [record("old", file="x.py"), record("new", file="y.py"), record("gone", file="z.py")]
    b = [record("new", file="x.py"), record("old", file="y.py"), record("other", file="z.py")]
    assert matched(a, b) == {"old": "old", "new": "new"}


def test_compare_names_a_changed_entry_and_a_late_wrong_answer(cli, tmp_path):
    code = "def f(n, bad): return cost(1, n) + (n == bad)"
    (file := tmp_path / "a.py").write_text(f"{RIGHT}\n{code}")
    options = {"sizes": [4], "budget": 0.01}
    gb.run({"w": {"file": file, "entry": "f(n, 0)"}}, out=tmp_path / "a", **options)
    with pytest.warns(UserWarning, match="WRONG"):
        gb.run({"w": {"file": file, "entry": "f(n, 8)"}}, out=tmp_path / "b", **options)
    status, output, _ = cli("compare", tmp_path / "a", tmp_path / "b")
    assert (status, "w is wrong at n = 8 in B" in output, "faster" in output) == (1, True, False)
    assert "its entry went from f(n, 0) to f(n, 8)" in output


def test_a_timeout_at_the_largest_size_is_no_failure(study):
    slow = RIGHT.replace("getMoneyAmount", "f") + "\ndef getMoneyAmount(n):\n"
    slow += "    while n == 15: pass\n    return f(n)"
    flags = ("--n", "13,14,15", "--timeout", 0.3, "--budget", 0.01)
    status, output, _ = study('[slow]\nfile = "slow.py"', *flags, slow_py=slow)
    assert (status, "timed out" in output, "timed cold" in output) == (0, True, False)


@pytest.mark.usefixtures("with_intervals")
def test_a_timeout_and_odd_labels_in_a_figure_and_in_a_paper(tmp_path):
    labels = ["50% $_{&} é 漢", "a_very_long_label_without_any_space_in_it", "fourth"]
    cubic = OnPaper(lambda n: n**3 // 6, is_ours=False)
    slow = replace(cubic, faults={70: Failure(Status.TIMEOUT, "no answer within 1 s")})
    solvers = {"slow": slow, **dict.fromkeys(labels, cubic)}
    results = load_results(write_run(tmp_path / "run", solvers, Settings(10, 1, (52, 56, 70))))
    figure = growth(results, True)
    assert len(figure.axes) == 1
    assert figure.legends[0].get_texts()[0].get_text().startswith("slow (timed out at n = 70)")

    need("pdflatex")
    (tmp_path / "times.tex").write_text(table := times_tex(results), encoding="ascii")
    assert re.search(r"70 & timed out & [\d.]+ ms \$\\pm\$ \d+\\%", table)
    (tmp_path / "growth.tex").write_text(growth_tex(results), encoding="ascii")
    page = r"""\documentclass[twocolumn]{article}\usepackage{booktabs}
               \begin{document}\input{times}\input{growth}\end{document}"""
    (tmp_path / "paper.tex").write_text(page, encoding="ascii")
    latex = [shutil.which("pdflatex"), "-halt-on-error", "paper"]
    log = subprocess.check_output(latex, cwd=tmp_path, text=True, errors="replace")
    assert "Overfull" not in log
