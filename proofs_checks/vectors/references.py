"""The reference value of one setting on one case."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from exact import (
    Table,
    TooLargeError,
    UndecidedError,
    UndefinedError,
    correlation_distance,
    pair_correlation,
    standardized_mutual_information,
)
from exact.measures.units import in_base
from exact.numbers import Exact, nearest_float
from proofs_checks.vectors.cases import PairCase
from proofs_checks.vectors.settings import Setting
from proofs_checks.vectors.tolerance import tolerance

Status: TypeAlias = Literal["defined", "convention", "undefined", "too_large", "undecided"]

_MAX_STANDARDIZED = 500


@dataclass(frozen=True)
class Reference:
    """A value, or the reason for there being none. `double` is None past the range of doubles."""

    status: Status
    value: Exact | None = None
    double: float | None = None
    tolerance: float | None = None
    reason: str = ""
    usual_tolerance: float | None = None
    """What `tolerance` would be if the case were not built for cancellation."""


def reference(case: PairCase, setting: Setting) -> Reference:
    """The exact value, and how far from it a sound computation in doubles may land.

    >>> import exact
    >>> reference(PairCase("x/y", labels=([0, 1], [0, 1])), Setting(exact.jaccard)).status
    'convention'
    """
    table = case.table
    if setting.noise is not None and case.is_expandable:
        table = Table.from_labels(*(case.labels or case.arrays()), noise=setting.noise)
    if setting.measure is standardized_mutual_information and _is_slow_to_standardize(case):
        reason = f"it is left out where both sides have a block of over {_MAX_STANDARDIZED} items"
        return Reference("too_large", reason=reason)
    if setting.swap:
        table = table.transpose()
    try:
        value = setting.measure(table, **setting.options)
        if value == 1 and _divides_by_zero(table, setting):
            return Reference("convention", 1, 1.0, 0.0, "0/0 on equal partitions is set to 1")
        is_zero_angle = setting.measure is correlation_distance and value == 0
        if is_zero_angle and _divides_by_zero(table, Setting(pair_correlation)):
            return Reference("convention", 0, 0.0, 0.0, "a correlation of 0/0 is set to 1")
        converted = in_base(value, setting.base)
        if (double := nearest_float(converted)) is None:
            return Reference("defined", converted)
        allowed = usual = tolerance(table, setting, value)
        if "cancellation" in case.flags:
            allowed = tolerance(table, setting, value, strict=True)
        return Reference("defined", converted, double, allowed, usual_tolerance=usual)
    except UndefinedError as error:
        return Reference("undefined", reason=str(error))
    except TooLargeError as error:
        return Reference("too_large", reason=str(error))
    except UndecidedError as error:
        return Reference("undecided", reason=str(error))
    except Exception as error:
        if setting.measure.is_built_in:
            raise
        raise ValueError(
            f"{setting} fails on {case.id}: {type(error).__name__}: {error}"
        ) from error


def _is_slow_to_standardize(case: PairCase) -> bool:
    """The variance of MI takes seconds here, if it is not refused; only users' cases get those."""
    largest = (max(size for size, _ in side.bins) for side in (case.table.rows, case.table.columns))
    return case.suite != "user" and min(largest) > _MAX_STANDARDIZED


def _divides_by_zero(table: Table, setting: Setting) -> bool:
    if not (setting.measure.is_normalised and table.is_diagonal):
        return False
    try:
        setting.measure.formula(table, **setting.options)
    except ZeroDivisionError:
        return True
    return False
