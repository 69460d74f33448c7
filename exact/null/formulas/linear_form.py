"""Whether an expression is a constant plus multiples of the pair counts and entropies that vary."""

from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from exact.expression.nodes import COLUMNS, ROWS
from exact.expression.values import ARITHMETIC
from exact.null.formulas.measure_terms import CELLS, Detail, SizeValues, detail_of
from exact.null.models import FixedSizes, Law
from exact.terms import ONE, Term, walk

Form: TypeAlias = dict[Term, Any]
"""The coefficient of each variable, none of them 0, and the constant under `ONE`."""

PAIR_COUNTS = tuple(Term("pairs", term) for term in (ROWS, COLUMNS, CELLS))
ENTROPIES = tuple(Term("entropy", term) for term in (ROWS, COLUMNS, CELLS))


class NotLinear(Exception):
    """An operation would bend a linear form."""


def linear_form(tree: Term, a: Law, b: Law) -> Form | None:
    """The form of an expression under these laws, which must settle each `if` that it meets.

    >>> from exact.null.models import Uniform
    >>> linear_form(Term("div", PAIR_COUNTS[0], Term("n")), Uniform(4, None), Uniform(4, None))
    {1: Fraction(0, 1), pairs(a): Fraction(1, 4)}
    """
    laws = {ROWS: a, COLUMNS: b}
    fixed = {side: law.sizes for side, law in laws.items() if isinstance(law, FixedSizes)}
    values = SizeValues(a.n, fixed, {})

    @cache
    def reduced(node: Term) -> Any:
        """A form if the node varies, and else its value."""
        if node.op == "const":
            return node.args[0]
        if node.op == "if":
            return reduced(node.args[1 if reduced(node.args[0]) else 2])
        if node.op in ARITHMETIC:
            return applied(node.op, [reduced(part) for part in node.args])
        if node.op in ("pairs", "entropy") and node.args[0] in (ROWS, COLUMNS, CELLS):
            return values[node] if node.args[0] in fixed else {ONE: Fraction(0), node: Fraction(1)}
        if node.op == "n":
            return a.n
        if node.op == "exit" or detail_of(node) > Detail.MARGINS:
            raise NotLinear
        if any(part in laws and part not in fixed for part in walk(node)):
            raise NotLinear
        return values[node]

    try:
        form = reduced(tree)
    except NotLinear:
        return None
    return form if type(form) is dict else {ONE: Fraction(0) + form}


def applied(op: str, parts: list[Any]) -> Any:
    """An operation on forms and constants. A form in which nothing varies is its constant."""
    if dict not in map(type, parts):
        return ARITHMETIC[op](*parts)
    if op == "add":
        form, other = (dict(x) if type(x) is dict else {ONE: x} for x in parts)
        for variable, slope in other.items():
            form[variable] = form[variable] + slope if variable in form else slope
    elif op in ("mul", "div") and type(parts[1]) is not dict:
        form = {variable: ARITHMETIC[op](slope, parts[1]) for variable, slope in parts[0].items()}
    elif op == "mul" and type(parts[0]) is not dict:
        form = {variable: parts[0] * slope for variable, slope in parts[1].items()}
    else:
        raise NotLinear
    form = {variable: slope for variable, slope in form.items() if variable is ONE or slope}
    return form if len(form) > 1 else form[ONE]
