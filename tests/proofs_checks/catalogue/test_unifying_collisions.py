from fractions import Fraction

import mpmath
import pytest

import exact
from exact import Partition, Table, UndecidedError, log
from exact.numbers import ball, working_precision
from proofs_checks import check
from proofs_checks.catalogue import catalogue, correction_of, select
from proofs_checks.catalogue.unifying import brute, curvature
from proofs_checks.catalogue.unifying import section2_background as background
from proofs_checks.catalogue.unifying import section3_independence as independence
from proofs_checks.catalogue.unifying import section4_1_mutual_information as information
from proofs_checks.catalogue.unifying import section4_2_rand as pairs
from proofs_checks.catalogue.unifying import section5_1_renyi as renyi
from proofs_checks.catalogue.unifying import section5_2_estimators as estimators
from proofs_checks.catalogue.unifying import section5_3_structure as structure
from proofs_checks.catalogue.unifying import section6_walks as walks
from proofs_checks.catalogue.unifying import section8_discussion as discussion
from proofs_checks.catalogue.unifying.collisions import has_constant_contrast, sizes_of
from tests.oracles import unifying as oracle

UNEVEN = [[3, 1, 0], [1, 2, 4]]
SMALLEST_WITNESS = {
    "cubic_sign": 7,
    "renyi_limit": 2,
    "independence.distinct": 6,
    "independence.converse": 6,
    "extrapolation": 2,
    "bias": 3,
    "bias.quartets": 5,
    "smoothing": 4,
    "centred": 2,
    "centred.distinct": 4,
    "positive_baseline": 1,
    "walk": 2,
    "pagerank": 1,
    "unit_scale": 4,
    "quadratic": 2,
}
# A true claim, and a function that it must depend on.
DEPENDENCIES = [
    ("entropies", background, "variation_of_information"),
    ("pair_counts", background, "fowlkes_mallows"),
    ("expected_pairs", background, "null_mean"),
    ("expected_pairs.counted", background, "mean"),
    ("ari_probability", background, "adjusted_rand"),
    ("ari_probability", background, "eq7"),
    ("ari_probability.counted", background, "mean"),
    ("pair_counts.counted", background, "sorted_pairs"),
    ("residuals", independence, "residual_matrix"),
    ("residuals", independence, "eq6"),
    ("pair_table", independence, "eq7"),
    ("pair_table.counted", independence, "pair_residuals"),
    ("pair_shares", independence, "share_of_joined_pairs"),
    ("power_series", information, "coefficient"),
    ("eq10.pearson", information, "chi_squared"),
    ("eq12.baseline", pairs, "eq12_terms"),
    ("eq12.terms", pairs, "eq12_terms"),
    ("collisions", renyi, "collision"),
    ("renyi_limit.corrected", renyi, "limit_of_contrast"),
    ("renyi_limit.entropy", renyi, "limit_of_renyi_entropy"),
    ("independence", renyi, "contrast"),
    ("independence", renyi, "renyi_contrast"),
    ("renyi_limit.estimators", estimators, "estimator"),
    ("estimators", estimators, "tuple_information"),
    ("renyi_limit.general", estimators, "general_weights"),
    ("bias.corrected", estimators, "estimator"),
    ("unbiased", estimators, "mean"),
    ("centred.corrected", structure, "null_mean"),
    ("centred.corrected.counted", structure, "mean"),
    ("centred.adjusted", structure, "adjusted_mutual_information"),
    ("positive_baseline.corrected", structure, "mutual_information"),
    ("positive_baseline.corrected.counted", structure, "mutual_information"),
    ("entropy_bias", structure, "mean"),
    ("walk.corrected", walks, "collision_probability"),
    ("walk.closed", discussion, "collision_probability"),
    ("pagerank.corrected", walks, "mass_on_own_block"),
    ("pagerank.element_centric", walks, "overlap_formula"),
    ("pagerank.element_centric", walks, "element_centric"),
]


def named(name):
    return catalogue()[f"unifying.{name}"]


def values_at_witness(name):
    return check(named(name)).witness.values


def off_by_one(value):
    return list(map(off_by_one, value)) if isinstance(value, list | tuple) else value + 1


@pytest.mark.parametrize(("name", "n"), SMALLEST_WITNESS.items())
def test_false_claims_fail_first_where_expected(name, n):
    verdict = check(named(name))
    assert (verdict.status, verdict.n, verdict.as_expected) == ("refuted", n, True)


@pytest.mark.parametrize(("name", "module", "function"), DEPENDENCIES)
def test_true_claims_hold_until_a_formula_is_changed(monkeypatch, name, module, function):
    assert check(named(name), n=4).status in ("holds", "proved")
    right = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *x, **y: off_by_one(right(*x, **y)))
    assert check(named(name), n=4).status == "refuted"


def test_only_the_independent_table_has_most_entropy(monkeypatch):
    assert check(named("maximum_entropy"), n=4).status == "holds"
    monkeypatch.setattr(independence, "is_independent", lambda table: table.rows.blocks == 1)
    assert check(named("maximum_entropy"), n=4).status == "refuted"


def test_every_claim_has_a_place_and_every_correction_is_expected_to_be_true():
    for claim in select(["unifying."]):
        assert claim.place.startswith("Section")
        assert not claim.corrected_by or correction_of(claim)
        assert not correction_of(claim) or correction_of(claim).refuted_at is None


