"""What kind of weight a function is, and whether a closed form gives its path distance."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from exact import Partition
from exact.numbers import Exact, as_exact
from lattice import Weight, distance, shapes
from lattice.order.weights import WeightLike, gap
from proofs_checks.checking import check_together
from proofs_checks.claims.evidence import exhibit, note
from proofs_checks.claims.restrictions import covers
from proofs_checks.claims.statements import Claim, claim, with_machine_integers
from proofs_checks.results.findings import Findings
from proofs_checks.results.value_text import value_source
from proofs_checks.results.verdict import Verdict

__all__ = ["check_weight", "weight_claims"]

_MOST_ITEMS_WITHOUT_SYMMETRY = 7


def check_weight(
    f: WeightLike, n: int = 6, *, machine_integers: bool = False, **execution: Any
) -> Findings:
    """Verdicts on a function of a Partition, a mapping from shape to value, or a weight's name.

    They are `symmetric`, `strictly_monotone`, `supermodular`, `submodular` and `closed_form`:
    whether the formula in Table 3 of "Weighted paths between partitions" for this kind of
    function equals the distance that Dijkstra finds.

    Args:
        f: The weight.
        n: Check every case of up to so many items.
        machine_integers: As for a claim.
        **execution: `time_limit`, `jobs`, `executor`, `checkpoint` and `progress`, as in `check`.

    >>> found = check_weight(lambda p: sum(size**3 for size in p.shape), n=5)
    >>> [name for name, verdict in found.items() if verdict.status == "holds"]
    ['symmetric', 'strictly_monotone', 'supermodular', 'closed_form']
    """
    weight = Weight.of(f)
    claims = weight_claims(weight)
    if machine_integers:
        claims = with_machine_integers(claims)
    for size in range(1, min(n, claims["symmetric"].domain.limit) + 1):
        # A float, or a missing value, is the caller's error and no verdict.
        for shape in shapes(size):
            as_exact(weight.function(Partition.from_shape(shape)), f"the weight {weight.name}")

    def run(*chosen: Claim) -> list[Verdict]:
        return check_together(chosen, n, **execution)

    (symmetric,) = run(claims["symmetric"])
    others = [claims[name] for name in ("strictly_monotone", "supermodular", "submodular")]
    if symmetric.status != "holds":
        others = [_on_labelled_cases(other) for other in others]
    monotone, supermodular, submodular = run(*others)
    # At n = 1 there is no merge to try.
    if symmetric.status == "holds" and (monotone.status == "holds" or monotone.is_vacuous):
        closed_form = _closed_form_verdict(claims, supermodular, submodular, run)
    else:
        reason = "only a symmetric, strictly monotone function weighs the edges"
        if "refuted" not in (symmetric.status, monotone.status):
            reason += ", and that is undecided for f"
        closed_form = Verdict(claims["supermodular_form"], "undecided", 0, reason=reason)
    return Findings(
        {
            "symmetric": symmetric,
            "strictly_monotone": monotone,
            "supermodular": supermodular,
            "submodular": submodular,
            "closed_form": closed_form,
        }
    )


def weight_claims(weight: WeightLike) -> dict[str, Claim]:
    """The claims behind `check_weight` for this `weight`, by name.

    >>> weight_claims("rank")["submodular"](Partition.parse("12|34"), Partition.parse("13|24"))
    True
    """
    f = Weight.of(weight)

    def rises(n: int) -> bool:
        return f(Partition.top(n)) > f(Partition.bottom(n))

    @claim
    def symmetric(p: Partition) -> bool:
        """f depends on the shape alone."""
        other = Partition.from_shape(p.shape)
        exhibit(partitions=(p, other))
        note(f"f({p})", f(p))
        note(f"f({other})", f(other))
        return f(p) == f(other)

    @claim(domain=covers, symmetric=True)
    def strictly_monotone(p: Partition, q: Partition) -> bool:
        """For each n, f rises with every merge of two blocks, or falls with every one."""
        note("f(p), f(q)", (f(p), f(q)))
        note("f(bottom), f(top)", lambda: (f(Partition.bottom(p.n)), f(Partition.top(p.n))))
        return f(p) < f(q) if rises(p.n) else f(p) > f(q)

    def excess(p: Partition, q: Partition) -> Exact:
        ends, middle = f(p | q) + f(p & q), f(p) + f(q)
        note("f(p ∨ q) + f(p ∧ q)", ends)
        note("f(p) + f(q)", middle)
        return ends - middle

    @claim(symmetric=True)
    def supermodular(p: Partition, q: Partition) -> bool:
        """f(p ∨ q) + f(p ∧ q) ≥ f(p) + f(q)."""
        return excess(p, q) >= 0

    @claim(symmetric=True)
    def submodular(p: Partition, q: Partition) -> bool:
        """f(p ∨ q) + f(p ∧ q) ≤ f(p) + f(q)."""
        return excess(p, q) <= 0

    def is_distance(p: Partition, q: Partition, *, by_meet: bool) -> bool:
        stop = p & q if by_meet else p | q
        formula, found = gap(f(p), f(stop)) + gap(f(q), f(stop)), distance(p, q, f)
        note(f"closed form, through the {'meet' if by_meet else 'join'}", formula)
        note("distance by Dijkstra", found)
        return formula == found

    @claim(symmetric=True)
    def supermodular_form(p: Partition, q: Partition) -> bool:
        """The distance is f(p) + f(q) − 2f(p ∧ q) if f rises, and the same with ∨ if it falls."""
        return is_distance(p, q, by_meet=rises(p.n))

    @claim(symmetric=True)
    def submodular_form(p: Partition, q: Partition) -> bool:
        """The distance is 2f(p ∨ q) − f(p) − f(q) if f rises, and the same with ∧ if it falls."""
        return is_distance(p, q, by_meet=not rises(p.n))

    source = f"proofs_checks.weight_claims({value_source(f)})"
    made = (
        symmetric,
        strictly_monotone,
        supermodular,
        submodular,
        supermodular_form,
        submodular_form,
    )
    return {c.id: replace(c, expression=f"{source}[{c.id!r}]") for c in made}


def _on_labelled_cases(original: Claim) -> Claim:
    domain = replace(original.domain, symmetric=False)
    return replace(original, domain=domain, limit=_MOST_ITEMS_WITHOUT_SYMMETRY)


def _closed_form_verdict(
    claims: dict[str, Claim],
    supermodular: Verdict,
    submodular: Verdict,
    run: Callable[..., list[Verdict]],
) -> Verdict:
    for kind in supermodular, submodular:
        if kind.status == "holds":
            return run(claims[f"{kind.id}_form"])[0]
    both = run(claims["supermodular_form"], claims["submodular_form"])
    better = max(both, key=lambda verdict: (verdict.status != "refuted", verdict.n or 0))
    remark = "f is in no cell of Table 3, so both forms were tried; this one lasts longer"
    return replace(better, reason="; ".join(filter(None, [better.reason, remark])))
