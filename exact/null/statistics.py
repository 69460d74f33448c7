"""Exact means, variances, distributions and p-values of any measure under a null model.

Each function takes a measure, and two clusterings or a `Table`. `model` is "permutation" (the
block sizes are kept), "fixed_blocks" (the number of blocks is kept) or "all". With
`one_sided=True`, `b` stays as it is. Any other option goes to the measure.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from flint import fmpq

from exact.errors import UndefinedError
from exact.measures.registry import Measure
from exact.names import look_up
from exact.null.formulas.detail import ENTROPIES, PAIR_COUNTS
from exact.null.limits import MAX_FINISHING_STEPS, steps_to_reduce, table_budget
from exact.null.models import FixedSizes
from exact.null.moments.mean_entropy import mean_entropy
from exact.null.moments.mi_variance import mi_variance
from exact.null.moments.pair_moments import pair_means, pair_variance
from exact.null.question import TAILS, MeasureLike, Question
from exact.null.tails.chance import tail_chance
from exact.numbers import Exact, Real, as_exact
from exact.numbers.fraction import Ratio, as_result, from_flint
from exact.table.counts import balanced_sum
from exact.terms import Term


def null_mean(
    measure: MeasureLike,
    a: Any,
    b: Any = None,
    *,
    model: str = "permutation",
    one_sided: bool = False,
    **options: Any,
) -> Exact:
    """The mean of a measure: in closed form if it is linear in pair counts and entropies.

    Past 5,000 items, pair counts under "all" and "fixed_blocks" give a `Real` in place of a
    `Fraction`; with few blocks, only once the fraction would pass 200,000 bits.

    Args:
        measure: A measure, its name, or a function of a `Table`.
        a, b: Two clusterings of the same items, or one `Table` for both.
        model: What a random clustering keeps: its block sizes ("permutation"), its number of blocks
            ("fixed_blocks"), or only its number of items ("all").
        one_sided: Whether `b` is held fixed, and only `a` is random.
        **options: Keywords of the measure, such as `norm`, `base`, `noise` and `undefined`.

    >>> print(null_mean("rand", [0, 0, 1, 1, 2], [0, 0, 0, 1, 1], model="fixed_blocks"))
    194/375
    """
    return _mean(Question.of(measure, a, b, model, one_sided, **options))


def _mean(question: Question) -> Exact:
    form = question.linear_form()
    if form is None:
        return _total(value * chance for value, chance in question.outcomes())
    a, b = question.a, question.b
    entropies = dict(zip(ENTROPIES, [(a, None), (b, None), (a, b)], strict=True))

    def mean_of(variable: Term) -> Exact:
        if variable in entropies:
            return mean_entropy(*entropies[variable])
        return pair_means(a, b)[PAIR_COUNTS.index(variable)]

    mean: Exact = form.constant + sum(slope * mean_of(x) for x, slope in form.slopes.items())
    return as_result(mean)


def null_variance(
    measure: MeasureLike,
    a: Any,
    b: Any = None,
    *,
    model: str = "permutation",
    one_sided: bool = False,
    **options: Any,
) -> Exact:
    """The variance of a measure.

    It has a closed form if the measure is linear in the pair counts, or under permutation in MI.

    Args:
        measure: A measure, its name, or a function of a `Table`.
        a, b: Two clusterings of the same items, or one `Table` for both.
        model: What a random clustering keeps: its block sizes ("permutation"), its number of blocks
            ("fixed_blocks"), or only its number of items ("all").
        one_sided: Whether `b` is held fixed, and only `a` is random.
        **options: Keywords of the measure, such as `norm`, `base`, `noise` and `undefined`.

    >>> null_variance("shared_pairs", [0, 0, 1, 1], [0, 0, 1, 1])
    Fraction(8, 9)
    """
    question = Question.of(measure, a, b, model, one_sided, **options)
    if (form := question.linear_form()) is not None:
        slopes, laws = form.slopes, (question.a, question.b)
        if slopes.keys() <= set(PAIR_COUNTS):
            return as_result(pair_variance(*laws, *(slopes.get(name, 0) for name in PAIR_COUNTS)))
        if slopes.keys() == {ENTROPIES[2]} and all(isinstance(x, FixedSizes) for x in laws):
            slope: Exact = slopes[ENTROPIES[2]]
            return slope * slope * mi_variance(question.table.rows, question.table.columns)
    outcomes = question.outcomes()
    mean = _total(value * chance for value, chance in outcomes)
    return _total(value * value * chance for value, chance in outcomes) - mean * mean


def null_distribution(
    measure: MeasureLike,
    a: Any,
    b: Any = None,
    *,
    model: str = "permutation",
    one_sided: bool = False,
    **options: Any,
) -> dict[Exact, Fraction]:
    """Each value of a measure, in ascending order, with its probability.

    An opaque formula is called on the tables. If it uses only `rows`, `columns`, `cells` and what
    follows from them, it reaches as far as MI. If it uses more, no tables are merged, and two-sided
    "all" reaches about 6 items. One that depends on the order of rows or columns gets its law under
    permutation, where each label keeps its block's size, and the other models refuse it.

    Args:
        measure: A measure, its name, or a function of a `Table`.
        a, b: Two clusterings of the same items, or one `Table` for both.
        model: What a random clustering keeps: its block sizes ("permutation"), its number of blocks
            ("fixed_blocks"), or only its number of items ("all").
        one_sided: Whether `b` is held fixed, and only `a` is random.
        **options: Keywords of the measure, such as `norm`, `base`, `noise` and `undefined`.

    >>> null_distribution("shared_pairs", [0, 0, 1, 1], [0, 0, 1, 1])
    {0: Fraction(2, 3), 2: Fraction(1, 3)}
    """
    chances = defaultdict(list)
    for value, chance in Question.of(measure, a, b, model, one_sided, **options).outcomes():
        chances[value].append(chance)
    return {value: _rational_total(chances[value]) for value in sorted(chances)}


def p_value(
    measure: MeasureLike,
    a: Any,
    b: Any = None,
    *,
    model: str = "permutation",
    one_sided: bool = False,
    tail: str = "upper",
    **options: Any,
) -> Fraction | Real:
    """The chance of a value at least as extreme as the observed one, under a null model.

    A fraction whose denominator passes 14,000 bits, or that is slow to work out, comes as a `Real`.

    Args:
        measure: A measure, its name, or a function of a `Table`.
        a, b: Two clusterings of the same items, or one `Table` for both.
        model: What a random clustering keeps: its block sizes ("permutation"), its number of blocks
            ("fixed_blocks"), or only its number of items ("all").
        one_sided: Whether `b` is held fixed, and only `a` is random.
        tail: "upper" for P(value ≥ observed), or "lower" for P(value ≤ observed).
        **options: Keywords of the measure, such as `norm`, `base`, `noise` and `undefined`.

    >>> p_value("mutual_information", [0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1])
    Fraction(1, 10)
    """
    is_in_tail = look_up("tail", tail, TAILS)
    question = Question.of(measure, a, b, model, one_sided, **options)
    if (ordering := question.ordering()) is not None:
        if not ordering.direction:
            return Ratio(1)
        is_upper = is_in_tail(ordering.direction, 0)
        if (found := tail_chance(question.table, ordering.score, is_upper)) is not None:
            return found
    return _rational_total(
        [chance for value, chance in question.outcomes() if is_in_tail(value, question.observed)]
    )


def adjusted(
    measure: MeasureLike,
    a: Any,
    b: Any = None,
    *,
    model: str = "permutation",
    one_sided: bool = False,
    best: Exact | None = None,
    **options: Any,
) -> Exact:
    """(value − mean)/(best − mean): a measure rescaled so that chance gives 0 and the best 1.

    Args:
        measure: A measure, its name, or a function of a `Table`.
        a, b: Two clusterings of the same items, or one `Table` for both.
        model: What a random clustering keeps: its block sizes ("permutation"), its number of blocks
            ("fixed_blocks"), or only its number of items ("all").
        one_sided: Whether `b` is held fixed, and only `a` is random.
        best: By default the top of a similarity's range, or the bottom of a distance's.
        **options: Keywords of the measure, such as `norm`, `base`, `noise` and `undefined`.

    >>> print(adjusted("rand", [0, 0, 1, 1], [0, 1, 0, 1]))
    -1/2
    """
    question = Question.of(measure, a, b, model, one_sided, **options)
    best = best_value(question.measure) if best is None else as_exact(best, "best=")
    mean = _mean(question)
    if best != mean:
        value: Exact = (question.observed - mean) / (best - mean)
        return value
    if question.table.is_diagonal and question.observed == best:
        return Real(1) if isinstance(mean, Real) else Ratio(1)
    if "undefined" in options:
        fallback: Exact = options["undefined"]
        return fallback
    name = question.measure.name
    raise UndefinedError(f"{name} cannot be adjusted: its mean is its best value, {best}")


def best_value(measure: Measure[Any]) -> Exact:
    """The value that `adjusted` takes to 1, unless it is given another."""
    ends = {"similarity": measure.range[1], "distance": measure.range[0]}
    best = 1 if measure.is_normalised else ends.get(measure.kind)
    if best is None:
        raise ValueError(f"{measure.name} has no fixed best value, so give one as best=")
    return best


def _total(terms: Iterable[Any]) -> Exact:
    listed = list(terms)
    if any(isinstance(term, Real) for term in listed):
        total: Real = balanced_sum(listed)
        return total
    return _rational_total(listed)


def _rational_total(terms: list[Fraction]) -> Fraction:
    if len(terms) == 1:
        return as_result(terms[0])
    budget = table_budget(MAX_FINISHING_STEPS)
    sums = [fmpq(term.numerator, term.denominator) for term in terms]
    # In pairs, as `balanced_sum` adds. How long the sums grow shows only on the way.
    while len(sums) > 1:
        budget.spend(sum(steps_to_reduce(each.q.bit_length()) for each in sums))
        sums = [sum(sums[i : i + 2], fmpq()) for i in range(0, len(sums), 2)]
    return from_flint(sums[0])
