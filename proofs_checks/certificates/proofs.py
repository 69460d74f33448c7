"""From a statement to a certificate that the checker has accepted, or to the reason for none."""

import json
from typing import Any

from exact.budget import STEPS_PER_EFFORT, Budget, Exhausted
from exact.terms import walk
from proofs_checks.certificates.checker import VERSIONS, InvalidCertificate, checking
from proofs_checks.certificates.checker.every_n import check_proofs, in_words, tasks_of
from proofs_checks.certificates.checker.knowledge import NoValue
from proofs_checks.certificates.checker.steps import Task
from proofs_checks.certificates.checker.work import metered
from proofs_checks.certificates.search.cases import NoRoute, Stuck, proof_of
from proofs_checks.certificates.search.instances import Instances
from proofs_checks.certificates.search.tactics import TACTICS
from proofs_checks.certificates.statements import Statement
from proofs_checks.certificates.theorems import NoProof, Theorem

_THEORIES = {
    "pair counts": ("pairs",),
    "Shannon's inequalities": ("entropy",),
    "monotone weights": ("blocks", "weight", "distance", "largest", "smallest"),
    "sums over cells": ("over_blocks", "over_cells", "over_empty"),
}


def theorem_of(statement: Statement, effort: float) -> Theorem | NoProof:
    """Seek a proof for about `effort` CPU seconds, counted in steps."""
    budget, tasks = Budget(effort * STEPS_PER_EFFORT), []
    try:
        with metered(budget.spend):
            written, instances = statement.to_json(), Instances(budget)
            tasks = tasks_of(written)
            proofs = [proof_of(task, TACTICS, instances) for task in tasks]
    except Stuck as stuck:
        failure = NoProof(f"none was found by {_theories(tasks)}", stuck.point)
    except Exhausted:
        failure = NoProof(f"the effort ran out on {_theories(tasks)}")
    except (NoRoute, InvalidCertificate, OverflowError) as problem:
        failure = NoProof(str(problem))
    except (NoValue, RecursionError):
        failure = NoProof("the statement splits into too many cases")
    else:
        return _checked(written, json.loads(json.dumps(proofs)))  # The search shares steps.
    return NoProof(f"no theory covers {statement.unknown[0]}") if statement.unknown else failure


def _checked(statement: dict[str, Any], proofs: list[Any]) -> Theorem | NoProof:
    words = in_words(statement)
    document = {
        "format": "partlab-proof",
        "version": VERSIONS["partlab-proof"],
        "says": words,
        "axioms": [],
        "statement": statement,
        "proofs": proofs,
    }
    try:
        with checking(document):
            document["axioms"] = check_proofs(statement, proofs)
    except InvalidCertificate as fault:
        return NoProof(f"the checker rejected the one that was found, as {str(fault)[:200]}")
    return Theorem(document, words)


def _theories(tasks: list[Task]) -> str:
    ops = {part.op for task in tasks for part in walk(task.goal)}
    tried = [theory for theory, own in _THEORIES.items() if ops.intersection(own)]
    return ", ".join(tried) or "lattice terms and arithmetic"
