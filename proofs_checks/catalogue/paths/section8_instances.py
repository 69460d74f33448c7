"""The instances of section 8, and their costs by definition. Nothing here uses the solver."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import combinations, permutations
from operator import and_, or_
from typing import TypeAlias

from exact import MEASURES, Partition
from exact.numbers import Exact
from exact.table.enumeration import partitions
from proofs_checks import claim
from proofs_checks.catalogue.enumerations import minimisers
from proofs_checks.claims.domains import Case, Domain, Task

Instance: TypeAlias = tuple[Partition, ...]


@dataclass(frozen=True)
class Instances(Domain):
    """Every set of two or more partitions of n items, the smallest sets first."""

    @property
    def symmetry_trial_n(self) -> int:
        return 3 if self.symmetric else 0

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        return ((instance,) for instance in _instances(n, self.symmetric))

    def relabellings(self, case: Case) -> Iterable[Case]:
        for order in permutations(range(1, case[0][0].n + 1)):
            yield (tuple(sorted((p.relabel(order) for p in case[0]), key=lambda p: p.labels)),)


# The 52 partitions of five items have 2⁵² sets.
instance_claim = partial(claim, domain=Instances(symmetric=True), place="Section 8", limit=4)
# A claim on a list is read, and so proved for any number of members.
members_claim = partial(claim, place="Section 8", n=3, limit=4)


@cache
def _instances(n: int, one_of_each_orbit: bool) -> list[Instance]:
    everything = list(partitions(n))
    orders = permutations(range(1, n + 1)) if one_of_each_orbit else ()
    images = [[everything.index(p.relabel(order)) for p in everything] for order in orders]
    found, seen = [], set[frozenset[int]]()
    for count in range(2, len(everything) + 1):
        for chosen in combinations(range(len(everything)), count):
            if frozenset(chosen) not in seen:
                found.append(tuple(everything[i] for i in chosen))
                seen.update(frozenset(image[i] for i in chosen) for image in images)
    return found


def meet_of(instance: Sequence[Partition]) -> Partition:
    """The meet of all the members."""
    return reduce(and_, instance)


def join_of(instance: Sequence[Partition]) -> Partition:
    """The join of all the members."""
    return reduce(or_, instance)


@cache
def between(distance: str, p: Partition, q: Partition) -> Exact:
    """The distance with this name. The same few pairs recur in thousands of instances."""
    value: Exact = MEASURES[distance](p, q)
    return value


def cost(distance: str, q: Partition, instance: Sequence[Partition]) -> Exact:
    """The sum of the distances from q to the members."""
    return sum(between(distance, q, member) for member in instance)


def detour(distance: str, p: Partition, q: Partition, via: Partition) -> Exact:
    """What going by `via` adds to the distance, which is what two members add to (m − 1)·D_I."""
    return cost(distance, via, (p, q)) - between(distance, p, q)


def all_consensuses(distance: str, instance: Instance) -> list[Partition]:
    """Every partition of least cost, by trying all."""
    return minimisers(partitions(instance[0].n), lambda q: cost(distance, q, instance))
