"""The algorithm, and the guarantee with which the source ends."""

import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import comb, factorial
from typing import NamedTuple

from exact import Partition, Real, Table, log, null_mean, shared_pairs, size, sqrt
from proofs_checks import assume, claim, comparable, note
from proofs_checks.catalogue.enumerations import joined
from proofs_checks.catalogue.serp.brute import agree, arrangements
from proofs_checks.catalogue.serp.section1_permutation_model import expected_pairs
from proofs_checks.catalogue.serp.section2_skew import like_errors
from proofs_checks.catalogue.serp.section3_variance import corrected_variance, falling, tuples

_ALGORITHM = "Computational Complexity and Pseudo-Algorithm"
_LOGARITHMS = "Logarithmic Factorial Mapping"

guarantee_claim = partial(claim, place="Last paragraph", symmetric=True)


class Output(NamedTuple):
    """T with its mean and its variance."""

    pairs: int | Fraction
    mean: Fraction
    variance: Fraction


def engine(u: Partition, v: Partition) -> Output:
    """The Skew-Invariant Permutation Expectation Engine, step by step, in exact arithmetic."""
    n = u.n
    a, b, sparse = u.sizes, v.sizes, Table.from_labels(u, v).entries()
    s_a2, s_b2 = (sum(Fraction(x * (x - 1), 2) for x in side) for side in (a, b))
    s_a3, s_b3 = (sum(x * (x - 1) * (x - 2) for x in side) for side in (a, b))
    s_a4, s_b4 = (sum(x * (x - 1) * (x - 2) * (x - 3) for x in side) for side in (a, b))
    p_uv = sum(Fraction(x * (x - 1), 2) for _, _, x in sparse)
    e_p = s_a2 * s_b2 / Fraction(n * (n - 1), 2)
    term1 = 2 * s_a2 * s_b2
    term2 = Fraction(4 * s_a3 * s_b3, n * (n - 1) * (n - 2))
    term3 = Fraction(s_a4 * s_b4, n * (n - 1) * (n - 2) * (n - 3))
    return Output(p_uv, e_p, term1 + term2 + term3 - e_p * e_p)


def _by_enumeration(u: Partition, v: Partition) -> Output:
    model = arrangements(u.shape, v.shape)
    return Output(len(joined(u) & joined(v)), model.mean_of_t, model.variance_of_t)


def _z_is_invariant(u: Partition, moments: Callable[[Partition, Partition], Output]) -> bool:
    def z(v: Partition) -> Real:
        pairs, mean, variance = moments(u, v)
        return (pairs - mean) / sqrt(variance)

    for v, w in like_errors(u):
        note("Z, with the errors at the head", at_head := z(v))
        note("Z, with the errors in the tail", in_tail := z(w))
        if at_head != in_tail:
            return False
    return True


@claim(id="serp.sparse", place="Sparse Coordinate Pairwise Accumulation", symmetric=True, n=6)
def non_zero_cells_suffice(table: Table) -> bool:
    """The non-zero cells are enough to give T, and there are at most N of them."""
    everywhere = sum(comb(count, 2) for row in table.counts for count in row)
    sparse = sum(comb(count, 2) for _, _, count in table.entries())
    return sparse == everywhere and table.cells.blocks <= table.n


@claim(id="serp.overflow", place=_LOGARITHMS)
def factorials_overflow() -> bool:
    """N! overflows a 64-bit float for N > 1000.

    Factorials increase, so it is enough that the first of these does.
    """
    return factorial(1001) > int(sys.float_info.max)


@claim(id="serp.log_gamma", place=_LOGARITHMS, n=12, limit=200)
def binomials_by_log_gamma(n: int) -> bool:
    """ln C(n, k) = ln Γ(n + 1) − ln Γ(k + 1) − ln Γ(n − k + 1)."""
    import sympy

    row = [1]
    for _ in range(n):
        row = [left + right for left, right in zip([0, *row], [*row, 0], strict=True)]
    log_gamma = {x: log(int(sympy.gamma(x))) for x in range(1, n + 2)}
    return all(
        log(entry) == log_gamma[n + 1] - log_gamma[k + 1] - log_gamma[n - k + 1]
        for k, entry in enumerate(row)
    )


@claim(id="serp.algorithm.mean", place=_ALGORITHM, symmetric=True, n=6)
def engine_gives_the_mean(u: Partition, v: Partition) -> bool:
    """Steps 5 and 6 of the algorithm give T and E[T]."""
    assume(u.n >= 4)
    return engine(u, v)[:2] == (shared_pairs(u, v), null_mean(shared_pairs, u, v))


@claim(id="serp.algorithm.mean.counted", place=_ALGORITHM, symmetric=True, n=6)
def engine_gives_the_counted_mean(u: Partition, v: Partition) -> bool:
    """Steps 5 and 6 give T as counted pair by pair, and its mean over all arrangements."""
    assume(u.n >= 4)
    return agree("T and E[T]", _by_enumeration(u, v)[:2], engine(u, v)[:2])


@claim(
    id="serp.algorithm.variance",
    place=_ALGORITHM,
    symmetric=True,
    n=6,
    refuted_at=4,
    erratum="false result",
    corrected_by="serp.variance.corrected",
)
def engine_gives_the_variance(u: Partition, v: Partition) -> bool:
    """For N ≥ 4, step 7 of the algorithm gives Var(T)."""
    assume(u.n >= 4)
    return agree("Var(T)", _by_enumeration(u, v).variance, engine(u, v).variance)


@guarantee_claim(id="serp.invariance", n=7, refuted_at=6, erratum="false result")
def z_is_invariant(u: Partition) -> bool:
    """Z, with the true variance, punishes equally many false pairs equally in head and tail."""
    return _z_is_invariant(u, _by_enumeration)


@guarantee_claim(
    id="serp.invariance.printed_variance",
    n=7,
    refuted_at=6,
    erratum="false result",
    corrected_by="serp.invariance.corrected",
)
def printed_z_is_invariant(u: Partition) -> bool:
    """Z, with the printed variance, punishes equally many false pairs equally in head and tail."""
    return _z_is_invariant(u, engine)


def _numerator(u: Partition, v: Partition) -> Fraction:
    return size(u & v) - expected_pairs(u, v)


@guarantee_claim(id="serp.invariance.corrected", n=5, limit=6)
def only_the_variance_sees_the_place(u: Partition, v: Partition, w: Partition) -> bool:
    """If two coarsenings of U have equally many false pairs, their Z have the same numerator. Their
    variances differ by a₃/(N)₃ − 4(A² − A − a₃)/(N)₄ for each unit by which their b₃ differ, so Z
    is invariant among coarsenings that also join equally many triples.
    """
    assume(u <= v and u <= w and size(v) == size(w) and u.n >= 4)
    n, in_a, a3 = u.n, size(u), tuples(u.shape, 3)
    slope = Fraction(a3, falling(n, 3)) - Fraction(4 * (in_a**2 - in_a - a3), falling(n, 4))
    gap = corrected_variance(u.shape, v.shape) - corrected_variance(u.shape, w.shape)
    triples = tuples(v.shape, 3) - tuples(w.shape, 3)
    return _numerator(u, v) == _numerator(u, w) and gap == slope * triples


@guarantee_claim(id="serp.invariance.numerator", domain=comparable, n=6)
def numerator_is_invariant(u: Partition, v: Partition) -> bool:
    """False merges that add f pairs lower Z's numerator, T − E[T], by fA/M wherever they lie."""
    assume(u.n > 1)
    false = size(v) - size(u)
    return _numerator(u, u) - _numerator(u, v) == Fraction(false * size(u), comb(u.n, 2))
