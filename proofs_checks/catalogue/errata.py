"""The distinct false results of the documents, and what follows from each.

The verdicts are computed elsewhere. What is written here is the reading of the documents.
"""

from dataclasses import replace
from typing import NamedTuple

from proofs_checks.claims.statements import Claim
from proofs_checks.engine.evaluation import replay
from proofs_checks.results.witness import Witness


class FalseResult(NamedTuple):
    """One error, however many statements carry it."""

    title: str
    claims: tuple[str, ...]
    """The ids of the statement and of its variants. The first shows the error best."""
    cause: str
    depends: str
    """What else in the document rests on it."""
    survives: str
    standing: tuple[str, ...] = ()
    """The ids of the true claims that back `survives`, besides the corrections."""


def example_of(claim: Claim) -> Witness | None:
    """The telling counterexample that a claim names, replayed. It raises if the claim passes there.

    >>> from proofs_checks.catalogue import catalogue
    >>> example_of(catalogue()["unifying.walk"]).values["the collision probability"]
    Fraction(7, 18)
    """
    if claim.example is None:
        return None
    # The arguments say it all, and the partitions of a large table would fill a page.
    return replace(replay(claim, claim.example), partitions=())


FALSE_RESULTS = (
    FalseResult(
        "Proposition 10: a lightest path need not visit the meet or the join",
        ("paths.prop10", "paths.prop10.some_path"),
        cause="""The proof takes every path between two incomparable partitions to visit one that is
        comparable with both (`paths.prop10.comparable_vertex`). A path can instead zigzag between
        the levels. Under size, rank and both entropies such a path can tie with the lightest. Under
        an f that is neither supermodular nor submodular, it can be lighter than any through the
        meet or the join.""",
        depends="""The printed proofs of Propositions 11, 12, 15 and 16 compare only the routes
        through the meet and the join, and so rest on it. The abstract repeats it for supermodular
        and submodular weights, where "some" in place of "any" makes it true.""",
        survives="""Propositions 11, 12, 15 and 16 themselves, all of Table 3, and both worked
        examples. They follow from another argument: each closed form is 0 from P to P, is attained
        by two chains, and changes along an edge by no more than the edge's weight.""",
        standing=(
            "paths.prop11.all_weights",
            "paths.prop12.all_weights",
            "paths.prop15",
            "paths.prop16",
            "paths.prop10.cosize",
        ),
    ),
    FalseResult(
        "Proposition 24: the meet need not be a consensus",
        (
            "paths.prop24",
            "paths.prop24.logical_entropy",
            "paths.prop24.rank",
            "paths.prop24.cosize",
            "paths.prop24.meet_or_join",
        ),
        cause="""The induction lets the meet of m members stand in for all of them, with the weight
        of one (`paths.prop24.induction`). But a pair that most members join is worth joining, even
        though the meet separates it.""",
        depends="""The exact solution of the consensus problem that Sections 1 and 8 announce, for
        all four distances, and the minimum of D_I at the meet (`paths.detour.minimum`). Nothing
        outside that appendix uses it.""",
        survives="""The case of two members, the lower bound from pairs of members, both forms of
        D_I and its value at the meet, and the strong patterns.""",
        standing=(
            "paths.prop24.below_join",
            "paths.consensus_bound",
            "paths.detour",
            "paths.detour.at_meet",
            "paths.strong_patterns",
        ),
    ),
    FalseResult(
        "Proposition 5: the MMD between complements can exceed the larger rank",
        ("paths.prop5",),
        cause="""The proof takes every block of the partition with fewer blocks to be matched. Two
        blocks that meet only one and the same block of the other partition cannot both be.""",
        depends="""The remark in Section 4 that MMD sees two complements only through their numbers
        of blocks (`paths.prop5.cardinalities`). No later proof uses it.""",
        survives="""The formula as a lower bound, and both values of MMD in the example. MMD still
        fails to tell apart the example's two complements, which HD and VI do.""",
        standing=("paths.section4_example.rest",),
    ),
    FalseResult(
        "Proposition 6: the upper bound on HD between complements is too low",
        ("paths.prop6",),
        cause="""The proof bounds the size of a complement that is the join of |P| − 1 atoms. A
        complement of a partition that is not modular can need more atoms, and be larger.""",
        depends="""The proof of Proposition 8 places the farthest complements among the modular
        ones (`paths.prop8.maximisers`).""",
        survives="""The lower bound and its condition, and as far as we checked, Propositions 7
        and 8 as stated. A modular complement at the printed upper bound always exists.""",
        standing=(
            "paths.prop6.lower_bound",
            "paths.prop6.lower",
            "paths.prop6.attained",
            "paths.prop7",
            "paths.prop8",
        ),
    ),
    FalseResult(
        "Definition 23: one step of the formula does not reach the join",
        ("paths.def23.symmetric", "paths.def23"),
        cause="""The formula links two items through at most one other. The join links them through
        a chain of any length.""",
        depends="""The join of fuzzy partitions, which is defined by the same formula and can leave
        the polytope (`paths.def23.fuzzy`). No proposition uses it.""",
        survives="The order and the meet of fuzzy partitions, and Propositions 18 and 20 to 22.",
        standing=("paths.fuzzy_order", "paths.prop20", "paths.prop21", "paths.prop22"),
    ),
    FalseResult(
        "Equation 9: the series for mutual information can diverge",
        ("unifying.eq9",),
        cause="""The series of (1 + ε)·log(1 + ε) diverges for ε > 1, that is, in any cell with more
        than twice its expected share. The paper notes the radius and appeals to analytic
        continuation, which extends the function but not the sum. Perfect agreement on three or more
        clusters always has such a cell. The second table above is the last of the paper's
        Figure 2A.""",
        depends="""The description of Eq 9 as an exact decomposition, and the statement in Section
        IV.3 that a large ε slows convergence, where any ε above 1 prevents it. The paper
        itself advises against going past the cubic term, and its figures do not sum the
        series.""",
        survives="""Eq 8, every coefficient, and Eqs 10 and 11 as approximations for modest ε, which
        is how the paper uses them. Eq 12 and Section V do not use the series.""",
        standing=(
            "unifying.eq9.figures",
            "unifying.eq8",
            "unifying.eq9.coefficients",
            "unifying.eq10",
            "unifying.eq11",
        ),
    ),
    FalseResult(
        "Section VI: a walk on the affinity graph does not give collision probabilities",
        ("unifying.walk", "unifying.pagerank"),
        cause="""As the same sentence says, the walk never leaves its block. So its chance of
        staying is 1, whatever the partition.""",
        depends="""The reduction of truncated PageRank to the hierarchy of k-tuple collisions, and
        the reading of element-centric similarity as a geometric mixture of those, in Sections VI
        and VIII. Sections IV, V and VII do not use it.""",
        survives="""The link between collisions and closed walks in Section VIII. Element-centric
        similarity does have a closed form on the contingency table.""",
        standing=("unifying.walk.closed", "unifying.pagerank.element_centric"),
    ),
    FalseResult(
        "The variance of the number of shared pairs",
        ("serp.variance", "serp.algorithm.variance"),
        cause="""E[T²] has a term for each way in which two pairs can meet: they are the same, share
        an item, or are disjoint. The printed first term lacks a division by N(N − 1), the second
        is 4 times too large, and the third counts only the disjoint pairs that lie in one cluster,
        each 4 times.""",
        depends="""Step 7 of the algorithm, and every Z. The printed variance is so large that no Z
        would be significant.""",
        survives="The law, mean and variance of a cell, the mean of T, and steps 1 to 6.",
        standing=("serp.variance.small_z", "serp.cell", "serp.mean", "serp.algorithm.mean"),
    ),
    FalseResult(
        "The guarantee that false pairs cost the same in head and tail",
        ("serp.invariance", "serp.invariance.printed_variance"),
        cause="""The variance depends on the candidate's cluster sizes, and so on where its false
        pairs lie. The article does not define the penalty; we take its own Z, with the true
        variance and with the printed one.""",
        depends="The closing guarantee, and the word skew-invariant in the algorithm's name.",
        survives="The numerator of Z does have this invariance.",
        standing=("serp.invariance.numerator",),
    ),
    FalseResult(
        "The bias against the tail is not there for ARI",
        ("serp.pair_bias",),
        cause="""ARI depends on the numbers of pairs alone, so it cannot see where they lie. The
        sentence names no measure. This entry concerns ARI, and no other that is corrected for
        chance.""",
        depends="Part of the motive for the score Z. No formula uses it.",
        survives="""One false merge does cost more at the head, because it makes more false pairs.
        The variances of the cells scale as the article says, and AMI behaves as it says on our
        example.""",
        standing=("serp.pair_bias.ami", "serp.head_merge", "serp.cell_scaling"),
    ),
)
