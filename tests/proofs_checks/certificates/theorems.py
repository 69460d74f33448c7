"""Theorems on comparing partitions, each as a researcher would first write it.

`true_...` are theorems and `false_...` are not. `benchmarks/theorems.py` times them.
"""

from fractions import Fraction
from functools import reduce
from math import comb, factorial

import exact
import lattice
from exact import Partition, Table, log, sqrt
from exact import adjusted_rand as ari
from exact import conditional_entropy as Hc
from exact import entropy as H
from exact import mutual_information as I
from exact import normalized_mutual_information as nmi
from exact import variation_of_information as vi
from proofs_checks import assume, claim, complements, covers


def K(p):
    return len(p.blocks)


def triangle(d, p, q, r):
    return d(p, r) <= d(p, q) + d(q, r)


def cmi(a, b, c):
    return H(a & c) + H(b & c) - H(a & b & c) - H(c)


def abcd(p, q):
    t = exact.pair_confusion(p, q)
    return t.both, t.only_a, t.only_b, t.neither


def error(p, q):
    return 1 - exact.matching_accuracy(p, q)


def h2(x):
    return 0 if x == 0 or x == 1 else -x * log(x) - (1 - x) * log(1 - x)


def beta_distance(p, q, beta):
    T = exact.tsallis_entropy
    return 2 * T(p & q, beta) - T(p, beta) - T(q, beta)


def true_vi_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """VI obeys all the axioms of a metric."""
    return (
        vi(p, q) >= 0
        and (vi(p, q) == 0) == (p == q)
        and vi(p, q) == vi(q, p)
        and triangle(vi, p, q, r)
    )


def true_vi_at_most_log_n(p: Partition, q: Partition) -> bool:
    """VI is at most log n."""
    return vi(p, q) <= log(p.n)


def true_vi_collinear_with_meet(p: Partition, q: Partition) -> bool:
    """The meet lies on a VI geodesic."""
    return vi(p, q) == vi(p, p & q) + vi(p & q, q)


def true_vi_splitting(p: Partition, q: Partition) -> bool:
    """VI to a refinement is the weighted entropy of the splits."""
    assume(q <= p)
    return vi(p, q) == sum(Fraction(len(b), p.n) * H(q.restrict(b)) for b in p.blocks)


@claim(domain=covers)
def true_vi_one_merge(p: Partition, q: Partition) -> bool:
    """Merging two clusters costs at most one bit."""
    return vi(p, q) <= log(2)


def true_vi_replication(table: Table, k: int) -> bool:
    """VI depends on the proportions alone, not on n."""
    return vi(Table([[k * x for x in row] for row in table.counts])) == vi(table)


def true_normaliser_order(p: Partition, q: Partition) -> bool:
    """MI <= min <= geometric <= arithmetic <= max <= joint entropy."""
    a, b = H(p), H(q)
    return (
        I(p, q) <= min(a, b) <= sqrt(a * b) <= (a + b) / 2 <= max(a, b) <= exact.joint_entropy(p, q)
    )


def true_rajski_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """VI over the joint entropy is a metric."""
    return triangle(exact.normalized_variation_of_information, p, q, r)


def true_nid_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """One minus MI over the larger entropy is a metric."""
    return triangle(lambda a, b: 1 - nmi(a, b, norm="max"), p, q, r)


def true_kraskov_grouping(p: Partition, q: Partition, r: Partition) -> bool:
    """The multi-information of three splits by grouping two."""
    return H(p) + H(q) + H(r) - H(p & q & r) == I(p, q) + I(p & q, r)


def true_v_measure_is_nmi(p: Partition, q: Partition) -> bool:
    """The harmonic mean of h and c is arithmetic NMI."""
    h, c = exact.homogeneity(p, q), exact.completeness(p, q)
    assume(h + c > 0)
    return 2 * h * c / (h + c) == nmi(p, q)


def true_data_processing(p: Partition, q: Partition, r: Partition) -> bool:
    """Coarsening cannot raise MI."""
    assume(q <= r)
    return I(p, r) <= I(p, q)


