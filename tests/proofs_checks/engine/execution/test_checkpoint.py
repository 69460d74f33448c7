import io
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import exact.files
import lattice
from exact import Partition
from proofs_checks import claim, covers
from proofs_checks.catalogue import select
from proofs_checks.engine import search as searching
from proofs_checks.engine.claim_state import ClaimState
from proofs_checks.engine.execution import keys
from proofs_checks.engine.search import Search


def key_of(claim):
    return keys.key_of(ClaimState(claim, None).subject)


def verdicts(claims, n, checkpoint):
    search = Search(claims, n, checkpoint=checkpoint)
    for _ in search.run():
        pass
    return [verdict.to_json() for verdict in search.verdicts()]


@pytest.fixture
def performed(monkeypatch):
    jobs, perform = [], searching.perform
    monkeypatch.setattr(searching, "perform", lambda c, job: jobs.append(job) or perform(c, job))
    return jobs


SCRIPT = """
import json, os, sys
from exact import Partition
from proofs_checks import claim
from proofs_checks.engine.search import Search

NAMES = {"a set", "whose order", "changes with the process"}

@claim
def no_three_pairs(p: Partition):
    print(p, file=sys.stderr)
    return p.shape != (2, 2, 2) and bool(NAMES)

search = Search([no_three_pairs], 7, checkpoint="run.jsonl")
for progress in search.run():
    if (progress.n, progress.done) == (6, 4) and os.environ["PYTHONHASHSEED"] == "1":
        os._exit(9)
print(json.dumps(search.verdicts()[0].to_json()))
"""


def test_a_killed_run_resumes_and_repeats_only_unfinished_work(tmp_path):
    def run(hash_seed):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        command = [sys.executable, "-c", SCRIPT]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)

    assert run("1").returncode == 9
    second = run("2")
    resumed = second.stdout
    shapes = {Partition.parse(text).shape for text in second.stderr.decode().split()}
    assert shapes == {(3, 3), (3, 2, 1), (3, 1, 1, 1), (2, 2, 2)}
    (tmp_path / "run.jsonl").unlink()
    assert run("3").stdout == resumed
    assert json.loads(resumed)["status"] == "refuted"


def test_finished_work_is_not_repeated_and_serves_a_larger_n(tmp_path, performed):
    claims, path = select(["paths.prop16", "paths.prop10"]), tmp_path / "run"
    first = verdicts(claims, 4, path)
    performed.clear()
    assert verdicts(claims, 4, path) == first
    assert not performed
    further = verdicts(claims, 5, path)
    assert {job.n for job in performed} == {5}
    assert further == verdicts(claims, 5, None)


def test_a_file_cut_anywhere_gives_the_same_verdict(tmp_path, performed):
    claims, path = select(["paths.prop16"]), tmp_path / "run"
    expected, whole, jobs = verdicts(claims, 2, path), path.read_bytes(), len(performed)
    for length in [*range(50), *range(50, len(whole), 13), len(whole) - 1]:
        path.write_bytes(whole[:length])
        performed.clear()
        assert verdicts(claims, 2, path) == verdicts(claims, 2, path) == expected
        assert len(performed) == jobs - max(0, whole[:length].count(b"}") - 1)


def test_damaged_records_count_as_missing(tmp_path):
    claims, path = select(["paths.prop16"]), tmp_path / "run"
    expected = verdicts(claims, 3, path)
    damaged = path.read_bytes().replace(b'"result": [', b'"result": [7')
    path.write_bytes(damaged + b"\xff\x00\n[]\n3\n{}\n")
    assert verdicts(claims, 3, path) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"my notes\n", "not a partlab checkpoint"),
        (b"\x80\x04N.", "not a partlab checkpoint"),
        (b"\nmore", "not a partlab checkpoint"),
        (b'{"format": "partlab checkpoint", "version": 2}\n', "version 2"),
    ],
)
def test_another_file_is_refused_and_left_untouched(tmp_path, content, cause):
    path = tmp_path / "run"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        Search(select(["paths.prop16"]), 3, checkpoint=path)
    assert path.read_bytes() == content


