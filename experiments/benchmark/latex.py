"""growth.tex: the orders, factors and ratios of a run, as a table for a paper."""

import re
import unicodedata

from experiments.benchmark.analyse.clock import clock_words, order_words
from experiments.benchmark.analyse.results import Results
from experiments.measure.rows import Family, Growth
from experiments.measure.settings import BASELINE

_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u0327", ["`", "'", "^", "~", '"', "c"], strict=True)
)


def growth_tex(results: Results) -> str:
    n, ratios = results.against_baseline
    rows = []
    for name, growth in results.growth.items():
        factor, sizes = clock_words(growth) or ("--", "")
        estimate = ratios.get(name, {}).get(n)
        ratio, *ends = estimate.digits() if estimate else ["1" if name == BASELINE else "--"]
        rows.append((_name(name), _order(growth), _in_math(factor), ratio))
        # A second row, so that the table fits one column.
        expected = _in_math(order_words(growth)).strip("-")
        rows.append(("", expected, _in_math(sizes), f"({' to '.join(ends)})" if ends else ""))
    width = 4 if n else 3  # without the baseline there are no ratios
    header = [
        ("", "", "time grew", rf"time / {BASELINE}"),
        ("solver", "order", r"(95\%)", rf"at $n = {n}$ (95\%)"),
    ]
    body = [" & ".join(row[:width]) + r" \\" for row in header]
    body += [" & ".join(row[:width]) + (r" \\" if row[0] else r" \\[3pt]") for row in rows]
    lines = [
        r"% Needs \usepackage{booktabs}. The order is counted, and the rest is timed.",
        r"{\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{@{{}}{'l' * width}@{{}}}}",
        *(r"\toprule", *body[:2], r"\midrule", *body[2:], r"\bottomrule"),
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
    return _formula(growth.order or str(growth))


def _formula(text: str) -> str:
    return "$" + re.sub(r"\^(-?[\d.]+)", r"^{\1}", text).replace("log", r"\log") + "$"


def _in_math(words: str) -> str:
    words = re.sub(r"10\^\d+", lambda power: _formula(power[0]), words)
    return words.replace("×", r"$\times$").replace("n = ", "$n$ = ")
