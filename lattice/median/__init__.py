"""The consensus, or median, of several partitions: the one with the least total distance.

The searches move atoms, merge, split and dissolve blocks, and restart from members. Under
`hamming`, VI and the matching distance, unless time ran out, no move of one atom improves the
answer by more than the floats' rounding. Under the last, that is checked while members × blocks³ is
below 2²⁸; past it, no move improves the answer under its own matchings.

The triangle inequality bounds the cost by the distances between members, paired off as far apart as
can be. VI's bound from single items helps most on posterior draws and noisy copies, and little on
members that differ by whole regions. It reaches a few thousand items, and is skipped when a sample
shows that it would not help.

Branch and cut adds violated triangle and 2-partition inequalities to a rough linear relaxation, and
recomputes the bound exactly from its duals, so rounding can weaken a bound but not falsify one.
Past 2,000 atoms only pairs that could disagree with the majority are examined. That needs (total
weight)·n² below 2⁶⁰, with the weights scaled to coprime integers; otherwise the triangle inequality
gives the bound.
"""

from lattice.median.agreement import *
from lattice.median.detour import *
from lattice.median.pairs.clique import *
from lattice.median.result import *
from lattice.median.solver import *
