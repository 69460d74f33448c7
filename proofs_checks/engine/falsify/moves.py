"""Random joint tables, random steps from one to another, and the smaller ones near one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, product
from math import isqrt
from random import Random

from exact.table.enumeration import Shape
from proofs_checks.engine.falsify.joints import Joint, JointCell, Labels

MAX_CELLS = 150
_MOST_ITEMS_DRAWN_SINGLY = 500
_MOST_COPIES = 10**5
"""At most starts. A Table has no more cells than this."""


def any_size(rng: Random, most: int) -> int:
    """A number from 1 to `most`, with every order of magnitude as likely as any other."""
    return max(1, min(most, int((most + 1) ** rng.random())))


def nudged(rng: Random, number: int) -> int:
    """A number from 0 on that differs from this one, by little or by much."""
    step = any_size(rng, number) if rng.random() < 0.6 else 1
    return number + step if rng.random() < 0.5 else number - step


def lowered(number: int) -> Iterator[int]:
    """Smaller numbers from 0 on, of which each is twice as near as the one before."""
    return (number - (number >> shift) for shift in range(number.bit_length()))


def spread(rng: Random, n: int, places: Sequence[Labels], copies: int = 1) -> Joint:
    """About n items among these cells, evenly or very unevenly."""
    skew = rng.choice((0, 1, 3, 10, 30))
    weights = [rng.random() ** skew for _ in places]
    spare = max(0, n - Joint.of(((labels, 1) for labels in places), copies).n) / sum(weights)
    cells = [
        (labels, 1 + int(weight * spare) // (copies if min(labels) < 0 else 1))
        for labels, weight in zip(places, weights, strict=True)
    ]
    return resized(Joint.of(cells, copies), n)


def resized(joint: Joint, n: int) -> Joint:
    """The table with n items, if its largest cell that is not copied can make up the difference."""
    single = [cell for cell in joint.cells if min(cell[0]) >= 0]
    if joint.n == n or not single:
        return joint
    largest = max(single, key=lambda cell: cell[1])
    return joint.having((c[0], c[1] + n - joint.n) if c is largest else c for c in joint.cells)


def random_joint(rng: Random, width: int, n: int) -> Joint:
    """A table of `width` partitions, which nearly always has just n items."""
    style = rng.random()
    if style < 0.15 and n <= _MOST_ITEMS_DRAWN_SINGLY:
        blocks = [rng.randint(1, n) for _ in range(width)]
        return Joint.of((tuple(map(rng.randrange, blocks)), 1) for _ in range(n))
    if style < 0.3:
        side = min(isqrt(MAX_CELLS), int(min(n, MAX_CELLS) ** (1 / width)))
        grid = list(product(*(range(1 + any_size(rng, side) % side) for _ in range(width))))
        apart = [(side + i,) * width for i in range(rng.randrange(3))]
        return spread(rng, n, [*grid, *apart][:n])
    if style > 0.9:  # Equal blocks, singletons and one block: the usual extremes.
        labels = tuple(rng.choice((-1, -1, 0)) for _ in range(width))
        return spread(rng, n, [labels], min(rng.choice((n, any_size(rng, n))), _MOST_COPIES))
    count = min(n, 1 + any_size(rng, 12))
    blocks = [1 + any_size(rng, count) for _ in range(width)]
    places: list[Labels] = []
    for _ in range(count):
        labels = tuple(map(rng.randrange, blocks))
        # Partitions that nearly agree are the commonest hard cases, and would hardly ever be drawn.
        places.append(tuple(labels[0] if style < 0.5 and rng.random() < 0.7 else x for x in labels))
    if rng.random() < 0.7 or n <= count:
        return spread(rng, n, places)
    copied = tuple(-1 if rng.random() < 0.7 else label for label in places[-1])
    room = n - count + 1
    copies = rng.choice((room, any_size(rng, room), any_size(rng, min(room, _MOST_COPIES))))
    return spread(rng, n, [*places[:-1], copied], copies)


def with_shapes(*shapes: Shape) -> Joint:
    """The table of one or two partitions into consecutive blocks of these sizes."""
    if len(shapes) == 1:
        return Joint.of(((block,), size) for block, size in enumerate(shapes[0]))
    rows, columns = map(list, shapes)
    cells, i, j = [], 0, 0
    while i < len(rows):
        cells.append(((i, j), count := min(rows[i], columns[j])))
        rows[i] -= count
        columns[j] -= count
        i, j = i + (not rows[i]), j + (not columns[j])
    return Joint.of(cells)


def moved(rng: Random, joint: Joint) -> Joint:
    """A table that is one random step away."""
    return rng.choice(_MOVES)(rng, joint)


def _label(rng: Random, joint: Joint, place: int) -> int:
    """A block of one partition: mostly one that is there, and else a new one."""
    if rng.random() < 0.75:
        return rng.choice(joint.cells)[0][place]
    return max(0, *joint.column(place)) + 1


def _with_label(labels: Labels, place: int, label: int) -> Labels:
    return (*labels[:place], label, *labels[place + 1 :])


def _taken(rng: Random, joint: Joint) -> tuple[Labels, int, list[JointCell]]:
    """A cell's labels and count, and the other cells."""
    rest = list(joint.cells)
    return *rest.pop(rng.randrange(len(rest))), rest


