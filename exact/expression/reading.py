"""Reading a function: one run for each path, with stand-ins for its arguments."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from exact.expression.forks import Opaque, Unreadable, explore, refuse
from exact.expression.quantities import number
from exact.expression.sandbox import Reader, admit, described, reader
from exact.terms import FALSE, TRUE, Term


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
) -> Term | Opaque:
    """The expression of `function(*arguments, **options)`, where some of those are stand-ins.

    It describes the function as it is now: a later change of a global needs another reading.
    Without `conventions`, 0/0 is undefined in every measure. `for_proof` also reads what only a
    proof can use, such as a sum over all of `table.counts`.

    >>> from exact.terms import var
    >>> from exact.expression.standins import AnyPartition
    >>> p = AnyPartition(var("p"))
    >>> read(lambda p: min(len(p.blocks), 3), [p])
    min(blocks(p), 3)
    >>> read(lambda p: len(p.blocks) / p.n, [p]).reason
    '`/` on two ints gives a float, where Fraction(a, b) would be exact'
    """

    def run() -> Term:
        by_name = {name: admit(value) for name, value in (options or {}).items()}
        return result(admit(function)(*map(admit, arguments), **by_name))

    token = reader.set(Reader(conventions, for_proof))
    try:
        return explore(run)
    except Unreadable as refusal:
        return Opaque(str(refusal))
    except AttributeError as error:
        return Opaque(f"it reads `.{error.name}` of {described(error.obj)}")
    except Exception as error:
        # The plain call will show whether this is a fault of the formula's own.
        return Opaque(f"reading it met {type(error).__name__}: {error}")
    finally:
        reader.reset(token)
