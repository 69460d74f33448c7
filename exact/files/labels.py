"""From the text in a column to each item's label: gaps, spellings, and several clusters."""

import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any

from exact.files.columns import Selection
from exact.files.reading import Fork, Option, Reading
from exact.files.words import folded, is_gap, is_number, listed_in

_NOT_A_PLAIN_INTEGER = re.compile(r"^(?!(?:0|-?[1-9][0-9]*)?$)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Column:
    """One clustering in a file. Without `ids` of its own, row k is item k."""

    name: str
    file: Selection
    index: int
    ids: list[str]
    reading: Reading
    notes: list[str]

    def place(self, label: str) -> str:
        """The file and line where a label first stands."""
        return self.file.sheet.place(self.file.sheet.columns[self.index].index(label))

    def labels(self, items: list[str], ignored: Collection[str]) -> list[Any]:
        """The label of each item: text, None if it has none, or a list of several."""
        sheet, layout = self.file.sheet, self.file.layout
        cells = sheet.columns[self.index]
        distinct = dict.fromkeys(cells)
        changes: dict[str, Any] = {x: None for x in ("", *layout.missing) if x in distinct}
        if sheet.label_column is not None:
            changes |= {cell: list(cell) for cell in distinct if isinstance(cell, tuple)}
        elif _NOT_A_PLAIN_INTEGER.search("\n".join(distinct)):
            labels = [label for label in distinct if label not in changes]
            changes |= dict.fromkeys(
                self._gaps(labels, {*ignored, *self.reading.noise, *layout.keep})
            )
            changes |= self._spellings([label for label in labels if label not in changes])
        cells = list(map(changes.get, cells, cells)) if changes else cells.copy()
        several = next((x for x, y in changes.items() if isinstance(y, list)), None)
        overlap = several and f"{self.place(several)}: the item is in several clusters"
        if self.ids and self.ids != items:
            found = dict(zip(self.ids, cells, strict=True))
            if len(found) < len(cells):
                found = self._clusters(cells)
                overlap = f"{sheet.first_repeat(self.file.id_column or 0)} with another label"
            cells = list(map(found.get, items))
        if overlap and not self.reading.items.covers:
            cause = f"{overlap}, so this is a cover, where only partitions will do"
            raise Fork(cause, Option(covers=True))
        return cells

    def _gaps(self, labels: list[str], kept: set[str]) -> list[str]:
        """NA and the like are missing among numbers, and among words if gaps are provided for."""
        layout, items = self.file.layout, self.reading.items
        are_missing = items.shared or items.unclustered or items.partial
        gaps = [x for x in labels if is_gap(x) and x not in kept]
        others = [label for label in labels if not is_gap(label)] if gaps else []
        if 2 * sum(map(is_number, others)) >= len(others):
            return gaps
        if are_missing and self.ids:  # Then unshared items may be all that the user meant.
            raise Fork(
                f"{self.place(gaps[0])}: {gaps[0]!r} may be a label or a missing one",
                Option(missing=(*layout.missing, *gaps)),
                Option(keep=(*layout.keep, *gaps)),
            )
        what = "a missing label" if are_missing else "a label, among words"
        self.notes.extend(f"{self.file.sheet.source}: read {gap!r} as {what}" for gap in gaps)
        return gaps if are_missing else []

    def _clusters(self, labels: list[Any]) -> dict[str, Any]:
        """An item that comes again with another label is in both clusters."""
        file, clusters = self.file, dict[str, list[str]]()
        for row, (item, label) in enumerate(zip(self.ids, labels, strict=True)):
            own = clusters.setdefault(item, [])
            if own and (label in own or file.columns[1:] or {type(own[0]), type(label)} != {str}):
                where = file.sheet.first_repeat(file.id_column or 0, row)
                raise ValueError(f"{where}; delete one of the two")
            own.append(label)
        return {item: own if own[1:] else own[0] for item, own in clusters.items()}

    def _spellings(self, labels: list[str]) -> dict[str, Any]:
        """What stands for each label that is not to be taken as it is written."""
        how, first = self.file.layout.labels, dict[Hashable, str]()
        if how == "lists":
            lists = {label: list(dict.fromkeys(listed_in(label))) for label in labels}
            return {x: parts if parts[1:] else "".join(parts) or None for x, parts in lists.items()}
        changes = {x: usual for x in labels if (usual := first.setdefault(folded(x), x)) != x}
        as_text = Option(labels="text")
        if how is None and changes:
            label, usual = next(iter(changes.items()))
            cause = f"{self.place(label)}: the label {label!r} is another spelling of {usual!r}"
            raise Fork(cause, Option(labels="folded"), as_text)
        if how is None and (label := _first_list(labels)):
            cause = f"{self.place(label)}: {label!r} may be one label or a list of several"
            raise Fork(cause, Option(labels="lists"), as_text)
        return changes if how == "folded" else {}


def _first_list(labels: list[str]) -> str:
    """A label that is made of other labels, or of whole numbers among whole numbers."""
    lists = {x: listed_in(x) for x in labels} if re.search(r"[\s,;|]", "".join(labels)) else {}
    alone = {parts[0] for parts in lists.values() if len(parts) == 1}
    has_numbers = any(map(str.isdecimal, alone))
    for label, parts in lists.items():
        are_numbers = has_numbers and all(map(str.isdecimal, parts)) and not is_number(label)
        if len(set(parts)) > 1 and (alone.issuperset(parts) or are_numbers or label[0] == "["):
            return label
    return ""


def check_spelling(option: str, named: Collection[str], labels: list[Any]) -> list[str]:
    """Ask if a clustering spells a label that is `named` in an `option` in another way."""
    unseen = set(named)
    for cells in labels if named else ():
        present = {label for label in cells if isinstance(label, str)}
        unseen -= present
        absent = {folded(label): label for label in named if label not in present}
        for label in sorted(present.difference(named)) if absent else ():
            if (meant := absent.get(folded(label))) is not None:
                cause = f"labels are text, so --{option} {meant} misses {label!r}"
                raise Fork(cause, Option(**{option: (*named, label)}))
    return [f"no item has the {option} label {label!r}" for label in sorted(unseen)]
