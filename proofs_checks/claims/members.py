"""The domain of a claim on any number of members, which it takes as a `list[Partition]`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from exact import Partition
from exact.null.moments.stirling import count_partitions
from proofs_checks.claims.domains import Case, Domain, Partitions, Task

_MOST_MEMBERS, _MOST_CASES = 4, 4000
_MORE_MEMBERS = {1: 8, 2: 5}


class Members(list[Partition]):
    """The list in a case. A predicate gets a copy, so this one never changes."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self))


@dataclass(frozen=True)
class WithMembers(Domain):
    """One list of partitions, in every order and with repeats, beside other partitions and n."""

    kinds: tuple[str, ...] = ("list",)

    @property
    def others(self) -> int:
        """The number of partitions beside the list."""
        return self.kinds.count("Partition")

    @property
    def default_n(self) -> int:
        return 4 if self.others <= 1 else 3

    @property
    def symmetry_trial_n(self) -> int:
        return 3 if self.symmetric else 0

    def most_members(self, n: int) -> int:
        """How long the lists of this size get. Each member multiplies the cases."""
        lengths, each = range(2, _MORE_MEMBERS.get(n, _MOST_MEMBERS) + 1), count_partitions(n, None)
        return max((m for m in lengths if each ** (self.others + m) <= _MOST_CASES), default=2)

    def remark(self, largest: int) -> str:
        """What a finite check of such a claim must say of itself."""
        sizes = groupby(range(1, largest + 1), self.most_members)
        tried = ", ".join(f"{m} to n = {max(ns)}" for m, ns in sizes)
        return f"Lists were tried with at most so many members: {tried}."

    def tasks(self, n: int) -> list[Task]:
        return Partitions().tasks(n)

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        for m in range(1, self.most_members(n) + 1):
            yield from map(self.case, Partitions(self.symmetric, self.others + m).cases(n, task))

    def case(self, partitions: Sequence[Partition]) -> Case:
        """The arguments, where the members come last among these partitions."""
        rest = iter(partitions)
        own: dict[str, Any] = {"list": Members(partitions[self.others :]), "int": partitions[0].n}
        return tuple(own[kind] if kind in own else next(rest) for kind in self.kinds)

    def relabellings(self, case: Case) -> Iterable[Case]:
        others = [x for x in case if isinstance(x, Partition)]
        return map(self.case, Partitions().relabellings((*others, *case[self.kinds.index("list")])))
