"""A domain as a space to walk in: its points, the steps between them, and the case of each."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, product
from random import Random
from typing import Any, NamedTuple, TypeAlias

from exact.expression.nodes import COLUMNS, ROWS
from exact.table.grids import Grids
from exact.terms import Term, var
from proofs_checks.claims.domains import (
    Case,
    Domain,
    ItemCount,
    Partitions,
    Shapes,
    Tables,
    TablesOf,
    Unsized,
    WholeNumbers,
)
from proofs_checks.claims.members import WithMembers
from proofs_checks.claims.restrictions import Moves, Related, comparable, complements, covers
from proofs_checks.claims.signatures import Mixed, kinds_of
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.falsify import grid_moves, moves
from proofs_checks.engine.falsify.joints import Joint, joined, met
from proofs_checks.engine.falsify.open_spaces import MemberSpace, ParameterSpace

MAX_N = 10**12
MAX_LISTED_ITEMS = 5 * 10**6
"""A `Partition` lists its items, and a witness counts only once the predicate has been given it."""
MAX_LISTED_CELLS = 10**5

Fit = Callable[[Joint], Joint | None]
"""From any table to one of the domain, if it leads to any."""


class Numbers(NamedTuple):
    """The point of a claim on whole numbers."""

    values: tuple[int, ...]
    cells: tuple[()] = ()

    @property
    def n(self) -> int:
        """The size of the case."""
        return max(self.values)


@dataclass
class NumberSpace:
    """Tuples of whole numbers from 1 on."""

    width: int
    largest: int = MAX_N

    def start(self, rng: Random, n: int) -> Numbers:
        values = [n, *(rng.choice((n, moves.any_size(rng, n))) for _ in range(self.width - 1))]
        return Numbers(tuple(rng.sample(values, self.width)))

    def moved(self, rng: Random, point: Numbers, ceiling: int) -> Numbers:
        chosen = rng.sample(range(self.width), moves.any_size(rng, self.width))
        values = (moves.nudged(rng, x) if i in chosen else x for i, x in enumerate(point.values))
        return Numbers(tuple(min(value, ceiling) for value in values))

    def continued(self, before: Numbers, after: Numbers) -> Numbers:
        return Numbers(
            tuple(3 * y - 2 * x for x, y in zip(before.values, after.values, strict=True))
        )

    def reductions(self, point: Numbers) -> Iterator[Numbers]:
        values = point.values
        for n in moves.lowered(point.n):
            yield Numbers(tuple(max(1, value * n // point.n) for value in values))
        for i, value in enumerate(values):
            yield from (Numbers((*values[:i], x, *values[i + 1 :])) for x in moves.lowered(value))

    def fitted(self, point: Numbers) -> Numbers | None:
        return point if min(point.values) >= 1 else None

    def case(self, point: Numbers) -> Case:
        return point.values

    def bulk(self, point: Numbers) -> int:
        return 0

    def rank(self, point: Numbers) -> tuple[int, ...]:
        return point.n, sum(point.values)


class JointSpace:
    """Joint tables of a claim's partitions, and then of one more partition for each shape."""

    def __init__(self, claim: Claim, core: Domain, fit: Fit | None = None) -> None:
        names = claim.ranging
        self.kinds = kinds_of(claim.domain, len(names))
        named = list(zip(names, self.kinds, strict=True))
        terms = [var(name) for name, kind in named if kind == "Partition"]
        terms += [ROWS, COLUMNS] if "Table" in self.kinds else []
        self._own = len(terms)
        terms += [Term("shape", name) for name, kind in named if kind == "Shape"]
        self.places = {term: place for place, term in enumerate(terms)}
        self.core, self._fit = core, fit
        # A predicate on shapes is likely to make partitions of them.
        self.largest = MAX_LISTED_ITEMS if {"Partition", "Shape"} & {*self.kinds} else MAX_N
        self.is_free = fit is None
        """Whether every table is a case."""
        self.shuffles = "Partition" in self.kinds and not claim.domain.symmetric
        """Whether the order of the items may matter."""
        # A merge or a split decides the last partition, so a step that changed it would be lost.
        self.width = len(terms) - isinstance(core, Moves)

    def start(self, rng: Random, n: int) -> Joint:
        """A random point of about this size."""
        if isinstance(self.core, TablesOf):
            rows, columns = self.core.rows, self.core.columns
            needed = {(i % rows, i % columns) for i in range(max(rows, columns))}
            density = min(rng.choice((0.3, 1, 1)), n / (rows * columns))
            grid = product(range(rows), range(columns))
            places = [cell for cell in grid if cell in needed or rng.random() < density]
            return moves.spread(rng, n, places)
        joint = moves.random_joint(rng, self.width, n)
        is_shuffled = self.shuffles and n <= 100 and rng.random() < 0.5
        return joint._replace(order=rng.randrange(1, 1 << 30)) if is_shuffled else joint

    def moved(self, rng: Random, point: Joint, ceiling: int) -> Joint:
        """A point one random step away, mostly no larger than the ceiling."""
        joint = moves.moved(rng, point)
        if len(joint.cells) > max(moves.MAX_CELLS, len(point.cells)):
            return point
        return moves.resized(joint, ceiling) if joint.n > ceiling else joint

    continued, reductions = staticmethod(moves.continued), staticmethod(moves.reductions)

    def fitted(self, point: Joint) -> Joint | None:
        """The point of the domain that this one leads to, if any."""
        if not point.cells or ("Table" in self.kinds and point.extent > MAX_LISTED_CELLS):
            return None
        return point if self._fit is None else self._fit(point)

    def case(self, point: Joint | Grids) -> Case:
        """The predicate's arguments."""
        partitions = iter(point.partitions() if "Partition" in self.kinds else ())
        shapes = map(point.shape, range(self._own, len(self.places)))
        arguments: dict[str, Callable[[], Any]] = {
            "Partition": partitions.__next__,
            "Shape": shapes.__next__,
            "Table": lambda: point.table(point.column(0), point.column(1)),
            "int": lambda: point.n,
        }
        return tuple(arguments[kind]() for kind in self.kinds)

    def point(self, case: Case) -> Joint:
        """The point of a case of partitions."""
        columns = [list(partition.labels) for partition in case]
        if isinstance(self.core, Moves):
            fine, coarse = columns[:0:-1] if self.core.splitting else columns[1:]
            parts = Counter(block for _, block in {*zip(fine, coarse, strict=True)})
            last = len(fine)
            fine = [x if parts[y] == 2 else last + x for x, y in zip(fine, coarse, strict=True)]
            columns = [columns[0], fine]
        return Joint.of((labels, 1) for labels in zip(*columns, strict=True))

    def bulk(self, point: Joint) -> int:
        """How many items, cells or blocks the case lists."""
        return self.width * (point.n if "Partition" in self.kinds else point.extent)

    def rank(self, point: Joint) -> tuple[int, ...]:
        """Less for a better witness."""
        return point.n, point.extent, point.order > 0


