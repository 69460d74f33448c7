"""Section 5: minimum-weight paths between partitions."""

from fractions import Fraction

import exact
from exact import Partition, UndecidedError, log
from exact.numbers import Exact
from lattice import WEIGHTS, Weight, all_shortest_paths, distance, path_weight
from lattice.order.hasse import MAX_HASSE_N
from proofs_checks import assume, claim, every_weight, exhibit, note
from proofs_checks.catalogue.paths.table3 import (
    KINDS,
    TABLE_3,
    closed_form,
    is_certified,
    is_path_distance,
    weight_claim,
)
from proofs_checks.certificates.closed_forms import MAX_CERTIFICATE_N
from proofs_checks.certificates.detours import lighter_detour

# Proposition 10 names the meet, which a relabelling that fixes p can move. So its paths are
# followed partition by partition, and not orbit by orbit.
LABELLED_LIMIT = MAX_HASSE_N

ORDER_PRESERVING = [f for f, kind in KINDS.items() if kind.order_preserving]
ORDER_INVERTING = [f for f, kind in KINDS.items() if not kind.order_preserving]


@weight_claim(id="paths.weights", place="Sections 3, 5 and 6")
def weights_are_as_said(p: Partition, q: Partition, weight: Weight) -> bool:
    """The five weights are symmetric, strictly monotone, and super- or submodular as said."""
    f, kind = weight, KINDS[weight]
    symmetric = f(q) == f(Partition.from_shape(q.shape))
    monotone = not p < q or (f(p) < f(q) if kind.order_preserving else f(p) > f(q))
    excess = f(p | q) + f(p & q) - f(p) - f(q)
    note("f(p ∨ q) + f(p ∧ q) − f(p) − f(q)", excess)
    return symmetric and monotone and (excess >= 0 if kind.supermodular else excess <= 0)


def _every_path_visits_meet_or_join(p: Partition, q: Partition, weight: Weight) -> bool:
    path = next(all_shortest_paths(p, q, weight, avoiding=[p & q, p | q]), None)
    if path is not None:
        exhibit(path=path)
        note("meet and join", (p & q, p | q))
        note("weight of this path", path_weight(path, weight))
        note("distance", distance(p, q, weight))
    return path is None


@weight_claim(
    id="paths.prop10",
    place="Proposition 10",
    refuted_at=4,
    erratum="false result",
    limit=LABELLED_LIMIT,
)
def every_lightest_path_visits_meet_or_join(p: Partition, q: Partition, weight: Weight) -> bool:
    """Every lightest path between two partitions visits their meet or their join."""
    return _every_path_visits_meet_or_join(p, q, weight)


@claim(id="paths.prop10.cosize", place="Proposition 10", symmetric=True, limit=LABELLED_LIMIT)
def every_cosize_path_visits_meet_or_join(p: Partition, q: Partition) -> bool:
    """Under co-size, every lightest path does visit the meet or the join."""
    return _every_path_visits_meet_or_join(p, q, WEIGHTS["cosize"])


def _weight_through(stop: Partition, p: Partition, q: Partition, weight: Weight) -> Exact:
    return distance(p, stop, weight) + distance(stop, q, weight)


@claim(
    id="paths.prop10.some_path",
    place="Proposition 10",
    refuted_at=4,
    erratum="false result",
    corrected_by="paths.prop10.corrected",
)
def some_lightest_path_visits_meet_or_join(n: int) -> bool:
    """For every symmetric, strictly monotone f, some lightest path visits the meet or the join.
    (This is weaker than the proposition, and follows from it.)"""
    if (detour := lighter_detour(n)) is None:
        return True
    p, q = detour.path[0], detour.path[-1]
    exhibit(partitions=(p, q), weight=detour.weight, path=detour.path)
    note("weight of this path", path_weight(detour.path, detour.weight))
    f = Weight.of(detour.weight)
    lightest = distance(p, q, f)
    through_meet, through_join = (_weight_through(stop, p, q, f) for stop in (p & q, p | q))
    note("distance", lightest)
    note("lightest through the meet", through_meet)
    note("lightest through the join", through_join)
    if lightest in (through_meet, through_join):
        raise UndecidedError("Dijkstra does not confirm the f that the linear program found")
    return False


def _visits_meet_or_join(p: Partition, q: Partition, f: Weight) -> bool:
    routes = [distance(p, stop, f) + distance(stop, q, f) for stop in (p & q, p | q)]
    return distance(p, q, f) in routes


@claim(
    id="paths.prop10.corrected",
    place="Proposition 10",
    over={"f": [f for cell in TABLE_3 for f in every_weight(cell.order, cell.modularity)]},
    n=7,
)
def some_lightest_path_does_if_semimodular(p: Partition, q: Partition, f: Weight) -> bool:
    """Some lightest path visits the meet or the join if f is supermodular or submodular."""
    return _visits_meet_or_join(p, q, f)


@claim(id="paths.prop10.corrected.counted", place="Proposition 10", n=8, limit=MAX_CERTIFICATE_N)
def semimodular_at_one_n(n: int) -> bool:
    """The same for all such f at once, by a certificate for each n."""
    for cell in TABLE_3:
        # A chain weighs the difference of f between its ends, so these are the routes' weights.
        sign = 1 if cell.order == "preserving" else -1
        routes = (sign, sign, -2 * sign, 0), (-sign, -sign, 0, 2 * sign)
        if (cell.p, cell.q, cell.meet, cell.join) not in routes or not is_certified(cell, n):
            return False
    return True


