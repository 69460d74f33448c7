"""A copy of an opaque predicate that tells the two sides of each comparison that it makes."""

from collections.abc import Callable
from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any

from proofs_checks.engine.falsify.looks import Comparison, Course
from proofs_checks.engine.watching.probes import Site, probed
from proofs_checks.engine.watching.watch import OPERATORS, is_ours

_KEPT_PER_SITE = 200


class Sides:
    """`predicate` is the copy. It reaches copies of the functions in its own file, too."""

    def __init__(self, predicate: Callable[..., Any]) -> None:
        self.course: Course = {}
        """What has been compared since this was last replaced."""
        self.file = ""
        self._copies: dict[FunctionType, FunctionType] = {}
        self.predicate = self.copied(predicate)

    def copied(self, value: Any) -> Any:
        """What the copy sees in place of a value."""
        if type(value) is MethodType:
            # A user's method may need its very object, as for `super()`.
            owner = _Owner(self, value.__self__) if is_ours(value.__func__) else value.__self__
            return MethodType(self.copied(value.__func__), owner)
        if type(value) is partial:
            return partial(self.copied(value.func), *value.args, **value.keywords)
        if type(value) is not FunctionType:
            return value
        self.file = self.file or value.__code__.co_filename
        if value.__code__.co_filename != self.file:
            return value
        if value not in self._copies:
            self._copies[value] = value  # For a function that is in its own closure.
            self._copies[value] = self._copy(value)
        return self._copies[value]

    def _copy(self, function: FunctionType) -> FunctionType:
        code = probed(function.__code__, self._probe_at, in_full=False)
        closure = tuple(map(self._cell, function.__closure__ or ()))
        copy = FunctionType(code, _Globals(self, function), None, function.__defaults__, closure)
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    def _probe_at(self, site: Site) -> "_Probe | None":
        return _Probe(self, site) if site.role == "comparison" else None

    def _cell(self, cell: CellType) -> CellType:
        is_function = cell != CellType() and type(cell.cell_contents) is FunctionType
        return CellType(self.copied(cell.cell_contents)) if is_function else cell


class _Owner:
    """The `self` of a method, whose other methods are copied too."""

    def __init__(self, sides: Sides, owner: Any) -> None:
        self.__sides, self.__owner = sides, owner

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.__owner, name)
        is_own = type(value) is MethodType and value.__self__ is self.__owner
        return self.__sides.copied(value) if is_own else value


class _Globals(dict[str, Any]):
    def __init__(self, sides: Sides, function: FunctionType) -> None:
        self._sides, self._names = sides, function.__globals__
        super().__init__({k: v for k, v in self._names.items() if k.startswith("__")})

    def __missing__(self, name: str) -> Any:
        return self._sides.copied(self._names[name])


class _Probe:
    def __init__(self, sides: Sides, site: Site) -> None:
        self._sides, self._name = sides, site.name
        self._operator = OPERATORS[site.name]
        self._kind: Any = "equation" if site.name in ("EQ", "NE") else "inequality"

    def __add__(self, value: Any) -> Any:
        result = self._operator(*value)
        if type(result) is bool and self._name not in ("IN", "NI"):
            made = self._sides.course.setdefault(self, [])
            del made[_KEPT_PER_SITE:]
            made.append(Comparison(self._kind, result != (self._name == "NE"), *value))
        return result
