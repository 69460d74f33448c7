"""Rows for `proofs_checks`, `proofs_checks.vectors` and the command."""

from fractions import Fraction
from functools import cache, partial

import exact
import lattice
import proofs_checks
from exact import Partition, Table
from proofs_checks import certificates, vectors
from timing.file_rows import table_file, tool_files
from timing.inputs import ITEMS, partitions, size_alone
from timing.measuring import Peer, Row, python

SUITES = ("papers", "small", "core")
COMPARISONS = {
    "two columns": "--columns a b",
    "--json": "--json --columns a b",
    "--all-pairs": "--all-pairs --measure ari",
    "--reference": "--reference a --measure ari",
    "--reference --latex": "--reference a --measure ari --measure ami --measure bcubed --latex",
    "--stability": "--stability --markdown",
    "--draw table": "--columns a b --draw table --force --out figure.png",
    "--draw tree": "--draw tree --force --out figure.png",
    "--draw similarity": "--draw similarity --force --out figure.png",
    "covers": "--measure omega --columns a b",
}
partlab = partial(python, "-c", "from partlab.cli import main; main()")


def absorption(p: Partition, q: Partition) -> bool:
    return p & (p | q) == p


def annotated(p: Partition, q: Partition) -> bool:
    proofs_checks.assume(p <= q)
    proofs_checks.note("rank", exact.rank(p))
    proofs_checks.exhibit(partitions=[p, q])
    return exact.rank(p) <= exact.rank(q)


def _checks():
    check = proofs_checks.check
    calls = {
        "check": (partial(check, absorption), (3, 5, 6), 15),
        "assume note exhibit": (partial(check, annotated), (3, 5, 6), 15),
        "claim": (partial(check, proofs_checks.claim(absorption, symmetric=True)), (3, 7, 9), 11),
        "extremes": (partial(proofs_checks.extremes, exact.adjusted_rand), (3, 7, 9), 11),
        "check_properties": (
            partial(proofs_checks.check_properties, "rand", prove=False),
            (3, 4, 5),
            10,
        ),
        "check_weight": (partial(proofs_checks.check_weight, exact.size), (3, 5, 7), 10),
        "measure_claims": (
            lambda n: check(proofs_checks.measure_claims("rand")["symmetric"], n),
            (3, 7, 9),
            11,
        ),
        "weight_claims": (
            lambda n: check(proofs_checks.weight_claims("rank")["submodular"], n),
            (3, 7, 9),
            11,
        ),
        "verdict_table": (
            lambda n: proofs_checks.verdict_table([check(absorption, 2)] * n),
            (1, 100, 1000),
            10,
        ),
    }
    for name, (call, sizes, work) in calls.items():
        yield Row(name, "n", call, size_alone, sizes, work=work)


def _triangle(distance):
    def triangle(p: Partition, q: Partition, r: Partition) -> bool:
        return distance(p, r) <= distance(p, q) + distance(q, r)

    return proofs_checks.claim(triangle, symmetric=True)


@proofs_checks.claim(over={"f": proofs_checks.every_weight("inverting", "submodular")})
def by_the_meet(p: Partition, q: Partition, f) -> bool:
    return lattice.distance(p, q, f) == 2 * f(p & q) - f(p) - f(q)


@proofs_checks.claim(domain=proofs_checks.tables_of(2, 3))
def rand_bounds_jaccard(table: Table) -> bool:
    return exact.jaccard(table) <= exact.rand(table)


TRIANGLES = {
    "hamming": _triangle(exact.hamming),
    "vi": _triangle(exact.variation_of_information),
    "jaccard": _triangle(lambda p, q: 1 - exact.jaccard(p, q)),
}


def _proof(statement, n=3, **options):
    verdict = proofs_checks.prove(statement, n, **options)
    assert verdict.every_n, verdict.reason
    return verdict.certificate


@cache
def _document(name, _seed):
    return (_proof(TRIANGLES[name]).to_json(),)


def _proofs():
    names, unrelated = list(TRIANGLES), float("inf")
    check, verify = proofs_checks.check, certificates.check_certificate
    yield Row(
        "prove", "triangles", lambda k: _proof(TRIANGLES[k]), size_alone, names, work=unrelated
    )
    yield Row("check_certificate", "triangles", verify, _document, names, work=unrelated)
    form = certificates.ClosedForm("preserving", "supermodular", p=1, q=1, meet=-2)
    calls = {
        "prove every_weight": (partial(_proof, by_the_meet), (3, 5, 7), 11),
        "check triangle": (partial(check, TRIANGLES["vi"]), (3, 6, 7), 10),
        "tables_of": (partial(check, rand_bounds_jaccard), (4, 8, 12), 10),
        "certify": (partial(certificates.certify, form), (3, 5, 6), 5),
    }
    for name, (call, sizes, work) in calls.items():
        yield Row(name, "n", call, size_alone, sizes, work=work)


def dice_near_jaccard(p: Partition, q: Partition) -> bool:
    return exact.dice(p, q) <= exact.jaccard(p, q) + Fraction(1, 5)


