"""A certificate as one file for Lean 4. The `.lean` files here are its fixed text.

Nothing here is trusted but the printing of the statement, which the reader of the file checks.
"""
