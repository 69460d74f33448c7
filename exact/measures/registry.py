"""The registry of measures, and what every measure gets from being in it."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, update_wrapper
from inspect import Parameter, Signature, signature
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    Literal,
    ParamSpec,
    Protocol,
    TypeAlias,
    TypeVar,
    Unpack,
    overload,
)

from exact.errors import UndefinedError
from exact.labels.pairing import pair_clusterings
from exact.measures.help_text import help_text
from exact.measures.units import NATS, check_base, in_base
from exact.numbers import Real, as_exact
from exact.numbers.fraction import Ratio
from exact.numbers.real import EXACT_REPLACEMENTS
from exact.table.contingency import Table, cross_tabulate
from exact.table.counts import is_symbolic
from exact.table.partition import Partition
from exact.watching.dividends import dividend_in
from exact.watching.watch import call_exactly, call_with_machine_integers

__all__ = ["MEASURES", "Measure", "measure"]

P = ParamSpec("P")
T = TypeVar("T")
Bound: TypeAlias = int | Fraction | None
Kind: TypeAlias = Literal["similarity", "distance", "statistic"]

MEASURES: dict[str, "Measure[Any]"] = {}
"""Every measure by name, users' own included."""


class _Raise:
    def __repr__(self) -> str:
        return "<raise>"


RAISE: Any = _Raise()
_EXACT = frozenset({int, Ratio, Real})
_REMEMBERED_UP_TO_N = 32
_MAX_REMEMBERED = 1 << 16
ITEM_KEYWORDS = frozenset({"ignore", "sample_weight"})
"""The keywords that say which items count, unless a formula has an option of the same name."""


class _Call:
    """The call of a measure, as an editor shows it. The formula's own is of a table."""

    def __get__(self, measure: "Measure[Any] | None", owner: type) -> Signature | None:
        if measure is None:
            return None
        own = list(signature(measure.formula).parameters.values())[1:]
        a, b = (Parameter(side, Parameter.POSITIONAL_OR_KEYWORD) for side in "ab")
        shared = dict.fromkeys(["base", "noise", *sorted(ITEM_KEYWORDS)]) | {"undefined": RAISE}
        keywords = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=default)
            for name, default in shared.items()
            if all(name != parameter.name for parameter in own)
        ]
        parameters = sorted([a, b.replace(default=None), *own, *keywords], key=lambda p: p.kind)
        return Signature(parameters, __validate_parameters__=False)


