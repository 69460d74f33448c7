"""Domains of related partitions. Their cases are generated, never filtered from all pairs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import lattice
from exact import Partition
from exact.expression.nodes import branch, join, meet
from exact.terms import BOTTOM, FALSE, ONE, TOP, TRUE, Term, var
from lattice.order.hasse import MAX_HASSE_N
from proofs_checks.claims.domains import Case, Domain, Partitions, Task

__all__ = ["comparable", "complements", "covers"]


@dataclass(frozen=True)
class Related(Partitions):
    """Tuples of partitions in which each is one of the `successors` of the one before.

    >>> from proofs_checks import check, claim
    >>> @claim(domain=covers)
    ... def one_block_fewer(p, q):
    ...     return len(q.blocks) == len(p.blocks) - 1
    >>> check(one_block_fewer, n=4).cases
    16
    """

    successors: Callable[[Partition], Iterable[Partition]] = lattice.upper_covers

    @property
    def limit(self) -> int:
        return MAX_HASSE_N

    def taking(self, arity: int) -> Domain:
        if arity < 2:
            raise TypeError("a domain of related partitions needs two or more parameters")
        return super().taking(arity)

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        assert task is not None
        return (case for p in self.first_partitions(task) for case in self._completions((p,)))

    def conditions(self, names: Sequence[str]) -> list[Term]:
        relations: dict[object, Callable[[Term, Term], list[Term]]] = {
            coarsenings: _below,
            lattice.upper_covers: _covered,
            lattice.complements: _apart,
        }
        if (relation := relations.get(self.successors)) is None:
            return []
        return [part for pair in pairwise(map(var, names)) for part in relation(*pair)]

    def _completions(self, start: Case) -> Iterator[Case]:
        if len(start) == self.arity:
            yield start
            return
        for following in self.successors(start[-1]):
            yield from self._completions((*start, following))


@dataclass(frozen=True)
class Moves(Partitions):
    """A reference, a clustering, and that clustering after one step toward the reference.

    The step splits a block and parts no pair that the reference joins, or it merges two blocks
    that lie in one block of the reference. The reference is neither one block nor all singletons,
    against which a measure corrected for chance is constant.
    """

    arity: int = 3
    splitting: bool = True

    @property
    def default_n(self) -> int:
        return self._pairs.default_n

    @property
    def limit(self) -> int:
        return self._pairs.limit

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        assert task is not None
        pairs = () if len(task) in (1, n) else self._pairs.cases(n, task)
        return ((*pair, after) for pair in pairs for after in _steps(*pair, self.splitting))

    def conditions(self, names: Sequence[str]) -> list[Term]:
        reference, before, after = map(var, names)
        ordinary = [_differ(reference, TOP), _differ(reference, BOTTOM)]
        if self.splitting:
            return [*ordinary, *_covered(after, before), *_below(meet(reference, before), after)]

        def unchanged(count: str) -> Term:
            """The false pairs, or the entropy of the reference given the clustering."""
            sides = (before, meet(reference, after)), (after, meet(reference, before))
            return Term("eq", *(Term("add", Term(count, s), Term(count, t)) for s, t in sides))

        within = [unchanged("pairs"), unchanged("entropy"), *_below(after, join(reference, before))]
        return [*ordinary, *_covered(before, after), *within]

    @property
    def _pairs(self) -> Partitions:
        return Partitions(self.symmetric, 2)


@lru_cache(maxsize=1 << 12)
def _steps(reference: Partition, before: Partition, splitting: bool) -> list[Partition]:
    if splitting:
        agreed = reference & before
        return [after for after in lattice.lower_covers(before) if agreed <= after]

    def false_pairs(clustering: Partition) -> Any:
        return clustering.histogram.pairs - (clustering & reference).histogram.pairs

    already = false_pairs(before)
    return [after for after in lattice.upper_covers(before) if false_pairs(after) == already]


def _same(s: Term, t: Term) -> Term:
    return Term("same", *sorted((s, t), key=repr))


def _differ(s: Term, t: Term) -> Term:
    return branch(_same(s, t), FALSE, TRUE)


def _below(s: Term, t: Term) -> list[Term]:
    return [Term("refines", s, t)]


def _covered(s: Term, t: Term) -> list[Term]:
    one_more = Term("eq", Term("blocks", s), Term("add", Term("blocks", t), ONE))
    return [*_below(s, t), _differ(s, t), one_more]


def _apart(s: Term, t: Term) -> list[Term]:
    return [_same(meet(s, t), BOTTOM), _same(join(s, t), TOP)]


def coarsenings(partition: Partition) -> Iterator[Partition]:
    """Every partition above this one, itself included.

    >>> print(*coarsenings(Partition.parse("12|3")))
    123 12|3
    """
    for grouping in lattice.partitions(len(partition.sizes)):
        yield Partition.from_canonical(tuple([grouping.labels[b] for b in partition.labels]))


comparable = Related(arity=2, successors=coarsenings)
"""Pairs with p <= q, or with more parameters, chains p <= q <= r."""
covers = Related(arity=2, successors=lattice.upper_covers)
"""Pairs in which q comes from p by merging two blocks."""
complements = Related(arity=2, successors=lattice.complements)
"""Pairs whose meet is all singletons and whose join is one block."""
