import json
import os
import shlex
import signal
import sys
from contextlib import ExitStack, closing, nullcontext, suppress
from pathlib import Path
from time import monotonic

import psutil
import pytest

import exact
from proofs_checks.vectors import AuditInterrupted, assert_passes, audit
from proofs_checks.vectors.auditing.answers import Answer
from proofs_checks.vectors.auditing.channel import Channel
from proofs_checks.vectors.auditing.diagnosis import KINDS
from proofs_checks.vectors.auditing.limits import Limits
from proofs_checks.vectors.suites import select_cases
from tests.proofs_checks.vectors import implementations
from tests.support import run_partlab

FILE = Path(implementations.__file__)
ARI, MI = "adjusted_rand", "mutual_information"
NMI, AMI = "normalized_mutual_information", "adjusted_mutual_information"
SMALL = ["small", "degenerate", "labels"]


def audited(name, measure, suites, **how):
    return audit(f"{FILE}:{name}", measure, suites=suites, **{"shrink_seconds": 0.3} | how)


@pytest.mark.parametrize(
    ("name", "measure"), [("ari", ARI), ("mi", MI), ("nmi", NMI), ("ami", AMI)]
)
def test_sound_double_precision_passes(name, measure):
    harder = ["cancellation"] if measure in (MI, AMI) else []
    report = audited(name, measure, [*SMALL, "papers", *harder], timeout=120)
    assert report.passed, report
    assert report.cases > 480


@pytest.mark.parametrize(
    ("name", "measure", "suites", "kind", "arguments"),
    [
        ("ari_int64", ARI, ["small", "overflow"], "int64 overflow", ""),
        ("ari_int32", ARI, ["small", "overflow"], "int32 overflow", ""),
        ("ari_float32", ARI, SMALL, "float32", ""),
        ("ari_rounded", ARI, SMALL, "rounded output", ""),
        ("ari_clipped", ARI, SMALL, "clipped range", ""),
        ("ari_truncated", ARI, SMALL, "truncated labels", ""),
        ("ari_bytes", ARI, ["labels", "zipf"], "truncated labels", ""),
        ("ari_doubles", ARI, SMALL, "merged labels", ""),
        ("ari_first_items", ARI, ["papers"], "truncated labels", ""),
        ("mi_bits", MI, SMALL, "another base", "--base 2"),
        ("nmi_max", NMI, SMALL, "another normalisation", "--option norm=max"),
        ("nmi_mixed_bases", NMI, SMALL, "mixed bases", ""),
        ("wallace_swapped", "wallace", SMALL, "swapped arguments", "--swap"),
        ("ari", "rand", SMALL, "another measure", "--measure adjusted_rand"),
    ],
)
def test_a_planted_fault_is_named(capsys, name, measure, suites, kind, arguments):
    findings = audited(name, measure, suites, max_items=5 if arguments else None).findings
    assert kind in KINDS
    assert (kind, arguments) in [(finding.kind, finding.arguments) for finding in findings]
    if not arguments:
        assert len(findings) == 1
        return
    chosen = [] if "--measure" in arguments else ["--measure", measure]
    run = run_partlab(
        capsys,
        "audit",
        f"{FILE}:{name}",
        *chosen,
        *arguments.split(),
        "--suite",
        "small",
        "--max-items",
        5,
    )
    assert run.status == 0, run.out


def test_cancellation_is_named():
    (finding,) = audited(
        "ari_from_rand", ARI, ["cancellation"], timeout=120, shrink_seconds=0
    ).findings
    assert finding.kind == "cancellation"


