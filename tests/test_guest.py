"""Importing or calling partlab changes nothing in the process that is not its own."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import flint
import highspy
import pytest
from scipy.optimize import linprog

import exact
from exact.numbers import Deferred
from exact.numbers.highs import Proposal, SparseColumns


def test_the_process_is_as_it_was():
    command = [sys.executable, "-m", "tests.process_state"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert done.returncode == 0, done.stderr


def ours():
    return Proposal([2, 1], SparseColumns([0, 1], [0, 0], [1, 1]), [3], [3]).x == [0, 3]


def theirs():
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("threads", 3)
    solver.minimize(solver.addVariable(0, 1))
    return solver.getModelStatus() == highspy.HighsModelStatus.kOptimal


def scipys():
    with pytest.warns(Warning, match="threads"):  # It passes the option on, and says so.
        return linprog([1], bounds=(0, 1), options={"threads": 3}).success


@pytest.mark.parametrize("users", [theirs, scipys])
def test_highs_keeps_the_users_threads_in_either_order(users):
    for order in (ours, users, ours), (users, ours, users):
        # HiGHS has not yet run in a new thread.
        with ThreadPoolExecutor(1) as pool:
            assert [pool.submit(solve).result() for solve in order] == [True] * 3


class Slow(Deferred):
    """A third, which keeps a thread within `ball` or `expand` for as long as a test likes."""

    key = property(id)

    def __init__(self, stage):
        self.stage, self.entered, self.released = stage, Event(), Event()

    def wait_in(self, stage):
        if stage == self.stage:
            self.entered.set()
            self.released.wait()

    def ball(self):
        self.wait_in("ball")
        return flint.arb(1) / 3

    def expand(self):
        self.wait_in("expand")
        return exact.Real(1) / 3

    def __str__(self):
        return "slow"


@contextmanager
def a_thread_within(stage):
    slow = Slow(stage)
    thread = Thread(target=exact.Real.deferred(slow).as_fraction)
    thread.start()
    try:
        assert slow.entered.wait(60)
        yield
    finally:
        slow.released.set()
        thread.join()


@pytest.mark.skipif(sys.platform == "win32", reason="no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("stage", ["ball", "expand"])
def test_a_fork_beside_a_busy_thread(stage):
    precision = flint.ctx.prec

    def in_the_child():
        assert flint.ctx.prec == precision
        assert 3 * exact.Real.deferred(Slow(None)).as_fraction() == 1

    with a_thread_within(stage):
        child = multiprocessing.get_context("fork").Process(target=in_the_child)
        child.start()
        child.join(60)
        child.kill()
    assert child.exitcode == 0
