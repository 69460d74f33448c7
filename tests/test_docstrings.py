"""`help()` is enough: every public callable explains each of its arguments."""

import inspect
import pydoc
import re
from importlib import import_module

import pytest

import exact

PACKAGES = [
    "exact",
    "exact.files",
    "lattice",
    "partlab.metrics",
    "proofs_checks",
    "proofs_checks.certificates",
    "proofs_checks.vectors",
]
CALL = ["a", "b", "base", "noise", "ignore", "sample_weight", "undefined"]


def explained(docstring):
    """The names in backticks, or at the head of an entry such as `a, b: ...`, outside examples."""
    prose = docstring.partition(">>>")[0]
    heads = re.findall(r"^ +((?:\*{0,2}\w+, )*\*{0,2}\w+): \S", prose, re.MULTILINE)
    return {*re.findall(r"`\*{0,2}(\w+)", prose), *re.findall(r"\w+", " ".join(heads))}


def parameters(thing):
    if isinstance(thing, exact.Measure):
        return [*CALL, *thing.options]
    is_plain_error = isinstance(thing, type) and not inspect.isfunction(thing.__init__)
    if is_plain_error and issubclass(thing, BaseException):
        return []
    return [p for p in inspect.signature(thing).parameters if p != "self" and p[0] != "_"]


def public_callables(package):
    module = import_module(package)
    for name in module.__all__:
        thing = getattr(module, name)
        if isinstance(thing, exact.Measure) or inspect.isroutine(inspect.unwrap(thing)):
            yield name, thing
        elif isinstance(thing, type):
            yield name, thing
            for key, method in inspect.getmembers(thing, inspect.isroutine):
                is_ours = str(getattr(method, "__module__", "")).partition(".")[0] in PACKAGES
                if key[0] != "_" and is_ours and callable(method):
                    yield f"{name}.{key}", method


@pytest.mark.parametrize("package", PACKAGES)
def test_each_argument_is_explained(package):
    gaps = {}
    for name, thing in public_callables(package):
        docstring = inspect.getdoc(thing) or ""
        missing = [p for p in parameters(thing) if p not in explained(docstring)]
        if missing or not docstring:
            gaps[name] = missing
    assert gaps == {}


def test_a_word_in_prose_or_in_an_example_explains_nothing():
    assert explained("Of a and n.\n\nArgs:\n    p, q: Ends of `path`.\n\n>>> f(`x`)") == {
        "p",
        "q",
        "path",
    }


def test_help_shows_the_real_call_of_a_measure():
    shown = pydoc.render_doc(exact.adjusted_mutual_information, renderer=pydoc.plaintext)
    assert "adjusted_mutual_information(a, b=None, norm: str = 'arithmetic', *," in shown
    assert {*CALL, "norm"} <= explained(shown)
