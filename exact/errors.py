"""The ways in which a well-formed question can go without an answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

__all__ = ["TooLargeError", "UndecidedError", "UndefinedError"]


class UndefinedError(ValueError):
    """The quantity has no value on this input, as with 0/0 or the logarithm of 0."""

    inputs: tuple[Any, ...] = ()
    """If a measure raised this, the two partitions or the table that it was given."""


class UndecidedError(ArithmeticError):
    """Neither the canonical form nor an enclosure settles a comparison or a rounding."""


class TooLargeError(ValueError):
    """The input is past a stated limit of size."""


@contextmanager
def naming_file(path: object) -> Iterator[None]:
    """Give an OSError the name of the file that is being written, which a full disk's lacks."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise
