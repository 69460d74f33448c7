from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from uuid import uuid4

from loky import ProcessPoolExecutor

import exact
from exact import Partition, Table
from proofs_checks import check, claim
from proofs_checks.engine.claim_state import ClaimState
from proofs_checks.engine.execution.shipping import pack, perform_packed
from proofs_checks.engine.work import Work, perform


def test_a_lasting_worker_follows_a_class_that_changes_and_changes_back():
    class Settings:
        bound = 0

    @claim
    def is_small(p: Partition):
        return p.n < Settings.bound

    statuses = []
    with ProcessPoolExecutor(1) as executor:
        for bound in 3, 9, 3:
            Settings.bound = bound
            statuses.append(check(is_small, n=4, executor=executor).status)
    assert statuses == ["refuted", "holds", "refuted"]


def test_threads_leave_the_callers_measures_and_classes_alone():
    class Rule:
        def allows(self, p):
            return p <= p

    @claim
    def is_allowed(p: Partition):
        return Rule().allows(p)

    @exact.measure
    def item_count(table: Table):
        return table.n

    allows = Rule.allows
    try:
        with ThreadPoolExecutor(1) as executor:
            assert check(is_allowed, n=3, executor=executor).status == "holds"
        assert Rule.allows is allows
        assert exact.MEASURES["item_count"] is item_count
    finally:
        del exact.MEASURES["item_count"]


def test_a_worker_that_reads_a_claim_differently_leaves_it_to_the_caller():
    @claim
    def is_near(p: Partition, q: Partition):
        return exact.hamming(p, q) < 9

    subject, work = ClaimState(is_near, 6).subject, Work("cases", 6, (3, 2, 1))
    payload = pack(subject)._replace(token=uuid4())
    (result,) = perform_packed([payload], work, None)
    assert replace(result, seconds=0) == replace(perform([subject], work)[0], seconds=0)
    assert perform_packed([payload._replace(digest="another")], work, None) == [None]


def test_a_worker_finds_the_source_of_a_constant_that_python_rounds():
    def is_small(p: Partition):
        return p.labels[0] + 1 >= 1.00000000000000000001

    with ProcessPoolExecutor(1) as executor:
        assert check(is_small, n=2, executor=executor).status == "undecided"
