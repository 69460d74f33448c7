"""The one language of formulas, from the reading of a claim to the checker of its proof.

`OPERATIONS` is the whole language, and every pass over a term is a `Fold`. This file needs only
the standard library, since it travels with the checker.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache, partial
from hashlib import sha256
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar
from weakref import ref

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])

MOST_WRITTEN = 500_000
"""A term shares its parts, so its text could be astronomical. It may have so many operations."""


class lazy(Generic[T]):
    """A cached property. Python 3.11's own takes a lock, which a fork can leave held."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self.method, self.__doc__ = method, method.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self.method.__name__] = self.method(instance)
        return value


class Operation(NamedTuple):
    """The sorts that an operation takes and gives.

    The sorts are "partition", "number", "truth" and "weight"; "any" fits each of them, and
    "literal" is no term. A last "..." repeats the sort before it.
    """

    takes: tuple[str, ...]
    gives: str


def _operations(gives: str, names: str, takes: str = "") -> dict[str, Operation]:
    return dict.fromkeys(names.split(), Operation(tuple(takes.split()), gives))


OPERATIONS = {
    # A variable; a partition of which only the block sizes are known, which is in no meet or join.
    **_operations("partition", "var shape", "literal"),
    # One block; singletons; the partition to which a weight is being applied.
    **_operations("partition", "top bottom weighed"),
    # A partition of the items of the block at hand. It lasts only until the sum has been read.
    **_operations("partition", "within", "partition"),
    **_operations("partition", "meet join", "partition partition ..."),
    # A statement may speak of one list of partitions, which has one member or more: of its first
    # member, of the meet and the join of all, and of the members that a fold binds.
    **_operations("partition", "first_member all_meet all_join member_i member_j member_k"),
    **_operations("number", "member_count"),
    # The sum and the minimum of the last argument as a word runs over the members; its sum as two
    # words run over their pairs, with the earlier member first.
    **_operations("number", "over_members least", "partition number"),
    **_operations("number", "over_pairs", "partition partition number"),
    # An exact constant; a variable that is a whole number from 0 on; one that is any number.
    **_operations("number", "const count real", "literal"),
    **_operations("number", "n pi"),
    **_operations("number", "add", "number ..."),
    # An odd root of a negative number is the real one.
    **_operations("number", "mul div pow root min max", "number number"),
    **_operations("number", "floor log exp acos", "number"),
    # Of the block sizes. `place` numbers the shapes of n.
    **_operations("number", "pairs entropy blocks largest smallest place", "partition"),
    # The sets of k items that lie within one block.
    **_operations("number", "tuples", "number partition"),
    # A number that is 0 just where the block sizes are the same.
    **_operations("number", "mismatch", "partition partition"),
    # The sum of the last argument over blocks, each with its `size`; over the non-empty cells,
    # with `size`, `row` and `column`; over the empty ones, with the last two; and over the items,
    # where `block(t)` is the size of the item's block.
    **_operations("number", "over_blocks", "partition number"),
    **_operations("number", "over_cells over_empty", "partition partition number"),
    **_operations("number", "over_items", "number"),
    **_operations("number", "size row column"),
    **_operations("number", "block", "partition"),
    # The greatest such sum over non-empty cells: one in each row, or no two in a row or a column.
    **_operations("number", "best_cells best_matching", "partition partition number"),
    # Σ min(size, size) over the two largest blocks, the two second largest and so on.
    **_operations("number", "overlap", "partition partition"),
    # 1 if the item lies in the marked block of a proof's witness, and else 0.
    **_operations("number", "marked", "partition"),
    # The mean of the last argument, with the first as `fixed`, and each relabelling of the second
    # as `shuffled`.
    **_operations("number", "mean", "partition partition number"),
    **_operations("partition", "fixed shuffled"),
    # An algorithm on the block sizes of one partition, or on the table of two.
    **_operations("number", "call", "literal partition ..."),
    # An unknown weight, its value, and ±1 for the way in which it is monotone and modular.
    **_operations("weight", "kind", "literal ..."),
    **_operations("number", "weight", "weight partition"),
    **_operations("number", "rise excess", "weight"),
    # The weight of a lightest path, under a weight that is written in `weighed`.
    **_operations("number", "distance", "number partition partition"),
    # A measure that a statement defines, by its name.
    **_operations("number", "apply", "literal partition ..."),
    # A named condition, which a statement defines.
    **_operations("truth", "condition", "literal"),
    **_operations("truth", "true false"),
    **_operations("truth", "lt le eq ne ge gt", "number number"),
    **_operations("truth", "refines same same_shape", "partition partition"),
    **_operations("truth", "whole defined", "number"),
    # Conditions are read from left to right, as in Python.
    **_operations("truth", "not", "truth"),
    **_operations("truth", "and or", "truth ..."),
    **_operations("any", "if", "truth any any"),
    # The formula ends without a value; the formulas for several values of a parameter.
    **_operations("any", "exit", "literal any ..."),
    **_operations("any", "each", "any ..."),
}
_WITH_LITERALS = {op for op, operation in OPERATIONS.items() if "literal" in operation.takes}
VARIABLES = ("var", "shape", "count", "real", "kind", "condition")
SUMS = ("over_blocks", "over_cells", "over_empty", "over_items")
MAXIMA = ("best_cells", "best_matching")
MEMBER_FOLDS = ("over_members", "over_pairs", "least")
SIZES = ("size", "row", "column", "block", "marked")
_MEMBERS = ("member_i", "member_j", "member_k")
BINDERS = {
    **dict.fromkeys(SUMS + MAXIMA, SIZES),
    **dict.fromkeys(MEMBER_FOLDS, _MEMBERS),
    **{"mean": ("fixed", "shuffled"), "distance": ("weighed",)},
}
"""The words to which each of these operations gives a value."""
_NAMES = frozenset(VARIABLES).union(*BINDERS.values())


