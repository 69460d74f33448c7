"""Seeded Monte Carlo estimates, for where enumeration is too large."""

from dataclasses import dataclass
from math import sqrt
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.errors import TooLargeError
from exact.names import look_up
from exact.null.distributions.outcomes import check_ignores_labels, value_under_null
from exact.null.question import TAILS, MeasureLike, Question
from exact.null.sampling import draws
from exact.table.contingency import Table

MAX_SAMPLED_ITEMS = 10**7
MAX_ITEMS_OF_ALL_SAMPLES = 2 * 10**9
_DEFAULT_SAMPLES = 1000
# A sample costs as much as this many items more than it has.
_OVERHEAD_IN_ITEMS = 4000


@dataclass(frozen=True)
class Estimate:
    """An estimate and its confidence interval. It is no number, so it cannot pass for exact.

    Attributes:
        value: The estimate.
        low, high: The ends of its interval.

    >>> print(Estimate(0.5, 0.25, 0.75))
    ≈ 0.5 (estimate, 0.25 to 0.75)
    """

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"≈ {self.value:.6g} (estimate, {self.low:.6g} to {self.high:.6g})"


@dataclass(frozen=True)
class NullEstimate:
    """What `estimate_null` found.

    The p-value is (hits + 1)/(samples + 1), with Clopper and Pearson's interval. The intervals of
    the mean and the variance rest on the normal approximation.

    Attributes:
        mean, variance, p_value: Each an `Estimate`, with its interval.
        samples, seed: How many samples were drawn, and from what seed.
        confidence: The level of the intervals.

    >>> print(estimate_null("rand", [0, 0, 1, 1], [0, 0, 1, 1], samples=100, seed=1))
    Monte Carlo estimate from 100 samples, seed 1, with 99% intervals
    mean      ≈ ...
    """

    mean: Estimate
    variance: Estimate
    p_value: Estimate
    samples: int
    seed: int
    confidence: float

    def __str__(self) -> str:
        return (
            f"Monte Carlo estimate from {self.samples:,} samples, seed {self.seed}, with "
            f"{100 * self.confidence:g}% intervals\n"
            f"mean      {self.mean}\nvariance  {self.variance}\np-value   {self.p_value}"
        )


def estimate_null(
    measure: MeasureLike,
    a: Any,
    b: Any = None,
    *,
    model: str = "permutation",
    one_sided: bool = False,
    tail: str = "upper",
    samples: int = _DEFAULT_SAMPLES,
    seed: int = 0,
    confidence: float = 0.99,
    **options: Any,
) -> NullEstimate:
    """Estimate the mean, variance and p-value. Each sample meets the observed value exactly.

    The p-value's interval is Clopper–Pearson, and the other two use the normal approximation. It
    takes up to 10⁷ items, and 2·10⁹/(N + 4,000) samples or 1,000, whichever is more. Models that
    change the sizes refuse a formula that a trial shows to depend on the order of rows or columns.

    Args:
        measure: A measure, its name, or a function of a `Table`.
        a, b: Two clusterings of the same items, or one `Table` for both.
        model: What a random clustering keeps: its block sizes ("permutation"), its number of blocks
            ("fixed_blocks"), or only its number of items ("all").
        one_sided: Whether `b` is held fixed, and only `a` is random.
        tail: "upper" for P(value ≥ observed), or "lower" for P(value ≤ observed).
        samples: How many random tables to draw.
        seed: The same seed gives the same samples.
        confidence: The level of the intervals.
        **options: Keywords of the measure, such as `norm`, `base`, `noise` and `undefined`.

    >>> p = estimate_null("rand", [0, 0, 1, 1], [0, 0, 1, 1], seed=1).p_value
    >>> p.low < 1 / 3 < p.high
    True
    """
    is_in_tail = look_up("tail", tail, TAILS)
    if index(samples) < 2:
        raise ValueError(f"an estimate needs at least 2 samples, not {samples}")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence lies between 0 and 1, which {confidence} does not")
    random = np.random.default_rng(index(seed))
    question = Question.of(measure, a, b, model, one_sided, **options)
    if question.table.n > MAX_SAMPLED_ITEMS:
        raise TooLargeError(f"random partitions have at most {MAX_SAMPLED_ITEMS:,} items")
    affordable = MAX_ITEMS_OF_ALL_SAMPLES // (question.table.n + _OVERHEAD_IN_ITEMS)
    if samples > (most := max(affordable, _DEFAULT_SAMPLES)):
        raise TooLargeError(f"samples goes to {most:,} at most on so many items")
    rows, columns = draws(question.a, random), draws(question.b, random)
    values, hits = np.empty(samples), 0
    for sample in range(samples):
        table = Table.from_labels(next(rows), next(columns))
        value = value_under_null(question.measure, table, question.options)
        if sample < 10 and not question.measure.is_built_in:
            check_ignores_labels(question.measure, table, value, question.options)
        values[sample] = float(value)
        hits += is_in_tail(value, question.observed)
    level = float(confidence)
    squares = (values - values.mean()) ** 2 * samples / (samples - 1)
    variance = _mean(squares, level)
    return NullEstimate(
        _mean(values, level),
        Estimate(variance.value, max(variance.low, 0.0), variance.high),
        _proportion(hits, samples, level),
        samples,
        seed,
        level,
    )


def _mean(values: NDArray[np.float64], confidence: float) -> Estimate:
    from scipy.special import stdtrit

    quantile = stdtrit(len(values) - 1, (1 + confidence) / 2)
    mean, margin = float(values.mean()), float(quantile * values.std(ddof=1) / sqrt(len(values)))
    return Estimate(mean, mean - margin, mean + margin)


def _proportion(hits: int, samples: int, confidence: float) -> Estimate:
    from scipy.special import betaincinv

    risk, misses = (1 - confidence) / 2, samples - hits
    low = float(betaincinv(hits, misses + 1, risk)) if hits else 0.0
    high = float(betaincinv(hits + 1, misses, 1 - risk)) if misses else 1.0
    return Estimate((hits + 1) / (samples + 1), low, high)
