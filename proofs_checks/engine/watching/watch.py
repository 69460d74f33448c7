"""One call of a predicate, during which each function of the user's that it meets is probed."""

import gc
import operator
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations
from os import sep
from pathlib import Path
from threading import Lock
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

import numpy as np

from exact import Measure, Partition, Real, Table
from exact.authorship import OUR_FOLDERS
from exact.expression.decimals import is_decimal, is_rounded
from exact.labels.containers import Sizes
from exact.numbers.fraction import Ratio
from exact.table.counts import is_symbolic
from lattice import Weight
from proofs_checks.engine.watching import floats, overflow
from proofs_checks.engine.watching.probes import Site, probed
from proofs_checks.engine.watching.symbols import Symbols

_OURS = tuple(f"{folder}{sep}" for folder in OUR_FOLDERS)
_LIBRARIES = (sysconfig.get_path("stdlib"), str(Path(sysconfig.__file__).parent), "<frozen")
_EXACT = frozenset({int, bool, str, type(None), range, Fraction, Ratio, Real, Partition, Table})
_INERT = _EXACT - {Fraction, Ratio} | {tuple, Sizes, list, dict, ModuleType}
_WRAPPED = ("__wrapped__", "__func__", "__self__", "func", "args", "keywords", "fget", "function")
_WRAPPERS = (MethodType, partial, property, cached_property, staticmethod, classmethod, Weight)
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{name.upper(): getattr(operator, name) for name in ("lt", "le", "eq", "ne", "gt", "ge")},
    "IN": lambda member, collection: member in collection,
    "NI": lambda member, collection: member not in collection,
}

_is_rounded = lru_cache(maxsize=1024)(is_rounded)
_current: ContextVar["Watch | None"] = ContextVar("watch", default=None)
# Calls in several threads can share a function, which gets its own code back when the last ends.
_lock = Lock()
_plain_code: dict[FunctionType, CodeType] = {}
_watchers: Counter[FunctionType] = Counter()
_watched_misses: WeakKeyDictionary[Any, int] = WeakKeyDictionary()


class Slip(BaseException):
    """Ends a call whose outcome could not be trusted. No `except Exception` swallows it."""


