"""Sending claims to workers. Users' code goes by value, so a worker needs only partlab.

Code that uses what no pickle holds, such as an open file, goes by its name alone. A claim that
raises or reads differently on a worker runs in the caller, and a worker with other source is
refused.
"""

import pickle
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from types import FunctionType, ModuleType
from typing import Any, NamedTuple
from uuid import UUID, uuid4
from weakref import WeakValueDictionary

from cloudpickle.cloudpickle import _dynamic_class_reduce

from exact import MEASURES, Measure
from exact.authorship import OUR_FOLDERS
from exact.terms import Term
from proofs_checks.claims.pickling import CodePickler, is_users_own
from proofs_checks.claims.statements import Claim
from proofs_checks.engine.evaluation import Tally
from proofs_checks.engine.work import Work, perform

SOURCE_DIGEST = sha256(
    b"".join(
        path.relative_to(folder).as_posix().encode() + path.read_bytes()
        for folder in OUR_FOLDERS
        for path in sorted(folder.rglob("*.py"))
    )
).hexdigest()
"""Changes with any edit to partlab. Taken on import, so that it describes the code that runs."""


class Payload(NamedTuple):
    """A claim on its way to the workers."""

    token: UUID
    """New for each search. Unpacking changes classes that a worker knows, so it is not reused."""
    data: bytes
    digest: str = ""
    """That of the caller's reading, if the claim was read."""


_packed_here: WeakValueDictionary[UUID, Claim] = WeakValueDictionary()
"""Threads run these as they are: unpacking would put copies into the caller's own classes."""


class _ByValue(CodePickler):
    """Takes all of the user's code by value, since a file may be missing or changed elsewhere.

    cloudpickle's public way to ask for that is a list for the whole process, which is not ours.
    """

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType) and is_users_own(thing):
            return self._dynamic_function_reduce(thing)
        if isinstance(thing, type) and is_users_own(thing):
            return _dynamic_class_reduce(thing)
        if isinstance(thing, ModuleType) and is_users_own(thing):
            names = {name: value for name, value in vars(thing).items() if name != "__builtins__"}
            return ModuleType, (thing.__name__,), names
        return super().reducer_override(thing)


def users_measures() -> dict[str, Measure[Any]]:
    """These go with every claim, since it may call them by name."""
    return {name: each for name, each in MEASURES.items() if not each.is_built_in}


def pack(claim: Claim) -> Payload | None:
    """The claim and the user's registered measures, or None if the claim cannot be pickled."""
    # A measure that cannot be pickled need not hold back a claim that does not use it.
    for measures in users_measures(), {}:
        with suppress(Exception):
            data = _ByValue.dumps((replace(claim, read_as=None), measures))
            _packed_here[token := uuid4()] = claim
            return Payload(token, data, claim.read_as.digest if claim.read_as else "")
    return None


def perform_packed(
    payloads: list[Payload], work: Work, source: str | None
) -> list[Tally | None] | Exception:
    """Do work on a worker, with None for a claim that could not be unpacked.

    An error is returned, so that a failed future means a lost worker.
    """
    if source not in (None, SOURCE_DIGEST):
        return ValueError("a worker has another version of partlab: install the same one on all")
    claims = [_packed_here.get(each.token) or _unpack(each) for each in payloads]
    usable = [claim for claim in claims if claim is not None]
    try:
        results = iter(perform(usable, work) if usable else [])
    except Exception as error:
        return error
    return [None if claim is None else next(results) for claim in claims]


@lru_cache(maxsize=512)
def _unpack(payload: Payload) -> Claim | None:
    with suppress(Exception):
        contents: tuple[Claim, dict[str, Measure[Any]]] = pickle.loads(payload.data)
        claim, measures = contents
        MEASURES.update(measures)
        if not payload.digest:
            return claim
        # A library or a file of the worker's may differ. Then the claim is for the caller to run.
        if isinstance(reading := claim.reading, Term) and reading.digest == payload.digest:
            return replace(claim, read_as=reading)
    return None
