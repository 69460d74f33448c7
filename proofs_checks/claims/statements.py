"""A claim: a statement, a domain and a predicate."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from inspect import currentframe, getdoc, signature
from numbers import Integral
from types import ModuleType
from typing import Any, Literal, TypeAlias, overload

from exact import TooLargeError
from exact.expression import Opaque
from exact.names import unknown_name
from exact.terms import Term
from exact.watching.watch import call_with_machine_integers
from proofs_checks.claims.domains import Domain
from proofs_checks.claims.members import Members, WithMembers
from proofs_checks.claims.pickling import HoldsCode
from proofs_checks.claims.predicates import read_predicate
from proofs_checks.claims.signatures import domain_of, free_parameters, required_parameters

__all__ = ["Claim", "claim"]

Erratum: TypeAlias = Literal["false result", "slip", "misprint", "edge case"]

_made_by_module: dict[str, list["Claim"]] = {}


@dataclass(frozen=True, eq=False)
class Claim(HoldsCode):
    """A statement that the engine can check. Calling it calls the predicate.

    Attributes:
        predicate: The function that is True or False on each case.
        id, statement: Its name, and what it says in words.
        domain: Its cases.
        place: Where its source states it.
        over: Further arguments, each with the values for which the claim is made.
        derivation: A check in symbols that must pass too. Its docstring says how far it goes.
        n: How far to check by default; for a fixed example, its own size.
        limit: The largest n at which the predicate is feasible, if the domain's own limit is too
            high.
        refuted_at: The n at which a refutation is expected. It never affects the verdict.
        undecided: Whether the claim is expected to stay undecided. It never affects the verdict.
        corrected_by: The id of the corrected statement, where that is not `id` + ".corrected".
        erratum: How much a refutation weighs against the source. None if the source does not say
            this.
        example: The arguments of a counterexample that tells more than the smallest does.
        machine_integers: Whether it may compute with the integers of numpy, pandas and the like,
            which wrap around without a word. The verdict then says that it rests on them.
        parameters: Arguments that have been given no values. The claim is about every Fraction, or
            every int from 1 on. The engine puts the few that it tries in `over`.
        expression: Python that gives this claim, where no module holds it by name.
        read_as: The reading on which a search acts. The engine sets it, on its own copy of the
            claim.
    """

    predicate: Callable[..., Any]
    id: str
    statement: str
    domain: Domain
    place: str = ""
    over: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    derivation: Callable[[], bool] | None = None
    n: int | None = None
    limit: int | None = None
    refuted_at: int | None = None
    undecided: bool = False
    corrected_by: str | None = None
    erratum: Erratum | None = None
    example: Mapping[str, Any] | None = None
    machine_integers: bool = False
    parameters: tuple[str, ...] = ()
    expression: str = ""
    read_as: Term | None = field(default=None, repr=False)

    @property
    def is_built_in(self) -> bool:
        """Whether the predicate comes from partlab's own catalogue."""
        function = getattr(self.predicate, "func", self.predicate)
        return str(getattr(function, "__module__", "")).startswith("proofs_checks.catalogue.")

    @property
    def default_n(self) -> int:
        """How far a check goes unless it is told."""
        return self.n or min(self.domain.default_n, self.limit or self.domain.limit)

    @property
    def ranging(self) -> list[str]:
        """The names of the arguments that the domain fills, in its order."""
        besides = [*self.over, *self.parameters]
        return [parameter.name for parameter in required_parameters(self.predicate, besides)]

    @property
    def reading(self) -> Term | Opaque:
        """The predicate as it is now, read afresh: see `read_predicate` for the form."""
        if missing := [name for name in self.parameters if name not in self.over]:
            return Opaque(f"{missing[0]} has no value")
        return read_predicate(self.predicate, self.domain, self.over)

    def split(self, arguments: Mapping[str, Any]) -> tuple[dict[str, Any], Mapping[str, Any]]:
        """The `arguments` that the predicate takes only by position, in order, and the others."""
        if type(self.domain) is WithMembers:  # The predicate may change its list.
            arguments = {k: list(x) if type(x) is Members else x for k, x in arguments.items()}
        if not (defaults := _positional_only(self)):
            return {}, arguments
        by_name = dict(arguments)
        return {name: by_name.pop(name, default) for name, default in defaults.items()}, by_name

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.machine_integers:  # The promise covers the measures and weights that it calls.
            return call_with_machine_integers(self.id, self.predicate, *args, **kwargs)
        return self.predicate(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<claim {self.id}>"


@lru_cache(maxsize=1024)
def _positional_only(claim: Claim) -> dict[str, Any]:
    parameters = signature(claim.predicate).parameters.values()
    return {p.name: p.default for p in parameters if p.kind is p.POSITIONAL_ONLY}


@overload
def claim(predicate: Callable[..., Any], /) -> Claim: ...
@overload
def claim(
    *,
    id: str | None = None,
    symmetric: bool = False,
    domain: Domain | None = None,
    over: Mapping[str, Iterable[Any]] | None = None,
    **traits: Any,
) -> Callable[[Callable[..., Any]], Claim]: ...
def claim(
    predicate: Callable[..., Any] | None = None,
    /,
    *,
    id: str | None = None,
    symmetric: bool = False,
    domain: Domain | None = None,
    over: Mapping[str, Iterable[Any]] | None = None,
    **traits: Any,
) -> Any:
    """Make a claim of a predicate. Its annotations give the domain, its docstring the statement.

    Args:
        predicate: A function that returns True or False, with parameters annotated as `Partition`,
            `list[Partition]`, `Table`, `Shape`, `int` or `Fraction`.
        id: The claim's name, by default the function's.
        symmetric: Declares that relabelling the items cannot change the outcome, which lets the
            engine try one case of each orbit.
        domain: In place of the annotations: `comparable`, `covers`, `complements` or `tables_of(r,
            c)`.
        over: Values for further parameters, by name. The claim is about all of them.
        **traits: Other fields of `Claim`, such as `n`, `refuted_at` and `machine_integers`.

    >>> from exact import Partition
    >>> @claim(symmetric=True)
    ... def absorption(p: Partition, q: Partition) -> bool:
    ...     return p & (p | q) == p
    >>> absorption
    <claim absorption>
    """

    _check_traits(traits)
    frame = currentframe()
    maker = frame.f_back.f_globals.get("__name__", "") if frame and frame.f_back else ""

    def make(predicate: Callable[..., Any]) -> Claim:
        if not callable(predicate):
            raise TypeError(f"a claim is made of a function, not of {predicate!r}")
        name = getattr(predicate, "__name__", "claim")
        values = {key: tuple(choices) for key, choices in (over or {}).items()}
        if unknown := values.keys() - signature(predicate).parameters.keys():
            raise TypeError(f"{name} has no parameter {min(unknown)!r}")
        made = Claim(
            predicate,
            id=id or name,
            statement=summary(predicate) or name.replace("_", " "),
            domain=domain_of(predicate, domain, symmetric=symmetric, besides=values),
            over=values,
            parameters=free_parameters(predicate, domain, besides=values),
            **traits,
        )
        if not made.domain.is_fixed and made.default_n > made.domain.limit:
            raise TooLargeError(
                f"n = {made.n} is too large: {made.id} goes to n = {made.domain.limit} at most"
            )
        if maker in _made_by_module:
            _made_by_module[maker].append(made)
        return made

    return make if predicate is None else make(predicate)


def _check_traits(traits: Mapping[str, Any]) -> None:
    known = ["symmetric", *(trait.name for trait in fields(Claim) if trait.repr)]
    for name, value in traits.items():
        if name not in known:
            raise TypeError(str(unknown_name("option", name, known)))
        is_size = name in ("n", "limit", "refuted_at") and value is not None
        if is_size and not (isinstance(value, Integral) and int(value) >= 1):
            raise ValueError(f"{name} is a whole number from 1 on, not {value!r}")


def as_claim(statement: Claim | Callable[..., Any]) -> Claim:
    """The claim itself, or the claim of a bare predicate."""
    return statement if isinstance(statement, Claim) else claim(statement)


def with_machine_integers(claims: Mapping[str, Claim]) -> dict[str, Claim]:
    """The claims that an analysis has made of a user's function, which may use numpy's integers."""
    return {name: replace(each, machine_integers=True) for name, each in claims.items()}


def summary(function: Callable[..., Any]) -> str:
    """The first paragraph of a docstring, on one line."""
    return " ".join((getdoc(function) or "").split("\n\n")[0].split())


@contextmanager
def claims_made_by(module: ModuleType) -> Iterator[list[Claim]]:
    """Collect the claims that a module makes, even in a loop, where no name keeps them all."""
    try:
        yield _made_by_module.setdefault(module.__name__, [])
    finally:
        del _made_by_module[module.__name__]


def claims_in(module: ModuleType) -> list[Claim]:
    """The claims among a module's names, in the order in which it defines them."""
    return list(dict.fromkeys(v for v in vars(module).values() if isinstance(v, Claim)))
