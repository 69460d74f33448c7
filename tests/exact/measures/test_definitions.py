from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings

import exact
from exact import Table
from exact.numbers.fraction import Ratio
from lattice.orbits.representatives import partners
from tests.oracles import definitions, measures
from tests.support import agrees, label_lists

# Measures of chance have oracles and tests of their own.
MEASURES = [
    measure
    for measure in exact.MEASURES.values()
    if measure.is_built_in
    and not measure.__module__.startswith(("exact.measures.chance", "exact.null"))
]
ORDERS = [Fraction(1, 2), Fraction(2, 3), 1, Fraction(3, 2), 2, 3]


@cache
def small_pairs():
    """Every labelled pair to n = 3, and one of each relabelling class to n = 6."""
    pairs = [pair for n in (1, 2, 3) for pair in product(definitions.labellings(n), repeat=2)]
    for n in 4, 5, 6:
        for shape in sorted({measures.shape(labels)[::-1] for labels in definitions.labellings(n)}):
            a = tuple(label for label, size in enumerate(shape) for _ in range(size))
            pairs += [(a, q.labels) for q in partners(shape)]
    assert len(pairs) == 1 + 4 + 25 + 33 + 91 + 298
    return [(a, b, Table.from_labels(a, b)) for a, b in pairs]


def check(measure, options, a, b, table):
    value = measure(table, undefined=None, **options)
    expected = measures.value_of(measure.name, a, b, **options)
    case = measure, options, a, b
    assert (value is None) == (expected is None), case
    if value is not None:
        assert agrees(value, expected), case
        kind = measure.formula.__annotations__["return"]
        assert type(value) is (Ratio if kind is Fraction else kind), case
        low, high = measure.range
        assert (low is None or low <= value) and (high is None or value <= high), case
        if measure.is_normalised and table.is_diagonal:
            assert value == 1, case


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.name)
def test_measure_matches_its_definition_and_range_on_all_small_pairs(measure):
    for options, pair in product(measure.variants, small_pairs()):
        check(measure, options, *pair)


@settings(max_examples=20)
@given(labels=label_lists(2, max_n=7))
def test_measures_match_their_definitions_on_any_labels(labels):
    table = Table.from_labels(*labels)
    for measure in MEASURES:
        for options in measure.variants:
            check(measure, options, *labels, table)


@given(labels=label_lists(1))
def test_functions_match_their_definitions(labels):
    for name in "size", "rank", "entropy", "logical_entropy", "cosize":
        assert agrees(getattr(exact, name)(*labels), getattr(definitions, name)(*labels))
    for name, alpha in product(["renyi_entropy", "tsallis_entropy"], ORDERS):
        assert agrees(getattr(exact, name)(*labels, alpha), getattr(measures, name)(*labels, alpha))


@settings(max_examples=30)
@given(labels=label_lists(2))
def test_results_by_pair_and_by_item_match_their_definitions(labels):
    assert exact.pair_confusion(*labels) == measures.pair_confusion(*labels)
    for options in {}, {"alpha": Fraction(1, 3), "steps": 3}, {"steps": 0}:
        assert exact.element_scores(*labels, **options) == measures.element_scores(
            *labels, **options
        )


@pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.name)
def test_a_direct_sum_equals_its_layout(measure):
    inner = Table.direct_sum([(Table([[3, 2, 0], [2, 0, 0], [0, 0, 0]]), 2)])
    family = Table.direct_sum([(inner, 2), (Table([[4, 1]]), 3)])
    laid_out = Table.from_labels(*family.partitions())
    for options in measure.variants:
        assert measure.formula(family, **options) == measure.formula(laid_out, **options)


def test_every_measure_is_described():
    assert all(measure.source and measure.formula_text for measure in MEASURES)
