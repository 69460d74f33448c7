"""Arb's working precision, and the passage between balls and rationals."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from threading import RLock

from flint import arb, ctx, fmpq

from exact.numbers.fraction import from_flint

FIRST_PRECISION = 96
# A ball that is still ambiguous here most likely surrounds a tie, which no precision resolves.
TIE_PRECISION = 2 * FIRST_PRECISION

_turn = RLock()
_earlier_precisions: list[int] = []


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Run a block with Arb at this precision. Threads take turns, since flint has only one.

    >>> with working_precision(200):
    ...     arb(2).log().rel_accuracy_bits() > 190
    True
    """
    with _turn:
        depth = len(_earlier_precisions)
        previous = ctx.prec
        try:
            _earlier_precisions.append(previous)
            ctx.prec = bits
            yield
        finally:
            ctx.prec = previous
            del _earlier_precisions[depth:]


def end_a_lost_turn() -> None:
    """In a forked child, end the turn of a thread that exists only in the parent."""
    global _turn
    if _turn.acquire(blocking=False):
        _turn.release()
        return
    _turn = RLock()
    while _earlier_precisions:
        ctx.prec = _earlier_precisions.pop()


def doubling(first: int, cap: int | None = None) -> Iterator[int]:
    """Precisions from `first`, doubling until one reaches the cap."""
    bits = first
    yield bits
    while cap is None or bits < cap:
        bits *= 2
        yield bits


def rational_ball(value: int | Fraction) -> arb:
    """A rational number as a ball at the working precision."""
    return arb(value.numerator) / value.denominator


def ball_sign(enclosure: arb) -> int:
    """1 or -1 if every point of the ball has that sign, and otherwise 0."""
    return 1 if enclosure > 0 else -1 if enclosure < 0 else 0


def sign_by_balls(enclose: Callable[[], arb], precisions: Iterable[int]) -> int:
    """The sign of the first enclosure that excludes 0, or 0 if none does."""
    for bits in precisions:
        with working_precision(bits):
            if sign := ball_sign(enclose()):
                return sign
    return 0


def _dyadic(point: arb) -> fmpq:
    mantissa, exponent = point.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def ends(enclosure: arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball, as flint's rationals, whose gcd is not quadratic."""
    middle, radius = _dyadic(enclosure.mid()), _dyadic(enclosure.rad())
    return middle - radius, middle + radius


def endpoints(enclosure: arb) -> tuple[Fraction, Fraction]:
    """`ends` as Fractions."""
    low, high = ends(enclosure)
    return from_flint(low), from_flint(high)
