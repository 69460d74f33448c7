"""The exact minimum and maximum of an expression over a domain, for each n."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial, reduce, wraps
from itertools import islice
from operator import gt, index, lt
from typing import Any

import numpy as np

import exact
from exact import MEASURES, Measure, Partition, TooLargeError, UndecidedError, UndefinedError
from exact.expression import Opaque
from exact.expression.reading import as_number
from exact.names import look_up
from exact.numbers import Exact, as_exact
from exact.terms import Unsupported
from exact.watching.watch import Stop
from proofs_checks.claims.domains import Case, Domain, Task
from proofs_checks.claims.evidence import Skipped
from proofs_checks.claims.members import WithMembers
from proofs_checks.claims.predicates import read_predicate
from proofs_checks.claims.statements import Claim, claim
from proofs_checks.engine.arrays.candidates import Candidates, candidates
from proofs_checks.engine.evaluation import arguments_of
from proofs_checks.engine.progress import Progress, reporting
from proofs_checks.engine.skipping import NO_SKIP, is_about_the_case
from proofs_checks.engine.symmetry import asymmetry, by_orbit, trial_at
from proofs_checks.engine.watching.watch import Watch
from proofs_checks.results.value_text import value_source, value_text
from proofs_checks.results.verdict import MACHINE_INTEGERS

__all__ = ["Extremes", "extremes"]

MAX_PLACES = 1000
_OF_ONE_PARTITION = (exact.size, exact.rank, exact.entropy, exact.logical_entropy, exact.cosize)


@dataclass(frozen=True)
class Extremes:
    """The least and the greatest value at one n; see `extremes` for an example.

    Attributes:
        minimum, maximum: The exact values.
        argmin, argmax: The arguments that attain them: the first 1,000, in the order of the search.
        minimum_count, maximum_count: How many cases attain them. A run by orbits leaves most
            relabellings out.
    """

    minimum: Exact
    maximum: Exact
    argmin: tuple[Case, ...] = field(repr=False)
    argmax: tuple[Case, ...] = field(repr=False)
    minimum_count: int = field(repr=False)
    maximum_count: int = field(repr=False)

    def __str__(self) -> str:
        low = _attained(self.minimum, self.argmin[0], self.minimum_count)
        return (
            f"minimum {low}; maximum {_attained(self.maximum, self.argmax[0], self.maximum_count)}"
        )


class ExtremesBySize(dict[int, Extremes]):
    """The extremes for each n at which the expression has a value."""

    remark = ""
    """What the values rest on, besides the cases that ran."""

    def __repr__(self) -> str:
        lines = [f"n = {n}: {found}" for n, found in self.items()] or ["no case has a value"]
        return "\n".join(filter(None, [*lines, self.remark]))


class _Record:
    """The best value so far, and where it was seen."""

    def __init__(self, is_better: Callable[[Exact, Exact], bool]) -> None:
        self._is_better = is_better
        self.value: Exact = 0
        self.places: list[Case] = []
        self.count = 0

    def offer(self, value: Exact, cases: Iterable[Case], count: int = 1) -> None:
        if not self.count or self._is_better(value, self.value):
            self.value, self.places, self.count = value, [], 0
        elif value != self.value:
            return
        self.count += count
        self.places += islice(cases, MAX_PLACES - len(self.places))

    def choose(self, found: Candidates) -> None:
        if values := [value for value in found.values if value is not None]:
            best = reduce(lambda old, new: new if self._is_better(new, old) else old, values)
            is_best = np.array([value == best for value in found.values])
            places = found.places[is_best[found.which]].tolist()
            self.offer(best, map(found.case, places), len(places))


def extremes(
    expression: Callable[..., Any] | str,
    n: int | None = None,
    *,
    symmetric: bool | None = None,
    domain: Domain | None = None,
    progress: bool = True,
) -> Mapping[int, Extremes]:
    """The least and the greatest value of an expression, for each size to n.

    Cases are skipped as by `check`, and any other UndefinedError is raised.

    Args:
        expression: A measure or its name, a function of one partition such as `exact.entropy`, or a
            function annotated like a claim. `@claim` may give it a domain and other traits.
        n: The largest size.
        symmetric: True runs an opaque function on one case of each orbit, as one that can be read
            is run anyway, and is tried as for a claim. False runs every labelled case.
        domain: As for `claim`.
        progress: Whether a long run shows its progress on standard error.

    >>> import exact
    >>> print(extremes(exact.adjusted_rand, n=4)[4])
    minimum -1/2 ≈ -0.500000 at (12|34, 13|24); maximum 1 at (1234, 1234) and 4 more
    """
    subject, _, remark = subject_of(expression, symmetric, domain)
    largest = subject.default_n if n is None else index(n)
    if largest < 1:
        raise ValueError(f"n must be at least 1, not {n}")
    if largest > subject.domain.limit:
        raise TooLargeError(f"n = {n} is too large: this domain goes to n = {subject.domain.limit}")
    found = extremes_to(largest, subject, progress)
    found.remark = remark
    return found


def subject_of(
    expression: Callable[..., Any] | str,
    symmetric: bool | None,
    domain: Domain | None,
    guarded: Callable[[Any], Callable[..., Any]] = lambda function: function,
) -> tuple[Claim, Callable[..., Any], str]:
    """The expression as a claim that gives numbers; as a plain function; and what it rests on."""
    if not isinstance(expression, Claim):
        function, source = _annotated(expression)
        is_symmetric = bool(source) if symmetric is None else symmetric
        subject = claim(symmetric=is_symmetric, domain=domain, expression=source)(function)
    elif symmetric is None and domain is None:
        subject, function = expression, expression.predicate
    else:
        raise TypeError(f"{expression.id} is a claim, so give symmetric= and domain= to @claim")
    has_more = subject.parameters or subject.over or type(subject.domain) is WithMembers
    if subject.domain.is_fixed or has_more:
        raise TypeError("annotate each parameter as Partition, Table, Shape or `n: int`")
    machine_integers = subject.machine_integers
    remarks = [MACHINE_INTEGERS] * machine_integers
    reading = read_predicate(guarded(function), subject.domain, {}, as_number)
    if not isinstance(reading, Opaque):
        cases = by_orbit(subject.domain) if symmetric is None else subject.domain
        subject = replace(subject, predicate=guarded(function), domain=cases, read_as=reading)
    else:
        subject = replace(subject, predicate=guarded(_watched(function, machine_integers)))
        if subject.domain.symmetry_trial_n and not subject.expression:
            opaque = f"The function is opaque: {reading.reason}."
            remarks.insert(0, f"{opaque} This rests on its declared symmetry.")
    return subject, guarded(function), " ".join(remarks)


def extremes_to(largest: int, subject: Claim, progress: bool) -> ExtremesBySize:
    """The extremes of what `subject_of` has made, for each size that has a value."""
    found = ExtremesBySize()
    with reporting(progress) as show:
        for size in range(1, largest + 1):
            if subject.read_as is None:
                _try_symmetry(subject, size, len(found))
            if at_size := _extremes_at(
                subject, size, lambda step: show(step._replace(claims=(subject.id,)))
            ):
                found[size] = at_size
    return found


def _watched(function: Callable[..., Any], machine_integers: bool) -> Callable[..., Any]:
    """The function, but a float on the way to its value is an error."""

    @wraps(function)
    def call(*leading: Any, **by_name: Any) -> Any:
        watch = Watch()
        watch.machine_integers = machine_integers
        try:
            return watch.call(function, *leading, **by_name)
        except Stop as stop:
            raise TypeError(str(stop)) from None

    return call


def _try_symmetry(subject: Claim, n: int, sizes_with_cases: int) -> None:
    if trial := trial_at(subject.domain, n, sizes_with_cases):
        for task in [None] if trial == "symmetry" else subject.domain.tasks(n):
            if words := asymmetry(subject.domain, partial(value_at, subject), trial, n, task):
                raise ValueError(words)


def _extremes_at(subject: Claim, n: int, show: Callable[[Progress], None]) -> Extremes | None:
    low, high = records = _Record(lt), _Record(gt)
    for done, task in enumerate(tasks := subject.domain.tasks(n)):
        show(Progress(n, done, len(tasks)))
        in_task = _at_once(subject, n, task) or _one_by_one(subject, n, task)
        for record, part in zip(records, in_task, strict=True):
            if part.count:
                record.offer(part.value, part.places, part.count)
    if not low.count:
        return None
    places = tuple(low.places), tuple(high.places)
    return Extremes(low.value, high.value, *places, low.count, high.count)


def _at_once(subject: Claim, n: int, task: Task) -> tuple[_Record, _Record] | None:
    """The extremes of a task from arrays, if the plain call confirms them."""
    if subject.read_as is None:
        return None
    records = _Record(lt), _Record(gt)
    try:
        for found in candidates(subject, n, task, partial(value_at, subject)):
            for record in records:
                record.choose(found)
    except (NotImplementedError, Unsupported, UndecidedError):
        return None
    for record in records:
        if record.count:
            if (value := value_at(subject, record.places[0])) is None or value != record.value:
                return None
            record.value = value  # In the type that the function gives.
    return records


def _one_by_one(subject: Claim, n: int, task: Task) -> tuple[_Record, _Record]:
    records = _Record(lt), _Record(gt)
    for case in subject.domain.cases(n, task):
        if (value := value_at(subject, case)) is not None:
            for record in records:
                record.offer(value, [case])
    return records


def value_at(subject: Claim, case: Case) -> Exact | None:
    """The value on one case, or None if that is skipped."""
    (arguments,) = arguments_of(subject, case)
    leading, by_name = subject.split(arguments)
    try:
        return as_exact(subject(*leading.values(), **by_name), subject.id)
    except Skipped:
        return None
    except UndefinedError as error:
        if is_about_the_case(error, case):
            return None
        raise UndefinedError(f"{error}, at {_place(case)}; {NO_SKIP}") from error


def _annotated(expression: Callable[..., Any] | str) -> tuple[Callable[..., Any], str]:
    """A function whose annotations give its domain. Partlab's own get those, and their source."""
    chosen = look_up("measure", expression, MEASURES) if isinstance(expression, str) else expression

    def of_a_pair(p: Partition, q: Partition, /) -> Any:
        return chosen(p, q)

    def of_one(p: Partition, /) -> Any:
        return chosen(p)

    if not isinstance(chosen, Measure) and chosen not in _OF_ONE_PARTITION:
        return chosen, ""
    function = of_a_pair if isinstance(chosen, Measure) else of_one
    function.__name__ = chosen.name if isinstance(chosen, Measure) else chosen.__name__
    return function, value_source(chosen)


def _attained(value: Exact, first: Case, count: int) -> str:
    more = f" and {count - 1:,} more" if count > 1 else ""
    return f"{value_text(value)} at {_place(first)}{more}"


def _place(case: Case) -> str:
    return value_text(case if len(case) > 1 else case[0])
