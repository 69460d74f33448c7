"""Comparing the statement of a certificate with the claim's plain call, before any `proved`.

The checker vouches for the statement. That the statement is the claim rests on the reading, and
this is its test: a difference is a bug in partlab, and then there is no proof.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice, product
from random import Random
from typing import Any

import lattice
from exact import Partition, Table, TooLargeError, UndecidedError, UndefinedError, pi, power
from exact.budget import Budget, Exhausted
from exact.expression import Values
from exact.expression.nodes import COLUMNS, FAIL, ROWS, SKIP, map_ends
from exact.expression.reading import as_truth
from exact.table.enumeration import shapes
from exact.terms import FALSE, MEMBER_COUNT, TRUE, WEIGHED, ZERO, Term, number, rule, var, walk
from lattice.orbits.representatives import MAX_ORBIT_N, check_orbits_fit
from lattice.paths.as_terms import PathDistance
from proofs_checks.certificates.checker.every_n import formulas_of
from proofs_checks.certificates.checker.language import NAMED
from proofs_checks.certificates.theorems import Theorem
from proofs_checks.claims.evidence import Skipped
from proofs_checks.claims.statements import Claim
from proofs_checks.claims.unknown_weights import unknown_weights
from proofs_checks.engine.corners import corners, long_lists, thresholds

_CASES_PER_PATH, _TRIES_PER_SIZE, _STEPS = 3, 12, 2_000_000
_LARGEST_DIJKSTRA, _LARGEST_EXPONENT = 5, 100_000
_NO_ANSWER = TooLargeError, UndecidedError, MemoryError


def marking_paths() -> Callable[[Any], Term]:
    """A `result` for a reading, which ends each true path in a truth of its own: 0 <= k.

    A branch that changes nothing would otherwise drop out, and a misreading could hide there.
    """
    marks = count()
    return lambda value: Term("le", ZERO, number(next(marks))) if as_truth(value) is TRUE else FALSE


def unmarked(tree: Term) -> Term:
    """The tree as it is read without `marking_paths`."""
    return map_ends(tree, lambda end: TRUE if end.op == "le" else end)


class _Plain(Values):
    """The meaning of what only the statement of a proof can have."""

    def __init__(self, n: int, given: Mapping[Term, Any]) -> None:
        partitions = {x: value for x, value in given.items() if x.sort == "partition"}
        members = given.get(MEMBER_COUNT, ())
        super().__init__(partitions, None if partitions or members else [n], members=members)
        self.given = given

    @rule("count", "real", "kind")
    def _variable(self, term: Term) -> Any:
        return self.given[term]

    @rule("and", "or")
    def _connective(self, term: Term) -> bool:
        return (all if term.op == "and" else any)(map(self, term.args))

    @rule("not")
    def _negation(self, term: Term) -> bool:
        return not self(*term.args)

    @rule("ne", "ge", "gt")
    def _comparison(self, term: Term) -> bool:
        x, y = map(self, term.args)
        return bool(x != y if term.op == "ne" else x >= y if term.op == "ge" else x > y)

    @rule("pi")
    def _pi(self, term: Term) -> Any:
        return pi

    @rule("root")
    def _root(self, term: Term) -> Any:
        return power(self(term.args[0]), self(Term("div", number(1), term.args[1])))

    @rule("weight")
    def _weight(self, term: Term) -> Any:
        return self(term.args[0])(self.partition(term.args[1]))

    @rule("call")
    def _algorithm(self, term: Term) -> Any:
        algorithm, *ends = term.args
        if isinstance(algorithm, PathDistance):  # Its weight may be an unknown one.
            return self(Term("distance", algorithm.f, *ends))
        return self._call(term)

    @rule("distance")
    def _distance(self, term: Term) -> Any:
        weight, s, t = term.args
        check_orbits_fit(self._n)
        weights = {
            shape: _Plain(self._n, {**self.given, WEIGHED: Partition.from_shape(shape)})(weight)
            for shape in shapes(self._n)
        }
        return lattice.distance(self.partition(s), self.partition(t), weights)

    def partition(self, term: Term) -> Partition:
        return Partition.bottom(self._n) if term.op == "bottom" else super().partition(term)


def difference(claim: Claim, theorem: Theorem, trees: Term, names: Mapping[Term, str]) -> str:
    """A case on which the statement and the plain call differ, in words; or else nothing.

    `trees` is the reading with its paths marked, and `names` is what the statement calls each of
    its variables.
    """
    hypothesis, claims = formulas_of(theorem.document["statement"])
    over = {name: values for name, values in claim.over.items() if name not in claim.parameters}
    choices = [dict(zip(over, x, strict=True)) for x in product(*over.values())]
    budget = Budget(_STEPS)
    with suppress(Exhausted), budget.enclosing():
        for n, arguments, case, ends in _on_each_path(claim, trees, choices, budget):
            given = case.given
            stated = {Term(NAMED[x.sort], name): given[x] for x, name in names.items()}
            values = _Plain(n, {MEMBER_COUNT: given.get(MEMBER_COUNT, ()), **stated})
            with suppress(*_NO_ANSWER):
                outcomes = [_outcome(claim, arguments | choice) for choice in choices]
                if False in outcomes:
                    return f"the plain call fails at n = {n}"
                if values(hypothesis) and not all(map(values, claims)):
                    return f"the statement is false at n = {n}"
                for choice, outcome, end in zip(choices, outcomes, ends, strict=True):
                    is_known = end.op != "if" and not unknown_weights(choice)
                    if is_known and (outcome is None) != (end is SKIP):
                        return f"only one of them skips a case at n = {n}"
    return ""


def _outcome(claim: Claim, arguments: Mapping[str, Any]) -> bool | None:
    """Whether the plain call is true; or None if it skips the case."""
    leading, by_name = claim.split(arguments)
    try:
        return bool(claim.predicate(*leading.values(), **by_name))
    except (Skipped, UndefinedError):
        return None
    except _NO_ANSWER:
        raise
    except Exception:
        return False


def _variables(arguments: Mapping[str, Any], choices: Sequence[Any]) -> dict[Term, Any]:
    """What the variables of the reading are on these arguments."""
    given: dict[Term, Any] = {}
    for choice in reversed(choices):
        given |= {f.node: choice[name] for name, f in unknown_weights(choice).items()}
    for name, value in arguments.items():
        if isinstance(value, Table):
            given[ROWS], given[COLUMNS] = value.partitions()
            for i, row in enumerate(value.counts if len(value.row_sums) <= 12 else ()):
                given |= {Term("count", f"n{i + 1}_{j + 1}"): x for j, x in enumerate(row[:12])}
        elif isinstance(value, list | Fraction):
            given[MEMBER_COUNT if isinstance(value, list) else Term("real", name)] = value
        elif isinstance(value, tuple):
            given[Term("shape", name)] = Partition.from_shape(value)
        else:
            given[var(name) if isinstance(value, Partition) else Term("count", name)] = value
    return given


def _on_each_path(
    claim: Claim, trees: Term, choices: Sequence[Any], budget: Budget
) -> Iterator[tuple[int, dict[str, Any], _Plain, list[Term]]]:
    """A few cases for each path that some corner of the domain takes, with the ends."""
    names = claim.ranging
    in_domain = claim.domain.hypothesis(names)
    sizes, parts = thresholds(trees), list(walk(trees))
    if any(part.op == "pow" and part.args[1].op != "const" for part in parts):
        sizes = [size for size in sizes if size <= _LARGEST_EXPONENT]
    if any(part.op == "call" for part in parts):
        sizes = [size for size in sizes if not _LARGEST_DIJKSTRA < size <= MAX_ORBIT_N]
    taken = Counter({(end, is_large): 0 for end in _ends(trees) for is_large in (False, True)})
    random = Random(0)
    has_items = any(part.sort == "partition" for part in parts)
    cases = corners(claim.domain, len(names), sizes, long_lists(trees))
    for n, values in islice(cases, _TRIES_PER_SIZE * len(sizes)):
        budget.spend(200 + 5 * n * has_items)
        arguments = dict(zip(names, values, strict=True))
        arguments |= {name: random.choice(claim.over[name]) for name in claim.parameters}
        case = _Plain(n, _variables(arguments, choices))
        if case(in_domain):
            ends = [_end(tree, case) for tree in trees.args]
            taken.update(keys := [(end, n > 2) for end in ends])
            if min(map(taken.__getitem__, keys)) <= _CASES_PER_PATH:
                budget.spend(20 * n * has_items * len(choices))
                yield n, arguments, case, ends
            if min(taken.values()) >= _CASES_PER_PATH:
                return


def _ends(tree: Term) -> set[Term]:
    if tree.op in ("each", "if"):
        return set().union(*map(_ends, tree.args[tree.op == "if" :]))
    return {tree} - {FALSE, FAIL}


def _end(tree: Term, case: Values) -> Term:
    """Where a path ends. A branch that fails at once was proved impossible, and needs no test."""
    while tree.op == "if":
        condition, then, otherwise = tree.args
        if {then, otherwise} & {FALSE, FAIL}:
            tree = otherwise if then in (FALSE, FAIL) else then
            continue
        try:
            tree = then if case(condition) else otherwise
        except (*_NO_ANSWER, ArithmeticError, UndefinedError):
            break
    return tree
