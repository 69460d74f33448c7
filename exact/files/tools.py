"""The text that clustering tools write. Each reader takes the lines of one file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from exact.files.reading import FITS, Fork, Layout, Option
from exact.files.records import BRACKETED, QUOTED, Lines, split_records
from exact.files.sheet import Sheet, sheet_of_columns, sheet_of_memberships
from exact.files.words import are_numbered, are_row_numbers, listed_in, never_repeats, shapes

_CD_HIT = r">Cluster.*|\s*\d+\s+\d+(?:aa|nt), >(.+?)\.\.\. +(?:\*\s*|at .*)"
_UC = r"([SHCN])\t([^\t]*)\t(?:[^\t]*\t){6}([^\t]*)\t.*"
_PAJEK_MISSING = "9999998", "999999998"
_NAME_WITH_COLON = re.compile(r"([^:\t]+):(?:\s+|$)(.*)")
_SHARE = re.compile(r"(?<=\S):(0?\.\d+|1(\.0*)?)(?!\S)")
_FRACTIONAL_SHARE = re.compile(r".:[01]?\.\d+$")
_NAME_AND_REST = re.compile(r"([^\t]+)\t(.*)|([^\s,;]+)[\s,;]*(.*)")


def read_clusters(lines: Lines, layout: Layout) -> Sheet:
    """One cluster a line, after its name and a colon if every line has one."""
    texts = [text for _, text in _rows(lines, layout)]
    if all(map(_NAME_WITH_COLON.fullmatch, texts)):
        return read_groups(lines, layout)
    sheet, source = read_unnamed_clusters(lines, layout), lines.source
    is_first = np.diff(sheet.lines, prepend=0) > 0
    firsts, others = sheet.cells[is_first, 0].tolist(), sheet.cells[~is_first, 0].tolist()
    only_items = Option(f"{source} has only items", FITS, format="mcl")
    if firsts[0].startswith("#") and layout.skip is None and "#" not in "".join(others):
        raise Fork(
            f"{sheet.place(0)}: this may be a comment or a cluster",
            Option(f"{source} starts with a comment", FITS, skip=sheet.lines[0]),
            Option(f"{source} starts with a cluster", FITS, skip=0),
        )
    for share in filter(_FRACTIONAL_SHARE.search, firsts + others):
        shares = Option(f"{source} has shares, which are to be dropped", format="cnl")
        whole = Option(f"{source} has items with colons in their names", format="mcl")
        raise Fork(f"{source}: {share!r} may be an item and its share", shares, whole)
    # Names count the lines, which items in their order can do too, or are spelt unlike the items.
    are_counted = are_row_numbers(firsts) and not are_numbered(firsts + others)
    are_apart = shapes(firsts).isdisjoint(shapes(others))
    if 1 < len(firsts) <= len(others) and (are_counted or are_apart):
        named = Option(f"each line of {source} starts with a name", FITS, format="groups")
        cause = f"{sheet.place(0)}: {firsts[0]!r} may name the cluster or be one of its items"
        raise Fork(cause, named, only_items)
    return sheet


def read_shares(lines: Lines, layout: Layout) -> Sheet:
    """A .cnl file, in which an item may have its share of the cluster after a colon."""
    rows = [(number, str(number), _SHARE.sub("", text)) for number, text in _rows(lines, layout)]
    return _clusters(lines.source, "one cluster a line, without the items' shares", rows, layout)


def read_unnamed_clusters(lines: Lines, layout: Layout) -> Sheet:
    """One cluster a line and nothing else, as from MCL and SNAP."""
    rows = [(number, str(number), text) for number, text in _rows(lines, layout)]
    return _clusters(lines.source, "one cluster a line", rows, layout)


def read_groups(lines: Lines, layout: Layout) -> Sheet:
    """A cluster's name and then its items, as in Orthogroups.txt and SNAP's circles."""
    rows = _rows(lines, layout)
    # A colon with no space after it ends the name, unless it is within names such as GO:0005.
    heads = [re.match(r"[^\s,;:]+:", text) for _, text in rows]
    if len({head[0] for head in heads if head}) == len(rows) > 1:
        rows = [(number, text.replace(":", ": ", 1)) for number, text in rows]
    named = [(number, *_named(text)) for number, text in rows]
    return _clusters(lines.source, "one named cluster a line", named, layout)


def read_memberships(lines: Lines, layout: Layout) -> Sheet:
    """An item and then its clusters, as in the LFR benchmark's community.dat."""
    rows = [(number, *_named(text)) for number, text in _rows(lines, layout)]
    memberships = (
        (number, item, label) for number, item, rest in rows for label in listed_in(rest) or [""]
    )
    return sheet_of_memberships(lines.source, "an item and its clusters a line", memberships)


