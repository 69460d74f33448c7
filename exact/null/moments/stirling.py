"""Numbers of partitions: Stirling's for a number of blocks, and Bell's where that is None."""

from collections.abc import Hashable
from functools import lru_cache
from math import ceil, exp, sqrt

from flint import arb, ctx, fmpz

from exact.errors import TooLargeError
from exact.null.hypergeometric import quotient
from exact.null.limits import foresee_digits, steps_of_balls
from exact.null.moments.symbols import NullSymbol
from exact.numbers import Exact, Real, working_precision

MAX_EXACT_ITEMS = 5000
MAX_ITEMS = 10**9
# Inclusion and exclusion costs more than the square of this, which is about K·e^(−N/K).
MAX_MISSED_BLOCKS = 1000

_MAX_EXACT_BITS = 200_000


@lru_cache(maxsize=256)
def count_partitions(n: int, blocks: int | None) -> fmpz:
    """The exact number.

    >>> count_partitions(5, 2), count_partitions(5, None)
    (15, 52)
    """
    return fmpz.bell_number(n) if blocks is None else fmpz.stirling_s2(n, blocks)


def check_countable(n: int, blocks: int | None) -> None:
    """Refuse sizes at which `count_ball` is too slow."""
    if n > MAX_ITEMS:
        raise TooLargeError(f"this model takes at most {MAX_ITEMS:,} items")
    if blocks and n > MAX_EXACT_ITEMS and _missed_blocks(n, blocks) > MAX_MISSED_BLOCKS:
        raise TooLargeError(
            f"past {MAX_EXACT_ITEMS:,} items, the fixed-blocks model needs K·exp(−N/K) ≤ "
            f"{MAX_MISSED_BLOCKS:,} for K blocks; exact.estimate_null gives a Monte Carlo estimate"
        )


def _missed_blocks(n: int, blocks: int) -> float:
    """About how many blocks stay empty if each item picks one at random."""
    return blocks * exp(-n / blocks)


def steps_to_count(n: int, blocks: int | None) -> float:
    """About what `count_ball` costs."""
    if blocks is None:  # Dobiński's series.
        return steps_of_balls(1.4 * sqrt(n * ctx.prec))
    return steps_of_balls(10 * min(blocks, 3 * _missed_blocks(n, blocks) + 1), factorials=1)


def count_ball(n: int, blocks: int | None) -> arb:
    """An enclosure of the number at the working precision."""
    if blocks is None:
        return arb.bell_number(n)
    missed = _missed_blocks(n, blocks) if blocks else 0
    if n <= blocks or (n <= MAX_EXACT_ITEMS and missed > 10):
        return +arb(count_partitions(n, blocks))
    wanted, guard = ctx.prec, ceil(3 * missed) + 2 * n.bit_length()
    while True:
        with working_precision(wanted + guard):
            count = _surjections(n, blocks) / arb.fac_ui(blocks)
        if count.rel_accuracy_bits() >= wanted:
            return count
        guard *= 2


def _surjections(n: int, blocks: int) -> arb:
    # By Bonferroni's inequalities, inclusion and exclusion is out by at most the first term cut.
    total, subsets = arb(0), arb(1)
    negligible = arb(blocks) ** n / 2**ctx.prec
    for missed in range(blocks):
        term = subsets * arb(blocks - missed) ** n
        if term < negligible:
            return total + arb(0, term)
        total += -term if missed % 2 else term
        subsets = subsets * (blocks - missed) / (missed + 1)
    return total


def join_chance(n: int, blocks: int | None, pairs: int) -> Exact:
    """The chance that a uniform partition joins one given pair, or two.

    It is a Fraction until that gets too long, and then a Real with the same value.

    >>> join_chance(5, None, 1)
    Fraction(15, 52)
    """
    if n <= MAX_EXACT_ITEMS or (blocks and n * blocks.bit_length() <= _MAX_EXACT_BITS):
        # Joining a pair makes one item of two.
        return quotient(count_partitions(n - pairs, blocks), count_partitions(n, blocks))
    return Real.deferred(JoinChance(n, blocks, pairs))


class JoinChance(NullSymbol):
    """S(n − pairs, blocks)/S(n, blocks) held unevaluated, or the same for Bell's numbers.

    Args:
        n: The number of items.
        blocks: The number of blocks, or None for all partitions.
        pairs: How many given pairs are to be joined.

    >>> float(Real.deferred(JoinChance(10**6, 4, 1)))
    0.25
    """

    def __init__(self, n: int, blocks: int | None, pairs: int) -> None:
        check_countable(n, blocks)
        self.n, self.blocks, self.pairs = n, blocks, pairs

    @property
    def key(self) -> Hashable:
        return self.n, self.blocks, self.pairs

    def ball(self) -> arb:
        foresee_digits(2 * steps_to_count(self.n, self.blocks))
        return count_ball(self.n - self.pairs, self.blocks) / count_ball(self.n, self.blocks)

    def expand(self) -> None:
        return None

    def __str__(self) -> str:
        return f"JoinChance{self.key}"

    __repr__ = __str__
