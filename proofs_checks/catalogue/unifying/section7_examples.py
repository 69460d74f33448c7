"""Section VII: the normalised scores, and what the text says of Figures 1 and 2.

Each statement on a figure is checked at every whole number of exchanged items.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from more_itertools import sliding_window

from exact import Table, cell_contributions, log, normalized_tuple_information
from exact.numbers import Exact
from exact.table.enumeration import Shape
from lattice.order.weights import gap
from proofs_checks import claim, note
from proofs_checks.catalogue.unifying.collisions import TableSizes, estimator, sizes_of
from proofs_checks.catalogue.unifying.figures import (
    HALF_WAY,
    SCORES,
    Family,
    balanced,
    big_small,
    curve,
    small_small,
)
from proofs_checks.catalogue.unifying.notation import agree, cells_of

PLACE = "Section VII"
FIGURE_1, FIGURE_2 = f"{PLACE}, Figure 1", f"{PLACE}, Figure 2"
ITEMS = 1000
ESTIMATORS = ("I⁽²⁾", "I⁽³⁾", "I⁽⁴⁾")
# At both ends of Figure 1 several curves meet.
INTERIOR = range(1, HALF_WAY[balanced])
VISIBLE = Fraction(1, 500)
"""A smaller gap between two curves cannot be seen in a plot, and the text describes plots."""
EXCHANGES = range(1, HALF_WAY[small_small] + 1)


def is_ordered(
    family: Family, scores: Sequence[str], points: Iterable[int], within: Fraction | int = 0
) -> bool:
    """Whether the scores rise in this order at each point, or fall by less than `within`."""
    for exchanged in points:
        for lower, upper in pairwise(scores):
            below, above = (curve(family, score)[exchanged] for score in (lower, upper))
            if not below < above + within:
                note("ε", Fraction(exchanged, 2 * HALF_WAY[family]))
                note("the table", family(exchanged))
                note(lower, below)
                note(upper, above)
                return False
    return True


def all_fall(family: Family) -> bool:
    """Whether every curve falls strictly from 1."""
    curves = [curve(family, score) for score in SCORES]
    return all(c[0] == 1 and all(x > y for x, y in pairwise(c)) for c in curves)


def second_differences(values: Sequence[Exact]) -> list[Exact]:
    """Positive where a curve is convex."""
    return [x - 2 * y + z for x, y, z in sliding_window(values, 3)]


def all_convex(family: Family) -> bool:
    """Whether every second difference of every curve is positive."""
    return all(d > 0 for score in SCORES for d in second_differences(curve(family, score)))


def ari_is_nearer(
    family: Family, near: str, far: str, points: Iterable[int], within: Fraction | int = 0
) -> bool:
    """Whether ARI is nearer to one score than to another, or farther by less than `within`."""
    ari, first, second = (curve(family, score) for score in ("ARI", near, far))
    return all(gap(ari[m], first[m]) < gap(ari[m], second[m]) + within for m in points)


def _self_similarity(shape: Shape) -> Exact:
    return estimator(TableSizes(shape, shape, shape), 2)


@claim(id="unifying.unit_scale", place=PLACE, symmetric=True, refuted_at=4)
def normalised_scores_lie_in_the_unit_interval(table: Table) -> bool:
    """I⁽²⁾ divided by its mean self-similarity lies in [0, 1] on every table. (The paper says this
    of its curves only; the general form is ours.)
    """
    sizes = sizes_of(table)
    note("I⁽²⁾", value := estimator(sizes, 2))
    note("its mean self-similarity", scale := sum(map(_self_similarity, sizes[1:])) / Fraction(2))
    note("the normalised score", lambda: normalized_tuple_information(table, order=2))
    return 0 <= value <= scale


@claim(id="unifying.unit_scale.curves", place=PLACE, n=ITEMS)
def curves_lie_in_the_unit_interval() -> bool:
    """The curves of both figures start at 1 and lie in [0, 1], to within 1/500."""
    curves = [curve(family, score) for family in HALF_WAY for score in SCORES]
    return all(c[0] == 1 and all(-VISIBLE < value <= 1 for value in c) for c in curves)


@claim(id="unifying.figure1", place=FIGURE_1, n=ITEMS)
def balanced_curves() -> bool:
    """In Figure 1 all curves fall, RI the slowest, to about 1/2, and NMI to 0. To within 1/500,
    I⁽²⁾ > I⁽³⁾ > I⁽⁴⁾, and ARI is nearer to I⁽³⁾ than to I⁽²⁾.
    """
    return (
        all_fall(balanced)
        and all(is_ordered(balanced, [score, "RI"], INTERIOR) for score in SCORES if score != "RI")
        and gap(curve(balanced, "RI")[-1], Fraction(1, 2)) < VISIBLE
        and curve(balanced, "NMI")[-1] == 0
        and is_ordered(balanced, ESTIMATORS[::-1], INTERIOR, VISIBLE)
        and ari_is_nearer(balanced, "I⁽³⁾", "I⁽²⁾", INTERIOR, VISIBLE)
    )


@claim(id="unifying.figure1.channel", place=FIGURE_1, n=ITEMS)
def nmi_is_a_binary_symmetric_channel() -> bool:
    """In Figure 1, NMI is the capacity of a binary symmetric channel: 1 − H(ε) in bits."""

    def capacity(epsilon: Fraction) -> Exact:
        return 1 + (epsilon * log(epsilon) + (1 - epsilon) * log(1 - epsilon)) / log(2)

    nmi = curve(balanced, "NMI")
    return all(agree("NMI", nmi[m], capacity(Fraction(2 * m, ITEMS))) for m in INTERIOR)


@claim(id="unifying.figure1.lowest", place=FIGURE_1, n=ITEMS)
def nmi_is_the_lowest_curve() -> bool:
    """In Figure 1 NMI drops the fastest: no curve lies below it by as much as 1/500."""
    return all(is_ordered(balanced, ["NMI", score], INTERIOR, VISIBLE) for score in SCORES)


@claim(id="unifying.figure1.corrected", place=FIGURE_1, n=ITEMS)
def exact_crossings() -> bool:
    """Compared exactly, NMI is the lowest curve of Figure 1 just for ε < 0.334, and
    I⁽²⁾ > I⁽³⁾ > I⁽⁴⁾ just for ε < 0.486. (No plot shows this, so it is no erratum.)
    """
    others = [score for score in SCORES if score != "NMI"]
    for m in INTERIOR:
        epsilon = Fraction(2 * m, ITEMS)
        is_lowest = all(is_ordered(balanced, ["NMI", score], [m]) for score in others)
        found = is_lowest, is_ordered(balanced, ESTIMATORS[::-1], [m])
        if found != (epsilon < Fraction("0.334"), epsilon < Fraction("0.486")):
            return False
    return True


@claim(id="unifying.figure1.size", place=FIGURE_1, n=ITEMS, refuted_at=ITEMS, erratum="misprint")
def balanced_example_has_a_hundred_items() -> bool:
    """The first example has N = 100 items in two clusters of 500. (The caption has the right
    number, 1,000.)
    """
    note("the items in the two clusters", items := balanced(0).n)
    return bool(items == 100)


@claim(id="unifying.figure1.residuals", place=FIGURE_1, n=ITEMS)
def balanced_contributions() -> bool:
    """At ε = 1/4 the cells add nearly equally to MI: within a factor 3/2, and equally to second
    order. The diagonal adds to ARI and the other cells take away. (The paper does not define the
    cells' shares; these are those of `cell_contributions`.)
    """
    table = balanced(125)
    to_mi = [share for row in cell_contributions(table) for share in row]
    to_ari = cell_contributions(table, measure="adjusted_rand")
    return (
        2 * max(to_mi) < 3 * min(to_mi)
        and len({cell.delta**2 / cell.q for cell in cells_of(table)}) == 1
        and all(to_ari[i][j] > 0 if i == j else to_ari[i][j] < 0 for i, j, _ in table.entries())
    )


@claim(id="unifying.figure2", place=FIGURE_2, n=ITEMS)
def unbalanced_curves() -> bool:
    """In Figure 2 all curves fall, and further for big–small exchanges than for small–small ones.
    For small–small NMI falls fastest and ARI is nearest to I⁽²⁾ among the estimators. For big–small
    ARI is nearest to I⁽⁴⁾.
    """
    return (
        all_fall(small_small)
        and all_fall(big_small)
        and all(
            curve(big_small, s)[m] < curve(small_small, s)[m] for s in SCORES for m in EXCHANGES
        )
        and is_ordered(small_small, ["NMI", "I⁽⁴⁾", "I⁽³⁾", "ARI", "I⁽²⁾", "RI"], EXCHANGES)
        and all(ari_is_nearer(small_small, "I⁽²⁾", far, EXCHANGES) for far in ESTIMATORS[1:])
        and all(ari_is_nearer(big_small, "I⁽⁴⁾", far, EXCHANGES) for far in ESTIMATORS[:2])
    )


@claim(id="unifying.figure2.curvature", place=FIGURE_2, n=ITEMS)
def small_small_curves_turn() -> bool:
    """The curves of Figure 2A turn at ε = 1/2, about which they are symmetric. Those of Figure 2B
    go on falling there.
    """
    return all(
        measure(small_small(100 - exchanged)) == value
        for score, measure in SCORES.items()
        for exchanged, value in enumerate(curve(small_small, score))
    ) and all(measure(big_small(51)) < measure(big_small(50)) for measure in SCORES.values())


@claim(id="unifying.figure2.corrected", place=FIGURE_2, n=ITEMS)
def unbalanced_curves_are_convex() -> bool:
    """The curves of Figure 2 are convex throughout. (The text's change of curvature is the turn at
    ε = 1/2, so this is no erratum.)
    """
    return all_convex(small_small) and all_convex(big_small)


@claim(id="unifying.figure2.residuals", place=FIGURE_2, n=ITEMS)
def unbalanced_contributions() -> bool:
    """At ε = 1/2 the big cluster's cell outweighs all others together in ARI. In MI each cell of
    the small–small exchange outweighs it. (The shares are those of `cell_contributions`.)
    """
    for family in small_small, big_small:
        rows = cell_contributions(family(50), measure="adjusted_rand")
        big, *others = (abs(share) for row in rows for share in row)
        if big <= sum(others):
            return False
    to_mi = cell_contributions(small_small(50))
    return all(to_mi[i][j] > to_mi[0][0] for i in (1, 2) for j in (1, 2))
