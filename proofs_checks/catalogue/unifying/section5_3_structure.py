"""Section V.3: the estimators at high orders, and under the permutation model."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import comb

from flint import arb

from exact import (
    Partition,
    Table,
    UndecidedError,
    adjusted_mutual_information,
    adjusted_rand,
    decimal,
    entropy,
    mutual_information,
    null_mean,
)
from exact.numbers import Exact, working_precision
from exact.numbers.precision import FIRST_PRECISION
from exact.table.enumeration import Shape
from proofs_checks import assume, claim, note
from proofs_checks.catalogue.unifying.brute import MOST_SHUFFLED, mean, permuted, samples
from proofs_checks.catalogue.unifying.collisions import ORDERS, collision, estimator, sizes_of
from proofs_checks.catalogue.unifying.notation import agree

PLACE = "Section V.3"
ONE_PAIR: Shape = (2, *[1] * 8)
HIGH_ORDERS = (3000, 6000)


def estimators_against_itself(shape: Shape, orders: tuple[int, ...]) -> list[arb]:
    """Enclosures of I⁽ᵏ⁾ for a partition with itself, where J_j is log C_j/(j − 1).

    The weights are as large as 2^k, so k bits cancel.
    """
    highest = max(orders)
    with working_precision(highest + FIRST_PRECISION):
        log_n = arb(sum(shape)).log()
        contrasts = [
            (arb(sum(size**j for size in shape)).log() - j * log_n) / (j - 1)
            for j in range(2, highest + 1)
        ]
        estimates = []
        for k in orders:
            weight, estimate = 1, arb(0)
            for j, contrast in enumerate(contrasts[: k - 1], start=2):
                weight = -weight * (k - j + 1) // (j - 1)
                estimate += weight * contrast
            estimates.append(estimate)
    return estimates


def _is_centred(a: Shape, b: Shape, k: int, *, replacement: bool) -> bool:
    law = [(sizes_of(table), chance) for table, chance in permuted(a, b)]
    note("the mean of I⁽ᵏ⁾", centre := mean(law, partial(estimator, k=k, replacement=replacement)))
    return bool(centre == 0)


def _null_mean(measure: Callable[[Table], Exact], a: Shape, b: Shape) -> Exact:
    return null_mean(measure, Partition.from_shape(a), Partition.from_shape(b))


def _mean_mi(a: Shape, b: Shape) -> Exact:
    expected: Exact = mean(permuted(a, b), mutual_information)
    note("E[MI]", expected)
    return expected


@claim(id="unifying.convergence", place=PLACE, n=sum(ONE_PAIR), undecided=True)
def estimators_tend_to_mi() -> bool:
    """As k grows, I⁽ᵏ⁾ converges to MI. (A remark on our own continuation: the paper defines the
    orders up to 4, and we go on by the polynomial through −J₂, …, −J_k, with replacement.)
    """
    mi = entropy(Partition.from_shape(ONE_PAIR))
    estimates = zip(HIGH_ORDERS, estimators_against_itself(ONE_PAIR, HIGH_ORDERS), strict=True)
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    values = " and ".join(
        f"I⁽{str(k).translate(raised)}⁾ ≈ {value.str(3, radius=False)}" for k, value in estimates
    )
    raise UndecidedError(
        f"one pair and eight singletons against itself has MI ≈ {decimal(mi, 3)}, but {values}; "
        "finitely many terms refute no limit, though a zero of Σ p^α with Re α > 1 "
        "(unifying.convergence.zero) also points to divergence"
    )


@claim(id="unifying.convergence.zero", place=PLACE, n=sum(ONE_PAIR))
def collision_sum_has_a_zero() -> bool:
    """For one pair and eight singletons, Σ p^α vanishes at α = 3 + iπ/log 2.

    A Newton series that converges at α = 1 is analytic where Re α > 1, and J_α is singular at this
    zero. The step from there to divergence rests on theorems that no check here covers.
    """
    import sympy

    alpha = 3 + sympy.I * sympy.pi / sympy.log(2)
    # The factor N^(−α) is never 0.
    powers = sum(sympy.exp(sympy.expand(alpha * sympy.log(size))) for size in ONE_PAIR)
    note("Σ size^α", powers)
    return bool(powers == 0)


@claim(
    id="unifying.centred",
    place=PLACE,
    over={"k": ORDERS},
    n=6,
    refuted_at=2,
    erratum="slip",
    example={"a": (3, 2, 1), "b": (3, 2, 1), "k": 2},
)
def estimators_are_centred(a: Shape, b: Shape, k: int) -> bool:
    """With the block sizes a and b fixed and the items shuffled, I⁽ᵏ⁾ has mean 0. (The paper says
    "centered at zero by construction", and also "≈ 0 in finite samples", which we do not dispute.
    We draw with replacement, as it does for baselines. For the draws without replacement that it
    uses on data, see the correction.)
    """
    return _is_centred(a, b, k, replacement=True)


@claim(
    id="unifying.centred.distinct",
    place=PLACE,
    over={"k": ORDERS},
    n=6,
    refuted_at=4,
    corrected_by="unifying.centred.corrected",
)
def distinct_estimators_are_centred(a: Shape, b: Shape, k: int) -> bool:
    """With the block sizes a and b fixed and the items shuffled, I⁽ᵏ⁾ of distinct items has mean 0
    where it is defined. (The equality is ours. The paper says "≈ 0 in finite samples", and
    concedes a small bias from the logarithm.)
    """
    return _is_centred(a, b, k, replacement=False)


@claim(id="unifying.centred.corrected", place=PLACE, over={"k": ORDERS}, n=6, limit=MOST_SHUFFLED)
def distinct_collisions_factorise_in_the_mean(a: Shape, b: Shape, k: int) -> bool:
    """For draws without replacement, the centring is exact before the logarithm:
    E[Ĉ_k(A,B)] = Ĉ_k(A)·Ĉ_k(B), for k = 2, 3 and 4.
    """
    in_a, in_b = (collision(sizes, k, replacement=False) for sizes in (a, b))

    def joint(table: Table) -> Fraction:
        return Fraction(table.cells.tuples(k), comb(table.n, k))

    return agree("E[Ĉ_k(A,B)]", _null_mean(joint, a, b), in_a * in_b)


@claim(
    id="unifying.centred.corrected.counted",
    place=PLACE,
    over={"k": ORDERS},
    n=6,
    limit=MOST_SHUFFLED,
)
def distinct_collisions_over_every_shuffle(a: Shape, b: Shape, k: int) -> bool:
    """Over every shuffle, taken one by one, E[Ĉ_k(A,B)] = Ĉ_k(A)·Ĉ_k(B), for k = 2, 3 and 4."""
    distinct = partial(collision, k=k, replacement=False)
    joint = mean(permuted(a, b), lambda table: distinct(sizes_of(table).cells))
    return agree("E[Ĉ_k(A,B)]", joint, distinct(a) * distinct(b))


@claim(id="unifying.centred.adjusted", place=PLACE, n=6, limit=MOST_SHUFFLED)
def adjusted_indices_are_centred(a: Shape, b: Shape) -> bool:
    """With the items shuffled, ARI and AMI have mean 0, unless they are 0/0."""
    n = Partition.from_shape(a).n
    assume(n > 1 and (a != b or 1 < len(a) < n))
    return all(_null_mean(m, a, b) == 0 for m in (adjusted_rand, adjusted_mutual_information))


@claim(id="unifying.centred.adjusted.counted", place=PLACE, n=6, limit=MOST_SHUFFLED)
def adjusted_indices_over_every_shuffle(a: Shape, b: Shape) -> bool:
    """Over every shuffle, taken one by one, ARI and AMI have mean 0, unless they are 0/0."""
    assume(a != b or 1 < len(a) < sum(a))
    law = permuted(a, b)
    note("E[ARI]", of_pairs := mean(law, adjusted_rand))
    note("E[AMI]", of_information := mean(law, adjusted_mutual_information))
    return bool(of_pairs == 0 and of_information == 0)


@claim(id="unifying.positive_baseline", place=PLACE, n=6, refuted_at=1, erratum="edge case")
def mi_has_a_positive_baseline(a: Shape, b: Shape) -> bool:
    """With the block sizes a and b fixed and the items shuffled, the mean of MI is strictly
    positive. (This fails only in the trivial case that a side has one block.)
    """
    return _mean_mi(a, b) > 0


@claim(id="unifying.positive_baseline.corrected", place=PLACE, n=6, limit=MOST_SHUFFLED)
def mi_has_a_positive_baseline_from_two_blocks(a: Shape, b: Shape) -> bool:
    """The mean of MI is strictly positive exactly when each side has two blocks or more."""
    return (_null_mean(mutual_information, a, b) > 0) == (len(a) > 1 and len(b) > 1)


@claim(id="unifying.positive_baseline.corrected.counted", place=PLACE, n=6, limit=MOST_SHUFFLED)
def positive_baseline_over_every_shuffle(a: Shape, b: Shape) -> bool:
    """Over every shuffle, taken one by one, the mean of MI is 0 just if a side is one block."""
    return (_mean_mi(a, b) > 0) == (len(a) > 1 and len(b) > 1)


@claim(id="unifying.entropy_bias", place=PLACE, over={"size": (2, 3, 4)}, n=5, limit=12)
def plug_in_entropy_is_too_low(shape: Shape, size: int) -> bool:
    """The entropy of an independent sample from two blocks or more is too low on average.
    (Checked for samples of 2, 3 and 4 items.)
    """
    assume(len(shape) > 1)
    shares = [Fraction(block, sum(shape)) for block in shape]
    note("its mean", estimate := mean(samples(shares, size), entropy))
    note("the true entropy", truth := entropy(Partition.from_shape(shape)))
    return bool(estimate < truth)
