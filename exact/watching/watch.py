"""One call of a user's function, in which each function of theirs that is called runs as a copy.

A copy exists only for the moment of its call. So the user's code holds, compares and stores its own
functions as ever, and nothing is left to restore. Each value is looked at where it first appears.
"""

import operator
import sys
from collections.abc import Callable
from contextvars import Context, ContextVar, copy_context
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import inf
from types import BuiltinFunctionType, CodeType, FunctionType, GeneratorType, MethodType
from typing import Any, NoReturn, TypeAlias

import numpy as np

from exact.expression.decimals import is_decimal, is_rounded
from exact.table.contingency import Table
from exact.watching import kinds
from exact.watching.callees import CACHED, is_callback, is_users, route_of, unwatchable
from exact.watching.kinds import ADMITTED, SCALARS, Detail, kind_of_type, members
from exact.watching.sites import Site

Function: TypeAlias = Callable[..., Any]

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **{name.upper(): getattr(operator, name) for name in ("lt", "le", "eq", "ne", "gt", "ge")},
    "IS": operator.is_,
    "NS": operator.is_not,
    "IN": lambda member, collection: member in collection,
    "NI": lambda member, collection: member not in collection,
}
_LARGE = 64
_MOST_REMEMBERED = 1024
_NO_SITE = Site.of(compile("", "<given>", "exec").replace(co_name="a function"))

_current: ContextVar["Watch | None"] = ContextVar("watch", default=None)
_copies: dict[tuple[int, Detail], tuple[CodeType, CodeType]] = {}
_large_and_exact: dict[int, object] = {}
_is_rounded = lru_cache(maxsize=_MOST_REMEMBERED)(is_rounded)


class Stop(BaseException):
    """Ends a call whose value could not be trusted. No `except Exception` swallows it."""


