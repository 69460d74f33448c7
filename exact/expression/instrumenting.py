"""The copy of a function's code that a reading runs. Bytecode, unlike source, is always at hand.

Stand-ins see every operator and call. They do not see `is`, `try`, `match`, a changed global or
a look at an object's insides. So each instruction must be on a list of harmless ones, and one from
a newer Python is refused. The copy also counts its work, and lets a stand-in take over a generator
expression, a list comprehension or a `for` statement that loops over it.
"""

import operator
import re
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, partial
from math import isqrt
from opcode import opmap
from types import CodeType
from typing import Any, NamedTuple, TypeAlias

from bytecode import BinaryOp, Bytecode, Instr, Label
from bytecode.instr import TryBegin

from exact.budget import charge
from exact.expression.decimals import Written, is_decimal, is_rounded, source_at

Objection: TypeAlias = tuple[str, tuple[CodeType, Any]]
"""Why there is no copy, with the code and the line that are the cause."""

STEP = 8
"""The steps of a budget that one operation on stand-ins takes."""
_SMALL = 1000
_JUMP_IF_FALSE = next(x for x in ("POP_JUMP_IF_FALSE", "POP_JUMP_FORWARD_IF_FALSE") if x in opmap)
_LOOKUPS = operator.contains, operator.getitem

_HARMLESS = re.compile(
    r"""
    NOP | RESUME | CACHE | EXTENDED_ARG | NOT_TAKEN | COPY | SWAP | PUSH_NULL | TO_BOOL
    | POP_(TOP|ITER) | (POP_)?JUMP\w* | RETURN_(VALUE|CONST|GENERATOR) | YIELD_VALUE
    | (LOAD|STORE|DELETE)_FAST\w* | LOAD_(CONST|SMALL_INT|GLOBAL|DEREF|CLOSURE|ATTR|METHOD)
    | LOAD_(ASSERTION_ERROR) | STORE_(DEREF|SUBSCR) | MAKE_(CELL|FUNCTION) | COPY_FREE_VARS
    | SET_FUNCTION_ATTRIBUTE | UNARY_\w+ | BINARY_(OP|SUBSCR|SLICE) | (COMPARE|CONTAINS|IS)_OP
    | BUILD_(TUPLE|LIST|SET|MAP|CONST_KEY_MAP|SLICE|STRING) | LIST_(APPEND|EXTEND|TO_TUPLE)
    | SET_(ADD|UPDATE) | MAP_ADD | DICT_(MERGE|UPDATE) | UNPACK_(SEQUENCE|EX)
    | GET_ITER | FOR_ITER | END_FOR | PRECALL | KW_NAMES | CALL(_KW|_FUNCTION_EX|_INTRINSIC_1)?
    | FORMAT_\w+ | CONVERT_VALUE | RAISE_VARARGS | RERAISE | IMPORT_(NAME|FROM)
    | LOAD_COMMON_CONSTANT | STORE_SLICE
    """,
    re.VERBOSE,
)
_INSIDES = re.compile(r"__\w+__|gi_\w+|node|types")
_IN_WORDS = {
    "PUSH_EXC_INFO": "uses `try` or `with`",
    "BEFORE_WITH": "uses `with`",
    "LOAD_SPECIAL": "uses `with`",
    "STORE_GLOBAL": "changes a global",
    "STORE_ATTR": "changes an attribute",
    "MATCH_CLASS": "uses `match`",
    "MATCH_SEQUENCE": "uses `match`",
    "LOAD_BUILD_CLASS": "defines a class",
}
# The operators whose result can be much longer than their operands, or grow with each use.
_GROWING = {
    **{"ADD": "add", "SUBTRACT": "sub", "MULTIPLY": "mul", "TRUE_DIVIDE": "truediv"},
    **{"POWER": "pow", "LSHIFT": "lshift"},
}
_GROWING |= {f"INPLACE_{name}": f"i{function}" for name, function in _GROWING.items()}


