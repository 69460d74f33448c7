"""One call of a user's function, in which each function of theirs that is called runs as a copy.

A copy exists only for the moment of its call. So the user's code holds, compares and stores its own
functions as ever, and nothing is left to restore. Each value is looked at where it first appears.
"""

import sys
from collections.abc import Callable
from contextvars import Context, ContextVar, copy_context
from functools import cached_property, lru_cache, partial
from types import BuiltinFunctionType, CodeType, FunctionType, GeneratorType, MethodType
from typing import Any, TypeAlias

import numpy as np

from exact.table.contingency import Table
from exact.watching import kinds
from exact.watching.admission import Admission, forget_values, remember
from exact.watching.admission import Stop as Stop
from exact.watching.callees import CACHED, is_callback, is_users, route_of, unwatchable
from exact.watching.kinds import ADMITTED, NAMED, SCALARS, Detail, kind_of_type
from exact.watching.sites import Site

Function: TypeAlias = Callable[..., Any]

_NO_SITE = Site.of(compile("", "<given>", "exec").replace(co_name="a function"))

_current: ContextVar["Watch | None"] = ContextVar("watch", default=None)
_copies: dict[tuple[int, Detail], tuple[CodeType, CodeType]] = {}
_compiled = lru_cache(maxsize=128)(compile)


class Watch(Admission):
    """Calls a function, and stops at a float. Subclasses stop at more, or listen."""

    detail = Detail.NONE
    is_wary = False
    """Whether each call is to be looked at, even one of `len`."""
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

    def _admit_given(self, function: Function, value: Any) -> None:
        """An argument or a default. A lone float is left until it is used, where it has a name."""
        if kind_of_type(value.__class__) in ("container", "exact"):
            code = getattr(function, "__code__", None)
            self.admit(Site.of(code) if code else _NO_SITE, value)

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
        return value if type(value) in NAMED else self.admit(site, value)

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
            copy_with_cache(function, (type(self).__name__, self.machine_integers))(
                *leading, **by_name
            )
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
        call = _caller(site, may_be_wary=bool(self.detail))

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
            remember(_copies, key, known)
        if self.detail >= Detail.STEPS:
            self.step(_NO_SITE, None)
        return known[1]

    # What only a subclass minds.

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


def call_exactly(what: str, function: Function, /, *leading: Any, **by_name: Any) -> Any:
    """Call a user's formula, under the watch that is on or a new one.

    A float or a machine integer is a TypeError.

    >>> call_exactly("the weight", lambda n: round(n / 3), 2)
    Traceback (most recent call last):
    TypeError: the weight is not exact, since a float decides: ... is 0.666...
    """
    return _call(False, what, function, leading, by_name)


def call_with_machine_integers(
    what: str, function: Function, /, *leading: Any, **by_name: Any
) -> Any:
    """`call_exactly` for a formula that promises not to overflow. A claim's watch still rules."""
    return _call(True, what, function, leading, by_name)


def _call(
    machine_integers: bool,
    what: str,
    function: Function,
    leading: tuple[Any, ...],
    by_name: dict[str, Any],
) -> Any:
    if watch := _current.get():
        return (watch.copy_of(_NO_SITE, function) or function)(*leading, **by_name)
    watch = Watch()
    watch.machine_integers = machine_integers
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
    copy: Function = lru_cache(**function.cache_parameters())(partial(_caller(site), inner))
    return copy


def forget() -> None:
    """Drop all that is remembered of the user's values, which may have changed since."""
    copy_with_cache.cache_clear()
    forget_values()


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
        source = _compiled(source.strip(), "<string>", run.__name__)
    frame = sys._getframe(2)
    return run(watch._probed(source, True), *spaces or (frame.f_globals, frame.f_locals), **by_name)
