"""Terms as readable mathematics, as Python source and as a sympy expression."""

from fractions import Fraction
from typing import Any

from flint import fmpz

from exact.numbers.fraction import Rational
from exact.numbers.terms import (
    Base,
    Bracket,
    Compound,
    Exponential,
    LogSum,
    Monomial,
    Pi,
    Symbol,
    Terms,
    scale,
)

# Python refuses longer decimal literals (at its strictest setting), and much longer chains of +.
_MAX_LITERAL_BITS = 2000
_MAX_CHAINED_SUMMANDS = 200

_HALF = Fraction(1, 2)


class MathText:
    """Writes terms the way one would by hand, in an order that depends only on the terms."""

    _PI = "pi"

    def integer(self, value: int) -> str:
        # flint has no limit on the number of digits.
        return str(fmpz(value))

    def rational(self, value: Rational) -> str:
        numerator = self.integer(value.numerator)
        if value.denominator == 1:
            return numerator
        return self._fraction(numerator, self.integer(value.denominator))

    def terms(self, terms: Terms) -> str:
        summands = [s for monomial, c in terms.items() for s in self._summands(monomial, c)]
        summands.sort(key=lambda summand: (summand[0] < 0, len(summand[1]), summand[1]))
        return self._sum([self._multiple(*summand) for summand in summands] or ["0"])

    def _fraction(self, numerator: str, denominator: str) -> str:
        return f"{numerator}/{denominator}"

    def _root(self, base: str, exponent: Rational) -> str:
        return f"{base}**({self.rational(exponent)})"

    def _call(self, function: str, argument: Terms) -> str:
        return f"{function}({self.terms(argument)})"

    def _symbol(self, symbol: Symbol) -> str:
        return str(symbol.quantity)

    def _sum(self, summands: list[str]) -> str:
        rest = (f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in summands[1:])
        return summands[0] + "".join(rest)

    def _summands(self, monomial: Monomial, coefficient: Fraction) -> list[tuple[Fraction, str]]:
        """Pairs of a coefficient and its factors. A lone sum of logarithms is written out."""
        for base, exponent in monomial:
            if len(monomial) == 1 and exponent == 1 and isinstance(base, LogSum):
                return [(coefficient * c, self._log(m)) for m, c in base.form.logs.items()]
        return [self._summand(monomial, coefficient)]

    def _log(self, number: int) -> str:
        return f"*log({self.integer(number)})"

    def _summand(self, monomial: Monomial, coefficient: Fraction) -> tuple[Fraction, str]:
        """Each factor is led by * or /."""
        factors = (("*" if e > 0 else "/") + self._power(base, max(e, -e)) for base, e in monomial)
        ordered = sorted(factors, key=lambda text: (text[0], len(text), text))
        return coefficient, "".join(ordered)

    def _multiple(self, coefficient: Fraction, factors: str) -> str:
        sign = "-" if coefficient < 0 else ""
        if abs(coefficient) == 1 and factors.startswith("*"):
            return sign + factors[1:]
        return sign + self.rational(abs(coefficient)) + factors

    def _power(self, base: Base, exponent: Rational) -> str:
        if isinstance(base, Exponential):
            return self._call("exp", scale(base.terms, exponent))
        text, is_sum = self._base(base)
        if exponent == _HALF:
            return f"sqrt({text})"
        if is_sum:
            text = f"({text})"
        if exponent.denominator > 1:
            return self._root(text, exponent)
        return text if exponent == 1 else f"{text}**{self.rational(exponent)}"

    def _base(self, base: Base) -> tuple[str, bool]:
        """The text, and whether it needs brackets as a factor."""
        if isinstance(base, int):
            return self.integer(base), False
        if isinstance(base, LogSum):
            return self.terms({frozenset({(base, 1)}): Fraction(1)}), len(base.form.logs) > 1
        if isinstance(base, Bracket):
            return self.terms(base.terms), True
        if isinstance(base, Compound):
            return self._call(base.function, base.terms), False
        if isinstance(base, Pi):
            return self._PI, False
        assert isinstance(base, Symbol)
        return self._symbol(base), False


class PythonText(MathText):
    """Writes source that needs only the names of `exact` and `Fraction`."""

    def integer(self, value: int) -> str:
        return hex(value) if value.bit_length() > _MAX_LITERAL_BITS else str(value)

    def _fraction(self, numerator: str, denominator: str) -> str:
        return f"Fraction({numerator}, {denominator})"

    def _root(self, base: str, exponent: Rational) -> str:
        return f"power({base}, {self.rational(exponent)})"

    def _symbol(self, symbol: Symbol) -> str:
        return f"Real.deferred({symbol.quantity!r})"

    def _sum(self, summands: list[str]) -> str:
        if len(summands) > _MAX_CHAINED_SUMMANDS:
            return f"sum([{', '.join(summands)}])"
        return super()._sum(summands)


def to_sympy(terms: Terms) -> Any:
    """The exact sympy expression."""
    import sympy

    def convert(base: Base) -> Any:
        if isinstance(base, int):
            return sympy.Integer(base)
        if isinstance(base, LogSum):
            return sympy.Add(*(c * sympy.log(number) for number, c in base.form.logs.items()))
        if isinstance(base, Bracket):
            return to_sympy(base.terms)
        if isinstance(base, Compound):
            return getattr(sympy, base.function)(to_sympy(base.terms))
        if isinstance(base, Pi):
            return sympy.pi
        assert isinstance(base, Symbol)
        return base.quantity.to_sympy()

    return sympy.Add(
        *(
            sympy.Mul(sympy.Rational(c), *(convert(b) ** sympy.Rational(e) for b, e in monomial))
            for monomial, c in terms.items()
        )
    )
