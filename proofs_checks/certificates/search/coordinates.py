"""New variables in which the linear constraints of a case are as plain as can be.

Each variable is one constraint, such as the number of pairs that p joins and q does not, or else
an atom of unknown sign. Variables that are equations are 0, and drop out.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import comb, prod
from typing import Any, TypeAlias

from flint import fmpq_mpoly_ctx

from exact.budget import Budget
from exact.numbers.fraction import from_flint, to_flint
from exact.terms import TOP, N, Term
from proofs_checks.certificates.checker.algebra import Polynomial, index_of, operand
from proofs_checks.certificates.search.constraints import Constraint, Step, Summand, contradiction

Poly: TypeAlias = Any
"""One of flint's polynomials."""

_ALL_PAIRS = Term("pairs", TOP)
_ALL_PAIRS_IN_N = Polynomial({(N, N): Fraction(1, 2), (N,): Fraction(-1, 2)})


def with_all_pairs(polynomial: Polynomial) -> Polynomial:
    """The polynomial with n² written as 2·pairs(top) + n, so that pair counts are all linear."""
    high = {m: c for m, c in polynomial.terms.items() if m.count(N) > 1}
    if not high:
        return polynomial
    lowered = Polynomial({m[: m.index(N)] + m[m.index(N) + 2 :]: c for m, c in high.items()})
    rest = Polynomial({m: c for m, c in polynomial.terms.items() if m not in high})
    square = Polynomial({(_ALL_PAIRS,): 2, (N,): 1})
    return with_all_pairs(Polynomial.sum([rest, lowered * square]))


def degree(polynomial: Polynomial) -> int:
    """The most atoms in a term."""
    return max(map(len, polynomial.terms), default=0)


