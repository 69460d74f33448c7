"""Whose code is whose: the user's, partlab's, or an installed library's."""

import os
import site
import sys
import sysconfig
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Literal, TypeAlias

Author: TypeAlias = Literal["user", "partlab", "library"]

_ROOT = Path(__file__).parents[1]
OUR_FOLDERS = tuple(_ROOT / name for name in ("exact", "lattice", "partlab", "proofs_checks"))
_CATALOGUE = _ROOT / "proofs_checks" / "catalogue"
_INSTALLED = {"site-packages", "dist-packages"}


def author(thing: object) -> Author:
    """Who wrote a function, a code object, a module, a class, or the class of any other object.

    A script, a notebook, the prompt and a file that is not installed are the user's. So are the
    catalogue's claims, which are to earn their verdicts as anybody's do.

    >>> import fractions
    >>> author(lambda: 0), author(author), author(fractions.Fraction(1, 2)), author(len)
    ('user', 'partlab', 'library', 'library')
    """
    return _author_of_file(_file_of(thing))


def comes_with_partlab(thing: object) -> bool:
    """Whether it is in partlab's source, which includes the catalogue.

    >>> comes_with_partlab(author), comes_with_partlab(lambda: 0)
    (True, False)
    """
    return _is_within(_file_of(thing), OUR_FOLDERS)


@cache
def _author_of_file(file: str) -> Author:
    if _is_within(file, OUR_FOLDERS):
        return "user" if _is_within(file, (_CATALOGUE,)) else "partlab"
    if file.startswith("<frozen") or _INSTALLED.intersection(Path(file).parts):
        return "library"
    return "library" if _is_within(file, _library_folders()) else "user"


def _file_of(thing: object) -> str:
    """Where it is written, or a name in angle brackets, as Python has for code with no file."""
    if isinstance(thing, CodeType):
        return thing.co_filename
    if isinstance(thing, FunctionType):
        file, module = thing.__code__.co_filename, thing.__globals__.get("__name__", "")
        # Generated code, such as a dataclass's, goes with the module among whose globals it runs.
        if file[:1] == "<" and thing.__globals__ is getattr(sys.modules.get(module), "__dict__", 0):
            return _file_of_module(module)
        return file
    if isinstance(thing, partial):
        return _file_of(thing.func)
    if isinstance(thing, MethodType):
        return _file_of(thing.__func__)
    if isinstance(thing, ModuleType):
        return _file_of_module(thing.__name__)
    return _file_of_module((thing if isinstance(thing, type) else type(thing)).__module__)


def _file_of_module(name: object) -> str:
    """A module with no file of its own, such as part of an extension, goes with its package."""
    if not isinstance(name, str) or name == "__main__" or name not in sys.modules:
        return "<user>"
    top = name.partition(".")[0]
    for each in name, top:
        names = getattr(sys.modules.get(each), "__dict__", {})
        if place := names.get("__file__") or next(iter(names.get("__path__", ())), None):
            return str(place)
    return "<frozen>" if top in sys.stdlib_module_names else "<user>"


@cache
def _library_folders() -> tuple[Path, ...]:
    folders = (
        sysconfig.get_path("stdlib"),
        # Where the standard library keeps its compiled modules.
        sysconfig.get_config_var("DESTSHARED") or os.path.join(sys.base_prefix, "DLLs"),
        site.getusersitepackages(),
        # On Windows this list has the environment's own folder, which may be the user's project.
        *(folder for folder in site.getsitepackages() if folder != sys.prefix),
    )
    return tuple(map(Path, folders))


@cache
def _is_within(file: str, folders: tuple[Path, ...]) -> bool:
    """Either may be a link: Homebrew's prefix is one, while modules keep their real paths."""
    return not file.startswith("<") and any(
        spell(Path(file)).is_relative_to(spell(folder))
        for spell in (Path.absolute, Path.resolve)
        for folder in folders
    )
