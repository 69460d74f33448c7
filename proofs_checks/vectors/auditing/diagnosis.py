"""Sorting failures into kinds, each with its likely cause."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import isfinite

from exact import Partition
from proofs_checks.vectors.auditing.alternatives import other_question
from proofs_checks.vectors.auditing.label_faults import MERGED, TRUNCATED, cut_input, damaged_labels
from proofs_checks.vectors.auditing.outcomes import NAN, PASS, WRONG, Finding, Outcome

# Single precision has 29 bits fewer; the default tolerance has 12 to spare, of which 5 stay.
_SINGLE_OVER_DOUBLE = 2.0**22
# Below this many items not even N⁴ passes 31 bits.
_LEAST_N_TO_OVERFLOW = 216
_GROSS = 1e-4
_ARITHMETIC_ERRORS = ("overflow", "domain", "division", "too large", "negative")
# Whether the system refuses the memory or the audit does depends on the machine.
_NO_MEMORY = re.compile("MemoryError|bad_alloc|cannot allocate|out of memory", re.IGNORECASE)
_PLAIN_EXPLANATIONS = {
    WRONG: "The error is beyond the tolerance, and fits no known fault.",
    NAN: "The value is defined, and the answer is NaN.",
    "exception": "The value is defined, and the answer is an error.",
    "exit": "The process ended without an answer.",
    "crash": "The process was killed by a signal.",
    "hang": "No answer came in time. If it is only slow, raise --timeout.",
    "out of memory": "It needs more memory than it was given. Raise --max-memory, "
    "or leave out the large cases with --max-items.",
    "missing": "There is no result. Answer a case that it cannot take with an error, "
    "or choose the suites with --suite.",
    "not a number": "The result is not one number.",
    "not run": "These were left out after repeated hangs or crashes.",
}
KINDS = (
    *(f"another {what}" for what in ("measure", "normalisation", "option", "base", "sign")),
    *("swapped arguments", "mixed bases", TRUNCATED, MERGED, "label values", "clipped range"),
    *("rounded output", "float32", "int32 overflow", "int64 overflow", "cancellation"),
    *_PLAIN_EXPLANATIONS,
)


def diagnose(
    outcomes: Sequence[Outcome], is_waived: Callable[[str, Outcome], bool]
) -> list[Finding]:
    """Put each failure in one finding. The more specific causes get the first pick.

    The waived failures of a cause make a finding of their own. Neither part is one unless it has
    a witness; its failures then go on to the plainer causes.
    """
    left = sorted((o for o in outcomes if o.has_failed), key=lambda outcome: outcome.order)
    findings: list[Finding] = []
    for explain in _EXPLAINERS:
        for cause in list(explain(left, outcomes)) if left else ():
            shows = partial(_shows_only, cause, tuple(findings))
            for waived in False, True:
                part = [o for o in left if is_waived(cause.kind, o) == waived]
                if witness := next(filter(cause.shows, part), None):
                    others = (o for o in part if cause.also_explains(o) or cause.shows(o))
                    taken = dict.fromkeys([witness, *others])
                    findings.append(
                        replace(cause, shows=shows, failures=[*taken], is_waived=waived)
                    )
                    left = [outcome for outcome in left if outcome not in taken]
    return findings


def _shows_only(cause: Finding, earlier: Sequence[Finding], outcome: Outcome) -> bool:
    return (
        outcome.has_failed and cause.shows(outcome) and not any(f.shows(outcome) for f in earlier)
    )


def _has_plain_errors(left: list[Outcome]) -> bool:
    """Whether it is wrong on the simplest inputs too, so that awkward ones are not to blame."""
    simplest = (o for o in left if o.case.suite in ("small", "degenerate"))
    return any(o.symptom == WRONG and o.error > _GROSS for o in simplest)


def _damaged_labels(left: list[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    if not _has_plain_errors(left):
        awkward = (o for o in outcomes if o.case.suite == "labels")
        yield from damaged_labels([o for o in awkward if o in left or not o.has_failed])


def _label_values(left: list[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    def shows(o: Outcome) -> bool:
        if o.symptom != WRONG or o.case.suite != "labels" or o.error <= _GROSS:
            return False
        return any(repr(x) != repr(list(Partition.from_labels(x).labels)) for x in o.case.lists())

    if not _has_plain_errors(left):
        explanation = "The answer depends on what the labels are, and not only on which are equal."
        yield Finding("label values", explanation, shows)


def _clipping(left: list[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    """A clip is a bound that no answer passes, and that is given for the true values past it."""

    def clip(sign: int, side: str) -> Iterator[Finding]:
        bound = sign * max(sign * o.answer.value for o in answered)

        def is_beyond(o: Outcome) -> bool:
            return isfinite(o.error) and sign * ((o.expected.double or 0) - bound) > 0

        def is_clipped(o: Outcome) -> bool:
            return is_beyond(o) and o.answer.value == bound

        if 2 * sum(map(is_clipped, left)) > sum(map(is_beyond, left)):
            explanation = f"True values {side} {bound:g} are answered with {bound:g}."
            yield Finding(
                "clipped range",
                explanation,
                lambda o: is_clipped(o) and o.error > _GROSS,
                is_clipped,
            )

    answered = [o for o in outcomes if o.expected.status == "defined" and isfinite(o.error)]
    if len({o.answer.value for o in answered if o.symptom == PASS}) > 1:
        yield from (*clip(1, "above"), *clip(-1, "below"))


def _precision(left: list[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    def is_slight(o: Outcome) -> bool:
        return o.symptom == WRONG and o.error <= _SINGLE_OVER_DOUBLE * (o.expected.tolerance or 0)

    wrong = [o for o in left if o.symptom == WRONG and isfinite(o.error)]
    benign = [o for o in wrong if not _cancels(o)]
    for digits in range(2, 13):
        is_rounded = partial(_is_rounded, digits=digits)
        if len(benign) > 2 and all(map(is_rounded, benign)):
            yield Finding(
                "rounded output", f"Only {digits} digits are given; print 17.", is_rounded
            )
            return
    if 2 * sum(map(is_slight, benign)) > len(benign):
        yield Finding(
            "float32",
            "The errors are those of single precision: a float32 is used somewhere.",
            # Of errors that come from single precision, some use up most of its last place.
            lambda o: is_slight(o) and not _cancels(o) and o.ulps > 2**25,
            lambda o: is_slight(o) or _cancels(o),
        )


def _is_rounded(outcome: Outcome, digits: int) -> bool:
    value = outcome.answer.value
    is_short = value in (round(value, digits), float(f"{value:.{digits}g}"))
    return (
        isfinite(value) and is_short and outcome.error <= 10.0 ** (1 - digits) * max(1, abs(value))
    )


def _overflow(left: list[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    def is_aimed(o: Outcome) -> bool:
        return _could_be_overflow(o) and any(flag.startswith("overflow") for flag in o.case.flags)

    def is_large(o: Outcome) -> bool:
        return o.case.n >= _LEAST_N_TO_OVERFLOW and (bits == 32 or not _is_safe_in_64_bits(o))

    small = (o for o in left if o.case.n < _LEAST_N_TO_OVERFLOW and o.symptom == WRONG)
    if any(map(_could_be_overflow, small)):
        return
    bits = 32 if any(map(_is_safe_in_64_bits, filter(is_aimed, left))) else 64
    yield Finding(
        f"int{bits} overflow",
        f"Small inputs pass, and it fails once a count or a product passes {bits} bits.",
        lambda o: is_large(o) and is_aimed(o),
        # An overflow in a minor term leaves only a slight error.
        lambda o: is_large(o) and (o.symptom == WRONG or _could_be_overflow(o)),
    )


def _could_be_overflow(outcome: Outcome) -> bool:
    if outcome.symptom in ("exception", "exit"):
        return any(word in outcome.answer.detail.lower() for word in _ARITHMETIC_ERRORS)
    is_gross = outcome.error > _GROSS * max(1, abs(outcome.expected.double or 0))
    return outcome.symptom in (WRONG, NAN) and is_gross


def _is_safe_in_64_bits(outcome: Outcome) -> bool:
    """Whether even the product of two counts of ordered pairs fits."""
    pairs = outcome.case.table.pairs
    return outcome.case.n**4 < 2**63 or 4 * pairs.total * (pairs.in_a + pairs.in_b) < 2**63


def _cancels(outcome: Outcome) -> bool:
    return outcome.symptom == WRONG and "cancellation" in outcome.case.flags


def _cancellation(left: list[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    if not any(o.symptom == WRONG and o.case.n < _LEAST_N_TO_OVERFLOW for o in left):
        cause = "a difference of nearly equal terms, which the textbook formula keeps"
        yield Finding("cancellation", f"Digits are lost in {cause}.", _cancels)


def _plain_cause(outcome: Outcome) -> tuple[str, str]:
    kind, detail = outcome.symptom, outcome.answer.detail
    name, colon, _ = detail.partition(":")
    if _NO_MEMORY.search(detail):
        kind = "out of memory"
    elif kind == "exception" and colon and name.isidentifier():
        return kind, f"The value is defined, and the answer is {name}."
    return kind, _PLAIN_EXPLANATIONS[kind]


def _rest(left: list[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    for cause in dict.fromkeys(map(_plain_cause, left)):
        yield Finding(*cause, partial(lambda cause, o: _plain_cause(o) == cause, cause))


_EXPLAINERS = (
    other_question,
    _damaged_labels,
    cut_input,
    _clipping,
    _precision,
    _label_values,
    _overflow,
    _cancellation,
    _rest,
)
