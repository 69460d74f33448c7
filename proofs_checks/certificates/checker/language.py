"""The text of statements and proofs: a small part of Python's expressions, parsed and never run."""

import ast
from contextlib import suppress
from functools import lru_cache

from . import terms
from .terms import Term


class InvalidCertificate(ValueError):
    """The document does not prove its statement. The text gives the first fault."""


def require(condition: object, fault: str) -> None:
    """Reject the certificate unless the condition is true."""
    if not condition:
        raise InvalidCertificate(fault)


NAMED = {"number": "real", "truth": "condition", "partition": "var", "weight": "kind"}
"""The variable that a name is, by the sort that its place asks for."""
_WORDS = {word: term for term, word in terms.WORDS.items()}
_OPERATORS: dict[type, str] = {
    **{ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow", ast.BitAnd: "meet", ast.BitOr: "join"},
    **{ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq", ast.NotEq: "ne", ast.GtE: "ge", ast.Gt: "gt"},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not"},
}
TAKEN = frozenset([*terms.OPERATIONS, *_WORDS, "sqrt"])
"""The names that no measure can have."""
_CALLED = terms.OPERATIONS.keys() - {
    *_OPERATORS.values(),
    *_WORDS,
    "add",
    "true",
    "false",
    "weighed",
}


@lru_cache(maxsize=1 << 14)
def parse(text: str, sort: str = "any") -> Term:
    """The term of a text.

    >>> parse("pairs(p & (q|r)) - 2*(n - 1)")
    pairs(p & (q | r)) - 2*(n - 1)
    """
    require(isinstance(text, str), f"a formula is text, not {text!r}")
    tree = ast.parse(text, mode="eval").body
    if sort != "any":
        return _parsed(tree, sort)
    for guess in "truth", "partition":
        if not isinstance(tree, ast.Name):
            with suppress(InvalidCertificate):
                return _parsed(tree, guess)
    return _WORDS.get(text) or _parsed(tree, "number")


def fill(template: str, **values: Term) -> Term:
    """The term of this text, with these names replaced."""
    named = {Term(NAMED[value.sort], name): value for name, value in values.items()}
    return terms.substitute(parse(template), named)


def _parsed(node: ast.expr, sort: str) -> Term:
    match node:
        case ast.Constant(bool(truth)):
            term = _WORDS[str(truth)]
        case ast.Constant(int(value)):
            term = terms.number(value)
        case ast.Name(name):
            term = _WORDS.get(name) or Term(NAMED[sort], name)
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            term = _sum(node)
        case ast.UnaryOp(ast.USub(), operand):
            term = terms.negative(_parsed(operand, "number"))
        case ast.IfExp(test, then, otherwise):
            branches = _parsed(then, sort), _parsed(otherwise, sort)
            term = Term("if", _parsed(test, "truth"), *branches)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if (
            type(op) in _OPERATORS
        ):
            term = _applied(_OPERATORS[type(op)], [left, right], sort)
        case ast.UnaryOp(ast.Not(), operand):
            term = _applied("not", [operand], sort)
        case ast.BoolOp(op, values):
            term = _applied(_OPERATORS[type(op)], values, sort)
        case ast.Call(ast.Name("sqrt"), [operand], []):
            term = Term("root", _parsed(operand, "number"), terms.number(2))
        case ast.Call(ast.Name(op), args, []) if op in _CALLED:
            term = _applied(op, args, sort)
        case ast.Call(ast.Name(name), [_, *_] as args, []) if name not in TAKEN:
            term = Term("apply", name, *(_parsed(arg, "partition") for arg in args))
        case _:
            raise InvalidCertificate(f"{ast.unparse(node)} is not in the language")
    if term.sort != sort:
        raise InvalidCertificate(f"a {term.sort} stands where a {sort} must")
    return term


def _applied(op: str, args: list[ast.expr], sort: str) -> Term:
    sorts = terms.sorts_taken(op, len(args))
    is_fit = terms.OPERATIONS[op].gives == sort and set(sorts) <= NAMED.keys() and args
    require(is_fit, f"`{op}` gives no {sort}")
    return Term(op, *map(_parsed, args, sorts))


def _sum(node: ast.expr) -> Term:
    """One sum of all the terms, as a chain of thousands would be too deep."""
    later = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        term = _parsed(node.right, "number")
        later.append(term if isinstance(node.op, ast.Add) else terms.negative(term))
        node = node.left
    return Term("add", _parsed(node, "number"), *reversed(later))
