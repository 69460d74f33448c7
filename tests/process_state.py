"""A program for a fresh process: it uses partlab, and fails if that changed what is not its own."""

import abc
import builtins
import copyreg
import csv
import decimal
import gc
import importlib
import locale
import logging
import multiprocessing
import numbers
import os
import random
import signal
import sys
import tempfile
import threading
import warnings
from fractions import Fraction

import flint
import matplotlib
import mpmath
import numpy as np
import sympy
from sympy.core.sympify import converter

# What a library does on its own import is not partlab's doing.
LIBRARIES = (
    "bytecode click cloudpickle highspy loky matplotlib.figure matplotlib.backends.backend_svg "
    "more_itertools networkx psutil scipy.optimize scipy.sparse.csgraph scipy.special"
)
for name in LIBRARIES.split():
    importlib.import_module(name)

OURS = "exact", "lattice", "proofs_checks", "partlab"
MODULES = [module for name, module in sys.modules.items() if name != "__main__" and module]
CLASSES = {
    kind for module in MODULES for kind in list(vars(module).values()) if isinstance(kind, type)
}
NUMBERS = [flint.fmpz, flint.fmpq, flint.arb, np.int64, decimal.Decimal, sympy.Expr, mpmath.mpf]


def functions_in(owner):
    return {name: value for name, value in vars(owner).items() if callable(value)}


def definitions():
    """Every function and method of the loaded libraries, by its owner and name."""
    return {
        (owner, name): value
        for owner in [*MODULES, *CLASSES]
        for name, value in functions_in(owner).items()
    }


def settings():
    towers = [kind for kind in vars(numbers).values() if isinstance(kind, abc.ABCMeta)]
    return {
        "Fraction": dict(vars(Fraction)),
        "builtins": dict(vars(builtins)),
        "number types": [issubclass(kind, tower) for kind in NUMBERS for tower in towers],
        "flint": repr(flint.ctx),
        "numpy": (np.geterr(), np.geterrcall(), np.get_printoptions()),
        "mpmath": (mpmath.mp.prec, mpmath.iv.prec),
        "sympy": (sympy.core.parameters.global_parameters.evaluate, dict(converter)),
        "matplotlib": dict(dict.items(matplotlib.rcParams)),
        "pyplot": "matplotlib.pyplot" in sys.modules,
        "decimal": repr(decimal.getcontext()),
        "random": (random.getstate(), repr(np.random.get_state())),
        "warnings": (list(warnings.filters), warnings.showwarning),
        "limits": (sys.getrecursionlimit(), sys.get_int_max_str_digits(), csv.field_size_limit()),
        "hooks": (sys.gettrace(), sys.getprofile(), sys.excepthook, threading.excepthook),
        "imports": (list(sys.path), list(sys.meta_path)),
        "streams": (sys.stdin, sys.stdout, sys.stderr),
        "environment": (dict(os.environ), os.getcwd(), locale.setlocale(locale.LC_ALL)),
        "signals": [signal.getsignal(number) for number in signal.Signals],
        "collector": (gc.isenabled(), gc.get_threshold()),
        "threads": threading.enumerate(),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "pickling": {k for k in copyreg.dispatch_table if k.__module__.split(".")[0] not in OURS},
        "start method": multiprocessing.get_start_method(allow_none=True),
    }


def use_partlab():
    import exact
    import lattice
    import partlab.cli
    import partlab.metrics
    from exact import Partition
    from proofs_checks import check, prove

    yield "import"
    a, b = [0, 0, 0, 1, 1, 2, 2, 2], [0, 0, 1, 1, 1, 2, 2, 0]
    for measure in exact.MEASURES.values():
        format(measure(a, b, undefined=0), ".3f")
    partlab.metrics.adjusted_mutual_info_score(a, b)
    exact.decimal(exact.fisher_exact(a, b) * exact.log(3), 5000)
    exact.estimate_null("rand", a, b)
    exact.confidence_interval("rand", a * 9, b * 9)
    exact.overlapping_element_centric(exact.Hierarchy([[0] * 8, a]), b)
    yield "measures"
    exact.mutual_information(exact.Table([sympy.symbols("a b"), sympy.symbols("c d")]))
    assert sympy.log(6) == exact.log(6)
    yield "symbols"
    rng = random.Random(0)
    members = [[rng.randrange(4) for _ in range(14)] for _ in range(5)]
    for distance in "hamming", "matching_distance":
        lattice.consensus(members, distance, time_limit=0.3)
    lattice.FuzzyPartition.from_pairs(3, {(1, 2): Fraction(1, 2), (1, 3): Fraction(1, 2)})
    lattice.distance(Partition.from_keys(a), Partition.from_keys(b), "entropy")
    yield "the lattice"
    with tempfile.TemporaryDirectory() as folder:
        lattice.draw(3, out=f"{folder}/lattice.svg")
    yield "a picture"

    def readable(p: Partition, q: Partition) -> bool:
        return exact.hamming(p, p & q) <= exact.hamming(p, q)

    def opaque(p: Partition) -> bool:
        return int(np.prod(p.sizes)) < 4 and len(str(p)) > 0

    assert prove(readable, n=3, effort=0).status == "proved"
    check(opaque, n=4, jobs=1)
    yield "claims"


if __name__ == "__main__":
    flint.ctx.prec, mpmath.mp.prec = 77, 88
    np.seterr(over="ignore")
    known, before = definitions(), settings()
    for step in use_partlab():
        changed = [name for name, value in settings().items() if value != before[name]]
        assert not changed, f"after {step}: {changed}"
    replaced = [key for key, value in definitions().items() if known.get(key, value) is not value]
    assert not replaced, replaced
