"""Whether wrong answers are the right answers to another question."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from math import comb, isclose, isfinite, log

from exact import MEASURES
from exact.measures.units import NATS
from proofs_checks.vectors.auditing.outcomes import NAN, WRONG, Finding, Outcome
from proofs_checks.vectors.references import reference
from proofs_checks.vectors.settings import Setting

# Loose enough that a fit is seen through single precision.
_CLOSE = 1e-5
_SAMPLE = 60
_LEAST_EVIDENCE = 3
_MAX_N = 1000
_RESCALINGS: dict[str, tuple[str, Callable[[float, int], float]]] = {
    "the true ones negated": ("another sign", lambda x, n: -x),
    "1 minus the true ones": ("another sign", lambda x, n: 1 - x),
    "the true ones over N": ("another normalisation", lambda x, n: x / n),
    "the true ones over 2N": ("another normalisation", lambda x, n: x / (2 * n)),
    "the true ones over N²": ("another normalisation", lambda x, n: x / n**2),
    "the true ones over log N": ("another normalisation", lambda x, n: x / log(n)),
    "the true ones over N(N − 1)/2": ("another normalisation", lambda x, n: x / comb(n, 2)),
}


def other_question(left: Sequence[Outcome], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    """Another setting, measure or scale that gives the answers on small, plain cases."""
    plain = [
        outcome
        for outcome in outcomes
        if 1 < outcome.case.n <= _MAX_N
        and outcome.expected.status == "defined"
        and isfinite(outcome.answer.value)
        and outcome.case.suite != "labels"
        and "overflow_32" not in outcome.case.flags
    ]
    wrong = [o for o in plain if o.symptom == WRONG and not _fits(o, o.expected.double)]
    if not wrong:
        return
    sample = [*_spread(wrong), *_spread(plain)]
    for other in _other_settings(wrong[0].setting):
        if _gives(other, sample, min(_LEAST_EVIDENCE, len(wrong))):
            yield _describe(wrong[0].setting, other)
            return
    if len(wrong) >= _LEAST_EVIDENCE and (rescaled := _rescaling(sample)):
        yield rescaled


def _spread(outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
    return outcomes[:: len(outcomes) // _SAMPLE + 1]


def _fits(outcome: Outcome, value: float | None) -> bool:
    return value is not None and isclose(
        outcome.answer.value, value, rel_tol=_CLOSE, abs_tol=_CLOSE
    )


def _is_due_to(outcome: Outcome, value: float | None, tolerance: float | None = None) -> bool:
    """Whether the answer is this other value, and that accounts for its error.

    Where the two values agree, an error is of some other kind, however well the answer fits.
    """
    if value is None or outcome.symptom != WRONG:
        return False
    rest = abs(outcome.answer.value - value)
    return (_fits(outcome, value) or rest <= (tolerance or 0)) and 10 * rest < outcome.error


def _gives(setting: Setting, sample: Sequence[Outcome], least: int) -> bool:
    explained = set()
    for outcome in sample:
        if (found := reference(outcome.case, setting)).status == "defined":
            if not _fits(outcome, found.double):
                return False
            if not _fits(outcome, outcome.expected.double):
                explained.add(outcome)
    return len(explained) >= least


def _other_settings(asked: Setting) -> Iterator[Setting]:
    """The nearest first: the same measure before others, and as it stands before swapped."""
    others = [m for m in MEASURES.values() if m.is_built_in and m is not asked.measure]
    for measures in [asked.measure], others:
        for swap, measure in product((asked.swap, not asked.swap), measures):
            own = [asked.options] if measure is asked.measure else []
            bases = dict.fromkeys((asked.base, None, 2, 10) if measure.unit == NATS else (None,))
            for options, base in product([*own, *measure.variants], bases):
                yield replace(asked, measure=measure, options=options, base=base, swap=swap)


def _describe(asked: Setting, other: Setting) -> Finding:
    changes = {
        "another measure": other.measure is not asked.measure,
        "another normalisation": other.options.get("norm") != asked.options.get("norm"),
        "another option": other.options != asked.options,
        "another base": other.base != asked.base,
        "swapped arguments": other.swap != asked.swap,
    }
    words = [f"--measure {other.measure.name}"] if changes["another measure"] else []
    words += [f"--option {text}" for text in replace(other, base=None).option_texts()]
    if other.base is not None:
        words.append(f"--base {other.base}")
    if other.swap:
        words.append("--swap")
    arguments = " ".join(words)
    advice = f"with {arguments}" if words else "without --option, --base and --swap"
    kind = next(kind for kind, is_changed in changes.items() if is_changed)
    meant = cache(lambda outcome: reference(outcome.case, other))
    return Finding(
        kind,
        f"The values fit {other}. If that is meant, audit {advice}.",
        lambda o: (
            meant(o).status == "defined" and _is_due_to(o, meant(o).double, meant(o).tolerance)
        ),
        lambda o: (
            o.symptom in (WRONG, NAN, "exception", "exit")
            and meant(o).status in ("undefined", "convention")
        ),
        arguments,
    )


def _rescaling(sample: Sequence[Outcome]) -> Finding | None:
    largest = max(sample, key=lambda outcome: abs(outcome.expected.double or 0.0))
    factor = largest.answer.value / (largest.expected.double or 1.0)
    times, kind = f"{factor:.6g} times the true ones", "another normalisation"
    for base, power in product((2, 10), (1, -1)):
        if isclose(factor, log(base) ** power, rel_tol=_CLOSE):
            times += f": base {base} is used in one term and natural logarithms in another"
            kind = "mixed bases"
    rescalings = _RESCALINGS | ({times: (kind, lambda x, n: factor * x)} if factor else {})
    for description in rescalings:
        kind, change = rescalings[description]
        if all(_fits(o, change(o.expected.double or 0.0, o.case.n)) for o in sample):
            break
    else:
        return None
    return Finding(
        kind,
        f"The values are {description}.",
        lambda o: o.case.n > 1 and _is_due_to(o, change(o.expected.double or 0.0, o.case.n)),
        lambda o: o.case.n == 1 and o.symptom in (WRONG, NAN),
    )
