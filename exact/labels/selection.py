"""The labels that `noise=` and `ignore=` name, and what becomes of their items."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from math import nan
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact.labels.encoding import Encoded, encode, encode_with_gaps
from exact.labels.numbering import is_missing


def encode_for(clustering: Any, *named: Any) -> Encoded:
    """`encode`, with missing labels allowed if one of these keywords names them, as by NaN."""
    wanted = (label for each in named if each is not None for label in _listed(each, ()))
    return encode_with_gaps(clustering) if nan in wanted else encode(clustering)


def blocks_named(encoded: Encoded, named: Any, keyword: str) -> NDArray[np.bool_]:
    """Which blocks have the label, or one of the labels, that was given as this keyword.

    >>> blocks_named(Encoded(np.arange(3), [-2, -1, 0]), (-1, -2), "noise").tolist()
    [True, True, False]
    """
    labels = encoded.labels
    is_named = np.zeros(len(labels), bool)
    if named is None or not encoded.has_labels:
        return is_named
    code_of = dict(zip(labels, range(len(labels)), strict=True))
    wanted = _listed(named, code_of)
    for label in wanted:
        if label in code_of:
            is_named[code_of[label]] = True
        elif twins := [x for x in _in_the_other_type(label) if x in code_of and x not in wanted]:
            found = labels[code_of[twins[0]]]
            raise TypeError(
                f"{keyword}={label!r} misses the label {found!r}, which is of another type; "
                f"write {keyword}={found!r}, or {keyword}={[*wanted, found]!r} for both"
            )
    return is_named


def check_named(clusterings: Iterable[Encoded], named: Any, keyword: str = "noise") -> None:
    """Refuse a named label of a type that none of these clusterings' labels has.

    >>> check_named([Encoded(np.arange(2), ["a", "b"])], -1)
    Traceback (most recent call last):
    TypeError: noise=-1 can match no label, since they are of another type, such as 'a'
    """
    if named is None or not (sides := [each.labels for each in clusterings if each.has_labels]):
        return
    types = {kind for labels in sides for kind in set(map(type, labels))}
    whole = {label for labels in sides for label in labels} if isinstance(named, Iterable) else ()
    for label in _listed(named, whole):
        if label is not nan and not any(issubclass(kind, _comparable(label)) for kind in types):
            raise TypeError(
                f"{keyword}={label!r} can match no label, "
                f"since they are of another type, such as {sides[0][0]!r}"
            )


def with_noise(encoded: Encoded, noise: Any) -> Encoded:
    """Give each item whose label is, or is in, `noise` a block of its own, after all the others."""
    if noise is None or not (is_split := blocks_named(encoded, noise, "noise")).any():
        return encoded
    codes, labels = encoded.codes, encoded.labels
    kept = [label for label, split in zip(labels, is_split.tolist(), strict=True) if not split]
    alone = is_split[codes].nonzero()[0]
    new = ((~is_split).cumsum() - 1)[codes]
    new[alone] = np.arange(len(kept), len(kept) + len(alone))
    return replace(encoded, codes=new, labels=kept + [labels[x] for x in codes[alone].tolist()])


def _listed(named: Any, labels: Any) -> list[Any]:
    """A tuple is one label where it is a label, and otherwise several. All that miss are `nan`."""
    if hasattr(named, "tolist") and getattr(named, "ndim", None) != 0:
        named = named.tolist()
    is_several = isinstance(named, Iterable) and not isinstance(named, str | bytes)
    if not is_several or (isinstance(named, tuple | frozenset) and named in labels):
        named = [named]
    if iter(named) is named:
        raise TypeError("several labels are given as a list, not as an iterator")
    return [nan if is_missing(label) else label for label in named]


def _comparable(label: Any) -> tuple[type, ...]:
    """The types of the labels that this one can be meant for."""
    # noise=False is a switch that somebody expects, and not the label 0.
    if isinstance(label, bool | np.bool_):
        return bool, np.bool_
    for family in (Number, np.bool_), (str,), (bytes,), (tuple,):
        if isinstance(label, family):
            return family
    return (object,)


def _in_the_other_type(label: Any) -> list[Hashable]:
    """A number as text, or text as a number."""
    if isinstance(label, str | bytes):
        try:
            return [float(label)]
        except ValueError:
            return []
    if not isinstance(label, Number):
        return []
    text = str(label).removesuffix(".0")
    return [text, f"{text}.0", text.encode()]
