"""Change one sign, comparison or constant in each true claim, and list the changes that still pass.

A change is made in the predicate, or in a function of the same file that it reaches. If none of
those refutes the claim, the rest of the catalogue is tried. A change that survives is harmless, or
needs a larger n, or shows a check that tests less than it says. The exit status is 1 if a claim is
refuted under none of its changes.
"""

import argparse
import ast
import inspect
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from exact.watching.callees import nested
from proofs_checks import Claim, check
from proofs_checks.catalogue import catalogue, select

SECONDS_PER_MUTANT = 5
OPPOSITES: dict[type, type] = {ast.Add: ast.Sub, ast.Eq: ast.NotEq, ast.Lt: ast.GtE}
OPPOSITES |= {ast.Gt: ast.LtE, ast.In: ast.NotIn, ast.USub: ast.UAdd}
OPPOSITES |= {new: old for old, new in OPPOSITES.items()}
NOT_STATED = ("note", "exhibit", "assume", "range")
"""These calls show a witness or choose the cases. A change there leaves the statement true."""


class Mutant(NamedTuple):
    """A function's code with one change."""

    function: FunctionType
    code: CodeType
    line: int
    change: str


def reached(predicate: FunctionType, scope: str) -> list[Any]:
    """The predicate and the functions that it names, directly or not, in modules under `scope`."""
    found = [predicate]
    for function in found:  # It grows as it is walked.
        plain = inspect.unwrap(function)
        for name in (name for code in nested(plain.__code__) for name in code.co_names):
            value: Any = plain.__globals__.get(name)
            is_function = isinstance(inspect.unwrap(value), FunctionType)
            if is_function and value.__module__.startswith(scope) and value not in found:
                found.append(value)
    return found


def _stated(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in NOT_STATED:
        return
    yield node
    for child in ast.iter_child_nodes(node):
        # An index is no constant of the statement.
        if not (isinstance(node, ast.Subscript) and child is node.slice):
            yield from _stated(child)


def _changes(node: ast.AST) -> Iterator[tuple[str, Any]]:
    """A field of the node, and another value for it."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield "value", node.value + 1
    elif isinstance(node, ast.BinOp | ast.UnaryOp) and type(node.op) in OPPOSITES:
        yield "op", OPPOSITES[type(node.op)]()
    elif isinstance(node, ast.Compare):
        for place, op in enumerate(node.ops):
            if type(op) in OPPOSITES:
                yield "ops", [*node.ops[:place], OPPOSITES[type(op)](), *node.ops[place + 1 :]]


def mutants(function: FunctionType) -> Iterator[Mutant]:
    """Each single change of a function that stands at the top of its file."""
    lines, first = inspect.getsourcelines(function)
    tree = ast.increment_lineno(ast.parse("".join(lines)), first - 1)
    (definition,) = tree.body
    assert isinstance(definition, ast.FunctionDef)
    for node in [node for statement in definition.body for node in _stated(statement)]:
        for field, value in _changes(node):
            before, original = ast.unparse(node), getattr(node, field)
            setattr(node, field, value)
            change = f"{before}  →  {ast.unparse(node)}"
            constants = compile(tree, function.__code__.co_filename, "exec").co_consts
            setattr(node, field, original)
            (code,) = (c for c in constants if getattr(c, "co_name", "") == definition.name)
            yield Mutant(function, code, getattr(node, "lineno", first), change)


@contextmanager
def in_force(mutant: Mutant, functions: list[Any]) -> Iterator[None]:
    """Run the mutant's code in place of the function's, with nothing remembered of either."""

    def become(code: CodeType) -> None:
        mutant.function.__code__ = code
        for function in functions:
            getattr(function, "cache_clear", int)()

    def give_up(*_: Any) -> None:
        raise TimeoutError  # A changed loop may never end. The verdict is then undecided.

    original, handler = mutant.function.__code__, signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_MUTANT)
    become(mutant.code)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
        become(original)


def outcomes(claim: Claim, n: int, scope: str) -> Iterator[tuple[Mutant, str]]:
    """Each mutant with its status at n, or else at the first size at which the claim has cases."""
    claim = replace(claim, derivation=None)
    while (verdict := check(claim, n)).is_vacuous:
        n += 1
    if verdict.status not in ("holds", "proved"):
        sys.exit(verdict.headline)
    assert isinstance(claim.predicate, FunctionType)
    functions = reached(claim.predicate, scope)
    for function in functions:
        for mutant in mutants(inspect.unwrap(function)):
            with in_force(mutant, functions):
                status = check(claim, n).status
            yield mutant, "survived" if status == verdict.status else status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="ids or prefixes; by default, the catalogue")
    parser.add_argument("-n", type=int, default=4, help="check each change to this many items")
    arguments = parser.parse_args()
    claims = select(arguments.names) if arguments.names else catalogue().values()
    totals: Counter[str] = Counter()
    never_refuted, unchanged = [], []
    for claim in (claim for claim in claims if not (claim.refuted_at or claim.undecided)):
        for scope in claim.predicate.__module__, "proofs_checks.catalogue":
            found = list(outcomes(claim, min(arguments.n, claim.default_n), scope))
            if "refuted" in (statuses := [status for _, status in found]):
                break
        totals.update(statuses)
        if "refuted" not in statuses:
            (never_refuted if statuses else unchanged).append(claim.id)
        for mutant in (mutant for mutant, status in found if status == "survived"):
            print(f"{claim.id}, line {mutant.line}: {mutant.change}", flush=True)
    print(", ".join(f"{count} {status}" for status, count in totals.most_common()))
    print("no sign, comparison or constant to change:", ", ".join(unchanged) or "none")
    print("never refuted:", ", ".join(never_refuted) or "none")
    return int(bool(never_refuted))


if __name__ == "__main__":
    sys.exit(main())