NOTEBOOK = """
import dataclasses, functools
from fractions import Fraction
import numpy as np
import exact
from proofs_checks import claim
import helper
from late import LIMIT

TABLE = {"limit": [Fraction(101), np.array([102]), exact.log(103)]}

@dataclasses.dataclass
class Rule:
    bound: int
    shared = {114, 'a'}
    def allows(self, p):
        return p.n < self.bound + 104

rule = Rule(105)
own = exact.measures.registry.Measure(lambda table: table.n + 106)

@functools.cache
def cached(k):
    return k and cached(k - 1) + 107

def setting(module):
    return module.SETTING

setting.extra = 115
helper.SETTING, helper.inner = 116, type(helper)('inner')
helper.inner.DEEP = 117

def make(enclosed):
    @claim(over={"k": [108]})
    def statement(p: exact.Partition, k, default=109):
        parts = [TABLE, rule.allows(p), own(p, p), cached(2), enclosed, helper.f(), LIMIT]
        parts += [setting(helper), helper.inner.DEEP, cached.__name__, setting.extra]
        return all(part != 110 for part in parts)
    return statement

statement = make(functools.partial(max, 111))
"""


def test_any_change_to_what_a_claim_uses_changes_its_key(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "helper.py").touch()
    (tmp_path / "late.py").touch()

    def key(old="", new=""):
        (tmp_path / "helper.py").write_text("def f():\n    return 112".replace(old, new))
        (tmp_path / "late.py").write_text("LIMIT = 113".replace(old, new))
        namespace = {"__name__": "__main__"}
        exec(NOTEBOOK.replace(old, new), namespace)
        found = key_of(namespace["statement"])
        del sys.modules["helper"], sys.modules["late"]
        return found

    assert key() == key("import helper", "\n# Moved down.\nimport helper")
    found = [key(), key("over=", "symmetric=True, over="), key("!=", "==")]
    found += [key(str(number), "7") for number in range(101, 118)]
    monkeypatch.setattr(keys, "_environment", lambda: ("another partlab",))
    found.append(key())
    assert len(set(found)) == len(found)


def test_a_changed_closure_is_not_answered_from_old_results(tmp_path):
    def below(limit):
        def is_small(p: Partition):
            return p.n < limit

        return claim(is_small)

    found = [verdicts([below(limit)], 4, tmp_path / "run")[0] for limit in (9, 3)]
    assert [verdict["status"] for verdict in found] == ["holds", "refuted"]


def test_equal_code_in_two_modules_of_partlab_has_two_keys():
    code = compile("lambda: helper()", lattice.__file__, "eval")
    first, second = (claim(eval(code, {"__name__": f"lattice.{name}"})) for name in "ab")
    assert key_of(first) != key_of(second)


def test_a_claim_whose_state_cannot_be_read_is_left_out(tmp_path):
    lock = threading.Lock()

    def unlocked(p: Partition):
        return not lock.locked()

    with pytest.warns(UserWarning, match="left out"):
        assert verdicts([claim(unlocked)], 2, tmp_path / "run")[0]["status"] == "holds"
    with lock, pytest.warns(UserWarning, match="left out"):
        assert verdicts([claim(unlocked)], 2, tmp_path / "run")[0]["status"] == "refuted"


def test_a_claim_that_is_read_is_known_by_what_it_says(tmp_path, performed):
    limit = 9

    def few_blocks(p: Partition):
        return len(p.blocks) < limit

    def said_otherwise(p: Partition):
        count = len(p.blocks)
        return count < 9

    few = claim(few_blocks)
    assert verdicts([few], 4, tmp_path / "run")[0]["status"] == "holds"
    performed.clear()
    assert verdicts([claim(said_otherwise)], 4, tmp_path / "run")[0]["status"] == "holds"
    assert not performed
    limit = 3
    assert verdicts([few], 4, tmp_path / "run")[0]["status"] == "refuted"


def test_the_order_of_the_parameters_is_part_of_the_key(tmp_path):
    for predicate, status in (lambda p, q: p <= q, "holds"), (lambda q, p: p <= q, "refuted"):
        (verdict,) = verdicts([claim(domain=covers)(predicate)], 3, tmp_path / "run")
        assert verdict["status"] == status


def imports_late(name):
    from io import FileIO

    return FileIO(name).read()


class Settings:
    def __init__(self, name):
        self.name = name

    @property
    def limit(self):
        return Path(self.name).read_text()


