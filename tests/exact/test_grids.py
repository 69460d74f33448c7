"""Partitions of grids agree with the same partitions, listed item by item."""

import pickle
from itertools import product
from random import Random

import pytest

import exact
from exact import GridPartition, Partition, Table, TooLargeError


def listed(grids, blocks):
    return Partition.from_keys(
        rule if isinstance(rule, int) else (place, *(point[axis] for axis in rule))
        for place, (sides, rule) in enumerate(zip(grids, blocks, strict=True))
        for point in product(*map(range, sides))
    )


def random_pair(rng):
    grids = [
        [rng.randint(1, 3) for _ in range(rng.randint(1, 3))] for _ in range(rng.randint(1, 3))
    ]

    def rule(sides):
        axes = [axis for axis in range(len(sides)) if rng.random() < 0.5]
        return rng.randrange(2) if rng.random() < 0.4 else tuple(axes)

    rules = [list(map(rule, grids)) for _ in range(2)]
    return [GridPartition(grids, x) for x in rules], [listed(grids, x) for x in rules]


def test_the_lattice_and_the_table():
    rng = Random(0)
    for _ in range(300):
        (a, b), (p, q) = random_pair(rng)
        assert (a.labels, a.histogram, hash(a)) == (p.labels, p.histogram, hash(p))
        assert ((a & b).labels, (a | b).labels) == ((p & q).labels, (p | q).labels)
        assert (a <= b, a == b, a < b, p <= b, a == q) == (p <= q, p == q, p < q, p <= q, p == q)
        ours, plain = Table.from_labels(a, b), Table.from_labels(p, q)
        assert (ours.cell_kinds, ours.join) == (plain.cell_kinds, plain.join)
        assert (ours.counts, ours.transpose().counts) == (plain.counts, plain.transpose().counts)
        assert pickle.loads(pickle.dumps(a)) == eval(repr(a)) == p


@pytest.mark.parametrize("name", ["adjusted_rand", "v_measure", "bcubed", "purity", "ceaf_entity"])
def test_measures(name):
    rng, measure = Random(1), exact.MEASURES[name]
    for _ in range(20):
        ours, plain = random_pair(rng)
        assert measure(*ours, undefined=None) == measure(*plain, undefined=None)


def test_a_vast_grid_is_measured_and_never_listed():
    rows, columns = (GridPartition([(10**9, 10**9)], [(axis,)]) for axis in (0, 1))
    assert exact.variation_of_information(rows, columns) == 18 * exact.log(10)
    with pytest.raises(TooLargeError):
        _ = rows.blocks
    with pytest.raises(TooLargeError):
        Partition.top(rows.n)


@pytest.mark.parametrize(
    ("grids", "blocks"), [([], []), ([(0,)], [0]), ([(2,)], []), ([(2,)], [(1,)]), ([(2,)], [-1])]
)
def test_bad_grids(grids, blocks):
    with pytest.raises(ValueError):
        GridPartition(grids, blocks)
