"""The axioms, which the checker takes as given and docs/axioms.md argues, and the lemmas."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from . import terms
from .language import NAMED, parse, require
from .sums import sizes_in
from .terms import Term
from .work import spend


class Fact(NamedTuple):
    """Where the premise holds, so does the conclusion.

    The parameters s, t, u are partitions, f is a declared weight, and the others are numbers.
    """

    parameters: str
    premise: str
    conclusion: str


_STRICT = "not same(s, t)"
_BASE = "whole(b) and b >= 2"
_MEAN_ENTROPY = "mean(s, t, entropy(fixed & shuffled))"
_UNION = "pairs(s | t) + pairs(s & t) == pairs(s) + pairs(t)"
_KEPT, _MATCHED = "best_cells(s, t, size)", "best_matching(s, t, size)"
SHARES = {"finer rows": "size**2/row", "finer rows by columns": "size**2/(row*column)"}
"""The terms of sums over cells that no split of a row lowers."""
_ST, _SU, _TU = (f"over_cells({s}, {t}, size**2/(row*column))" for s, t in ("st", "su", "tu"))

AXIOMS = {
    # Whole numbers
    "whole": Fact("x", "whole(x) and x > 0", "x >= 1"),
    "floor below": Fact("x y", "y > 0", "y*floor(x/y) <= x"),
    "floor above": Fact("x y", "y > 0", "y*floor(x/y) > x - y"),
    # Entropies
    "information": Fact(
        "s t u", "True", "entropy(s & u) + entropy(t & u) >= entropy(s & t & u) + entropy(u)"
    ),
    "power sums": Fact(
        "x s t u",
        "x >= 1",
        "over_blocks(s & t & u, size**x) + over_blocks(u, size**x)"
        " >= over_blocks(s & u, size**x) + over_blocks(t & u, size**x)",
    ),
    "entropy strict": Fact("s t", _STRICT, "2*entropy(s & t) > entropy(s) + entropy(t)"),
    # Numbers of blocks
    "blocks strict": Fact("s t", _STRICT, "blocks(s) + blocks(t) >= 2*blocks(s | t) + 1"),
    "blocks modular": Fact("s t", "True", "blocks(s & t) + blocks(s | t) >= blocks(s) + blocks(t)"),
    "colourings monotone": Fact(
        "b s t", f"{_BASE} and refines(s, t)", "b**blocks(s) >= b**blocks(t)"
    ),
    "colourings strict": Fact(
        "b s t", f"{_BASE} and {_STRICT}", "b**blocks(s) + b**blocks(t) > 2*b**blocks(s | t)"
    ),
    "colourings modular": Fact(
        "b s t", _BASE, "b**blocks(s & t) + b**blocks(s | t) >= b**blocks(s) + b**blocks(t)"
    ),
    # What is declared of an unknown weight
    "weight monotone": Fact("f s t", "refines(s, t)", "rise(f)*(weight(f, t) - weight(f, s)) >= 0"),
    "weight strict": Fact(
        "f s t", _STRICT, "rise(f)*(2*weight(f, s | t) - weight(f, s) - weight(f, t)) > 0"
    ),
    "weight modular": Fact(
        "f s t",
        "True",
        "excess(f)*(weight(f, s & t) + weight(f, s | t) - weight(f, s) - weight(f, t)) >= 0",
    ),
    # The largest and the smallest block
    "largest monotone": Fact("s t", "refines(s, t)", "largest(s) <= largest(t)"),
    "smallest monotone": Fact("s t", "refines(s, t)", "smallest(s) <= smallest(t)"),
    "largest and the rest": Fact("s", "True", "largest(s) + (blocks(s) - 1)*smallest(s) <= n"),
    "smallest and the rest": Fact("s", "True", "smallest(s) + (blocks(s) - 1)*largest(s) >= n"),
    "pairs in the largest": Fact("s", "True", "largest(s)*(largest(s) - 1) <= 2*pairs(s)"),
    "largest meet": Fact("s t", "True", "largest(s & t) >= largest(s) + largest(t) - n"),
    # Maxima over choices of cells, and the marked block of a witness
    "best cells": Fact("s t u", "refines(s & u, t)", f"largest(u) <= {_KEPT}"),
    "best matching": Fact("s t u", "same(s & u, t & u)", f"largest(u) <= {_MATCHED}"),
    "best cells and the rest": Fact(
        "s t u",
        "refines(s & u, t)",
        f"over_items(marked(u) - marked(u)/block(s & u)) + blocks(s) <= {_KEPT}",
    ),
    "mean cell": Fact("s t x", "True", "over_cells(s, t, x*size/row) <= best_cells(s, t, x)"),
    "mean matching": Fact(
        "s t x", "True", "over_cells(s, t, x*size/max(row, column)) <= best_matching(s, t, x)"
    ),
    "even matching": Fact(
        "s t x y",
        "y >= blocks(s) and y >= blocks(t)",
        "over_cells(s, t, x) <= y*best_matching(s, t, x)",
    ),
    "overlap": Fact("s t", "True", "overlap(s, t) <= n"),
    "marked item": Fact("u", "True", "marked(u) <= 1"),
    "marked block": Fact("u", "True", "over_items(marked(u)) <= largest(u)"),
    "marked cells": Fact("s u", "True", "over_items(marked(u)/block(s & u)) <= blocks(s)"),
    # Sums over cells
    **{
        name: Fact("s t u", "refines(s, u)", f"over_cells(s, t, {x}) >= over_cells(u, t, {x})")
        for name, x in SHARES.items()
    },
    # From one quantity to another
    "nested blocks": Fact("s t", _UNION, "blocks(s | t) + blocks(s & t) == blocks(s) + blocks(t)"),
    "nested entropy": Fact(
        "s t", _UNION, "entropy(s | t) + entropy(s & t) == entropy(s) + entropy(t)"
    ),
    **{
        f"shape and {op}": Fact("s t", "same_shape(s, t)", f"{op}(s) == {op}(t)")
        for op in ("pairs", "entropy", "blocks", "largest", "smallest")
    },
    # The Gram matrix of the projections onto the functions that are constant on blocks
    "cauchy schwarz": Fact(
        "s t u",
        "True",
        f"(blocks(t) + {_SU} - {_ST} - {_TU})**2"
        f" <= (blocks(s) + blocks(t) - 2*{_ST})*(blocks(t) + blocks(u) - 2*{_TU})",
    ),
    "gram": Fact(
        "s t u",
        "True",
        f"(blocks(s) - 1)*({_TU} - 1)**2 + (blocks(t) - 1)*({_SU} - 1)**2"
        f" + (blocks(u) - 1)*({_ST} - 1)**2 <= (blocks(s) - 1)*(blocks(t) - 1)*(blocks(u) - 1)"
        f" + 2*({_ST} - 1)*({_SU} - 1)*({_TU} - 1)",
    ),
    # The item, or the empty cell, at hand
    "block below the largest": Fact("s", "True", "block(s) <= largest(s)"),
    "block above the smallest": Fact("s", "True", "block(s) >= smallest(s)"),
    "empty cell": Fact("", "True", "row + column <= n"),
    # Elementary functions
    "log": Fact("x y", "x > 0 and y > 0", "y*log(x/y) <= x - y"),
    "log strict": Fact("x y", "x > 0 and y > 0 and x != y", "y*log(x/y) < x - y"),
    "exp": Fact("x y", "y > 0", "y*exp(x/y) >= x + y"),
    "bernoulli": Fact("b x", "b > 0 and whole(x)", "b**x >= 1 + (b - 1)*x"),
    "binomial": Fact(
        "b x",
        "b >= 1 and whole(x) and x >= 0",
        "b**x >= 1 + (b - 1)*x + (b - 1)**2*x*(x - 1)/2 + (b - 1)**3*x*(x - 1)*(x - 2)/6"
        " + (b - 1)**4*x*(x - 1)*(x - 2)*(x - 3)/24",
    ),
    "convex power": Fact(
        "x y z", "x > 0 and y > 0 and (z >= 1 or z <= 0)", "y*x**z >= y**z*(y + z*(x - y))"
    ),
    "concave power": Fact(
        "x y z", "x > 0 and y > 0 and z <= 1 and z >= 0", "y*x**z <= y**z*(y + z*(x - y))"
    ),
    "acos monotone": Fact("x y", "x <= y", "acos(x) >= acos(y)"),
    "acos strict": Fact("x y", "x < y", "acos(x) > acos(y)"),
    "angles": Fact("x y z", "x**2 + y**2 + z**2 <= 1 + 2*x*y*z", "acos(x) <= acos(y) + acos(z)"),
}


LEMMAS = {
    "log monotone": Fact("x y", "x > 0 and x <= y", "log(x) <= log(y)"),
    "half turn": Fact("x", "-1 <= x and x <= 1", "acos(x) <= pi"),
    "heron": Fact(
        "x y z c",
        "y >= 0 and z >= 0 and c >= 0 and (x**2 - y**2 - z**2)**2 + (c*x**2 - 4)*y**2*z**2 <= 0",
        "x <= y + z",
    ),
    "blocks monotone": Fact("s t", "refines(s, t)", "blocks(s) >= blocks(t)"),
    "cells": Fact("s t", "True", "blocks(s & t) <= blocks(s)*blocks(t)"),
    "merges": Fact("s t", "refines(s, t)", "pairs(t) - pairs(s) >= blocks(s) - blocks(t)"),
    "pairs below the largest": Fact("s", "True", "2*pairs(s) <= n*(largest(s) - 1)"),
    "pairs above the smallest": Fact("s", "True", "2*pairs(s) >= n*(smallest(s) - 1)"),
    "smallest and largest": Fact("s", "True", "smallest(s) <= largest(s)"),
    "largest and blocks": Fact("s", "True", "largest(s) + blocks(s) <= n + 1"),
    "fewest pairs": Fact("s", "True", "blocks(s)*(2*pairs(s) + n) >= n**2"),
    "most pairs": Fact("s", "True", "2*pairs(s) <= (n - blocks(s))*(n - blocks(s) + 1)"),
    "most entropy": Fact("s", "True", "entropy(s) <= log(blocks(s))"),
    "collisions": Fact("s", "True", "entropy(s) >= log(n**2/(2*pairs(s) + n))"),
    "logical entropy": Fact("s", "True", "n**2*entropy(s) >= n**2 - n - 2*pairs(s)"),
    "least entropy": Fact("s", "True", "entropy(s) >= log(n/largest(s))"),
    "chi squared": Fact("s t", "True", "over_cells(s, t, size**2/(row*column)) >= 1"),
    "by way of": Fact(
        "s t u",
        "True",
        "over_cells(s, t, size**2/row) + over_cells(t, u, size**2/row)"
        " <= n + over_cells(s, u, size**2/row)",
    ),
    "mean entropy above": Fact("s t", "True", f"{_MEAN_ENTROPY} >= entropy(s)"),
    "mean entropy below": Fact("s t", "True", f"{_MEAN_ENTROPY} <= entropy(s) + entropy(t)"),
    "independent pairs": Fact(
        "s t",
        "entropy(s & t) == entropy(s) + entropy(t)",
        "n**2*(2*pairs(s & t) + n) == (2*pairs(s) + n)*(2*pairs(t) + n)",
    ),
    "mean entropy above strict": Fact(
        "s t", "blocks(s) < n and blocks(t) > 1", f"{_MEAN_ENTROPY} > entropy(s)"
    ),
    "mean entropy below strict": Fact(
        "s t", "blocks(s) > 1 and blocks(t) > 1", f"{_MEAN_ENTROPY} < entropy(s) + entropy(t)"
    ),
    "consecutive": Fact("x", "True", "floor(x)*(floor(x) - 1) >= 0"),
    "whole sizes": Fact("s x", "True", "2*pairs(s) >= floor(x)*(2*n - (floor(x) + 1)*blocks(s))"),
    "matched and kept": Fact("s t", "True", f"{_MATCHED} <= {_KEPT}"),
    "unkept cells": Fact("s t", "True", f"{_KEPT} + blocks(s & t) <= n + blocks(s)"),
    "unkept pairs": Fact(
        "s t", "True", f"2*(pairs(s) - pairs(s & t)) <= (n - {_KEPT})*(n + {_KEPT} - 1)"
    ),
    "unmatched pairs": Fact(
        "s t",
        "True",
        f"2*(pairs(s) + pairs(t) - 2*pairs(s & t)) <= (n - {_MATCHED})*(n + {_MATCHED} - 1)",
    ),
    "best cell squared": Fact("s t", "True", f"{_KEPT}**2 <= n*over_cells(s, t, size**2/row)"),
    "best guess": Fact("s t", "True", f"entropy(s & t) - entropy(s) >= log(n/{_KEPT})"),
    "fano": Fact(
        "s t x y",
        "x > 0 and y > 0 and x + (blocks(t) - 1)*y <= 1",
        f"n*(entropy(s) - entropy(s & t)) >= {_KEPT}*log(x) + (n - {_KEPT})*log(y)",
    ),
}
"""What follows from the axioms. `lemmas.json` has the proofs, which are checked on first use."""

FACTS = AXIOMS | LEMMAS
_SORTS = {"s": "partition", "t": "partition", "u": "partition", "f": "weight"}


def parameters_of(name: str) -> list[Term]:
    """The variables of a fact."""
    return [Term(NAMED[_SORTS.get(x, "number")], x) for x in FACTS[name].parameters.split()]


def arguments_of(name: str, texts: Sequence[str]) -> list[Term]:
    """The arguments of a fact, each read as what its parameter is."""
    if name == "pattern":
        return [parse(texts[0], "number"), *(parse(text, "partition") for text in texts[1:])]
    return [parse(text, x.sort) for text, x in zip(texts, parameters_of(name), strict=True)]


def instance(name: str, arguments: Sequence[Term]) -> tuple[Term, Term]:
    """The premise and the conclusion of a fact.

    Besides `FACTS` there is the axiom "pattern", of k, s and any further partitions: the number of
    sets of k items that lie in one block of s, and in no block of the others, is not negative. For
    k = 1 it counts the items that are so placed with the item at hand.

    >>> instance("pattern", arguments_of("pattern", ["2", "p", "q"]))
    (True, tuples(2, p) - tuples(2, p & q) >= 0)
    """
    if name == "pattern":
        return terms.TRUE, Term("ge", _pattern(*arguments), terms.ZERO)
    return _instance(name, *arguments)


@lru_cache(maxsize=1 << 12)
def _instance(name: str, *arguments: Term) -> tuple[Term, Term]:
    replaced = terms.Rewriting(dict(zip(parameters_of(name), arguments, strict=True)))
    premise, conclusion = replaced(parse(FACTS[name].premise)), parse(FACTS[name].conclusion)
    # The premise would be of the item at hand, and the sum would use it for every item.
    is_captured = sizes_in(premise) and any(x.op in terms.SUMS for x in terms.walk(conclusion))
    require(not is_captured, f"a sum of {name!r} would capture a size")
    return premise, replaced(conclusion)


def _pattern(k: Term, joining: Term, *others: Term) -> Term:
    require(len(others) <= 12, "a pattern has too many partitions")
    spend(50 << len(others))
    signed = [(False, joining)]
    for other in others:
        signed += [(not is_less, Term("meet", meet, other)) for is_less, meet in signed]
    counts = []
    for is_less, meet in signed:
        count = Term("block", meet) if k is terms.ONE else Term("tuples", k, meet)
        counts.append(terms.negative(count) if is_less else count)
    return Term("add", *counts)