def test_witnesses_show_the_exact_values():
    assert list(values_at_witness("renyi_limit").values()) == [-log(2), log(2)]
    assert list(values_at_witness("smoothing").values()) == [1, Fraction(2355626, 2302901)]
    assert list(values_at_witness("walk").values()) == [1, Fraction(1, 2)]
    assert list(values_at_witness("pagerank").values()) == [1 - Fraction(9, 10) ** 3, 1]
    assert values_at_witness("unit_scale")["I⁽²⁾"] == log(Fraction(24, 25))
    centre = log(2) / 4 + 3 * log(Fraction(2, 3)) / 4
    assert values_at_witness("centred.distinct")["the mean of I⁽ᵏ⁾"] == centre


def quartets_are_worse(rows):
    mi = oracle.mutual_information(rows)
    return abs(mi - oracle.estimator(rows, 4)) > abs(mi - oracle.estimator(rows, 3)) + 1e-9


def is_dependent_without_contrast(rows):
    return abs(oracle.contrast(rows, 2)) < 1e-9 < oracle.mutual_information(rows)


@pytest.mark.parametrize(
    ("name", "fails"),
    [
        ("bias.quartets", quartets_are_worse),
        ("independence.converse", is_dependent_without_contrast),
    ],
)
def test_smallest_sizes_agree_with_a_separate_search(name, fails):
    smallest = next(n for n in range(1, 7) if any(map(fails, oracle.tables(n))))
    assert smallest == SMALLEST_WITNESS[name]


@pytest.mark.parametrize("rows", [UNEVEN, [[2, 0], [0, 1]], [[5, 1], [1, 0]]])
def test_curvature_and_its_bounds_match_numerical_differentiation(rows):
    sizes = sizes_of(Table(rows))
    lowest, highest = curvature.bounds(sizes)
    for alpha in Fraction(101, 100), Fraction(3, 2), Fraction(3):
        with mpmath.workdps(40), working_precision(96):
            at = mpmath.mpf(alpha.numerator) / alpha.denominator
            expected = float(mpmath.diff(lambda x: oracle.contrast(rows, x), at, 2))
            assert float(curvature.second_derivative(sizes, alpha)) == pytest.approx(expected)
        assert lowest < expected < highest


def test_curvature_is_undecided_between_the_values_seen_and_the_bounds():
    sizes = sizes_of(Table([[2, 0], [0, 1]]))
    lowest, highest = curvature.bounds(sizes)
    assert curvature.attains(sizes, Fraction(-1, 100))
    assert not curvature.attains(sizes, highest + Fraction(1, 10**9))
    with pytest.raises(UndecidedError):
        curvature.attains(sizes, lowest)


def test_a_constant_contrast_is_recognised():
    for rows in oracle.tables(5) | {((2, 2, 0, 0), (1, 1, 0, 0), (0, 0, 2, 2), (0, 0, 1, 1))}:
        values = [oracle.contrast(rows, alpha) for alpha in (0.5, 2, 3, 7)]
        assert has_constant_contrast(sizes_of(Table(rows))) == (max(values) - min(values) < 1e-9)


def test_the_limit_matches_the_contrast_near_one():
    with mpmath.workdps(60):
        near = float(oracle.contrast(UNEVEN, 1 + mpmath.mpf(10) ** -25))
    assert float(renyi.limit_of_contrast(*Table(UNEVEN).partitions())) == pytest.approx(near)


def test_the_terms_of_the_pair_estimator_match_numerical_differentiation():
    _, a, b = oracle.shares(UNEVEN)

    def along_the_line(t):
        moved = [
            [(1 - t) * p * q + t * count / 11 for count, q in zip(row, b, strict=True)]
            for row, p in zip(UNEVEN, a, strict=True)
        ]
        return -oracle.contrast(moved, 2)

    found = discussion.pair_estimator_coefficients(Table(UNEVEN))
    expected = mpmath.taylor(along_the_line, 0, 2)[1:]
    assert list(map(float, found)) == pytest.approx(list(map(float, expected)))


def test_convergence_is_undecided_with_its_evidence():
    verdict = check(named("convergence"))
    assert (verdict.status, verdict.as_expected) == ("undecided", True)
    assert "MI ≈ 2.16, but I⁽³⁰⁰⁰⁾ ≈ -15.8 and I⁽⁶⁰⁰⁰⁾ ≈ 69.2" in verdict.reason


def test_high_orders_match_the_library():
    p = Partition.from_shape(structure.ONE_PAIR)
    orders = (2, 3, 50)
    for k, found in zip(orders, structure.estimators_against_itself(p.shape, orders), strict=True):
        with working_precision(200):
            assert abs(found - ball(exact.tuple_information(p, p, order=k))) < 1e-20


def test_the_zero_belongs_to_its_shape(monkeypatch):
    assert check(named("convergence.zero")).status == "proved"
    monkeypatch.setattr(structure, "ONE_PAIR", (2, *[1] * 7))
    assert check(named("convergence.zero")).status == "refuted"


def test_shuffling_gives_the_librarys_null_distribution():
    a, b = (3, 2, 1), (4, 2)
    law = {exact.mutual_information(table): chance for table, chance in brute.permuted(a, b)}
    partitions = map(Partition.from_shape, (a, b))
    assert law == exact.null_distribution(exact.mutual_information, *partitions)


def test_smoothing_is_the_librarys():
    table = Table(UNEVEN)
    options = {"replacement": False, "smoothing": estimators.SMOOTHING}
    assert estimators.smoothed([3, 1, 0, 1, 2, 4]) == exact.collision_probability(table, **options)
