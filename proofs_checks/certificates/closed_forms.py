"""The search for a certificate of a closed form, or for an f that refutes it.

Nothing here is trusted: the checker re-derives what a certificate must prove, and Dijkstra confirms
a counterexample.
"""

from fractions import Fraction
from functools import cache
from itertools import chain
from operator import index
from typing import NamedTuple

import lattice
from exact import Partition, TooLargeError, UndecidedError
from exact.table.enumeration import Shape, shapes
from lattice.orbits.representatives import orbits_of
from proofs_checks.certificates.documents import (
    MODULARITIES,
    ORDERS,
    Certificate,
    ClosedForm,
    Counterexample,
    Hypothesis,
)
from proofs_checks.certificates.forms import Form, combination, function_with

MAX_CERTIFICATE_N = 9
"""The checker visits 30 sources times 21,147 partitions at n = 9; n = 10 takes many minutes."""


class _Corners(NamedTuple):
    """The shapes of two partitions, their meet and their join."""

    p: Shape
    q: Shape
    meet: Shape
    join: Shape


def certify(statement: ClosedForm, n: int) -> Certificate | Counterexample:
    """Decide whether the `statement` gives the path distance on `n` items, for each f of its kind.

    >>> certify(ClosedForm("preserving", "supermodular", p=1, q=1, meet=-2), 4)
    <certificate at n = 4: 13 inequalities>
    """
    if not isinstance(statement, ClosedForm):
        raise TypeError(f"expected a ClosedForm, not {statement!r}")
    if index(n) < 1:
        raise ValueError(f"n must be at least 1, not {n}")
    if n > MAX_CERTIFICATE_N:
        raise TooLargeError(f"n = {n} is too large: certificates go to n = {MAX_CERTIFICATE_N}")
    hypotheses = _hypotheses(statement, n)
    by_direction = {form.direction: form for form in hypotheses}
    slacks = _slacks(statement, n)
    proofs: dict[Form, dict[Hypothesis, Fraction]] = {}
    for goal in sorted(filter(None, set(chain.from_iterable(slacks.values())))):
        # Most goals are a multiple of one hypothesis, and need no linear program.
        if single := by_direction.get(goal.direction):
            terms = {single: goal.scale / single.scale}
        elif not (terms := combination(goal, list(hypotheses), n) or {}):
            return _counterexample(statement, n, hypotheses, [-goal])
        proofs[goal] = {hypotheses[form]: multiplier for form, multiplier in terms.items()}
    for (p, q), around in slacks.items():
        if p != q and all(around):  # No edge into q is always the last of a lightest path.
            return _counterexample(statement, n, hypotheses, around)
    return Certificate(statement, n, proofs)


def _hypotheses(statement: ClosedForm, n: int) -> dict[Form, Hypothesis]:
    """Each form that the hypotheses make positive (order) or non-negative (modularity)."""
    rising, excess = ORDERS[statement.order], MODULARITIES[statement.modularity]
    found: dict[Form, Hypothesis] = {}
    for (p, q), (corners, _) in _pairs(n).items():
        if p != q and corners.p == corners.meet:
            form = Form.of([(corners.q, rising), (corners.p, -rising)])
            found[form] = Hypothesis("order", p, q)
        elif form := Form.of(zip(corners, (-excess, -excess, excess, excess), strict=True)):
            found.setdefault(form, Hypothesis("modularity", p, q))
    return found


def _slacks(statement: ClosedForm, n: int) -> dict[tuple[Partition, Partition], list[Form]]:
    """For each pair, D(p, r) + w(r, q) − D(p, q) on the edges rq, where D is the closed form."""
    rising = ORDERS[statement.order]
    _, *coefficients = statement.coefficients.values()  # The terms in f(p) cancel.
    signed = [*coefficients, *(-coefficient for coefficient in coefficients)]

    @cache
    def slack(here: tuple[Shape, ...], there: tuple[Shape, ...]) -> Form:
        sign = rising if len(there[0]) < len(here[0]) else -rising
        return Form.of(zip((*there, *here, there[0], here[0]), (*signed, sign, -sign), strict=True))

    return {
        pair: [slack(here[1:], there[1:]) for there in around]
        for pair, (here, around) in _pairs(n).items()
    }


@cache
def _pairs(n: int) -> dict[tuple[Partition, Partition], tuple[_Corners, set[_Corners]]]:
    """One pair (p, q) of each orbit, with its corners and those of p and each neighbour of q."""
    every, found = list(shapes(n)), {}
    for shape in every:
        p, orbits = Partition.from_shape(shape), orbits_of(shape)
        places = zip(orbits.shapes, orbits.meet_shapes, orbits.join_shapes, strict=True)
        corners = [_Corners(shape, *(every[place] for place in each)) for each in places]
        around: list[set[_Corners]] = [set() for _ in corners]
        for fine, coarse in zip(orbits.fine.tolist(), orbits.coarse.tolist(), strict=True):
            around[fine].add(corners[coarse])
            around[coarse].add(corners[fine])
        for q, orbit in zip(orbits.partitions(orbits.by_labels), orbits.by_labels, strict=True):
            found[p, q] = corners[orbit], around[orbit]
    return found


def _counterexample(
    statement: ClosedForm, n: int, hypotheses: dict[Form, Hypothesis], positive: list[Form]
) -> Counterexample:
    """An f that meets the hypotheses and makes these forms positive, and a pair that it breaks."""
    strict = [form for form, hypothesis in hypotheses.items() if hypothesis.kind == "order"]
    if f := function_with(n, positive=strict + positive, non_negative=hypotheses):
        weight = lattice.Weight.of(f)
        for (p, q), (corners, _) in _pairs(n).items():
            terms = zip(statement.coefficients.values(), corners, strict=True)
            claimed = sum(coefficient * f[shape] for coefficient, shape in terms)
            if (distance := lattice.distance(p, q, weight)) != claimed:
                assert isinstance(distance, int | Fraction)
                return Counterexample(f, p, q, distance, claimed)
    raise UndecidedError("the closed form has no certificate, and no counterexample was found")
