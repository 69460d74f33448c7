"""A list of any number of members: what holds of each member, or pair, holds of their mean.

A fold over the members is an atom. A step takes members in hand, as fresh partitions, and writes
a number as the mean of one share for each. It knows of them only that they are members.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, pairwise

from . import terms
from .language import fill, require
from .meaning import Case
from .order import Order
from .terms import ALL_JOIN, ALL_MEET, FIRST_MEMBER, Term
from .work import spend


def with_list(case: Case, goal: Term) -> Case:
    """The first case of a goal, with what is known of any list, if the goal speaks of one."""
    parts = set(terms.walk(goal))
    if parts.isdisjoint(terms.OF_THE_LIST):
        return case
    ends = [word for word in (ALL_MEET, FIRST_MEMBER, ALL_JOIN) if word in parts]
    case = case.copy()
    case.order = Order([*case.order.variables, *ends], pairwise(ends))
    case.members = tuple(word for word in ends if word is FIRST_MEMBER)
    return case.assuming(Term("ge", terms.MEMBER_COUNT, terms.ONE))


def for_each(
    case: Case, goal: Term, width: int, shown: Term, given: Sequence[Term]
) -> tuple[Case, Term]:
    """What must hold of any one member, or of any pair, for a condition to be `shown`.

    A pair has its earlier member first. The only member of a list is paired with itself.
    """
    require(type(width) is int and width in (1, 2), "one member is taken in hand, or two")
    inner, hand = _in_hand(case, width, [goal, shown, *given])
    match shown:
        case Term("refines", (low, high)) if high is ALL_MEET:
            wanted = Term("and", *(Term("refines", case.order.simplest(low), x) for x in hand))
        case Term("refines", (low, high)) if low is ALL_JOIN:
            wanted = Term("and", *(Term("refines", x, case.order.simplest(high)) for x in hand))
        case _:
            is_sign = shown.op in ("ge", "gt") and shown.args[1] is terms.ZERO
            require(is_sign, f"{shown} does not follow from the members one by one")
            wanted = Term(shown.op, _share(inner, shown.args[0], hand), terms.ZERO)
    wanted = wanted.args[0] if len(wanted.args) == 1 else wanted
    return inner, _provided(inner, hand, given, wanted)


def with_shown(case: Case, width: int, shown: Term) -> Case:
    """The case once `for_each` is proved."""
    case, total = case.assuming(shown), shown.args[0]
    if total.op == ("over_members", "over_pairs")[width - 1]:
        case.unsigned_folds += (total,)
    return case


def induction(case: Case, shown: Term) -> list[tuple[Case, Term]]:
    """That a condition holds of one member, and still holds once one more is appended.

    It is then about every list, so nothing that is known of this one may be used.
    """
    folds = [x for x in terms.walk(shown) if x.op in terms.MEMBER_FOLDS]
    for fold in folds:
        within = set(terms.walk(fold.args[-1])) - {fold.args[0]}
        is_plain = not any(x in terms.OF_THE_LIST or x.op in terms.MEMBER_FOLDS for x in within)
        require(is_plain and fold.op == "over_members", f"{fold} does not grow by one term")
    inner, (new,) = _in_hand(case, 1, [shown])
    variables = [x for x in inner.order.variables if x.op == "var"]
    fresh = Case(Order(variables), case.scope, case.cited)
    m, bodies = terms.MEMBER_COUNT, {fold: _body(fresh, fold, new) for fold in folds}
    one = {**bodies, m: terms.ONE, ALL_MEET: new, ALL_JOIN: new, FIRST_MEMBER: new}
    more = {x: Term("add", x, one[x]) for x in (*folds, m)}
    more |= {ALL_MEET: Term("meet", ALL_MEET, new), ALL_JOIN: Term("join", ALL_JOIN, new)}
    step = Term("or", Term("not", shown), terms.substitute(shown, more))
    return [(fresh, terms.substitute(shown, one)), (with_list(fresh, step), step)]


def attaining(case: Case, goal: Term, least: Term, given: Sequence[Term]) -> tuple[Case, Term]:
    """The goal, which now need only hold where a member in hand attains a minimum."""
    require(least.op == "least", f"{least} is no minimum")
    inner, hand = _in_hand(case, 1, [goal, least, *given])
    attained = Term("or", Term("ne", least, _body(case, least, *hand)), goal)
    return inner, _provided(inner, hand, given, attained)


def _in_hand(case: Case, width: int, said: Sequence[Term]) -> tuple[Case, list[Term]]:
    """The case with more members, of which nothing has been said so far."""
    require(case.member is None, "members are taken in hand within a sum")
    hand = list(islice(case.new_names("P", 1, *said), width))
    inner = case.with_partitions(*hand)
    inner.members += tuple(hand)
    inner.cited.add("members")
    for member in hand:
        for end, relation in (ALL_MEET, (ALL_MEET, member)), (ALL_JOIN, (member, ALL_JOIN)):
            if end in case.order.variables:
                inner = inner.assuming(Term("refines", *relation))
    return inner, hand


def _body(case: Case, fold: Term, *members: Term) -> Term:
    case(fold)
    spend(10 * fold.length)
    return terms.instantiate(fold.args[-1], dict(zip(fold.args[:-1], members, strict=True)))


def _provided(case: Case, hand: Sequence[Term], given: Sequence[Term], goal: Term) -> Term:
    """The goal, where the folds that are given bound their terms for the members in hand."""
    bounds = [bound for fold in given for bound in _bounds(case, hand, fold)]
    return Term("or", *(Term("not", bound) for bound in bounds), goal)


def _bounds(case: Case, hand: Sequence[Term], fold: Term) -> Iterator[Term]:
    require(fold.op in terms.MEMBER_FOLDS, f"{fold} is no fold over the members")
    is_unsigned = fold in case.unsigned_folds or is_count(fold)
    require(fold.op == "least" or is_unsigned, f"{fold} may have a negative term")
    if fold.op == "over_pairs":
        yield fill("member_count < 2 or x <= y", x=_body(case, fold, *hand), y=fold)
        return
    for body in (_body(case, fold, member) for member in case.members):
        yield Term("le", fold, body) if fold.op == "least" else Term("le", body, fold)
        if body.op == "least" or (body.op == "over_members" and is_count(body)):
            yield from _bounds(case, hand, body)


def is_count(term: Term) -> bool:
    """Whether a term only adds up ones and zeros, as the reading of `all` and `any` does."""
    if term.op in ("if", "over_members", "over_pairs"):
        return all(map(is_count, term.args[-2 if term.op == "if" else -1 :]))
    return term in (terms.ZERO, terms.ONE)


def _share(case: Case, total: Term, hand: Sequence[Term]) -> Term:
    """A number whose mean, over all members or all pairs in hand, is the total."""
    m = terms.MEMBER_COUNT

    def first(x: Term, fold: Term) -> Term:
        return Term("mul", m, _body(case, fold, x))

    def second(x: Term, y: Term, fold: Term) -> Term:  # Given x, y is any of the m − 1 others.
        return fill("x + (member_count - 1)*y", x=_body(case, fold, x), y=_body(case, fold, y))

    def pair(fold: Term) -> Term:
        return fill("member_count*(member_count - 1)/2*x", x=_body(case, fold, *hand))

    shares = []
    for summand in total.args if total.op == "add" else [total]:
        ones = [_replaced(summand, {"over_members": partial(first, x)}) for x in hand]
        if len(hand) == 1:
            shares += ones
        elif ones[0] is summand:
            shares.append(_replaced(summand, {"over_pairs": pair}))
        else:  # The pair in both of its orders.
            for one, order in zip(ones, (hand, hand[::-1]), strict=True):
                both = _replaced(one, {"over_members": partial(second, *order)})
                shares.append(Term("div", both, terms.number(2)))
    return Term("add", *shares)


def _replaced(term: Term, shares: Mapping[str, Callable[[Term], Term]]) -> Term:
    """The term with a share for one sum in each product, so that it is linear in the shares."""
    spend(3)
    if term.op in shares:
        return shares[term.op](term)
    if term.op == "add":
        return Term("add", *(_replaced(part, shares) for part in term.args))
    if term.op == "pow" and term.args[1] is terms.number(2):
        square = Term("mul", term.args[0], term.args[0])
        return term if (found := _replaced(square, shares)) is square else found
    if term.op in ("mul", "div"):
        x, y = term.args
        if (left := _replaced(x, shares)) is not x or term.op == "div":
            return Term(term.op, left, y)
        return Term("mul", x, _replaced(y, shares))
    return term
