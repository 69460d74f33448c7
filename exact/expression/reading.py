"""Reading a function: one run for each path, with stand-ins for its arguments."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import shorten
from traceback import walk_tb
from types import CodeType
from typing import Any

from exact.authorship import author
from exact.budget import STEPS_PER_EFFORT, Budget, Exhausted
from exact.expression.decimals import source_at
from exact.expression.forks import Opaque, Unreadable, explore, refuse
from exact.expression.quantities import number
from exact.expression.sandbox import Globals, Reader, admit, described, reader
from exact.terms import FALSE, TRUE, Term

MAX_STEPS = 2 * STEPS_PER_EFFORT
_LONGEST_LINE = 1000
_LONGEST_SHOWN = 100


def as_number(value: Any) -> Term:
    """The node of what a measure or a weight returns."""
    return number(value).node


def as_truth(value: Any) -> Term:
    """The node of what a predicate returns."""
    if type(value) is not bool:
        refuse(f"it returns {described(value)}, not True or False")
    return TRUE if value else FALSE


def read(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    options: Mapping[str, Any] | None = None,
    *,
    result: Callable[[Any], Term] = as_number,
    conventions: bool = True,
    for_proof: bool = False,
    steps: int = MAX_STEPS,
) -> Term | Opaque:
    """The expression of `function(*arguments, **options)`, where some of those are stand-ins.

    It describes the function as it is now: a later change of a global needs another reading.
    Without `conventions`, 0/0 is undefined in every measure. `for_proof` also reads what only a
    proof can use, such as a sum over all of `table.counts`. Past its `steps` it is opaque.

    >>> from exact.terms import var
    >>> from exact.expression.standins import AnyPartition
    >>> p = AnyPartition(var("p"))
    >>> read(lambda p: min(len(p.blocks), 3), [p])
    min(blocks(p), 3)
    >>> read(lambda p: len(p.blocks) / p.n, [p]).reason.partition(", in <lambda>")[0]
    '`/` on two ints gives a float, where Fraction(a, b) would be exact'
    """

    def run() -> Term:
        by_name = {name: admit(value) for name, value in (options or {}).items()}
        return result(admit(function)(*map(admit, arguments), **by_name))

    token, budget = reader.set(Reader(conventions, for_proof)), Budget(steps)
    try:
        with budget.enclosing():
            return explore(run)
    except (Unreadable, Exception, Exhausted) as error:
        if isinstance(error, Exhausted) and not budget.is_exhausted:
            raise  # The search that asked for this reading has ended.
        return Opaque(_reason(error, function))
    finally:
        reader.reset(token)


def _reason(error: BaseException, function: Callable[..., Any]) -> str:
    """Why a reading stopped, told of the last line of the user's own that it reached."""
    places: list[tuple[CodeType, int]] = []
    # Code that a library generates has no file, so only its function tells whose it is.
    functions: dict[CodeType, Any] = {}
    for frame, line in walk_tb(error.__traceback__):
        if type(frame.f_globals) is Globals:
            places.append((frame.f_code, line))
            functions[frame.f_code] = frame.f_globals.function
    if isinstance(error, Unreadable):
        places += error.args[1:]
    if not places and isinstance(code := getattr(function, "__code__", None), CodeType):
        places = [(code, code.co_firstlineno)]
    authors = [author(functions.get(code, code)) for code, _ in places]
    own = [depth for depth, each in enumerate(authors) if each == "user"]
    if not own:
        return _cause(error)
    (code, line), *called = places[own[-1] :]
    line = line or code.co_firstlineno  # Some jumps have no line.
    cause = _cause(error)
    if called and not isinstance(error, Exhausted):
        name = getattr(functions.get(callee := called[0][0]), "__name__", callee.co_name)
        cause = f"its call of `{name}` cannot be read"
    file = code.co_filename.replace("\\", "/").rpartition("/")[2]
    text = source_at(code.co_filename, ((line, 0), (line, _LONGEST_LINE)))[1:-1]
    shown = f": `{shorten(text, _LONGEST_SHOWN, placeholder=' …')}`" if text.strip() else ""
    return f"{cause}, in {code.co_name} ({file}:{line}){shown}"


def _cause(error: BaseException) -> str:
    if isinstance(error, Unreadable):
        return str(error.args[0])
    if isinstance(error, Exhausted | RecursionError):
        return "it takes too many steps to read"
    if isinstance(error, AttributeError):
        return f"it reads `.{error.name}` of {described(error.obj)}"
    if isinstance(error, TypeError):  # Its message would speak of stand-ins.
        return "it uses a value, or calls a function, in a way that is not understood"
    # The plain call will show whether this is a fault of the formula's own.
    return f"it may raise {type(error).__name__} ({error})"
