"""A claim that was read, on a joint table, in floats. They steer, and decide nothing."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from exact.expression.nodes import FAIL, SKIP, meet
from exact.expression.values import ARITHMETIC
from exact.table.grids import Grids
from exact.terms import Term, rule
from proofs_checks.engine.falsify.joints import MAX_CELLS_OF_A_CALL, Joint, JointLabels, JointValues
from proofs_checks.engine.falsify.paths import Comparison, Kind, Path, Trial

Bins: TypeAlias = list[tuple[int, int]]

_CLOSE, _FEW_ITEMS = 1e-12, 1000


def _power(base: float, exponent: float) -> float:
    """An odd root of a negative number is the real one."""
    if base >= 0 or exponent == int(exponent):
        return math.pow(base, exponent)
    is_odd = Fraction(exponent).limit_denominator(10**6).numerator % 2
    return math.pow(-base, exponent) * (-1 if is_odd else 1)


def _entropy(bins: Bins) -> float:
    """In a form that stays accurate when one block holds nearly all the items."""
    n = sum([size * blocks for size, blocks in bins])
    return sum([size * blocks * math.log1p((n - size) / size) for size, blocks in bins]) / n


_IN_FLOATS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": _power,
    "floor": lambda x: math.floor(x + abs(x) * 1e-15),
    "log": math.log,
    "exp": math.exp,
    "acos": lambda x: math.acos(max(-1, min(1, x))),
}
OF_BINS: dict[str, Callable[[Bins], float]] = {
    "pairs": lambda bins: sum([size * (size - 1) * blocks for size, blocks in bins]) // 2,
    "entropy": _entropy,
}


class RoughValues(JointValues):
    """The values in floats, with the `path` of comparisons that led to them."""

    def __init__(self, joint: Joint | Grids, places: Mapping[Term, int]) -> None:
        super().__init__(joint, JointLabels(joint, places))
        self.exact = JointValues(joint, self.labels)
        self.path: Path = {}
        self._outermost = self.results
        self._steps_of_sums = 0

    def trial(self, reading: Term) -> Trial:
        """What the case shows of a claim. A failure has been checked exactly."""
        ends = [self.exact[tree] if self[tree] is False else self[tree] for tree in reading.args]
        fails = any(end is False for end in ends)
        if not fails and FAIL in ends:
            raise ArithmeticError("only the plain call could say what goes wrong")
        return Trial(None if all(end == SKIP for end in ends) else not fails, self.path)

    @property
    def steps(self) -> int:
        """About what the values so far have cost."""
        cells, exact = len(self.joint.cells), self.exact.results
        calls = sum(part.op == "call" for part in exact)
        rough = 10 + len(self.results) + cells * len(self.labels.results) + self._steps_of_sums
        laid_out = min(self.joint.extent, MAX_CELLS_OF_A_CALL) if calls else 0
        return rough + len(exact) * (8 + cells) + calls * (200 + 10 * laid_out)

    def at(self, body: Term, bound: dict[Term, Any]) -> Any:
        value = super().at(body, bound)
        self._steps_of_sums += len(bound) // 2
        return value

    @rule(*_IN_FLOATS)
    def _in_floats(self, term: Term) -> Any:
        # The search spends its time here, and a subscript is the quickest way to a part.
        function, args = _IN_FLOATS[term.op], term.args
        if len(args) == 2:
            return function(self[args[0]], self[args[1]])
        return sum(map(self, args)) if term.op == "add" else function(self[args[0]])

    @rule(*OF_BINS)
    def _of_bins(self, term: Term) -> Any:
        if term not in self._outermost:  # The body of a sum would ask again for each member.
            self._outermost[term] = OF_BINS[term.op](self.bins(term.args[0]))
        return self._outermost[term]

    @rule("const", "call", "defined")
    def _rounded(self, term: Term) -> Any:
        value = term.args[0] if term.op == "const" else self.exact(term)
        return value if isinstance(value, int) else float(value)

    @rule("lt", "le", "eq")
    def _comparison(self, term: Term) -> bool:
        decide, x, y = ARITHMETIC[term.op], self[term.args[0]], self[term.args[1]]
        if self.results is not self._outermost:  # One member of a sum gives nothing to steer by.
            return bool(decide(x, y))
        # Among few items, equal floats are nearly always a true tie.
        is_tie = x == y and (self._n < _FEW_ITEMS or type(x) is type(y) is int)
        if not is_tie and abs(x - y) < _CLOSE * max(1, abs(x)):
            x, y = map(self.exact, term.args)
        return self._noted(term, "equation" if term.op == "eq" else "inequality", decide, x, y)

    @rule("refines", "same")
    def _nearness(self, term: Term) -> bool:
        """The sides differ by the number of pairs that are in the way of the relation."""
        s, t = term.args
        sides = s, t if term.op == "same" else s, meet(s, t)
        first, second, shared = (self(Term("pairs", side)) for side in sides)
        return self._noted(term, "relation", operator.eq, first + second, 2 * shared)

    def _noted(self, term: Term, kind: Kind, decide: Callable[..., Any], x: Any, y: Any) -> bool:
        holds = bool(decide(x, y))
        self.path[term] = [Comparison(kind, holds, x, y)]
        return holds
