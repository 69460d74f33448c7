"""Comparing sympy expressions by what they mean, where `==` compares how they are written."""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count
from typing import Any

from flint import fmpq, fmpz

from exact import Table, UndecidedError
from exact.numbers.fraction import Ratio
from exact.table.counts import is_symbolic
from exact.watching.callees import is_users, package_of
from exact.watching.kinds import kind_of_type, members

_BLIND = {
    "builtins": "list tuple dict set frozenset zip enumerate reversed iter next len map sum abs pow"
    " isinstance type append extend insert copy items keys values",
    "itertools": "product combinations combinations_with_replacement permutations chain"
    " from_iterable pairwise islice repeat accumulate starmap zip_longest",
    "functools": "reduce partial",
    "math": "prod",
    "operator": "add sub mul truediv neg pow itemgetter",
}
"""What moves values about or computes with them, and compares only keys, which are looked at."""


def is_blind(function: Any, leading: Any) -> bool:
    """Whether a call is known to ask nothing about the symbols that it is given."""
    name = getattr(function, "__name__", type(function).__name__)
    owner = leading[0] if name == "len" and leading else getattr(function, "__self__", None)
    if isinstance(owner, set | frozenset) or is_symbolic(owner):
        return False
    is_move = name == "pop" and isinstance(owner, list)
    return is_move or name in _BLIND.get(package_of(function), "").split()


def _expressions(value: Any) -> Iterator[Any]:
    for member in members(value):
        if is_symbolic(member):
            yield member
        elif is_users(type(member)):
            yield from filter(is_symbolic, members(getattr(member, "__dict__", None)))


def holds_sympy(value: Any) -> bool:
    """Whether a value is or holds anything of sympy's."""
    return any(True for _ in _expressions(value))


def holds_symbols(value: Any) -> bool:
    """Whether it holds anything of sympy's but a rational or a truth value."""
    if (sympy := sys.modules.get("sympy")) is None:
        return False
    settled = sympy.Rational, sympy.logic.boolalg.BooleanAtom
    return not all(isinstance(each, settled) for each in _expressions(value))


def is_found_by_hash(key: Any) -> bool:
    """Whether no equal key has another hash. One of sympy's fractions and a Fraction do."""
    return all(each.is_Symbol or each.is_Integer for each in _expressions(key))


def is_open(value: Any) -> bool:
    """Whether this is an expression, a matrix or an array with symbols, and no plain container."""
    return kind_of_type(value.__class__) in ("symbolic", "array") and holds_symbols(value)


def are_compared(operator: str, left: Any, right: Any) -> bool:
    """Whether a comparison may be of sympy's or flint's values. An iterator may yet give some."""
    if operator in ("IN", "NI") and isinstance(right, Iterator):
        return True
    if left is None or right is None:
        return False
    if operator in ("IS", "NS"):
        return is_symbolic(left) or is_symbolic(right)
    sides = [left, right]
    return holds_sympy(sides) or any(isinstance(each, fmpq | fmpz) for each in members(sides))


def as_ratio(value: Any) -> Any:
    """A plain Fraction, which equals no number of flint's, as one that meets them by value."""
    return Ratio(value) if type(value) is Fraction else value


def as_written(value: Any) -> Any:
    """A decimal that is one side of a comparison, as the fraction that it says."""
    return Ratio(repr(value)) if type(value) is float and value - value == 0 else as_ratio(value)


class Symbols:
    """Answers the equations of one call of a predicate.

    An equation that holds for only some values of its symbols is answered at one point, the same
    throughout the call. So a false outcome is a real counterexample, and a true one shows nothing.
    """

    def __init__(self) -> None:
        self.point: dict[Any, Any] = {}
        """The value of each symbol that needed one."""

    def equal(self, left: Any, right: Any) -> bool:
        """Whether two values are equal, member by member if they are collections."""
        if type(left) is type(right) and isinstance(left, dict):
            return left.keys() == right.keys() and all(self.equal(left[k], right[k]) for k in left)
        if isinstance(left, set | frozenset) and isinstance(right, set | frozenset):
            sides = (left, right), (right, left)
            return all(self.contains(b, member) for a, b in sides for member in a)
        if isinstance(left, Table) and isinstance(right, Table):
            return self.equal(left.counts, right.counts)
        if hasattr(left, "tolist") and hasattr(right, "tolist"):
            return self.equal(left.tolist(), right.tolist())
        if any(isinstance(left, kind) and isinstance(right, kind) for kind in (list, tuple)):
            return len(left) == len(right) and all(map(self.equal, left, right))
        if not holds_sympy([left, right]) or left is None or right is None:
            return bool(as_ratio(left) == as_ratio(right))
        import sympy

        left, right = (x.as_expr() if isinstance(x, sympy.Poly) else x for x in (left, right))
        if not all(
            isinstance(x, sympy.Expr | int | Fraction) or hasattr(x, "_sympy_")
            for x in (left, right)
        ):
            if holds_symbols([left, right]) and left != right:
                raise UndecidedError(f"it is not known whether {left} and {right} mean the same")
            return bool(left == right)
        left, right = sympy.S(left), sympy.S(right)
        if left.has(sympy.nan, sympy.zoo) or right.has(sympy.nan, sympy.zoo):
            raise UndecidedError(f"one of {left} and {right} has no value")
        return left == right or self._is_zero(left - right)

    def ordered(self, operator: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        """`<` or the like. Where sympy cannot tell, this is an inequality with no truth value."""
        if not holds_symbols([left, right]):
            return operator(left, right)
        if any(kind_of_type(side.__class__) not in ("symbolic", "exact") for side in (left, right)):
            if any(isinstance(side, list | tuple | set | frozenset) for side in (left, right)):
                raise UndecidedError("collections of symbols cannot be ordered by meaning")
            return operator(left, right)
        import sympy

        # A tie is to be seen here, since sympy orders two numbers by their digits.
        return operator(sympy.simplify(left - right), 0)

    def contains(self, collection: Any, value: Any) -> bool:
        """Whether some member equals the value."""
        return any(self.equal(value, member) for member in collection)

    def _is_zero(self, difference: Any) -> bool:
        import sympy

        simplified = difference
        for simpler in (sympy.S, sympy.cancel, sympy.factor, sympy.simplify):
            # For a quotient of polynomials `cancel` has had the last word, and `simplify` is slow.
            if simpler is sympy.simplify and difference.free_symbols and _is_rational(difference):
                break
            if (is_zero := (simplified := simpler(simplified)).is_zero) is not None:
                return bool(is_zero)
        there = difference.subs({s: self._value(s) for s in sympy.ordered(difference.free_symbols)})
        is_zero = sympy.simplify(there).is_zero if there.is_finite else None
        if is_zero is None:
            raise UndecidedError(f"it is not known whether {difference} is 0")
        return bool(is_zero)

    def _value(self, symbol: Any) -> Any:
        import sympy

        if symbol not in self.point:
            size = next(k for k in count(2) if k * k not in map(abs, self.point.values())) ** 2
            choices = map(sympy.S, (size, -size, size + 1, 2, 0, Fraction(1, size)))
            fitting = (x for x in choices if sympy.check_assumptions(x, symbol))
            if (value := next(fitting, None)) is None:
                raise UndecidedError(f"an equation depends on the value of {symbol}")
            self.point[symbol] = value
        return self.point[symbol]


def _is_rational(expression: Any) -> bool:
    """Whether this is a quotient of polynomials with rational coefficients."""
    import sympy

    powers = expression.atoms(sympy.Pow)
    return not expression.atoms(sympy.Function) and all(p.exp.is_Integer for p in powers)
