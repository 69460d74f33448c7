"""The checker of certificates. This folder stands alone: it needs only the standard library.

It trusts nothing in a certificate. From the statement it works out the cases, the signs and the
inequalities itself, and a proof only tells it where to look.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .every_n import check_every_n
from .language import InvalidCertificate as InvalidCertificate
from .language import require
from .one_size import check_one_size
from .work import metered

VERSIONS = {"partlab-proof": 2, "partlab-path-certificate": 1}
"""The latest version of each format. The earlier ones are read too."""
_CHECKS = {"partlab-proof": check_every_n, "partlab-path-certificate": check_one_size}
_USUAL_EFFORT, _STEPS_PER_EFFORT, _STEPS_PER_CHARACTER = 5, 1_000_000, 200
_MALFORMED = ArithmeticError, AttributeError, IndexError, SyntaxError, TypeError, ValueError


def check_certificate(document: Any, effort: float = _USUAL_EFFORT) -> str:
    """Say what a certificate proves, or raise InvalidCertificate. `document` is its JSON data.

    A proof may take work in proportion to its length, and about `effort` seconds more.

    >>> check_certificate({"format": "partlab-proof", "version": 0})
    Traceback (most recent call last):
    proofs_checks.certificates.checker.language.InvalidCertificate: this checker reads ...
    """
    require(
        isinstance(document, dict),
        f"a certificate is a dict, from to_json() or json.load, not a {type(document).__name__}",
    )
    with checking(document, effort):
        latest, version = VERSIONS.get(document["format"], 0), document["version"]
        known = " and ".join(f"{name} to version {last}" for name, last in VERSIONS.items())
        require(type(version) is int and 1 <= version <= latest, f"this checker reads {known}")
        return _CHECKS[document["format"]](document)


@contextmanager
def checking(document: Any, effort: float = _USUAL_EFFORT) -> Iterator[None]:
    """Limit the work on a document, and turn whatever goes wrong into InvalidCertificate."""
    left = effort * _STEPS_PER_EFFORT

    def meter(steps: int) -> None:
        nonlocal left
        left -= steps
        require(left >= 0, "checking the certificate would take more than the `effort` given")

    try:
        left += len(repr(document)) * _STEPS_PER_CHARACTER
        with metered(meter):
            yield
    except InvalidCertificate:
        raise
    except KeyError as error:
        raise InvalidCertificate(f"malformed certificate: {error} is missing or unknown") from None
    except _MALFORMED as error:
        raise InvalidCertificate(f"malformed certificate: {error}") from None
    except (MemoryError, RecursionError):
        raise InvalidCertificate("the certificate is nested too deeply") from None
