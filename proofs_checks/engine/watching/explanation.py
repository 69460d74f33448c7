"""The values that explain a witness, collected while it is replayed."""

import sys
from collections.abc import Callable, Mapping
from fractions import Fraction
from types import CodeType, FrameType
from typing import Any

import numpy as np

from exact import Measure, Partition, Real, Table
from exact.table.counts import is_symbolic
from exact.watching.kinds import Detail
from proofs_checks.engine.watching.watch import Site, Watch
from proofs_checks.results.value_text import value_text

_MOST_MEASURE_CALLS = 8
_LONGEST_SEQUENCE = 12


class Explanation(Watch):
    """A watch that keeps the measure calls, the variables and the comparisons of its predicate."""

    detail, is_wary = Detail.VALUES, True

    def __init__(self, predicate: Callable[..., Any], arguments: Mapping[str, Any]) -> None:
        self._code: CodeType | None = getattr(predicate, "__code__", None)
        self._arguments = arguments
        self._latest: dict[Site, Any] = {}
        self._frame: FrameType | None = None
        self._measure_calls: dict[str, Any] = {}
        self._is_in_a_measure = False

    def meet_symbols(self, site: Site, value: Any) -> None:
        self._frame = self._frame if self.symbols else None  # The call is to start again.
        super().meet_symbols(site, value)

    def detail_of(self, code: CodeType) -> Detail:
        return Detail.VALUES if code is self._code else Detail.DECISIONS

    def hear(self, site: Site, value: Any) -> Any:
        """Keep the value of an expression of the predicate, or of its `all` or `any`."""
        if (code := self._code) is None:
            return value
        if site.code is code and site.role != "comparison" and self._frame is None:
            self._frame = sys._getframe(2)  # The probe's caller, whose variables outlive its call.
        # These stop at the element that decides, so its values are the last ones.
        is_deciding = site.code.co_name == "<genexpr>" and {"all", "any"} & {*code.co_names}
        if site.code is code or (is_deciding and site.code in code.co_consts):
            # A loop has come round, so what later sites said belongs to an earlier pass.
            while site in self._latest:
                self._latest.popitem()
            self._latest[site] = value
        return value

    def comparison(self, site: Site, left: Any, right: Any) -> Any:
        result = super().comparison(site, left, right)
        return result if site.name in ("IS", "NS") else self.hear(site, result)

    def outside(self, site: Site, function: Any, leading: Any, by_name: Any) -> Any:
        # What a measure calls in turn is its own business.
        if not isinstance(function, Measure) or self._is_in_a_measure:
            return super().outside(site, function, leading, by_name)
        self._is_in_a_measure = True
        try:
            value = super().outside(site, function, leading, by_name)
        finally:
            self._is_in_a_measure = False
        self._measure_calls[self._call_text(function, leading, by_name)] = value
        return value

    def values(self) -> dict[str, Any]:
        """What explains the outcome, by the text that computed it. The comparison comes last."""
        values = dict(list(self._measure_calls.items())[-_MOST_MEASURE_CALLS:])
        values |= dict(self._frame.f_locals) if self._frame else {}
        comparisons, written = {}, set()
        for site, value in self._latest.items():
            if site.role == "comparison":
                comparisons[site.text] = value
            elif _is_telling(site) and (text := site.text):
                # A measure called in plain sight is shown once, in the user's words.
                called = text.partition("(")[0].removeprefix("exact.") + "("
                for call, seen in self._measure_calls.items():
                    if seen is value and call.startswith(called) and call not in written:
                        values.pop(call, None)
                written.add(text)
                values[text] = value
        shown = {k: v for k, v in values.items() if k not in self._arguments and _is_brief(v)}
        return shown | {k: v for k, v in comparisons.items() if k and isinstance(v, bool)}

    def _call_text(self, measure: Measure[Any], leading: Any, by_name: Any) -> str:
        def name_of(value: Any) -> str:
            kept = (item for item in self._arguments.items() if type(item[1]) is type(value))
            names = (k for k, v in kept if isinstance(v, Partition | Table) and v == value)
            return next(names, None) or value_text(value)

        texts = [*map(name_of, leading)]
        texts += [f"{k}={v}" for k, v in by_name.items() if v is not None and k != "undefined"]
        return f"{measure.name}({', '.join(texts)})"


def _is_telling(site: Site) -> bool:
    """Whether a site is a side of a comparison, a call or a local variable."""
    if site.text.startswith("Fraction("):
        return False
    is_local = site.name in site.code.co_varnames + site.code.co_cellvars and site.name != ".0"
    is_call = not site.name and site.text.endswith(")")
    return site.is_compared or (is_local if site.role == "name" else is_call)


def _is_brief(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return 0 < len(value) <= _LONGEST_SEQUENCE and all(map(_is_brief, value))
    if isinstance(value, Partition | Table):
        return is_symbolic(value.n) or value.n <= 100
    exact_kinds = int | Fraction | Real | np.integer
    return (isinstance(value, exact_kinds) and not isinstance(value, bool)) or is_symbolic(value)
