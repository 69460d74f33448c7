"""Correctly rounded decimal digits, and a float's layout of them for a format such as ".3f"."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Protocol, TypeVar

from flint import fmpq, fmpz

from exact.errors import TooLargeError

T = TypeVar("T")

MAX_DIGITS = 10**7
_SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<z>z?)(?P<point>#?)(?P<zeros>0?)"
    r"(?P<width>[0-9]*)(?P<group>[,_]?)(?:\.(?P<precision>[0-9]+))?(?P<kind>[eEfFgG%])",
    re.DOTALL,
)


class Roundable(Protocol):
    """What rounding to decimal digits needs of a number."""

    def __lt__(self, zero: int, /) -> bool: ...
    def _to_digits(self, rounder: Callable[[fmpq], T], digits: int) -> T: ...


def check_digits(digits: int, most: int) -> None:
    """Refuse more digits than come within about half a minute."""
    if digits > most:
        raise TooLargeError(f"at most {most:,} digits of this value can be asked for")


def in_units_of_place(value: Roundable, places: int) -> int:
    """The nearest whole number to value·10**places, ties to even."""
    if places < -MAX_DIGITS:
        raise TooLargeError(f"rounding reaches {MAX_DIGITS:,} places from the point at most")
    return value._to_digits(lambda x: _to_units(x, places), places)


def significant(value: Roundable, digits: int) -> tuple[int, int]:
    """The nearest coefficient·10**exponent whose coefficient has this many digits, or (0, 0)."""
    return value._to_digits(lambda x: _to_significant_digits(x, digits), digits)


def _to_units(value: fmpq, places: int) -> int:
    power = fmpz(10) ** abs(places)
    top, bottom = (value.p * power, value.q) if places >= 0 else (value.p, value.q * power)
    units, rest = divmod(top, bottom)
    return int(units + int(2 * rest + units % 2 > bottom))


def _to_significant_digits(value: fmpq, digits: int) -> tuple[int, int]:
    if not value:
        return 0, 0
    # Start at or below the place of the leading digit: log₁₀ 2 lies between the two factors.
    bits = value.p.bit_length() - value.q.bit_length() - 1
    leading = min(bits * 3_010_299_956, bits * 3_010_299_957) // 10**10
    too_long = fmpz(10) ** digits
    while abs(coefficient := _to_units(value, digits - 1 - leading)) >= too_long:
        leading += 1
    return coefficient, leading + 1 - digits


def like_float(value: Roundable, specification: str) -> str | None:
    """The text that a float of this very value would have; None unless it ends in e, f, g or %."""
    if not (asked := _SPECIFICATION.fullmatch(specification)):
        return None
    kind, precision = asked["kind"].lower(), int(asked["precision"] or 6)
    suffix, shift = ("%", 2) if kind == "%" else ("", 0)
    if kind in "f%":
        units, places = in_units_of_place(value, precision + shift), precision
    else:
        count = precision + 1 if kind == "e" else max(precision, 1)
        units, exponent = significant(value, count)
        leading = exponent + count - 1 if units else 0
        if kind == "g" and -4 <= leading < count:
            places = count - 1 - leading
        else:
            places, suffix = count - 1, f"{'E' if asked['kind'].isupper() else 'e'}{leading:+03}"
    digits = str(fmpz(abs(units))).zfill(places + 1)
    whole, part = digits[: len(digits) - places], digits[len(digits) - places :]
    if kind == "g" and not asked["point"]:
        part = part.rstrip("0")
    is_negative = units < 0 or (not units and not asked["z"] and value < 0)
    sign = "-" if is_negative else asked["sign"].strip("-")
    point = "." if part or asked["point"] else ""
    return _padded(sign, whole, point + part + suffix, asked)


def _padded(sign: str, whole: str, rest: str, asked: re.Match[str]) -> str:
    fill = asked["fill"] or asked["zeros"] or " "
    align = asked["align"] or ("=" if asked["zeros"] else ">")
    width = int(asked["width"] or 0)
    if asked["group"]:
        # Leading zeros are grouped too.
        room = width - len(sign) - len(rest) if (fill, align) == ("0", "=") else 0
        whole = format(Decimal(whole), f"0{max(room, 1)},f").replace(",", asked["group"])
    if align == "=":
        return sign + (whole + rest).rjust(width - len(sign), fill)
    return format(sign + whole + rest, f"{fill}{align}{width or ''}")
