"""Claims about every weight of a kind."""

from collections.abc import Mapping, Sequence
from typing import Any

from exact import Partition
from exact.expression.quantities import ANY_TYPE, Number
from exact.expression.sandbox import Guarded
from exact.expression.standins import term_of
from exact.names import look_up
from exact.terms import Term
from lattice.order.weights import WEIGHTS, ConstantWeight, Weight
from proofs_checks.certificates.documents import MODULARITIES, ORDERS

__all__ = ["every_weight"]

_KNOWN = {
    "size": (1, 1),
    "rank": (1, -1),
    "entropy": (-1, -1),
    "logical_entropy": (-1, -1),
    "cosize": (-1, 1),
}


class Example(ConstantWeight):
    """A weight that stands for all of its kind."""

    def __init__(self, name: str, sign: int, kind: tuple[str, str], place: int) -> None:
        known = WEIGHTS[name].function

        def function(partition: Partition) -> Any:
            return sign * known(partition)

        super().__init__(function)
        self.name, self.kind, self._place = name if sign > 0 else f"-{name}", kind, place

    def __repr__(self) -> str:
        return f"proofs_checks.every_weight{self.kind}[{self._place}]"


def every_weight(order: str, modularity: str) -> tuple[Weight, ...]:
    """Values for `over=` that make a claim speak of every symmetric, strictly monotone weight.

    `order` is "preserving" or "inverting", and `modularity` is "supermodular" or "submodular".
    `check` tries the few weights given here, and `prove` leaves the weight unknown.

    >>> from proofs_checks import claim, prove
    >>> @claim(over={"f": every_weight("preserving", "supermodular")})
    ... def the_meet_is_nearer(p: Partition, q: Partition, f) -> bool:
    ...     return f(p) - f(p & q) <= f(p | q) - f(q)
    >>> prove(the_meet_is_nearer, n=3).extent
    'proved for every n'
    """
    rise, excess = look_up("order", order, ORDERS), look_up("modularity", modularity, MODULARITIES)
    chosen = [(name, rise * r) for name, (r, e) in _KNOWN.items() if r * e == rise * excess]
    return tuple(Example(*each, (order, modularity), place) for place, each in enumerate(chosen))


class UnknownWeight(Guarded):
    """A weight of which only the kind is known."""

    def __init__(self, name: str, order: str, modularity: str) -> None:
        self.node = Term("kind", name, order, modularity)

    def __call__(self, partition: Any) -> Number:
        return Number(Term("weight", self.node, term_of(partition)), ANY_TYPE)


def unknown_weights(choice: Mapping[str, Any]) -> dict[str, UnknownWeight]:
    """A stand-in for each argument that is an example of its kind."""
    return {name: UnknownWeight(name, *x.kind) for name, x in choice.items() if type(x) is Example}


def examples_remark(over: Mapping[str, Sequence[Any]]) -> str:
    """What a finite check of such a claim must say of itself."""
    tried = dict.fromkeys(x.name for values in over.values() for x in values if type(x) is Example)
    return f"Of all the weights, these were tried: {', '.join(tried)}." if tried else ""