def _move_items(rng: Random, joint: Joint) -> Joint:
    labels, count, rest = _taken(rng, joint)
    place = rng.randrange(len(labels))
    target = _with_label(labels, place, _label(rng, joint, place))
    if rng.random() < 0.25:
        target = rng.choice(joint.cells)[0]
    amount = rng.choice((1, count, any_size(rng, count)))
    return joint.having([*rest, (labels, count - amount), (target, amount)])


def _change_count(rng: Random, joint: Joint) -> Joint:
    labels, count, rest = _taken(rng, joint)
    return joint.having([*rest, (labels, nudged(rng, count))])


def _add_cell(rng: Random, joint: Joint) -> Joint:
    labels, count = rng.choice(joint.cells)
    new = tuple(_label(rng, joint, place) for place in range(len(labels)))
    return joint.having([*joint.cells, (new, rng.choice((1, count, any_size(rng, joint.n))))])


def _add_block(rng: Random, joint: Joint) -> Joint:
    """Another block like one that is there, as one more row is for a table."""
    labels, _ = rng.choice(joint.cells)
    place = rng.randrange(len(labels))
    new = max(0, *joint.column(place)) + 1
    twins = [(_with_label(x, place, new), k) for x, k in joint.cells if x[place] == labels[place]]
    return joint.having([*joint.cells, *twins])


def _rename_block(rng: Random, joint: Joint) -> Joint:
    """Merge two blocks, exchange their labels, or remove one."""
    labels, _ = rng.choice(joint.cells)
    place, how = rng.randrange(len(labels)), rng.randrange(3)
    old, new = labels[place], _label(rng, joint, place)
    if not how:
        return joint.having(cell for cell in joint.cells if cell[0][place] != old)
    return _renamed(joint, place, {old: new, new: old} if how == 1 else {old: new})


def _renamed(joint: Joint, place: int, names: dict[int, int]) -> Joint:
    return joint.having(
        (_with_label(labels, place, names.get(labels[place], labels[place])), count)
        for labels, count in joint.cells
    )


def _scale(rng: Random, joint: Joint) -> Joint:
    """Scale the cells from some size on, so that the single items among them may stay single."""
    factor, least = 4 ** rng.uniform(-1, 1), rng.choice((1, rng.choice(joint.cells)[1]))
    return joint.having((x, max(1, round(k * factor)) if k >= least else k) for x, k in joint.cells)


def _add_table(rng: Random, joint: Joint) -> Joint:
    """The direct sum with the table itself, or with a small one."""
    width = len(joint.cells[0][0])
    other = joint if rng.random() < 0.3 else random_joint(rng, width, any_size(rng, 9))
    shift = 1 + max(abs(label) for labels, _ in joint.cells for label in labels)
    apart = ((tuple(x + shift if x >= 0 else x - shift for x in c), k) for c, k in other.cells)
    return joint.having([*joint.cells, *apart])


def _change_copies(rng: Random, joint: Joint) -> Joint:
    if any(min(labels) < 0 for labels, _ in joint.cells) and rng.random() < 0.8:
        return Joint.of(joint.cells, max(1, nudged(rng, joint.copies)), joint.order)
    labels, count, rest = _taken(rng, joint)
    copied = tuple(~abs(label) if rng.random() < 0.7 else label for label in labels)
    copies = joint.copies if joint.extent > len(joint.cells) else max(2, any_size(rng, count))
    return Joint.of([*rest, (copied, max(1, count // copies))], copies, joint.order)


_MOVES: tuple[Callable[[Random, Joint], Joint], ...] = (
    *[_move_items] * 6,
    *[_change_count] * 6,
    *[_add_cell, _rename_block, _change_copies] * 2,
    *(_add_block, _scale, _add_table),
)


def continued(before: Joint, after: Joint) -> Joint:
    """The table that the same step again, twice as far, would give."""
    old = dict(before.cells)
    cells = ((x, max(1, 3 * count - 2 * old[x]) if x in old else count) for x, count in after.cells)
    return Joint.of(cells, max(1, 3 * after.copies - 2 * before.copies), after.order)


def reductions(joint: Joint) -> Iterator[Joint]:
    """Tables with fewer items or fewer cells, the boldest first."""
    for n in islice(lowered(joint.n), 7):
        yield joint.having((labels, max(1, k * n // joint.n)) for labels, k in joint.cells)
    yield joint._replace(order=0)
    size, cells = len(joint.cells), joint.cells
    for length in (size // parts for parts in (2, 4, 8) if size >= 4 * parts):
        for start in range(0, size, length):
            rest = cells[:start] + cells[start + length :]
            gathered = cells[start][0], sum(count for _, count in cells[start : start + length])
            yield joint.having(rest)
            yield joint.having((*rest, gathered))
    for place in range(len(joint.cells[0][0])):
        for kept, merged in combinations(sorted({*joint.column(place)}, reverse=True)[:6], 2):
            yield _renamed(joint, place, {merged: kept})
    if max(copied := [count for labels, count in joint.cells if min(labels) < 0], default=1) > 1:
        finer = ((labels, 1 if min(labels) < 0 else count) for labels, count in joint.cells)
        yield Joint.of(finer, max(1, joint.copies * sum(copied) // len(copied) - 1), joint.order)
    for cell in joint.cells:
        yield joint.having(other for other in joint.cells if other is not cell)
    for copies in lowered(joint.copies):
        yield Joint.of(joint.cells, max(1, copies), joint.order)
    for cell in joint.cells:
        for count in islice(lowered(cell[1]), 1, None):
            yield joint.having((cell[0], count) if c is cell else c for c in joint.cells)
