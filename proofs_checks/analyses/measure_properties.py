"""The properties by which papers on validation indices compare measures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from more_itertools import flatten

from exact import MEASURES, Measure, Partition, Table, UndecidedError
from exact.names import look_up
from exact.numbers import Exact
from exact.table.enumeration import Shape
from exact.watching.watch import call_with_machine_integers
from proofs_checks.analyses.measure_levels import Levels
from proofs_checks.checking import check_together
from proofs_checks.claims.evidence import assume, exhibit, note
from proofs_checks.claims.restrictions import Moves, comparable
from proofs_checks.claims.statements import Claim, claim, with_machine_integers
from proofs_checks.proving import DEFAULT_EFFORT, check_effort, settle
from proofs_checks.results.findings import Findings
from proofs_checks.results.value_text import value_source
from proofs_checks.results.verdict import Verdict

__all__ = ["PROPERTIES", "check_properties", "measure_claims"]

DEFAULT_N = 6
NO_RANGE = "the measure declares no range"
_ORDINARY_TABLE = Table([[2, 1], [1, 1]])
PROPERTIES = (
    "symmetric",
    "maximal_agreement",
    "triangle",
    "constant_baseline",
    "split_monotone",
    "merge_monotone",
    "horizontal_collinearity",
    "vertical_collinearity",
    "range",
)
"""The names of the properties, in the order of the table."""


STRICT = ("maximal_agreement", "split_monotone", "merge_monotone")
"""The properties that a tie is enough to refute."""


@dataclass(frozen=True, repr=False)
class Tie(Verdict):
    """A refutation whose witness is a tie. `weak` is the verdict when ties are allowed."""

    weak: Verdict = field(kw_only=True)

    def evidence(self) -> list[str]:
        lines = [*super().evidence(), f"That is a tie. With ties allowed: {self.weak.extent}"]
        return lines + (self.weak.witness.lines() if self.weak.witness else [])

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"weak": self.weak.to_json()}


def check_properties(
    measure: Measure[Any] | str,
    n: int = DEFAULT_N,
    *,
    properties: Iterable[str] = PROPERTIES,
    prove: bool = True,
    effort: float = DEFAULT_EFFORT,
    machine_integers: bool = False,
    **execution: Any,
) -> Findings:
    """The verdict on each of the `properties` for a `measure`, or for the name of one.

    Every case of up to `n` items is checked. Unless `prove` is False, a property that holds is then
    proved for every n, or else searched at larger n, and all share the `effort`.
    `machine_integers` is as for a claim. The other options, `**execution`, are those of `check`.

    >>> found = check_properties("adjusted_rand", n=4, prove=False)
    >>> found["constant_baseline"].extent, found["triangle"].extent
    ('holds to n = 4', 'refuted at n = 4')
    """
    check_effort(effort)
    survey = Survey([measure], properties, machine_integers)
    verdicts = survey.needed(check_together(survey.claims, n, **execution))
    (findings,) = survey.findings(settle(verdicts, effort) if prove else verdicts)
    return findings


class Survey:
    """Some properties of some measures, as claims to be checked together.

    Each strict property comes with its weak form, which tells a tie from a true fall.
    """

    def __init__(
        self,
        measures: Iterable[Measure[Any] | str],
        properties: Iterable[str],
        machine_integers: bool = False,
    ) -> None:
        known = dict(zip(PROPERTIES, PROPERTIES, strict=True))
        given = [properties] if isinstance(properties, str) else properties
        chosen = {look_up("property", name, known) for name in given}
        self.names = [name for name in PROPERTIES if name in chosen]
        self.claims: list[Claim] = []
        self._rows: list[list[Claim]] = []
        self._weak: dict[Claim, Claim] = {}
        self._set_aside: dict[Claim, Verdict] = {}
        for measure in measures:
            strict, weak = measure_claims(measure), measure_claims(measure, strict=False)
            if machine_integers:
                strict, weak = map(with_machine_integers, (strict, weak))
            self._rows.append([strict[name] for name in self.names])
            self._weak |= {strict[name]: weak[name] for name in STRICT if name in chosen}
            self.claims += self._rows[-1]
        self.claims += self._weak.values()

    def needed(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """The verdicts on `claims`, without the weak forms of what no tie has refuted."""
        of = {verdict.claim: verdict for verdict in verdicts}
        for strict, weak in self._weak.items():
            if not self._is_tie(of[strict]):
                self._set_aside[weak] = of.pop(weak)
        return list(of.values())

    def in_two_rounds(self, decide: Callable[[list[Claim]], list[Verdict]]) -> list[Findings]:
        """The findings, where `decide` is given only those weak forms that a tie calls for."""
        strict = decide(list(flatten(self._rows)))
        weak = [self._weak[v.claim] for v in strict if self._is_tie(v)]
        return self.findings(strict + decide(weak))

    def _is_tie(self, verdict: Verdict) -> bool:
        weak, witness = self._weak.get(verdict.claim), verdict.witness
        return bool(weak and witness and weak(**witness.arguments))

    def findings(self, verdicts: Sequence[Verdict]) -> list[Findings]:
        """The `needed` verdicts, named, for each measure."""
        of = self._set_aside | {verdict.claim: verdict for verdict in verdicts}
        for strict, weak in self._weak.items():
            if self._is_tie(of[strict]):
                # If it was the search that met the tie, the weak form has only been enumerated.
                of[strict] = Tie(**vars(of[strict]), weak=of[weak])
        return [
            Findings(dict(zip(self.names, map(of.__getitem__, row), strict=True)))
            for row in self._rows
        ]


def checked_measure(measure: Measure[Any] | str) -> Measure[Any]:
    """The measure itself, or the one of this name."""
    chosen = look_up("measure", measure, MEASURES) if isinstance(measure, str) else measure
    if not isinstance(chosen, Measure):
        raise TypeError(f"{measure!r} is not a measure; register its formula with @exact.measure")
    # A float is refused here. Machine integers are for each claim to admit or not.
    what = f"the measure {chosen.name}"
    call_with_machine_integers(what, chosen, _ORDINARY_TABLE, undefined=None)
    return chosen


def measure_claims(measure: Measure[Any] | str, *, strict: bool = True) -> dict[str, Claim]:
    """Each of the `PROPERTIES` of a `measure` as a claim. Unless `strict`, a tie counts as better.

    >>> measure_claims("wallace")["symmetric"](Partition.parse("123"), Partition.parse("12|3"))
    False
    """
    chosen = checked_measure(measure)
    subject = _Subject(chosen, strict)
    domains = {
        "split_monotone": Moves(splitting=True),
        "merge_monotone": Moves(splitting=False),
        "vertical_collinearity": comparable,
    }
    arguments = value_source(chosen) + ("" if strict else ", strict=False")
    source = f"proofs_checks.measure_claims({arguments})"
    claims = {
        name: claim(
            id=f"{chosen.name}.{name}",
            symmetric=True,
            domain=domains.get(name),
            expression=f"{source}[{name!r}]",
        )(getattr(subject, name))
        for name in PROPERTIES
    }
    for name in () if strict else STRICT:
        statement = f"{claims[name].statement.removesuffix('.')}, ties being allowed."
        claims[name] = replace(claims[name], id=f"{claims[name].id}.weak", statement=statement)
    return claims


def _is_better(value: Exact, other: Exact, kind: str, strict: bool) -> bool:
    low, high = (value, other) if kind == "distance" else (other, value)
    return low < high if strict else low <= high


class _Subject:
    """A measure m, with a predicate for each property."""

    def __init__(self, measure: Measure[Any], strict: bool) -> None:
        self.m, self.strict = measure, strict
        self.levels = Levels(measure)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Subject, (self.m, self.strict)

    def symmetric(self, p: Partition, q: Partition) -> bool:
        """m(p, q) = m(q, p)."""
        return bool(self._noted("m(p, q)", p, q) == self._noted("m(q, p)", q, p))

    def maximal_agreement(self, p: Partition, q: Partition) -> bool:
        """Equal partitions of n items all get one value, and unequal ones a strictly worse one."""
        best, other = self._noted("m(p, p)", p, p), self._noted("m(p, q)", p, q)
        if p != q and not _is_better(best, other, self.m.kind, self.strict):
            return False
        return bool(self._noted("m(q, q)", q, q) == best)

    def triangle(self, p: Partition, q: Partition, r: Partition) -> bool:
        """d(p, r) ≤ d(p, q) + d(q, r)."""
        if self.m.kind != "distance" and self.m.range[1] is None:
            # The maximum is at least any one value, which mostly spares finding it.
            excess = self.m(p, q) + self.m(q, r) - self.m(p, r)
            bottom = Partition.bottom(q.n)
            for pair in (q, q), (bottom, bottom), (bottom, Partition.top(q.n)):
                value = self.m(*pair, undefined=None)
                if value is not None and excess <= value:
                    return True
        direct, detour = self._direct_and_through(p, q, r, "q")
        return direct <= detour

    def constant_baseline(self, a: Shape, b: Shape) -> bool:
        """The mean of m under permutation is one constant, whatever the block sizes."""
        mean = self.levels.baseline(a, b)
        assume(mean is not None)
        where, first = self.levels.first_baseline()
        exhibit(partitions=(Partition.from_shape(a), Partition.from_shape(b)))
        note("mean at these block sizes", mean)
        note(f"mean at block sizes {where}", first)
        return mean == first

    def split_monotone(self, reference: Partition, before: Partition, after: Partition) -> bool:
        """A split that parts no pair which the reference joins strictly improves m."""
        return self._improves(reference, before, after)

    def merge_monotone(self, reference: Partition, before: Partition, after: Partition) -> bool:
        """A merge of two blocks within one block of the reference strictly improves m."""
        return self._improves(reference, before, after)

    def horizontal_collinearity(self, p: Partition, q: Partition) -> bool:
        """d(p, q) = d(p, p ∧ q) + d(p ∧ q, q)."""
        direct, detour = self._direct_and_through(p, p & q, q, "the meet")
        return direct == detour

    def vertical_collinearity(self, p: Partition, q: Partition, r: Partition) -> bool:
        """d(p, r) = d(p, q) + d(q, r) whenever p ≤ q ≤ r."""
        direct, detour = self._direct_and_through(p, q, r, "q")
        return direct == detour

    def range(self, p: Partition, q: Partition) -> bool:
        """m lies in its declared range."""
        low, high = self.m.range
        if low is None and high is None:
            raise UndecidedError(NO_RANGE)
        value = self._noted("m(p, q)", p, q)
        note("declared range", self.m.range)
        return bool((low is None or low <= value) and (high is None or value <= high))

    def _noted(self, label: str, p: Partition, q: Partition) -> Any:
        value = self.m(p, q)
        note(label, value)
        return value

    def _improves(self, reference: Partition, before: Partition, after: Partition) -> bool:
        old = self._noted("m(reference, before)", reference, before)
        new = self._noted("m(reference, after)", reference, after)
        return _is_better(new, old, self.m.kind, self.strict)

    def _direct_and_through(
        self, start: Partition, stop: Partition, end: Partition, name: str
    ) -> tuple[Exact, Exact]:
        direct = self._distance(start, end)
        legs = self._distance(start, stop), self._distance(stop, end)
        detour = legs[0] + legs[1]
        if self.m.kind != "distance":
            note("d", lambda: f"{self._maximum(start)} − m")
        note("d direct", direct)
        note(f"d through {name}", detour)
        note("its two legs", legs)
        return direct, detour

    def _distance(self, p: Partition, q: Partition) -> Exact:
        value: Exact = self.m(p, q)
        return value if self.m.kind == "distance" else self._maximum(p) - value

    def _maximum(self, p: Partition) -> Exact:
        return self.levels.maximum(p.n) if self.m.range[1] is None else self.m.range[1]
