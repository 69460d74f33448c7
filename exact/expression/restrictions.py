"""A sum over the blocks of r, of functions of other partitions restricted to the block.

The blocks of t restricted to a block of r are the cells of that row in the table of r and t. So a
sum that is linear in such pair counts, entropies and numbers of blocks is a sum over cells.
The largest of those blocks is the row's best cell.
"""

from functools import reduce
from typing import TypeAlias

from exact.expression.forks import refuse
from exact.expression.nodes import is_positive, meet
from exact.expression.sandbox import reader
from exact.terms import MINUS_ONE, ONE, ROW, SIZE, Fold, Term, instantiate, number, rule, walk

Slopes: TypeAlias = list[tuple[Term, Term | None]]
"""Summands: a factor, and the function of a restriction that it multiplies, if any."""

_OF_ONE_CELL = {
    "blocks": ONE,
    "pairs": Term("div", Term("mul", SIZE, Term("add", SIZE, MINUS_ONE)), number(2)),
    "entropy": Term("mul", Term("div", SIZE, ROW), Term("log", Term("div", ROW, SIZE))),
}


def is_restricted(term: Term) -> bool:
    """Whether a term looks at a restriction."""
    return any(part.op == "within" for part in walk(term))


def sum_of_restrictions(whole: Term, body: Term) -> Term:
    """The sum of a body over the blocks of a partition, written without restrictions."""
    sums = []
    for factor, function in _Summands()(body):
        if function is None:
            sums.append(Term("over_blocks", whole, factor))
            continue
        other, of_row = _unrestricted(*function.args), instantiate(factor, {SIZE: ROW})
        if function.op != "largest":
            cell = Term("mul", of_row, _OF_ONE_CELL[function.op])
            sums.append(Term("over_cells", whole, other, cell))
        elif of_row is factor:
            kept = maximum("best_cells", whole, other, SIZE)
            sums.append(kept if factor is ONE else Term("mul", factor, kept))
        elif is_positive(factor):
            sums.append(maximum("best_cells", whole, other, Term("mul", of_row, SIZE)))
        else:
            refuse("it weighs each row's largest cell by what may be negative")
    return reduce(lambda x, y: Term("add", x, y), sums)


def maximum(op: str, *args: Term) -> Term:
    """A maximum over a table. Only a proof takes one apart, as the algorithms are quicker."""
    if not reader.get().is_for_proof:
        refuse("it takes a maximum over the cells of a table")
    return Term(op, *args)


def _unrestricted(partition: Term) -> Term:
    if partition.op == "meet":
        return meet(*map(_unrestricted, partition.args))
    if partition.op != "within":
        refuse("it joins restrictions, or meets one with a partition of all the items")
    return partition.parts[0]


class _Summands(Fold[Slopes]):
    def __call__(self, term: Term) -> Slopes:
        return super().__call__(term) if is_restricted(term) else [(term, None)]

    @rule("largest", *_OF_ONE_CELL)
    def _function(self, term: Term) -> Slopes:
        return [(ONE, term)]

    @rule("add")
    def _sum(self, term: Term) -> Slopes:
        return [summand for part in term.args for summand in self(part)]

    @rule("mul", "div")
    def _multiple(self, term: Term) -> Slopes:
        x, y = term.args
        if term.op == "mul" and is_restricted(y):
            x, y = y, x
        if is_restricted(y):
            return self.otherwise(term)
        return [(Term(term.op, factor, y), function) for factor, function in self(x)]

    def otherwise(self, term: Term) -> Slopes:
        refuse("a sum is not linear in the pairs, entropies and blocks of restrictions")
