"""A statement that was proved earlier in a certificate, used for other values of its variables."""

from collections.abc import Mapping

from . import terms
from .language import parse, require
from .meaning import Case, Lemma, is_whole
from .terms import Term
from .work import spend


def variables_of(lemma: Lemma) -> list[Term]:
    """Its partitions, numbers and weights."""
    numbers = [Term("real", name) for name in lemma.scope.numbers]
    return [*lemma.partitions, *numbers, *(Term("kind", name) for name in lemma.scope.weights)]


def instance_of(lemma: Lemma, case: Case, texts: Mapping[str, str]) -> Term:
    """The formula for these values, each of which must be what its variable was."""
    values = {x: parse(texts[x.text], x.sort) for x in variables_of(lemma)}
    require(
        lemma.formula.free <= values.keys(), "a lemma has a variable that can be given no value"
    )
    require(case.member is None, "a lemma is used within a sum")
    for x, value in values.items():
        if x.sort == "partition":
            case.order.simplest(value)
        elif x.sort == "weight":
            is_alike = case.scope.weights.get(value.text) == lemma.scope.weights[x.text]
            require(is_alike, f"{value} is not a weight of the lemma's kind")
        elif lemma.scope.numbers[x.text] == "count":
            is_count = is_whole(case(value)) and case.has_sign(case(value), ">=")
            require(is_count, f"{value} is no whole number from 0 on")
        else:
            case(value)
    spend(10 * sum(1 for _ in terms.walk(lemma.formula)))
    return terms.instantiate(lemma.formula, values)
