"""Rows for the package `partlab`: tables of scores, and figures."""

from functools import cache, partial

import partlab
from timing.inputs import ITEMS, labels, runs, sweep
from timing.measuring import Row


def _against_the_first(members, **options):
    return partlab.compare(members[0], members[1:], **options)


@cache
def _scores(count, seed):
    return (_against_the_first(*runs(count + 1, 200, seed), measures="ari"),)


def _tables():
    for shape, options in {
        "ari and ami": {},
        "bcubed": {"measures": "bcubed"},
        "purity": {"measures": "purity"},
        "matching_accuracy": {"measures": "matching_accuracy"},
    }.items():
        call = partial(_against_the_first, **options)
        yield Row("compare", f"{shape}, a reference and 9 runs", call, partial(sweep, 10), ITEMS)
    for count in 10, 100:
        sizes = (200, 2000, 20_000)
        yield Row("compare", f"{count} runs alone", partlab.compare, partial(sweep, count), sizes)
    for form in "__str__", "to_latex", "to_markdown", "to_pandas":
        yield Row("Scores", form, getattr(partlab.Scores, form), _scores, (3, 20, 200))


def _saved(draw, *data):
    return draw(*data, out="figure.png", force=True)


def _figures():
    for shape in "strings", "zipf":
        call = partial(_saved, partlab.draw_table)
        yield Row("draw_table", shape, call, partial(labels, shape), ITEMS)
    yield Row("draw_tree", "10 runs", partial(_saved, partlab.draw_tree), partial(sweep, 10), ITEMS)
    call = partial(_saved, partial(partlab.draw_similarity, grouped=True))
    yield Row("draw_similarity", "runs", call, lambda k, seed: sweep(k, 2000, seed), (5, 50, 500))


def rows():
    yield from _tables()
    yield from _figures()
