"""What kind of number a value is or holds, by its type, and what to write in place of a float."""

import re
import sys
from abc import ABCMeta
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, MappingView
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType, ModuleType, NoneType
from typing import Any, Literal, TypeAlias

import numpy as np

from exact.authorship import author
from exact.expression.decimals import is_decimal
from exact.labels.containers import Sizes
from exact.numbers.fraction import Ratio
from exact.numbers.real import EXACT_REPLACEMENTS, Real
from exact.table.contingency import Table
from exact.table.histogram import Histogram
from exact.table.partition import Partition

Kind: TypeAlias = Literal["exact", "container", "symbolic", "array", "float", "machine", "object"]
"""An "object", such as a graph or an iterator, is no number. What comes out of it is looked at."""

_WHOLE: frozenset[type] = frozenset({int, bool, str, NoneType, range, Real, Partition})
SCALARS: frozenset[type] = _WHOLE | {Fraction, Ratio}
NAMED: frozenset[type] = _WHOLE | {
    FunctionType,
    BuiltinFunctionType,
    MethodType,
    ModuleType,
    type,
    ABCMeta,
}
"""What needs no look even when it comes from outside, where a Fraction may be made of a float."""
ADMITTED: frozenset[type] = SCALARS | {tuple, list, set, frozenset, dict, Counter, defaultdict}
ADMITTED |= {Sizes, Table, Histogram, FunctionType, BuiltinFunctionType, MethodType}
ADMITTED |= {GeneratorType, zip, map, enumerate, combinations, product, type({}.items())}
ADMITTED |= {type({}.keys()), type({}.values())}
"""What needs no look when the copy has computed it, from values that have had theirs."""

_EXACT_LIBRARIES = ("flint.types.fmpz", "flint.types.fmpq", "gmpy2", "sympy")
_HOLDS_NO_NUMBERS = re.compile(r"object|bool.*|str.*|[<>|][us]\d+")
_HOLDS_FLOATS = re.compile(r"float|complex|double|decimal")
_EXACT_IN_MATH = {"ceil", "comb", "factorial", "floor", "gcd", "isqrt", "lcm", "perm", "prod"}
_EXACT_IN_MATH |= {"isfinite", "isinf", "isnan", "sumprod", "trunc"}
_REPLACEMENTS = {
    **{name: f"exact.{name}" for name in ("log", "sqrt", "exp", "acos", "pi")},
    **dict.fromkeys(["TRUE_DIVIDE", "INPLACE_TRUE_DIVIDE", "truediv"], "Fraction(a, b) for a / b"),
    **dict.fromkeys(["POWER", "INPLACE_POWER", "pow"], "exact.power(a, b), with b a Fraction"),
    **dict.fromkeys(["mean", "fmean", "average"], "Fraction(sum(values), len(values))"),
    **dict.fromkeys(["isclose", "allclose", "approx"], "== on exact values"),
    "arccos": "exact.acos",
    "log2": "exact.log(x, 2)",
    "log10": "exact.log(x, 10)",
    "e": "exact.exp(1)",
    "fabs": "abs",
    "fsum": "sum",
    "float": "the exact value itself",
}


class Detail(IntEnum):
    """What a copy reports besides the values that are not plainly exact."""

    NONE = 0
    DECISIONS = 1
    """Each comparison, key and truth value, in which symbols could decide."""
    STEPS = 2
    """Also each division and pass of a loop."""
    VALUES = 3
    """Also each variable and result."""


