"""False statements that arise where two of the checker's rules meet, and work without end."""

import json
from fractions import Fraction
from functools import reduce
from pathlib import Path

import pytest

from exact import Partition, Table, null_mean, size, sqrt
from exact.terms import ALL_MEET
from proofs_checks import assume, claim
from proofs_checks.certificates import InvalidCertificate, check_certificate
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.proving import _attempt
from tests.proofs_checks.certificates.test_lemmas import document_of

STORED = Path(__file__).parents[2] / "data" / "release-0.2" / "proofs"


def hidden(x):
    """x, if it is not negative, in a branch that the checker does not evaluate."""
    return f"best_matching(top, bottom, {x} if size < 2 else 0)"


def forged(text, *steps, **more):
    return document_of({"partitions": ["p", "q", "r"], "claims": [text]}, list(steps), **more)


def split(condition, *steps):
    return {"suppose": condition, "proof": list(steps)}


JOINED = hidden("pairs(fixed & shuffled)")


def a_case_leaks_under_a_mean():
    chance = f"mean(p, q, 1 if {JOINED} > 0 else 0)"
    return forged(f"{chance} == 1 or {chance} == 0", split(f"{JOINED} > 0"))


def a_lemma_captures_a_side():
    constant = "mean(p, q, x) == mean(p, r, x)"
    lemma = document_of({"partitions": ["p", "q", "r"], "reals": ["x"], "claims": [constant]}, [])
    text, values = constant.replace("x", JOINED), {"p": "p", "q": "q", "r": "r", "x": JOINED}
    return forged(text, {"lemma": 0, "of": values, "proof": [split(text)]}, lemmas=[lemma])


def a_lemma_captures_a_member():
    total, x = "over_members(member_i, x) - member_count*x >= 0", hidden("pairs(member_i)")
    step = {"members": 1, "shows": total, "given": [], "proof": []}
    lemma = document_of({"reals": ["x"], "claims": [total]}, [step])
    text = total.replace("x", x)
    return forged(text, {"lemma": 0, "of": {"x": x}, "proof": [split(text)]}, lemmas=[lemma])


def a_weight_captures_a_side():
    step = json.loads((STORED / "distance.json").read_bytes())["proofs"][0][0]
    weight = f"mean(top, top, {step['distance']})"
    text = f"mean(p, q, distance({weight}, fixed, fixed & shuffled)) == 0"
    return forged(text, step | {"distance": weight})


def taken_for_invariant(quantity):
    mean = f"mean(p, q, {hidden(quantity.format('shuffled'))})"
    return forged(f"{mean} == {hidden(quantity.format('q'))}")


def a_weight_sees_a_third_partition():
    return taken_for_invariant("distance(pairs(_) + pairs(_ & r), {}, bottom)")


def an_inner_mean_sees_a_third_partition():
    return taken_for_invariant("mean({}, top, pairs(fixed & r))")


def zero_over_zero_cancels_on_subsets():
    gap = "over_items(log(block(p))/log(block(p))) - n"
    return forged(f"{gap} >= 0", {"subsets": gap})


def with_equal_means(first, second):
    x, y = (f"mean(p, q, over_items({f}*block(fixed & shuffled)))" for f in (first, second))
    return forged(f"n == 1 or {x} == {y}", split("n == 1"))


def zero_over_zero_cancels_in_a_mean():
    return with_equal_means("log(block(fixed))/log(block(fixed))", "1")


def a_root_loses_its_factor_in_a_mean():
    return with_equal_means("(4*block(fixed) + 4)**(1/2)", "(block(fixed) + 1)**(1/2)")


@pytest.mark.parametrize(
    ("forgery", "fault"),
    [
        (a_case_leaks_under_a_mean, "fixed is no partition"),
        (a_lemma_captures_a_side, "fixed is no partition"),
        (a_lemma_captures_a_member, "member_i is no partition"),
        (a_weight_captures_a_side, "a mean depends on"),
        (a_weight_sees_a_third_partition, "third partition"),
        (an_inner_mean_sees_a_third_partition, "third partition"),
        (zero_over_zero_cancels_on_subsets, "no count of items"),
        (zero_over_zero_cancels_in_a_mean, "does not settle"),
        (a_root_loses_its_factor_in_a_mean, "does not settle"),
    ],
)
def test_a_false_statement_is_rejected(forgery, fault):
    with pytest.raises(InvalidCertificate, match=fault):
        check_certificate(forgery())


def nested(template, innermost, depth):
    return reduce(lambda x, _: template.format(x), range(depth), innermost)


