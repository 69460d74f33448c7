"""The law of one cell of a randomly permuted table."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import index

from flint import arb, fmpq, fmpz

from exact.budget import Budget
from exact.errors import TooLargeError
from exact.null.limits import MAX_FINISHING_STEPS, steps_to_reduce
from exact.numbers.fraction import Ratio, from_flint

MAX_PROBABILITY_BITS = 2**24
MAX_DISTRIBUTION_BITS = 2**29


def binomial(n: int, k: int) -> fmpz:
    """C(n, k) for 0 ≤ k ≤ n, in quasi-linear time and for n of any size."""
    k = min(k, n - k)
    return fmpz.bin_uiui(n, k) if n < 2**63 else fmpz(n - k + 1).rising(k) // fmpz(1).rising(k)


def long_factorial(n: int) -> fmpz:
    """n!, in quasi-linear time."""
    return fmpz.fac_ui(n)  # type: ignore[arg-type]


def quotient(numerator: int | fmpz, denominator: int | fmpz) -> Fraction:
    """The fraction in lowest terms. Python's own gcd is quadratic, so flint reduces it."""
    return from_flint(fmpq(numerator, denominator))


@dataclass(frozen=True)
class CellLaw:
    """How many items a block of `a` items shares with a random set of `b`, out of `n`.

    Mean and variance have no limit. A probability may have 2²⁴ bits, and the whole law 2²⁹ if it
    takes about a minute at most to reduce its fractions.

    >>> law = CellLaw(2, 3, 5)
    >>> print(law.mean, law.variance, law.probability(2), law.at_least(1))
    6/5 9/25 3/10 9/10
    """

    a: int
    b: int
    n: int

    def __post_init__(self) -> None:
        for name in "a", "b", "n":
            object.__setattr__(self, name, index(getattr(self, name)))
        if self.n < 1 or not (0 <= self.a <= self.n and 0 <= self.b <= self.n):
            raise ValueError("a cell needs n ≥ 1 items, and margins a and b between 0 and n")

    @property
    def support(self) -> range:
        """The counts that can occur."""
        return range(max(0, self.a + self.b - self.n), min(self.a, self.b) + 1)

    @property
    def width(self) -> int:
        """The largest count that can occur less the smallest."""
        return min(self.a, self.b, self.n - self.a, self.n - self.b)

    @property
    def bits(self) -> int:
        """A bound on the length of C(n, width), the common denominator of the probabilities."""
        return self.width * ((self.n // max(self.width, 1)).bit_length() + 2)

    @property
    def mean(self) -> Fraction:
        """ab/n."""
        return Ratio(self.a * self.b, self.n)

    @property
    def mode(self) -> int:
        """A most probable count."""
        return (self.a + 1) * (self.b + 1) // (self.n + 2)

    @property
    def variance(self) -> Fraction:
        """ab(n − a)(n − b) / (n²(n − 1))."""
        spread = (self.n - self.a) * (self.n - self.b)
        return self.mean * Ratio(spread, self.n * max(self.n - 1, 1))

    def probability(self, k: int) -> Fraction:
        """P(count = `k`)."""
        if index(k) not in self.support:
            return Ratio(0)
        return quotient(self._ways(index(k)), self.total_ways())

    def at_least(self, k: int) -> Fraction:
        """P(count ≥ `k`), the one-sided p-value of Fisher's exact test."""
        k = index(k)
        ways = sum((ways for count, ways in self.ways() if count >= k), fmpz(0))
        return quotient(ways, self.total_ways())

    def distribution(self) -> dict[int, Fraction]:
        """Every count with its probability."""
        total, refusal = self.total_ways(), "these probabilities are too many and too long to list"
        Budget(MAX_FINISHING_STEPS, refusal).spend(self.width * steps_to_reduce(total.bit_length()))
        return {count: quotient(ways, total) for count, ways in self.ways()}

    def total_ways(self) -> fmpz:
        """The common denominator of the probabilities."""
        self._require(self.bits, MAX_PROBABILITY_BITS)
        return binomial(self.n, self.width)

    def relative_chances(
        self, peak: int, counts: range, negligible: arb
    ) -> tuple[dict[int, arb], arb]:
        """P(k)/P(peak) for the `counts` outward from `peak`, until it falls below `negligible`.

        With them comes a bound on the sum of that ratio over the counts left out.

        >>> chances, rest = CellLaw(2, 2, 4).relative_chances(1, range(3), arb(0))
        >>> float(chances[0]), float(rest)
        (0.25, 0.0)
        """
        # The law is log-concave, so going outward the ratio ρ of one term to the one before never
        # rises. Once it is below 1, what lies past a term w is at most w·ρ/(1 − ρ).
        a, b, rest = self.a, self.b, self.n - self.a - self.b
        up, down = range(peak, counts[-1]), range(peak, counts[0], -1)
        upward = ((k + 1, (a - k) * (b - k), (k + 1) * (rest + k + 1)) for k in up)
        downward = ((k - 1, k * (rest + k), (a - k + 1) * (b - k + 1)) for k in down)
        chances, left_out = {peak: arb(1)}, arb(0)
        for ratios in upward, downward:
            weight = arb(1)
            for k, above, below in ratios:
                if above < below and weight < negligible:
                    left_out += weight * above / (below - above)
                    break
                chances[k] = weight = weight * above / below
        return chances, left_out

    def ways(self, counts: range | None = None) -> Iterator[tuple[int, fmpz]]:
        """Each of the `counts`, by default all, with the numerator of its probability."""
        counts = self.support if counts is None else counts
        self._require((counts.stop - counts.start - 1) * self.bits, MAX_DISTRIBUTION_BITS)
        a, b, rest = self.a, self.b, self.n - self.a - self.b
        ways = self._ways(counts.start)
        for k in counts:
            yield k, ways
            ways = ways * ((a - k) * (b - k)) // ((k + 1) * (rest + k + 1))

    def _ways(self, k: int) -> fmpz:
        self._require(self.bits, MAX_PROBABILITY_BITS)
        # The law is symmetric in a and b; drawing the more extreme one keeps the numbers short.
        drawn, marked = sorted((self.a, self.b), key=lambda size: min(size, self.n - size))
        return binomial(marked, k) * binomial(self.n - marked, drawn - k)

    def _require(self, bits: int, limit: int) -> None:
        if bits > limit:
            raise TooLargeError(
                f"these exact probabilities would take more than {limit:,} bits; "
                "the mean and the variance have no limit"
            )
