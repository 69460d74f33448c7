import csv
import io
import json

import pandas as pd
import pytest

import exact
import partlab
from partlab.cli import main

TRUTH = [i % 3 for i in range(300)]
RUNS = {
    name: [(x + (k <= i < 2 * k)) % 3 for i, x in enumerate(TRUTH)]
    for name, k in [("poor", 90), ("best", 15), ("close", 18)]
}


@pytest.fixture
def compare(tmp_path, capsys):
    rows = enumerate(zip(*RUNS.values(), TRUTH, strict=True))
    lines = ["id,poor,best,close,truth", *(",".join(map(str, (f"c{i}", *x))) for i, x in rows)]
    (path := tmp_path / "runs.csv").write_text("\n".join(lines))

    def run(arguments):
        with pytest.raises(SystemExit) as stop:
            main(["compare", str(path), "--id", "id", *arguments.split()])
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_table_marks_what_cannot_be_told_from_the_best(compare):
    code, out, _ = compare("--reference truth")
    rows = [line.split()[:3] for line in out.splitlines() if line[:1].isdigit()]
    assert not code and rows[:2] == [["1", "*", "best"], ["2", "*", "close"]]
    assert rows[2][:2] == ["3", "poor"] and "population" in out


def test_json_has_the_intervals_of_python(compare):
    out = compare("--reference 5 --columns poor close --measure nmi --ignore 2 --level 0.9 --json")
    first, second = json.loads(out[1])["rankings"]["normalized_mutual_information"]
    expected = exact.confidence_interval("nmi", TRUTH, RUNS["close"], ignore=2, level=0.9)
    assert (first["run"], second["run"]) == ("close", "poor")
    assert (first["low"], first["high"]) == pytest.approx((expected.low, expected.high))


def test_a_refused_interval_leaves_the_score_and_no_verdict(compare):
    rows = list(
        csv.DictReader(io.StringIO(compare("--reference truth --leave-out blocks --csv")[1]))
    )
    assert [row["may_be_best"] for row in rows] == ["True", "", ""]
    assert all(row["float"] and not row["low"] and "15 reference" in row["refused"] for row in rows)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--reference truht", "truht"),
        ("--reference id", "no clustering"),
        ("--reference truth --all-pairs", "--all-pairs"),
        ("--reference truth --measure omega", "covers"),
        ("--reference truth --measure joint_entropy", "ranks nothing"),
        ("--columns truth best --level 0.9", "--reference"),
    ],
)
def test_bad_requests_name_the_cause(compare, arguments, cause):
    code, out, err = compare(arguments)
    assert code == 2 and not out and cause in err


def status(arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return stopped.value.code


@pytest.fixture
def apart(tmp_path, monkeypatch):
    """The truth in one file, and three runs both in one more and in a file each."""
    monkeypatch.chdir(tmp_path)
    truth = [i % 3 for i in range(90)]
    runs = {f"k{k}": [-1 if i % 30 < k else x for i, x in enumerate(truth)] for k in (9, 12, 15)}
    pd.DataFrame(runs).to_csv("runs.csv", index=False)
    for name, labels in {"truth": truth, **runs}.items():
        pd.DataFrame({name: labels}).to_csv(f"{name}.csv", index=False)
    return truth, runs


@pytest.mark.parametrize("files", ["runs.csv", "k9.csv k12.csv k15.csv"])
def test_the_runs_may_be_in_other_files(apart, capsys, files):
    arguments = f"compare {files} --reference truth.csv --noise -1 --measure ari --measure ami"
    assert status([*arguments.split(), "--markdown"]) == 0
    expected = partlab.compare(*apart, ["ari", "ami"], noise=-1)
    assert capsys.readouterr().out.replace(".csv", "").strip() == expected.to_markdown()
    assert status(arguments.split()) == 0
    assert capsys.readouterr().out.count("no interval") <= 1


@pytest.mark.parametrize(
    ("files", "endings"),
    [
        ("runs.csv", ["--stability", "--reference k9"]),
        ("truth.csv runs.csv", ["--reference truth.csv"]),
    ],
)
def test_many_columns_are_offered_the_commands_for_many_runs(apart, capsys, files, endings):
    command = f"partlab compare {files} --header --noise -1"
    assert status(command.split()[1:]) == 2
    lines = capsys.readouterr().err.splitlines()
    for line in (f"{command} {ending}" for ending in endings):
        assert line in lines and status(line.split()[1:]) == 0


def test_many_files_give_their_stability(apart, capsys):
    assert status(["compare", "k9.csv", "k12.csv", "k15.csv", "--json"]) == 0
    means = [record["mean"] for record in json.loads(capsys.readouterr().out)["stability"]]
    assert means == partlab.compare(apart[1], measures="ari").to_pandas()["ari"].tolist()


@pytest.mark.parametrize(
    "arguments",
    [
        "k9.csv --reference truth.csv --draw table",
        "runs.csv --draw tree",
        "runs.csv --draw similarity",
    ],
)
def test_figures_carry_the_names_and_replace_no_file(apart, arguments, tmp_path):
    command = ["compare", *arguments.split(), "--out", "figure.svg"]
    assert status(command) == 0 and "k9" in (tmp_path / "figure.svg").read_text()
    assert status(command) == 2
