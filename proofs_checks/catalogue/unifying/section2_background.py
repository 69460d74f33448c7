"""Section II: the two families of measures, from single items and from pairs."""

from fractions import Fraction
from math import comb

from exact import (
    Partition,
    Table,
    adjusted_rand,
    fowlkes_mallows,
    jaccard,
    log,
    mutual_information,
    null_mean,
    rand,
    shared_pairs,
    size,
    sqrt,
    variation_of_information,
)
from exact.table.enumeration import Shape
from proofs_checks import assume, claim
from proofs_checks.catalogue.unifying.brute import MOST_SHUFFLED, mean, permuted, sorted_pairs
from proofs_checks.catalogue.unifying.notation import (
    agree,
    eq7,
    pair_table,
    pair_totals,
    total_if_occupied,
)


def chance_of_agreement(table: Table) -> Fraction:
    """Pr(agree): the share of pairs that both partitions join or both separate."""
    both, _, _, neither = sorted_pairs(table)
    return Fraction(both + neither, comb(table.n, 2))


@claim(id="unifying.entropies", place="Section II.2", symmetric=True, n=6)
def mi_from_entropies(table: Table) -> bool:
    """MI = Σ p_ij·log(p_ij/(p_i·p_j)) equals H(A) + H(B) − H(A,B), and VI = H(A) + H(B) − 2·MI."""
    mi = total_if_occupied(table, lambda cell: cell.p * log(cell.p / cell.q))
    marginal = table.rows.entropy + table.columns.entropy
    return (
        agree("H(A) + H(B) − H(A,B)", marginal - table.cells.entropy, mi)
        and agree("MI", mutual_information(table), mi)
        and agree("VI", variation_of_information(table), marginal - 2 * mi)
    )


@claim(id="unifying.pair_counts", place="Section II.3, Eqs 1 to 4", symmetric=True, n=6)
def indices_from_four_numbers(table: Table) -> bool:
    """M − A − B + T pairs are separated by both partitions. RI = (M − A − B + 2T)/M,
    Jaccard = T/(A + B − T) and Fowlkes–Mallows = √(T²/AB).
    """
    a, b, t, m = pair_totals(table)
    return (
        agree("the pairs", pair_table(table), [t, a - t, b - t, m - a - b + t])
        and (m == 0 or agree("RI", rand(table), (t + (m - a - b + t)) / m))
        and (a + b == 0 or agree("Jaccard", jaccard(table), t / (a + b - t)))
        and (a * b == 0 or agree("Fowlkes–Mallows", fowlkes_mallows(table), sqrt(t / a * t / b)))
    )


@claim(id="unifying.pair_counts.counted", place="Section II.3, Eqs 1 to 4", symmetric=True, n=6)
def pairs_sorted_one_by_one(table: Table) -> bool:
    """Sorted one by one, T pairs are joined by both partitions, A − T and B − T by just one, and
    M − A − B + T by neither.
    """
    a, b, t, m = pair_totals(table)
    return agree("the pairs", sorted_pairs(table), (t, a - t, b - t, m - a - b + t))


@claim(id="unifying.expected_pairs", place="Section II.3", n=6)
def mean_of_shared_pairs(a: Shape, b: Shape) -> bool:
    """With both lists of block sizes fixed and the items shuffled, E[T] = AB/M."""
    p, q = Partition.from_shape(a), Partition.from_shape(b)
    assume(p.n > 1)
    return agree("E[T]", null_mean(shared_pairs, p, q), Fraction(size(p) * size(q), comb(p.n, 2)))


@claim(id="unifying.expected_pairs.counted", place="Section II.3", n=6, limit=MOST_SHUFFLED)
def mean_over_every_shuffle(a: Shape, b: Shape) -> bool:
    """With the pairs sorted one by one in every shuffle of the items, the mean of T is AB/M."""
    assume(sum(a) > 1)
    law = permuted(a, b)
    in_a, in_b, _, m = pair_totals(law[0][0])
    return agree("E[T]", mean(law, lambda table: sorted_pairs(table)[0]), in_a * in_b / m)


@claim(id="unifying.ari_probability", place="Section II.3", symmetric=True, n=6)
def ari_from_probabilities(table: Table) -> bool:
    """RI = Pr(agree), and ARI = (Pr(agree) − Pr₀(agree))/(1 − Pr₀(agree)), where Pr₀ is the chance
    that a pair agrees if the two partitions join it independently.
    """
    assume(table.n > 1)
    a, b, _, m = pair_totals(table)
    observed, independent = pair_table(table), eq7(a / m, b / m)
    chance, baseline = (observed[0] + observed[3]) / m, independent[0] + independent[3]
    assume(baseline != 1)
    adjusted = (chance - baseline) / (1 - baseline)
    return agree("RI", rand(table), chance) and agree("ARI", adjusted_rand(table), adjusted)


@claim(id="unifying.ari_probability.counted", place="Section II.3", n=6, limit=MOST_SHUFFLED)
def ari_from_shuffles(a: Shape, b: Shape) -> bool:
    """RI = Pr(agree), and ARI = (Pr(agree) − Pr₀(agree))/(1 − Pr₀(agree)), where Pr₀ is the chance
    that a pair agrees when the items are shuffled.
    """
    assume(sum(a) > 1)
    law = permuted(a, b)
    baseline = mean(law, chance_of_agreement)
    assume(baseline != 1)
    return all(
        agree("RI", rand(table), chance := chance_of_agreement(table))
        and agree("ARI", adjusted_rand(table), (chance - baseline) / (1 - baseline))
        for table, _ in law
    )
