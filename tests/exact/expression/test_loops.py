"""`for` statements and list comprehensions over blocks, cells and members."""

from fractions import Fraction
from itertools import combinations, product

import pytest

import exact
import lattice
from exact import Table
from exact.expression import Opaque, Values, read
from exact.expression.members import AnyMembers
from exact.expression.nodes import COLUMNS, FAIL, ROWS
from exact.expression.standins import AnyPartition, AnyTable
from exact.terms import var

P = AnyPartition(var("p"))
PARTITIONS = [exact.Partition.from_shape(s) for n in range(1, 8) for s in lattice.shapes(n)]
TABLES = [Table(rows) for rows in ([[1]], [[2, 0], [1, 3]], [[5, 2, 0], [0, 0, 4]], [[1], [2]])]


def two_totals(p):
    odd, share = 1, Fraction(1, 2)
    for size in p.sizes:
        if size == 3:
            continue
        rest = size % 2
        odd += rest
        share = share - Fraction(rest + 1, size)
    else:
        odd *= 2
    return odd * share


def one_after_another(p):
    mean = spread = 0
    for block in p.blocks:
        mean += Fraction(len(block), len(p.blocks))
    for block in p.blocks:
        for power in 2, 4:
            spread += (len(block) - mean) ** power
    return spread


def lists_of_lists(p):
    k = 2
    multiples = [k * size for size in p.sizes if size != 2]
    k = 5  # The list keeps the earlier value.
    pairs = [(x, x + k) for x in multiples]
    total = len(pairs) + any([x > 6 for x in multiples])  # noqa: C419
    for x, y in pairs:
        total += x * y + sum([x * j for j in (1, 2)])
    return total


def in_a_branch(p):
    total = 0
    for limit in 1, 3:
        if p.n > 2 * limit:
            for size in p.shape:
                total += sum(size > limit + j for j in range(2))
    return total


@pytest.mark.parametrize("formula", [two_totals, one_after_another, lists_of_lists, in_a_branch])
def test_a_loop_over_blocks_is_read_as_it_runs(formula):
    tree = read(formula, [P])
    assert not isinstance(tree, Opaque), tree
    assert [Values({P.node: p})[tree] for p in PARTITIONS] == list(map(formula, PARTITIONS))


def every_cell(table):
    total = 0
    for i, row in enumerate(table.counts):
        inner = 0
        for j, x in enumerate(row):
            inner += (x + 1) * table.column_sums[j] if x != 2 else 7
        total += Fraction(1, table.row_sums[i]) * inner
    return total


def best_of_each_line(table):
    by_rows = [max(row) for row in table.counts]
    return sum(by_rows) + 100 * sum(max(column) for column in zip(*table.counts))  # noqa: B905


@pytest.mark.parametrize("formula", [every_cell, best_of_each_line])
def test_a_loop_over_a_table_is_read_as_it_runs(formula):
    tree = read(formula, [AnyTable(ROWS, COLUMNS)], for_proof=True)
    assert not isinstance(tree, Opaque), tree
    assert [Values.of_table(table)[tree] for table in TABLES] == list(map(formula, TABLES))


def costs(members):
    each = [sum([exact.hamming(a, b) for b in members]) for a in members]
    total = min(each) + 10 * max(each)
    for a, b in combinations(members, 2):
        total += 100 * exact.size(a | b)
    for m in members:
        total -= sum(each) * exact.rank(m)
    return total


def test_a_loop_over_members_is_read_as_it_runs():
    tree = read(costs, [AnyMembers()])
    for count in 1, 2, 3:
        for members in product(lattice.partitions(3), repeat=count):
            assert Values({}, members=members)[tree] == costs(members)


def shares(members):
    return (Fraction(exact.hamming(a, b), 3) for a, b in combinations(members, 2))


def added_up(members):
    total = 0
    for a, b in combinations(members, 2):
        total += Fraction(exact.hamming(a, b), 3)
    return total


@pytest.mark.parametrize(
    "formula",
    [
        lambda members: sum(shares(members)) / len(members),
        lambda members: (1 + sum(shares(members))) / 3,
        lambda members: added_up(members) / 2,
        lambda members: (1 + sum(shares(members))) ** -1,
    ],
)
def test_a_sum_over_the_pairs_of_one_member_is_an_int_and_may_give_a_float(formula):
    tree, members = read(formula, [AnyMembers()]), list(lattice.partitions(3))
    assert type(formula(members[:1])) is float and Values({}, members=members[:1])[tree] is FAIL
    assert Values({}, members=members)[tree] == formula(members)


def test_the_largest_of_fractions_is_not_taken_for_an_int():
    assert isinstance(read(lambda p: 1 << max(Fraction(size) for size in p.sizes), [P]), Opaque)


def test_a_list_that_nothing_uses_may_still_raise():
    tree = read(lambda p: ([Fraction(1, size - 6) for size in p.sizes], 1)[1], [P])
    assert [Values({P.node: p})[tree] for p in PARTITIONS] == [
        FAIL if 6 in p.sizes else 1 for p in PARTITIONS
    ]


def breaks(p):
    total = 0
    for size in p.sizes:
        if size > 20:
            break
        total += size
    return 1


def returns(p):
    for size in p.sizes:
        if size > 20:
            return 0
    return 1


def looks_at_the_total(p):
    total = 0
    for size in p.sizes:
        total += size if total < 20 else 0
    return total


def remembers_the_last(p):
    total, last = 0, None
    for size in p.sizes:
        total += last is None
        last = size
    return total


def swaps(p):
    x = y = 0
    for size in p.sizes:
        x, y = y + size, x + 1
    return x


def doubles(p):
    total = 1
    for _ in p.sizes:
        total += total
    return total


def uses_its_variable_later(p):
    for size in p.sizes:  # noqa: B007
        pass
    return size


def fills_a_list(p):
    seen = []
    for size in p.sizes:
        seen.append(size)
    return len(seen)


def yields(p):
    def sizes():
        for size in p.sizes:  # noqa: UP028
            yield size

    return len(list(sizes()))


def drains_an_iterator(p):
    ones = (1 for _ in range(3))
    return sum([sum(ones) for _ in p.sizes])


@pytest.mark.parametrize(
    "formula",
    [
        *(breaks, returns, looks_at_the_total, remembers_the_last, swaps, doubles),
        *(uses_its_variable_later, fills_a_list, yields, drains_an_iterator),
        lambda p: sum(f() for f in [lambda: size for size in p.sizes]),  # noqa: B023
        lambda p: sum(x.pop() for x in [[size] for size in p.sizes]),
        lambda p: len([size for _ in range(2) for size in p.sizes]),
        lambda p: len([x for _ in p.sizes for x in p.sizes]),
        lambda p: len({size for size in p.sizes}),  # noqa: C416
        lambda p: len({size: 1 for size in p.sizes}),  # noqa: C420
        lambda p: [size for size in p.sizes][0],  # noqa: C416, RUF015
        lambda p: int(bool([size for size in p.sizes if size > 5])),
    ],
)
def test_a_loop_whose_passes_depend_on_each_other_is_opaque(formula):
    assert isinstance(read(formula, [P]), Opaque)
