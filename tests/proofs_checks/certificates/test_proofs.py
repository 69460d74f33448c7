"""Proofs for every n: what is proved, what never is, and what the checker rejects."""

import json
import random
import shutil
import subprocess
import sys
from copy import deepcopy
from fractions import Fraction
from functools import cache, reduce
from pathlib import Path

import pytest

import exact
import lattice
from exact import Partition
from exact.expression.sandbox import reads
from proofs_checks import assume, check, claim, every_weight, prove
from proofs_checks.certificates import InvalidCertificate, check_certificate, checker
from proofs_checks.certificates.checker.every_n import in_words
from proofs_checks.certificates.theorems import NoProof, Theorem
from proofs_checks.proving import _attempt
from tests.proofs_checks.certificates.printed import faults_in
from tests.proofs_checks.certificates.statements_to_prove import FALSE, TRUE

STORED = Path(__file__).with_name("stored_proof.json")


@cache
def theorem(name):
    found = _attempt(TRUE[name], 10)
    assert isinstance(found, Theorem), found
    return found


@pytest.fixture
def little_effort(monkeypatch):
    monkeypatch.setattr("proofs_checks.proving.LEAST_PROOF_EFFORT", 0.1)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_statement_is_proved_and_told(name):
    faults, evaluated = faults_in(theorem(name).document)
    assert not faults and evaluated


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_is_not_proved(name, little_effort):
    assert isinstance(_attempt(FALSE[name], 0), NoProof)


def test_a_verdict_keeps_its_cases_and_shows_its_proof():
    verdict = prove(TRUE["vi"], n=3)
    assert (verdict.status, verdict.every_n, verdict.n) == ("proved", True, 3)
    assert verdict.cases == check(TRUE["vi"], n=3).cases and verdict.to_json()["every_n"]
    assert "VI(p, q) + VI(q, r) − VI(p, r) = 2(I(p; r ∣ q) + H(q ∣ p∧r)) ≥ 0" in str(verdict.proof)
    assert "I(p; r" in verdict._repr_markdown_() and verdict.proof.to_latex().isascii()
    document = json.loads(json.dumps(verdict.certificate.to_json()))
    assert check_certificate(document).startswith("For every n >= 1 and all partitions p, q, r")


def test_each_value_of_a_parameter_is_proved_or_refuted():
    def at_least(p: Partition, q: Partition, factor):
        gap = exact.entropy(p) - exact.entropy(q)
        return exact.variation_of_information(p, q) >= factor * gap

    found = prove(at_least, n=3, params={"factor": [0, 4]}, bisect=2, effort=0)
    assert (found[0].status, found[4].status) == ("proved", "refuted")
    (bracket,) = found.brackets
    assert (bracket.low, bracket.high, bracket.at_low.every_n) == (1, 2, True)


def test_a_fact_that_rests_on_a_supposition_is_not_told_outside_it():
    step = {"suppose": "n - 1 < 0", "proof": [{"fact": "whole", "of": ["1 - n"]}]}
    step["proof"].append(absurd(("1", "-n"), ("1", "n")))
    document = restated(theorem("vi").to_json(), claims=["n >= 1"]) | {"proofs": [[step]]}
    lines = Theorem(document, check_certificate(document)).lines()
    assert lines[-1] == "We have n − 1 ≥ 0." and "1 − n" not in "".join(lines)


def test_a_claim_without_a_case_is_not_proved():
    def never(p: Partition):
        assume(exact.size(p) < 0)
        return True

    assert prove(never, n=3, effort=0).status == "undecided"


def test_the_reason_names_what_stands_in_the_way():
    def recall_is_a_share(p: Partition, q: Partition):
        return exact.f_measure(p, q, score="recall") <= 1

    def reads_labels(p: Partition):
        return p.labels[0] == 0

    assert "`f_measure`" in prove(recall_is_a_share, n=3, effort=0).reason
    assert "`.labels`" in prove(reads_labels, n=3, effort=0).reason


def generated(rng):
    """An inequality between sums and products of one function, perhaps under a hypothesis."""
    f = rng.choice([exact.size, exact.entropy, exact.rank, exact.cosize, exact.logical_entropy])
    forms = [
        lambda p, q, r: p,
        lambda p, q, r: q,
        lambda p, q, r: r,
        lambda p, q, r: p & q,
        lambda p, q, r: q & r,
        lambda p, q, r: p | q,
    ]

    def side():
        terms = tuple(tuple(rng.choices(forms, k=degree)) for _ in range(count))
        return lambda *x: sum(reduce(lambda a, t: a * f(t(*x)), term, 1) for term in terms)

    degree, count = rng.choice([1, 1, 2]), rng.choice([1, 2])
    left, right, (low, high) = side(), side(), rng.sample(forms, 2)
    hypothesis, shape = rng.randrange(4), rng.randrange(4)

    def statement(p: Partition, q: Partition, r: Partition):
        s, t, x, y = low(p, q, r), high(p, q, r), left(p, q, r), right(p, q, r)
        if hypothesis:
            assume(s <= t if hypothesis == 1 else s != t if hypothesis == 2 else f(s) < f(t))
        if shape == 3:
            return x * Fraction(1) / (1 + y) <= max(y, 1)
        return x <= y if shape == 0 else x < y if shape == 1 else x <= 2 * y

    return claim(statement)