def read_vector(lines: Lines, layout: Layout) -> Sheet:
    """Labels that run on from line to line, as from R's write()."""
    rows = _rows(lines, layout)
    # R's print() starts each line with the place of its first label.
    rows = [(number, re.sub(r"^\[\d+\] ", "", text).rstrip(",;")) for number, text in rows]
    labels, numbers = _fields(lines.source, rows, layout)
    form = "labels that run on from line to line"
    return sheet_of_columns(lines.source, form, None, [labels], numbers)


def read_pajek(lines: Lines, _: Layout) -> Sheet:
    """`*Vertices n`, and then the cluster of each vertex in turn."""
    rows = [row for row in lines.filled() if not row[1].lower().startswith(("%", "*partition"))]
    if not rows or not (count := re.fullmatch(r"\s*\*vertices\s+(\d+)[\s\d]*", rows[0][1], re.I)):
        raise ValueError(f"{lines.source}: a Pajek partition starts with *Vertices")
    found = list(_matches(lines, rows[1:], r"\s*(-?\d+)\s*", "a vertex's cluster from Pajek"))
    if len(found) != int(count[1]):
        raise ValueError(f"{lines.source} announces {count[1]} vertices and has {len(found)}")
    labels = ["" if match[1] in _PAJEK_MISSING else match[1] for _, match in found]
    numbers = [number for number, _ in found]
    return sheet_of_columns(
        lines.source, "a Pajek partition", None, [labels], numbers, label_column=0
    )


def read_infomap(lines: Lines, _: Layout) -> Sheet:
    """A .clu file. A physical node is in the module of each of its states."""
    names = lines.last_comment.rstrip(": ").split() if "flow" in lines.last_comment else []
    node = next((i for i, name in enumerate(names) if name in ("node_id", "node")), 0)
    module = next((i for i, name in enumerate(names) if name in ("module", "cluster")), 1)
    fields = (r"\d+" if i in (node, module) else r"\S+" for i in range(max(node, module) + 1))
    pattern = r"\s*" + r"\s+".join(f"({field})" for field in fields) + r"(\s.*)?"
    rows = [row for row in lines.filled() if not row[1].startswith("*")]
    found = _matches(lines, rows, pattern, "a node and its module from Infomap")
    memberships = ((number, match[node + 1], match[module + 1]) for number, match in found)
    return sheet_of_memberships(lines.source, "Infomap's modules", _distinct(memberships))


def read_cd_hit(lines: Lines, _: Layout) -> Sheet:
    """A .clstr file: `>Cluster k`, and then a line for each of its sequences."""
    memberships, cluster = [], ""
    for number, match in _matches(lines, lines.filled(), _CD_HIT, "a line of CD-HIT's clusters"):
        if match[1]:
            memberships.append((number, match[1], cluster))
        else:  # Files that were joined count their clusters from 0 again.
            cluster = f"{match[0][1:].strip()} (line {number})"
    sheet = sheet_of_memberships(lines.source, "CD-HIT's clusters", memberships)
    if not never_repeats(sheet.cells[:, 0]):
        raise ValueError(f"{sheet.first_repeat(0)}; CD-HIT cuts names short unless run with -d 0")
    return sheet


def read_uc(lines: Lines, _: Layout) -> Sheet:
    """A .uc file. S and H are members, C repeats the centroid, and N is in no cluster."""
    found = _matches(lines, lines.filled(), _UC, "a record of type S, H, C or N with ten fields")
    rows = ((n, m[3].strip(), "" if m[1] == "N" else m[2]) for n, m in found if m[1] != "C")
    return sheet_of_memberships(lines.source, "USEARCH's clusters", _distinct(rows))


def read_mmseqs(lines: Lines, layout: Layout) -> Sheet:
    """A cluster's representative, a tab, and one of its members."""
    expected = "a representative and a member from MMseqs2"
    found = _matches(lines, _rows(lines, layout), r"([^\t]+)\t([^\t]+)", expected)
    rows = ((number, match[2].strip(' "'), match[1].strip(' "')) for number, match in found)
    return sheet_of_memberships(lines.source, "MMseqs2's clusters", rows)


def read_orthofinder(lines: Lines, layout: Layout) -> Sheet:
    """Orthogroups.txt, or a table with a row for each group and a column for each species."""
    first = lines.texts[0]
    if _NAME_WITH_COLON.fullmatch(first.strip()):
        return read_groups(lines, layout)
    delimiter = next((mark for mark in "\t;" if mark in first), ",")
    grid, _, numbers = split_records(lines, delimiter).laid_out(lines.source)
    found = [
        (number, gene.strip(), row[0], grid[0, i])
        for number, row in zip(numbers[1:], grid[1:].tolist(), strict=True)
        for i in range(3 if first.startswith("HOG") else 1, len(row))
        for gene in filter(str.strip, row[i].split(","))
    ]
    genes = [gene for _, gene, _, _ in found]
    if all(map(str.isdecimal, genes)) and not never_repeats(genes):
        raise ValueError(f"{lines.source} only counts genes; give the table that lists them")
    # A name need only be unique within its species.
    uses = Counter(gene for gene, _ in {(gene, species) for _, gene, _, species in found})
    rows = (
        (n, gene if uses[gene] == 1 else f"{species}|{gene}", group)
        for n, gene, group, species in found
    )
    return sheet_of_memberships(lines.source, "OrthoFinder's groups", rows)


