"""The `partlab` command. A subcommand is the `command` of the module with its name."""

import sys
from importlib import import_module
from typing import NoReturn

import click

from partlab import __version__

# The summaries stand here so that --help imports no subcommand.
SUBCOMMANDS = {
    "verify": "Check claims, with a smallest witness for each false one.",
    "properties": "Tabulate which properties each measure has.",
    "atlas": "Order measures by <= on all pairs of partitions.",
    "path": "Find a lightest path between two partitions.",
    "compare": "Compare clusterings that are in files.",
    "consensus": "Find the partition nearest to several others.",
    "vectors": "Write reference values for other implementations.",
    "audit": "Test another implementation against the exact values.",
    "draw": "Draw the Hasse diagram, or a part of it.",
}
BAD_INPUT = 2
INTERRUPTED = 130


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUBCOMMANDS.items()))


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def partlab() -> None:
    """Exact research on set partitions.

    Exit status: 0 as expected, 1 against expectation, 2 bad input, 130 interrupted.
    """


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run the command, turning bad input into one line on standard error."""
    try:
        sys.exit(partlab.main(arguments, prog_name="partlab", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(BAD_INPUT)
    except click.ClickException as error:
        _refuse(error.format_message())
    except (ValueError, OSError) as error:
        _refuse(str(error))
    except click.Abort:
        sys.exit(INTERRUPTED)


def _refuse(message: str) -> NoReturn:
    from partlab.cli.terminal import echo

    echo(f"partlab: {' '.join(message.split())}", err=True)
    sys.exit(BAD_INPUT)
