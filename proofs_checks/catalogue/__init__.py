"""The checkable statements of the papers: one folder a document, one file a section of it."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from exact.names import unknown_name
from proofs_checks.claims.statements import Claim, claims_in

DOCUMENTS = ("paths", "unifying", "serp")
"""The folders, each of which begins the ids of its claims."""


@cache
def catalogue() -> dict[str, Claim]:
    """Every claim by id, in the order of the documents' sections.

    >>> catalogue()["paths.prop15"].place
    'Proposition 15'
    """
    found: dict[str, Claim] = {}
    for document in (f"{__name__}.{name}" for name in DOCUMENTS):
        for section in iter_modules(import_module(document).__path__, f"{document}."):
            for claim in claims_in(import_module(section.name)):
                if found.setdefault(claim.id, claim) is not claim:
                    raise ValueError(f"two claims have the id {claim.id}")
    return found


def titles() -> dict[str, str]:
    """The title of each document, by the prefix of its ids."""
    return {name: import_module(f"{__name__}.{name}").TITLE for name in DOCUMENTS}


def title_of(claim: Claim) -> str | None:
    """The title of the document that a claim of the catalogue comes from."""
    return titles()[claim.id.split(".")[0]] if catalogue().get(claim.id) is claim else None


def correction_of(claim: Claim) -> Claim | None:
    """The corrected statement that stands beside a claim, if there is one."""
    return catalogue().get(claim.corrected_by or f"{claim.id}.corrected")


def select(names: Iterable[str]) -> list[Claim]:
    """The claims with these ids or prefixes. An exact id selects that claim alone.

    >>> select(["paths.prop15", "paths.prop16"])
    [<claim paths.prop15>, <claim paths.prop16>]
    """
    claims = catalogue()
    selected: list[Claim] = []
    for name in names:
        matches = [name] if name in claims else [id for id in claims if id.startswith(name)]
        if not matches:
            raise unknown_name("claim", name, claims)
        selected += [claims[id] for id in matches]
    return list(dict.fromkeys(selected))
