"""Counterexamples that need many cells in a regular pattern."""

from fractions import Fraction
from random import Random

import exact
from exact import Partition, Table
from proofs_checks import check
from proofs_checks.engine.falsify.falsify import on_grids


def test_ari_exceeds_nmi_by_three_quarters():
    def near(p: Partition, q: Partition) -> bool:
        return exact.adjusted_rand(p, q) <= exact.v_measure(p, q) + Fraction(3, 4)

    trials = on_grids(check(near, n=3), 1, Random(0))
    witness = trials.witness()
    assert not near(*(Partition.from_keys(p.labels) for p in witness.partitions))
    scope = {"near": near}
    exec(witness.python(), scope)
    assert (scope["p"], scope["q"]) == witness.partitions


def test_a_witness_too_large_to_list_still_prints():
    def near(t: Table) -> bool:
        return exact.adjusted_rand(t) <= exact.v_measure(t) + Fraction(99, 100)

    witness = on_grids(check(near, n=3), 1, Random(0)).witness()
    assert witness.table.n > 10**9
    assert "GridPartition" in witness.to_json()["grids"]
    assert len("".join(witness.lines())) < 1000
