"""A function that was read, on grids of any size: in balls, or as their sides tend to infinity."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from flint import arb

from exact.expression import Values
from exact.numbers import ball
from exact.table.grids import Blocks, Grids
from exact.terms import BOTTOM, COLUMN, MAXIMA, ROW, SIZE, Term, rule
from proofs_checks.analyses.asymptotics import Growing
from proofs_checks.engine.falsify.joints import JointLabels, JointValues

_FOR_ANY_NUMBER = ("exit", "if", "true", "false", "n", "refines", "same", "over_cells")


def is_known(part: Term) -> bool:
    """Whether there is a rule here for this part of a reading."""
    if part.op in MAXIMA:
        return BOTTOM not in part.args
    if part.op == "pow":  # With an exponent that grows, no call could confirm a large case.
        exponent = part.args[1]
        return exponent.op == "const" and isinstance(exponent.args[0], int | Fraction)
    return part.op in Balls.rules or part.sort == "partition" or part in (SIZE, ROW, COLUMN)


class _BySizes(JointValues):
    """Only those plain meanings that take any kind of number."""


_BySizes.rules = {op: Values.rules[op] for op in _FOR_ANY_NUMBER}


class _OnGrids(_BySizes):
    """Values of another kind than exact numbers. No rule lays a table out."""

    joint: Grids

    def __init__(self, grids: Grids, places: Mapping[Term, int]) -> None:
        super().__init__(grids, JointLabels(grids, places))

    def number(self, value: Any) -> Any:
        """An exact number as one of that kind."""
        raise NotImplementedError

    def sign(self, value: Any) -> int:
        """1, 0 or −1."""
        raise NotImplementedError

    def _most(self, values: Iterable[Any], sign: int = 1) -> Any:
        return reduce(lambda x, y: y if self.sign(self.number(y) - x) == sign else x, values)

    @rule("const")
    def _constant(self, term: Term) -> Any:
        return self.number(term.args[0])

    @rule("add", "mul", "div")
    def _arithmetic(self, term: Term) -> Any:
        x, *others = map(self, term.args)
        if term.op == "add":
            return sum(others, x)
        return x * others[0] if term.op == "mul" else self.number(x) / others[0]

    @rule("log", "exp", "acos", "floor")
    def _function(self, term: Term) -> Any:
        return getattr(self.number(self(term.args[0])), term.op)()

    @rule("lt", "le", "eq")
    def _comparison(self, term: Term) -> bool:
        sign = self.sign(self.number(self(term.args[0])) - self(term.args[1]))
        return sign < 0 if term.op == "lt" else sign <= 0 if term.op == "le" else not sign

    @rule("min", "max")
    def _extreme(self, term: Term) -> Any:
        return self._most(map(self, term.args), 1 if term.op == "max" else -1)

    @rule("pairs", "blocks", "entropy", "largest", "smallest")
    def _of_blocks(self, term: Term) -> Any:
        bins, n = self.bins(term.args[0]), self.number(self._n)
        if term.op == "pairs":
            return self.number(sum([size * (size - 1) * many for size, many in bins])) / 2
        if term.op == "entropy":
            return sum([size * many * (n / size).log() for size, many in bins]) / n
        if term.op == "blocks":
            return sum([many for _, many in bins])
        return self._most((size for size, _ in bins), 1 if term.op == "largest" else -1)

    @rule("over_blocks")
    def _over_blocks(self, term: Term) -> Any:
        partition, body = term.args
        return sum(many * self.at(body, {SIZE: size}) for size, many in self.bins(partition))

    @rule(*MAXIMA)
    def _maximum(self, term: Term) -> Any:
        s, t, body = term.args
        cells = [
            (row, column, self.at(body, {SIZE: cell.size, ROW: row.size, COLUMN: column.size}))
            for cell, row, column in self.joint.crossings(self.labels(s), self.labels(t))
        ]
        if term.op == "best_matching":
            return self._best_matching(cells)
        return sum(
            row.copies * self._most(x for own, _, x in cells if own.name == name)
            for name, row in {row.name: row for row, _, _ in cells}.items()
        )

    def _best_matching(self, cells: list[tuple[Blocks, Blocks, Any]]) -> Any:
        """The blocks into which a grid is cut meet no other grid, so they are matched as one."""
        if not cells:
            return 0
        (row, column, value), *rest = cells
        apart = [x for x in rest if x[0].name != row.name and x[1].name != column.name]
        taken = value * self._most([row.copies, column.copies], -1) + self._best_matching(apart)
        return self._most([taken, self._best_matching(rest)])


_ball = lru_cache(maxsize=1024)(lambda value, bits: ball(value))


class Balls(_OnGrids):
    """To steer by. Floats would take the noise in a quotient of small differences for a value."""

    def __init__(self, grids: Grids, places: Mapping[Term, int]) -> None:
        super().__init__(grids, places)
        self.bits = 64 * (2 + self._n.bit_length() // 8)
        """The working precision that it needs."""

    def number(self, value: Any) -> Any:
        return arb(value) if isinstance(value, int | arb) else _ball(value, self.bits)

    def sign(self, value: Any) -> int:
        return int(value > 0) - int(value < 0)

    @rule("pow")
    def _power(self, term: Term) -> Any:
        """An odd root of a negative number is the real one."""
        base, exponent = self.number(self(term.args[0])), term.args[1].args[0]
        size = abs(base) ** self.number(exponent) if base != 0 else base
        return -size if base < 0 and exponent.numerator % 2 else size


class Eventual(_OnGrids):
    """The values for every large enough t, where the sides are `Growing`."""

    def number(self, value: Any) -> Growing:
        return Growing.of(value)

    def sign(self, value: Growing) -> int:
        return value.sign

    @rule("pow")
    def _power(self, term: Term) -> Growing:
        base, exponent = term.args
        return self.number(self(base)).power(Fraction(exponent.args[0]))
