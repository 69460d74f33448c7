"""Element-centric similarity of covers and hierarchies."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from more_itertools import map_reduce

from exact.errors import TooLargeError
from exact.measures.elements import DAMPING, _walked_share
from exact.numbers import Real
from exact.numbers.fraction import Ratio
from exact.overlapping.cover import Cover, Memberships, as_covers, cells_of
from exact.overlapping.fixed_point import MAX_SIDE
from exact.overlapping.hierarchy import Hierarchy, LevelWeight, as_hierarchy_or_cover
from exact.overlapping.meeting import Meeting, SharedMass
from exact.overlapping.walk import Walk
from exact.table.components import row_components
from exact.table.counts import sum_of_ratios

MAX_STATES = 2000
MAX_CELLS = 40_000
MAX_ALPHA = 1 - Ratio(1, 10**6)

Score: TypeAlias = Fraction | Real


def overlapping_element_centric(
    a: Any, b: Any, *, alpha: Fraction = DAMPING, steps: int | None = None
) -> Score:
    """The mean of 1 − ‖π_a − π_b‖₁/(2α), where π is an item's personalised PageRank.

    An item in no cluster is a cluster of its own. The result is a Fraction where that is short, and
    otherwise a Real.

    A step of the walk goes from an item to one of its clusters, in proportion to their weights, and
    on to one of that cluster's items. With P that step, item i has π = (1 − α)·Σ αᵗ·eᵢ·Pᵗ. `steps`
    cuts the sum and does not rescale it, as in section VI of "Unifying Information-Theoretic and
    Pair-Counting Clustering Similarity".

    A Real's digits have a proved error bound, from the residual of its linear system. It is
    rational if the weights are, but `.as_fraction()` gives None where writing it out would take
    more than a few seconds. `==` on two equal ones that are not the same comparison is then
    undecided.

    Args:
        a, b: Each a cover, a `Hierarchy` or a partition, of the same items.
        alpha: The chance that the walk goes on, as a Fraction strictly between 0 and 1.
        steps: The length of path after which the walk is cut, or None for no cut.

    >>> overlapping_element_centric([{1, 2}, {2, 3}], [{1, 2}, {3}])
    Fraction(27, 44)
    """
    comparison = _Comparison(a, b, alpha, steps)
    walked, n = comparison.walked, len(comparison.cover.items)
    plain = [(len(items) * top, bottom) for items, top, bottom in comparison.plain]
    short = [meeting for meeting in comparison.meetings if meeting.is_short]
    long = [meeting for meeting in comparison.meetings if not meeting.is_short]
    known: Fraction = Ratio(1 - walked)
    if plain:
        known += sum_of_ratios(plain) * walked / n
    if short:
        known += SharedMass(short).exactly() / n
    return known + Real.deferred(SharedMass(long)) / n if long else known


def overlapping_element_scores(
    a: Any, b: Any, *, alpha: Fraction = DAMPING, steps: int | None = None
) -> list[Score] | dict[Hashable, Score]:
    """Each item's element-centric similarity: a list by position, or a dict if items have names.

    Args:
        a, b: Each a cover, a `Hierarchy` or a partition, of the same items.
        alpha: The chance that the walk goes on, as a Fraction strictly between 0 and 1.
        steps: The length of path after which the walk is cut, or None for no cut.

    >>> print(*overlapping_element_scores([{1, 2}, {2, 3}], [{1, 2}, {3}]).values())
    35/44 3/4 13/44
    """
    comparison = _Comparison(a, b, alpha, steps)
    walked = comparison.walked
    scores: dict[Hashable, Score] = {}
    for items, top, bottom in comparison.plain:
        scores |= dict.fromkeys(items, 1 - walked + Ratio(top, bottom) * walked)
    for meeting in comparison.meetings:
        for cell, items in enumerate(meeting.cells):
            mass = SharedMass([meeting], cell)
            shared: Score = mass.exactly() if meeting.is_short else Real.deferred(mass)
            scores |= dict.fromkeys(items, 1 - walked + shared)
    in_order = {item: scores[item] for item in comparison.cover.items}
    return list(in_order.values()) if comparison.cover.by_position else in_order


class _Comparison:
    """Two clusterings, cut into the pieces that can be scored apart."""

    def __init__(self, a: Any, b: Any, alpha: Any, steps: Any) -> None:
        self.walked = _walked_share(alpha, steps)
        alpha = Ratio(int(alpha.numerator), int(alpha.denominator))
        steps = None if steps is None else int(steps)
        a, b = as_hierarchy_or_cover(a), as_hierarchy_or_cover(b)
        covers = as_covers(*(x.cover if isinstance(x, Hierarchy) else x for x in (a, b)))
        self.cover = covers[0]
        covers, weights = zip(*map(_with_lone_items, (a, b), covers), strict=True)
        cells = cells_of(*covers)
        counts: list[Counter[Memberships]] = [Counter(), Counter()]
        for (in_a, in_b), items in cells.items():
            counts[0][in_a] += len(items)
            counts[1][in_b] += len(items)
        place_a, place_b = (
            _walks(*side, alpha, steps) for side in zip(covers, weights, counts, strict=True)
        )
        pieces: dict[tuple[Walk, Walk], list[tuple[int, int, list[Hashable]]]] = defaultdict(list)
        for (in_a, in_b), items in cells.items():
            (walk_a, kind_a), (walk_b, kind_b) = place_a[in_a], place_b[in_b]
            pieces[walk_a, walk_b].append((kind_a, kind_b, items))

        self.plain: list[tuple[Sequence[Hashable], int, int]] = []
        """Items whose untruncated score needs no solve, with its numerator and denominator."""
        self.meetings: list[Meeting] = []
        alike: dict[Hashable, Meeting] = {}
        for (walk_a, walk_b), piece in pieces.items():
            kinds_a, kinds_b, members = zip(*piece, strict=True)
            if walk_a.states == walk_b.states == 1:
                self.plain.append((members[0], len(members[0]), max(walk_a.n, walk_b.n)))
            elif steps == 0 or (walk_a.n == walk_b.n and walk_a.key == walk_b.key):
                self.plain += [(items, 1, 1) for items in members]
            else:
                # On a plain block, Q depends on the block's size alone.
                sides = (walk.n if walk.states == 1 else walk for walk in (walk_a, walk_b))
                shape = *sides, kinds_a, kinds_b, tuple(map(len, members))
                meeting = Meeting((walk_a, walk_b), (kinds_a, kinds_b), members, alike.get(shape))
                alike.setdefault(shape, meeting)
                self.meetings.append(meeting)
        _check_size(self.meetings)


def _with_lone_items(clustering: Any, cover: Cover) -> tuple[Cover, Sequence[LevelWeight]]:
    """The cover with a cluster for each item that has none, and the weights of its clusters."""
    weights = clustering.weights if isinstance(clustering, Hierarchy) else ()
    if lone := [[item] for item, clusters in cover._memberships.items() if not clusters]:
        cover = Cover([*cover.clusters, *lone], cover.items)
    return cover, [*weights, *[LevelWeight()] * (len(cover.clusters) - len(weights))]


def _walks(
    cover: Cover,
    weights: Sequence[LevelWeight],
    counts: Counter[Memberships],
    alpha: Fraction,
    steps: int | None,
) -> dict[Memberships, tuple[Walk, int]]:
    """For each kind of item, the walk on its component and the kind's number there."""
    links = ((row, cluster) for row, kind in enumerate(counts) for cluster in kind)
    component = dict(zip(counts, row_components(links, len(counts)), strict=True))
    places = {}
    for kinds in map_reduce(counts, component.__getitem__).values():
        local = {c: number for number, c in enumerate({c for kind in kinds for c in kind})}
        walk = Walk(
            [cover.clusters[cluster] for cluster in local],
            [weights[cluster] for cluster in local],
            [tuple(map(local.__getitem__, kind)) for kind in kinds],
            [counts[kind] for kind in kinds],
            alpha,
            steps,
        )
        places.update({kind: (walk, number) for number, kind in enumerate(kinds)})
    return places


def _check_size(meetings: list[Meeting]) -> None:
    walks = {walk for meeting in meetings for walk in meeting.walks}
    if sum(walk.states**3 for walk in walks) > 2 * MAX_STATES**3 or any(
        walk.states > MAX_STATES for walk in walks
    ):
        raise TooLargeError(
            f"overlaps link too many clusters: the limit is one component of {MAX_STATES:,} in "
            "each clustering, or smaller ones that take as long"
        )
    if any(max(len(walk.kinds), len(walk.clusters)) > MAX_SIDE for walk in walks):
        raise TooLargeError(
            f"a component has more than {MAX_SIDE:,} clusters or distinct sets of memberships"
        )
    if sum(len(meeting.cells) ** 2 for meeting in meetings) > MAX_CELLS**2:
        raise TooLargeError(
            f"linked items have too many distinct pairs of memberships: the limit is {MAX_CELLS:,}"
        )
    if any(m.walks[0].alpha > MAX_ALPHA and not m.is_short for m in meetings):
        raise TooLargeError(f"alpha goes to {MAX_ALPHA} on clusterings of this size")
