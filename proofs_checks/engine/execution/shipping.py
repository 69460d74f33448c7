"""Sending claims to workers. Users' code goes by value, so a worker needs only partlab."""

import pickle
import sys
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from io import BytesIO
from types import ModuleType
from typing import Any, NamedTuple
from uuid import UUID, uuid4
from weakref import WeakValueDictionary

import cloudpickle

from exact import MEASURES
from exact.terms import Term
from proofs_checks.claims.domains import Domain
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.execution.origins import SOURCE_DIGEST, is_partlabs, is_users
from proofs_checks.engine.work import Result, Work, perform


class Parcel(NamedTuple):
    """A claim on its way to the workers."""

    token: UUID
    """New for each search. Unpacking changes classes that a worker knows, so it is not reused."""
    data: bytes
    digest: str = ""
    """That of the caller's reading, if the claim was read."""


_packed_here: WeakValueDictionary[UUID, Claim] = WeakValueDictionary()
"""Threads run these as they are: unpacking would put copies into the caller's own classes."""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Claim):
            module = getattr(thing.predicate, "__module__", "")
            for name, value in vars(sys.modules[module]).items() if is_partlabs(module) else ():
                is_namesake = isinstance(value, Claim) and value.predicate is thing.predicate
                if (
                    is_namesake
                    and value.over is thing.over
                    and value.derivation is thing.derivation
                ):
                    return _by_name, (module, name, thing.domain)
        # functools.cache pickles by name, which a worker cannot look up in a notebook.
        elif isinstance(thing, type(_unpack)) and is_users(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def pack(claim: Claim) -> Parcel | None:
    """The claim and the user's registered measures, or None if they cannot travel."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and module.__name__ == name
        if name not in registered and is_users(name)
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        own = {name: each for name, each in MEASURES.items() if not each.is_built_in}
        # A measure that cannot travel need not hold back a claim that does not use it.
        bare = replace(claim, read_as=None)
        data = _dumps((bare, own)) or _dumps((bare, {}))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    if data is None:
        return None
    _packed_here[token := uuid4()] = claim
    return Parcel(token, data, claim.read_as.digest if claim.read_as else "")


def perform_packed(
    packed: list[Parcel], work: Work, source: str | None
) -> list[Result | None] | Exception:
    """Do work on a worker, with None for a claim that could not be unpacked.

    An error is returned, so that a failed future means a lost worker.
    """
    if source not in (None, SOURCE_DIGEST):
        return ValueError("a worker has another version of partlab: install the same one on all")
    claims = [_packed_here.get(each.token) or _unpack(each) for each in packed]
    usable = [claim for claim in claims if claim is not None]
    try:
        results = iter(perform(usable, work) if usable else [])
    except Exception as error:
        return error
    return [None if claim is None else next(results) for claim in claims]


def _dumps(thing: Any) -> bytes | None:
    with suppress(Exception):
        _Pickler(buffer := BytesIO()).dump(thing)
        return buffer.getvalue()
    return None


@lru_cache(maxsize=512)
def _unpack(parcel: Parcel) -> Claim | None:
    with suppress(Exception):
        contents: tuple[Claim, dict[str, Any]] = pickle.loads(parcel.data)
        claim, measures = contents
        MEASURES.update(measures)
        if not parcel.digest:
            return claim
        # A library or a file of the worker's may differ. Then the claim is for the caller to run.
        if isinstance(reading := claim.reading, Term) and reading.digest == parcel.digest:
            return replace(claim, read_as=reading)
    return None


def _by_name(module: str, name: str, domain: Domain) -> Any:
    return replace(getattr(import_module(module), name), domain=domain)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
