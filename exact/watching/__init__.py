"""Calling a user's code as a probed copy, which goes on only with values known to be exact."""