def test_no_generated_statement_is_both_proved_and_refuted(little_effort):
    rng, proved = random.Random(12), 0
    for statement in (generated(rng) for _ in range(24)):
        if isinstance(_attempt(statement, 0), Theorem):
            proved += 1
            assert check(statement, n=4).status != "refuted"
    assert 3 <= proved <= 21


def places(data, key):
    if isinstance(data, dict) and key in data:
        yield data
    if isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from places(inner, key)


@pytest.mark.parametrize("name", ["vi", "normalised_vi", "own_closed_form", "cramer", "a_merge"])
@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("multiplier", lambda x: f"{x} + 1/1000000000000"),
        ("multiplier", lambda x: f"-({x})"),
        ("factors", lambda x: [*x, "n - 2"]),
        ("absurd", lambda x: x[1:]),
        ("proofs", lambda x: [[] for _ in x]),
        ("says", lambda x: x + " "),
        ("hypothesis", lambda x: f"{x} and n > 1"),
    ],
)
def test_an_altered_certificate_is_rejected(name, key, change):
    for index in 0, -1:
        document = theorem(name).to_json()
        place = list(places(document, key))[index]
        place[key] = change(place[key])
        with pytest.raises(InvalidCertificate):
            check_certificate(document)


def restated(document, **changes):
    """With words to match, so that the proof itself has to fail."""
    statement = document["statement"] | changes
    # The first version lists no axioms, so that a wrong list cannot be what fails.
    return document | {"statement": statement, "says": in_words(statement), "version": 1}


@pytest.mark.parametrize(
    "head, body",
    [
        ("VI(s, t)", "entropy(s & r)"),
        ("VI(s, s)", "entropy(s)"),
        ("VI(s, t & s)", "entropy(s)"),
        ("VI(s, t)", "VI(t, s)"),
        ("VI(s, t)", "block(s)"),
        ("pairs(s)", "0"),
    ],
)
def test_a_definition_depends_on_its_partitions_alone(head, body):
    document = restated(theorem("vi").to_json(), definitions=[[head, body]], claims=["True"])
    with pytest.raises(InvalidCertificate, match=r"no name|depends on more|not defined before"):
        check_certificate(document | {"proofs": [[]], "axioms": []})


def test_a_proof_serves_no_other_statement():
    vi, merge = theorem("vi").to_json(), theorem("a_merge").to_json()
    (text,) = vi["statement"]["claims"]
    weights = theorem("any_weight_is_a_metric").to_json()
    for document in (
        restated(vi, claims=[text.replace("<=", "<")]),
        restated(vi, claims=[text.replace("<=", ">=")]),
        restated(vi, definitions=[["VI(s, t)", "2*pairs(s & t) - pairs(s) - pairs(t)"]]),
        restated(merge, hypothesis="refines(p, q)"),
        restated(weights, weights={"f": ["inverting", "supermodular"]}),
        restated(weights, weights={"f": ["preserving", "submodular"]}),
    ):
        with pytest.raises(InvalidCertificate):
            check_certificate(document)


def absurd(*terms):
    return {"absurd": [{"multiplier": m, "factors": list(factors)} for m, *factors in terms]}


def each(total, given=()):
    return {"sum": total, "is": ">=", "given": list(given), "proof": []}


@pytest.mark.parametrize(
    ("text", "proof"),
    [
        ("False", [absurd()]),
        ("False", [absurd(("1", "n"), ("-1", "n"))]),
        ("False", [absurd(("1", "0"))]),
        ("False", [{"suppose": "n < 0", "proof": []}]),
        ("pairs(p)/pairs(p) == 1", []),
        ("pairs(p)/pairs(p) == 1", [{"suppose": "pairs(p) == 0", "proof": []}]),
        ("root((n - 2)**2, 2) == n - 2", []),
        ("root((n - 2)**2, 2) == n - 2", [{"suppose": "n - 2 <= 0", "proof": []}]),
        ("log(pairs(p)) == log(pairs(p))", []),
        ("floor(n/2) == n/2", []),
        ("blocks(p) >= blocks(q)", [{"fact": "blocks monotone", "of": ["p", "q"]}]),
        ("n >= 2", [{"fact": "whole", "of": ["n/2"]}]),
        ("pairs(p) >= 1", [{"fact": "whole", "of": ["pairs(p)"]}]),
        ("block(p) <= largest(p)", [{"fact": "block below the largest", "of": ["p"]}]),
        ("n >= 2", [{"fact": "empty cell", "of": []}]),
        ("over_items(block(p) - 2) >= 0", [each("over_items(block(p) - 2)")]),
        ("over_items(-1) >= 0", [each("over_items(-1)", ["over_items(-1)"])]),
        ("over_empty(p, q, 1) > 0", [each("over_empty(p, q, 1)") | {"is": ">"}]),
        ("distance(pairs(_), p, q) >= 0", []),
        (
            "distance(n, p, q) == 0",
            [{"distance": "n", "order": "preserving", "route": "meet", "proofs": [[], [], []]}],
        ),
        (
            "distance(n, p, q) == 0",
            [{"distance": "n", "order": "preserving", "route": "meet", "proofs": []}],
        ),
        ("n**(10**9) > 0", []),
        ("((9**9999)**9999)**9999 > 0", []),
        ("False", [{"fact": "bernoulli", "of": ["-3", "3"]}]),
    ],
)
def test_a_forged_proof_is_rejected(text, proof):
    document = restated(theorem("vi").to_json(), claims=[text]) | {"proofs": [proof]}
    with pytest.raises(InvalidCertificate):
        check_certificate(document)