def true_gacs_korner(p: Partition, q: Partition) -> bool:
    """The entropy of the join is at most MI."""
    return H(p | q) <= I(p, q)


def true_zhang_yeung(a: Partition, b: Partition, c: Partition, d: Partition) -> bool:
    """The first inequality that is not Shannon's."""
    return 2 * I(c, d) <= I(a, b) + I(a, c & d) + 3 * cmi(c, d, a) + cmi(c, d, b)


def true_pinsker(table: Table) -> bool:
    """MI is at least half the squared L1 distance from independence."""
    n = table.n
    l1 = sum(
        abs(Fraction(x, n) - Fraction(table.row_sums[i] * table.column_sums[j], n * n))
        for i, row in enumerate(table.counts)
        for j, x in enumerate(row)
    )
    return I(table) >= l1**2 / 2


def true_dom_refinement_penalty(p: Partition, q: Partition) -> bool:
    """Among pure clusterings the classes themselves have the shortest code Q0."""
    assume(q <= p and q != p)

    def q0(c):
        return Hc(p, c) + sum(log(comb(s + K(p) - 1, K(p) - 1)) for s in c.sizes) / p.n

    return q0(p) <= q0(q)


def false_nmi_sum_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """Often assumed: one minus arithmetic NMI is a metric."""
    return triangle(lambda a, b: 1 - nmi(a, b), p, q, r)


def false_ingleton(a: Partition, b: Partition, c: Partition, d: Partition) -> bool:
    """Ingleton's inequality holds for ranks of subspaces, and not for entropies."""
    return I(a, b) <= cmi(a, b, c) + cmi(a, b, d) + I(c, d)


def false_conditioning_lowers_mi(p: Partition, q: Partition, r: Partition) -> bool:
    """A textbook trap: conditioning lowers MI."""
    return cmi(p, q, r) <= I(p, q)


def false_vi_nearest_in_nats(p: Partition, q: Partition) -> bool:
    """The bound of 2/n bits, misread in nats."""
    assume(p != q)
    return vi(p, q) >= Fraction(2, p.n)


def true_mirkin_formula(table: Table) -> bool:
    """Mirkin by squared counts, and its tie to Rand."""
    m = (
        sum(r * r for r in table.row_sums)
        + sum(c * c for c in table.column_sums)
        - 2 * sum(x * x for row in table.counts for x in row)
    )
    return m == exact.mirkin(table) == table.n * (table.n - 1) * (1 - exact.rand(table))


def true_mirkin_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """The Mirkin distance is a metric."""
    return triangle(exact.mirkin, p, q, r) and (exact.mirkin(p, q) == 0) == (p == q)


def true_jaccard_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """One minus Jaccard is a metric."""
    return triangle(lambda a, b: 1 - exact.jaccard(a, b), p, q, r)


def true_correlation_distance_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """The correlation distance is a metric."""
    return triangle(exact.correlation_distance, p, q, r)


def true_sqrt_dice_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """The root of one minus Dice is a metric."""
    return triangle(lambda a, b: sqrt(1 - exact.dice(a, b)), p, q, r)


def true_dice_relaxed_triangle(p: Partition, q: Partition, r: Partition) -> bool:
    """One minus Dice obeys the triangle inequality up to 3/2."""
    d = lambda a, b: 1 - exact.dice(a, b)
    return d(p, r) <= Fraction(3, 2) * (d(p, q) + d(q, r))


def true_ari_is_kappa(p: Partition, q: Partition) -> bool:
    """ARI is Cohen's kappa of the table of pairs."""
    a, b, c, d = abcd(p, q)
    assume((a + b) * (b + d) + (a + c) * (c + d) > 0)
    return ari(p, q) == Fraction(2 * (a * d - b * c), (a + b) * (b + d) + (a + c) * (c + d))


