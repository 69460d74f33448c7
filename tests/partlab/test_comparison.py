import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import exact
import partlab

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.integers(4, size=600)


def redrawn(share, label=None):
    fresh = RANDOM.integers(4, size=600) if label is None else label
    return np.where(RANDOM.random(600) < share, fresh, TRUTH)


RUNS = {"poor": redrawn(0.6), "good": redrawn(0.1), "close": redrawn(0.11)}
NOISY = {f"eps {k}": redrawn(k / 20, -1) for k in range(4, 9)}


@pytest.mark.parametrize("runs", [RUNS, pd.DataFrame(RUNS), list(RUNS.values())], ids=type)
def test_the_frame_has_each_runs_score_and_interval(runs):
    frame = partlab.compare(TRUTH, runs, ["ARI", exact.purity]).to_pandas()
    assert list(frame) == ["ARI", "ARI_low", "ARI_high", "purity", "purity_low", "purity_high"]
    assert list(frame.index) == ([0, 1, 2] if isinstance(runs, list) else list(RUNS))
    assert set(frame.dtypes) == {np.dtype(float)}
    for row, run in zip(frame.to_numpy(), RUNS.values(), strict=True):
        found = exact.confidence_interval("ari", TRUTH, run)
        assert row[:3].tolist() == [float(exact.adjusted_rand(TRUTH, run)), found.low, found.high]


def test_the_runs_that_may_be_best_are_marked_in_every_form():
    scores = partlab.compare(TRUTH, RUNS, ["ari", "vi"])
    assert scores.may_be_best("ari") == scores.may_be_best("vi") == ["good", "close"]
    assert scores.to_latex().count(r"\textbf") == scores.to_markdown().count("**") / 2 == 4
    assert scores._repr_html_().count("] *") == 4


def test_options_go_to_the_measures_that_take_them():
    scores = partlab.compare(TRUTH, RUNS, ["ari", "nmi", "vi"], norm="max", base=2)
    run = RUNS["good"]
    nmi = exact.normalized_mutual_information(TRUTH, run, norm="max")
    assert scores["good", "nmi"].ranked.value == nmi
    assert scores["good", "vi"].ranked.value == exact.variation_of_information(TRUTH, run, base=2)
    with pytest.raises(TypeError, match="nosie"):
        partlab.compare(TRUTH, RUNS, nosie=-1)


def test_a_column_may_have_its_own_heading_and_options():
    measures = {"as a cluster": "ari", "as noise": partial(exact.adjusted_rand, noise=-1)}
    run = NOISY["eps 4"]
    scores = partlab.compare(TRUTH, run, measures)
    assert scores[0, "as a cluster"].ranked.value == exact.adjusted_rand(TRUTH, run)
    assert scores[0, "as noise"].ranked.value == exact.adjusted_rand(TRUTH, run, noise=-1)
    with pytest.raises(TypeError, match="sample_weight"):
        partlab.compare(TRUTH, run, partial(exact.purity, sample_weight=TRUTH))


@pytest.mark.parametrize(
    "run", [[5, 5, 6], {2: "y", 0: "x", 1: "x"}, [{2}, {0, 1}], iter([{2}, {0, 1}])], ids=type
)
def test_one_run_needs_no_list(run):
    assert partlab.compare([0, 0, 1], run, "ari").to_pandas()["ari"].tolist() == [1]


def test_stability_takes_data_sets_but_does_not_take_blocks_for_runs():
    scores = partlab.compare({"x": RUNS, "y": pd.DataFrame(NOISY)}, measures="ari")
    assert scores["y", "eps 4", "ari"] == partlab.compare(NOISY, measures="ari")["eps 4", "ari"]
    with pytest.raises(TypeError, match="set"):
        partlab.compare({"a": [[0, 1], [2, 3]], "b": [[0, 2], [1, 3]]})
    with pytest.raises(TypeError, match="reference"):
        partlab.compare(NOISY, ignore=-1)


def test_clusters_with_their_members_are_not_taken_for_data_sets():
    a, b = {"x": [0, 1, 2], "y": [3, 4, 5]}, {"x": [0, 1, 3], "y": [2, 4, 5]}
    for arguments in [{"first": a, "second": b}], [a, b]:
        with pytest.raises(TypeError, match="may be the members of each cluster"):
            partlab.compare(*arguments)


def test_a_function_of_two_labellings_is_told_from_a_measure():
    with pytest.raises(TypeError, match="needs 'found', but a measure gets only a Table"):
        partlab.compare([0, 1], [[0, 0]], lambda truth, found: 1)


def test_an_interval_in_bits_is_that_in_nats_rescaled():
    nats, bits = (partlab.compare(TRUTH, RUNS, ["vi", "mi"], base=b).to_pandas() for b in (None, 2))
    assert bits.to_numpy() * np.log(2) == pytest.approx(nats.to_numpy())


def test_several_data_sets_are_each_ranked_alone():
    references = {"whole": TRUTH, "half": TRUTH[:300]}
    scores = partlab.compare(references, {"half": {"x": RUNS["poor"][:300]}, "whole": RUNS}, "ari")
    assert scores.may_be_best("ari") == [("whole", "good"), ("whole", "close"), ("half", "x")]
    expected = exact.adjusted_rand(TRUTH[:300], RUNS["poor"][:300])
    assert scores.to_pandas().loc[("half", "x"), "ari"] == float(expected)


