"""Newton's series of k·log k, whose terms have simple means under every null model."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import log
from operator import mul, truediv
from typing import Any

from flint import arb, arb_poly, ctx

from exact.numbers import working_precision

# Past this length, balls are quicker than Python's integers.
_EXACT_BITS = 900


def k_log_k(k: int) -> arb:
    """k·log k, which is 0 at 0."""
    return arb(k).log() * k if k else arb(0)


def falling_factorials(size: int, order: int, times: Any = 1) -> Iterator[Any]:
    """times·(size)_r for r from 0 to `order`, stopping early where they become 0.

    >>> list(falling_factorials(4, 9))
    [1, 4, 12, 24, 24]
    """
    first = times if min(order, size) * size.bit_length() <= _EXACT_BITS else arb(times)
    return accumulate(range(size, max(size - order, 0), -1), mul, initial=first)


def inverse_factorials(length: int) -> list[arb]:
    """1/k! for each k below `length`."""
    return list(accumulate(range(1, length), truediv, initial=arb(1)))


def newton_order(mean: float, bits: int) -> int:
    """The least R from 2 on at which μ^R/R!, a bound on E[C(X, R)], is below μ·2^−bits."""
    mean = max(mean, 1e-300)
    size, order = log(mean / 2), 2
    while size > -bits * log(2):
        order += 1
        size += log(mean / order)
    return order


def newton_coefficients(order: int) -> list[arb]:
    """c_0 to c_order in k·log k = Σ c_r·(k)_r, at the working precision.

    At a whole k, the terms from any R ≥ 2 on add up to at most |c_R|·(k)_R in size.
    """
    # Proof. With u = 1 − e^−t, k·log k = ∫₀^∞ ((1 − u)^k − 1 + k·u)/t² dt: both sides vanish at
    # 0 and 1, and have the second derivative 1/k. The binomial theorem gives
    # c_r·r! = ∫ (−u)^r/t² dt, and by Bonferroni's inequalities the binomial sum cut before R is
    # out by at most C(k, R)·u^R.
    return _coefficients(order | 15, ctx.prec | 63)[: order + 1]


@lru_cache(maxsize=32)
def _coefficients(order: int, bits: int) -> list[arb]:
    # An r-th difference loses r bits.
    with working_precision(bits + order + 32):
        return newton_series([k_log_k(k) for k in range(order + 1)])


def newton_series(values: Sequence[arb]) -> list[arb]:
    """The c_r with which Σ c_r·(k)_r takes these values at k = 0, 1, 2 and on."""
    # Σ c_r·x^r = e^−x·Σ value_k·x^k/k!.
    inverses = inverse_factorials(len(values))
    signed = [-inverse if k % 2 else inverse for k, inverse in enumerate(inverses)]
    product = arb_poly(list(map(mul, values, inverses))) * arb_poly(signed)
    return [product[r] for r in range(len(values))]
