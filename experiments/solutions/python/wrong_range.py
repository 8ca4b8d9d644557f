"""Watch one wrong call of a Python solution, and name the first range whose cost it gets wrong.

We do not know how the author numbers ranges, so we take that from a fact: the call or the cell that
yields the answer stands for 1..n. We say nothing if no numbering fits, if two disagree, or if under
another one every value is right.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from types import CodeType, FrameType
from typing import Any

from experiments.solutions.python.names import AnyFunction, mentioned
from experiments.solutions.python.source import Source
from experiments.workers.protocol import Pointer

Pair = tuple[int, int]
Numbering = Callable[[int, int], Pair]  # from the author's two numbers to the ends of a range

_NUMBERINGS: tuple[Numbering, ...] = (
    lambda lo, hi: (lo, hi),
    lambda lo, end: (lo, end - 1),
    lambda lo, hi: (lo + 1, hi + 1),
    lambda lo, end: (lo + 1, end),
    lambda below, above: (below + 1, above - 1),
    lambda lo, length: (lo, lo + length - 1),
    lambda lo, length: (lo + 1, lo + length),
    lambda lo, span: (lo, lo + span),
    lambda lo, span: (lo + 1, lo + 1 + span),
)


@dataclass(frozen=True)
class _Value:
    """The cost that a solution found for one range: a recursive call's result, or a table cell."""

    pair: Pair
    value: Any
    said: str  # such as "`pay(6, 7)` returned 7 at line 10"


def first_wrong_range(
    call: Callable[[], object], n: int, source: Source, path: str
) -> Pointer | None:
    """Trace a solution on 1..n, and describe the first range whose cost it gets wrong.

    Return None if that cannot be told for sure.
    """
    answer, recursions, returned = _watch(call, source, path)
    for values in recursions.values():
        if values[-1].value == answer:  # the outermost call is the last to return
            return _pointer(values, values[-1].pair, n, is_table=False)
    for name, table, top in (found[:3] for found in returned if found[3] == answer):
        if isinstance(table, list) and len(table) > 1 and all(row is table[0] for row in table):
            return Pointer(
                f"The rows of `{name}` are all one list, as `[row] * count` makes them.", True
            )
        return _pointer(list(_cells(name, table)), top, n, is_table=True)
    return None


def _watch(
    call: Callable[[], object], source: Source, path: str
) -> tuple[object, dict[CodeType, list[_Value]], list[tuple[str, Any, Pair, object]]]:
    """Run a solution under a profiler, and return its answer and the values that led to it.

    Those are the results of its recursive calls, by function, and each table cell that a function
    returned, as (table's name, table, indices, value).
    """
    nodes = list(ast.walk(source.tree))
    recursive = {f.name for f in nodes if isinstance(f, AnyFunction) and f.name in mentioned(f)}
    returns = {each.lineno: each.value for each in nodes if isinstance(each, ast.Return)}
    arguments: list[list[object]] = []
    recursions: dict[CodeType, dict[object, _Value]] = defaultdict(dict)
    returned = []

    def profile(frame: FrameType, event: str, result: Any) -> None:
        if (code := frame.f_code).co_filename != path or event not in ("call", "return"):
            return
        if code.co_name not in recursive:
            if event == "return" and (cell := _cell(returns.get(frame.f_lineno), frame)):
                returned.append((*cell, result))
        elif event == "call":
            arguments.append([frame.f_locals[k] for k in code.co_varnames[: code.co_argcount]])
        elif len(pair := [a for a in arguments.pop() if isinstance(a, Integral)]) == 2:
            a, b = map(int, pair)
            said = f"`{code.co_name}({a}, {b})` returned {result} at {source.where(frame.f_lineno)}"
            recursions[code].setdefault((said, not arguments), _Value((a, b), result, said))

    sys.setprofile(profile)
    try:
        answer = call()
    finally:
        sys.setprofile(None)
    return answer, {code: list(own.values()) for code, own in recursions.items()}, returned


