"""A measure with its options."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from exact import Measure, Table
from exact.measures.units import NATS, check_base


@dataclass(frozen=True)
class Setting:
    """What to compute. Options at their defaults are left out, so equal settings look the same.

    >>> from fractions import Fraction
    >>> import exact
    >>> print(Setting.of(exact.renyi_contrast, {"alpha": Fraction(1, 2), "smoothing": 0}, base=2))
    renyi_contrast(alpha=1/2, base=2)
    """

    measure: Measure[Any]
    options: Mapping[str, Any] = field(default_factory=dict)
    base: int | None = None
    noise: int | None = None
    swap: bool = False

    @staticmethod
    def of(
        measure: Measure[Any],
        options: Mapping[str, Any],
        *,
        base: int | None = None,
        swap: bool = False,
    ) -> "Setting":
        """The setting with these options, which may include `base` and `noise`."""
        own = dict(options)
        base, noise = own.pop("base", base), own.pop("noise", None)
        if unknown := own.keys() - measure.options.keys():
            known = ", ".join([*measure.options, "noise"])
            raise ValueError(f"{measure.name} has no option {min(unknown)!r}; it has {known}")
        try:
            if base is not None:
                check_base(base)
            measure(Table([[4, 1], [2, 5]]), undefined=None, **own)
        except TypeError as error:
            raise ValueError(f"{measure.name}: {error}") from None
        changed = {name: value for name, value in own.items() if value != measure.options[name]}
        return Setting(measure, changed, base if measure.unit == NATS else None, noise, swap)

    def option(self, name: str) -> Any:
        """The value that an option has here."""
        return self.options.get(name, self.measure.options[name])

    def json_options(self) -> dict[str, Any]:
        """All that departs from the defaults, with fractions as text."""
        common = {"base": self.base, "noise": self.noise}
        options = {**self.options, **{k: v for k, v in common.items() if v is not None}}
        return {k: v if isinstance(v, int) else str(v) for k, v in sorted(options.items())}

    def option_texts(self) -> list[str]:
        """Each option as NAME=VALUE."""
        return [
            f"{name}={str(value).lower() if isinstance(value, bool) else value}"
            for name, value in self.json_options().items()
        ]

    def __str__(self) -> str:
        words = self.option_texts()
        if self.swap:
            words.append("arguments swapped")
        return f"{self.measure.name}({', '.join(words)})" if words else self.measure.name


def published_settings(measure: Measure[Any]) -> Iterator[Setting]:
    """Each variant of a measure, and its default in bits where it has a unit of information."""
    yield from (Setting(measure, variant) for variant in measure.variants)
    if measure.unit == NATS:
        yield replace(Setting(measure), base=2)
