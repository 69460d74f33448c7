from dataclasses import replace
from itertools import combinations

import pytest

import exact
from proofs_checks import check
from proofs_checks.catalogue import catalogue
from proofs_checks.catalogue.paths import (
    section2_preliminaries,
    section3_1_hamming,
    section3_2_matching,
    section3_3_axioms,
    section4_1_complements,
    section4_2_bounds,
    section5_graph,
    section5_paths,
    section6_fields,
    section9_conclusion,
    table3,
)
from proofs_checks.claims.statements import claims_in
from tests.oracles import definitions, order

SECTIONS = [
    section2_preliminaries,
    section3_1_hamming,
    section3_2_matching,
    section3_3_axioms,
    section4_1_complements,
    section4_2_bounds,
    section5_graph,
    section6_fields,
    section9_conclusion,
]
CERTIFIED = ["prop10.corrected.counted", "prop11.all_weights.counted", "prop12.all_weights.counted"]
NAMES = [claim.id.removeprefix("paths.") for module in SECTIONS for claim in claims_in(module)]


def verdict_of(name, n=5):
    return check(catalogue()[f"paths.{name}"], n=n)


@pytest.mark.parametrize("name", NAMES + CERTIFIED)
def test_verdicts(name):
    refuted_at = catalogue()[f"paths.{name}"].refuted_at
    verdict = verdict_of(name, refuted_at or 5)
    if refuted_at:
        assert (verdict.status, verdict.n) == ("refuted", refuted_at)
        assert verdict.witness.values
    else:
        assert verdict.status in ("holds", "proved")


def labels_of(verdict):
    p, *others = verdict.witness.partitions
    assert all(q.blocks in order.complements(p.blocks, p.n) for q in others)
    return [partition.labels for partition in verdict.witness.partitions]


def test_the_witness_to_proposition_5_by_deleting_items():
    a, b = labels_of(verdict_of("prop5"))
    differing = [{i, j} for i, j in combinations(range(5), 2) if (a[i] == a[j]) != (b[i] == b[j])]
    deleted = combinations(range(5), max(definitions.rank(a), definitions.rank(b)))
    assert not any(all(pair.intersection(items) for pair in differing) for items in deleted)


def test_the_witness_to_proposition_6_by_counting_pairs():
    a, b = labels_of(verdict_of("prop6"))
    blocks = len(set(a))
    assert definitions.hamming(a, b) > definitions.size(a) + blocks * (blocks - 1) // 2


def test_hd_and_vi_disagree_on_the_witness_by_their_definitions():
    a, b, c = labels_of(verdict_of("prop8.order", 7))
    assert definitions.hamming(a, b) < definitions.hamming(a, c)
    assert definitions.variation_of_information(a, b) > definitions.variation_of_information(a, c)


def squared_hamming(p, q):
    return exact.hamming(p, q) ** 2


@pytest.mark.parametrize(
    ("module", "name", "fault", "claims"),
    [
        (section2_preliminaries, "bell", lambda n: 2 ** (n - 1), "bell"),
        (section3_1_hamming, "TABLE_1", {3: {0, 1, 2, 3}}, "table1"),
        (
            section3_1_hamming,
            "size",
            exact.rank,
            "size decompositions lemma1.merge eq3 eq3.counted",
        ),
        (section3_1_hamming, "size", exact.cosize, "lemma1"),
        (section3_2_matching, "_fewest_deletions", exact.rank_distance, "mmd mmd_sum.corrected"),
        (section3_3_axioms, "hamming", squared_hamming, "prop2 prop3 prop4 prop4.interval"),
        (section3_3_axioms, "size", exact.rank, "mobius"),
        (section4_1_complements, "hamming", exact.rank_distance, "section4_example.rest"),
        (section4_2_bounds, "_conjugate", lambda shape: shape, "prop6.corrected"),
        (section4_2_bounds, "_theta", lambda p: 1, "prop7 prop7.blocks.counted"),
        (section4_2_bounds, "vi", exact.rank_distance, "prop8"),
        (section4_2_bounds, "entropy", exact.size, "levels.entropy prop8.minimisers"),
        (section5_graph, "TABLE_2", section5_graph.TABLE_2 | {"12|34": (1,) * 6}, "table2"),
        (section6_fields, "cosize_distance", exact.hamming, "fields.distance"),
        (section6_fields, "field_of", lambda p: frozenset(map(frozenset, p.blocks)), "fields"),
        (section9_conclusion, "_maximum", lambda _, n: n, "maxima.partitions.counted"),
        (section9_conclusion, "comb", lambda n, k: n, "maxima.partitions"),
        (section4_2_bounds, "_balanced_size", lambda n, k: n, "levels.size"),
    ],
)
def test_a_planted_fault_is_refuted(monkeypatch, module, name, fault, claims):
    monkeypatch.setattr(module, name, fault)
    assert {verdict_of(claim).status for claim in claims.split()} == {"refuted"}


def test_table_3_with_its_rows_exchanged_is_refuted(monkeypatch):
    other = {"supermodular": "submodular", "submodular": "supermodular"}
    exchanged = [replace(cell, modularity=other[cell.modularity]) for cell in table3.TABLE_3]
    monkeypatch.setattr(section5_paths, "TABLE_3", exchanged)
    for verdict in map(verdict_of, CERTIFIED):
        assert (verdict.status, verdict.n) == ("refuted", 3)
        assert set(verdict.witness.weight) == {(3,), (2, 1), (1, 1, 1)}


def test_a_certificate_that_the_checker_rejects_is_no_pass(monkeypatch):
    certify = table3.certify
    monkeypatch.setattr(table3, "certify", lambda *given: replace(certify(*given), proofs={}))
    monkeypatch.setattr(table3, "_counterexample", table3._counterexample.__wrapped__)
    assert {verdict_of(name).status for name in CERTIFIED} == {"undecided"}
