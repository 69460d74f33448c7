"""Two partitions: what they are, and every number that compares them, exactly."""

import types
import typing

from exact import display as display
from exact import forking as forking
from exact.errors import *
from exact.measures import *
from exact.measures.all_pairs import *
from exact.null import *
from exact.null.adjusted_measures import *
from exact.numbers import *
from exact.overlapping import *
from exact.series.expansion import *
from exact.table.contingency import *
from exact.table.grids import *
from exact.table.partition import *
from exact.uncertainty import *

if not typing.TYPE_CHECKING:
    # Without this, `import *` would let submodules such as `covers` shadow a user's own names.
    __all__ = [k for k, v in vars().items() if k[0] != "_" and not isinstance(v, types.ModuleType)]
