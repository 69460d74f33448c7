"""A certificate as a theorem and its proof, for people. Each formula is a term until printed."""
