"""A copy of a function's code that hands a probe each value whose type is not plainly exact.

It is made from the bytecode, so it needs no source. The test of the type is in the copy itself, and
an int costs no call. Python keeps an empty place on its stack beside each callee. The copy puts a
probe there, which turns `f(x)` into `probe(f, x)` in every version.
"""

import re
import sys
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import CodeType
from typing import Any, TypeAlias

from bytecode import BinaryOp, Bytecode, Instr, Label

from exact.expression.decimals import Span
from exact.watching.kinds import ADMITTED, NAMED, SCALARS, Detail, members
from exact.watching.sites import Role, Site

Steps: TypeAlias = list[Instr | Label]

_UNPROBED = re.compile(
    r"""
    NOP | RESUME | NOT_TAKEN | COPY | SWAP | POP_(TOP|ITER|EXCEPT) | JUMP_(FORWARD|BACKWARD)\w*
    | POP_JUMP\w*_NONE | RETURN_(VALUE|CONST|GENERATOR) | YIELD_VALUE | (END_)?SEND | CLEANUP_THROW
    | (STORE|DELETE)_(FAST|DEREF|GLOBAL|NAME|ATTR) | (STORE|BINARY)_SLICE | COPY_FREE_VARS
    | LOAD_(SMALL_INT|COMMON_CONSTANT|CLOSURE|ASSERTION_ERROR|BUILD_CLASS|SPECIAL|FAST_AND_CLEAR)
    | MAKE_(CELL|FUNCTION) | SET_FUNCTION_ATTRIBUTE | UNARY_(NEGATIVE|POSITIVE|INVERT)
    | BUILD_(TUPLE|LIST|CONST_KEY_MAP|SLICE|STRING) | LIST_(APPEND|EXTEND|TO_TUPLE)
    | DICT_MERGE | UNPACK_(SEQUENCE|EX) | GET_(ITER|YIELD_FROM_ITER|LEN) | FOR_ITER
    | END_FOR | PRECALL | KW_NAMES | CALL(_KW|_INTRINSIC_[12])? | FORMAT_\w+ | CONVERT_VALUE
    | RAISE_VARARGS | RERAISE | PUSH_EXC_INFO | CHECK_EXC_MATCH | BEFORE_WITH | WITH_EXCEPT_START
    | IMPORT_(NAME|FROM) | MATCH_(CLASS|KEYS|MAPPING|SEQUENCE)
    """,
    re.VERBOSE,
)
"""What makes no number, calls nothing new and asks for no truth value."""
_TRUTH = re.compile(r"TO_BOOL|UNARY_NOT|\w*JUMP\w*_IF_(TRUE|FALSE)\w*")
_COMPARISONS = ("COMPARE_OP", "CONTAINS_OP", "IS_OP")
_CALLS = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_RESULTS = (*_CALLS, "BINARY_OP", "BINARY_SUBSCR", "UNARY_NEGATIVE", "LOAD_ATTR")
_VARIABLES = ("LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_DEREF", "LOAD_GLOBAL", "LOAD_NAME")
_COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")
_DIVISIONS = ("TRUE_DIVIDE", "FLOOR_DIVIDE", "REMAINDER")
_SHOWING = {"print", "pprint", "display", "note", "debug", "info", "warning", "warn", "sleep"}
_OF_THE_CALLERS_FRAME = {"super", "locals", "globals", "vars", "dir"}
_NOWHERE: Span = (0, 0), (0, 0)
_IS_3_11 = sys.version_info < (3, 12)
_JUMP_IF_TRUE = "POP_JUMP_FORWARD_IF_TRUE" if _IS_3_11 else "POP_JUMP_IF_TRUE"
_CALLEE_COMES_FIRST = sys.version_info >= (3, 13)
_PLACES_FOR_A_PROBE = 4


