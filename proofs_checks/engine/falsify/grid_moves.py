"""Random grids, random steps from some to others, and the smaller ones near them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from math import isqrt, log
from random import Random

from exact.table.grids import Grid, Grids, Label, axes_of
from proofs_checks.engine.falsify.moves import any_size, lowered, nudged

_MOST_GRIDS, _MOST_AXES, _SHARED_BLOCKS = 7, 3, 3
_HIGHEST_POWER = 4


def sides_of(grids: Grids) -> list[int]:
    """The length of every axis, grid by grid."""
    return [side for _, sides in grids.cells for side in sides]


def with_sides(grids: Grids, lengths: Iterable[object]) -> Grids:
    """The same partitions of grids whose axes have these lengths."""
    given = iter(lengths)
    return Grids(tuple((x, tuple(islice(given, len(sides)))) for x, sides in grids.cells))


def within(grids: Grids, n: int) -> Grids:
    """At most n items, if there is room. The long axes shrink, each as a power of the others."""
    for _ in range(20):
        if grids.n <= n:
            break
        power = min(log(n) / log(grids.n), 0.9999)
        shrunk = (side if side <= 2 else max(2, int(side**power)) for side in sides_of(grids))
        grids = with_sides(grids, shrunk)
    return grids


def random_grids(rng: Random, width: int, scale: int) -> Grids:
    """A few grids for `width` partitions. Their sides are near powers of the `scale`."""
    grids = Grids(())
    for _ in range(rng.choice((1, 2, 2, 2, 3, 3, 4))):
        grids = Grids((*grids.cells, _random_grid(rng, width, grids, scale)))
    return grids


def _random_grid(rng: Random, width: int, others: Grids, scale: int) -> Grid:
    style = rng.random()
    if style < 0.3:  # A block, or singletons, on which all agree.
        return (rng.choice((~0, ~0, ~1)),) * width, (_side(rng, others, scale),)
    axes = 1 if style < 0.65 else 2 if style < 0.95 else _MOST_AXES
    sides = [_side(rng, others, scale) for _ in range(axes)]
    if rng.random() < 0.3:
        sides = [sides[0]] * axes
    if axes > 1 and rng.random() < 0.5:  # Independent partitions, as far as the axes go round.
        return tuple(~(1 << place % axes) for place in range(width)), tuple(sides)
    return tuple(_label(rng, axes) for _ in range(width)), tuple(sides)


def _side(rng: Random, others: Grids, scale: int) -> int:
    style = rng.random()
    if style < 0.3 and others.cells:
        return rng.choice(sides_of(others))
    if style > 0.7:
        return rng.choice((1, 2, 2, 2, 3))
    return int(scale ** any_size(rng, _HIGHEST_POWER))


def _label(rng: Random, axes: int) -> Label:
    return rng.randrange(_SHARED_BLOCKS) if rng.random() < 0.3 else ~rng.randrange(1 << axes)


def moved(rng: Random, grids: Grids, scale: int) -> Grids:
    """Grids that are one random step away."""
    return rng.choice(_MOVES)(rng, grids, scale)


def _change_sides(rng: Random, grids: Grids, scale: int) -> Grids:
    """One axis, or all of its length, so that a square stays one."""
    sides = sides_of(grids)
    old = sides[place := rng.randrange(len(sides))]
    new = rng.choice((old * scale, old // scale)) if rng.random() < 0.3 else _near(rng, old)
    if rng.random() < 0.3:
        return with_sides(grids, (max(1, new) if side == old else side for side in sides))
    return with_sides(grids, [*sides[:place], max(1, new), *sides[place + 1 :]])


def _change_scale(rng: Random, grids: Grids, scale: int) -> Grids:
    """The axes from some length on, in proportion or as powers of one another."""
    sides = sides_of(grids)
    least, is_power = rng.choice(sides), rng.random() < 0.3
    grown = (
        side * (isqrt(side) if is_power else scale) if side >= least else side for side in sides
    )
    return with_sides(grids, grown)


def _near(rng: Random, side: int) -> int:
    if side < 30:
        return nudged(rng, side)
    return round(side * 2 ** (rng.uniform(-1, 1) * rng.choice((0.02, 0.2, 1, 2))))


def _relabel(rng: Random, grids: Grids, scale: int) -> Grids:
    cells = list(grids.cells)
    labels, sides = cells[place := rng.randrange(len(cells))]
    changed = rng.randrange(max(1, len(labels)))
    new = (_label(rng, len(sides)) if i == changed else label for i, label in enumerate(labels))
    cells[place] = tuple(new), sides
    return Grids(tuple(cells))


def _add_grid(rng: Random, grids: Grids, scale: int) -> Grids:
    """A new grid; or a twin of one that is there, which one partition treats otherwise."""
    labels, sides = rng.choice(grids.cells)
    if rng.random() < 0.5:
        added = _random_grid(rng, len(labels), grids, scale)
    else:
        (added,) = _relabel(rng, Grids(((labels, sides),)), scale).cells
    return Grids((*grids.cells, added)[-_MOST_GRIDS:])


def _remove_grid(rng: Random, grids: Grids, scale: int) -> Grids:
    place = rng.randrange(len(grids.cells))
    return Grids(grids.cells[:place] + grids.cells[place + 1 :] or grids.cells)


def _add_axis(rng: Random, grids: Grids, scale: int) -> Grids:
    """Copies of a grid, which each partition keeps apart or does not."""
    cells = list(grids.cells)
    labels, sides = cells[place := rng.randrange(len(cells))]
    if len(sides) < _MOST_AXES:
        axis, share = 1 << len(sides), rng.choice((0.5, 1))
        new = (~(axes_of(label) | axis) if rng.random() < share else label for label in labels)
        cells[place] = tuple(new), (*sides, _side(rng, grids, scale))
    return Grids(tuple(cells))


_MOVES: tuple[Callable[[Random, Grids, int], Grids], ...] = (
    *[_change_sides] * 6,
    *[_relabel, _add_grid] * 2,
    *(_remove_grid, _add_axis, _change_scale),
)


def continued(before: Grids, after: Grids) -> Grids:
    """The grids that the same change of sides would give again."""
    if len(old := sides_of(before)) != len(new := sides_of(after)):
        return after
    return with_sides(after, (max(1, y * y // x) for x, y in zip(old, new, strict=True)))


def simplifications(grids: Grids) -> Iterator[Grids]:
    """With a grid or an axis less, or with a grid taken out of a block that it shares."""
    cells = grids.cells
    if (tidy := Grids(tuple(map(_with_fewest_axes, cells)))) != grids:
        yield tidy
    for place, (labels, sides) in enumerate(cells):
        others: list[tuple[Grid, ...]] = [()] if cells[1:] else []
        for axis in range(len(sides) if sides[1:] else 0):
            rest = sides[:axis] + sides[axis + 1 :]
            others.append(((tuple(_without_axis(label, axis) for label in labels), rest),))
        for i, label in enumerate(labels):
            if label >= 0:
                others.append((((*labels[:i], ~0, *labels[i + 1 :]), sides),))
        yield from (Grids(cells[:place] + other + cells[place + 1 :]) for other in others)


def _with_fewest_axes(grid: Grid) -> Grid:
    """Axes along which the same partitions cut are one axis."""
    labels, sides = grid
    merged: dict[tuple[int, ...], int] = {}
    for axis, side in enumerate(sides):
        cuts = tuple(axes_of(label) >> axis & 1 for label in labels)
        merged[cuts] = merged.get(cuts, 1) * side
    new = (
        label if label >= 0 else ~sum(cuts[place] << axis for axis, cuts in enumerate(merged))
        for place, label in enumerate(labels)
    )
    return tuple(new), tuple(merged.values())


def _without_axis(label: Label, axis: int) -> Label:
    axes = axes_of(label)
    return label if label >= 0 else ~(axes % (1 << axis) | axes >> (axis + 1) << axis)


def reductions(grids: Grids) -> Iterator[Grids]:
    """Simpler or smaller grids, the boldest first."""
    yield from simplifications(grids)
    for n in islice(lowered(grids.n), 1, 7):
        yield within(grids, n)
    sides = sides_of(grids)
    for place, side in enumerate(sides):
        for length in islice(lowered(side), 1, 12):
            yield with_sides(grids, [*sides[:place], length, *sides[place + 1 :]])