def _cell(returned: ast.expr | None, frame: FrameType) -> tuple[str, Any, Pair] | None:
    """Return (table's name, table, (a, b)) if `returned` is `table[a][b]` or `table[a, b]`.

    The indices are evaluated in `frame`. Return None for any other expression.
    """
    match returned:
        case ast.Call(ast.Name("int"), [inner]):
            return _cell(inner, frame)
        case ast.Subscript(ast.Subscript(name, a), b) | ast.Subscript(name, ast.Tuple([a, b])):
            if not any(isinstance(node, ast.Call | ast.Slice) for node in ast.walk(returned)):
                names = frame.f_globals | dict(frame.f_locals)
                table, i, j = (eval(ast.unparse(part), names) for part in (name, a, b))
                if not isinstance(table, Mapping):  # where -1 means the last
                    i, j = i % len(table), j % len(table[i])
                return ast.unparse(name), table, (int(i), int(j))
    return None


def _cells(name: str, table: Any) -> Iterator[_Value]:
    def items(part: Any) -> Any:
        return part.items() if isinstance(part, Mapping) else enumerate(part)

    for a, row in items(table):
        if isinstance(a, tuple):
            yield _Value((a[0], a[1]), row, f"`{name}[{a[0]}, {a[1]}]` holds {row}")
        else:
            yield from (_Value((a, b), x, f"`{name}[{a}][{b}]` holds {x}") for b, x in items(row))


def _pointer(values: list[_Value], top: Pair, n: int, is_table: bool) -> Pointer | None:
    """Describe the first range whose cost is wrong among a solution's `values`, or return None.

    An author may index a range in many ways, such as (lo, hi) or (lo, length). `top` is the pair of
    indices that stands for 1..n, and every way that fits it must give the same description.
    """
    costs, found = _costs(n + 1), set()
    is_solved = any(_is_a_cost(v.value, n) for v in values if v.pair == top)
    swapped: list[Numbering] = [partial(_swapped, each) for each in _NUMBERINGS]
    for numbering in (*_NUMBERINGS, *swapped):
        first, last = numbering(*top)
        if first > last or abs(first - 1) > 1 or abs(last - n) > 1:
            continue
        ranges = [(*numbering(*v.pair), v) for v in values]
        if is_table:  # a cell with a cost must stand for a range, and any other may be unused
            fits = all(
                1 <= lo <= hi <= n for lo, hi, v in ranges if v.value and _is_a_cost(v.value, n)
            )
            inside = (each for each in ranges if first <= each[0] <= each[1] <= last)
            ranges = [each for each in inside if _is_a_cost(each[2].value, n) or not is_solved]
            ranges.sort(key=lambda each: (each[1] - each[0], each[0]))
        else:
            fits = all(first <= lo <= hi + 1 <= last + 1 for lo, hi, _ in ranges)
        wrong = [(lo, hi, v) for lo, hi, v in ranges if _is_wrong(v.value, lo > hi, costs[lo, hi])]
        if (
            not wrong
        ):  # the code is right as its author may mean it, and only asks for another range
            return None
        if fits and (first, last) == (1, n):
            found.add(_sentence(*wrong[0], costs, n))
    return found.pop() if len(found) == 1 else None


def _swapped(numbering: Numbering, a: int, b: int) -> Pair:
    return numbering(b, a)


def _is_a_cost(value: Any, n: int) -> bool:
    """Whether a value could be a cost within 1..n, and not a placeholder such as -1 or infinity."""
    return isinstance(value, Real) and 0 <= float(value) < 90 + 2 * n * n


def _is_wrong(value: Any, is_empty: bool, cost: int) -> bool:
    """Whether a solution's `value` for a range differs from the right `cost`.

    For an empty range, any value up to 0 is accepted.
    """
    return isinstance(value, Real) and (float(value) > 0 if is_empty else value != cost)


def _sentence(lo: int, hi: int, wrong: _Value, costs: Mapping[Pair, int], n: int) -> Pointer:
    if lo > hi:
        return Pointer(f"{wrong.said}, and an empty range costs 0.", True)
    meaning = (
        f", and {lo}..{hi}" if wrong.pair == (lo, hi) else f". It stands for {lo}..{hi}, which"
    )
    text = f"{wrong.said}{meaning} costs {costs[lo, hi]}."
    return Pointer(text, lo == hi or not _is_a_cost(wrong.value, n))


def _costs(last: int) -> dict[Pair, int]:
    """Return the right cost of each range within 0..last.

    It is worked out here, since a student's process cannot import guessbench's solvers.
    """
    costs: dict[Pair, int] = defaultdict(int)
    for lo in range(last - 1, -1, -1):
        for hi in range(lo + 1, last + 1):
            costs[lo, hi] = min(k + max(costs[lo, k - 1], costs[k + 1, hi]) for k in range(lo, hi))
    return costs
