import json
import sys
from dataclasses import replace

import pytest
from more_itertools import flatten

from exact import Partition
from partlab.cli import verify
from partlab.cli.searching import in_parts
from proofs_checks import Verdict, check, claim, prove
from proofs_checks.catalogue import catalogue, titles
from proofs_checks.catalogue.errata import FALSE_RESULTS
from proofs_checks.certificates import check_certificate
from tests.support import run_partlab


def test_a_refutation_shows_its_witness_and_the_correction(capsys):
    run = run_partlab(capsys, "verify", "paths.prop10")
    assert (run.status, run.err) == (0, "")
    assert "paths.prop10  refuted at n = 4  Every lightest path" in run.out
    assert "path: 123|4 → " in run.out
    assert "corrected (paths.prop10.corrected)" in run.out
    assert "some_path" not in run.out


def test_json(capsys):
    run = run_partlab(capsys, "verify", "paths.prop10.", "-n", 4, "--json", "--no-prove")
    by_id = {verdict["id"]: verdict for verdict in json.loads(run.out)}
    assert by_id["paths.prop10.corrected"]["witness"] is None
    witness = by_id["paths.prop10.some_path"]["witness"]
    assert witness["weight"].keys() == {"1,1,1,1", "2,1,1", "2,2", "3,1", "4"}
    assert [witness["path"][0], witness["path"][-1]] == witness["partitions"]


def test_a_witness_beyond_n_holds_and_is_expected(capsys):
    run = run_partlab(capsys, "verify", "paths.prop10", "-n", 3, "--no-prove")
    assert run.status == 0
    assert "holds to n = 3" in run.out


def test_an_unexpected_verdict_exits_1(capsys, monkeypatch):
    monkeypatch.setitem(catalogue(), "paths.false", claim(id="paths.false")(lambda: False))
    run = run_partlab(capsys, "verify", "paths.false")
    assert run.status == 1
    assert "UNEXPECTED" in run.out


