"""Seeded inputs. Each seed has other labels and, where the shape allows, other margins."""

from functools import cache

import numpy as np
import pandas as pd

import exact

ITEMS = (100, 10_000, 100_000)


def _noisy_copies(labels, random, count=2):
    """The labels, and copies in which 30% are drawn anew."""
    n = len(labels)
    redrawn = (
        np.where(random.random(n) < 0.3, random.permutation(labels), labels)
        for _ in range(1, count)
    )
    return [labels, *redrawn]


def _even(n, random, blocks=20):
    return _noisy_copies(random.integers(min(blocks, max(2, n // 10)), size=n), random)


def _zipf(n, random):
    drawn = _noisy_copies(random.zipf(1.5, n), random)
    return [np.unique(labels, return_inverse=True)[1] for labels in drawn]


def _giant(n, random):
    """One block holds all the items but three."""
    return [np.maximum(random.permutation(n) - (n - 4), 0) for _ in "ab"]


def _strings(n, random):
    return [[f"type {label}" for label in side.tolist()] for side in _even(n, random)]


SHAPES = {
    "giant": _giant,
    "singletons": lambda n, random: [random.permutation(n), random.permutation(n)],
    "zipf": _zipf,
    "independent": lambda n, random: list(random.integers(n // 10, size=(2, n))),
    "strings": _strings,
    "lists": lambda n, random: [side.tolist() for side in _even(n, random, blocks=300)],
    "pandas": lambda n, random: [pd.Series(side) for side in _strings(n, random)],
}


@cache
def labels(shape, n, seed):
    return SHAPES[shape](n, np.random.default_rng([n, seed]))


@cache
def ensemble(n, seed):
    random = np.random.default_rng([n, seed])
    return (_noisy_copies(random.integers(8, size=n), random, count=7),)


@cache
def runs(count, n, seed):
    """Many noisy copies of one clustering with 12 blocks."""
    random = np.random.default_rng([count, n, seed])
    return (_noisy_copies(random.integers(12, size=n), random, count),)


@cache
def sweep(count, n, seed):
    """Runs at rising resolutions, of 5 to 40 unequal blocks, with a tenth of the labels astray."""
    random = np.random.default_rng([count, n, seed])
    place, found = random.random(n), []
    for blocks in np.linspace(5, 40, count).astype(int):
        moved = np.where(random.random(n) < 0.1, random.random(n), place)
        found.append(np.searchsorted(np.sort(random.random(blocks - 1)), moved))
    return (found,)


def weak_table(rows, columns, n, seed):
    """A table of n items in which the diagonal is half as likely again as other cells."""
    odds = 1 + np.eye(rows, columns) / 2
    counts = np.random.default_rng([n, seed]).multinomial(n, odds.ravel() / odds.sum())
    return (exact.Table(counts.reshape(rows, columns).tolist()),)


def signed_weights(n, seed):
    """A symmetric matrix that favours five planted blocks, under noise."""
    random = np.random.default_rng([n, seed])
    planted = random.integers(5, size=n)
    noisy = np.where(planted[:, None] == planted, 3, -3) + random.integers(-4, 5, (n, n))
    return (np.triu(noisy, 1) + np.triu(noisy, 1).T,)


@cache
def covers(n, seed):
    """Two lists of sets, in which a tenth of the items also join the next cluster."""
    random = np.random.default_rng([n, seed])
    found = []
    for home in _even(n, random):
        also = (home + (random.random(n) < 0.1)) % (home.max() + 1)
        members = ((home == cluster) | (also == cluster) for cluster in np.unique(home))
        found.append([set(np.flatnonzero(member).tolist()) for member in members])
    return found


def partitions(n, seed):
    """Two independent partitions, of about three blocks each."""
    random = np.random.default_rng([n, seed])
    return [exact.Partition.from_labels(random.permutation(n) % 3) for _ in "pq"]


def size_alone(n, _seed):
    return (n,)
