"""The supremum and the infimum of a function over every n, bounded from both sides."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import wraps
from inspect import signature
from math import ceil, floor, inf
from typing import Any

from exact import GridPartition, Partition, Table, UndefinedError
from exact.budget import STEPS_PER_EFFORT, at_most
from exact.expression.forks import Exit
from exact.expression.nodes import FAIL, SKIP
from exact.expression.sandbox import reads
from exact.numbers import Exact, exact_text
from exact.table.grids import Grids
from proofs_checks.analyses.climbing import NO_VALUE, Climbs
from proofs_checks.analyses.extreme_values import extremes_to, subject_of, value_at
from proofs_checks.analyses.families import (
    Family,
    as_float,
    families_near,
    plainest,
    recognised,
    simplest,
)
from proofs_checks.checking import check_together
from proofs_checks.claims.domains import Case, Domain, ItemCount
from proofs_checks.claims.evidence import Evidence, Skipped
from proofs_checks.claims.pickling import HoldsCode
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.falsify.falsify import remarked
from proofs_checks.engine.falsify.meter import Meter
from proofs_checks.engine.falsify.spaces import (
    MAX_LISTED_ITEMS,
    GridSpace,
    JointSpace,
    space_of,
)
from proofs_checks.proving import DEFAULT_EFFORT, check_effort, with_proof
from proofs_checks.results.value_text import value_text
from proofs_checks.results.verdict import Verdict
from proofs_checks.results.witness import Witness

__all__ = ["Bound", "infimum", "supremum"]

# Shares of the effort.
_SEARCHES, _ONE_PROOF, _WEAKER_PROOF = (0.06, 0.2), 0.5, 0.1
_ENUMERATED_N, _CALLED_N, _CHECKED_N = 6, 5, 4
_MOST_ITEMS_SHOWN, _LONGEST_BOUND = 20, 2000
_DENOMINATORS = (1, 2, 3, 4, 10, 100, 1000)


class Reached(Witness):
    """The case at which a function has its best value. It unpacks into the arguments."""

    def __iter__(self) -> Iterator[Any]:
        return iter(self.arguments.values())

    def python(self) -> str:
        return super().python().removesuffix("  # False")


@dataclass(frozen=True, repr=False)
class Bound(HoldsCode):
    """What is known of a supremum or an infimum; see `supremum` for an example.

    Attributes:
        kind: "supremum" or "infimum".
        low, high: It lies between them. For a supremum, `low` is reached by the `witness`, and
            `high` is proved by the `verdict`, or None. For an infimum it is the other way round.
        value: The proved bound, if the witness attains it or the family tends to it; else None.
        witness: The best case that was found, with its `arguments` and `partitions`.
        verdict: The proof of the bound for every n, or None.
        family: Partitions on which the function tends to a limit beyond the witness, or None.
            If `family.limit` is infinite, the function is unbounded.
        reason: Why the answer is not sharp, and what else it rests on.
    """

    kind: str
    low: Exact | None
    high: Exact | None
    value: Exact | None
    witness: Reached
    verdict: Verdict | None
    family: Family | None
    reason: str

    def __repr__(self) -> str:
        is_upper = self.kind == "supremum"
        reached, proved = (self.low, self.high) if is_upper else (self.high, self.low)
        limit: Any = self.family.limit if self.family else reached
        end = {inf: "∞", -inf: "−∞"}.get(limit) or _without_digits(limit)
        if limit in (inf, -inf):
            answer = f"{end}, as it is unbounded"
        elif self.value is not None:
            answer = f"{value_text(self.value)}, which is sharp"
        else:
            sides = ("at least", "at most") if is_upper else ("at most", "at least")
            known = zip(sides, (limit, proved), strict=True)
            answer = " and ".join(f"{side} {value_text(x)}" for side, x in known if x is not None)
        lines = [] if self.verdict is None else [f"{self.verdict.id}: {self.verdict.extent}"]
        given = (f"{name} = {_brief(x)}" for name, x in self.witness.arguments.items())
        lines.append(f"reached: {value_text(reached)} at {', '.join(given)}")
        if self.family:
            lines.append(f"tends to {end} as t → ∞, on these items side by side:")
            lines += [f"  {line}" for line in repr(self.family).splitlines()]
        heading = f"The {self.kind} of {self.witness.claim.id} is {answer}."
        return "\n  ".join(filter(None, [heading, *lines, self.reason]))


def _brief(value: object) -> str:
    is_shorter = isinstance(value, GridPartition) and value.n > _MOST_ITEMS_SHOWN
    return repr(value) if is_shorter else value_text(value)


def _without_digits(value: Exact) -> str:
    return value_text(value).partition(" ≈")[0]


def supremum(
    expression: Callable[..., Any] | str,
    effort: float = DEFAULT_EFFORT,
    *,
    symmetric: bool | None = None,
    domain: Domain | None = None,
    progress: bool = True,
) -> Bound:
    """The least upper bound over every n: a value that is reached, and a bound that is proved.

    Cases that fail an `assume` are left out, and so are those without a value, x/0 included.

    Args:
        expression: A measure or its name, or a function that is annotated like a claim and gives
            an exact number.
        effort: Bounds the search and the proofs, in steps. A unit is about a CPU second.
        symmetric, domain, progress: As for `extremes`.

    >>> import exact
    >>> from exact import Partition
    >>> def gap(p: Partition, q: Partition):
    ...     return exact.dice(p, q) - exact.jaccard(p, q)
    >>> print(supremum(gap).value)
    3 - 2*sqrt(2)
    """
    return _Search(expression, 1, effort, symmetric, domain).run(progress)


def infimum(
    expression: Callable[..., Any] | str,
    effort: float = DEFAULT_EFFORT,
    *,
    symmetric: bool | None = None,
    domain: Domain | None = None,
    progress: bool = True,
) -> Bound:
    """The greatest lower bound over every n, with `high` reached and `low` proved.

    The `expression`, `effort`, `symmetric`, `domain` and `progress` are as for `supremum`.

    >>> found = infimum("hubert_gamma")
    >>> found.value, found.witness.partitions
    (-1, (Partition.parse('12'), Partition.parse('1|2')))
    """
    return _Search(expression, -1, effort, symmetric, domain).run(progress)


def _or_skipped(function: Callable[..., Any], leading: Any, by_name: Any) -> Any:
    try:
        return function(*leading, **by_name)
    except (ZeroDivisionError, UndefinedError):
        raise Skipped from None


@reads(_or_skipped)
def _read_or_skipped(function: Callable[..., Any], leading: Any, by_name: Any) -> Any:
    try:
        return function(*leading, **by_name)
    except Exit as end:
        raise Exit(FAIL if end.args[0] == FAIL else SKIP) from None


def _where_defined(function: Callable[..., Any]) -> Callable[..., Any]:
    return wraps(function)(lambda *leading, **by_name: _or_skipped(function, leading, by_name))


def _bounded(subject: Claim, function: Callable[..., Any], sign: int, bound: Exact) -> Claim:
    """The claim that the function never passes the bound."""

    def is_within(*leading: Any, **by_name: Any) -> bool:
        value = function(*leading, **by_name)
        return bool(value <= bound if sign > 0 else value >= bound)

    vars(is_within)["__signature__"] = signature(function)
    text = f"{subject.id} {'≤' if sign > 0 else '≥'} {_without_digits(bound)}"
    return Claim(
        is_within, id=text, statement=f"{text}, where it has a value.", domain=subject.domain
    )


class _Search:
    """A short search and a proof, which mostly settle it; then a long search, and weaker bounds."""

    def __init__(
        self, expression: Any, sign: int, effort: float, symmetric: bool | None, domain: Any
    ) -> None:
        check_effort(effort)
        made = subject_of(expression, symmetric, domain, _where_defined)
        self.subject, self.function, self.remark = made
        self.sign, self.effort = sign, effort
        self.best: tuple[Exact, Case] | None = None
        self.family: Family | None = None
        self.verdicts: dict[Exact, Verdict] = {}

    def run(self, progress: bool) -> Bound:
        subject, sign = self.subject, self.sign
        n = _ENUMERATED_N if subject.read_as else _CALLED_N
        small = extremes_to(min(n, subject.default_n), subject, progress)
        cases = [(x.argmax if sign > 0 else x.argmin)[0] for x in small.values()]
        for case in cases:
            self._offer(case)
        space, meter = space_of(subject), Meter(_SEARCHES[0] * self.effort)
        if (isinstance(space, JointSpace) and space.is_free) or type(subject.domain) is ItemCount:
            space = GridSpace(subject)
        climbs = space and Climbs(subject, space, sign, meter)
        for share in _SEARCHES:
            if climbs and self.effort:
                with meter:
                    self._climb(climbs, share * self.effort * STEPS_PER_EFFORT, cases)
            is_finite = self.target not in (inf, -inf)
            if self.best and (not is_finite or self._is_proved(self.target, _ONE_PROOF)):
                break
        if self.best is None:
            raise ValueError(f"{subject.id} has no value on any case that was tried")
        return self._result()

    @property
    def target(self) -> Any:
        """No bound can be better than this."""
        return self.family.limit if self.family else self.best[0] if self.best else -self.sign * inf

    def _is_beyond(self, x: Any, y: Any) -> bool:
        return bool(x > y if self.sign > 0 else x < y)

    def _offer(self, case: Case) -> None:
        value = value_at(self.subject, case)
        if value is not None and (self.best is None or self._is_beyond(value, self.best[0])):
            self.best = plainest(value), case
            if self.family and not self._is_beyond(self.family.limit, value):
                self.family = None

    def _climb(self, climbs: Climbs, steps: float, cases: list[Case]) -> None:
        is_on_grids = isinstance(climbs.space, GridSpace)
        climbs.search(steps, [x for case in cases if is_on_grids and (x := _as_grids(case))])
        for height, point in climbs.peaks:
            if self.best and height <= self.sign * as_float(self.best[0]):
                break
            with at_most(max(steps / 2, 300_000)):
                for family in families_near(climbs, point):
                    if climbs.tree and self._is_beyond(family.limit, self.target):
                        self.family = simplest(climbs.tree, family)
        # The plain call may have to list the items, and an assumption may ask for more of them.
        for ceiling in MAX_LISTED_ITEMS, 10**4, climbs.ceiling:
            if (point := climbs.best_within(ceiling, 1e-4 if self.family else 1e-14)) is not None:
                with at_most(500_000), suppress(*NO_VALUE):
                    self._offer(climbs.space.case(climbs.space.fitted(point)))
                    if self.best:
                        return

    def _is_proved(self, bound: Exact, share: float) -> bool:
        if bound not in self.verdicts:
            n = min(_CHECKED_N, self.subject.default_n)
            claim = _bounded(self.subject, self.function, self.sign, bound)
            (verdict,) = check_together([claim], n, progress=False)
            if verdict.is_vacuous:  # The witness is a case, though no small one.
                verdict = replace(verdict, status="holds", reason="")
            if len(exact_text(bound)) > _LONGEST_BOUND:
                self.verdicts[bound] = remarked(verdict, "The number is too long for a proof.")
            else:
                self.verdicts[bound] = with_proof(verdict, share * self.effort)
        return self.verdicts[bound].every_n

    def _weaker_bound(self) -> Any:
        """The nearest of some round numbers that has a proof, sought by halving their list."""
        x = self.sign * self.target
        rounded = {plainest(Fraction(floor(x * d) + 1, d)) for d in _DENOMINATORS}
        ladder = sorted(
            y for y in {*rounded, recognised(as_float(x)), 2 * abs(ceil(x)) + 1} if y > x
        )

        def has_proof(y: Exact) -> bool:
            return self._is_proved(self.sign * y, _WEAKER_PROOF)

        if not has_proof(ladder[-1]):
            return None
        return plainest(self.sign * ladder[bisect_left(ladder, True, key=has_proof)])

    def _result(self) -> Bound:
        assert self.best
        (reached, case), reason = self.best, ""
        value = proved = None
        if self.target not in (inf, -inf):
            if (verdict := self.verdicts[self.target]).every_n:
                value = proved = self.target
            else:
                proved = self._weaker_bound()
                reason = f"{verdict.id} is neither proved nor refuted. {verdict.reason}"
        arguments = dict(zip(self.subject.ranging, case, strict=True))
        witness = Witness.of(self.subject, arguments, Evidence({self.subject.id: reached}))
        return Bound(
            "supremum" if self.sign > 0 else "infimum",
            reached if self.sign > 0 else proved,
            proved if self.sign > 0 else reached,
            value,
            Reached(**vars(witness)),
            None if proved is None else self.verdicts[proved],
            self.family,
            f"{reason} {self.remark}".strip(),
        )


def _as_grids(case: Case) -> Grids | None:
    """A case of partitions or of a table, with a grid for each of its cells."""
    if not all(isinstance(x, Partition | Table) for x in case):
        return None
    sides = (x.partitions() if isinstance(x, Table) else [x] for x in case)
    cells = Counter(zip(*(p.labels for side in sides for p in side), strict=True))
    return Grids(tuple((labels, (count,)) for labels, count in cells.items()))
