"""Splitting a goal into cases, until it is true in each or the case can be refuted."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, product
from typing import NamedTuple, TypeAlias

from exact.budget import Budget
from exact.terms import FALSE, N, Term, lazy, number, walk
from proofs_checks.certificates.checker.algebra import Polynomial, Product, operand
from proofs_checks.certificates.checker.expansion import degree, with_all_pairs
from proofs_checks.certificates.checker.knowledge import SIGNS, NoValue, Undecided, signs_of_product
from proofs_checks.certificates.checker.language import InvalidCertificate
from proofs_checks.certificates.checker.meaning import KINDS, Case
from proofs_checks.certificates.checker.steps import (
    ROUTES,
    Task,
    check_proof,
    opposite,
    with_distance,
)
from proofs_checks.certificates.search.constraints import (
    RELATIONS,
    Constraint,
    Step,
    Summand,
    compared,
    contradiction,
    linear_refutation,
    sharpened,
)
from proofs_checks.certificates.search.coordinates import Coordinates, factored
from proofs_checks.certificates.search.instances import SOME_ITEM, Instances, rounded
from proofs_checks.certificates.search.products import by_coefficients

Tactic: TypeAlias = Callable[["Branch"], list[Step] | None]
"""A way to refute a case, or to split it into easier ones. None if it has nothing to offer."""


class Tactics(NamedTuple):
    """Groups of tactics, which are tried in this order. An inner task gets only some groups."""

    plain: tuple[Tactic, ...]
    on_members: tuple[Tactic, ...] = ()
    on_numbers: tuple[Tactic, ...] = ()
    on_sums: tuple[Tactic, ...] = ()
    wide: tuple[Tactic, ...] = ()
    dear: tuple[Tactic, ...] = ()

    def after(self, *first: Tactic) -> "Tactics":
        """These, with others before them."""
        return self._replace(plain=tuple(dict.fromkeys((*first, *self.plain))))


class Stuck(Exception):
    """A case could not be ruled out. `point` gives atoms values that no fact excludes."""

    def __init__(self, point: Mapping[Term, float] | None = None) -> None:
        self.point = point


NO_PROOF = Stuck, Undecided, NoValue, InvalidCertificate
"""How an inner task fails."""


class NoRoute(Exception):
    """A path distance could not be given a closed form. The text says why."""


@dataclass(frozen=True, eq=False)
class Branch:
    """One case of a goal, and what the search has done on the way to it."""

    case: Case
    goal: Term
    instances: Instances
    tactics: Tactics
    done: frozenset[Hashable] = frozenset()
    """What the tactics have tried, and the constraints that say no more than others do."""
    points: list[dict[Term, float]] = field(default_factory=list)
    """Where the tactics found no contradiction."""
    suppositions: tuple[Term, ...] = ()
    spellings: tuple[Term, ...] = ()
    """Short terms for long polynomials that were supposed."""
    _latest: dict[Term, "Branch"] = field(default_factory=dict, init=False)

    @property
    def budget(self) -> Budget:
        """The work that is left."""
        return self.instances.budget

    @lazy
    def constraints(self) -> list[Constraint]:
        """The nearest facts, and what was supposed."""
        return list(map(self._spelt, self.instances.constraints(self.case)))

    def _spelt(self, x: Constraint) -> Constraint:
        for term in () if x.is_fact else self.spellings:
            # A term has a value here unless two partitions have since been found equal.
            if (value := self.case.results.get(term)) and value.scale:
                (scale, base), (own_scale, own) = value.expanded.primitive, x.polynomial.primitive
                if base == own:
                    return replace(x, spelling=Term("mul", number(own_scale / scale), term))
        return x

    @lazy
    def supposed(self) -> list[Constraint]:
        """What was supposed and is not done with, the latest first."""
        listed = reversed(self.constraints)
        return [x for x in listed if not x.is_fact and x.content not in self.done]

    @lazy
    def space(self) -> Coordinates:
        """The nearest constraints, in the plainest variables. Square roots are dealt with apart."""
        return self.in_coordinates([x for x in self.constraints if not x.square_roots])

    def in_coordinates(self, constraints: list[Constraint], is_wide: bool = False) -> Coordinates:
        """Those of the constraints that are tied to the latest supposition, or to a curved one."""
        kept = [self._divided(x) for x in constraints if x.content not in self.done]
        sharp = sharpened(kept, self.budget)
        supposed = [x for x in sharp if not x.is_fact]
        targets = [x for x in supposed if degree(with_all_pairs(x.polynomial)) > 1]
        return Coordinates(sharp, targets + supposed[-1:], self.budget, is_wide)

    def _divided(self, x: Constraint) -> Constraint:
        """A supposition without factors n − 1. They remain of the number of all pairs, once n is
        cancelled, and would hide that only pairs are counted."""
        others, lowered = SOME_ITEM.polynomial, with_all_pairs(x.polynomial)
        if x.is_fact or x.relation == "!=" or degree(lowered) < 2 or N not in lowered.atoms:
            return x
        if x.relation != ">" and 0 in self.case.signs_of_polynomial(others):
            return x
        self.budget.spend(200 + 20 * len(x.polynomial.terms))
        value = factored(Product.of(x.polynomial))
        if not (k := value.powers.get(others, 0)) or x.polynomial.atoms == {N}:
            return x
        rest, lemmas = value * Product(1, {others: -k}), []
        for sign, side in [(1, rest), (-1, -rest)][: 1 + (x.relation == "==")]:
            wrong = Constraint((-side).expanded, "", spelling=(-side).term)
            condition = compared(side.term, "<=" if x.relation == ">" else "<")
            proof = contradiction([(sign, [x]), (1, [wrong, *[SOME_ITEM] * k])])
            lemmas.append({"suppose": condition.text, "proof": proof})
        return Constraint(rest.expanded, x.relation, tuple(lemmas), spelling=rest.term)

    def supposing(self, condition: Term) -> "Branch":
        """The branch in which a condition holds."""
        if condition not in self._latest:  # It is often tried first, and then taken.
            self.budget.spend(200)
            branch = self.within(self.case.assuming(condition))
            self._latest.clear()
            self._latest[condition] = replace(branch, suppositions=(*self.suppositions, condition))
        return self._latest[condition]

    def within(self, case: Case, *done: Hashable) -> "Branch":
        """The branch of a narrower case."""
        return replace(self, case=case, done=self.done.union(done), points=[])

    @lazy
    def plain_refutation(self) -> list[Step] | None:
        """A contradiction that is linear, or that the signs of coefficients show."""
        if self.case.is_absurd:
            return []
        if not self.case.known:
            return None
        whole = rounded(x for x in self.constraints if not x.is_fact)
        bilinear = (x for x in self.supposed if degree(with_all_pairs(x.polynomial)) == 2)
        divided = [y for x in bilinear if (y := self._divided(x)) is not x]
        if steps := linear_refutation([*self.constraints, *whole, *divided], self.budget):
            return steps
        for x in self.supposed[:1]:
            if (
                x.relation == ">"
                and not x.square_roots
                and degree(with_all_pairs(x.polynomial)) > 1
            ):
                for terms in by_coefficients(self.space):
                    if not weakest(terms):
                        return self.space.contradiction(terms)
        self.instances.unrefuted += 1
        return None

    def proof(self) -> list[Step]:
        """Steps that prove the goal in this case. Raises Stuck if none are found."""
        try:
            is_true = self.case.is_absurd or self.case.truth(self.goal)
        except NoValue:
            is_true = False
        except Undecided as question:
            return self._by_cases(question)
        return [] if is_true else self._refutation()

    def _by_cases(self, question: Undecided) -> list[Step]:
        """Split, unless this case has a plain refutation.

        Few have one. If it is linear, narrower cases have it too, so one that has none says so.
        """
        if not all(map(_is_linear, self.case.known)):
            steps = self.plain_refutation
            if (steps := self._by_its_roots() if steps is None else steps) is not None:
                return steps
        before, sides = self.instances.unrefuted, []
        for side in (condition := self._condition(question)), opposite(condition):
            sides.append((side, steps := self.supposing(side).proof()))
            is_open = self.instances.unrefuted > before or not (steps or sides[1:])
            if not is_open and self.plain_refutation is not None:
                return self.plain_refutation
        return _both(sides)

    def _by_its_roots(self) -> list[Step] | None:
        """Refute a side that a root makes impossible, rather than prove the goal there too."""
        with_roots = [x for x in self.supposed if x.square_roots]
        if not with_roots or with_roots[0] is not self.supposed[0] or with_roots[0].relation != ">":
            return None
        alone = self.within(self.case, *(x.content for x in with_roots[1:]))
        tactics = Tactics(self.tactics.plain, on_numbers=self.tactics.on_numbers)
        with suppress(Stuck):
            return replace(alone, goal=FALSE, tactics=tactics).proof()
        return None

    def _refutation(self) -> list[Step]:
        if (steps := self.plain_refutation) is not None:
            return steps
        outer = self.instances.open_case
        if not outer or self.suppositions[: len(outer)] != outer:  # A tactic's cases say less.
            self.instances.open_case = self.suppositions
        for tactic in chain(*self.tactics):
            try:
                steps = tactic(self)
            except Undecided as question:
                return self.split(self._condition(question))
            if steps is not None:
                return steps
        raise Stuck(*self.points[:1])

    def split(self, condition: Term) -> list[Step]:
        """A proof by two cases."""
        return _both([(x, self.supposing(x).proof()) for x in (condition, opposite(condition))])

    def proof_after(self, *taken: tuple["Branch", Step]) -> list[Step]:
        """A proof from the first of the branches whose steps led here, with those that it needs."""
        steps = self.proof()
        for earlier, step in reversed(taken):
            try:
                check_proof(Task(earlier.case, earlier.goal), steps)
            except InvalidCertificate:
                steps = [step, *steps]
        return steps

    def _condition(self, question: Undecided) -> Term:
        """A split that brings the answer to a question nearer."""
        if isinstance(question.subject, Term):
            return question.subject
        value, signs_of = question.subject, self.case.signs_of_polynomial
        factors = sorted(value.powers, key=lambda f: (value.powers[f] > 0, len(f.terms), f.term))
        either = [f for f in factors if value.powers[f] % 2 and signs_of(f) >= SIGNS["!="]]
        if either and question.signs not in (SIGNS["=="], SIGNS["!="]):
            if len(either) > 1:
                sides = [compared(f, side) for f, side in product(either, "<>")]
                closed = (x for x in sides if self.supposing(x).plain_refutation is not None)
                return next(closed, sides[0])
            others = [(signs_of(f), k) for f, k in value.powers.items() if f not in either]
            (sign,) = signs_of_product(value.scale, others) - {0}
            scale = value.scale if value.powers == {either[0]: 1} else sign
            return compared(either[0].scaled(scale), RELATIONS[question.signs])
        return compared(_under_roots(next(f for f in factors if 0 in signs_of(f))), "==")


def _under_roots(factor: Polynomial) -> Polynomial:
    is_root = factor.atom is not None and factor.atom.op == "root"
    return _under_roots(operand(factor.atom).expanded) if factor.atom and is_root else factor


def _is_linear(x: Polynomial) -> bool:
    return degree(with_all_pairs(x)) < 2 and all(atom.op != "root" for atom in x.atoms)


def _both(sides: list[tuple[Term, list[Step]]]) -> list[Step]:
    """The shorter case comes first, as the other then needs no indenting."""
    (first, inner), (_, rest) = sorted(sides, key=lambda side: _weight(side[1]))
    return [{"suppose": first.text, "proof": inner}, *rest]


def _weight(steps: list[Step]) -> tuple[int, bool]:
    """Of two cases with no further split, a contradiction is the one to suppose."""
    return sum("proof" in step for step in steps), not steps


def weakest(terms: list[Summand]) -> list[Constraint]:
    """The fewest factors that keep a term from being positive, as they may be 0."""
    return min(
        (
            list(dict.fromkeys(x for x in factors if x.relation not in (">", "!=")))
            for _, factors in terms
            if not any(x.relation == "==" for x in factors)
        ),
        key=lambda doubtful: (len(doubtful), sum(degree(x.polynomial) for x in doubtful)),
    )


def proof_of(task: Task, tactics: Tactics, instances: Instances) -> list[Step]:
    """Steps that prove a goal, after a closed form for each of its path distances."""
    case, steps = task.case, []
    for weight in dict.fromkeys(x.args[0] for x in walk(task.goal) if x.op == "distance"):
        step = next(_routes(case, weight, tactics, instances))
        steps.append(step)
        case = with_distance(case, weight, step["order"], step["route"])[1]
    return steps + Branch(case, task.goal, instances, tactics).proof()


def _routes(case: Case, weight: Term, tactics: Tactics, instances: Instances) -> Iterator[Step]:
    is_monotone = False
    stages = Tactics(tactics.plain), tactics  # With the first, a wrong guess fails soon.
    for some, order in product(stages, KINDS["rise"]):
        monotone = None
        for route in ROUTES:
            first, *others = with_distance(case, weight, order, route)[0]
            try:
                if monotone is None:  # This task is the same for each route.
                    monotone, is_monotone = Branch(*first, instances, some).proof(), True
                proofs = [monotone, *(Branch(*task, instances, some).proof() for task in others)]
            except Stuck:
                if monotone is None:
                    break
            else:
                yield {"distance": weight.text, "order": order, "route": route, "proofs": proofs}
    if is_monotone:
        raise NoRoute("no route by the meet or the join was shown to be lightest under its weight")
    raise NoRoute("the weight of its path distance was not shown strictly monotone for every n")
