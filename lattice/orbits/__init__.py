"""Pairs of partitions up to relabelling.

Tables are told apart by a key that relabelling cannot change. The number of keys found for each
shape must equal Burnside's count, which proves that no two orbits share one.
"""
