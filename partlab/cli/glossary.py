"""The papers' words and ours, each explained where a report first uses it."""

import re

_MEANINGS = {
    r"\bmeet\b|∧": "The meet P∧Q is the coarsest partition that refines both.",
    r"\bjoin\b|∨": "The join P∨Q is the finest partition that both refine.",
    r"lightest path|[Tt]he distance is": "A path merges two blocks, or splits one, at each step, "
    "and a step weighs the change in a function f. The distance is the weight of a lightest path.",
    r"modular\b": "f is supermodular if f(P∧Q) + f(P∨Q) ≥ f(P) + f(Q), and submodular if ≤.",
    r"= size|for size|\bs\(P": "The size s(P) counts the pairs of items that P joins.",
    r"\branks?\b": "The rank is n minus the number of blocks, |P|.",
    r"co-size": "The co-size counts the partitions into two blocks that P refines.",
    r"\batoms?\b": "An atom joins one pair of items, and no other.",
    r"\bcomplements?\b": "Complements have the singletons as their meet, and one block as join.",
    r"\bHD\b": "HD, the Hamming distance, counts the pairs that just one of two partitions joins.",
    r"\bMMD\b": "MMD, the maximum matching distance, counts the fewest items that must change "
    "their block to turn one partition into the other.",
    r"\bconsensus\b": "A consensus has the least total distance to the members of an instance.",
    r"\bI_P\b": "I_P, the indicator of P, is 1 on the pairs that P joins, and 0 on the others.",
    r"\bMI\b": "MI is the mutual information.",
    r"\bVI\b": "VI is the variation of information.",
    r"\bRI\b": "RI is the Rand index.",
    r"\bARI\b": "ARI is the adjusted Rand index.",
    r"\bS_\d": "S_k is the series summed to order k.",
    r"\bVar\(T\)": "T counts the pairs that both partitions join, when one is shuffled at random.",
    r"\bZ\b": "Z is the number of pairs that both join, as a z-score against chance.",
    r"head and tail|at the head": "The head is the large clusters, and the tail the small ones.",
    r"\bslips?\b": "A slip is an error in a proof or an aside, and not in a stated result.",
    r"\bedge cases?\b": "An edge case fails only at an extreme, or by a loose word.",
}


class Glossary:
    """The meanings that one report has not given yet."""

    def __init__(self) -> None:
        self._left = dict(_MEANINGS)

    def explain(self, *texts: str) -> list[str]:
        """One line on the words that are new in these texts, or none.

        >>> glossary = Glossary()
        >>> glossary.explain("MI ≤ log n"), glossary.explain("MI ≥ 0")
        (['[MI is the mutual information.]'], [])
        """
        used = [word for word in self._left if any(re.search(word, text) for text in texts)]
        return [f"[{' '.join(map(self._left.pop, used))}]"] if used else []
