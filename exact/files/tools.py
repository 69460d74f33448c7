"""The text that clustering tools write. Each reader gives the memberships in one file's lines."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from exact.files.reading import FITS, Fork, Layout, Option
from exact.files.records import BRACKETED, QUOTED, Lines
from exact.files.sheet import Memberships, Sheet
from exact.files.words import are_numbered, are_row_numbers, listed_in, never_repeats, shapes

_NAME_WITH_COLON = re.compile(r"([^:\t]+):(?:\s+|$)(.*)")
_NAME_AND_REST = re.compile(r"([^\t]+)\t(.*)|([^\s,;]+)[\s,;]*(.*)")
_CD_HIT = r">Cluster.*|\d+\s+\d+(?:aa|nt), >(.+?)\.\.\. +(\*|at .*)"


def clusters(lines: Lines, layout: Layout) -> Memberships:
    """One cluster a line, after its name and a colon if every line has one."""
    if all(_NAME_WITH_COLON.fullmatch(text.strip()) for _, text in lines):
        return groups(lines, layout)
    rows, source = [row for _, row in _fields(lines, layout) if row[0]] or [[""]], lines.source
    firsts, others = [row[0] for row in rows], [item for row in rows for item in row[1:] if item]
    place = f"{source}, line {lines.numbers[0]}"
    if firsts[0].startswith("#") and layout.skip is None and "#" not in "".join(others):
        skips = Option(FITS, skip=lines.numbers[0]), Option(FITS, skip=0)
        raise Fork(f"{place}: this may be a comment or a cluster", *skips)
    if share := next(filter(re.compile(r".:[01]?\.\d+$").search, firsts + others), None):
        cause = f"{source}: {share!r} may be an item and its share"
        raise Fork(cause, Option(format="cnl"), Option(format="mcl"))
    # Names count the lines, which items in their order can do too, or are spelt unlike the items.
    are_counted = are_row_numbers(firsts) and not are_numbered(firsts + others)
    are_apart = shapes(firsts).isdisjoint(shapes(others))
    if 1 < len(firsts) <= len(others) and (are_counted or are_apart):
        cause = f"{place}: {firsts[0]!r} may name the cluster or be one of its items"
        raise Fork(cause, Option(FITS, format="groups"), Option(FITS, format="mcl"))
    return mcl(lines, layout)


def mcl(lines: Lines, layout: Layout) -> Memberships:
    for number, fields in _fields(lines, layout):
        if not never_repeats(items := list(filter(None, fields))):
            cause = f"{lines.source}, line {number}: an item is twice in one cluster"
            raise Fork(cause, Option(format="vector"))
        yield from ((number, item, str(number)) for item in items)


def cnl(lines: Lines, layout: Layout) -> Memberships:
    texts = [re.sub(r"(?<=\S):(0?\.\d+|1(\.0*)?)(?!\S)", "", text) for text in lines.texts]
    return mcl(replace(lines, texts=texts), layout)


def groups(lines: Lines, layout: Layout) -> Memberships:
    lines = _unbracketed(lines.where(lines.texts))
    # A colon with no space after it ends the name, unless it is within names such as GO:0005.
    heads = {head[0] for text in lines.texts if (head := re.match(r"[^\s,;:]+:", text))}
    are_tight = len(heads) == len(lines.texts) > 1
    named = [_named(text.replace(":", ": ", 1) if are_tight else text) for text in lines.texts]
    names = dict(zip(lines.numbers, (name for name, _ in named), strict=True))
    found = mcl(replace(lines, texts=[rest for _, rest in named]), layout)
    return ((number, item, names[number]) for number, item, _ in found)


def memberships(lines: Lines, _: Layout) -> Memberships:
    for number, text in _unbracketed(lines):
        item, rest = _named(text)
        yield from ((number, item, label) for label in listed_in(rest) or [""])


def vector(lines: Lines, layout: Layout) -> Memberships:
    # R's print() starts each line with the place of its first label.
    texts = [re.sub(r"^\s*\[\d+\] ", "", text).rstrip(",;") for text in lines.texts]
    for number, labels in _fields(replace(lines, texts=texts), layout):
        yield from ((number, "", label) for label in labels)


def pajek(lines: Lines, _: Layout) -> Memberships:
    """`*Vertices n`, and then the cluster of each vertex in turn."""
    found = list(_matches(lines, r"(?i)(?:%|\*partition).*|\*vertices\s+(\d+)[\s\d]*|(-?\d+)"))
    counts = [match[1] for _, match in found if match[1]]
    labels = [(n, "", "" if m[2] in ("9999998", "999999998") else m[2]) for n, m in found if m[2]]
    if counts != [str(len(labels))]:
        announced = " and ".join(counts) or "no"
        raise ValueError(f"{lines.source} announces {announced} vertices and has {len(labels)}")
    return labels


def infomap(lines: Lines, _: Layout) -> Memberships:
    """A .clu file. A physical node is in the module of each of its states."""
    names = lines.last_comment.split() if "flow" in lines.last_comment else []
    node = names.index("node_id") if "node_id" in names else 0
    found = _matches(lines, rf"\*.*|(\d+\s+\d+(\s+\S+){{{max(node - 1, 0)},}})")
    rows = ((number, match[1].split()) for number, match in found if match[1])
    return _distinct((number, row[node], row[1]) for number, row in rows)


def cdhit(lines: Lines, _: Layout) -> Memberships:
    """A .clstr file: `>Cluster k`, and then a line for each of its sequences."""
    cluster, seen = "", set()
    for number, match in _matches(lines, _CD_HIT):
        if not match[1]:  # Files that were joined count their clusters from 0 again.
            cluster = f"{match[0][1:]} (line {number})"
        elif match[1] in seen:
            cause = f"{match[1]!r} is repeated; CD-HIT cuts names short unless run with -d 0"
            raise ValueError(f"{lines.source}, line {number}: {cause}")
        else:
            seen.add(match[1])
            yield number, match[1], cluster


def uc(lines: Lines, _: Layout) -> Memberships:
    """S and H are members, C repeats the centroid, and N is in no cluster."""
    found = _matches(lines, r"([SHCN])\t([^\t]*)\t(?:[^\t]*\t){6}([^\t]*)\t.*")
    members = ((number, match) for number, match in found if match[1] != "C")
    return _distinct((n, m[3].strip(), "" if m[1] == "N" else m[2]) for n, m in members)


def mmseqs(lines: Lines, _: Layout) -> Memberships:
    """A cluster's representative, a tab, and one of its members."""
    found = _matches(lines, r"([^\t]+)\t([^\t]+)")
    return ((number, match[2].strip(' "'), match[1].strip(' "')) for number, match in found)


