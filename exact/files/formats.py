"""Which format a file has: the one that its signature shows, or the one that the user names."""

import re
from collections.abc import Collection
from dataclasses import replace

from exact.files import tools, typed
from exact.files.plain import read_plain
from exact.files.reading import Fork, Layout, Option
from exact.files.records import Lines
from exact.files.sheet import Sheet
from exact.files.source import decode
from exact.files.words import name_key, never_repeats

_TOOLS = {
    "clusters": (tools.clusters, "one cluster a line"),
    "groups": (tools.groups, "one named cluster a line"),
    "memberships": (tools.memberships, "an item and its clusters a line"),
    "vector": (tools.vector, "labels that run on from line to line"),
    "cdhit": (tools.cdhit, "CD-HIT's clusters"),
    "cnl": (tools.cnl, "one cluster a line, without the items' shares"),
    "infomap": (tools.infomap, "Infomap's modules"),
    "lfr": (tools.memberships, "an item and its clusters a line"),
    "mcl": (tools.mcl, "one cluster a line"),
    "mmseqs": (tools.mmseqs, "MMseqs2's clusters"),
    "orthofinder": (tools.orthofinder, "OrthoFinder's groups"),
    "pajek": (tools.pajek, "a Pajek partition"),
    "snap": (tools.mcl, "one cluster a line"),
    "uc": (tools.uc, "USEARCH's clusters"),
}
FORMATS = ("labels", *_TOOLS, "cami", "json")

# What no table and no list of clusters starts with, below any comments.
_SIGNATURES = {
    r"(@\w+:.*\n+(#.*\n+)*)*@@(?i:sequenceid)\t": "cami",
    r">Cluster \d+ *\n\s*\d+\s+\d+(aa|nt), >": "cdhit",
    r"# (\w+ )*(node_id|node|state_id|id) (module|cluster) flow": "infomap",
    r"(%.*\n+|(?i:\*partition).*\n+)* *(?i:\*vertices)\s+\d": "pajek",
    r"[SHCN]\t(\d+|\*)\t(\d+|\*)(\t[^\t\n]*){7}": "uc",
}
# What a table could start with too, though hardly by chance.
_LIKENESSES = {
    r'OG\d{7}: |(\t|"?Orthogroup"?[\t,;]).*\n"?OG\d{7}"?[\t,;]|HOG\WOG\WGene': "orthofinder",
    r"circle0\t.*\n(circle1\t|$)": "groups",
}
# What is not read, and how to get the labels out of it.
_EXPORT = "save the ids and labels as CSV"
_CONLL = f"CoNLL; {_EXPORT}, with a row for each token or mention"
_FOREIGN_BYTES = {
    r"\x89HDF": f"HDF5, such as .h5ad; {_EXPORT}, as with adata.obs.to_csv(...)",
    r"(RD[XA]\d\n)?X\n\0\0": f"R's .rds or .RData; {_EXPORT}, as with R's write.csv",
    r"BZh\d1AY|\xfd7zXZ": f"packed with bzip2 or xz, as .rds may be; unpack it, or {_EXPORT}",
}
_FOREIGN = {
    r"(>.*\n){1,2}[A-Z]{20}": "FASTA, which holds sequences; give the .clstr, .uc or _cluster.tsv",
    r"\(mclheader": "in MCL's matrix format; give the lines of labels from mcl --abc or mcxdump",
    r'# ?path flow name|\d+(:\d+)+ [\d.e-]+ "': "Infomap's tree; give the file that --clu writes",
    r"(%.*\n+)*(?i:@relation)\s": f"ARFF; {_EXPORT}, as with Weka's CSVSaver",
    r"#begin document|-DOCSTART-|# (sent_id|newdoc)\b|1(\t[^\t\n]+){8}\t_\n2\t": _CONLL,
}


def read_sheet(
    content: bytes, source: str, layout: Layout, names: Collection[str], is_one: bool
) -> Sheet:
    """The cells of a file, whose header may have the `names`, and which `is_one` of several."""
    if (format := layout.format) not in (None, *FORMATS):
        raise ValueError(f"a format is one of {', '.join(FORMATS)}, not {format!r}")
    if typed.is_binary(content):
        return typed.read_binary(content, source, layout, names)
    if foreign := _matching(_FOREIGN_BYTES, content[:20].decode("latin-1")):
        raise ValueError(f"{source} is {foreign}")
    text, encoding = decode(content, source, layout.encoding)
    head, name = text[:100_000].lstrip("\n"), source.lower().removesuffix(".gz")
    foreign = _CONLL if re.search(r"\.conll\w*$", name) else _matching(_FOREIGN, head)
    if foreign and format != "labels" and not layout.skip:
        as_table = [Option(format="labels")]
        raise Fork(f"{source} is {foreign}", *(as_table if names else []))
    is_json = format == "json" or (format is None and name.endswith(".json"))
    if layout.delimiter != "none" and (sheet := typed.read_json(text, source, layout, is_json)):
        return sheet
    found = _matching(_SIGNATURES, head) if format in (None, "labels", "clusters") else None
    first_fields = re.split('[\t,;"]', head.partition("\n")[0])
    if format is None and not any(name_key(field) in names for field in first_fields):
        found = found or _matching(_LIKENESSES, head) or (_of_two_columns(text) if is_one else None)
    # A header or a delimiter that the user gave is then another file's.
    layout = Layout(format=found) if found else layout
    lines = Lines.of(text, source, layout)
    sheet = _read_lines(lines, layout, names)
    form = sheet.form if encoding == "utf-8" else f"{sheet.form}, in {encoding}"
    form += f", but for {len(lines.comments):,} of its lines as comments" if lines.comments else ""
    return replace(sheet, form=form)


def _read_lines(lines: Lines, layout: Layout, names: Collection[str]) -> Sheet:
    if layout.format == "cami":
        return tools.cami(lines)
    if layout.format not in _TOOLS:
        return read_plain(lines, layout, names)
    reader, form = _TOOLS[layout.format]
    if layout.header and layout.format not in (*_SIGNATURES.values(), "orthofinder"):
        lines = replace(lines, texts=lines.texts[1:], numbers=lines.numbers[1:])
    sheet = Sheet.of(lines.source, form, reader(lines, layout))
    if layout.format in ("pajek", "vector"):  # These do not name their items.
        label = 0 if layout.format == "pajek" else None
        return replace(sheet, columns=sheet.columns[1:], id_column=None, label_column=label)
    return sheet


def _matching(patterns: dict[str, str], head: str) -> str | None:
    found = (what for start, what in patterns.items() if re.match(rf"(#.*\n+)*?(?:{start})", head))
    return next(found, None)


def _of_two_columns(text: str) -> str | None:
    """MMseqs2 and LFR write no signature, but every line of theirs keeps to a rule."""
    if not re.match(r"(#.*\n)*(\d+\t\d+[ \n]|([^\t\n]+)\t\3(\n|$))", text):
        return None
    rows = [line.partition("\t") for line in text.rstrip("\n").split("\n") if line[:1] != "#"]
    if " " in text and all(re.fullmatch(r"\d+\t\d+( \d+)* ?", "".join(row)) for row in rows):
        return "lfr" if never_repeats([item for item, _, _ in rows]) else None
    representative = {member: top for top, _, member in rows}
    are_own_members = all(representative.get(top) == top for top in representative.values())
    return "mmseqs" if are_own_members and len(representative) == len(rows) else None
