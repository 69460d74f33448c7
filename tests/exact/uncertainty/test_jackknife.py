import numpy as np
import pytest

import exact
from benchmarks.interval_coverage import SHARES, Design, coverage
from exact import Table, UndefinedError, confidence_interval, difference_interval, rank_runs
from tests.oracles.jackknife import standard_error

ITEMS = Design("items", 120, 2, 0.4).draw(np.random.default_rng(0))
BLOCKS = Design("blocks", 150, 40, 0.3).draw(np.random.default_rng(0))
SPARSE = Design("items", 400, 200, 0.6).draw(np.random.default_rng(0))
SETTINGS = [
    (exact.adjusted_rand, {}),
    (exact.fowlkes_mallows, {}),
    (exact.normalized_mutual_information, {"norm": "max"}),
    (exact.variation_of_information, {"base": 2}),
    (exact.purity, {}),
]


@pytest.mark.parametrize(("measure", "options"), SETTINGS, ids=str)
@pytest.mark.parametrize("leave_out", ["items", "blocks"])
@pytest.mark.parametrize("find", [confidence_interval, difference_interval])
def test_the_standard_error_is_the_jackknifes(find, leave_out, measure, options):
    def score(reference, a, b=None):
        value = float(measure(reference, a, **options))
        return value if b is None else value - score(reference, b)

    labels = (BLOCKS if leave_out == "blocks" else ITEMS)[: 2 + (find is difference_interval)]
    interval = find(measure, *labels, leave_out=leave_out, **options)
    expected = standard_error(score, labels, leave_out == "blocks")
    # Over items, a measure of pairs sheds what the jackknife counts twice.
    is_reduced = leave_out == "items" and measure in (exact.adjusted_rand, exact.fowlkes_mallows)
    assert interval.standard_error == pytest.approx(expected, rel=0.03 if is_reduced else 1e-9)
    assert interval.low < interval.value == score(*labels) < interval.high


@pytest.mark.parametrize("items", [75, 3000])
@pytest.mark.parametrize("norm", ["arithmetic", "geometric"])
def test_ami_without_each_block(items, norm):
    labels = Design("blocks", items, 25, 0.3).draw(np.random.default_rng(0))[:2]
    interval = confidence_interval("ami", *labels, leave_out="blocks", norm=norm)
    ami = exact.adjusted_mutual_information
    expected = standard_error(lambda *pair: float(ami(*pair, norm=norm)), labels, True)
    assert interval.standard_error == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("design", "name"),
    [
        (Design("items", 300, 4, 0.3), "normalized_mutual_information"),
        (Design("items", 400, 200, 0.3), "adjusted_rand"),
        (Design("blocks", 150, 50, 0.3), "adjusted_mutual_information"),
    ],
)
def test_intervals_cover(design, name):
    given, covered = coverage(design, name, 200, False, design.targets(name, 100)[0])
    assert given == 200 and 184 <= covered <= 196


@pytest.mark.parametrize(
    "design", [Design("items", 1000, 100, 0.02, skew=1.5), Design("items", 2000, 40, 0.1, skew=2)]
)
def test_intervals_allow_for_a_long_tail_of_rare_blocks(design):
    name = "normalized_mutual_information"
    given, covered = coverage(design, name, 100, False, design.targets(name, 0)[0])
    assert given > 30 and covered >= 0.95 * given


@pytest.mark.parametrize("design", SHARES.values(), ids=SHARES)
@pytest.mark.parametrize("name", ["adjusted_rand", "normalized_mutual_information"])
def test_intervals_cover_rare_classes_and_rare_errors(design, name):
    given, covered = coverage(design, name, 100, False, design.targets(name, 0)[0])
    assert given == 100 and covered >= 93


def test_intervals_cover_a_tie_for_the_best_match():
    design = SHARES["300 items, every best match tied"]
    assert coverage(design, "purity", 15, False, 3 / 7) == (15, 15)


def test_equal_partitions_allow_for_about_three_errors():
    interval = confidence_interval("matching_accuracy", Table([[500, 0], [0, 500]]))
    assert interval.high == 1 and 3 < 1000 * (1 - interval.low) < 3.7
    blocks = np.arange(1000) // 10
    assert 0.9 < confidence_interval("ari", blocks, blocks, leave_out="blocks").low < 0.97


def test_a_class_that_the_run_never_showed_is_allowed_for():
    assert confidence_interval("ari", Table([[998], [2]])).high > 0.72


def test_a_score_that_a_block_of_two_sways_has_an_interval_that_reaches_the_score_without_it():
    table = [[90, 10, 0], [10, 90, 0], [0, 0, 2]]
    interval = confidence_interval("renyi_contrast", Table(table))
    assert interval.low < float(exact.renyi_contrast(Table(table[:2])))


