"""Linear forms in the values of a symmetric function, and what follows from their signs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from exact.numbers.fraction import Rational
from exact.numbers.linear import feasible_point
from exact.table.enumeration import Shape, shapes


@dataclass(frozen=True, order=True)
class Form:
    """Σ c·f(shape), held as its non-zero terms in order of shape.

    >>> Form.of([((2,), 3), ((1, 1), -1), ((1, 1), 1)]).terms
    (((2,), 3),)
    """

    terms: tuple[tuple[Shape, Rational], ...]

    @staticmethod
    def of(terms: Iterable[tuple[Shape, Rational]]) -> "Form":
        """The sum of these terms."""
        total: dict[Shape, Rational] = defaultdict(int)
        for shape, coefficient in terms:
            total[shape] += coefficient
        return Form(tuple(sorted(term for term in total.items() if term[1])))

    def __sub__(self, other: "Form") -> "Form":
        return Form.of(self.terms + (-other).terms)

    def __neg__(self) -> "Form":
        return Form(tuple((shape, -coefficient) for shape, coefficient in self.terms))

    def __bool__(self) -> bool:
        return bool(self.terms)

    @property
    def scale(self) -> Fraction:
        """The size of the first coefficient."""
        return abs(Fraction(self.terms[0][1]))

    @property
    def direction(self) -> tuple[tuple[Shape, int], ...]:
        """What a non-zero form shares with its positive multiples."""
        places, coefficients = zip(*self.terms, strict=True)
        return tuple(zip(places, _in_lowest_terms(coefficients), strict=True))


def combination(goal: Form, hypotheses: Sequence[Form], n: int) -> dict[Form, Fraction] | None:
    """Positive multiples of hypotheses that add up to the goal, or None if there are none."""
    target = dict(goal.terms)
    point = feasible_point(_matrix(hypotheses, n), [target.get(s, 0) for s in shapes(n)]).point
    if point is None:
        return None
    return {
        form: multiplier for form, multiplier in zip(hypotheses, point, strict=True) if multiplier
    }


def function_with(
    n: int, *, positive: Collection[Form], non_negative: Collection[Form] = ()
) -> dict[Shape, int] | None:
    """An f that gives the forms these signs, or None if there is none.

    No form may change when a constant is added to f, and the least value of f is made 0.

    >>> function_with(2, positive=[Form.of([((2,), 1), ((1, 1), -1)])])
    {(2,): 1, (1, 1): 0}
    """
    # Either some combination that uses a positive form cancels, or the Farkas vector is −f.
    matrix = _matrix([*positive, *non_negative], n)
    uses_positive: list[Rational] = [*[1] * len(positive), *[0] * len(non_negative)]
    farkas = feasible_point([*matrix, uses_positive], [0] * len(matrix) + [1]).farkas
    if farkas is None:
        return None
    values = _in_lowest_terms([max(farkas[:-1]) - y for y in farkas[:-1]])
    return dict(zip(shapes(n), values, strict=True))


def _in_lowest_terms(values: Sequence[Rational]) -> list[int]:
    """The smallest whole numbers that are a positive multiple of these."""
    denominator = lcm(*(value.denominator for value in values))
    whole = [int(value * denominator) for value in values]
    factor = gcd(*whole) or 1
    return [value // factor for value in whole]


def _matrix(columns: Sequence[Form], n: int) -> list[list[Rational]]:
    coefficients = [dict(form.terms) for form in columns]
    return [[column.get(shape, 0) for column in coefficients] for shape in shapes(n)]
