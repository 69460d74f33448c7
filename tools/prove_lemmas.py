"""Write the checker's `lemmas.json`: a proof of each lemma from the axioms and earlier lemmas."""

import json
from collections.abc import Iterable
from dataclasses import replace

from exact.budget import Budget
from exact.terms import MAXIMA
from proofs_checks.certificates.checker.facts import LEMMAS, arguments_of, instance
from proofs_checks.certificates.checker.language import parse
from proofs_checks.certificates.checker.meaning import Case
from proofs_checks.certificates.checker.steps import (
    LEMMA_PROOFS,
    each_relabelling,
    each_term,
    lemma_task,
    opposite,
    with_fact,
    with_sum,
)
from proofs_checks.certificates.checker.sums import plainest
from proofs_checks.certificates.search.cases import Branch, Tactic
from proofs_checks.certificates.search.chance import independence
from proofs_checks.certificates.search.constraints import Constraint, Step
from proofs_checks.certificates.search.instances import Instance, Instances
from proofs_checks.certificates.search.tactics import TACTICS, comparing_terms
from proofs_checks.certificates.search.witnessing import witnessed

SQUARES = "(2*pairs(s) + n)"
KEPT, CELL = "best_cells(s, t, size)", "block(s & t)"
RATIO = "(block(s)*block(t)/(n*block(s & t)))"
DIVERGENCE = f"over_items(n*({RATIO} - 1 - log({RATIO})))"
SIDES = "block(s)*block(t); n*block(s & t)"
APART = f"log strict: {SIDES}"
CELLS = "fixed & shuffled"
HINTS: dict[str, list[str]] = {
    "mean entropy above strict": [f"mean(s, t, entropy({CELLS}) - entropy(s)) | -pairs({CELLS})"],
    "mean entropy below strict": [
        f"mean(s, t, entropy(s) + entropy(t) - entropy({CELLS})) | pairs({CELLS})"
    ],
    "independent pairs": [
        "over_empty(s, t, row*column)",
        f"{DIVERGENCE} | log: {SIDES}",
        f"{DIVERGENCE} <= 0",
        "over_empty(s, t, row*column) <= 0",
        "over_empty(s, t, (row*column)**2)",
        "over_empty(s, t, -(row*column)**2) | given",
        f"over_items(n**2*block(s & t)*({RATIO} - 1)*({RATIO} + 1)) | given | {APART}",
        f"over_items(n**2*block(s & t)*(1 - {RATIO})*({RATIO} + 1)) | given | {APART}",
    ],
    "log monotone": ["log: x; y"],
    "half turn": ["acos monotone: -1; x"],
    "blocks monotone": ["over_items(1/block(s) - 1/block(t))"],
    "cells": ["over_empty(s, t, 1)"],
    "merges": ["over_items((block(t) - block(s))/2 - 1/block(s) + 1/block(t))"],
    "pairs below the largest": ["over_items(largest(s) - block(s))"],
    "pairs above the smallest": ["over_items(block(s) - smallest(s))"],
    "smallest and largest": ["pairs below the largest: s", "pairs above the smallest: s"],
    "largest and blocks": ["largest and the rest: s", "whole: smallest(s)", "whole: blocks(s)"],
    "fewest pairs": ["over_items((blocks(s)*block(s) - n)**2/block(s))"],
    "most pairs": [
        "largest and blocks: s",
        "over_items((largest(s) - block(s))*(block(s) - 1)/block(s)) | block below the largest: s",
    ],
    "most entropy": [
        "over_items(n/(blocks(s)*block(s)) - 1 - log(n/(blocks(s)*block(s))))"
        " | log: n; blocks(s)*block(s)"
    ],
    "collisions": [
        f"over_items(n*block(s) - {SQUARES} - {SQUARES}*log(n*block(s)/{SQUARES}))"
        f" | log: n*block(s); {SQUARES}"
    ],
    "logical entropy": ["over_items(block(s) - n - n*log(block(s)/n)) | log: block(s); n"],
    "least entropy": [
        "over_items(log(largest(s)/block(s)))"
        " | block below the largest: s | log monotone: block(s); largest(s)"
    ],
    "chi squared": [
        "over_empty(s, t, row*column)",
        "over_cells(s, t, (n*size - row*column)**2/(row*column))",
    ],
    "by way of": [
        "finer rows: s & t; u; t",
        "over_items((1 - block(s & t)/block(s))*(1 - block(s & t & u)/block(s & t)))",
        "over_items((block(s & u) - block(s & t & u))/block(s))",
    ],
    "whole sizes": [
        "over_blocks(s, (size - floor(x))*(size - floor(x) - 1)) | consecutive: block(s) - floor(x)"
    ],
    "matched and kept": ["best_matching(s, t, size)", "marked block: u1", "best cells: s; t; u1"],
    "unkept cells": [KEPT, "marked cells: s; u1", "over_cells(s, t, (1 - marked(u1))*(size - 1))"],
    "best cell squared": [
        KEPT,
        "over_cells(s, t, (1 - marked(u1))*size**2/row)",
        f"over_cells(s, t, marked(u1)*(n*size - {KEPT}*row)**2/row)",
    ],
    "best guess": [
        "best cells: s; t; bottom",
        "mean cell: s; t; size",
        f"over_items(n*{CELL}/block(s) - {KEPT} - {KEPT}*log(n*{CELL}/({KEPT}*block(s))))"
        f" | log: n*{CELL}; {KEPT}*block(s)",
    ],
    "fano": [
        KEPT,
        "over_empty(s, t, row)",
        "over_cells(s, t, marked(u1)*(x*row - size - size*log(x*row/size)))"
        f" | log: x*block(s); {CELL}",
        "over_cells(s, t, (1 - marked(u1))*(y*row - size - size*log(y*row/size)))"
        f" | log: y*block(s); {CELL}",
    ],
}
"""What the search would not think of: `fact: arguments`; a comparison; a maximum that needs a
witness; or a sum that has no negative term, with the facts that show so after a bar. "given" there
is the first such sum. A mean is positive, and its `at` follows the bar."""


