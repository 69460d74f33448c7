"""`partlab atlas`, and the order that it draws."""

import json

import pytest

import exact
from exact import Measure, UndefinedError
from proofs_checks import atlas
from proofs_checks.certificates import check_certificate
from tests.support import run_partlab

OWN = """
from exact import measure, jaccard

@measure
def half_jaccard(table):
    return jaccard(table) / 2
"""


def test_json_and_a_measure_from_a_file(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(OWN)
    command = "atlas", "own.py", "dice", "-n", 3, "--effort", 0
    try:
        found = json.loads(run_partlab(capsys, *command, "--json", "--out", "order.svg").out)
    finally:
        exact.MEASURES.pop("half_jaccard", None)
    assert found["half_jaccard"]["dice"]["every_n"]
    assert found["dice"]["half_jaccard"]["witness"]["partitions"] == ["1", "1"]
    assert "proved for every n" in (tmp_path / "order.svg").read_text()
    assert "order.svg" in run_partlab(capsys, "atlas", "--out", "order.svg").err


def test_a_question_that_fails_late_is_refuted():
    verdict = atlas(["jaccard", "bcubed"], n=2, effort=0.3)["jaccard"]["bcubed"]
    assert verdict.n > 2 and eval(verdict.witness.call(), {**vars(exact), "exact": exact}) is False


def test_a_chain_proves_what_the_prover_alone_does_not():
    found = atlas(["modified_adjusted_rand", "dice", "fowlkes_mallows"], n=4, effort=0)
    assert check_certificate(
        found["modified_adjusted_rand"]["fowlkes_mallows"].certificate.to_json()
    )
    assert found.covers == [("modified_adjusted_rand", "dice"), ("dice", "fowlkes_mallows")]


@pytest.mark.parametrize(("last", "status"), [(3, "refuted"), (10**30, "holds")])
def test_a_chain_says_nothing_where_its_middle_is_undefined(last, status):
    def low(table):
        return 0 if table.n < last else 3

    def middle(table):
        if table.n >= last:
            raise UndefinedError("too many items")
        return 1

    def high(table):
        return 2

    found = atlas(map(Measure, (low, middle, high)), n=4, effort=0)
    assert found["low"]["middle"].every_n and found["middle"]["high"].every_n
    assert found["low"]["high"].status == status
    assert found.exceptions == [("low", "middle", "high")]
    assert "undefined" in found.draw().axes[0].texts[-1].get_text()


def test_equal_measures_share_a_node_and_an_unproved_edge_is_dashed():
    def opaque(table):
        return len(str(table.n)) * 2

    found = atlas(
        [
            "normalized_mutual_information",
            "v_measure",
            "adjusted_mutual_information",
            Measure(opaque),
        ],
        n=4,
        effort=0,
    )
    assert len(found.groups) == 3
    assert sorted(line.get_linestyle() for line in found.draw().axes[0].lines) == ["-", "--"]


def test_measures_that_are_never_both_defined_break_no_chain():
    def odd(table):
        if table.n % 2 == 0:
            raise UndefinedError("an even number of items")
        return -1

    def even(table):
        if table.n % 2:
            raise UndefinedError("an odd number of items")
        return 2

    found = atlas([Measure(odd), "rand", Measure(even)], n=3, effort=0)
    assert found.covers == [("odd", "rand"), ("rand", "even")] and not found.exceptions
    assert found.lines()[-1] == "  odd and even"
