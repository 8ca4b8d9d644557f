"""How far the timings can be trusted: repeat real runs, and count how often they mislead.

Run nothing else meanwhile. A busy run has three busy processes beside it.
"""

import argparse
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import combinations, product
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory, mkdtemp

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import plain_loops

from experiments.benchmark.analyse.clock import time_rate
from experiments.benchmark.analyse.gate import gate
from experiments.benchmark.analyse.loading import load_results
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.request import RunRequest, open_run
from experiments.benchmark.store.manifest import this_machine
from experiments.benchmark.variants import variant_of
from experiments.measure.estimates import Speed, speed_of
from experiments.measure.rows import Sample
from experiments.measure.settings import BASELINE
from experiments.text.display import columns, duration
from solvers.exact import bottom_up
from solvers.formatting import format_count

BOTTOM_UP = Path(bottom_up.__file__).read_text(encoding="utf-8").partition("SOLVER =")[0]
COPY = BOTTOM_UP + "def getMoneyAmount(n):\n    {}\n    return cost(1, n)\n"


def main() -> None:
    parts = {"plain": _plain, "copies": _copies, "defaults": _defaults, "slower": _slower}
    parts["languages"] = _languages
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*parts, "variants"])
    parser.add_argument("--python", default=sys.executable, help="another, for the variants")
    args = parser.parse_args()
    only, parts["variants"] = args.only, lambda scratch: _variants(scratch, args.python)
    print(this_machine(), flush=True)
    with TemporaryDirectory() as scratch:
        for name in [only] if only else parts:
            for line in parts[name](Path(scratch)):
                print(line, flush=True)


def _plain(scratch: Path) -> Iterator[str]:
    """Yield a table of each built-in solver's times in guessbench, divided by those from `timeit`.

    Only calls of 0.1 ms or more count. Each figure is the median of three default runs, with
    `timeit` run right after each.
    """
    ratios: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seed in range(3):
        for name, history in _run(scratch, seed, False).histories.items():
            times = {n: seconds for n, seconds in history.times.items() if seconds >= 1e-4}
            for n, plain in zip(times, plain_loops.built_in_seconds(name, times), strict=True):
                ratios[name][n].append(times[n] / plain)
    rows = [("solver", "sizes", "lowest", "at n", "median", "highest", "at n")]
    for name, own in ratios.items():
        by_size = sorted((median(each), n) for n, each in own.items())
        (low, low_n), (high, high_n) = by_size[0], by_size[-1]
        middle = median(ratio for ratio, _ in by_size)
        cells = f"{low:.2f}", format_count(low_n), f"{middle:.2f}", f"{high:.2f}"
        rows.append((name, str(len(own)), *cells, format_count(high_n)))
    yield columns(rows, "<>>>>>>")


def _copies(scratch: Path) -> Iterator[str]:
    """Time copies of bottom-up against the original, and yield how often each verdict came.

    A verdict is faster, slower or not told apart. Some copies do about 2% more work.
    """
    for n, extra, count, busy in (
        (64, "pass", 20, False),
        (32, "pass", 20, False),
        (64, "cost(1, 16); cost(1, 5)", 10, False),
        (32, "cost(1, 7); cost(1, 3)", 10, False),
        (32, "pass", 10, True),
    ):
        (copy := scratch / "copy.py").write_text(COPY.format(extra), encoding="utf-8")
        runs = [_run(scratch, seed, busy, [BASELINE], [copy], (n,)) for seed in range(count)]
        ours, own = runs[0].histories.values()
        ratios = [r.histories["copy.py"].ratios_to(r.histories[BASELINE])[n] for r in runs]
        verdicts = ", ".join(f"{k} {word}" for word, k in Counter(map(speed_of, ratios)).items())
        yield (
            f"a copy with {own.steps[n] / ours.steps[n] - 1:.1%} more steps at n = {n}, "
            f"{'busy' if busy else 'quiet'}: {verdicts}; "
            f"centred on {geometric_mean(ratio.value for ratio in ratios):.4f}"
        )


def _defaults(scratch: Path) -> Iterator[str]:
    quiet, busy = ([_run(scratch, seed, load) for seed in range(3)] for load in (False, True))
    plans = {
        frozenset(Counter((s.solver, s.n) for s in r.rows(Sample)).items()) for r in quiet + busy
    }
    yield f"sizes and numbers of samples in 3 quiet and 3 busy runs: {len(plans)} different"
    orders = Counter(
        ", ".join(str(g.order or g.family) for g in r.growth.values()) for r in quiet + busy
    )
    yield from (f"orders in {times} runs: {found}" for found, times in orders.items())
    for name in quiet[0].growth:
        for load, runs in (("quiet", quiet), ("busy", busy)):
            rates = [rate for r in runs if (rate := time_rate(r.growth[name]))]
            values, ends = [f.value for f in rates], [f.ends for f in rates if f.ends]
            widest = max((high - low) / 2 for low, high in ends)
            overlaps = [max(a[0], b[0]) <= min(a[1], b[1]) for a, b in combinations(ends, 2)]
            yield (
                f"{name}, {load}: {min(values):.2f} to {max(values):.2f}, up to ± {widest:.2f}; "
                f"{sum(overlaps)} of {len(overlaps)} pairs of intervals overlap"
            )
    yield from _gate("unchanged", (quiet, busy), (quiet, busy))