class Coordinates:
    """The constraints that are tied to some `targets`, in such variables."""

    def __init__(
        self,
        constraints: Sequence[Constraint],
        targets: Sequence[Constraint],
        budget: Budget,
        is_wide: bool = False,
    ) -> None:
        has_pairs = any(atom.op == "pairs" for x in constraints for atom in x.polynomial.atoms)
        forms = {
            x: with_all_pairs(x.polynomial) if has_pairs else x.polynomial for x in constraints
        }
        atoms = {atom for x in targets for atom in forms[x].atoms}
        self.identities = _identities(forms.values())
        """Equations that the checker sees for itself."""
        forms |= {x: x.polynomial for x in self.identities}
        ties = [
            f.atoms
            for x, f in forms.items()
            if is_wide or degree(f) == 1 or not (x.is_fact or x in self.identities)
        ]
        while tied := [each for each in ties if each & atoms and each - atoms]:
            atoms.update(*tied)
        self.atoms = sorted(atoms)
        self.ring = fmpq_mpoly_ctx.get(("y", max(len(atoms), 1)), "deglex")
        self.variables = [Constraint(Polynomial({(atom,): 1}), "") for atom in self.atoms]
        self._in_atoms = {x: self._converted(f) for x, f in forms.items() if f.atoms <= atoms}
        self._in_atoms |= {x: self._converted(x.polynomial) for x in self.variables}
        self.linear = [x for x, f in self._in_atoms.items() if x.relation and f.total_degree() <= 1]
        self.curved = [x for x, f in self._in_atoms.items() if f.total_degree() > 1]
        self._whole = {x: self._in_atoms[x] for x in (*self.linear, *self.variables)}
        """Each constraint in the variables, with the equations still among them."""
        self._atoms = list(self.variables)
        budget.spend(500 + 10 * len(self._whole) * len(atoms))
        self._choose_variables()
        self._reduced: dict[Constraint, Poly] = {}
        self._budget = budget

    def _converted(self, polynomial: Polynomial) -> Poly:
        places = {atom: place for place, atom in enumerate(self.atoms)}
        terms = {}
        for monomial, c in polynomial.terms.items():
            powers = [0] * self.ring.nvars()
            for atom in monomial:
                powers[places[atom]] += 1
            terms[tuple(powers)] = to_flint(c)
        return self.ring.from_dict(terms)

    def _choose_variables(self) -> None:
        waiting = sorted(self.linear, key=lambda x: x.relation != "==")
        for _ in range(len(waiting)):
            before = list(self.variables)
            for x in waiting:
                if x.relation != "!=" and (place := self._outdone_by(x)) is not None:
                    y, row = self.ring.gen(place), self._whole[x]
                    change = (y - row) / row.derivative(place)
                    self._whole = {
                        z: f + f.derivative(place) * change for z, f in self._whole.items()
                    }
                    self.variables[place] = x
            if before == self.variables:
                break

    def _outdone_by(self, x: Constraint) -> int | None:
        """A variable that this constraint says more than."""
        terms = {(m.index(1) if any(m) else -1): c for m, c in self._whole[x].terms()}
        live = {j: c for j, c in terms.items() if j < 0 or self.variables[j].relation != "=="}
        if free := [j for j in live if j >= 0 and not self.variables[j].relation]:
            return int(free[-1])
        positive = [j for j, c in live.items() if c > 0]
        if x.relation == "==":
            return max((int(j) for j in live if j >= 0), default=None)
        if len(positive) != 1 or positive[0] < 0:
            return None
        is_sharper = len(live) > 1 or (x.relation, self.variables[positive[0]].relation) == (
            ">",
            ">=",
        )
        return int(positive[0]) if is_sharper else None

    @property
    def live(self) -> list[int]:
        """The places of the variables that are not 0."""
        return [place for place, x in enumerate(self.variables) if x.relation != "=="]

    def whole(self, x: Constraint) -> Poly:
        """A constraint in the variables."""
        if x not in self._whole:
            atoms = [self._whole[atom] for atom in self._atoms]
            self._whole[x] = self._composed(self._in_atoms[x], atoms)
            self._budget.spend(5 * len(self._whole[x]))
        return self._whole[x]

    def _composed(self, poly: Poly, values: Sequence[Poly]) -> Poly:
        """flint cannot be stopped once it has begun, so the most terms are counted first."""
        highest, width = max(int(poly.total_degree()), 0), self.ring.nvars()
        lengths = [len(value) for value in values]
        most = sum(
            prod(
                comb(int(k) + length - 1, int(k)) for k, length in zip(m, lengths, strict=True) if k
            )
            for m in poly.monoms()
        )
        self._budget.spend(len(poly) + min(most, highest * comb(highest + width, width)) // 20)
        return poly.compose(*values)

    def __getitem__(self, x: Constraint) -> Poly:
        """A constraint in the variables that are not 0."""
        if x not in self._reduced:
            zeros = {j: 0 for j, variable in enumerate(self.variables) if variable.relation == "=="}
            self._reduced[x] = self.whole(x).subs(zeros) if zeros else self.whole(x)
        return self._reduced[x]

    def constraint(self, poly: Poly, relation: str = "") -> Constraint:
        """A polynomial in the variables as a constraint."""
        in_atoms = self._composed(poly, [self._in_atoms[x] for x in self.variables])
        self._budget.spend(50 + 30 * len(in_atoms))
        terms = []
        for powers, c in in_atoms.terms():
            atoms = [atom for atom, k in zip(self.atoms, powers, strict=True) for _ in range(k)]
            plain = tuple(atom for atom in atoms if atom != _ALL_PAIRS and atom.op != "root")
            term = Polynomial({plain: from_flint(c)})
            for atom in (atom for atom in atoms if atom not in plain):
                term *= _ALL_PAIRS_IN_N if atom == _ALL_PAIRS else Polynomial({(atom,): 1})
            terms.append(term)
        made = Constraint(Polynomial.sum(terms), relation)
        self._whole[made] = poly
        return made

    def factors(self, powers: Iterable[int]) -> list[Constraint]:
        """The variables of a monomial."""
        return [x for x, k in zip(self.variables, powers, strict=False) for _ in range(k)]

    def point(self, values: Sequence[float]) -> dict[Term, float]:
        """The atoms, where the variables have these values."""
        return {
            atom: sum(float(c) * (values[m.index(1)] if any(m) else 1) for m, c in self[x].terms())
            for atom, x in zip(self.atoms, self._atoms, strict=True)
        }

    def contradiction(self, terms: Sequence[Summand]) -> list[Step]:
        """The steps for terms that add up to 0 where the equations hold."""
        rest = self.ring.constant(0)
        for multiplier, factors in terms:
            term = self.ring.constant(to_flint(multiplier))
            for factor in factors:
                term *= self.whole(factor)
            rest += term
        written = [term for term in terms if not set(term[1]) & set(self.identities)]
        for place, x in enumerate(self.variables):
            if x.relation == "==":
                cofactor, rest = divmod(rest, self.ring.gen(place))
                if cofactor.total_degree() == 0:
                    written.append((-from_flint(cofactor.leading_coefficient()), [x]))
                elif cofactor:
                    written.append((-1, [x, self.constraint(cofactor)]))
        return contradiction(written)


def _identities(forms: Iterable[Polynomial]) -> list[Constraint]:
    atoms = sorted({atom for form in forms for atom in form.atoms})
    found = []
    if _ALL_PAIRS in atoms:
        found.append(Polynomial.sum([Polynomial({(_ALL_PAIRS,): -1}), _ALL_PAIRS_IN_N]))
    for root in (atom for atom in atoms if atom.op == "root"):
        radicand, index = operand(root).expanded, index_of(root)
        below = with_all_pairs(radicand) if _ALL_PAIRS in atoms else radicand
        found.append(Polynomial.sum([Polynomial({(root,) * index: -1}), below]))
    return [Constraint(polynomial, "==", is_fact=True) for polynomial in found]
