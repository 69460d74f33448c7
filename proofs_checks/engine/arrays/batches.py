"""Many cases of one size as arrays, and the values of leaves on them."""

from collections.abc import Hashable, Iterator
from copy import copy
from functools import lru_cache, reduce
from math import prod
from operator import and_, or_
from typing import Self

import numpy as np

from exact import Partition
from exact.expression.nodes import meet
from exact.null.formulas.detail import Detail, detail_across
from exact.table.enumeration import Shape, shapes
from exact.terms import BOTTOM, TOP, Term, Unsupported, walk
from lattice.orbits.columns import Integers
from lattice.orbits.numbered import NumberedLattice
from proofs_checks.engine.arrays.formula import OF_SHAPES, Leaf, slot
from proofs_checks.engine.arrays.keys import Where, distinct, entries
from proofs_checks.engine.arrays.leaves import Column

_OF_TABLES = ("call", "over_cells", "over_empty", "refines", "same", "same_shape")


class Batch:
    """Cases in an array of this `shape`. Here each is a tuple of shapes, by their places."""

    def __init__(self, n: int, arrays: list[Integers]) -> None:
        self.n = n
        self.shape = np.broadcast_shapes(*(array.shape for array in arrays))
        self.arity = len(arrays)
        self._numbers = {slot(place): array for place, array in enumerate(arrays)}
        self._shapes: dict[Term, Integers] = {}
        self._columns: dict[Term, Column] = {}

    @property
    def size(self) -> int:
        """The number of cases."""
        return prod(self.shape)

    def at(self, where: Where) -> Self:
        """Some of the cases in a row, with all that is known of them."""
        some = copy(self)
        some.shape = where[0].shape
        some._numbers = {term: entries(array, where) for term, array in self._numbers.items()}
        some._shapes = {term: entries(array, where) for term, array in self._shapes.items()}
        some._columns = {
            call: Column(values, entries(ids, where))
            for call, (values, ids) in self._columns.items()
        }
        return some

    def shapes(self, term: Term) -> Integers:
        """The place of a term's shape among `shapes(n)`."""
        if term in (TOP, BOTTOM):
            return np.full((1,) * len(self.shape), 0 if term == TOP else len(shapes_of(self.n)) - 1)
        if term not in self._shapes:
            self._shapes[term] = self._found_shapes(term)
        return self._shapes[term]

    def column(self, call: Term) -> Column:
        """The values of a leaf."""
        if call not in self._columns:
            find = self._by_shape if len(call.parts) == 1 else self._by_keys
            self._columns[call] = find(call.args[0], call.parts)
        return self._columns[call]

    def forget_leaves(self) -> None:
        """Keep only what other claims can use."""
        self._columns.clear()

    def partitions(self, term: Term) -> list[Partition]:
        """A term in each case of a batch that has one axis."""
        if term.op == "var":
            found = self._partitions(term)
            return found * (self.size // len(found))
        combine = and_ if term.op == "meet" else or_
        return [
            reduce(combine, case) for case in zip(*map(self.partitions, term.args), strict=True)
        ]

    def _partitions(self, variable: Term) -> list[Partition]:
        return [Partition.from_shape(shapes_of(self.n)[k]) for k in self._numbers[variable]]

    def _found_shapes(self, term: Term) -> Integers:
        return self._numbers[term]

    def _table_keys(self, node: Term, s: Term, t: Term) -> tuple[Hashable, list[Integers]]:
        """Arrays that tell the value of a node on the table of s and t, and their kind."""
        raise NotImplementedError

    def _by_shape(self, leaf: Leaf, terms: tuple[Term, ...]) -> Column:
        if leaf.by_shape is None:
            values = (
                place if leaf.node.op == "place" else leaf.value([Partition.from_shape(shape)])
                for place, shape in enumerate(shapes_of(self.n))
            )
            leaf.by_shape = np.array([leaf.values.add(value) for value in values])
        places = self.shapes(*terms)
        is_same = leaf.by_shape[-1] == len(leaf.by_shape) - 1  # Then no two shapes share an id.
        return Column(leaf.values, places if is_same else leaf.by_shape.take(places))

    def _by_keys(self, leaf: Leaf, terms: tuple[Term, ...]) -> Column:
        """Work out the leaf on one case for each new key."""
        actual = {slot(place): term for place, term in enumerate(terms)}
        kinds, arrays = [], []
        for node, seen in _views(leaf.node):
            s, t = (actual.get(side, side) for side in (seen[0], seen[-1]))
            if s == t or {s, t} & {TOP, BOTTOM}:
                arrays += [self.shapes(s), self.shapes(t)]
            elif detail_across(node) == Detail.MARGINS:
                arrays += [end(self.shapes(s), self.shapes(t)) for end in (np.minimum, np.maximum)]
            elif detail_across(node) < Detail.WHOLE_TABLE:
                arrays += [self.shapes(s), self.shapes(t), self.shapes(meet(s, t))]
            else:
                kind, more = self._table_keys(node, s, t)
                kinds.append(kind)
                arrays += more
            kinds.append(len(arrays))
        where, inverse = distinct(arrays, len(self.shape))
        rows = [np.broadcast_to(entries(a, where), where[0].shape).tolist() for a in arrays]
        keys = list(zip([tuple(kinds)] * len(where[0]), *rows, strict=True))
        known = leaf.values.known
        if new := [place for place, key in enumerate(keys) if key not in known]:
            some = self.at(tuple(axis[new] for axis in where))
            for place, *partitions in zip(new, *map(some.partitions, terms), strict=True):
                known[keys[place]] = leaf.values.add(leaf.value(partitions))
        return Column(leaf.values, np.array([known[key] for key in keys]).take(inverse))


class LatticeBatch(Batch):
    """Each case is a tuple of partitions, by their numbers in the lattice."""

    def __init__(self, lattice: NumberedLattice, arrays: list[Integers]) -> None:
        super().__init__(lattice.n, arrays)
        self._lattice = lattice

    def _number(self, term: Term) -> Integers:
        if term not in self._numbers:
            # What varies most comes last, so that the other steps are on small arrays.
            *others, last = sorted(term.args, key=lambda part: self._number(part).size)
            rest = Term(term.op, *sorted(others, key=repr)) if others[1:] else others[0]
            combine = self._lattice.meet if term.op == "meet" else self._lattice.join
            self._numbers[term] = combine(self._number(rest), self._number(last))
        return self._numbers[term]

    def _partitions(self, variable: Term) -> list[Partition]:
        return [self._lattice.partition(number) for number in self._numbers[variable]]

    def _found_shapes(self, term: Term) -> Integers:
        return self._lattice.shapes.take(self._number(term))

    def _table_keys(self, node: Term, s: Term, t: Term) -> tuple[Hashable, list[Integers]]:
        return "orbit", [self.shapes(s), self._lattice.orbit(self._number(s), self._number(t))]


@lru_cache(maxsize=16)
def shapes_of(n: int) -> list[Shape]:
    """`shapes(n)` as a list."""
    return list(shapes(n))


def _views(leaf: Term) -> Iterator[tuple[Term, list[Term]]]:
    """Each part that looks at lattice terms, with those terms."""
    for part in walk(leaf):
        if seen := [x for x in part.parts if x.sort == "partition"]:
            if part.op not in (*OF_SHAPES, *_OF_TABLES) or len(seen) > 2:
                raise Unsupported("Batch", part)
            yield part, seen
