"""From the measures that a command's arguments name, or that its files define, to the measures."""

from collections.abc import Sequence
from typing import Any

from exact import MEASURES, Measure
from exact.names import full_name


def measures_named(names: Sequence[str]) -> list[Measure[Any]]:
    """The measures with these names, and all that each FILE.py defines, each once.

    >>> measures_named(["rand", "Dice", "ri"])
    [<measure rand>, <measure dice>]
    """
    names = [_registered(name) for name in names]
    if all(name in MEASURES for name in names):
        return [MEASURES[name] for name in dict.fromkeys(names)]
    # This brings in the claims engine, which built-in measures need not wait for.
    from proofs_checks.claims.user_files import find_measures

    return find_measures(names)


def _registered(name: str) -> str:
    """The registered name that was typed so, or else the name as it is."""
    spellings = full_name(name, MEASURES), name.lower().replace("-", "_")
    return next((spelling for spelling in spellings if spelling in MEASURES), name)
