"""Statements about partitions, and the evidence for them."""

import types
import typing

from proofs_checks.analyses.extreme_values import *
from proofs_checks.analyses.families import *
from proofs_checks.analyses.measure_order import *
from proofs_checks.analyses.measure_properties import *
from proofs_checks.analyses.sharp_bounds import *
from proofs_checks.analyses.sweeps import *
from proofs_checks.analyses.weight_properties import *
from proofs_checks.api import *
from proofs_checks.claims.domains import *
from proofs_checks.claims.evidence import *
from proofs_checks.claims.restrictions import *
from proofs_checks.claims.statements import *
from proofs_checks.claims.unknown_weights import *
from proofs_checks.results import display as display
from proofs_checks.results.verdict import *
from proofs_checks.results.verdict_tables import *
from proofs_checks.results.witness import *

if not typing.TYPE_CHECKING:
    # Without this, `import *` would let submodules such as `claims` shadow a user's own names.
    __all__ = [k for k, v in vars().items() if k[0] != "_" and not isinstance(v, types.ModuleType)]
