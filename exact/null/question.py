"""The arguments that every function of the null models takes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, partial
from operator import ge, le
from typing import Any, TypeAlias

from exact.expression import Opaque
from exact.expression.linear import Linear
from exact.measures.registry import MEASURES, Measure
from exact.names import look_up
from exact.null.distributions.outcomes import Outcomes, outcomes, typed_like
from exact.null.formulas.linear_form import linear_form
from exact.null.formulas.measure_terms import expression_of
from exact.null.formulas.monotone import Ordering, ordering_of
from exact.null.limits import MAX_FINISHING_STEPS, table_budget
from exact.null.models import FixedSizes, Law, counted_table, laws_of
from exact.numbers import Exact, as_exact
from exact.table.contingency import Table
from exact.terms import Term

MeasureLike: TypeAlias = str | Callable[..., Any]
"""A measure, its name, or a function of a `Table`."""

TAILS: dict[str, Callable[[Exact, Exact], bool]] = {"upper": ge, "lower": le}


@dataclass(frozen=True)
class Question:
    """A measure with its options, the table observed, and the laws of the two partitions."""

    measure: Measure[Any]
    options: dict[str, Any]
    table: Table
    observed: Any
    a: Law
    b: Law

    @staticmethod
    def of(
        measure: MeasureLike,
        a: Any,
        b: Any,
        model: str,
        one_sided: bool,
        /,
        noise: Hashable = None,
        **options: Any,
    ) -> "Question":
        """Check a user's arguments. The measure may be a name, or a plain function of a Table."""
        if isinstance(measure, str):
            measure = look_up("measure", measure, MEASURES)
        if not callable(measure):
            raise TypeError("the first argument is a measure, such as exact.rand")
        if not isinstance(measure, Measure):
            measure = Measure(measure)
        if "undefined" in options:
            options["undefined"] = as_exact(options["undefined"], "undefined=")
        table = counted_table(a, b, noise, *measure.take_item_keywords(options))
        laws = laws_of(table, model, one_sided)
        return Question(measure, options, table, measure(table, **options), *laws)

    @cached_property
    def tree(self) -> Term | Opaque:
        """The expression of the measure."""
        return expression_of(self.measure, self.a, self.b, self.options)

    def linear_form(self) -> Linear | None:
        """The measure as a linear function of pair counts and entropies, if it is one."""
        form = linear_form(self.tree, self.a, self.b) if isinstance(self.tree, Term) else None
        return form and form.mapped(partial(typed_like, self.observed))

    def ordering(self) -> Ordering | None:
        """A score that orders the tables as the measure does, if the margins are fixed."""
        is_fixed = isinstance(self.a, FixedSizes) and isinstance(self.b, FixedSizes)
        tree = self.tree
        return ordering_of(tree, self.table) if is_fixed and isinstance(tree, Term) else None

    def outcomes(self) -> Outcomes:
        """Every value with its probability, by enumeration."""
        # A costly measure charges for each table that it is called on.
        with table_budget(MAX_FINISHING_STEPS).enclosing():
            found = outcomes(self.measure, self.tree, self.table, self.a, self.b, self.options)
        return [(typed_like(self.observed, value), chance) for value, chance in found]
