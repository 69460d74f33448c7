"""Section IV.1: mutual information expanded around independence, in nats.

"To order r" means along the line p(t) = q + t·δ, as the Taylor coefficients of t⁰ to t^r.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import exact
from exact import Table, log, mutual_information, variation_of_information
from exact.table.counts import ratio
from proofs_checks import assume, claim, note
from proofs_checks.catalogue.unifying.figures import HALF_WAY, balanced, big_small, small_small
from proofs_checks.catalogue.unifying.notation import (
    agree,
    cells_of,
    total,
    total_if_occupied,
)
from proofs_checks.catalogue.unifying.symbolic import (
    DIMENSIONS,
    expansion,
    identical,
    table_of_counts,
)
from proofs_checks.catalogue.unifying.taylor import (
    ONE_CELL,
    ORDER,
    mutual_information_coefficients,
    variation_of_information_coefficients,
)

FAR_ORDER = 24


def eq8(table: Table) -> Any:
    """Eq 8 as printed, with 0·log 0 = 0."""
    return total_if_occupied(table, lambda c: c.q * (1 + c.epsilon) * log(1 + c.epsilon))


def eq8_terms(table: Table, order: int) -> list[Any]:
    """The terms of Eq 8 from order 0 on, by the Taylor series of each cell's (1 + ε)·log(1 + ε)."""

    def term(r: int) -> Any:
        return total(table, lambda cell: cell.q * ONE_CELL[r] * cell.epsilon**r)

    return [term(r) for r in range(order + 1)]


def coefficient(r: Any) -> Any:
    """The coefficient of order r in Eq 9, as printed. The order may be a symbol."""
    return ratio((-1) ** r, r * (r - 1))


def eq9_term(table: Table, r: int) -> Any:
    """The term of order r in Eq 9, as printed."""
    return coefficient(r) * total(table, lambda cell: cell.delta**r / cell.q ** (r - 1))


def eq9(table: Table, order: int = ORDER) -> list[Any]:
    """The terms of Eq 9 from order 0 on."""
    return [0, 0, *(eq9_term(table, r) for r in range(2, order + 1))]


def chi_squared(table: Table) -> Any:
    """The paper's χ², which is Pearson's statistic divided by N."""
    return total(table, lambda cell: cell.delta**2 / cell.q)


def eq10(table: Table) -> list[Any]:
    """The terms of Eq 10 as printed, from order 0 on."""
    return [0, 0, chi_squared(table) / 2]


def eq10_for_vi(table: Table, entropies: Any) -> list[Any]:
    """The terms of VI ≈ H(A) + H(B) − χ², given the sum of the two entropies."""
    return [entropies, 0, -chi_squared(table)]


def eq11(table: Table) -> list[Any]:
    """The terms of Eq 11 as printed, from order 0 on."""
    return [0, 0, chi_squared(table) / 2, -total(table, lambda c: c.delta**3 / c.q**2) / 6]


def remainder_bound(table: Table, order: int) -> Any:
    """The corrected statement's bound on |MI − S_R|."""
    return total(table, lambda cell: cell.q * abs(cell.epsilon) ** (order + 1)) / order


def _begins_with(name: str, coefficients: Sequence[Any], printed: Sequence[Any]) -> bool:
    for r, term in enumerate(printed):
        if coefficients[r] != term:
            note(f"the term of order {r} of {name}", coefficients[r])
            note("as printed", term)
            return False
    return True


def _expands_to(printed: Callable[[Table], list[Any]]) -> bool:
    expansions = (expansion(mutual_information, *size) for size in DIMENSIONS)
    return all(all(map(identical, mi.coefficients, printed(mi.table))) for mi in expansions)


def _derive_eq8() -> bool:
    """Derived in symbols on tables up to 3 × 3 that have no empty cell."""
    tables = (table_of_counts(*size) for size in DIMENSIONS)
    return all(identical(mutual_information(table), eq8(table)) for table in tables)


def _derive_eq9() -> bool:
    """Checked to order 6, and derived that far in symbols on tables up to 3 × 3."""
    return _expands_to(eq9)


