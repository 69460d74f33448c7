"""A checkpoint's key: the hash of a claim's expression, or of what a worker would be sent.

That pickle holds the user's code and values, and the names of other code. A name says nothing of
what lies behind it, such as a file. So only code that is known to compute from its arguments alone
may be named, and a claim that needs any other has no key.
"""

import dis
import re
import sys
from functools import cache, cached_property
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from types import CodeType, FunctionType, ModuleType
from typing import Any

from exact import Measure
from lattice.order.weights import ConstantWeight
from proofs_checks.claims.pickling import CodePickler, is_users_own
from proofs_checks.claims.statements import Claim
from proofs_checks.claims.unknown_weights import Example
from proofs_checks.engine.execution.shipping import SOURCE_DIGEST, users_measures

_LIBRARIES = ("more-itertools", "networkx", "numpy", "python-flint", "scipy", "sympy")
_SELF_CONTAINED = re.compile(
    r"""
    ( exact\.(?!files) | lattice\. | proofs_checks\.(?!vectors|claims\.user_files)
    | _?(abc|bisect|collections|contextlib|copy|copyreg|dataclasses|enum|fractions|functools)\.
    | _?(heapq|itertools|json|math|numbers|random|re|reprlib|statistics|string|types|typing)\.
    | _operator\. | _thread\.get_ident | cloudpickle\. | flint\. | more_itertools\.
    | networkx\.(algorithms(?!\.bipartite\.edgelist)|classes|convert|exception|generators|relabel)\.
    | scipy\.(optimize|sparse\.csgraph|special|stats)\.
    | sympy\.(combinatorics|concrete|core|functions|matrices|ntheory|polys|series|sets)\.
    | sympy\.(simplify|solvers|utilities\.iterables)\.
    ) .*
    | builtins\.(abs|all|any|bin|callable|chr|divmod|format|hash|isinstance|issubclass|iter|len)
    | builtins\.(max|min|next|ord|pow|print|repr|round|sorted|sum) | operator\.itemgetter
    | numpy\.(arange|array|asarray|bincount|dot|dtype(s\.\w+)?|ndarray|ones|prod|sort|sum|unique)
    | numpy\.(all|any|bool|u?int\d+|max|min|zeros|_core\.multiarray\.(_reconstruct|scalar))
    """,
    re.VERBOSE,
)
_DESCRIPTION = {"id", "statement", "place", "n", "limit", "refuted_at", "undecided", "erratum"}
_DESCRIPTION |= {"corrected_by", "example", "expression"}
"""The fields of a claim that have no bearing on the outcome of a case."""
# Not the file or the lines: moving a function changes nothing.
_CODE_FIELDS = ("code", "consts", "names", "varnames", "freevars", "exceptiontable", "argcount")
_BOOKKEEPING = re.compile(
    r"__(dict|doc|weakref|firstlineno|slotnames|annotat\w+|dataclass_\w+)__|_abc_impl"
)
"""What Python itself keeps in a class."""


class NoKey(Exception):
    """The claim uses something whose changes could not be seen. The text says what."""


def key_of(claim: Claim) -> str:
    """The same in every process for a claim as it is run, and new if its outcomes may differ."""
    parts = {name: value for name, value in vars(claim).items() if name not in _DESCRIPTION}
    if claim.read_as is None:
        parts["measures"] = users_measures()
    else:
        # The expression knows the arguments by name, and the domain gives them by place.
        parts |= {"predicate": claim.ranging, "read_as": claim.read_as.digest}
    try:
        return _Canonical.digest((_environment(), parts))
    except NoKey:
        raise
    except Exception as error:
        raise NoKey(f"it holds something that cannot be pickled ({error})") from error


@cache
def _environment() -> tuple[str, ...]:
    return SOURCE_DIGEST, sys.version, *map(version, _LIBRARIES)