class Earlier(Instances):
    """The facts that a lemma may use."""

    def __init__(self, lemma: str) -> None:
        super().__init__(Budget(30_000_000))
        self.later = list(LEMMAS)[list(LEMMAS).index(lemma) :]

    def _made(self, case: Case, instances: Iterable[Instance]) -> list[Constraint]:
        return super()._made(case, (x for x in instances if x[0] not in self.later))


def hinted(hints: list[str]) -> Tactic:
    """A tactic that takes these hints in turn."""

    def tactic(branch: Branch) -> list[Step] | None:
        if (hint := next((x for x in hints if x not in branch.done), None)) is None:
            return None
        first, *facts = hint.split(" | ")
        if ":" in first:
            fact, texts = first.split(": ")
            arguments = arguments_of(fact, texts.split("; "))
            if not branch.case.truth(instance(fact, arguments)[0]):
                return None
            case = with_fact(branch.case, fact, arguments)
            step: Step = {"fact": fact, "of": texts.split("; ")}
        elif (claim := parse(first)).sort == "truth":
            contrary = replace(branch.supposing(opposite(claim)), tactics=TACTICS)
            case = branch.case.assuming(claim)
            step = {"suppose": opposite(claim).text, "proof": contrary.proof()}
        elif claim.op == "mean":
            task = each_relabelling(branch.case, claim, ">", parse(*facts))
            proof = Branch(
                *task, branch.instances, TACTICS.after(independence, comparing_terms)
            ).proof()
            case = branch.case.assuming(parse(f"{first} > 0"))
            step = {"mean": first, "is": ">", "at": facts[0], "proof": proof}
        elif claim.op in MAXIMA:
            step, case = witnessed(branch.case, branch.goal, parse(first))
        else:
            earlier, place = branch.case.unsigned_sums, plainest(parse(first)).args[:-1]
            given = [x for x in earlier if x.args[:-1] == place and facts[:1] == ["given"]]
            task = each_term(branch.case, parse(first), ">=", given[:1])
            facts = facts[1:] if given else facts
            proof = Branch(*task, branch.instances, TACTICS.after(hinted(facts))).proof()
            case = with_sum(branch.case, parse(first), ">=")
            step = {"sum": first, "is": ">=", "given": [x.text for x in given[:1]], "proof": proof}
        return [step, *branch.within(case, hint).proof()]

    return tactic


def proof_of(lemma: str) -> list[Step]:
    """The steps that prove a lemma."""
    tactics = TACTICS.after(hinted(HINTS.get(lemma, [])))
    return Branch(*lemma_task(lemma), Earlier(lemma), tactics).proof()


if __name__ == "__main__":
    lines = [f"{json.dumps(lemma)}: {json.dumps(proof_of(lemma))}" for lemma in LEMMAS]
    LEMMA_PROOFS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
