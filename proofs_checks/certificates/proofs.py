"""From a statement to a certificate that the checker has accepted, or to the reason for none."""

import json
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from exact.budget import STEPS_PER_EFFORT, Budget, Exhausted
from exact.terms import Captured, walk
from proofs_checks.certificates.checker import VERSIONS, InvalidCertificate, checking
from proofs_checks.certificates.checker.every_n import check_proofs, in_words, tasks_in
from proofs_checks.certificates.checker.knowledge import NoValue
from proofs_checks.certificates.checker.steps import Task, opposite
from proofs_checks.certificates.checker.work import metered, remembering
from proofs_checks.certificates.search.cases import NoRoute, Stuck, proof_of
from proofs_checks.certificates.search.instances import Instances
from proofs_checks.certificates.search.tactics import TACTICS
from proofs_checks.certificates.search.using import proof_using
from proofs_checks.certificates.statements import Statement
from proofs_checks.certificates.theorems import NoProof, Theorem

_LONGEST_STEP = 160
_THEORIES = {
    "pair counts": ("pairs",),
    "Shannon's inequalities": ("entropy",),
    "monotone weights": ("blocks", "weight", "distance", "largest", "smallest"),
    "means under chance": ("mean",),
    "means over members": ("over_members", "over_pairs", "least"),
    "sums over cells": ("over_blocks", "over_cells", "over_empty"),
    "best matches": ("best_cells", "best_matching"),
}


@remembering()
def theorem_of(
    statement: Statement, effort: float, lemmas: Sequence[Theorem] = ()
) -> Theorem | NoProof:
    """Seek a proof for about `effort` CPU seconds, counted in steps."""
    if statement.unknown:  # Only a proof that no case comes to it is left, and that is short.
        effort /= 4
    instances, tasks = Instances(Budget(effort * STEPS_PER_EFFORT)), []
    document: dict[str, Any] = {"lemmas": list(map(_as_lemma, lemmas))} if lemmas else {}
    try:
        with metered(instances.budget.spend):
            document["statement"] = statement.to_json()
            tasks = tasks_in(document)
            search = proof_using if lemmas else proof_of
            proofs = [search(task, TACTICS, instances) for task in tasks]
    except Stuck as stuck:
        failure = NoProof(f"none was found by {_theories(tasks)}{_step(instances)}", stuck.point)
    except Exhausted:
        failure = NoProof(f"the effort ran out on {_theories(tasks)}{_step(instances)}")
    except (NoRoute, InvalidCertificate, Captured, OverflowError) as problem:
        failure = NoProof(str(problem))
    except (NoValue, RecursionError):
        failure = NoProof("the statement splits into too many cases")
    else:
        return _checked(document | {"proofs": json.loads(json.dumps(proofs))})  # Steps are shared.
    return NoProof(f"no theory covers {statement.unknown[0]}") if statement.unknown else failure


def _as_lemma(theorem: Theorem) -> dict[str, Any]:
    return {
        key: x
        for key, x in theorem.to_json().items()
        if key not in ("format", "version", "says", "axioms")
    }


def _checked(body: dict[str, Any]) -> Theorem | NoProof:
    words = in_words(body["statement"])
    document = {"format": "partlab-proof", "version": VERSIONS["partlab-proof"], "says": words}
    try:
        with checking(body):
            return Theorem(document | {"axioms": check_proofs(body)} | body, words)
    except InvalidCertificate as fault:
        return NoProof(f"the checker rejected the one that was found, as {str(fault)[:200]}")


def _step(instances: Instances) -> str:
    """The step that could not be made: that the last supposition of a case is false."""
    if not instances.open_case:
        return ""
    *earlier, last = instances.open_case
    wanted = shorten(opposite(last).text, _LONGEST_STEP, placeholder=" …")
    given = [x.text for x in earlier if len(x.text) <= _LONGEST_STEP // 4][-3:]
    where = f", in a case with {' and '.join(given)}" if given else ""
    return f"; the step that is missing is {wanted}{where}"


def _theories(tasks: list[Task]) -> str:
    ops = {part.op for task in tasks for part in walk(task.goal)}
    tried = [theory for theory, own in _THEORIES.items() if ops.intersection(own)]
    return ", ".join(tried) or "lattice terms and arithmetic"