def sorts_taken(op: str, count: int) -> tuple[str, ...]:
    """The sort of each argument of an operation that is given so many."""
    takes = OPERATIONS[op].takes
    if takes[-1:] == ("...",):
        takes = takes[:-2] + takes[-2:-1] * (count - len(takes) + 2)
    if len(takes) != count:
        raise TypeError(f"{op} takes {len(takes)} arguments, not {count}")
    return takes


class Term:
    """An operation and its arguments, of the right sorts. Terms built alike are one object.

    >>> Term("pairs", Term("meet", var("p"), var("q")))
    pairs(p & q)
    >>> Term("pairs", N)
    Traceback (most recent call last):
    TypeError: pairs takes a partition, and n is none
    """

    __match_args__ = ("op", "args")
    _made: ClassVar[dict[tuple[Any, ...], "ref[Term]"]] = {}
    op: str
    args: tuple[Any, ...]
    parts: tuple["Term", ...]
    """The arguments that are terms."""
    sort: str
    length: int
    """The number of operations, if no part were shared. A long name or number counts as several."""

    def __new__(cls, op: str, *args: Any) -> "Term":
        # Options such as 1 and True are equal, and yet differ. Their text tells them apart.
        key = op, *args
        if op in _WITH_LITERALS:
            key = op, *[x if type(x) in (Term, str, int, Fraction) else (repr(x), x) for x in args]
        if (link := cls._made.get(key)) and (known := link()) is not None:
            return known
        term = super().__new__(cls)
        term.op, term.args, term.sort = op, args, _sort_of(op, args)
        term.parts = tuple([arg for arg in args if type(arg) is Term])
        own = 1 + _characters(args[0]) // 20 if op in _WITH_LITERALS and args else 1
        term.length = own + sum([part.length for part in term.parts])
        # A WeakValueDictionary forgets in Python code, where a Ctrl-C would be swallowed.
        cls._made[key] = ref(term, partial(cls._made.pop, key))
        return term

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, *self.args)

    @lazy
    def digest(self) -> str:
        """The same in every process, and different for different terms."""
        parts = [arg.digest if isinstance(arg, Term) else _spelled(repr, arg) for arg in self.args]
        return sha256(repr((self.op, parts)).encode()).hexdigest()

    @lazy
    def text(self) -> str:
        """The term in a small part of Python's syntax."""
        if self.length > MOST_WRITTEN:
            raise OverflowError("a formula is too long to be written out")
        return _written(self)

    @lazy
    def free(self) -> frozenset["Term"]:
        """Its variables, and the words that it leaves to an operation around it."""
        found = {self} if self.op in _NAMES else set()
        for place, part in enumerate(self.parts):
            found |= part.free - self.bound_in(place, part)
        return frozenset(found)

    def bound_in(self, place: int, term: "Term") -> set["Term"]:
        """The free words of a term that would be bound if it stood in this place of `parts`."""
        if self.op in MEMBER_FOLDS:
            return {x for x in self.parts[:-1] if x.op in _MEMBERS and x in term.free}
        if self.op not in BINDERS or place != (0 if self.op == "distance" else len(self.parts) - 1):
            return set()
        return {x for x in term.free if x.op in BINDERS[self.op]}

    def __repr__(self) -> str:
        return self.text

    def __lt__(self, other: "Term") -> bool:
        """An order that is the same in every run."""
        return self.text < other.text


