"""A claim with a parameter: a verdict for each value, and brackets where the verdict changes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from inspect import signature
from itertools import pairwise, product
from operator import index
from typing import Any

from exact import Real
from exact.numbers.fraction import Ratio
from proofs_checks.claims.domains import WholeNumbers
from proofs_checks.claims.parameters import has_no_range
from proofs_checks.claims.pickling import HoldsCode
from proofs_checks.claims.signatures import domain_of, required_parameters
from proofs_checks.claims.statements import Claim, claim
from proofs_checks.results.findings import Verdicts
from proofs_checks.results.value_text import exact_form, value_text
from proofs_checks.results.verdict import Verdict

__all__ = ["Bracket", "Sweep"]

_CAVEAT = "These verdicts say nothing of the values between those that were tried."


@dataclass(frozen=True)
class Bracket:
    """Two values of a parameter, with the claim refuted at one and not at the other.

    Only if `is_certain` is the claim known to turn between them. An end that merely holds may be
    false at a larger n, and the claim then turns beyond it, or never.

    Attributes:
        low, high: The two values.
        at_low, at_high: The verdict at each.
    """

    low: Any
    high: Any
    at_low: Verdict
    at_high: Verdict

    @property
    def is_certain(self) -> bool:
        """Whether the end that is not refuted is proved."""
        return "proved" in (self.at_low.status, self.at_high.status)

    def _text(self, name: str) -> str:
        low, high = f"{name} = {value_text(self.low)}", f"{name} = {value_text(self.high)}"
        ends = [f"{low} ({self.at_low.extent})", f"{high} ({self.at_high.extent})"]
        if self.is_certain:
            return f"The verdict changes between {ends[0]} and {ends[1]}."
        false, unknown = ends if _is_refuted(self.at_low) else ends[::-1]
        return (
            f"The claim is false at {false}. At {unknown} it is not proved, and may be false "
            "for a larger n: that end bounds nothing."
        )


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(HoldsCode, Verdicts[Any]):
    """The verdict for each value of a parameter, or for each tuple of values of several.

    Attributes:
        names: The names of the parameters.
        verdicts: The verdicts, by value or tuple of values.
        brackets: Where bisection found the verdict to change.

    >>> from proofs_checks import check
    >>> def at_most(n: int, bound) -> bool:
    ...     return n <= bound
    >>> found = check(at_most, n=3, params={"bound": [0, 8]}, bisect=4)
    >>> found[8].status, found.brackets[0].low, found.brackets[0].high
    ('holds', Fraction(5, 2), 3)
    """

    names: tuple[str, ...]
    verdicts: Mapping[Any, Verdict]
    brackets: tuple[Bracket, ...] = ()

    def __repr__(self) -> str:
        lines = [verdict.headline for verdict in self.values()]
        lines += [bracket._text(self.names[0]) for bracket in self.brackets]
        return "\n".join([*lines, _CAVEAT])


def sweep(
    statement: Claim | Callable[..., object],
    params: Mapping[str, Iterable[object]],
    halvings: int,
    run: Callable[[Sequence[Claim]], list[Verdict]],
) -> Sweep:
    """Run the claim at each point of the grid, then narrow each change of verdict."""
    if index(halvings) < 0:
        raise ValueError(f"bisect= is a number of halvings from 0 on, not {halvings}")
    grid = {name: _exact_values(name, values) for name, values in params.items()}
    base = statement if isinstance(statement, Claim) else claim(over=grid)(statement)
    if isinstance(base.domain, WholeNumbers):  # Those that are given values leave the domain.
        given = [*base.over, *grid]
        domain = domain_of(base.predicate, None, symmetric=False, besides=given)
        base = replace(base, domain=domain, parameters=tuple(grid))
    _check_names(base, grid)
    names, points = tuple(grid), list(product(*grid.values()))
    is_scalar = len(names) == 1 and all(isinstance(x, int | Fraction | Real) for (x,) in points)
    if halvings and not is_scalar:
        raise ValueError("bisect= needs one parameter, with numbers for values")

    def at(*point: object) -> Claim:
        return _bound(base, dict(zip(names, point, strict=True)))

    keys = points if len(names) > 1 else [value for (value,) in points]
    verdicts = dict(zip(keys, run([at(*point) for point in points]), strict=True))
    if not is_scalar:
        return Sweep(names, verdicts)
    decided = sorted(value for value in verdicts if verdicts[value].status != "undecided")
    brackets = [
        _narrowed(Bracket(x, y, verdicts[x], verdicts[y]), halvings, lambda z: run([at(z)])[0])
        for x, y in pairwise(decided)
        if _is_refuted(verdicts[x]) != _is_refuted(verdicts[y])
    ]
    return Sweep(names, verdicts, tuple(brackets))


def _is_refuted(verdict: Verdict) -> bool:
    return verdict.status == "refuted"


def _narrowed(bracket: Bracket, halvings: int, verdict_at: Callable[[object], Verdict]) -> Bracket:
    """An end that is proved never gives way to one that merely holds."""
    low, high = bracket.low, bracket.high
    for _ in range(halvings):
        middle = (low + high) * Ratio(1, 2)
        if isinstance(middle, Fraction) and middle.denominator == 1:
            middle = int(middle)
        verdict = verdict_at(middle)
        if verdict.status == "undecided":  # As for a parameter that must be a whole number.
            break
        if _is_refuted(verdict) == _is_refuted(bracket.at_low):
            low, narrower = middle, replace(bracket, low=middle, at_low=verdict)
        else:
            high, narrower = middle, replace(bracket, high=middle, at_high=verdict)
        if narrower.is_certain or not bracket.is_certain:
            bracket = narrower
    return bracket


def _exact_values(name: str, values: Iterable[object]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"params takes a list of values for {name}, not {values!r}")
    # Numpy's integers overflow, so an array becomes Python's own numbers.
    listed = list(values.tolist() if hasattr(values, "tolist") else values)
    if not listed:
        raise ValueError(f"params has no values for {name}")
    for value in listed:
        if isinstance(value, float):
            raise TypeError(f"{name} = {value} is a float; write Fraction('{value}')")
    return listed


def _check_names(base: Claim, grid: Mapping[str, object]) -> None:
    if not grid:
        raise ValueError("params names no parameter")
    if unknown := grid.keys() - signature(base.predicate).parameters.keys():
        raise TypeError(f"{base.id} has no parameter {min(unknown)!r}")
    for parameter in required_parameters(base.predicate, [*base.over, *base.parameters]):
        if parameter.name in grid:
            raise TypeError(
                f"{parameter.name} ranges over the domain of {base.id}; give it a default"
            )
    if fault := has_no_range(_bound(base, dict.fromkeys(grid))):
        raise TypeError(fault)


def _bound(base: Claim, values: Mapping[str, object]) -> Claim:
    setting = ", ".join(f"{name}={exact_form(value)}" for name, value in values.items())
    over = {**base.over, **{name: (value,) for name, value in values.items()}}
    left = tuple(name for name in base.parameters if name not in values)
    return replace(base, id=f"{base.id}[{setting}]", over=over, parameters=left)
