"""An expression at one n, with its constants worked out and its sums collected.

A leaf is the largest part that depends on a single lattice term, or else a part that looks into
several, such as an algorithm on their table. It is written as the `call` of a `Leaf`. Above the
leaves there is only arithmetic, and each comparison is of a sum with 0.
"""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from typing import Any

from exact import Partition
from exact.expression import Values
from exact.expression.linear import Form, Linear, LinearForms, scaled, total
from exact.expression.nodes import FAIL, SKIP, const, substitute
from exact.expression.values import ARITHMETIC, in_pairs
from exact.null.formulas.detail import Detail, detail_across
from exact.terms import FALSE, TRUE, ZERO, Fold, Term, rule, var
from lattice.orbits.columns import Integers
from proofs_checks.engine.arrays.leaves import Listed, Value, Vectors, attempt

COMPARISONS = ("lt", "le", "eq")
_LATTICE = ("var", "meet", "join")
OF_SHAPES = ("pairs", "entropy", "blocks", "largest", "smallest", "over_blocks")


class Leaf:
    """A function of some lattice terms, which `node` calls var("0"), var("1") and so on."""

    def __init__(self, node: Term) -> None:
        self.node, self.values = node, Listed()
        self.by_shape: Integers | None = None
        """If there is one term, the id of the value for each of `shapes(n)`, once that is known."""

    def value(self, partitions: Iterable[Partition]) -> Value:
        """The value where the terms are these partitions."""
        case = Values({slot(place): each for place, each in enumerate(partitions)})
        value: Value = attempt(case, self.node)
        return ValueError("only the plain call can say") if isinstance(value, Term) else value


class Outermost(Fold[tuple[Term, ...]]):
    """The largest parts that have one of these operations."""

    def __init__(self, *ops: str) -> None:
        super().__init__()
        self._ops = ops

    def otherwise(self, term: Term) -> tuple[Term, ...]:
        if term.op in self._ops:
            return (term,)
        return tuple(dict.fromkeys(chain(*map(self, term.parts))))


def terms_in(term: Term) -> tuple[Term, ...]:
    """The lattice terms that an expression looks at, but for the top and the bottom."""
    return Outermost(*_LATTICE)(term)


def slot(place: int) -> Term:
    """The partition at this place in a case."""
    return var(str(place))


class Formula:
    """Trees on n items, and all that has been worked out for them."""

    def __init__(self, trees: Iterable[Term], n: int) -> None:
        self._collecting = _Collecting(n)
        self.roots = [self._collecting.written(tree) for tree in trees]
        self.sums = self._collecting.sums
        self.leaves = Outermost("call")
        self.exactly = _Exactly(self)
        self._shaped: dict[Term, frozenset[Term]] = {}

    @property
    def load(self) -> int:
        """How many results it remembers."""
        leaves = self._collecting.leaves.values()
        return len(self.exactly.known) + sum(len(leaf.values.known) for leaf in leaves)

    def shaped(self, term: Term) -> frozenset[Term]:
        """The lattice terms whose shapes tell a part's value, or none if shapes do not."""
        if term not in self._shaped:
            leaves = self.leaves(term)
            sides = (side for leaf in leaves for side in leaf.parts)
            self._shaped[term] = frozenset(sides if all(map(_is_by_shapes, leaves)) else ())
        return self._shaped[term]


def _is_by_shapes(call: Term) -> bool:
    leaf, *terms = call.args
    return len(terms) == 1 or detail_across(leaf.node) == Detail.MARGINS


