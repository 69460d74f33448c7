"""Using lemmas: which instances bear on a goal, and how they add up to it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, permutations, product
from math import isqrt
from typing import NamedTuple

from exact.budget import Budget, Exhausted
from exact.terms import BOTTOM, ONE, TOP, ZERO, Fold, Term, negative, number, rule, walk
from proofs_checks.certificates.checker.algebra import Product, Rational, index_of
from proofs_checks.certificates.checker.knowledge import COMPARISONS, SIGNS, NoValue, Undecided
from proofs_checks.certificates.checker.language import InvalidCertificate
from proofs_checks.certificates.checker.lemmas import instance_of, variables_of
from proofs_checks.certificates.checker.meaning import Case, Lemma
from proofs_checks.certificates.checker.steps import Task, with_lemma
from proofs_checks.certificates.checker.sums import sizes_in
from proofs_checks.certificates.checker.work import metered
from proofs_checks.certificates.search.cases import Branch, Stuck, Tactics, proof_of
from proofs_checks.certificates.search.constraints import Step
from proofs_checks.certificates.search.instances import Instances
from proofs_checks.certificates.search.programme import Column, cancelling

_MOST_TRIED, _MOST_USED, _STEPS_TO_DO_WITHOUT = 400, 24, 150_000
_DIGITS = 10**6


class Use(NamedTuple):
    """An instance of a lemma."""

    place: int
    texts: dict[str, str]
    distance: tuple[int, int]
    """How many of its functions of partitions the goal lacks, and of the goal's it lacks."""


def proof_using(task: Task, tactics: Tactics, instances: Instances) -> list[Step]:
    """Steps that prove a goal from instances of its lemmas."""
    lemmas, tactics = enumerate(task.case.scope.lemmas), tactics.after(adding_up)
    uses = [use for place, lemma in lemmas for use in _uses(task, place, lemma, instances)]
    return _with_fewest(task, uses, proof_of(_with(task, uses), tactics, instances), tactics)


def _with(task: Task, uses: Sequence[Use]) -> Task:
    for use in uses:
        task = with_lemma(task, use.place, use.texts)
    return task


def _with_fewest(task: Task, uses: list[Use], steps: list[Step], tactics: Tactics) -> list[Step]:
    """The proof without the instances that it does not need, and without their cases."""
    needed = list(uses)
    for use in uses:
        others = [x for x in needed if x is not use]
        try:
            with metered(Budget(_STEPS_TO_DO_WITHOUT).spend):
                apart = Instances(Budget(_STEPS_TO_DO_WITHOUT))
                needed, steps = others, proof_of(_with(task, others), tactics, apart)
        except (Stuck, Exhausted):
            continue
    for use in reversed(needed):
        steps = [{"lemma": use.place, "of": use.texts, "proof": steps}]
    return steps


def _uses(task: Task, place: int, lemma: Lemma, instances: Instances) -> list[Use]:
    """The instances that are about the most of what the goal is about."""
    case = task.case
    constants = [x for x in walk(task.goal) if x.op in ("const", "div") and _is_fixed(x)]
    numbers = [*(Term("real", name) for name in case.scope.numbers), *constants, Term("n")]
    weights = [Term("kind", name) for name in case.scope.weights]
    width = len(lemma.partitions)
    written = [x for x in walk(task.goal) if x.op in ("meet", "join")]
    variables = case.order.variables
    tuples = chain(
        permutations(variables, width), product([*variables, *written, BOTTOM, TOP], repeat=width)
    )
    others = [numbers] * len(lemma.scope.numbers) + [weights] * len(lemma.scope.weights)
    own = _functions(case, task.goal)
    found: dict[Term, Use] = {}
    choices = ((*first, *rest) for first in tuples for rest in product(*others))
    for values in islice(choices, _MOST_TRIED):
        texts = {x.text: y.text for x, y in zip(variables_of(lemma), values, strict=True)}
        try:
            formula = instance_of(lemma, case, texts)
        except (InvalidCertificate, Undecided, NoValue):
            continue
        instances.budget.spend(200)
        its = _functions(case, formula)
        found.setdefault(formula, Use(place, texts, (len(its - own), len(own - its))))
    # Those that bring in the least that is new, and those that leave out the least.
    distances = [use.distance for use in found.values()] or [(0, 0)]
    nearest = dict.fromkeys([min(distances), min(distances, key=lambda x: x[::-1])])
    return [use for x in nearest for use in found.values() if use.distance == x][:_MOST_USED]


def _is_fixed(term: Term) -> bool:
    return all(part.op == "const" for part in term.parts)


