"""Random tables, saved as people save them, are read rightly or refused."""

import random

import pytest

from exact.files import read_clusterings

LABELS = [
    ["0", "1", "2", "3"],
    ["1", "2", "3", "-1"],
    ["1.0", "2.0", "7.0"],
    ["cat", "dog", "fox"],
    ["c1", "c2", "c3"],
    ["T cell", "B cell", "NK"],
]
TITLES = [
    [],
    [],
    [],
    ["Results of the May run"],
    ["Results", ""],
    ["Run 7, seed 1", ""],
    ["Lab report", "Saved in May", ""],
    ["# made in May, by hand"],
    ["#seed=1"],
]


def saved_table(rng):
    """The text of a file, the keywords that a user would give, and the two clusterings in it."""
    n, mark = rng.choice([6, 12, 40]), rng.choice(",;\t|")
    truth = [rng.choices(rng.choice(LABELS), k=n) for _ in range(2)]
    rows, keywords = [list(row) for row in zip(*truth, strict=True)], {}
    header = rng.choice([None, ["truth", "found"], ["run1", "run2"], ["cell type", "k = 3"]])
    if header and rng.random() < 0.3:
        keywords["columns"] = list(header)
    if corner := header and rng.choice([None, [""], [], ["id"]]):
        keywords |= {"id_column": "id"} if corner == ["id"] else {}
    if header and corner is not None:
        stem, header = rng.choice(["", "cell"]), corner + header
        rows = [[f"{stem}{k}", *row] for k, row in enumerate(rows, 1)]
    quote, end = rng.choice(["", "", '"']), rng.choice(["", "", "", mark])
    lines = [
        mark.join(quote + cell + quote for cell in row) + end for row in [header, *rows] if row
    ]
    if rng.random() < 0.2:
        lines.insert(rng.choice([1, 3]), "")
    title = rng.choice(TITLES) if header else []
    return rng.choice(["\n", "\r\n"]).join([*title, *lines, ""]), keywords, tuple(truth)


def test_no_table_is_misread_and_few_are_refused(tmp_path):
    rng, path, refused = random.Random(15), tmp_path / "table", 0
    for _ in range(400):
        text, keywords, truth = saved_table(rng)
        path.write_bytes(text.encode())
        try:
            assert read_clusterings(path, **keywords).labels == truth, text
        except ValueError:
            refused += 1
    assert refused < 40


def test_thousands_of_clusterings_of_a_few_items(tmp_path):
    """Some of these columns end in their sum by chance, which makes no row of totals."""
    rng, path = random.Random(3), tmp_path / "draws.csv"
    draws = [rng.choices("0123", k=4) for _ in range(3000)]

    def save(columns):
        rows = [[f"run{k}" for k in range(len(columns))], *zip(*columns, strict=True)]
        path.write_text("".join(",".join(row) + "\n" for row in rows))

    save(draws)
    assert read_clusterings(path).labels == tuple(draws)
    save([[*draw, str(sum(map(int, draw)))] for draw in draws])
    with pytest.raises(ValueError, match="the last row seems to be a total"):
        read_clusterings(path)


@pytest.mark.parametrize("width", [3, 30])
@pytest.mark.parametrize("labels", [[-1, 0, 1, 2, 3], [-1, -1, -1, 0]])
def test_totals_of_labels_with_noise_are_no_item(tmp_path, width, labels):
    rng, path = random.Random(1), tmp_path / "runs.csv"
    runs = [rng.choices(labels, k=60) for _ in range(width)]
    rows = [[f"run{k}" for k in range(width)], *zip(*runs, strict=True), map(sum, runs)]
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    with pytest.raises(ValueError, match="the last row seems to be a total"):
        read_clusterings(path)
