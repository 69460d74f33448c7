"""Sums, products, powers and the elementary functions of terms, kept as short as is cheap."""

from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm

from exact.errors import TooLargeError, UndecidedError, UndefinedError
from exact.numbers.decisions import sign
from exact.numbers.fraction import Rational
from exact.numbers.integers import split
from exact.numbers.log_form import FIXED_POINT, LogForm
from exact.numbers.precision import TIE_PRECISION, working_precision
from exact.numbers.terms import (
    PI,
    UNIT,
    Angle,
    Base,
    Bracket,
    Exponential,
    Logarithm,
    LogSum,
    Monomial,
    Pi,
    Terms,
    bases,
    collect,
    constant,
    distribute,
    evaluate,
    lone,
    product_of_powers,
    scale,
)

MAX_POWER_BITS = 2**24
MAX_EXPONENT = 10**6
_MAX_DISTRIBUTED_TERMS = 64

# By squared sine: the only acute rational multiples of π for which that is rational (Niven).
_SHARES_OF_PI = {
    Fraction(1, 4): Fraction(1, 6),
    Fraction(1, 2): Fraction(1, 4),
    Fraction(3, 4): Fraction(1, 3),
}


def from_form(form: LogForm) -> Terms:
    """A linear form as terms."""
    terms = constant(Fraction(form.constant, form.denominator)) if form.constant else {}
    if found := _log_sum(form):
        atom, multiple = found
        terms[frozenset({(atom, 1)})] = Fraction(multiple, form.denominator)
    return terms


def _log_sum(form: LogForm) -> tuple[LogSum, int] | None:
    """The logarithms in a form's numerator as a whole multiple of an atom, unless they cancel."""
    logs = LogForm(form.logs, 0, 1, form.middle - (form.constant << FIXED_POINT), form.radius)
    if not (direction := logs.sign()):
        return None
    content = gcd(*form.logs.values())
    return LogSum(logs.times(direction, content)), direction * content


def ratio_of_logs(top: LogForm, bottom: LogForm) -> Terms | None:
    """A short cut to top/bottom, for non-zero forms without constants, as entropies are."""
    if top.constant or bottom.constant:
        return None
    above, below = _log_sum(top), _log_sum(bottom)
    if not (above and below):
        return None
    monomial = UNIT if above[0] == below[0] else frozenset([(above[0], 1), (below[0], -1)])
    return {monomial: Fraction(above[1] * bottom.denominator, below[1] * top.denominator)}


@lru_cache(maxsize=1 << 12)
def _linear_factor(monomial: Monomial) -> tuple[LogSum | None, Monomial]:
    """The monomial's only LogSum to the first power, if there is just one, and the rest."""
    linear = [base for base, exponent in monomial if exponent == 1 and isinstance(base, LogSum)]
    return (linear[0], monomial - {(linear[0], 1)}) if len(linear) == 1 else (None, monomial)


def to_form(terms: Terms) -> LogForm | None:
    """The terms as a linear form, if they are written as one."""
    form = LogForm.rational(terms.get(UNIT, 0))
    for monomial, coefficient in terms.items():
        atom, rest = _linear_factor(monomial)
        if rest:
            return None
        if atom:
            form = form.plus(atom.form.times(coefficient.numerator, coefficient.denominator))
    return form


def add(left: Terms, right: Terms) -> Terms:
    """The sum. Logarithms with the same cofactor merge, so entropies in bits stay one term."""
    terms = collect(right.items(), left)
    cofactors = {rest for atom, rest in map(_linear_factor, right) if atom}
    alike: dict[Monomial, list[Monomial]] = {rest: [] for rest in cofactors}
    for monomial in terms if cofactors else ():
        atom, rest = _linear_factor(monomial)
        if atom and rest in alike:
            alike[rest].append(monomial)
    merged: list[tuple[Monomial, Fraction]] = []
    for rest, monomials in alike.items():
        if len(monomials) > 1:
            form = to_form({monomial - rest: terms.pop(monomial) for monomial in monomials})
            assert form is not None
            merged += distribute(from_form(form), {rest: Fraction(1)}).items()
    return collect(merged, terms)


def _bracketed(terms: Terms, direction: int) -> Terms:
    """Terms of a known sign as a multiple of one positive atom."""
    if not direction:
        return {}
    content = Fraction(
        direction * gcd(*(coefficient.numerator for coefficient in terms.values())),
        lcm(*(coefficient.denominator for coefficient in terms.values())),
    )
    return lone(Bracket(scale(terms, 1 / content)), content)


def _as_factor(terms: Terms) -> Terms:
    """The terms as one term, where their sign can be told."""
    try:
        return terms if len(terms) <= 1 else _bracketed(terms, sign(terms))
    except UndecidedError:
        return terms


def _unbracketed(terms: Terms) -> Terms:
    """Open a bracket that stands alone, as in sqrt(x)**2."""
    if len(terms) == 1:
        [(monomial, coefficient)] = terms.items()
        for base, exponent in monomial:
            if len(monomial) == 1 and exponent == 1 and isinstance(base, Bracket):
                return scale(base.terms, coefficient)
    return terms


def multiply(left: Terms, right: Terms) -> Terms:
    """The product. Sums stay whole if they are long, or may cancel against a bracket."""
    for factor, other in (left, right), (right, left):
        if factor.keys() <= {UNIT}:
            return scale(other, factor.get(UNIT, 0))
    is_long = min(len(left), len(right)) > 1 and len(left) * len(right) > _MAX_DISTRIBUTED_TERMS
    if is_long or any(isinstance(base, Bracket) for base in bases(left) | bases(right)):
        left, right = _as_factor(left), _as_factor(right)
    return _unbracketed(distribute(left, right))


