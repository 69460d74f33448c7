"""The text of the exports, and the refusals. tools/check_lean.py has Lean check them."""

import re
from pathlib import Path

import pytest

from proofs_checks.certificates import NoExport, lean
from proofs_checks.certificates.checker.facts import FACTS as ALL_FACTS
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.lean import steps
from proofs_checks.certificates.lean.file import VERSION, lean_file
from proofs_checks.certificates.lean.notation import Notation
from proofs_checks.certificates.lean.steps import FACTS
from tests.proofs_checks.certificates import for_lean
from tests.proofs_checks.certificates.test_theorems import attempt

FIXED = "".join(x.read_text(encoding="utf-8") for x in Path(lean.__file__).parent.glob("*.lean"))


def statement_in(text):
    return " ".join(text.split("## The statement -/")[1].split("/-! END")[0].split())


@pytest.mark.parametrize("name", for_lean.THEOREMS)
def test_an_export_assumes_nothing_and_ends_with_its_axioms(name):
    text, last = attempt(f"true_{name}").to_lean().split("end Partlab\n")
    assert not re.search(r"sorry|admit|native|axiom|import|opaque|unsafe|macro|elab", text)
    assert last.endswith("#print axioms Partlab.claim\n")
    assert ("class Reals" in text) == ("theorem reals_exist" in text) == ("reals_exist" in last)


def test_the_statement_defines_its_measure_and_keeps_the_rule_for_0_over_0():
    union = "pairs s + pairs t - pairs (s ⊓ t)"
    text = statement_in(attempt("true_jaccard_metric").to_lean())
    assert f"Number := if {union} = 0 then 1 else pairs (s ⊓ t) ÷ ({union}) def Claim" in text
    assert (
        "∀ n : Nat, n ≥ 1 → ∀ p q r : Partition n, (pairs p + pairs r - pairs (p ⊓ r) ≠ 0" in text
    )
    assert text.endswith("→ 1 - Jaccard p r ≤ 1 - Jaccard p q + (1 - Jaccard q r)")


def test_a_weight_is_real_and_of_the_declared_kind():
    text = for_lean.certificate_of("paths.prop12.all_weights").to_lean()
    assert "class Reals" in text and "inductive Path" in text.split("## The statement")[0]
    assert "Symmetric g → Inverting g → Submodular g →" in statement_in(text)
    assert "distance g p q = 2 * g (p ⊓ q) - g p - g q" in statement_in(text)


def test_a_users_names_hide_nothing_of_lean():
    text = for_lean.certificate_of(for_lean.names_that_lean_has).to_lean()
    assert statement_in(text).endswith("Hamming fun' i ≤ Hamming fun' pairs' + Hamming pairs' i")


def test_a_lemma_is_proved_in_the_file_and_is_no_part_of_the_statement():
    text = for_lean.with_a_lemma().to_lean()
    assert "Lemma" not in statement_in(text)
    assert text.index("theorem Lemma1.claim :") < text.index("Lemma1.claim n positive p (q ⊓ r)")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n - 2 < 0", "(↑n - 2 : Number) < 0"),  # No subtraction is that of Nat.
        ("1 - (2 if n > 1 else 3) < 0", "(1 - (if (↑n : Number) > 1 then 2 else 3) : Number) < 0"),
        ("x - (x - 1) == x/(x*x)/2", "x - (x - 1) = x ÷ (x * x) ÷ 2"),
        ("(-x)**2 != -x**2*x", "(-x) ^ 2 ≠ (-(x ^ 2)) * x"),
        ("x**-2 >= x**(3/2)", "1 ÷ x ^ 2 ≥ sqrt x ^ 3"),
        ("not (x > 0 or x < 0) and x > 1", "¬ (x > 0 ∨ x < 0) ∧ x > 1"),
        ("refines(p & (p | p), (p & p) | top)", "p ⊓ (p ⊔ p) ≤ p ⊓ p ⊔ top n"),
    ],
)
def test_notation(text, expected):
    assert Notation({"x": "x", "p": "p"})(parse(text)) == expected


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("zhang_yeung", "the step `copies`"),
        ("rand_zero", "the (step `subsets`|fact `consecutive`)"),
        ("correlation_distance_metric", "the operation `acos`"),
        ("error_metric", "the operation `best_matching`"),
        ("chi2_upper", "the (sum|operation) `over_"),
    ],
)
def test_a_refusal_names_the_rule(name, part):
    with pytest.raises(NoExport, match=f"^{part}.* has no export to Lean$"):
        attempt(f"true_{name}").to_lean()


def test_a_long_expansion_is_refused(monkeypatch):
    monkeypatch.setattr(steps, "MOST_TERMS", 10)
    with pytest.raises(NoExport, match="the step `expand` with more than 10 terms"):
        attempt("true_jaccard_metric").to_lean()


def test_a_fact_or_a_kind_of_variable_without_an_export_is_refused():
    document = attempt("true_mirkin_metric").to_json()
    document["proofs"][0].insert(0, {"fact": "cells", "of": ["p", "q"]})
    with pytest.raises(NoExport, match="the fact `cells`"):
        lean_file(document)
    document["statement"]["graphs"] = ["g"]
    with pytest.raises(NoExport, match="a statement with `graphs`"):
        lean_file(document)


def test_the_fixed_text_proves_just_the_facts_that_are_exported():
    proved = {name.replace("_", " ") for name in re.findall(r"theorem Fact\.(\w+)", FIXED)}
    assert proved == set(FACTS) <= ALL_FACTS.keys()


def test_the_manual_and_the_ci_name_the_version():
    for file in "docs/lean.md", ".ci/run":
        assert f"lean4={VERSION}" in (Path(__file__).parents[3] / file).read_text(encoding="utf-8")
