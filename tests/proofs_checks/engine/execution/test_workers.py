import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

import exact
from exact import Partition
from partlab.cli.execution import execution
from proofs_checks import assume, claim
from proofs_checks.catalogue import select
from proofs_checks.engine.execution import shipping, workers
from proofs_checks.engine.search import Search


def verdicts(claims, n, **settings):
    search = Search(claims, n, **settings)
    for _ in search.run():
        pass
    return [verdict.to_json() for verdict in search.verdicts()]


def assorted_claims():
    lock, marker = threading.Lock(), object()

    @claim(symmetric=True)
    def planted(p: Partition, q: Partition):
        """False in one orbit of 298: two halves, crossed by three pairs."""
        assume(p != q)
        return (p.shape, q.shape, (p & q).shape) != ((3, 3), (2, 2, 2), (1,) * 6)

    @claim(over={"tag": [marker]})
    def keeps_identity(p: Partition, tag):
        return tag is marker and len(p.blocks) != 4

    @claim
    def cannot_travel(p: Partition):
        with lock:
            return p <= p

    @claim(derivation=lambda: False)
    def derived_wrongly(n: int):
        return True

    @claim
    def raises(p: Partition):
        return 1 // (3 - p.n) >= 0

    catalogue = select(["paths.prop16", "paths.example14"])
    return [planted, keeps_identity, cannot_travel, derived_wrongly, raises, *catalogue]


class Backwards(Executor):
    """Of the jobs that are waiting, finishes the last first."""

    def __init__(self):
        self.waiting = []

    def submit(self, function, *arguments):
        self.waiting.append((future := Future(), function, arguments))
        return future

    def finish_one(self):
        future, function, arguments = self.waiting.pop()
        future.set_result(function(*arguments))


def test_the_verdicts_do_not_depend_on_where_they_are_found():
    claims = assorted_claims()
    alone = verdicts(claims, 6)
    statuses = ["refuted", "refuted", "holds", "undecided", "undecided", "holds", "proved"]
    assert [verdict["status"] for verdict in alone] == statuses
    assert alone[0]["n"] == 6
    assert verdicts(claims, 6, jobs=2) == alone
    with ThreadPoolExecutor(3) as threads:
        assert verdicts(claims, 6, executor=threads) == alone


def test_the_first_witness_wins_even_if_it_comes_in_last():
    def small(p: Partition):
        return p.n < 5

    executor = Backwards()
    search = Search([claim(small)], 5, executor=executor)
    for progress in search.run():
        started_all = len(executor.waiting) == progress.tasks
        while started_all and executor.waiting:
            executor.finish_one()
    assert search.verdicts()[0].to_json() == verdicts([claim(small)], 5)[0]


SCRIPT = """
import functools, os
import exact, helper
from proofs_checks import claim
from proofs_checks.engine.search import Search

print("started")
helper.LIMIT = 4
parent = os.getpid()

@exact.measure
def cells(table):
    return table.cells.blocks

@functools.cache
def triangle(k):
    return k and k + triangle(k - 1)

@claim(symmetric=True)
def few_cells(p: exact.Partition, q: exact.Partition):
    if os.getpid() != parent:
        print("from a worker")
        open("remote", "a").write(f"{p.n}\\n")
    return triangle(exact.MEASURES["cells"](p, q)) < triangle(helper.limit())

search = Search([few_cells], 6, jobs=2)
list(search.run())
print(search.verdicts()[0].extent)
"""


def test_a_script_with_no_guard_and_its_helpers_travel(tmp_path):
    (tmp_path / "helper.py").write_text("LIMIT = 99\ndef limit():\n    return LIMIT\n")
    (tmp_path / "script.py").write_text(SCRIPT)
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=100
    )
    assert run.stdout.splitlines() == ["started", "refuted at n = 4"], run.stderr
    assert set((tmp_path / "remote").read_text().split()) == {"1", "2", "3", "4"}


def dying_once(folder):
    """A true claim that ends the first worker process to reach n = 4."""
    parent = os.getpid()

    @claim(symmetric=True)
    def commutes(p: Partition, q: Partition):
        if p.n == 4 and os.getpid() != parent:
            with suppress(FileExistsError):
                Path(folder, "died").touch(exist_ok=False)
                os._exit(1)
        return p & q == q & p

    return commutes


def test_a_lost_process_changes_nothing(tmp_path):
    claims = [dying_once(tmp_path)]
    assert verdicts(claims, 5, jobs=2) == verdicts(claims, 5)
    assert (tmp_path / "died").exists()


def test_a_killed_worker_of_a_dask_cluster_changes_nothing(tmp_path):
    distributed = pytest.importorskip("distributed")
    claims = [dying_once(tmp_path)]
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path),
        ) as cluster,
        execution(
            jobs=None, scheduler=cluster.scheduler_address, checkpoint=None, time_limit=100
        ) as settings,
    ):
        assert verdicts(claims, 5, **settings) == verdicts(claims, 5)
    assert (tmp_path / "died").exists()


def test_an_executor_that_is_gone_leaves_claims_undecided():
    with ThreadPoolExecutor(1) as gone:
        pass
    (verdict,) = verdicts(select(["paths.prop16"]), 3, executor=gone)
    assert verdict["status"] == "undecided"
    assert "worker was lost" in verdict["reason"]


