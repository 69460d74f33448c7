"""What the paper says of each weight, and the closed forms of its Table 3."""

from functools import cache, partial
from typing import NamedTuple

from exact import Partition
from exact.numbers import Exact
from lattice import WEIGHTS, Weight, distance
from proofs_checks import claim, exhibit, note
from proofs_checks.certificates import ClosedForm, Counterexample, certify, check_certificate


class Kind(NamedTuple):
    """A cell of Table 3."""

    order_preserving: bool
    supermodular: bool


KINDS = {
    WEIGHTS["size"]: Kind(order_preserving=True, supermodular=True),
    WEIGHTS["rank"]: Kind(order_preserving=True, supermodular=False),
    WEIGHTS["entropy"]: Kind(order_preserving=False, supermodular=False),
    WEIGHTS["logical_entropy"]: Kind(order_preserving=False, supermodular=False),
    WEIGHTS["cosize"]: Kind(order_preserving=False, supermodular=True),
}

weight_claim = partial(claim, symmetric=True, over={"weight": KINDS})
"""A claim about each of the five weights."""


def closed_form(p: Partition, q: Partition, f: Weight) -> Exact:
    """The distance that Table 3 prints for a function of f's kind."""
    if KINDS[f].order_preserving:
        if KINDS[f].supermodular:
            return f(p) + f(q) - 2 * f(p & q)
        return 2 * f(p | q) - f(p) - f(q)
    if KINDS[f].supermodular:
        return f(p) + f(q) - 2 * f(p | q)
    return 2 * f(p & q) - f(p) - f(q)


def is_path_distance(printed: Exact, p: Partition, q: Partition, f: Weight) -> bool:
    """Whether a closed form's value is the distance that Dijkstra finds."""
    found = distance(p, q, f)
    note("distance by Dijkstra", found)
    note("closed form", printed)
    return found == printed


TABLE_3 = (
    ClosedForm("preserving", "supermodular", p=1, q=1, meet=-2),
    ClosedForm("preserving", "submodular", join=2, p=-1, q=-1),
    ClosedForm("inverting", "supermodular", p=1, q=1, join=-2),
    ClosedForm("inverting", "submodular", meet=2, p=-1, q=-1),
)


@cache
def _counterexample(cell: ClosedForm, n: int) -> Counterexample | None:
    """None only once the independent checker has accepted a certificate."""
    result = certify(cell, n)
    if isinstance(result, Counterexample):
        return result
    check_certificate(result.to_json())
    return None


def is_certified(cell: ClosedForm, n: int) -> bool:
    """Whether the closed form is the distance at this n for every f of its kind."""
    if (found := _counterexample(cell, n)) is not None:
        exhibit(partitions=(found.p, found.q), weight=found.weight)
        note("distance by Dijkstra", found.distance)
        note("closed form", found.closed_form)
    return found is None