def calculate(name: str, left: Any, right: Any) -> Any:
    """`operator.name(left, right)`, charged beforehand by the length of its result."""
    # Whatever is done with small ints, the loop or the call around it has been charged.
    if not (type(left) is type(right) is int and -_SMALL < left < _SMALL and 0 <= right < _SMALL):
        charge_for(name, left, right)
    return getattr(operator, name)(left, right)


def charge_for(name: str, left: Any, right: Any) -> None:
    """Count the work of an operator, which on constants may be vast."""
    bits = _bits(left) + _bits(right)
    if name.endswith("mul") and isinstance(right, str | list | tuple):
        left, right = right, left
    if isinstance(right, int | Fraction):
        if name.endswith("pow") or (name.endswith("mul") and isinstance(left, str | list | tuple)):
            bits = _bits(left) * abs(int(right))
        elif name.endswith("lshift"):
            bits += abs(int(right))
    words = bits // 64
    charge(STEP + words * isqrt(words) // 64)


def _bits(value: Any) -> int:
    if isinstance(value, int | Fraction):
        return (abs(value.numerator) // 2).bit_length() + (value.denominator // 2).bit_length()
    return 64 * len(value) if isinstance(value, str | list | tuple) else 0


def generated(expression: Callable[[Any], Any], iterable: Iterable[Any]) -> Any:
    """The value of a generator expression, which is a function of what its first `for` takes."""
    members: Any = iter(iterable)
    return members.__mapped__(expression) if hasattr(members, "__mapped__") else expression(members)


def _later_clause(iterable: Any, first: Any) -> Any:
    return first.__clause__(iterable) if hasattr(first, "__clause__") else iterable


class Unpacked(NamedTuple):
    """Any number of rows, which go to our own `zip` as one argument."""

    rows: Any


def _unzipped(rows: Any) -> Any:
    names: Any = sys._getframe(2).f_globals
    is_ours = hasattr(rows, "__unzipped__") and "zip" not in names.function.__globals__
    return [Unpacked(rows)] if is_ours else rows


def _is_unzipped(items: list[Any], place: int) -> bool:
    steps = " ".join(map(_name, items[place - 1 : place + 3]))
    is_starred = re.match(r"LOAD_(?!\w+_LOAD)\w+ LOAD_ATTR (PUSH_NULL )?CALL_FUNCTION_EX", steps)
    return bool(is_starred) and getattr(items[place - 2], "arg", None) == (True, "zip")


def _set_of(*members: Any) -> Any:
    make = getattr(type(members[0]), "__set_of__", None)
    return make(members[0], members) if make else set(members)


class _Hook:
    """Called as `hook + arguments`: an addition, unlike a call, is alike in every Python."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __add__(self, arguments: tuple[Any, ...]) -> Any:
        return self._function(*arguments)


def _call(function: Callable[..., Any], arguments: int) -> list[Instr]:
    """Instructions that replace the top of the stack by a function of it."""
    return [
        Instr("BUILD_TUPLE", arguments),
        Instr("LOAD_CONST", _Hook(function)),
        Instr("SWAP", 2),
        Instr("BINARY_OP", BinaryOp.ADD),
    ]


@lru_cache(maxsize=4096)
def instrumented(code: CodeType, file: str) -> CodeType | Objection:
    """The copy, with those of the functions within it. Equal code may be in another `file`."""
    program = Bytecode.from_code(code, conserve_exception_block_stackdepth=True)
    items = list(program)
    clauses = _clauses(items) if code.co_name == "<genexpr>" else []
    loops = _loops(items)
    program.clear()
    made = ""
    for place, step in enumerate(items):
        if not isinstance(step, Instr):
            program.extend([*loops.get(place + 1, ()), step])
            continue
        if objection := _objection(code, items[place - 1], step):
            return f"it {objection}", (code, step.lineno)
        name, new = step.name, [step]
        argument: Any = step.arg
        if isinstance(argument, CodeType):
            if not isinstance(inner := instrumented(argument, file), CodeType):
                return inner
            made, new = argument.co_name, [Instr(name, inner)]
        elif is_decimal(argument):
            new = [Instr(name, Written(argument))]
        elif made == "<genexpr>" and _name(items[place + 1]) != "SET_FUNCTION_ATTRIBUTE":
            made, new = "", [step, *_call(lambda expression: partial(generated, expression), 1)]
        elif name == "LOAD_ATTR" and _is_unzipped(items, place):
            new = [step, *_call(_unzipped, 1)]
        elif place in clauses:
            new = [Instr("LOAD_FAST", ".0"), *_call(_later_clause, 2), step]
        elif name == "BUILD_SET" and argument and "SET_UPDATE" not in map(_name, items):
            new = _call(_set_of, argument)
        elif name == "BINARY_OP" and BinaryOp(argument).name in _GROWING:
            new = _call(partial(calculate, _GROWING[BinaryOp(argument).name]), 2)
        elif "JUMP_BACKWARD" in name or (name, argument) == ("RESUME", 0):
            counted = [*_call(partial(charge, STEP), 0), Instr("POP_TOP")]
            new = [step, *counted] if name == "RESUME" else [*counted, step]
        for each in new:
            each.location = step.location
        program.extend(new)
    # A hook needs three places on the stack, and the handlers' depths stay as they are.
    return program.to_code(stacksize=code.co_stacksize + 3, compute_exception_stack_depths=False)


def _name(item: Any) -> str:
    return item.name if isinstance(item, Instr) else ""


def _clauses(items: list[Any]) -> list[int]:
    """The places at which a generator expression starts its second and later `for`s.

    A comprehension that Python has inlined in it is under another handler than its `yield` is.
    """
    handler = start = own = None
    loops: list[tuple[Any, Any]] = []
    for place, item in enumerate(items):
        if isinstance(item, TryBegin):
            handler = item.target
        elif _name(item) == "GET_ITER":
            start = place
        elif _name(item) == "FOR_ITER":
            loops.append((start, handler))
        elif _name(item) == "YIELD_VALUE":
            own = handler
    return [start for start, handler in loops[1:] if handler is own and not _carries(items, start)]


def _carries(items: list[Any], start: int) -> bool:
    """Whether one pass of the `for` at this place may change what the next one reads."""
    before, after = (_variables(part)[1].keys() for part in (items[:start], items[start:]))
    read, _ = _variables([x for x in items if "LOAD" in _name(x)])
    return bool(before & after & read)


def _loops(items: list[Any]) -> dict[int, list[Any]]:
    """What goes before each `for` statement, and before the first `for` of a list comprehension."""
    bodies = {
        place: range(place, items.index(item.arg))
        for place, item in enumerate(items)
        if _name(item) == "FOR_ITER"
    }
    hooks: dict[int, Any] = dict.fromkeys(bodies, _before_statement)
    for place, item in enumerate(items):
        around = [start for start, body in bodies.items() if place in body]
        if _name(item) == "YIELD_VALUE":
            hooks |= dict.fromkeys(around)
        elif _name(item) in ("LIST_APPEND", "SET_ADD", "MAP_ADD") and item.arg > 1:
            clauses = around[1 - item.arg :]  # The list lies under their iterators.
            hooks |= dict.fromkeys(clauses)
            hooks[clauses[0]] = _before_list if item.name == "LIST_APPEND" else None
    made = {}
    for start, hook in hooks.items():
        made[start] = hook(*_variables(items[start : bodies[start].stop])) if hook else []
        for step in (x for x in made[start] if isinstance(x, Instr)):
            step.location = items[start].location
    return made


def _variables(body: list[Any]) -> tuple[set[str], dict[str, Instr]]:
    """The names of a loop's variables, and for each that it changes an instruction to do so."""
    names, stores = set(), {}
    for step in (x for x in body if re.search("FAST|DEREF|CLOSURE", _name(x))):
        # One instruction may do the work of two, as STORE_FAST_LOAD_FAST does.
        variables = step.arg if isinstance(step.arg, tuple) else [step.arg]
        for verb, variable in zip(re.findall("LOAD|STORE|DELETE|MAKE", step.name), variables):  # noqa: B905
            names.add(name := getattr(variable, "name", variable))
            if verb != "LOAD":
                stores[name] = Instr("STORE_FAST" if name is variable else "STORE_DEREF", variable)
    return names, stores


def _reached(names: set[str]) -> dict[str, Any]:
    return {name: x for name, x in sys._getframe(3).f_locals.items() if name in names}


def _before_list(names: set[str], stores: dict[str, Instr]) -> list[Any]:
    def enter(empty: list[Any], members: Any) -> tuple[Any, Any]:
        if hasattr(members, "__listed__"):
            empty, members = members.__listed__(_reached(names), set(stores), empty)
        return members, empty

    # The two stay on the stack during the call, as a handler may count on them.
    replace = [Instr("SWAP", 3), Instr("POP_TOP"), Instr("SWAP", 3), Instr("POP_TOP")]
    copy = [Instr("COPY", 2), Instr("COPY", 2)]
    return [*copy, *_call(enter, 2), Instr("UNPACK_SEQUENCE", 2), *replace]


def _before_statement(names: set[str], stores: dict[str, Instr]) -> list[Any]:
    def enter(members: Any) -> tuple[Any, Any]:
        if not hasattr(members, "__added__"):
            return {}, members
        added: tuple[Any, Any] = members.__added__(_reached(names), set(stores), sys._getframe(2))
        return added

    steps: list[Any] = [*_call(enter, 1), Instr("UNPACK_SEQUENCE", 2)]
    for name, store in stores.items():
        has, value = (partial(lambda f, name, new: f(new, name), f, name) for f in _LOOKUPS)
        steps += [Instr("COPY", 1), *_call(has, 1), Instr(_JUMP_IF_FALSE, done := Label())]
        steps += [Instr("COPY", 1), *_call(value, 1), store, done]
    return [*steps, Instr("POP_TOP")]


def _objection(code: CodeType, before: Any, step: Instr) -> str:
    """What an instruction does that cannot be read; empty if there is nothing."""
    name, argument = step.name, step.arg
    if not _HARMLESS.fullmatch(name):
        return _IN_WORDS.get(name, f"uses the instruction {name}")
    if is_decimal(argument) and is_rounded(argument, text := _text(code, step)):
        return f"has the constant `{text[1:-1]}`, which Python rounds to {argument}"
    if name == "IS_OP" and not _is_safe_with_is(before):
        return "uses `is`"
    if name == "STORE_DEREF" and (variable := getattr(argument, "name", "")) in code.co_freevars:
        return f"changes `{variable}` in an enclosing function"
    if name in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
        attribute = str(argument[-1] if isinstance(argument, tuple) else argument)
        return f"reads `.{attribute}`" if _INSIDES.fullmatch(attribute) else ""
    return ""


def _text(code: CodeType, step: Instr) -> str:
    if (at := step.location) is None:
        return "()"
    span = (at.lineno or 0, at.col_offset or 0), (at.end_lineno or 0, at.end_col_offset or 0)
    return source_at(code.co_filename, span)


def _is_safe_with_is(before: Any) -> bool:
    """Whether this loads None, or a builtin that Python inlines if a name `is` it: ours isn't."""
    if _name(before) == "LOAD_COMMON_CONSTANT":
        return str(before.arg.name).startswith(("BUILTIN_", "CONSTANT_NONE"))
    return _name(before) == "LOAD_CONST" and before.arg is None
