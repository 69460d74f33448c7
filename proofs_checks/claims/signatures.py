"""From a predicate's parameters to its domain."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from inspect import Parameter, signature
from itertools import product
from typing import Any, ForwardRef, get_args, get_origin

from exact import Partition, Table
from exact.table.enumeration import Shape, shapes
from exact.terms import Term
from proofs_checks.claims.domains import (
    Case,
    Domain,
    ItemCount,
    Partitions,
    Shapes,
    Tables,
    Task,
    WholeNumbers,
)
from proofs_checks.claims.members import WithMembers

_KINDS: dict[str, Any] = {"Partition": Partition, "Table": Table, "Shape": Shape, "int": int}
_KINDS["Fraction"] = Fraction
_LIST = re.compile(r"(\w+\.)*(list|List|Sequence)\[['\"]?(\w+\.)*Partition['\"]?\]")
_LABELLED = ("Partition", "Table")


@dataclass(frozen=True)
class Mixed(Domain):
    """The partitions or the table of another domain, with n and shapes of n among them."""

    core: Domain = field(default_factory=Domain)
    kinds: tuple[str, ...] = ()

    @property
    def default_n(self) -> int:
        return self.core.default_n

    @property
    def limit(self) -> int:
        return self.core.limit

    @property
    def symmetry_trial_n(self) -> int:
        return self._core.symmetry_trial_n

    def tasks(self, n: int) -> list[Task]:
        return self._core.tasks(n)

    def cases(self, n: int, task: Task) -> Iterable[Case]:
        for inner in self._core.cases(n, task):
            yield from product(*self._around(inner, n))

    def relabellings(self, case: Case) -> Iterable[Case]:
        places = [i for i, kind in enumerate(self.kinds) if kind in _LABELLED]
        for image in self.core.relabellings(tuple(case[i] for i in places)):
            moved = dict(zip(places, image, strict=False))
            yield tuple(moved.get(i, value) for i, value in enumerate(case))

    def conditions(self, names: Sequence[str]) -> list[Term]:
        own = [n for n, kind in zip(names, self.kinds, strict=True) if self.is_from_core(kind)]
        return [self.core.hypothesis(own)]

    def is_from_core(self, kind: str) -> bool:
        """Whether the core domain supplies the arguments of this kind."""
        return kind in _LABELLED or (kind == "Shape" and isinstance(self.core, Shapes))

    @property
    def _core(self) -> Domain:
        return replace(self.core, symmetric=self.symmetric)

    def _around(self, inner: Case, n: int) -> Iterable[Iterable[Any]]:
        supplied = iter(inner)
        for kind in self.kinds:
            if self.is_from_core(kind):
                yield [next(supplied)]
            else:
                yield [n] if kind == "int" else shapes(n)


def kinds_of(domain: Domain, arity: int) -> list[str]:
    """The type of each argument, or nothing if they are not those of partitions of n items."""
    if isinstance(domain, Mixed | WithMembers):
        return list(domain.kinds)
    kinds = {Partitions: "Partition", Tables: "Table", Shapes: "Shape", ItemCount: "int"}
    return [kind for general, kind in kinds.items() if isinstance(domain, general)] * arity


def required_parameters(predicate: Callable[..., Any], besides: Collection[str]) -> list[Parameter]:
    """The parameters that have no default, and no values of their own."""
    parameters = signature(predicate).parameters.values()
    return [p for p in parameters if p.name not in besides and p.default is p.empty]


def free_parameters(
    predicate: Callable[..., Any], given: Domain | None, *, besides: Collection[str]
) -> tuple[str, ...]:
    """The required parameters that the domain does not fill, such as `alpha: Fraction`."""
    parameters = required_parameters(predicate, besides)
    if given is not None:
        if not isinstance(given, Partitions):
            return ()
        parameters = [p for p in parameters if p.annotation is not p.empty]
    elif {kind_of(p) for p in parameters} == {"int"}:
        return ()
    return tuple(p.name for p in parameters if not _is_domain_parameter(p))


def _is_domain_parameter(parameter: Parameter) -> bool:
    kind = kind_of(parameter)
    return kind not in (None, "Fraction") and (kind != "int" or parameter.name == "n")


def domain_of(
    predicate: Callable[..., Any],
    given: Domain | None,
    *,
    symmetric: bool,
    besides: Collection[str],
) -> Domain:
    """The domain that was given, fitted to the predicate, or else the one its annotations name."""
    _refuse_variadic(predicate)
    free = free_parameters(predicate, given, besides=besides)
    required = required_parameters(predicate, besides)
    parameters = [p for p in required if p.name not in free]
    if given is None:
        if not parameters and any(p.annotation is p.empty for p in required):
            raise _unknown_domain(predicate)
        if not parameters:
            _refuse_defaulted_domain(predicate, besides)
        return _annotated(predicate, parameters, symmetric)
    if not isinstance(given, Domain):
        raise TypeError(f"domain= takes comparable, covers, complements or a Domain: {given!r}")
    given = replace(given, symmetric=True) if symmetric else given
    if not isinstance(given, Partitions):
        return given.taking(len(parameters))
    kinds = tuple(kind_of(p) if _is_domain_parameter(p) else "Partition" for p in parameters)
    if "list" in kinds:
        raise _misplaced_list(predicate)
    return _with_extras(given.taking(kinds.count("Partition")), tuple(map(str, kinds)))


def _refuse_variadic(predicate: Callable[..., Any]) -> None:
    for parameter in signature(predicate).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError(
                f"cannot tell the domain of {_name(predicate)}, which takes "
                f"{parameter.replace(annotation=parameter.empty)}: name each of its parameters"
            )


def _refuse_defaulted_domain(predicate: Callable[..., Any], besides: Collection[str]) -> None:
    """`def f(n: int = 5)` would run once, and be called proved."""
    for parameter in signature(predicate).parameters.values():
        if parameter.name not in besides and _is_domain_parameter(parameter):
            raise TypeError(
                f"{_name(predicate)} would be tried on the default of {parameter.name} alone: "
                "remove the default to range over it, or the annotation to keep one example"
            )


def _name(predicate: Callable[..., Any]) -> str:
    return getattr(predicate, "__name__", "the predicate")


def _annotated(
    predicate: Callable[..., Any], parameters: list[Parameter], symmetric: bool
) -> Domain:
    kinds = tuple(str(kind_of(parameter)) for parameter in parameters)
    if not kinds:
        return Domain()
    if "list" in kinds:
        if kinds.count("list") > 1 or {"Table", "Shape"} & {*kinds}:
            raise _misplaced_list(predicate)
        return WithMembers(symmetric, kinds)
    if set(kinds) == {"int"}:
        return WholeNumbers(arity=len(kinds)) if kinds[1:] else ItemCount()
    labelled = [kind for kind in kinds if kind in _LABELLED]
    if "Table" in kinds and len(labelled) > 1:
        raise _unknown_domain(predicate)
    if not labelled:
        return _with_extras(Shapes(arity=kinds.count("Shape")), kinds)
    core = Tables(symmetric) if "Table" in kinds else Partitions(symmetric, len(labelled))
    return _with_extras(core, kinds)


def _unknown_domain(predicate: Callable[..., Any]) -> TypeError:
    return TypeError(
        f"cannot tell the domain of {_name(predicate)}: annotate "
        "its parameters as Partition, Shape or `n: int`, or one as Table in place of partitions"
    )


def _misplaced_list(predicate: Callable[..., Any]) -> TypeError:
    return TypeError(
        f"{_name(predicate)} may take one list[Partition], beside partitions and numbers: "
        "not a second one, a Table, a Shape or a domain="
    )


def _with_extras(core: Domain, kinds: tuple[str, ...]) -> Domain:
    return core if len(set(kinds)) == 1 else Mixed(core.symmetric, core, kinds)


def kind_of(parameter: Parameter) -> str | None:
    """The type that a parameter is annotated with, if it is one that a claim can range over."""
    return _kind_named(parameter.annotation)


def _kind_named(annotation: Any) -> str | None:
    if get_origin(annotation) in (list, Sequence):
        return "list" if [*map(_kind_named, get_args(annotation))] == ["Partition"] else None
    if isinstance(annotation, ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        # Postponed annotations are read by name: one imported inside a function, or only for
        # type checking, could not be evaluated.
        if _LIST.fullmatch(annotation.strip("'\"")):
            return "list"
        name = annotation.strip("'\"").replace("tuple[int, ...]", "Shape").rpartition(".")[2]
        return name if name in _KINDS else None
    return next((name for name, kind in _KINDS.items() if annotation == kind), None)
