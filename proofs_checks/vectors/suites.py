"""The built-in cases. An id keeps its input for good: a changed input gets a new id."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from itertools import permutations
from math import lcm

from exact import Partition, Table
from exact.names import look_up
from lattice.orbits.representatives import pair_orbits
from proofs_checks.vectors.cases import Label, PairCase, Run

MAX_EXHAUSTIVE_N = 6
MILLION = 10**6


def _listed(id: str, flags: str, comment: str, a: Sequence[Label], b: Sequence[Label]) -> PairCase:
    return PairCase(id, tuple(flags.split()), comment, labels=(a, b))


def _dense(id: str, flags: str, comment: str, rows: Sequence[Sequence[int]]) -> PairCase:
    return PairCase(id, tuple(flags.split()), comment).with_cells(Table(rows).entries())


def _in_runs(id: str, flags: str, comment: str, *runs: tuple[int, int, int, int]) -> PairCase:
    return PairCase(id, tuple(flags.split()), comment, runs=tuple(Run(*run) for run in runs))


@cache
def _small() -> tuple[PairCase, ...]:
    """Kept, with their tables, for a test suite that runs many audits."""
    cases = []
    for n in range(1, MAX_EXHAUSTIVE_N + 1):
        tables = [_canonical(Table.from_labels(p, q).counts) for p, q in pair_orbits(n)]
        for rows in sorted(tables, reverse=True):
            digits = "-".join("".join(map(str, row)) for row in rows)
            cases.append(_dense(f"small/n{n}/{digits}", "exhaustive", "", rows))
    return tuple(cases)


def _canonical(rows: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """The greatest rearrangement, so that ids do not depend on how orbits are enumerated."""
    return max(
        list(zip(*sorted(zip(*order, strict=True), reverse=True), strict=True))
        for order in set(permutations(rows))
    )


def _degenerate() -> Iterator[PairCase]:
    yield _listed("degenerate/one-item", "degenerate", "There are no pairs.", [0], [0])
    for n in 10, 200:
        sides = {"block": [0] * n, "singletons": range(n), "halves": [i % 2 for i in range(n)]}
        for first, a in sides.items():
            for second, b in sides.items():
                flag = "base" if first == second == "halves" else "degenerate"
                case = PairCase(f"degenerate/{first}-{second}-{n}", (flag,))
                yield case.with_cells(Table.from_labels(list(a), list(b)).entries())
    for name, flags, comment, x, y in (
        ("ami-0-over-0", "zero_over_zero", "AMI with norm=min is undefined.", "0123", "0011"),
        ("ami-0-over-0-swapped", "zero_over_zero", "The same, swapped.", "0011", "0123"),
        ("ami-below-minus-1", "range", "AMI with norm=min is -3/2.", "00123", "01000"),
        ("least-ari", "range", "ARI is -1/2.", "0011", "0101"),
        ("independent", "residue", "MI and NMI are 0.", "000011", "001101"),
        ("equal", "base", "AMI is 1 in every base.", "0001122", "1112200"),
        ("refinement", "asymmetric", "b splits the blocks of a.", "0000011111", "0001122234"),
    ):
        yield _listed(f"degenerate/{name}", flags, comment, [*map(int, x)], [*map(int, y)])
    rows = [[5, 4], [4, 0]]
    yield _dense("degenerate/greedy-matching", "matching", "The best avoids the 5.", rows)


def _papers() -> Iterator[PairCase]:
    for name, p, q in (
        ("paths-complement-lower", "123|456|7", "1|2|34|5|67"),
        ("paths-complement-upper", "123|456|7", "147|2|3|5|6"),
        ("paths-matching", "12|3", "1|23"),
        ("serp-equal", "12|34", "12|34"),
        ("serp-head-merge", "123|4|5|6", "1234|5|6"),
        ("serp-tail-merge", "123|4|5|6", "123|456"),
    ):
        a, b = Partition.parse(p).labels, Partition.parse(q).labels
        yield _listed(f"papers/{name}", "published", f"{p} against {q}.", a, b)
    for k in 10, 50:
        for name, rows in (
            ("balanced", [[500 - 5 * k, 5 * k], [5 * k, 500 - 5 * k]]),
            ("small-small", [[800, 0, 0], [0, 100 - k, k], [0, k, 100 - k]]),
            ("big-small", [[800 - k, k, 0], [k, 100 - k, 0], [0, 0, 100]]),
        ):
            moved = rows[1][0] + (rows[1][2] if len(rows) > 2 else 0)
            comment = f"Two blocks exchange {moved} items."
            yield _dense(f"papers/unifying-{name}-{moved}", "published", comment, rows)


def _zipf() -> Iterator[PairCase]:
    for blocks, largest in (6, 12), (30, 400), (12, 300_000), (3000, 3000):
        cells = Counter[tuple[int, int]]()
        for block in range(blocks):
            size = largest // (block + 1)
            digest = sha256(f"{blocks}/{largest}/{block}".encode()).digest()
            moved = size * digest[0] // 512
            cells[block, block] += size - moved
            cells[block, int.from_bytes(digest[1:5]) % (blocks + 1)] += moved
        flags = ("skewed", "many_blocks") if blocks >= 1000 else ("skewed",)
        comment = f"Block k of a has floor({largest}/k) items; b moves up to half of each."
        case = PairCase(f"zipf/{blocks}-blocks-to-{largest}", flags, comment)
        yield case.with_cells((i, j, count) for (i, j), count in cells.items())


def _labels() -> Iterator[PairCase]:
    yield _listed("labels/gaps", "label_gaps", "No label is 1.", [0, 0, 2, 2], [0, 0, 2, 2])
    comment = "ARI is 1, and 16/21 with noise=-1."
    yield _listed("labels/noise", "noise", comment, [0, 0, 1, 1, 2, 2], [0, 0, 1, 1, -1, -1])
    merging = "label_merging"
    triples: tuple[tuple[str, str, str, Sequence[Label]], ...] = (
        ("from-one", "label_gaps", "Labels start at 1.", [3, 1, 2]),
        ("negative", "label_gaps", "Signs matter.", [-2, 2, 0]),
        ("past-8-bits", merging, "Equal modulo 2^8.", [1, 2**8 + 1, 0]),
        ("past-16-bits", merging, "Equal modulo 2^16.", [1, 2**16 + 1, 0]),
        ("past-24-bits", merging, "Equal in single precision.", [2**24, 2**24 + 1, 0]),
        ("past-32-bits", merging, "Equal modulo 2^32.", [1, 2**32 + 1, 0]),
        ("past-53-bits", merging, "Equal as doubles.", [2**53, 2**53 + 1, 0]),
        ("past-53-bits-and-real", merging, "A real makes all doubles.", [2**53, 2**53 + 1, 0.5]),
        ("fractions", merging, "Equal once truncated.", [0.2, 0.7, 1.5]),
        ("number-and-text", merging, "Equal once made text.", [1, "1", 2]),
        ("numerals", merging, "Equal once read as numbers.", ["1", "01", "2"]),
        ("letter-case", merging, "Equal in lower case.", ["t", "T", "b"]),
        ("spaces", merging, "Equal once trimmed.", ["a", "a ", "b"]),
        ("long-text", merging, "Equal once cut short.", ["c" * 40 + "1", "c" * 40 + "2", "d"]),
        ("non-ascii", merging, "Equal once forced into ASCII.", ["α", "β", "e"]),
    )
    for name, flags, comment, labels in triples:
        a, b = ([labels[int(k)] for k in codes] for codes in ("0001122", "0011122"))
        yield _listed(f"labels/{name}", flags, comment, a, b)
    # Joined with no separator, the cells (1, 11) and (11, 1) would be one.
    a, b = [1, 1, 11, 11, 11, 2], [11, 11, 1, 1, 2, 2]
    yield _listed("labels/joined-keys", merging, "1 and 11 against 11 and 1.", a, b)


def _overflow() -> Iterator[PairCase]:
    bits_32, bits_53, bits_64 = "overflow_32", "overflow_53", "overflow_64"
    for name, flags, comment, rows in (
        ("pair-products-32", bits_32, "Products of pair counts.", [[240, 60], [0, 300]]),
        ("squares-32", bits_32, "Squares, and products of margins.", [[47000, 900], [600, 1500]]),
        ("pair-products-53", bits_53, "Products of pair counts.", [[9001, 1000], [7, 10003]]),
        ("pair-products-64", bits_64, "ARI is 533320/833317.", [[40000, 10000], [0, 50000]]),
        ("million", bits_64, "Products of pair counts.", [[450000, 50000], [100000, 400000]]),
        ("counts-32", bits_32, "The counts themselves.", [[2**31, 2**29], [2**28, 2**31 + 1]]),
        ("margin-products-64", bits_64, "MI is log 2.", [[5 * 10**9, 0], [0, 5 * 10**9]]),
        ("counts-53", f"{bits_53} matching", "A near tie.", [[2**53, 2**53 + 1], [2**53, 2**53]]),
        ("sum-64", bits_64, "Each count fits; N does not.", [[2**62, 2**61], [2**60, 2**62]]),
        ("counts-64", bits_64, "The counts themselves.", [[10**30, 10**29], [1, 10**30]]),
    ):
        yield _dense(f"overflow/{name}", flags, comment, rows)
    comment = "Only the number of all pairs passes 2^31."
    yield _in_runs("overflow/all-pairs-32", bits_32, comment, (0, 0, 600, 100), (0, 1, 100, 100))


def _cancellation() -> Iterator[PairCase]:
    for name, comment, rows in (
        ("near-zero", "i == 0 against i == 1; MI is 1e-12.", [[MILLION - 2, 1], [1, 0]]),
        ("nearly-independent", "One item off.", [[25001, 24999], [24999, 25001]]),
        ("nearly-equal", "One item has moved.", [[49999, 1], [0, 50000]]),
    ):
        yield _dense(f"cancellation/{name}", "cancellation", comment, rows)
    rows = [[6000, 14000], [24000, 56000]]
    yield _dense("cancellation/independent", "cancellation residue", "MI is 0.", rows)
    flags = "cancellation many_blocks"
    comment = "Singletons but {0, 1}, against singletons but {0, 1} and {2, 3}."
    runs = (0, 0, 2, 1), (1, 1, 1, 1), (2, 1, 1, MILLION - 3)
    yield _in_runs("cancellation/singletons", flags, comment, *runs)
    comment = "Singletons, against singletons and one pair; AMI is 0."
    yield _in_runs("cancellation/chance-term", flags, comment, (0, 0, 1, 1), (1, 0, 1, 19_999))


def _scale() -> Iterator[PairCase]:
    for n, first, second in (20_000, 2000, 1500), (MILLION, 8000, 7000):
        # The pair of remainders comes round again after this many items.
        period = lcm(first, second)
        cells = ((i % first, i % second, len(range(i, n, period))) for i in range(period))
        comment = f"i % {first} against i % {second}, for i below {n}."
        yield PairCase(f"scale/mod-{first}-{second}", ("many_blocks",), comment).with_cells(cells)


SUITES: dict[str, Callable[[], Iterable[PairCase]]] = {
    "small": _small,
    "degenerate": _degenerate,
    "papers": _papers,
    "zipf": _zipf,
    "labels": _labels,
    "overflow": _overflow,
    "cancellation": _cancellation,
    "scale": _scale,
}
_CORE_BY_SUITE = {
    "small": "n2/2 n2/11 n2/10-01 n3/20-01 n3/11-10 n4/21-01",
    "degenerate": "one-item block-halves-10 ami-0-over-0 ami-below-minus-1 least-ari independent "
    "equal refinement greedy-matching",
    "papers": "paths-complement-upper serp-head-merge unifying-big-small-10",
    "zipf": "6-blocks-to-12",
    "labels": "gaps noise past-32-bits past-53-bits-and-real fractions number-and-text",
    "overflow": "pair-products-32 squares-32 pair-products-64 margin-products-64 counts-53",
    "cancellation": "near-zero singletons chance-term",
    "scale": "mod-8000-7000",
}
CORE = {f"{suite}/{name}" for suite, names in _CORE_BY_SUITE.items() for name in names.split()}
SUITE_NAMES = (*SUITES, "core", "user")


def select_cases(suites: Sequence[str] = (), own: Sequence[PairCase] = ()) -> list[PairCase]:
    """The cases of the named suites (by default of all), and then the user's own.

    >>> len(select_cases(["small"])), select_cases(["scale"])[-1].n
    (437, 1000000)
    """
    for name in suites:
        look_up("suite", name, dict.fromkeys(SUITE_NAMES))
    if "user" in suites and not own:
        raise ValueError("the suite 'user' holds your own inputs; give them with --input")
    cases: list[PairCase] = []
    for name, generate in SUITES.items():
        if name in suites or not suites:
            cases += generate()
        elif "core" in suites:
            cases += (case for case in generate() if case.id in CORE)
    return [*cases, *own]
