import io
import sys

import pytest

from exact import Partition
from proofs_checks import check, claim, extremes
from proofs_checks.engine import progress


def absorption(p: Partition, q: Partition):
    return p & (p | q) == p


@pytest.fixture
def all_work_is_long(monkeypatch):
    monkeypatch.setattr("exact.progress._SECONDS_BETWEEN_LINES", 0)
    monkeypatch.setattr(progress, "_SECONDS_QUIET", -1)


def test_short_work_is_quiet(capsys):
    check(absorption, n=3)
    assert capsys.readouterr() == ("", "")


def test_long_work_names_its_claim(all_work_is_long, capsys):
    check(absorption, n=1)
    extremes("rand", n=1)
    check(absorption, n=3, progress=False)
    lines = "absorption: n = 1 (0 of 1 done)\nrand: n = 1 (0 of 1 done)\n"
    assert capsys.readouterr() == ("", lines)


def test_a_notebook_gets_one_line_that_is_erased(all_work_is_long, monkeypatch):
    stream = type("OutStream", (io.StringIO,), {"__module__": "ipykernel.iostream"})()
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr("exact.progress._SECONDS_BETWEEN_UPDATES", 0)
    check(claim(id="odd\x1b[2J")(absorption), n=3)
    *shown, blank, end = stream.getvalue().split("\r")
    assert "odd\\x1b[2J: n = 3 (2 of 3 done)" in shown[-1]
    assert (blank, end) == (" " * len(shown[-1]), "")
    assert "\n" not in stream.getvalue()
