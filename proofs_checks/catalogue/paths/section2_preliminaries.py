"""Sections 1 and 2: the two lattices, and functions on them."""

from functools import cache, reduce
from itertools import combinations, permutations, product
from math import comb
from operator import or_

from flint import fmpz_mat
from more_itertools import all_equal, ilen

from exact import Partition, rank
from lattice import atoms, interval, mobius_inversion, partitions
from lattice.orbits.representatives import pair_orbits
from proofs_checks import assume, claim, exhibit, note
from proofs_checks.catalogue.enumerations import scalar_product, subsets


@cache
def bell(n: int) -> int:
    """The Bell number, by the recursion that the paper prints."""
    return sum(comb(n - 1, k) * bell(k) for k in range(n)) if n else 1


@claim(id="paths.bell", place="Section 2", n=8, limit=12)
def bell_recursion(n: int) -> bool:
    """The partitions of n items number B(n) = Σ C(n − 1, k)·B(k) over k < n, with B(0) = 1."""
    return ilen(partitions(n)) == bell(n)


def _misses_a_vertex_of_the_cube(n: int) -> bool:
    note("B(n)", bell(n))
    note("2^C(n, 2)", 2 ** comb(n, 2))
    return bell(n) < 1 << comb(n, 2)


@claim(id="paths.bell_bound", place="Section 1", limit=200, refuted_at=2, erratum="edge case")
def fewer_partitions_than_graphs(n: int) -> bool:
    """For n > 1 there are fewer partitions than graphs: B(n) < 2^C(n, 2)."""
    assume(n > 1)
    return _misses_a_vertex_of_the_cube(n)


@claim(id="paths.bell_bound.corrected", place="Section 1", n=30, limit=200)
def fewer_partitions_than_graphs_from_3(n: int) -> bool:
    """B(n) < 2^C(n, 2) from n = 3 on."""
    assume(n > 2)
    return _misses_a_vertex_of_the_cube(n)


def _only_constants_are_modular(n: int) -> bool:
    everything = list(partitions(n))
    place = {p: i for i, p in enumerate(everything)}
    # The equations A·f = 0 have the same real solutions as the far smaller system AᵀA·f = 0.
    gram = [[0] * len(place) for _ in place]
    for p, q in combinations(everything, 2):
        equation = [(place[p & q], 1), (place[p | q], 1), (place[p], -1), (place[q], -1)]
        for (i, a), (j, b) in product(equation, repeat=2):
            gram[i][j] += a * b
    basis, dimension = fmpz_mat(gram).nullspace()
    note("dimension of the modular functions", dimension)
    note("the rank is modular", lambda: _is_solution(gram, [rank(p) for p in everything]))
    return dimension == 1 and all_equal(basis[i, 0] for i in range(len(place)))


def _is_solution(matrix: list[list[int]], vector: list[int]) -> bool:
    return not any(scalar_product(tuple(row), tuple(vector)) for row in matrix)


@claim(
    id="paths.valuations", place="Sections 1 and 9", n=6, limit=7, refuted_at=2, erratum="edge case"
)
def valuations_are_constant(n: int) -> bool:
    """Every modular function on the partition lattice is constant. (The paper cites this, and
    puts no bound on n.)"""
    return _only_constants_are_modular(n)


@claim(id="paths.valuations.corrected", place="Sections 1 and 9", n=6, limit=7)
def valuations_are_constant_from_4(n: int) -> bool:
    """From n = 4 on, every modular function on the partition lattice is constant."""
    assume(n >= 4)
    return _only_constants_are_modular(n)


@claim(id="paths.atoms", place="Section 2", n=6, limit=8)
def the_lattice_is_atomic(n: int) -> bool:
    """The C(n, 2) partitions that join one pair are those that cover the bottom, and every
    partition is the join of those below it."""
    bottom, pairs = Partition.bottom(n), set(atoms(n))
    return len(pairs) == comb(n, 2) and all(
        (p in pairs) == (set(interval(bottom, p)) - {bottom} == {p})
        and reduce(or_, (atom for atom in pairs if atom <= p), bottom) == p
        for p in partitions(n)
    )


