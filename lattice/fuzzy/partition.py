"""The fuzzy partition type."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import starmap
from operator import eq, index, le
from typing import Any

from exact import Partition, Real, TooLargeError, sqrt
from exact.numbers.conversions import as_rational
from exact.numbers.fraction import Ratio
from exact.table.components import row_components
from lattice.fuzzy.decomposition import Mixture, OutsidePolytopeError, decompose
from lattice.fuzzy.mean_distances import gaps_between_means
from lattice.fuzzy.membership_distances import SumOfGaps, sum_of_gaps
from lattice.fuzzy.memberships import ROUNDING_ERROR, Matrix, pair_value, read_memberships
from lattice.fuzzy.polytope import Pair, item_pairs
from lattice.median.arguments import aligned, encode_members, read_weights

MAX_N_PAIR_BY_PAIR = 3000
MAX_N_D1 = 20_000
MAX_N_JOIN = 200
_MAX_HARD_MEMBERSHIPS = 10**7


def pair_meet(x: Any, y: Any) -> Any:
    """The meet in one coordinate. Like `pair_gap`, it takes numbers or symbols."""
    return x * y


def pair_gap(x: Any, y: Any, power: int) -> Any:
    """One coordinate's share in d₁ (power 1) or in d₂² (power 2)."""
    return abs(x - y) ** power


