"""The search for a counterexample past the sizes that can be enumerated.

It walks over the joint table of the partitions, lowering the slack of one comparison at a time. A
step moves items, scales cells, merges blocks or takes a direct sum. Some walks start where the
proof failed, and all stay within the domain and the claim's `limit`, steered toward its
assumptions. It also lists, size by size, single shapes, tuples of whole numbers, and to about n =
30 the pairs of shapes that meet a claim's equations. Splits and merges of a measure get an effort
of 0.2 at least.

A readable claim costs the same at any n. For an opaque one the sizes rise gradually, and stop where
one case takes a tenth of the effort. A case is charged for its size, for each pass of the user's
loops, and for its null models and exact tests. Steps cannot count other work inside a library, so
there the clock ends the search, and runs can differ. A case that runs away is interrupted, but one
call of compiled code runs to its end, and then no case as large is tried again.
"""
