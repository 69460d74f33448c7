"""New variables in which the linear constraints of a case are as plain as can be.

Each variable is one constraint, such as the number of pairs that p joins and q does not, or else
an atom of unknown sign. Variables that are equations are 0, and drop out.
"""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from math import comb, prod
from typing import Any, TypeAlias

from flint import fmpq_mpoly_ctx

from exact.budget import Budget
from exact.numbers.fraction import from_flint, to_flint
from exact.terms import N, Term
from proofs_checks.certificates.checker.algebra import (
    ONE,
    Monomial,
    Polynomial,
    Product,
    index_of,
    operand,
)
from proofs_checks.certificates.checker.expansion import ALL_PAIRS, degree, with_all_pairs
from proofs_checks.certificates.search.constraints import (
    Constraint,
    Step,
    Summand,
    contradiction,
    is_positive,
)
from proofs_checks.certificates.search.powers import bases

Poly: TypeAlias = Any
"""One of flint's polynomials."""

_ALL_PAIRS_IN_N = Polynomial({(N, N): Fraction(1, 2), (N,): Fraction(-1, 2)})
_MOST_WRITTEN = 20
"""Past so many terms, the checker is left to find those that are products of variables."""


def _ring(atoms: Sequence[Term]) -> Any:
    return fmpq_mpoly_ctx.get(("y", max(len(atoms), 1)), "deglex")


def _to_ring(polynomial: Polynomial, atoms: Sequence[Term]) -> Poly:
    places = {atom: place for place, atom in enumerate(atoms)}

    def powers(monomial: Monomial) -> tuple[int, ...]:
        found = [0] * max(len(atoms), 1)
        for atom in monomial:
            found[places[atom]] += 1
        return tuple(found)

    return _ring(atoms).from_dict({powers(m): to_flint(c) for m, c in polynomial.terms.items()})


def _from_ring(poly: Poly, atoms: Sequence[Term]) -> Polynomial:
    def monomial(powers: Iterable[int]) -> Monomial:
        return tuple([atom for atom, k in zip(atoms, powers, strict=False) for _ in range(k)])

    listed = {monomial(powers): from_flint(c) for powers, c in poly.terms()}
    if not any(atom.op == "root" for atom in atoms):
        return Polynomial(listed)
    return Polynomial.sum(  # Multiplying takes out the powers of roots.
        prod((Polynomial({(x,): 1}) for x in m), start=ONE.scaled(c)) for m, c in listed.items()
    )


