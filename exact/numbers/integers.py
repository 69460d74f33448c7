"""Multiplicative structure of integers, found without factoring large ones."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count
from math import gcd
from typing import TypeVar

from flint import fmpz

T = TypeVar("T")
Factors = tuple[tuple[int, int], ...]

FACTORING_LIMIT = 2**40
_SMALL_PRIMES = int(fmpz.primorial_ui(fmpz(1000)))


def by_squaring(x: T, exponent: int, times: Callable[[T, T], T]) -> T:
    """A positive power under any associative product."""
    if exponent == 1:
        return x
    half = by_squaring(x, exponent // 2, times)
    return times(times(half, half), x) if exponent % 2 else times(half, half)


def _prime_factors(number: int) -> Factors:
    return tuple((int(prime), int(exponent)) for prime, exponent in fmpz(number).factor())


def _divide_out(number: int, divisor: int) -> tuple[int, int]:
    """The cofactor and the multiplicity of a divisor, in logarithmically many divisions."""
    quotient, remainder = divmod(number, divisor)
    if remainder:
        return number, 0
    rest, pairs = _divide_out(quotient, divisor * divisor)
    return (rest, 2 * pairs + 1) if rest % divisor else (rest // divisor, 2 * pairs + 2)


def _perfect_power(number: int) -> tuple[int, int]:
    """The least base, with its exponent, of which a number above 1 is a power."""
    base, exponent = fmpz(number), 1
    while base.is_perfect_power():
        degree = next(k for k in count(2) if fmpz(k).is_prime() and base.root(k) ** k == base)
        base, exponent = base.root(degree), exponent * degree
    return int(base), exponent


@lru_cache(maxsize=1 << 16)
def split(number: int) -> Factors:
    """A positive integer as powers of primes and of at most one base past FACTORING_LIMIT.

    >>> split(360)
    ((2, 3), (3, 2), (5, 1))
    """
    if number < FACTORING_LIMIT:
        return _prime_factors(number)
    factors = []
    for prime, _ in _prime_factors(gcd(number, _SMALL_PRIMES)):
        number, multiplicity = _divide_out(number, prime)
        factors.append((prime, multiplicity))
    if number == 1:
        return tuple(factors)
    base, exponent = _perfect_power(number)
    rest = _prime_factors(base) if base < FACTORING_LIMIT else ((base, 1),)
    return (*factors, *((factor, multiplicity * exponent) for factor, multiplicity in rest))


def _coprime_basis(numbers: Iterable[int]) -> set[int]:
    basis: set[int] = set()
    product = fmpz(1)
    pending = sorted(numbers, reverse=True)
    while pending:
        number = pending.pop()
        if number == 1 or number in basis:
            continue
        # One gcd with the product spares most numbers a pass over the whole basis.
        shared = int(product.gcd(number))
        if shared == 1:
            basis.add(number)
            product *= number
            continue
        member = shared if shared in basis else next(b for b in basis if gcd(b, shared) > 1)
        common = gcd(member, number)
        pending.append(_divide_out(number, common)[0])
        if common != member:
            basis.remove(member)
            product //= member
            pending += [common, _divide_out(member, common)[0]]
    return {_perfect_power(member)[0] for member in basis}


def factor_together(bases: Iterable[int]) -> dict[int, Factors]:
    """Write bases from `split` over pairwise coprime integers, none a perfect power.

    Like primes, such integers are multiplicatively independent, and a product of their
    powers is rational only if every exponent is whole.
    """
    numbers = set(bases)
    if all(number < FACTORING_LIMIT for number in numbers):
        return {prime: ((prime, 1),) for prime in numbers}
    basis = _coprime_basis(numbers)
    return {
        number: ((number, 1),)
        if number in basis
        else tuple((b, _divide_out(number, b)[1]) for b in basis if number % b == 0)
        for number in numbers
    }
