"""Rows for `exact.files`, and the files that they and the commands read."""

import json
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from exact import files
from timing.inputs import ITEMS, ensemble, labels
from timing.measuring import Peer, Row

FOLDER = tempfile.TemporaryDirectory()
WORKBOOK_ROWS = (100, 1000, 10_000)
UNSIGNED = ("clusters", "groups", "memberships", "mcl", "vector")


def _by_item(line, head=""):
    return lambda found: head + "".join(map(line.format, range(1, len(found) + 1), found))


def _by_cluster(line, head=""):
    def text(found):
        groups = pd.Series(range(len(found))).groupby(found).groups
        return head + "".join(line(label, items.tolist()) for label, items in groups.items())

    return text


def _joined(form, items, between=""):
    return between.join(map(form.format, items))


def _cd_hit(label, items):
    members = (f"{k}\t310aa, >seq{item}... at 95.00%\n" for k, item in enumerate(items))
    return f">Cluster {label}\n" + "".join(members)


def _tidy(frame):
    named = frame.assign(item=[f"cell{i}" for i in range(len(frame))])
    return named.melt("item", var_name="run", value_name="label")


TEXTS = {
    "labels": _by_item("{1}\n"),
    "vector": _by_item("{1} "),
    "memberships": _by_item("node{0} {1}\n"),
    "infomap": _by_item("{0} {1} 0.001\n", "# node_id module flow\n"),
    "pajek": lambda found: _by_item("{1}\n", f"*Vertices {len(found)}\n")(found),
    "uc": _by_item("H\t{1}\t250\t99.0\t+\t0\t0\t250M\tseq{0}\tcentre{1}\n"),
    "cami": _by_item("contig{0}\tbin{1}\n", "@Version:0.9.1\n@@SEQUENCEID\tBINID\n"),
    "cdhit": _by_cluster(_cd_hit),
    "mmseqs": _by_cluster(lambda _, items: _joined(f"seq{items[0]}\tseq{{}}\n", items)),
    "orthofinder": _by_cluster(lambda k, items: f"OG{k:07}: {_joined('gene{}', items, ' ')}\n"),
    "clusters": _by_cluster(lambda k, items: f"c{k}: {_joined('item{}', items, ' ')}\n"),
    "groups": _by_cluster(lambda k, items: f"c{k} {_joined('item{}', items, ' ')}\n"),
    "mcl": _by_cluster(lambda _, items: _joined("item{}", items, "\t") + "\n"),
    "json": lambda found: json.dumps({f"item{i}": label for i, label in enumerate(found)}),
}
TABLES = {
    "csv": (partial(pd.DataFrame.to_csv, index=False), pd.read_csv),
    "parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "xlsx": (partial(pd.DataFrame.to_excel, index=False), pd.read_excel),
    "npy": (lambda frame, path: np.save(path, frame.apply(lambda c: c.factorize()[0])), None),
    "npz": (lambda frame, path: np.savez(path, **{c: frame[c].tolist() for c in frame}), None),
    "feather": (pd.DataFrame.to_feather, pd.read_feather),
    "tidy.csv": (lambda frame, path: _tidy(frame).to_csv(path, index=False), pd.read_csv),
}


@cache
def tool_files(format, n):
    """Two clusterings with Zipf sizes, as a tool writes them."""
    paths = [Path(FOLDER.name, f"{side}{n}_{format}.txt") for side in "ab"]
    for path, found in zip(paths, labels("zipf", n, 0), strict=True):
        path.write_text(TEXTS[format](found.tolist()))
    return paths


@cache
def table_file(n, suffix="csv"):
    """Seven clusterings in the columns a to g."""
    path = Path(FOLDER.name, f"{n}.{suffix}")
    columns = ([f"type {label}" for label in member.tolist()] for member in ensemble(n, 0)[0])
    TABLES[suffix][0](pd.DataFrame(dict(zip("abcdefg", columns, strict=True))), path)
    return path


def _read_pair(format, *paths):
    layout = files.Layout(format=format if format in UNSIGNED else None)
    return files.read_pair(paths, (layout, layout))


def rows():
    for format in TEXTS:
        call = partial(_read_pair, format)
        yield Row(
            "read_pair read_files", format, call, lambda n, _, f=format: tool_files(f, n), ITEMS
        )
    for suffix, (_, reader) in TABLES.items():
        yield Row(
            "read_clusterings read_columns",
            suffix,
            # A bare matrix of few labels could also lie on its side.
            partial(files.read_clusterings, transpose=False if suffix == "npy" else None),
            lambda n, _, suffix=suffix: [table_file(n, suffix)],
            WORKBOOK_ROWS if suffix == "xlsx" else ITEMS,
            [Peer("pandas", reader)] if reader else [],
        )