@weight_claim(id="paths.prop10.five_weights", place="Proposition 10", n=6)
def some_lightest_path_does_for_the_five(p: Partition, q: Partition, weight: Weight) -> bool:
    """Under each of the five weights, some lightest path visits the meet or the join."""
    return _visits_meet_or_join(p, q, weight)


@claim(id="paths.prop11", place="Proposition 11", symmetric=True, over={"weight": ORDER_PRESERVING})
def order_preserving_closed_forms(p: Partition, q: Partition, weight: Weight) -> bool:
    """The distance is f(P) + f(Q) − 2f(P∧Q) for size, and 2f(P∨Q) − f(P) − f(Q) for rank."""
    return is_path_distance(closed_form(p, q, weight), p, q, weight)


@claim(id="paths.prop12", place="Proposition 12", symmetric=True, over={"weight": ORDER_INVERTING})
def order_inverting_closed_forms(p: Partition, q: Partition, weight: Weight) -> bool:
    """The distance is f(P) + f(Q) − 2f(P∨Q) for co-size, and 2f(P∧Q) − f(P) − f(Q) for both
    entropies."""
    return is_path_distance(closed_form(p, q, weight), p, q, weight)


def _both_kinds(order: str) -> dict[str, tuple[Weight, ...]]:
    return {"f": every_weight(order, "supermodular"), "g": every_weight(order, "submodular")}


@claim(id="paths.prop11.all_weights", place="Proposition 11", over=_both_kinds("preserving"), n=8)
def every_order_preserving_weight(p: Partition, q: Partition, f: Weight, g: Weight) -> bool:
    """For every symmetric, strictly order-preserving f, the distance is f(P) + f(Q) − 2f(P∧Q) if f
    is supermodular, and 2f(P∨Q) − f(P) − f(Q) if it is submodular."""
    under_f = f(p) + f(q) - 2 * f(p & q)
    under_g = 2 * g(p | q) - g(p) - g(q)
    return is_path_distance(under_f, p, q, f) and is_path_distance(under_g, p, q, g)


@claim(id="paths.prop11.all_weights.counted", place="Proposition 11", n=8, limit=MAX_CERTIFICATE_N)
def order_preserving_at_one_n(n: int) -> bool:
    """The same for all such f at once, by a certificate for each n."""
    return all(is_certified(cell, n) for cell in TABLE_3 if cell.order == "preserving")


@claim(id="paths.prop12.all_weights", place="Proposition 12", over=_both_kinds("inverting"), n=8)
def every_order_inverting_weight(p: Partition, q: Partition, f: Weight, g: Weight) -> bool:
    """For every symmetric, strictly order-inverting f, the distance is f(P) + f(Q) − 2f(P∨Q) if f
    is supermodular, and 2f(P∧Q) − f(P) − f(Q) if it is submodular."""
    under_f = f(p) + f(q) - 2 * f(p | q)
    under_g = 2 * g(p & q) - g(p) - g(q)
    return is_path_distance(under_f, p, q, f) and is_path_distance(under_g, p, q, g)


@claim(id="paths.prop12.all_weights.counted", place="Proposition 12", n=8, limit=MAX_CERTIFICATE_N)
def order_inverting_at_one_n(n: int) -> bool:
    """The same for all such f at once, by a certificate for each n."""
    return all(is_certified(cell, n) for cell in TABLE_3 if cell.order == "inverting")


@claim(id="paths.example13", place="Example 13", limit=MAX_HASSE_N)
def overlapping_atoms(n: int) -> bool:
    """Two atoms that share an item are 4/n bits apart; through their join it is (6·log₂3 − 4)/n."""
    assume(n >= 3)  # Fewer items have no such atoms.
    # All such pairs are relabellings of this one.
    p, q = (Partition.from_keys([0, *pair, *range(3, n)]) for pair in ((0, 2), (1, 0)))
    bit = log(2)
    by_meet, by_join = Fraction(4, n) * bit, Fraction(2, n) * (3 * log(3) - 2 * bit)
    return (
        is_path_distance(by_meet, p, q, WEIGHTS["entropy"])
        and exact.variation_of_information(p, q) == by_meet
        and path_weight([p, p & q, q], "entropy") == by_meet
        and path_weight([p, p | q, q], "entropy") == by_join > by_meet
    )


@claim(id="paths.example14", place="Example 14", n=7)
def rank_example() -> bool:
    """135|27|46 and 1|23|47|56 are 5 steps apart through their join, and 7 through their meet."""
    by_join = "135|27|46 12357|46 1234567 123|4567 1|23|4567 1|23|47|56"
    by_meet = (
        "135|27|46 1|35|27|46 1|2|35|46|7 1|2|3|46|5|7 1|2|3|4|5|6|7 "
        "1|23|4|5|6|7 1|23|47|5|6 1|23|47|56"
    )
    up, down = ([Partition.parse(text) for text in path.split()] for path in (by_join, by_meet))
    p, q, rank = up[0], up[-1], WEIGHTS["rank"]
    exhibit(partitions=(p, q))
    return (
        (p & q, p | q) == (Partition.bottom(7), Partition.top(7))
        and is_path_distance(5, p, q, rank)
        and path_weight(up, rank) == 5 == exact.rank_distance(p, q)
        and path_weight(down, rank) == 7 == _weight_through(p & q, p, q, rank)
    )
