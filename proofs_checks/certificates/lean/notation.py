"""Terms in Lean's notation."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from exact import terms
from exact.terms import MINUS_ONE, ONE, Term, number
from proofs_checks.certificates.checker.algebra import normal_form


class NoExport(ValueError):
    """A certificate has a `part`, such as a step or a fact, that cannot be written in Lean.

    >>> print(NoExport("the step `copies`"))
    the step `copies` has no export to Lean
    """

    def __init__(self, part: str) -> None:
        super().__init__(f"{part} has no export to Lean")


class View(NamedTuple):
    """The outermost operation of a term as Lean has it, where a sum has two terms and so on."""

    op: str
    args: tuple[Any, ...]


def view(term: Term) -> View:
    """The statement and its proof must take a term apart in the same way, and both do so here.

    >>> view(Term("add", terms.N, ONE, number(-2)))
    View(op='sub', args=(n + 1, 2))
    """
    op, args = term.op, term.args
    if op == "const" and args[0] < 0:
        return View("neg", (number(-args[0]),))
    if op == "const" and args[0].denominator > 1:
        return View("div", (number(args[0].numerator), number(args[0].denominator)))
    if op == "mul" and args[0] is MINUS_ONE:
        return View("neg", args[1:])
    if op == "mul" and _is_reciprocal(args[1]):
        return View("div", (args[0], args[1].args[1]))
    if op in ("add", "meet", "join", "and", "or") and not args[1:]:
        return View("group", args)
    if op in ("and", "or"):
        return View(op, (args[0], Term(op, *args[1:]) if args[2:] else args[1]))
    if op in ("add", "meet", "join"):
        left, last = Term(op, *args[:-1]) if args[2:] else args[0], view(args[-1])
        return View("sub", (left, *last.args)) if last.op == "neg" else View(op, (left, args[-1]))
    if op in ("pow", "root"):
        return _power(term)
    return View(op, args)


def _is_reciprocal(term: Term) -> bool:
    return term.op == "div" and term.args[0] is ONE


def _power(term: Term) -> View:
    base, given = term.args[0], normal_form(term.args[1])
    k = given.scale if term.op == "pow" or given.powers else 1 / given.scale
    if given.powers or k.denominator > 2:
        raise NoExport(f"the power `{term}`")
    if k < 0:
        return View("div", (ONE, Term("pow", base, number(-k))))
    if k.denominator == 1:
        return View("pow", (base, k.numerator))
    if k.numerator == 1:
        return View("sqrt", (base,))
    return View("pow", (Term("root", base, number(2)), k.numerator))


def grouped(term: Term) -> Term:
    """A term to put into another, whose + or * must not become a − or a ÷ by it."""
    return Term("add", term) if view(term).op == "neg" or _is_reciprocal(term) else term


def name_for(name: str) -> str:
    """A user's name. All but a single letter get a prime, which no word of Lean or of ours has.

    >>> name_for("p"), name_for("fun")
    ('p', "fun'")
    """
    if not re.fullmatch(r"\w+", name, re.ASCII):
        raise NoExport(f"the name {name!r}")
    return name if len(name) == 1 else f"{name}'"


_ATOM, _APPLIED = 1024, 1000
_INFIX = {
    **{"or": ("∨", 31, 30, 30), "and": ("∧", 36, 35, 35)},
    **{"lt": ("<", 51, 50, 51), "le": ("≤", 51, 50, 51), "eq": ("=", 51, 50, 51)},
    **{"gt": (">", 51, 50, 51), "ge": ("≥", 51, 50, 51), "ne": ("≠", 51, 50, 51)},
    **{"refines": ("≤", 51, 50, 51), "same": ("=", 51, 50, 51)},
    **{"add": ("+", 65, 65, 66), "sub": ("-", 65, 65, 66)},
    **{"mul": ("*", 70, 70, 71), "div": ("÷", 70, 70, 71)},
    **{"join": ("⊔", 68, 68, 70), "meet": ("⊓", 69, 69, 70)},
}
"""The sign, and how tightly its left side, the whole and its right side bind."""
_BREAK = re.compile(r" (?:(then|else)|(∨)|(∧)|([<≤=≠≥>])|([-+])|([*÷])) ")
FUNCTIONS = {
    **{op: op for op in ("pairs", "entropy", "blocks", "log", "sqrt")},
    **{"min": "minimum", "max": "maximum", "block": "block item"},
}
SUMS = {
    "over_blocks": ("overBlocks", "size"),
    "over_cells": ("overCells", "size row column"),
    "over_empty": ("overEmpty", "row column"),
}
"""Lean's name for each sum, and the sizes that it binds."""
_WORDS = {
    **{"n": ("↑n", _ATOM), "true": ("True", _ATOM), "false": ("False", _ATOM)},
    **{"top": ("top n", _APPLIED), "bottom": ("bottom n", _APPLIED)},
    **{op: (op, _ATOM) for op in ("size", "row", "column")},
    "weighed": ("part", _ATOM),
}


