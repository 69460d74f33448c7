"""Which format a file has: the one that its signature shows, or the one that the user names."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import replace

from exact.files import tools, typed
from exact.files.plain import read_plain
from exact.files.reading import Fork, Layout, Option, Source
from exact.files.records import Lines
from exact.files.sheet import Sheet
from exact.files.source import decode, source_name
from exact.files.words import name_key

_READERS: dict[str, Callable[[Lines, Layout], Sheet]] = {
    "clusters": tools.read_clusters,
    "groups": tools.read_groups,
    "memberships": tools.read_memberships,
    "vector": tools.read_vector,
    "cami": tools.read_cami,
    "cdhit": tools.read_cd_hit,
    "cnl": tools.read_shares,
    "infomap": tools.read_infomap,
    "lfr": tools.read_memberships,
    "mcl": tools.read_unnamed_clusters,
    "mmseqs": tools.read_mmseqs,
    "orthofinder": tools.read_orthofinder,
    "pajek": tools.read_pajek,
    "snap": tools.read_unnamed_clusters,
    "uc": tools.read_uc,
}
FORMATS = ("labels", *_READERS, "json")

# What no table and no list of clusters starts with, below any comments.
_SIGNATURES = {
    "cami": r"(@\w+:.*\n+(#.*\n+)*)*@@(?i:sequenceid)\t",
    "cdhit": r">Cluster \d+ *\n\s*\d+\s+\d+(aa|nt), >",
    "infomap": r"# (\w+ )*(node_id|node|state_id|id) (module|cluster) flow",
    "pajek": r"(%.*\n+|(?i:\*partition).*\n+)* *(?i:\*vertices)\s+\d",
    "uc": r"[SHCN]\t(\d+|\*)\t(\d+|\*)(\t[^\t\n]*){7}",
}
# What a table could start with too, though hardly by chance.
_LIKENESSES = {
    "orthofinder": r'OG\d{7}: |(\t|"?Orthogroup"?[\t,;]).*\n"?OG\d{7}"?[\t,;]|HOG\WOG\WGene',
    "groups": r"circle0\t.*\n(circle1\t|$)",
}
# What is not read, and how to get the labels out of it.
_EXPORT = "save the ids and labels as CSV"
_CONLL = f"CoNLL; {_EXPORT}, with a row for each token or mention"
_FOREIGN_BYTES = {
    rb"\x89HDF": f"HDF5, such as .h5ad; {_EXPORT}, as with adata.obs.to_csv(...)",
    rb"(RD[XA]\d\n)?X\n\0\0": f"R's .rds or .RData; {_EXPORT}, as with R's write.csv",
    rb"BZh\d1AY|\xfd7zXZ": f"packed with bzip2 or xz, as .rds may be; unpack it, or {_EXPORT}",
}
_FOREIGN = {
    r"(>.*\n){1,2}[A-Z]{20}": "FASTA, which holds sequences; give the .clstr, .uc or _cluster.tsv",
    r"\(mclheader": "in MCL's matrix format; give the lines of labels from mcl --abc or mcxdump",
    r'# ?path flow name|\d+(:\d+)+ [\d.e-]+ "': "Infomap's tree; give the file that --clu writes",
    r"(%.*\n+)*(?i:@relation)\s": f"ARFF; {_EXPORT}, as with Weka's CSVSaver",
    r"#begin document|-DOCSTART-|# (sent_id|newdoc)\b": _CONLL,
}
_BINARY = {
    b"\x93NUMPY": typed.read_npy,
    b"PAR1": typed.read_parquet,
    b"ARROW1": typed.read_feather,
    b"PK\x03\x04": typed.read_archive,
    b"\xd0\xcf\x11\xe0": typed.read_workbook,
}
_LFR_LINE = r"\d+\t\d+( \d+)* ?"
_HEAD = 100_000


def is_binary(content: bytes) -> bool:
    """Whether this is one of the formats that are not text. Text, too, may start with PAR1."""
    return content.startswith(tuple(_BINARY)) and b"\0" in content


def read_sheet(
    content: bytes, path: Source, layout: Layout, columns: Collection[str], is_one: bool
) -> Sheet:
    """The cells of a file, which may have the `columns`, and `is_one` of several or not."""
    if layout.format not in (None, *FORMATS):
        raise ValueError(f"a format is one of {', '.join(FORMATS)}, not {layout.format!r}")
    source = source_name(path)
    wanted = (*columns, layout.id_column, layout.run_column)
    names = {name_key(name) for name in wanted if name and not name.isdecimal()}
    for start, reader in _BINARY.items():
        if content.startswith(start) and is_binary(content):
            return reader(content, source, layout, names)
    for start, what in _FOREIGN_BYTES.items():
        if re.match(start, content):
            raise ValueError(f"{source} is {what}")
    text, encoding = decode(content, source, layout.encoding)
    head = text[:_HEAD].lstrip("\n")
    foreign = _matching({what: start for start, what in _FOREIGN.items()}, head)
    is_like_conll_u = re.match(r"1(\t[^\t\n]+){8}\t_\n2\t", head)
    if is_like_conll_u or re.search(r"(?i)\.conll\w*$", source):
        foreign = _CONLL
    if foreign and layout.format != "labels" and not layout.skip:
        as_table = [Option(f"{source} is to be read as a table", format="labels")]
        raise Fork(f"{source} is {foreign}", *(as_table if columns else []))
    sheet = _read_text(text, head, source, layout, names, is_one)
    form = sheet.form if encoding == "utf-8" else f"{sheet.form}, in {encoding}"
    return replace(sheet, form=form, encoding=encoding)


def _read_text(
    text: str, head: str, source: str, layout: Layout, names: set[str], is_one: bool
) -> Sheet:
    format = layout.format
    is_meant = format == "json" or (format is None and re.search(r"(?i)\.json(\.gz)?$", source))
    if is_meant or (head.lstrip().startswith(("[", "{")) and layout.delimiter != "none"):
        try:
            return typed.read_json(typed.parse_json(text, source), source, layout)
        except json.JSONDecodeError as error:
            if is_meant or re.match(r'\s*(\[ *\n|\{\s*"[^"]*" *:)', head):
                raise ValueError(f"{source}, line {error.lineno}: not JSON ({error.msg})") from None
    found = _matching(_SIGNATURES, head) if format in (None, "labels", "clusters") else None
    first_fields = re.split('[\t,;"]', head.partition("\n")[0])
    if format is None and names.isdisjoint(map(name_key, first_fields)):
        found = found or _matching(_LIKENESSES, head) or (_of_two_columns(text) if is_one else None)
    if found:  # A header or a delimiter that the user gave is another file's.
        format, layout = found, Layout()
    if format in (None, "labels"):
        return read_plain(text, source, layout, names)
    lines = Lines.of(text, source, layout)
    sheet = _READERS[format](lines, layout)
    return replace(sheet, form=sheet.form + lines.passed_over)


def _matching(patterns: dict[str, str], head: str) -> str | None:
    found = (key for key, start in patterns.items() if re.match(rf"(#.*\n+)*?(?:{start})", head))
    return next(found, None)


def _of_two_columns(text: str) -> str | None:
    """MMseqs2 and LFR write no signature, but every line of theirs keeps to a rule."""
    if not (first := re.match(r"(?:#.*\n)*([^\t\n]+)\t([^\t\n]+)(\n|$)", text)):
        return None
    is_like_lfr = " " in text and re.fullmatch(_LFR_LINE, f"{first[1]}\t{first[2]}")
    if not is_like_lfr and first[1] != first[2]:
        return None
    lines = text[first.start(1) :].rstrip("\n").split("\n")
    if is_like_lfr and all(map(re.compile(_LFR_LINE).fullmatch, lines)):
        return "lfr" if len({line.partition("\t")[0] for line in lines}) == len(lines) else None
    representative = {member: top for top, _, member in (line.partition("\t") for line in lines)}
    are_own_members = all(representative.get(top) == top for top in representative.values())
    return "mmseqs" if are_own_members and len(representative) == len(lines) else None
