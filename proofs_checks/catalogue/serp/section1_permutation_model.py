"""The contingency table, the law of a cell, and the mean of T, which the source calls P_UV."""

from fractions import Fraction
from itertools import combinations
from math import comb

from more_itertools import ilen

from exact import Partition, Table, null_mean, shared_pairs, size
from proofs_checks import Shape, assume, claim
from proofs_checks.catalogue.enumerations import joined
from proofs_checks.catalogue.serp.brute import agree, arrangements

_GEOMETRY = "The Geometry of SERP Overlap Contingency Tables"
_CELL = "Univariate Marginal Distribution of Intersections"
_MEAN = "Derivation of the Expected Pairwise Matching Term"


def cell_variance(a: Fraction, b: Fraction, n: Fraction) -> Fraction:
    """Var(C_ij), as printed. It takes symbols too."""
    return a * b * (n - a) * (n - b) / (n**2 * (n - 1))


def expected_pairs(u: Partition, v: Partition) -> Fraction:
    """E[T] = AB/M, as printed."""
    return Fraction(size(u) * size(v), comb(u.n, 2))


def _subsets(n: int, k: int) -> int:
    """C(n, k), by counting."""
    return ilen(combinations(range(n), k))


@claim(id="serp.margins", place=_GEOMETRY, symmetric=True, n=6)
def margins_are_cluster_sizes(u: Partition, v: Partition) -> bool:
    """The rows and columns of C_ij = |u_i ∩ v_j| add up to the cluster sizes, and those to N."""
    table = [[len(set(row) & set(column)) for column in v.blocks] for row in u.blocks]
    a, b = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))
    sizes = [len(block) for block in (*u.blocks, *v.blocks)]
    return a + b == sizes and sum(a) == sum(b) == u.n


@claim(id="serp.cell", place=_CELL, n=6)
def cell_is_hypergeometric(rows: Shape, columns: Shape) -> bool:
    """A cell has the law C(b, k)·C(N − b, a − k)/C(N, a), the mean ab/N and the variance
    ab(N − a)(N − b)/(N²(N − 1)).
    """
    model = arrangements(rows, columns)
    n = model.n
    assume(n > 1)
    for i, j in model.cells:
        a, b, law = rows[i], columns[j], model.law((i, j))
        printed = {k: Fraction(comb(b, k) * comb(n - b, a - k), comb(n, a)) for k in range(a + 1)}
        mean = sum(k * p for k, p in law.items())
        variance = sum((k - mean) ** 2 * p for k, p in law.items())
        if not (
            agree("the law", law, {k: p for k, p in printed.items() if p})
            and agree("the mean", mean, Fraction(a * b, n))
            and agree("the variance", variance, cell_variance(*map(Fraction, (a, b, n))))
        ):
            return False
    return True


@claim(id="serp.pairs", place=_MEAN, symmetric=True, n=6)
def cells_give_shared_pairs(u: Partition, v: Partition) -> bool:
    """The pairs that the meet of the partitions joins number Σ C(C_ij, 2) = ½·Σ C_ij·(C_ij − 1)."""
    table = Table.from_labels(u, v)
    halved = Fraction(sum(count * (count - 1) for _, _, count in table.entries()), 2)
    return size(u & v) == sum(comb(count, 2) for _, _, count in table.entries()) == halved


@claim(id="serp.pairs.counted", place=_MEAN, symmetric=True, n=6)
def cells_count_shared_pairs(u: Partition, v: Partition) -> bool:
    """Counted one by one, the pairs that both partitions join number Σ C(C_ij, 2)."""
    counts = [count for row in Table.from_labels(u, v).counts for count in row]
    return len(joined(u) & joined(v)) == sum(comb(count, 2) for count in counts)


@claim(id="serp.absorption", place=_MEAN, n=10, limit=18)
def absorption(n: int) -> bool:
    """k(k − 1)·C(b, k) = b(b − 1)·C(b − 2, k − 2), for 2 ≤ k ≤ b."""
    assume(n > 1)
    return all(
        k * (k - 1) * _subsets(n, k) == n * (n - 1) * comb(n - 2, k - 2) for k in range(2, n + 1)
    )


@claim(id="serp.vandermonde", place=_MEAN, n=10, limit=18)
def vandermonde(n: int) -> bool:
    """Σ_m C(b − 2, m)·C(N − b, a − 2 − m) = C(N − 2, a − 2), for a and b from 2 to N."""
    assume(n > 1)
    return all(
        sum(comb(b - 2, m) * comb(n - b, a - 2 - m) for m in range(min(a, b) - 1))
        == _subsets(n - 2, a - 2)
        for a in range(2, n + 1)
        for b in range(2, n + 1)
    )


@claim(id="serp.ratio", place=_MEAN, n=10, limit=18)
def ratio_of_binomials(n: int) -> bool:
    """C(N − 2, a − 2)/C(N, a) = a(a − 1)/(N(N − 1)), for a from 2 to N."""
    assume(n > 1)
    return all(
        Fraction(_subsets(n - 2, a - 2), _subsets(n, a)) == Fraction(a * (a - 1), n * (n - 1))
        for a in range(2, n + 1)
    )


@claim(id="serp.cell_pairs", place=_MEAN, n=6)
def mean_pairs_in_a_cell(rows: Shape, columns: Shape) -> bool:
    """E[C(C_ij, 2)] = C(a_i, 2)·C(b_j, 2)/C(N, 2). (We break all other clusters into singletons,
    which leaves this cell as it is, and the only one with pairs.)
    """
    u, v = Partition.from_shape(rows), Partition.from_shape(columns)
    a, b = rows[0], columns[0]
    assume(u.n > 1 and size(u) == comb(a, 2) and size(v) == comb(b, 2))
    printed = Fraction(comb(a, 2) * comb(b, 2), comb(u.n, 2))
    return bool(null_mean(shared_pairs, u, v) == printed)


@claim(id="serp.cell_pairs.counted", place=_MEAN, n=6)
def mean_pairs_in_each_cell(rows: Shape, columns: Shape) -> bool:
    """Over all arrangements, each cell has on average C(a_i, 2)·C(b_j, 2)/C(N, 2) pairs."""
    model = arrangements(rows, columns)
    assume(model.n > 1)
    return all(
        agree(
            "the mean",
            sum(comb(k, 2) * p for k, p in model.law((i, j)).items()),
            Fraction(comb(rows[i], 2) * comb(columns[j], 2), comb(model.n, 2)),
        )
        for i, j in model.cells
    )


@claim(id="serp.mean", place=_MEAN, symmetric=True, n=6)
def mean_of_shared_pairs(u: Partition, v: Partition) -> bool:
    """E[T] = AB/M, where A = Σ C(a_i, 2), B = Σ C(b_j, 2) and M = C(N, 2)."""
    assume(u.n > 1)
    return bool(null_mean(shared_pairs, u, v) == expected_pairs(u, v))


@claim(id="serp.mean.counted", place=_MEAN, symmetric=True, n=6)
def mean_over_all_arrangements(u: Partition, v: Partition) -> bool:
    """Over all arrangements, taken one by one, the mean of T is AB/M."""
    assume(u.n > 1)
    return agree("E[T]", arrangements(u.shape, v.shape).mean_of_t, expected_pairs(u, v))
