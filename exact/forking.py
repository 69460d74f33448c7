"""A forked child has one thread, and would wait for ever for a lock that another one held."""

import os
import sys
from functools import cached_property
from threading import RLock

from exact.numbers.precision import end_a_lost_turn

_PACKAGES = "exact", "lattice", "proofs_checks", "partlab"


def _renew_property_locks() -> None:
    """Python 3.11 computes each `cached_property` under a lock. Only partlab's own are renewed."""
    for name, module in list(sys.modules.items()):
        if module is None or name.partition(".")[0] not in _PACKAGES:
            continue
        for kind in vars(module).values():
            if issubclass(type(kind), type) and kind.__module__ == name:
                for member in vars(kind).values():
                    if type(member) is cached_property:
                        vars(member)["lock"] = RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=end_a_lost_turn)
    if sys.version_info < (3, 12):
        os.register_at_fork(after_in_child=_renew_property_locks)
