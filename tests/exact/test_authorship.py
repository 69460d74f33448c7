"""Whose code is whose."""

import json
import math
import os
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import networkx
import numpy as np
import pytest

import exact
from exact import authorship
from exact.authorship import author, comes_with_partlab
from proofs_checks.catalogue import catalogue


@dataclass
class Mine:
    size: int

    def twice(self):
        return 2 * self.size


def at_the_prompt():
    names = {"__name__": "__main__"}
    exec(compile("def typed(): pass", "<stdin>", "exec"), names)
    return names["typed"]


THINGS = {
    "user": [Mine, Mine(1), Mine(1).twice, Mine.__eq__, at_the_prompt(), at_the_prompt().__code__],
    "partlab": [exact, exact.Table, exact.rand, partial(exact.decimal), exact.decimal.__code__],
    "library": [len, math, os.path.join, json, Counter(), np.prod, np.int64, networkx.is_tree],
}


@pytest.mark.parametrize("expected", THINGS)
def test_functions_code_classes_objects_and_modules_have_an_author(expected):
    for thing in THINGS[expected]:
        assert (author(thing), comes_with_partlab(thing)) == (expected, expected == "partlab")


def test_a_claim_of_the_catalogue_is_treated_as_a_users():
    predicate = catalogue()["paths.prop10"].predicate
    assert (author(predicate), comes_with_partlab(predicate)) == ("user", True)


def test_a_folder_is_known_through_a_link_and_not_by_the_start_of_its_name(tmp_path):
    folder = Path(json.__file__).parent
    (tmp_path / "prefix").symlink_to(folder.parent)
    assert authorship._is_within(json.__file__, (tmp_path / "prefix",))
    assert not authorship._is_within(json.__file__, (Path(str(folder)[:-1]),))
