"""The options that say where a search runs, and for how long."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

import click

from partlab.cli.terminal import echo

F = TypeVar("F", bound=Callable[..., Any])

_SECONDS_TO_CONNECT = 10
_OPTIONS = (
    click.option(
        "--jobs", "-j", type=int, help="Worker processes.  [default: all cores for large work]"
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask scheduler."),
    click.option(
        "--checkpoint", metavar="FILE", help="Keep finished work in this file, and resume from it."
    ),
    click.option(
        "--time-limit", type=float, metavar="S", help="Leave undecided what takes over S seconds."
    ),
)


def execution_options(command: F) -> F:
    """Add --jobs, --scheduler, --checkpoint and --time-limit, which `execution` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return sigterm_as_ctrl_c()(command)


def is_local(options: dict[str, Any]) -> bool:
    """Whether they ask for no more than a number of processes."""
    return all(value is None for name, value in options.items() if name != "jobs")


@contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """Let a command report what it has found when a batch system or `timeout` ends it."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        # `timeout` sends the signal twice, and the second must not cut the report short.
        signal.signal(signal.SIGTERM, lambda *_: None)
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(number, frame)

    previous = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@contextmanager
def execution(
    *, jobs: int | None, scheduler: str | None, checkpoint: str | None, time_limit: float | None
) -> Iterator[dict[str, Any]]:
    """The keywords for `Search`. A connection to a scheduler lasts as long as the context."""
    settings = {"jobs": jobs, "checkpoint": checkpoint, "time_limit": time_limit}
    if scheduler is None:
        yield settings
        return
    if jobs is not None:
        raise ValueError("--jobs sets local processes, so it does not go with --scheduler")
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    client_type: Any = Client
    with client_type(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False) as client:
        if not client.nthreads():
            echo(f"waiting for workers to join {scheduler}", err=True)
        yield settings | {"executor": client.get_executor(pure=False)}
