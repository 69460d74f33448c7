"""Write the facts in docs/axioms.md as the checker declares them, each axiom with its argument."""

from pathlib import Path

from proofs_checks.certificates.checker.facts import AXIOMS, FACTS, LEMMAS

PAGE = Path(__file__).parent.parent / "docs" / "axioms.md"
START = "<!-- From here on, `python tools/axioms_page.py` writes this page. -->"

ARGUMENTS = {
    "Entropies": {
        "information": "This is I(s;t|u) ≥ 0 for the blocks of a random item: a mean of "
        "Kullback–Leibler divergences, each not negative by log z ≤ z − 1.",
        "power sums": "Take one block of u, with shares aᵢ, bⱼ and cᵢⱼ in s, t and both. Then "
        "Σaᵢˣ − Σcᵢⱼˣ = Σᵢ aᵢˣ(1 − Σⱼ(cᵢⱼ/aᵢ)ˣ). As aᵢˣ ≤ aᵢ and zˣ is convex, that is at most "
        "1 − Σbⱼˣ.",
        "entropy strict": "One of the two has a block that the other splits, and splitting a "
        "block raises the entropy.",
    },
    "Numbers of blocks": {
        "blocks strict": "The join is above both, and strictly above one.",
        "blocks modular": "In the graph with the blocks of s and t as vertices and the cells as "
        "edges, the blocks of the join are the components, and edges + components ≥ vertices.",
        "colourings monotone": "bᵏ rises with k.",
        "colourings strict": "The same, with “blocks strict”.",
        "colourings modular": "b to the number of blocks counts the colourings that are constant "
        "on each block. Those that suit both s and t suit the join, and those that suit either "
        "suit the meet.",
    },
    "Unknown weights": {
        "weight monotone": "The statement declares this of f; `rise` and `excess` are 1 for "
        "order-preserving and supermodular, and else −1.",
        "weight strict": "The join is above both, and strictly above one.",
        "weight modular": "This is declared too.",
    },
    "Sizes of blocks": {
        "largest monotone": "The largest block of s lies in a block of t.",
        "smallest monotone": "The smallest block of t holds a block of s.",
        "largest and the rest": "Each other block is at least the smallest.",
        "smallest and the rest": "Each other block is at most the largest.",
        "pairs in the largest": "These are the pairs of one block.",
        "largest meet": "The two blocks share so many items.",
        "block below the largest": "By definition.",
        "block above the smallest": "By definition.",
        "shape and pairs": "Each side depends on the block sizes alone.",
        "shape and entropy": "Likewise.",
        "shape and blocks": "Likewise.",
        "shape and largest": "Likewise.",
        "shape and smallest": "Likewise.",
        "nested blocks": "By the premise each pair in a block of the join is joined by s or by t. "
        "If s splits that block, then t joins all pairs across the split, and so the whole block. "
        "Hence on each block of the join one of the two is the join and the other the meet.",
        "nested entropy": "Likewise, as entropy is a sum over blocks.",
    },
    "Best cells and matchings": {
        "marked item": "`marked(u)` is 1 on one block of u, and else 0.",
        "marked block": "That block is at most the largest.",
        "marked cells": "It meets each block of s at most once.",
        "best cells": "Within each row, a block of u lies in one cell.",
        "best cells and the rest": "A row that the marked block misses still keeps an item.",
        "best matching": "A block of u lies in one cell within each column too.",
        "mean cell": "A mean is at most the maximum.",
        "mean matching": "Weights that add up to at most 1 in each row and column are a mixture "
        "of matchings, by Birkhoff's theorem.",
        "even matching": "Likewise, with the weight 1/y.",
        "overlap": "Each term is at most its block of s.",
    },
    "Sums over cells": {
        "empty cell": "The row and the column of an empty cell share no item.",
        "finer rows": "In each column, a²/b + c²/d ≥ (a + c)²/(b + d).",
        "finer rows by columns": "Likewise.",
        "cauchy schwarz": "Let S, T and U average a function of the items over the blocks of s, t "
        "and u. The sum over the cells of s and t is the trace of ST, an inner product, and that "
        "of SS is `blocks(s)`. This is the inequality for S − T and U − T.",
        "gram": "The Gram determinant of S, T and U, each less the average over all items, is not "
        "negative.",
    },
    "Numbers": {
        "whole": "No whole number lies between 0 and 1. `whole(x)` means that x is a polynomial "
        "in counts that is whole at 0, 1, …, its degree in each, and so everywhere.",
        "floor below": "⌊z⌋ ≤ z.",
        "floor above": "⌊z⌋ > z − 1.",
        "log": "The logarithm is concave, so it lies below its tangent at 1.",
        "log strict": "It touches that tangent only at 1.",
        "exp": "The exponential lies above its tangent at 0.",
        "bernoulli": "bˣ is convex in x, so outside (0, 1) it lies above its chord from 0 to 1.",
        "binomial": "These are the first terms of (1 + (b − 1))ˣ, and the others are not negative.",
        "convex power": "xᶻ lies above its tangent at y.",
        "concave power": "For these z it lies below.",
        "acos monotone": "The cosine falls on [0, π].",
        "acos strict": "It does so strictly.",
        "angles": "With α, β, γ the three arccosines, the premise is (cos α − cos β cos γ)² ≤ "
        "sin²β sin²γ. So cos α ≥ cos(β + γ), which gives α ≤ β + γ if that is at most π; "
        "otherwise it is plain.",
    },
}


def entry(name: str, argument: str = "") -> str:
    """A fact as an item of a list."""
    fact = FACTS[name]
    premise = "" if fact.premise == "True" else f"If `{fact.premise}`, then "
    return f"- **{name}**. {premise}`{fact.conclusion}`. {argument}".rstrip()


def page() -> str:
    """The written part as it stands, then the axioms by subject, and the lemmas."""
    if unargued := AXIOMS.keys() ^ {name for group in ARGUMENTS.values() for name in group}:
        raise SystemExit(f"ARGUMENTS and the checker's axioms differ in {sorted(unargued)}")
    lines = [PAGE.read_text(encoding="utf-8").partition(START)[0] + START]
    for subject, group in ARGUMENTS.items():
        lines += ["", f"## {subject}", "", *(entry(*item) for item in group.items())]
    lines += ["", "## Lemmas", "", *map(entry, LEMMAS), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
