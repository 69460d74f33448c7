"""A claim that was read, evaluated exactly on all the cases of a task at once.

Each quantity has exact values, to which the cases refer by number. A comparison is settled in
doubles only if a rigorous bound on their error is smaller than the gap. Ties between sums are
proved as integer vectors, and each other distinct near-tie is decided once in exact arithmetic. The
predicate itself is called on each case that the arrays find false or cannot evaluate, and on the
first cases of each task. If it ever contradicts them, that task is run case by case.

Some claims are slower. One on a single partition, shape or n takes a call for each case, and so,
past n = 10, does one whose domain lists its cases. AMI takes a mean for each two shapes, another
algorithm on block sizes a call for each three, and `pair_sets_index`,
`normalized_clustering_accuracy` or a path distance to a meet or join a call for each orbit.
"""