def _is_product_of_positives(terms: Terms) -> bool:
    positive = int, LogSum, Bracket, Exponential, Angle, Pi
    return len(terms) == 1 and all(isinstance(base, positive) for base in bases(terms))


def _integer_powers(value: Fraction) -> list[tuple[Base, Rational]]:
    """The absolute value of a non-zero rational as a product of powers."""
    divisors = ((base, -exponent) for base, exponent in split(value.denominator))
    return [*split(abs(value.numerator)), *divisors]


def _check_power_size(monomial: Monomial, coefficient: Fraction, exponent: Rational) -> None:
    bits = (abs(coefficient.numerator) * coefficient.denominator).bit_length() - 1
    size = Fraction(bits)
    for base, degree in monomial:
        size += abs(Fraction(degree)) * (base.bit_length() if isinstance(base, int) else 1)
    if abs(size * exponent) > MAX_POWER_BITS:
        raise TooLargeError(f"this power would take more than {MAX_POWER_BITS:,} bits")


def raise_to(terms: Terms, exponent: Rational) -> Terms:
    """The real power: odd roots of negative numbers are negative, and 0**0 is 1."""
    if not exponent:
        return constant(1)
    is_whole = exponent.denominator == 1
    if is_whole and exponent > 0:
        terms = _as_factor(terms)
        if len(terms) > 1:
            return multiply(terms, raise_to(terms, exponent - 1))
    elif not _is_product_of_positives(terms):
        direction = sign(terms)
        if not (direction and is_whole and len(terms) == 1):
            terms = _bracketed(terms, direction)
    if not terms:
        if exponent < 0:
            raise ZeroDivisionError("division by an exact zero")
        return {}
    [(monomial, coefficient)] = terms.items()
    _check_power_size(monomial, coefficient, exponent)
    powers: list[tuple[Base, Rational]] = list(monomial)
    if is_whole:
        coefficient **= exponent.numerator
    elif coefficient < 0 and exponent.denominator % 2 == 0:
        raise UndefinedError("an even root of a negative number is not real")
    else:
        powers += _integer_powers(coefficient)
        coefficient = Fraction(-1 if coefficient < 0 and exponent.numerator % 2 else 1)
    monomial, carried = product_of_powers((base, e * exponent) for base, e in powers)
    return _unbracketed({monomial: coefficient * carried})


def logarithm(terms: Terms) -> Terms:
    """The natural logarithm."""
    if sign(terms) <= 0:
        raise UndefinedError("the logarithm is defined only for positive numbers")
    if not _is_product_of_positives(terms):
        return lone(Logarithm(terms))
    [(monomial, coefficient)] = terms.items()
    form = LogForm.of_logs([(1, coefficient.numerator), (-1, coefficient.denominator)])
    others: Terms = {}
    for base, exponent in monomial:
        if isinstance(base, int):
            form = form.plus(LogForm.of_logs([(exponent.numerator, base)], exponent.denominator))
        elif isinstance(base, Exponential):
            others = add(others, scale(base.terms, exponent))
        else:
            argument = base.terms if isinstance(base, Bracket) else lone(base)
            others = collect(lone(Logarithm(argument), exponent).items(), others)
    return add(from_form(form), others)


def exponential(terms: Terms) -> Terms:
    """e to the terms. Multiples of logarithms become powers."""
    product = constant(1)
    powers: list[tuple[Base, Rational]] = []
    others: Terms = {}
    for monomial, coefficient in terms.items():
        match list(monomial):
            case [(LogSum() as logs, 1)]:
                _check_power_size(frozenset(logs.form.logs.items()), Fraction(1), coefficient)
                powers += [(base, c * coefficient) for base, c in logs.form.logs.items()]
            case [(Logarithm() as log, 1)]:
                product = multiply(product, raise_to(log.terms, coefficient))
            case _:
                others[monomial] = coefficient
                powers.append((Exponential({monomial: Fraction(1)}), coefficient))
    with working_precision(TIE_PRECISION):
        if abs(evaluate(others)) > MAX_EXPONENT:
            raise TooLargeError(
                f"exp() takes numbers between -{MAX_EXPONENT:,} and {MAX_EXPONENT:,}"
            )
    return multiply(product, dict([product_of_powers(powers)]))


def arccosine(terms: Terms) -> Terms:
    """The angle from 0 to π with this cosine."""
    direction = sign(terms)
    if not direction:
        return lone(PI, Fraction(1, 2))
    if direction < 0:
        return add(lone(PI), scale(arccosine(scale(terms, -1)), -1))
    squared_sine = add(constant(1), scale(multiply(terms, terms), -1))
    room = sign(squared_sine)
    if room < 0:
        raise UndefinedError("the arccosine is defined only from -1 to 1")
    if not room:
        return {}
    if squared_sine.keys() == {UNIT} and squared_sine[UNIT] in _SHARES_OF_PI:
        return lone(PI, _SHARES_OF_PI[squared_sine[UNIT]])
    return lone(Angle(terms, raise_to(squared_sine, Fraction(1, 2))))


def real_power(terms: Terms, exponent: Terms) -> Terms:
    """The power to an exponent that is not known to be rational."""
    direction = sign(terms)
    if direction < 0:
        raise UndefinedError("a negative number has no real power to an irrational exponent")
    if not direction:
        return raise_to({}, sign(exponent))
    return exponential(multiply(logarithm(terms), exponent))