class Notation:
    """Writes terms. Each number is a `Number`, so that no subtraction is that of `Nat`.

    >>> from proofs_checks.certificates.checker.language import parse
    >>> Notation({"p": "p"})(parse("pairs(p & top)/2 <= n - 1"))
    'pairs (p ⊓ top n) ÷ 2 ≤ ↑n - 1'
    """

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names
        """How each variable and each measure is written."""

    def __call__(self, term: Term, tightness: int = 0) -> str:
        text, level = self._written(term)
        return text if level >= tightness else f"({text})"

    def arguments(self, *parts: Term) -> str:
        """The terms as the arguments of a function."""
        return " ".join(self(part, _ATOM) for part in parts)

    def _written(self, term: Term) -> tuple[str, int]:
        op, args = view(term)
        if op in _INFIX:
            sign, left, level, right = _INFIX[op]
            is_bare = term.sort == "truth" and all(map(_has_no_type, args))
            first = f"({self(args[0])} : Number)" if is_bare else self(args[0], left)
            return f"{first} {sign} {self(args[1], right)}", level
        if op in FUNCTIONS:
            return f"{FUNCTIONS[op]} {self.arguments(*args)}", _APPLIED
        if op in SUMS:
            name, sizes = SUMS[op]
            return (
                f"{name} {self.arguments(*args[:-1])} (fun {sizes} => {self(args[-1])})",
                _APPLIED,
            )
        if op in _WORDS:
            return _WORDS[op]
        match op:
            case "const":
                return str(args[0]), _ATOM
            case "var" | "real" | "count" | "kind":
                return self.names[args[0]], _ATOM
            case "group":
                return self.arguments(*args), _ATOM
            case "neg":
                return f"-{self(args[0], 76)}", 66
            case "pow":
                return f"{self(args[0], 76)} ^ {args[1]}", 75
            case "not":
                return f"¬ {self(args[0], 41)}", 40
            case "if":
                return f"if {self(args[0], 1)} then {self(args[1], 1)} else {self(args[2])}", 0
            case "apply":
                return f"{self.names[args[0]]} {self.arguments(*args[1:])}", _APPLIED
            case "weight":
                return self.arguments(*args), _APPLIED
            case "distance":
                return f"distance {self.weight(args[0])} {self.arguments(*args[1:])}", _APPLIED
        raise NoExport(f"the operation `{op}`")

    def weight(self, term: Term) -> str:
        """The function that a term in `weighed` is."""
        if term.op == "weight" and term.args[1] is terms.WEIGHED:
            return self(term.args[0])
        return f"(fun part : Partition n => {self(term)})"


def laid_out(text: str, width: int = 96) -> str:
    """Indented lines, each broken before the loosest operation near its end."""
    lines = []
    while len(text) > width and (found := list(_BREAK.finditer(text, width // 4, width))):
        depth = {x: text.count("(", 0, x.start()) - text.count(")", 0, x.start()) for x in found}
        at = min(reversed(found), key=lambda x: (depth[x], x.lastindex)).start()
        lines.append(text[:at])
        text = text[at + 1 :]
    return "  " + "\n    ".join([*lines, text])


def _has_no_type(term: Term) -> bool:
    """Whether Lean would take the numerals of this term for natural numbers."""
    op, args = view(term)
    numbers = (x for x in args if isinstance(x, Term) and x.sort == "number")
    is_open = op in ("const", "n", "group", "neg", "add", "sub", "mul", "pow", "if")
    return is_open and all(map(_has_no_type, numbers))
