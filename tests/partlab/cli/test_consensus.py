import json
import signal
from pathlib import Path

import numpy as np
import pytest

import exact
from lattice.median.pairs.branching import BranchAndCut
from tests.oracles.medians import noisy_copies
from tests.support import run_partlab

IRIS = Path(__file__).parents[2] / "data" / "iris-kmeans.csv"
RUNS = "id,x,y,z\nann,a,a,a\n=bob,a,a,b\ncy,b,a,b\ndi,b,b,b\n"


@pytest.fixture
def runs(tmp_path):
    path = tmp_path / "runs.csv"
    path.write_text(RUNS)
    return path


def test_iris(capsys):
    document = json.loads(run_partlab(capsys, "consensus", IRIS, "--json").out)
    assert (document["cost"], document["lower_bound"], document["optimal"]) == (12242, 12242, True)
    assert len(document["labels"]) == 150


def test_the_report_lists_ids(capsys, runs):
    run = run_partlab(capsys, "consensus", runs, "--id", "id")
    assert run.status == 0
    assert "members: 3 (x, y, z)" in run.out
    assert "optimal: proven" in run.out
    assert "0: ann, =bob" in run.out


def test_an_id_column_is_never_a_member(capsys, runs):
    run = run_partlab(capsys, "consensus", runs, "--json")
    assert json.loads(run.out)["members"] == ["x", "y", "z"]


def test_weights_and_distance(capsys, runs):
    options = "--id", "id", "--weights", "0.5,1/3,0", "--distance", "logical_distance", "--json"
    document = json.loads(run_partlab(capsys, "consensus", runs, *options).out)
    assert (document["labels"], document["cost"]) == ([0, 0, 1, 1], "1/8")
    assert document["ids"] == ["ann", "=bob", "cy", "di"]


def test_out_keeps_ids_as_text_and_replaces_only_when_forced(capsys, runs, tmp_path):
    out = tmp_path / "out.csv"
    arguments = "consensus", runs, "--id", "id", "--out", out
    expected = "id,consensus\nann,0\n'=bob,0\ncy,1\ndi,1\n"
    assert (run_partlab(capsys, *arguments).status, out.read_text()) == (0, expected)
    out.write_text("mine")
    assert (run_partlab(capsys, *arguments).status, out.read_text()) == (2, "mine")
    assert (run_partlab(capsys, *arguments, "--force").status, out.read_text()) == (0, expected)
    assert sorted(tmp_path.iterdir()) == [out, runs]


def test_out_is_never_the_input(capsys, runs, tmp_path):
    link = tmp_path / "link.csv"
    link.symlink_to(runs)
    for out in runs, link:
        run = run_partlab(capsys, "consensus", runs, "--id", "id", "--out", out, "--force")
        assert (run.status, runs.read_text()) == (2, RUNS)


@pytest.mark.parametrize(
    "options",
    [
        ("--distance", "rand"),
        ("--distance", "nothing"),
        ("--weights", "1,2"),
        ("--weights", "1,x,2"),
        ("--weights", "1,1/0,2"),
        ("--weights", "1,-1,2"),
        ("--time-limit", "-1"),
        ("--out", "no/such/folder.csv"),
    ],
)
def test_bad_input_is_one_line(capsys, runs, options):
    run = run_partlab(capsys, "consensus", runs, "--id", "id", *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)


def test_ctrl_c_gives_the_best_so_far(capsys, tmp_path, monkeypatch):
    path, out, search = tmp_path / "hard.csv", tmp_path / "out.csv", BranchAndCut.run
    np.savetxt(path, noisy_copies(60, 10, 2, 1).T, fmt="%d", delimiter=",")

    def interrupted(self):
        signal.raise_signal(signal.SIGINT)
        return search(self)

    monkeypatch.setattr(BranchAndCut, "run", interrupted)
    run = run_partlab(
        capsys, "consensus", path, "--no-header", "--no-transpose", "--json", "--out", out
    )
    document = json.loads(run.out)
    assert (run.status, document["optimal"], len(out.read_text().split())) == (130, False, 61)
    assert 0 < document["lower_bound"] < document["cost"]


@pytest.mark.parametrize("columns", [["z", "x", "y"], ["z,x,y"]])
def test_columns_are_listed_with_spaces_or_commas(capsys, runs, columns):
    for words in [runs, "--columns", *columns], ["--columns", *columns, runs]:
        run = run_partlab(capsys, "consensus", *words, "--id", "id", "--json")
        assert json.loads(run.out)["members"] == ["z", "x", "y"]


def test_a_distance_from_a_file(capsys, runs, tmp_path):
    path = tmp_path / "own_distance.py"
    path.write_text(
        "import exact\n@exact.measure\ndef thrice(table):\n    return 3 * exact.hamming(table)\n"
    )
    words = "consensus", runs, "--id", "id", "--json"
    try:
        own = json.loads(run_partlab(capsys, *words, "--distance", path).out)
    finally:
        exact.MEASURES.pop("thrice", None)
    assert own["cost"] == 3 * json.loads(run_partlab(capsys, *words).out)["cost"]
    assert (own["distance"], own["optimal"]) == ("thrice", True)
    path.write_text("")
    assert "defines none" in run_partlab(capsys, *words, "--distance", path).err


def test_max_blocks_and_firmness(capsys, runs, tmp_path):
    arguments, out = ("consensus", runs, "--id", "id", "--firmness"), tmp_path / "out.csv"
    assert "0: ann (0.50), =bob (0.33)" in run_partlab(capsys, *arguments).out
    run = run_partlab(capsys, *arguments, "--max-blocks", "1", "--json", "--out", out)
    document = json.loads(run.out)
    assert (document["labels"], document["stopped"]) == ([0] * 4, "optimal")
    assert document["firmness"] == [3 / 9, 5 / 9, 5 / 9, 3 / 9]
    assert out.read_text().startswith(f"id,consensus,firmness\nann,0,{1 / 3}\n")


@pytest.mark.parametrize(
    ("gap", "option"), [("", "--partial"), ("NA", "--partial"), ("-1", "--ignore=-1")]
)
def test_unlabelled_items(capsys, tmp_path, gap, option):
    path = tmp_path / "runs.csv"
    path.write_text("w,x,y,z\n0,?,0,1\n0,0,0,1\n1,0,?,0\n?,1,1,0\n".replace("?", gap))
    if option == "--partial":
        assert "--partial" in run_partlab(capsys, "consensus", path).err
    document = json.loads(run_partlab(capsys, "consensus", path, option, "--json").out)
    assert (document["labels"], document["cost"]) == ([0, 0, 1, 2], 2)


def test_files_of_subsamples(capsys, tmp_path):
    texts = "a,1\nb,1\nc,2", "b,1\nc,2\nd,2", "a,5\nb,5\nd,6"
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.csv").write_text(f"id,run\n{text}\n")
    run = run_partlab(capsys, "consensus", *sorted(tmp_path.iterdir()), "--id", "id", "--partial")
    assert "0: a, b\n  1: c, d" in run.out


def test_the_report_says_why_it_stopped(capsys):
    run = run_partlab(capsys, "consensus", IRIS, "--time-limit", "0")
    assert "stopped: the time limit was reached" in run.out
