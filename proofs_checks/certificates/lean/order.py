"""Proofs that one lattice term lies below another, which a certificate leaves to its checker."""

from collections.abc import Sequence
from itertools import product

from exact.terms import BOTTOM, TOP, Term
from proofs_checks.certificates.lean.notation import NoExport, Notation, view

Relation = tuple[Term, Term, str]
"""A lower term, a higher one, and the proof."""


def proof_below(low: Term, high: Term, given: Sequence[Relation], written: Notation) -> str:
    """By the laws of a lattice on the parts of the terms at hand, which Skolem showed to suffice.

    >>> p = Term("var", "p")
    >>> proof_below(p, Term("meet", p, TOP), [], Notation({"p": "p"}))
    '(Order.meet (Order.refl p) (Order.top p))'
    """
    parts = [low, high, TOP, BOTTOM, *(x for relation in given for x in relation[:2])]
    for part in parts:  # The list grows.
        parts += view(part).args if part.parts else ()
    parts = list(dict.fromkeys(parts))
    compound = {x: view(x) for x in parts if x.parts}
    known = {(s, t): proof for s, t, proof in given}
    for x in parts:
        for law, pair in {"top": (x, TOP), "bottom": (BOTTOM, x), "refl": (x, x)}.items():
            known[pair] = f"(Order.{law} {written.arguments(x)})"
    for x, (op, sides) in compound.items():
        for side, part in zip(("left", "right"), sides, strict=True):
            pair = (x, part) if op == "meet" else (part, x)
            known[pair] = f"(Order.{op}_{side} {written.arguments(*sides)})"
    while (low, high) not in known:
        found = {}
        for (s, t), u in product(known, parts):
            if (t, u) in known and (s, u) not in known:
                found[s, u] = f"(Order.trans {known[s, t]} {known[t, u]})"
        for (x, (op, sides)), u in product(compound.items(), parts):
            pair, *needed = ((u, y) if op == "meet" else (y, u) for y in (x, *sides))
            if pair not in known and all(each in known for each in needed):
                found[pair] = f"(Order.{op} {known[needed[0]]} {known[needed[1]]})"
        if not found:
            raise NoExport(f"the reason why {low} refines {high}")
        known |= found
    return known[low, high]
