"""A certificate as one file for Lean 4. The `.lean` files here are its fixed text.

Only the printing of the statement is trusted here, and the reader of the file checks that.
"""
