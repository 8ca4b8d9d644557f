"""`compare --fail-slower`, on made-up runs."""

import hashlib
import inspect
import random
from dataclasses import replace

import pytest
from paper import OnPaper, PaperWorkers, command, write_run

import guessbench as gb
from experiments.benchmark.analyse.gate import gate
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.matching import matched
from experiments.benchmark.store.manifest import SolverRecord
from experiments.measure import yardstick
from experiments.measure.settings import Settings
from experiments.measure.timer import Timer
from experiments.workers.pool import Outcome
from experiments.workers.protocol import Answer, Failure, Status, Timing

CUBIC = OnPaper(lambda n: n**3, 1e-7, is_ours=False)
HANG, CRASH = Failure(Status.TIMEOUT, "no answer"), Failure(Status.ERROR, "KeyError")


def saved(folder, mine=CUBIC, machine=1):
    """Each call takes up to 3% longer than it should, on a machine that is so many times slower."""
    draw, solvers = random.Random(folder.name), {"other": CUBIC} | ({"mine": mine} if mine else {})
    return write_run(
        folder, solvers, Settings(1, 10), slowdown=lambda: machine * draw.uniform(1, 1.03)
    )


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("runs") / "a")


@pytest.mark.parametrize(
    ("mine", "machine", "words"),
    [
        (CUBIC, 1, ""),
        (CUBIC, 1.8, ""),
        (replace(CUBIC, pace=1.07e-7), 1, ""),
        (replace(CUBIC, pace=1.13e-7), 1, "mine is more than 10% slower in B"),
        (replace(CUBIC, hidden=lambda n: 3e-4 * (n == 8)), 1, "slower in B, at n = 8."),
        (replace(CUBIC, steps=lambda n: 5 * n**3, pace=2e-8), 1, "stops short of n = 100"),
        (replace(CUBIC, pace=1.2e-7), 0.5, "mine is more than 10% slower in B"),
        (None, 1, "mine is missing from B."),
        (replace(CUBIC, faults={20: HANG}), 1, "In B, timeout: mine at n = 20"),
        (replace(CUBIC, faults={1: CRASH}), 1, "In B, error: mine at n = 1"),
        (replace(CUBIC, faults={20: Answer(3)}), 1, "In B, WRONG ANSWER: mine at n = 20"),
        (
            replace(CUBIC, steps=lambda n: n**4 // 99 + 1, pace=1e-10),
            1,
            "got worse, from n^3 to n^4.",
        ),
    ],
)
def test_the_gate(before, tmp_path, mine, machine, words):
    after = saved(tmp_path / "b", mine, machine)
    remarks = gate(load_results(before), load_results(after), 10)
    assert [words in remark.text for remark in remarks if remark.fails] == [True] * bool(words)


def failing(a, b, percent=10):
    return [remark.text for remark in gate(a, b, percent) if remark.fails]


def one_solver(folder, sizes, pace=1e-7, noise=0.0, **options):
    draw = random.Random(folder.name)
    options = {"slowdown": lambda: 1 + noise * draw.random()} | options
    solvers = {"mine": replace(CUBIC, pace=pace)}
    return load_results(write_run(folder, solvers, Settings(1, 10, sizes), **options))


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ((300,), (300,), "mine is more than 10% slower in B, at n = 300."),
        ((64,), (100,), "Run both again with --n 64, and no other size."),
        ((64, 300), (64, 300), "mine is more than 10% slower in B, at n = 64,300."),
    ],
)
def test_the_gate_passes_nothing_that_it_has_not_judged(tmp_path, before, after, words):
    a, b = one_solver(tmp_path / "a", before), one_solver(tmp_path / "b", after, 2.8e-7)
    assert [text.endswith(words) for text in failing(a, b)] == [True]


@pytest.mark.parametrize(("hashes", "fails"), [("ab", True), ("aa", False)])
def test_an_interval_that_is_too_wide_passes_only_unchanged_code(tmp_path, hashes, fails):
    def noisy(name, sha256):
        results = one_solver(tmp_path / name, (300,), noise=1)
        records = (replace(results.records[0], sha256=sha256),)
        return replace(results, manifest=replace(results.manifest, solvers=records))

    said = failing(*map(noisy, "ab", hashes))
    assert [text.startswith("Cannot tell") and "--budget 4" in text for text in said] == [
        True
    ] * fails


def test_unchanged_code_passes_with_a_slow_small_size_and_a_smaller_budget(tmp_path):
    def run(name, solver, budget):
        results = load_results(write_run(tmp_path / name, {"mine": solver}, Settings(budget, 10)))
        records = (replace(results.records[0], sha256="same"),)
        return replace(results, manifest=replace(results.manifest, solvers=records))

    hiccup = replace(CUBIC, hidden=lambda n: 3e-4 * (n == 8))
    assert failing(run("a", CUBIC, 10), run("b", hiccup, 1)) == []


def test_the_yardstick_is_not_used_across_pythons(tmp_path):
    a = one_solver(tmp_path / "a", (64,))
    b = one_solver(tmp_path / "b", (64,), pace=2e-7, slowdown=lambda: 0.5)  # as C++ would read
    assert failing(a, b) == ["mine is more than 10% slower in B, at n = 64."]
    machine = replace(b.manifest.machine, python="CPython 3.99")
    assert failing(a, replace(b, manifest=replace(b.manifest, machine=machine))) == []


def test_the_yardstick_leaves_out_waits():
    class Busy(PaperWorkers):
        def ask(self, *_):
            return Outcome(Timing(0, 5.0, 2.0, waited=3.0))

    timer = Timer(Busy())
    timer.start_batch(1, [])
    assert timer.sample(command("mine"), 5, 10)[1] == 2


def test_the_table_shows_plain_times_too(before, tmp_path, cli):
    after, flags = saved(tmp_path / "b", machine=2), ("--plot", tmp_path / "x.png")
    status, output, _ = cli("compare", before, after, "--fail-slower", 10, *flags)
    assert (status, "go by time in yardsticks" in output) == (0, True)
    last = gb.compare(before, after).iloc[-1]
    assert [last["ratio"], last["yardstick_ratio"]] == pytest.approx([2, 1], rel=0.02)
    hung = saved(tmp_path / "c", replace(CUBIC, faults={1: HANG}))
    assert cli("compare", before, hung, "--fail-slower", 10, *flags)[0] == 1
    assert "mine is only in B" in cli("compare", saved(tmp_path / "d", None), before, *flags)[1]


def test_files_of_one_name_are_matched_by_their_folders():
    def records(*files):
        names = ("sol.py", "sol.py (2)")  # as an earlier release gave them
        return [
            SolverRecord(name, "", 9, entry="f", file=file)
            for name, file in zip(names, files, strict=True)
        ]

    a, b = records("../old/sol.py", "../new/sol.py"), records("../../new/sol.py", "../old/sol.py")
    assert matched(a, b) == {"sol.py": "sol.py (2)", "sol.py (2)": "sol.py"}
    assert matched(a, records("x/sol.py", "y/sol.py")) == {}


def test_the_yardstick_never_changes():
    text = inspect.getsource(yardstick.textbook).encode()
    assert (yardstick.N, hashlib.sha256(text).hexdigest()[:12]) == (20, "d55727a9a287")