def near_on_a_join(p: Partition, q: Partition, r: Partition) -> bool:
    return 4 * (exact.adjusted_rand(p | q, r) - exact.jaccard(p | q, r)) <= 1


def mixture_is_a_metric(p: Partition, q: Partition, r: Partition, share: Fraction) -> bool:
    proofs_checks.assume(0 <= share <= 1)

    def mixed(x, y):
        return share * exact.hamming(x, y) + (1 - share) * exact.variation_of_information(x, y)

    return mixed(p, r) <= mixed(p, q) + mixed(q, r)


def cost_is_lipschitz(members: list[Partition], p: Partition, q: Partition) -> bool:
    vi = exact.variation_of_information
    return sum(vi(p, m) - vi(q, m) for m in members) <= len(members) * vi(p, q)


def dice_less_jaccard(p: Partition, q: Partition):
    return exact.dice(p, q) - exact.jaccard(p, q)


def _theorems():
    unrelated = float("inf")
    calls = {
        "using=": partial(_proof, near_on_a_join, using=[dice_near_jaccard]),
        "a parameter": partial(_proof, mixture_is_a_metric),
        "a list": partial(_proof, cost_is_lipschitz),
    }
    for shape, call in calls.items():
        yield Row("prove", shape, call, size_alone, (2, 3, 4), work=unrelated)
    proof = cache(lambda name, _: [_proof(TRIANGLES[name])])
    yield Row("to_lean", "triangles", lambda c: c.to_lean(), proof, list(TRIANGLES), work=unrelated)
    expressions = {"rand": "rand", "ari": "ari", "dice − jaccard": dice_less_jaccard}
    for bound in proofs_checks.supremum, proofs_checks.infimum:
        for shape, expression in expressions.items():
            yield Row(bound.__name__, shape, partial(bound, expression), size_alone, (1, 10))
    measures = ["rand", "jaccard", "ari", "nmi", "purity", "fowlkes_mallows"]
    atlas = partial(proofs_checks.atlas, n=5, effort=1, jobs=1)
    yield Row("atlas", "measures", lambda k: atlas(measures[:k]), size_alone, (2, 3, 6), work=5)


def _rand(a, b):
    return float(exact.rand(a, b, undefined=1))


def _vectors():
    calls = {
        "write_vectors": lambda suite: vectors.write_vectors(
            suite, measures=["rand"], suites=[suite]
        ),
        "audit": lambda suite: vectors.audit(_rand, "rand", suites=[suite]),
        "assert_passes": lambda suite: vectors.assert_passes(_rand, "rand", suites=[suite]),
    }
    for name, call in calls.items():
        yield Row(name, "suites", call, size_alone, SUITES, work=float("inf"))


def _command(words, sizes, argument=lambda size: [size], work=10, peers=(), shape="process"):
    name, *options = words.split()

    def arguments(size, _seed):
        return [str(word) for word in argument(size)]

    return Row(
        f"partlab {name}",
        shape,
        partial(partlab, name, *options),
        arguments,
        sizes,
        peers,
        work,
    )


def _commands():
    yield _command(
        "--help",
        [0],
        lambda _: [],
        peers=[Peer("import sympy", partial(python, "-c", "import sympy"))],
    )
    yield _command("verify paths.prop12 --jobs 1 -n", (4, 9, 11), work=12)
    yield _command("properties rand --no-prove -n", (3, 4, 5))
    yield _command("path", (4, 8, 10), lambda n: partitions(n, 0), work=28)
    certified = "verify paths.prop11 --jobs 1 --force --certificates proofs -n"
    yield _command(certified, (4, 9), work=float("inf"), shape="--certificates")
    exported = "verify paths.prop11.all_weights --jobs 1 --force --lean proofs -n"
    yield _command(exported, (4,), shape="--lean")
    yield _command("atlas rand jaccard dice --jobs 1 --effort 1 -n", (4, 6))
    yield _command("properties rand --jobs 1 -n", (4,), shape="with proofs")
    for shape, options in COMPARISONS.items():
        yield _command(f"compare {options} --", ITEMS, lambda n: [table_file(n)], shape=shape)
    yield _command("compare", ITEMS, partial(tool_files, "cdhit"), shape="CD-HIT")
    for suffix in "npz", "feather", "tidy.csv":
        words = "compare --reference a --measure ari --"
        yield _command(words, ITEMS, lambda n, s=suffix: [table_file(n, s)], shape=suffix)
    for distance in "hamming", "vi", "matching_distance":
        words = f"consensus --distance {distance} --time-limit 2 --firmness --force --out out.csv"
        yield _command(words, (10, 1000, 10_000), lambda n: [table_file(n)], shape=distance)
    yield _command("vectors --out vectors --measure rand --suite", SUITES, work=float("inf"))
    yield _command("audit exact:rand --measure rand --suite", SUITES, work=float("inf"))
    yield _command("draw --force --out picture.svg", (3, 4, 5), work=5)


def rows():
    for group in _checks, _proofs, _theorems, _vectors, _commands:
        yield from group()
