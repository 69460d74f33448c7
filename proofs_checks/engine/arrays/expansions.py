"""AMI as arithmetic on entropies and E[MI], which is needed only once for each two shapes."""

from typing import Any

import exact
from exact import Table
from exact.expression import read
from exact.expression.nodes import branch, substitute, without_exits
from exact.expression.standins import AnyTable
from exact.measures.information import normaliser
from exact.terms import ONE, TRUE, ZERO, Term, walk


def is_by_margins(node: Term) -> bool:
    """Whether this call depends only on the shapes of its two partitions, in any order."""
    return _function_of(node) is exact.expected_mutual_information


def expanded(tree: Term) -> Term:
    """The same function, with each call of AMI written out."""
    written = {}
    for call in walk(tree):
        if _function_of(call) is exact.adjusted_mutual_information:
            algorithm, s, t = call.args
            arguments = [AnyTable(s, t), *algorithm.arguments]
            parts = [read(part, arguments, dict(algorithm.options)) for part in (_excess, _room)]
            values = [without_exits(part) for part in parts if isinstance(part, Term)]
            if len(values) == 2 and all(value.op != "exit" for value in values):
                is_flat = Term("eq", values[1], ZERO)
                written[call] = branch(is_flat, ONE, Term("div", *values))
                written[Term("defined", call)] = branch(is_flat, Term("same", s, t), TRUE)
    return substitute(tree, written) if written else tree


def _function_of(node: Term) -> Any:
    return getattr(node.args[0], "function", None) if node.op == "call" else None


def _excess(table: Table, norm: str = "") -> Any:
    return exact.mutual_information(table) - exact.expected_mutual_information(table)


def _room(table: Table, norm: str = exact.adjusted_mutual_information.options["norm"]) -> Any:
    return normaliser(table, norm) - exact.expected_mutual_information(table)
