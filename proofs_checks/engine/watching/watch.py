"""One call of a predicate, which machine integers stop, and symbols unless they are compared."""

from collections.abc import Callable, Iterator
from math import inf
from types import FunctionType
from typing import Any, NoReturn

from exact import Real
from exact.watching import watch
from exact.watching.admission import OPERATORS
from exact.watching.callees import is_users, package_of
from exact.watching.kinds import SCALARS, Detail
from exact.watching.sites import Site as Site
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.watching import symbols
from proofs_checks.engine.watching.symbols import Symbols, holds_symbols

_ORDERS = ("LT", "LE", "GT", "GE")
_SHAPE = ("shape", "rows", "cols", "ndim", "size", "name", "dtype")
_UNDERSTANDING = ("sympy", "numpy", "exact", "lattice")


class OutOfSteps(BaseException):
    """A call has taken more steps than it may. No `except Exception` swallows it."""


class _FirstSymbol(BaseException):
    """Ends a call whose copies are not made for symbols, so that it starts again."""


class Watch(watch.Watch):
    """Calls a predicate, on one case after another.

    Args:
        most_steps: How many passes of loops and calls of copied functions it may take.
        on_comparison: Hears the site, the sides and the result of each `<`, `==` and the like.

    With either, a predicate of partlab's own is copied too, with the functions of its file.
    """

    machine_integers = False
    steps = 0
    most_steps: float = inf
    on_comparison: Callable[[Site, Any, Any, Any], None] | None = None
    symbols: Symbols | None = None
    """There from the moment at which the first symbol appears."""
    open_equation = ""
    """The first equation that held for only some values of its symbols."""
    _file = ""

    def __init__(
        self,
        most_steps: float | None = None,
        on_comparison: Callable[[Site, Any, Any, Any], None] | None = None,
    ) -> None:
        if most_steps is not None or on_comparison:
            self.detail, self.on_comparison = Detail.STEPS, on_comparison
            self.most_steps = inf if most_steps is None else most_steps

    def call(self, function: watch.Function, /, *leading: Any, **by_name: Any) -> Any:
        if self.symbols is None:
            try:
                value = watch.Watch.call(self, function, *leading, **by_name)
            except (_FirstSymbol, Exception):
                if self.symbols is None:
                    raise
            if self.symbols is None:
                return value
        return watch.Watch.call(self, function, *leading, **by_name)

    def follows(self, function: FunctionType) -> bool:
        if self.detail < Detail.STEPS:
            return False
        self._file = self._file or function.__code__.co_filename
        return function.__code__.co_filename == self._file

    def copy_of(self, site: Site, function: Any) -> watch.Function | None:
        if type(function) is Claim:
            function = function.predicate
        if self.detail and not self._file and is_users(function):
            self._file = function.__code__.co_filename if type(function) is FunctionType else ""
        return watch.Watch.copy_of(self, site, function)

    def cached(self, function: Any) -> watch.Function:
        # Each check starts these caches afresh, so a helper that was edited since leaves no trace.
        copy = watch.copy_with_cache(function, ("claim", self.machine_integers))
        site = Site.of(function.__wrapped__.__code__)
        site.role = "call"
        return lambda *leading, **by_name: self.admit(site, copy(*leading, **by_name))

    def step(self, site: Site, _: None) -> None:
        self.steps += 1
        if self.steps > self.most_steps:
            raise OutOfSteps

    def meet_symbols(self, site: Site, value: Any) -> None:
        if self.symbols is None:
            self.symbols, self.is_wary = Symbols(), True
            self.detail = max(self.detail, Detail.DECISIONS)
            raise _FirstSymbol

    def comparison(self, site: Site, left: Any, right: Any) -> Any:
        if self.symbols and site.is_checked and symbols.are_compared(site.name, left, right):
            result = self._by_meaning(self.symbols, site, left, right)
        else:
            result = watch.Watch.comparison(self, site, left, right)
        if self.on_comparison and site.name in ("EQ", "NE", *_ORDERS):
            self.on_comparison(site, left, right, result)
        return result

    def _by_meaning(self, known: Symbols, site: Site, left: Any, right: Any) -> Any:
        if site.name in ("IS", "NS"):
            self._stop_at_symbols(site)
        left, right = map(symbols.as_written, (left, right))
        if site.name in _ORDERS:
            return known.ordered(OPERATORS[site.name], left, right)
        is_so = (
            known.equal(left, right) if site.name in ("EQ", "NE") else known.contains(right, left)
        )
        if known.point and not self.open_equation:
            self.open_equation = f"`{site.text or '=='}` {site.place}"
        return is_so == (site.name in ("EQ", "IN"))

    def truth(self, site: Site, value: Any) -> Any:
        if self.symbols and symbols.is_open(value):
            self._stop_at_symbols(site)
        return value

    def key(self, site: Site, value: Any) -> Any:
        if self.symbols:
            keys = list(value) if isinstance(value, set | frozenset | dict) else value
            if not symbols.is_found_by_hash(keys):
                self.stop(f"a set or a dict {site.place} keeps equal expressions apart; use ==")
        return value

    def attribute(self, site: Site, owner: Any) -> Any:
        value = watch.Watch.attribute(self, site, owner)
        if self.symbols and symbols.is_open(owner) and site.name not in _SHAPE:
            self._admit_answer(site, value)
        return value

    def outside(self, site: Site, function: Any, leading: Any, by_name: Any) -> Any:
        if not (self.symbols and site.is_checked):
            return watch.Watch.outside(self, site, function, leading, by_name)
        is_blind = symbols.is_blind(function, leading)
        understands = package_of(function) in _UNDERSTANDING
        if not (is_blind or understands):
            leading = [self._yielded(site, x) if isinstance(x, Iterator) else x for x in leading]
        owner = getattr(function, "__self__", None)
        if isinstance(owner, set | frozenset | dict):
            self.key(site, leading[:1])
        given = [owner, leading, by_name]
        has_symbols = not is_blind and holds_symbols(given)
        if has_symbols and not understands:
            self._stop_at_symbols(site)
        value = watch.Watch.outside(self, site, function, leading, by_name)
        if has_symbols:
            self._admit_answer(site, value)
        if isinstance(value, set | frozenset | dict):
            self.key(site, value)
        return symbols.as_ratio(value)

    def returned(self, site: Site, to: Any, value: Any) -> Any:
        has_symbols = self.symbols and holds_symbols(value)
        if has_symbols and not (symbols.is_blind(to, ()) or package_of(to) in _UNDERSTANDING):
            self._stop_at_symbols(site)
        return value

    def _yielded(self, site: Site, values: Iterator[Any]) -> Iterator[Any]:
        for value in values:
            if type(value) not in SCALARS and holds_symbols(value):
                self._stop_at_symbols(site)
            yield value

    def _admit_answer(self, site: Site, value: Any) -> None:
        """What a library makes of symbols is to be an expression again: no bool, None or count."""
        if not (callable(value) or isinstance(value, Real) or symbols.holds_sympy(value)):
            self._stop_at_symbols(site)

    def _stop_at_symbols(self, site: Site) -> NoReturn:
        self.stop(
            f"{site} may go by how symbols are written, or by what sympy can tell of them "
            "(compare them with ==, != or <)"
        )