class Measure(Generic[T]):
    """A formula on a contingency table, called as `m(a, b)` or `m(table)`.

    `help(m)` explains the arguments of a call. The traits below describe the measure to the
    command, the null models, the property checks and the docs.

    Args:
        formula: A function of a `Table`. Its further parameters are the measure's options.
        range: Bounds that hold under every option, or None where there is none.
        kind: "similarity", "distance" (smaller is better) or "statistic" (no direction).
        unit: What the value counts. One in "nats" is converted by `base=`.
        symmetric: A promise that swapping the two clusterings changes nothing, under every option.
        symbolic: Whether the formula takes a table of sympy expressions.
        source, formula_text: Where it is defined, and the formula as people write it.
        peers: What other libraries call it.
        variants: Settings of its options that are worth testing and publishing. The attribute
            starts with `{}`, the defaults.
        normalised: Whether it is 1 on equal partitions, which also settles 0/0 there.
        by_sizes: A promise that the formula reads only the histograms `rows`, `columns` and
            `cells`. It counts only for partlab's own measures.
        by_shares: A promise that multiplying all counts by one number changes nothing. It is
            True, or a mapping of the options under which that holds.
        machine_integers: A promise that its integers of numpy and the like do not overflow.

    >>> Measure(lambda table: table.cells.blocks)([0, 0, 1], [0, 1, 1])
    3
    """

    __signature__ = _Call()

    def __init__(
        self,
        formula: Callable[..., T],
        *,
        range: tuple[Bound, Bound] = (None, None),
        kind: Kind = "similarity",
        unit: str = "",
        symmetric: bool = False,
        symbolic: bool = True,
        source: str = "",
        formula_text: str = "",
        peers: Mapping[str, str] | None = None,
        variants: Iterable[Mapping[str, Any]] = (),
        normalised: bool = False,
        by_sizes: bool = False,
        by_shares: bool | Mapping[str, Any] = False,
        machine_integers: bool = False,
    ) -> None:
        if kind not in ("similarity", "distance", "statistic"):
            raise ValueError(f"kind is 'similarity', 'distance' or 'statistic', not {kind!r}")
        update_wrapper(self, formula, updated=())
        self.formula = formula
        self.name: str = formula.__name__
        self._what = f"the measure {self.name}"
        self.range = range
        self.kind = kind
        self.unit = unit
        self.symmetric = symmetric
        self.symbolic = symbolic
        self.source = source
        self.formula_text = formula_text
        self.peers = dict(peers or {})
        self.variants: tuple[dict[str, Any], ...] = ({}, *(dict(v) for v in variants if v))
        self.is_normalised = normalised
        self.by_sizes = by_sizes
        self.by_shares = by_shares
        self.machine_integers = machine_integers
        self._remembered: dict[Hashable, Any] = {}

    @property
    def options(self) -> dict[str, Any]:
        """The formula's own options, with their defaults."""
        parameters = list(signature(self.formula).parameters.values())[1:]
        return {p.name: p.default for p in parameters if p.default is not Parameter.empty}

    @cached_property
    def is_built_in(self) -> bool:
        """Whether this is one of partlab's own measures."""
        is_registered = MEASURES.get(self.name) is self
        # What `self_normalized` makes is written in `exact`, but may hold a user's formula.
        is_ours = str(self.__module__).startswith("exact.")
        return is_registered and is_ours and "<locals>" not in vars(self)["__qualname__"]

    def __call__(
        self,
        a: Any,
        *rest: Any,
        base: int | Fraction | None = None,
        noise: Any = None,
        undefined: Any = RAISE,
        **options: Any,
    ) -> T:
        if not rest and "b" in options and "b" not in self.options:
            rest = (options.pop("b"),)
        if base is not None:
            check_base(base)
        elif type(a) is Partition and len(rest) == 1 and type(rest[0]) is Partition:
            # Searches ask for the same pairs again and again.
            is_plain = self.is_built_in and not options and len(a.labels) <= _REMEMBERED_UP_TO_N
            known: T | None = _of_labels(self, a.labels, rest[0].labels) if is_plain else None
            if known is not None:
                return known
        if options and not ITEM_KEYWORDS.isdisjoint(options):
            table, positional, options = self._of_some_items(a, rest, noise, options)
        else:
            table, positional = split_input(a, rest, noise)
        # A user's formula may depend on state that has changed since its last call.
        evaluate = self._recall if self.is_built_in else self._evaluate
        value: T
        try:
            value = evaluate(table, positional, options)
        except UndefinedError as error:
            if undefined is RAISE:
                is_pair = isinstance(a, Partition) and isinstance(rest[0], Partition)
                error.inputs = (a, rest[0]) if is_pair else (table,)
                raise
            value = undefined
            return value
        if base is not None and self.unit == NATS:
            value = in_base(value, base)
        return value

    def _of_some_items(
        self, a: Any, rest: tuple[Any, ...], noise: Any, given: dict[str, Any]
    ) -> tuple[Table, tuple[Any, ...], dict[str, Any]]:
        """`split_input` for a call with `ITEM_KEYWORDS`, and the options that are left."""
        options = dict(given)
        ignore, weights = self.take_item_keywords(options)
        if (ignore is None and weights is None) or not (rest or isinstance(a, Table)):
            return *split_input(a, rest, noise), options
        if isinstance(a, Table):
            raise TypeError("ignore= and sample_weight= need items: pass them to Table.from_labels")
        pair = pair_clusterings(a, rest[0], noise, ignore, weights)
        if pair.weights is not None and pair.weights.is_scaled:
            self.check_takes_shares(rest[1:], options)
        return cross_tabulate(*pair), rest[1:], options

    def take_item_keywords(self, options: dict[str, Any]) -> tuple[Any, Any]:
        """Remove `ignore` and `sample_weight` from a call's `options`, and return them."""
        own = signature(self.formula).parameters
        ignore, weights = (
            None if k in own else options.pop(k, None) for k in sorted(ITEM_KEYWORDS)
        )
        return ignore, weights

    def check_takes_shares(self, positional: tuple[Any, ...], options: Mapping[str, Any]) -> None:
        """Refuse fractional weights, unless only shares matter under `positional` and `options`."""
        settings = self.options | dict(zip(self.options, positional, strict=False)) | dict(options)
        needed = self.by_shares if isinstance(self.by_shares, Mapping) else {}
        if not self.by_shares or any(settings.get(k) != value for k, value in needed.items()):
            raise ValueError(
                f"{self.name} counts items or pairs of them, so sample_weight must be whole; "
                "a measure of shares, such as mutual_information or purity, takes any weights"
            )

    def _recall(self, table: Table, positional: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if table.is_symbolic or table.n > _REMEMBERED_UP_TO_N:
            return self._evaluate(table, positional, options)
        try:
            # By repr, since options may be unhashable, and 2.0 equals 2 but is refused.
            settings = repr((positional, options)) if positional or options else ""
        except ValueError:  # Python writes no whole number of more than 4,300 digits.
            return self._evaluate(table, positional, options)
        sizes = self.by_sizes and (table.rows.bins, table.columns.bins, table.cells.bins)
        key = sizes or table, settings
        if (value := self._remembered.get(key)) is None:
            if len(self._remembered) >= _MAX_REMEMBERED:
                self._remembered.clear()
            value = self._remembered[key] = self._evaluate(table, positional, options)
        return value

    def _evaluate(self, table: Table, positional: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if table.is_symbolic and not self.symbolic:
            raise TypeError(f"{self.name} is an algorithm on counts, and cannot take symbols")
        what = self._what
        try:
            if self.is_built_in:
                value: Any = self.formula(table, *positional, **options)
            else:
                call = call_with_machine_integers if self.machine_integers else call_exactly
                value = call(what, self.formula, table, *positional, **options)
        except ZeroDivisionError:
            return self._divided_by_zero(table, positional, options)
        if not table.is_symbolic:
            return value if type(value) in _EXACT else as_exact(value, what)
        import sympy

        expression = _as_expression(value, self.name)
        if expression.has(sympy.nan, sympy.zoo):
            return self._divided_by_zero(table, positional, options, expression.has(sympy.zoo))
        return expression

    def is_one_at(self, table: Any, dividend: Callable[[], Any]) -> bool:
        """The rule for a formula that has divided by 0, on a `table` or on a reading's stand-in.

        A normalised measure is 1 on equal partitions, if the `dividend` is 0 too. For partlab's
        own that is always so, which a test holds, and proofs and searches are spared the question.
        """
        return self.is_normalised and table.is_diagonal and (self.is_built_in or dividend() == 0)

    def _divided_by_zero(
        self,
        table: Table,
        positional: tuple[Any, ...],
        options: dict[str, Any],
        is_infinite: bool = False,
    ) -> Any:
        def dividend() -> Any:
            return dividend_in(self.formula, table, *positional, **options)

        if not is_infinite and self.is_one_at(table, dividend):
            return _as_expression(1, self.name) if table.is_symbolic else self.one
        cause = f"its denominator is 0{degeneracy(table)}"
        raise UndefinedError(f"{self.name} is undefined: {cause}") from None

    @cached_property
    def one(self) -> Real | Fraction:
        """1, in the type that this measure always has."""
        return Real(1) if signature(self.formula).return_annotation is Real else Ratio(1)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.name if self.is_built_in else super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<measure {self.name}>"


if TYPE_CHECKING:
    from exact.measures.keywords import Keywords

    class TypedMeasure(Measure[T], Generic[P, T]):
        """A measure as a type checker sees it, which knows the keywords that it takes."""

        @overload  # type: ignore[no-overload-impl, override]
        def __call__(
            self, a: Any, b: Any = None, *rest: Any, **keywords: Unpack[Keywords]
        ) -> T: ...
        @overload
        def __call__(self, a: Any, b: Any, *rest: P.args, **options: P.kwargs) -> T: ...
        @overload
        def __call__(self, a: Table, *rest: P.args, **options: P.kwargs) -> T: ...

    class Register(Protocol):
        def __call__(self, formula: Callable[Concatenate[Any, P], T], /) -> TypedMeasure[P, T]: ...


@overload
def measure(formula: Callable[Concatenate[Any, P], T], /) -> "TypedMeasure[P, T]": ...
@overload
def measure(**traits: Any) -> "Register": ...
def measure(formula: Callable[..., T] | None = None, /, **traits: Any) -> Any:
    """Register a `formula` on a `Table` under its own name. The `traits` are those of `Measure`.

    >>> @measure(range=(0, 1))
    ... def recall(table):
    ...     return table.pairs.in_both / table.pairs.in_a
    >>> recall([0, 0, 0, 1], [0, 0, 1, 1])
    Fraction(1, 3)
    >>> del MEASURES["recall"]
    """

    def register(formula: Callable[..., T]) -> Measure[T]:
        new = Measure(formula, **traits)
        # A user's own may be replaced, as happens whenever a notebook cell runs again.
        if new.name in MEASURES and MEASURES[new.name].is_built_in:
            raise ValueError(f"{new.name} is a built-in measure; give yours another name")
        MEASURES[new.name] = new
        new.__doc__ = help_text(
            f"{new.name}{new.__signature__}", new.__doc__, new.options, new.is_built_in
        )
        return new

    return register if formula is None else register(formula)


@lru_cache(maxsize=_MAX_REMEMBERED)
def _of_labels(measure: Measure[Any], a: tuple[int, ...], b: tuple[int, ...]) -> Any:
    table = Table.from_labels(Partition.from_canonical(a), Partition.from_canonical(b))
    return measure(table, undefined=None)


def split_input(a: Any, rest: tuple[Any, ...], noise: Any = None) -> tuple[Table, tuple[Any, ...]]:
    """The table of a call `f(table, ...)` or `f(a, b, ...)`, and the arguments after it."""
    if isinstance(a, Table):
        if noise is not None:
            raise TypeError("noise= names a label, so pass it to Table.from_labels")
        return a, rest
    if not rest:
        raise TypeError("pass two clusterings, or one Table such as Table([[2, 1], [0, 3]])")
    return Table.from_labels(a, rest[0], noise=noise), rest[1:]


def degeneracy(table: Table) -> str:
    """What is extreme about the two partitions, which is nearly always why a formula fails."""
    if table.n == 1:
        return " (there is only one item)"
    causes = []
    for side, sizes in ("first", table.rows), ("second", table.columns):
        if sizes.blocks == 1:
            causes.append(f"the {side} partition has one block")
        elif sizes.blocks == sizes.n:
            causes.append(f"the {side} partition is all singletons")
    return f" ({' and '.join(causes)})" if causes else ""


def _as_expression(value: Any, name: str) -> Any:
    import sympy

    expression = value if is_symbolic(value) else sympy.S(as_exact(value, f"the measure {name}"))
    if expression.has(sympy.Float):
        raise TypeError(f"the measure {name} returned a float; {EXACT_REPLACEMENTS}")
    return expression


def table_of(a: Any, b: Any = None, noise: Any = None, **items: Any) -> Table:
    """The table of a call `f(table)` or `f(a, b)`, where `items` are any of `ITEM_KEYWORDS`."""
    if any(given is not None for given in items.values()):
        if isinstance(a, Table):
            raise TypeError("ignore= and sample_weight= need items: pass them to Table.from_labels")
        return Table.from_labels(a, b, noise=noise, **items)
    table, surplus = split_input(a, () if b is None else (b,), noise)
    if surplus:
        raise TypeError("a Table stands for both clusterings; give any option by name")
    return table
