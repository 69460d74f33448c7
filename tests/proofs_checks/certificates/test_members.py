"""Proofs for any number of members, and what the checker asks of their steps."""

import random
from fractions import Fraction
from functools import reduce
from itertools import combinations
from operator import and_, or_

import pytest

from exact import Partition, entropy, hamming, size, split_join
from exact import variation_of_information as vi
from exact.terms import MEMBER_COUNT, var
from proofs_checks import assume, claim
from proofs_checks.certificates import InvalidCertificate, check_certificate
from proofs_checks.certificates.checker.every_n import tasks_in
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.checker.members import for_each
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.engine.confirmation import _Plain
from proofs_checks.proving import _attempt
from tests.proofs_checks.certificates.printed import faults_in
from tests.proofs_checks.certificates.test_lemmas import document_of


def cost(x, members, d=hamming):
    return sum(d(x, m) for m in members)


def best_member(members: list[Partition], c: Partition):
    factor = 2 * (1 - Fraction(1, len(members)))
    return min(cost(m, members, vi) for m in members) <= factor * cost(c, members, vi)


def best_member_by_matches(members: list[Partition], c: Partition):
    return min(cost(m, members, split_join) for m in members) <= 2 * cost(c, members, split_join)


def each_pair_twice(members: list[Partition]):
    pairs = sum(hamming(a, b) for a, b in combinations(members, 2))
    return sum(hamming(a, b) for a in members for b in members) == 2 * pairs


def greatest_lower_bound(members: list[Partition], c: Partition):
    return all(c <= m for m in members) == (c <= reduce(and_, members))


def entropy_of_the_meet(members: list[Partition]):
    return (
        max(map(entropy, members)) <= entropy(reduce(and_, members)) <= sum(map(entropy, members))
    )


def nearest_member(members: list[Partition], p: Partition, q: Partition):
    return min(vi(p, m) for m in members) <= vi(p, q) + min(vi(q, m) for m in members)


def diameter(members: list[Partition]):
    radius = max(hamming(members[0], m) for m in members)
    return max(hamming(a, b) for a in members for b in members) <= 2 * radius


def cauchy_schwarz(members: list[Partition]):
    return sum(map(size, members)) ** 2 <= len(members) * sum(size(m) ** 2 for m in members)


def a_member_is_below_the_join(members: list[Partition], c: Partition):
    assume(c in members)
    return c <= reduce(or_, members) and hamming(c, members[0]) <= cost(c, members)


@pytest.mark.parametrize(
    "theorem",
    [
        *(best_member, best_member_by_matches, each_pair_twice, greatest_lower_bound),
        *(entropy_of_the_meet, nearest_member, diameter, cauchy_schwarz),
        a_member_is_below_the_join,
    ],
)
def test_theorems_on_any_number_of_members(theorem):
    found = _attempt(claim(theorem), 2)
    assert isinstance(found, Theorem), found
    assert "every list of one or more members" in check_certificate(found.to_json())
    assert "members" in found.axioms and not faults_in(found.document)[0]


def late_failures(k):
    def nearly_two(members: list[Partition], c: Partition):
        return k * min(cost(m, members) for m in members) <= (2 * k - 1) * cost(c, members)

    def few_pairs(members: list[Partition], c: Partition):
        return sum(vi(a, b) for a, b in combinations(members, 2)) <= k * cost(c, members, vi)

    def one_length(members: list[Partition]):
        return sum(size(m) + 1 for m in members) != k

    def few_needed(members: list[Partition]):
        return entropy(reduce(and_, members)) <= k * max(map(entropy, members))

    return nearly_two, few_pairs, one_length, few_needed


@pytest.mark.parametrize("place", range(4))
def test_what_fails_only_for_many_members_is_not_proved(place):
    false = late_failures(random.Random(place).randrange(10**3, 10**6))[place]
    found = _attempt(claim(false), 1)
    assert isinstance(found, NoProof) and "misread" not in found.reason


def used_up(members: list[Partition]):
    sizes = (size(m) for m in members)
    return sum(sum(sizes) for _ in members) == len(members) * sum(map(size, members))


def loops_of_two_kinds(members: list[Partition], c: Partition):
    return sum(1 for a in members for _ in (members if a == c else [c])) >= 0