def test_a_mapping_of_labels_is_one_reference_even_if_runs_have_its_keys():
    scores = partlab.compare({0: "a", 1: "a", 2: "b"}, {0: [5, 5, 6], 1: [5, 6, 6]}, "ri")
    assert scores.to_pandas()["ri"].tolist() == [1, 1 / 3]


def test_stability_is_the_mean_against_the_others():
    score = partlab.compare(RUNS, measures="ari")["poor", "ari"]
    values = [float(exact.adjusted_rand(RUNS["poor"], RUNS[name])) for name in ("good", "close")]
    assert (score.value, score.low, score.high) == (sum(values) / 2, min(values), max(values))


def test_a_refused_interval_is_one_footnote_whose_advice_works():
    scores = partlab.compare(TRUTH, NOISY, ["ari", "nmi", "ami"], noise=-1)
    assert str(scores).count("No interval") == 1 and "ARI has no such bias" in str(scores)
    frame = scores.to_pandas()
    assert frame["ari_low"].notna().all() and frame["ami_low"].isna().all()
    assert scores.may_be_best("ami") == list(NOISY)
    many = np.arange(600) % 30
    runs = [np.where(run == -1, -1, many) for run in NOISY.values()]
    assert "leave_out='blocks'" in str(partlab.compare(many, runs, "ami", noise=-1))
    by_blocks = partlab.compare(many, runs, "ami", noise=-1, leave_out="blocks")
    assert by_blocks.to_pandas().notna().all(axis=None)


def test_covers_are_scored_without_intervals():
    covers = [[{0, 1}, {1, 2}], iter([{0, 1, 2}])]
    frame = partlab.compare([0, 0, 1], covers, "omega").to_pandas()
    assert frame["omega"].tolist() == [0.4, 0] and frame["omega_low"].isna().all()


def test_names_stay_text():
    scores = partlab.compare(TRUTH, {"[<b>$x_1|\x1b": TRUTH}, "ari")
    assert r"{}[\textless{}b\textgreater{}\$x\_1\textbar{}" in scores.to_latex()
    assert r"\[&lt;b&gt;\$x_1\|" in scores.to_markdown()
    assert "<b>" not in scores._repr_html_() and "\x1b" not in repr(scores)


def test_a_run_that_does_not_fit_is_named():
    with pytest.raises(ValueError, match="'short': unequal lengths"):
        partlab.compare(TRUTH, {"short": TRUTH[:-1]})


def test_the_table_of_counts_has_a_best_matching_on_its_diagonal_and_noise_last():
    a = pd.Series(list("aaabbbbcc"), name="truth")
    ax = partlab.draw_table(a, [7, 7, 5, -1, -1, -1, 3, 5, 5], noise=-1).axes[0]
    assert [name.get_text() for name in ax.get_xticklabels()] == ["7", "3", "5", "-1"]
    counts = {text.get_position()[::-1]: text.get_text() for text in ax.texts}
    assert counts == {(0, 0): "2", (0, 2): "1", (1, 1): "1", (1, 3): "3", (2, 2): "2"}
    assert ax.get_ylabel() == "truth"


def test_the_table_of_counts_orders_numbers_in_text_as_numbers():
    ax = partlab.draw_table(["c10", "c2", "c1"], [0, 1, 2]).axes[0]
    assert [name.get_text() for name in ax.get_yticklabels()] == ["c1", "c2", "c10"]


@pytest.mark.parametrize("draw", ["draw_tree", "draw_similarity"])
def test_a_figure_names_the_run_that_does_not_fit(draw):
    with pytest.raises(ValueError, match="'short'"):
        getattr(partlab, draw)({"long": [0, 0, 1], "short": [0, 1]})
    with pytest.raises(TypeError, match="one clustering"):
        getattr(partlab, draw)(exact.Partition.parse("12|34"))


def test_the_tree_of_nested_runs_has_no_crossing():
    fine = RANDOM.permutation(16)[np.arange(160) % 16]
    runs = {k: RANDOM.permutation(k)[fine % k] for k in (2, 4, 16)}
    ax = partlab.draw_tree(runs).axes[0]
    lines = np.array(ax.collections[0].get_segments())
    assert len(lines) == 4 + 16 and len(ax.texts) == 22
    for (top, bottom), (other_top, other_bottom) in ((x, y) for x in lines for y in lines):
        if top[1] == other_top[1]:
            assert (top[0] - other_top[0]) * (bottom[0] - other_bottom[0]) >= 0


def test_similarity_shows_all_pairs_and_can_group_them():
    ax = partlab.draw_similarity(RUNS, "nmi", norm="max").axes[0]
    assert (ax.images[0].get_array() == exact.pairwise(RUNS, "nmi", norm="max")).all()
    runs = {"a": TRUTH, "x": RUNS["poor"], "b": RUNS["good"], "y": RUNS["poor"]}
    ax = partlab.draw_similarity(runs, grouped=True).axes[0]
    assert "".join(name.get_text() for name in ax.get_yticklabels()).strip("ab") in ("xy", "yx")


@pytest.mark.parametrize(
    ("draw", "arguments"),
    [
        ("draw_table", (range(201), range(201))),
        ("draw_tree", ([range(101)] * 2,)),
        ("draw_tree", ([[0]] * 41,)),
        ("draw_similarity", ([[0]] * 501,)),
    ],
)
def test_figures_refuse_past_their_limits(draw, arguments):
    with pytest.raises(exact.TooLargeError):
        getattr(partlab, draw)(*arguments)


def test_importing_partlab_imports_nothing_heavy_and_gives_the_version():
    code = "import sys, partlab; print(partlab.__version__, 'numpy' in sys.modules)"
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == [project["version"], "False"]
