"""Claims that between them use each rule that has an export. tools/check_lean.py runs Lean."""

from fractions import Fraction

import exact
import lattice
from exact import Partition, entropy, hamming, log, mutual_information, size
from exact import variation_of_information as vi
from proofs_checks import assume, check, claim, every_weight
from proofs_checks.catalogue import catalogue
from proofs_checks.certificates import check_certificate
from proofs_checks.certificates.theorems import Theorem
from proofs_checks.proving import with_proof

_THEOREMS = """
    vi_metric vi_at_most_log_n vi_collinear_with_meet normaliser_order rajski_metric nid_metric
    kraskov_grouping v_measure_is_nmi data_processing gacs_korner mirkin_formula mirkin_metric
    jaccard_metric dice_relaxed_triangle ari_is_kappa hubert_arabie_formula warrens_chain
    ari_below_rand romano_quadratic_vi ellerman_subadditive semimodular_rank semimodular_covers
    boorman_arabie_metric boorman_lattice_moves vi_splitting
"""
THEOREMS = _THEOREMS.split()
CATALOGUE = ["paths.prop11.all_weights", "paths.prop12.all_weights", "paths.eq3"]


def names_that_lean_has(fun: Partition, pairs: Partition, i: Partition) -> bool:
    return hamming(fun, i) <= hamming(fun, pairs) + hamming(pairs, i)


def a_negative_difference(p: Partition, k: int) -> bool:
    assume(k > p.n)
    return p.n - k <= -1 and size(p) - k * k < 0


def along_a_chain(p: Partition, q: Partition, r: Partition) -> bool:
    assume(p <= q <= r)
    return exact.jaccard(p, r) <= exact.jaccard(p, q) and exact.rand(p, r) <= exact.rand(q, r)


def at_the_ends(p: Partition) -> bool:
    top, bottom = Partition.top(p.n), Partition.bottom(p.n)
    is_one_item = (top == bottom) == (p.n == 1)
    return is_one_item and 2 * (hamming(p, top) + hamming(p, bottom)) == p.n * (p.n - 1)


def a_whole_pair(p: Partition, q: Partition) -> bool:
    assume(p < q)
    return hamming(p, q) >= 1 and size(p) + 1 <= Fraction(p.n * (p.n - 1), 2)


def a_divisor_in_factors(p: Partition, q: Partition) -> bool:
    assume(size(p) * size(q) > 0)
    return Fraction(size(p & q) ** 2, size(p) * size(q)) <= 1


def hans_inequality(a: Partition, b: Partition, c: Partition, d: Partition) -> bool:
    triples = (a & b & c, a & b & d, a & c & d, b & c & d)
    return 3 * entropy(a & b & c & d) <= sum(map(entropy, triples))


def in_bits(p: Partition, q: Partition, r: Partition) -> bool:
    return vi(p, r, base=2) <= vi(p, q, base=2) + vi(q, r, base=2)


def with_a_logarithm(p: Partition, q: Partition) -> bool:
    assume(p < q)
    return mutual_information(p, q) < entropy(p) <= log(Fraction(3 * p.n, 2))


def for_every_share(p: Partition, q: Partition, t: Fraction) -> bool:
    assume(0 <= t <= 1)
    return mutual_information(p, q) <= t * entropy(p) + (1 - t) * entropy(q)


def a_root_of_a_metric(p: Partition, q: Partition, r: Partition) -> bool:
    return exact.sqrt(hamming(p, r)) <= exact.sqrt(hamming(p, q)) + exact.sqrt(hamming(q, r))


def sums_of_sizes(p: Partition) -> bool:
    one_block = sum(s * s + 1 for s in Partition.top(p.n).sizes) == p.n**2 + 1
    return one_block and sum(s + 1 for s in p.sizes) == p.n + len(p.blocks)


def by_size(p: Partition, q: Partition) -> bool:
    return lattice.distance(p, q, "size") == hamming(p, q)


@claim(over={"f": every_weight("preserving", "supermodular")})
def the_meet_is_nearer(p: Partition, q: Partition, f) -> bool:
    return f(p) - f(p & q) <= f(p | q) - f(q)


def jaccard_below_dice(p: Partition, q: Partition) -> bool:
    return exact.jaccard(p, q) <= exact.dice(p, q)


def on_a_meet(p: Partition, q: Partition, r: Partition) -> bool:
    return exact.jaccard(p, q & r) <= exact.dice(p, q & r)


VARIANTS = [
    *(names_that_lean_has, a_negative_difference, along_a_chain, at_the_ends, a_whole_pair),
    *(a_divisor_in_factors, hans_inequality, in_bits, with_a_logarithm, for_every_share),
    *(a_root_of_a_metric, sums_of_sizes, by_size, the_meet_is_nearer),
]


def certificate_of(stated):
    verdict = with_proof(check(catalogue().get(stated, stated), n=3), 3)
    assert verdict.certificate, verdict.reason
    return verdict.certificate


def with_a_lemma():
    """The search needs no lemma here, so the step is put in front of its proof."""
    lemma, document = (certificate_of(x).to_json() for x in (jaccard_below_dice, on_a_meet))
    step = {"lemma": 0, "of": {"p": "p", "q": "q & r"}, "proof": document["proofs"][0]}
    document |= {"lemmas": [{key: lemma[key] for key in ("statement", "proofs")}]}
    document |= {"proofs": [[step]]}
    return Theorem(document, check_certificate(document))