@pytest.mark.parametrize(
    ("name", "measure", "suite", "caveat", "kind"),
    [
        ("ari_merged", ARI, "labels", "mixed label types", "merged labels"),
        ("mi_from_logs_of_counts", MI, "cancellation", "lost digits", "cancellation"),
    ],
)
def test_a_caveat_fails_only_a_strict_audit(name, measure, suite, caveat, kind):
    how = {
        "timeout": 120,
        "shrink_seconds": 0,
    }
    report = audited(name, measure, [suite], **how)
    listed = report.to_json()["caveats"]
    assert report.passed, report
    assert {record["kind"] for record in listed} == {caveat}
    assert report.to_json()["max_error"] < 1e-9
    assert f"{caveat}, which only --strict fails" in str(report)
    (finding,) = audited(name, measure, [suite], strict=True, **how).findings
    assert finding.kind == kind
    assert {o.case.id for o in finding.failures} == {record["id"] for record in listed}
    assert not {"cancellation/nearly-equal", "cancellation/independent"} & {
        record["id"] for record in listed
    }


def test_a_swap_explains_the_errors_that_it_causes():
    (finding,) = audited("wallace_swapped", "wallace", ["small"], max_items=5).findings
    assert finding.kind == "swapped arguments"
    assert finding.failures[0].symptom == "wrong value"
    assert "exception" in {failure.symptom for failure in finding.failures}


@pytest.mark.parametrize("suite", ["small", "papers"])
def test_a_witness_shows_its_own_finding(suite):
    findings = audited("nmi_max_with_residue", NMI, [suite], shrink_seconds=20).findings
    (witness,) = (f.failures[0] for f in findings if f.kind == "another normalisation")
    meant = float(exact.normalized_mutual_information(*witness.case.lists(), norm="max"))
    assert witness.case.n <= 4
    assert abs(witness.answer.value - meant) < 1e-7 < 1e-2 < witness.error
    (other,) = (f for f in findings if f.kind != "another normalisation")
    assert all(failure.error < 1e-7 for failure in other.failures)


def test_a_swap_does_not_hide_an_overflow():
    def swapped_in_32_bits(a, b):
        _, columns, cells = (
            sum(size * (size - 1) for size in sizes) % 2**31
            for sizes in implementations._counts(a, b)
        )
        return cells / columns

    how = {"suites": ["papers", "overflow"], "max_items": 10**5, "shrink_seconds": 0}
    report = audit(swapped_in_32_bits, "wallace", waive=["swapped arguments"], **how)
    assert [finding.kind for finding in report.waived] == ["swapped arguments"]
    assert report.findings and all(failure.case.n > 46_340 for failure in report.failures)


@pytest.mark.parametrize(
    ("waive", "failing", "waived"),
    [
        (["Clipped-Range"], ["int32 overflow"], ["clipped range"]),
        (["clipped range", "overflow/*"], [], ["clipped range", "int32 overflow"]),
        (
            ["degenerate/least-ari/shrunk", "int32_overflow"],
            ["clipped range"],
            ["clipped range", "int32 overflow"],
        ),
    ],
)
def test_waivers(waive, failing, waived):
    how = {"max_items": 1000, "shrink_seconds": 0, "waive": [*waive, "hang", "labels/gaps"]}
    report = audited("ari_clipped_int32", ARI, ["degenerate", "overflow"], **how)
    document = report.to_json()
    assert [finding["kind"] for finding in document["findings"]] == failing
    assert [finding["kind"] for finding in document["waived"]] == waived
    assert "degenerate/least-ari" in document["waived"][0]["ids"]
    assert (report.passed, document["unused_waivers"]) == (not failing, ["hang", "labels/gaps"])
    assert "clipped range, waived" in str(report)
    assert "Tests for overflow that --max-items left out: 10" in str(report)


def test_max_items_and_a_waiver_in_the_command(capsys):
    arguments = (
        "--measure",
        "ari",
        "--suite",
        "small",
        "--max-items",
        3,
        "--waive",
        "small/n3/11-10",
    )
    run = run_partlab(capsys, "audit", f"{FILE}:ari_clipped", *arguments)
    assert run.status == 0
    assert "PASSED 14 of 15 cases (1 waived, 422 more skipped)" in run.out


