"""A claim's trees as the statement of a certificate: named variables, and and, or, not for `if`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from keyword import iskeyword
from typing import Any

from exact.expression.calls import Call
from exact.expression.nodes import SKIP, Algorithm
from exact.terms import (
    FALSE,
    MINUS_ONE,
    SIZES,
    SUMS,
    TRUE,
    Rewriting,
    Term,
    negative,
    number,
    rule,
    var,
    walk,
)
from lattice.paths.as_terms import PathDistance
from proofs_checks.certificates.checker.definitions import is_closed
from proofs_checks.certificates.checker.every_n import RESERVED
from proofs_checks.certificates.checker.language import NAMED, TAKEN, InvalidCertificate, parse
from proofs_checks.certificates.checker.steps import opposite
from proofs_checks.certificates.measure_names import FORMAL, definition_of, name_of

_LONGEST_REPEATED = 40
_UNNAMED = (*SIZES, "fixed", "shuffled", "weighed")
"""A part that leaves one of these words to its surroundings gets no abbreviation."""


class _Unknown(Exception):
    """A part that the checker has no word for. The text completes "no theory covers"."""


class Statement(Rewriting):
    """That the trees of a reading end in True or `SKIP` wherever a hypothesis holds.

    A path that ends in `FAIL`, or that meets a part which cannot be stated, counts as false.
    The values of the `calls` are stated by the names of their measures.

    >>> Statement(TRUE, [Term("refines", var("p"), var("n"))]).to_json()["claims"]
    ['refines(p, n_)']
    """

    def __init__(
        self, hypothesis: Term, trees: Iterable[Term], calls: Mapping[Term, Call] = {}
    ) -> None:
        super().__init__(dict(zip(FORMAL, map(var, "st"), strict=True)))
        self._calls = calls
        self._measures: dict[Algorithm, tuple[Term, Term] | None] = {}
        """The two sides of each definition."""
        self.unknown: list[str] = []
        """What could not be stated."""
        self.names: dict[Term, str] = {}
        """What the statement calls each variable of the reading."""
        self._hypothesis, trees = self(hypothesis), list(dict.fromkeys(trees))
        while len(trees) == 1 and trees[0].op == "if" and SKIP in trees[0].args:
            condition, then, otherwise = trees[0].args
            try:
                test = self(condition)
            except _Unknown:
                break
            self._hypothesis = _if(
                self._hypothesis, negation(test) if then is SKIP else test, FALSE
            )
            trees = [otherwise if then is SKIP else then]
        self._claims = [self._outcome(tree) for tree in trees]

    def to_json(self) -> dict[str, Any]:
        """The statement as a certificate holds it, with a name for each long part that recurs."""
        whole = Term("and", self._hypothesis, *self._claims)
        uses = Counter(each for part in walk(whole) for each in part.parts)
        definitions = self._definitions_for(whole)
        measures = len(definitions)
        shortened = Rewriting()
        for part in walk(whole):
            text = shortened(part).text if uses[part] > 1 else ""
            if len(text) > _LONGEST_REPEATED and not any(x.op in _UNNAMED for x in part.free):
                name = self._unused(f"x{len(definitions) - measures + 1}")
                definitions.append([name, text])
                shortened.results[part] = Term(NAMED[part.sort], name)
        hypothesis, *claims = (shortened(part).text for part in whole.args)
        names = self.names.items()
        reals = sorted(name for x, name in names if x.op == "real")
        return {
            "partitions": sorted(name for x, name in names if x.sort == "partition"),
            "counts": sorted(name for x, name in names if x.op == "count"),
            **({"reals": reals} if reals else {}),
            "weights": {name: list(x.args[1:]) for x, name in names if x.op == "kind"},
            "definitions": definitions,
            "hypothesis": hypothesis,
            "claims": claims,
        }

    def _definitions_for(self, formula: Term) -> list[list[str]]:
        """Those of the measures that a formula uses, each after those that it uses itself."""
        needed, definitions = set(walk(formula)), []
        for head, body in reversed([*filter(None, self._measures.values())]):
            if any(part.op == "apply" and part.args[0] == head.args[0] for part in needed):
                needed.update(walk(body))
                definitions.append([head.text, body.text])
        return definitions[::-1]

    def _named(self, call: Call) -> Term | None:
        """A call by the name of its measure, if that can be defined once for all its uses."""
        if any(x.op in ("within", "shape", "if") for x in walk(Term("each", *call.partitions))):
            return None
        if call.measure not in self._measures:
            tree, formal = definition_of(call), FORMAL[: len(call.partitions)]
            sides = None
            with suppress(_Unknown):  # On the partitions at hand it may yet be known.
                if tree is not None and _is_definable(tree, formal):
                    body, name = self(tree), name_of(call.measure)
                    name = self._unused(f"own_{name}" if name in TAKEN else name)
                    sides = Term("apply", name, *map(self, formal)), body
            is_fit = sides is not None and _is_definable(sides[1], sides[0].parts)
            self._measures[call.measure] = sides if is_fit else None
        if (sides := self._measures[call.measure]) is None:
            return None
        return Term("apply", sides[0].args[0], *map(self, call.partitions))

    def _outcome(self, tree: Term) -> Term:
        try:
            if tree.op == "if":
                condition, then, otherwise = tree.args
                return _if(self(condition), self._outcome(then), self._outcome(otherwise))
            return (TRUE if tree is SKIP else FALSE) if tree.op == "exit" else self(tree)
        except _Unknown as unknown:
            self.unknown.append(str(unknown))
            return FALSE

    def _unused(self, wanted: str) -> str:
        name = wanted if wanted.isascii() and wanted.isidentifier() else "v"
        measures = [sides[0].args[0] for sides in self._measures.values() if sides]
        while name in (*RESERVED, *self.names.values(), *measures) or iskeyword(name):
            name += "_"
        return name

    @rule("var", "shape", "count", "real", "kind")
    def _variable(self, term: Term) -> Term:
        self.names[term] = self._unused(term.args[0])
        return Term(NAMED[term.sort], self.names[term])

    @rule("const")
    def _constant(self, term: Term) -> Term:
        if isinstance(value := term.args[0], int | Fraction):
            return term
        try:  # A Real prints as Python for its value.
            return parse(re.sub(r"Fraction\((-?\d+), (\d+)\)", r"(\1/\2)", repr(value)), "number")
        except (InvalidCertificate, SyntaxError):
            raise _Unknown(f"the number {value}") from None

    @rule("call")
    def _call(self, term: Term) -> Term:
        algorithm, *partitions = term.args
        if isinstance(algorithm, PathDistance):
            return Term("distance", *map(self, (algorithm.f, *partitions)))
        raise _Unknown(f"`{str(algorithm).partition('[')[0]}`, which is an algorithm")

    @rule("defined", "exit", "place")
    def _unstated(self, term: Term) -> Term:
        self.otherwise(term)  # An algorithm within says more.
        raise _Unknown(f"the operation `{term.op}`")

    @rule(*SUMS)
    def _sum_over(self, term: Term) -> Term:
        if any(part.op == "call" for part in walk(term)):
            raise _Unknown("an algorithm within a sum")
        return self.otherwise(term)

    @rule("add")
    def _sum(self, term: Term) -> Term:
        if term in self._calls and (named := self._named(self._calls[term])):
            return named
        first, *rest = map(self, term.args)
        if not rest:
            return first
        return Term("add", *(first.args if first.op == "add" else [first]), *rest)

    @rule("mul")
    def _product(self, term: Term) -> Term:
        """The sign goes in front, so that a sum is written with a minus."""
        x, y = map(self, term.args)
        for constant, other in (x, y), (y, x):
            if constant is MINUS_ONE:
                return negative(other)
            if constant.op == "const" and constant.args[0] < 0:
                return negative(Term("mul", number(-constant.args[0]), other))
        return Term("mul", x, y)

    @rule("if")
    def _branch(self, term: Term) -> Term:
        return _if(*map(self, term.args))


def _is_definable(body: Term, parameters: Sequence[Term]) -> bool:
    """Whether a measure can be defined for any partitions, the sides of a mean among them."""
    in_means = {x for part in walk(body) if part.op == "mean" for x in part.args[2].free}
    return is_closed(body, parameters) and in_means.isdisjoint(parameters)


def negation(condition: Term) -> Term:
    """The opposite of a condition, with `not` taken inside `and` and `or`."""
    if condition.op in ("and", "or"):
        return Term("or" if condition.op == "and" else "and", *map(negation, condition.args))
    return {TRUE: FALSE, FALSE: TRUE}.get(condition) or opposite(condition)


def _if(test: Term, then: Term, otherwise: Term) -> Term:
    """`if`, as `and` or `or` where one branch is a truth. The test is always met first."""
    if test in (TRUE, FALSE):
        return then if test is TRUE else otherwise
    if then is otherwise and all(part.op != "distance" for part in walk(test)):
        return then
    if then in (TRUE, FALSE):
        first, op, second = (
            (test, "or", otherwise) if then is TRUE else (negation(test), "and", otherwise)
        )
    elif otherwise in (TRUE, FALSE):
        first, op, second = (
            (negation(test), "or", then) if otherwise is TRUE else (test, "and", then)
        )
    else:
        return Term("if", test, then, otherwise)
    if second is (FALSE if op == "or" else TRUE):
        return first
    return Term(
        op, *(x for side in (first, second) for x in (side.args if side.op == op else [side]))
    )