@lru_cache(maxsize=1024)
def kind_of_type(kind: type) -> Kind:
    """A number that is not known to be exact is a "machine" integer if whole, or else a "float".

    >>> [kind_of_type(kind) for kind in (int, np.int8, np.ndarray, complex, Counter, zip)]
    ['exact', 'machine', 'array', 'float', 'container', 'object']
    """
    if issubclass(kind, int | Fraction | str | bytes | np.bool_):
        return "exact"
    if issubclass(kind, list | tuple | set | frozenset | dict | deque | Table):
        return "container"
    if issubclass(kind, MappingView) and kind.__module__ == "builtins":
        return "container"
    if (sympy := sys.modules.get("sympy")) and issubclass(kind, sympy.Basic | sympy.MatrixBase):
        return "symbolic"
    # What the user's class adds is watched, and partlab's classes are exact.
    base = next(base for base in kind.__mro__ if author(base) == "library")
    if hasattr(base, "denominator") and base.__module__.startswith(_EXACT_LIBRARIES):
        return "exact"
    is_array = hasattr(base, "__array__") or hasattr(base, "dtype") or base in (array, memoryview)
    if is_array and not issubclass(base, np.generic):
        return "array"
    if hasattr(base, "__index__"):
        return "machine"
    is_number = hasattr(base, "__float__") or hasattr(base, "__complex__")
    return "float" if is_number and base.__module__ != "numbers" else "object"


def kind_of_array(values: Any) -> Kind:
    """What an array, a column or a data frame of any library holds."""
    if hasattr(type(values), "columns") and hasattr(values, "dtypes"):
        types = list(values.dtypes)
    else:
        types = [values.dtype if hasattr(values, "dtype") else np.asarray(values).dtype]
    names = [str(each).lower() for each in types]
    if any(map(_HOLDS_FLOATS.search, names)):
        return "float"
    return "container" if all(map(_HOLDS_NO_NUMBERS.fullmatch, names)) else "machine"


def members(value: Any, seen: set[int] | None = None) -> Iterator[Any]:
    """The value, or all that it holds at any depth, but for ints and the like."""
    kind = kind_of_type(value.__class__)
    if kind == "array" and kind_of_array(value) == "container":
        held = np.asarray(value, object).ravel().tolist()
    elif isinstance(value, Table):
        held = value.counts if value.is_symbolic else ()
    elif kind == "container":
        held = [*value, *value.values()] if isinstance(value, dict) else value
    elif kind == "symbolic" and value.is_Matrix and hasattr(value, "flat"):
        held = value.flat()
    else:
        yield value
        return
    seen = set() if seen is None else seen
    if id(value) not in seen and not _WHOLE.issuperset(map(type, held)):
        seen.add(id(value))
        for member in held:
            if type(member) not in _WHOLE:
                yield from members(member, seen)
        seen.remove(id(value))


def is_truth_of_numpy(value: Any) -> bool:
    """Whether this is numpy's bool, or an array of them."""
    return isinstance(value, np.bool_ | np.ndarray) and value.dtype == bool


def works_in_floats(function: Any) -> bool:
    """Whether a library's function rounds what it is given, whatever it returns."""
    name, module = getattr(function, "__name__", ""), getattr(function, "__module__", "")
    if module in ("math", "cmath"):
        return name not in _EXACT_IN_MATH
    return name in ("isclose", "allclose", "approx")


def was_float(value: Fraction) -> bool:
    """Whether a fraction has the digits of a double, as `Fraction(1 / 3)` has."""
    below = value.denominator
    return below > 2**40 and below.bit_count() == 1 and 44 < value.numerator.bit_length() <= 53


def rounding_matters(decimal: float, other: Any) -> bool:
    """Whether the other side of a comparison lies between a decimal and its double."""
    written, double = Fraction(repr(decimal)), Fraction(decimal)
    if written == double or not isinstance(other, int | Fraction | Real):
        return False
    return bool(min(written, double) <= other <= max(written, double))


def advice(value: Any, *names: str) -> str:
    """What to write for a float, given the names of the operator or function that made it."""
    for name in (getattr(value, "__name__", ""), *names):
        if name in _REPLACEMENTS:
            return f"use {_REPLACEMENTS[name]}"
    if isinstance(value, float) and is_decimal(float(value)):
        return f"use {Fraction(repr(float(value)))!r}"
    return EXACT_REPLACEMENTS
