"""A maximum over choices of cells is attained, and a proof may name a choice that attains it.

The witness is a partition: the items of the chosen cells are its marked block, and each other cell
is a block. If no cell is chosen, no block is marked.
"""

from . import terms
from .language import fill, require
from .meaning import Case
from .terms import Term

_ATTAINS = "same(s & u, s & t)", "m == over_cells(s, t, x*marked(u))"
KNOWN_OF_A_WITNESS = {
    "best_cells": (*_ATTAINS, "over_cells(s, t, row*marked(u)) == n"),
    "best_matching": ("same(t & u, s & t)", *_ATTAINS),
}
"""What holds of the witness u of the maximum m, which sums x over cells of s and t."""


def with_witness(case: Case, goal: Term, u: Term, maximum: Term) -> Case:
    """The case with one more partition, of which nothing may have been said so far."""
    require(maximum.op in terms.MAXIMA, f"{maximum} is no maximum")
    case(maximum)
    require(u.op == "var" and u not in case.spoken_of(goal, maximum), f"{u} is no fresh name")
    case = case.with_partitions(u)
    case.witnesses = {**case.witnesses, u: maximum}
    case.cited.add("witness")
    s, t, x = maximum.args
    for condition in KNOWN_OF_A_WITNESS[maximum.op]:
        case = case.assuming(fill(condition, s=s, t=t, u=u, x=x, m=maximum))
    return case
