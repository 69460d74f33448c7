"""Which functions the watch can follow, and which it knows enough about to leave alone."""

import builtins
import dis
from collections.abc import Iterator
from functools import cmp_to_key, lru_cache, partial, reduce
from itertools import starmap
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, Literal, TypeAlias

from exact.authorship import author, comes_with_partlab
from exact.watching.kinds import kind_of_type, members, works_in_floats
from exact.watching.sites import Site

Route: TypeAlias = Literal["closed", "calling back", "floats", "wrapping", "numpy", "library"]
"""A "closed" function calls back only its `key`, and puts no new kind of number in a container."""

CACHED = type(lru_cache(len))

_CLOSED = {"builtins", "collections", "fractions", "functools", "inspect", "math", "typing"}
_CLOSED |= {"exact", "lattice", "partlab", "proofs_checks"}
_CLOSED_IN_ITERTOOLS = ("product", "combinations", "permutations", "chain", "pairwise", "islice")
_CALLING_BACK = (map, filter, reduce, starmap, cmp_to_key)
_WATCHED_OR_SHOWN = {"__new__", "__init__", "__post_init__", "__call__", "__annotate_func__"}
_WATCHED_OR_SHOWN |= {"__repr__", "__str__", "__format__", "__float__"}

_is_users: dict[object, bool] = {}


def is_users(thing: Any) -> bool:
    """Whether a function or a class is the user's. The catalogue's have had their tests."""
    if type(thing) is not FunctionType and not isinstance(thing, type):
        return False
    origin = thing.__module__, thing.__code__.co_filename if type(thing) is FunctionType else ""
    if (known := _is_users.get(origin)) is None:
        known = _is_users[origin] = author(thing) == "user" and not comes_with_partlab(thing)
    return known


def package_of(function: Any) -> str:
    """The package of a function or a class, or else that of the object that is called."""
    owner = None if type(function) is FunctionType else getattr(function, "__self__", None)
    if owner is not None and not isinstance(owner, ModuleType):
        function = owner if isinstance(owner, type) else type(owner)
        function = next(base for base in function.__mro__ if not is_users(base))
    elif not isinstance(function, type | FunctionType | BuiltinFunctionType | CACHED):
        function = type(function)
    return str(getattr(function, "__module__", "builtins")).partition(".")[0].lstrip("_")


def route_of(function: Any) -> Route:
    """What a call of a function that is not the user's needs."""
    function = function.__func__ if type(function) is MethodType else function
    is_lasting = type(function) is FunctionType or isinstance(function, type)
    return _route(function) if is_lasting else _route.__wrapped__(function)


@lru_cache(maxsize=256)
def _route(function: Any) -> Route:
    if works_in_floats(function):
        return "floats"
    if isinstance(function, type | BuiltinFunctionType) and function in _CALLING_BACK:
        return "calling back"
    package, name = package_of(function), getattr(function, "__name__", "")
    if author(function) == "library" and is_users(getattr(function, "__wrapped__", None)):
        return "wrapping"
    if package == "numpy":
        return "numpy"
    if package == "itertools":
        return "closed" if name.startswith(_CLOSED_IN_ITERTOOLS) else "library"
    return "closed" if package in _CLOSED and name != "defaultdict" else "library"


def is_callback(value: Any) -> bool:
    """Whether an argument is a function of the user's."""
    is_function = type(value) in (FunctionType, MethodType, partial, CACHED)
    return is_function and author(getattr(value, "__wrapped__", value)) == "user"


@lru_cache(maxsize=1024)
def unwatchable(thing: Any) -> str:
    """Why a class's special methods, or a function that a library has wrapped, may round.

    Python or the library calls these itself, and no copy can take their place. They are admitted if
    their code has nothing that could make a float.
    """
    if not is_users(thing):
        return ""
    methods = {}
    if isinstance(thing, type):
        methods = {k: v for base in thing.__mro__[::-1] for k, v in vars(base).items()}
    special = [v for k, v in methods.items() if k[:2] == "__" and k not in _WATCHED_OR_SHOWN]
    waiting, seen = special if methods else [thing], set()
    while waiting:
        function = waiting.pop()
        function = getattr(function, "fget", getattr(function, "__wrapped__", function))
        if type(function) is FunctionType and is_users(function) and function not in seen:
            seen.add(function)
            for site, value in _uses(function, methods):
                if not all(map(_cannot_round, members(value))):
                    return (
                        f"the code {site.place} may compute in floats or machine integers, and is "
                        "called where it cannot be watched (call a plain function in its place)"
                    )
                waiting.append(value)
    return ""


def _uses(function: FunctionType, methods: dict[str, Any]) -> Iterator[tuple[Site, Any]]:
    """The constants, globals and methods that a function names. `/` counts as `float`."""
    names = vars(builtins) | function.__globals__
    for code in nested(function.__code__):
        value: Any = None
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                is_module = isinstance(value, ModuleType)
                value = getattr(value, step.argval, 0) if is_module else methods.get(step.argval)
            elif step.opname == "BINARY_OP":
                value = float if step.argrepr in ("/", "/=") else None
            elif step.opname == "LOAD_GLOBAL":
                value = names.get(step.argval)
            else:
                value = step.argval if step.opname == "LOAD_CONST" else None
            yield Site.of(code, step.positions and step.positions.lineno), value


def _cannot_round(value: Any) -> bool:
    if callable(value) and author(value) == "library":
        return value is not float and route_of(value) in ("closed", "calling back")
    return kind_of_type(value.__class__) in ("exact", "object")


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code of a function, and of the functions and comprehensions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)