def _characters(literal: Any) -> int:
    if isinstance(literal, int | Fraction):
        return (literal.numerator.bit_length() + literal.denominator.bit_length()) // 3
    return len(literal) if isinstance(literal, str) else 0


def _sort_of(op: str, args: tuple[Any, ...]) -> str:
    for arg, wanted in zip(args, sorts_taken(op, len(args)), strict=True):
        found = arg.sort if isinstance(arg, Term) else "literal"
        if found != wanted and ("any" not in (found, wanted) or "literal" in (found, wanted)):
            raise TypeError(f"{op} takes a {wanted}, and {arg!r} is none")
    if op != "if":
        return OPERATIONS[op].gives
    sorts: set[str] = {args[1].sort, args[2].sort} - {"any"}
    if len(sorts) > 1:
        raise TypeError("the two branches of an `if` are of different sorts")
    return sorts.pop() if sorts else "any"


def var(name: str) -> Term:
    """The partition of this name."""
    return Term("var", name)


def number(value: int | Fraction) -> Term:
    """A rational constant."""
    return Term("const", int(value) if value.denominator == 1 else Fraction(value))


TOP, BOTTOM, WEIGHED, N = Term("top"), Term("bottom"), Term("weighed"), Term("n")
SIZE, ROW, COLUMN = Term("size"), Term("row"), Term("column")
FIXED, SHUFFLED = Term("fixed"), Term("shuffled")
FIRST_MEMBER, ALL_MEET, ALL_JOIN = map(Term, ("first_member", "all_meet", "all_join"))
BOUND_MEMBERS = tuple(map(Term, _MEMBERS))
MEMBER_COUNT = Term("member_count")
OF_THE_LIST = (MEMBER_COUNT, FIRST_MEMBER, ALL_MEET, ALL_JOIN, *BOUND_MEMBERS)
TRUE, FALSE = Term("true"), Term("false")
ZERO, ONE, MINUS_ONE = number(0), number(1), number(-1)


def negative(term: Term) -> Term:
    """−term."""
    return Term("mul", MINUS_ONE, term)


class Unsupported(Exception):
    """A pass has no rule for an operation of this term."""

    def __init__(self, fold: str, term: Term) -> None:
        super().__init__(f"{fold} has no rule for `{term.op}`")
        self.term = term


def rule(*ops: str) -> Callable[[Method], Method]:
    """Make a method of a `Fold` its rule for these operations."""
    if unknown := set(ops) - OPERATIONS.keys():
        raise ValueError(f"there is no operation {min(unknown)!r}")

    def marked(method: Method) -> Method:
        vars(method)["ops"] = ops
        return method

    return marked


