"""A case on which a claim fails, with the exact values that show it."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from exact import Partition, Table
from exact.numbers import exact_text
from exact.table.contingency import MAX_ITEMS_TO_LIST
from exact.table.enumeration import Shape
from lattice import Weight
from proofs_checks.claims.evidence import Evidence
from proofs_checks.claims.members import Members
from proofs_checks.claims.pickling import HoldsCode
from proofs_checks.claims.statements import Claim
from proofs_checks.results.value_text import (
    exact_form,
    imports_for,
    is_long,
    value_source,
    value_text,
)

__all__ = ["Witness"]

_MOST_ITEMS_OF_A_TABLE = 10**5
"""A larger table stands alone, without a pair of partitions that has it."""


@dataclass(frozen=True, repr=False)
class Witness(HoldsCode):
    """A counterexample: the predicate's arguments, and the values seen when they were replayed.

    It prints as Python that reproduces it.

    A table of over 10⁵ items has no `partitions`, and one of over 10⁴ cells goes into JSON as
    "cells", a list of [row, column, count].

    Attributes:
        claim: The claim that it refutes.
        arguments: The predicate's arguments, by name.
        values: What the replay saw, or the predicate noted, by label.
        partitions, path, weight, table: Those among the arguments, or given to `exhibit`.

    >>> from proofs_checks import check
    >>> def few_blocks(p: Partition) -> bool:
    ...     return len(p.blocks) < 3
    >>> check(few_blocks).witness
    from exact import Partition
    p = Partition.parse('1|2|3')
    # len(p.blocks) = 3
    # len(p.blocks) < 3 is False
    few_blocks(p=p)  # False
    """

    claim: Claim = field(compare=False)
    arguments: Mapping[str, Any]
    values: Mapping[str, Any]
    partitions: tuple[Partition, ...] = ()
    path: tuple[Partition, ...] | None = None
    weight: str | Mapping[Shape, Any] | None = None
    table: Table | None = None

    @staticmethod
    def of(claim: Claim, arguments: Mapping[str, Any], evidence: Evidence) -> "Witness":
        """Sort the `arguments` and `evidence` of a replayed case of a `claim` into their places."""
        given, shown = arguments.values(), evidence.exhibits
        listed = [x for v in given for x in (v if isinstance(v, Members) else [v])]
        table = shown.get("table", next((v for v in given if isinstance(v, Table)), None))
        partitions = shown.get("partitions", [v for v in listed if isinstance(v, Partition)])
        if table is not None and not partitions and table.n <= _MOST_ITEMS_OF_A_TABLE:
            partitions = table.partitions()
        weight = shown.get("weight", next((v.name for v in given if isinstance(v, Weight)), None))
        path = tuple(shown["path"]) if "path" in shown else None
        return Witness(
            claim, dict(arguments), evidence.values, tuple(partitions), path, weight, table
        )

    def lines(self) -> list[str]:
        """The witness for a reader, one fact a line."""
        given = ", ".join(f"{name} = {value_text(v)}" for name, v in self.arguments.items())
        findings = self._findings()
        # The verdict gives n, so n alone is left out where there is more to say.
        is_needed = given and not (findings and list(self.arguments) == ["n"])
        return [given, *findings] if is_needed else findings

    def call(self) -> str:
        """The failing call as one Python expression."""
        return self._call(lambda _, value: value_source(value))

    def _call(self, text: Callable[[str, object], str]) -> str:
        leading, by_name = self.claim.split(self.arguments)
        given = [text(name, value) for name, value in leading.items()]
        given += [f"{name}={text(name, value)}" for name, value in by_name.items()]
        return f"{_reference(self.claim)[1]}({', '.join(given)})"

    def python(self) -> str:
        """A script whose last line is the failing call, with the values as comments."""
        assignments = [f"{name} = {value_source(v)}" for name, v in self.arguments.items()]
        comments = [f"# {line}" for finding in self._findings() for line in finding.splitlines()]
        call = self._call(lambda name, v: name if name in self.arguments else value_source(v))
        imports = imports_for(" ".join([*assignments, call])) + _reference(self.claim)[0]
        return "\n".join([*imports, *assignments, *comments, f"{call}  # False"])

    def _findings(self) -> list[str]:
        lines = []
        groups = (v if isinstance(v, list | tuple) else [v] for v in self.arguments.values())
        given = (thing for group in groups for thing in group if isinstance(thing, Partition))
        if not any(map(is_long, self.partitions)) and not {*given}.issuperset(self.partitions):
            lines.append(f"partitions: {value_text(self.partitions)}")
        if self.table is not None and self.table not in self.arguments.values():
            lines.append(f"table: {value_text(self.table)}")
        if isinstance(self.weight, Mapping):
            values = (f"f({_shape_text(s)}) = {exact_text(v)}" for s, v in self.weight.items())
            lines.append(f"weight by shape: {', '.join(values)}")
        if self.path is not None:
            lines.append(f"path: {' → '.join(map(str, self.path))}")
        return lines + [
            f"{label} {'is' if isinstance(value, bool) else '='} {value_text(value)}"
            for label, value in self.values.items()
        ]

    def to_json(self) -> dict[str, Any]:
        """The witness as plain data. A value that is not a whole number is exact text."""
        data: dict[str, Any] = {"partitions": [str(partition) for partition in self.partitions]}
        if self.path is not None:
            data["path"] = [str(partition) for partition in self.path]
        if isinstance(self.weight, Mapping):
            data["weight"] = {_shape_text(s): _json_number(v) for s, v in self.weight.items()}
        elif self.weight is not None:
            data["weight"] = self.weight
        if self.table is not None and self.table.cells.blocks > MAX_ITEMS_TO_LIST:
            data["grids"] = repr(self.table)
        elif self.table is not None and is_long(self.table):
            data["cells"] = [list(entry) for entry in self.table.entries()]
        elif self.table is not None:
            data["table"] = [list(row) for row in self.table.counts]
        data["values"] = {label: exact_form(value) for label, value in self.values.items()}
        data["arguments"] = {name: exact_form(value) for name, value in self.arguments.items()}
        data["python"] = self.python()
        return data

    def __repr__(self) -> str:
        return self.python()


def _reference(claim: Claim) -> tuple[list[str], str]:
    """The import, where one is possible, and the expression that give this claim's predicate."""
    if claim.expression:
        return [], claim.expression
    if claim.is_built_in:
        return [], f"catalogue()[{claim.id.partition('[')[0]!r}]"
    name = getattr(claim.predicate, "__name__", "")
    if not name.isidentifier():
        return [], "predicate"
    module = str(claim.predicate.__module__)
    exported = getattr(sys.modules.get(module), name, None)
    is_importable = (
        getattr(exported, "predicate", exported) is claim.predicate
        and module != "__main__"
        and all(part.isidentifier() for part in module.split("."))
    )
    return [f"from {module} import {name}"] if is_importable else [], name


def _shape_text(shape: Shape) -> str:
    return ",".join(map(str, shape))


def _json_number(value: object) -> int | str:
    return int(value) if isinstance(value, int | Fraction) and value % 1 == 0 else str(value)