class Watch:
    """Calls a function, and stops at a float. Subclasses stop at more, or listen."""

    machine_integers = True
    detail = Detail.NONE
    is_wary = False
    """Whether each call is to be looked at, even one of `len`."""
    objection = ""
    """Why the call was stopped, even if the user's code caught the `Stop`."""
    _context: Context | None = None
    _function: Function | None = None
    _copy: Function

    def call(self, function: Function, /, *leading: Any, **by_name: Any) -> Any:
        """The function's value, or else `Stop`. Calls of one function in a row share its copy."""
        if self._context is None:
            # The caller's own context is never changed, and so Ctrl-C leaves no watch on.
            self._context = copy_context()
            self._context.run(_current.set, self)
        if function is not self._function or self.detail:
            self._copy, self._function = self.copy_of(_NO_SITE, function) or function, function
        for value in (*leading, *by_name.values()):
            if type(value) not in SCALARS and (type(value) is not Table or value.is_symbolic):
                self._admit_given(function, value)
        value = self._context.run(self._copy, *leading, **by_name)
        if self.objection:
            raise Stop(self.objection)
        return value

    def stop(self, reason: str) -> NoReturn:
        """End the call."""
        self.objection = self.objection or reason
        raise Stop(self.objection)

    # Values

    def admit(self, site: Site, value: Any) -> Any:
        """The value, if it is exact and so is all that it holds."""
        kind = kind_of_type(type(value))
        if kind == "object":
            if reason := unwatchable(type(value)):
                self.stop(reason)
        elif site.name.endswith(("ADD", "MATRIX_MULTIPLY")) and kinds.is_truth_of_numpy(value):
            self._admit_one(site, value.astype(np.int8))  # It has one bit, and 1 + 1 is 1.
        elif id(value) not in _large_and_exact:
            held = [self._admit_one(site, member) for member in members(value)]
            # A table of constants is not gone through at each use.
            is_large = kind == "container" and max(len(held), operator.length_hint(value)) > _LARGE
            if is_large and site.role in ("name", "attribute") and all(held):
                _remember(_large_and_exact, id(value), value)
        return value

    def _admit_one(self, site: Site, value: Any) -> bool:
        """Whether every watch would admit this."""
        kind = kind_of_type(type(value))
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
        if kind == "symbolic":
            if value.has(sys.modules["sympy"].Float):
                self._stop_at_float(site, value)
            self.meet_symbols(site, value)
        if kind == "machine" and not self.machine_integers:
            self.stop(
                f"machine integers may overflow: {site} is of type {type(value).__name__} "
                "(use Python's ints and lists, or declare @claim(machine_integers=True))"
            )
        return kind not in ("symbolic", "machine")

    def _admit_given(self, function: Function, value: Any) -> None:
        """An argument or a default. A lone float is left until it is used, where it has a name."""
        if kind_of_type(type(value)) in ("container", "exact"):
            code = getattr(function, "__code__", None)
            self.admit(Site.of(code) if code else _NO_SITE, value)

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

    def attribute(self, site: Site, owner: Any) -> Any:
        """An attribute of anything but a plain container or number."""
        found = getattr(type(owner), site.name, None)
        if type(found) is property and (getter := self.copy_of(site, found.fget)):
            value = getter(owner)
        elif type(found) is cached_property and site.name not in vars(owner):
            getter = self.copy_of(site, found.func) or found.func
            value = vars(owner)[site.name] = getter(owner)
        else:
            value = getattr(owner, site.name)
        return value if type(value) in SCALARS else self.admit(site, value)

    def _stop_at_float(self, site: Site, value: Any) -> NoReturn:
        found = f"is {value}" if isinstance(value, float | complex | Decimal) else "works in floats"
        if site.role == "comparison":
            found = f"compares with {value}"
        callee = site.text.partition("(")[0].rpartition(".")[2]
        self.stop(f"a float decides: {site} {found} ({kinds.advice(value, site.name, callee)})")

    # Calls

    def follows(self, function: FunctionType) -> bool:
        """Whether a function that is not the user's is copied too, to be listened to."""
        return False

    def detail_of(self, code: CodeType) -> Detail:
        """What the copy of this code reports."""
        return self.detail

    def copy_of(self, site: Site, function: Any) -> Function | None:
        """What to call in place of a function, or None if it is not the user's."""
        kind = type(function)
        if kind is FunctionType:
            is_checked = is_users(function)
            if not (is_checked or self.follows(function)):
                return None
            code = self._probed(function.__code__, is_checked)
            defaults = function.__defaults__
            copy = FunctionType(code, function.__globals__, None, defaults, function.__closure__)
            copy.__kwdefaults__ = by_name = function.__kwdefaults__
            if is_checked and (defaults or by_name):
                for value in (*(defaults or ()), *(by_name or {}).values()):
                    self._admit_given(function, value)
            return copy
        if kind is MethodType:
            method = self.copy_of(site, function.__func__)
            return MethodType(method, function.__self__) if method else None
        if kind is partial:
            for value in (*function.args, *function.keywords.values()):
                self._admit_given(function.func, value)
            return partial(_caller(site), function.func, *function.args, **function.keywords)
        if kind is CACHED:
            return self.cached(function) if is_users(function.__wrapped__) else None
        if isinstance(function, type):
            is_plain = is_users(function) and kind.__call__ is type.__call__
            return partial(_construct, _caller(site), function) if is_plain else None
        is_own = is_users(kind) and callable(function)
        return self.copy_of(site, function.__call__) if is_own else None

    def cached(self, function: Any) -> Function:
        """What to call for a function under `lru_cache`, whose own cache may hide a float.

        The copy has a cache of its own. The value is the function's, whose cache can be cleared.
        """

        def checked(*leading: Any, **by_name: Any) -> Any:
            copy_with_cache(function, (type(self), self.machine_integers))(*leading, **by_name)
            return function(*leading, **by_name)

        return checked

    def outside(self, site: Site, function: Any, leading: Any, by_name: Any) -> Any:
        """Call a function of a library, or of partlab, which watches what it calls back itself."""
        if not site.is_checked:
            return function(*leading, **by_name)
        route = route_of(function)
        if route == "floats":
            self._stop_at_float(site, function)
        if route == "wrapping" and (reason := unwatchable(function.__wrapped__)):
            self.stop(reason)
        if by_name and function is not dict and callable(by_name.get("key")):
            by_name["key"] = self._callback(site, function, by_name["key"])
        if route == "calling back" and leading and leading[0] is not None:
            leading = self._callback(site, function, leading[0]), *leading[1:]
        elif route != "closed":
            leading = [self._callback(site, function, x) if is_callback(x) else x for x in leading]
            for name, x in by_name.items():
                by_name[name] = self._callback(site, function, x) if is_callback(x) else x
        value = function(*leading, **by_name)
        if route == "numpy" and (type(value) is bool or kinds.is_truth_of_numpy(value)):
            # The answer does not show that numpy has made arrays of Python's numbers.
            is_mask = any(each is bool for each in (*leading, *by_name.values()))
            for each in () if is_mask else leading:
                if isinstance(each, list | tuple):
                    self.admit(site, np.asarray(each))
        if type(value) is GeneratorType:
            return (self.admit(site, member) for member in value)
        return value if type(value) in SCALARS else self.admit(site, value)

    def _callback(self, site: Site, by: Any, function: Any) -> Function:
        """What the library function `by` is given in place of a function."""
        if function is float:
            self._stop_at_float(site, function)
        call = _caller(site)

        def callback(*leading: Any, **by_name: Any) -> Any:
            if watch := _current.get():
                return watch.returned(site, by, call(function, *leading, **by_name))
            # This is a thread of the library's.
            context = copy_context()
            context.run(_current.set, self)
            return context.run(callback, *leading, **by_name)

        callback.__name__ = getattr(function, "__name__", "callback")
        return callback

    def _probed(self, code: CodeType, is_checked: bool) -> CodeType:
        key = id(code), self.detail_of(code)
        if (known := _copies.get(key)) is None:
            from exact.watching.probes import Copier

            try:
                known = code, Copier(code, partial(_probe_at, key[1]), key[1], is_checked).copy()
            except NotImplementedError as error:
                site = error.args[0]
                self.stop(f"the instruction {site.name} {site.place} cannot be watched")
            _remember(_copies, key, known)
        if self.detail >= Detail.STEPS:
            self.step(_NO_SITE, None)
        return known[1]

    # What only a subclass minds.

    def meet_symbols(self, site: Site, value: Any) -> None:
        """A sympy expression has appeared."""

    def truth(self, site: Site, value: Any) -> Any:
        """A value is about to be taken as true or false."""
        return value

    def key(self, site: Site, value: Any) -> Any:
        """A key is about to be looked up, or a set or a dict has been made."""
        return value

    def returned(self, site: Site, to: Any, value: Any) -> Any:
        """A callback gives this value `to` a library's function."""
        return value

    def division(self, site: Site, dividend: Any, divisor: Any) -> None:
        """A division is about to be made."""

    def step(self, site: Site, _: None) -> None:
        """A loop has come round, or a function is entered."""

    def hear(self, site: Site, value: Any) -> Any:
        """An expression has this value."""
        return value