ROUTES = {
    "open": lambda name: open(name).read(),  # noqa: SIM115
    "pathlib": lambda name: Path(name).read_text(),
    "numpy": lambda name: np.loadtxt(name, dtype=int),
    "pandas": lambda name: pd.read_csv(name).columns[0],
    "a route with no known name": lambda name: io.FileIO(name).read(),
    "the environment": lambda _: os.environ["BLOCK_LIMIT"],
    "getenv by another name": lambda _, look=os.getenv: look("BLOCK_LIMIT"),
    "a bound method": lambda _, look=os.environ.get: look("BLOCK_LIMIT"),
    "a name that is computed": lambda name: getattr(np, "load" + name[:0] + "txt")(name, int),
    "an import": lambda name: __import__("io").FileIO(name).read(),
    "a function's globals": lambda name: verdicts.__globals__["io"].FileIO(name).read(),
    "a helper's import": lambda name: imports_late(name),
    "networkx": lambda name: next(iter(nx.read_adjlist(name))),
    "networkx, among its algorithms": lambda name: nx.bipartite.read_edgelist(name),
    "partlab's own reader": lambda name: exact.files.source.load(name),
    "a class": lambda name: Settings(name).limit,
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_claim_that_may_look_outside_has_no_key(tmp_path, route):
    name, fetch = str(tmp_path / "limit"), ROUTES[route]

    def few_blocks(p: Partition):
        return len(p.blocks) < int(fetch(name))

    with pytest.raises(keys.NoKey):
        key_of(claim(few_blocks))


def test_a_changed_data_file_gives_a_new_verdict_and_other_claims_are_kept(tmp_path, performed):
    name = str(tmp_path / "limit")

    def few_blocks(p: Partition):
        with open(name) as file:
            return len(p.blocks) < int(file.read())

    innocent = claim(starts_at_0)
    for text, status in ("9", "holds"), ("3", "refuted"):
        Path(name).write_text(text)
        with pytest.warns(UserWarning, match="few_blocks is left out.*io.open"):
            found = verdicts([claim(few_blocks), innocent], 3, tmp_path / "run")
        assert found[0]["status"] == status
    performed.clear()
    assert verdicts([innocent], 3, tmp_path / "run") == found[1:]
    assert not performed


def starts_at_0(p: Partition):
    return p.labels[0] == 0


ORDINARY = """
import collections, dataclasses, enum, functools, itertools, json, math, operator, typing
from fractions import Fraction
import networkx as nx, sympy
import exact, lattice
from proofs_checks import check, claim, every_weight, measure_claims, weight_claims
from proofs_checks.catalogue import catalogue
from proofs_checks.engine.claim_state import ClaimState
from proofs_checks.engine.execution.keys import key_of

class Side(enum.Enum):
    LEFT = "left"

class Pair(typing.NamedTuple):
    a: int
    b: frozenset

@dataclasses.dataclass(frozen=True)
class Rule:
    bound: Fraction
    notes: list = dataclasses.field(default_factory=list)
    def __post_init__(self):
        assert self.bound > 0
    @functools.cached_property
    def twice(self):
        return 2 * self.bound

@exact.measure
def cells(table):
    return table.cells.blocks

PAIRS = {Pair(1, frozenset("abc")), Pair(2, frozenset({"left", Side.LEFT})), exact.log(3)}

@claim(over={"f": every_weight("preserving", "supermodular")})
def ordinary(p: exact.Partition, f):
    graph = nx.Graph(pair for block in p.blocks for pair in itertools.combinations(block, 2))
    counts = collections.Counter(p.labels)
    return (
        nx.number_connected_components(graph) <= math.comb(p.n + 1, 2) + Rule(Fraction(1)).twice
        and max(counts.items(), key=operator.itemgetter(1))[1] <= int(sympy.factorial(p.n))
        and lattice.distance(p, p, f) < cells(p, p) + len(PAIRS)
        and p.labels[0] in {0, "a", "b"}
    )

own = [ordinary, measure_claims(cells)["triangle"], weight_claims("rank")["submodular"]]
def all_keys(claims):
    return [key_of(ClaimState(each, None).subject) for each in claims]
before = all_keys(own)
assert check(ordinary, n=3).status == "holds" and check(own[1], n=2).status != "undecided"
assert all_keys(own) == before
print(before, all_keys(catalogue().values()))
"""


def test_ordinary_claims_and_the_catalogue_have_keys_that_no_run_or_hash_seed_changes():
    def run(seed, start):
        command = [sys.executable, "-c", start + ORDINARY]
        done = subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.split()

    assert run("1", "") == run("2", "import partlab.cli.verify")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "open", lambda *_: open("/dev/full", "wb"))  # noqa: SIM115
    with pytest.raises(OSError, match=r"No space left.*run\.jsonl"):
        Search([], checkpoint=tmp_path / "run.jsonl")
    monkeypatch.setattr(Path, "exists", lambda _: False)
    with pytest.raises(OSError, match=r"No space left.*proof\.json"):
        exact.files.writing.write_whole({tmp_path / "proof.json": b"{}"})