def test_a_score_that_hangs_on_one_item_may_be_anything():
    interval = confidence_interval("homogeneity", [1] + [0] * 119, ITEMS[1])
    assert (interval.low, interval.high) == (0, 1)


def test_a_tie_that_the_sample_happens_to_break_is_allowed_for():
    # A draw from a population whose two rows are each split evenly, so that its purity is 1/2.
    interval = confidence_interval("purity", Table([[87, 63], [63, 87]]))
    assert interval.low < 0.5 < interval.value - 2.5 * interval.standard_error


@pytest.mark.parametrize(
    ("name", "labels", "leave_out", "cause"),
    [
        ("nmi", SPARSE[:2], "items", "bias"),
        ("ami", SPARSE[:2], "items", "bias"),
        ("purity", SPARSE[:2], "items", "bias"),
        ("hamming", ITEMS[:2], "items", "number of items"),
        ("chi_squared", (Table([[53, 47], [47, 53]]),), "items", "number of items"),
        ("pair_z_score", (Table([[53, 47], [47, 53]]),), "items", "number of items"),
        ("ari", ITEMS[:2], "blocks", "15 reference blocks"),
        ("ari", ([0] * 100 + [*range(50)] * 2, [0, 1] * 100), "blocks", "weigh as 1"),
        ("ari", ([0, 0, 1], [0, 1, 1]), "items", "30 items"),
    ],
)
def test_an_interval_that_would_not_cover_is_refused(name, labels, leave_out, cause):
    with pytest.raises(UndefinedError, match=cause):
        confidence_interval(name, *labels, leave_out=leave_out)


@pytest.mark.parametrize("name", ["ari", "ami", "bcubed"])
def test_empty_rows_and_columns_are_no_blocks(name):
    table = Table.from_labels(*BLOCKS[:2])
    spaced = Table.from_cells({(2 * i + 1, 2 * j + 1): n for i, j, n in table.entries()})
    first, second = (confidence_interval(name, t, leave_out="blocks") for t in (table, spaced))
    assert (first.low, first.high) == pytest.approx((second.low, second.high))


def test_many_cells_are_left_out_in_groups():
    def unreadable(table):
        return exact.adjusted_rand(Table(table.counts))

    labels = Design("items", 3000, 16, 0.5).draw(np.random.default_rng(0))[:2]
    grouped, plain = (confidence_interval(m, *labels) for m in (exact.Measure(unreadable), "ari"))
    assert grouped.standard_error == pytest.approx(plain.standard_error, rel=0.15)


def test_no_shared_pair_still_allows_for_some():
    i = np.arange(2000)
    interval = confidence_interval("ari", i // 2, (i + 1) % 2000 // 2)
    assert interval.low < interval.value < 0 < interval.high < 0.01


def test_items_are_matched_by_name_and_may_be_ignored():
    truth, a, b = (dict(enumerate(labels.tolist())) for labels in ITEMS)
    a, b = dict(reversed(a.items())) | {"x": 0}, {"x": 1} | b
    found = difference_interval("ari", truth | {"x": 9}, a, b, ignore=9)
    assert found == difference_interval("ari", *ITEMS)


@pytest.mark.parametrize("bad", [{"level": 95}, {"leave_out": "rows"}, {"undefined": 0}, {"x": 1}])
def test_bad_options_are_refused(bad):
    with pytest.raises((ValueError, TypeError), match=next(iter(bad))):
        confidence_interval("ari", *ITEMS[:2], **bad)


def test_a_distance_ranks_upward_and_equal_runs_tie():
    truth, good, _ = ITEMS
    runs = {"poor": np.arange(120) % 2, "good": good, "renamed": 5 - good}
    ranked = rank_runs("vi", truth, runs)
    assert [(run.name, run.rank, run.may_be_best) for run in ranked] == [
        ("good", 1, True),
        ("renamed", 1, True),
        ("poor", 3, False),
    ]
    assert ranked[2].difference == difference_interval("vi", truth, runs["poor"], good, level=0.975)


def test_a_run_without_a_score_comes_last_with_the_cause():
    last = rank_runs("completeness", ITEMS[0], [[0] * 120, ITEMS[1]])[-1]
    assert (last.name, last.rank, last.may_be_best) == (0, None, None)
    assert "one block" in last.refusals[0]


def test_a_cause_that_refuses_both_intervals_of_a_run_is_given_once():
    last = rank_runs("hamming", ITEMS[0], ITEMS[1:])[-1]
    assert (last.interval, last.difference, len(last.refusals)) == (None, None, 1)