def test_a_worker_with_other_source_is_refused(monkeypatch):
    monkeypatch.setattr(shipping, "SOURCE_DIGEST", "another")
    with ThreadPoolExecutor(1) as threads, pytest.raises(ValueError, match="another version"):
        verdicts(select(["paths.prop16"]), 3, executor=threads)


def test_the_time_limit_stops_a_predicate_that_never_returns():
    def hangs(n: int):
        time.sleep(1000)

    (verdict,) = verdicts([claim(hangs)], 3, time_limit=1)
    assert (verdict["status"], verdict["reason"]) == ("undecided", "time ran out")


def test_a_claim_that_hangs_on_one_worker_holds_up_no_other_domain(tmp_path):
    release = tmp_path / "release"

    def hangs(n: int):
        while not release.exists():
            time.sleep(0.01)
        return True

    with ThreadPoolExecutor(2) as threads:
        search = Search([claim(hangs), claim(is_its_own_meet)], 5, executor=threads, time_limit=30)
        for _ in search.run():
            if search.verdicts()[1].status == "holds":
                release.touch()
        release.touch()
    assert [verdict.status for verdict in search.verdicts()] == ["holds", "holds"]


def test_on_windows_a_worker_waits_for_its_parent_by_handle(monkeypatch):
    calls = []
    winapi = SimpleNamespace(
        SYNCHRONIZE=1,
        INFINITE=-1,
        OpenProcess=lambda access, inherit, pid: f"handle of {pid}",
        WaitForSingleObject=lambda handle, _: calls.append(handle),
    )
    monkeypatch.setitem(sys.modules, "_winapi", winapi)
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(workers, "os", SimpleNamespace(_exit=calls.append))
    workers._end_with(42)
    assert calls == ["handle of 42", 1]


def test_small_work_starts_no_process_and_large_work_does(monkeypatch):
    started = []
    with ThreadPoolExecutor(2) as threads:
        monkeypatch.setattr("loky.cpu_count", lambda: 2)
        monkeypatch.setattr(workers.Workers, "_local_pool", lambda _: started.append(1) or threads)
        clock = iter(range(10**6))
        monkeypatch.setattr("proofs_checks.engine.search.monotonic", lambda: 0)
        quick = [claim(symmetric=True)(is_its_own_meet)]
        expected = verdicts(quick, 6, jobs=None)
        assert not started
        monkeypatch.setattr("proofs_checks.engine.search.monotonic", lambda: next(clock))
        monkeypatch.setattr("proofs_checks.engine.work.perf_counter", lambda: next(clock))
        search = Search(quick, 6, jobs=None)
        assert any("left" in str(progress) for progress in list(search.run()))
    assert started
    assert [verdict.to_json() for verdict in search.verdicts()] == expected


def is_its_own_meet(p: Partition):
    return exact.hamming(p, p & p) == 0


PARTLAB = "from partlab.cli import main; main()"
SLEEPER = """
import os, time
from exact import Partition
from proofs_checks import claim

@claim
def sleeps(p: Partition):
    if p.n == 3:
        open(f"{os.getpid()}.pid", "w").close()
        time.sleep(1000)
    return True
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("ending", ["Ctrl-C", "SIGTERM", "kill"])
def test_no_worker_outlives_the_command(tmp_path, ending):
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    command = subprocess.Popen(
        [sys.executable, "-c", PARTLAB, "verify", "sleeper.py", "--jobs", "2"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        deadline = time.monotonic() + 60
        while len(list(tmp_path.glob("*.pid"))) < 2:
            assert command.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        if ending == "kill":
            command.kill()
        elif ending == "SIGTERM":
            command.terminate()
        else:
            os.killpg(command.pid, signal.SIGINT)
        # The pipes close only when every process that inherited them has ended.
        out, err = command.communicate(timeout=30)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(command.pid, signal.SIGKILL)
    if ending != "kill":
        assert (command.returncode, "Traceback" in err) == (130, False)
        assert "no counterexample to n = 2" in " ".join(out.split())


@pytest.mark.parametrize(
    ("settings", "error"),
    [({"jobs": 0}, ValueError), ({"time_limit": -1}, ValueError), ({"executor": 4}, TypeError)],
)
def test_bad_settings_are_refused(settings, error):
    with pytest.raises(error):
        Search([], **settings)


def test_a_predicate_that_kills_every_worker_is_undecided():
    def fatal(n: int):
        os._exit(1)

    fatal_verdict, other = verdicts([claim(fatal), claim(is_its_own_meet)], 2, jobs=2)
    assert (fatal_verdict["status"], other["status"]) == ("undecided", "holds")
    assert "worker was lost" in fatal_verdict["reason"]


def test_a_search_ends_when_its_dask_scheduler_is_killed(tmp_path, caplog):
    distributed = pytest.importorskip("distributed")
    address = tmp_path / "scheduler.json"
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1"]
    command += ["--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([*command, "--scheduler-file", address]) as scheduler:
        try:
            with distributed.Client(scheduler_file=str(address), timeout=5) as client:
                executor = client.get_executor(pure=False)
                search = Search(select(["paths.prop15"]), 5, executor=executor, time_limit=60)
                for step, _ in enumerate(search.run()):
                    if step == 3:
                        scheduler.kill()
        finally:
            scheduler.kill()
    (verdict,) = search.verdicts()
    assert verdict.status == "undecided"
    assert verdict.reason == "the connection to the Dask scheduler was lost"
    assert "exception calling callback" not in caplog.text
