"""From a user's clusterings to the block numbers that `table/` counts.

Labels are taken from their `containers`, get their `numbering`, are put in one order (`encoding`),
and then lose or split the items that the keywords name (`selection`, `pairing`).
"""
