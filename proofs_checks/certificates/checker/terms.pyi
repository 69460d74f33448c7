from exact.terms import *  # noqa: F403
