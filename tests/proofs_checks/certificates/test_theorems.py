"""The field's theorems and the catalogue: each proof is sought once, and every line is true."""

from functools import cache

import pytest

from proofs_checks import claim, prove
from proofs_checks.catalogue import catalogue
from proofs_checks.certificates.theorems import NoProof
from proofs_checks.certificates.wording.theorem import proof_lines
from proofs_checks.claims.statements import Claim
from proofs_checks.proving import DEFAULT_EFFORT, _attempt
from proofs_checks.results.proof import Proof
from tests.proofs_checks.certificates import theorems
from tests.proofs_checks.certificates.printed import faults_in

WITHOUT_A_METHOD = [
    "bcubed_rag_bag",
    "chi2_bounds_error",
    "complement_exists",
    "dom_refinement_penalty",
    "median_pareto",
    "mobius",
    "modular_elements",
    "pinsker",
    "vi_one_merge",
    "vi_replication",
]
THEOREMS = [
    name
    for name in vars(theorems)
    if name.startswith("true_") and name.removeprefix("true_") not in WITHOUT_A_METHOD
]


@cache
def attempt(name):
    """The Theorem, or the NoProof, for a function of `theorems`."""
    stated = getattr(theorems, name)
    stated = stated if isinstance(stated, Claim) else claim(stated)
    return _attempt(stated, DEFAULT_EFFORT)


def document_of(name):
    found = attempt(name)
    assert not isinstance(found, NoProof), found.reason
    return found.document


@pytest.mark.parametrize("name", THEOREMS)
def test_every_printed_line_is_true(name):
    faults, evaluated = faults_in(document_of(name))
    assert not faults and evaluated


@pytest.mark.parametrize("name", THEOREMS)
def test_a_printed_proof_is_short(name):
    assert len(str(Proof(tuple(proof_lines(document_of(name)))))) <= 4000


def test_every_printed_line_of_the_catalogue_is_true():
    held = (x for x in catalogue().values() if not (x.refuted_at or x.undecided))
    found = {x.id: _attempt(x, 0) for x in held}
    results = {id: faults_in(x.document) for id, x in found.items() if not isinstance(x, NoProof)}
    assert len(results) >= 40
    assert not {
        id: faults for id, (faults, evaluated) in results.items() if faults or not evaluated
    }


@pytest.mark.parametrize("name", [name for name in vars(theorems) if name.startswith("false_")])
def test_what_is_false_is_refuted(name):
    assert prove(getattr(theorems, name), n=4).status == "refuted"
