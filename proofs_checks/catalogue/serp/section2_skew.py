"""False merges in the head, which is the one largest cluster, and in the tail."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from math import comb

import exact
from exact import Partition, size
from exact.table.enumeration import partitions
from proofs_checks import Shape, assume, claim, comparable, exhibit, note
from proofs_checks.catalogue.enumerations import joined
from proofs_checks.catalogue.serp.brute import agree, arrangements
from proofs_checks.catalogue.serp.section1_permutation_model import cell_variance, expected_pairs

_SKEW = "Type I Pairwise Error Inflation in Skewed Partitions"


def like_errors(u: Partition) -> Iterator[tuple[Partition, Partition]]:
    """Two coarsenings with equally many false pairs: all at the head, and all within the tail."""
    assume(len(u.shape) > 1 and u.shape[0] > u.shape[1])
    head = next(set(block) for block in u.blocks if len(block) == u.shape[0])
    errors = {v: joined(v) - joined(u) for v in partitions(u.n) if u < v}
    at_head = [v for v, false in errors.items() if all(head & set(pair) for pair in false)]
    in_tail = [v for v, false in errors.items() if not any(head & set(pair) for pair in false)]
    alike = [(v, w) for v, w in product(at_head, in_tail) if len(errors[v]) == len(errors[w])]
    assume(alike)
    for v, w in alike:
        exhibit(partitions=[u, v, w])
        note("false pairs in each", len(errors[v]))
        yield v, w


def _merged(v: Partition, x: int, y: int) -> Partition:
    """The blocks of two items, numbered from 0, made one."""
    return Partition.from_labels([v.labels[x] if k == v.labels[y] else k for k in v.labels])


@claim(id="serp.head", place=_SKEW)
def pairs_of_one_head(shape: Shape) -> bool:
    """One cluster of αN items among singletons joins (α²N² − αN)/2 pairs."""
    u = Partition.from_shape(shape)
    n, head = u.n, u.n - (len(shape) - 1)
    assume(shape[0] == head)
    alpha = Fraction(head, n)
    return agree("S_A", size(u), (alpha**2 * n**2 - alpha * n) / 2)


@claim(id="serp.tail_merge", place=_SKEW, symmetric=True, n=5, limit=6)
def merging_strangers_leaves_t(u: Partition, v: Partition, pair: Partition) -> bool:
    """If V merges two singletons that lie in different clusters of U, then T does not change."""
    # `pair` joins just those two items. They are singletons of V if its join with V adds one pair.
    assume(size(pair) == 1 and size(u & pair) == size(v & pair) == 0)
    assume(size(v | pair) == size(v) + 1)
    return exact.shared_pairs(u, v | pair) == exact.shared_pairs(u, v)


@claim(id="serp.tail_merge.counted", place=_SKEW, symmetric=True, n=6)
def merging_each_two_strangers(u: Partition, v: Partition) -> bool:
    """Tried for each two singletons of V in different clusters of U, a merge leaves T as it is."""
    alone = [x for x, label in enumerate(v.labels) if v.labels.count(label) == 1]
    strangers = [(x, y) for x, y in combinations(alone, 2) if u.labels[x] != u.labels[y]]
    assume(strangers)
    before = exact.shared_pairs(u, v)
    return all(exact.shared_pairs(u, _merged(v, x, y)) == before for x, y in strangers)


@claim(id="serp.head_merge", place=_SKEW, symmetric=True, n=5, limit=6)
def head_shifts_the_baseline(u: Partition, at_head: Partition, in_tail: Partition) -> bool:
    """Merging a singleton into the head shifts E[T] = AB/M more than merging two singletons does.

    The source says "dramatically". The factor is the size of the head, which is the number of
    pairs that the first merge adds. Nothing else about the two merges matters.
    """
    head = u.shape[0]
    assume(head > 1 and size(in_tail) == size(u) + 1 and size(at_head) == size(u) + head)
    large, small = (expected_pairs(u, v) - expected_pairs(u, u) for v in (at_head, in_tail))
    return large == head * small and large > small


@claim(id="serp.head_merge.counted", place=_SKEW, symmetric=True, n=6)
def merging_into_the_head_shifts_the_mean(u: Partition) -> bool:
    """Over all arrangements, merging a singleton into a head of k items shifts the mean of T by k
    times as much as merging two singletons does."""
    assume(u.shape[0] > 1 and u.shape.count(1) > 1)
    x, y, *_ = (x for x, label in enumerate(u.labels) if u.labels.count(label) == 1)
    head = u.labels.index(max(u.labels, key=u.labels.count))
    before, *after = (
        arrangements(u.shape, v.shape).mean_of_t for v in (u, _merged(u, x, head), _merged(u, x, y))
    )
    at_head, in_tail = (mean - before for mean in after)
    return in_tail > 0 and at_head == u.shape[0] * in_tail


@claim(id="serp.cell_scaling", place=_SKEW)
def variance_in_head_and_tail() -> bool:
    """The printed Var(C_ij) grows like N if both margins do, and is ≈ ab/N if both are fixed."""
    import sympy

    n, a, b = sympy.symbols("N a b", positive=True)
    head = sympy.limit(cell_variance(a * n, b * n, n) / n, n, sympy.oo)
    tail = sympy.limit(cell_variance(a, b, n) / (a * b / n), n, sympy.oo)
    return bool(sympy.expand(head - a * (1 - a) * b * (1 - b)) == 0 and tail == 1)


@claim(id="serp.pair_bias", place=_SKEW, symmetric=True, n=7, refuted_at=6, erratum="false result")
def ari_spares_the_head(u: Partition) -> bool:
    """ARI punishes identical false pairs more in the tail than in the head. (The article says this
    of "standard chance-corrected metrics". We read "identical" as equally many.)
    """
    for v, w in like_errors(u):
        note("ARI, with the errors at the head", at_head := exact.adjusted_rand(u, v))
        note("ARI, with the errors in the tail", in_tail := exact.adjusted_rand(u, w))
        if not in_tail < at_head:
            return False
    return True


@claim(id="serp.pair_bias.ami", place=_SKEW, n=6)
def ami_spares_the_head() -> bool:
    """AMI does behave as the article says on that example: against 123|4|5|6, it scores the three
    false pairs of 123|456 lower than those of 1234|5|6.
    """
    u, v, w = map(Partition.parse, ("123|4|5|6", "1234|5|6", "123|456"))
    note("AMI, with the errors at the head", at_head := exact.adjusted_mutual_information(u, v))
    note("AMI, with the errors in the tail", in_tail := exact.adjusted_mutual_information(u, w))
    return bool(in_tail < at_head)


@claim(id="serp.pair_bias.corrected", place=_SKEW, domain=comparable, symmetric=True, n=6)
def pair_indices_only_count(u: Partition, v: Partition) -> bool:
    """After false merges that add f pairs, wherever they lie, Rand is 1 − f/M, Mirkin is 2f,
    Wallace's T/A is 1, and ARI is 2A(M − A − f)/(2A(M − A − f) + fM).
    """
    in_a, total, false = size(u), comb(u.n, 2), size(v) - size(u)
    assume(in_a > 0 and false > 0)
    excess = 2 * in_a * (total - in_a - false)
    return (
        exact.rand(u, v) == 1 - Fraction(false, total)
        and exact.mirkin(u, v) == 2 * false
        and exact.wallace(u, v) == 1
        and exact.adjusted_rand(u, v) == Fraction(excess, excess + false * total)
    )
