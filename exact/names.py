"""Names in full, for short and in the plural, with a suggestion when one is misspelt."""

from collections.abc import Container, Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")

_FEW_ENOUGH_TO_LIST = 12
SHORT_NAMES = {
    "ami": "adjusted_mutual_information",
    "ari": "adjusted_rand",
    "emi": "expected_mutual_information",
    "fm": "fowlkes_mallows",
    "fmi": "fowlkes_mallows",
    "mari": "modified_adjusted_rand",
    "mi": "mutual_information",
    "mmd": "matching_distance",
    "nca": "normalized_clustering_accuracy",
    "nid": "normalized_information_distance",
    "nmi": "normalized_mutual_information",
    "nvi": "normalized_variation_of_information",
    "omega": "omega_index",
    "onmi": "overlapping_nmi",
    "psi": "pair_sets_index",
    "ri": "rand",
    "rmi": "reduced_mutual_information",
    "smi": "standardized_mutual_information",
    "vi": "variation_of_information",
}
"""What the literature calls the measures. Any letter case will do."""


def full_name(name: str, known: Container[str]) -> str:
    """The one of `known` that `name` is short for. Otherwise `name`, as when it is known itself.

    >>> full_name("ARI", ["adjusted_rand"]), full_name("ari", ["adjusted_rand", "ari"])
    ('adjusted_rand', 'ari')
    """
    if name in known:
        return name
    full = SHORT_NAMES.get(str(name).lower(), name)
    return full if full in known else name


def unknown_name(kind: str, name: object, known: Iterable[str]) -> ValueError:
    """The error for a name that is not among `known`, with the nearest one that is.

    >>> unknown_name("measure", "ARI", ["purity", "adjusted_rand"])
    ValueError("unknown measure 'ARI'; did you mean 'adjusted_rand'?")
    >>> unknown_name("norm", "sqrt", ["arithmetic", "geometric"])
    ValueError("unknown norm 'sqrt'; choose from 'arithmetic', 'geometric'")
    """
    given, names = str(name).lower(), list(known)
    # People write initials, with or without a last I for "index".
    nearest = [full for end in ("", "i") for full in names if _initials(full) + end == given]
    are_few = len(names) <= _FEW_ENOUGH_TO_LIST
    nearest += get_close_matches(given, names, n=1, cutoff=0.6 if are_few else 0)
    if not nearest:
        return ValueError(f"unknown {kind} {name!r}; choose from {', '.join(map(repr, names))}")
    return ValueError(f"unknown {kind} {name!r}; did you mean {nearest[0]!r}?")


def _initials(name: str) -> str:
    return "".join(word[:1] for word in name.split("_") if word != "of")


def look_up(kind: str, name: str, known: Mapping[str, T]) -> T:
    """What `known` has under this name or short name, or a one-line error about this `kind`.

    >>> look_up("measure", "vi", {"variation_of_information": 1})
    1
    >>> look_up("weight", "entrpy", {"size": 1, "entropy": 2})
    Traceback (most recent call last):
    ValueError: unknown weight 'entrpy'; did you mean 'entropy'?
    """
    if (full := full_name(name, known)) not in known:
        raise unknown_name(kind, name, known)
    return known[full]


def plural(count: int, noun: str) -> str:
    """So many of a `noun` whose plural ends in s.

    >>> plural(1, "block"), plural(1000, "block")
    ('1 block', '1,000 blocks')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
