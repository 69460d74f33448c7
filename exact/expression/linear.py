"""A term as a constant plus multiples of given leaves."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

from exact.expression.values import ARITHMETIC
from exact.numbers import Exact
from exact.table.counts import ratio
from exact.terms import Fold, Term, Unsupported, rule


class Linear(NamedTuple):
    """constant + Σ slope·leaf."""

    constant: Exact
    slopes: dict[Any, Exact]

    @staticmethod
    def of(leaf: Hashable) -> "Linear":
        """The leaf by itself."""
        return Linear(0, {leaf: 1})

    def mapped(self, change: Callable[[Exact], Exact]) -> "Linear":
        """The form with each coefficient changed."""
        slopes = {leaf: change(slope) for leaf, slope in self.slopes.items()}
        return Linear(change(self.constant), slopes)


Form: TypeAlias = Linear | Exact
"""What does not vary is a plain number, so a `Linear` has leaves, and no slope of 0."""


def total(forms: Iterable[Form]) -> Form:
    """The sum, with like leaves collected."""
    constant: Exact = 0
    slopes: dict[Any, Exact] = {}
    for form in forms:
        start, more = form if isinstance(form, Linear) else (form, {})
        constant = constant + start
        for leaf, slope in more.items():
            slopes[leaf] = slopes[leaf] + slope if leaf in slopes else slope
    slopes = {leaf: slope for leaf, slope in slopes.items() if slope}
    return Linear(constant, slopes) if slopes else constant


def scaled(form: Form, factor: Exact) -> Form:
    """factor·form."""
    if not isinstance(form, Linear):
        return factor * form
    return form.mapped(lambda coefficient: factor * coefficient) if factor else factor


class LinearForms(Fold[Any]):
    """The `Form` of a number, and the value of a condition that does not vary.

    The leaves are given at the start, or by the rules of a subclass.

    >>> from exact.terms import N, ONE, number
    >>> LinearForms({N: Linear.of("x")})(Term("mul", number(3), Term("add", N, ONE, N)))
    Linear(constant=3, slopes={'x': 6})
    """

    @rule("const")
    def _constant(self, term: Term) -> Any:
        return term.args[0]

    @rule("if")
    def _branch(self, term: Term) -> Any:
        condition, then, otherwise = term.args
        return self(then if self(condition) else otherwise)

    @rule(*ARITHMETIC)
    def arithmetic(self, term: Term) -> Any:
        """An operation on numbers alone."""
        parts = [self(part) for part in term.args]
        varies = [type(part) is Linear for part in parts]
        if not any(varies):
            return ARITHMETIC[term.op](*parts)
        match term.op, varies:
            case "add", _:
                return total(parts)
            case "mul", [True, False]:
                return scaled(parts[0], parts[1])
            case "mul", [False, True]:
                return scaled(parts[1], parts[0])
            case "div", [True, False]:
                return parts[0].mapped(lambda coefficient: ratio(coefficient, parts[1]))
        return self.bent(term, parts)

    def bent(self, term: Term, parts: list[Form]) -> Any:
        """The result of an operation that is not linear in its `parts`, of which some vary."""
        raise Unsupported(type(self).__name__, term)
