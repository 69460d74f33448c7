"""Pairs of partitions, one of each orbit. They go past the n at which the lattice can be listed."""

from collections.abc import Hashable
from functools import reduce
from operator import and_, or_

import numpy as np

from exact import Partition
from exact.terms import Term
from lattice.orbits.columns import Integers
from lattice.orbits.representatives import Orbits
from lattice.paths.as_terms import PathDistance
from lattice.paths.quotient import distances_from, stand_ins_for
from proofs_checks.engine.arrays import cells
from proofs_checks.engine.arrays.batches import Batch, shapes_of
from proofs_checks.engine.arrays.formula import Leaf, slot, terms_in
from proofs_checks.engine.arrays.leaves import Column, Vectors, attempt

_MEET, _P, _Q, _JOIN = range(4)
"""All that two partitions generate. As bits, they have the same meets and joins."""


class PairBatch(Batch):
    """Each case is the source of some `Orbits`, and the partition that stands for one of them."""

    def __init__(self, orbits: Orbits, numbers: Integers) -> None:
        super().__init__(orbits.n, [np.array([shapes_of(orbits.n).index(orbits.shape)]), numbers])
        self._orbits = orbits

    @property
    def _chosen(self) -> Integers:
        return self._numbers[slot(1)]

    def _partitions(self, variable: Term) -> list[Partition]:
        if variable == slot(0):
            return super()._partitions(variable)
        return list(self._orbits.partitions(self._chosen))

    def _found_shapes(self, term: Term) -> Integers:
        if (role := _role(term)) == _P:
            return self._numbers[slot(0)]
        name = {_MEET: "meet_shapes", _Q: "shapes", _JOIN: "join_shapes"}[role]
        found: Integers = getattr(self._orbits, name).take(self._chosen).astype(np.intp)
        return found

    def _by_keys(self, leaf: Leaf, terms: tuple[Term, ...]) -> Column:
        roles = [_role(term) for term in terms]
        match leaf.node:
            case Term("call", (PathDistance() as path, _, _)) if {*roles} == {_P, _Q}:
                if isinstance(vectors := attempt(self._distances, path), Vectors):
                    return Column(vectors, np.arange(len(self._chosen)))
            case Term("over_cells", (s, t, body)) if not terms_in(body):
                sides = (self._blocks(roles[int(side.args[0])]) for side in (s, t))
                if (terms_by_kind := cells.shares(body, self.n)) is not None:
                    sums = cells.summed(terms_by_kind, *sides)
                    return Column(sums, np.arange(sums.columns.shape[1]))
        return super()._by_keys(leaf, terms)

    def _table_keys(self, node: Term, s: Term, t: Term) -> tuple[Hashable, list[Integers]]:
        roles = _role(s), _role(t)
        if statistics := cells.statistics_for(node):
            sides = self._blocks(roles[0]), self._blocks(roles[1])
            return "statistics", [statistic(*sides) for statistic in statistics]
        if (low := roles[0] & roles[1]) in roles:  # Comparable pairs have far fewer tables.
            fine, coarse = self._blocks(low), self._blocks(roles[0] | roles[1])
            return ("nested", low == roles[0]), list(cells.nesting(fine, coarse))
        return roles, [self._numbers[slot(0)], self._chosen]

    def _distances(self, path: PathDistance) -> Vectors | None:
        weight = path.weight_at(self.n)
        vectors = distances_from(self._orbits.shape, weight).vectors
        if vectors is None:
            return None
        stand_ins = stand_ins_for(weight, self.n)
        return Vectors.over(
            stand_ins.basis, stand_ins.denominator, vectors.take(self._chosen, axis=1)
        )

    def _blocks(self, role: int) -> Integers:
        if role == _P:
            return cells.blocks_of(np.array([Partition.from_shape(self._orbits.shape).labels]).T)
        if role == _Q:
            return cells.blocks_of(self._orbits.labels.take(self._chosen, axis=0).T.copy())
        p, q = self._blocks(_P), self._blocks(_Q)
        return p & q if role == _MEET else cells.joined(p, q)


def _role(term: Term) -> int:
    if term.op == "var":
        return _P if term == slot(0) else _Q
    return reduce(and_ if term.op == "meet" else or_, map(_role, term.args))
