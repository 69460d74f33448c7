"""Checks on the options of measures. A formula makes them before it divides by anything."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

from exact.errors import TooLargeError
from exact.numbers.brief import brief_text

MAX_EXPONENT = 4000


def rational(name: str, value: object, *, zero_allowed: bool = False) -> int | Fraction:
    """A positive exact option, as an int if it is whole.

    >>> rational("alpha", Fraction(4, 2))
    2
    """
    if isinstance(value, bool) or not isinstance(value, Rational):
        raise TypeError(f"{name} must be an int or a Fraction, like Fraction(1, 2), not {value!r}")
    top, bottom = int(value.numerator), int(value.denominator)
    if top < 0 or (top == 0 and not zero_allowed):
        allowed = "positive or 0" if zero_allowed else "positive"
        raise ValueError(f"{name} must be {allowed}, not {brief_text(Fraction(top, bottom))}")
    return top if bottom == 1 else Fraction(top, bottom)


def whole(name: str, value: object, *, least: int, most: int | None = None) -> int:
    """A whole option from `least` on; `most` is a limit of size."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {brief_text(int(value))}")
    if most is not None and int(value) > most:
        raise TooLargeError(f"{name} goes to {most:,} at most")
    return int(value)


def flag(name: str, value: object) -> bool:
    """True or False, and not text such as "no", which Python would take for True."""
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def parse_option(text: str) -> tuple[str, Any]:
    """The name and the value in NAME=VALUE.

    >>> parse_option("alpha=1/2"), parse_option("replacement=false")
    (('alpha', Fraction(1, 2)), ('replacement', False))
    """
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"--option takes NAME=VALUE, such as alpha=1/2, not {text!r}")
    with suppress(InvalidOperation):  # A Decimal holds 1e999999999 without writing it out.
        if abs(Decimal(value).adjusted()) > MAX_EXPONENT:
            raise TooLargeError(f"{name} may have an exponent of {MAX_EXPONENT:,} at most")
    try:
        number = Fraction(value)
    except (ValueError, ZeroDivisionError):
        return name, {"true": True, "false": False}.get(value.lower(), value)
    return name, int(number) if number.denominator == 1 else number
