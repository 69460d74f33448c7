import random
from fractions import Fraction

import pytest

from exact import Partition
from exact.expression import Values
from exact.expression.linear import Linear, LinearForms
from exact.terms import ONE, ZERO, N, Term, Unsupported, negative, number, var

X, Y = Term("pairs", var("p")), Term("blocks", var("p"))


def form_of(term):
    return LinearForms({X: Linear.of(X), Y: Linear.of(Y), N: 5})(term)


def linear_term(rng, depth):
    if not depth:
        return rng.choice([X, Y, N, ONE])
    x, y, z = (linear_term(rng, depth - 1) for _ in range(3))
    factor = rng.choice([N, number(-2), number(Fraction(1, 3))])
    condition = Term("lt", factor, ONE)
    terms = ("add", x, y, z), ("mul", factor, x), ("mul", x, ZERO), ("div", x, factor)
    return Term(*rng.choice([*terms, ("if", condition, x, y)]))


def test_a_form_has_the_values_of_its_term():
    rng = random.Random(0)
    for _ in range(100):
        form = form_of(term := linear_term(rng, 3))
        constant, slopes = form if isinstance(form, Linear) else (form, {})
        assert all(slopes.values())
        for text in "12345", "12|345", "1|2|3|45":
            values = Values({var("p"): Partition.parse(text)})
            assert values[term] == constant + sum(k * values[x] for x, k in slopes.items())


def test_what_cancels_is_a_constant():
    assert form_of(Term("mul", Term("add", X, N, negative(X)), Y)) == Linear(0, {Y: 5})


@pytest.mark.parametrize(
    "term",
    [
        Term("mul", X, Y),
        Term("div", ONE, X),
        Term("max", X, ONE),
        Term("if", Term("lt", X, N), X, Y),
        Term("entropy", var("p")),
    ],
)
def test_what_is_not_linear_in_the_leaves_is_refused(term):
    with pytest.raises(Unsupported):
        form_of(term)