def _derive_eq10() -> bool:
    """Derived in symbols on tables up to 3 × 3."""
    for size in DIMENSIONS:
        vi = expansion(variation_of_information, *size)
        entropies = -sum(p * log(p) for shares in vi.margins for p in shares)
        if not all(map(identical, vi.coefficients, eq10_for_vi(vi.table, entropies))):
            return False
    return _expands_to(eq10)


def _derive_eq11() -> bool:
    """Derived in symbols on tables up to 3 × 3."""
    return _expands_to(eq11)


def is_seen_to_diverge(table: Table) -> bool:
    """Whether the terms of Eq 9 are seen to grow without bound, by order 8,192.

    The term of order r is ±m_r/(r(r − 1)), where m_r = Σ q·ε^r. The even m_r are log-convex, so
    once one exceeds the one before, they grow geometrically.
    """

    def moment(r: int) -> Any:
        return eq9_term(table, r) / coefficient(r)

    return any(moment(2**k + 2) > moment(2**k) for k in range(1, 14))


def _is_within_bound(table: Table) -> bool:
    mi, partial_sum = mutual_information(table), Fraction()
    for order, term in enumerate(eq9(table)[1:], start=1):
        partial_sum += term
        bound = remainder_bound(table, order)
        if not partial_sum - bound <= mi <= partial_sum + bound:
            note(f"MI − S_{order}", mi - partial_sum)
            note("bound", bound)
            return False
    return True


@claim(id="unifying.eq8", place="Section IV.1, Eq 8", symmetric=True, derivation=_derive_eq8)
def mi_in_residuals(table: Table) -> bool:
    """MI = Σ q(1 + ε)·log(1 + ε), where q = p_i·p_j, δ = p_ij − q and ε = δ/q."""
    return agree("MI", mutual_information(table), eq8(table))


@claim(id="unifying.power_series", place="Section IV.1, before Eq 9")
def series_of_one_cell() -> bool:
    """For |x| < 1, (1 + x)·log(1 + x) = x + Σ (−1)^r·x^r/(r(r − 1)), summed from r = 2.

    Both sides begin 0 + x, and the second derivative of each is the geometric series of 1/(1 + x).
    """
    import sympy

    x, r = sympy.Symbol("x"), sympy.Symbol("r", integer=True, positive=True)
    left = (1 + x) * sympy.log(1 + x)
    begins = [left.subs(x, 0), left.diff(x).subs(x, 0)] == [0, 1]
    geometric = sympy.simplify(r * (r - 1) * coefficient(r) - (-1) ** (r - 2)) == 0
    return bool(begins and geometric and sympy.simplify((1 + x) * left.diff(x, 2)) == 1)


@claim(
    id="unifying.eq9",
    place="Section IV.1, Eq 9",
    symmetric=True,
    refuted_at=3,
    erratum="false result",
    example={"table": small_small(50)},
)
def series_sums_to_mi(table: Table) -> bool:
    """Series (9) sums to MI on every table. (The paper notes |ε| < 1, but then calls it exact.)"""
    note("largest ε", lambda: max(cell.epsilon for cell in cells_of(table)))
    note("MI", lambda: mutual_information(table))
    note("S_10", lambda: sum(eq9(table, 10)))
    note("S_50", lambda: sum(eq9(table, 50)))
    return not is_seen_to_diverge(table) and _is_within_bound(table)


@claim(
    id="unifying.eq9.coefficients",
    place="Section IV.1, Eq 9",
    symmetric=True,
    derivation=_derive_eq9,
)
def series_from_each_cell(table: Table) -> bool:
    """With each cell's Taylor series put into Eq 8, the linear terms cancel, and those of order r
    add up to (−1)^r/(r(r − 1))·Σ δ^r/q^(r−1), for r = 2 to 6.
    """
    return _begins_with("MI", eq8_terms(table, ORDER), eq9(table))