def true_hubert_arabie_formula(table: Table) -> bool:
    """ARI in binomial coefficients of the table."""
    assume(table.n >= 2)
    t = sum(comb(x, 2) for row in table.counts for x in row)
    a, b = sum(comb(r, 2) for r in table.row_sums), sum(comb(c, 2) for c in table.column_sums)
    e = Fraction(a * b, comb(table.n, 2))
    return ari(table) * (Fraction(a + b, 2) - e) == t - e


def true_warrens_chain(p: Partition, q: Partition) -> bool:
    """Jaccard <= Braun-Blanquet <= Dice <= Ochiai <= Kulczynski <= Simpson."""
    u, v = exact.wallace(p, q), exact.wallace(q, p)
    return (
        exact.jaccard(p, q)
        <= min(u, v)
        <= exact.dice(p, q)
        <= exact.fowlkes_mallows(p, q)
        <= (u + v) / 2
        <= max(u, v)
    )


def true_phi_below_yule(p: Partition, q: Partition) -> bool:
    """Phi is no larger in size than Yule's Q."""
    a, b, c, d = abcd(p, q)
    assume(a * d + b * c > 0)
    return abs(exact.pair_correlation(p, q)) <= abs(Fraction(a * d - b * c, a * d + b * c))


def true_ari_below_rand(p: Partition, q: Partition) -> bool:
    """Correction for chance lowers Rand."""
    return ari(p, q) <= exact.rand(p, q)


def true_ari_at_least_minus_half(p: Partition, q: Partition) -> bool:
    """ARI is at least -1/2."""
    return ari(p, q) >= Fraction(-1, 2)


def false_ari_minimum_given_sizes(p: Partition, q: Partition) -> bool:
    """A guess: with r and s clusters, ARI is least on one row and one column of ones."""
    r, s = K(p), K(q)
    assume(r >= 2 and s >= 2)
    return ari(p, q) >= 1 / (
        1 - Fraction(comb(r + s - 1, 2), 2) * (Fraction(1, comb(r, 2)) + Fraction(1, comb(s, 2)))
    )


def true_rand_zero(p: Partition, q: Partition) -> bool:
    """The index is 0 only for one cluster against singletons."""
    assume(p.n >= 2)
    return (exact.rand(p, q) == 0) == ({p, q} == {Partition.top(p.n), Partition.bottom(p.n)})


def true_romano_quadratic_vi(p: Partition, q: Partition) -> bool:
    """Tsallis VI of order 2 is a multiple of one minus Rand."""
    return beta_distance(p, q, 2) == Fraction(p.n - 1, p.n) * (1 - exact.rand(p, q))


def true_ellerman_subadditive(p: Partition, q: Partition) -> bool:
    """Logical entropy is submodular, so logical MI is not negative."""
    h = exact.logical_entropy
    return h(p & q) + h(p | q) <= h(p) + h(q)


def true_cc_monotone(p: Partition, q: Partition, r: Partition) -> bool:
    """A consistent improvement raises the correlation coefficient."""
    assume(1 < K(p) < p.n and q != r)
    assume(p & q <= r and exact.hamming(p, q) == exact.hamming(p, r) + exact.hamming(r, q))
    return exact.pair_correlation(p, r) > exact.pair_correlation(p, q)


def false_ari_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """Often assumed: one minus ARI is a metric."""
    return triangle(lambda a, b: 1 - ari(a, b), p, q, r)


def false_ari_below_jaccard(p: Partition, q: Partition) -> bool:
    """A natural guess: ARI never exceeds Jaccard."""
    return ari(p, q) <= exact.jaccard(p, q)


def true_chi2_upper(p: Partition, q: Partition) -> bool:
    """Chi squared is at most n (min(K, L) - 1)."""
    return exact.chi_squared(p, q) <= p.n * (min(K(p), K(q)) - 1)


def true_chi2_distance_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """The chi-squared distance is a Frobenius norm, so a metric."""
    d = lambda a, b: sqrt(Fraction(K(a) + K(b), 2) - 1 - exact.chi_squared(a, b) / a.n)
    return triangle(d, p, q, r)