class Copier:
    """Rewrites one code object and its comprehensions. A function in it is copied when called."""

    def __init__(
        self,
        code: CodeType,
        probe_at: Callable[[Site], Callable[..., Any]],
        detail: Detail,
        is_checked: bool,
        own_cells: tuple[str, ...] = (),
    ) -> None:
        self._code, self._probe_at = code, probe_at
        self._detail, self._is_checked = detail, is_checked
        self._program = Bytecode.from_code(code, conserve_exception_block_stackdepth=True)
        self._items = [part for item in self._program for part in _single(item)]
        steps = [item for item in self._items if isinstance(item, Instr)]
        self._shown = _only_shown(steps, code)
        self._calls = {_span(step) for step in steps if step.name in _CALLS}
        self._compared = {_span(step) for step in steps if step.name == "COMPARE_OP"}
        self._decimals = [_span(step) for step in steps if type(step.arg) is float]
        self._spans = {_span(step) for step in steps}
        self._own_cells = own_cells + code.co_cellvars
        # Parameters, and the variables that a loop, an unpacking or an import fills.
        self._unseen = {*code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]} - {".0"}
        self._unseen |= {
            _name(store)
            for value, store in pairwise(steps)
            if store.name == "STORE_FAST" and value.name not in (*_RESULTS, "LOAD_CONST")
        }
        self._after = {id(step): after for step, after in pairwise(steps)}
        self._step = steps[0]

    def copy(self) -> CodeType:
        """The probed code. NotImplementedError gives the site of an instruction that is unknown."""
        new: list[Any] = []
        for before, item in pairwise([None, *self._items]):
            if not isinstance(item, Instr) or any(_within(_span(item), s) for s in self._shown):
                new.append(item)
            else:
                self._step = item
                after = self._after.get(id(item), item)
                new += self._rewritten(getattr(before, "name", ""), after) + self._heard()
        self._program[:] = new
        # The handlers' depths stay as they are.
        size = self._code.co_stacksize + _PLACES_FOR_A_PROBE
        return self._program.to_code(stacksize=size, compute_exception_stack_depths=False)

    def _rewritten(self, before: str, after: Instr) -> Steps:
        step, new = self._step, self._new
        argument: Any = step.arg
        kind, name = step.name, _name(step)
        is_callee = kind == "LOAD_METHOD" or (type(argument) is tuple and argument[:1] == (True,))
        following, counted = after.name, []
        if self._detail >= Detail.STEPS and "BACKWARD" in kind and "INTERRUPT" not in kind:
            counted = [new("LOAD_CONST", None), *self._probe("step"), new("POP_TOP")]
        match kind:
            case "LOAD_CONST":
                return self._constant(argument)
            case "LOAD_GLOBAL" if name in _OF_THE_CALLERS_FRAME and _calls_with_nothing(after):
                return [step]
            case "LOAD_GLOBAL" if is_callee:
                return [new(kind, (False, name)), *self._variable(name), *self._caller()]
            case _ if kind in _VARIABLES:
                return [step, *self._variable(name)]
            case "LOAD_ATTR" | "LOAD_METHOD":
                return self._attribute(name) + (self._caller() if is_callee else [])
            case "LOAD_SUPER_ATTR":
                return [new(kind, (False, *argument[1:])), *(self._caller() if is_callee else [])]
            case "PUSH_NULL" if following == "CALL_FUNCTION_EX":
                return [new("BUILD_MAP", 0)]  # It stands for no keywords.
            case "PUSH_NULL" if following == "FOR_ITER":
                return [step]  # Python 3.15 keeps it beside the iterator.
            case "PUSH_NULL":
                return self._caller(is_above=_CALLEE_COMES_FIRST)
            case "CALL_FUNCTION_EX":
                keywords = [new("BUILD_MAP", 0)] if argument == 0 else []
                return [*keywords, new("BUILD_TUPLE", 4), *self._applied(_spread)]
            case _ if kind in _COMPARISONS:
                return self._comparison(argument)
            case "BINARY_OP" | "BINARY_SUBSCR":
                operator = BinaryOp(argument).name if kind == "BINARY_OP" else "SUBSCR"
                return self._operation(operator)
            case "STORE_SUBSCR" | "DELETE_SUBSCR" | "SET_ADD":
                return [*self._check(SCALARS, "key"), step]
            case "MAP_ADD":
                return [new("SWAP", 2), *self._check(SCALARS, "key"), new("SWAP", 2), step]
            case "BUILD_SET" | "BUILD_MAP" | "SET_UPDATE" | "DICT_UPDATE":
                is_searched = following == "CONTAINS_OP"
                return [step, *([] if is_searched else self._check(SCALARS, "key"))]
            case _ if _TRUTH.fullmatch(kind):
                is_bool = before in (*_COMPARISONS, "TO_BOOL")
                return [*([] if is_bool else self._check(ADMITTED, "truth")), *counted, step]
            case _ if _UNPROBED.fullmatch(kind):
                return [*counted, step]
        raise NotImplementedError(self._site("result", kind))

    def _constant(self, value: Any) -> Steps:
        if isinstance(value, CodeType) and value.co_name in _COMPREHENSIONS:
            inner = Copier(value, self._probe_at, self._detail, self._is_checked, self._own_cells)
            return [self._new("LOAD_CONST", inner.copy())]
        is_float = any(isinstance(member, float | complex) for member in members(value))
        return [self._step, *(self._check(SCALARS, "constant") if is_float else [])]

    def _variable(self, name: str) -> Steps:
        if self._step.name.startswith("LOAD_FAST") and name not in self._unseen:
            return []
        if self._step.name.startswith("LOAD_FAST") or name in self._own_cells:
            return self._check(ADMITTED, "local", name)
        return self._check(NAMED, "name", name)

    def _attribute(self, name: str) -> Steps:
        plain = [self._load(name), *self._check(ADMITTED, "result", name)]
        if not self._is_checked:
            return plain
        return self._unless(ADMITTED, self._probe("attribute", name), plain)

    def _operation(self, operator: str) -> Steps:
        steps: Steps = [self._step]
        if operator == "SUBSCR":
            steps = [*self._check(SCALARS, "key"), self._step]
        elif self._detail >= Detail.STEPS and operator.endswith(_DIVISIONS):
            steps = [self._new("COPY", 2), self._new("COPY", 2), *self._probe("division", values=2)]
            steps += [self._new("POP_TOP"), self._step]
        return steps + self._check(ADMITTED, "result", operator)

    def _comparison(self, argument: Any) -> Steps:
        is_heard = self._detail >= (Detail.DECISIONS if self._is_checked else Detail.STEPS)
        if not (is_heard or any(_within(each, _span(self._step)) for each in self._decimals)):
            return [self._step]
        if self._step.name != "COMPARE_OP":
            names = ("IN", "NI") if self._step.name == "CONTAINS_OP" else ("IS", "NS")
            return self._probe("comparison", names[argument], 2)
        cast = [self._new("TO_BOOL")] if argument.name.endswith("CAST") else []
        return [*self._probe("comparison", argument.name[:2], 2), *cast]

    def _caller(self, is_above: bool = True) -> Steps:
        """Put a probe under the callee, which is on the stack already if `is_above`."""
        span = _span(self._step)
        call = _innermost(span, self._calls) or span
        probe = self._probe_at(Site(self._code, call, "call", is_checked=self._is_checked))
        return [self._new("LOAD_CONST", probe), *([self._new("SWAP", 2)] if is_above else [])]

    def _heard(self) -> Steps:
        """Tell the watch the value of this step, if it listens to all."""
        kind, name = self._step.name, _name(self._step)
        argument: Any = self._step.arg
        is_callee = type(argument) is tuple and argument[:1] == (True,)
        if self._detail < Detail.VALUES or is_callee or kind not in (*_RESULTS, *_VARIABLES):
            return []
        site = self._site("name" if kind in _VARIABLES else "result", name)
        site.is_checked = False
        return self._applied(self._probe_at(site))

    def _check(self, kinds: frozenset[type], role: Role, name: str = "") -> Steps:
        """Probe the value on top of the stack, unless its type is among the `kinds`."""
        if not self._is_checked or (role in ("key", "truth") and not self._detail):
            return []
        return self._unless(kinds, self._probe(role, name), [])

    def _unless(self, kinds: frozenset[type], probed: Steps, plain: Steps) -> Steps:
        new, known, end = self._new, Label(), Label()
        test: Steps = [new("COPY", 1), self._load("__class__"), new("LOAD_CONST", kinds)]
        test += [new("CONTAINS_OP", 0), new(_JUMP_IF_TRUE, known)]
        return [*test, *probed, *([new("JUMP_FORWARD", end)] if plain else []), known, *plain, end]

    def _probe(self, role: Role, name: str = "", values: int = 1) -> Steps:
        return self._applied(self._probe_at(self._site(role, name)), values)

    def _applied(self, function: Callable[..., Any], values: int = 1) -> Steps:
        """Call a function on the top of the stack, as a method is called on its object."""
        swaps = [self._new("SWAP", depth) for depth in range(values + 1, 1, -1)]
        calls = ["PRECALL", "CALL"] if _IS_3_11 else ["CALL"]
        return [
            self._new("LOAD_CONST", function),
            *swaps,
            *(self._new(c, values - 1) for c in calls),
        ]

    def _site(self, role: Role, name: str) -> Site:
        span = _span(self._step)
        matters = role == "constant" or self._detail == Detail.VALUES
        is_compared = matters and _innermost(span, self._spans - {span}) in self._compared
        return Site(self._code, span, role, name, is_compared, self._is_checked)

    def _load(self, attribute: str) -> Instr:
        return self._new("LOAD_ATTR", attribute if _IS_3_11 else (False, attribute))

    def _new(self, kind: str, *argument: Any) -> Instr:
        return Instr(kind, *argument, location=self._step.location)


