"""Random clusterings in every layout: the answer is right, or one of the offered commands is."""

import io
import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from more_itertools import map_reduce

from tests.partlab.cli.questions import omega, outcomes, saved, score, workbook

LABELS = [
    [0, 1, 2, 3],
    [1, 2, 3, -1],
    [10, 25, 7],
    ["1.0", "2.0", "7.0"],
    ["cat", "dog", "fox"],
    ["c1", "c2", "c3"],
    ["T cell", "B cell", "NK"],
]
TITLES = ["", "", "", "Results of the May run\n", "Run 7, seed 1\n\n", "# made in May, by hand\n"]


def draw(rng, members):
    """Ids, and clusterings in each of which some label comes twice."""
    n = rng.choice([5, 8, 12, 30])
    words = ["".join(rng.choices("abcdefghiklmnop", k=7)) for _ in range(n)]
    ids = rng.choice([range(n), range(1, n + 1), [f"cell{i}" for i in range(n)], words])
    kinds = [rng.choice(LABELS)] * members if rng.random() < 0.7 else rng.choices(LABELS, k=members)
    while True:
        clusterings = [rng.choices(kind, k=n) for kind in kinds]
        if all(len(set(labels)) > 1 for labels in clusterings):
            return list(ids), clusterings


def table(rng, header, rows, marks=",;\t"):
    mark, quote = rng.choice(marks), rng.choice(["", "", '"'])
    if mark == " " and any(" " in str(cell) for row in rows for cell in row):
        quote = '"'
    lines = [mark.join(f"{quote}{cell}{quote}" for cell in row) for row in [header, *rows] if row]
    return (rng.choice(TITLES) if header and mark != " " else "") + "\n".join(lines) + "\n"


def shuffled(rng, *columns):
    return rng.sample(list(zip(*columns, strict=True)), len(columns[0]))


def groups(ids, labels):
    return list(map_reduce(zip(labels, ids, strict=True), lambda p: p[0], lambda p: p[1]).values())


def lines(rows, mark=" "):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def frame(ids, labels):
    return pd.DataFrame({"id": ids, "k": labels})


ONE_IN_EACH = {
    "labels": lambda rng, ids, x: lines(zip(x)),
    "labels under a header": lambda rng, ids, x: "cluster\n" + lines(zip(x)),
    "Series": lambda rng, ids, x: pd.Series(x).to_csv(index=False),
    "Series with an index": lambda rng, ids, x: pd.Series(x, ids).to_csv(),
    "pairs": lambda rng, ids, x: table(rng, None, shuffled(rng, ids, x), " \t,"),
    "named pairs": lambda rng, ids, x: table(rng, ["node", "k"], shuffled(rng, ids, x), " \t,"),
    "label first": lambda rng, ids, x: table(rng, ["group", "who"], shuffled(rng, x, ids)),
    "remarks": lambda rng, ids, x: table(
        rng, ["id", "k", "Remarks"], shuffled(rng, ids, x, rng.choices(["", "ok"], k=len(x)))
    ),
    "clusters": lambda rng, ids, x: lines(groups(ids, x), rng.choice(" \t")),
    "groups": lambda rng, ids, x: lines([f"G{k}:", *g] for k, g in enumerate(groups(ids, x))),
    "JSON list": lambda rng, ids, x: json.dumps(x),
    "JSON object": lambda rng, ids, x: json.dumps(dict(shuffled(rng, ids, x))),
    "JSON clusters": lambda rng, ids, x: json.dumps(groups(ids, x)),
    "npy": lambda rng, ids, x: saved(lambda file: np.save(file, x)),
    "npz": lambda rng, ids, x: saved(lambda file: np.savez(file, ids=ids, labels=x)),
    "Feather": lambda rng, ids, x: saved(frame(ids, x).to_feather),
    "Parquet": lambda rng, ids, x: saved(frame(ids, x).set_index("id").to_parquet),
    "workbook": lambda rng, ids, x: workbook(run=[["id", "k"], *shuffled(rng, ids, x)]),
}


def names(xs):
    return [f"seed{k}" for k in range(len(xs))]


def tidy(rng, ids, xs, header):
    rows = [(i, run, a) for run, x in zip(names(xs), xs, strict=True) for i, a in zip(ids, x)]  # noqa: B905
    order = rng.sample(range(3), 3)
    return table(rng, header and [header[i] for i in order], [[r[i] for i in order] for r in rows])


def savetxt(xs):
    np.savetxt(text := io.StringIO(), np.transpose([pd.factorize(np.array(x))[0] for x in xs]))
    return text.getvalue()


def columns(*xs):
    return list(zip(*xs, strict=True))


ALL_IN_ONE = {
    "columns": lambda rng, ids, xs: table(rng, None, columns(*xs)),
    "named columns": lambda rng, ids, xs: table(rng, names(xs), columns(*xs)),
    "nodes and seeds": lambda rng, ids, xs: table(rng, ["node", *names(xs)], columns(ids, *xs)),
    "ids and no header": lambda rng, ids, xs: table(rng, None, columns(ids, *xs)),
    "write.table": lambda rng, ids, xs: table(rng, names(xs), columns(ids, *xs), "\t "),
    "DataFrame": lambda rng, ids, xs: pd.DataFrame(columns(*xs)).to_csv(index=rng.random() < 0.5),
    "rows": lambda rng, ids, xs: table(rng, None, xs),
    "DataFrame of rows": lambda rng, ids, xs: pd.DataFrame(xs).to_csv(index=rng.random() < 0.5),
    "named rows": lambda rng, ids, xs: table(
        rng, ["method", *ids], [[name, *x] for name, x in zip(names(xs), xs, strict=True)]
    ),
    "savetxt": lambda rng, ids, xs: savetxt(xs),
    "tidy": lambda rng, ids, xs: tidy(rng, ids, xs, ["item", "run", "label"]),
    "tidy in other words": lambda rng, ids, xs: tidy(rng, ids, xs, ["wer", "wie", "wo"]),
    "npy of rows": lambda rng, ids, xs: saved(lambda file: np.save(file, xs)),
    "npz": lambda rng, ids, xs: saved(lambda file: np.savez(file, *xs)),
}


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return content


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


SEEDS = range(6)


@pytest.mark.parametrize("layout", ONE_IN_EACH)
def test_two_files(capsys, layout):
    for seed in SEEDS:
        rng = random.Random(f"{layout} {seed}")
        ids, (a, b) = draw(rng, 2)
        texts = [
            write(f, ONE_IN_EACH[layout](rng, ids, x)) for f, x in [("a.csv", a), ("b.csv", b)]
        ]
        found = outcomes(capsys, "compare a.csv b.csv --measure ari")
        assert omega(a, b) in map(score, found), texts


@pytest.mark.parametrize("layout", ALL_IN_ONE)
def test_one_file(capsys, layout):
    for seed in SEEDS:
        rng = random.Random(f"{layout} {seed}")
        ids, xs = draw(rng, rng.choice([2, 3, 6]))
        text = write("t.csv", ALL_IN_ONE[layout](rng, ids, xs))
        right = Counter(omega(a, b) for a, b in combinations(xs, 2))
        found = [
            Counter(score(document | pair) for pair in document["pairs"])
            for document in outcomes(capsys, "compare t.csv --all-pairs --measure ari")
        ]
        assert right in found, text
