"""Chance: the means, variances and whole distributions of measures under null models."""

from exact.null import as_terms as _as_terms  # noqa: F401 (It registers its rules.)
from exact.null.estimates import Estimate, NullEstimate, estimate_null
from exact.null.hypergeometric import CellLaw
from exact.null.moments.expected_mi import ExpectedMI
from exact.null.moments.mean_entropy import MeanEntropy
from exact.null.moments.mi_variance import MIVariance
from exact.null.moments.stirling import JoinChance
from exact.null.statistics import adjusted, null_distribution, null_mean, null_variance, p_value
from exact.null.tails.fisher import fisher_exact, table_probability

__all__ = [
    "CellLaw",
    "Estimate",
    "ExpectedMI",
    "JoinChance",
    "MIVariance",
    "MeanEntropy",
    "NullEstimate",
    "adjusted",
    "estimate_null",
    "fisher_exact",
    "null_distribution",
    "null_mean",
    "null_variance",
    "p_value",
    "table_probability",
]