def factored(value: Product) -> Product:
    """A polynomial in factors that have none of their own."""
    result = Product(value.scale)
    for factor, k in value.powers.items():
        polynomial = Product(1, {factor: k}).expanded  # The square of a root is none.
        atoms = sorted(polynomial.atoms)
        values = dict(zip(atoms, _ring(atoms).gens(), strict=False))
        # An atom whose root is there too is a power of that root, so that x − y has √x − √y.
        for root in (x for x in atoms if x.op == "root" and x.args[0] in values):
            values[root.args[0]] = _ring(atoms).gen(atoms.index(root)) ** index_of(root)
        poly = _to_ring(polynomial, atoms)
        scale, powers = (poly.compose(*values.values()) if atoms else poly).factor()
        parts = (Product.of(_from_ring(poly, atoms)) ** j for poly, j in powers)
        result *= prod(parts, start=Product(from_flint(scale)))
    return result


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
        for exponent, raised in bases(sorted(atoms)).items():  # Only curved facts tie these.
            atoms.update(x for x in (exponent, *raised) if x.op not in ("const", "add", "mul"))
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
        self.ring = _ring(self.atoms)
        self.variables = [Constraint(Polynomial({(atom,): 1}), "") for atom in self.atoms]
        self._in_atoms = {x: _to_ring(f, self.atoms) for x, f in forms.items() if f.atoms <= atoms}
        self._in_atoms |= dict(zip(self.variables, self.ring.gens(), strict=False))
        self.linear = [x for x, f in self._in_atoms.items() if x.relation and f.total_degree() <= 1]
        self.curved = [x for x, f in self._in_atoms.items() if f.total_degree() > 1]
        self._whole = {x: self._in_atoms[x] for x in (*self.linear, *self.variables)}
        """Each constraint in the variables, with the equations still among them."""
        self._atoms = list(self.variables)
        budget.spend(500 + 10 * len(self._whole) * len(atoms))
        self._choose_variables()
        self._reduced: dict[Constraint, Poly] = {}
        self._budget = budget
        self.failed: set[Hashable] = set()
        """What has been tried in vain on these constraints."""

    def _choose_variables(self) -> None:
        waiting = sorted(self.linear, key=lambda x: x.relation != "==")
        for _ in range(len(waiting)):
            before = list(self.variables)
            for x in waiting:
                is_candidate = x.relation != "!=" and x not in self.variables
                if is_candidate and (place := self._outdone_by(x)) is not None:
                    y, row = self.ring.gen(place), self._whole[x]
                    change = (y - row) / row.derivative(place)
                    for z, f in self._whole.items():
                        if slope := f.derivative(place):
                            self._whole[z] = f + slope * change
                    self.variables[place] = x
            if before == self.variables:
                break

    def _outdone_by(self, x: Constraint) -> int | None:
        """A variable that this constraint says more than."""
        row = self._whole[x]  # Its terms come by place, and the constant last.
        places = [j for j, k in enumerate(row.degrees()) if k == 1]
        terms = dict(zip([*places, -1], row.coeffs(), strict=False))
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
        atoms = sorted({*self.atoms, N})
        values = (_ALL_PAIRS_IN_N if x is ALL_PAIRS else Polynomial({(x,): 1}) for x in self.atoms)
        in_n = in_atoms.compose(*(_to_ring(x, atoms) for x in values), ctx=_ring(atoms))
        made = Constraint(_from_ring(in_n, atoms), relation)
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

    def _total(self, terms: Iterable[Summand]) -> Poly:
        products = (prod(map(self.whole, factors), start=to_flint(c)) for c, factors in terms)
        return sum(products, self.ring.constant(0))

    def contradiction(self, terms: Sequence[Summand]) -> list[Step]:
        """The steps for terms that products of variables cancel, where the equations hold."""
        kept = [term for term in terms if not set(term[1]) <= set(self.variables)]
        if not any(map(is_positive, kept)):
            kept.append(next(filter(is_positive, terms)))
        rest = self._total(kept)
        written = [term for term in kept if set(term[1]).isdisjoint(self.identities)]
        if len(rest) > _MOST_WRITTEN and (variables := self._expanding(rest)):
            return contradiction(written, variables)
        for place, x in enumerate(self.variables):
            if x.relation == "==":
                cofactor, rest = divmod(rest, self.ring.gen(place))
                if cofactor.total_degree() == 0:
                    written.append((-from_flint(cofactor.leading_coefficient()), [x]))
                elif cofactor:
                    written.append((-1, [x, self.constraint(cofactor)]))
        self._budget.spend(100 * len(rest))
        return contradiction(written + [(-from_flint(c), self.factors(m)) for m, c in rest.terms()])

    def _expanding(self, poly: Poly) -> list[Constraint]:
        """The variables of a polynomial, if the checker can write it in them as it is here."""
        used = {x: k for x, k in zip(self.variables, poly.degrees(), strict=False) if k > 0}
        # It rewrites the powers of a root, and n² if the number of all pairs is in a variable.
        has_root = any(atom.op == "root" for x in used for atom in x.polynomial.atoms)
        in_n = sum(k for x, k in used.items() if N in with_all_pairs(x.polynomial).atoms)
        is_rewritten = has_root or (in_n > 1 and any(degree(x.polynomial) > 1 for x in used))
        return [] if is_rewritten or not all(x.relation for x in used) else list(used)


def _identities(forms: Iterable[Polynomial]) -> list[Constraint]:
    atoms = sorted({atom for form in forms for atom in form.atoms})
    found = []
    if ALL_PAIRS in atoms:
        found.append(Polynomial.sum([Polynomial({(ALL_PAIRS,): -1}), _ALL_PAIRS_IN_N]))
    for root in (atom for atom in atoms if atom.op == "root"):
        radicand, index = operand(root).expanded, index_of(root)
        below = with_all_pairs(radicand) if ALL_PAIRS in atoms else radicand
        found.append(Polynomial.sum([Polynomial({(root,) * index: -1}), below]))
    return [Constraint(polynomial, "==", is_fact=True) for polynomial in found]
