"""Which measures are at most which others, on all pairs of partitions."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations
from random import Random
from typing import Any, Unpack

from exact import MEASURES, Measure, Partition, Table
from exact.budget import Budget, at_most
from proofs_checks.analyses.measure_properties import DEFAULT_N, checked_measure
from proofs_checks.checking import check_together
from proofs_checks.claims.domains import Partitions
from proofs_checks.claims.evidence import note
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.evaluation import NoOutcome, replay
from proofs_checks.engine.falsify.falsify import falsify, refuted
from proofs_checks.engine.falsify.joints import Joint
from proofs_checks.engine.falsify.meter import Meter
from proofs_checks.engine.falsify.moves import any_size, random_joint
from proofs_checks.engine.falsify.spaces import JointSpace
from proofs_checks.engine.falsify.trials import Trials
from proofs_checks.engine.progress import Progress, reporting
from proofs_checks.engine.search import Execution
from proofs_checks.proving import LEAST_PROOF_EFFORT, check_effort, with_proof
from proofs_checks.results.atlas import Atlas, Question
from proofs_checks.results.value_text import value_source
from proofs_checks.results.verdict import Verdict

__all__ = ["Atlas", "atlas"]

ATLAS_EFFORT = 20
_TABLES_PER_EFFORT, _LARGEST_TABLE = 120, 400
_STEPS_OF_A_CASE = 300_000
# Shares of the effort, for the questions that a first try at a proof leaves open.
_LONGER_PROOFS, _SEARCHES = 0.75, 0.4
_SHARE_IF_IMPLIED = 0.2


def atlas(
    measures: Iterable[Measure[Any] | str] = (),
    n: int = DEFAULT_N,
    *,
    effort: float = ATLAS_EFFORT,
    progress: bool = True,
    **execution: Unpack[Execution],
) -> Atlas:
    """For each two measures A and B, the verdict on A(p, q) ≤ B(p, q) wherever both are defined.

    Args:
        measures: Measures or their names. By default they are the similarities whose best value is
            1, and a single measure is placed among those.
        n: Every pair of up to so many items is checked.
        effort: Bounds the longer proofs and the search of larger cases, for all the questions.
        progress, **execution: As for `check`.

    >>> found = atlas(["dice", "jaccard", "sokal_sneath_2"], n=4, effort=0)
    >>> found["jaccard"]["dice"].extent, found["dice"]["jaccard"].extent
    ('proved for every n', 'refuted at n = 3')
    >>> found.covers
    [('jaccard', 'dice'), ('sokal_sneath_2', 'jaccard')]
    """
    check_effort(effort)
    questions = Questions(measures)
    verdicts = check_together(questions.claims, n, progress=progress, **execution)
    with reporting(progress) as show:
        questions.settle_in_place(verdicts, effort, show)
    return questions.atlas(verdicts)


def _at_most(a: Measure[Any], b: Measure[Any]) -> Claim:
    labels = f"{a.name}(p, q)", f"{b.name}(p, q)"

    def is_at_most(p: Partition, q: Partition) -> bool:
        x, y = a(p, q), b(p, q)
        note(labels[0], x)
        note(labels[1], y)
        return bool(x <= y)

    return Claim(
        is_at_most,
        id=f"{a.name} ≤ {b.name}",
        statement=f"{labels[0]} ≤ {labels[1]}, where both are defined.",
        domain=Partitions(True, 2),
        expression=f"(lambda p, q: {value_source(a)}(p, q) <= {value_source(b)}(p, q))",
    )


class Questions:
    """A ≤ B for each two of some measures, as claims to be checked together."""

    def __init__(self, measures: Iterable[Measure[Any] | str]) -> None:
        given = [measures] if isinstance(measures, str | Measure) else measures
        chosen = list(dict.fromkeys(map(checked_measure, given)))
        if len(chosen) < 2:
            usual = (m for m in MEASURES.values() if m.is_built_in and m not in chosen)
            chosen += [m for m in usual if m.kind == "similarity" and m.range[1] == 1]
        self._measures = {m.name: m for m in chosen}
        if len(self._measures) < len(chosen):
            raise ValueError("two of the measures have the same name")
        self._places = {pair: i for i, pair in enumerate(permutations(self._measures, 2))}
        self.claims = [_at_most(a, b) for a, b in permutations(chosen, 2)]

    def atlas(self, verdicts: Sequence[Verdict]) -> Atlas:
        """The verdicts on `claims`, by their two measures."""
        return Atlas({question: verdicts[place] for question, place in self._places.items()})

    def settle_in_place(
        self, verdicts: list[Verdict], effort: float, show: Callable[[Progress], None]
    ) -> None:
        """Take each `holds` as far as it goes. An interruption leaves what was found."""
        self._verdicts, self._show = verdicts, show
        self._try_tables(effort)
        self._enumerated = {question: self[question] for question in self._open()}
        for question in self._in_turn("proofs"):
            self._prove(question, 0)
        share = effort / max(4, len(self._open()))
        for question in self._in_turn("longer proofs"):
            if _LONGER_PROOFS * share > LEAST_PROOF_EFFORT:
                self._prove(question, _LONGER_PROOFS * share)
        for question in self._in_turn("larger cases"):
            # If its links are true, it can fail only where a measure between them is undefined.
            part = _SHARE_IF_IMPLIED if self._between(question) else 1
            self[question] = falsify(self[question], _SEARCHES * share * part)
            self._pass_on(self[question])

    def __getitem__(self, question: Question) -> Verdict:
        return self._verdicts[self._places[question]]

    def __setitem__(self, question: Question, verdict: Verdict) -> None:
        self._verdicts[self._places[question]] = verdict

    def _open(self) -> list[Question]:
        return [question for question in self._places if self[question].status == "holds"]

    def _between(self, question: Question) -> list[str]:
        a, c = question
        others = (b for b in self._measures if b not in question)
        return [b for b in others if {self[a, b].status, self[b, c].status} <= {"holds", "proved"}]

    def _in_turn(self, stage: str) -> Iterable[Question]:
        """The open questions, each after those that would imply it."""
        ordered = sorted(self._open(), key=lambda question: len(self._between(question)))
        for done, question in enumerate(ordered):
            if self[question].status == "holds":
                self._show(Progress(0, done, len(ordered), None, (self[question].id,), stage))
                yield question

    def _prove(self, question: Question, effort: float) -> None:
        """With A ≤ B and B ≤ C as lemmas, only the cases in which B is undefined need work.

        They make a longer certificate, so a quick proof without them comes first.
        """
        (a, c), verdict = question, self._enumerated[question]
        chains = ([self[a, b].certificate, self[b, c].certificate] for b in self._between(question))
        lemmas: Sequence[Any] = next((chain for chain in chains if all(chain)), ())
        self[question] = with_proof(verdict, 0 if lemmas else effort)
        if lemmas and not self[question].every_n:
            self[question] = with_proof(verdict, effort, lemmas)

    def _try_tables(self, effort: float) -> None:
        """One value of each measure on a table serves all its questions. Floats only select."""
        rng, questions, meter = Random(0), self._open(), Meter(1)
        count = int(_TABLES_PER_EFFORT * effort)
        sizes = sorted(DEFAULT_N + any_size(rng, _LARGEST_TABLE) for _ in range(count))
        with meter:
            for done, n in enumerate(sizes):
                if not questions:
                    break
                self._show(Progress(n, done, count, stage="random tables"))
                joint = random_joint(rng, 2, n)
                table = joint.table(joint.column(0), joint.column(1))
                names = dict.fromkeys(name for question in questions for name in question)
                runs = {x: meter.run(partial(_rough, self._measures[x], table)) for x in names}
                for a, b in list(questions):
                    (x, is_slow), (y, is_slow_too) = runs[a], runs[b]
                    is_above = x is not None and y is not None and x > y
                    if is_slow or is_slow_too or (is_above and self._refute((a, b), joint, meter)):
                        questions.remove((a, b))

    def _refute(self, question: Question, joint: Joint, meter: Meter) -> bool:
        verdict = self[question]
        space = JointSpace(verdict.claim, verdict.claim.domain)
        trials = Trials(verdict.claim, space, verdict.n or 0, meter)
        with at_most(_STEPS_OF_A_CASE):
            trials.run(joint)
            trials.shrink()
        if (found := refuted(verdict, trials, "found by a search of larger cases")) is not None:
            self[question] = found
        return found is not None

    def _pass_on(self, verdict: Verdict) -> None:
        """A case that refutes A ≤ C refutes A ≤ B or B ≤ C, wherever B is defined."""
        if verdict.witness is None:
            return
        for question in self._open():
            with at_most(_STEPS_OF_A_CASE), suppress(NoOutcome):
                witness = replay(self[question].claim, verdict.witness.arguments)
                self[question] = replace(
                    self[question],
                    status="refuted",
                    n=verdict.n,
                    witness=witness,
                    reason=verdict.reason,
                    sampled=verdict.sampled,
                )


def _rough(measure: Measure[Any], table: Table, budget: Budget) -> float | None:
    """What goes wrong here is met again, and reported, by the search for its own questions."""
    budget.spend(500)
    with suppress(Exception):
        return float(measure(table))
    return None
