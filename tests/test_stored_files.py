"""What users stored with an earlier release opens, whole. Each release wrote its own folder."""

import json
import shutil
from pathlib import Path

import pytest

from proofs_checks import check
from proofs_checks.certificates import check_certificate
from proofs_checks.engine.execution.checkpoint import Checkpoint
from proofs_checks.vectors import write_vectors

DATA = Path(__file__).parent / "data"


@pytest.fixture(params=["0.1", "0.2"])
def stored(request):
    return DATA / f"release-{request.param}"


@pytest.mark.parametrize(
    "name",
    [
        *("cells", "counts", "distance", "information", "quotients", "sums", "weights"),
        *("named_partitions", "named_counts"),  # By words that the language has since gained.
    ],
)
def test_a_proof_is_accepted_and_says_what_it_said(name):
    document = json.loads((DATA / "release-0.2" / "proofs" / f"{name}.json").read_bytes())
    assert str(check_certificate(document)) == document["says"]


def test_a_checkpoint_is_read_whole_and_added_to(stored, tmp_path):
    path = Path(shutil.copy(stored / "checkpoint.jsonl", tmp_path))
    before = path.read_bytes()
    assert len(Checkpoint(path, [])._results) == before.count(b"\n") - 1 > 0
    assert check("paths.prop10", checkpoint=path).to_json() == check("paths.prop10").to_json()
    assert path.read_bytes().startswith(before)
    assert path.read_bytes() != before


def test_a_path_certificate_is_accepted(stored):
    statement = str(check_certificate(json.loads((stored / "certificate.json").read_bytes())))
    assert statement.startswith("At n = 4, for every symmetric")
    assert "1·f(P) + 1·f(Q) - 2·f(P ∧ Q)" in statement


def test_vectors_are_known_as_ours_and_keep_their_ids_inputs_and_values(stored, tmp_path):
    def records(folder):
        lines = (folder / "vectors.jsonl").read_bytes().splitlines()
        return {each["id"]: (each["input"], each["values"]) for each in map(json.loads, lines)}

    folder = Path(shutil.copytree(stored / "vectors", tmp_path / "vectors"))
    write_vectors(folder, measures=["rand", "variation_of_information"], suites=["papers"])
    old, new = records(stored / "vectors"), records(folder)
    assert len(old) == 12
    assert {id: new[id] for id in old} == old