@claim(id="unifying.eq9.taylor", place="Section IV.1, Eqs 9 to 11", symmetric=True, n=6)
def series_is_the_taylor_series(table: Table) -> bool:
    """Power-series arithmetic on the entropies, without Eq 8, gives the terms of Eq 9 to order 6,
    and those of Eqs 10 and 11.
    """
    mi, vi = mutual_information_coefficients(table), variation_of_information_coefficients(table)
    entropies = table.rows.entropy + table.columns.entropy
    return all(_begins_with("MI", mi, printed(table)) for printed in (eq9, eq10, eq11)) and (
        _begins_with("VI", vi, eq10_for_vi(table, entropies))
    )


@claim(id="unifying.eq9.corrected", place="Section IV.1, Eq 9", symmetric=True, n=6)
def series_with_remainder(table: Table) -> bool:
    """Series (9) diverges if some ε > 1. Otherwise its partial sum S_R is within 1/R of MI
    (checked at R = 24). On every table |MI − S_R| ≤ Σ q·|ε|^(R+1)/R (checked for R = 1 to 6).
    """
    note("largest ε", largest := max(cell.epsilon for cell in cells_of(table)))
    if largest > 1:
        return is_seen_to_diverge(table) and _is_within_bound(table)
    error = mutual_information(table) - sum(eq9(table, FAR_ORDER))
    return bool(abs(error) <= Fraction(1, FAR_ORDER)) and _is_within_bound(table)


@claim(id="unifying.eq9.figures", place="Section IV.1, Eq 9", n=1000)
def series_on_the_figures() -> bool:
    """Series (9) diverges on every table of the paper's own Figure 2. In Figure 1, no ε exceeds 1.
    (We move equal numbers of items each way.)
    """
    tables = {family: map(family, range(last + 1)) for family, last in HALF_WAY.items()}
    return all(map(is_seen_to_diverge, [*tables[small_small], *tables[big_small]])) and all(
        cell.epsilon <= 1 for table in tables[balanced] for cell in cells_of(table)
    )


@claim(id="unifying.eq10", place="Section IV.1, Eq 10", symmetric=True, derivation=_derive_eq10)
def second_order(table: Table) -> bool:
    """To second order in Eq 8, MI is χ²/2 and VI is H(A) + H(B) − χ², where χ² = Σ δ²/q."""
    mi, entropies = eq8_terms(table, 2), table.rows.entropy + table.columns.entropy
    without_mi = variation_of_information(table) + 2 * mutual_information(table)
    vi = [without_mi - 2 * mi[0], -2 * mi[1], -2 * mi[2]]
    return _begins_with("MI", mi, eq10(table)) and (
        _begins_with("VI", vi, eq10_for_vi(table, entropies))
    )


@claim(id="unifying.eq10.pearson", place="Section IV.1, Eq 10", symmetric=True, n=6)
def proportional_to_pearsons_statistic(table: Table) -> bool:
    """The χ² of Eq 10 is proportional to Pearson's statistic, which is N times as large."""
    return agree("Pearson's χ²", exact.chi_squared(table), table.n * chi_squared(table))


@claim(id="unifying.eq11", place="Section IV.1, Eq 11", symmetric=True, derivation=_derive_eq11)
def third_order(table: Table) -> bool:
    """To third order in Eq 8, MI is Σ δ²/(2q) − Σ δ³/(6q²)."""
    return _begins_with("MI", eq8_terms(table, 3), eq11(table))


@claim(id="unifying.cubic_sign", place="Section IV.1, after Eq 11", symmetric=True, refuted_at=7)
def positive_residual_gives_negative_cubic(table: Table) -> bool:
    """If max δ > −min δ, the cubic term −Σ δ³/(6q²) is negative. (This form is ours. The paper asks
    for a large positive δ in a few cells, which the witness does not have.)
    """
    residuals = [cell.delta for cell in cells_of(table)]
    assume(max(residuals) > -min(residuals))
    note("max δ and min δ", (max(residuals), min(residuals)))
    note("the cubic term", cubic := eq11(table)[3])
    return bool(cubic < 0)