def _coefficient(x: Partition, y: Partition, z: Partition) -> int:
    """How often μ(z) counts in f(x∨y) + f(x∧y) − f(x) − f(y), as f(t) is Σ μ(z) over z ≤ t."""
    return int(z <= x | y) + int(z <= x & y) - int(z <= x) - int(z <= y)


@claim(id="paths.totally_positive", place="Section 2.1", symmetric=True, n=5, limit=6)
def totally_positive_is_supermodular(x: Partition, y: Partition, z: Partition) -> bool:
    """Every function whose Möbius inversion μ is non-negative is supermodular: no μ(z) has a
    negative coefficient in f(x∨y) + f(x∧y) − f(x) − f(y)."""
    return _coefficient(x, y, z) >= 0


@claim(
    id="paths.totally_positive.sum",
    place="Section 2.1",
    symmetric=True,
    refuted_at=4,
    erratum="slip",
)
def excess_is_a_sum_above_the_meet(x: Partition, y: Partition, z: Partition) -> bool:
    """f(x∨y) + f(x∧y) − f(x) − f(y) is the sum of the Möbius inversion μ of f over the z with
    x∧y < z ≤ x∨y that are below neither x nor y."""
    printed = int(x & y < z <= x | y and not z <= x and not z <= y)
    note("the coefficient of μ(z)", _coefficient(x, y, z))
    note("in the printed sum", printed)
    return _coefficient(x, y, z) == printed


@claim(id="paths.totally_positive.sum.corrected", place="Section 2.1", symmetric=True, n=5, limit=6)
def excess_is_a_sum_below_the_join(x: Partition, y: Partition, z: Partition) -> bool:
    """The sum runs over every z ≤ x∨y that is below neither x nor y, above the meet or not.
    The conclusion stands: a totally positive f is supermodular."""
    return _coefficient(x, y, z) == int(z <= x | y and not z <= x and not z <= y)


@claim(id="paths.totally_positive.not_necessary", place="Proposition 2", n=3)
def supermodular_without_being_totally_positive() -> bool:
    """A supermodular function need not be totally positive: take the number of blocks at n = 3."""

    def f(p: Partition) -> int:
        return len(p.blocks)

    is_supermodular = all(f(p | q) + f(p & q) >= f(p) + f(q) for p, q in pair_orbits(3))
    return is_supermodular and min(mobius_inversion(f, 3).values()) < 0


@claim(id="paths.symmetric", place="Section 2.1", n=6, limit=8)
def relabellings_give_the_class(n: int) -> bool:
    """Two partitions are relabellings of each other exactly when their block sizes agree."""
    for shape, p in {p.shape: p for p in partitions(n)}.items():
        exhibit(partitions=[p])
        orbit = {p.relabel(order) for order in permutations(range(1, n + 1))}
        if orbit != {q for q in partitions(n) if q.shape == shape}:
            return False
    return True


@claim(id="paths.subsets", place="Section 2.2", n=5, limit=9)
def hamming_distance_between_subsets(n: int) -> bool:
    """|A Δ B| equals |A∪B| − |A∩B|, |A| + |B| − 2|A∩B|, 2|A∪B| − |A| − |B|, the squared distance
    of the characteristic vectors, and the length of a shortest path in the cube."""
    import networkx

    chi = {a: tuple(int(i in a) for i in range(1, n + 1)) for a in subsets(n)}
    cube = networkx.Graph((a, a | {i}) for a in chi for i in range(1, n + 1) if i not in a)
    lengths = dict(networkx.all_pairs_shortest_path_length(cube))
    return all(
        len(a ^ b)
        == len(a | b) - len(a & b)
        == len(a) + len(b) - 2 * scalar_product(chi[a], chi[b])
        == 2 * len(a | b) - len(a) - len(b)
        == sum((x - y) ** 2 for x, y in zip(chi[a], chi[b], strict=True))
        == lengths[a].get(b)
        for a, b in product(chi, repeat=2)
    )
