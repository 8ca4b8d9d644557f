"""A run's tables in LaTeX. Each fits one column of a two-column article."""

import re
import unicodedata
from collections.abc import Sequence

from experiments.benchmark.analyse.clock import time_growth
from experiments.benchmark.analyse.ranking import Place, margin_words, ranking, time_words
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.tables import time_cell
from experiments.measure.estimates import Speed, speed_of
from experiments.measure.history import History
from experiments.measure.rows import Basis, Family, Growth
from experiments.text.display import factor, shorten
from solvers.formatting import format_count

_SOLVERS_ACROSS = 3
_MOST_BLOCKS = 4  # of that many solvers; more solvers get a row each
_MOST_ROWS = 45  # fit one page
_NAME_LETTERS = 13  # a longer name is broken into lines where it heads a column
_ROW_LETTERS = 18  # a longer name is shortened where it begins a row
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u0327", ["`", "'", "^", "~", '"', "c"], strict=True)
)


def ranking_tex(results: Results) -> str:
    """Return the text of ranking.tex: each solver's time at one n, and its relative speed."""
    if not (ranked := ranking(results)):
        return _table(["solver"], [], ["No solver has a time to rank."], "l")

    def row(place: Place) -> list[str]:
        ratio = "baseline" if place.solver == ranked.baseline else _speed(place)
        return [_row_name(results, place.solver), _in_math(time_words(place.time)), ratio]

    notes = [r"One call, with its 95\% interval."]
    notes += [
        f"{_row_name(results, p.solver)}: {_speed(p)} at its largest $n$, {p.n}."
        for p in ranked.exponentials
    ]
    notes += [
        f"{_row_name(results, name)}: {_in_math(why)}." for name, why in ranked.left_out.items()
    ]
    header = ["solver", _in_math(f"n = {format_count(ranked.n)}"), "against the baseline"]
    notes += _remarks(results, [place.solver for place in ranked.places])
    return _table(header, list(map(row, ranked.places)), notes, "lrr")


def _speed(place: Place) -> str:
    if speed_of(ratio := place.ratio) is Speed.NOT_TOLD_APART:
        return str(Speed.NOT_TOLD_APART)
    times, word = (1 / ratio.value, "fast") if ratio.value < 1 else (ratio.value, "slow")
    return _in_math(f"{factor(times, 3)} as {word} {margin_words(ratio)}")


def growth_tex(results: Results) -> str:
    """Return the text of growth.tex: each solver's order of growth, and how its time grows."""
    rows = []
    for name, growth in results.growth.items():
        rate, _, ends = time_growth(growth).partition(" ")
        grown = f"{_formula(rate)} {ends}" if rate else "--"
        rows.append([_row_name(results, name), _order(growth), grown])
    notes = [r"An order is counted. A time's growth is that of the solver's largest sizes."]
    header = ["solver", "order", r"time (95\% interval)"]
    return _table(header, rows, notes + _remarks(results, list(results.histories)), "lll")


def times_tex(results: Results) -> str:
    """Return the text of times.tex: each solver's time at each n, or at as many as fit a page."""
    histories = list(results.histories.values())
    blocks = [histories[i : i + _SOLVERS_ACROSS] for i in range(0, len(histories), _SOLVERS_ACROSS)]
    rows: list[list[str]] = []
    if len(blocks) > _MOST_BLOCKS:
        ranked = ranking(results)
        shown = _thinned(_tried(histories), {ranked.n if ranked else 0}, 2)
        is_whole, columns = shown == _tried(histories), "l" + "r" * len(shown)
        rows.append(["solver", *(_in_math(f"n = {format_count(n)}") for n in shown)])
        rows += [[_row_name(results, h.name), *(_time(h, n) for n in shown)] for h in histories]
    else:
        is_whole, columns = True, "r" * (1 + len(blocks[0]))
        for block in blocks:
            tried = _tried(block)
            largest = {max(own.times, default=0) for own in block} | {*tried[-1:]}
            shown = _thinned(tried, largest, (_MOST_ROWS - 5) // len(blocks) - 4)
            is_whole &= shown == tried
            rows.append([r"\midrule " * bool(rows) + "$n$", *(_heading(own.name) for own in block)])
            rows += [[_in_math(format_count(n)), *(_time(own, n) for own in block)] for n in shown]
    notes = [r"One call, with its 95\% interval."]
    notes += ["Not every size that was timed is shown."] * (not is_whole)
    notes += _remarks(results, list(results.histories))
    return _table(rows[0], rows[1:], notes, columns)


TABLES = {"ranking.tex": ranking_tex, "growth.tex": growth_tex, "times.tex": times_tex}


def _tried(histories: Sequence[History]) -> list[int]:
    return sorted({n for own in histories for n in own.samples if time_cell(own, n)})


def _time(history: History, n: int) -> str:
    return _in_math(time_cell(history, n).removeprefix("ran ")) or "--"


def _thinned(sizes: list[int], wanted: set[int], most: int) -> list[int]:
    """Return at most `most` of the sizes: first those in `wanted`, then round ones like 200."""
    by_roundness = sorted(sizes, key=lambda n: (n not in wanted, len(str(n).rstrip("0")), -n))
    return sorted(by_roundness[:most])


def _remarks(results: Results, names: Sequence[str]) -> list[str]:
    """Return a table's footnotes on the solvers in `names` that failed or have doubtful times."""
    groups: dict[str, list[str]] = {}
    for record in (record for record in results.records if record.name in names):
        why = results.why_not_compared(record.name) or results.failure_words(record.name)
        for words in filter(None, [why, "timed with the start of its program" * record.is_program]):
            groups.setdefault(words, []).append(_row_name(results, record.name))
    return [f"{', '.join(own)}: {_in_math(words)}." for words, own in groups.items()]


def _table(header: list[str], rows: list[list[str]], notes: list[str], columns: str) -> str:
    """Return a LaTeX table with notes below it. A long one is split, so that a page can break."""
    lines = [r"% Needs \usepackage{booktabs}.", r"{\footnotesize\setlength{\tabcolsep}{3pt}"]
    for start in range(0, len(rows) or 1, _MOST_ROWS):
        head, *body = (" & ".join(r) + r" \\" for r in (header, *rows[start : start + _MOST_ROWS]))
        lines += [rf"\noindent\begin{{tabular}}{{@{{}}{columns}@{{}}}}", r"\toprule", head]
        lines += [r"\midrule", *body, r"\bottomrule", r"\end{tabular}\par\smallskip"]
    if any("*" in cell for row in rows for cell in row):
        notes = [*notes, "A star marks a figure that has no interval."]
    return "\n".join([*lines, rf"\noindent\raggedright {' '.join(notes)}\par}}", ""])


def _row_name(results: Results, name: str) -> str:
    """Return a solver's name as LaTeX for the first cell of a row, shortened to fit.

    It may wrap only if it has letters that are written as codes, such as [U+4E2D].
    """
    text = _typewriter(shorten(name, results.histories, _ROW_LETTERS))
    return rf"\parbox[t]{{1.05in}}{{\raggedright{text}\strut}}" if "[U+" in text else text


def _heading(name: str) -> str:
    """A solver's name as the heading of a column. A long one takes several lines."""
    if len(name) <= _NAME_LETTERS and name.isascii():
        return _typewriter(name)
    return rf"\parbox[b]{{0.8in}}{{\raggedleft{_typewriter(name)}}}"


def _typewriter(name: str) -> str:
    """Return a name as LaTeX in typewriter font, using only ASCII so that any LaTeX compiles it.

    A letter that LaTeX cannot build from an accent is written as its code, such as [U+4E2D].
    """
    parts = []
    for letter in unicodedata.normalize("NFC", re.sub("[\u2013\u2014]", "-", name)):
        base, *marks = list(unicodedata.normalize("NFD", letter))
        if letter.isascii() and letter.isprintable():
            parts.append(
                letter if letter.isalnum() or letter in " .:()" else rf"\symbol{{{ord(letter)}}}"
            )
        elif letter == "…":
            parts.append(r"\makebox[.525em]{.\kern-.25em.}")  # as wide as one letter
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
    timed = " (rough)" * (growth.basis is Basis.TIME)
    return _formula(str(growth.order or growth)) + timed


def _formula(text: str) -> str:
    return "$" + re.sub(r"\^(-?[\d.]+)", r"^{\1}", text).replace("log", r"\log") + "$"


def _in_math(words: str) -> str:
    words = re.sub(r"10\^\d+", lambda power: _formula(power[0]), words)
    for sign, code in {"×": r"$\times$", "±": r"$\pm$", "µ": r"$\mu$", "%": r"\%"}.items():
        words = words.replace(sign, code)
    return words.replace("n = ", "$n$ = ")
