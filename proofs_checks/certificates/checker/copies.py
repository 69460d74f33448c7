"""Inequalities beyond Shannon's, by the copy lemma.

A random item makes each partition a random variable. A copy of the variable x over a base Z is
drawn afresh from the law of x given Z. So with any part of Z it has the entropy that x has, and
given Z it is independent of all earlier variables.

A copy is no partition of the n items. It exists only within this step, as a place in a set of
variables, and has to cancel: what is learnt is an inequality of the partitions alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from . import terms
from .language import parse, require
from .meaning import Case
from .terms import Term
from .work import spend

Variables: TypeAlias = frozenset[int]
"""Variables by their places: the partitions come first, and then the copies."""
Form: TypeAlias = list[tuple[int, Variables]]
"""A sum of multiples of joint entropies."""


def information(a: Variables, b: Variables, given: Variables) -> Form:
    """I(a; b | given)."""
    return [(1, a | given), (1, b | given), (-1, a | b | given), (-1, given)]


def alike(copy: int, original: int, part: Variables) -> Form:
    """H(copy, part) − H(original, part), which is 0 for each part of the copy's base."""
    return [(1, part | {copy}), (-1, part | {original})]


def independence(copy: int, base: Variables) -> Form:
    """I(copy; all earlier variables | base), which is 0."""
    return information(frozenset([copy]), frozenset(range(copy)), base)


def joint_entropy(partitions: Sequence[Term], places: Variables) -> Term:
    """The entropy of the meet of some of the partitions."""
    return Term("entropy", Term("meet", terms.TOP, *(partitions[x] for x in sorted(places))))


def inequality_from_copies(case: Case, step: Any) -> Term:
    """The inequality to which the `terms` of a step add up."""
    partitions = [parse(text, "partition") for text in step["of"]]
    for partition in partitions:
        case.order.simplest(partition)
    copies = {}
    for place, (original, base) in enumerate(step["copies"], len(partitions)):
        _places([original], place)
        copies[place] = original, _places(base, place)
    total: dict[Variables, Fraction] = defaultdict(Fraction)
    count = len(partitions) + len(copies)
    for text, kind, *arguments in step["terms"]:
        spend(20 + count)
        multiplier = case.constant(parse(text, "number"))
        if kind == "information":
            require(multiplier >= 0, "an information has a negative multiplier")
            form = information(*(_places(each, count) for each in arguments))
        elif kind == "alike":
            copy, part = arguments[0], _places(arguments[1], count)
            require(part <= copies[copy][1], "a copy is like its original only over its base")
            form = alike(copy, copies[copy][0], part)
        else:
            require(kind == "independent", f"{kind!r} is nothing that is known of a copy")
            form = independence(arguments[0], copies[arguments[0]][1])
        for sign, places in form:
            total[places] += sign * multiplier
    left = {places: c for places, c in total.items() if c and places}
    require(all(max(places) < len(partitions) for places in left), "a copy does not cancel")
    summands = (Term("mul", terms.number(c), joint_entropy(partitions, x)) for x, c in left.items())
    case.cited.update(("copy", "information"))
    return Term("ge", Term("add", terms.ZERO, *summands), terms.ZERO)


def _places(listed: list[int], count: int) -> Variables:
    require(all(type(x) is int and 0 <= x < count for x in listed), "a variable is not yet made")
    return frozenset(listed)
