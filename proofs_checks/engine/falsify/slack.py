"""A claim that was read, on a joint table, in floats. They steer, and decide nothing."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from exact.expression.nodes import FAIL, SKIP, meet
from exact.terms import Term, walk
from proofs_checks.engine.falsify.joints import Joint, JointValues
from proofs_checks.engine.falsify.looks import Comparison, Course, Look

Bins: TypeAlias = list[tuple[int, int]]
Rough: TypeAlias = Callable[["_Case"], Any]

_CLOSE, _FEW_ITEMS = 1e-12, 1000
_MEMBERS = ("size", "row", "column")
_LOOPS = ("over_blocks", "over_cells")
_COMPARISONS = {"lt": operator.lt, "le": operator.le, "eq": operator.eq}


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


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": _power,
    "floor": lambda x: math.floor(x + abs(x) * 1e-15),
    "min": min,
    "max": max,
    "log": math.log,
    "exp": math.exp,
    "acos": lambda x: math.acos(max(-1, min(1, x))),
}
OF_BINS: dict[str, Callable[[Bins], float]] = {
    "pairs": lambda bins: sum([size * (size - 1) * blocks for size, blocks in bins]) // 2,
    "entropy": _entropy,
    "blocks": lambda bins: sum([blocks for _, blocks in bins]),
    "largest": lambda bins: max(bins)[0],
    "smallest": lambda bins: min(bins)[0],
}


class Unsettled(ArithmeticError):
    """The claim has no outcome on this case, and only the plain call could say why."""


class _Case(JointValues):
    def __init__(self, joint: Joint, places: Mapping[Term, int]) -> None:
        super().__init__(joint, places)
        self.rough: dict[str, Any] = {}
        self.course: Course = {}
        self.member: tuple[int, ...] = ()

    @property
    def exact_parts(self) -> int:
        return len(self.results)


class Slack:
    """The trees of a claim, made ready to be run on many tables."""

    def __init__(self, reading: Term, places: Mapping[Term, int]) -> None:
        self._trees, self._places = reading.args, places
        parts = list(walk(reading))
        self._uses = Counter(a for part in parts for a in part.args if isinstance(a, Term))
        self._varying: set[Term] = set()
        self._rough: dict[Term, Rough] = {}
        for part in parts:
            is_within = part.op not in _LOOPS and not self._varying.isdisjoint(
                argument for argument in part.args if isinstance(argument, Term)
            )
            if part.op in _MEMBERS or is_within:
                self._varying.add(part)
        self._runs = [self._made(tree) for tree in self._trees]
        self.algorithms = [part.args[0] for part in parts if part.op == "call"]
        """What it calls without reading it, at a cost that is not known beforehand."""
        self._terms = sum(part.op in ("var", "shape", "meet", "join") for part in parts)

    def look(self, joint: Joint) -> tuple[Look, int]:
        """What the case shows, and the steps that took. A failure has been checked exactly."""
        case = _Case(joint, self._places)
        ends = [run(case) for run in self._runs]
        ends = [case[t] if end is False else end for t, end in zip(self._trees, ends, strict=True)]
        fails = any(end is False for end in ends)
        if not fails and FAIL in ends:
            raise Unsettled
        outcome = None if all(end == SKIP for end in ends) else not fails
        calls = sum(part.op == "call" for part in case.results)
        cells = len(joint.cells)
        steps = 15 + 2 * len(case.rough) + cells * (self._terms + len(self._varying) // 3)
        steps += case.exact_parts * (8 + cells) + calls * (200 + 10 * joint.extent)
        return Look(outcome, case.course), steps

    def _made(self, node: Term) -> Rough:
        if node not in self._rough:
            run = self._fresh(node)
            is_kept = self._uses[node] > 1 and node not in self._varying and node.op != "const"
            self._rough[node] = _remembered(node.digest, run) if is_kept else run
        return self._rough[node]

    def _fresh(self, node: Term) -> Rough:
        op, args = node.op, node.args
        if op in _ARITHMETIC:
            function, (first, *second) = _ARITHMETIC[op], map(self._made, args)
            if second:
                (other,) = second
                return lambda case: function(first(case), other(case))
            return lambda case: function(first(case))
        if op in OF_BINS:
            return _remembered(node.digest, lambda case: OF_BINS[op](case.bins(args[0])))
        if op in _COMPARISONS:
            return self._comparison(node)
        if op in ("refines", "same"):
            return self._relation(node)
        if op in _LOOPS:
            return self._loop(node)
        if op == "if":
            condition, then, otherwise = map(self._made, args)
            return lambda case: then(case) if condition(case) else otherwise(case)
        if op in _MEMBERS:
            place = _MEMBERS.index(op)
            return lambda case: case.member[place]
        if op == "n":
            return lambda case: case.joint.n
        if op == "call":
            return lambda case: _rounded(case[node])
        if op in ("defined", "same_shape"):
            return lambda case: case[node]
        value = _rounded(*args) if op == "const" else {"true": True, "false": False}.get(op, node)
        return lambda _: value

    def _comparison(self, node: Term) -> Rough:
        decide, (left, right) = _COMPARISONS[node.op], map(self._made, node.args)
        if node in self._varying:
            return lambda case: decide(left(case), right(case))
        kind: Any = "equation" if node.op == "eq" else "inequality"

        def run(case: _Case) -> bool:
            x, y = left(case), right(case)
            # Among few items, equal floats are nearly always a true tie.
            is_tie = x == y and (case.joint.n < _FEW_ITEMS or type(x) is type(y) is int)
            if not is_tie and abs(x - y) < _CLOSE * max(1, abs(x)):
                x, y = case[node.args[0]], case[node.args[1]]
            holds = bool(decide(x, y))
            case.course[node.digest] = [Comparison(kind, holds, x, y)]
            return holds

        return run

    def _relation(self, node: Term) -> Rough:
        s, t = node.args
        terms = s, t if node.op == "same" else s, meet(s, t)
        first, second, shared = (self._made(Term("pairs", term)) for term in terms)

        def run(case: _Case) -> bool:
            x, y = first(case) + second(case), 2 * shared(case)
            case.course[node.digest] = [Comparison("relation", x == y, x, y)]
            return bool(x == y)

        return run

    def _loop(self, node: Term) -> Rough:
        *terms, body = node.args
        term = self._made(body)

        def run(case: _Case) -> Any:
            members: Any = case.kinds(*terms) if terms[1:] else case.bins(*terms)
            total, outer = 0, case.member
            for member, many in members:
                case.member = member if terms[1:] else (member,)
                total += many * term(case)
            case.member = outer
            return total

        return run


def _rounded(value: Any) -> Any:
    return value if type(value) is int else float(value)


def _remembered(key: str, run: Rough) -> Rough:
    def recall(case: _Case) -> Any:
        if key not in case.rough:
            case.rough[key] = run(case)
        return case.rough[key]

    return recall
