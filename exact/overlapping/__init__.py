"""Overlapping and hierarchical clusterings, which have no contingency table."""

from collections.abc import Callable
from typing import Any

from exact.overlapping.cover import Cover
from exact.overlapping.elements import overlapping_element_centric, overlapping_element_scores
from exact.overlapping.hierarchy import Hierarchy
from exact.overlapping.information import overlapping_nmi, overlapping_nmi_lfk
from exact.overlapping.omega import omega_index

__all__ = [
    "Cover",
    "Hierarchy",
    "omega_index",
    "overlapping_element_centric",
    "overlapping_element_scores",
    "overlapping_nmi",
    "overlapping_nmi_lfk",
]

COVER_MEASURES: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (omega_index, overlapping_nmi, overlapping_nmi_lfk, overlapping_element_centric)
}
"""The measures that take two covers, by name. Each is symmetric."""
