import random

import numpy as np
import pytest

import lattice
from exact import Partition
from lattice.orbits.numbered import NumberedLattice
from lattice.orbits.representatives import orbits_of
from lattice.paths.quotient_search import standard_order


@pytest.mark.parametrize("n", [1, 2, 5, 7, 8, 9])
def test_arrays_of_numbers_act_as_partitions_do(n):
    numbered, draw, shapes = NumberedLattice(n), random.Random(n), list(lattice.shapes(n))
    every = list(lattice.partitions(n))
    assert numbered.labels.T.tolist() == [list(p.labels) for p in every]
    ps, qs = (np.array(draw.choices(range(len(every)), k=k)) for k in (6, 40))
    operations = numbered.meet, numbered.join, numbered.orbit
    meets, joins, orbits = (operation(ps[:, None], qs[None, :]) for operation in operations)
    for place in np.ndindex(meets.shape):
        p, q = every[ps[place[0]]], every[qs[place[1]]]
        assert (every[meets[place]], every[joins[place]]) == (p & q, p | q)
        assert shapes[numbered.shapes[qs[place[1]]]] == q.shape
        assert p.relabel(standard_order(p)) == Partition.from_shape(p.shape)
        of_p = orbits_of(p.shape)
        assert orbits[place] == of_p.locate(
            q.relabel(standard_order(p)).labels, of_p.codes.of_items
        )