def no_meet(members: list[Partition]):
    return reduce(lambda a, b: a if a <= b else a & b | a, members) <= members[0]


def filtered_minimum(members: list[Partition]):
    return min(size(m) for m in members if size(m) != 7) >= 0


@pytest.mark.parametrize("predicate", [used_up, loops_of_two_kinds, no_meet, filtered_minimum])
def test_what_one_run_cannot_tell_is_opaque(predicate):
    assert claim(predicate).reading.reason


SUM = "over_members(member_i, pairs(member_i))"
SIGNED = "over_members(member_i, pairs(member_i) - pairs(p))"
PAIRS = "over_pairs(member_i, member_j, pairs(member_i & p) - 2*blocks(member_j))"
NESTED = f"over_members(member_i, {SUM}*over_members(member_j, blocks(member_i | member_j)) + 1)"


@pytest.mark.parametrize("text", [SIGNED, PAIRS, NESTED, f"{SUM}**2/n - {PAIRS}*{SIGNED} + n"])
def test_a_number_is_the_mean_of_its_shares(text):
    (task,), rng = (
        tasks_in(document_of({"partitions": ["p"], "claims": [f"{text} >= 0"]}, [])),
        random.Random(1),
    )
    for m in 1, 2, 3, 4:
        p, *members = (Partition.from_keys(rng.choices("abc", k=5)) for _ in range(m + 1))
        given = {var("p"): p, MEMBER_COUNT: members}
        for width in 1, 2:
            share = for_each(*task, width, parse(f"{text} >= 0"), [])[1].args[-1].args[0]
            hands = list(combinations(members, width)) or [members * 2]
            named = (dict(zip((var("P1"), var("P2")), hand, strict=False)) for hand in hands)
            total = sum(_Plain(5, given | hand)(share) for hand in named)
            assert total == len(hands) * _Plain(5, given)(parse(text))


def each(shows, width=1, given=(), proof=()):
    return {"members": width, "shows": shows, "given": list(given), "proof": list(proof)}


def checked(goal, *steps):
    return check_certificate(document_of({"partitions": ["p"], "claims": [goal]}, list(steps)))


def test_a_sign_is_shown_member_by_member():
    assert checked(f"{SUM} >= 0", each(f"{SUM} >= 0"))


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (each(f"{SUM} > 0"), "does not settle"),
        (each(f"{SUM} != 0"), "one by one"),
        (each("0 > 0", 3), "or two"),
        (each("refines(all_meet, p)"), "one by one"),
        (each("0 > 0", given=[SIGNED]), "may have a negative term"),
        (each("0 > 0", given=["pairs(p)"]), "no fold"),
        (each("over_members(member_i, pairs(member_j)) >= 0"), "no partition of"),
        (each("over_members(p, pairs(p)) >= 0"), "free"),
        ({"attains": SUM, "given": [], "proof": []}, "no minimum"),
        ({"induction": f"{NESTED} >= 0", "proofs": [[], []]}, "one term"),
        ({"induction": "least(member_i, n) >= 0", "proofs": [[], []]}, "one term"),
        ({"induction": "over_members(member_i, member_count) > 0", "proofs": [[], []]}, "one term"),
        ({"induction": "member_count <= 1", "proofs": [[], []]}, "does not settle"),
        ({"induction": "member_count <= 1", "proofs": [[]]}, "malformed"),
    ],
)
def test_steps_outside_their_conditions_are_rejected(step, cause):
    with pytest.raises(InvalidCertificate, match=cause):
        checked("refines(all_meet, all_meet)", step)


def test_induction_forgets_what_was_supposed_of_the_list():
    """A list of two has a beginning that is not one of two."""
    step = {"induction": "member_count > 5", "proofs": [[], []]}
    supposed = {"suppose": "member_count > 5", "proof": [step]}
    with pytest.raises(InvalidCertificate, match="claim is false"):
        checked("member_count >= 1", supposed)


def test_a_lower_bound_is_one_of_the_last_member_too():
    (task,) = tasks_in(document_of({"partitions": ["p"], "claims": ["same(p, all_meet)"]}, []))
    goal = for_each(*task, 2, parse("refines(p, all_meet)"), [])[1]
    assert goal.args[-1] is parse("refines(p, P1) and refines(p, P2)")
