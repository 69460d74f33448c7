"""Section VI: random walks and PageRank on a partition's affinity matrix, in exact rationals."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import product

from flint import fmpq, fmpq_mat

from exact import Partition, Table, collision_probability, element_centric
from exact.numbers.fraction import from_flint, to_flint
from exact.table.enumeration import Shape
from proofs_checks import claim, exhibit, note
from proofs_checks.catalogue.unifying.brute import cell_of_each_item
from proofs_checks.catalogue.unifying.collisions import ORDERS
from proofs_checks.catalogue.unifying.notation import agree

PLACE = "Section VI"
STEPS = (1, 2, 3)
DAMPINGS = (Fraction(9, 10), Fraction(1, 3))

Labels = tuple[int, ...]


def exact_sum(entries: Iterable[fmpq]) -> Fraction:
    """The sum of some entries of a matrix."""
    return from_flint(sum(entries, fmpq()))


def affinity(labels: Labels) -> fmpq_mat:
    """W: 1 for two items of one block, and for an item with itself."""
    return fmpq_mat([[int(u == v) for v in labels] for u in labels])


def transition(labels: Labels) -> fmpq_mat:
    """P = D⁻¹W."""
    rows = affinity(labels).tolist()
    return fmpq_mat([[weight / sum(row) for weight in row] for row in rows])


@cache
def pagerank(labels: Labels, alpha: Fraction) -> fmpq_mat:
    """Row u is π_u = (1 − α)·Σ α^t·e_u·P^t, the geometric series being summed by an inverse."""
    step = transition(labels)
    ranks: fmpq_mat = to_flint(1 - alpha) * (step**0 - to_flint(alpha) * step).inv()
    return ranks


def truncated_pagerank(labels: Labels, alpha: Fraction, k: int) -> fmpq_mat:
    """Row u is π_u⁽ᵏ⁾, the same sum over t = 0 to k."""
    step = to_flint(alpha) * transition(labels)
    ranks: fmpq_mat = to_flint(1 - alpha) * sum((step**t for t in range(1, k + 1)), step**0)
    return ranks


def mass_on_own_block(labels: Labels, matrix: fmpq_mat) -> list[Fraction]:
    """For each item, the sum of its row over its own block."""
    return [
        exact_sum(mass for mass, other in zip(row, labels, strict=True) if other == label)
        for row, label in zip(matrix.tolist(), labels, strict=True)
    ]


def chance_of_staying(labels: Labels, step: fmpq_mat, steps: int) -> Fraction:
    """The chance that a walk from a random item has not left its block after so many steps."""
    inside = fmpq_mat(step)
    for u, v in product(range(len(labels)), repeat=2):
        if labels[u] != labels[v]:
            inside[u, v] = 0
    return exact_sum((inside**steps).entries()) / len(labels)


def overlap_formula(table: Table) -> Fraction:
    """Σ n_ij²/max(a_i, b_j)/N."""
    a, b = table.row_sums, table.column_sums
    terms = (Fraction(count**2, max(a[i], b[j]) * table.n) for i, j, count in table.entries())
    return sum(terms, Fraction())


def _shown(shape: Shape) -> Partition:
    partition = Partition.from_shape(shape)
    exhibit(partitions=[partition])
    return partition


@claim(
    id="unifying.walk",
    place=PLACE,
    over={"t": STEPS},
    n=7,
    refuted_at=2,
    erratum="false result",
    example={"shape": (3, 2, 1), "t": 1},
)
def staying_is_colliding(shape: Shape, t: int) -> bool:
    """A walk on a partition's affinity graph, started at a random item, stays in its block for t
    steps with the chance that t + 1 draws with replacement fall in one block.
    """
    p = _shown(shape)
    note("the chance of staying", staying := chance_of_staying(p.labels, transition(p.labels), t))
    note("the collision probability", colliding := collision_probability(p, order=t + 1))
    return staying == colliding


@claim(id="unifying.walk.corrected", place=PLACE, over={"t": STEPS}, n=8)
def surviving_is_colliding(shape: Shape, t: int) -> bool:
    """A walk on the affinity graph never leaves its block. The collision probability of t + 1 draws
    is the chance of surviving t steps for a walk over all items, killed on leaving its block.
    (Checked for t = 1, 2 and 3.)
    """
    p = _shown(shape)
    surviving = chance_of_staying(p.labels, transition(Partition.top(p.n).labels), t)
    return chance_of_staying(p.labels, transition(p.labels), t) == 1 and agree(
        "the chance of surviving", surviving, collision_probability(p, order=t + 1)
    )


@claim(
    id="unifying.pagerank",
    place=PLACE,
    over={"k": ORDERS, "alpha": DAMPINGS},
    refuted_at=1,
    erratum="false result",
    example={"shape": (3, 2, 1), "k": 2, "alpha": DAMPINGS[0]},
)
def truncated_mass_is_colliding(shape: Shape, k: int, alpha: Fraction) -> bool:
    """Personalised PageRank, cut after paths of length k, puts on the item's own block the chance
    that k draws with replacement fall in one block.
    """
    p = _shown(shape)
    masses = mass_on_own_block(p.labels, truncated_pagerank(p.labels, alpha, k))
    note("the mean mass on the own block", mass := sum(masses) / Fraction(p.n))
    note("the collision probability", colliding := collision_probability(p, order=k))
    return mass == colliding


@claim(id="unifying.pagerank.corrected", place=PLACE, over={"k": ORDERS, "alpha": DAMPINGS}, n=7)
def truncated_mass_is_geometric(shape: Shape, k: int, alpha: Fraction) -> bool:
    """PageRank cut after paths of length k puts 1 − α^(k+1) on the own block, in any partition.
    (Checked for k = 2, 3 and 4, at α = 9/10 and 1/3.)
    """
    p = _shown(shape)
    masses = mass_on_own_block(p.labels, truncated_pagerank(p.labels, alpha, k))
    return agree("the masses", masses, [1 - alpha ** (k + 1)] * p.n)


@claim(id="unifying.pagerank.element_centric", place=PLACE, symmetric=True, n=6)
def element_centric_in_closed_form(table: Table) -> bool:
    """For partitions, element-centric similarity is Σ n_ij²/max(a_i, b_j)/N, whatever α.
    (Checked at α = 9/10 and 1/3.)
    """
    a, b = zip(*cell_of_each_item(table), strict=True)
    closed_form = overlap_formula(table)
    for alpha in DAMPINGS:
        distance = exact_sum(map(abs, (pagerank(a, alpha) - pagerank(b, alpha)).entries()))
        if not agree("by PageRank", 1 - distance / (2 * alpha * table.n), closed_form):
            return False
    return agree("element_centric", element_centric(table), closed_form)
