"""A statement about every weight function of a kind, and the evidence for or against it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple, NoReturn

from exact import Partition
from exact.names import look_up
from exact.numbers.fraction import Ratio, Rational
from exact.table.enumeration import Shape
from proofs_checks.certificates.forms import Form

FORMAT = "partlab-path-certificate"
VERSION = 1

ORDERS = {"preserving": 1, "inverting": -1}
MODULARITIES = {"supermodular": 1, "submodular": -1}


@dataclass(frozen=True)
class ClosedForm:
    """The statement that the path distance is p·f(P) + q·f(Q) + meet·f(P∧Q) + join·f(P∨Q).

    It speaks of every symmetric f of one kind.

    Args:
        order: Whether f is strictly order-"preserving" or "inverting".
        modularity: Whether f is "supermodular" or "submodular".
        p, q, meet, join: The coefficients, as ints or Fractions.

    >>> ClosedForm("preserving", "supermodular", p=1, q=1, meet=-2).coefficients
    {'p': 1, 'q': 1, 'meet': -2, 'join': 0}
    """

    order: str
    modularity: str
    p: Rational = 0
    q: Rational = 0
    meet: Rational = 0
    join: Rational = 0

    def __post_init__(self) -> None:
        look_up("order", self.order, ORDERS)
        look_up("modularity", self.modularity, MODULARITIES)
        for name, value in self.coefficients.items():
            if type(value) not in (int, Fraction, Ratio):
                raise TypeError(f"the coefficient {name} is an int or a Fraction, not {value!r}")
        if sum(self.coefficients.values()):
            raise ValueError("the coefficients must add up to 0, or P is not at distance 0 from P")

    @property
    def coefficients(self) -> dict[str, Rational]:
        """The four coefficients by name."""
        return {"p": self.p, "q": self.q, "meet": self.meet, "join": self.join}


class Hypothesis(NamedTuple):
    """One instance of what is assumed of f: the order of p < q, or modularity on p and q."""

    kind: Literal["order", "modularity"]
    p: Partition
    q: Partition


@dataclass(frozen=True)
class Certificate:
    """For each inequality that a closed form needs at one n, the hypotheses that add up to it.

    Attributes:
        statement: The closed form.
        n: The number of items.
        proofs: For each inequality, the multiplier of each hypothesis.

    >>> from proofs_checks.certificates import certify
    >>> certificate = certify(ClosedForm("preserving", "supermodular", p=1, q=1, meet=-2), 2)
    >>> certificate.to_json()["proofs"]
    [{'inequality': {'1,1': '-2', '2': '2'},
      'terms': [{'multiplier': '2', 'hypothesis': 'order', 'p': [[1], [2]], 'q': [[1, 2]]}]}]
    """

    statement: ClosedForm
    n: int
    proofs: Mapping[Form, Mapping[Hypothesis, Fraction]]

    def to_json(self) -> dict[str, Any]:
        """The document that `check_certificate` reads. Rational numbers are text."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "n": self.n,
            "order": self.statement.order,
            "modularity": self.statement.modularity,
            "closed_form": {name: str(c) for name, c in self.statement.coefficients.items()},
            "proofs": [
                {
                    "inequality": {",".join(map(str, shape)): str(c) for shape, c in goal.terms},
                    "terms": [_term(*term) for term in terms.items()],
                }
                for goal, terms in self.proofs.items()
            ],
        }

    def __repr__(self) -> str:
        return f"<certificate at n = {self.n}: {len(self.proofs)} inequalities>"


@dataclass(frozen=True)
class Counterexample:
    """An f that meets the hypotheses, and a pair on which the closed form is not the distance.

    Attributes:
        weight: The f, by shape.
        p, q: The pair.
        distance, closed_form: What Dijkstra finds, and what the formula gives.

    >>> from proofs_checks.certificates import certify
    >>> wrong = certify(ClosedForm("preserving", "submodular", p=1, q=1, meet=-2), 3)
    >>> wrong.distance < wrong.closed_form
    True
    """

    weight: dict[Shape, int]
    p: Partition
    q: Partition
    distance: Rational
    closed_form: Rational

    def __bool__(self) -> NoReturn:
        raise TypeError("this is a counterexample; test isinstance(result, Certificate)")


def _term(hypothesis: Hypothesis, multiplier: Fraction) -> dict[str, object]:
    return {
        "multiplier": str(multiplier),
        "hypothesis": hypothesis.kind,
        "p": [list(block) for block in hypothesis.p.blocks],
        "q": [list(block) for block in hypothesis.q.blocks],
    }
