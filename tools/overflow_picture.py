"""Draw docs/images/overflow.svg: how far the textbook ARI is from the exact one, by number type."""

from fractions import Fraction
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

import exact

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "overflow.svg"
SHARES = np.array([[5, 1], [1, 3]])
SCALES = np.unique(np.geomspace(1, 10**6, 90).astype(int))


def textbook_ari(counts: np.ndarray, dtype: type) -> float:
    """Hubert and Arabie's formula, with the pairs counted in `dtype`."""
    sizes = counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum(keepdims=True)
    both, a, b, total = (
        (x.astype(dtype) * (x - 1).astype(dtype) // 2).sum(dtype=dtype) for x in sizes
    )
    chance = a * b / total
    return float((both - chance) / ((a + b) / 2 - chance))


def error(counts: np.ndarray, dtype: type) -> float:
    """Its distance from the exact value."""
    value = exact.adjusted_rand(exact.Table(counts))
    return float(abs(Fraction(textbook_ari(counts, dtype)) - value))


if __name__ == "__main__":
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    axes = figure.subplots()
    for dtype, marker in (np.int32, "x"), (np.int64, "+"), (np.float32, "1"), (np.float64, "."):
        with np.errstate(over="ignore"):
            errors = [error(SHARES * scale, dtype) for scale in SCALES]
        axes.loglog(SHARES.sum() * SCALES, errors, marker, label=dtype.__name__)
    axes.set(xlabel="items", ylabel="error", title="The textbook ARI against the exact value")
    figure.legend(title="pairs counted in", loc="outside right center")
    with matplotlib.rc_context({"svg.hashsalt": "partlab"}):
        figure.savefig(PICTURE, metadata={"Date": None})