class Watch:
    """Calls a predicate once. If `listener` is given, it hears the predicate's own expressions."""

    def __init__(self, listener: Callable[[Site, Any], None] | None = None) -> None:
        self.listener = listener
        self.slip = ""
        """Why the outcome is not to be trusted, even if the predicate caught the `Slip`."""
        self.symbols = Symbols()
        self.open_equation = ""
        """The first equation that held for only some values of its symbols."""
        self._met: dict[int, Any] = {}
        self._functions: list[FunctionType] = []
        self._caches: list[Any] = []
        self._numpy_errors: Any = None
        self._product: Site | None = None
        self._has_large_integers = False

    def call(self, predicate: Any, leading: Mapping[str, Any], by_name: Mapping[str, Any]) -> Any:
        """The predicate's result on arguments by position and by name."""
        token = _current.set(self)
        try:
            is_function = type(predicate) is FunctionType
            if not is_function or is_ours(predicate):
                self.meet(predicate)
            for value in (*leading.values(), *by_name.values()):
                if type(value) not in _EXACT:
                    self.meet(value)
            if is_function and (self.listener or not is_ours(predicate)):
                predicate = _probed_copy(predicate, in_full=bool(self.listener))
            return predicate(*leading.values(), **by_name)
        finally:
            _current.reset(token)
            if self._numpy_errors:
                np.seterr(**self._numpy_errors)
            if self._functions or self._caches:
                self._restore()

    def see(self, site: Site, value: Any) -> None:
        """Stop at a float, and probe what may be called."""
        if type(value) in _INERT or (id(value) in self._met and value is not float):
            return
        # A function's operands are not seen as such, so any large array of the call may be one.
        if overflow.multiplies_pairs(value, site.name if site.role == "owner" else ""):
            self._product = site
        self._has_large_integers |= overflow.is_large(value)
        if self._product and self._has_large_integers:
            self.stop_at_overflow(self._product)
        if type(value) in (Fraction, Ratio):
            if site.role != "result" and floats.was_float(value):
                self._float(site, float(value))
        elif site.role == "constant" and site.is_compared and is_decimal(value):
            if _is_rounded(value, site.source):
                self._stop(
                    f"a float decides: Python rounds `{site.source[1:-1]}` {site.place} to {value} "
                    "(write each decimal as a Fraction, such as Fraction('1e-20'))"
                )
        elif isinstance(value, set | frozenset):
            if is_symbolic(next(iter(value), None)) and any(
                self._by_meaning(site, self.symbols.equal, *pair) for pair in combinations(value, 2)
            ):
                self._stop(f"a set {site.place} keeps equal expressions apart; compare with ==")
        elif floats.is_float(value) or (value is float and site.role == "argument"):
            self._float(site, value)
        elif overflow.may_wrap(value, site.name if site.role == "owner" else ""):
            self.stop_at_overflow(site)
        elif overflow.is_machine_integer(value):
            self._numpy_errors = self._numpy_errors or np.seterr(over="raise")
        else:
            self.meet(value)

    def stop_at_overflow(self, site: Site) -> NoReturn:
        """End the call where numpy's whole numbers may wrap around."""
        self._stop(
            f"numpy may overflow: `{site.text or site.name}` {site.place} ({overflow.ADVICE})"
        )

    def compare(self, site: Site, left: Any, right: Any) -> Any:
        """The result of a comparison, by the values of its sides."""
        has_symbols = False
        for side, other in (left, right), (right, left):
            for member in floats.members(side):
                if type(member) in _EXACT:
                    continue
                has_symbols |= is_symbolic(member) or hasattr(member, "free_symbols")
                # Any float but a written decimal has been stopped before it is a side itself.
                if floats.is_float(member) and not (
                    side is member and is_decimal(side) and not floats.rounding_matters(side, other)
                ):
                    self._float(site, member)
        if has_symbols:
            left, right = (Fraction(repr(x)) if floats.is_float(x) else x for x in (left, right))
            if site.name in ("EQ", "NE"):
                return self._by_meaning(site, self.symbols.equal, left, right) == (
                    site.name == "EQ"
                )
        if site.name in ("IN", "NI") and (has_symbols or _yields_symbols(right)):
            return self._by_meaning(site, self.symbols.contains, right, left) == (site.name == "IN")
        return OPERATORS[site.name](left, right)

    def meet(self, value: Any) -> None:
        """Probe the user's functions that a value is or holds, since libraries may call them."""
        if type(value) in _EXACT or id(value) in self._met:
            return
        if callable(value) and not floats.is_float(value):
            self._met[id(value)] = value
        held: list[Any] = []
        if isinstance(value, Measure):
            held = [value.formula]
        elif isinstance(value, FunctionType):
            if _is_users(value.__code__.co_filename):
                self._probe(value)
            elif value.__closure__:
                held = gc.get_referents(*value.__closure__)  # The cells' values, if they have any.
        elif isinstance(value, list | tuple | dict):
            held = [member for member in floats.members(value) if callable(member)]
        elif isinstance(value, _WRAPPERS) or (callable(value) and hasattr(value, "__wrapped__")):
            held = [getattr(value, name, None) for name in _WRAPPED]
            if hasattr(value, "cache_info") and _is_users(_file_of(value)):
                # What it remembers from calls that nobody watched may have come from floats.
                if _watched_misses.get(value) != value.cache_info().misses or self.listener:
                    value.cache_clear()
                self._caches.append(value)
        else:
            held = _methods(value) if isinstance(value, type) else [type(value)]
        for each in held:
            self.meet(each)

    def _by_meaning(self, site: Site, decide: Callable[[Any, Any], bool], a: Any, b: Any) -> bool:
        answer = decide(a, b)
        if self.symbols.point and not self.open_equation:
            self.open_equation = f"`{site.text or '=='}` {site.place}"
        return answer

    def _float(self, site: Site, value: Any) -> NoReturn:
        text = site.text or (site.name if site.name.islower() else "")
        callee = text.partition("(")[0].rpartition(".")[2]
        what = f"`{text}`" if text else "a value"
        found = f" is {value}" if isinstance(value, floats.ROUNDED) else " works in floats"
        if site.role == "comparison":
            found = f" compares with {value}"
        advice = floats.advice(value, site.name, callee)
        self._stop(f"a float decides: {what} {site.place}{found} ({advice})")

    def _stop(self, reason: str) -> NoReturn:
        self.slip = self.slip or reason
        raise Slip

    def _probe(self, function: FunctionType) -> None:
        with _lock:
            code = _plain_code.get(function, function.__code__)
            if not _has_probes(code):
                function.__code__ = _probed(code, code.co_filename, False)
                _plain_code[function] = code
                _watchers[function] += 1
                self._functions.append(function)

    def _restore(self) -> None:
        with _lock:
            for function in self._functions:
                _watchers[function] -= 1
                if not _watchers[function]:
                    del _watchers[function]
                    function.__code__ = _plain_code.pop(function)
            for remembering in self._caches:
                _watched_misses[remembering] = remembering.cache_info().misses


