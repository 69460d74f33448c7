"""Verdicts on the named properties of one thing, such as a measure or a weight."""

from collections.abc import Iterator, Mapping
from typing import NoReturn, TypeVar

from proofs_checks.results.verdict import Verdict

Key = TypeVar("Key")


class Verdicts(Mapping[Key, Verdict]):
    """A mapping to verdicts. Like each of them, it has no truth value."""

    verdicts: Mapping[Key, Verdict]

    def __getitem__(self, key: Key) -> Verdict:
        return self.verdicts[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self.verdicts)

    def __len__(self) -> int:
        return len(self.verdicts)

    def __bool__(self) -> NoReturn:
        raise TypeError("verdicts have no truth value; read the .status of each of the .values()")


class Findings(Verdicts[str]):
    """The verdict on each property, by name. `findings.name` is `findings["name"]`."""

    def __init__(self, verdicts: Mapping[str, Verdict]) -> None:
        self.verdicts = dict(verdicts)

    def __getattr__(self, name: str) -> Verdict:
        if name not in vars(self).get("verdicts", ()):  # pickle asks before there are any.
            raise AttributeError(name)
        return self.verdicts[name]

    def __repr__(self) -> str:
        lines = []
        for name, verdict in self.items():
            lines.append(name + verdict.headline.removeprefix(verdict.id))
            shown = (verdict.reason, verdict.skips)
            lines += [f"  {line}" for line in verdict.evidence() if line not in shown]
        return "\n".join(lines)
