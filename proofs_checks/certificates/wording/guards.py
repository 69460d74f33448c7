"""A formula without the conditions that only guard an operation, which no author would write."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, takewhile

from exact.terms import FALSE, SIZE, TRUE, ZERO, N, Rewriting, Term, negative, number, rule, walk
from proofs_checks.certificates.checker.algebra import normal_form
from proofs_checks.certificates.checker.knowledge import COMPARISONS, SIGNS
from proofs_checks.certificates.checker.language import InvalidCertificate, fill
from proofs_checks.certificates.statements import negation
from proofs_checks.certificates.wording.formulas import signs_by_form
from proofs_checks.certificates.wording.notation import factors_in, text_of, universal


class Sorted(Rewriting):
    """Spells each meet and each join in one way."""

    @rule("meet", "join")
    def _lattice_term(self, term: Term) -> Term:
        parts = set(_flat(term.op, *map(self, term.args)))
        return Term(term.op, *sorted(parts)) if len(parts) > 1 else parts.pop()


class Unguarded(Rewriting):
    """A formula wherever these measures are defined, with what the reader put in left out."""

    def __init__(self, uses: list[Term], expanded: Rewriting) -> None:
        super().__init__()
        self.guards: dict[Term, Term] = {}
        """For a use of a measure, or an operation in one, the condition that it has a value."""
        self._expanded, self._divisors, self._unsigned = expanded, {}, set()
        for use in uses:
            value = expanded(use)
            if value.op == "if" and value.args[0].op == "eq" and value.args[0].args[1] is ZERO:
                self._divisors[_guarded(value.args[0].args[0], use)] = use
            self._unsigned |= {self._gap(need) for need in _needs(value) if need.op == "ge"}

    def _gap(self, comparison: Term) -> Term:
        return _key(self._expanded(Term("add", comparison.args[0], negative(comparison.args[1]))))

    @rule("lt", "le", "ne", "ge", "gt")
    def _comparison(self, term: Term) -> Term:
        """An author's x > 0 is read as 0 < x, so it is never taken for a guard."""
        left, right = map(self, term.args)
        if term.op in ("ge", "lt") and (left is right or self._gap(term) in self._unsigned):
            self.guards |= {} if left is right else {term: Term("ge", *term.args)}
            return TRUE if term.op == "ge" else FALSE
        if right is ZERO or (left is ZERO and term.op in ("ge", "gt")):
            signs = signs_by_form(left if right is ZERO else negative(right))
            if len(truths := {x in SIGNS[COMPARISONS[term.op]] for x in signs}) == 1:
                return TRUE if truths.pop() else FALSE
        return Term(term.op, left, right)

    @rule("mean", "over_empty", "over_cells", "over_blocks")
    def _total(self, term: Term) -> Term:
        return {ZERO: ZERO, SIZE: N}.get(self(term.args[-1])) or self.otherwise(term)

    @rule("and", "or")
    def _connective(self, term: Term) -> Term:
        for x, y in pairwise(map(negation, term.args) if term.op == "and" else term.args):
            is_guard = x.op == "ne" and x.args[1] is ZERO and y.op == "same"
            if is_guard and (use := self._divisors.get(_guarded(self._expanded(x.args[0]), y))):
                self.guards[use] = Term("or", x, y)
                return FALSE if term.op == "and" else TRUE
        return joined(term.op, *map(self, term.args))

    @rule("if")
    def _choice(self, term: Term) -> Term:
        """What both branches claim is said once."""
        test, then, otherwise = map(self, term.args)
        if test in (TRUE, FALSE):
            return then if test is TRUE else otherwise
        if otherwise.op == "if" and otherwise.args[1] is then:
            return Term("if", joined("or", test, otherwise.args[0]), *otherwise.args[1:])
        if term.sort != "truth":
            return Term("if", test, then, otherwise)
        first, second = _flat("and", then), _flat("and", otherwise)
        common = [x for x in first if x in second]
        then, otherwise = (
            joined("and", *(x for x in y if x not in common)) for y in (first, second)
        )
        own = Term("if", test, then, otherwise)
        if TRUE in (then, otherwise):
            own = joined("or", *((test, otherwise) if then is TRUE else (negation(test), then)))
        before = takewhile(lambda x: x in common, first if len(first) > len(second) else second)
        return joined("and", *before, own, *common)

    @rule("add")
    def _sum(self, term: Term) -> Term:
        parts: list[Term] = []
        for x in _flat("add", *map(self, term.args)):
            scale, above, below = factors_in(x)
            if parts and not any([above, below, *(last := factors_in(parts[-1]))[1:]]):
                x = number(scale + last[0])  # As in (n + 1 − 1)/2.
                parts.pop()
            parts += [x] * (x is not ZERO)
        return Term("add", *parts) if parts[1:] else parts[0] if parts else ZERO


def without_guards(claim: Term) -> Term:
    """A claim that divides by x need not say that x is not 0, and so on."""
    if claim.op == "if":
        return Term("if", claim.args[0], *map(without_guards, claim.args[1:]))
    if claim.op == "or":
        return joined("or", *claim.args[:-1], without_guards(claim.args[-1]))
    if claim.op != "and":
        return claim
    kept: list[Term] = []
    for part in reversed(claim.args):
        if not any((universal(part) or part) in _needs(later) for later in kept):
            kept.insert(0, without_guards(part))
    return joined("and", *kept)


def joined(op: str, *conditions: Term) -> Term:
    """The `and` or the `or` of conditions, with none that is idle or repeated."""
    decisive, neutral = (FALSE, TRUE) if op == "and" else (TRUE, FALSE)
    parts = [x for x in dict.fromkeys(_flat(op, *conditions)) if x is not neutral] or [neutral]
    return decisive if decisive in parts else Term(op, *parts) if parts[1:] else parts[0]


def _flat(op: str, *terms: Term) -> list[Term]:
    return [x for term in terms for x in (term.args if term.op == op else [term])]


def _key(value: Term) -> Term:
    """The same for two spellings of one polynomial."""
    with suppress(InvalidCertificate, ZeroDivisionError, TypeError):
        return normal_form(Sorted()(value)).term
    return value


def _guarded(divisor: Term, call: Term) -> tuple[Term, frozenset[Term]]:
    return _key(divisor), frozenset(map(Sorted(), call.parts))


def _needs(formula: Term) -> Iterator[Term]:
    """The conditions under which its operations have values, as a reading writes them."""
    for term in walk(formula):
        if term.op in ("pow", "root") and text_of(term).startswith("√"):
            yield Term("ge", term.args[0], ZERO)
        texts = {"div": ["x != 0"], "log": ["x > 0"], "acos": ["x >= -1", "1 >= x"]}
        yield from (fill(text, x=term.args[-1]) for text in texts.get(term.op, []))