class FuzzyPartition:
    """A value in [0, 1] for each pair of the items 1..n: how much the two are together.

    Make one with `from_memberships`, `from_pairs`, `from_partition` or `mean`.

    The index of a DataFrame, or the members' ids, are kept as `.ids`. Two fuzzy partitions whose
    ids differ, if only in order, are unequal and cannot be combined.

    Args:
        n: The number of items.
        value: The function that gives a pair's value.
        inside: Whether the point is known to lie in the polytope, so that no test is needed.
        memberships, mixture: The matrix or the weighted partitions that it comes from, if any.
        ids: The names of the items.

    >>> half = Fraction(1, 2)
    >>> y = FuzzyPartition.from_memberships([[1, 0], [half, half], [0, 1]])
    >>> y[1, 2], y[1, 3]
    (Fraction(1, 2), Fraction(0, 1))
    >>> {str(partition): str(share) for partition, share in y.decompose().items()}
    {'12|3': '1/2', '1|23': '1/2'}
    """

    def __init__(
        self,
        n: int,
        value: Callable[[int, int], Fraction],
        *,
        inside: bool = False,
        memberships: Matrix | None = None,
        mixture: Mixture | None = None,
        ids: Sequence[Hashable] | None = None,
    ) -> None:
        self._n = n
        self._value = value
        self._inside = inside
        self._memberships = memberships
        self._mixture = mixture
        self._ids = ids

    @staticmethod
    def from_memberships(
        rows: Any, *, tolerance: Fraction | float = ROUNDING_ERROR
    ) -> "FuzzyPartition":
        """The map η from `rows`: a matrix with a row for each item and a column for each cluster.

        A float counts as the binary number that it is. A row whose sum misses 1 by at most
        `tolerance` is divided by its sum, exactly.
        """
        ids = tuple(rows.index) if hasattr(rows, "iloc") else None
        return FuzzyPartition._of_matrix(read_memberships(rows, tolerance), ids)

    @staticmethod
    def _of_matrix(matrix: Matrix, ids: Sequence[Hashable] | None) -> "FuzzyPartition":
        value = partial(_from_rows, matrix)
        return FuzzyPartition(len(matrix), value, inside=True, memberships=matrix, ids=ids)

    @staticmethod
    def from_pairs(n: int, values: Mapping[Pair, Any], *, check: bool = True) -> "FuzzyPartition":
        """The point on `n` items with exact `values` by pair (i, j), and 0 for those left out.

        Raises OutsidePolytopeError, a ValueError, if it is no mixture of partitions. That is
        decided for linked groups of up to 8 items; `check=False` puts the question off.

        >>> FuzzyPartition.from_pairs(3, {(1, 2): 1, (1, 3): Fraction(1, 2)})
        Traceback (most recent call last):
        lattice.fuzzy.decomposition.OutsidePolytopeError: ... y[1,2] + y[1,3] - y[2,3] <= 1
        """
        if index(n) < 1:
            raise ValueError("a fuzzy partition needs at least one item")
        known: dict[Pair, Fraction] = {}
        for pair, given in values.items():
            value = as_rational(given, f"the value of the pair {pair}")
            if not 0 <= value <= 1:
                raise ValueError(f"the pair {pair} has the value {value}, outside [0, 1]")
            if known.setdefault(_ordered(pair, n), value) != value:
                raise ValueError(f"the pair {pair} is given twice, with different values")
        known = {pair: value for pair, value in known.items() if value}
        mixture = decompose(n, known) if check else None
        return FuzzyPartition(n, partial(_looked_up, known), inside=check, mixture=mixture)

    @staticmethod
    def from_partition(partition: Partition) -> "FuzzyPartition":
        """The vertex of the polytope for a hard `partition`."""
        return FuzzyPartition.mean([partition])

    @staticmethod
    def mean(partitions: Any, weights: Iterable[Any] | None = None) -> "FuzzyPartition":
        """The fuzzy consensus: for each pair, the weighted share of the members that join it.

        The `partitions` and `weights` take the same forms as in `consensus`. A mapping from
        Partition to weight, such as `decompose` returns, gives both.

        >>> FuzzyPartition.mean([Partition.parse("123"), Partition.parse("12|3")])[2, 3]
        Fraction(1, 2)
        """
        if isinstance(partitions, Mapping) and all(isinstance(p, Partition) for p in partitions):
            weights = partitions.values() if weights is None else weights
            partitions = list(partitions)
        rows, ids = aligned(encode_members(partitions))
        members, shares = (
            map(Partition.from_labels, rows),
            read_weights(weights, partitions, len(rows)),
        )
        total = sum(shares)
        mixture: Mixture = defaultdict(Fraction)
        for member, share in zip(members, shares, strict=True):
            if share:
                mixture[member] += share / total
        value = partial(_share_joining, mixture)
        return FuzzyPartition(len(rows[0]), value, inside=True, mixture=mixture, ids=ids)

    @property
    def n(self) -> int:
        """The number of items."""
        return self._n

    @property
    def ids(self) -> Sequence[Hashable] | None:
        """The names of the items 1..n, if they came with any."""
        return self._ids

    def __getitem__(self, pair: Pair) -> Fraction:
        return self._value(*_ordered(pair, self.n))

    def pairs(self) -> dict[Pair, Fraction]:
        """The non-zero values, by pair."""
        return {pair: y for pair, y in zip(item_pairs(self.n), self._values(), strict=True) if y}

    def decompose(self) -> Mixture:
        """Partitions with positive shares that sum to 1, whose mean this is.

        Raises OutsidePolytopeError, whose `inequality` is the evidence, if there are none.
        """
        return dict(self._mixture or decompose(self.n, self.pairs()))

    def in_polytope(self) -> bool:
        """Whether this is a mixture of partitions, as the result of `join` need not be."""
        try:
            return self._inside or bool(self.decompose())
        except OutsidePolytopeError:
            return False

    def strong_patterns(self) -> Partition:
        """The join of all pairs with value 1.

        >>> print(FuzzyPartition.mean([[0, 0, 0], [0, 0, 1]]).strong_patterns())
        12|3
        """
        if self._mixture:
            return Partition.from_keys(zip(*(p.labels for p in self._mixture), strict=True))
        if self._memberships:
            # A row in lowest terms sums to 1 when the item has just one cluster.
            rows = enumerate(self._memberships)
            return Partition.from_keys(row if sum(row) == 1 else item for item, row in rows)
        certain = [(i - 1, j - 1) for (i, j), y in self.pairs().items() if y == 1]
        links = ((item, link) for link, pair in enumerate(certain) for item in pair)
        return Partition.from_keys(row_components(links, self.n))

    def meet(self, other: "FuzzyPartition") -> "FuzzyPartition":
        """The product with `other`, pair by pair; also written `y & z`."""
        self._check_same_items(other)
        ids = self.ids or other.ids
        if self._memberships and other._memberships:
            rows = zip(self._memberships, other._memberships, strict=True)
            products = (tuple(pair_meet(a, b) for a in x for b in y) for x, y in rows)
            return FuzzyPartition._of_matrix(tuple(products), ids)
        # Meets of independent draws from the two mixtures have this mean.
        inside = self._inside and other._inside
        return FuzzyPartition(self.n, partial(_product, self, other), inside=inside, ids=ids)

    def join(self, other: "FuzzyPartition", *, symmetric: bool = False) -> "FuzzyPartition":
        """The printed join with `other`, max(yᵢⱼ, zᵢⱼ, maxₖ yᵢₖ·zⱼₖ) for i < j; also `y | z`.

        It is not the join even of hard partitions, and may lie outside the polytope.
        `symmetric=True` takes yⱼₖ·zᵢₖ into the maximum too.
        """
        self._check_same_items(other)
        self._check_size("the printed join", MAX_N_JOIN)
        items = range(1, self.n + 1)
        y, z = ({i: {k: x[i, k] for k in items if k != i} for i in items} for x in (self, other))

        def through_a_third(i: int, j: int) -> Fraction:
            return max((y[i][k] * z[j][k] for k in y[i] if k != j), default=Ratio(0))

        values = {
            (i, j): max(y[i][j], z[i][j], through_a_third(i, j)) for i, j in item_pairs(self.n)
        }
        if symmetric:
            values = {(i, j): max(x, through_a_third(j, i)) for (i, j), x in values.items()}
        return FuzzyPartition(self.n, partial(_looked_up, values), ids=self.ids or other.ids)

    def d1(self, other: "FuzzyPartition") -> Fraction | Real:
        """The ℓ₁ distance to `other`: a Fraction, or a Real if that would have thousands of digits.

        >>> top, bottom = (FuzzyPartition.mean([labels]) for labels in ([0, 0, 0], [0, 1, 2]))
        >>> top.d1(bottom), top.d2(bottom)
        (Fraction(3, 1), sqrt(3))
        """
        self._check_size("d1", MAX_N_D1)
        return self._sum_of_gaps(other, 1)

    def d2(self, other: "FuzzyPartition") -> Real:
        """The ℓ₂ distance to `other`. Between two membership matrices it takes time linear in n."""
        return sqrt(self._sum_of_gaps(other, 2))

    def _sum_of_gaps(self, other: "FuzzyPartition", power: int) -> Fraction | Real:
        self._check_same_items(other)
        if self._mixture and other._mixture:
            return gaps_between_means(self._mixture, other._mixture, power)
        if (x := self._as_matrix()) and (y := other._as_matrix()):
            return sum_of_gaps(x, y, power)
        gaps = map(partial(pair_gap, power=power), self._values(), other._values())
        return sum(gaps, Ratio(0))

    def _as_matrix(self) -> Matrix | None:
        """The memberships, which for a hard partition are 0 and 1, unless they are too many."""
        if self._mixture and len(self._mixture) == 1:
            (partition,) = self._mixture
            blocks = range(len(partition.shape))
            if self.n * len(blocks) <= _MAX_HARD_MEMBERSHIPS:
                rows = [tuple(int(block == label) for block in blocks) for label in blocks]
                return tuple(rows[label] for label in partition.labels)
        return self._memberships

    def _values(self) -> Iterator[Fraction]:
        self._check_size("working pair by pair", MAX_N_PAIR_BY_PAIR)
        return starmap(self._value, item_pairs(self.n))

    def _check_size(self, what: str, limit: int) -> None:
        if self.n > limit:
            raise TooLargeError(f"{what} is limited to {limit:,} items, and here are {self.n:,}")

    def _check_same_items(self, other: "FuzzyPartition") -> None:
        if not isinstance(other, FuzzyPartition):
            raise TypeError(f"expected a FuzzyPartition, not a {type(other).__name__}")
        if self.n != other.n:
            raise ValueError(f"the fuzzy partitions have {self.n} and {other.n} items")
        if self._has_other_ids(other):
            raise ValueError(
                "the fuzzy partitions name different items, or name them in different orders; "
                "sort both inputs by id, or pass arrays to match by position"
            )

    def _has_other_ids(self, other: "FuzzyPartition") -> bool:
        return bool(self.ids and other.ids) and self.ids != other.ids

    __and__ = meet
    __or__ = join

    def __le__(self, other: "FuzzyPartition") -> bool:
        self._check_same_items(other)
        return all(map(le, self._values(), other._values()))

    def __lt__(self, other: "FuzzyPartition") -> bool:
        return self <= other and self != other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, FuzzyPartition):
            return NotImplemented
        if self.n != other.n or self._has_other_ids(other):
            return False
        if self._memberships and other._memberships:
            return SumOfGaps(self._memberships, other._memberships, 2).is_zero()
        return all(map(eq, self._values(), other._values()))

    def __hash__(self) -> int:
        return hash((self.n, *starmap(self._value, item_pairs(min(self.n, 8)))))

    def __repr__(self) -> str:
        if self.n > 12:
            return f"<FuzzyPartition of {self.n} items>"
        return f"FuzzyPartition.from_pairs({self.n}, {self.pairs()}, check=False)"


# The ways of finding a pair's value are functions of this module, so that they can be pickled.


def _from_rows(matrix: Matrix, i: int, j: int) -> Fraction:
    return pair_value(matrix[i - 1], matrix[j - 1])


def _looked_up(values: Mapping[Pair, Fraction], i: int, j: int) -> Fraction:
    return values.get((i, j), Ratio(0))


def _share_joining(mixture: Mixture, i: int, j: int) -> Fraction:
    shares = (share for p, share in mixture.items() if p.labels[i - 1] == p.labels[j - 1])
    return sum(shares, Ratio(0))


def _product(y: FuzzyPartition, z: FuzzyPartition, i: int, j: int) -> Fraction:
    product: Fraction = pair_meet(y[i, j], z[i, j])
    return product


def _ordered(pair: Pair, n: int) -> Pair:
    i, j = sorted(map(index, pair))
    if not 1 <= i < j <= n:
        raise ValueError(f"{pair} is not a pair of two different items among 1..{n}")
    return i, j