def as_watched(function: Function) -> Function:
    """What partlab calls for a function that it was given: its copy, if a watch is on."""
    watch = _current.get()
    return (watch and watch.copy_of(_NO_SITE, function)) or function


def call_exactly(what: str, function: Function, /, *leading: Any, **by_name: Any) -> Any:
    """Call a user's formula, under the watch that is on or a new one. A float is a TypeError.

    >>> call_exactly("the weight", lambda n: Fraction(n / 3), 2)
    Traceback (most recent call last):
    TypeError: the weight is not exact, since a float decides: ... is 0.666...
    """
    if _current.get():
        return as_watched(function)(*leading, **by_name)
    watch = Watch()
    try:
        return watch.call(function, *leading, **by_name)
    except Stop as stop:
        raise TypeError(f"{what} is not exact, since {stop}") from None
    finally:
        watch._context = None  # The two hold each other, which would wait for a collection.


@lru_cache(maxsize=128)
def copy_with_cache(function: Any, _rules: object) -> Function:
    """The copy of a function under `lru_cache`, for watches that have the same rules."""
    inner = function.__wrapped__
    site = Site.of(inner.__code__) if type(inner) is FunctionType else _NO_SITE
    return lru_cache(**function.cache_parameters())(partial(_caller(site), inner))


