"""A digest of all that a claim computes with, the same from one process to the next.

A claim that was read is its expression. For an opaque one, the digest follows the user's code
through globals, closures, defaults and imports. partlab and other installed packages count by their
source, and its libraries by version. Where in doubt, the digest changes.
"""

import copyreg
import dis
import os
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from hashlib import sha256
from importlib.metadata import version
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from exact import MEASURES
from exact.expression import Opaque
from exact.measures.registry import Measure
from exact.terms import Term
from lattice import Weight
from proofs_checks.claims.signatures import required_parameters
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.execution.origins import (
    SOURCE_DIGEST,
    installed_digest,
    is_partlabs,
    is_users,
)
from proofs_checks.engine.execution.outside import OUTSIDE_NAME

_LIBRARIES = ("more-itertools", "networkx", "numpy", "python-flint", "scipy", "sympy")
_KNOWN_BY_VERSION = {"more_itertools", "networkx", "numpy", "flint", "scipy", "sympy"}
_UNTRACEABLE = {"globals", "eval", "exec", "__import__", "import_module"}
# Not the file or the lines: moving a function changes nothing.
_CODE_FIELDS = ("code", "consts", "names", "varnames", "freevars", "exceptiontable", "argcount")
_CLASS_MACHINERY = {"__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "_abc_impl"}
_CLASS_MACHINERY |= {"__dataclass_fields__", "__dataclass_params__"}
_CLASS_MACHINERY |= {"__annotate__", "__annotate_func__", "__annotations_cache__"}


class Untraceable(Exception):
    """The claim uses something whose changes cannot be seen. The text says what."""


def fingerprint(claim: Claim, reading: Term | Opaque) -> str:
    """The digest of a claim, given how its predicate reads now."""
    if isinstance(reading, Opaque):
        formula: Any = claim.predicate, [each for each in MEASURES.values() if not each.is_built_in]
    else:
        # The expression knows the arguments by name, and the domain gives them by place.
        names = [parameter.name for parameter in required_parameters(claim.predicate, claim.over)]
        formula = reading.digest, names
    try:
        parts = _environment(), formula, claim.domain, claim.over, claim.derivation
        return _Digests().of(parts).hex()
    except Untraceable:
        raise
    except Exception as error:
        raise Untraceable(
            f"the state of something that it holds cannot be read ({error})"
        ) from error


@cache
def _environment() -> tuple[str, ...]:
    return SOURCE_DIGEST, sys.version, *map(version, _LIBRARIES)


class _Digests:
    def __init__(self) -> None:
        # Each object is kept, so that its id is not used again.
        self._seen: dict[int, tuple[bytes, Any]] = {}
        self._depth = 0

    def of(self, thing: Any) -> bytes:
        if thing is None or thing is ... or type(thing) in (bool, float, complex, str):
            return sha256(ascii(thing).encode()).digest()
        if type(thing) is int:
            return sha256(hex(thing).encode()).digest()
        if type(thing) in (bytes, bytearray):
            return sha256(b"bytes" + thing).digest()
        if id(thing) not in self._seen:
            # This stands for the object within itself.
            self._seen[id(thing)] = sha256(b"cycle %d" % self._depth).digest(), thing
            self._depth += 1
            parts = [self.of(part) for part in _parts(thing)]
            self._depth -= 1
            if type(thing) in (set, frozenset):
                parts.sort()
            digest = sha256(b"".join([self.of(type(thing).__name__), *parts])).digest()
            self._seen[id(thing)] = digest, thing
        return self._seen[id(thing)][0]


def _parts(thing: Any) -> list[Any]:
    """What an object consists of."""
    if type(thing) in (tuple, list, set, frozenset):
        return list(thing)
    if type(thing) in (dict, MappingProxyType):
        return list(thing.items())
    if thing is os.environ or isinstance(thing, os.PathLike):
        raise Untraceable("it holds a path or the environment")
    if name := _library_name(thing):
        _refuse_outside(name[1])
        return name
    match thing:
        case Claim():
            return [thing.predicate, thing.domain, thing.over, thing.derivation]
        case Weight():
            return [thing.function]
        case Measure():
            return [item for item in vars(thing).items() if not item[0].startswith("_")]
        case FunctionType():
            return _function_parts(thing)
        case CodeType():
            return [getattr(thing, f"co_{field}") for field in _CODE_FIELDS]
        case ModuleType():
            return [item for item in vars(thing).items() if not item[0].startswith("__")]
        case type():
            members = [item for item in vars(thing).items() if item[0] not in _CLASS_MACHINERY]
            return [thing.__qualname__, thing.__bases__, members]
        case property():
            return [thing.fget, thing.fset]
        case cached_property():
            return [thing.func]
        case staticmethod() | classmethod():
            return [thing.__func__]
    if isinstance(thing, type(_environment)):
        return [thing.__wrapped__]
    reducer = copyreg.dispatch_table.get(type(thing))
    reduced = reducer(thing) if reducer else thing.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced, type(thing), getattr(thing, "__module__", None)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _library_name(thing: Any) -> list[str]:
    """The name and version of a module, class or function that is not the user's."""
    if isinstance(thing, ModuleType):
        module, name = thing.__name__, ""
    elif callable(thing):
        module, name = getattr(thing, "__module__", ""), getattr(thing, "__qualname__", "")
        if not isinstance(thing, type) and getattr(sys.modules.get(module), name, 0) is not thing:
            return []
    else:
        return []
    if is_users(module):
        return []
    return [module, name, _edition(module)]


def _edition(module: str | None) -> str:
    """What tells one state of an installed module from another, beyond the environment."""
    top = str(module).partition(".")[0]
    if is_partlabs(top) or top in _KNOWN_BY_VERSION or top in sys.stdlib_module_names:
        return ""
    return f"{getattr(sys.modules.get(top), '__version__', '')} {installed_digest(top)}"


def _function_parts(function: FunctionType) -> list[Any]:
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    parts = [function.__code__, function.__defaults__, function.__kwdefaults__, closure]
    parts.append(vars(function))
    module = function.__globals__.get("__name__")
    if is_users(module):
        return [*parts, *_reached(function.__code__, function.__globals__)]
    # The same code means something else among another module's globals.
    return [*parts, module, _edition(module)]


def _refuse_outside(name: str) -> None:
    if name in _UNTRACEABLE or OUTSIDE_NAME.fullmatch(name):
        raise Untraceable(f"it uses {name}, which reaches outside the claim")


def _reached(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    """The globals that the code names, and the modules that it imports."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        is_global = step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
        if is_global and step.argval in namespace:
            yield step.argval, namespace[step.argval]
        elif is_global or step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            _refuse_outside(step.argval)
        elif step.opname == "IMPORT_NAME":
            level, names = steps[place - 2].argval, steps[place - 1].argval
            yield __import__(step.argval, namespace, None, names, level)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _reached(constant, namespace)
