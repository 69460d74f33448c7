"""The variance of T."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import permutations
from math import comb, factorial

from exact import Partition, Table, null_variance, shared_pairs, size
from exact.table.histogram import Histogram
from proofs_checks import Shape, assume, claim, note
from proofs_checks.catalogue.enumerations import Position, joined
from proofs_checks.catalogue.serp.brute import Arrangements, agree, arrangements
from proofs_checks.catalogue.serp.section1_permutation_model import expected_pairs

_VARIANCE = "Higher-Order Moment Corrections and Analytical Variance"


def falling(x: int, order: int) -> int:
    """(x)_r = x(x − 1)…(x − r + 1). The prover reads this form, and not `math.perm`."""
    return factorial(order) * comb(x, order)


def tuples(shape: Shape, order: int) -> int:
    """Σ (a_i)_r: the ordered tuples of r distinct items that share a block."""
    return sum(falling(a, order) for a in shape)


def printed_variance(a: Shape, b: Shape) -> Fraction:
    """Var(T) as printed, which is defined from N = 4 on."""
    n, in_a, in_b = Histogram.of(a).n, Histogram.of(a).pairs, Histogram.of(b).pairs
    variance: Fraction = (
        2 * in_a * in_b
        + Fraction(4 * tuples(a, 3) * tuples(b, 3), falling(n, 3))
        + Fraction(tuples(a, 4) * tuples(b, 4), falling(n, 4))
        - Fraction(in_a * in_b, comb(n, 2)) ** 2
    )
    return variance


def corrected_variance(a: Shape, b: Shape) -> Fraction:
    """Var(T), by whether two pairs are the same, share an item or are disjoint."""
    n, in_a, in_b = Histogram.of(a).n, Histogram.of(a).pairs, Histogram.of(b).pairs
    a3, b3 = tuples(a, 3), tuples(b, 3)
    terms = [
        (in_a * in_b, comb(n, 2)),
        (a3 * b3, falling(n, 3)),
        (4 * (in_a**2 - in_a - a3) * (in_b**2 - in_b - b3), falling(n, 4)),
    ]
    mean_square = sum(Fraction(above, below) for above, below in terms if below)
    return mean_square - Fraction(in_a * in_b, comb(n, 2)) ** 2


def _is_the_variance(formula: Callable[[Shape, Shape], Fraction], a: Shape, b: Shape) -> bool:
    return agree("Var(T)", arrangements(a, b).variance_of_t, formula(a, b))


def _signed_covariances(model: Arrangements) -> Iterator[tuple[Position, Position, Fraction]]:
    """Each covariance, times the sign that the source gives it."""
    for (x, y), covariance in model.covariances.items():
        note("cells (row, column), from 0 and largest first", (x, y))
        note("covariance", covariance)
        yield x, y, -covariance if x[0] == y[0] or x[1] == y[1] else covariance


@claim(id="serp.square", place=_VARIANCE, symmetric=True, n=6)
def square_of_t(table: Table) -> bool:
    """T² is the sum of the cells' squared pair counts, plus their products over distinct cells."""
    t = table.cells.pairs
    squares = sum(comb(count, 2) ** 2 for _, _, count in table.entries())
    # The cells other than one with x pairs hold T − x pairs.
    products = sum(comb(count, 2) * (t - comb(count, 2)) for _, _, count in table.entries())
    return agree("T²", t**2, squares + products)


@claim(id="serp.square.counted", place=_VARIANCE, symmetric=True, n=6)
def square_of_t_by_pairs_of_cells(u: Partition, v: Partition) -> bool:
    """With T counted pair by pair, and the products taken over every two cells, T² is the same."""
    pairs = [comb(count, 2) for _, _, count in Table.from_labels(u, v).entries()]
    printed = sum(x**2 for x in pairs) + sum(x * y for x, y in permutations(pairs, 2))
    return agree("T²", len(joined(u) & joined(v)) ** 2, printed)


@claim(
    id="serp.covariance", place=_VARIANCE, symmetric=True, n=6, refuted_at=2, erratum="edge case"
)
def covariances_have_signs(u: Partition, v: Partition) -> bool:
    """The pair counts of two cells have a negative covariance within a row or a column, and a
    positive one otherwise. (It fails only where a margin is 1 or N, and the covariance 0.)
    """
    return all(signed > 0 for _, _, signed in _signed_covariances(arrangements(u.shape, v.shape)))


@claim(id="serp.covariance.corrected", place=_VARIANCE, n=6)
def covariances_have_weak_signs(rows: Shape, columns: Shape) -> bool:
    """The covariance is at most 0 within a row or a column, and at least 0 otherwise. It is 0
    exactly when one of the margins involved is 1 or N.
    """
    model = arrangements(rows, columns)
    for x, y, signed in _signed_covariances(model):
        margins = {rows[x[0]], rows[y[0]], columns[x[1]], columns[y[1]]}
        if signed < 0 or (signed == 0) != bool(margins & {1, model.n}):
            return False
    return True


@claim(
    id="serp.variance",
    place=_VARIANCE,
    symmetric=True,
    n=6,
    refuted_at=4,
    erratum="false result",
    example=dict.fromkeys("uv", Partition.parse("12|34")),
)
def variance_as_printed(u: Partition, v: Partition) -> bool:
    """For N ≥ 4, Var(T) = 2AB + 4·a₃b₃/(N)₃ + a₄b₄/(N)₄ − E[T]², where a_r = Σ (a_i)_r."""
    assume(u.n >= 4)
    return _is_the_variance(printed_variance, u.shape, v.shape)


@claim(id="serp.variance.corrected", place=_VARIANCE, symmetric=True, n=6)
def variance_corrected(u: Partition, v: Partition) -> bool:
    """E[T²] = AB/M + a₃b₃/(N)₃ + 4(A² − A − a₃)(B² − B − b₃)/(N)₄, without any term whose
    falling factorial is 0.
    """
    assume(u.n > 1)
    return bool(null_variance(shared_pairs, u, v) == corrected_variance(u.shape, v.shape))


@claim(id="serp.variance.corrected.counted", place=_VARIANCE, symmetric=True, n=7)
def variance_over_all_arrangements(u: Partition, v: Partition) -> bool:
    """Over all arrangements, taken one by one, T has the corrected variance."""
    assume(u.n > 1)
    return _is_the_variance(corrected_variance, u.shape, v.shape)


@claim(id="serp.variance.small_z", place=_VARIANCE, symmetric=True, n=6)
def printed_z_is_never_significant(u: Partition, v: Partition) -> bool:
    """With the printed variance, |Z| ≤ 1 on every table. (The source does not say so.)"""
    assume(u.n >= 4)
    mean, product = expected_pairs(u, v), size(u) * size(v)
    # The first printed term, 2AB, covers the squares of both T − E[T] and E[T].
    printed = printed_variance(u.shape, v.shape)
    return printed >= 2 * product - mean**2 >= product >= (size(u & v) - mean) ** 2
