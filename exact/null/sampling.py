"""Random partitions from the null models, as arrays of labels. Only estimates use these."""

from collections.abc import Iterator
from math import expm1, isqrt

import numpy as np
from numpy.typing import NDArray

from exact.null.models import FixedSizes, Law


def draws(law: Law, random: np.random.Generator) -> Iterator[NDArray[np.intp]]:
    """An endless run of independent partitions."""
    if isinstance(law, FixedSizes):
        labels = _labels(*np.array(law.sizes.bins).T)
        while True:
            yield random.permutation(labels)
    yield from _any(law.n, random) if law.blocks is None else _with(law.n, law.blocks, random)


def _labels(sizes: NDArray[np.intp], copies: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.repeat(np.arange(copies.sum()), np.repeat(sizes, copies))


def _normalised(logarithms: NDArray[np.float64]) -> NDArray[np.float64]:
    weights: NDArray[np.float64] = np.exp(logarithms - logarithms.max())
    return weights / float(weights.sum())


def _any(n: int, random: np.random.Generator) -> Iterator[NDArray[np.intp]]:
    """Stam's method: with u urns drawn in proportion to u^n/u!, each item picks an urn."""
    urns = np.arange(1, n + 40)
    chances = _normalised(n * np.log(urns) - np.cumsum(np.log(urns)))
    while True:
        yield random.integers(random.choice(urns, p=chances), size=n)


def _with(n: int, blocks: int, random: np.random.Generator) -> Iterator[NDArray[np.intp]]:
    """The block sizes are independent positive Poisson counts, given that they add up to n."""
    from scipy.optimize import brentq

    # Any rate gives the same law. This one makes the right total the most likely.
    mean = n / blocks
    rate = brentq(lambda rate: rate / -expm1(-rate) - mean, 1e-12, mean + 1)
    reach = 10 * isqrt(int(mean)) + 40
    sizes = np.arange(max(1, int(mean) - reach), int(mean) + reach)
    chances = _normalised(np.cumsum(np.log(rate / sizes)))
    while True:
        if blocks < len(sizes):
            drawn = random.choice(sizes, size=(256, blocks), p=chances)
            found = [np.repeat(np.arange(blocks), row) for row in drawn[drawn.sum(axis=1) == n]]
        else:
            copies = random.multinomial(blocks, chances, size=256)
            found = [_labels(sizes, row) for row in copies[copies @ sizes == n]]
        yield from map(random.permutation, found)
