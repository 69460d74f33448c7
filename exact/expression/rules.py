"""What Python's own functions, and the basic ones of `exact`, mean while a formula is read."""

import builtins
import collections
import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from exact.budget import charge
from exact.errors import UndefinedError
from exact.expression.forks import Exit, leave_if, refuse
from exact.expression.instrumenting import STEP, Unpacked, calculate, charge_for, generated
from exact.expression.loops import AnyList
from exact.expression.members import AnyMembers, Each, OverMembers, reduced
from exact.expression.nodes import FAIL, UNDEFINED, branch, meet
from exact.expression.quantities import (
    FRACTION,
    INT,
    REAL,
    Number,
    comparison,
    extreme,
    number,
    quotient,
)
from exact.expression.sandbox import PLAIN, Guarded, admit, described, reader, reads
from exact.expression.standins import (
    AnyBlock,
    AnyBlocks,
    AnyHistogram,
    AnyLine,
    AnyPartition,
    AnySizes,
    AnySorted,
    AnyTable,
    Length,
    OfShape,
    binomial,
    count_of,
    term_of,
)
from exact.expression.sums import Along, Mapped, Sweep, cells_at_hand, margin_at, total
from exact.numbers import Real, acos, as_exact, exp, is_symbolic, log, power, sqrt
from exact.table import counts
from exact.table.contingency import Table
from exact.table.histogram import Histogram
from exact.table.partition import Partition
from exact.terms import BOTTOM, SIZE, TOP, N, Term

_PRODUCTS: dict[Any, Any] = {math.factorial: min, math.perm: min, math.comb: min, math.lcm: len}
"""How many factors each of these multiplies at most, by its arguments."""


class Namespace(Guarded):
    """A class. Only the members given here are offered."""

    def __init__(self, call: Callable[..., Any] | None = None, **members: Any) -> None:
        vars(self).update(members, __make__=call or self.__refuse__)

    def __call__(self, *args: Any, **options: Any) -> Any:
        return vars(self)["__make__"](*args, **options)


def on_constants(function: Callable[..., Any], rule: Callable[..., Any] | None = None) -> Any:
    """Read a pure function by calling it if its arguments are constants, and else by the rule."""

    def either(*args: Any, **options: Any) -> Any:
        varying = [x for x in (*args, *options.values()) if type(x) not in PLAIN]
        if not varying:
            if function in _PRODUCTS and args:
                charge_for("pow", max(args), _PRODUCTS[function](args))
            return function(*args, **options)
        if rule is None:
            refuse(f"it calls {described(function)} on {described(varying[0])}")
        return rule(*args, **options)

    return reads(function)(Namespace(either))


def _counted(function: Callable[..., Any], *args: Any, **options: Any) -> Iterator[Any]:
    def each(member: Any) -> Any:
        charge(STEP)
        return member

    return map(each, function(*args, **options))


_function: Any
# These touch their arguments only through operators and iteration, which the stand-ins see.
for _function in (
    *(abs, bool, dict, divmod, filter, frozenset, list, reversed, set, tuple),
    *(collections.Counter, itertools.chain, itertools.pairwise),
    *(itertools.starmap, operator.and_, operator.or_, operator.neg, operator.lt, operator.le),
    *(operator.eq, operator.ne, operator.ge, operator.gt),
):
    reads(_function)(Namespace(_function))
for _function in (
    *(itertools.combinations_with_replacement, itertools.permutations, itertools.product),
):
    reads(_function)(Namespace(functools.partial(_counted, _function)))
for _function in operator.add, operator.sub, operator.mul, operator.truediv:
    reads(_function)(Namespace(functools.partial(calculate, _function.__name__)))

for _function in (math.factorial, math.gcd, math.isqrt, math.lcm, math.perm, str):
    on_constants(_function)
on_constants(math.floor, lambda x, /: number(x).__floor__())
on_constants(math.ceil, lambda x, /: number(x).__ceil__())
reads(is_symbolic)(lambda value: False)
reads(as_exact)(lambda value, what: number(value))
reads(UndefinedError)(Namespace(lambda *_: Exit(UNDEFINED)))


@reads(functools.partial)
def _partial(function: Any, /, *given: Any, **bound: Any) -> Any:
    fixed = tuple(bound.items())
    return lambda *args, **options: function(*given, *args, **(dict(fixed) | options))


