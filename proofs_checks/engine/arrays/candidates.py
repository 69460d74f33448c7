"""The cases at which a formula may be least or greatest, with their exact values."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from exact import terms
from exact.expression import nodes
from exact.numbers import Exact
from exact.terms import Term
from lattice.orbits.columns import Integers
from proofs_checks.claims.domains import Case, Task
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.arrays import tallying
from proofs_checks.engine.arrays.layouts import Layout, lay_out
from proofs_checks.engine.arrays.settling import ASK, TRUE, Settling


class Candidates(NamedTuple):
    """Some places in a batch. Each has one of the `values`, of which None is a skipped case."""

    case: Callable[[int], Case]
    places: Integers
    values: list[Exact | None]
    which: Integers


def candidates(
    subject: Claim, n: int, task: Task, call: Callable[[Case], Exact | None]
) -> Iterator[Candidates]:
    """For a function that was read, batch by batch. `call` gives what the arrays cannot.

    Raises NotImplementedError if the task is one for the plain loop.
    """
    assert subject.read_as
    (tree,) = subject.read_as.args
    has_value = nodes.map_ends(tree, lambda end: end if end.op == "exit" else terms.TRUE)
    trees = has_value, nodes.without_exits(tree)
    batches = lay_out(subject.domain, n, task, tallying.batch_size(trees))
    if batches is None:
        raise NotImplementedError("these cases have no form as arrays")
    for number, laid in enumerate(batches):
        if not number and laid.batch.size < tallying.FEWEST_CASES:
            raise NotImplementedError("so few cases are quicker one by one")
        yield _in_batch(subject, trees, laid, call)


def _in_batch(
    subject: Claim, trees: tuple[Term, Term], laid: Layout, call: Callable[[Case], Exact | None]
) -> Candidates:
    formula = tallying.formula_at(subject, trees, laid.batch.n)
    settling, (condition, number) = Settling(formula, laid.batch), formula.roots

    def flat(array: Any) -> Any:
        return np.broadcast_to(array, laid.batch.shape).ravel()

    outcomes = flat(settling(condition))
    valued = np.flatnonzero(outcomes == TRUE)
    values: list[Any] = []
    which: Integers = np.zeros(0, dtype=np.intp)
    if len(valued):
        middle, radius = settling.ball(number)
        low, high = (flat(middle + sign * radius).take(valued) for sign in (-2, 2))
        valued = valued[~((low > np.fmin.reduce(high)) & (high < np.fmax.reduce(low)))]
        values, which = settling.exactly(number, np.unravel_index(valued, laid.batch.shape))
    is_known = np.array([not isinstance(value, Exception) for value in values], bool).take(which)
    asked = np.union1d(np.flatnonzero(outcomes == ASK), valued[~is_known])
    places = np.concatenate([valued[is_known], asked])
    which = np.concatenate([which[is_known], len(values) + np.arange(len(asked))])
    values = [None if isinstance(value, Exception) else value for value in values]
    values += [call(laid.case(place)) for place in asked.tolist()]
    order = places.argsort(kind="stable")
    return Candidates(laid.case, places[order], values, which[order])
