"""`partlab path`."""

from itertools import pairwise

import click

import lattice
from exact import Partition
from exact.measures.units import NATS, in_base, unit_name
from exact.numbers import Exact, exact_text
from partlab.cli.terminal import echo, echo_json, json_option
from partlab.cli.values import json_value, with_unit


@click.command("path")
@click.argument("p")
@click.argument("q")
@click.option("--weight", default="size", show_default=True, help=", ".join(lattice.WEIGHTS) + ".")
@click.option("--base", type=int, help="Base of the entropy's logarithm: 2 for bits.")
@json_option
def command(p: str, q: str, weight: str, base: int | None, as_json: bool) -> None:
    """Find a lightest path between two partitions, such as '123|4' and '14|2|3'."""
    source, target = Partition.parse(p), Partition.parse(q)
    unit = NATS if weight == "entropy" else ""

    def converted(value: Exact) -> Exact:
        result: Exact = in_base(value, base, scales=unit == NATS)
        return result

    distance = converted(lattice.distance(source, target, weight))
    path = lattice.shortest_path(source, target, weight)
    count = lattice.count_shortest_paths(source, target, weight)
    if as_json:
        echo_json(
            {
                "weight": weight,
                "distance": json_value(distance),
                "unit": unit_name(unit, base),
                "count": count,
                "path": [str(partition) for partition in path],
            }
        )
        return
    echo(f"distance under {weight}: {with_unit(distance, unit_name(unit, base))}")
    echo(f"lightest paths: {count}")
    steps = [f"+ {exact_text(converted(lattice.path_weight(e, weight)))}" for e in pairwise(path)]
    width = max(len(str(partition)) for partition in path)
    ends = {"meet": source & target, "join": source | target}
    for partition, step in zip(path, ["", *steps], strict=True):
        marks = " ".join(f"({name})" for name, end in ends.items() if end == partition)
        echo(f"  {partition!s:<{width}}  {step}  {marks}".rstrip())
