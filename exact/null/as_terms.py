"""What a mean under permutation is while a claim is read: for a proof, the `mean` of a term."""

from collections.abc import Callable
from typing import Any

from exact.expression.forks import Exit, enter, exits_of, leave_if, reaches, refuse
from exact.expression.nodes import FAIL, UNDEFINED, Algorithm, branch, without_exits
from exact.expression.quantities import (
    ANY_TYPE,
    FRACTION,
    INT,
    Number,
    comparison,
    explore_number,
    number,
)
from exact.expression.sandbox import (
    PLAIN,
    Proxy,
    Reader,
    admit,
    described,
    is_inert,
    original,
    reader,
    reads,
)
from exact.expression.standins import AnyPartition, AnyTable, term_of
from exact.measures.registry import MEASURES, Measure
from exact.names import look_up
from exact.null import statistics
from exact.null.formulas.measure_terms import mean_of, variance_of
from exact.table.contingency import Table
from exact.terms import FIXED, ONE, SHUFFLED, ZERO, Term


def somewhere(s: Term, t: Term, condition: Term) -> Term:
    """That a condition on `FIXED` and `SHUFFLED` holds for some relabelling."""
    return comparison("lt", 0, Number(mean_of(s, t, branch(condition, ONE, ZERO)), FRACTION))


def _named(measure: Any) -> Any:
    return admit(look_up("measure", measure, MEASURES)) if isinstance(measure, str) else measure


def _table_of(a: Any, b: Any) -> AnyTable:
    return a if isinstance(a, AnyTable) and b is None else AnyTable(term_of(a), term_of(b))


def _call_of(measure: Any, options: dict[str, Any]) -> Callable[[AnyTable], Any]:
    """The call that a null model makes on each table."""
    measure = _named(measure)
    # One run speaks for all tables only if it can leave nothing for the next.
    if not is_inert(measure) or (options and not isinstance(original(measure), Measure)):
        refuse(f"it takes the mean of {described(measure)} with options, or with local lists")
    is_fixed = isinstance(measure, Proxy) and all(type(x) in PLAIN for x in options.values())
    if reader.get().is_in_mean and not is_fixed:  # It could reach the outer mean's table.
        refuse("it takes the mean of a local function within another mean")
    number(options.get("undefined", 0))
    return lambda table: measure(table, **options)


def on_any_relabelling(call: Callable[[AnyTable], Any], conventions: bool) -> Number:
    """The tree of a call on the table of `FIXED` and `SHUFFLED`."""
    admitted, bound = reader.get().admitted, reader.get().members_bound
    token = reader.set(Reader(conventions, True, admitted, is_in_mean=True, members_bound=bound))
    try:
        return explore_number(lambda: call(AnyTable(FIXED, SHUFFLED)))
    finally:
        reader.reset(token)


def _sides(a: Any, b: Any, model: Any, one_sided: Any) -> tuple[Term, Term]:
    """The two partitions, of which only the block sizes matter."""
    if reader.get().is_in_sum:
        refuse("it takes a mean within a sum")
    if type(model) is not str or model != "permutation" or type(one_sided) is not bool:
        refuse('it takes a mean under another model than "permutation"')
    if isinstance(a, AnyTable) and b is None:
        s, t = a.node.args
    else:
        s, t = (x.node if isinstance(x, AnyPartition) else term_of(x) for x in (a, b))
    return s, t


def _read_as(statistic: Callable[[Term, Term, Term], Term]) -> Callable[..., Number]:
    def rule(
        measure: Any, a: Any, b: Any = None, *, model: Any = "permutation", **options: Any
    ) -> Number:
        s, t = _sides(a, b, model, options.pop("one_sided", False))
        body = on_any_relabelling(_call_of(measure, options), reader.get().conventions)
        for end in exits_of(body.node):
            leave_if(somewhere(s, t, reaches(body.node, end)), FAIL)
        if (value := without_exits(body.node)).op == "exit":
            raise Exit(FAIL)
        return Number(statistic(s, t, value), body.types - INT | FRACTION)

    return rule


_mean = _read_as(mean_of)


def _adjusted(measure: Any, a: Any, b: Any = None, *, best: Any = None, **settings: Any) -> Any:
    mean = _mean(measure, a, b, **settings)
    options = {k: x for k, x in settings.items() if k not in ("model", "one_sided")}
    table = _table_of(a, b)
    observed = _call_of(measure, options)(table)
    if best is None:
        known = original(_named(measure))
        if not isinstance(known, Measure):
            raise Exit(FAIL)
        best = statistics.best_value(known)
    if number(best) != mean:
        return (observed - mean) / (best - mean)
    if table.is_diagonal and observed == best:
        return Number(ONE, mean.types)
    if "undefined" not in options:
        raise Exit(UNDEFINED)
    return number(options["undefined"])


def under_chance(table: Table, statistic: str, measure: str, **options: Any) -> Any:
    """A statistic of a built-in measure, both by name."""
    return getattr(statistics, statistic)(measure, table, **options)


def _register(statistic: Callable[..., Any], for_proof: Callable[..., Any]) -> None:
    """Outside a proof it is an algorithm on the table, which need be run only once for each."""

    @reads(statistic)
    def rule(measure: Any, a: Any, b: Any = None, **options: Any) -> Any:
        if reader.get().is_for_proof:
            return for_proof(measure, a, b, **options)
        known = original(_named(measure))
        is_plain = all(type(x) in PLAIN for x in options.values())
        if not (is_plain and isinstance(known, Measure) and known.is_built_in):
            refuse("it takes a moment under a null model")
        names = statistic.__name__, known.name
        algorithm = Algorithm(under_chance, names, tuple(sorted(options.items())))
        call = Term("call", algorithm, *_table_of(a, b).node.args)
        return Number(enter(branch(Term("defined", call), call, FAIL)), ANY_TYPE)


_register(statistics.null_mean, _mean)
_register(statistics.null_variance, _read_as(variance_of))
_register(statistics.adjusted, _adjusted)
