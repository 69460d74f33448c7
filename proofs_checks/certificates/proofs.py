"""From a statement to a certificate that the checker has accepted, or to the reason for none."""

import json
from collections.abc import Mapping
from typing import Any

from exact.expression.nodes import join, meet
from exact.terms import BOTTOM, TOP, N, Term, var
from proofs_checks.certificates.checker import VERSION, InvalidCertificate, check_certificate
from proofs_checks.certificates.checker.every_n import in_words, tasks_of
from proofs_checks.certificates.checker.knowledge import NoValue
from proofs_checks.certificates.checker.language import Expr, parse, parts
from proofs_checks.certificates.checker.steps import Task
from proofs_checks.certificates.search.budget import Budget, Exhausted, Stuck
from proofs_checks.certificates.search.cases import NoRoute, proof_of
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
    written, instances = statement.to_json(), Instances(Budget(effort))
    tasks = tasks_of(written)
    try:
        proofs = [proof_of(task, TACTICS, instances) for task in tasks]
    except Stuck as stuck:
        failure = NoProof(f"none was found by {_theories(tasks)}", _hints(stuck.point))
    except Exhausted:
        failure = NoProof(f"the effort ran out on {_theories(tasks)}")
    except (NoRoute, InvalidCertificate) as problem:
        failure = NoProof(str(problem))
    except (NoValue, RecursionError):
        failure = NoProof("the statement splits into too many cases")
    else:
        return _checked(written, proofs)
    return NoProof(f"no theory covers {statement.unknown[0]}") if statement.unknown else failure


def _checked(statement: dict[str, Any], proofs: list[Any]) -> Theorem | NoProof:
    document = {
        "format": "partlab-proof",
        "version": VERSION,
        "says": in_words(statement),
        "statement": statement,
        "proofs": json.loads(json.dumps(proofs)),  # The search shares steps between proofs.
    }
    try:
        return Theorem(document, check_certificate(document))
    except InvalidCertificate as fault:
        return NoProof(f"the checker rejected the one that was found, as {str(fault)[:200]}")


def _theories(tasks: list[Task]) -> str:
    ops = {part.op for task in tasks for part in parts(task.goal)}
    tried = [theory for theory, own in _THEORIES.items() if ops.intersection(own)]
    return ", ".join(tried) or "lattice terms and arithmetic"


def _hints(point: Mapping[str, float] | None) -> tuple[dict[Term, float], ...]:
    def term(expr: Expr) -> Term:
        if expr.op == "name":
            return {"top": TOP, "bottom": BOTTOM}.get(expr.text) or var(expr.text)
        return (meet if expr.op == "&" else join)(*map(term, expr.args))

    hint = {}
    for text, value in (point or {}).items():
        if (atom := parse(text)).op in ("pairs", "entropy", "blocks"):
            hint[Term(atom.op, term(*atom.args))] = value
        elif text == "n":
            hint[N] = value
    return (hint,) if hint else ()
