"""Write docs/atlas.md and its picture. It takes a few minutes."""

from collections.abc import Iterable
from itertools import permutations
from pathlib import Path
from textwrap import fill
from typing import Any

from exact import MEASURES, Partition
from exact.numbers import exact_text
from proofs_checks import Atlas, Bound, atlas, supremum

DOCS = Path(__file__).parent.parent / "docs"
FAMILIAR = ("rand", "adjusted_rand", "jaccard", "dice", "normalized_mutual_information")
MOST_ITEMS_SHOWN = 9

PAGE = """\
<!-- `python tools/atlas_page.py` writes this page. -->
# An atlas of the measures

`partlab atlas` proves or refutes "A ≤ B on every pair of partitions where both are defined", for
each two of the {count} similarities whose best value is 1.

```sh
partlab atlas --out order.svg          # the list and the picture below
partlab atlas jaccard dice --proofs    # up to three measures also get their witnesses
partlab atlas mine.py ari --json       # with the measures in a file: {{A: {{B: verdict}}}}
```

A single measure is placed among them. In Python, `proofs_checks.atlas(measures)[A][B]` is the
verdict, and `.draw()` the picture. A ≤ B and B ≤ C give A ≤ C only where B is defined, so each
question has its own certificate, with those two as lemmas where that helps.

![The Hasse diagram of the measures, the greater above](images/atlas.svg)

```text
{order}
```

## Sharp gaps

A − B is at most the gap for every n, and no smaller number will do. These come from
[`supremum`](theorems.md#sharp-constants), on each edge of the diagram and among five familiar
measures. A family lists groups of items that stand side by side, as t → ∞.

| A − B | Gap | Attained by p, q; or the limit of |
|---|---|---|
{gaps}

## Relaxed triangle inequalities

With d = 1 − the measure, d(p, r) ≤ K·(d(p, q) + d(q, r)) for every n, and no smaller K will do.
K = 1 is the triangle inequality. Only symmetric measures were tried.

| Measure | K | Attained by p, q, r; or the limit of |
|---|---|---|
{triangles}
"""


def gap(a: str, b: str) -> Bound:
    first, second = MEASURES[a], MEASURES[b]

    def difference(p: Partition, q: Partition) -> Any:
        return first(p, q) - second(p, q)

    return supremum(difference)


def triangle_constant(name: str) -> Bound:
    m = MEASURES[name]

    def ratio(p: Partition, q: Partition, r: Partition) -> Any:
        return (1 - m(p, r)) / (2 - m(p, q) - m(q, r))

    return supremum(ratio)


def evidence(found: Bound) -> str:
    if found.family:
        return "<br>".join(repr(found.family).splitlines())
    case = found.witness.partitions
    if case[0].n > MOST_ITEMS_SHOWN:
        return f"a case of {case[0].n:,} items"
    return ", ".join(f"`{p}`".replace("|", "\\|") for p in case)


def rows(bounds: Iterable[tuple[str, Bound]]) -> str:
    """The sharp answers, with those that are 1 in a sentence, and how many others there were."""
    lines, ones, others = [], [], 0
    for name, found in bounds:
        print(name, repr(found).splitlines()[0], flush=True)
        if found.value == 1:
            ones.append(name)
        elif found.value is not None:
            lines.append(f"| {name} | `{exact_text(found.value)}` | {evidence(found)} |")
        elif found.family and isinstance(found.family.limit, float):
            lines.append(f"| {name} | ∞ | {evidence(found)} |")
        else:
            others += 1
    rest = f"It is 1 for {', '.join(ones)}. For {others} others, no sharp constant was found."
    return "\n".join([*lines, "", fill(rest, 100)])


def page(order: Atlas) -> str:
    edges = [(b, a) for a, b in order.covers]
    unordered = [(a, b) for a, b in permutations(FAMILIAR, 2) if order[a][b].status == "refuted"]
    symmetric = [name for name in order.groups if MEASURES[name].symmetric]
    return PAGE.format(
        count=len(order),
        order=order,
        gaps=rows((f"`{a}` − `{b}`", gap(a, b)) for a, b in sorted({*edges, *unordered})),
        triangles=rows((f"`{name}`", triangle_constant(name)) for name in symmetric),
    )


if __name__ == "__main__":
    found = atlas()
    found.draw(out=DOCS / "images" / "atlas.svg", force=True)
    (DOCS / "atlas.md").write_text(page(found), encoding="utf-8")
