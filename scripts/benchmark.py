"""Speed, as ratios within one run. Run nothing else meanwhile.

B is the time of the textbook triple loop at n = 200.
"""

import argparse
import random
import shutil
import subprocess
import sys
import tarfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from timeit import timeit

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import solvers
from experiments.benchmark.store.manifest import this_machine
from experiments.measure.estimates import mean_of
from experiments.measure.yardstick import textbook
from experiments.text.display import columns, duration
from experiments.text.progress import tqdm
from experiments.workers.protocol import ROOT

ROUNDS = 5
B: Callable[[], object] = partial(textbook, 200)

_PYTHON = """def getMoneyAmount(n):
    t = [[0] * (n + 2) for _ in range(n + 2)]
    for i in range(n - 1, 0, -1):
        for j in range(i + 1, n + 1):
            t[i][j] = n * n
            for k in range(i, j + 1):
                t[i][j] = min(t[i][j], k + max(t[i][k - 1], t[k + 1][j]))
    return t[1][n]
"""
_LOOPS = """
    for (int i = n - 1; i > 0; i--)
        for (int j = i + 1; j <= n; j++) {
            table[i][j] = n * n;
            for (int k = i; k <= j; k++)
                table[i][j] = min(table[i][j], k + max(table[i][k - 1], table[k + 1][j]));
        }
    return table[1][n];
"""
_CPP = (
    "class Solution { public: int getMoneyAmount(int n) {"
    f"vector<vector<int>> table(n + 2, vector<int>(n + 2)); {_LOOPS} }} }};"
)
_JAVA = (
    "import static java.lang.Math.*; class Solution { public int getMoneyAmount(int n) {"
    f"int[][] table = new int[n + 2][n + 2]; {_LOOPS} }} }}"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="time whole runs beside that commit's")
    parser.add_argument("--confinement", action="store_true", help="time a class with and without")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if args.against:
            _print_runs_against(args.against, Path(scratch))
        elif args.confinement:
            _print_cost_of_confinement(Path(scratch))
        else:
            _print_ratios(_priced_game(Path(scratch)), _checks(Path(scratch)))


def _print_runs_against(commit: str, scratch: Path) -> None:
    subprocess.run(["git", "archive", "-o", scratch / "old.tar", commit], cwd=ROOT, check=True)
    with tarfile.open(scratch / "old.tar") as archive:
        archive.extractall(old := scratch / "old", filter="data")
    copy = shutil.copy(ROOT / "solvers" / "exact" / "bottom_up.py", scratch / "copy.py")
    rows = [("run", "now", commit, "ratio")]
    for name, flags in (
        ("default", ()),
        ("--quick", ("--quick",)),
        ("a head-to-head at n = 64", ("--solvers", "bottom-up", "--with", str(copy), "--n", "64")),
    ):
        pairs = [[_run_all(root, scratch, *flags) for root in (ROOT, old)] for _ in range(3)]
        now, then = (duration(median(side)) for side in zip(*pairs, strict=True))
        rows.append((name, now, then, f"{median(a / b for a, b in pairs):.2f}"))
    print(this_machine())
    print(columns(rows, "<>>>"))


def _print_cost_of_confinement(folder: Path) -> None:
    """Print the time that the sandbox adds to checking a class of four, in percent.

    That time is spent at the start and for each worker, so brief checks show it with far less
    noise.
    """
    for name in "abcd":
        (folder / f"{name}.py").write_text(_PYTHON, encoding="utf-8")
    brief = partial(_command, "check", str(folder), "--no-growth", "--max-n", "3")
    ways, extras = [brief, partial(brief, "--unconfined")], []
    whole = timeit(partial(_command, "check", str(folder), "--unconfined"), number=1)
    for step in (1, -1) * 20:
        confined, free = [timeit(way, number=1) for way in ways[::step]][::step]
        extras.append(100 * (confined - free) / whole)
    print(this_machine())
    print(f"confinement, in percent of a class of four ({duration(whole)}): {mean_of(extras)}")


def _run_all(root: Path, scratch: Path, *flags: str) -> float:
    words = [sys.executable, root / "scripts" / "run_all.py", "--out", mkdtemp(dir=scratch), *flags]
    return timeit(partial(subprocess.run, words, check=True, capture_output=True), number=1)


def _priced_game(scratch: Path) -> Path:
    """Write a game file with prices in cents, and percentages for weights."""
    draw = random.Random(0).randrange
    rows = (f"{draw(1, 10**6) / 100:.2f},{draw(1, 2000) / 10**4:.4f}%\n" for _ in range(1000))
    (path := scratch / "game.csv").write_text("price,weight\n" + "".join(rows), encoding="utf-8")
    return path