def _slower(scratch: Path) -> Iterator[str]:
    """Yield how often `compare --fail-slower` fails a harmless edit, and a fifth more work."""
    versions = []
    for extra in ("pass", "n = n", "cost(1, round(0.575 * n))"):
        (copy := scratch / "copy.py").write_text(COPY.format(extra), encoding="utf-8")
        versions.append(
            [
                [_run(scratch, s, load, ["reach"], [copy]) for s in range(3)]
                for load in (False, True)
            ]
        )
    first, edited, slower = versions
    was, now = (runs[0][0].histories["copy.py"].steps[64] for runs in (first, slower))
    yield from _gate("after a harmless edit", first, edited)
    yield from _gate(f"with {now / was - 1:.0%} more steps", first, slower)


def _languages(scratch: Path) -> Iterator[str]:
    """Yield a table of a solver's time in each language, by guessbench and by a simple loop.

    For a solver with a cache, that loop makes only one call in each process.
    """
    rows = [("language", "cache", "guessbench", "plain", "ratio")]
    for suffix, has_cache in product(plain_loops.SUFFIXES, (False, True)):
        folder = Path(mkdtemp(dir=scratch))
        file, plain_seconds = plain_loops.prepare(folder, suffix, has_cache)
        pairs = []
        for seed in range(3):
            run = _run(scratch, seed, False, [], [file], (plain_loops.N,))
            pairs.append((run.histories[file.name].times[plain_loops.N], plain_seconds()))
        ours, plain = (duration(median(side)) for side in zip(*pairs, strict=True))
        ratio = f"{median(a / b for a, b in pairs):.2f}"
        rows.append((suffix, "yes" if has_cache else "no", ours, plain, ratio))
    yield columns(rows, "<<>>>")


def _variants(scratch: Path, python: str) -> Iterator[str]:
    """Test the timing of each setting of a study file, such as `flags`, and yield a line on each.

    A solver with that setting is compared with a simple timing loop, and with a copy of itself.
    """
    folders = (Path(mkdtemp(dir=scratch)) for _ in range(5))
    prepared = {
        "C++ -O0": (plain_loops.prepare(next(folders), ".cpp", flags="-O0"), {"flags": "-O0"}),
        "C++ -O3": (plain_loops.prepare(next(folders), ".cpp", flags="-O3"), {"flags": "-O3"}),
        "entry": (plain_loops.prepare(next(folders), ".py"), {"entry": "getMoneyAmount(n + 0)"}),
        "python": (plain_loops.prepare(next(folders), ".py", python=python), {"python": python}),
        "program": (plain_loops.prepare_program(next(folders)), {"program": "{} {n}"}),
    }
    variants: list[object] = [
        variant_of(label + suffix, {"file": file, **keys})
        for label, ((file, _), keys) in prepared.items()
        for suffix in ("", " again")
    ]
    n, ratios, verdicts = plain_loops.N, defaultdict(list), defaultdict(list)
    for seed in range(5):
        histories = _run(scratch, seed, False, [], variants, (n,)).histories
        for label, ((_, plain_seconds), _) in prepared.items():
            own, copy = histories[label], histories[f"{label} again"]
            ratios[label].append(own.times[n] / plain_seconds())
            verdicts[label].append(speed_of(copy.ratios_to(own)[n]))
    for label, own_ratios in ratios.items():
        same = verdicts[label].count(Speed.NOT_TOLD_APART)
        yield (
            f"{label}: {median(own_ratios):.2f} of the plain loop ({min(own_ratios):.2f} to "
            f"{max(own_ratios):.2f}); not told apart from its copy in {same} of 5 runs"
        )


def _gate(change: str, a: Sequence[list[Results]], b: Sequence[list[Results]]) -> Iterator[str]:
    """Yield how often `compare --fail-slower 10` fails between a run in `a` and a run in `b`.

    Each of the two holds a list of runs on a quiet machine, and then a list of runs on a busy one.
    """
    for first, second in ((0, 0), (0, 1), (1, 0)):
        pairs = [(x, y) for x, y in product(a[first], b[second]) if x is not y]
        failed = sum(any(remark.fails for remark in gate(x, y, 10)) for x, y in pairs)
        loads = " to ".join(("quiet", "busy")[side] for side in (first, second))
        yield f"--fail-slower 10, {change}, {loads}: {failed} of {len(pairs)} pairs of runs fail"


def _run(
    scratch: Path,
    seed: int,
    busy: bool,
    solvers: list[str] | None = None,
    own: Sequence[object] | None = None,
    sizes: tuple[int, ...] | None = None,
) -> Results:
    """Make one run with the default budget and no figures, and load its results."""
    out = Path(mkdtemp(dir=scratch))
    with ExitStack() as stack:
        for _ in range(3 if busy else 0):
            load = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(load.kill)
        request = RunRequest(solvers, own or [], sizes, None, None, seed, False, out, False)
        stack.enter_context(open_run(request)).execute()
    return load_results(out)


if __name__ == "__main__":
    main()
