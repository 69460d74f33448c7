"""The limits on the work of going through tables, and of finding digits."""

from flint import ctx

from exact.budget import Budget

MAX_STEPS = 8_000_000
MAX_FINISHING_STEPS = 60_000_000
"""For what follows once the tables are known: values, their sum, and digits."""
TOO_MANY_TABLES = (
    "there are too many tables to enumerate; "
    "exact.estimate_null(measure, a, b, seed=0) gives a Monte Carlo estimate with its interval"
)


def table_budget(steps: int = MAX_STEPS) -> Budget:
    """The budget of one enumeration or exact test."""
    return Budget(steps, TOO_MANY_TABLES)


def foresee_digits(steps: float) -> None:
    """Refuse an enclosure that takes too many steps at the working precision."""
    refusal = "this value takes too long to work out to so many digits; ask for fewer"
    Budget(MAX_FINISHING_STEPS, refusal).foresee(steps)


def steps_of_balls(products: float, factorials: float = 0) -> float:
    """The cost of so many products and factorials at the working precision."""
    bits: int = ctx.prec
    return float((products + factorials * (10 + bits / 50)) * (0.3 + (bits / 3500) ** 1.5))


def steps_to_reduce(bits: int) -> float:
    """The cost of bringing a fraction of this length to lowest terms."""
    return float((bits / 400) ** 1.5)
