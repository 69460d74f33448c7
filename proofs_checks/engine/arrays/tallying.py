"""The counts of the plain loop, from the outcomes of whole batches."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import cycle, islice
from threading import local
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from exact import UndecidedError
from exact.expression.nodes import substitute
from exact.terms import Term, Unsupported, walk
from proofs_checks.claims.domains import Case, Task
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.arrays.formula import Formula
from proofs_checks.engine.arrays.layouts import Layout, is_of_pairs, lay_out, slots
from proofs_checks.engine.arrays.settling import ASK, FALSE, SKIP, TRUE, Settling
from proofs_checks.engine.evaluation import WATCHED_CASES, Tally, arguments_of, run_one

FEWEST_CASES = 32
"""The plain loop is quicker on a task with fewer."""
_CASES_AT_ONCE = 1 << 17
_NUMBERS_AT_ONCE = 1 << 24
"""In all the parts of a formula together, at 16 bytes each. A batch may be a few times that."""
_MOST_REMEMBERED, _MOST_REMEMBERED_BY_ALL = 400_000, 1_000_000


class _Kept(local):
    """Each thread has its own formulas, since they change as they learn."""

    def __init__(self) -> None:
        self.formulas: WeakKeyDictionary[Claim, tuple[int, Formula]] = WeakKeyDictionary()
        self.is_weighed = cycle([True, *[False] * 7])
        """For each task in turn. Adding up the loads costs more than a small task does."""


_kept = _Kept()


def formula_at(claim: Claim, trees: Sequence[Term], n: int) -> Formula:
    """The claim's trees on n items. The formula serves all its tasks, until it grows too large."""
    size, formula = _kept.formulas.get(claim, (0, None))
    if formula is None or size != n or formula.load > _MOST_REMEMBERED:
        places = slots(claim.domain, claim.ranging)
        formula = Formula([substitute(tree, places) for tree in trees], n)
        _kept.formulas[claim] = n, formula
    return formula


@lru_cache(maxsize=1024)
def batch_size(trees: tuple[Term, ...]) -> int:
    """How many cases to take at once, so that memory suffices for a formula of any length."""
    return min(_CASES_AT_ONCE, _NUMBERS_AT_ONCE // sum(1 for _ in walk(Term("each", *trees))))


def tally_at_once(claims: Sequence[Claim], n: int, task: Task) -> dict[Claim, Tally]:
    """The tallies of those claims, of one domain, that can be settled in arrays."""
    if not (read := [claim for claim in claims if claim.read_as is not None]):
        return {}
    loads = (formula.load for _, formula in _kept.formulas.values())
    if next(_kept.is_weighed) and sum(loads) > _MOST_REMEMBERED_BY_ALL:
        _kept.formulas.clear()
    # The order of the cases tells only which are watched, and which failure is the first.
    if is_of_pairs(read[0].domain) and all(claim.is_built_in for claim in read):
        tallies = _tallies(read, n, task, in_order=False)
        return tallies | _tallies([c for c in tallies if tallies[c].is_final], n, task)
    return _tallies(read, n, task)


def _tallies(claims: list[Claim], n: int, task: Task, in_order: bool = True) -> dict[Claim, Tally]:
    trees = {claim: claim.read_as.args for claim in claims if claim.read_as and claim.read_as.args}
    tallies = {claim: Tally() for claim in trees}
    if not trees:
        return {}
    most = min(map(batch_size, trees.values()))
    if (batches := lay_out(claims[0].domain, n, task, most, in_order=in_order)) is None:
        return {}
    try:
        for number, laid in enumerate(batches):
            for claim in [claim for claim in tallies if not tallies[claim].is_final]:
                is_small = not number and laid.batch.size * len(trees[claim]) < FEWEST_CASES
                if is_small or not _count(claim, laid, outcomes_in(claim, laid), tallies[claim]):
                    del tallies[claim]
            if all(tally.is_final for tally in tallies.values()):
                break
    except (NotImplementedError, Unsupported, UndecidedError):
        return {}
    return tallies


def outcomes_in(claim: Claim, laid: Layout) -> Any:
    """For each case in turn, the outcome under each choice of the values in `over`."""
    assert claim.read_as
    formula = formula_at(claim, trees := claim.read_as.args, laid.batch.n)
    settling = Settling(formula, laid.batch)
    outcomes = np.empty((*laid.batch.shape, len(trees)), dtype=np.int8)
    for choice, root in enumerate(formula.roots):
        outcomes[..., choice] = settling(root)
    laid.batch.forget_leaves()
    return outcomes.reshape(-1, len(trees))


def _count(claim: Claim, laid: Layout, outcomes: Any, tally: Tally) -> bool:
    """Add a batch to the tally. False if a plain call has shown the reading to be wrong."""
    choices, flat = outcomes.shape[1], outcomes.ravel()
    is_true = flat == TRUE
    is_called = ~is_true & (flat != SKIP)
    if not claim.is_built_in and (unwatched := WATCHED_CASES - tally.cases) > 0:
        is_called[np.flatnonzero(is_true)[:unwatched]] = True
        if not tally.skipped:
            is_called[:unwatched] = True
    start = 0
    for place in [*np.flatnonzero(is_called).tolist(), len(flat)]:
        passed = int(np.count_nonzero(is_true[start:place]))
        tally.cases += passed
        tally.skipped += place - start - passed
        if place == len(flat):
            break
        case, choice = divmod(place, choices)
        skipped, start = tally.skipped, place + 1
        run_one(claim, next(islice(arguments_of(claim, laid.case(case)), choice, None)), tally)
        found = SKIP if tally.skipped > skipped else FALSE if tally.failed else TRUE
        if not tally.problem and flat[place] not in (found, ASK):
            return False
        if tally.is_final:
            break
    return True


def case_at(claim: Claim, n: int, task: Task, place: int) -> Case | None:
    """The case at this place in a task, found without listing those before it where that can be."""
    if claim.read_as is None or place < FEWEST_CASES:
        return None
    with suppress(NotImplementedError):
        for laid in lay_out(claim.domain, n, task, _CASES_AT_ONCE) or ():
            if place < laid.batch.size:
                return laid.case(place)
            place -= laid.batch.size
    return None
