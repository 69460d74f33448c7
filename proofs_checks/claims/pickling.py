"""Pickling what holds a predicate, which may be a closure or stand in a notebook."""

import pickle
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import _lru_cache_wrapper, lru_cache
from importlib import import_module
from io import BytesIO
from types import CodeType
from typing import Any, Self, SupportsIndex

import cloudpickle

from exact.authorship import author, comes_with_partlab


class HoldsCode:
    """Lets plain `pickle` take a frozen dataclass, whatever functions and classes are in it."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...] | str:
        try:
            return pickle.loads, (CodePickler.dumps(self),)
        except (TypeError, pickle.PicklingError):
            # The code uses what no pickle holds, such as an open file, and can go only by its name.
            return _by_name(self) or object.__reduce_ex__(self, protocol)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


class CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Takes by name the code that can be imported, and the rest by value."""

    @classmethod
    def dumps(cls, thing: object) -> bytes:
        """The pickle of one object."""
        cls(buffer := BytesIO()).dump(thing)
        return buffer.getvalue()

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, HoldsCode):
            is_ours = comes_with_partlab(getattr(thing, "predicate", None))
            named = _by_name(thing) if is_ours else None
            return named or object.__reduce_ex__(thing, pickle.DEFAULT_PROTOCOL)
        # functools.cache pickles by name, which another process cannot look up in a notebook.
        if isinstance(thing, _lru_cache_wrapper) and is_users_own(thing.__wrapped__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, CodeType):
            # cloudpickle drops the file's name, by which a claim's own lines are found.
            return _code, (self.dispatch_table[CodeType](thing)[1], thing.co_filename)
        reduced = super().reducer_override(thing)
        if isinstance(thing, type) and reduced is not NotImplemented and len(reduced) > 2:
            # With its id, loading the class here would overwrite the original's methods.
            make, (*arguments, _class_id, extra), *state = reduced
            return make, (*arguments, None, extra), *state
        return reduced


def is_users_own(thing: object) -> bool:
    """Whether this is code that another installation of partlab would not have."""
    return author(thing) == "user" and not comes_with_partlab(thing)


def _by_name(thing: HoldsCode) -> tuple[Any, ...] | None:
    """A claim that stands in a module, as its name and the fields in which this copy differs."""
    predicate = getattr(thing, "predicate", None)
    module = getattr(getattr(predicate, "func", predicate), "__module__", "")
    if module not in sys.modules:
        return None
    entries = [
        (module, name, {k: v for k, v in vars(thing).items() if v is not vars(entry).get(k)})
        for name, entry in vars(sys.modules[module]).items()
        if type(entry) is type(thing) and entry.predicate is predicate  # type: ignore[attr-defined]
    ]
    return (_look_up, min(entries, key=lambda entry: len(entry[2]))) if entries else None


def _look_up(module: str, name: str, changes: dict[str, object]) -> object:
    entry = getattr(import_module(module), name)
    return replace(entry, **changes) if changes else entry


def _code(fields: tuple[Any, ...], file: str) -> CodeType:
    return CodeType(*fields).replace(co_filename=file)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)
