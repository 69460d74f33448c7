"""Checks a certificate that, at one n, a closed form D is the path distance for every f of a kind.

It lists the partitions itself, and writes D and each edge's weight w as linear forms in the values
of f on shapes. From each source P it then requires that

1. D(P, P) = 0;
2. every other Q has a neighbour R with D(P, Q) = D(P, R) + w(R, Q) identically;
3. D(P, Q) <= D(P, R) + w(R, Q) on every edge, by a non-negative combination of the hypotheses.

Weights are positive, so by 1 and 2 some path weighs D(P, Q), and by 1 and 3 none weighs less.
As f is symmetric, one source of each shape stands for all.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

from .language import InvalidCertificate, require

MAX_N = 9

Blocks = frozenset[int]
"""A partition. Each block is a bit mask of its items."""
Shape = tuple[int, ...]
Form = frozenset[tuple[Shape, Fraction | int]]
"""A linear form in f: its non-zero coefficients."""
View = tuple[Shape, Shape, Shape]
"""The shapes of Q, P ∧ Q and P ∨ Q. That of P cancels from the slack of an edge."""


def check_one_size(document: Any) -> str:
    """Say what a document of this format proves."""
    n, order, modularity = document["n"], document["order"], document["modularity"]
    require(type(n) is int and 1 <= n <= MAX_N, f"n is a whole number from 1 to {MAX_N}")
    rising = {"preserving": 1, "inverting": -1}[order]
    excess = {"supermodular": 1, "submodular": -1}[modularity]
    closed_form = [_rational(document["closed_form"][key]) for key in ("p", "q", "meet", "join")]
    require(sum(closed_form) == 0, "the closed form is not 0 between equal partitions")

    proved: set[Form] = {frozenset()}
    proved.update(_proved_by(proof, n, rising, excess) for proof in document["proofs"])

    @cache
    def slack(here: View, there: View) -> Form:
        """D(P, R) + w(R, Q) − D(P, Q), for Q here and R there."""
        upward = rising if len(there[0]) < len(here[0]) else -rising
        terms: list[tuple[Shape, Fraction | int]] = [(there[0], upward), (here[0], -upward)]
        terms += zip(there, closed_form[1:], strict=True)
        terms += zip(here, [-coefficient for coefficient in closed_form[1:]], strict=True)
        if (form := _sum(terms)) not in proved:
            raise InvalidCertificate(f"no proof is given of {_text(form)} >= 0")
        return form

    for here, around, is_source in _neighbourhoods(n):
        slacks = [slack(here, there) for there in around]
        require(is_source or not all(slacks), "no path is shown to attain the closed form")

    terms = zip(closed_form, ("P", "Q", "P ∧ Q", "P ∨ Q"), strict=True)
    formula = " + ".join(f"{c}·f({x})" for c, x in terms if c).replace("+ -", "- ") or "0"
    return (
        f"At n = {n}, for every symmetric, strictly order-{order}, {modularity} f, "
        f"the path distance is {formula}."
    )


def _proved_by(proof: Any, n: int, rising: int, excess: int) -> Form:
    """The form that a proof shows to be non-negative, which must be the one that it states."""
    terms: list[tuple[Shape, Fraction | int]] = []
    for term in proof["terms"]:
        multiplier = _rational(term["multiplier"])
        require(multiplier >= 0, f"the multiplier {multiplier} is negative")
        p, q = _partition(term["p"], n), _partition(term["q"], n)
        if term["hypothesis"] == "order":
            require(_meet(p, q) == p, f"{term['p']} is not finer than {term['q']}")
            signs = [(q, rising), (p, -rising)]
        else:
            require(term["hypothesis"] == "modularity", "a hypothesis is order or modularity")
            signs = [(_meet(p, q), excess), (_join(p, q), excess), (p, -excess), (q, -excess)]
        terms += [(_shape(partition), sign * multiplier) for partition, sign in signs]
    form = _sum(terms)
    stated = {key: _rational(value) for key, value in proof["inequality"].items()}
    found = {",".join(map(str, shape)): coefficient for shape, coefficient in form}
    require(stated == found, f"a combination gives {_text(form)}, not its stated inequality")
    return form


@cache
def _neighbourhoods(n: int) -> list[tuple[View, list[View], bool]]:
    """For each source and vertex: its view, its neighbours' views, and whether it is the source."""
    vertices: list[Blocks] = [frozenset()]
    for item in (1 << i for i in range(n)):
        vertices = [p - {block} | {block | item} for p in vertices for block in (0, *p)]
    number = {p: i for i, p in enumerate(vertices)}
    neighbours: list[list[int]] = [[] for _ in vertices]
    for p, i in number.items():
        for a, b in combinations(p, 2):
            merged = number[p - {a, b} | {a | b}]
            neighbours[i].append(merged)
            neighbours[merged].append(i)
    shape = {p: _shape(p) for p in vertices}
    found = []
    for source in {shape[p]: p for p in vertices}.values():
        views = [(shape[q], shape[_meet(source, q)], shape[_join(source, q)]) for q in vertices]
        # Small numbers stand for the views here, since they are far quicker to hash.
        distinct = list(set(views))
        codes = list(map({view: code for code, view in enumerate(distinct)}.__getitem__, views))
        coded = {
            (code, frozenset([codes[i] for i in around]), q == source)
            for q, code, around in zip(vertices, codes, neighbours, strict=True)
        }
        found += [(distinct[c], [distinct[d] for d in around], at) for c, around, at in coded]
    return found


def _meet(p: Blocks, q: Blocks) -> Blocks:
    return frozenset([a & b for a in p for b in q if a & b])


def _join(p: Blocks, q: Blocks) -> Blocks:
    for a in p:
        touched = [b for b in q if a & b]
        if len(touched) > 1:
            q = q.difference(touched) | {sum(touched)}
    return q


def _shape(p: Blocks) -> Shape:
    return tuple(sorted([block.bit_count() for block in p], reverse=True))


def _partition(blocks: Any, n: int) -> Blocks:
    items = sorted(item for block in blocks for item in block)
    require(all(blocks) and items == list(range(1, n + 1)), f"{blocks} is no partition of 1..{n}")
    return frozenset(sum(1 << (item - 1) for item in block) for block in blocks)


def _rational(text: Any) -> Fraction | int:
    is_rational = isinstance(text, str) and re.fullmatch(r"-?\d{1,999}(/[1-9]\d{0,999})?", text)
    require(bool(is_rational), f'a number is text such as "-2/3", not {text!r}')
    return Fraction(text) if "/" in text else int(text)


def _sum(terms: Iterable[tuple[Shape, Fraction | int]]) -> Form:
    total: dict[Shape, Fraction | int] = defaultdict(int)
    for shape, coefficient in terms:
        total[shape] += coefficient
    return frozenset(term for term in total.items() if term[1])


def _text(form: Form) -> str:
    return " + ".join(f"{c}·f({','.join(map(str, shape))})" for shape, c in sorted(form)) or "0"
