"""Which values a watched call may go on with, and the words for those that stop it.

Known to be exact are int, Fraction, Real, sympy's numbers, and the integers and rationals of flint
and gmpy2. A constant that Python rounds, such as `1 + 1e-20`, is no written decimal, though it
takes the source to see that. Code that the watch does not know, such as `await`, stops the call.
"""

import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import Any, NoReturn

import numpy as np
from flint import fmpq, fmpz

from exact.expression.decimals import is_decimal, is_rounded
from exact.watching import kinds
from exact.watching.callees import unwatchable
from exact.watching.kinds import kind_of_type, members
from exact.watching.sites import Site

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{name.upper(): getattr(operator, name) for name in ("lt", "le", "eq", "ne", "gt", "ge")},
    "IS": operator.is_,
    "NS": operator.is_not,
    "IN": lambda member, collection: member in collection,
    "NI": lambda member, collection: member not in collection,
}
_LARGE = 64
_MOST_REMEMBERED = 1024

_large_and_exact: dict[int, object] = {}
_is_rounded = lru_cache(maxsize=_MOST_REMEMBERED)(is_rounded)


class Stop(BaseException):
    """Ends a call whose value could not be trusted. No `except Exception` swallows it."""


class Admission:
    """Admits exact values, in any container."""

    machine_integers = True
    objection = ""
    """Why the call was stopped, even if the user's code caught the `Stop`."""

    def stop(self, reason: str) -> NoReturn:
        """End the call."""
        self.objection = self.objection or reason
        raise Stop(self.objection)

    def admit(self, site: Site, value: Any) -> Any:
        """The value, if it is exact and so is all that it holds."""
        kind = kind_of_type(value.__class__)
        if kind == "object":
            if reason := unwatchable(value.__class__):
                self.stop(reason)
        elif site.name.endswith(("ADD", "MATRIX_MULTIPLY")) and kinds.is_truth_of_numpy(value):
            self._admit_one(site, value.astype(np.int8))  # It has one bit, and 1 + 1 is 1.
        elif id(value) not in _large_and_exact:
            held = [self._admit_one(site, member) for member in members(value)]
            # A table of constants is not gone through at each use.
            is_large = kind == "container" and max(len(held), operator.length_hint(value)) > _LARGE
            if is_large and site.role in ("name", "attribute") and all(held):
                remember(_large_and_exact, id(value), value)
        return value

    def _admit_one(self, site: Site, value: Any) -> bool:
        """Whether every watch would admit this."""
        kind = kind_of_type(value.__class__)
        if kind == "array":
            kind = kinds.kind_of_array(value)
        if isinstance(value, Fraction):
            if type(value.numerator) is not int or type(value.denominator) is not int:
                kind = "machine"
            elif site.role == "name" and kinds.was_float(value):
                self._stop_at_float(site, float(value))
        if kind == "float" and not (isinstance(value, float) and abs(value) == inf):
            self._stop_at_float(site, value)
        if kind == "object":
            self.admit(site, value)
        if kind == "symbolic" and value.has(sys.modules["sympy"].Float):
            self._stop_at_float(site, value)
        if kind == "symbolic" or isinstance(value, fmpq | fmpz):
            self.meet_symbols(site, value)
            return False
        if kind == "machine" and not self.machine_integers:
            self.stop(
                f"machine integers may overflow: {site} is of type {type(value).__name__} "
                "(use Python's ints and lists; @claim and @measure take machine_integers=True)"
            )
        return kind != "machine"

    def constant(self, site: Site, value: Any) -> Any:
        """A float that is written in the code. It may be one side of a comparison."""
        if not (site.is_compared and is_decimal(value)):
            return self.admit(site, value)
        if _is_rounded(value, site.source):
            self.stop(
                f"a float decides: Python rounds `{site.source[1:-1]}` {site.place} to {value} "
                "(write each decimal as a Fraction, such as Fraction('1e-20'))"
            )
        return value

    def comparison(self, site: Site, left: Any, right: Any) -> Any:
        """The result of a comparison. Any float but a written decimal has been stopped before."""
        if type(left) is float or type(right) is float:
            for side, other in (left, right), (right, left):
                is_float = site.is_checked and type(side) is float and abs(side) != inf
                if is_float and (not is_decimal(side) or kinds.rounding_matters(side, other)):
                    self._stop_at_float(site, side)
        return OPERATORS[site.name](left, right)

    def _stop_at_float(self, site: Site, value: Any) -> NoReturn:
        found = f"is {value}" if isinstance(value, float | complex | Decimal) else "works in floats"
        if site.role == "comparison":
            found = f"compares with {value}"
        callee = site.text.partition("(")[0].rpartition(".")[2]
        self.stop(f"a float decides: {site} {found} ({kinds.advice(value, site.name, callee)})")

    def meet_symbols(self, site: Site, value: Any) -> None:
        """A value has appeared whose `==` is not by meaning: sympy's, or a number of flint's."""


def remember(known: dict[Any, Any], key: Any, value: Any) -> None:
    """Add to a cache of bounded size."""
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known[key] = value


def forget_values() -> None:
    """Look at every value afresh."""
    unwatchable.cache_clear()
    _large_and_exact.clear()
