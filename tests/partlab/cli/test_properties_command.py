"""`partlab properties`: the table, its marks and the evidence."""

import json

import pytest

import exact
from partlab.cli import properties
from tests.support import run_partlab


def row_of(run, name):
    (row,) = [line for line in run.out.splitlines() if line.startswith(f"{name} ")]
    return row.split()[1:]


def test_the_table_comes_first_and_few_measures_get_their_witnesses(capsys):
    longest = max(exact.MEASURES, key=len)
    run = run_partlab(capsys, "properties", "rand", longest, "-n", 3, "--no-prove")
    assert run.out.split()[:2] == ["sym", "max"]
    assert row_of(run, "rand") == ["yes", "yes", "yes", "no:2", *["yes"] * 5]
    assert "  constant_baseline, refuted at n = 2\n" in run.out
    assert "    mean at these block sizes = 0\n" in run.out
    assert max(map(len, run.out.split("\n\n")[0].splitlines())) <= 100
    assert "search" not in run.out


def test_many_measures_get_witnesses_on_request(capsys):
    command = "properties", "rand", "dice", "jaccard", "mirkin", "--property", "base", "-n", 3
    assert "refuted" not in run_partlab(capsys, *command).out
    assert run_partlab(capsys, *command, "--witnesses").out.count("refuted at n = 2") == 4


def test_a_tie_is_told_from_a_fall(capsys):
    names = "jaccard", "ami", "joint_entropy"
    command = "properties", *names, "--property", "split_monotone", "--no-prove"
    run = run_partlab(capsys, *command)
    assert row_of(run, "jaccard") == ["tie:3"]
    assert row_of(run, "adjusted_mutual_information") == ["no:6"]
    assert "That is a tie. With ties allowed: holds to n = 6" in run.out
    tie = json.loads(run_partlab(capsys, *command, "--json").out)["jaccard"]["split_monotone"]
    assert (tie["status"], tie["every_n"], tie["weak"]["status"]) == ("refuted", False, "holds")


def test_a_property_that_fails_late_is_no_yes(capsys):
    name = "normalized_tuple_information"
    command = "properties", name, "--property", "merge_monotone"
    assert row_of(run_partlab(capsys, *command, "--no-prove"), name) == ["yes"]
    assert row_of(run_partlab(capsys, *command), name) == ["no:7"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--property", "triangel"], "did you mean 'triangle'"),
        (["--effort", "-1"], "from 0 on"),
        (["--effort", "1", "--no-prove"], "does not go with"),
    ],
)
def test_bad_options(capsys, options, cause):
    run = run_partlab(capsys, "properties", "rand", *options)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


def test_the_whole_table_is_made_by_rows_and_survives_ctrl_c(capsys, monkeypatch):
    settle_row, rows = properties._row, []

    def two_rows(measure, **how):
        if len(rows) == 2:
            raise KeyboardInterrupt
        rows.append(measure.name)
        return settle_row(measure, **how)

    monkeypatch.setattr(properties, "_row", two_rows)
    run = run_partlab(capsys, "properties", "--property", "sym", "--jobs", 1)
    table = dict(line.split() for line in run.out.split("\n\n")[0].splitlines()[1:])
    assert run.status == 130
    assert [name for name, cell in table.items() if cell != "?"] == rows
    assert "sym   symmetric: m(P, Q) = m(Q, P)" in run.out
