"""Section V.1: collision probabilities, Rényi entropies and the Rényi contrast."""

from fractions import Fraction
from typing import Any

from exact import (
    Partition,
    Table,
    collision_probability,
    entropy,
    log,
    mutual_information,
    renyi_contrast,
)
from exact.table.counts import ratio
from exact.table.enumeration import Shape
from proofs_checks import assume, claim, note
from proofs_checks.catalogue.unifying.brute import share_of_collisions
from proofs_checks.catalogue.unifying.collisions import (
    ORDERS,
    collision,
    contrast,
    has_constant_contrast,
    sizes_between,
    sizes_of,
)
from proofs_checks.catalogue.unifying.notation import agree, is_independent
from proofs_checks.catalogue.unifying.symbolic import identical

PLACE = "Section V.1"


def limit_of_renyi_entropy(sizes: Shape, n: Any) -> Any:
    """The limit of log C_α/(1 − α) at α = 1, where it is 0/0: by l'Hôpital's rule, −C′₁/C₁."""
    slope = sum(ratio(size, n) * log(ratio(size, n)) for size in sizes)
    return -slope / sum(ratio(size, n) for size in sizes)


def limit_of_contrast(p: Partition, q: Partition) -> Any:
    """The limit at α = 1 of the printed J_α, which is H_α(A,B) − H_α(A) − H_α(B) term by term."""
    joint, in_a, in_b = (limit_of_renyi_entropy(sizes, p.n) for sizes in sizes_between(p, q))
    return joint - in_a - in_b


def _derive_limit() -> bool:
    """L'Hôpital's rule is applied in symbols, for one to three blocks."""
    import sympy

    alpha = sympy.Symbol("alpha")
    for blocks in 1, 2, 3:
        sizes = sympy.symbols(f"a:{blocks}", positive=True)
        chance = sum((size / sum(sizes)) ** alpha for size in sizes)
        slopes = sympy.log(chance).diff(alpha) / (1 - alpha).diff(alpha)
        if not identical(slopes.subs(alpha, 1), limit_of_renyi_entropy(sizes, sum(sizes))):
            return False
    return True


@claim(id="unifying.collisions", place=PLACE, over={"k": ORDERS}, n=7, limit=12)
def collisions_are_chances(shape: Shape, k: int) -> bool:
    """k items fall in one block with chance Σ p^k if drawn with replacement, and with chance
    Σ C(a, k)/C(N, k) if distinct. (Checked for k = 2, 3 and 4.)
    """
    partition = Partition.from_shape(shape)
    for replacement in [True, False] if partition.n >= k else [True]:
        counted = share_of_collisions(partition.labels, k, replacement=replacement)
        computed = collision_probability(partition, order=k, replacement=replacement)
        printed = collision(shape, k, replacement=replacement)
        if not (agree("the chance", counted, printed) and agree("the chance", computed, printed)):
            return False
    return True


@claim(id="unifying.renyi_limit", place=PLACE, symmetric=True, refuted_at=2, erratum="slip")
def contrast_tends_to_mi(p: Partition, q: Partition) -> bool:
    """J_α = (log C_α(A,B) − log C_α(A) − log C_α(B))/(1 − α) tends to MI as α → 1."""
    note("the limit of J_α", limit := limit_of_contrast(p, q))
    note("MI", mi := mutual_information(p, q))
    return bool(limit == mi)


@claim(
    id="unifying.renyi_limit.corrected", place=PLACE, symmetric=True, n=6, derivation=_derive_limit
)
def contrast_tends_to_minus_mi(p: Partition, q: Partition) -> bool:
    """J_α tends to −MI as α → 1. (The printed I⁽³⁾ and I⁽⁴⁾ already have the sign of +MI.)"""
    return agree("the limit of J_α", limit_of_contrast(p, q), -mutual_information(p, q))


@claim(id="unifying.renyi_limit.entropy", place=PLACE, n=7, derivation=_derive_limit)
def renyi_entropy_tends_to_shannons(shape: Shape) -> bool:
    """The Rényi entropy log C_α/(1 − α) tends to Shannon's as α → 1."""
    p = Partition.from_shape(shape)
    return agree("the limit of H_α", limit_of_renyi_entropy(shape, p.n), entropy(p))


@claim(id="unifying.independence", place=PLACE, symmetric=True)
def independence_gives_no_contrast(table: Table) -> bool:
    """If p_ij = p_i·p_j in every cell, then J_α = 0 at every α, with replacement."""
    assume(is_independent(table))
    sizes = sizes_of(table)
    note("J₂", at_two := contrast(sizes, 2))
    computed = [renyi_contrast(table, alpha=alpha) for alpha in (Fraction(1, 2), *ORDERS)]
    return at_two == 0 and has_constant_contrast(sizes) and not any(computed)


@claim(id="unifying.independence.distinct", place=PLACE, symmetric=True, refuted_at=6)
def independence_gives_no_distinct_contrast(table: Table) -> bool:
    """If p_ij = p_i·p_j in every cell, then J₂ = 0 for distinct items too. (The paper claims exact
    factorisation only with replacement.)
    """
    assume(is_independent(table))
    note("J₂", value := contrast(sizes_of(table), 2, replacement=False))
    return value == 0


@claim(id="unifying.independence.converse", place=PLACE, symmetric=True, refuted_at=6)
def no_contrast_gives_independence(table: Table) -> bool:
    """If J₂ = 0 with replacement, the table is independent. (The paper does not claim this.)"""
    value = contrast(sizes_of(table), 2)
    assume(value == 0)
    note("J₂", value)
    note("MI", lambda: mutual_information(table))
    return is_independent(table)
