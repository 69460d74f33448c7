"""A claim's expression, written in the checker's language.

This is trusted, like the reading itself: a certificate proves the statement that it holds.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from keyword import iskeyword
from typing import Any

from exact.expression.nodes import SKIP
from exact.terms import WEIGHED, Term, walk
from lattice.paths.as_terms import PathDistance
from proofs_checks.certificates.checker.every_n import RESERVED
from proofs_checks.certificates.checker.language import (
    Expr,
    InvalidCertificate,
    name,
    number,
    parse,
    parts,
)
from proofs_checks.certificates.checker.steps import opposite
from proofs_checks.certificates.checker.sums import SUMS, sizes_in

TRUE, FALSE = name("True"), name("False")
_LONGEST_REPEATED = 40
_SIGNS = {"mul": "*", "div": "/", "pow": "**", "lt": "<", "le": "<=", "eq": "=="}
_AS_THEY_ARE = (
    *("floor", "min", "max", "log", "exp", "acos", "pairs", "entropy", "blocks", "largest"),
    *("smallest", "refines", "same", "same_shape", *SUMS),
)


class _Unknown(Exception):
    """A part that the checker has no word for. The text completes "no theory covers"."""


class Statement:
    """That the trees of a reading end in True or `SKIP` wherever a hypothesis holds.

    A course that ends in `FAIL`, or that meets a part which cannot be written, counts as false.

    >>> from exact.terms import TRUE, var
    >>> Statement(TRUE, [Term("refines", var("p"), var("n"))]).to_json()["claims"]
    ['refines(p, n_)']
    """

    def __init__(self, hypothesis: Term, trees: Iterable[Term]) -> None:
        self.unknown: list[str] = []
        """What could not be written."""
        self._names: dict[Term, str] = {}
        self._written: dict[Term, Expr] = {WEIGHED: name("_")}
        self._hypothesis, trees = self._expr(hypothesis), list(dict.fromkeys(trees))
        while len(trees) == 1 and trees[0].op == "if" and SKIP in trees[0].args:
            condition, then, otherwise = trees[0].args
            try:
                test = self._expr(condition)
            except _Unknown:
                break
            self._hypothesis = _if(self._hypothesis, _not(test) if then == SKIP else test, FALSE)
            trees = [otherwise if then == SKIP else then]
        self._claims = [self._outcome(tree) for tree in trees]

    def to_json(self) -> dict[str, Any]:
        """The statement as a certificate holds it, with a name for each long part that recurs."""
        whole = Expr("and", self._hypothesis, *self._claims)
        uses = Counter(arg for part in parts(whole) for arg in part.args)
        definitions: list[list[str]] = []
        short: dict[Any, Any] = {}

        def shortened(part: Any) -> Any:
            if isinstance(part, Expr) and part not in short:
                short[part] = new = Expr(part.op, *map(shortened, part.args))
                if uses[part] > 1 and len(new.text) > _LONGEST_REPEATED and _is_closed(part):
                    key = self._name(Term("defined", len(definitions)), f"x{len(definitions) + 1}")
                    definitions.append([key.text, new.text])
                    short[part] = key
            return short.get(part, part)

        hypothesis, *claims = (shortened(part).text for part in whole.args)
        names = self._names.items()
        return {
            "partitions": sorted(text for node, text in names if node.op in ("var", "shape")),
            "counts": sorted(text for node, text in names if node.op == "count"),
            "weights": {text: list(node.args[1:]) for node, text in names if node.op == "kind"},
            "definitions": definitions,
            "hypothesis": hypothesis,
            "claims": claims,
        }

    def _outcome(self, tree: Term) -> Expr:
        try:
            if tree.op == "if":
                condition, then, otherwise = tree.args
                return _if(self._expr(condition), self._outcome(then), self._outcome(otherwise))
            return (TRUE if tree == SKIP else FALSE) if tree.op == "exit" else self._expr(tree)
        except _Unknown as unknown:
            self.unknown.append(str(unknown))
            return FALSE

    def _name(self, node: Term, wanted: str) -> Expr:
        if node not in self._names:
            text = wanted if wanted.isascii() and wanted.isidentifier() else "v"
            while text in (*RESERVED, *self._names.values()) or iskeyword(text):
                text += "_"
            self._names[node] = text
        return name(self._names[node])

    def _expr(self, node: Term) -> Expr:
        if node not in self._written:
            self._written[node] = self._translated(node)
        return self._written[node]

    def _translated(self, node: Term) -> Expr:
        match node:
            case Term("const", (value,)):
                return number(value) if isinstance(value, int | Fraction) else _constant(value)
            case Term("var" | "shape" | "count" | "kind", (wanted, *_)):
                return self._name(node, wanted)
            case Term("call", (PathDistance() as path, s, t)):
                return Expr("distance", *map(self._expr, (path.f, s, t)))
            case Term("call", (algorithm, *_)) | Term("defined", (Term(_, (algorithm, *_)),)):
                raise _Unknown(f"`{str(algorithm).partition('[')[0]}`, which is an algorithm")
            case Term(op, _) if op in SUMS and any(part.op == "call" for part in walk(node)):
                raise _Unknown("an algorithm within a sum")
        args = [self._expr(arg) for arg in node.args if isinstance(arg, Term)]
        match node.op, args:
            case "true" | "false", []:
                return name(node.op.title())
            case "n" | "top" | "bottom" | "size" | "row" | "column", []:
                return name(node.op)
            case "add", [x, y]:
                return Expr("+", *(x.args if x.op == "+" else [x]), y)
            case ("mul", [Expr("neg", (x,)), y]) | ("mul", [y, Expr("neg", (x,))]):
                return Expr("neg", y if x is number(1) else Expr("*", x, y))
            case "meet" | "join", [first, *others]:
                for other in others:
                    first = Expr("&" if node.op == "meet" else "|", first, other)
                return first
            case "if", _:
                return _if(*args)
            case op, _ if op in _SIGNS or op in (*_AS_THEY_ARE, "weight"):
                return Expr(_SIGNS.get(op, op), *args)
        raise _Unknown(f"the operation `{node.op}`")


def _constant(value: Any) -> Expr:
    """An irrational constant, whose text is Python for its value."""
    try:
        expr = parse(repr(value))
    except (InvalidCertificate, SyntaxError):
        raise _Unknown(f"the number {value}") from None
    plain: Expr = _with_powers(expr)
    return plain


def _with_powers(expr: Any) -> Any:
    if not isinstance(expr, Expr):
        return expr
    args = [_with_powers(arg) for arg in expr.args]
    if expr.op == "sqrt":
        return Expr("root", *args, number(2))
    if (
        expr.op.isidentifier()
        and expr.op not in ("neg", "log", "exp", "acos")
        and expr.text != "pi"
    ):
        raise _Unknown(f"the number {expr}")
    return Expr(expr.op, *args)


def _is_closed(expr: Expr) -> bool:
    return not sizes_in(expr) and name("_") not in parts(expr)


def _not(condition: Expr) -> Expr:
    if condition.op in ("and", "or"):
        return Expr("or" if condition.op == "and" else "and", *map(_not, condition.args))
    return {TRUE: FALSE, FALSE: TRUE}.get(condition) or opposite(condition)


def _if(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    """`if`, as `and` or `or` where one branch is a truth. The test is always met first."""
    if test in (TRUE, FALSE):
        return then if test is TRUE else otherwise
    if then is otherwise and all(part.op != "distance" for part in parts(test)):
        return then
    if then in (TRUE, FALSE):
        first, op, second = (
            (test, "or", otherwise) if then is TRUE else (_not(test), "and", otherwise)
        )
    elif otherwise in (TRUE, FALSE):
        first, op, second = (_not(test), "or", then) if otherwise is TRUE else (test, "and", then)
    else:
        return Expr("if", test, then, otherwise)
    if second is (FALSE if op == "or" else TRUE):
        return first
    return Expr(
        op, *(x for side in (first, second) for x in (side.args if side.op == op else [side]))
    )
