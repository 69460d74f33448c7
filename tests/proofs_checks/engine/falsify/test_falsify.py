"""The search of larger cases: what it finds, what it says, and that it stops."""

import json
import math
import sys
import threading
from fractions import Fraction
from random import Random

import networkx
import pytest

import exact
import lattice
from exact import Partition, Table, adjusted_rand, entropy
from exact import normalized_mutual_information as nmi
from exact.budget import at_most
from exact.expression.nodes import meet
from exact.terms import Term, var
from proofs_checks import Shape, assume, check, claim, covers, measure_claims, prove, tables_of
from proofs_checks.engine.falsify.descent import Walk
from proofs_checks.engine.falsify.falsify import falsify
from proofs_checks.engine.falsify.meter import Meter
from proofs_checks.engine.falsify.spaces import space_of
from proofs_checks.engine.falsify.trials import Trials


def falsified(statement, effort, n=3):
    return falsify(check(statement, n), effort)


def reproduced(verdict):
    """What the witness's own script gives."""
    *steps, call = verdict.witness.python().splitlines()
    names = {verdict.claim.predicate.__name__: verdict.claim.predicate}
    exec("\n".join(step for step in steps if not step.endswith(f"import {verdict.id}")), names)
    return eval(call, names)


@claim(domain=tables_of(2, 2))
def ari_near_nmi_in_two_by_two(table: Table):
    return adjusted_rand(table) <= nmi(table) + Fraction(1, 5)


def ari_near_nmi(p: Partition, q: Partition):
    return adjusted_rand(p, q) <= nmi(p, q) + Fraction(1, 4)


def lines_of(shape):
    return sum(k**2 for k in shape), sum(k**3 for k in shape)


def two_sums_tell_the_shape(a: Shape, b: Shape):
    return (
        a == b
        or sum(k**2 for k in a) != sum(k**2 for k in b)
        or sum(k**3 for k in a) != sum(k**3 for k in b)
    )


def the_same_in_a_helper(a: Shape, b: Shape):
    return [lines_of(a)].count(lines_of(b)) < 9 and (lines_of(a) != lines_of(b) or a == b)


@claim(domain=covers)
def a_merge_costs_entropy(p, q):
    return entropy(p) - entropy(q) > Fraction(1, 100)


def few_blocks_of_few_items(k: int, m: int):
    return exact.size(Partition.from_shape([m] * k)) < 5000 or k > 9


def no_prime_fails(n: int):
    return all((n * n + n + 41) % d for d in range(2, 42) if n > 1)


@pytest.mark.parametrize(
    ("statement", "effort", "smallest"),
    [
        (ari_near_nmi_in_two_by_two, 0.5, 23),
        (ari_near_nmi, 0.5, 25),
        (a_merge_costs_entropy, 0.3, math.ceil(200 * math.log(2))),
        (few_blocks_of_few_items, 0.2, 34),
        (no_prime_fails, 0.1, 40),
    ],
)
def test_statements_that_fail_late(statement, effort, smallest):
    verdict = falsified(statement, effort)
    assert verdict.status == "refuted"
    assert smallest <= verdict.n <= 1.2 * smallest
    assert verdict.sampled
    assert "may not be smallest; no counterexample to n = 3" in verdict.reason
    assert reproduced(verdict) is False


@pytest.mark.parametrize("statement", [two_sums_tell_the_shape, the_same_in_a_helper])
def test_a_coincidence_is_found_at_its_first_size(statement):
    def has_twins(n):
        return len({*map(lines_of, lattice.shapes(n))}) < len([*lattice.shapes(n)])

    assert falsified(statement, 1).n == next(filter(has_twins, range(1, 20))) > 10


def test_entropy_and_pairs_do_not_tell_the_shape():
    def they_do(p: Partition, q: Partition):
        assume(entropy(p) == entropy(q) and exact.size(p) == exact.size(q))
        return p.shape == q.shape

    verdict = falsified(they_do, 3)
    assert verdict.extent == "refuted at n = 24"


def test_a_merge_that_lowers_normalized_tuple_information():
    verdict = falsified(measure_claims("normalized_tuple_information")["merge_monotone"], 0.05, n=6)
    assert verdict.extent == "refuted at n = 7"
    assert "may not" not in verdict.reason


def test_an_opaque_claim_is_steered_by_its_sides():
    @claim(domain=tables_of(2, 2))
    def misses_one_table(table):
        (a, b), (c, d) = table.counts
        return abs(a - 77) + abs(b - 5) + abs(c - 31) + d > 0

    assert falsified(misses_one_table, 2).witness.table == Table([[77, 5], [31, 0]])


def test_a_witness_of_many_items_prints_short():
    def bounded(p: Partition, q: Partition):
        return exact.variation_of_information(p, q) <= 10

    verdict = falsified(bounded, 0.3)
    assert verdict.n == verdict.witness.partitions[0].n == math.ceil(math.exp(10))
    assert len(repr(verdict)) < 1500
    assert reproduced(verdict) is False


def test_a_table_has_no_need_to_list_its_items():
    def few_pairs(table: Table):
        return exact.shared_pairs(table) < math.comb(10**9, 2)

    def few_rows(table: Table):
        return exact.mutual_information(table) < exact.log(4000)

    verdict = falsified(few_pairs, 0.2)
    assert (verdict.n, verdict.witness.table) == (10**9, Table([[10**9]]))
    verdict = falsified(few_rows, 0.3)
    assert len(json.loads(json.dumps(verdict.to_json()))["witness"]["cells"]) == verdict.n == 4000
    assert reproduced(verdict) is False