def read_cami(lines: Lines, _: Layout) -> Sheet:
    """A binning: tags after @, the columns' names after @@, and a row for each sequence."""
    filled = lines.filled()
    top = next((i for i, (_, text) in enumerate(filled) if text.startswith("@@")), 0)
    header, body = filled[top][1][2:].upper().split(), filled[top + 1 :]
    if number := next((number for number, text in body if text.startswith("@")), 0):
        cause = "a second sample starts; give each its own file"
        raise ValueError(f"{lines.source}, line {number}: {cause}")
    label = next((name for name in ("BINID", "TAXID") if name in header), None)
    if label is None or "SEQUENCEID" not in header:
        raise ValueError(f"{lines.source}: a CAMI binning has @@SEQUENCEID, and BINID or TAXID")
    where = {"id_column": header.index("SEQUENCEID"), "label_column": header.index(label)}
    pattern = rf"[^\t]*(\t[^\t]*){{1,{len(header) - 1}}}\s*"
    found = list(_matches(lines, body, pattern, "a row under the @@ line of a CAMI binning"))
    rows = [(match[0] + "\t" * len(header)).split("\t") for _, match in found]
    columns = [[row[i].strip() for row in rows] for i in range(len(header))]
    numbers = [number for number, _ in found]
    return sheet_of_columns(lines.source, "a CAMI binning", header, columns, numbers, **where)


def _rows(lines: Lines, layout: Layout) -> list[tuple[int, str]]:
    """The lines that are not blank, without a header and without brackets around each."""
    rows = [(number, text.strip()) for number, text in lines.filled()[bool(layout.header) :]]
    if not rows:
        raise ValueError(f"{lines.source} has a header and no labels")
    if all(BRACKETED.fullmatch(text) for _, text in rows):
        return [(number, BRACKETED.sub(r"\1", text).replace("'", '"')) for number, text in rows]
    return rows


def _named(text: str) -> tuple[str, str]:
    """A line's first field, and the rest."""
    match = _NAME_WITH_COLON.fullmatch(text) or _NAME_AND_REST.fullmatch(text)
    name, rest = [part for part in match.groups() if part is not None] if match else ("", text)
    # A table has the whole list in one field.
    rest = quoted[1] if (quoted := QUOTED.fullmatch(rest)) and "," in rest else rest
    rest = listed[1].replace("'", '"') if (listed := BRACKETED.fullmatch(rest)) else rest
    return name.strip(' "'), rest


def _fields(
    source: str, rows: list[tuple[int, str]], layout: Layout
) -> tuple[list[str], list[int]]:
    """All the fields of these lines, and the line of each."""
    texts = [text for _, text in rows]
    whole = "".join(texts)
    delimiter = layout.delimiter or next((mark for mark in "\t;," if mark in whole), "space")
    records = split_records(Lines(source, texts, np.array([n for n, _ in rows])), delimiter)
    return records.fields.tolist(), np.repeat(records.lines, records.widths).tolist()


def _clusters(source: str, form: str, rows: list[tuple[int, str, str]], layout: Layout) -> Sheet:
    """A sheet from each cluster's line, name and items."""
    items, numbers = _fields(source, [(number, text) for number, _, text in rows], layout)
    names = {number: name for number, name, _ in rows}
    memberships = [(n, item, names[n]) for n, item in zip(numbers, items, strict=True) if item]
    if len(set(memberships)) < len(memberships):
        number, item, _ = next(m for m, copies in Counter(memberships).items() if copies > 1)
        vector = Option(f"a line of {source} has several items' labels", format="vector")
        raise Fork(f"{source}, line {number}: item {item!r} is twice in one cluster", vector)
    return sheet_of_memberships(source, form, memberships)


def _matches(
    lines: Lines, rows: list[tuple[int, str]], pattern: str, expected: str
) -> Iterator[tuple[int, re.Match[str]]]:
    """Each of the `rows` that is no comment, which must fit the `pattern`."""
    fits = re.compile(pattern).fullmatch
    for number, text in rows:
        if not text.startswith("#"):
            if not (match := fits(text)):
                raise ValueError(f"{lines.source}, line {number}: this is not {expected}")
            yield number, match


def _distinct(memberships: Iterable[tuple[int, str, str]]) -> Iterable[tuple[int, str, str]]:
    return {row[1:]: row for row in memberships}.values()
