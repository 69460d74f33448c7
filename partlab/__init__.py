"""From clusterings to a paper's table and figures; and the command.

>>> import partlab
>>> scores = partlab.compare([0, 0, 1, 1], {"k2": [0, 0, 1, 1], "k3": [0, 0, 1, 2]}, "ari")
>>> scores.to_pandas()["ari"].round(3).to_dict()
{'k2': 1.0, 'k3': 0.571}
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"
__all__ = ["Scores", "compare", "draw_similarity", "draw_table", "draw_tree"]

# The names are imported when they are first used, so that the command starts at once.
_HOMES = {
    "Scores": "partlab.scores",
    "compare": "partlab.comparison",
    "draw_similarity": "lattice.pictures.similarity",
    "draw_table": "lattice.pictures.counts",
    "draw_tree": "lattice.pictures.tree",
}

if TYPE_CHECKING:
    from lattice.pictures.counts import draw_table
    from lattice.pictures.similarity import draw_similarity
    from lattice.pictures.tree import draw_tree
    from partlab.comparison import compare
    from partlab.scores import Scores
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'partlab' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__():
        return [*globals(), *__all__]