class GridSpace(JointSpace):
    """The same arguments from grids, where a few numbers describe a large table of many cells."""

    def __init__(self, claim: Claim) -> None:
        super().__init__(claim, claim.domain)
        # What a predicate that was not read does with n, no one knows.
        self.largest = MAX_N**2 if isinstance(claim.reading, Term) else MAX_LISTED_ITEMS

    def start(self, rng: Random, n: int) -> Any:
        return grid_moves.within(grid_moves.random_grids(rng, self.width, self._scale(rng, n)), n)

    def moved(self, rng: Random, point: Any, ceiling: int) -> Any:
        return grid_moves.within(grid_moves.moved(rng, point, self._scale(rng, ceiling)), ceiling)

    @staticmethod
    def _scale(rng: Random, n: int) -> int:
        return max(2, round(float(n) ** rng.uniform(0.1, 0.5)))

    continued: Any = staticmethod(grid_moves.continued)
    reductions: Any = staticmethod(grid_moves.reductions)

    def fitted(self, point: Any) -> Any:
        return None if "Shape" in self.kinds and point.extent > MAX_LISTED_CELLS else point

    def bulk(self, point: Any) -> int:
        """Items that are listed after all are charged for as that happens."""
        return int(self.width * (point.extent if "Shape" in self.kinds else 20 * len(point.cells)))

    def rank(self, point: Any) -> tuple[int, ...]:
        return point.n, len(grid_moves.sides_of(point))


Space: TypeAlias = JointSpace | NumberSpace | MemberSpace | ParameterSpace
"""A point has a size `n`, and `cells`. Only one that has been `fitted` stands for a case."""


