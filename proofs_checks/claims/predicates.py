"""Reading a claim's predicate into an expression, and the cases on which that has a value."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice, product
from typing import Any

from exact import Partition, Table, UndefinedError
from exact.expression import Opaque, Values, read
from exact.expression.forks import Exit, refuse
from exact.expression.members import AnyMembers
from exact.expression.nodes import COLUMNS, FAIL, NO_MEASURE, ROWS, SKIP, map_ends
from exact.expression.quantities import INT, Number
from exact.expression.reading import as_truth
from exact.expression.sandbox import described, reads
from exact.expression.standins import ITEMS, AnyPartition, AnyShape, AnyTable
from exact.terms import Term, var, walk
from proofs_checks.claims.domains import Case, Domain, Unsized, WholeNumbers
from proofs_checks.claims.evidence import Skipped, assume, exhibit, note
from proofs_checks.claims.members import Members
from proofs_checks.claims.signatures import kinds_of, required_parameters
from proofs_checks.claims.unknown_weights import unknown_weights

_COMPARED_SIZES, _COMPARED_CASES = (1, 2, 3), 4

reads(note)(lambda label, value: None)
reads(exhibit)(lambda *, partitions=None, path=None, weight=None, table=None: None)


@reads(assume)
def _assume(condition: Any) -> None:
    if not isinstance(condition, int | Number):
        refuse(f"it assumes {described(condition)}")
    if not condition:
        raise Exit(SKIP)


def read_predicate(
    predicate: Callable[..., Any],
    domain: Domain,
    over: Mapping[str, Sequence[Any]],
    result: Callable[[Any], Term] = as_truth,
    *,
    for_proof: bool = False,
    is_compared: bool = True,
    table: AnyTable | None = None,
) -> Term | Opaque:
    """each(tree, ...), with a tree for each choice of the values in `over`, in their order.

    A tree ends in the `result`, in `SKIP`, or in `FAIL`, where the plain call has to be asked.
    A partition is the `var`, a shape the `shape`, and each of several whole numbers the `count` of
    its parameter's name; a table is that of `ROWS` and `COLUMNS`. What the domain says of its
    cases, such as p ≤ q, is not in the tree.
    `for_proof` also reads what only a proof can use, and `table` is another stand-in for the table.
    A caller that compares the trees with the plain call itself says that none `is_compared` here.
    """
    parameters = required_parameters(predicate, over)
    names = [parameter.name for parameter in parameters]
    has_counts = isinstance(domain, WholeNumbers)
    if has_counts and not for_proof:
        return Opaque("it has several whole-number parameters")
    kinds = ["count"] * len(names) if has_counts else kinds_of(domain, len(names))
    if not kinds and type(domain) is not Unsized:
        return Opaque("it is a fixed example" if domain.is_fixed else "it has a domain of its own")
    stand_ins = dict(zip(names, map(_stand_in, kinds, names), strict=False))
    stand_ins |= dict.fromkeys([] if table is None else names, table)
    leading = [stand_ins.pop(p.name) for p in parameters if p.kind is p.POSITIONAL_ONLY]
    trees = []
    for values in product(*over.values()):
        choice = dict(zip(over, values, strict=True))
        unknown = unknown_weights(choice) if for_proof else {}
        given = stand_ins | choice | unknown
        tree = read(predicate, leading, given, result=result, for_proof=for_proof)
        if isinstance(tree, Opaque):
            return tree
        trees.append(map_ends(tree, _as_outcome))
        has_unknowns = has_counts or any(isinstance(x, Number) for x in choice.values())
        has_unknowns |= for_proof and any(part.op in ("count", "kind") for part in walk(tree))
        if (
            is_compared
            and not (unknown or has_unknowns)
            and not _agrees(trees[-1], predicate, domain, names, len(leading), choice)
        ):
            return Opaque("its reading differs from the plain call on a small case")
    return Term("each", *trees)


def _stand_in(kind: str, name: str) -> Any:
    if kind == "count":
        return Number(Term("count", name), INT)
    if kind == "list":
        return AnyMembers()
    if kind == "Shape":
        return AnyShape(Term("shape", name))
    return {"Partition": AnyPartition(var(name)), "Table": AnyTable(ROWS, COLUMNS)}.get(kind, ITEMS)


def _as_outcome(end: Term) -> Term:
    if end.op != "exit":
        return end
    return SKIP if end in (SKIP, NO_MEASURE) else FAIL


def values_on(arguments: Mapping[str, Any], n: int) -> Values:
    """A case of size n, given as the predicate's arguments without those in `over`."""
    shapes = {Term("shape", name): x for name, x in arguments.items() if isinstance(x, tuple)}
    for table in (x for x in arguments.values() if isinstance(x, Table)):
        return Values.of_table(table, shapes)
    partitions = {var(name): x for name, x in arguments.items() if isinstance(x, Partition)}
    for members in (x for x in arguments.values() if isinstance(x, Members)):
        return Values(partitions, members=members)
    return Values(partitions, None if partitions else [n], shapes)


def _agrees(
    tree: Term,
    predicate: Callable[..., Any],
    domain: Domain,
    names: Sequence[str],
    leading: int,
    choice: Mapping[str, Any],
) -> bool:
    """A second check, and no proof: it finds a stale cache, or a domain of other cases."""

    def called(case: Case) -> Any:
        case = tuple(list(x) if type(x) is Members else x for x in case)
        by_name = dict(zip(names[leading:], case[leading:], strict=True))
        try:
            return predicate(*case[:leading], **by_name, **choice)
        except (Skipped, UndefinedError):
            return None

    try:
        for n in _COMPARED_SIZES:
            for task in domain.tasks(n):
                for case in islice(domain.cases(n, task), _COMPARED_CASES):
                    value = values_on(dict(zip(names, case, strict=True)), n)[tree]
                    if value != FAIL and called(case) != (None if value == SKIP else value):
                        return False
    except Exception:
        return False
    return True
