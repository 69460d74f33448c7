"""The cases of a task as batches, in the order in which its domain lists them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import Any, NamedTuple

import numpy as np
from more_itertools import chunked

from exact import Partition, Table
from exact.expression.nodes import COLUMNS, ROWS
from exact.terms import Term, var
from lattice.orbits.columns import Integers
from lattice.orbits.numbered import NumberedLattice, numbered_lattice
from lattice.orbits.representatives import orbits_of
from lattice.order.hasse import MAX_HASSE_N
from proofs_checks.claims.domains import Case, Domain, Partitions, Shapes, Tables, Task
from proofs_checks.claims.signatures import Mixed, kinds_of
from proofs_checks.engine.arrays.batches import Batch, LatticeBatch, shapes_of
from proofs_checks.engine.arrays.formula import slot
from proofs_checks.engine.arrays.pairs import PairBatch

_LISTED_AT_ONCE = 1 << 14
_ROWS = 4
"""Rows that share what depends on the last axis alone, even if that takes a larger batch."""
_SCRATCH_BYTES = 30 << 20


class Layout(NamedTuple):
    """A batch, and the case at each place in it."""

    batch: Batch
    case: Callable[[int], Case]


def slots(domain: Domain, names: Sequence[str]) -> dict[Term, Term]:
    """For each partition and shape in the expression of a predicate, its place in a batch."""
    found: list[Term] = []
    for name, kind in zip(names, kinds_of(domain, len(names)), strict=True):
        of_kind = {
            "Partition": [var(name)],
            "Shape": [Term("shape", name)],
            "Table": [ROWS, COLUMNS],
        }
        found += of_kind.get(kind, [])
    return {term: slot(place) for place, term in enumerate(found)}


def is_of_pairs(domain: Domain) -> bool:
    """Whether the cases are the orbits of pairs, which cost time to put in order."""
    return domain in (Partitions(True, 2), Tables(True))


def lay_out(
    domain: Domain, n: int, task: Task, most: int, *, in_order: bool = True
) -> Iterator[Layout] | None:
    """Batches of about `most` cases, or None if the cases have no form as arrays."""
    if task is None:
        return None
    # Having freed one block so large, glibc keeps smaller ones for the next batch. Otherwise half
    # of the time goes to page faults.
    np.empty(_SCRATCH_BYTES, dtype=np.uint8)
    if type(domain) is Mixed and all(domain.is_from_core(k) or k == "int" for k in domain.kinds):
        inner = lay_out(replace(domain.core, symmetric=domain.symmetric), n, task, most)
        return inner and (_with_n(laid, domain.kinds, n) for laid in inner)
    if is_of_pairs(domain):
        return _pairs(task, most, isinstance(domain, Tables), in_order)
    if type(domain) is Shapes:
        return _shapes(n, task, domain.arity, most)
    if n > MAX_HASSE_N or domain == Partitions(True, 1):
        return None
    if type(domain) is Partitions:
        return _tuples(numbered_lattice(n), task, domain, most)
    if isinstance(domain, Partitions | Tables | Mixed):
        return _listed(numbered_lattice(n), domain, task)
    return None


def _with_n(laid: Layout, kinds: Sequence[str], n: int) -> Layout:
    def case(place: int) -> Case:
        inner = iter(laid.case(place))
        return tuple(n if kind == "int" else next(inner) for kind in kinds)

    return Layout(laid.batch, case)


def _pairs(task: tuple[int, ...], most: int, as_tables: bool, in_order: bool) -> Iterator[Layout]:
    orbits, source = orbits_of(task), Partition.from_shape(task)
    order = orbits.by_labels if in_order else np.arange(len(orbits))

    def laid(numbers: Integers) -> Layout:
        def case(place: int) -> Case:
            (partner,) = orbits.partitions(numbers[place : place + 1])
            return (Table.from_labels(source, partner),) if as_tables else (source, partner)

        return Layout(PairBatch(orbits, numbers), case)

    return (laid(order[start : start + most]) for start in range(0, len(order), most))


def _shapes(n: int, task: tuple[int, ...], arity: int, most: int) -> Iterator[Layout]:
    every = shapes_of(n)
    axes = [np.array([every.index(task)])] + [np.arange(len(every)) for _ in range(1, arity)]
    return _product(axes, most, lambda arrays: Batch(n, arrays), every.__getitem__)


def _tuples(
    lattice: NumberedLattice, task: tuple[int, ...], domain: Partitions, most: int
) -> Iterator[Layout]:
    axes = [lattice.numbers(np.array([p.labels for p in domain.first_partitions(task)]).T)]
    if domain.symmetric:
        orbits = orbits_of(task)
        axes.append(lattice.numbers(orbits.labels[orbits.by_labels].T))
    axes += [np.arange(len(lattice))] * (domain.arity - len(axes))
    return _product(axes, most, lambda arrays: LatticeBatch(lattice, arrays), lattice.partition)


def _product(
    axes: Sequence[Integers],
    most: int,
    batch_of: Callable[[list[Integers]], Batch],
    member: Callable[[int], Any],
) -> Iterator[Layout]:
    """The last axis runs along each row, so that what does not depend on it is found only once."""
    *leading, last = axes
    counts, step = [len(axis) for axis in leading] or [1], max(_ROWS, most // len(last))

    def laid(rows: Integers) -> Layout:
        places = np.unravel_index(rows, counts)
        chosen = [
            axis[at if len(axis) > 1 else [0]] for axis, at in zip(leading, places, strict=False)
        ]
        arrays = [*(column[:, None] for column in chosen), last[None, :]]

        def case(place: int) -> Case:
            row, column = divmod(place, len(last))
            return tuple(member(int(a[row % len(a), column % a.shape[1]])) for a in arrays)

        return Layout(batch_of(arrays), case)

    total = prod(counts)
    return (laid(np.arange(start, min(start + step, total))) for start in range(0, total, step))


def _listed(lattice: NumberedLattice, domain: Domain, task: Task) -> Iterator[Layout]:
    for cases in chunked(domain.cases(lattice.n, task), _LISTED_AT_ONCE):
        arrays = []
        for members in zip(*cases, strict=True):
            for partitions in _partitions(members):
                labels = np.frombuffer(b"".join([bytes(p.labels) for p in partitions]), np.int8)
                if len(labels) != lattice.n * len(cases):
                    raise NotImplementedError("the domain has cases of other sizes")
                arrays.append(lattice.numbers(labels.reshape(len(cases), -1).T.copy()))
        yield Layout(LatticeBatch(lattice, arrays), cases.__getitem__)


def _partitions(members: Sequence[Any]) -> Sequence[Sequence[Partition]]:
    """What one argument holds: a partition, a table's two, one of a shape, or none for n."""
    if isinstance(members[0], Table):
        return list(zip(*(table.partitions() for table in members), strict=True))
    if isinstance(members[0], tuple):
        return [[Partition.from_shape(shape) for shape in members]]
    return [members] if isinstance(members[0], Partition) else []