@reads(functools.reduce)
def _reduce(function: Any, values: Any, /, *start: Any) -> Any:
    if isinstance(values, AnyMembers) and len(start) <= 1:
        return reduced(function, *start)
    return functools.reduce(function, values, *start)


@reads(itertools.combinations)
def _combinations(iterable: Any, r: Any) -> Any:
    if isinstance(iterable, AnyMembers) and type(r) is int and r == 2:
        return Each(2)
    return _counted(itertools.combinations, iterable, r)


@reads(pow)
def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    return calculate("pow", base, exp) if mod is None else pow(base, exp, mod)


@reads(round)
def _round(number: Any, ndigits: Any = None) -> Any:
    charge_for("pow", 10, ndigits)
    return round(number, ndigits)


@reads(math.prod)
def _prod(values: Any, /, *, start: Any = 1) -> Any:
    return functools.reduce(functools.partial(calculate, "mul"), values, start)


@reads(len)
def _len(value: Any, /) -> Any:
    if isinstance(value, AnyMembers):
        return value.__length__
    if isinstance(value, AnyList):
        return _sum(_map(lambda _: 1, value))
    if isinstance(value, Along) and value.__uses__ < 0:
        return Length(value.__along__)
    if isinstance(value, AnyBlocks | AnySizes):
        return count_of("blocks", value.node)
    return Number(SIZE, INT) if isinstance(value, AnyBlock) else len(value)


@reads(range)
def _range(*bounds: Any) -> Any:
    if len(bounds) == 1 and isinstance(bounds[0], Length):
        place = bounds[0].__along__
        return Along(place, lambda: place)
    return admit(range(*bounds))


@reads(zip)
def _zip(*lists: Any, strict: bool = False) -> Any:
    if len(lists) == 1 and type(lists[0]) is Unpacked:
        return lists[0].rows.__unzipped__()
    places = {id(x.__along__) if isinstance(x, Along) and x.__uses__ < 0 else None for x in lists}
    if len(places) != 1 or None in places:
        return zip(*lists, strict=strict)
    return Along(lists[0].__along__, lambda: tuple(x.__member__() for x in lists), is_once=True)


@reads(enumerate)
def _enumerate(values: Any, /, *start: Any, **options: Any) -> Any:
    if start or options or not isinstance(values, Along) or values.__uses__ >= 0:
        return enumerate(values, *start, **options)
    return _zip(_range(Length(values.__along__)), values)


