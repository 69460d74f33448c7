import signal
import subprocess
import sys

import numpy as np
import pytest

from proofs_checks import check


@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="needs POSIX signals")
def test_a_worker_is_deaf_to_ctrl_c_from_its_start_and_the_caller_is_not():
    def runs_with_ctrl_c_blocked(n: int):
        return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, [])

    assert check(runs_with_ctrl_c_blocked, n=2, jobs=2).extent == "holds to n = 2"
    assert not runs_with_ctrl_c_blocked(1)


GUEST = """
import multiprocessing, os, random, signal, sys
import cloudpickle, loky, psutil
from exact import Partition
from proofs_checks import check

def few_blocks(p: Partition):
    return len(set(p.labels)) < 4

def surroundings():
    handlers = [signal.getsignal(number) for number in signal.Signals]
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    workers = [p for p in psutil.Process().children() if "popen_loky" in str(p.cmdline())]
    hooks = sys.gettrace(), sys.getprofile(), sys.excepthook, sys.stdout, sys.stderr
    by_value = cloudpickle.list_registry_pickle_by_value()
    start = multiprocessing.get_start_method(allow_none=True)
    return handlers, mask, workers, hooks, by_value, start, dict(os.environ)

sys.addaudithook = None
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
expected = check(few_blocks).to_json()
before, rng, interrupted = surroundings(), random.Random(0), 0
for jobs, longest in [(1, 0.01)] * 40 + [(2, 0.05)] * 4:
    try:
        signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-4, longest))
        verdict = check(few_blocks, jobs=jobs, checkpoint="run.jsonl" if jobs == 1 else None)
        signal.setitimer(signal.ITIMER_REAL, 0)
        assert verdict.to_json() == expected
    except KeyboardInterrupt:
        interrupted += 1
    assert surroundings() == before, [a for a, b in zip(surroundings(), before) if a != b]
assert interrupted and check(few_blocks, checkpoint="run.jsonl").to_json() == expected
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="needs POSIX signals")
def test_ctrl_c_at_any_moment_leaves_nothing_behind_and_changes_no_later_verdict(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", GUEST], cwd=tmp_path, capture_output=True, timeout=200
    )
    assert done.returncode == 0, done.stderr.decode()


def test_a_setting_that_ctrl_c_keeps_from_being_restored_does_not_reach_the_caller(monkeypatch):
    def cut_short(*_):
        np.errstate(over="ignore").__enter__()
        raise KeyboardInterrupt

    monkeypatch.setattr("proofs_checks.engine.search.perform", cut_short)
    before = np.geterr()
    with pytest.raises(KeyboardInterrupt):
        check("paths.prop10")
    assert np.geterr() == before