def doubled(leaf, **declared):
    definitions = [["x0", leaf], *([f"x{k + 1}", f"x{k}*x{k}"] for k in range(17))]
    statement = {"definitions": definitions, "claims": [f"{hidden('x17')} >= 0"], **declared}
    return document_of(statement, [])


def by_members(shows, *given):
    step = {"members": 2, "shows": shows, "given": list(given), "proof": []}
    return forged("pairs(first_member) < 0", step)


@pytest.mark.parametrize(
    "document",
    [
        by_members(nested("({})**2", "n", 60) + " >= 0"),
        by_members("n >= 0", nested("least(member_i, {})", "n", 40)),
        doubled("9" * 4000),
        doubled("v" * 4000, counts=["v" * 4000]),
    ],
)
def test_a_short_step_cannot_ask_for_work_without_end(document):
    with pytest.raises(InvalidCertificate, match=r"effort|too long"):
        check_certificate(document, effort=0)


def an_inner_loop_in_a_mean(members: list[Partition]):
    assume(len(members) > 50)
    return all(
        null_mean(lambda _, x=x: sum(int(size(x) != size(y)) for y in members), x, x) == 0
        for x in members
    )


def an_inner_loop_in_a_reduction(members: list[Partition]):
    def either(a, b):
        is_above = sum(size(a & y) for y in members) == sum(size(y) for y in members)
        return a & b if is_above else a | b

    assume(len(members) > 50)
    return all(reduce(either, members) <= x for x in members)


def a_total_that_an_inner_loop_sets_back(members: list[Partition]):
    total = 0
    for _ in members:
        before = total
        for _member in members:
            total = before + 1
    return len(members) < 50 or total > len(members)


def a_total_in_a_comprehension(members: list[Partition]):
    total = 0
    ranks = [total := total + 1 for _ in members]
    return len(members) < 50 or sum(ranks) == len(members)


def a_variable_that_a_later_for_sets_again(members: list[Partition]):
    total = sum(k for _ in members for y in [0] for _ in members for k in [y] for y in [1])
    return len(members) < 50 or total == 0


def a_variable_that_a_later_cell_sees(table: Table):
    total = sum(k for row in table.counts for y in [0] for _ in row for k in [y] for y in [1])
    return table.n < 50 or total == 0


def a_parameter_called_cell(table: Table, cell: int):
    assume(table.n > 50)
    return sum(max(cell for _ in row) for row in table.counts) <= table.n


def a_root_under_chance(p: Partition, q: Partition):
    def total(factor):
        return lambda t: sum(c * c * sqrt(factor * (t.row_sums[i] + 1)) for i, _, c in t.entries())

    assume(p.n > 50)
    return null_mean(total(4), p, q) == null_mean(total(1), p, q)


@pytest.mark.parametrize(
    "false",
    [
        an_inner_loop_in_a_mean,
        an_inner_loop_in_a_reduction,
        a_total_that_an_inner_loop_sets_back,
        a_total_in_a_comprehension,
        a_variable_that_a_later_for_sets_again,
        a_variable_that_a_later_cell_sees,
        a_parameter_called_cell,
        a_root_under_chance,
    ],
)
def test_a_false_claim_has_no_proof_even_before_any_case_is_compared(false, monkeypatch):
    monkeypatch.setattr("proofs_checks.proving.difference", lambda *_: "")
    monkeypatch.setattr("proofs_checks.proving.LEAST_PROOF_EFFORT", 0.2)
    assert isinstance(_attempt(claim(false), 0), NoProof)


def test_a_misreading_that_only_many_members_show_is_noticed(monkeypatch):
    def false(members: list[Partition]):
        return len(members) < 50 or reduce(lambda a, b: a | b, members) <= members[0]

    monkeypatch.setattr("exact.expression.members.ALL_JOIN", ALL_MEET)
    assert "misread" in _attempt(claim(false), 1).reason


def by_words(fixed: Partition, shuffled: Partition, member_count: Fraction, all_meet: int):
    assume(member_count >= 0)
    return member_count * size(fixed & shuffled) < member_count * size(fixed) + all_meet


def by_the_name_of_a_relabelling(relabelled2: Partition, fixed: Partition):
    return null_mean(lambda t: t.cells.blocks, relabelled2, fixed) >= len(fixed.blocks)


def by_the_name_of_a_member(P1: Partition, member_i: list[Partition]):
    return sum(size(x & P1) for x in member_i) <= len(member_i) * size(P1)


@pytest.mark.parametrize("true", [by_words, by_the_name_of_a_relabelling, by_the_name_of_a_member])
def test_a_claim_may_call_its_variables_as_the_checker_calls_its_own(true):
    assert isinstance(_attempt(claim(true), 1), Theorem)