def true_bcubed_rag_bag(m: int) -> bool:
    """A stray item is better in the rag bag than in the clean cluster."""
    assume(m >= 2)
    truth = [0] * m + list(range(1, m + 2))
    return exact.bcubed(truth, [0] * m + [1] * m + [1]) > exact.bcubed(
        truth, [0] * m + [1] * m + [0]
    )


def true_bcubed_precision_one(p: Partition, q: Partition) -> bool:
    """BCubed precision is 1 exactly on refinements."""
    return (exact.bcubed_precision(p, q) == 1) == (q <= p)


def true_error_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """The classification error is a metric."""
    return triangle(error, p, q, r)


def true_van_dongen_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """The split-join distance is a metric."""
    return triangle(exact.split_join, p, q, r)


def true_van_dongen_below_error(p: Partition, q: Partition) -> bool:
    """Normalised van Dongen is at most the classification error."""
    return Fraction(exact.split_join(p, q), 2 * p.n) <= error(p, q)


def true_transfer_few_items(p: Partition, q: Partition) -> bool:
    """The transfer distance is at most 2n - K - L when n <= K + L - 2."""
    assume(p.n <= K(p) + K(q) - 2)
    return exact.matching_distance(p, q) <= 2 * p.n - K(p) - K(q)


def true_mirkin_below_error(p: Partition, q: Partition) -> bool:
    """A transfer changes at most n - 1 pairs."""
    return exact.hamming(p, q) <= (p.n - 1) * exact.matching_distance(p, q)


def true_chi2_bounds_error(p: Partition, q: Partition) -> bool:
    """A chi-squared distance eps below the least share bounds the error by eps times the
    largest."""
    assume(K(p) == K(q))
    eps = K(p) - 1 - exact.chi_squared(p, q) / p.n
    assume(eps <= Fraction(min(p.sizes), p.n))
    return error(p, q) <= eps * Fraction(max(p.sizes), p.n)


def true_fano(p: Partition, q: Partition) -> bool:
    """Conditional entropy is bounded through the error of the best guess."""
    assume(K(p) >= 2)
    e = 1 - exact.purity(p, q)
    return Hc(p, q) <= h2(e) + e * log(K(p) - 1)


def true_cover_hart(p: Partition, q: Partition) -> bool:
    """The Gini error lies between the Bayes error and twice it."""
    e = 1 - exact.purity(p, q)
    return e <= 1 - exact.bcubed_precision(p, q) <= 2 * e


def false_greedy_matching(table: Table) -> bool:
    """A guess: the greedy matching is optimal."""
    rows, columns, total = set(), set(), 0
    for i, j, x in sorted(table.entries(), key=lambda e: -e[2]):
        if i not in rows and j not in columns:
            rows.add(i)
            columns.add(j)
            total += x
    return total == table.n - exact.matching_distance(table)


def true_ari_baseline(p: Partition, q: Partition) -> bool:
    """ARI has mean 0 under permutation."""
    assume(1 < K(p) < p.n)
    return exact.null_mean(ari, p, q) == 0


def true_expected_pairs(p: Partition, q: Partition) -> bool:
    """The mean number of shared pairs is AB/M."""
    assume(p.n >= 2)
    return exact.null_mean(exact.shared_pairs, p, q) == Fraction(
        exact.size(p) * exact.size(q), comb(p.n, 2)
    )


def true_albatineh(p: Partition, q: Partition) -> bool:
    """Rand, Hubert and Dice coincide after correction for chance."""
    assume(1 < K(p) < p.n)
    return (
        exact.adjusted(exact.rand, p, q)
        == exact.adjusted(exact.hubert_gamma, p, q)
        == exact.adjusted(exact.dice, p, q)
        == ari(p, q)
    )


def true_ami_at_most_one(p: Partition, q: Partition) -> bool:
    """AMI is at most 1."""
    return exact.adjusted_mutual_information(p, q) <= 1


def true_emi_bound(p: Partition, q: Partition) -> bool:
    """Expected MI is at most log((n + KL - K - L)/(n - 1))."""
    assume(p.n >= 2)
    return exact.expected_mutual_information(p, q) <= log(
        Fraction(p.n + K(p) * K(q) - K(p) - K(q), p.n - 1)
    )