def test_overflow_in_a_function_of_tables():
    findings = audited("mi_table_int64", MI, ["papers", "overflow"], tables=True).findings
    assert findings[0].kind == "int64 overflow"


@pytest.mark.parametrize(("name", "most_items"), [("ari_clipped", 3), ("ari_int64", 200_000)])
def test_a_shrunk_case_can_be_pasted(name, most_items):
    suite = "degenerate" if most_items < 10 else "overflow"
    first = audited(name, ARI, [suite], shrink_seconds=4).to_json()["failures"][0]
    pasted = {}
    exec(first["reproduce"], pasted)
    a, b = pasted["a"], pasted["b"]
    assert len(a) == first["n"] <= most_items
    assert float(exact.adjusted_rand(a, b)) == first["expected"]
    assert abs(first["got"] - first["expected"]) > 1e-3


def test_conventions_and_arrays_fail_nothing():
    report = audited("ari_zero_for_0_over_0", ARI, ["small"]).to_json()
    assert report["passed"]
    assert [convention["got"] for convention in report["conventions"]] == [0] * 11
    assert audited("ari_on_arrays", ARI, ["degenerate", "labels"]).passed


def test_the_audit_outlives_an_unruly_function(capsys, monkeypatch):
    monkeypatch.chdir(FILE.parent)
    arguments = "--measure", ARI, "--suite", "small", "--timeout", "1", "--max-items", 5, "--json"
    run = run_partlab(capsys, "audit", "implementations:unruly", *arguments)
    report = json.loads(run.out)
    assert (run.status, report["passed"], report["cases"]) == (1, False, 139)
    kinds = [failure["kind"] for failure in report["failures"]]
    assert sorted(kinds) == ["NaN", "crash", "exception", "exit", "hang", "missing"]
    assert kinds[0] == "hang"


def test_patience_runs_out_for_one_size_only():
    patience, small, large = Limits(), *select_cases(["papers"])[5:7]
    for _ in range(20):
        patience.note(small, Answer(trouble="exit"), 1)
    for _ in range(3):
        assert not patience.has_run_out(large)
        patience.note(large, Answer(trouble="hang"), 5)
    assert (patience.has_run_out(small), patience.has_run_out(large)) == (False, True)


def test_own_inputs_are_audited(tmp_path):
    (tmp_path / "runs.csv").write_text("truth,run\n0,0\n0,1\n1,0\n1,1\n")
    how = {"inputs": [tmp_path / "runs.csv"], "shrink_seconds": 0}
    (failure,) = audited("ari_clipped", ARI, ["user"], **how).failures
    assert failure.case.lists() == ([0, 0, 1, 1], [0, 1, 0, 1])


def test_the_pytest_helper(capsys):
    assert_passes(lambda a, b: implementations.ari(a, b), ARI, suites=["papers"])
    with pytest.raises(AssertionError, match="clipped range"):
        assert_passes(implementations.ari_clipped, ARI, suites=["degenerate"])
    assert_passes(implementations.ari_clipped, "ari", suites=["degenerate"], waive="clipped range")
    assert "clipped range, waived" in capsys.readouterr().out