class _Collecting(LinearForms):
    """A number is a `Form` in the parts that are no sums. A condition that varies is a term."""

    def __init__(self, n: int) -> None:
        super().__init__()
        self._constants, self._terms_in = Values({}, [n]), Outermost(*_LATTICE)
        self._positions: dict[Term, int] = {}
        self.leaves: dict[Term, Leaf] = {}
        self.sums: dict[Term, Linear] = {}
        """The form of each `add` that has been written."""

    def written(self, term: Term) -> Term:
        """The term as a part of the formula."""
        match self(term):
            case Term() as found:
                return found
            case bool(truth):
                return TRUE if truth else FALSE
            case Linear(0, slopes) if list(slopes.values()) == [1]:
                return next(iter(slopes))  # type: ignore[no-any-return]
            case form:
                return self._sum(form) if isinstance(form, Linear) else const(form)

    @rule(*ARITHMETIC)
    def _arithmetic(self, term: Term) -> Any:
        # What has no value is no more 0 for having the factor 0.
        if any(isinstance(self(part), Term) for part in term.args):
            return FAIL
        return _or_fail(attempt(self.arithmetic, term))

    def bent(self, term: Term, parts: list[Form]) -> Any:
        if term.op in COMPARISONS:
            difference = total([parts[0], scaled(parts[1], -1)])
            if isinstance(difference, Linear):
                return Term(term.op, self._sum(difference), ZERO)
            return ARITHMETIC[term.op](difference, 0)
        if len(self._terms_in(term)) == 1:
            return self._whole(term)
        args = [self.written(part) for part in term.args]
        if term.op in ("mul", "min", "max"):
            args.sort(key=self._position)
        return Linear.of(Term(term.op, *args))

    @rule("exit")
    def _exit(self, term: Term) -> Term:
        return term if term is SKIP else FAIL

    @rule("if")
    def _branch(self, term: Term) -> Any:
        condition, then, otherwise = term.args
        if isinstance(test := self(condition), bool):
            return self(then if test else otherwise)
        branch = Term("if", test, self.written(then), self.written(otherwise))
        return Linear.of(branch) if branch.sort == "number" else branch

    @rule("refines", "same")
    def _relation(self, term: Term) -> Any:
        return self(in_pairs(term))

    @rule("same_shape")
    def _same_shape(self, term: Term) -> Any:
        return self(Term("eq", *(Term("place", side) for side in term.args)))

    @rule("place")
    def _place_of_shape(self, term: Term) -> Linear:
        return self._leaf(Term("place", slot(0)), *term.args)

    @rule("defined")
    def _defined(self, term: Term) -> Any:
        if self._terms_in(term):
            return Term("defined", self.written(*term.args))
        return self._whole(term)

    @rule("n", "call", "over_cells", "over_empty", *OF_SHAPES)
    def _whole(self, term: Term) -> Any:
        if not (terms := self._terms_in(term)):
            return _or_fail(attempt(self._constants, term))
        slots = {each: slot(place) for place, each in enumerate(terms)}
        return self._leaf(substitute(term, slots), *terms)

    def _leaf(self, node: Term, *terms: Term) -> Linear:
        if node not in self.leaves:
            self.leaves[node] = Leaf(node)
        return Linear.of(Term("call", self.leaves[node], *terms))

    def _sum(self, form: Linear) -> Term:
        slopes = {part: form.slopes[part] for part in sorted(form.slopes, key=self._position)}
        multiples = (Term("mul", const(slope), part) for part, slope in slopes.items())
        term = Term("add", const(form.constant), *multiples)
        self.sums[term] = Linear(form.constant, slopes)
        return term

    def _position(self, part: Term) -> int:
        """One order for all parts, so that x + y and y + x are one term, and cancel."""
        return self._positions.setdefault(part, len(self._positions))


def _or_fail(value: Any) -> Any:
    return FAIL if isinstance(value, Exception) else value


class _Exactly(Values):
    """The values of a formula's parts, each remembered under the keys of the leaves below it."""

    def __init__(self, formula: Formula) -> None:
        self._leaves, self._sums = formula.leaves, formula.sums
        self.known: dict[Hashable, Any] = {}

    def on(self, case: Mapping[Term, tuple[Listed | Vectors, Any]], term: Term) -> Any:
        """A number, a truth value or an error, given each leaf's values and key."""
        self._case = case
        return attempt(self, term)

    def __call__(self, term: Term) -> Any:
        leaves = map(self._case.__getitem__, self._leaves(term))
        key = (term, *[(type(values), key) for values, key in leaves])
        if (known := self.known.get(key)) is None:
            known = self.known[key] = attempt(self.rules[term.op], self, term)
        if isinstance(known, Exception):
            raise known
        return known

    __getitem__ = __call__

    @rule("call")
    def _leaf(self, term: Term) -> Value:
        values, key = self._case[term]
        return values.value(key)

    @rule("exit")
    def _no_value(self, term: Term) -> Value:
        return ValueError("only the plain call can say")

    @rule("add")
    def _sum(self, term: Term) -> Any:
        value, slopes = self._sums[term]
        for part, slope in slopes.items():
            value = value - self(part) if slope == -1 else value + slope * self(part)
        return value
