"""The limit on the work of going through tables."""

from exact.budget import Budget

MAX_STEPS = 8_000_000
TOO_MANY_TABLES = (
    "there are too many tables to enumerate; "
    "exact.estimate_null(measure, a, b, seed=0) gives a Monte Carlo estimate with its interval"
)


def table_budget(steps: int = MAX_STEPS) -> Budget:
    """The budget of one enumeration or exact test."""
    return Budget(steps, TOO_MANY_TABLES)
