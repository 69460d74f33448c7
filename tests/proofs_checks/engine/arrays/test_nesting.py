import numpy as np

from exact import Partition
from lattice import partitions
from proofs_checks.engine.arrays.cells import blocks_of, nesting


def test_comparable_pairs_share_a_key_just_if_they_share_a_table():
    every = list(partitions(6))
    pairs = [(p, q) for p in every for q in every if p <= q]
    fine, coarse = (
        blocks_of(np.array([p.labels for p in side]).T) for side in zip(*pairs, strict=True)
    )
    keys = list(map(tuple, nesting(fine, coarse).T.tolist()))

    def table(p: Partition, q: Partition):
        inside = ([len(a) for a in p.blocks if set(a) <= set(b)] for b in q.blocks)
        return tuple(sorted(tuple(sorted(sizes)) for sizes in inside))

    tables = [table(p, q) for p, q in pairs]
    # The partitions of 6 into partitions: OEIS A001970.
    assert len({*keys}) == len({*tables}) == len({*zip(keys, tables, strict=True)}) == 58