def test_a_certificate_lists_its_axioms_and_no_lemma():
    def few_bits(p: Partition):
        return exact.entropy(p) <= exact.log(len(p.blocks))

    assert theorem("vi").axioms == ("information",)
    found = prove(few_bits, n=3).certificate
    assert "log" in found.axioms and "most entropy" not in found.axioms
    with pytest.raises(InvalidCertificate, match="other axioms"):
        check_certificate(found.to_json() | {"axioms": []})


@pytest.mark.parametrize("name", ["P", "Q", "R", "size", "_", "x1", "top"])
def test_no_name_of_the_checkers_captures_one_of_the_users(name):
    names = {"Partition": Partition, "distance": lattice.distance}
    body = "distance(p, q, F) == F(p) + F(q) - 2 * F(p & q)".replace("F", name)
    exec(f"def by_meet(p: Partition, q: Partition, {name}): return {body}", names)
    statement = claim(over={name: every_weight("preserving", "supermodular")})(names["by_meet"])
    assert prove(statement, n=2).status == "proved"


def test_a_weight_is_no_partition():
    document = json.loads(
        json.dumps(theorem("own_closed_form").to_json()).replace(
            "blocks(_)", "blocks(_) + 0*pairs(P)"
        )
    )
    with pytest.raises(InvalidCertificate, match="more than its partition"):
        check_certificate(restated(document, weights={"P": ["preserving", "supermodular"]}))


@pytest.mark.parametrize("start", ["3", "n + pairs(p) + pairs(q)", "n", "over_blocks(p, size**9)"])
@pytest.mark.parametrize("step", ["x*x", "x*x + x", "log(x + 1)*x*x", "x if x > 1 else x*x"])
def test_a_short_certificate_cannot_ask_for_endless_work(start, step):
    steps = [[f"a{i + 1}", step.replace("x", f"a{i}")] for i in range(40)]
    document = restated(
        theorem("vi").to_json(), definitions=[["a0", start], *steps], claims=["a40 < 1"]
    )
    with pytest.raises(InvalidCertificate):
        check_certificate(document | {"proofs": [[]]}, effort=0)


def test_a_high_power_uses_up_the_effort(little_effort):
    def below_one(p: Partition, q: Partition):
        return exact.rand(p, q) ** 60 <= 1

    assert "effort ran out" in _attempt(claim(below_one), 0).reason


def misread(p):
    return p.n


reads(misread)(lambda p: 0)


def late_n(p: Partition):
    return p.n < 5000 or misread(p) == 0


def late_pairs(p: Partition, q: Partition):
    return exact.size(p) < 1000 or p != q or misread(p) == 0


def late_blocks(p: Partition):
    return len(p.blocks) != 17 or 1 // (misread(p) * 0 + 1 - min(misread(p), 1)) == 1


@pytest.mark.parametrize("predicate", [late_n, late_pairs, late_blocks])
def test_a_misreading_on_a_late_branch_is_no_proof(predicate):
    assert "misread the claim" in _attempt(claim(predicate), 1).reason


def test_a_misreading_that_skips_every_case_is_no_proof():
    def vacuous(p: Partition):
        assume(misread(p) > 0)
        return True

    assert "skips a case" in _attempt(claim(vacuous), 1).reason


def test_any_malformed_part_is_an_invalid_certificate():
    whole = theorem("own_closed_form").to_json()
    for key in ("statement", "claims", "partitions", "proofs", "of", "suppose", "route", "version"):
        for junk in (None, 7, "(", [[]], {"x": 1}, "__import__('os')"):
            next(places(document := deepcopy(whole), key))[key] = junk
            with pytest.raises(InvalidCertificate):
                check_certificate(document)


def test_the_checker_alone_reads_a_stored_proof(tmp_path):
    shutil.copytree(Path(checker.__file__).parent, tmp_path / "checker")
    code = "import checker, json, sys; print(checker.check_certificate(json.load(sys.stdin)))"
    run = subprocess.run(
        [sys.executable, "-E", "-S", "-c", code],
        input=STORED.read_bytes(),
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    assert b"order-inverting, submodular weight f" in run.stdout


def test_a_constant_that_no_certificate_can_spell_gives_no_proof():
    vast = 10**5000

    def bounded(p: Partition, q: Partition):
        return exact.rand(p, q) <= vast

    verdict = prove(bounded, n=2, effort=0.1)
    assert verdict.status == "holds" and "more digits" in str(verdict)
