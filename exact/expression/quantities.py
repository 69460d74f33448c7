"""The stand-in for an exact number. Its operators build nodes, and guard what can fail."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from exact.expression.decimals import Written
from exact.expression.forks import Exit, decide, explore, leave_if, refuse, running
from exact.expression.nodes import FAIL, ONE_MEMBER, UNDEFINED, const, is_positive, zero_division
from exact.expression.sandbox import Guarded, described, reader
from exact.numbers import Real
from exact.numbers.fraction import Ratio
from exact.terms import FALSE, ONE, TRUE, ZERO, Term

Types: TypeAlias = frozenset[type]

_WIDENING = (int, Fraction, Real)
INT, FRACTION, REAL = (frozenset[type]([kind]) for kind in _WIDENING)
ANY_TYPE = INT | FRACTION | REAL


def _swapped(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: operation(number(left), right)


class Number(Guarded):
    """A number that depends on the case.

    `types` holds each type that the plain call might have here. They decide whether an operator
    would give a float, as `/` does on two ints.
    """

    __slots__ = ("node", "types")

    def __init__(self, node: Term, types: Types) -> None:
        self.node, self.types = node, types

    def __add__(self, other: Any) -> "Number":
        return _combined("add", self, number(other), neutral=ZERO)

    def __mul__(self, other: Any) -> "Number":
        if hasattr(other, "__term__"):  # A sum along a row scales itself.
            return NotImplemented
        return _combined("mul", self, number(other), neutral=ONE)

    def __sub__(self, other: Any) -> "Number":
        return self + -number(other)

    def __neg__(self) -> "Number":
        return number(-1) * self

    def __pos__(self) -> "Number":
        return self

    def __abs__(self) -> "Number":
        return extreme("max", self, -self)

    def __truediv__(self, other: Any) -> "Number":
        if int in self.types & number(other).types:
            _gives_float("`/` on two ints", "Fraction(a, b)")
        return quotient(self, other)

    def __floordiv__(self, other: Any) -> "Number":
        if Real in self.types | number(other).types:
            refuse("it uses `//` or `%` on a Real")
        return quotient(self, other).__floor__()

    def __mod__(self, other: Any) -> "Number":
        remainder: Number = self - self // other * other
        return remainder

    def __divmod__(self, other: Any) -> tuple["Number", "Number"]:
        return self // other, self % other

    def __lshift__(self, other: Any) -> "Number":
        return self * _shift(self, number(other))

    def __rshift__(self, other: Any) -> "Number":
        return self // _shift(self, number(other))

    def __round__(self) -> "Number":
        if Real in self.types:
            refuse("it rounds what may be a Real")
        raised = self + Fraction(1, 2)
        nearest = raised.__floor__()
        return nearest - nearest % 2 if nearest == raised else nearest  # A tie goes to the even.

    def __floor__(self) -> "Number":
        return Number(self.node if self.types == INT else Term("floor", self.node), INT)

    def __ceil__(self) -> "Number":
        return -(-self).__floor__()

    def __pow__(self, other: Any) -> "Number":
        exponent = number(other)
        if exponent.node.op != "const":
            is_rational = self.types == REAL and Real not in exponent.types
            is_usual = exponent.types == INT and is_positive(self.node)
            if not (
                is_usual or (reader.get().is_for_proof and (is_rational or exponent.types == INT))
            ):
                refuse("an exponent depends on the case")
            if self <= 0:
                leave_if(comparison("lt", self, 0), FAIL)
                leave_if(comparison("le", exponent, 0), FAIL)
                return Number(ZERO, self.types)
            if int in self.types:  # A negative power of an int is a float.
                leave_if(comparison("lt", exponent, 0), FAIL)
            return Number(Term("pow", self.node, exponent.node), self.types)
        (value,) = exponent.node.args
        if isinstance(value, Real):
            refuse("an exponent is irrational")
        is_exact = type(value) is int and (value >= 0 or int not in self.types)
        if self.types != REAL and (not is_exact or Real in exponent.types):
            _gives_float(f"`** {value}`", "exact.power")
        if value < 0:
            leave_if(comparison("eq", self, 0), zero_division(ONE))
        if value.denominator % 2 == 0:
            leave_if(comparison("lt", self, 0), UNDEFINED)
        # Whether int ** Fraction(2) is an int depends on the version of Python.
        types = _widened(self.types, exponent.types) | (self.types & INT)
        return Number(Term("pow", self.node, exponent.node), types)

    __radd__, __rsub__, __rmul__ = _swapped(__add__), _swapped(__sub__), _swapped(__mul__)
    __rtruediv__, __rfloordiv__ = _swapped(__truediv__), _swapped(__floordiv__)
    __rmod__, __rpow__ = _swapped(__mod__), _swapped(__pow__)
    __rlshift__, __rrshift__ = _swapped(__lshift__), _swapped(__rshift__)

    def __lt__(self, other: Any) -> bool:
        return decide(comparison("lt", self, other))

    def __le__(self, other: Any) -> bool:
        return decide(comparison("le", self, other))

    def __gt__(self, other: Any) -> bool:
        return decide(comparison("lt", other, self))

    def __ge__(self, other: Any) -> bool:
        return decide(comparison("le", other, self))

    def __eq__(self, other: Any) -> bool:  # type: ignore[override]
        return decide(comparison("eq", self, other))

    def __bool__(self) -> bool:  # type: ignore[override]
        return not self == 0  # noqa: SIM201

    __hash__ = Guarded.__refuse__


def number(value: Any) -> Number:
    """A stand-in as it is, or an exact constant as one."""
    if isinstance(value, Number):
        return value
    # The text of a constant is part of an expression's identity, so it must tell the value.
    if type(value) not in (bool, Ratio, *_WIDENING) or (type(value) is Real and "<" in repr(value)):
        refuse(f"it computes with {described(value)}")
    types = INT if isinstance(value, int) else REAL if type(value) is Real else FRACTION
    return Number(const(value), types)


def _gives_float(operation: str, remedy: str) -> NoReturn:
    if running.get().path.get(ONE_MEMBER):  # On longer lists the same sum may be no int.
        raise Exit(FAIL)
    refuse(f"{operation} gives a float, where {remedy} would be exact")


def _shift(shifted: Number, places: Number) -> Number:
    if shifted.types | places.types != INT:
        refuse("it shifts what may not be an int")
    leave_if(comparison("lt", places, 0), FAIL)
    return number(2) ** places


def _widened(left: Types, right: Types) -> Types:
    return frozenset(max(x, y, key=_WIDENING.index) for x in left for y in right)


def _combined(op: str, left: Number, right: Number, neutral: Term) -> Number:
    x, y = left.node, right.node
    if x.op == y.op == "const":
        node = const(getattr(operator, op)(*x.args, *y.args))
    else:
        node = y if x == neutral else x if y == neutral else Term(op, x, y)
    return Number(node, _widened(left.types, right.types))


def quotient(dividend: Any, divisor: Any) -> Number:
    """The exact quotient, whatever the types."""
    top, bottom = number(dividend), number(divisor)
    leave_if(comparison("eq", bottom, 0), zero_division(top.node))
    types = _widened(_widened(top.types, bottom.types), FRACTION)
    if bottom.node.op == "const":
        return Number((top * (Fraction(1) / bottom.node.args[0])).node, types)
    return Number(Term("div", top.node, bottom.node), types)


def extreme(op: str, left: Any, right: Any) -> Number:
    """The "min" or the "max" of two numbers, which needs no fork."""
    x, y = number(left), number(right)
    return Number(x.node if x.node == y.node else Term(op, x.node, y.node), x.types | y.types)


def comparison(op: str, left: Any, right: Any) -> Term:
    """The condition "lt", "le" or "eq", already settled if it is plain."""
    x, y = _compared(left, right), _compared(right, left)
    if x == y:
        return FALSE if op == "lt" else TRUE
    if x.op == y.op == "const":
        return TRUE if getattr(operator, op)(*x.args, *y.args) else FALSE
    if y == ZERO and is_positive(x):
        return FALSE
    return Term(op, x, y)


def _compared(value: Any, other: Any) -> Term:
    """A decimal such as 0.1 may be written in a comparison, wherever its double compares alike."""
    if type(value) is not Written or abs(value) >= 2**53:
        return number(value).node
    written, double = Fraction(repr(value)), Fraction(value)
    if written != double and min(written, double) <= number(other):
        leave_if(comparison("le", other, max(written, double)), FAIL)
    return const(written)


def explore_number(run: Callable[[], Any]) -> Number:
    """The tree of a function that returns a number. It may still have exits."""
    types: set[type] = set()

    def end() -> Term:
        value = number(run())
        types.update(value.types)
        return value.node

    return Number(explore(end), frozenset(types) or ANY_TYPE)