def orthofinder(lines: Lines, layout: Layout) -> Memberships:
    """Orthogroups.txt, or a table with a row for each group and a column for each species."""
    if _NAME_WITH_COLON.fullmatch(lines.texts[0].strip()):
        return groups(lines, layout)
    (_, header), *rows = _fields(lines, layout)
    found = [
        (number, gene.strip(), row[0], species)
        for number, row in rows
        for species, genes in list(zip(header, row, strict=False))[3 if header[0] == "HOG" else 1 :]
        for gene in filter(str.strip, genes.split(","))
    ]
    names = [gene for _, gene, _, _ in found]
    if all(map(str.isdecimal, names)) and not never_repeats(names):
        raise ValueError(f"{lines.source} only counts genes; give the table that lists them")
    # A name need only be unique within its species.
    uses = Counter(gene for gene, _ in {(gene, species) for _, gene, _, species in found})
    return ((n, x if uses[x] == 1 else f"{species}|{x}", group) for n, x, group, species in found)


def cami(lines: Lines) -> Sheet:
    """Tags after @, the columns' names after @@, and a row for each sequence."""
    header, *later = [text[2:].upper().split() for _, text in lines if text[:2] == "@@"] or [[]]
    label = "BINID" if "BINID" in header else "TAXID"
    if later or not {"SEQUENCEID", label} <= set(header):
        cause = "has a second sample" if later else "lacks @@SEQUENCEID, or BINID and TAXID"
        raise ValueError(f"{lines.source} {cause}")
    rows = {n: text + "\t" * len(header) for n, text in lines if not text.startswith(("@", "#"))}
    table = Lines(lines.source, list(rows.values()), list(rows), mark="\t").columns(len(header))
    ids = header.index("SEQUENCEID")
    return Sheet(lines.source, "a CAMI binning", header, *table, ids, header.index(label))


def _named(text: str) -> tuple[str, str]:
    """A line's first field, and the rest."""
    match = _NAME_WITH_COLON.fullmatch(text.strip()) or _NAME_AND_REST.fullmatch(text.strip())
    name, rest = [part for part in match.groups() if part is not None] if match else ("", text)
    # A table has the whole list in one field.
    rest = quoted[1] if (quoted := QUOTED.fullmatch(rest)) and "," in rest else rest
    return name.strip(' "'), rest


def _unbracketed(lines: Lines) -> Lines:
    """Python prints a list in brackets, and its words between apostrophes."""
    texts = list(map(str.strip, lines.texts))
    if all(map(BRACKETED.fullmatch, filter(None, texts))):
        texts = [BRACKETED.sub(r"\1", text).replace("'", '"') for text in texts]
    return replace(lines, texts=texts)


def _fields(lines: Lines, layout: Layout) -> list[tuple[int, list[str]]]:
    lines = _unbracketed(lines)
    whole = "".join(lines.texts)
    lines = lines.split_at(layout.delimiter or next((x for x in "\t;," if x in whole), " "))
    return [(number, lines.fields(text)) for number, text in lines]


def _matches(lines: Lines, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each line that is no comment, which must fit the `pattern`."""
    fits = re.compile(pattern).fullmatch
    for number, text in lines:
        if not text.startswith("#"):
            if not (match := fits(text.strip())):
                raise ValueError(f"{lines.source}, line {number}: this is not in the file's format")
            yield number, match


def _distinct(found: Memberships) -> Memberships:
    return {row[1:]: row for row in found}.values()