def forget() -> None:
    """Drop all that is remembered of the user's values, which may have changed since."""
    copy_with_cache.cache_clear()
    unwatchable.cache_clear()
    _large_and_exact.clear()


def _remember(known: dict[Any, Any], key: Any, value: Any) -> None:
    if len(known) >= _MOST_REMEMBERED:
        known.clear()
    known[key] = value


def _construct(call: Function, kind: Any, /, *leading: Any, **by_name: Any) -> Any:
    """What calling a class does."""
    made = call(kind.__new__, kind, *leading, **by_name)
    if isinstance(made, kind):
        call(made.__init__, *leading, **by_name)
    return made


def _probe_at(detail: Detail, site: Site) -> Function:
    """A probe finds its watch when it runs, since all calls and threads share the copied code."""
    if site.role == "call":
        return _caller(site, may_be_wary=bool(detail))
    method: str = site.role
    if method in ("name", "local", "result"):
        method = "admit" if site.is_checked else "hear"
    if method in ("comparison", "division"):
        return lambda a, b: getattr(_current.get() or Watch(), method)(site, a, b)
    return lambda value: getattr(_current.get() or Watch(), method)(site, value)


def _caller(site: Site, may_be_wary: bool = True) -> Function:
    """The probe through which a site makes its calls. It remembers its last callee."""
    closed: Any = len
    last: tuple[Any, ...] = (None, None, None)

    def call(function: Any, /, *leading: Any, **by_name: Any) -> Any:
        nonlocal closed, last
        if (
            (
                function is closed
                or (type(function) is BuiltinFunctionType and type(function.__self__) in ADMITTED)
            )
            and not by_name
            and (not leading or type(leading[0]) in ADMITTED)
            and not (may_be_wary and _watch().is_wary)
        ):
            value = function(*leading)
        elif (known := last)[0] is function and known[1] is _current.get():
            value = known[2](*leading, **by_name)
        elif function is not closed and (copy := (watch := _watch()).copy_of(site, function)):
            last = (None, None, None) if may_be_wary else (function, watch, copy)
            value = copy(*leading, **by_name)
        elif function is eval or function is exec:
            value = _evaluate(_watch(), function, *leading, **by_name)
        else:
            is_closed = site.is_checked and type(function) is not MethodType
            if is_closed and function is not closed and route_of(function) == "closed":
                closed = function
            return _watch().outside(site, function, leading, by_name)
        return (
            value if type(value) in ADMITTED or not site.is_checked else _watch().admit(site, value)
        )

    return call


def _watch() -> Watch:
    """The watch that is on. A generator of a copy may outlive its own."""
    return _current.get() or Watch()


def _evaluate(watch: Watch, run: Any, source: Any, /, *spaces: Any, **by_name: Any) -> Any:
    """`eval` or `exec` of probed code, by default among the variables of the copy that asked."""
    if not isinstance(source, CodeType):
        source = compile(source.strip(), "<string>", run.__name__)
    frame = sys._getframe(2)
    return run(watch._probed(source, True), *spaces or (frame.f_globals, frame.f_locals), **by_name)
