"""Evaluating every formula of a printed proof on small cases."""

import random
from decimal import Decimal
from functools import cache

from exact.terms import Term
from proofs_checks.certificates.checker.definitions import measures_of
from proofs_checks.certificates.wording.theorem import proof_lines
from tests.oracles.formulas import World, join, meet, merges, partition

SIZES = [1, 2, 2, 3, 3, 3, 3, *[4] * 9, *[5, 6, 7] * 3]
WEIGHTS = {
    ("preserving", "supermodular"): lambda s: sum(len(a) ** 3 for a in s),
    ("preserving", "submodular"): lambda s: -3 * len(s),
    ("inverting", "supermodular"): lambda s: 2 ** len(s),
    ("inverting", "submodular"): lambda s: -sum(len(a) ** 2 for a in s),
}


def chooser(n, seed, statement):
    """Values for the variables as they are asked for. Many are related, to meet hypotheses."""
    rng, earlier = random.Random(seed), []

    @cache
    def choose(op, name):
        if op == "kind":
            return WEIGHTS[tuple(statement["weights"][name])]
        if op == "list":
            return [choose("var", place) for place in range(rng.randint(1, 4))]
        if name in statement.get("reals", []):
            return Decimal(rng.randint(-2, 12)) / 4
        if op != "var":
            assert name.isascii(), f"the proof does not say what {name} is"
            return rng.randrange(7)
        if name == "R" and len(below := choose("var", "Q")) > 1:  # An edge of a path.
            return rng.choice(merges(below))
        blocks = rng.randint(min(n, 2), n)
        s = partition([rng.randrange(blocks) for _ in range(n)])
        if earlier and rng.random() < 0.4:
            s = rng.choice([meet, join])(rng.choice(earlier), rng.choice([s, s, *earlier]))
        earlier.append(s)
        return s

    return choose


def assertions_of(line):
    """Each condition that a line asserts, with what is given for it."""
    if line.given is None:
        return
    for term in (*line.parts, line.in_words):
        if type(term) is Term and term.sort == "truth":
            yield term, line.given
            if line.given_for_equations is not None:
                links = term.args if term.op == "and" else [term]
                yield from ((x, line.given_for_equations) for x in links if x.op == "eq")


def faults_in(document, lines=None):
    """The lines of a proof that are false on some case, and how many were evaluated at all."""
    statement = document["statement"]
    lines = lines or proof_lines(document, in_full=True)
    if document.get("lemmas"):
        lines = [line for line in lines if line.meanings is lines[1].meanings]
    meanings = dict(line.described for line in lines if line.described)
    meanings |= {name: x for line in lines for name, x in line.meanings.items()}
    faults, evaluated = [], set()
    for seed, n in enumerate(SIZES):
        choose = chooser(n, seed, statement)
        scenes = Scenes(World(n, choose, measures_of(statement), meanings))
        for place, line in enumerate(lines):
            for term, given in assertions_of(line):
                for world in scenes.of(tuple(line.witnesses.items()), line.member):
                    try:
                        if all(map(world.value, given)):
                            faults += [line.text] * (not world.value(term))
                            evaluated.add(place)
                    except ArithmeticError:
                        continue
    return list(dict.fromkeys(faults)), len(evaluated)


class Scenes:
    """The worlds in which a line is read: with its witnesses, and for each term of its sum."""

    def __init__(self, world):
        self.world, self.of = world, cache(self._of)

    def _of(self, witnesses, member):
        world = self.world
        for u, maximum in witnesses:
            world = world.witnessed(u, maximum)
        return world.members(member.op, *member.args[:-1]) if member else [world]