def test_memory_counts_when_one_case_uses_it():
    kept = []

    def greedy(a, b):
        import mmap
        import time

        reserved = mmap.mmap(-1, 2**31)
        if len(a) == 3 or a == [0, 0, 1, 1]:
            kept.extend(b"x" * 90_000_000 for _ in range(5 - len(a)))
            time.sleep(60 if len(kept) > 1 else 0.1)
        reserved.close()
        return sum((a[i] == a[j]) != (b[i] == b[j]) for i in range(len(a)) for j in range(i))

    # The second case to keep 90 MB passes the limit only with what the first has left.
    how = {"suites": ["papers", "degenerate"], "max_items": 4, "max_memory": 0.17, "timeout": 30}
    report = audit(greedy, "hamming", **how)
    assert [finding.kind for finding in report.findings] == ["out of memory"]
    assert [failure.case.id for failure in report.failures] == ["papers/paths-matching"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who waits for a processor")
def test_waiting_for_a_processor_is_no_hang_but_spinning_is():
    one_core = f"import os, time; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    spin = one_core + "while time.process_time() < {}: pass\nprint('done')"
    with ExitStack() as stack:
        *rivals, modest = (
            stack.enter_context(closing(Channel([sys.executable, "-S", "-c", spin.format(cpu)], 1)))
            for cpu in (60, 60, 0.15)
        )
        # With a third of a core at most, it needs 0.45 s.
        assert modest.receive(modest.clock() + 0.4) == "done\n"
        assert rivals[0].receive(rivals[0].clock() + 0.02) is None
        assert rivals[0].ending(0.02).trouble == "hang"


def test_an_interrupted_audit_has_not_passed():
    def interrupt(what, done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(AuditInterrupted) as stop:
        audited("ari", ARI, ["papers"], progress=interrupt)
    report = stop.value.report
    assert (report.passed, report.cases, report.skipped, report.findings) == (False, 5, 7, [])


SILENT_AT_LAST = """
import json, os, sys, time
for line in sys.stdin:
    case = json.loads(line)
    if int(case["n"]) > 50:
        print(os.getpid(), file=open(sys.argv[1], "w"), flush=True)
        time.sleep(60)
    print(json.dumps({"id": case["id"], "value": 7}))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_gives_what_is_known_and_ends_the_program(capsys, tmp_path, monkeypatch, number):
    pid = tmp_path / "pid"

    def signal_once_it_waits(what, done, total):
        if done == 6 and pid.exists() and pid.read_text().endswith("\n"):
            signal.raise_signal(number)

    monkeypatch.setattr(
        "partlab.cli.audit.progress_display", lambda: nullcontext(signal_once_it_waits)
    )
    command = shlex.join([sys.executable, "-S", "-c", SILENT_AT_LAST, str(pid)])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        run = run_partlab(
            capsys, "audit", "--command", command, "--measure", "ri", "--suite", "papers"
        )
    finally:
        signal.signal(signal.SIGINT, previous)
    assert run.status == 130
    assert "INTERRUPTED, with 6 failed of 6 cases" in run.out
    assert "# got      7.0" in run.out
    with suppress(psutil.NoSuchProcess):
        program, deadline = psutil.Process(int(pid.read_text())), monotonic() + 10
        while program.status() != psutil.STATUS_ZOMBIE:
            assert monotonic() < deadline


PROGRAM = """
import json, sys, time
def hamming(a, b):
    return sum((a[i] == a[j]) != (b[i] == b[j]) for i in range(len(a)) for j in range(i))
print("a banner")
replies = []
for line in sys.stdin:
    case = json.loads(line)
    value, is_chosen = hamming(case["a"], case["b"]), case["id"] == "degenerate/least-ari"
    {body}
print(*replies, sep="\\n")
"""


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("print(json.dumps({'id': case['id'], 'value': value}))", None),
        ("replies.append(value)", None),
        ("replies.insert(0, json.dumps({'id': case['id'], 'value': value}))", None),
        ("is_chosen or print(value)", "missing"),
        ("replies.append(sys.exit(1) if is_chosen else value)", "exit"),
        ("print(time.sleep(60) if is_chosen else value)", "hang"),
        ("print((b'x' * 10**8, time.sleep(60)) if is_chosen else value)", "out of memory"),
        ("print(json.dumps({'error': 'no'}) if is_chosen else value)", "exception"),
    ],
)
def test_a_command(tmp_path, body, kind):
    (tmp_path / "program.py").write_text(PROGRAM.format(body=body))
    command = shlex.join([sys.executable, "-S", str(tmp_path / "program.py")])
    how = {"timeout": 0.5 if kind == "hang" else 30, "max_memory": 0.05, "max_items": 50}
    # With a second command the shell stays, and the program is its child.
    report = audit(command=f"{command} && exit", measure="hamming", suites=["degenerate"], **how)
    found = [(failure["id"], failure["kind"]) for failure in report.to_json()["failures"]]
    assert found == ([("degenerate/least-ari", kind)] if kind else [])


RESULTS = {c.id: implementations.ari(*c.lists()) for c in select_cases(["papers"])}
ROWS = list(RESULTS.items())


@pytest.mark.parametrize(
    "text",
    [
        "".join(json.dumps({"id": id, "value": value}) + "\n" for id, value in ROWS),
        json.dumps(
            [{"id": id, "measure": ARI, "options": {}, "value": v.hex()} for id, v in ROWS],
            indent=1,
        ),
        json.dumps(RESULTS),
        "".join(f"{id},{value}\n" for id, value in ROWS),
        '"","id","ari"\n' + "".join(f'"{k}","{id}",{v:.15g}\n' for k, (id, v) in enumerate(ROWS)),
        "\ufeffID;Value\r\n" + "".join(f"{id};{value}\r\n".replace(".", ",") for id, value in ROWS),
    ],
    ids=["lines", "array", "mapping", "headless", "R", "spreadsheet"],
)
def test_results_as_people_save_them(tmp_path, text):
    (tmp_path / "results").write_bytes(text.encode())
    report = audit(results=tmp_path / "results", measure=ARI, suites=["papers"])
    assert (report.passed, report.cases) == (True, len(RESULTS))


def test_a_missing_result_is_a_finding_and_a_second_one_is_refused(tmp_path):
    path = tmp_path / "results.json"
    path.write_text(json.dumps(dict(ROWS[1:])))
    (failure,) = audit(results=path, measure=ARI, suites=["papers"]).failures
    assert (failure.case.id, failure.symptom) == (ROWS[0][0], "missing")
    path.write_text(json.dumps(RESULTS) + json.dumps({ROWS[0][0]: 7}))
    with pytest.raises(ValueError, match="two different results"):
        audit(results=path, measure=ARI, suites=["papers"])


def test_awkward_labels_excuse_an_error_but_no_silence(tmp_path):
    path, cases = tmp_path / "results.json", select_cases(["labels"])
    answered = [
        {"id": case.id, "value": implementations.ari(*case.lists())}
        for case in cases
        if case.id != "labels/spaces"
    ]
    path.write_text(json.dumps(answered))
    (failure,) = audit(results=path, measure=ARI, suites=["labels"]).failures
    assert (failure.case.id, failure.symptom) == ("labels/spaces", "missing")
    path.write_text(json.dumps([*answered, {"id": "labels/spaces", "error": "integers only"}]))
    assert audit(results=path, measure=ARI, suites=["labels"]).passed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "exactly one"),
        (["no_such_module:f"], "ModuleNotFoundError"),
        ([f"{FILE}:nothing"], "AttributeError"),
        (["ari"], "MODULE:FUNCTION"),
        (["--command", "no-such-program-here"], "cannot run"),
        (["--command", shlex.join([sys.executable, "-S", "no_such_script.py"])], "no_such_script"),
        ([f"{FILE}:ari", "--option", "norm=max"], "no option 'norm'"),
        ([f"{FILE}:ari", "--suite", "smal"], "did you mean 'small'"),
        ([f"{FILE}:ari", "--timeout", "0"], "positive"),
        ([f"{FILE}:ari", "--max-memory", "0"], "positive"),
        ([f"{FILE}:ari", "--max-items", "0"], "from 1 up"),
        ([f"{FILE}:ari", "--max-items", "2"], "none of the chosen cases"),
        ([f"{FILE}:ari", "--waive", "labels/gap"], "did you mean 'labels/gaps'"),
    ],
)
def test_bad_input(capsys, arguments, message):
    run = run_partlab(capsys, "audit", "--measure", ARI, "--suite", "papers", *arguments)
    assert (run.status, run.out, message in run.err) == (2, "", True)
