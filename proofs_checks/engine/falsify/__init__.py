"""The search for a counterexample past the sizes that can be enumerated."""
