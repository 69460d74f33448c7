"""What `help()` says of a measure: its formula's docstring, with every argument."""

from collections.abc import Mapping
from inspect import cleandoc
from typing import Any

_CLUSTERINGS = """\
    a, b: Two clusterings of the same items: sequences or arrays of labels, Partitions, mappings
        from item to label, or lists of sets. `a` is the reference where the order matters.
        One `Table` of counts may stand for both, and then takes no keyword that is about items."""

_SHARED_OPTIONS = {
    "norm": 'The "arithmetic" or "geometric" mean of the two entropies, their "min" or "max",\n'
    '        or the "joint" entropy.',
    "replacement": "Whether items are drawn with replacement, or else distinct.",
    "smoothing": "With `replacement=False`, a number to add to each block's count of tuples.",
}

_KEYWORDS = """\
    base: The base of the logarithms: 2 gives bits. It changes only a value that is in nats.
    noise: A label, or several, whose items are each a block of their own, on both sides.
    ignore: A label, or several, of `a` whose items are left out.
    sample_weight: How many times each item counts. A measure of shares (`by_shares`) takes any
        numbers from 0, and the others only whole ones.
    undefined: What to return where there is no value, in place of raising UndefinedError."""


def help_text(call: str, docstring: str | None, options: Mapping[str, Any], is_ours: bool) -> str:
    """The docstring with the call and the arguments set in before its examples."""
    prose, prompt, examples = cleandoc(docstring or "").partition(">>>")
    # A user's option may have one of our names and another meaning.
    shared = [f"    {k}: {_SHARED_OPTIONS[k]}" for k in options if is_ours and k in _SHARED_OPTIONS]
    arguments = "\n".join([_CLUSTERINGS, *shared, _KEYWORDS])
    parts = prose.strip(), f"Call:\n    {call}", f"Args:\n{arguments}", prompt + examples
    return "\n\n".join(filter(None, parts))
