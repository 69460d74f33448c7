"""Running a function so that all it can reach is either understood or refused.

An instrumented copy runs, whose globals, closure and defaults are `admit`ted on first use. Exact
numbers and text stay as they are, containers become read-only, a function with a rule becomes
that rule, and any other object gets a `Proxy`. So a formula cannot get at a float, a file, a random
number or a type, and cannot leave anything behind for its next call.
"""

import sys
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from inspect import getattr_static
from types import (
    CellType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple, NoReturn, TypeVar

from exact.budget import charge
from exact.expression.forks import Unreadable, refuse
from exact.expression.instrumenting import instrumented
from exact.labels.containers import Sizes
from exact.numbers import Real
from exact.numbers.fraction import Ratio

F = TypeVar("F")

PLAIN = (type(None), bool, int, str, Fraction, Ratio, Real, range)
_CACHED_FUNCTION = type(cache(int))
_LAZY_ANNOTATIONS = ("__annotate_func__", "__annotations_cache__", "__classdictcell__")
_rules: dict[int, tuple[Any, Any]] = {}


@dataclass
class Reader:
    """What one reading keeps between the runs of its formula."""

    conventions: bool = True
    """Whether a normalised measure is 1 where its formula is 0/0."""
    is_for_proof: bool = False
    """Whether the operations that only a proof can use may be read."""
    admitted: dict[int, tuple[Any, Any]] = field(default_factory=dict)
    explored: dict[Hashable, Any] = field(default_factory=dict)
    is_in_sum: bool = False
    loop: Any = None
    """The sum over a table's rows, columns or cells that is being read."""
    is_in_weight: bool = False
    is_in_mean: bool = False
    members_bound: int = 0
    """How many loops over a list of members are open."""


reader: ContextVar[Reader] = ContextVar("reader")


def reads(*originals: Any) -> Callable[[F], F]:
    """Register a rule, which takes the place of these objects while a formula is read."""

    def register(rule: F) -> F:
        _rules.update({id(original): (original, rule) for original in originals})
        return rule

    return register


class Guarded:
    """Refuses whatever Python would otherwise answer on an object's behalf."""

    __slots__ = ()

    def __refuse__(self, *_: Any) -> NoReturn:
        refuse(f"it uses {described(self)} in a way that is not understood")

    __eq__ = __hash__ = __bool__ = __repr__ = __format__ = __iter__ = __refuse__
    __index__ = __float__ = __refuse__
    __getitem__: Any = __refuse__
    __is_list__ = False
    __is_once__ = False
    """Whether it stands for an iterator, which a loop uses up."""


class Proxy(Guarded):
    """An object from outside. It can be called and asked for attributes, which are admitted too."""

    __slots__ = ("__target__",)

    def __init__(self, value: Any) -> None:
        self.__target__ = value

    def __getattr__(self, name: str) -> Any:
        value = self.__target__
        if name.startswith("__"):
            raise AttributeError(name)
        if isinstance(value, ModuleType) or type(value) is SimpleNamespace:
            return admit(getattr(value, name))
        if type(value) is not type and _overrides(value, "__getattribute__"):
            self.__refuse__()
        found = getattr_static(value, name)
        if type(found) is staticmethod:
            return admit(found.__func__)
        if isinstance(value, type) or getattr(value, "__dict__", {}).get(name) is found:
            return (
                admit(found) if callable(found) or not hasattr(found, "__get__") else Proxy(found)
            )
        if type(found) is property:
            return admit(found.fget)(self)
        if type(found) in (FunctionType, MemberDescriptorType) or not hasattr(found, "__get__"):
            return admit(getattr(value, name))
        refuse(f"it reads `.{name}` of {described(self)}")

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        value = self.__target__
        if type(value) is FunctionType:
            return _sandboxed(value)(*args, **options)
        if type(value) is MethodType:
            return admit(value.__func__)(admit(value.__self__), *args, **options)
        if type(value) is partial:
            bound = admit(value.keywords) | options
            return admit(value.func)(*admit(value.args), *args, **bound)
        if type(value) is _CACHED_FUNCTION:
            _require_hashable((*args, *options.values()))
            return admit(value.__wrapped__)(*args, **options)
        if type(call := getattr_static(type(value), "__call__", None)) is FunctionType:
            return admit(call)(self, *args, **options)
        refuse(f"it calls {described(self)}")

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        if not isinstance(other, Proxy) or _overrides(self.__target__, "__eq__"):
            self.__refuse__()
        return self is other

    def __hash__(self) -> int:  # type: ignore[override]
        if _overrides(self.__target__, "__hash__"):
            self.__refuse__()
        return hash(self.__target__)


def _require_hashable(value: Any) -> None:
    """Raise where a cache would."""
    if isinstance(value, tuple):
        for member in value:
            _require_hashable(member)
    elif not isinstance(value := original(value), Guarded) or value.__is_list__:
        hash(value)


def _overrides(value: Any, method: str) -> bool:
    return getattr(type(value), method) is not getattr(object, method)


def original(value: Any) -> Any:
    """The object behind a proxy, or else the value itself."""
    return value.__target__ if isinstance(value, Proxy) else value


def described(value: Any) -> str:
    """A value in a few words, for the reason why a formula is opaque."""
    value = original(value)
    if isinstance(value, Guarded):
        return (type(value).__doc__ or "").partition(".")[0].replace("A ", "a ", 1)
    if isinstance(value, float):
        return f"the float {value}"
    name = getattr(value, "__name__", None)
    return f"`{name}`" if isinstance(name, str) else f"a value of type {type(value).__name__}"


def _read_only(kind: type, changes: str) -> type:
    def change(*_: Any, **__: Any) -> NoReturn:
        refuse(f"it changes a {kind.__name__} that outlives the call")

    return type(kind.__name__, (kind,), dict.fromkeys(changes.split(), change))


_CHANGES = "__setitem__ __delitem__ clear pop "
READ_ONLY = {
    list: _read_only(list, _CHANGES + "__iadd__ __imul__ append extend insert remove reverse sort"),
    dict: _read_only(dict, _CHANGES + "__ior__ popitem setdefault update"),
}


class _BareRecord(NamedTuple):
    pass


def is_record(kind: Any) -> bool:
    """Whether this is a named tuple with no code of its own."""
    if type(kind) is not type or kind.__bases__ != (tuple,) or not hasattr(kind, "_fields"):
        return False
    added = vars(kind).keys() - vars(_BareRecord).keys() - {*kind._fields, *_LAZY_ANNOTATIONS}
    return not added


def admit(value: Any) -> Any:
    """What a formula that is being read sees in place of a value from outside."""
    if type(value) is range:  # Python's own functions may run through it uncounted.
        charge(len(value))
    if type(value) in PLAIN or isinstance(value, Guarded):
        return value
    known = reader.get().admitted
    if id(value) not in known:
        known[id(value)] = _rules.get(id(value)) or (value, _admitted(value))
    return known[id(value)][1]


def _admitted(value: Any) -> Any:
    kind = type(value)
    if kind is tuple or kind is Sizes:
        return tuple(map(admit, value))
    if kind is frozenset and all(type(member) in PLAIN for member in value):
        return value
    if kind is list:
        return READ_ONLY[list](map(admit, value))
    if kind is dict:
        return READ_ONLY[dict](zip(map(admit, value), map(admit, value.values()), strict=True))
    if is_record(kind):
        return kind._make(map(admit, value))
    return value if is_record(value) else Proxy(value)


class Globals(dict[str, Any]):
    """The globals of a function in the sandbox."""

    def __init__(self, function: Any) -> None:
        super().__init__(__builtins__={"__import__": _imported})
        self.function = function

    def __missing__(self, name: str) -> Any:
        for names in self.function.__globals__, self.function.__builtins__:
            if name in names:
                return self.setdefault(name, admit(names[name]))
        raise KeyError(name)


def _imported(name: str, _globals: Any, _locals: Any, names: Any, level: int) -> Any:
    if level or name not in sys.modules:
        refuse(f"it imports {name}")
    return admit(sys.modules[name if names else name.partition(".")[0]])


def _sandboxed(function: FunctionType) -> FunctionType:
    state = reader.get()
    if function not in state.explored:
        code = instrumented(function.__code__, function.__code__.co_filename)
        if isinstance(code, tuple):
            raise Unreadable(*code)
        closure = tuple(CellType(admit(cell.cell_contents)) for cell in function.__closure__ or ())
        copy = FunctionType(code, Globals(function), None, admit(function.__defaults__), closure)
        copy.__kwdefaults__ = {k: admit(v) for k, v in (function.__kwdefaults__ or {}).items()}
        state.explored[function] = copy
    sandboxed: FunctionType = state.explored[function]
    return sandboxed


def is_inert(value: Any) -> bool:
    """Whether nothing that a formula does with this value can change it."""
    if type(value) is FunctionType:
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        return all(map(is_inert, cells + defaults))
    if isinstance(value, tuple | frozenset):
        return all(map(is_inert, value))
    if isinstance(value, Guarded):
        return not value.__is_once__
    kinds: tuple[type, ...] = (*PLAIN, *READ_ONLY.values())
    return isinstance(value, kinds) or id(value) in _rules
