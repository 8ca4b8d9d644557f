"""Parse a formula for the price of guess k, such as 5+k/2, and evaluate it without `eval`."""

import ast
import operator
import re
import warnings
from collections.abc import Callable
from fractions import Fraction

from solvers.inputs import InputError
from solvers.puzzle import MOST_DIGITS

LONGEST = 200  # characters
_MOST_BITS = 8 * MOST_DIGITS  # for intermediate powers; the final price has its own limit
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def parse_formula(text: str) -> Callable[[int], Fraction]:
    unclear = InputError(
        f"{text[:40]!r} is not a formula; use k, numbers, + - * / ^ and brackets, as in 5+2*k^2"
    )
    source = text.strip().lower().replace("^", "**")
    if len(source) > LONGEST or not re.fullmatch(r"[k\d.+\-*/() ]+", source, re.ASCII):
        raise unclear
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise unclear from None

    def value(node: ast.expr, k: int) -> Fraction:
        match node:
            case ast.Name("k"):
                return Fraction(k)
            case ast.Constant(int() | float()):
                return Fraction(source[node.col_offset : node.end_col_offset])
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand, k)
            case ast.UnaryOp(ast.UAdd(), operand):
                return value(operand, k)
            case ast.BinOp(left, ast.Pow(), right):
                return _power(value(left, k), value(right, k), k)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                result: Fraction = _OPERATORS[type(sign)](value(left, k), value(right, k))
                return result
        raise unclear

    def price(k: int) -> Fraction:
        try:
            return value(tree, k)
        except ZeroDivisionError:
            raise InputError(f"the formula divides by zero at k = {k}") from None

    return price


def _power(base: Fraction, exponent: Fraction, k: int) -> Fraction:
    if exponent.denominator != 1:
        raise InputError(f"at k = {k} an exponent is {exponent}; exponents must be whole numbers")
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    if bits * abs(exponent) > _MOST_BITS:
        raise InputError(f"the formula explodes: at k = {k} it has over {MOST_DIGITS} digits")
    return base**exponent.numerator