class Fold(Generic[T]):
    """A pass over terms. Each distinct part is given once to the rule for its operation.

    A rule calls the fold on the parts that it needs, so a branch that is not taken is not met.

    >>> class Degree(Fold[int]):
    ...     @rule("const", "n")
    ...     def leaf(self, term): return int(term is N)
    ...     @rule("mul")
    ...     def product(self, term): return sum(map(self, term.args))
    >>> Degree()(Term("mul", N, negative(N)))
    2
    >>> Degree()(Term("log", N))
    Traceback (most recent call last):
    exact.terms.Unsupported: Degree has no rule for `log`
    """

    rules: ClassVar[Mapping[str, Callable[[Any, Term], Any]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        methods = [x for x in vars(cls).values() if hasattr(x, "ops")]
        cls.rules = {**cls.rules, **{op: method for method in methods for op in method.ops}}

    def __init__(self, known: Mapping[Term, T] | None = None) -> None:
        self.results: dict[Term, T] = dict(known or {})
        """What is given, and all that has been worked out."""

    def __call__(self, term: Term) -> T:
        if term not in self.results:
            method = self.rules.get(term.op)
            self.results[term] = method(self, term) if method else self.otherwise(term)
        return self.results[term]

    def otherwise(self, term: Term) -> T:
        """The result for an operation that has no rule."""
        raise Unsupported(type(self).__name__, term)


class Rewriting(Fold[Term]):
    """A fold from terms to terms, which keeps each operation that has no rule."""

    def otherwise(self, term: Term) -> Term:
        if not term.parts:
            return term
        return Term(term.op, *[self(arg) if type(arg) is Term else arg for arg in term.args])


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """The term with these parts replaced, all at once.

    >>> substitute(Term("le", N, ONE), {N: ONE, ONE: N})
    1 <= n
    """
    return Rewriting(replacements)(term)


class Captured(ValueError):
    """A value has a word that would mean something else where the value is to stand."""


def instantiate(term: Term, values: Mapping[Term, Term]) -> Term:
    """As `substitute`, but nothing that is bound is replaced, and nothing becomes bound.

    >>> total = Term("over_blocks", var("p"), Term("mul", SIZE, Term("real", "x")))
    >>> instantiate(Term("add", SIZE, total), {SIZE: N})
    n + over_blocks(p, size*x)
    >>> instantiate(total, {Term("real", "x"): SIZE})
    Traceback (most recent call last):
    exact.terms.Captured: `over_blocks` would capture size
    """

    @cache
    def replaced(whole: Term, keys: frozenset[Term]) -> Term:
        if not keys or whole in keys:
            return values[whole] if keys else whole
        parts = []
        for place, part in enumerate(whole.parts):
            own = frozenset(x for x in keys if x.free <= part.free and not whole.bound_in(place, x))
            if captured := [word for x in own for word in whole.bound_in(place, values[x])]:
                raise Captured(f"`{whole.op}` would capture {min(captured)}")
            parts.append(replaced(part, own))
        return Term(whole.op, *whole.args[: len(whole.args) - len(parts)], *parts)

    return replaced(term, frozenset(values))


def walk(term: Term) -> Iterator[Term]:
    """Each distinct part of a term, after its own parts."""
    seen, path = {term}, [(term, iter(term.parts))]
    while path:
        for part in path[-1][1]:
            if part not in seen:
                seen.add(part)
                path.append((part, iter(part.parts)))
                break
        else:
            yield path.pop()[0]


SIGNS = {
    **{"or": "or", "and": "and", "meet": "&", "join": "|", "mul": "*", "div": "/", "pow": "**"},
    **{"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"},
}
WORDS = {
    **{FIXED: "fixed", SHUFFLED: "shuffled"},
    **{term: term.op for term in (TOP, BOTTOM, N, Term("pi"), SIZE, ROW, COLUMN, *OF_THE_LIST)},
    **{TRUE: "True", FALSE: "False", WEIGHED: "_"},
}
_LOOSEST_FIRST = "if, or, and, not, lt le eq ne ge gt, meet join, add, minus, mul div, pow"
_LEVEL = {op: level for level, ops in enumerate(_LOOSEST_FIRST.split(", ")) for op in ops.split()}
_CHAINS = {"mul": ("mul", "div"), "div": ("mul", "div"), "meet": ("meet",), "join": ("join",)}


def _outermost(term: Term) -> str:
    """The operation that the text of a term shows last."""
    if term.op == "mul" and term.args[0] is MINUS_ONE:
        return "minus"
    if term.op != "const":
        return term.op
    if not isinstance(value := term.args[0], int | Fraction):
        return "add"
    if value < 0:
        return "minus"
    return "const" if value.denominator == 1 else "div"


def _spelled(spell: Callable[[Any], str], literal: Any) -> str:
    try:
        return spell(literal)
    except ValueError:
        raise OverflowError("a number has more digits than Python writes out") from None


def _written(term: Term) -> str:
    op, args = _outermost(term), term.args
    if term in WORDS:
        return WORDS[term]
    if term.op in (*VARIABLES, "const"):
        return _spelled(str, args[0])
    if op == "apply":
        return f"{args[0]}({', '.join(map(repr, args[1:]))})"
    if op not in _LEVEL:
        return f"{op}({', '.join(map(repr, args))})"

    def inner(part: Term, chained: tuple[str, ...] = ()) -> str:
        shown = _outermost(part)
        is_bare = _LEVEL.get(shown, len(_LEVEL)) > _LEVEL[op] or shown in chained
        return part.text if is_bare else f"({part.text})"

    if op == "if":
        return f"{inner(args[1])} if {inner(args[0])} else {inner(args[2], ('if',))}"
    if op in ("not", "minus"):
        return ("-" if op == "minus" else "not ") + inner(args[-1])
    if op == "add":
        later = (
            f" - {x.text[1:]}" if _outermost(x) == "minus" else f" + {inner(x)}" for x in args[1:]
        )
        return inner(args[0]) + "".join(later)
    sign = SIGNS[op] if op in ("mul", "div", "pow") else f" {SIGNS[op]} "
    return sign.join([inner(args[0], _CHAINS.get(op, ())), *map(inner, args[1:])])
