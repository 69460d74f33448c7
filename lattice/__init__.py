"""All partitions of n things: their order, their Hasse diagram and the paths through it."""

import types
import typing

from exact.table.enumeration import partitions as partitions
from exact.table.enumeration import shapes as shapes
from lattice import display as display
from lattice.fuzzy import *
from lattice.fuzzy.polytope import *
from lattice.median import *
from lattice.order.complementation import *
from lattice.order.covers import *
from lattice.order.fields import *
from lattice.order.hasse import *
from lattice.order.intervals import *
from lattice.order.inversion import *
from lattice.order.weights import *
from lattice.paths import as_terms as as_terms
from lattice.paths.lightest import *
from lattice.paths.normalisation import *
from lattice.paths.quotient import *
from lattice.pictures import *

if not typing.TYPE_CHECKING:
    # Without this, `import *` would let submodules such as `covers` shadow a user's own names.
    __all__ = [k for k, v in vars().items() if k[0] != "_" and not isinstance(v, types.ModuleType)]
