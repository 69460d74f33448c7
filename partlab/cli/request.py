"""The measures that `partlab compare` is asked for, and their values on two clusterings."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeAlias

import click

import exact
from exact import MEASURES, Measure, Table, TooLargeError, UndecidedError, UndefinedError
from exact.measures.units import in_base, unit_name
from exact.names import full_name
from exact.numbers import Exact, nearest_float
from exact.overlapping import COVER_MEASURES
from partlab.cli.measure_names import measures_named

DEFAULT_MEASURES = ("ri", "ari", "mi", "nmi", "ami", "vi")

Values: TypeAlias = dict[str, Exact | str]
"""Each measure's value, or the cause of its having none."""


@dataclass(frozen=True)
class Request:
    """The measures to compute, each with the options that it takes, and the noise labels."""

    of_tables: dict[Measure[Any], dict[str, Any]]
    of_covers: dict[str, dict[str, Any]]
    base: int | None
    noise: list[str] | None

    @staticmethod
    def of(
        names: Sequence[str], options: dict[str, Any], base: int | None, noise: Sequence[str]
    ) -> "Request":
        """The request for the measures with these `names`, with their `options` and `base`."""
        in_base(0, base, scales=False)
        full = {name: _cover_name(name) for name in names or DEFAULT_MEASURES}
        measures = measures_named([name for name in full if full[name] is None])

        def taken(known: Container[str]) -> dict[str, Any]:
            return {name: value for name, value in options.items() if name in known}

        of_tables = {measure: taken(measure.options) for measure in measures}
        of_covers = {
            name: taken(signature(COVER_MEASURES[name]).parameters)
            for name in filter(None, full.values())
        }
        for option in options:
            if not any(option in given for given in (*of_tables.values(), *of_covers.values())):
                raise click.UsageError(f"none of the chosen measures has the option {option!r}")
        return Request(of_tables, of_covers, base, list(noise) or None)

    def on_labels(self, a: Any, b: Any) -> tuple[Table | None, Values]:
        """The table, if a measure needs it, and all values. An item may have a list of labels."""
        table = Table.from_labels(a, b, noise=self.noise) if self.of_tables else None
        values = {
            m.name: _value(m.name, m, [table], {"base": self.base, **options}, m.is_built_in)
            for m, options in self.of_tables.items()
        }
        covers = [exact.Cover.from_memberships(side) for side in (a, b) if self.of_covers]
        for name, options in self.of_covers.items():
            values[name] = _value(name, COVER_MEASURES[name], covers, options, is_ours=True)
        return table, values

    @property
    def options(self) -> dict[str, Any]:
        """The keywords of all the measures of partitions together."""
        own = {name: value for each in self.of_tables.values() for name, value in each.items()}
        return {"base": self.base, "noise": self.noise, **own}

    def unit(self, name: str) -> str:
        """The unit of the measure with this name."""
        return "" if name in self.of_covers else unit_name(MEASURES[name].unit, self.base)


def _cover_name(name: str) -> str | None:
    full = full_name(name.lower().replace("-", "_"), COVER_MEASURES)
    return full if full in COVER_MEASURES and name not in MEASURES else None


def _value(
    name: str, function: Callable[..., Exact], on: list[Any], options: dict[str, Any], is_ours: bool
) -> Exact | str:
    try:
        value = function(*on, **options)
        nearest_float(value)
    except (UndefinedError, UndecidedError) as error:
        return str(error)
    except (TypeError, TooLargeError) as error:
        raise click.UsageError(f"{name}: {error}") from None
    except Exception as error:
        if is_ours:
            raise
        raise click.UsageError(f"{name}: {type(error).__name__}: {error}") from None
    return value
