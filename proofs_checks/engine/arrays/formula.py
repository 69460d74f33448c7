"""An expression at one n, with its constants worked out and its sums collected.

A leaf is the largest part that depends on a single lattice term, or else a part that looks into
several, such as an algorithm on their table. Above the leaves there is only arithmetic.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact import Partition, UndefinedError, expected_mutual_information, terms
from exact.expression import Values, nodes
from exact.expression.nodes import meet, substitute
from exact.expression.values import ARITHMETIC
from exact.numbers import Exact
from exact.terms import Term, var, walk
from proofs_checks.engine.arrays.leaves import Listed, Value, attempt

FALSE, TRUE, ASK, SKIP = range(4)
"""What a case comes to. Where it is `ASK`, only the plain call can say."""
COMPARISONS = ("lt", "le", "eq")
_ENDS = {terms.FALSE: FALSE, terms.TRUE: TRUE, nodes.SKIP: SKIP}
_TERMS = ("var", "meet", "join")
_NO_VALUE = ValueError("only the plain call can say")


@dataclass(eq=False)
class Leaf:
    """A function of some lattice terms, which `node` calls var("0"), var("1") and so on."""

    node: Term
    values: Listed = field(default_factory=Listed)
    by_shape: Any = None
    """If there is one term, the id of the value for each of `shapes(n)`, once that is known."""

    def value(self, partitions: Iterable[Partition]) -> Value:
        """The value where the terms are these partitions."""
        case = Values({slot(place): each for place, each in enumerate(partitions)})
        value: Value = attempt(case.__getitem__, self.node)
        return _NO_VALUE if isinstance(value, Term) else value


@dataclass(eq=False)
class Part:
    """An operation as in `nodes`, or one of these.

    - sum: `data` has a constant, and a factor for each argument. A comparison is of a sum with 0.
    - leaf: `data` has a `Leaf` and its terms.
    - end: `data` is what the case comes to. As a number, it is none.
    """

    op: str
    args: tuple["Part", ...]
    data: Any
    serial: int

    @cached_property
    def leaves(self) -> tuple["Part", ...]:
        """The leaves below."""
        if self.op == "leaf":
            return (self,)
        return tuple(dict.fromkeys(leaf for part in self.args for leaf in part.leaves))

    @cached_property
    def shaped(self) -> frozenset[Term]:
        """The terms whose shapes tell its value, or none if shapes do not."""
        views = [part.data for part in self.leaves]
        if any(terms[1:] and not is_by_margins(leaf.node) for leaf, terms in views):
            return frozenset()
        return frozenset(term for _, terms in views for term in terms)


def is_by_margins(node: Term) -> bool:
    """Whether this call depends only on the shapes of its two partitions, in any order."""
    function = getattr(node.args[0], "function", None) if node.op == "call" else None
    return function is expected_mutual_information


def slot(place: int) -> Term:
    """The partition at this place in a case."""
    return var(str(place))


def terms_in(node: Term) -> list[Term]:
    """The lattice terms that an expression looks at, but for the top and the bottom."""
    arguments = (each for part in walk(node) if part.op not in _TERMS for each in part.args)
    return list(dict.fromkeys(x for x in arguments if isinstance(x, Term) and x.op in _TERMS))


class Formula:
    """Trees on n items, and all that has been worked out for them."""

    def __init__(self, trees: Iterable[Term], n: int) -> None:
        self._n = n
        self._of_node: dict[Term, Part] = {}
        self._parts: dict[Hashable, Part] = {}
        self._leaves: dict[Term, Leaf] = {}
        self._known: dict[Hashable, Any] = {}
        self.roots = [self._part(tree) for tree in trees]

    def __len__(self) -> int:
        return len(self._parts)

    @property
    def load(self) -> int:
        """How many results it remembers."""
        return len(self._known) + sum(len(leaf.values.known) for leaf in self._leaves.values())

    def exactly(self, part: Part, case: Mapping[Part, tuple[Any, Hashable]]) -> Any:
        """A number, a truth value or an error, given each leaf's values and key."""
        key = (part, *[(type(values), key) for values, key in map(case.__getitem__, part.leaves)])
        if (known := self._known.get(key)) is None:
            known = self._known[key] = attempt(self._computed, part, case)
        return known

    def _computed(self, part: Part, case: Mapping[Part, tuple[Any, Hashable]]) -> Any:
        if part.op == "leaf":
            return case[part][0].value(case[part][1])
        if part.op == "end":
            return {TRUE: True, FALSE: False}.get(part.data, _NO_VALUE)
        if part.op == "if":
            taken = self.exactly(part.args[0], case)
            return (
                taken if isinstance(taken, Exception) else self.exactly(part.args[2 - taken], case)
            )
        values = [self.exactly(each, case) for each in part.args]
        if part.op == "defined":
            return _is_defined(*values)
        if errors := [value for value in values if isinstance(value, Exception)]:
            return errors[0]
        if part.op == "sum":
            total, *factors = part.data
            for factor, value in zip(factors, values, strict=True):
                total = total - value if factor == -1 else total + factor * value
            return total
        return ARITHMETIC[part.op](*values, *[0] * (part.op in COMPARISONS))

    def _part(self, node: Term) -> Part:
        if node not in self._of_node:
            self._of_node[node] = self._translated(node)
        return self._of_node[node]

    def _translated(self, node: Term) -> Part:
        match node:
            case Term("true" | "false" | "exit"):
                return self._new("end", data=_ENDS.get(node, ASK))
            case Term("if", (condition, then, otherwise)):
                if (test := self._part(condition)).op != "end":
                    return self._new("if", test, self._part(then), self._part(otherwise))
                return test if test.data == ASK else self._part(then if test.data else otherwise)
            case Term("lt" | "le" | "eq", (x, y)):
                return self._compared(node.op, [(1, self._part(x)), (-1, self._part(y))])
            case Term("refines" | "same", (s, t)):
                sides = [s, t] if node.op == "same" else [s]
                counts = [(1, side) for side in sides] + [(-len(sides), meet(s, t))]
                return self._compared("eq", [(k, self._part(Term("pairs", u))) for k, u in counts])
            case Term("same_shape", (s, t)):
                places = [self._leaf(Term("place", slot(0)), [term]) for term in (s, t)]
                return self._compared("eq", zip((1, -1), places, strict=True))
            case Term("defined", (call,)):
                if terms_in(call):
                    return self._new("defined", self._part(call))
                return self._end(attempt(Values({}, [self._n]).__getitem__, node))
            case Term("add", (x, y)):
                return self._sum(0, [(1, self._part(x)), (1, self._part(y))])
        if node.op not in ARITHMETIC:
            return self._whole(node)
        args = [self._part(argument) for argument in node.args]
        fixed = [constant_of(part) for part in args]
        if all(value is not None for value in fixed):
            return self._constant(attempt(ARITHMETIC[node.op], *fixed))
        if node.op == "mul" and any(value is not None for value in fixed):
            first = fixed[0] is not None
            return self._sum(0, [(fixed[not first], args[first])])
        if node.op == "div" and fixed[1]:
            return self._sum(0, [(Fraction(1) / fixed[1], args[0])])
        below = {term for part in args for leaf in part.leaves for term in leaf.data[1]}
        if len(below) == 1 and len(terms_in(node)) == 1:
            return self._whole(node)
        if node.op in ("mul", "min", "max"):
            args.sort(key=lambda part: part.serial)
        return self._new(node.op, *args)

    def _whole(self, node: Term) -> Part:
        if not (terms := terms_in(node)):
            value = attempt(Values({}, [self._n]).__getitem__, node)
            return self._constant(value)
        slots = {term: slot(place) for place, term in enumerate(terms)}
        return self._leaf(substitute(node, slots), terms)

    def _leaf(self, node: Term, terms: list[Term]) -> Part:
        leaf = self._leaves.setdefault(node, Leaf(node))
        return self._new("leaf", data=(leaf, tuple(terms)))

    def _constant(self, value: Any) -> Part:
        if isinstance(value, Exception | Term):
            return self._new("end", data=ASK)
        return self._sum(value, [])

    def _compared(self, op: str, terms: Iterable[tuple[Any, Part]]) -> Part:
        difference = self._sum(0, terms, keep_sum=True)
        if difference.args:
            return self._new(op, difference)
        return self._end(attempt(ARITHMETIC[op], difference.data[0], 0))

    def _end(self, truth: bool | Exception) -> Part:
        return self._new("end", data=ASK if isinstance(truth, Exception) else int(truth))

    def _sum(
        self, constant: Any, terms: Iterable[tuple[Any, Part]], keep_sum: bool = False
    ) -> Part:
        factors: dict[Part, Any] = {}
        for scale, part in terms:
            start, *inner = part.data if part.op == "sum" else (0, 1)
            constant += scale * start
            for factor, each in zip(inner, part.args if part.op == "sum" else [part], strict=True):
                factors[each] = factors.get(each, 0) + scale * factor
        # What may have no value is no more 0 for having the factor 0.
        kept = [part for part, factor in factors.items() if factor != 0 or part.op == "end"]
        kept.sort(key=lambda part: part.serial)
        data = (constant, *map(factors.get, kept))
        return kept[0] if data == (0, 1) and not keep_sum else self._new("sum", *kept, data=data)

    def _new(self, op: str, *args: Part, data: Any = None) -> Part:
        return self._parts.setdefault((op, args, data), Part(op, args, data, len(self._parts)))


def constant_of(part: Part) -> Exact | None:
    """The value, if it is the same in every case."""
    return part.data[0] if part.op == "sum" and not part.args else None


def _is_defined(value: Value) -> bool | Exception:
    if isinstance(value, UndefinedError | ZeroDivisionError):
        return False
    return value if isinstance(value, Exception) else True
