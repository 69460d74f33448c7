"""What a call of a measure, or of a function of block sizes, means while a formula is read."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from exact.errors import UndefinedError
from exact.expression.calls import recorded
from exact.expression.forks import (
    Exit,
    Unreadable,
    decide,
    enter,
    explore,
    leave_if,
    reaches,
    refuse,
)
from exact.expression.nodes import (
    FAIL,
    NO_MEASURE,
    UNDEFINED,
    Algorithm,
    branch,
    dividend_at,
    map_ends,
)
from exact.expression.quantities import (
    ANY_TYPE,
    FRACTION,
    INT,
    REAL,
    Number,
    comparison,
    explore_number,
    number,
    quotient,
)
from exact.expression.restrictions import maximum
from exact.expression.rules import on_constants
from exact.expression.sandbox import PLAIN, Proxy, admit, described, original, reader, reads
from exact.expression.standins import AnyHistogram, AnyPartition, AnyTable, term_of
from exact.measures import options as checks
from exact.measures.collisions import Sampling, check_size, renyi_entropy, tsallis_entropy
from exact.measures.functions import block_sizes, cosize, logical_entropy, rank
from exact.measures.matching import (
    majorities,
    matched_items,
    matched_shares,
    overlap_by_rank,
    shared_blocks,
)
from exact.measures.pairs import meetings_by_cells, meetings_of_pairs
from exact.measures.precision_recall.best_matches import best_scores
from exact.measures.precision_recall.coreference import both_margins
from exact.measures.precision_recall.score_option import sides_of
from exact.measures.registry import ITEM_KEYWORDS, RAISE, Measure, table_of
from exact.measures.self_similarity import against_itself
from exact.measures.units import NATS, check_base
from exact.numbers import Real, log, power
from exact.table.contingency import Table, sum_of_squares_over
from exact.terms import BOTTOM, COLUMN, ONE, ROW, SIZE, TOP, Term
from exact.watching.watch import call_exactly

for _check in checks.whole, checks.flag, check_base, sides_of:
    on_constants(_check)
reads(meetings_of_pairs)(meetings_by_cells)
# The reading refuses floats by itself.
reads(call_exactly)(lambda _, function, /, *leading, **by_name: function(*leading, **by_name))


@reads(block_sizes)
def _block_sizes(clustering: Any, noise: Any = None) -> AnyHistogram:
    if noise is not None or not isinstance(clustering, AnyPartition | AnyHistogram):
        refuse(f"it takes {described(clustering)} for a clustering")
    return clustering if isinstance(clustering, AnyHistogram) else clustering.histogram


@reads(table_of)
def _table_of(a: Any, b: Any = None, noise: Any = None, **items: Any) -> AnyTable:
    if noise is not None or any(given is not None for given in items.values()):
        refuse("it uses `noise=`, `ignore=` or `sample_weight=`")
    return a if isinstance(a, AnyTable) and b is None else AnyTable(term_of(a), term_of(b))


@reads(against_itself)
def _against_itself(sizes: AnyHistogram) -> AnyTable:
    return AnyTable(sizes.node, sizes.node)


def _rational(name: str, value: Any, *, zero_allowed: bool = False) -> Number:
    if type(value) is not Number or Real in value.types:
        refuse(f"it gives {described(value)} for {name}, which must be rational")
    leave_if(comparison("lt" if zero_allowed else "le", value, 0), FAIL)
    return Number(value.node, value.types | INT)  # A whole Fraction becomes an int.


on_constants(checks.rational, _rational)


@reads(Sampling.checked)
def _sampling(order: Any, *settings: Any) -> Any:
    if type(order) is Number and settings[0] is True:  # With replacement, any order will do.
        order = 2
    if any(type(setting) not in PLAIN for setting in (order, *settings)):
        refuse("how it draws items depends on the case")
    return admit(Sampling.checked(order, *settings))


@reads(Sampling.collision)
def _collision(sampling: Any, sizes: Any, order: Any, terms: Any = None) -> Any:
    if not (sampling.replacement and reader.get().is_for_proof):
        return Proxy(Sampling.collision)(sampling, sizes, order, terms)
    raised = admit(power)
    chance = sizes.sum(lambda size: raised(size, order)) / raised(sizes.n, order)
    return Number(chance.node, FRACTION if type(order) is int else FRACTION | REAL)


@reads(check_size)
def _check_size(sizes: Any, order: Any, *, orders: int = 1) -> None:
    if not reader.get().is_for_proof:  # To a proof, a limit of time is no error.
        refuse("it sums powers of the block sizes")


@reads(cosize)
def _cosize(clustering: Any) -> Any:
    sizes = _block_sizes(clustering)
    if type(merges := sizes.blocks - 1) is int:
        return 2**merges - 1
    value = Number(Term("pow", Term("const", 2), merges.node), INT) - 1
    return recorded(value, cosize, (sizes.node,))


def _read_by_name(function: Callable[..., Any]) -> None:
    @reads(function)
    def rule(clustering: Any, *, noise: Any = None) -> Any:
        sizes = _block_sizes(clustering, noise)
        return recorded(Proxy(function)(sizes), function, (sizes.node,))


_read_by_name(rank)
_read_by_name(logical_entropy)


def _best(op: str, table: AnyTable, cell: Callable[[Any, Any, Any], Number]) -> Number:
    body = cell(*(Number(size, INT) for size in (SIZE, ROW, COLUMN)))
    return Number(maximum(op, *table.node.args, body.node), body.types)


reads(both_margins)(lambda row, column: row + column)
reads(matched_items)(lambda table: _best("best_matching", table, lambda count, *_: count))
reads(overlap_by_rank)(lambda a, b: Number(maximum("overlap", a.node, b.node), INT))


@reads(matched_shares)
def _matched_shares(table: AnyTable, divisor: Callable[[Any, Any], Any]) -> Number:
    return _best("best_matching", table, lambda count, r, c: quotient(count, divisor(r, c)))


@reads(sum_of_squares_over)
def _sum_of_squares_over(table: AnyTable, divisor: Callable[[Any, Any], Any]) -> Number:
    return table.sum_of_ratios(lambda count, r, c: (count**2, divisor(r, c)))


@reads(majorities)
def _majorities(table: AnyTable, *, of_rows: bool) -> Number:
    return _best("best_cells", table if of_rows else table.transpose(), lambda count, *_: count)


@reads(shared_blocks)
def _shared_blocks(table: AnyTable) -> Number:
    shared = table.sum_of_ratios(lambda count, r, c: (int(2 * count == r + c), 1))
    return Number(shared.node, INT)


@reads(best_scores)
def _best_scores(table: AnyTable, of_a: int, of_b: int) -> Number:
    if of_a != of_b:
        refuse("it scores the cells by something other than what chose them")
    return _best("best_cells", table, lambda count, r, c: quotient(2 * count * r, r + c))


def _algorithm(function: Callable[..., Any], terms: Any, arguments: Any, options: Any) -> Number:
    """A call that is not read further, as a tree that ends in `UNDEFINED` where it has no value."""
    for setting in (*arguments, *options.values()):
        if type(setting) not in PLAIN:
            refuse(f"it gives {described(function)} {described(setting)} for an option")
    algorithm = Algorithm(function, arguments, tuple(sorted(options.items())))
    if (arguments or options) and _refuses_options(algorithm, len(terms)):
        return Number(FAIL, ANY_TYPE)
    value = call = Term("call", algorithm, *terms)
    if reader.get().is_for_proof:
        # It may yet refuse a case. This keeps it in the tree, even if nothing uses its value.
        value = branch(Term("eq", call, call), call, FAIL)
    returned = signature(getattr(function, "formula", function)).return_annotation
    types = frozenset([returned]) if returned in ANY_TYPE else ANY_TYPE
    return Number(branch(Term("defined", call), value, UNDEFINED), types)


def _refuses_options(algorithm: Algorithm, partitions: int) -> bool:
    """Only the plain call knows which options it takes, so it is made on a small case."""
    table = Table([[2, 1], [0, 2]])
    try:
        algorithm(table if partitions == 2 else table.rows)
    except Exception as error:
        return not isinstance(error, UndefinedError | ZeroDivisionError)
    return False


def _read_as_algorithm(function: Callable[..., Any]) -> None:
    @reads(function)
    def rule(clustering: Any, *arguments: Any, **options: Any) -> Any:
        if reader.get().is_for_proof:  # It is a sum over blocks, and only the limits are not read.
            return Proxy(function)(clustering, *arguments, **options)
        sizes = _block_sizes(clustering, options.get("noise"))
        tree = _algorithm(function, [sizes.node], arguments, options)
        return Number(enter(tree.node), tree.types)


_read_as_algorithm(renyi_entropy)
_read_as_algorithm(tsallis_entropy)


@reads(Measure.__call__)
def _call(
    proxy: Any, a: Any, *rest: Any, base: Any = None, undefined: Any = RAISE, **options: Any
) -> Any:
    measure = original(proxy)
    if type(measure) is not Measure or "noise" in options:
        refuse(f"it calls {described(measure)} with `noise=`, or as a subclass of Measure")
    if not ITEM_KEYWORDS.isdisjoint(options):
        refuse(f"it calls {described(measure)} with `ignore=` or `sample_weight=`")
    table, arguments = (
        (a, rest) if isinstance(a, AnyTable) else (AnyTable(term_of(a), term_of(rest[0])), rest[1:])
    )
    if base is not None:
        check_base(base)
    tree = _tree(proxy, table, arguments, options)
    if decide(reaches(tree.node, UNDEFINED)):
        if undefined is RAISE:
            raise Exit(UNDEFINED if {TOP, BOTTOM} & {*table.node.args} else NO_MEASURE)
        return undefined
    value = Number(enter(tree.node), tree.types)
    if type(table) is AnyTable:
        value = recorded(value, measure, table.node.args, *arguments, **options)
    return value / log(base) if base is not None and measure.unit == NATS else value


def _tree(proxy: Any, table: AnyTable, arguments: tuple[Any, ...], options: Any) -> Number:
    """The measure on this table, with its rule for 0/0."""
    measure, state = original(proxy), reader.get()
    settings = (*arguments, *options.values())
    # Settings that depend on the case have no text, and are seldom met.
    is_fixed = all(type(setting) in PLAIN for setting in settings)
    key = (measure, table.node, repr((arguments, options))) if is_fixed else object()
    if key in state.explored:
        known: Number = state.explored[key]
        return known
    try:
        formula = explore_number(lambda: proxy.formula(table, *arguments, **options))
    except (Unreadable, Exception):
        if not measure.is_built_in:
            raise
        function = measure if state.conventions else measure.formula
        tree = _algorithm(function, table.node.args, arguments, options)
    else:
        tree = _with_convention(measure, table, formula)
    state.explored[key] = tree
    return tree


def _with_convention(measure: Measure[Any], table: AnyTable, formula: Number) -> Number:
    types = set(formula.types)

    def settled(end: Term) -> Term:
        if end == NO_MEASURE:  # Another measure is undefined, and so this one is.
            return UNDEFINED
        if (dividend := dividend_at(end)) is None:
            return end
        if not reader.get().conventions:
            return UNDEFINED
        if measure.is_normalised:
            types.update(number(measure.one).types)
        known = Number(dividend, ANY_TYPE)
        return explore(lambda: ONE if measure.is_one_at(table, lambda: known) else UNDEFINED)

    return Number(map_ends(formula.node, settled), frozenset(types))
