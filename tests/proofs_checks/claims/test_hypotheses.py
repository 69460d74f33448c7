"""What each domain says of its cases is true of those, and of no others."""

from dataclasses import dataclass, replace
from itertools import product

import pytest

import lattice
from exact import Partition, Table
from exact.terms import TRUE
from proofs_checks import Shape, claim, comparable, complements, covers, tables_of
from proofs_checks.claims.domains import Tables
from proofs_checks.claims.predicates import values_on
from proofs_checks.claims.restrictions import Moves, Related


def cases_of(domain, n):
    return [case for task in domain.tasks(n) for case in domain.cases(n, task)]


def meets(domain, names, case, n):
    return values_on(dict(zip(names, case, strict=True)), n)[domain.hypothesis(names)]


@pytest.mark.parametrize(
    "domain",
    [
        *(replace(d, arity=arity) for d in (comparable, covers, complements) for arity in (2, 3)),
        Moves(splitting=True),
        Moves(splitting=False),
    ],
)
def test_related_partitions(domain):
    names = "pqr"[: domain.arity]
    for n in 1, 2, 3, 4:
        everything = product(lattice.partitions(n), repeat=domain.arity)
        wanted = {case for case in everything if meets(domain, names, case, n)}
        assert set(cases_of(domain, n)) == wanted
    larger = cases_of(replace(domain, symmetric=True), 5)[::5]
    assert all(meets(domain, names, case, 5) for case in larger)


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (2, 2), (3, 2), (1, 3)])
def test_tables_of_one_size(rows, columns):
    domain = tables_of(rows, columns)
    for n in range(1, 6):
        wanted = [case for case in cases_of(Tables(), n) if meets(domain, ["table"], case, n)]
        assert cases_of(domain, n) == wanted
    assert {(len(t.counts), len(t.counts[0])) for (t,) in wanted} == {(rows, columns)}


def test_what_tables_of_refuses():
    with pytest.raises(ValueError, match="at least one row"):
        tables_of(0, 2)
    with pytest.raises(TypeError, match="takes one Table"):

        @claim(domain=tables_of(2, 2))
        def two(a: Table, b: Table):
            return a == b


def test_extra_parameters_are_left_out():
    @claim(domain=comparable)
    def mixed(n: int, p: Partition, shape: Shape, q: Partition):
        return p <= q

    assert mixed.domain.hypothesis(["n", "p", "shape", "q"]) == comparable.hypothesis("pq")


def test_nothing_is_assumed_of_a_users_own_cases():
    @dataclass(frozen=True)
    class Reversed(Related):
        def cases(self, n, task):
            return (case[::-1] for case in super().cases(n, task))

    assert Reversed(arity=2).hypothesis("pq") == TRUE
    assert Related(arity=2, successors=lattice.lower_covers).hypothesis("pq") == TRUE