@reads(sorted)
def _sorted(values: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    if isinstance(values, AnySizes) and key is None:
        return AnySorted(values.node, bool(reverse))
    return sorted(values, key=key, reverse=reverse)


@reads(map)
def _map(function: Any, first: Any, /, *more: Any) -> Any:
    if more:
        return map(function, first, *more)
    return generated(lambda members: map(function, members), first)


def _generator(values: Any) -> Any:
    """The stand-in for a generator of these values, if they are of any number."""
    if isinstance(values, Mapped | OverMembers):
        return values
    return generated(lambda each: each, values) if isinstance(values, Guarded) else None


@reads(sum)
def _sum(values: Any, /, start: Any = 0) -> Any:
    if isinstance(values, AnyLine):
        return start + margin_at(values.__along__.__across__)
    if (generator := _generator(values)) is not None:
        return start + generator.__total__(sum)
    result = sum((), start)  # This raises where `sum` refuses its start.
    for value in values:
        result = calculate("add", result, value)
    return result


def _quantifier(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
    def rule(values: Any, /) -> bool:
        # One member decides: a true one for any(), and a false one for all().
        decisive = not test(())
        if (generator := _generator(values)) is None:
            return test(values)
        deciding = generator.__total__(lambda own: int(test(own) == decisive), adds=False)
        return bool(deciding > 0) == decisive

    return rule


def _blocks_swept(op: str, sweep: Sweep, values_of: Callable[[Any], Any]) -> Term:
    """The partition whose block sizes have the same "max", or "min", as these values."""
    fault = f"it takes the {op} of something other than the sizes of blocks"

    def value(member: Any) -> Number:
        size = number(*values_of(member))
        return size if size.types == INT else refuse(fault)

    if reader.get().is_in_sum:
        if (cells := cells_at_hand(sweep, value, with_zeros=op == "max")) is not None:
            return cells
    else:
        match total(sweep, value).node:
            case Term("over_blocks" | "over_cells", (*sides, Term("size"))):
                return meet(*sides)
            case Term("best_cells", (*sides, Term("size"))) if op == "max":
                return meet(*sides)
    refuse(fault)


def _extreme(op: str) -> Callable[..., Any]:
    def rule(*args: Any, **options: Any) -> Any:
        end = {"max": "largest", "min": "smallest"}[op]
        generator = _generator(args[0]) if len(args) == 1 and not options else None
        if isinstance(generator, OverMembers):
            return generator.__least__(1 if op == "min" else -1)
        if generator is not None:
            return count_of(end, _blocks_swept(op, *generator.__taken__(adds=False)))
        if options:
            return getattr(builtins, op)(*args, **options)
        values = list(args[0] if len(args) == 1 else args)
        if any(isinstance(value, Number) for value in values):
            return functools.reduce(functools.partial(extreme, op), values)
        return getattr(builtins, op)(values)

    return rule


for _function in (all, any):
    reads(_function)(Namespace(_quantifier(_function)))
reads(min, counts.smaller)(Namespace(_extreme("min")))
reads(max, counts.larger)(Namespace(_extreme("max")))


def _int(value: Any, /) -> Number:
    x = number(value)
    if x.types == INT:
        return x
    return Number(branch(comparison("lt", x, 0), x.__ceil__().node, x.__floor__().node), INT)


def _fraction(numerator: Any, denominator: Any = 1) -> Number:
    if Real in number(numerator).types | number(denominator).types:
        refuse("it makes a Fraction of what may be a Real")
    return Number(quotient(numerator, denominator).node, FRACTION)


def _ratio(numerator: Any, denominator: Any = 1) -> Any:
    """A division by a constant 0 ends its own path, as any other does."""
    is_constant = {type(numerator), type(denominator)} <= set(PLAIN) and denominator != 0
    return (counts.ratio if is_constant else quotient)(numerator, denominator)


def _comb(count: Any, k: Any, /) -> Number:
    leave_if(comparison("lt", number(count), 0), FAIL)
    return binomial(count, k)


def _real(value: Any) -> Number:
    return Number(number(value).node, REAL)


def _log(x: Any, base: Any = None) -> Number:
    leave_if(comparison("le", number(x), 0), UNDEFINED)
    natural = Number(Term("log", number(x).node), REAL)
    if base is None:
        return natural
    leave_if(comparison("eq", number(base), 1), UNDEFINED)
    return natural / (log(base) if type(base) in PLAIN else _log(base))


def _acos(x: Any) -> Number:
    leave_if(comparison("lt", number(x), -1), UNDEFINED)
    leave_if(comparison("lt", 1, number(x)), UNDEFINED)
    return Number(Term("acos", number(x).node), REAL)


on_constants(acos, _acos)
on_constants(exp, lambda x: Number(Term("exp", number(x).node), REAL))
on_constants(int, _int)
on_constants(Fraction, _fraction)
on_constants(Real, _real)
on_constants(math.comb, _comb)
on_constants(counts.choose, _comb)
reads(counts.ratio)(Namespace(_ratio))
on_constants(log, _log)
on_constants(power, lambda x, exponent: _real(x) ** exponent)
on_constants(sqrt, lambda x: _real(x) ** Fraction(1, 2))


def _constant_partition(term: Term) -> Callable[[Any], AnyPartition]:
    def rule(n: Any) -> AnyPartition:
        if (number(n).node, number(n).types) != (N, INT):
            refuse("it makes a partition of another number of items")
        return AnyPartition(term)

    return rule


def _of_shape(shape: Any) -> Term:
    if not isinstance(shape, AnySizes):
        refuse(f"it takes block sizes from {described(shape)}")
    return shape.node


reads(Partition)(
    Namespace(
        top=_constant_partition(TOP),
        bottom=_constant_partition(BOTTOM),
        from_shape=lambda shape: OfShape(_of_shape(shape)),
    )
)
reads(Histogram)(Namespace(of=lambda sizes: AnyHistogram(_of_shape(sizes))))
reads(Table)(Namespace(from_labels=lambda a, b: AnyTable(term_of(a), term_of(b))))