class _Canonical(CodePickler):
    """A pickle that is free of addresses, hash seeds and line numbers. It is never loaded."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file, protocol=4)
        self._modules: dict[str, ModuleType] = {}
        self._names: set[str] = set()
        """Every name in the user's code. Any of them may be asked of any of the modules."""

    @classmethod
    def digest(cls, thing: object) -> str:
        pickler = cls(buffer := BytesIO())
        pickler.dump(thing)
        done: set[tuple[str, str]] = set()
        while attributes := sorted(pickler._attributes() - done):
            done.update(attributes)
            for module, name in attributes:
                holder = pickler._modules[module]
                value = getattr(holder, name)
                if isinstance(value, ModuleType) and not is_users_own(holder):
                    pickler._meet(value)  # Whether a submodule is imported yet must not count.
                else:
                    pickler.dump((module, name, value))
        return sha256(buffer.getvalue()).hexdigest()

    def persistent_id(self, thing: object) -> object:
        if type(thing) is str:  # Whether two equal strings are one object must not count.
            return thing.encode(errors="surrogatepass")
        if type(thing) is set or type(thing) is frozenset:
            return type(thing), sorted(thing, key=self.digest)
        return None

    def reducer_override(self, thing: Any) -> Any:
        if thing is tuple:
            return NotImplemented
        if (parts := self._parts(thing)) is not None:
            return tuple, (), parts  # As a state, so that the parts may refer to the whole.
        if (reduced := super().reducer_override(thing)) is not NotImplemented:
            return reduced
        if type(thing) in self.dispatch_table:
            return NotImplemented
        if isinstance(reduced := thing.__reduce_ex__(4), str):
            return tuple, (), [_admitted(type(thing).__module__, reduced)]
        return reduced

    def _parts(self, thing: Any) -> list[object] | None:
        if thing is ... or thing is NotImplemented or thing is getattr:  # pickle itself uses this.
            return [repr(thing)]
        if isinstance(thing, ModuleType):
            return [self._meet(thing)]
        if isinstance(thing, type) and thing.__module__ == "builtins":
            return [thing.__qualname__]
        if _is_installed(thing):
            return [_admitted(thing.__module__, thing.__qualname__)]
        if isinstance(thing, FunctionType):
            closure = [cell.cell_contents for cell in thing.__closure__ or ()]
            parts = [thing.__code__, thing.__defaults__, thing.__kwdefaults__, closure, vars(thing)]
            if is_users_own(thing):
                return [*parts, self._globals(thing.__code__, thing)]
            return [*parts, _admitted(thing.__globals__["__name__"], thing.__name__)]
        if isinstance(thing, CodeType):
            return [getattr(thing, f"co_{field}") for field in _CODE_FIELDS]
        if isinstance(thing, type):
            members = [item for item in vars(thing).items() if not _BOOKKEEPING.fullmatch(item[0])]
            return [type(thing), thing.__qualname__, thing.__bases__, members]
        if isinstance(thing, cached_property):
            return [thing.func]
        if type(thing) in (Measure, ConstantWeight, Example):
            return [
                type(thing),
                [item for item in vars(thing).items() if not _is_cache(thing, item[0])],
            ]
        return None

    def _globals(self, code: CodeType, function: Any) -> dict[str, object]:
        """The globals and builtins that go with this code of a function."""
        self._names.update(code.co_names)
        known = function.__builtins__ | function.__globals__
        found: dict[str, object] = {}
        for step in dis.get_instructions(code):
            name = step.argval
            if step.opname == "IMPORT_NAME":
                raise NoKey(f"it imports {name} as it runs; import that outside the function")
            if isinstance(name, CodeType):
                found |= self._globals(name, function)
            elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and name in known:
                found[name] = known[name]
            if step.opcode in dis.hasname and (found.get(name) is getattr or _is_internal(name)):
                raise NoKey(f"it uses {name}, which can reach anything")
        return found

    def _meet(self, module: ModuleType) -> str:
        if self._modules.setdefault(module.__name__, module) is not module:
            raise NoKey(f"it uses two modules that are named {module.__name__}")
        return module.__name__

    def _attributes(self) -> set[tuple[str, str]]:
        found = set()
        for key, module in self._modules.items():
            # numpy warns if it is asked for a name that it no longer lists.
            names = (
                self._names.intersection(dir(module)) if "__dir__" in vars(module) else self._names
            )
            found |= {(key, name) for name in names if hasattr(module, name)}
        return found


def _is_installed(thing: Any) -> bool:
    """Whether this is a compiled class, or partlab or a library has it under its own name."""
    if isinstance(thing, type) and "__module__" not in vars(thing):
        return True
    if not callable(thing) or not isinstance(name := getattr(thing, "__qualname__", None), str):
        return False
    found = module = sys.modules.get(getattr(thing, "__module__", ""))
    for part in name.split("."):
        found = getattr(found, part, None)
    return found is thing and not is_users_own(module) and not is_users_own(thing)


def _is_internal(name: str) -> bool:
    """Whether this is a name such as `__globals__`, which no ordinary value has."""
    is_ordinary = name == "__post_init__" or any(hasattr(kind, name) for kind in (type, int, dict))
    return name.startswith("__") and not is_ordinary


def _admitted(module: str, name: str) -> str:
    if not _SELF_CONTAINED.fullmatch(full := f"{module}.{name}"):
        raise NoKey(f"it uses {full}, which is not known to depend on its arguments alone")
    return full


def _is_cache(thing: object, name: str) -> bool:
    """Whether this attribute of a measure or a weight only remembers what was computed."""
    is_property = isinstance(getattr(type(thing), name, None), cached_property)
    return is_property or name in ("_remembered", "_values")
