"""A formula on a batch of cases: bounds settle the clear ones, and exact arithmetic the rest."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from flint import arb

from exact import terms
from exact.expression import nodes
from exact.numbers.precision import rational_ball
from exact.terms import Fold, Term, rule
from lattice.orbits.columns import Integers
from proofs_checks.engine.arrays import balls
from proofs_checks.engine.arrays.balls import Ball
from proofs_checks.engine.arrays.batches import Batch
from proofs_checks.engine.arrays.formula import COMPARISONS, Formula
from proofs_checks.engine.arrays.keys import Where, are_few, distinct
from proofs_checks.engine.arrays.leaves import cancel

FALSE, TRUE, ASK, SKIP = range(4)
"""What a case comes to. Where it is `ASK`, only the plain call can say."""
_ENDS = {terms.FALSE: FALSE, terms.TRUE: TRUE, nodes.SKIP: SKIP}
_BY_MACHINE: dict[str, Callable[..., Ball]] = {
    "mul": balls.product,
    "div": balls.quotient,
    "min": balls.smaller,
    "max": balls.larger,
}
_BY_ARB = {"log": arb.log, "exp": arb.exp, "acos": arb.acos}
_MOST_FACTORS = 8
_WORTH_NARROWING = 256


class Settling(Fold[Any]):
    """What a condition comes to in each case (TRUE, FALSE, SKIP or ASK), and bounds on a number.

    Each answer is an array, or a `Ball` of arrays, that broadcasts to the shape of the batch.
    """

    def __init__(self, formula: Formula, batch: Batch) -> None:
        super().__init__()
        self._formula, self._batch = formula, batch
        self._by_shapes: dict[frozenset[Term], tuple[Settling, Integers] | None] = {}

    def __call__(self, part: Term) -> Any:
        if part not in self.results and (few := self._few(part)):
            settling, which = few
            found = settling(part)
            is_uniform = not isinstance(found, Ball) and found.min() == found.max()
            self.results[part] = found.min() if is_uniform else found.take(which)
        return super().__call__(part)

    def ball(self, part: Term) -> Ball:
        """Bounds on a number in each case. There are none on an exit, or past an overflow."""
        if part.sort != "number":
            return balls.UNKNOWN
        try:
            with np.errstate(all="ignore", over="raise"):
                found: Ball = self(part)
        except FloatingPointError:
            found = self.results[part] = balls.UNKNOWN
        return found

    def exactly(self, part: Term, where: Where) -> tuple[list[Any], Integers]:
        """A value for each distinct choice of leaves in these cases, and which each case has."""
        batch = self._batch.at(where)
        leaves = self._formula.leaves(part)
        columns = [batch.column(leaf) for leaf in leaves]
        keys = [column.values.keys(column.ids) for column in columns]
        (first,), inverse = distinct([array for key in keys for array in key], ndim=1)
        chosen = [
            list(zip(*(np.broadcast_to(a, batch.shape)[first].tolist() for a in key), strict=True))
            for key in keys
        ]
        sources = list(zip(leaves, columns, chosen, strict=True))
        cases = (
            {leaf: (column.values, rows[i]) for leaf, column, rows in sources}
            for i in range(len(first))
        )
        values = [self._formula.exactly.on(case, part) for case in cases]
        return values, np.broadcast_to(inverse, batch.shape)

    def _few(self, part: Term) -> "tuple[Settling, Integers] | None":
        """One case for each choice of the shapes on which a part depends, if that saves work."""
        if self._batch.size < _WORTH_NARROWING or part.op == "call" or self._is_of_leaves(part):
            return None
        if (shaped := self._formula.shaped(part)) and shaped not in self._by_shapes:
            shapes, found = [self._batch.shapes(term) for term in shaped], None
            if are_few(shapes):
                where, inverse = distinct(shapes, len(self._batch.shape))
                found = Settling(self._formula, self._batch.at(where)), inverse
            self._by_shapes[shaped] = found
        return self._by_shapes.get(shaped)

    def _is_of_leaves(self, part: Term) -> bool:
        """Whether this is a sum of multiples of leaves."""
        return part.op == "add" and all(x.op == "call" for x in self._formula.sums[part].slopes)

    @rule("true", "false", "exit")
    def _end(self, part: Term) -> Any:
        return np.int8(_ENDS.get(part, ASK))

    @rule("defined")
    def _defined(self, part: Term) -> Any:
        return self._completed(part, np.int8(TRUE), np.isnan(self.ball(*part.args).middle))

    @rule("if")
    def _branched(self, part: Term) -> Any:
        test = self(part.args[0])
        if part.sort == "number":
            return self._chosen(test, *part.args[1:])
        result: Any = np.int8(ASK)
        for outcome, branch in zip((TRUE, FALSE), part.args[1:], strict=True):
            taken = test == outcome
            share = np.count_nonzero(taken) / taken.size
            if share == 1:
                return self(branch)
            is_cheap = branch.op in ("true", "false", "exit") or self._batch.size < _WORTH_NARROWING
            if share > 1 / 4 or (share and is_cheap):
                result = result + taken * (self(branch) - result)
            elif share:
                where = _places(np.broadcast_to(taken, self._batch.shape))
                result = np.broadcast_to(result, self._batch.shape).copy()
                result[where] = Settling(self._formula, self._batch.at(where))(branch)
        return result

    def _chosen(self, test: Any, then: Term, otherwise: Term) -> Ball:
        ways = [(test == TRUE, then), (test == FALSE, otherwise)]
        if sure := [branch for taken, branch in ways if taken.all()]:
            return self.ball(*sure)
        return balls.chosen([taken for taken, _ in ways], [self.ball(b) for _, b in ways])

    @rule(*COMPARISONS)
    def _compared(self, part: Term) -> Any:
        difference = part.args[0]
        # An equation is mostly true, and an inequality mostly strict.
        is_tie = self._ties(difference) if part.op == "eq" else np.False_
        if is_tie.all():
            return np.int8(TRUE)
        middle, radius = self.ball(difference)
        is_below = middle < -radius
        is_clear = is_below | (middle > radius)
        if part.op != "eq" and not is_clear.all():
            is_tie = self._ties(difference)
        is_true = {"lt": is_below, "eq": is_tie}.get(part.op, is_below | is_tie)
        return self._completed(part, is_true.view(np.int8), ~(is_clear | is_tie))

    def _ties(self, difference: Term) -> Any:
        if not self._is_of_leaves(difference):
            return np.False_
        constant, slopes = self._formula.sums[difference]
        return cancel(constant, list(slopes.values()), list(map(self._batch.column, slopes)))

    def _completed(self, part: Term, known: Any, is_open: Any) -> Any:
        """The outcomes or the doubles that are known, and those that exact arithmetic adds."""
        if not is_open.any():
            return known
        arrays = (
            known,
            is_open,
            *(self._batch.column(leaf).ids for leaf in self._formula.leaves(part)),
        )
        shape = np.broadcast_shapes((1,) * len(self._batch.shape), *map(np.shape, arrays))
        where = _places(np.broadcast_to(is_open, shape))
        known = np.broadcast_to(known, shape).copy()
        values, inverse = self.exactly(part, where)
        if known.dtype == np.int8:
            values = [ASK if isinstance(value, Exception) else value for value in values]
        else:
            values = [balls.double(value) for value in values]
        known[where] = np.array(values, dtype=known.dtype).take(inverse)
        return known

    @rule("const")
    def _constant(self, part: Term) -> Ball:
        return balls.around(balls.double(*part.args))

    @rule("call")
    def _leaf(self, part: Term) -> Ball:
        values, ids = self._batch.column(part)
        return values.ball(ids)

    @rule("add")
    def _sum(self, part: Term) -> Ball:
        constant, slopes = self._formula.sums[part]
        multiples = [(balls.double(slope), self.ball(each)) for each, slope in slopes.items()]
        return balls.combination(balls.double(constant), multiples)

    @rule(*_BY_MACHINE)
    def _by_machine(self, part: Term) -> Ball:
        return _BY_MACHINE[part.op](*map(self.ball, part.args))

    @rule("floor", "pow", *_BY_ARB)
    def _function(self, part: Term) -> Ball:
        # Bounds fail at each step of a floor, and at the ends of a function's domain.
        rough = self._rough(part)
        is_open = np.isnan(rough.middle)
        if not is_open.any():
            return rough
        middle = self._completed(part, rough.middle, is_open)
        return Ball(middle, np.where(is_open, balls.around(middle).radius, rough.radius))

    def _rough(self, part: Term) -> Ball:
        x = self.ball(part.args[0])
        if part.op == "floor":
            return balls.floor(x)
        if part.op in _BY_ARB:
            return balls.by_arb(_BY_ARB[part.op], x)
        exponent = part.args[1].args[0] if part.args[1].op == "const" else None
        if not isinstance(exponent, int | Fraction):
            return balls.UNKNOWN
        if exponent.denominator > 2 or not 0 < abs(exponent.numerator) <= _MOST_FACTORS:
            return balls.by_arb(lambda base: base ** rational_ball(exponent), x)
        root = balls.square_root(x) if exponent.denominator == 2 else x
        power = reduce(balls.product, [root] * abs(exponent.numerator))
        return power if exponent > 0 else balls.quotient(balls.around(np.float64(1)), power)


def _places(mask: Any) -> Where:
    # Several times quicker than `np.nonzero` on two axes.
    return np.unravel_index(np.flatnonzero(mask), mask.shape)
