"""The manual says what the product does."""

import ast
import doctest
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata

import pytest
from support import ROOT

import solvers
from experiments.benchmark.analyse.loading import load_results
from experiments.text.display import duration
from solvers.formatting import format_count

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
MANUAL = "".join(re.findall(r"(?s)```console.*?```\n", TEXT))
EXAMPLES = re.findall(r"^\$ guessbench (.*)\n((?:(?![$`]{1}[ `]).*\n)*)", MANUAL, re.MULTILINE)


@pytest.mark.parametrize(("command", "output"), EXAMPLES, ids=[pair[0] for pair in EXAMPLES])
def test_the_manual_shows_real_output(cli, monkeypatch, command, output):
    monkeypatch.chdir(ROOT)
    assert cli(*shlex.split(command))[1].strip() == output.strip()


def test_no_example_is_missed():
    assert len(EXAMPLES) == MANUAL.count("\n$ ") >= 4


def test_python_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    manual = doctest.testfile(
        str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8"
    )
    readme = doctest.testfile(str(ROOT / "README.md"), module_relative=False, encoding="utf-8")
    for outcome in (manual, readme, doctest.testmod(solvers)):
        assert outcome.attempted
        assert not outcome.failed


def test_the_plot_that_opens_the_page_on_result_files(tmp_path):
    page = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    code = re.search(r"(?s)```python\n(.*?)```", page)[1]
    shutil.copytree(ROOT / "results" / "reference", tmp_path / "results" / "reference")
    report = "print(len(left.lines), max(right.lines[0].get_ydata()), rows.cost.dtype.kind)"
    said = subprocess.check_output([sys.executable, "-c", code + report], cwd=tmp_path, text=True)
    lines, cost, kind = said.split()
    assert (int(lines), float(cost), kind in "if") == (7, float(solvers.min_cost(10**15)), True)
    assert (tmp_path / "time_and_cost.png").exists()


def test_the_readme_table_is_the_reference_run():
    results = load_results(ROOT / "results" / "reference")
    for name, history in results.histories.items():
        growth, (n, seconds) = results.growth[name], max(history.times.items())
        cells = [str(growth.order or growth.family), format_count(n), duration(seconds, 2)]
        assert re.search(rf"(?m)^\| `{name}` \|.*{re.escape(' | '.join(cells))} \|$", README)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_no_source_file_leaves_an_encoding_to_the_locale():
    """The linter sees only the calls on what it knows to be a path."""
    trees = (ast.parse(path.read_bytes()) for path in ROOT.glob("[es]*/**/*.py"))
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    texts = [
        ast.unparse(c)
        for c in calls
        if getattr(c.func, "attr", "").endswith(("read_text", "write_text"))
    ]
    assert texts
    assert [text for text in texts if "utf-8" not in text] == []


def test_what_we_import_is_what_we_declare():
    def plain(name):
        return re.split("[>=]", name)[0].lower().replace("_", "-")

    code = "".join(path.read_text("utf-8") for path in ROOT.glob("[es]*/**/*.py"))
    modules = set(re.findall(r"(?m)^ *(?:from (?=\S+ import)|import )(\w+)", code))
    modules -= {*sys.stdlib_module_names, "experiments", "solvers", "guessbench", "plain_loops"}
    modules -= {"IPython"}  # a notebook has it
    packages = metadata.packages_distributions()
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
        "dependencies"
    ]
    assert {plain(packages[module][0]) for module in modules} == set(map(plain, declared))
