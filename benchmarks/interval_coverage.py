"""How often 95% intervals cover, on seeded draws from populations whose scores are known.

`python benchmarks/interval_coverage.py [TRIALS]` prints the tables that docs/intervals.md sums up.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

import exact

MEASURES = ("adjusted_rand", "normalized_mutual_information", "adjusted_mutual_information")
OF_SHARES = ("adjusted_rand", "normalized_mutual_information", "purity")


class Design(NamedTuple):
    """A run keeps an item's reference label, or with chance `noise` draws one afresh."""

    leave_out: str
    items: int
    blocks: int
    noise: float
    skew: float = 0
    """Over items, block k has a share in proportion to k to the power −skew."""

    @property
    def shares(self) -> Any:
        """The share of each block in the population."""
        weights = np.arange(1.0, self.blocks + 1) ** -self.skew
        return weights / weights.sum()

    def draw(self, random: np.random.Generator) -> tuple[Any, Any, Any]:
        """The reference, a run, and a worse run that has the first one's errors and more."""
        if self.leave_out == "items":
            truth = random.choice(self.blocks, self.items, p=self.shares)
            noise = self.noise
        else:
            # Blocks differ in size and in difficulty, so their items are not independent.
            sizes = 1 + random.poisson(self.items / self.blocks - 1, self.blocks)
            truth = np.repeat(np.arange(self.blocks), sizes)
            noise = random.uniform(0, 2 * self.noise, self.blocks)[truth]
        luck, fresh = (
            random.random(len(truth)),
            random.choice(self.blocks, len(truth), p=self.shares),
        )
        return truth, *(np.where(luck < noise + more, fresh, truth) for more in (0, 0.1))

    def targets(self, name: str, trials: int) -> tuple[float, float]:
        """What the intervals for the first run and for the difference should cover."""
        if self.leave_out == "items":
            first, second = (self._in_population(name, self.noise + more) for more in (0, 0.1))
        else:
            random, measure = np.random.default_rng(1), exact.MEASURES[name]
            draws = (self.draw(random) for _ in range(trials))
            first, second = np.mean([[float(measure(t, x)) for x in runs] for t, *runs in draws], 0)
        return first, first - second

    def _in_population(self, name: str, noise: float) -> float:
        p, noise = self.shares, min(noise, 1)
        joint = noise * np.outer(p, p) + (1 - noise) * np.diag(p)
        if name == "adjusted_rand":
            joined = (p**2).sum()
            return float(((joint**2).sum() - joined**2) / (joined - joined**2))
        return float(2 - (joint * np.log(joint)).sum() / (p * np.log(p)).sum())


class Shares(NamedTuple):
    """Items drawn from a table of shares. A worse run also misplaces one item in 500."""

    items: int
    table: tuple[tuple[int, ...], ...]
    leave_out: str = "items"

    def draw(self, random: np.random.Generator) -> tuple[Any, Any, Any]:
        """The reference, the run, and the worse run."""
        table = np.array(self.table)
        cells = random.choice(table.size, self.items, p=table.ravel() / table.sum())
        truth, run = np.divmod(cells, table.shape[1])
        return truth, run, (run + (random.random(self.items) < 1 / 500)) % table.shape[1]

    def targets(self, name: str, trials: int) -> tuple[float, float]:
        """The population's score, and its difference from the worse run's."""
        table, measure = np.array(self.table) * 10**9, exact.MEASURES[name]
        first, second = (
            float(measure(exact.Table(shares)))
            for shares in (500 * table, 499 * table + np.roll(table, 1, axis=1))
        )
        return first, first - second


def coverage(
    design: Design | Shares, name: str, trials: int, paired: bool, target: float
) -> tuple[int, int]:
    """How many intervals were given, and how many of those covered the target."""
    random, given, covered = np.random.default_rng(0), 0, 0
    find: Callable[..., Any] = exact.difference_interval if paired else exact.confidence_interval
    for _ in range(trials):
        labels = design.draw(random)[: 2 + paired]
        with suppress(exact.UndefinedError):
            interval = find(name, *labels, leave_out=design.leave_out)
            given += 1
            covered += interval.low - 1e-12 <= target <= interval.high + 1e-12
    return given, covered


DESIGNS = {
    "2,000 items in 5 blocks": Design("items", 2000, 5, 0.3),
    "1,000 items in 10 unequal blocks": Design("items", 1000, 10, 0.3, skew=1),
    "100 items in 3 blocks": Design("items", 100, 3, 0.3),
    "500 items in 4 blocks, 2% noise": Design("items", 500, 4, 0.02),
    "2,000 items in 30 blocks": Design("items", 2000, 30, 0.3),
    "2,000 items in 1,000 blocks": Design("items", 2000, 1000, 0.3),
    "2,000 items in 40 blocks, shares in 1/k², 10% noise": Design("items", 2000, 40, 0.1, skew=2),
    "500 items in 2 blocks, independent": Design("items", 500, 2, 1),
    "30 blocks of about 50": Design("blocks", 1500, 30, 0.3),
    "200 blocks of about 5": Design("blocks", 1000, 200, 0.3),
    "1,000 blocks of about 2": Design("blocks", 2000, 1000, 0.3),
}
SHARES = {
    "1,000 items, a class of 0.2%": Shares(1000, ((9975, 5), (6, 14))),
    "100 items, a class of 1%": Shares(100, ((985, 4), (3, 8))),
    "1,000 items, 0.05% errors": Shares(1000, ((9995, 5), (5, 9995))),
    "300 items, classes of 2% and 1%": Shares(300, ((970, 2, 1), (2, 15, 1), (1, 1, 7))),
    "300 items, every best match tied": Shares(300, ((3, 3, 1), (1, 3, 3), (3, 1, 3))),
}


def _cell(given: int, covered: int, trials: int) -> str:
    if not given:
        return "refused"
    share = f"{100 * covered / given:.1f}"
    return share if given == trials else f"{share} of {given:,}"


def _print(designs: dict[str, Any], names: tuple[str, ...], titles: str, trials: int) -> None:
    columns = [title + paired for paired in ("", ", paired") for title in titles.split()]
    print("| Data | Left out |", " | ".join(columns), "|")
    print("|---" * 8 + "|")
    for title, design in designs.items():
        targets = {name: design.targets(name, trials) for name in names}
        cells = (
            _cell(*coverage(design, name, trials, paired, targets[name][paired]), trials)
            for paired in (False, True)
            for name in names
        )
        print(f"| {title} | {design.leave_out} |", " | ".join(cells), "|", flush=True)


def main(trials: int = 1000) -> None:
    """Print the percentage covered, among the intervals that were not refused."""
    _print(SHARES, OF_SHARES, "ARI NMI Purity", trials)
    _print(DESIGNS, MEASURES, "ARI NMI AMI", trials)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