def _checks(scratch: Path) -> dict[str, tuple[Callable[[], object], int]]:
    """Return `guessbench check` commands to time, by title, each with the number of its files."""
    lookup = f"COSTS = {[0, *solvers.cost_series(300)]}\ngetMoneyAmount = lambda n: COSTS[n]"
    checks: dict[str, tuple[Callable[[], object], int]] = {}
    for name, text, suffix, count, flags in (
        ("check, one cubic file", _PYTHON, ".py", 1, ()),
        ("check, each of 20 cubic files", _PYTHON, ".py", 20, ()),
        ("check --no-growth, each of 20 lookups", lookup, ".py", 20, ("--no-growth",)),
        ("check, one C++ file", _CPP, ".cpp", 1, ()),
        ("check, each of 20 C++ files", _CPP, ".cpp", 20, ()),
        ("check, one Java file", _JAVA, ".java", 1, ()),
        ("check, each of 20 Java files", _JAVA, ".java", 20, ()),
    ):
        if not shutil.which({".cpp": "c++", ".java": "javac"}.get(suffix, sys.executable)):
            continue
        folder = Path(mkdtemp(dir=scratch))
        for number in range(count):
            (folder / f"student{number}{suffix}").write_text(text, encoding="utf-8")
        checks[name] = partial(_command, "check", str(folder), *flags), count
    return checks


def _print_ratios(game: Path, checks: dict[str, tuple[Callable[[], object], int]]) -> None:
    pairs = (("pruned-k", 200), ("vectorized", 300), ("quadratic", 300))
    against_b: dict[str, Callable[[], object]] = {
        "reach, n = 10^9": partial(solvers.min_cost, 10**9),
        "reach, n = 10^18": partial(solvers.min_cost, 10**18),
        "expected loss, n = 1000": partial(solvers.expected_cost, 1000),
        "one game, n = 10^18": lambda: solvers.strategy(10**18).game(10**18 // 3),
        "guessbench series 200000 --sum": partial(_command, "series", "200000", "--sum"),
        "guessbench solve 10": partial(_command, "solve", "10"),
        "solve, 1,000 priced candidates": partial(_command, "solve", str(game)),
        "the same, on average": partial(_command, "solve", str(game), "--objective", "expected"),
    }
    work = {"B": B, **against_b}
    for name, n in pairs:
        for runner in (name, "bottom-up"):
            work[f"{runner}, n = {n}"] = partial(solvers.get(runner).cost, 1, n)
    seconds = _fastest(work)

    rows = [("B: textbook loop, n = 200", duration(seconds["B"]), "1 B")]
    for name, n in pairs:
        own, base = seconds[f"{name}, n = {n}"], seconds[f"bottom-up, n = {n}"]
        rows.append((f"{name}, n = {n}", duration(own), f"{base / own:.1f} × as fast as bottom-up"))
    rows += [(k, duration(seconds[k]), f"{seconds[k] / seconds['B']:.3f} B") for k in against_b]
    for name, (command, count) in checks.items():
        # These are long, so each has rounds of its own with B, and a class has only one.
        best = _fastest({"B": B, name: command, "B again": B}, 3 if count == 1 else 1)
        whole, ratio = best[name], best[name] / count / min(best["B"], best["B again"])
        rows.append((name, duration(whole / count), f"{ratio:.2f} B"))
    rows += _wide_weights()
    print(this_machine())
    print(columns([("work", "time", "ratio"), *rows], "<><"))
    tracemalloc.start()
    solvers.min_cost(10**18)
    print(f"reach, n = 10^18, allocates at most {tracemalloc.get_traced_memory()[1]:,} bytes")
    tracemalloc.stop()


def _wide_weights() -> list[tuple[str, str, str]]:
    """Time a game of 3,000 candidates with whole and with 15-digit weights. Return table rows."""
    draw = random.Random(0)
    prices, shares = zip(*((draw.randint(1, 999), draw.random()) for _ in range(3000)), strict=True)
    plan = partial(solvers.strategy, len(prices), prices=prices, objective="expected")
    work: dict[str, Callable[[], object]] = {
        "3,000 candidates, whole weights": partial(plan, weights=[int(99 * s) for s in shares]),
        "the same, weights of 15 digits": partial(plan, weights=[round(s, 15) for s in shares]),
    }
    seconds = _fastest(work, 1)
    whole = next(iter(seconds.values()))
    return [(name, duration(own), f"{own / whole:.2f} × whole") for name, own in seconds.items()]


def _fastest(work: dict[str, Callable[[], object]], count: int = ROUNDS) -> dict[str, float]:
    """Return each task's best time in `count` rounds. They take turns, so a slow spell hits all."""
    rounds = [
        {name: timeit(call, "gc.enable()", number=1) for name, call in work.items()}
        for _ in tqdm(range(count), desc="timing", unit="round", leave=False, disable=None)
    ]
    return {name: min(seconds[name] for seconds in rounds) for name in work}


def _command(*words: str) -> None:
    """Run a guessbench command as a whole process, start-up included."""
    program = "import sys; from experiments.cli import main; sys.exit(main())"
    subprocess.run(
        [sys.executable, "-c", program, *words], cwd=ROOT, check=True, capture_output=True
    )


if __name__ == "__main__":
    main()