class Probe:
    """What probed code adds each value to. Outside a watched call it changes nothing."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._inert = _INERT - {ModuleType} if site.role == "owner" else _INERT
        self._inert -= {list, tuple, dict} if site.role == "argument" else set()
        self._inert |= set() if site.role in ("name", "argument") else {Fraction, Ratio}
        self._operator = OPERATORS[site.name] if site.role == "comparison" else None
        self._harmless: Any = None
        """The last function of a library seen here, which needs no second look."""

    def __add__(self, value: Any) -> Any:
        if self._site.role == "operands":
            if type(value[0]) not in _EXACT or type(value[1]) not in _EXACT:
                watch = _current.get()
                if watch and overflow.could_wrap(self._site.name, *value):
                    watch.stop_at_overflow(self._site)
            return value
        if self._operator:
            left, right = value
            if (type(left) in _EXACT and type(right) in _EXACT) or not (watch := _current.get()):
                return self._operator(left, right)
            return watch.compare(self._site, left, right)
        if type(value) in self._inert or value is self._harmless or not (watch := _current.get()):
            return value
        site, seen = self._site, value
        if type(value) is ModuleType:
            seen = getattr(value, site.name, None)
        for member in floats.members(seen) if site.role == "argument" else [seen]:
            watch.see(site, member)
        if _is_from_a_library(seen):
            self._harmless = value
        return value


class ReportingProbe(Probe):
    """A probe that also tells the watch's listener. partlab's own predicates are not checked."""

    def __add__(self, value: Any) -> Any:
        watch = _current.get()
        if not self._site.code.co_filename.startswith(_OURS):
            value = super().__add__(value)
        elif self._operator:
            value = self._operator(*value)
        if watch and watch.listener and self._site.role != "operands":
            watch.listener(self._site, value)
        return value


def is_ours(predicate: Any) -> bool:
    """Whether partlab itself defines this predicate."""
    while isinstance(predicate, partial):
        predicate = predicate.func
    return isinstance(predicate, FunctionType) and predicate.__code__.co_filename.startswith(_OURS)


def _probed_copy(function: FunctionType, *, in_full: bool) -> FunctionType:
    code = _plain_code.get(function, function.__code__)
    code = _probed(code, code.co_filename, in_full)
    copy = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


@lru_cache(maxsize=4096)
def _probed(code: CodeType, _filename: str, in_full: bool) -> CodeType:
    """The file is part of the key, since code from two files can compare equal."""
    if _has_probes(code):
        return code
    return probed(code, ReportingProbe if in_full else Probe, in_full=in_full)


def _has_probes(code: CodeType) -> bool:
    """Whether probed code made the function that has this code."""
    return not {Probe, ReportingProbe}.isdisjoint(map(type, code.co_consts))


def _is_from_a_library(value: Any) -> bool:
    if isinstance(value, FunctionType):
        return not (value.__closure__ or _is_users(value.__code__.co_filename))
    if isinstance(value, type):
        return not _is_users(_file_of(value))
    return isinstance(value, BuiltinFunctionType) or (
        isinstance(value, Measure) and value.is_built_in
    )


@cache
def _is_users(file: str) -> bool:
    return not file.startswith(_OURS + _LIBRARIES) and "-packages" + sep not in file


def _file_of(thing: Any) -> str:
    if thing.__module__ in sys.builtin_module_names:
        return "<frozen>"
    return getattr(sys.modules.get(thing.__module__), "__file__", None) or "<string>"


def _methods(kind: type) -> list[Any]:
    """What the user wrote in a class and its bases, but for the methods that show it."""
    return [
        member
        for base in kind.__mro__
        if _is_users(_file_of(base))
        for name, member in vars(base).items()
        if name not in ("__repr__", "__str__", "__format__")
        and isinstance(member, (FunctionType, *_WRAPPERS))
    ]


def _yields_symbols(collection: Any) -> bool:
    """Whether this is a generator, whose members cannot be seen beforehand."""
    return "sympy" in sys.modules and hasattr(collection, "__next__")
