"""Constants that look like short decimals only because Python has rounded them."""

import ast
import linecache
import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias

Span: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The line and the column at which an expression starts, and those at which it ends."""

_LONGEST_DECIMAL = 14
_LARGEST_EXPONENT = 9999
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda x, y: x**y if y.denominator == 1 and abs(y) <= _LARGEST_EXPONENT else None,
}


class Written(float):
    """A decimal that stands in a formula's code. Arithmetic on it gives a plain float."""


def is_decimal(value: Any) -> bool:
    """Whether a constant may have been written as a decimal. Python also makes one of `2 / 3`."""
    return type(value) is float and float(f"{value:.{_LONGEST_DECIMAL}g}") == value


def source_at(file: str, span: Span) -> str:
    """The text at these positions, in brackets. With no source there is nothing between them."""
    if file == "<string>" and sys.argv[:1] == ["-c"]:
        source = sys.orig_argv[-len(sys.argv)].splitlines(keepends=True)
    else:
        source = linecache.getlines(file)
    (first, start), (last, end) = span
    lines = [line.encode() for line in source[first - 1 : last]] or [b""]
    lines[-1] = lines[-1][:end]
    return f"({b''.join(lines)[start:].decode(errors='replace')})"


def is_rounded(value: Any, text: str) -> bool:
    """Whether the `text` of a constant that passes for a decimal says another number.

    >>> is_rounded(1.0, "1 + 1e-20"), is_rounded(0.1, "0.10000000000000000001")
    (True, True)
    >>> is_rounded(0.1, "1 / 10"), is_rounded(0.1, "()")
    (False, False)
    """

    def meant(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int(whole)):
                return Fraction(whole)
            case ast.Constant(float()):
                digits = (ast.get_source_segment(text, node) or "").lower()
                is_modest = abs(int(digits.partition("e")[2] or 0)) <= _LARGEST_EXPONENT
                return Fraction(digits) if is_modest else None
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](meant(operand))
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](meant(left), meant(right))
        raise SyntaxError("this is not the constant's text")

    if is_decimal(value) and abs(value) < float("inf"):
        with suppress(SyntaxError, ValueError, KeyError):
            try:
                return bool(meant(ast.parse(text, mode="eval").body) != Fraction(repr(value)))
            except (TypeError, AttributeError, ZeroDivisionError):  # It has no rational value.
                return True
    return False