def test_ctrl_c_prints_what_is_known(capsys, monkeypatch):
    @claim(id="paths.slow")
    def slow(p: Partition) -> bool:
        if p.n == 5:
            raise KeyboardInterrupt
        return True

    monkeypatch.setitem(catalogue(), "paths.slow", slow)
    run = run_partlab(capsys, "verify", "paths.prop10", "paths.slow")
    assert run.status == 130
    assert "refuted at n = 4" in run.out
    assert "interrupted; no counterexample to n = 4" in run.out
    assert run.out.endswith("1 refuted, 1 undecided; interrupted\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify", "paths.porp11"], "did you mean 'paths.prop11'"),
        (["verify", "-n", 30], "too large"),
        (["verify", "-n", 0], "at least 1"),
        (["verify", "--effort", "nan"], "effort is a number"),
        (["verify", "--no-prove", "--effort", 1], "do not go with"),
        (["verify", "-n", "x"], "not a valid integer"),
        (["path", "12|2", "1|2"], "appears twice"),
        (["path", "12|3", "1|2"], "different sizes"),
        (["path", "12|3", "1|23", "--weight", "entrpy"], "did you mean 'entropy'"),
        (["path", Partition.top(40), Partition.bottom(40)], "too large"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    run = run_partlab(capsys, *arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_path(capsys):
    run = run_partlab(capsys, "path", "12|3", "13|2", "--weight", "entropy", "--base", 2)
    assert run.status == 0
    assert "4/3 ≈ 1.33333 bits" in run.out
    assert "1|2|3  + 2/3  (meet)" in run.out


@pytest.mark.parametrize("n", "13")
def test_the_catalogue_is_as_expected_below_its_first_cases(capsys, n):
    run = run_partlab(capsys, "verify", "paths", "serp", "-n", n, "--jobs", 1, "--no-prove")
    assert run.status == 0
    assert "undecided" in run.out


def test_an_own_claim_without_a_case_fails_and_is_named_once(capsys, tmp_path):
    path = tmp_path / "vacuous_claim.py"
    path.write_text(
        "from proofs_checks import prove, assume, claim\n"
        "@claim\n"
        "def large(n: int):\n"
        "    assume(n > 4)\n"
        "    return True\n"
    )
    run = run_partlab(capsys, "verify", str(path), "-n", "3", "--effort", 0)
    assert run.status == 1
    assert run.out.splitlines()[0] == "large  undecided"


def test_a_refusal_gives_the_limit_of_the_claim_itself(capsys):
    run = run_partlab(capsys, "verify", "paths.prop24", "-n", "11")
    assert run.status == 2
    assert "goes to n = 4 at most" in run.err


@pytest.fixture(scope="module")
def recorded():
    """The verdicts that the catalogue expects. Those whose witnesses are shown are computed."""

    any_proof = prove("paths.prop3", n=2).certificate

    def expected(claim):
        if claim.id in [result.claims[0] for result in FALSE_RESULTS]:
            return check(claim)
        if claim.refuted_at or claim.undecided:
            return Verdict(claim, "undecided" if claim.undecided else "refuted", claim.refuted_at)
        return Verdict(claim, "proved", claim.default_n, certificate=any_proof)

    return list(map(expected, catalogue().values()))


def bare_report(capsys, monkeypatch, verdicts, *options):
    by_id = {verdict.id: verdict for verdict in verdicts}
    monkeypatch.setattr(verify, "_settled", lambda ids: [by_id[id] for id in ids])
    return run_partlab(capsys, "verify", "--jobs", 1, *options)


@pytest.mark.parametrize("columns", [None, 80, 250])
def test_a_bare_report_is_short_and_leads_with_what_matters(capsys, monkeypatch, recorded, columns):
    if columns:
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setattr("click.style", lambda text, **_: text)
    lines = bare_report(capsys, monkeypatch, recorded).out.splitlines()
    assert len(lines) <= 180
    assert max(map(len, lines)) <= min(columns or 100, 100)
    assert next(x for x in lines if "paths." in x).split()[:2] == ["paths.prop10", "refuted"]
    text = " ".join(" ".join(lines).split())
    assert "paths.prop12 proved for every n; Dijkstra agrees to n = 7" in text
    assert all(f"{result.claims[0]} refuted at" in text for result in FALSE_RESULTS)
    assert "5 false results, 14 slips, 2 misprints, 6 edge cases" in text
    assert "bell_bound" not in text
    assert all(f'{prefix} "{title}"' in text for prefix, title in titles().items())
    assert [text.count(x) for x in ("HD, the Hamming", "MMD, the", "A slip is")] == [1, 1, 1]
    assert "Undecided unifying.convergence" in text
    assert all("Witness:" in entry for entry in text.split("refuted at") if "Also at" in entry)


def test_the_leading_claims_are_printed_before_the_rest_is_settled(capsys, monkeypatch, recorded):
    by_id, printed = {verdict.id: verdict for verdict in recorded}, []

    def settled(ids):
        if len(ids) > 1:
            printed.append(capsys.readouterr().out)
            raise KeyboardInterrupt
        return [by_id[id] for id in ids]

    monkeypatch.setattr(verify, "_settled", settled)
    run = run_partlab(capsys, "verify", "--jobs", 1)
    assert "paths.prop16" in printed[0] and "unifying.eq12" in printed[0]
    assert run.status == 130
    assert run.out.endswith("undecided; interrupted\n")


def test_parts_come_back_from_workers_as_from_one_process():
    parts = [["paths.prop3", "paths.prop5"], ["paths.example14"]]
    results = (sorted(in_parts(verify._settled, parts, jobs), reverse=True) for jobs in (1, 2))
    here, apart = (list(flatten(found for _, found in each)) for each in results)
    assert [v.to_json() for v in apart] == [v.to_json() for v in here]
    assert [v.claim for v in apart] == [catalogue()[id] for id in flatten(parts)]
    assert (apart[0].every_n, apart[0].n) == (True, 4)


def test_only_a_proof_spares_the_larger_cases_and_never_dijkstras():
    ids = ["paths.prop3", "paths.prop16", "paths.example13"]
    found = [(v.status, v.n) for v in verify._settled(ids)]
    assert found == [("proved", 4), ("proved", 7), ("holds", 7)]


def test_a_bare_report_shows_anything_unexpected(capsys, monkeypatch, recorded):
    changed = [replace(recorded[0], status="undecided", reason="it broke"), *recorded[1:]]
    run = bare_report(capsys, monkeypatch, changed)
    assert run.status == 1
    assert f"Not as expected {recorded[0].id} " in " ".join(run.out.split())
    assert "it broke" in run.out


def test_all_and_json_list_every_claim(capsys, monkeypatch, recorded):
    lines = bare_report(capsys, monkeypatch, recorded, "--all").out.splitlines()
    assert {line.split(" ")[0] for line in lines} >= catalogue().keys()
    records = json.loads(bare_report(capsys, monkeypatch, recorded, "--json").out)
    assert [record["id"] for record in records] == list(catalogue())
    walk = next(record for record in records if record["id"] == "unifying.walk")
    assert (walk["erratum"], walk["example"]["arguments"]["shape"]) == ("false result", "(3, 2, 1)")


def test_a_statement_of_our_own_is_no_erratum(capsys):
    assert "erratum: none" in run_partlab(capsys, "verify", "unifying.smoothing").out


def test_a_proof_is_shown_beside_dijkstras_range_and_written_once(capsys, tmp_path):
    folder = tmp_path / "proofs"
    arguments = "verify", "paths.prop15", "paths.prop5", "-n", 5, "--certificates", folder
    run = run_partlab(capsys, *arguments)
    assert run.status == 0
    assert "paths.prop15  proved for every n" in run.out
    assert "Dijkstra agrees to n = 5" in run.out
    (file,) = folder.iterdir()
    assert file.name == "paths.prop15.json"
    assert check_certificate(json.loads(file.read_text()))
    file.write_text("mine")
    run = run_partlab(capsys, *arguments)
    assert (run.status, run.out, file.read_text()) == (2, "", "mine")
    assert run_partlab(capsys, *arguments, "--force").status == 0
    assert check_certificate(json.loads(file.read_text()))


def test_lean_files_are_written_once_and_the_other_proofs_are_named(capsys, tmp_path):
    claims = "paths.prop11.all_weights", "paths.levels.size"
    arguments = "verify", *claims, "-n", 3, "--json", "--lean", tmp_path
    run = run_partlab(capsys, *arguments)
    assert run.status == 0 and len(json.loads(run.out)) == 2
    refusal, summary = run.err.splitlines()[-2:]
    assert refusal == "paths.levels.size: the operation `floor` has no export to Lean."
    assert summary == "Lean files: 1 of 2 proofs for every n."
    (file,) = tmp_path.iterdir()
    assert file.name == "paths.prop11.all_weights.lean"
    assert "distance f p q = f p + f q - 2 * f (p ⊓ q)" in file.read_text(encoding="utf-8")
    file.write_text("mine")
    assert (run_partlab(capsys, *arguments).status, file.read_text()) == (2, "mine")
    assert run_partlab(capsys, *arguments, "--no-prove", "--force").status == 2


@pytest.mark.parametrize(("options", "status"), [([], "proved"), (["--no-prove"], "holds")])
def test_json_says_whether_a_claim_is_proved_for_every_n(capsys, options, status):
    run = run_partlab(capsys, "verify", "paths.prop3", "-n", 3, "--json", *options)
    (record,) = json.loads(run.out)
    assert (record["status"], record["n"]) == (status, 3)
    assert record["every_n"] == bool(record["proof"]) == (status == "proved")


@pytest.mark.parametrize(
    ("names", "options", "total"),
    [
        (1, [], 10),
        (3, [], verify.MOST_EFFORT),
        (3, ["--effort", 50], 50),
        (3, ["--no-prove"], None),
    ],
)
def test_how_effort_is_shared(capsys, monkeypatch, names, options, total):
    given = []
    monkeypatch.setattr(verify, "run_proofs", lambda found, effort: (found, given.append(effort)))
    ids = ["paths.prop3", "paths.prop4", "paths.lemma1"][:names]
    assert run_partlab(capsys, "verify", *ids, "-n", 2, *options).status == 0
    assert given == ([total] if total else [])


def test_ctrl_c_during_the_proofs_keeps_the_enumeration(capsys, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("partlab.cli.searching.settle_in_place", interrupt)
    run = run_partlab(capsys, "verify", "paths.prop3", "-n", 3)
    assert run.status == 130
    assert "holds to n = 3" in run.out
