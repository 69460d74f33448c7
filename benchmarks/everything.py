"""Time every public function and subcommand on a small, a usual and a larger input.

    python benchmarks/everything.py [PATTERN]...

runs the rows whose "name/shape" holds a match of any regular expression, or all. It needs a
system that can fork.

Labels come in seven shapes: one giant block, all singletons, Zipf sizes, two independent
clusterings with N/10 blocks, lists of strings, lists of ints and pandas columns. Members of a batch
are copies of one clustering with 30% of the labels drawn anew. partlab's caches are emptied before
each run, and a `Real` is timed up to its rounded float. Memory is the rise in peak resident memory.

A row has 8 CPU seconds, and past them reads `capped`; `refused` is a TooLargeError, and `undefined`
an UndefinedError. A peer gets the same inputs, unless it rejects them or would fill a huge matrix.
Values are not compared here, as they are in `peers.py`.
"""

import importlib
import inspect
import re
import sys
from collections import defaultdict

from timing import checking_rows, exact_rows, file_rows, lattice_rows, report_rows
from timing.measuring import Usage, outcomes

import exact
import partlab.metrics
from partlab.cli import SUBCOMMANDS

PACKAGES = (
    "exact",
    "lattice",
    "proofs_checks",
    "proofs_checks.certificates",
    "proofs_checks.vectors",
)
# Imported before any fork, so that each row does not spend its time cap on them.
LAZY_IMPORTS = ("matplotlib.figure", "networkx", "scipy.optimize", "scipy.sparse.csgraph", "sympy")
CAP_SECONDS = 8
PEER_CAP_SECONDS = 4
NOTICEABLE_SECONDS = 0.05
WORST = 20


def uncovered(rows):
    """The public functions, classes and subcommands that have no row of their own."""
    covered = {word for row in rows for word in (row.name, *row.name.split())}
    public = {f"partlab {name}": "subcommands" for name in SUBCOMMANDS}
    public |= {f"metrics.{name}": "functions" for name in partlab.metrics.__all__}
    public |= dict.fromkeys(partlab.__all__, "functions")
    for package in PACKAGES:
        for name, value in inspect.getmembers(importlib.import_module(package)):
            if inspect.isfunction(value) or isinstance(value, exact.Measure):
                public[name] = "functions"
            elif not inspect.ismodule(value):
                public[name] = "classes and constants"
    for kind in sorted(set(public.values())):
        names = [name for name in public if public[name] == kind and name not in covered]
        yield kind, [name for name in names if not name.startswith("_")]


def leads(row, ours):
    """(The peer's time over ours, the peer, the size) wherever both gave a value."""
    for peer in row.peers:
        sizes = [size for size in row.sizes if size <= peer.largest]
        theirs = outcomes(row._replace(call=peer.call, sizes=sizes), PEER_CAP_SECONDS)
        for size, our, their in zip(sizes, ours, theirs, strict=False):
            if isinstance(our, Usage) and isinstance(their, Usage):
                yield their.seconds / our.seconds, peer.name, size


def report(row, gaps):
    """Print one row, and add its shortcomings to `gaps` as (severity, text)."""
    title, ours = f"{row.name}/{row.shape}", outcomes(row, CAP_SECONDS)
    cells = [
        f"{size}: {each.seconds * 1e3:.2f}" if isinstance(each, Usage) else f"{size}: {each}"
        for size, each in zip(row.sizes, ours, strict=True)
    ]
    used = [each for each in ours if isinstance(each, Usage)]
    memory = f"{used[-1].megabytes:.0f}" if used else ""
    growth = ""
    if len(ours) > 1 and all(isinstance(each, Usage) for each in ours[-2:]):
        usual, larger = (each.seconds for each in ours[-2:])
        growth = f"{larger / usual:.1f}×"
        gaps["Longest"].append((larger, f"{title}: {larger:.2f} s"))
        if larger > max(NOTICEABLE_SECONDS, 2 * row.work * usual):
            text = f"{title}: {growth} for {row.work}× the work, to {larger:.2f} s"
            gaps["Growing over twice as fast as the work"].append((larger / usual / row.work, text))
    for cell, each in zip(cells, ours, strict=True):
        if isinstance(each, str) and each != "undefined":
            gaps["Refused" if each == "refused" else "Capped or failed"].append(
                (0, f"{title} at {cell}")
            )
            break
    found = list(leads(row, ours))
    for lead, peer, size in found:
        if lead < 1:
            kind = "Slower than a peer" + (", on the small input" if size == row.sizes[0] else "")
            gaps[kind].append((1 / lead, f"{title} at {size}: {lead:.2f}× {peer}"))
    by_peer = {
        peer: " ".join(f"{lead:.1f}×" for lead, name, _ in found if name == peer)
        for _, peer, _ in found
    }
    peers = "; ".join(f"{peer} {ratios}" for peer, ratios in by_peer.items())
    print("|", " | ".join([title, *[*cells, "", ""][:3], growth, memory, peers]), "|", flush=True)


def main(patterns):
    for module in LAZY_IMPORTS:
        importlib.import_module(module)
    parts = exact_rows, file_rows, report_rows, lattice_rows, checking_rows
    rows = [row for part in parts for row in part.rows()]
    gaps = defaultdict(list)
    print("| Row | Small: ms | Usual: ms | Larger: ms | Growth | Peak MB | Peer's time over ours |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for row in rows:
        if re.search("|".join(patterns), f"{row.name}/{row.shape}"):
            report(row, gaps)
    for kind, names in uncovered(rows):
        print(f"\nPublic {kind} without a row: {', '.join(names) or 'none'}.")
    for kind, found in sorted(gaps.items()):
        print(f"\n{kind} ({min(WORST, len(found))} of {len(found)}):")
        for _, text in sorted(found, reverse=True)[:WORST]:
            print("-", text)


if __name__ == "__main__":
    main(sys.argv[1:])
