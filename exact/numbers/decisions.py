"""The sign of a sum of terms, and whether it is rational."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from flint import fmpq

from exact.errors import UndecidedError
from exact.numbers.fraction import from_flint
from exact.numbers.identities import proves_zero
from exact.numbers.precision import (
    FIRST_PRECISION,
    TIE_PRECISION,
    doubling,
    ends,
    sign_by_balls,
    working_precision,
)
from exact.numbers.terms import (
    Exponential,
    Terms,
    collect,
    constant,
    evaluate,
    height,
    precision_cap,
)


def sign(terms: Terms) -> int:
    """-1 or 1 from a ball that excludes 0, or 0 from an identity."""
    enclose = partial(evaluate, terms)
    if found := sign_by_balls(enclose, doubling(FIRST_PRECISION, TIE_PRECISION)):
        return found
    if proves_zero(terms):
        return 0
    cap = precision_cap(terms)
    if found := sign_by_balls(enclose, doubling(2 * TIE_PRECISION, cap)):
        return found
    raise UndecidedError(
        f"cannot tell a value from 0: no identity was found, and {cap} bits do not separate them"
    )


def intervals(terms: Terms, precisions: Iterable[int]) -> Iterator[tuple[fmpq, fmpq]]:
    """The ends of each finite enclosure at these precisions."""
    for bits in precisions:
        with working_precision(bits):
            enclosure = evaluate(terms)
        if enclosure.is_finite():
            yield ends(enclosure)


def _is_algebraic_times_power_of_e(terms: Terms) -> bool:
    """These are transcendental (Hermite), and often too large or small for balls to show it."""
    atoms = [base for monomial in terms for base, _ in monomial if not isinstance(base, int)]
    return len(terms) == 1 and atoms == [Exponential(constant(1))]


def rational_value(terms: Terms) -> Fraction | None:
    """The value if it is rational, or None if balls exclude all that an identity could give."""
    if _is_algebraic_times_power_of_e(terms):
        return None
    bits = height(terms) + 8
    precisions = doubling(2 * bits + FIRST_PRECISION, precision_cap(terms))
    refuted = None
    for interval in intervals(terms, precisions):
        low, high = map(from_flint, interval)
        candidate = ((low + high) / 2).limit_denominator(1 << bits)
        if not low <= candidate <= high:
            return None
        # Only an interval too short for two such fractions singles the candidate out.
        if candidate != refuted and (high - low) * (1 << 2 * bits) < 1:
            if proves_zero(collect(constant(-candidate).items(), terms)):
                return candidate
            refuted = candidate
    raise UndecidedError("cannot tell a value from a fraction: no identity was found")
