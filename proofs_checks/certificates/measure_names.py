"""What a statement calls a measure, and its definition on any partitions."""

import re

from exact import MEASURES, Measure
from exact.expression import Opaque, read
from exact.expression.calls import Call
from exact.expression.nodes import Algorithm, without_exits
from exact.expression.standins import AnyPartition
from exact.measures import functions
from exact.terms import Term, var

SHORT_NAMES = {
    "adjusted_rand": "ARI",
    "modified_adjusted_rand": "MARI",
    "mutual_information": "MI",
    "expected_mutual_information": "EMI",
    "adjusted_mutual_information": "AMI",
    "normalized_mutual_information": "NMI",
    "variation_of_information": "VI",
    "normalized_variation_of_information": "NVI",
    "normalized_information_distance": "NID",
    "fowlkes_mallows": "FM",
    "bcubed": "BCubed",
    **{name: name.title() for name in ("rand", "jaccard", "mirkin", "hamming", "dice", "wallace")},
}
"""The names that papers use. Any other measure has its name in Python."""

FORMAL = var("the first"), var("the second")
"""The partitions of a definition. No parameter of a claim can have these names."""


def name_of(measure: Algorithm) -> str:
    """The name, then each option that is not the default. A user's is never taken for ours.

    >>> name_of(Algorithm(MEASURES["normalized_mutual_information"], ("max",)))
    'NMI_max'
    """
    function, name = measure.function, measure.function.__name__
    defaults = function.options if isinstance(function, Measure) else {}
    if isinstance(function, Measure) and not function.is_built_in:
        name = "measure" if name == "<lambda>" else name
        name = f"own_{name}" if _sounds_like_ours(name) else name
    else:
        name = SHORT_NAMES.get(name, name)
    settings = [*measure.arguments, *(x for key, x in measure.options if x != defaults.get(key))]
    suffixes = (str(x).replace("-", "minus ").replace("/", " over ") for x in settings)
    return re.sub(r"\W", "_", "_".join([name, *suffixes]), flags=re.ASCII)


def _sounds_like_ours(name: str) -> bool:
    built_in = (key for key, each in MEASURES.items() if each.is_built_in)
    ours = [*built_in, *SHORT_NAMES.values(), *functions.__all__, "h", "i"]
    return any(f"{name.lower()}_".startswith(f"{each.lower()}_") for each in ours)


def definition_of(call: Call) -> Term | None:
    """The value of the measure on `FORMAL`, wherever it has one."""
    function, arguments = call.measure.function, call.measure.arguments
    partitions = map(AnyPartition, FORMAL[: len(call.partitions)])
    tree = read(function, [*partitions, *arguments], dict(call.measure.options), for_proof=True)
    if isinstance(tree, Opaque):
        return None
    value = without_exits(tree)
    while value.op == "add" and not value.args[1:]:  # This is the mark of the call itself.
        value = value.args[0]
    return value
