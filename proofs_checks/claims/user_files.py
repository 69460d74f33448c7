"""Running a user's own Python file, for the claims and the measures that it defines."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from exact import MEASURES, Measure
from exact.authorship import author
from exact.names import look_up
from proofs_checks.claims.statements import Claim, claims_in, claims_made_by


@dataclass(frozen=True)
class UserFile:
    """What a file defined, in its order."""

    claims: list[Claim]
    measures: list[Measure[Any]]


def is_file_name(argument: str) -> bool:
    """Whether a command's argument names a Python file, and not a claim or a measure."""
    return argument.lower().endswith(".py")


def load_file(name: str | Path) -> UserFile:
    """Run a file as a module that can import its neighbours. Any failure is a one-line ValueError.

    What it prints goes to standard error, which keeps standard output for results. Its folder
    stays on the import path, as a script's does: outside a command, use `forgetting_files`.
    """
    path = Path(name).resolve()
    if not path.is_file():
        raise ValueError(f"{name}: no such file")
    module = ModuleType(_module_name(path))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    known = dict(MEASURES)
    try:
        with claims_made_by(module) as made, redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise ValueError(_failure(name, path, error)) from error
    named = [claim for claim in claims_in(module) if not claim.is_built_in]
    measures = [measure for key, measure in MEASURES.items() if known.get(key) is not measure]
    return UserFile(_with_distinct_ids(list(dict.fromkeys([*made, *named]))), measures)


@contextmanager
def forgetting_files() -> Iterator[None]:
    """Afterwards, the files that were loaded and their neighbours can no longer be imported."""
    path, modules = list(sys.path), dict(sys.modules)
    try:
        yield
    finally:
        added = [folder for folder in sys.path if folder not in path]
        for folder in added:
            sys.path.remove(folder)
        for name, module in list(sys.modules.items()):
            if module is not (earlier := modules.get(name)) and author(module) == "user":
                file = Path(getattr(module, "__file__", None) or "")
                if earlier:
                    sys.modules[name] = earlier
                elif name.startswith("<") or any(map(file.is_relative_to, added)):
                    del sys.modules[name]


def find_measures(names: Iterable[str | Measure[Any]]) -> list[Measure[Any]]:
    """The measures with these names, and all that each named Python file defines, each once."""
    wanted = dict.fromkeys(names)
    # The files run first, as a name may be that of a measure in a later one.
    files = {n: load_file(n).measures for n in wanted if isinstance(n, str) and is_file_name(n)}
    found: list[Measure[Any]] = []
    for name in wanted:
        if isinstance(name, Measure):
            found.append(name)
        elif name not in files:
            found.append(look_up("measure", name, MEASURES))
        elif files[name]:
            found += files[name]
        else:
            raise ValueError(f"{name} defines no measure: put @exact.measure above each formula")
    return list(dict.fromkeys(found))


def _module_name(path: Path) -> str:
    """The file's own name, unless that would hide another module, as `random.py` would."""
    name = path.stem
    if name.isidentifier():
        if name in sys.modules:
            origin = getattr(sys.modules[name], "__file__", None)
        else:
            origin = spec.origin if (spec := find_spec(name)) else str(path)
        if origin is not None and Path(origin).resolve() == path:
            return name
    return f"<{path}>".replace(".", "_")


def _failure(name: str | Path, path: Path, error: BaseException) -> str:
    lines = [
        frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == str(path):
        lines, message = [error.lineno], error.msg
    place = f"{name}, line {lines[-1]}" if lines and lines[-1] else name
    return f"{place}: {type(error).__name__}" + (f": {message}" if message else "")


def _with_distinct_ids(claims: list[Claim]) -> list[Claim]:
    """Number the claims that share an id, as those made in a loop do."""
    totals, seen = Counter(claim.id for claim in claims), Counter[str]()
    distinct = []
    for claim in claims:
        seen[claim.id] += 1
        is_shared = totals[claim.id] > 1
        distinct.append(replace(claim, id=f"{claim.id}#{seen[claim.id]}") if is_shared else claim)
    return distinct