def _functions(case: Case, formula: Term) -> set[Hashable]:
    """The functions of partitions in a formula, but for those of the top and the bottom."""
    found: set[Hashable] = set()
    for part in walk(formula):
        if part.sort == "number":
            taken = [x for x in part.parts if x.sort == "partition"]
            try:
                simple = frozenset(map(case.order.simplest, taken)) - {TOP, BOTTOM}
            except InvalidCertificate:  # A sum or a weight binds it.
                continue
            found |= {(part.op, simple)} if simple else set()
    return found


class _Summands(Fold[dict[Hashable, Rational]]):
    """A number as a sum of multiples of monomials, and of quotients that are left whole."""

    def __init__(self, case: Case) -> None:
        super().__init__()
        self.case = case
        self.quotients: dict[Term, None] = {}

    @rule("add")
    def _sum(self, term: Term) -> dict[Hashable, Rational]:
        total: dict[Hashable, Rational] = {}
        for part in term.args:
            for key, c in self(part).items():
                total[key] = total.get(key, 0) + c
        return {key: c for key, c in total.items() if c}

    @rule("mul", "div")
    def _multiple(self, term: Term) -> dict[Hashable, Rational]:
        x, y = term.args
        if term.op == "mul" and not self.case(x).powers:
            x, y = y, x
        if (factor := self.case(y)).powers:
            return self.otherwise(term)
        scale = factor.scale if term.op == "mul" else 1 / factor.scale
        return {key: c * scale for key, c in self(x).items() if scale}

    @rule("if")
    def _branch(self, term: Term) -> dict[Hashable, Rational]:
        test, then, otherwise = term.args
        return self(then if self.case.truth(test) else otherwise)

    def otherwise(self, term: Term) -> dict[Hashable, Rational]:
        if (value := self.case(term)).is_polynomial:
            return dict(value.expanded.terms.items())
        self.quotients[term] = None
        return {frozenset(value.powers.items()): value.scale}


def adding_up(branch: Branch) -> list[Step] | None:
    """Add up the comparisons that are settled, with their quotients left whole.

    That a quotient lies between 0 and 1 is asked for only if it is needed.
    """
    case, summands = branch.case, _Summands(branch.case)
    listed: list[tuple[Term, Column]] = [(ONE, Column({(): 1}, is_wanted=True))]
    for difference, signs in _settled(case, branch.goal):
        side = negative(difference) if -1 in signs else difference
        listed.append((side, Column(summands(side), signs == SIGNS["=="], 0 not in signs)))
    for quotient in list(summands.quotients):
        for side in quotient, Term("add", ONE, negative(quotient)):
            if 1 in case.signs(case(side)):
                listed.append((side, Column(summands(side), cost=10)))
    for side in _bounds_of_roots(column for _, column in listed[:]):
        listed.append((side, Column(summands(side), cost=10)))
    if (found := cancelling([column for _, column in listed], branch.budget)) is None:
        return None
    used = [(c, case(listed[j][0])) for j, c in found.items()]
    if not all(case.truth(Term("ge", listed[j][0], ZERO)) for j in found):
        return None
    divisors = {f for _, value in used for f, k in value.powers.items() if k < 0}
    powers = {f: -min(value.powers.get(f, 0) for _, value in used) for f in divisors}
    common = Product(1, dict(sorted(powers.items(), key=lambda item: item[0].term)))
    if not case.has_sign(common, ">"):
        common = -common
    written = [{"multiplier": str(c), "factors": [(x * common).term.text]} for c, x in used]
    return [{"absurd": written}]


def _bounds_of_roots(columns: Iterable[Column]) -> Iterator[Term]:
    """Small positive numbers that put each square root of a constant between two fractions."""
    atoms = {x for column in columns for key in column.entries if type(key) is tuple for x in key}
    for root in sorted(atoms):
        if root.op == "root" and root.args[0].op == "const" and index_of(root) == 2:
            low = Fraction(isqrt(int(root.args[0].args[0] * _DIGITS**2)), _DIGITS)
            yield Term("add", root, number(-low))
            yield Term("add", negative(root), number(low + Fraction(1, _DIGITS)))


def _settled(case: Case, goal: Term) -> Iterator[tuple[Term, frozenset[int]]]:
    """The difference in each comparison of a goal that has a known side of 0."""
    for part in walk(goal):
        if part.op in COMPARISONS and not sizes_in(part):
            difference = Term("add", part.args[0], negative(part.args[1]))
            try:
                signs = case.signs(case(difference))
            except (Undecided, NoValue, InvalidCertificate):
                continue
            if not SIGNS["!="] <= signs:
                yield difference, signs
