"""A whole certificate in words: the statement, its notation, any lemmas, and the proof."""

from collections.abc import Iterator
from typing import Any

from exact.terms import OF_THE_LIST, Term, walk
from proofs_checks.certificates.checker.every_n import tasks_in
from proofs_checks.certificates.wording.formulas import Formulas
from proofs_checks.certificates.wording.lines import (
    Line,
    indented,
    length,
    listed,
    phrase,
    shortened,
)
from proofs_checks.certificates.wording.notation import INFORMATION, PATTERN
from proofs_checks.certificates.wording.statement import Stated, as_implication
from proofs_checks.certificates.wording.steps import Telling

LONGEST_PROOF = 4000
"""The characters for each claim and lemma, past which whole cases are left to the certificate."""

_S, _T, _U = (Term("var", name) for name in "stu")
_UNPARSED = {
    "I": Term("apply", INFORMATION, _S, _T, _U),
    "H": Term("apply", INFORMATION, _S, _S, _T),
    **{f"N{k}": Term("apply", f"{PATTERN}{k}", _S, _T) for k in (1, 2, 3)},
}
_LEGENDS = {
    "entropy": "`entropy(s)` is the entropy of the block of a random item",
    INFORMATION: "`I` is a conditional mutual information and `H` a conditional entropy",
    "pairs": "`pairs(s)` counts the pairs of items within a block of `s`",
    "tuples": "`tuples(k, s)` counts the sets of `k` items within a block",
    f"{PATTERN}2": "`N2` counts the pairs that `s` joins and `t` does not",
    f"{PATTERN}1": "`N1` counts the items that `s` joins to ω and `t` does not",
    PATTERN: "`N3` counts the triples that `s` joins and `t` does not, and so on",
    "blocks": "`blocks(s)` is the number of blocks",
    "largest": "`largest(s)` is the size of the largest block",
    "smallest": "`smallest(s)` is the size of the smallest block",
    "block": "`block(s)` is the size of the block of the item ω",
    "best_cells": "`best_cells(s, t, size)` is the sum, over the blocks of `s`, of the largest "
    "cell in each",
    "best_matching": "`best_matching(s, t, size)` is the greatest sum of cells of which no two "
    "share a block",
    "overlap": "`overlap(s, t)` adds the smaller of the two largest blocks, that of the second "
    "largest, and so on",
    "marked": "`marked(u)` is 1 for an item of the marked block, and else 0",
    "mean": "`mean(s, t, x)` is the mean over all permutations τ of the items",
    "member_i": "`first_member`, …, of which there are `member_count`, are the members",
    "mismatch": "`mismatch(s, t)` is 0 just if the block sizes are the same",
    "bottom": "`bottom` is the partition into singletons",
    "top": "`top` is the partition with one block",
    "refines": "`refines(s, t)` means that `s` refines `t`",
    "distance": "`distance(f, s, t)` is the least weight of a path in the Hasse diagram, where an "
    "edge weighs the change in `f`",
}


def proof_lines(document: Any, in_full: bool = False) -> list[Line]:
    """The statement and its proof. Unless it is wanted `in_full`, a long one is shortened."""
    stated, lemmas = Stated(document["statement"]), []
    for place, lemma in enumerate(document.get("lemmas", []), 1):
        lemmas += [Line((f"Lemma {place}.",)), *indented(proof_lines(lemma, in_full))]
    steps: list[Line] = []
    tasks = tasks_in(document)
    for place, (task, whole) in enumerate(zip(tasks, stated.claims, strict=True)):
        condition, claim = as_implication(whole)
        premises = [
            ("", stated.guards),
            *(("By hypothesis", x) for x in (stated.hypothesis, condition)),
        ]
        telling = Telling(task, claim, premises, stated.formulas.copy(), stated.expanded)
        told = telling.told(document["proofs"][place])
        steps += [Line((f"Claim {place + 1}.",)), *indented(told)] if tasks[1:] else told
    head = list(stated.lines())
    if not in_full:
        notes = _notation([*head, *steps], stated.formulas)
        steps = shortened(steps, LONGEST_PROOF * len(tasks) - length([*head, *notes]) - 20)
    notes = _notation([*head, *steps], stated.formulas)
    return [*head, *notes, *lemmas, Line(("Proof.",)), *steps]


def _notation(lines: list[Line], formulas: Formulas) -> Iterator[Line]:
    """What the signs in these lines mean."""
    parts = {x for line in lines for term in line.parts if type(term) is Term for x in _shown(term)}
    if parts & {*formulas.letters}:
        p, q = formulas.pair
        ways = " count the pairs of items that are joined by both ", p, " and ", q, ", by ", p
        yield Line(
            ("Here ", *listed(formulas.letters), *ways, " alone, by ", q, " alone, and by neither.")
        )
    kinds = {x.args[0] if x.op == "apply" else x.op for x in parts}
    kinds |= {"member_i" for word in OF_THE_LIST if word in parts}
    kinds |= {PATTERN for kind in kinds if kind.startswith(PATTERN) and kind not in _LEGENDS}
    if legends := [words for kind, words in _LEGENDS.items() if kind in kinds]:
        yield Line(phrase(f"Notation: {'; '.join(legends)}.", **_UNPARSED))
    if any(line.text.endswith("]") for line in lines):
        yield Line(("A name in brackets is that of a fact in partlab's “Proofs for every n”.",))


def _shown(term: Term) -> Iterator[Term]:
    """The parts of a term. An information or a pattern does not show the top."""
    hidden = {x for y in walk(term) if y.op == "apply" and " " in y.args[0] for x in y.parts}
    return (x for x in walk(term) if x.op != "top" or x not in hidden)
