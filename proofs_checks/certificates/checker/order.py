"""Which lattice terms lie below which, by the lattice axioms and some assumed relations."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_, or_

from . import terms
from .language import InvalidCertificate
from .terms import Term
from .work import spend

TOP, BOTTOM = terms.TOP, terms.BOTTOM
_DUAL = {"meet": "join", "join": "meet"}


class Order:
    """Each term gets a place, and sets of places are bit masks.

    >>> from .language import parse
    >>> p, q, r = map(terms.var, "pqr")
    >>> order = Order([p, q, r], [(p, q)])
    >>> order.simplest(parse("p & (q | r)"))
    p
    """

    def __init__(self, variables: Iterable[Term], relations: Iterable[tuple[Term, Term]] = ()):
        self.variables, self.relations = tuple(variables), tuple(relations)
        self._terms = [TOP, BOTTOM, *self.variables]
        self._places = {term: place for place, term in enumerate(self._terms)}
        self._rules: dict[str, list[tuple[int, int]]] = {"meet": [], "join": []}
        """The place of each meet and join, and the places of its parts."""
        assumed = [(self._listed(low), self._listed(high)) for low, high in self.relations]
        every = range(len(self._terms))
        assumed += [pair for x in every for pair in ((x, x), (x, 0), (1, x))]
        assumed += [(meet, x) for meet, parts in self._rules["meet"] for x in _members(parts)]
        assumed += [(x, join) for join, parts in self._rules["join"] for x in _members(parts)]
        self._reach = {"meet": [0] * len(every), "join": [0] * len(every)}
        """For "meet" what is above each place, and for "join" what is below it."""
        while assumed:
            for low, high in assumed:
                self._reach["meet"][low] |= 1 << high
                self._reach["join"][high] |= 1 << low
            assumed = [
                (x, y) if op == "meet" else (y, x)
                for op, reach in self._reach.items()
                for x in every
                for y in _members(self._closure(op, reach[x]) & ~reach[x])
            ]

    def is_below(self, low: Term, high: Term) -> bool:
        """Whether low ≤ high follows. If it does not, it may still be true."""
        start, end = self._place(low), self._place(high)
        return bool(self._reach["meet"][start] >> end & 1)

    def simplest(self, term: Term) -> Term:
        """The one term that stands for all that are known to equal this one."""
        place = self._place(term)
        return self._terms[next(_members(self._reach["meet"][place] & self._reach["join"][place]))]

    def _listed(self, term: Term) -> int:
        if term not in self._places:
            self._append(term, sum({1 << self._listed(part) for part in _parts(term)}))
        return self._places[term]

    def _append(self, term: Term, parts: int) -> None:
        self._places[term] = len(self._terms)
        self._rules[term.op].append((len(self._terms), parts))
        self._terms.append(term)

    def _place(self, term: Term) -> int:
        if term not in self._places:
            simple = [self.simplest(part) for part in _parts(term)]
            parts = sum({1 << self._places[part] for part in simple})
            op, dual, new = term.op, _DUAL[term.op], len(self._terms)
            # Above a meet is what its parts force. Below it is what is below them all.
            found = {
                op: self._closure(op, parts),
                dual: reduce(and_, (self._reach[dual][x] for x in _members(parts))),
            }
            if equal := found[op] & found[dual]:
                self._places[term] = next(_members(equal))
                return self._places[term]
            flat = {x for part in simple for x in (part.args if part.op == op else [part])}
            self._append(Term(op, *sorted(flat)), parts)
            self._places[term] = new
            for side, places in found.items():
                self._reach[side].append(places | 1 << new)
                for x in _members(places):
                    self._reach[_DUAL[side]][x] |= 1 << new
        return self._places[term]

    def _closure(self, op: str, places: int) -> int:
        """What is above the meet of these places, for "meet"; dually for "join"."""
        reach, found = self._reach[op], 0
        while places & ~found:
            spend(1 + len(reach) // 4)
            found |= reduce(or_, (reach[x] | 1 << x for x in _members(places & ~found)))
            places = sum(1 << x for x, parts in self._rules[op] if parts & found == parts)
        return found


def _parts(term: Term) -> tuple[Term, ...]:
    if term.op not in _DUAL:
        raise InvalidCertificate(f"{term} is no partition of the statement")
    return term.args


def _members(places: int) -> Iterator[int]:
    while places:
        lowest = places & -places
        yield lowest.bit_length() - 1
        places ^= lowest
