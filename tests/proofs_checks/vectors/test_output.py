import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import exact
from proofs_checks.vectors import write_vectors
from proofs_checks.vectors.schema import SCHEMA
from tests.support import run_partlab

ROOT = Path(__file__).parents[3]
REFERENCE = ROOT / "reference"
QUICK = "--measure", "adjusted_rand", "--suite", "papers"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".md"}


def records(folder):
    return [json.loads(line) for line in (folder / "vectors.jsonl").read_text().splitlines()]


def test_the_core_suite_is_fresh_under_another_hash_seed(tmp_path):
    code = "from partlab.cli import main; main()"
    arguments = "vectors", "--suite", "core", "--format", "jsonl", "--out", tmp_path
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    subprocess.run([sys.executable, "-c", code, *arguments], check=True, env=environment)
    stale = [name for name, data in contents(tmp_path).items() if contents(REFERENCE)[name] != data]
    assert not stale, "run: partlab vectors --suite core --format jsonl --out reference"
    assert sum(path.stat().st_size for path in REFERENCE.iterdir()) < 10**6


def test_the_schema_accepts_the_vectors_and_refuses_damage(tmp_path):
    jsonschema = pytest.importorskip("jsonschema")
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    validator = jsonschema.Draft202012Validator(json.loads((REFERENCE / "schema.json").read_text()))
    write_vectors(tmp_path, measures=["cosize_distance"], suites=["labels", "zipf", "overflow"])
    for record in records(REFERENCE) + records(tmp_path):
        validator.validate(record)
    assert not validator.is_valid(record | {"n": 5})
    assert not validator.is_valid(
        record | {"values": [record["values"][0] | {"status": "undefined"}]}
    )


@pytest.mark.skipif(shutil.which("node") is None, reason="Node is not installed")
def test_the_javascript_consumer_in_the_docs(tmp_path):
    (script,) = re.findall(
        r"```js\n(.*?)```", (ROOT / "docs/reference-values.md").read_text("utf-8"), re.S
    )

    def run(source):
        (tmp_path / "check.js").write_text(source)
        return subprocess.run(
            ["node", tmp_path / "check.js"], cwd=ROOT, capture_output=True, text=True
        )

    sound = run(script)
    assert (sound.returncode, sound.stdout.count("ok ") >= 25) == (0, True)
    on_labels_only = script.replace("input.rule === null", "input.cells")
    assert run(on_labels_only.replace("(A + B) / 2", "A")).returncode == 1


def test_csv_holds_the_same_values(tmp_path):
    write_vectors(tmp_path, measures=["renyi_contrast", "adjusted_rand"], suites=["degenerate"])
    rows = list(csv.DictReader((tmp_path / "values.csv").read_text().splitlines()))
    values = [
        (r["id"], v.get("exact", ""), v.get("hex", ""))
        for r in records(tmp_path)
        for v in r["values"]
    ]
    assert [(row["id"], row["exact"], row["hex"]) for row in rows] == values
    assert "replacement=false smoothing=1/100" in {row["options"] for row in rows}
    cases = list(csv.DictReader((tmp_path / "cases.csv").read_text().splitlines()))
    assert [json.loads(case["a"] or "null") for case in cases] == [
        r["input"].get("a") for r in records(tmp_path)
    ]


@pytest.mark.parametrize("name", ["values.csv", "schema.json", "manifest.json"])
@pytest.mark.parametrize("is_edited_output", [False, True])
def test_a_file_that_is_not_ours_is_never_replaced(capsys, tmp_path, name, is_edited_output):
    if is_edited_output:
        assert run_partlab(capsys, "vectors", "--out", tmp_path, *QUICK).status == 0
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    run = run_partlab(capsys, "vectors", "--out", tmp_path, *QUICK)
    assert (run.status, contents(tmp_path)) == (2, before)
    assert "was not written by partlab" in run.err


def test_earlier_output_is_replaced_whole_and_other_files_stay(capsys, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for formats in ("--format", "csv"), ():
        assert run_partlab(capsys, "vectors", "--out", tmp_path, *QUICK, *formats).status == 0
    before = contents(tmp_path)
    assert (len(before), before["notes.txt"]) == (6, b"mine")
    run = run_partlab(capsys, "vectors", "--out", tmp_path, *QUICK, "--format", "csv")
    assert (run.status, contents(tmp_path)) == (2, before)
    assert "schema.json and vectors.jsonl" in run.err


def test_a_file_of_measures_leaves_nothing_to_import(tmp_path):
    path = list(sys.path)
    for number in 1, 2:
        (folder := tmp_path / str(number)).mkdir()
        (folder / "own_neighbour.py").write_text(f"NUMBER = {number}")
        (folder / "own_constant.py").write_text(
            "import exact\n@exact.measure\ndef own_constant(table):\n"
            "    import own_neighbour\n    return own_neighbour.NUMBER\n"
        )
        try:
            write_vectors(folder, measures=[str(folder / "own_constant.py")], suites=["papers"])
        finally:
            del exact.MEASURES["own_constant"]
        assert {record["values"][0]["exact"] for record in records(folder)} == {str(number)}
        assert sys.path == path
        assert not {"own_constant", "own_neighbour"} & set(sys.modules)


def test_own_inputs_and_measures(capsys, tmp_path):
    (tmp_path / "own_recall.py").write_text(
        "import exact\n@exact.measure(range=(0, 1))\n"
        "def own_recall(table):\n    return table.pairs.in_both / table.pairs.in_a\n"
    )
    (tmp_path / "runs.csv").write_text("truth,run\nx,1\nx,1\nx,2\ny,2\n")
    (tmp_path / "big.jsonl").write_text(f'{{"id": "huge", "table": [["{10**30}", 0], [0, 1]]}}')
    inputs = "--input", tmp_path / "runs.csv", "--input", tmp_path / "big.jsonl", "--suite", "user"
    try:
        run_partlab(
            capsys, "vectors", "--out", tmp_path, "--measure", tmp_path / "own_recall.py", *inputs
        )
    finally:
        del exact.MEASURES["own_recall"]
    assert [(r["id"], r["flags"], r["values"][0]["exact"]) for r in records(tmp_path)] == [
        ("user/runs/truth/run", ["user"], "1/3"),
        ("user/huge", ["user", "too_large_to_expand"], "1"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        '{"a": [0, 1], "b": [0]}',
        '{"a": [0, null], "b": [0, 0]}',
        '{"table": [[1.5]]}',
        '{"a": ',
        '{"x": 1}',
    ],
)
def test_a_bad_input_names_its_line_and_writes_nothing(capsys, tmp_path, text):
    (tmp_path / "in.jsonl").write_text(f'{{"table": [[1]]}}\n{text}')
    run = run_partlab(
        capsys, "vectors", "--out", tmp_path / "out", "--input", tmp_path / "in.jsonl"
    )
    assert (run.status, "line 2" in run.err, (tmp_path / "out").exists()) == (2, True, False)
