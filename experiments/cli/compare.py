"""guessbench compare: ratios of times with their intervals, and whatever else changed."""

import textwrap
from argparse import Namespace

from experiments.benchmark.analyse.comparison import (
    Change,
    changed_answers,
    deciding,
    other_changes,
    pairs,
    time_changes,
    wrong_answers,
)
from experiments.benchmark.analyse.findings import BUSY_SHARE
from experiments.benchmark.analyse.gate import gate
from experiments.benchmark.draw.comparison import ratios
from experiments.benchmark.store.folder import RESULTS
from experiments.cli import FAILED, FINE
from experiments.cli.runs import read_results
from experiments.drawing.style import save_plot
from experiments.measure.estimates import Estimate
from experiments.text.display import columns, duration, print_error, printable
from solvers.formatting import format_count
from solvers.inputs import InputError

_BY_YARDSTICK = (
    "The verdicts above and --fail-slower go by time in yardsticks: each time is divided by that "
    "of a fixed loop, timed beside the solvers. So most of a change in the machine's speed drops "
    "out."
)
_BY_PLAIN_TIMES = (
    "The runs share no yardstick (a fixed loop that shows the machine's speed), since their "
    "Pythons differ or one has none. So the verdicts above and --fail-slower go by plain times, "
    "which include any change in the machine's own speed."
)
_NO_TIMES = "the runs have repeated no solver at the same size; run both with the same --n"


def compare(args: Namespace) -> int:
    a, b = read_results(args.a), read_results(args.b)
    times, answers = time_changes(a, b), list(changed_answers(a, b))
    others = [*wrong_answers(a, b), *answers, *other_changes(a, b)]
    remarks = [] if args.fail_slower is None else list(gate(a, b, args.fail_slower))
    is_shared = bool(pairs(a, b))
    if not times and not (others and is_shared) and not any(remark.fails for remark in remarks):
        raise InputError(_NO_TIMES)
    if not times:
        print_error(f"warning: {_NO_TIMES}")
    else:
        first, second = args.a.resolve().name, args.b.resolve().name
        path = args.plot or RESULTS / f"compare-{first}-{second}.png"
        save_plot(
            path, lambda: ratios(times, f"A ({printable(first)})", f"B ({printable(second)})")
        )
        sentences = "\n".join(printable(str(change), 1000) for change in deciding(times).values())
        method = _BY_YARDSTICK if any(c.in_yardsticks for c in times) else _BY_PLAIN_TIMES
        print(_table(times), sentences, textwrap.fill(method, 100), "", sep="\n\n", end="")
    print("\n".join(map(printable, others)) or "No change in steps, growth or answers.")
    if a.manifest.machine != b.manifest.machine:
        print_error(
            "warning: the machine or Python differs, so the ratios compare more than the code"
        )
        print_error(
            f"  A: {printable(str(a.manifest.machine))}\n  B: {printable(str(b.manifest.machine))}"
        )
    for name, results in (("A", a), ("B", b)):
        if results.share_waited > BUSY_SHARE:
            print_error(f"warning: the machine was busy during {name}")
    for remark in remarks:
        if remark.fails:
            print(printable(remark.text, 1000))
        else:
            print_error(f"warning: {printable(remark.text, 1000)}")
    is_wrong = answers or any(map(b.is_wrong, b.histories))
    return FAILED if is_wrong or any(remark.fails for remark in remarks) else FINE


def _table(changes: list[Change]) -> str:
    rows = [("solver", "n", "A", "B", "B / A", "95% interval", "in yardsticks", "95% interval")]
    for c in changes:
        seconds = duration(c.seconds_a), duration(c.seconds_b)
        both = *_cells(c.ratio), *_cells(c.in_yardsticks)
        rows.append((printable(c.solver), format_count(c.n), *seconds, *both))
    return columns(rows, "<>>>>>>>")


def _cells(ratio: Estimate | None) -> tuple[str, str]:
    ends = "{:.3f} to {:.3f}".format(*ratio.ends) if ratio and ratio.ends else "-"
    return f"{ratio.value:.3f}" if ratio else "-", ends
