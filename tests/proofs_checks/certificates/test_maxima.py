"""Proofs about best cells and matchings, and what the checker asks of a witness."""

import random
from fractions import Fraction

import pytest

import exact
from exact import Partition, Table, bcubed_precision, log, purity, split_join
from exact import matching_distance as moves
from proofs_checks import assume, claim, measure_claims
from proofs_checks.certificates import InvalidCertificate, check_certificate
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.proving import _attempt
from tests.proofs_checks.certificates.test_lemmas import document_of


def between_precision_and_its_root(p: Partition, q: Partition):
    return purity(p, q) >= bcubed_precision(p, q) >= purity(p, q) ** 2


def least_conditional_entropy(p: Partition, q: Partition):
    return exact.conditional_entropy(p, q) >= -log(purity(p, q))


def fano_with_one_bit(p: Partition, q: Partition):
    return exact.conditional_entropy(p, q) <= log(2) + (1 - purity(p, q)) * log(len(p.blocks))


def refining_keeps_purity(p: Partition, q: Partition, r: Partition):
    assume(r <= q)
    return purity(p, r) >= purity(p, q)


def meets_are_no_further(p: Partition, q: Partition, r: Partition):
    return moves(p & r, q & r) <= moves(p, q) <= split_join(p, q)


def moves_change_few_pairs(p: Partition, q: Partition):
    return 2 * exact.hamming(p, q) <= moves(p, q) * (2 * p.n - moves(p, q) - 1)


def row_maxima(table: Table):
    return sum(sum(row) - max(row) for row in table.counts) <= moves(table)


def mean_of_best_shares(table: Table):
    return sum(Fraction(max(row), sum(row)) for row in table.counts) <= len(table.counts)


def column_maxima(table: Table):
    best = (max(row[j] for row in table.counts) for j in range(len(table.column_sums)))
    return sum(best) == table.n * purity(table) >= max(max(row) for row in table.counts)


def purity_by_restrictions(p: Partition, q: Partition):
    return sum(max(p.restrict(block).sizes) for block in q.blocks) == p.n * purity(p, q)


@pytest.mark.parametrize(
    "theorem",
    [
        *(between_precision_and_its_root, least_conditional_entropy, fano_with_one_bit),
        *(refining_keeps_purity, meets_are_no_further, moves_change_few_pairs),
        *(row_maxima, mean_of_best_shares, purity_by_restrictions, column_maxima),
    ],
)
def test_theorems_on_maxima(theorem):
    assert isinstance(_attempt(claim(theorem), 1), Theorem)


@pytest.mark.parametrize(
    "cell",
    [
        *("purity.split_monotone", "split_join.triangle", "pair_sets_index.range"),
        *("normalized_clustering_accuracy.maximal_agreement", "f_measure.range", "blanc.range"),
        *("bcubed_recall.triangle", "bcubed_recall.merge_monotone", "chi_squared.split_monotone"),
        "bcubed.split_monotone",
    ],
)
def test_properties_of_best_matches_and_of_sums_over_cells(cell):
    name, quality = cell.split(".")
    assert isinstance(_attempt(measure_claims(name)[quality], 1), Theorem)


def test_only_the_counts_of_a_row_are_taken_for_its_cells():
    def of_the_row_sum(table: Table):
        rows = zip(table.counts, table.row_sums, strict=True)
        return sum(max(total for _ in row) for row, total in rows) <= table.n

    def least_with_zeros(table: Table):
        return sum(min(row) for row in table.counts) <= table.n

    for true in of_the_row_sum, least_with_zeros:
        assert "other than the sizes of blocks" in _attempt(claim(true), 1).reason


def test_what_fails_only_at_a_large_n_is_not_proved():
    k = random.Random(0).randrange(10**6, 10**7)

    def never_so_impure(p: Partition, q: Partition):
        return k * purity(p, q) >= 1

    def never_so_far(p: Partition, q: Partition):
        return moves(p, q) != k

    def nearly_as_far_as_split_join(p: Partition, q: Partition):
        return split_join(p, q) <= moves(p, q) + k

    def never_so_imprecise(p: Partition, q: Partition, r: Partition):
        return k * bcubed_precision(p, q) > bcubed_precision(p, q & r)

    for false in never_so_impure, never_so_far, nearly_as_far_as_split_join, never_so_imprecise:
        assert isinstance(_attempt(claim(false), 0), NoProof)


KEPT, MATCHED = "best_cells(p, q, size)", "best_matching(p, q, size)"


def checked(goal, *steps, partitions="pq"):
    return check_certificate(
        document_of({"partitions": list(partitions), "claims": [goal]}, list(steps))
    )


def test_a_witness_is_new():
    step = {"witness": "u", "of": KEPT}
    assert checked("True", step)
    with pytest.raises(InvalidCertificate, match="fresh"):
        checked("refines(p & u, q)", step, partitions="pqu")
    with pytest.raises(InvalidCertificate, match="fresh"):
        checked("refines(p & u, q)", step)
    with pytest.raises(InvalidCertificate, match="fresh"):
        checked("True", step, {"witness": "u", "of": MATCHED})
    hidden = {"suppose": "over_items(pairs(u) if block(p) > 1 else 0) > 0", "proof": []}
    with pytest.raises(InvalidCertificate, match="no partition of"):
        checked("True", hidden, step)
    with pytest.raises(InvalidCertificate, match="fresh"):
        checked("True", {"witness": "top", "of": KEPT})


def test_the_best_cells_need_not_be_a_matching():
    bound = {"fact": "best matching", "of": ["p", "q", "u"]}
    assert checked("True", {"witness": "u", "of": MATCHED}, bound)
    with pytest.raises(InvalidCertificate):
        checked("True", {"witness": "u", "of": KEPT}, bound)


@pytest.mark.parametrize(
    "step",
    [
        {"witness": "v", "of": "over_cells(p, q, size)"},
        {"witness": "v", "of": "best_cells(p, q, block(p))"},
        {"witness": "v", "of": "best_cells(p, q, marked(u))"},
        {"fact": "marked item", "of": ["u"]},
        {"fact": "marked block", "of": ["p"]},
        {"fact": "marked block", "of": ["u & p"]},
        {"fact": "even matching", "of": ["p", "q", "size", "blocks(p)"]},
        {"sum": KEPT, "is": ">=", "given": [], "proof": []},
    ],
)
def test_steps_outside_their_conditions_are_rejected(step):
    with pytest.raises(InvalidCertificate):
        checked("True", {"witness": "u", "of": KEPT}, step)