def space_of(claim: Claim) -> Space | None:
    """The space of a claim's cases. A domain of the user's own has none."""
    if claim.parameters:
        inner = space_of(replace(claim, parameters=()))
        return inner and ParameterSpace(claim, inner)
    domain = claim.domain
    if type(domain) is WithMembers:
        return MemberSpace(domain)
    if type(domain) is Unsized:
        return NumberSpace(1, largest=1)
    core = domain.core if type(domain) is Mixed else domain
    # A subclass may stand for other cases than its base, so the types must match exactly.
    if type(core) is ItemCount:
        return NumberSpace(1)
    if type(core) is WholeNumbers:
        return NumberSpace(core.arity)
    if type(core) is TablesOf:
        return JointSpace(claim, core, partial(_of_dimensions, core.rows, core.columns))
    if type(core) is Moves:
        return JointSpace(claim, core, _with_split if core.splitting else _with_merge)
    if type(core) is Related:
        relations = (comparable, _as_chain), (covers, _as_covers), (complements, _as_complements)
        fits = (fit for known, fit in relations if known.successors is core.successors)
        return next((JointSpace(claim, core, partial(fit, core.arity)) for fit in fits), None)
    return JointSpace(claim, core) if type(core) in (Partitions, Tables, Shapes) else None


def _columns(joint: Joint) -> list[list[int]]:
    return [list(column) for column in zip(*(labels for labels, _ in joint.cells), strict=True)]


def _from_columns(joint: Joint, columns: list[list[int]]) -> Joint:
    counts = (count for _, count in joint.cells)
    return joint.having(zip(zip(*columns, strict=True), counts, strict=True))


def _blocks(joint: Joint, labels: list[int]) -> int:
    return sum(joint.copies if label < 0 else 1 for label in {*labels})


def _single_blocks(labels: list[int]) -> list[int]:
    return sorted({label for label in labels if label >= 0})


def _merged(labels: list[int], kept: int, other: int) -> list[int]:
    return [kept if label == other else label for label in labels]


def _of_dimensions(rows: int, columns: int, joint: Joint) -> Joint | None:
    dimensions = [_blocks(joint, labels) for labels in _columns(joint)]
    return joint if dimensions == [rows, columns] else None


def _as_chain(arity: int, joint: Joint) -> Joint:
    columns = _columns(joint)
    for place in reversed(range(arity - 1)):
        columns[place] = met(columns[place], columns[place + 1])
    return _from_columns(joint, columns)


def _as_covers(arity: int, joint: Joint) -> Joint | None:
    """Each merge takes two of the first blocks, so a step that renames blocks chooses others."""
    columns = _columns(joint)
    for place in range(1, arity):
        skipped = columns[place][0] % place
        if len(pair := _single_blocks(columns[place - 1])[skipped : skipped + 2]) < 2:
            return None
        columns[place] = _merged(columns[place - 1], *pair)
    return _from_columns(joint, columns)


def _as_complements(arity: int, joint: Joint) -> Joint | None:
    """Cells of one item each, with more of them wherever two components must be linked."""
    cells = [labels for labels, _ in joint.cells]
    for s, t in pairwise(range(arity)):
        roots = joined([labels[s] for labels in cells], [labels[t] for labels in cells])
        first, *others = dict(zip(roots, cells, strict=True)).values()
        for other in others:
            fresh = 1 + max(abs(label) for labels in cells for label in labels)
            link = {s: first[s], t: other[t]}
            cells.append(tuple(link.get(place, fresh) for place in range(len(first))))
    joint = joint.having((labels, 1) for labels in cells)
    for p, q in pairwise(_columns(joint)[:arity]):
        if _blocks(joint, met(p, q)) != joint.n or _blocks(joint, joined(p, q)) != 1:
            return None
    return joint


def _with_merge(joint: Joint) -> Joint | None:
    """The first two blocks of the clustering are put into one block of the reference."""
    reference, before = _columns(joint)
    if len(pair := _single_blocks(before)[:2]) < 2:
        return None
    home = max(0, reference[before.index(pair[0])])
    reference = [home if y in pair else x for x, y in zip(reference, before, strict=True)]
    return _with_ordinary_reference(joint, [reference, before, _merged(before, *pair)])


def _with_split(joint: Joint) -> Joint | None:
    """No block of the reference is left to meet both of the first two blocks after the split."""
    reference, after = _columns(joint)
    if len(pair := _single_blocks(after)[:2]) < 2:
        return None
    cells = list(zip(reference, after, strict=True))
    after = [pair[0] if y == pair[1] and (x, pair[0]) in cells else y for x, y in cells]
    if pair[1] not in after:
        return None
    return _with_ordinary_reference(joint, [reference, _merged(after, *pair), after])


def _with_ordinary_reference(joint: Joint, columns: list[list[int]]) -> Joint | None:
    joint = _from_columns(joint, columns)
    return joint if 1 < _blocks(joint, joint.column(0)) < joint.n else None