def test_a_true_claim_survives_and_the_search_repeats():
    def opaque(p: Partition, q: Partition):
        return adjusted_rand(p.labels, q.labels) >= Fraction(-1, 2)

    def unproved(p: Partition, q: Partition, r: Partition):
        return exact.f_measure(p & r, q, score="recall") <= 1

    for statement in opaque, unproved:
        first, again = (prove(statement, 3, effort=0.15) for _ in range(2))
        assert (first.extent, first.cases, first.sampled) == ("holds to n = 3", again.cases, 0)
        assert "found no counterexample" in first.reason
        assert first.reason == again.reason
    assert "search" not in prove(opaque, 3, effort=0).reason


def walks_the_lattice(p: Partition):
    return all(p & q <= p for q in lattice.partitions(p.n))


def loops_without_a_call(n: int):
    total = 0
    for i in range(2**n):
        total += i
    return total >= 0


def loops_in_compiled_code(n: int):
    return sum(range(3**n)) > 0


@pytest.mark.parametrize("slow", [walks_the_lattice, loops_without_a_call, loops_in_compiled_code])
def test_a_cost_that_explodes_ends_the_search(slow):
    verdict = falsified(slow, 0.1)
    assert verdict.status == "holds"
    assert 3 < int(verdict.reason.rpartition("to n = ")[2].partition(",")[0]) < 20


def test_the_steps_of_a_null_model_count_against_the_effort():
    def has_a_mean(p: Partition, q: Partition):
        return exact.null_mean(exact.split_join, p.labels, q.labels) >= 0

    verdict = check(has_a_mean, 3)
    with at_most(math.inf) as budget:
        assert falsify(verdict, 0.1).status == "holds"
    assert 100_000 <= budget.spent < 200_000


def test_a_library_that_runs_away_is_stopped_without_a_tracer():
    tracers, threads = set(), threading.active_count()

    def counts_cliques(n: int):
        tracers.add(sys.gettrace())
        graph = networkx.complete_multipartite_graph(*[3] * (2 if n < 9 else 40))
        return len(list(networkx.find_cliques(graph))) > 0

    assert "to n = 8, found no counterexample" in falsified(counts_cliques, 0.05).reason
    assert tracers == {sys.gettrace()}
    assert threading.active_count() == threads


def test_a_claim_that_swallows_its_interruption_is_not_refuted():
    def stubborn(n: int):
        try:
            return all(i >= 0 for i in range(3 if n < 9 else 10**5))
        except BaseException:
            return False

    assert falsified(stubborn, 0.05).status == "holds"


def by_a_float(p: Partition):
    return p.n < 9 or len(p.blocks) / p.n < 1


def divides_by_zero(p: Partition):
    return Fraction(1, len(p.blocks) - 6) < 2


@pytest.mark.parametrize(
    ("statement", "cause"),
    [(by_a_float, "a float decides"), (divides_by_zero, "ZeroDivisionError")],
)
def test_a_case_without_an_outcome_refutes_nothing(statement, cause):
    verdict = falsified(statement, 0.1)
    assert verdict.extent == "holds to n = 3"
    assert cause in verdict.reason


def test_a_hint_leads_to_its_proportions():
    statement = claim(ari_near_nmi)
    trials = Trials(statement, space := space_of(statement), 3, Meter(1))
    walk = Walk(trials, Random(0), 1000)
    terms = var("p"), var("q"), meet(var("p"), var("q"))
    hint = dict(zip((Term("pairs", term) for term in terms), (7.0, 3.0, 2.0), strict=True))
    p, q = space.case(walk.toward(hint, walk.start()))
    shared = exact.size(p & q)
    assert (exact.size(p) / shared, exact.size(q) / shared) == pytest.approx((3.5, 1.5), rel=0.15)


def test_whole_numbers_go_by_the_largest():
    @claim
    def small(k: int, m: int, n: int):
        return k * m + n < 20

    assert check(small, n=3).cases == 27
    assert check(small).witness.arguments == {"k": 4, "m": 4, "n": 4}
    found = check(small, params={"k": [1, 3], "m": [5]})
    assert [verdict.extent for verdict in found.values()] == ["holds to n = 7", "refuted at n = 5"]


@pytest.mark.parametrize("name", ["split_monotone", "merge_monotone"])
def test_random_cases_are_drawn_for_splits_and_merges(name):
    assert check(measure_claims("rand")[name], n=3, random=30).sampled == 30


def test_assumptions_that_no_small_case_meets():
    def fine_ones_agree(p: Partition, q: Partition):
        assume(len(p.blocks) == len(q.blocks) == 12)
        return exact.rand(p, q) > Fraction(3, 4)

    @claim(domain=tables_of(10, 10))
    def is_diagonal(table):
        return table.is_diagonal

    assert check(fine_ones_agree).is_vacuous
    assert prove(fine_ones_agree, 3, effort=0.2).status == "refuted"
    assert prove(is_diagonal, effort=0.2).extent == "refuted at n = 11"


def test_a_search_tells_how_far_it_has_come():
    def has_a_block(p: Partition):
        return len(p.blocks) > 0

    heard = []
    falsify(check(has_a_block, n=3), effort=0.05, show=heard.append)
    assert heard[0].done < heard[-1].done == 100
    assert heard[-1].claims == ("has_a_block",)


def test_a_failure_among_many_singletons_is_found_with_little_effort():
    agreement = measure_claims("normalized_tuple_information")["maximal_agreement"]
    assert falsify(check(agreement, n=4), effort=0.2).status == "refuted"


def test_a_power_that_grows_with_the_case_does_not_run_away():
    def below_e(table: Table):
        return (1 + Fraction(1, table.n)) ** table.n < exact.exp(1)

    assert "found no counterexample" in falsified(below_e, 0.1).reason
