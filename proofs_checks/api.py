"""`check` and `prove`, which take a claim, a predicate or an id, with or without parameters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeAlias, Unpack, cast, overload

from exact.names import look_up
from proofs_checks.analyses.sweeps import Sweep, sweep
from proofs_checks.catalogue import catalogue
from proofs_checks.certificates.theorems import Theorem
from proofs_checks.checking import check_together
from proofs_checks.claims.parameters import has_no_range
from proofs_checks.claims.statements import Claim, as_claim
from proofs_checks.engine.sampling import Sample
from proofs_checks.engine.search import Execution
from proofs_checks.proving import DEFAULT_EFFORT, check_effort, settle
from proofs_checks.results.verdict import Verdict

__all__ = ["check", "prove"]

Stated: TypeAlias = Claim | Callable[..., object] | str
Grid: TypeAlias = Mapping[str, Iterable[object]]


class _Decider(Protocol):
    """For type checkers: with `params` the result is a sweep, and otherwise a verdict."""

    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, statement: Stated, n: int | None = None, *, params: Grid, **options: object
    ) -> Sweep: ...
    @overload
    def __call__(self, statement: Stated, n: int | None = None, **options: object) -> Verdict: ...


def _decider(function: Callable[..., Verdict | Sweep]) -> _Decider:
    return cast(_Decider, function)


@_decider
def check(
    statement: Stated,
    n: int | None = None,
    *,
    params: Grid | None = None,
    bisect: int = 0,
    random: int = 0,
    random_n: int | None = None,
    seed: int = 0,
    progress: bool = True,
    **execution: Unpack[Execution],
) -> Verdict | Sweep:
    """Check a claim on every case of size 1 to n, and stop at a smallest counterexample.

    Args:
        statement: A claim, a bare predicate, or an id of the catalogue.
        n: The largest size. The default depends on the claim's domain.
        params: Values for further parameters, such as {"alpha": [1, 2]}. The result is then a
            `Sweep`, with a verdict for each.
        bisect: How many times to halve each interval of `params` across which the verdict changes.
        random: Go on to about so many random cases. The verdict is then `refuted` or `undecided`.
        random_n: The largest size of a random case.
        seed: The same seed gives the same random cases.
        progress: Whether a long run shows its progress on standard error.
        **execution: How the search is run. `time_limit`: the seconds after which it is undecided.
            `jobs`: the number of processes, or None for all cores once the work proves large.
            `executor`: a `concurrent.futures.Executor` in their place. `checkpoint`: a file that
            keeps finished work, to resume from.

    >>> from exact import Partition
    >>> def order_is_total(p: Partition, q: Partition) -> bool:
    ...     return p <= q or q <= p
    >>> verdict = check(order_is_total, n=6)
    >>> verdict.status, verdict.n, verdict.witness.partitions
    ('refuted', 3, (Partition.parse('12|3'), Partition.parse('13|2')))
    """
    sample = Sample(random, random_n, seed) if random else None

    def run(claims: Sequence[Claim]) -> list[Verdict]:
        return check_together(claims, n, sample, progress=progress, **execution)

    return _decide(statement, params, bisect, run)


@_decider
def prove(
    statement: Stated,
    n: int | None = None,
    *,
    effort: float = DEFAULT_EFFORT,
    using: Iterable[Stated | Verdict] = (),
    params: Grid | None = None,
    bisect: int = 0,
    progress: bool = True,
    **execution: Unpack[Execution],
) -> Verdict | Sweep:
    """Check the small cases, then seek a proof for every n, and then a larger counterexample.

    Args:
        statement: A claim, a bare predicate, or an id of the catalogue.
        n: The largest size that is enumerated. The default depends on the claim's domain.
        effort: Bounds what follows the enumeration, in steps, so that a run repeats. A unit is
            about a CPU second.
        using: Lemmas: claims, which are proved first and in turn, or verdicts that are proved for
            every n. Their proofs go into the certificate. One without a proof is left out, and the
            `reason` says so.
        params: Values of parameters, as in `check`. Each gets a verdict, and they share the effort.
        bisect: How often to halve each interval between a value that is refuted and one that is
            not. Each halving has the whole effort.
        progress: Whether a long run shows its progress on standard error.
        **execution: `time_limit`, `jobs`, `executor` and `checkpoint`, as in `check`. They govern
            the enumeration alone.

    >>> def is_small(n: int) -> bool:
    ...     return n < 5
    >>> prove(is_small).extent
    'refuted at n = 5'
    """
    check_effort(effort)
    lemmas, remark = _lemmas(using, effort, progress)

    def run(claims: Sequence[Claim]) -> list[Verdict]:
        checked = check_together(claims, n, progress=progress, **execution)
        return [
            replace(verdict, reason=f"{verdict.reason} {remark}".strip())
            if verdict.status == "holds"
            else verdict
            for verdict in settle(checked, effort, progress, lemmas)
        ]

    return _decide(statement, params, bisect, run)


def _lemmas(
    using: Iterable[Stated | Verdict], effort: float, progress: bool
) -> tuple[list[Theorem], str]:
    """The lemmas that have a proof, and a sentence on each of the others."""
    if isinstance(using, str | Verdict) or callable(using):
        using = [using]
    proved: list[Verdict] = []
    remarks = []
    for lemma in using:
        if not isinstance(lemma, Verdict):
            lemma = prove(lemma, effort=effort, using=proved, progress=progress)
        if lemma.every_n:
            proved.append(lemma)
        else:
            remarks.append(f"The lemma {lemma.id} has no proof for every n: {lemma.extent}.")
    theorems = [x.certificate for x in proved if isinstance(x.certificate, Theorem)]
    return theorems, " ".join(remarks)


def _decide(
    statement: Stated,
    params: Grid | None,
    bisect: int,
    run: Callable[[Sequence[Claim]], list[Verdict]],
) -> Verdict | Sweep:
    # Ctrl-C can cut short the restoring of a context variable, such as numpy's error settings.
    in_context: Callable[..., list[Verdict]] = copy_context().run
    run = partial(in_context, run)
    if isinstance(statement, str):
        statement = look_up("claim", statement, catalogue())
    if params is not None:
        return sweep(statement, params, bisect, run)
    if bisect:
        raise TypeError("bisect= needs params=, such as params={'alpha': [1, 2]}")
    claim = as_claim(statement)
    if fault := has_no_range(claim):
        raise TypeError(fault)
    return run([claim])[0]
