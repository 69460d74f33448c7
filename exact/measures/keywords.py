"""The keywords of partlab's own measures, so that a type checker catches a misspelt one."""

from fractions import Fraction
from typing import Any, TypedDict


class Keywords(TypedDict, total=False):
    """Those that every measure takes, and then the options of some. A test keeps them in step."""

    base: int | Fraction | None
    noise: Any
    ignore: Any
    sample_weight: Any
    undefined: Any

    alpha: int | Fraction
    beta: int | Fraction
    clipped: bool
    norm: str
    order: int
    replacement: bool
    score: str
    simplified: bool
    smoothing: int | Fraction
    steps: int | None
    tables: str
