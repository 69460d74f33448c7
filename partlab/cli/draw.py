"""`partlab draw`."""

from typing import Any

import click

import lattice
from lattice.pictures.diagram import PARTS


@click.command("draw")
@click.argument("n", type=int, required=False)
@click.option("--out", metavar="FILE", required=True, help="An .svg, .png or .pdf file.")
@click.option("--between", nargs=2, metavar="P Q", help="Mark these, their meet and their join.")
@click.option("--path", help="Mark a path: 'lightest', or partitions such as '12|3 123 13|2'.")
@click.option(
    "--show",
    type=click.Choice(list(PARTS)),
    default="all",
    show_default=True,
    help="The lattice, the interval from meet to join, all lightest paths, or the path alone.",
)
@click.option("--weight", help=f"Show edge weights: {', '.join(lattice.WEIGHTS)}.")
@click.option("--base", type=int, help="Base of the entropy's logarithm: 2 for bits.")
@click.option("--force", is_flag=True, help="Let --out replace a file.")
def command(**options: Any) -> None:
    """Draw the Hasse diagram of the partitions of N items, or a part of it.

    A picture holds 1,000 partitions, which is the whole lattice up to N = 7.
    """
    try:
        lattice.draw(**options)
    except ModuleNotFoundError as error:
        raise click.ClickException(str(error)) from None
