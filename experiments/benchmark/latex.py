"""The tables for a paper: growth.tex has the orders and ratios, and times.tex the times."""

import re
import unicodedata

from experiments.benchmark.analyse.clock import time_growth, time_span
from experiments.benchmark.analyse.ranking import ranking
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.tables import time_cell
from experiments.measure.history import History
from experiments.measure.rows import Basis, Family, Growth
from solvers.formatting import format_count

_SOLVERS_ACROSS = 3  # fit one column of a paper
_MOST_ROWS = 45  # of times, so that the table fits one page
_NAME_LETTERS = 13  # a longer name is broken into lines
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u0327", ["`", "'", "^", "~", '"', "c"], strict=True)
)


def growth_tex(results: Results) -> str:
    """The text of growth.tex. Each solver has a line for its name, and two for its figures."""
    ranked, baseline = ranking(results), results.baseline
    n = ranked.n if ranked else 0
    ratios = {p.solver: p.ratio for p in ranked.places if p.solver != baseline} if ranked else {}
    ratio_heading = ("time over the", f"baseline's, $n = {n}$") if ratios else ("", "")
    lines = [
        rf"order & time grows as & {ratio_heading[0]} \\",
        rf"& (95\% interval) & {ratio_heading[1]} \\",
        r"\midrule",
    ]
    for name, growth in results.growth.items():
        rate, _, rate_ends = time_growth(growth).partition(" ")
        grown = f"{_formula(rate)} {rate_ends}" if rate else "--"
        sizes = f"from n = {time_span(growth)}" * bool(rate)
        ratio, *ends = ratios[name].digits() if name in ratios else ["--" * bool(ratios)]
        interval = f"({' to '.join(ends)})" if ends else ""
        title = f"{_typewriter(name)} {_in_math(results.failure_words(name))}".strip()
        ratio = "baseline" if ratios and name == baseline else ratio
        lines += [
            _across(3, title) + r" \\",
            rf"{_order(growth)} & {grown} & {ratio} \\",
            rf"& {_in_math(sizes)} & {interval} \\[3pt]",
        ]
    return _tabular("The order is counted, and the rest is timed.", "lll", [*lines, r"\bottomrule"])


def _across(columns: int, text: str, inches: float = 2.8) -> str:
    """A cell that spans the table, and whose text is broken into lines."""
    box = rf"\parbox[t]{{{inches:.2f}in}}{{\raggedright {text}\strut}}"
    return rf"\multicolumn{{{columns}}}{{@{{}}l@{{}}}}{{{box}}}"


def times_tex(results: Results) -> str:
    """The text of times.tex: a row for each n, and a column for each solver, in blocks of three."""
    histories = list(results.histories.values())
    blocks = [histories[i : i + _SOLVERS_ACROSS] for i in range(0, len(histories), _SOLVERS_ACROSS)]
    lines, notes = list[str](), [r"One call, with its 95\% interval."]
    for block in blocks:
        tried = sorted({n for own in block for n in own.samples if time_cell(own, n)})
        largest = {max(own.times, default=0) for own in block} | {*tried[-1:]}
        shown = _thinned(tried, largest, max(_MOST_ROWS // len(blocks) - 2, 2))
        notes += ["Not every size that was timed is shown."] * (shown != tried)
        header = " & ".join(["$n$", *(_heading(own.name) for own in block)])
        rows = [_row_of_times(n, block) for n in shown]
        lines += [*[r"\midrule"] * bool(lines), rf"{header} \\", r"\midrule", *rows]
    notes += ["A star marks a time that has no interval."] * any("*" in line for line in lines)
    for record in results.records:
        why = results.why_not_compared(record.name) or results.failure_words(record.name)
        about = filter(None, [why, "timed with the start of its program" * record.is_program])
        notes += [f"{_typewriter(record.name)}: {_in_math(words)}." for words in about]
    across = 1 + min(len(histories), _SOLVERS_ACROSS)
    lines += [
        r"\bottomrule\addlinespace",
        _across(across, " ".join(dict.fromkeys(notes)), 0.8 * across - 0.4),
    ]
    return _tabular("summary.csv has every time.", "r" * across, lines)


def _row_of_times(n: int, block: list[History]) -> str:
    cells = [format_count(n), *(time_cell(own, n) for own in block)]
    return " & ".join(_in_math(cell) or "--" for cell in cells) + r" \\"


def _thinned(sizes: list[int], wanted: set[int], most: int) -> list[int]:
    """Choose at most that many sizes: the wanted ones, and then the roundest, such as 200."""
    by_roundness = sorted(sizes, key=lambda n: (n not in wanted, len(str(n).rstrip("0")), -n))
    return sorted(by_roundness[:most])


def _tabular(comment: str, columns: str, body: list[str]) -> str:
    lines = [
        rf"% Needs \usepackage{{booktabs}}. {comment}",
        r"{\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
        *(r"\toprule", *body, r"\end{tabular}}"),
    ]
    return "\n".join(lines) + "\n"


def _heading(name: str) -> str:
    """A solver's name as the heading of a column. A long one takes several lines."""
    if len(name) <= _NAME_LETTERS and name.isascii():
        return _typewriter(name)
    return rf"\parbox[b]{{0.8in}}{{\raggedleft{_typewriter(name)}}}"


def _typewriter(name: str) -> str:
    """A name in ASCII, which any LaTeX takes. A letter that LaTeX cannot build becomes its code."""
    parts = []
    for letter in unicodedata.normalize("NFC", re.sub("[\u2013\u2014]", "-", name)):
        base, *marks = list(unicodedata.normalize("NFD", letter))
        if letter.isascii() and letter.isprintable():
            parts.append(
                letter if letter.isalnum() or letter in " .:()" else rf"\symbol{{{ord(letter)}}}"
            )
        elif base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
            parts.append(rf"\{_ACCENTS[marks[0]]}{{{base}}}")
        else:
            parts.append(f"[U+{ord(letter):04X}]")
    has_long_word = max(map(len, name.split()), default=0) > _NAME_LETTERS or not name.isascii()
    may_break = r"\allowbreak{}" * has_long_word
    return rf"\texttt{{{may_break.join(parts)}}}"


def _order(growth: Growth) -> str:
    if not growth.order and growth.family in (Family.SUBLINEAR, Family.UNKNOWN):
        return str(growth.family)
    counted_to = f" to {format_count(growth.counted_to_n or 0)}" * bool(growth.order)
    timed = " (timed)" * (growth.basis is Basis.TIME)
    return _formula(str(growth.order or growth)) + _in_math(counted_to) + timed


def _formula(text: str) -> str:
    return "$" + re.sub(r"\^(-?[\d.]+)", r"^{\1}", text).replace("log", r"\log") + "$"


def _in_math(words: str) -> str:
    words = re.sub(r"10\^\d+", lambda power: _formula(power[0]), words)
    for sign, code in {"×": r"$\times$", "±": r"$\pm$", "µ": r"$\mu$", "%": r"\%"}.items():
        words = words.replace(sign, code)
    return words.replace("n = ", "$n$ = ")
