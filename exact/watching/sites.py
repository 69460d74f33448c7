"""A place in the user's code, and how a message names it."""

import ast
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Literal, TypeAlias

from exact.expression.decimals import Span, source_at

Role: TypeAlias = Literal[
    "name", "local", "constant", "result", "call", "attribute", "comparison", "division", "truth",
    "key", "step",
]  # fmt: skip


@dataclass(eq=False)
class Site:
    """An expression. A "name" is a global or a variable of a closure, and so comes from outside."""

    code: CodeType
    span: Span
    role: Role
    name: str = ""
    """The variable, attribute or operator."""
    is_compared: bool = False
    is_checked: bool = True
    """False in partlab's own code, which is copied only to be listened to."""

    @classmethod
    def of(cls, code: CodeType, line: int | None = None) -> "Site":
        """A whole line, by default the first."""
        line = line or code.co_firstlineno
        return cls(code, ((line, 0), (line, 0)), "name")

    @cached_property
    def source(self) -> str:
        """The very characters of the expression, in brackets."""
        return source_at(self.code.co_filename, self.span)

    @property
    def text(self) -> str:
        """The expression as it was written, or only a variable's name if there is no source."""
        if self.role in ("name", "local"):
            return self.name
        with suppress(SyntaxError, ValueError):
            if self.source != "()":
                return ast.unparse(ast.parse(self.source))
        return ""

    @property
    def place(self) -> str:
        """The function, file and line."""
        file = self.code.co_filename.replace("\\", "/").rpartition("/")[2]
        return f"in {self.code.co_name} ({file}:{self.span[0][0]})"

    def __str__(self) -> str:
        text = self.text or (self.name if self.name.islower() else "")
        return f"`{text}` {self.place}" if text else f"a value {self.place}"