def _spread(call: tuple[Any, ...]) -> Any:
    probe, function, leading, by_name = call
    return probe(function, *leading, **by_name)


def _calls_with_nothing(step: Instr) -> bool:
    return step.name in ("PRECALL", "CALL") and step.arg == 0


def _single(item: Any) -> Iterator[Any]:
    """An instruction on fast variables, such as STORE_FAST_LOAD_FAST, as plain loads and stores."""
    if isinstance(item, Instr) and (item.name.count("_FAST") == 2 or "BORROW" in item.name):
        kinds = [word + "_FAST" for word in item.name.split("_") if word in ("LOAD", "STORE")]
        names: Any = item.arg if len(kinds) == 2 else [item.arg]
        for kind, name in zip(kinds, names, strict=True):
            yield Instr(kind, name, location=item.location)
    else:
        yield item


def _only_shown(steps: list[Instr], code: CodeType) -> set[Span]:
    """Calls such as `print` and `note`, and the values of variables that are used only there."""
    names = {_span(s) for s in steps if s.name.startswith("LOAD") and _name(s) in _SHOWING}
    shown = {
        _span(call)
        for call, after in pairwise(steps)
        if call.name in _CALLS
        and after.name == "POP_TOP"
        and any(name[0] == _span(call)[0] for name in names)
    }
    for value, store in reversed(list(pairwise(steps))):
        if shown and store.name == "STORE_FAST" and value.name in (*_RESULTS, "BUILD_STRING"):
            uses = [_span(s) for s in steps if s.name in _VARIABLES and _name(s) == _name(store)]
            is_unused = all(any(_within(use, span) for span in shown) for use in uses)
            if uses and is_unused and _name(store) not in code.co_cellvars:
                shown.add(_span(value))
    return shown - {_NOWHERE}


def _name(step: Instr) -> str:
    argument: Any = step.arg
    named = argument[-1] if isinstance(argument, tuple) and argument else argument
    named = getattr(named, "name", named)
    return named if isinstance(named, str) and step.name not in ("LOAD_CONST", "BINARY_OP") else ""


def _span(step: Instr) -> Span:
    if (at := step.location) is None:
        return _NOWHERE
    if at.col_offset is None or at.end_col_offset is None:
        return (at.lineno or 0, 1), (at.lineno or 0, 0)
    return (at.lineno or 0, at.col_offset), (at.end_lineno or 0, at.end_col_offset)


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] <= inner[1] <= outer[1]


def _innermost(span: Span, others: set[Span]) -> Span | None:
    around = (other for other in others if _within(span, other))
    return max(around, key=lambda s: (s[0], -s[1][0], -s[1][1]), default=None)
