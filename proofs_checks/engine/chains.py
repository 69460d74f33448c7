"""The ends of a chain of two inequalities, with a built-in measure for its middle.

If a measure A lies on one side of B, and the claim holds with B in the place of A, those two may be
easier to prove than the claim, which follows from them. Samples only choose B: the two are lemmas
of the claim's certificate, and are checked with it.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from random import Random
from typing import Any

from exact import MEASURES, Partition, TooLargeError, UndecidedError
from exact.expression import Opaque, read
from exact.expression.calls import Call, recording_calls
from exact.expression.nodes import SKIP, Algorithm, branch
from exact.expression.standins import AnyPartition
from exact.expression.values import Values
from exact.terms import TRUE, VARIABLES, Term, Unsupported, negative, number, substitute, var, walk
from proofs_checks.certificates.proofs import theorem_of
from proofs_checks.certificates.statements import Statement
from proofs_checks.certificates.theorems import Theorem

_MOST_CHAINS, _SAMPLES = 3, 150
_SLOW_ON_SAMPLES = {"call", "mean", "over_members", "over_pairs", "least"}
_FAR = number(1000)
_SIDES = var("s"), var("t")


def proof_by_a_chain(
    statement: Statement, claim: Term, calls: Mapping[Term, Call], effort: float
) -> Theorem | None:
    """A proof of the `statement`, whose tree is `claim`, by way of another measure."""
    for links in islice(_chains(claim, calls), _MOST_CHAINS):
        lemmas = []
        for link in links:
            if not isinstance(lemma := theorem_of(link, effort / _MOST_CHAINS / 3), Theorem):
                break
            lemmas.append(lemma)
        else:
            if isinstance(found := theorem_of(statement, effort / 3, lemmas), Theorem):
                return found
    return None


def _chains(claim: Term, calls: Mapping[Term, Call]) -> Iterator[tuple[Statement, Statement]]:
    """Pairs of statements that hold on samples, and of which the claim is the ends."""
    parts = list(walk(claim))
    variables = [part for part in parts if part.op in VARIABLES]
    if {variable.op for variable in variables} != {"var"} or _functions(claim) & _SLOW_ON_SAMPLES:
        return
    used = {part: calls[part] for part in parts if part in calls}
    others = _measures_in(_functions(claim))
    samples, pairs = _samples(variables), _samples(list(_SIDES))
    for measure in dict.fromkeys(x.measure for x in used.values() if len(x.partitions) == 2):
        marks = {mark: call for mark, call in used.items() if call.measure == measure}
        above, below = (
            not _holds(substitute(claim, {x: Term("add", x, shift) for x in marks}), samples)
            for shift in (_FAR, negative(_FAR))
        )
        # The middle must lie on the one side to which the claim is harder.
        for other in others if above != below else ():
            with recording_calls() as named:
                first, second = _value(measure, _SIDES), _value(other, _SIDES)
                if other == measure or first is None or second is None:
                    continue
                link = _at_most(first, second) if above else _at_most(second, first)
                if not _holds(link, pairs):
                    continue
                instead = {
                    mark: _on_values(_value(other, call.partitions) or mark, lambda x: x, mark)
                    for mark, call in marks.items()
                }
            if _holds(changed := substitute(claim, instead), samples):
                yield Statement(TRUE, [link], named), Statement(TRUE, [changed], {**named, **calls})


@cache
def _measures_in(functions: frozenset[str]) -> list[Algorithm]:
    """The built-in measures that are made of these functions of partitions alone."""
    built_in = (Algorithm(measure) for measure in MEASURES.values() if measure.is_built_in)
    return [x for x in built_in if (tree := _value(x, _SIDES)) and _functions(tree) <= functions]


def _value(measure: Algorithm, sides: tuple[Term, ...]) -> Term | None:
    def call(s: Any, t: Any) -> Any:
        return measure.function(s, t, *measure.arguments, **dict(measure.options))

    tree = read(call, list(map(AnyPartition, sides)), {}, for_proof=True)
    return None if isinstance(tree, Opaque) else tree


def _at_most(lower: Term, upper: Term) -> Term:
    """That one value is at most another, wherever both are defined."""
    return _on_values(lower, lambda x: _on_values(upper, partial(Term, "le", x), SKIP), SKIP)


def _on_values(tree: Term, function: Callable[[Term], Term], otherwise: Term) -> Term:
    """A tree of `if`s with a `function` of each value, and `otherwise` where it has none."""
    if tree.op == "if":
        return branch(tree.args[0], *(_on_values(x, function, otherwise) for x in tree.args[1:]))
    return otherwise if tree.op == "exit" else function(tree)


def _functions(tree: Term) -> frozenset[str]:
    """The kinds of number that a tree takes from partitions, such as pairs and entropies."""
    numbers = (part for part in walk(tree) if part.sort == "number")
    return frozenset(x.op for x in numbers if any(part.sort == "partition" for part in x.parts))


def _samples(variables: list[Term]) -> list[Values]:
    """Partitions of up to 40 items, each of which keeps some share of the labels before it."""
    random, samples = Random(0), []
    for _ in range(_SAMPLES):
        n = random.choice([2, 4, 6, 10, 40])
        labels, partitions = [0] * n, {}
        for place, variable in enumerate(variables):
            kept, blocks = random.random() if place else 0, random.choice([2, 3, n, n * n])
            labels = [x if random.random() < kept else random.randrange(blocks) for x in labels]
            partitions[variable] = Partition.from_keys(labels)
        samples.append(Values(partitions))
    return samples


def _holds(tree: Term, samples: list[Values]) -> bool:
    try:
        return all(values[tree] in (True, SKIP) for values in samples)
    except (ArithmeticError, TooLargeError, UndecidedError, Unsupported):
        return False
