"""Results can be stored, and sent between processes, by plain pickle."""

import copy
import multiprocessing
import pickle
import re
import subprocess
import sys
from fractions import Fraction
from functools import cache
from types import ModuleType

import pytest

import exact
import lattice
from exact import Partition
from proofs_checks import (
    check,
    check_properties,
    check_weight,
    claim,
    every_weight,
    extremes,
    prove,
)
from proofs_checks.catalogue import catalogue
from proofs_checks.certificates import check_certificate


def again(thing):
    return pickle.loads(pickle.dumps(thing))


def local_results():
    @cache
    def twice(k):
        return 2 * k

    def few_blocks(p: Partition):
        return twice(len(p.blocks)) < 6

    def subadditive(p: Partition, q: Partition):
        return exact.entropy(p & q) <= exact.entropy(p) + exact.entropy(q)

    @claim(over={"f": every_weight("preserving", "supermodular")})
    def short(p: Partition, q: Partition, f):
        return lattice.distance(p, q, f) < 2

    def bounded(p: Partition, f):
        return f(p) < 3

    def raises(n: int):
        return 1 // 0

    return [
        check(few_blocks),
        check(few_blocks).witness,
        check(few_blocks, n=2),
        prove(subadditive, n=2, effort=0),
        check(short, n=3),
        check(raises),
        check(bounded, n=3, params={"f": [lambda p: p.n, lambda p: Fraction(1, p.n)]}),
        check("paths.prop10"),
        check_properties(exact.Measure(lambda table: table.cells.blocks), n=2),
        check_weight(lambda p: sum(size**3 for size in p.sizes), n=3),
        extremes("rand", n=3),
    ]


def test_every_kind_of_result_reads_the_same_in_a_new_process():
    results = local_results()
    program = "import pickle, sys; print(ascii(pickle.load(sys.stdin.buffer)))"
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(results), capture_output=True
    )
    assert without_addresses(done.stdout.decode()) == without_addresses(ascii(results)), done.stderr
    refuted, _, _, proved, weighed = again(results[:5])
    for verdict in refuted, weighed:
        assert verdict.claim(**verdict.witness.arguments) is False
        assert verdict.witness.claim is verdict.claim
    assert check_certificate(proved.certificate.to_json())


def without_addresses(text):
    return re.sub("0x[0-9a-fA-F]+", "", text).strip()


def test_a_claim_of_the_catalogue_comes_back_as_itself():
    verdict = check("paths.prop10")
    assert again(verdict) == copy.deepcopy(verdict) == verdict
    for each in catalogue().values():
        assert again(each) is each


def test_loading_leaves_the_users_class_alone():
    class Rule:
        bound = 3

    def is_small(p: Partition):
        return p.n < Rule.bound

    stored = pickle.dumps(check(is_small))
    Rule.bound = 9
    assert check(pickle.loads(stored).claim).status == "refuted"
    assert Rule.bound == 9


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_worker_of_a_pool_can_check_with_jobs_and_send_back_its_verdict():
    @claim
    def few_blocks(p: Partition):
        return len(p.blocks) < 3

    with multiprocessing.get_context("fork").Pool(1) as pool:
        for statement in few_blocks, "paths.prop10":
            verdict = pool.apply_async(check, [statement], {"jobs": 2}).get(60)
            assert verdict.to_json() == check(statement).to_json()


@pytest.mark.parametrize("decorator", ["", "@claim"])
def test_a_script_that_uses_an_open_file_goes_by_name(decorator, monkeypatch, tmp_path):
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    with (tmp_path / "log").open("w") as log:
        vars(script).update(log=log, claim=claim)
        exec(f"{decorator}\ndef logs(n: int): return print(n, file=log) or n < 3", vars(script))
        verdict = pickle.loads(pickle.dumps(check(script.logs, n=4)))
        assert verdict.extent == check(verdict.claim).extent == "refuted at n = 3"
