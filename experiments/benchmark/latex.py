"""growth.tex: the orders, factors and ratios of a run, as a table for a paper."""

import re
import unicodedata
from itertools import cycle

from experiments.benchmark.analyse.clock import clock_words, order_words
from experiments.benchmark.analyse.ranking import ranking
from experiments.benchmark.analyse.results import Results
from experiments.measure.rows import Family, Growth
from solvers.formatting import format_count

_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u0327", ["`", "'", "^", "~", '"', "c"], strict=True)
)


def growth_tex(results: Results) -> str:
    ranked, baseline = ranking(results), results.baseline
    n = ranked.n if ranked else 0
    ratios = {p.solver: p.ratio for p in ranked.places if p.solver != baseline} if ranked else {}
    rows = []
    for name, growth in results.growth.items():
        factor, sizes = clock_words(growth) or ("--", "")
        estimate = ratios.get(name)
        ratio, *ends = estimate.digits() if estimate else ["1" if name == baseline else "--"]
        rows.append((_name(name), _order(growth), _in_math(factor), ratio))
        # A second row, so that the table fits one column.
        expected = _in_math(order_words(growth)).strip("-")
        rows.append(
            (
                _in_math(results.failure_words(name)),
                expected,
                _in_math(sizes),
                f"({' to '.join(ends)})" if ends else "",
            )
        )
    width = 4 if ratios else 3
    header = [
        ("", "", "time grew", "time over"),
        ("solver", "order to $n$", r"(95\%)", _name(baseline)),
        ("", "", "", rf"at $n = {n}$"),
    ]
    body = [" & ".join(row[:width]) + r" \\" for row in header]
    body += [" & ".join(row[:width]) + end for row, end in zip(rows, cycle([r" \\", r" \\[3pt]"]))]
    lines = [
        r"% Needs \usepackage{booktabs}. The order is counted, and the rest is timed.",
        r"{\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{@{{}}{'l' * width}@{{}}}}",
        *(r"\toprule", *body[:3], r"\midrule", *body[3:], r"\bottomrule"),
        r"\end{tabular}}",
    ]
    return "\n".join(lines) + "\n"


def _name(name: str) -> str:
    """In ASCII, so that any LaTeX takes it. A letter that it cannot build becomes its code."""
    parts = []
    for letter in unicodedata.normalize("NFC", name):
        base, *marks = list(unicodedata.normalize("NFD", letter))
        if letter.isascii() and letter.isprintable():
            parts.append(
                letter if letter.isalnum() or letter in " .:()" else rf"\symbol{{{ord(letter)}}}"
            )
        elif base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
            parts.append(rf"\{_ACCENTS[marks[0]]}{{{base}}}")
        else:
            parts.append(f"[U+{ord(letter):04X}]")
    return rf"\texttt{{{''.join(parts)}}}"


def _order(growth: Growth) -> str:
    if not growth.order and growth.family in (Family.SUBLINEAR, Family.UNKNOWN):
        return str(growth.family)
    counted_to = f" to {format_count(growth.counted_to_n or 0)}" * bool(growth.order)
    return _formula(growth.order or str(growth)) + _in_math(counted_to)


def _formula(text: str) -> str:
    return "$" + re.sub(r"\^(-?[\d.]+)", r"^{\1}", text).replace("log", r"\log") + "$"


def _in_math(words: str) -> str:
    words = re.sub(r"10\^\d+", lambda power: _formula(power[0]), words)
    return words.replace("×", r"$\times$").replace("n = ", "$n$ = ")