def false_ami_split_monotone(p: Partition, q: Partition, r: Partition) -> bool:
    """A natural guess: a perfect split never lowers AMI."""
    assume(1 < K(p) < p.n and r < q and p & q == p & r)
    return exact.adjusted_mutual_information(p, r) >= exact.adjusted_mutual_information(p, q)


def true_semimodular_rank(p: Partition, q: Partition) -> bool:
    """The rank of the partition lattice is submodular."""
    return exact.rank(p & q) + exact.rank(p | q) <= exact.rank(p) + exact.rank(q)


def true_semimodular_covers(p: Partition, q: Partition) -> bool:
    """If p covers the meet, the join covers q."""
    assume(p in lattice.upper_covers(p & q))
    return (p | q) in lattice.upper_covers(q)


def true_complement_exists(p: Partition) -> bool:
    """Every partition has a complement."""
    return any(lattice.are_complements(p, q) for q in lattice.partitions(p.n))


@claim(domain=complements)
def true_complement_blocks(p: Partition, q: Partition) -> bool:
    """Complements have at most n + 1 blocks between them, and KL >= n."""
    return K(p) + K(q) <= p.n + 1 and K(p) * K(q) >= p.n


def true_modular_elements(p: Partition, q: Partition) -> bool:
    """A partition with one non-singleton block is modular."""
    assume(sum(1 for s in p.sizes if s > 1) <= 1)
    return exact.rank(p & q) + exact.rank(p | q) == exact.rank(p) + exact.rank(q)


def true_boorman_arabie_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """K + L - 2 blocks(join) is a metric."""
    return triangle(lambda a, b: K(a) + K(b) - 2 * K(a | b), p, q, r)


def true_boorman_lattice_moves(p: Partition, q: Partition) -> bool:
    """The fewest merges and splits go by the join."""
    return lattice.distance(p, q, "rank") == K(p) + K(q) - 2 * K(p | q)


def true_mobius(p: Partition) -> bool:
    """The Mobius value up to the top is a signed factorial."""
    return lattice.mobius(p, Partition.top(p.n)) == (-1) ** (K(p) - 1) * factorial(K(p) - 1)


def false_modular_law(p: Partition, q: Partition, r: Partition) -> bool:
    """A natural guess: the partition lattice is modular."""
    assume(p <= r)
    return p | (q & r) == (p | q) & r


def true_simovici_metric(p: Partition, q: Partition, r: Partition, beta: Fraction) -> bool:
    """The beta-entropy distance is a metric for every beta >= 1."""
    assume(beta >= 1)
    return triangle(lambda a, b: beta_distance(a, b, beta), p, q, r)


def true_gower_legendre_family(p: Partition, q: Partition, r: Partition, theta: Fraction) -> bool:
    """One minus a/(a + theta (b + c)) is a metric for theta >= 1."""
    assume(theta >= 1 and min(exact.size(p), exact.size(q), exact.size(r)) > 0)
    d = lambda x, y: (
        theta * exact.hamming(x, y) / (exact.shared_pairs(x, y) + theta * exact.hamming(x, y))
    )
    return triangle(d, p, q, r)


def false_tsallis_half_metric(p: Partition, q: Partition, r: Partition) -> bool:
    """The beta-entropy metric carried below 1, to beta = 1/2."""
    return triangle(lambda a, b: beta_distance(a, b, Fraction(1, 2)), p, q, r)


def true_best_member(members: list[Partition], c: Partition) -> bool:
    """The best member is a 2(1 - 1/m) approximation of the median."""
    cost = lambda x: sum(exact.hamming(x, m) for m in members)
    return min(cost(m) for m in members) <= 2 * (1 - Fraction(1, len(members))) * cost(c)


def true_median_pareto(members: list[Partition]) -> bool:
    """A median keeps every unanimous pair."""
    cost = lambda x: sum(exact.hamming(x, m) for m in members)
    median = min(lattice.partitions(members[0].n), key=cost)
    return reduce(lambda a, b: a & b, members) <= median
