"""A polynomial in new variables, such as the pattern counts, which are linear in its atoms.

It may have tens of thousands of terms in them, so here a monomial is one integer, with a few bits
for each power.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from . import terms
from .algebra import Monomial, Polynomial, Rational
from .language import require
from .work import spend

ALL_PAIRS = terms.Term("pairs", terms.TOP)
_Packed: TypeAlias = dict[int, Rational]


@lru_cache(maxsize=1 << 10)
def with_all_pairs(polynomial: Polynomial) -> Polynomial:
    """The polynomial with n² written as 2·pairs(top) + n, so that pair counts are all linear."""
    n = terms.N
    by_power: dict[int, dict[Monomial, Rational]] = defaultdict(dict)
    for monomial, c in polynomial.terms.items():
        by_power[monomial.count(n)][tuple([x for x in monomial if x is not n])] = c
    if max(by_power, default=0) < 2:
        return polynomial
    square = Polynomial({(ALL_PAIRS,): 2})
    fixed = slope = Polynomial({})  # Horner's rule, on fixed + slope·n.
    for k in range(max(by_power), -1, -1):
        fixed, slope = (
            Polynomial.sum([slope * square, Polynomial(by_power[k])]),
            Polynomial.sum([fixed, slope]),
        )
    return Polynomial.sum([fixed, slope * Polynomial({(n,): 1})])


def degree(polynomial: Polynomial) -> int:
    """The most atoms in a term."""
    return max(map(len, polynomial.terms), default=0)


def in_variables(
    polynomial: Polynomial, variables: Sequence[Polynomial]
) -> dict[tuple[int, ...], Rational]:
    """The coefficient of each product of powers of the variables.

    >>> n, one = Polynomial({(terms.N,): 1}), Polynomial({(): 1})
    >>> sorted(in_variables(n * n, [Polynomial.sum([n, one])]).items())
    [((0,), 1), ((1,), -2), ((2,), 1)]
    """
    if any(degree(x) > 1 for x in variables):
        polynomial, variables = with_all_pairs(polynomial), list(map(with_all_pairs, variables))
    require(all(degree(x) == 1 for x in variables), "a variable of an expansion is not linear")
    bits = degree(polynomial).bit_length() + 1
    atoms = sorted(polynomial.atoms.union(*(x.atoms for x in variables)))
    units = {atom: 1 << bits * place for place, atom in enumerate(atoms)}
    mask, width = (1 << bits) - 1, 1 + bits * len(atoms) // 128

    def packed(x: Polynomial) -> _Packed:
        return {sum(map(units.__getitem__, m)): c for m, c in x.terms.items()}

    total, waiting = packed(polynomial), dict(enumerate(map(packed, variables)))
    taken: dict[int, int] = {}
    while waiting:  # Each variable is solved for an atom, and takes its place.
        form = waiting.pop(place := min(waiting, key=lambda j: len(waiting[j])))
        unit = max(form.keys() - taken.values(), default=0)
        require(unit, "the variables of an expansion are not independent")
        taken[place] = unit
        solved = {key: Fraction(1 if key == unit else -c, form[unit]) for key, c in form.items()}
        value = {key: c.numerator if c.denominator == 1 else c for key, c in solved.items()}
        total = _substituted(total, unit, mask, value, width)
        waiting = {j: _substituted(x, unit, mask, value, width) for j, x in waiting.items()}
    others = ~sum(unit * mask for unit in taken.values())
    require(not any(key & others for key in total), "an atom is left in an expansion")
    spend(len(total) * len(taken) // 4)
    shifts = [taken[place].bit_length() - 1 for place in sorted(taken)]
    return {tuple([key >> shift & mask for shift in shifts]): c for key, c in total.items()}


def _substituted(
    polynomial: _Packed, unit: int, mask: int, value: Mapping[int, Rational], width: int
) -> _Packed:
    """With a value for one atom, by Horner's rule."""
    spend(len(polynomial) * width // 4)
    by_power: dict[int, _Packed] = defaultdict(dict)
    for key, c in polynomial.items():
        k = key // unit & mask
        by_power[k][key - k * unit] = c
    size = max(c.numerator.bit_length() + c.denominator.bit_length() for c in value.values())
    total: _Packed = {}
    for k in range(highest := max(by_power, default=0), -1, -1):
        spend((1 + len(total) * len(value) // 4) * (width + size * highest // 512))
        lower = by_power[k]
        for shift, factor in value.items():
            for key, c in total.items():
                lower[key + shift] = lower.get(key + shift, 0) + c * factor
        total = lower
    return {key: c for key, c in total.items() if c}
