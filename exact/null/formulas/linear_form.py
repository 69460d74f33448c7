"""Whether an expression is a constant plus multiples of the pair counts and entropies that vary."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exact.expression.linear import Linear, LinearForms
from exact.expression.nodes import COLUMNS, ROWS
from exact.null.formulas.detail import ENTROPIES, PAIR_COUNTS, Detail, Details, SizeValues
from exact.null.models import FixedSizes, Law
from exact.terms import Term, Unsupported


class GivenMargins(LinearForms):
    """Linear forms in which all that the block sizes in `values` settle is a constant."""

    def __init__(self, values: SizeValues, leaves: Mapping[Term, Linear] | None = None) -> None:
        super().__init__(leaves)
        self.values, self.detail = values, Details()

    def otherwise(self, term: Term) -> Any:
        if term.op == "exit" or self.detail(term) > Detail.MARGINS:
            return super().otherwise(term)
        return self.values(term)


def linear_form(tree: Term, a: Law, b: Law) -> Linear | None:
    """The form of an expression under these laws, which must settle each `if` that it meets.

    >>> from exact.null.models import Uniform
    >>> linear_form(Term("div", PAIR_COUNTS[0], Term("n")), Uniform(4, None), Uniform(4, None))
    Linear(constant=Fraction(0, 1), slopes={pairs(a): Fraction(1, 4)})
    """
    laws = {ROWS: a, COLUMNS: b}
    fixed = {side: law.sizes for side, law in laws.items() if isinstance(law, FixedSizes)}
    leaves = {x: Linear.of(x) for x in (*PAIR_COUNTS, *ENTROPIES) if x.args[0] not in fixed}
    try:
        form = GivenMargins(SizeValues(a.n, fixed, {}), leaves)(tree)
    except Unsupported:
        return None
    linear = form if isinstance(form, Linear) else Linear(form, {})
    return linear.mapped(lambda x: Fraction(x) if type(x) is int else x)
