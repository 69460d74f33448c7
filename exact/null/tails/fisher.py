"""Fisher's exact test, and the probability of a table, by which it orders tables."""

from fractions import Fraction
from math import prod
from typing import Any

from exact.errors import TooLargeError
from exact.expression.forks import refuse
from exact.expression.nodes import Algorithm
from exact.expression.quantities import FRACTION, Number
from exact.expression.sandbox import reads
from exact.expression.standins import AnyTable
from exact.null.hypergeometric import long_factorial, quotient
from exact.null.limits import table_budget
from exact.null.models import counted_table
from exact.null.tails.chance import by_enumeration, tail_chance
from exact.null.tails.scores import LogFactorials
from exact.numbers import Real
from exact.terms import Term

MAX_PROBABILITY_ITEMS = 10**6


def fisher_exact(
    a: Any, b: Any = None, *, noise: Any = None, ignore: Any = None, sample_weight: Any = None
) -> Fraction | Real:
    """The two-sided p-value of Fisher's exact test, for any number of rows and columns.

    It is the chance, with the margins fixed, of a table that is no more probable than this one.
    `a` and `b` are two clusterings, or `a` is a `Table`. As in a measure, an item with a `noise`
    label is a block of its own, one that `a` gives an `ignore` label is left out, and a whole
    `sample_weight` repeats it. A fraction that is too long to write out is returned as a `Real`.

    >>> from exact import Table
    >>> fisher_exact(Table([[3, 1], [1, 3]]))
    Fraction(17, 35)
    >>> print(f"{fisher_exact(Table([[249796, 249710], [250254, 250240]])):.12f}")
    0.942601987906
    """
    table = counted_table(a, b, noise, ignore, sample_weight)
    try:
        chance = tail_chance(table, LogFactorials(), True)
        if chance is None:
            return by_enumeration(table, LogFactorials(), True, table_budget())
    except TooLargeError as error:
        cause = str(error).partition(";")[0]
        raise TooLargeError(
            f"{cause}; exact.estimate_null(exact.table_probability, a, b, tail='lower') gives a "
            "Monte Carlo estimate with its interval"
        ) from None
    return chance


def table_probability(
    a: Any, b: Any = None, *, noise: Any = None, ignore: Any = None, sample_weight: Any = None
) -> Fraction:
    """The chance that a random permutation of the items gives this very table.

    `fisher_exact` is the lower tail of this statistic.

    Args:
        a, b: Two clusterings of the same items, or one `Table` for both.
        noise: A label, or several, whose items are each a block of their own.
        ignore: A label, or several, of `a` whose items are left out.
        sample_weight: How many times each item counts.

    >>> from exact import Table
    >>> table_probability(Table([[3, 1], [1, 3]]))
    Fraction(8, 35)
    """
    table = counted_table(a, b, noise, ignore, sample_weight)
    if table.n > MAX_PROBABILITY_ITEMS:
        raise TooLargeError(f"a table's probability is given up to {MAX_PROBABILITY_ITEMS:,} items")
    rows, columns, cells = (
        prod(long_factorial(size) ** copies for size, copies in sizes.bins)
        for sizes in (table.rows, table.columns, table.cells)
    )
    return quotient(rows // cells * columns, long_factorial(table.n))


PROBABILITY = Algorithm(table_probability)


@reads(table_probability)
def _read_probability(table: Any) -> Number:
    if not isinstance(table, AnyTable):
        refuse("it takes the probability of something other than its table")
    return Number(Term("call", PROBABILITY, *table.node.args), FRACTION)
